import Limbsmith.Spec.Field
/-! # Portable kernels

Programs on words, which the printers turn into source code. Their only branches are loops with a fixed
count, and a loop means its body written out that many times. A variable that is read before it is assigned
holds an arbitrary value. Mirrors `crates/ir/src/kernel.rs`. -/
namespace Limbsmith.Kernel

inductive Operand where
  | word (n : Nat) | bit (n : Nat) | const (value : Nat)

inductive Buffer where
  | param (n : Nat) | localArray (n : Nat) | table (n : Nat)

/-- `offset + Σ strides[d] · counters[d]`, where counter 0 is that of the outermost loop. -/
structure Index where
  offset : Nat
  strides : List Int

inductive Logic where
  | and | or | xor

/-- Results and `Nat` operands are numbers of variables. Carries, borrows and conditions are bits; a
result that is `none` is dropped. -/
inductive Op where
  | load (dst : Nat) (buffer : Buffer) (index : Index)
  | store (buffer : Buffer) (index : Index) (value : Operand)
  | loadBytes (dst param : Nat) (offset : Index) (count : Nat) (order : ByteOrder)
  | storeBytes (param : Nat) (offset : Index) (count : Nat) (order : ByteOrder) (value : Operand)
  | condition (dst param : Nat)
  /-- Reads a parameter that is an unsigned integer of 32 bits. -/
  | integer (dst param : Nat)
  | add (sum carry : Option Nat) (a b : Operand) (carryIn : Option Nat)
  | sub (difference borrow : Option Nat) (a b : Operand) (borrowIn : Option Nat)
  | mul (low high : Option Nat) (a b : Operand) (addends : List Operand)
  | shiftLeft (dst : Nat) (a : Operand) (bits : Nat)
  | shiftRight (dst : Nat) (a : Operand) (bits : Nat)
  | funnel (dst : Nat) (low high : Operand) (bits : Nat)
  | logic (dst : Nat) (op : Logic) (a b : Operand)
  | not (dst : Nat) (a : Operand)
  | mask (dst bit : Nat)
  | select (dst cond : Nat) (ifSet ifClear : Operand)
  | testBit (dst : Nat) (a : Operand) (index : Nat)
  | isZero (dst : Nat) (a : Operand)
  /-- Calls the helper with this number. -/
  | call (helper : Nat) (args : List Buffer)
  | copyWord (dst : Nat) (value : Operand)
  | copyBit (dst : Nat) (value : Operand)
  | loop (count : Nat) (body : List Op)

/-- How deep loops may be nested within one function. -/
def maxDepth : Nat := 3

structure Function where
  /-- The length of each local array. -/
  arrays : List Nat
  /-- The words of each constant array. -/
  tables : List (List Nat)
  body : List Op

end Kernel

structure Kernel where
  /-- 4 or 8. -/
  wordBytes : Nat := 8
  helpers : List Kernel.Function
  main : Kernel.Function
  /-- The bit of `main` that is returned. -/
  result : Option Nat

namespace Kernel

/-- What a buffer refers to during one call. -/
inductive Target where
  /-- An argument of `main`, which is passed in the register of that number. -/
  | argument (n : Nat)
  | array (call : List Nat) (n length : Nat)
  | table (words : List Nat)

structure Scope where
  wordBytes : Nat
  call : List Nat
  params : List Target
  function : Function
  /-- The counters of the open loops of this call, from the outermost. -/
  counters : List Int

namespace Scope
variable (scope : Scope)

def target : Buffer → Option Target
  | .param n => scope.params[n]?
  | .localArray n => scope.function.arrays[n]?.map (.array scope.call n)
  | .table n => scope.function.tables[n]?.map .table

def index (i : Index) : Option Nat :=
  if i.strides.length ≤ scope.counters.length then
    (i.offset + (List.zipWith (· * ·) i.strides scope.counters).sum : Int).toNat?
  else none

def argument (param : Nat) : Option (Expr Loc) :=
  match scope.params[param]? with
  | some (.argument n) => some (.var (.reg n))
  | _ => none

def operand : Operand → Option (Expr Loc)
  | .word n => some (.var (.word scope.call n))
  | .bit n => some (.var (.bit scope.call n))
  | .const c => if c < 256 ^ scope.wordBytes then some (.const c) else none

end Scope

def offsetBy (pointer : Expr Loc) (bytes : Nat) : Expr Loc := (pointer + .const bytes).low 64

/-- The offsets of `count` bytes, from the least significant to the most. -/
def byteOffsets (offset count : Nat) : ByteOrder → List Nat
  | .little => List.range' offset count
  | .big => (List.range' offset count).reverse

/-- The statements of one operation, or `none` if it is ill-formed. `enter` gives those of a helper, and
`round` those of a loop's body for one value of its counter. -/
def Op.meaning (scope : Scope) (enter : Nat → List Target → Option (List Stmt))
    (round : List Op → Nat → Option (List Stmt)) : Op → Option (List Stmt) :=
  let size := scope.wordBytes
  let w := 8 * size
  let val := scope.operand
  let bitIn (bit : Option Nat) : Expr Loc := bit.elim 0 fun n => Loc.bit scope.call n
  let setWord (dst : Option Nat) e := dst.toList.map fun n => Stmt.set (.word scope.call n) e
  let setBit (dst : Option Nat) e := dst.toList.map fun n => Stmt.set (.bit scope.call n) e
  let within (low n high : Nat) (stmts : List Stmt) := if low ≤ n ∧ n ≤ high then some stmts else none
  let total := Loc.temp 0
  let byte := Loc.temp 1
  let t : Expr Loc := total
  fun op => do match op with
  | .load dst buffer index =>
    let i ← scope.index index
    match ← scope.target buffer with
    | .argument n => return [.load (.word scope.call dst) size (offsetBy (Loc.reg n) (size * i))]
    | .array owner n length => within 1 (i + 1) length (setWord dst (Loc.cell owner n i))
    | .table words => return setWord dst (← val (.const (← words[i]?)))
  | .store buffer index value =>
    let i ← scope.index index
    match ← scope.target buffer with
    | .argument n => return [.store size (offsetBy (Loc.reg n) (size * i)) (← val value)]
    | .array owner n length => within 1 (i + 1) length [.set (.cell owner n i) (← val value)]
    | .table _ => none
  | .loadBytes dst param offset count order =>
    let offset ← scope.index offset
    let pointer ← scope.argument param
    within 1 count size <| .set total 0 ::
      ((byteOffsets offset count order).zipIdx.flatMap fun (k, i) =>
        [.load byte 1 (offsetBy pointer k), .set total (t + (Expr.var byte).shift (8 * i))]) ++ setWord dst t
  | .storeBytes param offset count order value =>
    let offset ← scope.index offset
    let pointer ← scope.argument param
    within 1 count size <| .set total (← val value) ::
      (byteOffsets offset count order).flatMap fun k => [.store 1 (offsetBy pointer k) t, .set total (t.high 8)]
  | .condition dst param => return setBit dst (((← scope.argument param).low 32).low 1)
  | .integer dst param => return setWord dst ((← scope.argument param).low 32)
  | .add sum carry a b carryIn =>
    return .set total ((← val a) + (← val b) + bitIn carryIn) :: setWord sum (t.low w) ++ setBit carry (t.high w)
  | .sub difference borrow a b borrowIn =>
    return .set total ((← val a) - (← val b) - bitIn borrowIn) ::
      setWord difference (t.low w) ++ setBit borrow (0 - t.high w)
  | .mul low high a b addends =>
    within 0 addends.length 2 <| .set total ((← addends.mapM val).foldl (· + ·) ((← val a) * (← val b))) ::
      setWord low (t.low w) ++ setWord high (t.high w)
  | .shiftLeft dst a bits => within 1 bits (w - 1) (setWord dst (((← val a).shift bits).low w))
  | .shiftRight dst a bits => within 1 bits (w - 1) (setWord dst ((← val a).high bits))
  | .funnel dst low high bits => within 1 bits (w - 1) (setWord dst (.funnel (← val low) (← val high) w bits))
  | .logic dst .and a b => return setWord dst ((← val a).and (← val b))
  | .logic dst .or a b => return setWord dst ((← val a).or (← val b))
  | .logic dst .xor a b => return setWord dst ((← val a).xor (← val b))
  | .not dst a => return setWord dst ((← val a).not w)
  | .mask dst bit => return setWord dst (.const (2 ^ w - 1) * bitIn bit)
  | .select dst cond ifSet ifClear => return setWord dst (.select (bitIn cond) (← val ifSet) (← val ifClear))
  | .testBit dst a index => within 0 index (w - 1) (setBit dst ((← val a).bit w index))
  | .isZero dst a => return setBit dst ((← val a).isZero w)
  | .call helper args => enter helper (← args.mapM scope.target)
  | .copyWord dst value => return setWord dst (← val value)
  | .copyBit dst (.bit n) => return setBit dst (bitIn n)
  | .copyBit dst (.const c) => within 0 c 1 (setBit dst (.const c))
  | .copyBit _ (.word _) => none
  | .loop count body => List.flatten <$> (List.range count).mapM (round body)

/-- The statements of some operations, with calls and loops expanded up to some depth. `path` lists the
positions of the calls and loops that led here, and the rounds of those loops. So no two calls share a path,
nor with it a variable or a local array. -/
def block (k : Kernel) : (depth : Nat) → Scope → (path : List Nat) → List Op → Option (List Stmt)
  | 0, _, _, _ => none
  | depth + 1, scope, path, ops =>
    List.flatten <$> ops.zipIdx.mapM fun (op, position) =>
      let here := position :: path
      op.meaning scope
        (fun n args => k.helpers[n]? >>= fun f => block k depth ⟨k.wordBytes, here, args, f, []⟩ here f.body)
        (fun body i => block k depth { scope with counters := scope.counters ++ [(i : Int)] } (i :: here) body)

def call (c : Contract) : Call := { params := c.params, argument := .reg, result := .temp 0 }

def meaning (k : Kernel) (c : Contract) : Option (List Stmt) :=
  if k.wordBytes ≠ 4 ∧ k.wordBytes ≠ 8 then none else
  let scope : Scope := ⟨k.wordBytes, [], (List.range c.params.length).map .argument, k.main, []⟩
  (k.block ((k.helpers.length + 1) * (maxDepth + 1)) scope [] k.main.body).map
    (· ++ [k.result.elim (.forget (call c).result) fun n => .set (call c).result (Loc.bit [] n)])

/-- The kernel is well-formed. From every state that the contract allows it runs without a fault to one
that the contract promises, and the addresses that it touches depend only on what is public. -/
def Meets (k : Kernel) (c : Contract) : Prop :=
  ∃ (stmts : List Stmt) (trace : Placement → List Event), k.meaning c = some stmts ∧
    ∀ place s, (call c).Starts c place s →
      ∃ s', runAll stmts s = some s' ∧ (call c).Ends c place s s' ∧ s'.trace = trace place

end Limbsmith.Kernel
