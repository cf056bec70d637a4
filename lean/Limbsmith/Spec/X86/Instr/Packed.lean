import Limbsmith.Spec.Primitive
import Limbsmith.Spec.X86.Instr.Operand
/-! # The SSE, AVX and AVX-512 instructions that are modelled

Each computes one vector from two others, `first` and `second`. One that has a single source uses `second`, and
one that has three reads its destination too. A vector is a row of elements of `size` bits. Nothing here is
floating-point arithmetic. -/
namespace Limbsmith.X86.Packed

/-- Operations on two elements at the same position. -/
inductive Lanewise where
  | add | sub | mulLow
  /-- The whole product of the elements' low halves. -/
  | mulHalves (signed : Bool)
  | and | andNot | or | xor
  | equal | greater
  | min (signed : Bool) | max (signed : Bool)
  | shift (op : Shift)

/-- Ways to rearrange elements that depend only on the instruction's `selector`. -/
inductive Shuffle where
  | extract | insert | broadcast | duplicate | blend
  | unpack (high : Bool)
  | permute | permuteHalf (high : Bool) | permutePairs
  | movhlps | shufps | shufpd | insertps (fromMemory : Bool) | perm2
  | alignRight | bytesLeft | bytesRight
  /-- `valign`, `vshufi` and `vpmovqd`. -/
  | align | blocks | narrow

/-- Those of AES and `pclmulqdq` treat each block of 128 bits alone. `sha256rnds2` reads `xmm0` too. -/
inductive Cipher where
  | aes (step : AesStep) | aesKeyAssist
  | carryless
  | sha256Rounds | sha256Message1 | sha256Message2

inductive Op where
  | copy
  | lanewise (op : Lanewise) (size : Nat)
  | shuffle (op : Shuffle) (size : Nat)
  /-- Shifts by the `selector`. -/
  | shift (op : Shift) (size : Nat)
  | rotate (left : Bool) (size : Nat)
  /-- Shifts `first` by the low 64 bits of `second`. -/
  | shiftBy (op : Shift) (size : Nat)
  | extend (signed : Bool) (narrow size : Nat)
  /-- Narrows signed elements of twice the size, to the nearest value that fits. -/
  | pack (signed : Bool) (size : Nat)
  /-- Blends by the signs of the register that the `selector`'s upper four bits name. -/
  | blendBy (size : Nat)
  /-- Takes `second`, and `first` where the opmask has a 0. -/
  | blendByMask
  | pshufb
  /-- Looks the elements of `first` up in `second`. -/
  | permuteBy (size : Nat)
  /-- Looks up in two vectors, of which `second` is the later. The destination holds the other, or else the indices. -/
  | permuteTwo (overwritesTable : Bool) (size : Nat)
  /-- The bitwise function whose truth table is the `selector`. -/
  | ternary
  /-- Adds one half of a product of 52 by 52 bits to the destination. -/
  | multiplyAdd (high : Bool)
  /-- These three give a bit for each element: the comparison that the `selector` names, whether two elements have a
  common bit, and the top bit. -/
  | compare (signed : Bool) (size : Nat) | shares (wanted : Bool) (size : Nat) | negative (size : Nat)
  /-- Fills each element with its bit of an opmask. -/
  | fromMask (size : Nat)
  /-- Gathers the elements' top bits. -/
  | signs (size : Nat)
  /-- Sets flags, and writes nothing. -/
  | test
  | cipher (op : Cipher)

inductive Place where
  | vector (n : Nat) | general (n : Nat) | mask (n : Nat) | mem (address : Address)

structure Operand where
  place : Place
  bits : Nat

/-- An opmask that says which elements of the destination are written. -/
structure Mask where
  register : Nat
  size : Nat
  /-- Whether the others are cleared rather than kept. -/
  zeroing : Bool

structure Instr where
  /-- The mnemonic, less the `v` of a VEX form. It has no bearing on the meaning. -/
  name : String
  op : Op
  /-- A VEX or EVEX form clears the rest of the register that it writes. -/
  vex : Bool
  /-- The length of vectors, in bits. -/
  length : Nat
  mask : Option Mask
  /-- Whether `second` is one element in memory, which stands for a vector of copies. -/
  broadcast : Bool
  /-- A memory operand must be at a multiple of its size. -/
  aligned : Bool
  dst : Operand
  /-- A vector register, if the encoding names one apart from `dst`. -/
  first : Option Nat
  second : Operand
  immediate : Option Nat
  /-- The immediate, or what the opcode implies in its place. -/
  selector : Nat

end Limbsmith.X86.Packed
