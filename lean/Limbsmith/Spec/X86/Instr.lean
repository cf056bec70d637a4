/-! # The x86-64 instructions that are modelled

Only instructions whose timing does not depend on their data are here, so there is no division. Registers
are numbered as in the encoding, and `width` is 32 or 64. -/
namespace Limbsmith.X86

inductive Base where
  | none | reg (n : Nat) | rip

structure Address where
  base : Base
  /-- A register and its scale. -/
  index : Option (Nat × Nat)
  displacement : Int

inductive Operand where
  | reg (n : Nat) | mem (address : Address) | imm (value : Int)

inductive Binary where
  | add | or | adc | sbb | and | sub | xor | cmp | test
  deriving DecidableEq

inductive Unary where
  | inc | dec | not | neg

inductive Shift where
  | shl | shr | sar

inductive BitTest where
  | bt | bts | btr

/-- The conditions that do not read the parity flag. -/
inductive Test where
  | overflow | below | equal | belowOrEqual | sign | less | lessOrEqual

structure Condition where
  test : Test
  negated : Bool

/-- A `count` is between 1 and `width - 1`, and an `index` is below `width`. -/
inductive Instr where
  | mov (width : Nat) (dst src : Operand)
  /-- From the low byte of a register. -/
  | movzx (width dst src : Nat)
  | lea (width dst : Nat) (address : Address)
  | xchg (width a b : Nat)
  | binary (op : Binary) (width : Nat) (dst src : Operand)
  | unary (op : Unary) (width : Nat) (dst : Operand)
  | adcx (width dst : Nat) (src : Operand)
  | adox (width dst : Nat) (src : Operand)
  | mul (width : Nat) (src : Operand)
  | imul (width dst : Nat) (src : Operand) (factor : Option Int)
  | mulx (width high low : Nat) (src : Operand)
  | shift (op : Shift) (width : Nat) (dst : Operand) (count : Nat)
  | shld (width : Nat) (dst : Operand) (src count : Nat)
  | shrd (width : Nat) (dst : Operand) (src count : Nat)
  | rorx (width dst : Nat) (src : Operand) (count : Nat)
  | bitTest (op : BitTest) (width : Nat) (dst : Operand) (index : Nat)
  | cmov (cond : Condition) (width dst : Nat) (src : Operand)
  /-- Into the low byte of a register. -/
  | set (cond : Condition) (dst : Nat)
  | clc | stc | cmc
  | push (src : Nat) | pop (dst : Nat)
  | call (offset : Int) | ret
  | jump (cond : Option Condition) (offset : Int)
  | nop | endbr64

end Limbsmith.X86
