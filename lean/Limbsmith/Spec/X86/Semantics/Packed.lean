import Limbsmith.Spec.X86.Semantics.Bits
import Limbsmith.Spec.X86.Semantics.Crypto
import Limbsmith.Spec.X86.Semantics.Opmask
/-! # What packed instructions do

Memory is read and written a lane at a time. -/
namespace Limbsmith.X86.Packed

/-- 1 if `x < y`, for numbers that differ by less than `2^bits`. -/
def isLess (bits : Nat) (x y : Expr Loc) : Expr Loc := 0 - (x - y).high bits

def allOnes (size : Nat) : Expr Loc := .const (2 ^ size - 1 : Nat)

/-- Shifts by a word `n`, which is not taken modulo the size. -/
def shiftedBy (op : Shift) (size : Nat) (x n : Expr Loc) : Expr Loc :=
  let small := isBelowWidth size 64 n
  match op with
  | .sar => op.byVariable size x (.select small n (.const (size - 1 : Nat)))
  | _ => small * op.byVariable size x n

def Lanewise.value (size : Nat) (x y : Expr Loc) : Lanewise → Expr Loc
  | .add => (x + y).low size
  | .sub => (x - y).low size
  | .mulLow => (x * y).low size
  | .mulHalves false => x.low 32 * y.low 32
  | .mulHalves true => (asSigned 32 (x.low 32) * asSigned 32 (y.low 32)).low 64
  | .and => x.and y
  | .andNot => (x.not size).and y
  | .or => x.or y
  | .xor => x.xor y
  | .equal => ((x - y).low size).isZero size * allOnes size
  | .greater => isLess size (asSigned size y) (asSigned size x) * allOnes size
  | .min signed => .select (isLess size (asNumber signed size x) (asNumber signed size y)) x y
  | .max signed => .select (isLess size (asNumber signed size x) (asNumber signed size y)) y x
  | .shift op => shiftedBy op size x y

/-- Whether two equal operands give the same result whatever they are. -/
def Lanewise.cancels : Lanewise → Bool
  | .sub | .andNot | .xor | .equal | .greater => true
  | _ => false

/-- The number of `size` bits that is nearest to the signed word `x` of twice as many. -/
def saturated (signed : Bool) (size : Nat) (x : Expr Loc) : Expr Loc :=
  let least : Expr Loc := .const (if signed then -2 ^ (size - 1) else 0)
  let most := least + allOnes size
  let x := asSigned (2 * size) x
  (x + isLess (2 * size) x least * (least - x) + isLess (2 * size) most x * (most - x)).low size

/-- Element `index` of the `2^bits` lanes from `start` on. The index is taken modulo their number of elements. -/
def Lanes.lookup (v : Lanes) (size : Nat) (index : Expr Loc) (start bits : Nat) : Expr Loc :=
  let isLane (j : Nat) := ((index.div (64 / size) - .const j).low bits).isZero bits
  let lane := sumOf (fun j => isLane j * v (start + j)) (2 ^ bits)
  if size = 64 then lane else (Shift.shr.byVariable 64 lane (index * .const size)).low size

/-- The bitwise function of some words whose truth table is `table`, within the bits of `mask`. The first word gives
the top bit of the table's index. It is a sum of multiples of ands, as `Expr.or` and `Expr.xor` are. -/
def tabulated (table : Nat → Int) (mask : Expr Loc) : List (Expr Loc) → Expr Loc
  | [] => if table 0 = 0 then 0 else .const (table 0) * mask
  | x :: rest => tabulated table mask rest + tabulated (fun i => table (i + 2 ^ rest.length) - table i) (mask.and x) rest

/-- Equal, less, less or equal, and false; and from 4 on, their negations. -/
def comparison (selector : Nat) (signed : Bool) (size : Nat) (x y : Expr Loc) : Expr Loc :=
  let less (x y : Expr Loc) := isLess size (asNumber signed size x) (asNumber signed size y)
  let holds := match selector % 4 with
    | 0 => ((x - y).low size).isZero size
    | 1 => less x y
    | 2 => 1 - less y x
    | _ => 0
  if selector % 8 < 4 then holds else 1 - holds

def register (n : Nat) : Lanes := fun i => Loc.lane n i

/-- The result from `x`, `y` and the `old` destination, in vectors of `bits` bits. The lanes of an opmask are its bits. -/
def Op.result (selector bits : Nat) (old x y : Lanes) : Op → Lanes
  | .copy | .test | .blendByMask => y
  | .cipher op => (op.meaning selector bits x y).2
  | .lanewise op size => .ofElements size fun i => op.value size (x.element size i) (y.element size i)
  | .shuffle op size => op.result bits size selector x y
  | .shift op size => .ofElements size fun i => op.byConstant size (y.element size i) (min selector size)
  | .rotate left size => .ofElements size fun i =>
    .funnel (y.element size i) (y.element size i) size ((if left then 256 - selector else selector) % size)
  | .shiftBy op size => .ofElements size fun i => shiftedBy op size (x.element size i) (y 0)
  | .extend signed narrow size => .ofElements size fun i => extended signed narrow size (y.element narrow i)
  | .pack signed size => .ofElements size fun i =>
    let perLane := 64 / size
    let source := if i / perLane % 2 = 0 then x else y
    saturated signed size (source.element (2 * size) (i / (2 * perLane) * perLane + i % perLane))
  | .blendBy size => .ofElements size fun i =>
    .select (((register (selector / 16)).element size i).high (size - 1)) (y.element size i) (x.element size i)
  | .pshufb => .ofElements 8 fun i => (1 - (y.element 8 i).high 7) * x.lookup 8 (y.element 8 i) (i / 16 * 2) 1
  | .permuteBy size => .ofElements size fun i => y.lookup size (x.element size i) 0 (bits / 64).log2
  | .permuteTwo overwritesTable size => .ofElements size fun i =>
    let (table, indices) := if overwritesTable then (old, x) else (x, old)
    let both : Lanes := fun j => if j < bits / 64 then table j else y (j - bits / 64)
    both.lookup size (indices.element size i) 0 (bits / 32).log2
  | .ternary => fun i => tabulated (fun row => (field selector row 1 : Nat)) (allOnes 64) [old i, x i, y i]
  | .multiplyAdd high => fun i =>
    let product := (x i).low 52 * (y i).low 52
    (old i + if high then product.high 52 else product.low 52).low 64
  | .compare signed size => fun i =>
    if i < bits / size then comparison selector signed size (x.element size i) (y.element size i) else 0
  | .shares wanted size => fun i =>
    let disjoint := ((x.element size i).and (y.element size i)).isZero size
    if i < bits / size then (if wanted then 1 - disjoint else disjoint) else 0
  | .negative size => fun i => if i < bits / size then (y.element size i).high (size - 1) else 0
  | .fromMask size => .ofElements size fun i => y i * allOnes size
  | .signs size => fun _ => sumOf (fun i => placed ((y.element size i).high (size - 1)) i) (bits / size)

/-- Scratch for the lanes that come from memory, and for those of the result. -/
def tempLoaded (i : Nat) := Loc.temp (8 + i)
def tempLane (i : Nat) := Loc.temp (16 + i)

def Operand.lanes (operand : Operand) : List Nat := List.range ((operand.bits + 63) / 64)

/-- One access for each lane, given its number, size and address, if the operand is in memory. -/
def Operand.accesses (operand : Operand) (aligned : Bool) (access : Nat → Nat → Expr Loc → Stmt) : List Stmt :=
  match operand.place with
  | .mem address =>
    (if aligned then [.require (address.value.mod (operand.bits / 8))] else []) ++ operand.lanes.map fun i =>
      access i (min operand.bits 64 / 8) ({ address with displacement := address.displacement + 8 * i }).value
  | _ => []

def Place.value : Place → Lanes
  | .vector n => register n
  | .general n => fun _ => Loc.reg n
  | .mask n => fun i => Opmask.bit n i
  | .mem _ => fun i => tempLoaded i

/-- Clears the lanes of a register from `start` on. -/
def clear (start n : Nat) : List Stmt := (List.range' start (8 - start)).map fun i => .set (.lane n i) 0

/-- The elements of `new` where the opmask has a 1, and elsewhere those of `kept`, or 0. -/
def Mask.apply (mask : Mask) (kept new : Lanes) : Lanes := .ofElements mask.size fun i =>
  .select (Opmask.bit mask.register i) (new.element mask.size i) (if mask.zeroing then 0 else kept.element mask.size i)

def Instr.write (instr : Instr) (kept value : Lanes) : List Stmt :=
  let lanes := instr.dst.lanes
  match instr.dst.place with
  | .vector n =>
    let whole : Lanes := fun i => tempLane i
    let written := instr.mask.elim whole (·.apply kept whole)
    lanes.map (fun i => .set (tempLane i) (value i)) ++ lanes.map (fun i => .set (.lane n i) (written i)) ++
      if instr.vex then clear lanes.length n else []
  | .mask n => match instr.mask with
    | none => Opmask.write n 64 value
    | some mask => Opmask.write n (instr.length / mask.size) fun i => Expr.var (Opmask.bit mask.register i) * value i
  | .general n => [.set (.reg n) (value 0)]
  | .mem _ => instr.dst.accesses instr.aligned fun i bytes address => .store bytes address (value i)

def Instr.meaning (instr : Instr) : List Stmt :=
  let first := instr.first.elim instr.dst.place .vector
  let old := instr.dst.place.value
  let (x, y) : Lanes × Lanes := match instr.op, first, instr.second.place with
    | .lanewise op _, .vector m, .vector n =>
      if op.cancels ∧ m = n then (fun _ => 0, fun _ => 0) else (register m, register n)
    | _, first, second =>
      (first.value, if instr.broadcast then .ofElements instr.second.bits fun _ => tempLoaded 0 else second.value)
  let disjoint (x : Lanes) := (sumOf (fun i => (x i).and (y i)) (instr.second.bits / 64)).isZero 66
  instr.second.accesses instr.aligned (fun i => .load (tempLoaded i)) ++ match instr.op with
    | .test => [.set zf (disjoint x), .set cf (disjoint fun i => (x i).not 64), .set sf 0, .set of 0]
    | .cipher op =>
      (op.meaning instr.selector instr.length x y).1 ++ instr.write old (instr.op.result instr.selector instr.length old x y)
    | op => instr.write (if op matches .blendByMask then x else old) (op.result instr.selector instr.length old x y)

end Limbsmith.X86.Packed
