import Limbsmith.Check.Certificate
import Limbsmith.Check.Problem
import Limbsmith.Check.Trie
/-! Replays a certificate: integer arithmetic only, with no search. Start at `Problem.replay`. -/
namespace Limbsmith

/-- `low ≤ poly ≤ high`. -/
structure Fact where
  poly : Poly
  low : Int
  high : Int

def Fact.scale (c : Int) (f : Fact) : Fact :=
  if 0 ≤ c then ⟨f.poly.scale c, c * f.low, c * f.high⟩ else ⟨f.poly.scale c, c * f.high, c * f.low⟩

def Fact.sum (fs : List Fact) : Fact :=
  ⟨Poly.sum (fs.map (·.poly)), (fs.map (·.low)).sum, (fs.map (·.high)).sum⟩

def ones (width : Nat) : Int := (2 ^ width : Nat) - 1

/-! Only products can grow faster than a certificate's length. These limits are far above what proofs
need, and keep a damaged certificate from exhausting memory. -/

def modest (n : Int) : Bool := n.natAbs.log2 < 16384

def Poly.modestProduct (p q : Poly) : Option Poly :=
  let small (r : Poly) := r.all fun t => t.1.length ≤ 8 && modest t.2
  if p.length * q.length ≤ 2 ^ 17 && small p && small q then some (p.mul q) else none

/-- The state of a replay. -/
structure Knowledge where
  /-- A polynomial equal to each node that has been visited. -/
  values : Trie Poly := .empty
  facts : Trie Fact := .empty
  factCount : Nat := 0
  varCount : Nat := 0

/-- What a rule shows. -/
inductive Finding where
  | value (node : Nat) (poly : Poly)
  | facts (facts : List Fact)

namespace Knowledge

def addFact (k : Knowledge) (f : Fact) : Knowledge :=
  { k with facts := k.facts.set k.factCount f, factCount := k.factCount + 1 }

def record (k : Knowledge) : Finding → Knowledge
  | .value node poly => { k with values := k.values.set node poly }
  | .facts fs => fs.foldl addFact k

def scaledFacts (k : Knowledge) : List (Nat × Int) → Option (List Fact)
  | [] => some []
  | (i, c) :: rest => do some ((← k.facts.get i).scale c :: (← k.scaledFacts rest))

def combine (k : Knowledge) (reason : Reason) : Option Fact := (k.scaledFacts reason.terms).map Fact.sum

/-- The bounds that a reason gives `target`, rounded inwards. -/
def bound (k : Knowledge) (target : Poly) (reason : Reason) : Option Fact := do
  let sum ← k.combine reason
  let d : Int := reason.divisor
  let offset ← ((target.scale d).sub sum.poly).asConst
  if 0 < d then some ⟨target, -(-(sum.low + offset) / d), (sum.high + offset) / d⟩ else none

def shows (k : Knowledge) (reason : Reason) (target : Poly) (low high : Int) : Bool :=
  (k.bound target reason).any fun f => low ≤ f.low && f.high ≤ high

def evaluate (k : Knowledge) : Node → Option Poly
  | .const c => some (.const c)
  | .add a b => do some ((← k.values.get a).add (← k.values.get b))
  | .sub a b => do some ((← k.values.get a).sub (← k.values.get b))
  | .mul a b => do (← k.values.get a).modestProduct (← k.values.get b)
  | .and a b => do some (.const (wordAnd (← (← k.values.get a).asConst) (← (← k.values.get b).asConst)))
  | .div .. | .mod .. | .apply .. => none

/-- Whether `q` and `r` are the quotient and remainder of node `a` by `d`. -/
def divides (k : Knowledge) (a d : Nat) (q r : Poly) (equation range : Reason) : Bool :=
  (k.values.get a).any fun p => k.shows equation ((p.sub (q.scale d)).sub r) 0 0 && k.shows range r 0 (d - 1)

/-- The and of nodes `x` and `y`, if `x` is all ones or all zeros as `bit` says. -/
def masked (k : Knowledge) (width x y : Nat) (bit : Poly) (equation bitRange wordRange : Reason) :
    Option Poly := do
  let mask ← k.values.get x
  let word ← k.values.get y
  if k.shows equation (mask.sub (bit.scale (ones width))) 0 0 && k.shows bitRange bit 0 1 &&
    k.shows wordRange word 0 (ones width) && width ≤ 64 then bit.modestProduct word else none

/-- Two words of at most `room` bits and their and, put together from fields, the lowest first. -/
def joined (k : Knowledge) : List BitField → (room : Nat) → Option (Poly × Poly × Poly)
  | [], _ => some ([], [], [])
  | f :: rest, room => do
    let (x, y, z) ← k.joined rest (room - f.width)
    let mask := Poly.const (if f.set then ones f.width else 0)
    let join (low high : Poly) := low.add (high.scale (2 ^ f.width : Nat))
    if f.width ≤ room && k.shows f.range f.word 0 (ones f.width) then
      some (join (if f.swapped then f.word else mask) x, join (if f.swapped then mask else f.word) y,
        join (if f.set then f.word else []) z)
    else none

end Knowledge

/-- A bitwise function of two words `a` and `b` whose and is `z`. Bits 0 to 3 of `table` are its value where
neither has a one, where only `a` has, where only `b` has, and where both have. -/
def Poly.regions (width table : Nat) (a b z : Poly) : Poly :=
  let region (i : Nat) (p : Poly) := p.scale (table.testBit i).toNat
  .sum [region 0 (((Poly.const (ones width)).add z).sub (a.add b)), region 1 (a.sub z), region 2 (b.sub z), region 3 z]

/-- The parts of a problem that rules look up. -/
structure Context where
  nodes : Trie Node
  hypotheses : List (Condition Nat)

def Fact.product (f g : Fact) : Option Fact := do
  let poly ← f.poly.modestProduct g.poly
  if modest f.low && modest f.high && modest g.low && modest g.high then
    let (a, b, c, d) := (f.low * g.low, f.low * g.high, f.high * g.low, f.high * g.high)
    some ⟨poly, min (min a b) (min c d), max (max a b) (max c d)⟩
  else none

def Rule.apply (cx : Context) (k : Knowledge) : Rule → Option Finding
  | .evaluate n => do some (.value n (← k.evaluate (← cx.nodes.get n)))
  | .quotient n q r equation range =>
    match cx.nodes.get n with
    | some (.div a d) => if k.divides a d q r equation range then some (.value n q) else none
    | some (.mod a d) => if k.divides a d q r equation range then some (.value n r) else none
    | _ => none
  | .replace n value equation => do
    if k.shows equation ((← k.values.get n).sub value) 0 0 then some (.value n value) else none
  | .mask n width swapped bit equation bitRange wordRange =>
    match cx.nodes.get n with
    | some (.and x y) => (Finding.value n) <$>
      if swapped then k.masked width y x bit equation bitRange wordRange
      else k.masked width x y bit equation bitRange wordRange
    | _ => none
  | .andBounds n width xRange yRange =>
    match cx.nodes.get n with
    | some (.and a b) => do
      let (x, y, z) := (← k.values.get a, ← k.values.get b, ← k.values.get n)
      if k.shows xRange x 0 (ones width) && k.shows yRange y 0 (ones width) && width ≤ 64 then
        some (.facts ([z, x.sub z, y.sub z, (x.add y).sub z].map (⟨·, 0, ones width⟩)))
      else none
    | _ => none
  | .assume i =>
    match cx.hypotheses[i]? with
    | some ⟨n, .range low high⟩ => do some (.facts [⟨← k.values.get n, low, high⟩])
    | _ => none
  | .derive target reason => do some (.facts [← k.bound target reason])
  | .product i j => do some (.facts [← (← k.facts.get i).product (← k.facts.get j)])
  | .meet i j => do
    let (f, g) := (← k.facts.get i, ← k.facts.get j)
    if f.poly = g.poly then some (.facts [⟨f.poly, max f.low g.low, min f.high g.high⟩]) else none
  | .sameAnd n other =>
    match cx.nodes.get n, cx.nodes.get other with
    | some (.and a b), some (.and c d) => do
      let (x, y, x', y') := (← k.values.get a, ← k.values.get b, ← k.values.get c, ← k.values.get d)
      if (x = x' ∧ y = y') ∨ (x = y' ∧ y = x') then some (.value n (← k.values.get other)) else none
    | _, _ => none
  | .andFields n fields xEquation yEquation =>
    match cx.nodes.get n with
    | some (.and a b) => do
      let (x, y, z) ← k.joined fields 64
      if k.shows xEquation ((← k.values.get a).sub x) 0 0 && k.shows yEquation ((← k.values.get b).sub y) 0 0 then
        some (.value n z)
      else none
    | _ => none
  | .andRegions n other width xTable yTable aRange bRange xEquation yEquation =>
    match cx.nodes.get n, cx.nodes.get other with
    | some (.and x y), some (.and a b) => do
      let (x, y) := (← k.values.get x, ← k.values.get y)
      let (a, b, z) := (← k.values.get a, ← k.values.get b, ← k.values.get other)
      if width ≤ 64 && k.shows aRange a 0 (ones width) && k.shows bRange b 0 (ones width) &&
        k.shows xEquation (x.sub (.regions width xTable a b z)) 0 0 &&
        k.shows yEquation (y.sub (.regions width yTable a b z)) 0 0 then
        some (.value n (.regions width (xTable &&& yTable) a b z))
      else none
    | _, _ => none

def Step.apply (cx : Context) (k : Knowledge) : Step → Option Knowledge
  | .name n => some (Knowledge.record { k with varCount := k.varCount + 1 } (.value n (.var k.varCount)))
  | .divide dividend d =>
    let (q, r) := (Poly.var k.varCount, Poly.var (k.varCount + 1))
    if 0 < d && dividend.usesOnlyBelow k.varCount then
      some (Knowledge.record { k with varCount := k.varCount + 2 }
        (.facts [⟨(dividend.sub (q.scale d)).sub r, 0, 0⟩, ⟨r, 0, d - 1⟩]))
    else none
  | .infer rule => (rule.apply cx k).map k.record

def applySteps (cx : Context) : List Step → (position : Nat) → Knowledge → Except String Knowledge
  | [], _, k => .ok k
  | step :: rest, position, k =>
    match step.apply cx k with
    | some k => applySteps cx rest (position + 1) k
    | none => .error s!"step {position} does not follow"

def Knowledge.proves (k : Knowledge) (goal : Condition Nat) (reason : Reason) : Bool :=
  (k.values.get goal.subject).any fun value =>
    match goal.property with
    | .range low high => k.shows reason value low high
    | .multiple m => (k.combine reason).any fun sum =>
      sum.low = sum.high && ((value.sub sum.poly).add (.const sum.low)).all (·.2 % m = 0)

def Knowledge.provesAll (k : Knowledge) : List (Condition Nat) → List Reason → (position : Nat) →
    Except String Unit
  | [], [], _ => .ok ()
  | goal :: goals, reason :: reasons, position =>
    if k.proves goal reason then k.provesAll goals reasons (position + 1)
    else .error s!"goal {position} does not follow"
  | _, _, _ => .error "there is not one reason for each goal"

def Certificate.replay (cx : Context) (goals : List (Condition Nat)) : Certificate → Knowledge →
    Except String Unit
  | .goals steps reasons, k => do (← applySteps cx steps 0 k).provesAll goals reasons 0
  | .absurd steps i, k => do
    let k ← applySteps cx steps 0 k
    if (k.facts.get i).any fun f => f.high < f.low then .ok () else .error "the case is not empty"
  | .split steps i threshold below above, k => do
    let k ← applySteps cx steps 0 k
    let some f := (k.facts.get i).filter (·.poly.usesOnlyBelow k.varCount) | .error "the fact to split is missing"
    (below.replay cx goals (k.addFact { f with high := threshold })).mapError ("in the lower case, " ++ ·)
    (above.replay cx goals (k.addFact { f with low := threshold + 1 })).mapError ("in the upper case, " ++ ·)

def Problem.context (problem : Problem) : Context :=
  ⟨problem.graph.nodes.foldl (fun t (i, node) => t.set i node) .empty, problem.hypotheses⟩

def Problem.replay (problem : Problem) (certificate : Certificate) : Except String Unit :=
  certificate.replay problem.context problem.goals {}

/-- A certificate for each run of goals, after the length of that run. -/
abbrev Stages := List (Nat × Certificate)

/-- Each run of goals joins the hypotheses of the runs after it. -/
def Stages.replay (cx : Context) (goals : List (Condition Nat)) : Stages → Except String Unit
  | [] => if goals.isEmpty then .ok () else .error "some goals have no certificate"
  | (count, certificate) :: rest => do
    certificate.replay cx (goals.take count) {}
    Stages.replay { cx with hypotheses := cx.hypotheses ++ goals.take count } (goals.drop count) rest

end Limbsmith
