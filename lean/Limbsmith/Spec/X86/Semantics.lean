import Limbsmith.Spec.Machine
import Limbsmith.Spec.X86.Decode
/-! # What x86-64 instructions do

Registers hold integers in `0 .. 2^64 - 1`, and a flag is 0 or 1 until it is forgotten. A flag is
forgotten wherever Intel or AMD leave it undefined, and in some places where no code needs it. No
modelled instruction reads the parity, adjust or direction flag, or changes the last. -/
namespace Limbsmith.X86

def rax := Loc.reg 0
def rdx := Loc.reg 2
def rsp := Loc.reg 4
def cf := Loc.flag 0
def zf := Loc.flag 1
def sf := Loc.flag 2
def of := Loc.flag 3

/-! The two operands, the exact result and the truncated result of the current instruction. -/
def tempA := Loc.temp 0
def tempB := Loc.temp 1
def tempExact := Loc.temp 2
def tempResult := Loc.temp 3
def a : Expr Loc := tempA
def b : Expr Loc := tempB
def exact : Expr Loc := tempExact
def result : Expr Loc := tempResult

def Address.value (address : Address) (width : Nat := 64) : Expr Loc :=
  let base : Expr Loc := match address.base with
    | .none => 0
    | .reg n => Loc.reg n
    | .rip => Loc.pc
  let index : Expr Loc := address.index.elim 0 fun (n, scale) => Expr.var (.reg n) * .const scale
  (base + index + .const address.displacement).low width

def read (width : Nat) (dst : Loc) : Operand → Stmt
  | .reg n => .set dst (if width = 64 then Loc.reg n else (Expr.var (.reg n)).low width)
  | .mem address => .load dst (width / 8) address.value
  | .imm value => .set dst (.const (value % 2 ^ width))

/-- `value` has `width` bits, so a 32-bit write clears the upper half of a register. -/
def write (width : Nat) (value : Expr Loc) : Operand → List Stmt
  | .reg n => [.set (.reg n) value]
  | .mem address => [.store (width / 8) address.value value]
  | .imm _ => []

def asSigned (width : Nat) (x : Expr Loc) : Expr Loc := x - (x.high (width - 1)).shift width

/-- Sets `result`, and the zero and sign flags from it. -/
def produce (width : Nat) (value : Expr Loc) : List Stmt :=
  [.set tempResult value, .set zf (result.isZero width), .set sf (result.high (width - 1))]

def forgetFlags : List Stmt := [.forget cf, .forget zf, .forget sf, .forget of]

/-- `a + b + carry` or `a - b - carry`, with every flag but the carry. -/
def arithmetic (width : Nat) (op : Expr Loc → Expr Loc → Expr Loc) (carry : Expr Loc) : List Stmt :=
  let signed := op (op (asSigned width a) (asSigned width b)) carry
  [.set tempExact (op (op a b) carry), .set of (((signed + .const (2 ^ (width - 1))).high width).low 1)] ++
    produce width (exact.low width)

def addition (width : Nat) (carry : Expr Loc) : List Stmt :=
  arithmetic width .add carry ++ [.set cf (exact.high width)]

def subtraction (width : Nat) (borrow : Expr Loc) : List Stmt :=
  arithmetic width .sub borrow ++ [.set cf (0 - exact.high width)]

def logic (width : Nat) (value : Expr Loc) : List Stmt := produce width value ++ [.set cf 0, .set of 0]

def sameRegister : Operand → Operand → Bool
  | .reg m, .reg n => m = n
  | _, _ => false

def Binary.meaning (op : Binary) (width : Nat) (dst src : Operand) : List Stmt :=
  let same := sameRegister dst src
  -- Cancelling a register with itself gives the same result and flags whatever it holds.
  let operands : List Stmt :=
    if same ∧ op ∈ [.xor, .sub, .sbb, .cmp] then [.set tempA 0, .set tempB 0]
    else [read width tempA dst, read width tempB src]
  let compute := match op with
    | .add => addition width 0
    | .adc => addition width cf
    | .sub | .cmp => subtraction width 0
    | .sbb => subtraction width cf
    | .and | .test => logic width (if same then a else a.and b)
    | .or => logic width (if same then a else a.or b)
    | .xor => logic width (a.xor b)
  operands ++ compute ++ if op = .cmp ∨ op = .test then [] else write width result dst

def Unary.meaning (width : Nat) (dst : Operand) : Unary → List Stmt
  | .inc => [read width tempA dst, .set tempB 1] ++ arithmetic width .add 0
  | .dec => [read width tempA dst, .set tempB 1] ++ arithmetic width .sub 0
  | .not => [read width tempA dst, .set tempResult (a.not width)]
  | .neg => [.set tempA 0, read width tempB dst] ++ subtraction width 0

/-- `adcx` and `adox`, which use one flag and leave the others alone. -/
def addWithFlag (flag : Loc) (width dst : Nat) (src : Operand) : List Stmt :=
  [read width tempA (.reg dst), read width tempB src, .set tempExact (a + b + flag),
   .set flag (exact.high width), .set (.reg dst) (exact.low width)]

/-- Ends a shift of `a`. The carry is the last bit shifted out. -/
def shifted (width : Nat) (dst : Operand) (value : Expr Loc) (lastOut : Nat) : List Stmt :=
  produce width value ++ [.set cf (a.bit width lastOut), .forget of] ++ write width result dst

def Condition.value (cond : Condition) : Expr Loc :=
  let either (x y : Expr Loc) := x + y - x * y
  let less : Expr Loc := sf + of - 2 * (Expr.var sf * of)
  let value : Expr Loc := match cond.test with
    | .overflow => of
    | .below => cf
    | .equal => zf
    | .belowOrEqual => either cf zf
    | .sign => sf
    | .less => less
    | .lessOrEqual => either less zf
  if cond.negated then 1 - value else value

def advance (pointer : Loc) (offset : Expr Loc) : Stmt := .set pointer ((Expr.var pointer + offset).low 64)

def push (src : Loc) : List Stmt := [.set tempA src, advance rsp (.const (-8)), .store 8 rsp a]

def pop (dst : Loc) : List Stmt := [.load tempA 8 rsp, advance rsp 8, .set dst a]

/-- The effect of an instruction, once `pc` points past it. -/
def Instr.meaning : Instr → List Stmt
  | .mov w dst src => read w tempA src :: write w a dst
  | .movzx _ dst src => [.set (.reg dst) ((Expr.var (.reg src)).low 8)]
  | .lea w dst address => [.set (.reg dst) (address.value w)]
  | .xchg w m n => [read w tempA (.reg m), read w tempB (.reg n), .set (.reg m) b, .set (.reg n) a]
  | .binary op w dst src => op.meaning w dst src
  | .unary op w dst => op.meaning w dst ++ write w result dst
  | .adcx w dst src => addWithFlag cf w dst src
  | .adox w dst src => addWithFlag of w dst src
  | .mul w src =>
    [read w tempA (.reg 0), read w tempB src, .set tempExact (a * b), .set rax (exact.low w),
     .set rdx (exact.high w)] ++ forgetFlags
  | .imul w dst src factor =>
    [read w tempA src, read w tempB (factor.elim (.reg dst) .imm), .set (.reg dst) ((a * b).low w)] ++
      forgetFlags
  | .mulx w high low src =>
    [read w tempA (.reg 2), read w tempB src, .set tempExact (a * b), .set (.reg low) (exact.low w),
     .set (.reg high) (exact.high w)]
  | .shift .shl w dst n => read w tempA dst :: shifted w dst ((a.shift n).low w) (w - n)
  | .shift .shr w dst n => read w tempA dst :: shifted w dst (a.high n) (n - 1)
  | .shift .sar w dst n => read w tempA dst :: shifted w dst (((asSigned w a).high n).low w) (n - 1)
  | .shld w dst src n =>
    read w tempA dst :: read w tempB (.reg src) :: shifted w dst (.funnel b a w (w - n)) (w - n)
  | .shrd w dst src n =>
    read w tempA dst :: read w tempB (.reg src) :: shifted w dst (.funnel a b w n) (n - 1)
  | .rorx w dst src n => [read w tempA src, .set (.reg dst) (.funnel a a w n)]
  | .bitTest op w dst i =>
    read w tempA dst :: forgetFlags ++ .set cf (a.bit w i) :: match op with
      | .bt => []
      | .bts => write w (a + (1 - Expr.var cf).shift i) dst
      | .btr => write w (a - (Expr.var cf).shift i) dst
  | .cmov cond w dst src =>
    [read w tempA (.reg dst), read w tempB src, .set (.reg dst) (.select cond.value b a)]
  | .set cond dst => [.set (.reg dst) (((Expr.var (.reg dst)).high 8).shift 8 + cond.value)]
  | .clc => [.set cf 0]
  | .stc => [.set cf 1]
  | .cmc => [.set cf (1 - cf)]
  | .push src => X86.push (.reg src)
  | .pop dst => X86.pop (.reg dst)
  | .call offset => X86.push .pc ++ [advance .pc (.const offset)]
  | .ret => X86.pop .pc
  | .jump cond offset => [advance .pc (cond.elim 1 Condition.value * .const offset)]
  | .nop | .endbr64 => []

/-- Fetching an instruction of some length, which shows in the trace, and then its effect. -/
def Instr.cycle (instr : Instr) (length : Nat) : List Stmt :=
  .load tempA length Loc.pc :: advance .pc (.const length) :: instr.meaning

/-- Runs the instruction at `pc`. `none` is a fault, or an instruction that is not modelled. -/
def step (s : State) : Option State :=
  (decode fun k => s.mem (s.val .pc + k)).bind fun (instr, length) => runAll (instr.cycle length) s

def run : (steps : Nat) → State → Option State
  | 0, s => some s
  | n + 1, s => (step s).bind (run n)

end Limbsmith.X86
