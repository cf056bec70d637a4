import Limbsmith.Spec.Wording
import Limbsmith.Spec.X86.Semantics
import Limbsmith.Wire.Format
/-! Lets tests compare the x86-64 model with a disassembler and with the processor. -/
namespace Limbsmith.X86

def registerText (width n : Nat) : String :=
  let old := ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"].getD n ""
  match width with
  | 64 => if n < 8 then "r" ++ old else s!"r{n}"
  | 32 => if n < 8 then "e" ++ old else s!"r{n}d"
  | _ => ["al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"].getD n s!"r{n}l"

def Address.text (address : Address) : String :=
  let base := match address.base with
    | .none => []
    | .reg n => [registerText 64 n]
    | .rip => ["rip"]
  let index := address.index.toList.map fun (n, scale) => s!"{registerText 64 n}*{scale}"
  s!"[{"+".intercalate (base ++ index ++ [toString address.displacement])}]"

def Operand.text (width : Nat) : Operand → String
  | .reg n => registerText width n
  | .mem address => s!"m{width}{address.text}"
  | .imm value => hex (value % 2 ^ width).toNat

def Condition.text (cond : Condition) : String :=
  let (plain, negated) := match cond.test with
    | .overflow => ("o", "no") | .below => ("b", "ae") | .equal => ("e", "ne") | .belowOrEqual => ("be", "a")
    | .sign => ("s", "ns") | .less => ("l", "ge") | .lessOrEqual => ("le", "g")
  if cond.negated then negated else plain

def Binary.text : Binary → String
  | .add => "add" | .or => "or" | .adc => "adc" | .sbb => "sbb" | .and => "and" | .sub => "sub"
  | .xor => "xor" | .cmp => "cmp" | .test => "test"

def Unary.text : Unary → String
  | .inc => "inc" | .dec => "dec" | .not => "not" | .neg => "neg"

def Shift.text : Shift → String
  | .shl => "shl" | .shr => "shr" | .sar => "sar"

def BitTest.text : BitTest → String
  | .bt => "bt" | .bts => "bts" | .btr => "btr"

/-- The mnemonic and then the operands, in Intel's order. -/
def Instr.words : Instr → List String :=
  let reg := registerText
  fun
  | .mov w dst src => ["mov", dst.text w, src.text w]
  | .movzx w dst src => ["movzx", reg w dst, reg 8 src]
  | .lea w dst address => ["lea", reg w dst, address.text]
  | .xchg w m n => ["xchg", reg w m, reg w n]
  | .binary op w dst src => [op.text, dst.text w, src.text w]
  | .unary op w dst => [op.text, dst.text w]
  | .adcx w dst src => ["adcx", reg w dst, src.text w]
  | .adox w dst src => ["adox", reg w dst, src.text w]
  | .mul w src => ["mul", src.text w]
  | .imul w dst src factor => ["imul", reg w dst, src.text w] ++ factor.toList.map fun n => (Operand.imm n).text w
  | .mulx w high low src => ["mulx", reg w high, reg w low, src.text w]
  | .shift op w dst n => [op.text, dst.text w, hex n]
  | .shld w dst src n => ["shld", dst.text w, reg w src, hex n]
  | .shrd w dst src n => ["shrd", dst.text w, reg w src, hex n]
  | .rorx w dst src n => ["rorx", reg w dst, src.text w, hex n]
  | .bitTest op w dst i => [op.text, dst.text w, hex i]
  | .cmov cond w dst src => ["cmov" ++ cond.text, reg w dst, src.text w]
  | .set cond dst => ["set" ++ cond.text, reg 8 dst]
  | .clc => ["clc"]
  | .stc => ["stc"]
  | .cmc => ["cmc"]
  | .push src => ["push", reg 64 src]
  | .pop dst => ["pop", reg 64 dst]
  | .call offset => ["call", toString offset]
  | .ret => ["ret"]
  | .jump cond offset => ["j" ++ cond.elim "mp" Condition.text, toString offset]
  | .nop => ["nop"]
  | .endbr64 => ["endbr64"]

end X86

namespace Wire
open X86

/-- A concrete state: `pc`, the registers and the flags, and one stretch of memory. -/
structure Snapshot where
  values : List Int
  start : Nat
  memory : ByteArray

instance : Read Snapshot := ⟨do return ⟨← read, ← read, ← read⟩⟩

instance : Write Snapshot := ⟨fun out s => (out << s.values << s.start << s.memory.size) ++ s.memory⟩

def snapshotLocs : List Loc := .pc :: (List.range 16).map .reg ++ [cf, zf, sf, of]

/-- Runs one instruction. A flag that it forgets comes back as 2. -/
def Snapshot.step (before : Snapshot) : Option Snapshot := do
  let values := snapshotLocs.zip before.values
  let mapped (a : Int) : Bool := before.start ≤ a && a < before.start + before.memory.size
  let after ← X86.step
    { val := fun loc => (values.lookup loc).getD 0
      mem := fun a => before.memory[(a - before.start).toNat]?.getD 0
      readable := mapped, writable := mapped, noise := fun _ => 2, trace := [] }
  let memory := Nat.fold before.memory.size (fun k _ out => out.push (after.mem (before.start + k))) .empty
  return { before with values := snapshotLocs.map after.val, memory }

end Limbsmith.Wire
