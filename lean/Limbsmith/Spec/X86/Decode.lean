import Limbsmith.Spec.X86.Instr
/-! # Decoding x86-64

Follows the opcode maps in volume 2 of Intel's manual, for 64-bit mode. Any other opcode, and any prefix
that an opcode does not require, fails to decode. -/
namespace Limbsmith.X86

/-- A computation that asks for bytes one at a time, so that it cannot look past an instruction's end. -/
inductive Decoder (α : Type) where
  | done (result : α)
  | fail
  | next (rest : Nat → Decoder α)

namespace Decoder
variable {α β : Type}

def bind : Decoder α → (α → Decoder β) → Decoder β
  | done a, f => f a
  | fail, _ => fail
  | next rest, f => next fun byte => (rest byte).bind f

instance : Monad Decoder where
  pure := done
  bind := bind

/-- The result, and the position after the last byte used. -/
def run (bytes : Nat → Option UInt8) : Decoder α → Nat → Option (α × Nat)
  | done a, position => some (a, position)
  | fail, _ => none
  | next rest, position => (bytes position).bind fun byte => (rest byte.toNat).run bytes (position + 1)

end Decoder

def byte : Decoder Nat := .next .done

def require (ok : Bool) : Decoder Unit := if ok then .done () else .fail

def unsigned : (bytes : Nat) → Decoder Nat
  | 0 => pure 0
  | n + 1 => do return (← byte) + 256 * (← unsigned n)

def signed (bytes : Nat) : Decoder Int := do return Int.bmod (← unsigned bytes) (256 ^ bytes)

def immediate (bytes : Nat) : Decoder Operand := .imm <$> signed bytes

/-- `count` bits of `n`, starting at bit `low`. -/
def field (n low count : Nat) : Nat := n / 2 ^ low % 2 ^ count

/-- What a REX or VEX prefix adds: the operand width, and 0 or 8 for each register number. -/
structure Rex where
  present : Bool := false
  width : Nat := 32
  reg : Nat := 0
  index : Nat := 0
  base : Nat := 0

/-- From the bits W, R, X and B. -/
def Rex.ofBits (n : Nat) : Rex :=
  ⟨true, if field n 3 1 = 1 then 64 else 32, 8 * field n 2 1, 8 * field n 1 1, 8 * field n 0 1⟩

def address (rex : Rex) (mode rm : Nat) : Decoder Address := do
  let displacement : Decoder Int := match mode with
    | 0 => pure 0
    | 1 => signed 1
    | _ => signed 4
  if rm = 4 then
    let sib ← byte
    let n := rex.index + field sib 3 3
    let index := if n = 4 then none else some (n, 2 ^ field sib 6 2)
    if mode = 0 ∧ field sib 0 3 = 5 then return ⟨.none, index, ← signed 4⟩
    else return ⟨.reg (rex.base + field sib 0 3), index, ← displacement⟩
  else if mode = 0 ∧ rm = 5 then return ⟨.rip, none, ← signed 4⟩
  else return ⟨.reg (rex.base + rm), none, ← displacement⟩

/-- The ModRM byte and what follows it: the `reg` field as a register, and the `r/m` operand. Where the
field extends the opcode, it is the register's number modulo 8. -/
def modRM (rex : Rex) : Decoder (Nat × Operand) := do
  let b ← byte
  let reg := rex.reg + field b 3 3
  if field b 6 2 = 3 then return (reg, .reg (rex.base + field b 0 3))
  else return (reg, .mem (← address rex (field b 6 2) (field b 0 3)))

/-- Without a REX prefix, 4 to 7 are `ah` to `bh`, which are not modelled. -/
def byteRegister (rex : Rex) : Operand → Decoder Nat
  | .reg n => if rex.present ∨ n < 4 then pure n else .fail
  | _ => .fail

def count (rex : Rex) : Decoder Nat := do
  let n ← byte
  require (0 < n ∧ n < rex.width)
  return n

def binaryOp : Nat → Binary
  | 0 => .add | 1 => .or | 2 => .adc | 3 => .sbb | 4 => .and | 5 => .sub | 6 => .xor | _ => .cmp

def shiftOp : Nat → Decoder Shift
  | 4 => pure .shl | 5 => pure .shr | 7 => pure .sar | _ => .fail

/-- From the low four bits of an opcode. -/
def condition (opcode : Nat) : Decoder Condition := do
  let test : Test ← match field opcode 1 3 with
    | 0 => pure .overflow | 1 => pure .below | 2 => pure .equal | 3 => pure .belowOrEqual
    | 4 => pure .sign | 6 => pure .less | 7 => pure .lessOrEqual | _ => .fail
  return ⟨test, opcode % 2 = 1⟩

/-- Opcodes after `0F`. -/
def twoByte (rex : Rex) (opcode : Nat) : Decoder Instr := do
  let w := rex.width
  if opcode / 16 = 8 then
    require !rex.present
    return .jump (← condition opcode) (← signed 4)
  let (reg, rm) ← modRM rex
  if opcode / 16 = 4 then return .cmov (← condition opcode) w reg rm
  if opcode / 16 = 9 then
    require (reg % 8 = 0)
    return .set (← condition opcode) (← byteRegister rex rm)
  match opcode with
  | 0xA4 => return .shld w rm reg (← count rex)
  | 0xAC => return .shrd w rm reg (← count rex)
  | 0xAF => return .imul w reg rm none
  | 0xB6 => return .movzx w reg (← byteRegister rex rm)
  | 0xBA =>
    let op : BitTest ← match reg % 8 with
      | 4 => pure .bt | 5 => pure .bts | 6 => pure .btr | _ => .fail
    let index ← byte
    require (index < w)
    return .bitTest op w rm index
  | _ => .fail

/-- One-byte opcodes that have a ModRM byte. -/
def withModRM (rex : Rex) (opcode : Nat) : Decoder Instr := do
  let w := rex.width
  let (reg, rm) ← modRM rex
  if opcode < 0x40 ∧ opcode % 8 = 1 then return .binary (binaryOp (opcode / 8)) w rm (.reg reg)
  if opcode < 0x40 ∧ opcode % 8 = 3 then return .binary (binaryOp (opcode / 8)) w (.reg reg) rm
  match opcode with
  | 0x69 => return .imul w reg rm (← signed 4)
  | 0x6B => return .imul w reg rm (← signed 1)
  | 0x81 => return .binary (binaryOp (reg % 8)) w rm (← immediate 4)
  | 0x83 => return .binary (binaryOp (reg % 8)) w rm (← immediate 1)
  | 0x85 => return .binary .test w rm (.reg reg)
  | 0x87 => match rm with
    | .reg other => return .xchg w other reg
    | _ => .fail
  | 0x89 => return .mov w rm (.reg reg)
  | 0x8B => return .mov w (.reg reg) rm
  | 0x8D => match rm with
    | .mem a => return .lea w reg a
    | _ => .fail
  | 0xC1 => return .shift (← shiftOp (reg % 8)) w rm (← count rex)
  | 0xC7 => require (reg % 8 = 0); return .mov w rm (← immediate 4)
  | 0xD1 => return .shift (← shiftOp (reg % 8)) w rm 1
  | 0xF7 => match reg % 8 with
    | 0 => return .binary .test w rm (← immediate 4)
    | 2 => return .unary .not w rm
    | 3 => return .unary .neg w rm
    | 4 => return .mul w rm
    | _ => .fail
  | 0xFF => match reg % 8 with
    | 0 => return .unary .inc w rm
    | 1 => return .unary .dec w rm
    | _ => .fail
  | _ => .fail

def oneByte (rex : Rex) (opcode : Nat) : Decoder Instr := do
  let w := rex.width
  let embedded := rex.base + opcode % 8
  if opcode = 0x0F then twoByte rex (← byte)
  else if opcode < 0x40 ∧ opcode % 8 = 5 then return .binary (binaryOp (opcode / 8)) w (.reg 0) (← immediate 4)
  else if opcode = 0xA9 then return .binary .test w (.reg 0) (← immediate 4)
  else if opcode / 8 = 0x50 / 8 then return .push embedded
  else if opcode / 8 = 0x58 / 8 then return .pop embedded
  else if opcode / 8 = 0xB8 / 8 then return .mov w (.reg embedded) (← immediate (w / 8))
  else withModRM rex opcode

/-- Reads an optional REX prefix, whose first byte is `first`, and the byte after it. -/
def afterRex (first : Nat) : Decoder (Rex × Nat) := do
  if first / 16 = 4 then return (.ofBits first, ← byte) else return ({}, first)

/-- What follows the prefix `66` of `adcx` or `F3` of `adox` and `endbr64`. -/
def prefixed (isF3 : Bool) : Decoder Instr := do
  let (rex, escape) ← afterRex (← byte)
  require (escape = 0x0F)
  match ← unsigned 2 with
  | 0xF638 =>
    let (reg, rm) ← modRM rex
    return if isF3 then .adox rex.width reg rm else .adcx rex.width reg rm
  | 0xFA1E => require (isF3 && !rex.present); return .endbr64
  | _ => .fail

/-- What follows `C4`, the three-byte VEX prefix. It stores R, X, B and a further register inverted. -/
def vex : Decoder Instr := do
  let first ← byte
  let second ← byte
  let rex := Rex.ofBits (8 * field second 7 1 + (7 - field first 5 3))
  let further := 15 - field second 3 4
  require (field second 0 3 = 3) -- L = 0, and the implied prefix is F2
  let opcode ← byte
  let (reg, rm) ← modRM rex
  match field first 0 5, opcode with
  | 2, 0xF6 => return .mulx rex.width reg further rm
  | 3, 0xF0 => require (further = 0); return .rorx rex.width reg rm (← count rex)
  | _, _ => .fail

def instruction : Decoder Instr := do
  match ← byte with
  | 0x66 => prefixed false
  | 0xF3 => prefixed true
  | 0xC4 => vex
  | 0x90 => return .nop
  | 0xC3 => return .ret
  | 0xE8 => return .call (← signed 4)
  | 0xE9 => return .jump none (← signed 4)
  | 0xEB => return .jump none (← signed 1)
  | 0xF5 => return .cmc
  | 0xF8 => return .clc
  | 0xF9 => return .stc
  | first =>
    if first / 16 = 7 then return .jump (← condition first) (← signed 1)
    let (rex, opcode) ← afterRex first
    oneByte rex opcode

/-- The instruction at the start of `bytes`, and its length. -/
def decode (bytes : Nat → Option UInt8) : Option (Instr × Nat) := instruction.run bytes 0

end Limbsmith.X86
