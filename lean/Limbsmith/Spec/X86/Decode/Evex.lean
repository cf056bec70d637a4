import Limbsmith.Spec.X86.Decode.Table
/-! # The opcodes of packed instructions after EVEX

One row serves 128, 256 and 512 bits. Many are the rows of the same opcodes after VEX. -/
namespace Limbsmith.X86.Packed.Key
variable (k : Key)

/-- The size of elements, where the bit W chooses it. -/
def size : Nat := if k.wide then 64 else 32

def named (stem : String) : String := stem ++ if k.wide then "q" else "d"

/-- An opmask has a bit for each element of `size` bits. -/
def maskable (size : Nat) (row : Option Row) : Option Row := row.map ({ · with masked := some size })

/-- Its elements have the size that W says, and one of them in memory may be broadcast. -/
def full (row : Option Row) : Option Row := (maskable k.size row).map ({ · with broadcasts := true })

def byWide (stem : String) (op : Nat → Op) (form := Form.binary) (selector := some 0) : Option Row :=
  k.full (some { name := k.named stem, op := op k.size, form, selector })

def bitwise (stem : String) (op : Lanewise) : Option Row := k.full (lanewise (k.named stem) op 64)

def evexMove (name : String) (size : Nat) (aligned : Bool) : Option Row :=
  maskable size (move s!"{name}{size}" (if k.byte = 0x6F then .unary else .store) aligned)

/-- An instruction on blocks of `bits` bits, out of a longer vector. -/
def blocks (stem : String) (op : Shuffle) (bits : Nat) (form : Form) : Option Row :=
  only (bits < k.bits) <| maskable k.size <|
    some { shuffle s!"{stem}{k.size}x{bits / k.size}" op bits form with part := bits }

/-- `66 0F 72` and `73`. -/
def evexShifts : Option Row :=
  let row stem op := k.byWide stem op .group none
  match k.byte, k.extension, k.wide with
  | 0x72, 0, _ => row "pror" (.rotate false)
  | 0x72, 1, _ => row "prol" (.rotate true)
  | 0x72, 4, _ => row "psra" (.shift .sar)
  | 0x72, 2, false | 0x73, 2, true => row "psrl" (.shift .shr)
  | 0x72, 6, false | 0x73, 6, true => row "psll" (.shift .shl)
  | 0x73, 3, _ | 0x73, 7, _ => k.row
  | _, _, _ => none

/-- After `66 0F`. -/
def evexFirstMap : Option Row :=
  match k.byte with
  | 0x60 | 0x68 | 0xF8 | 0xFC => maskable 8 k.row
  | 0x61 | 0x69 | 0xF9 | 0xFD => maskable 16 k.row
  | 0x62 | 0x6A | 0x70 | 0xFA | 0xFE => only (!k.wide) (k.full k.row)
  | 0x6C | 0x6D | 0xC6 | 0xD4 | 0xF4 | 0xFB => only k.wide (k.full k.row)
  | 0x66 => only (!k.wide) (k.byWide "pcmpgt" (.compare true) .toMask (some 6))
  | 0x76 => only (!k.wide) (k.byWide "pcmpeq" (.compare true) .toMask (some 0))
  | 0x6E | 0x7E => k.row
  | 0x6F | 0x7F => k.evexMove "movdqa" k.size true
  | 0x72 | 0x73 => k.evexShifts
  | 0xD2 | 0xF2 => only (!k.wide) (maskable 32 k.row)
  | 0xD3 | 0xF3 => only k.wide (maskable 64 k.row)
  | 0xD6 => only k.wide k.row
  | 0xDB => k.bitwise "pand" .and
  | 0xDF => k.bitwise "pandn" .andNot
  | 0xE2 => maskable k.size (shiftBy (k.named "psra") .sar k.size)
  | 0xEB => k.bitwise "por" .or
  | 0xEF => k.bitwise "pxor" .xor
  | _ => none

/-- After `66 0F 38`. -/
def evexSecondMap : Option Row :=
  let spread (general : Bool) := maskable k.size <|
    some { shuffle (k.named "pbroadcast") .broadcast k.size .unary with part := k.size, general }
  match k.byte with
  | 0x00 => maskable 8 k.row
  | 0x20 | 0x30 => maskable 16 k.row
  | 0x21 | 0x23 | 0x31 | 0x33 => maskable 32 k.row
  | 0x22 | 0x24 | 0x32 | 0x34 => maskable 64 k.row
  | 0x25 | 0x35 => only (!k.wide) (maskable 64 k.row)
  | 0x27 => k.byWide "ptestm" (.shares true) .toMask
  | 0x28 => only k.wide (k.full k.row)
  | 0x29 => only k.wide (k.byWide "pcmpeq" (.compare true) .toMask (some 0))
  | 0x36 => only (128 < k.bits) (k.byWide "perm" .permuteBy)
  | 0x37 => only k.wide (k.byWide "pcmpgt" (.compare true) .toMask (some 6))
  | 0x39 => k.byWide "pmins" (.lanewise (.min true))
  | 0x3B => k.byWide "pminu" (.lanewise (.min false))
  | 0x3D => k.byWide "pmaxs" (.lanewise (.max true))
  | 0x3F => k.byWide "pmaxu" (.lanewise (.max false))
  | 0x40 => k.byWide "pmull" (.lanewise .mulLow)
  | 0x45 | 0x47 => k.full k.row
  | 0x46 => k.byWide "psrav" (.lanewise (.shift .sar))
  | 0x58 => only (!k.wide) (spread false)
  | 0x59 => only k.wide (spread false)
  | 0x5A => only k.memory (k.blocks "broadcasti" .broadcast 128 .unary)
  | 0x5B => only k.memory (k.blocks "broadcasti" .broadcast 256 .unary)
  | 0x64 => k.byWide "pblendm" fun _ => .blendByMask
  | 0x76 => k.byWide "permi2" (.permuteTwo false)
  | 0x7C => only (!k.memory) (spread true)
  | 0x7E => k.byWide "permt2" (.permuteTwo true)
  | 0xB4 => only k.wide (k.byWide "pmadd52lu" fun _ => .multiplyAdd false)
  | 0xB5 => only k.wide (k.byWide "pmadd52hu" fun _ => .multiplyAdd true)
  | 0xDC | 0xDD | 0xDE | 0xDF => k.row
  | _ => none

/-- After `66 0F 3A`. Each has an immediate. -/
def evexThirdMap : Option Row :=
  Option.map ({ · with selector := none }) <| match k.byte with
  | 0x00 => only (k.wide && 128 < k.bits) (k.byWide "perm" (.shuffle .permute) .unary)
  | 0x03 => k.byWide "align" (.shuffle .align)
  | 0x0F => maskable 8 k.row
  | 0x16 | 0x22 | 0x44 => k.row
  | 0x1E => k.byWide "pcmpu" (.compare false) .toMask
  | 0x1F => only k.wide (k.byWide "pcmp" (.compare true) .toMask)
  | 0x25 => k.byWide "pternlog" fun _ => .ternary
  | 0x38 => k.blocks "inserti" .insert 128 .binary
  | 0x39 => k.blocks "extracti" .extract 128 .store
  | 0x3A => k.blocks "inserti" .insert 256 .binary
  | 0x3B => k.blocks "extracti" .extract 256 .store
  | 0x43 => only (128 < k.bits) (k.full (shuffle s!"shufi{k.size}x{128 / k.size}" .blocks 128))
  | _ => none

def evexRow : Option Row :=
  match k.map, k.mandatory, k.byte with
  | 1, 0x66, _ => k.evexFirstMap
  | 2, 0x66, _ => k.evexSecondMap
  | 3, 0x66, _ => k.evexThirdMap
  | 1, 0, 0x10 | 1, 0, 0x11 | 1, 0, 0x28 | 1, 0, 0x29 | 1, 0xF3, 0x12 | 1, 0xF3, 0x16 =>
    only (!k.wide) (maskable 32 k.row)
  | 1, 0, 0xC6 => only (!k.wide) (k.full k.row)
  | 1, 0xF2, 0x12 => only k.wide (maskable 64 k.row)
  | 1, 0xF2, 0x6F | 1, 0xF2, 0x7F => k.evexMove "movdqu" (k.size / 4) false
  | 1, 0xF3, 0x6F | 1, 0xF3, 0x7F => k.evexMove "movdqu" k.size false
  | 1, 0xF3, 0x7E => only k.wide k.row
  | 2, 0xF3, 0x27 => k.byWide "ptestnm" (.shares false) .toMask
  -- From 128 bits it fills half a register, of which an opmask would not govern the rest.
  | 2, 0xF3, 0x35 => only (!k.wide) <| some
    { shuffle "pmovqd" .narrow 32 .store with part := some (k.bits / 2), masked := if k.bits = 128 then none else some 32 }
  | 2, 0xF3, 0x38 => only (!k.memory) (some { name := k.named "pmovm2", op := .fromMask k.size, form := .fromMask })
  | 2, 0xF3, 0x39 =>
    only (!k.memory) (some { name := k.named "pmov" ++ "2m", op := .negative k.size, form := .unaryToMask })
  | _, _, _ => none

end Limbsmith.X86.Packed.Key
