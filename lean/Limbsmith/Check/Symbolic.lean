import Limbsmith.Check.Symbol
/-! Expressions on symbols. An operation on a value that is known in part acts on the whole and on the part. -/
namespace Limbsmith
namespace Symbol

def whole : Symbol → Symbol
  | partly _ _ whole => whole
  | a => a

/-- `a` is congruent to `a.low` modulo `a.modulus`. Modulo 0, that is equality. -/
def low : Symbol → Symbol
  | partly _ low _ => low
  | a => a

def modulus : Symbol → Nat
  | partly modulus .. => modulus
  | _ => 0

def toNode (g : Graph) (a : Symbol) : Option (Nat × Graph) :=
  match a.whole with
  | const c => some (g.push (.const c))
  | node n => some (n, g)
  | _ => none

/-- Adds a congruence to `whole` where it tells something new. A value that has a node gets no second one. -/
def attach (modulus : Nat) (whole : Symbol × Graph) (low : Graph → Symbol × Graph) : Symbol × Graph :=
  let low := low whole.2
  let useful : Bool := match whole.1, low.1 with
    | unknown d, unknown e => d.secret != e.secret || d.blame != e.blame
    | unknown _, _ => true
    | node _, _ => low.2.size = whole.2.size
    | _, _ => false
  if useful then (partly modulus low.1 whole.1, low.2) else whole

/-- Beside an unknown value, a node says more of the low bits than its own congruence does. -/
def beside (a other : Symbol) : Symbol :=
  match a.whole, other.whole with
  | node n, unknown _ => node n
  | _, _ => a

/-- For operations that respect congruences. -/
@[inline] def piecewise (op : Symbol → Symbol → Graph → Symbol × Graph) (a b : Symbol) (g : Graph) : Symbol × Graph :=
  if a.modulus = 0 ∧ b.modulus = 0 then op a b g else
  let (a, b) := (a.beside b, b.beside a)
  attach (a.modulus.gcd b.modulus) (op a.whole b.whole g) (op a.low b.low)

def add (a b : Symbol) (g : Graph) : Symbol × Graph := piecewise addWhole a b g

def sub (known : Known) (a b : Symbol) (g : Graph) : Symbol × Graph := piecewise (subWhole known) a b g

/-- Whether multiplying `a` by `c` is how a write to part of a register makes room. -/
def makesRoom (a : Symbol) (c : Int) : Bool := c = 256 || c = 65536 || c = 4294967296 && !(a.whole matches node _)

def mul (a b : Symbol) (g : Graph) : Symbol × Graph :=
  match b with
  | const c =>
    if a.makesRoom c then
      match a with
      | partly m low (unknown d) => attach (m * c.natAbs) (unknown d, g) (mulWhole low b)
      | a => attach c.natAbs (mulWhole a.whole b g) (const 0, ·)
    else piecewise mulWhole a b g
  | b => piecewise mulWhole a b g

def div (known : Known) (a : Symbol) (d : Nat) (g : Graph) : Symbol × Graph :=
  if d = 1 then (a, g) else
  match a with
  | partly m low whole =>
    if d ∣ m ∧ d < m then attach (m / d) (whole.divWhole known d g) (low.divWhole known d) else whole.divWhole known d g
  | a => a.divWhole known d g

def mod (known : Known) (a : Symbol) (d : Nat) (g : Graph) : Symbol × Graph :=
  match a with
  | partly m low whole =>
    if d ∣ m then low.modWhole known d g else attach (m.gcd d) (whole.modWhole known d g) (low, ·)
  | a => a.modWhole known d g

/-- If `mask` is one run of ones in a word: where the run starts, and its length. -/
def runOfOnes (mask : Int) : Option (Nat × Nat) :=
  let m := mask.toNat
  let start := (m ^^^ (m - 1)).log2
  let length := m.log2 + 1 - start
  if mask = (2 ^ start * (2 ^ length - 1) : Nat) ∧ mask < 2 ^ 64 then some (start, length) else none

def andBits (a b : Symbol) (g : Graph) : Symbol × Graph :=
  let m := a.modulus.gcd b.modulus
  if m ≠ 0 ∧ m = 2 ^ m.log2 ∧ m ∣ 2 ^ 64 then attach m (andWhole a.whole b.whole g) (andWhole a.low b.low)
  else andWhole a.whole b.whole g

/-- A run of bits is cut out by division, which certificates reason about best. An address is rounded down by
subtraction, so that it stays an address. -/
def andConst (known : Known) (a : Symbol) (mask : Int) (g : Graph) : Symbol × Graph :=
  if mask = 0 then (const 0, g) else
  match runOfOnes mask with
  | none =>
    let bits := a.andBits (const mask) g
    if 0 ≤ mask ∧ mask < a.modulus then bits.1.mod known a.modulus bits.2 else bits
  | some (start, length) =>
    let word := a.mod known (2 ^ 64) g
    if (a matches address ..) ∧ start + length = 64 then
      let excess := word.1.mod known (2 ^ start) word.2
      let rounded := word.1.sub known excess.1 excess.2
      rounded.1.mod known (2 ^ 64) rounded.2
    else
      let upper := word.1.div known (2 ^ start) word.2
      let run := upper.1.mod known (2 ^ length) upper.2
      run.1.mul (const (2 ^ start : Nat)) run.2

def and (known : Known) (a b : Symbol) (g : Graph) : Symbol × Graph :=
  match a, b with
  | const x, const y => (const (wordAnd x y), g)
  | const mask, a | a, const mask => a.andConst known mask g
  | a, b => andBits a b g

def apply (f : Primitive) (a b : Symbol) (g : Graph) : Symbol × Graph :=
  match a.whole, b.whole with
  | const x, const y => (const (f.eval x y), g)
  | _, _ => binary (.apply f) a.whole b.whole g

end Symbol

@[specialize] def Expr.lift {α : Type} (known : Known) (env : α → Symbol) (e : Expr α) (g : Graph) : Symbol × Graph :=
  match e with
  | .const c => (.const c, g)
  | .var x => (env x, g)
  | .add a b => let (x, g) := a.lift known env g; let (y, g) := b.lift known env g; x.add y g
  | .sub a b => let (x, g) := a.lift known env g; let (y, g) := b.lift known env g; x.sub known y g
  | .mul a b => let (x, g) := a.lift known env g; let (y, g) := b.lift known env g; x.mul y g
  | .and a b => let (x, g) := a.lift known env g; let (y, g) := b.lift known env g; x.and known y g
  | .apply f a b => let (x, g) := a.lift known env g; let (y, g) := b.lift known env g; x.apply f y g
  | .div a d => let (x, g) := a.lift known env g; x.div known d g
  | .mod a d => let (x, g) := a.lift known env g; x.mod known d g

deriving instance DecidableEq for Expr

/-- A `select` whose condition is 1 gives what it picks, though the other side be unknown. -/
@[specialize] def Expr.liftChoice (known : Known) (env : Loc → Symbol) (e : Expr Loc) (g : Graph) : Symbol × Graph :=
  match e with
  | .add ifClear (.mul cond (.sub ifSet again)) =>
    let c := cond.lift known env g
    if c.1.is 1 ∧ again = ifClear then ifSet.lift known env c.2 else e.lift known env g
  | _ => e.lift known env g

end Limbsmith
