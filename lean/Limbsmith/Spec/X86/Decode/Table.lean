import Limbsmith.Spec.X86.Decode.Fields
/-! # The opcodes of packed instructions

One row serves the legacy form and the VEX forms of 128 and 256 bits, unless it says `only`. -/
namespace Limbsmith.X86.Packed

/-- Which fields hold the operands. -/
inductive Form where
  /-- `reg` from the further register of VEX, or else from `reg`, and `r/m`. -/
  | binary
  /-- `reg` from `r/m`. -/
  | unary
  /-- The same two, with `reg` and `r/m` exchanged. -/
  | binaryStore | store
  /-- The general register `reg` from `r/m`. -/
  | toGeneral
  /-- The further register of VEX, or else `r/m`, from `r/m`. -/
  | group
  /-- Like `binary` and `unary`, with an opmask in `reg`. -/
  | toMask | unaryToMask
  /-- Like `unary`, with an opmask in `r/m`. -/
  | fromMask

structure Row where
  name : String
  op : Op
  form : Form := .binary
  /-- The size of `r/m`, if it is not a whole vector. -/
  part : Option Nat := none
  /-- Whether a register in `r/m` is a general one. -/
  general : Bool := false
  /-- Whether memory must be aligned. If this does not say, a legacy form needs 16 bytes to be. -/
  aligned : Option Bool := none
  /-- `none` if an immediate byte follows. -/
  selector : Option Nat := some 0
  /-- After EVEX: the size of the elements that an opmask governs, if it may have one. -/
  masked : Option Nat := none
  /-- After EVEX: whether memory may hold one element for all. -/
  broadcasts : Bool := false

/-- An opcode, with what else tells its instructions apart. -/
structure Key extends Opcode where
  wide : Bool
  memory : Bool
  /-- The `reg` field. -/
  extension : Nat

def only (condition : Bool) (row : Option Row) : Option Row := if condition then row else none

def lanewise (name : String) (op : Lanewise) (size : Nat) : Row := { name, op := .lanewise op size }

def shuffle (name : String) (op : Shuffle) (size : Nat) (form := Form.binary) (selector := some 0) : Row :=
  { name, op := .shuffle op size, form, selector }

def cipher (name : String) (op : Cipher) (form := Form.binary) : Row := { name, op := .cipher op, form }

def move (name : String) (form : Form) (aligned : Bool) : Row := { name, op := .copy, form, aligned }

/-- Moves one element into, or out of, a vector of 128 bits. -/
def element (k : Key) (name : String) (op : Shuffle) (size : Nat) (form : Form) (selector : Option Nat)
    (general := false) : Option Row :=
  only (k.bits = 128) (some { shuffle name op size form selector with part := size, general })

/-- `movd` and `movq` with a general register. -/
def word (k : Key) (form : Form) : Option Row :=
  if k.wide then element k "movq" .extract 64 form (some 0) true else element k "movd" .extract 32 form (some 0) true

def shiftBy (name : String) (op : Shift) (size : Nat) : Row := { name, op := .shiftBy op size, part := some 128 }

def broadcast (k : Key) (name : String) (size : Nat) : Option Row :=
  only (k.vex && !k.wide) (some { shuffle name .broadcast size .unary with part := size })

/-- The instructions named for floats of `size` bits, after `0F` or `66 0F`. They only move bits. -/
def floats (k : Key) (suffix : String) (size : Nat) : Option Row :=
  match k.byte with
  | 0x10 => move ("movu" ++ suffix) .unary false
  | 0x11 => move ("movu" ++ suffix) .store false
  | 0x12 =>
    if k.memory then element k ("movl" ++ suffix) .insert 64 .binary (some 0)
    else only (size = 32) (element k "movhlps" .movhlps 64 .binary (some 0))
  | 0x13 => only k.memory (element k ("movl" ++ suffix) .extract 64 .store (some 0))
  | 0x14 => shuffle ("unpckl" ++ suffix) (.unpack false) size
  | 0x15 => shuffle ("unpckh" ++ suffix) (.unpack true) size
  | 0x16 =>
    if k.memory then element k ("movh" ++ suffix) .insert 64 .binary (some 1)
    else only (size = 32) (element k "movlhps" .insert 64 .binary (some 1))
  | 0x17 => only k.memory (element k ("movh" ++ suffix) .extract 64 .store (some 1))
  | 0x28 => move ("mova" ++ suffix) .unary true
  | 0x29 => move ("mova" ++ suffix) .store true
  | 0x50 => only (!k.memory) (some { name := "movmsk" ++ suffix, op := .signs size, form := .toGeneral })
  | 0x54 => lanewise ("and" ++ suffix) .and 64
  | 0x55 => lanewise ("andn" ++ suffix) .andNot 64
  | 0x56 => lanewise ("or" ++ suffix) .or 64
  | 0x57 => lanewise ("xor" ++ suffix) .xor 64
  | 0xC6 => shuffle ("shuf" ++ suffix) (if size = 32 then .shufps else .shufpd) size .binary none
  | _ => none

/-- After `F3 0F`, where `size` is 32, and `F2 0F`, where it is 64. -/
def scalars (k : Key) (name : String) (size : Nat) : Option Row :=
  match k.byte, size with
  | 0x10, _ =>
    if k.memory then element k name .extract size .unary (some 0) else element k name .insert size .binary (some 0)
  | 0x11, _ =>
    if k.memory then element k name .extract size .store (some 0) else element k name .insert size .binaryStore (some 0)
  | 0x12, 32 => shuffle "movsldup" .duplicate 32 .unary
  | 0x12, 64 => some { shuffle "movddup" .duplicate 64 .unary with part := if k.bits = 128 then some 64 else none }
  | 0x16, 32 => shuffle "movshdup" .duplicate 32 .unary (some 1)
  | 0x6F, 32 => move "movdqu" .unary false
  | 0x70, 32 => shuffle "pshufhw" (.permuteHalf true) 16 .unary none
  | 0x70, 64 => shuffle "pshuflw" (.permuteHalf false) 16 .unary none
  | 0x7E, 32 => element k "movq" .extract 64 .unary (some 0)
  | 0x7F, 32 => move "movdqu" .store false
  | _, _ => none

/-- `66 0F 71` to `73`. -/
def shifts (k : Key) (suffix : String) (size : Nat) : Option Row :=
  let row name op : Option Row := only (!k.memory) (some { name, op, form := .group, selector := none })
  match k.extension with
  | 2 => row ("psrl" ++ suffix) (.shift .shr size)
  | 3 => only (size = 64) (row "psrldq" (.shuffle .bytesRight 8))
  | 4 => only (size ≠ 64) (row ("psra" ++ suffix) (.shift .sar size))
  | 6 => row ("psll" ++ suffix) (.shift .shl size)
  | 7 => only (size = 64) (row "pslldq" (.shuffle .bytesLeft 8))
  | _ => none

/-- After `66 0F`. -/
def firstMap (k : Key) : Option Row :=
  match k.byte with
  | 0x60 => shuffle "punpcklbw" (.unpack false) 8
  | 0x61 => shuffle "punpcklwd" (.unpack false) 16
  | 0x62 => shuffle "punpckldq" (.unpack false) 32
  | 0x63 => some { name := "packsswb", op := .pack true 8 }
  | 0x64 => lanewise "pcmpgtb" .greater 8
  | 0x65 => lanewise "pcmpgtw" .greater 16
  | 0x66 => lanewise "pcmpgtd" .greater 32
  | 0x67 => some { name := "packuswb", op := .pack false 8 }
  | 0x68 => shuffle "punpckhbw" (.unpack true) 8
  | 0x69 => shuffle "punpckhwd" (.unpack true) 16
  | 0x6A => shuffle "punpckhdq" (.unpack true) 32
  | 0x6B => some { name := "packssdw", op := .pack true 16 }
  | 0x6C => shuffle "punpcklqdq" (.unpack false) 64
  | 0x6D => shuffle "punpckhqdq" (.unpack true) 64
  | 0x6E => word k .unary
  | 0x6F => move "movdqa" .unary true
  | 0x70 => shuffle "pshufd" .permute 32 .unary none
  | 0x71 => shifts k "w" 16
  | 0x72 => shifts k "d" 32
  | 0x73 => shifts k "q" 64
  | 0x74 => lanewise "pcmpeqb" .equal 8
  | 0x75 => lanewise "pcmpeqw" .equal 16
  | 0x76 => lanewise "pcmpeqd" .equal 32
  | 0x7E => word k .store
  | 0x7F => move "movdqa" .store true
  | 0xC4 => element k "pinsrw" .insert 16 .binary none true
  | 0xC5 => only (!k.memory) (element k "pextrw" .extract 16 .toGeneral none)
  | 0xD1 => shiftBy "psrlw" .shr 16
  | 0xD2 => shiftBy "psrld" .shr 32
  | 0xD3 => shiftBy "psrlq" .shr 64
  | 0xD4 => lanewise "paddq" .add 64
  | 0xD5 => lanewise "pmullw" .mulLow 16
  | 0xD6 => element k "movq" .extract 64 .store (some 0)
  | 0xD7 => only (!k.memory) (some { name := "pmovmskb", op := .signs 8, form := .toGeneral })
  | 0xDA => lanewise "pminub" (.min false) 8
  | 0xDB => lanewise "pand" .and 64
  | 0xDE => lanewise "pmaxub" (.max false) 8
  | 0xDF => lanewise "pandn" .andNot 64
  | 0xE1 => shiftBy "psraw" .sar 16
  | 0xE2 => shiftBy "psrad" .sar 32
  | 0xEB => lanewise "por" .or 64
  | 0xEF => lanewise "pxor" .xor 64
  | 0xF1 => shiftBy "psllw" .shl 16
  | 0xF2 => shiftBy "pslld" .shl 32
  | 0xF3 => shiftBy "psllq" .shl 64
  | 0xF4 => lanewise "pmuludq" (.mulHalves false) 64
  | 0xF8 => lanewise "psubb" .sub 8
  | 0xF9 => lanewise "psubw" .sub 16
  | 0xFA => lanewise "psubd" .sub 32
  | 0xFB => lanewise "psubq" .sub 64
  | 0xFC => lanewise "paddb" .add 8
  | 0xFD => lanewise "paddw" .add 16
  | 0xFE => lanewise "paddd" .add 32
  | _ => floats k "pd" 64

/-- `66 0F 38 20` to `25`, and `30` to `35`. -/
def extensions (k : Key) (name : String) (signed : Bool) : Option Row :=
  [("bw", 8, 16), ("bd", 8, 32), ("bq", 8, 64), ("wd", 16, 32), ("wq", 16, 64), ("dq", 32, 64)][k.byte % 8]?.map
    fun (suffix, narrow, size) =>
      { name := name ++ suffix, op := .extend signed narrow size, form := .unary,
        part := some (k.bits / size * narrow) }

/-- After `66 0F 38`. -/
def secondMap (k : Key) : Option Row :=
  let long := only (k.bits = 256 && !k.wide)
  let shiftEach name op : Option Row :=
    only k.vex (if k.wide then lanewise (name ++ "q") (.shift op) 64 else lanewise (name ++ "d") (.shift op) 32)
  if k.byte / 8 = 0x20 / 8 then extensions k "pmovsx" true
  else match k.byte with
  | 0x00 => some { name := "pshufb", op := .pshufb }
  | 0x10 => only (!k.vex) (some { name := "pblendvb", op := .blendBy 8 })
  | 0x14 => only (!k.vex) (some { name := "blendvps", op := .blendBy 32 })
  | 0x15 => only (!k.vex) (some { name := "blendvpd", op := .blendBy 64 })
  | 0x16 => long (some { name := "permps", op := .permuteBy 32 })
  | 0x17 => some { name := "ptest", op := .test, form := .unary }
  | 0x18 => broadcast k "broadcastss" 32
  | 0x19 => long (broadcast k "broadcastsd" 64)
  | 0x1A => long (only k.memory (broadcast k "broadcastf128" 128))
  | 0x28 => lanewise "pmuldq" (.mulHalves true) 64
  | 0x29 => lanewise "pcmpeqq" .equal 64
  | 0x2B => some { name := "packusdw", op := .pack false 16 }
  | 0x36 => long (some { name := "permd", op := .permuteBy 32 })
  | 0x37 => lanewise "pcmpgtq" .greater 64
  | 0x39 => lanewise "pminsd" (.min true) 32
  | 0x3B => lanewise "pminud" (.min false) 32
  | 0x3D => lanewise "pmaxsd" (.max true) 32
  | 0x3F => lanewise "pmaxud" (.max false) 32
  | 0x40 => lanewise "pmulld" .mulLow 32
  | 0x45 => shiftEach "psrlv" .shr
  | 0x46 => only (!k.wide) (shiftEach "psrav" .sar)
  | 0x47 => shiftEach "psllv" .shl
  | 0x58 => broadcast k "pbroadcastd" 32
  | 0x59 => broadcast k "pbroadcastq" 64
  | 0x5A => long (only k.memory (broadcast k "broadcasti128" 128))
  | 0x78 => broadcast k "pbroadcastb" 8
  | 0x79 => broadcast k "pbroadcastw" 16
  | 0xDB => only (k.bits = 128) (cipher "aesimc" (.aes .invMixColumns) .unary)
  | 0xDC => cipher "aesenc" (.aes .round)
  | 0xDD => cipher "aesenclast" (.aes .lastRound)
  | 0xDE => cipher "aesdec" (.aes .invRound)
  | 0xDF => cipher "aesdeclast" (.aes .invLastRound)
  | _ => only (k.byte / 8 = 0x30 / 8) (extensions k "pmovzx" false)

/-- After `66 0F 3A`. Each has an immediate. -/
def thirdMap (k : Key) : Option Row :=
  let vex := only (k.vex && !k.wide)
  let long := only (k.bits = 256 && !k.wide)
  let half name op form : Option Row := long (some { shuffle name op 128 form with part := some 128 })
  let (suffix, size) := if k.wide then ("q", 64) else ("d", 32)
  Option.map ({ · with selector := none }) <| match k.byte with
  | 0x00 => only (k.bits = 256 && k.wide) (shuffle "permq" .permute 64 .unary)
  | 0x01 => only (k.bits = 256 && k.wide) (shuffle "permpd" .permute 64 .unary)
  | 0x02 => vex (shuffle "pblendd" .blend 32)
  | 0x04 => vex (shuffle "permilps" .permute 32 .unary)
  | 0x05 => vex (shuffle "permilpd" .permutePairs 64 .unary)
  | 0x06 => long (shuffle "perm2f128" .perm2 128)
  | 0x0C => shuffle "blendps" .blend 32
  | 0x0D => shuffle "blendpd" .blend 64
  | 0x0E => shuffle "pblendw" .blend 16
  | 0x0F => shuffle "palignr" .alignRight 8
  | 0x14 => element k "pextrb" .extract 8 .store none true
  | 0x15 => element k "pextrw" .extract 16 .store none true
  | 0x16 => element k ("pextr" ++ suffix) .extract size .store none true
  | 0x17 => element k "extractps" .extract 32 .store none true
  | 0x18 => half "insertf128" .insert .binary
  | 0x19 => half "extractf128" .extract .store
  | 0x20 => element k "pinsrb" .insert 8 .binary none true
  | 0x21 => element k "insertps" (.insertps k.memory) 32 .binary none
  | 0x22 => element k ("pinsr" ++ suffix) .insert size .binary none true
  | 0x38 => half "inserti128" .insert .binary
  | 0x39 => half "extracti128" .extract .store
  | 0x44 => cipher "pclmulqdq" .carryless
  | 0x46 => long (shuffle "perm2i128" .perm2 128)
  | 0x4A => vex (some { name := "blendvps", op := .blendBy 32 })
  | 0x4B => vex (some { name := "blendvpd", op := .blendBy 64 })
  | 0x4C => vex (some { name := "pblendvb", op := .blendBy 8 })
  | 0xDF => only (k.bits = 128) (cipher "aeskeygenassist" .aesKeyAssist .unary)
  | _ => none

/-- After `0F 38`. -/
def sha (k : Key) : Option Row :=
  only (!k.vex) <| match k.byte with
  | 0xCB => cipher "sha256rnds2" .sha256Rounds
  | 0xCC => cipher "sha256msg1" .sha256Message1
  | 0xCD => cipher "sha256msg2" .sha256Message2
  | _ => none

def Key.row (k : Key) : Option Row :=
  match k.map, k.mandatory with
  | 1, 0 => floats k "ps" 32
  | 1, 0x66 => firstMap k
  | 1, 0xF3 => scalars k "movss" 32
  | 1, 0xF2 => scalars k "movsd" 64
  | 2, 0 => sha k
  | 2, 0x66 => secondMap k
  | 3, 0x66 => thirdMap k
  | _, _ => none

end Limbsmith.X86.Packed
