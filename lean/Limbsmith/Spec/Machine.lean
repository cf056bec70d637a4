import Limbsmith.Spec.Primitive
/-! # The machine

Six kinds of statement over unbounded integers and a memory of bytes. Both x86-64 instructions and
portable kernels get their meaning as lists of these statements, so truncation to a word is always
written out. -/
namespace Limbsmith

/-- A place that holds an integer. -/
inductive Loc where
  | reg (number : Nat)
  | flag (number : Nat)
  /-- 64 bits of a vector register. -/
  | lane (register index : Nat)
  /-- The word that stack protectors compare with. -/
  | guard
  /-- The address of the next instruction. -/
  | pc
  /-- Scratch for the meaning of one instruction or operation. -/
  | temp (number : Nat)
  /-- A kernel's variable. `call` tells the call that it belongs to from every other. -/
  | word (call : List Nat) (number : Nat)
  | bit (call : List Nat) (number : Nat)
  /-- One word of a kernel's local array. -/
  | cell (call : List Nat) (array index : Nat)
  deriving DecidableEq

/-- The bitwise and of two integers, each taken modulo 2^64. -/
def wordAnd (a b : Int) : Int := ((a % 2 ^ 64).toNat &&& (b % 2 ^ 64).toNat : Nat)

/-- An integer expression in variables of type `α`. -/
inductive Expr (α : Type) where
  | const (value : Int)
  | var (x : α)
  | add (a b : Expr α)
  | sub (a b : Expr α)
  | mul (a b : Expr α)
  /-- Rounds down. -/
  | div (a : Expr α) (divisor : Nat)
  /-- Never negative. -/
  | mod (a : Expr α) (divisor : Nat)
  | and (a b : Expr α)
  | apply (f : Primitive) (a b : Expr α)

namespace Expr
variable {α : Type}

def eval (env : α → Int) : Expr α → Int
  | const c => c
  | var x => env x
  | add a b => a.eval env + b.eval env
  | sub a b => a.eval env - b.eval env
  | mul a b => a.eval env * b.eval env
  | div a d => a.eval env / d
  | mod a d => a.eval env % d
  | and a b => wordAnd (a.eval env) (b.eval env)
  | apply f a b => f.eval (a.eval env) (b.eval env)

instance : Add (Expr α) := ⟨add⟩
instance : Sub (Expr α) := ⟨sub⟩
instance : Mul (Expr α) := ⟨mul⟩
instance {n : Nat} : OfNat (Expr α) n := ⟨const n⟩
instance : Coe Loc (Expr Loc) := ⟨var⟩

/-- The low `bits` bits. -/
def low (a : Expr α) (bits : Nat) : Expr α := a.mod (2 ^ bits)
/-- What is left above the low `bits` bits. -/
def high (a : Expr α) (bits : Nat) : Expr α := a.div (2 ^ bits)
/-- `a · 2^bits`, not truncated. -/
def shift (a : Expr α) (bits : Nat) : Expr α := a * const (2 ^ bits : Nat)
/-- Bit number `index` of a word of `width` bits. -/
def bit (a : Expr α) (width index : Nat) : Expr α :=
  if index + 1 = width then a.high index else (a.high index).low 1
/-- For words. -/
def or (a b : Expr α) : Expr α := a + b - a.and b
/-- For words. -/
def xor (a b : Expr α) : Expr α := a + b - 2 * a.and b
/-- For a word of `width` bits. -/
def not (a : Expr α) (width : Nat) : Expr α := const (2 ^ width - 1 : Nat) - a
/-- 1 if a word of `width` bits is zero, and otherwise 0. -/
def isZero (a : Expr α) (width : Nat) : Expr α := 1 - (a + const (2 ^ width - 1 : Nat)).high width
/-- `ifSet` if `cond` is 1, and `ifClear` if it is 0. -/
def select (cond ifSet ifClear : Expr α) : Expr α := ifClear + cond * (ifSet - ifClear)
/-- The word at bit `bits` of the double word `lower + 2^width · upper`. -/
def funnel (lower upper : Expr α) (width bits : Nat) : Expr α :=
  lower.high bits + (upper.low bits).shift (width - bits)

end Expr

inductive Stmt where
  | set (dst : Loc) (value : Expr Loc)
  /-- Gives `dst` an arbitrary value. -/
  | forget (dst : Loc)
  | load (dst : Loc) (bytes : Nat) (address : Expr Loc)
  /-- Stores the low `bytes` bytes of `value`. -/
  | store (bytes : Nat) (address value : Expr Loc)
  /-- A fault unless `value` is 0. -/
  | require (value : Expr Loc)
  /-- Rounds towards zero, in a time that depends on both operands. Dividing by 0 is a fault. -/
  | divide (dst : Loc) (dividend divisor : Expr Loc)

abbrev Memory := Int → UInt8

/-- The little-endian integer in some bytes at `address`. -/
def Memory.read (mem : Memory) (address : Int) : Nat → Int
  | 0 => 0
  | n + 1 => (mem address).toNat + 256 * mem.read (address + 1) n

def Memory.write (mem : Memory) (address value : Int) : Nat → Memory
  | 0 => mem
  | n + 1 => fun a =>
    if a = address then .ofNat (value % 256).toNat else mem.write (address + 1) (value / 256) n a

/-- What an observer with a clock and a view of the memory bus sees. Fetching an instruction is a read, so the
events of a run show every branch that it took. -/
inductive Event where
  | access (isWrite : Bool) (address : Int) (bytes : Nat)
  | division (dividend divisor : Int)

structure State where
  val : Loc → Int
  mem : Memory
  /-- Touching any other address is a fault. -/
  readable : Int → Bool
  writable : Int → Bool
  /-- The values that `Stmt.forget` will hand out. Theorems hold for all of them. -/
  noise : Nat → Int
  /-- The events so far, latest first. -/
  trace : List Event

def State.set (s : State) (dst : Loc) (value : Int) : State :=
  { s with val := fun l => if l = dst then value else s.val l }

def permits (allowed : Int → Bool) (address : Int) (bytes : Nat) : Bool :=
  (List.range bytes).all fun k => allowed (address + k)

/-- Runs one statement; `none` is a fault. -/
def Stmt.run (s : State) : Stmt → Option State
  | .set dst value => s.set dst (value.eval s.val)
  | .forget dst => some { s.set dst (s.noise 0) with noise := fun k => s.noise (k + 1) }
  | .load dst bytes address =>
    let a := address.eval s.val
    if permits s.readable a bytes then
      some { s.set dst (s.mem.read a bytes) with trace := .access false a bytes :: s.trace }
    else none
  | .store bytes address value =>
    let a := address.eval s.val
    if permits s.writable a bytes then
      some { s with mem := s.mem.write a (value.eval s.val) bytes, trace := .access true a bytes :: s.trace }
    else none
  | .require value => if value.eval s.val = 0 then some s else none
  | .divide dst dividend divisor =>
    let (n, d) := (dividend.eval s.val, divisor.eval s.val)
    if d = 0 then none else some { s.set dst (n.tdiv d) with trace := .division n d :: s.trace }

def runAll : List Stmt → State → Option State
  | [], s => some s
  | stmt :: rest, s => (stmt.run s).bind (runAll rest)

end Limbsmith
