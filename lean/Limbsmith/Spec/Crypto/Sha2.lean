import Limbsmith.Spec.Crypto.Bytes
/-! # SHA-224, SHA-256, SHA-384 and SHA-512

FIPS 180-4, for messages of whole bytes. -/
namespace Limbsmith.Crypto.Sha2

/-- What goes with words of `w` bits: the counts of sections 4.1.2 and 4.1.3, and a constant for each round. -/
structure Family (w : Nat) where
  (bigSigma0 bigSigma1 smallSigma0 smallSigma1 : Nat × Nat × Nat)
  constants : List (BitVec w)

def family512 : Family 64 where
  bigSigma0 := (28, 34, 39)
  bigSigma1 := (14, 18, 41)
  smallSigma0 := (1, 8, 7)
  smallSigma1 := (19, 61, 6)
  constants := [
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc, 0x3956c25bf348b538,
    0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118, 0xd807aa98a3030242, 0x12835b0145706fbe,
    0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2, 0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235,
    0xc19bf174cf692694, 0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5, 0x983e5152ee66dfab,
    0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4, 0xc6e00bf33da88fc2, 0xd5a79147930aa725,
    0x06ca6351e003826f, 0x142929670a0e6e70, 0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed,
    0x53380d139d95b3df, 0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30, 0xd192e819d6ef5218,
    0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8, 0x19a4c116b8d2d0c8, 0x1e376c085141ab53,
    0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8, 0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373,
    0x682e6ff3d6b2b8a3, 0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b, 0xca273eceea26619c,
    0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178, 0x06f067aa72176fba, 0x0a637dc5a2c898a6,
    0x113f9804bef90dae, 0x1b710b35131c471b, 0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc,
    0x431d67c49c100d4c, 0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817]

def family256 : Family 32 where
  bigSigma0 := (2, 13, 22)
  bigSigma1 := (6, 11, 25)
  smallSigma0 := (7, 18, 3)
  smallSigma1 := (17, 19, 10)
  constants := (family512.constants.take 64).map (·.extractLsb' 32 32)

variable {w : Nat} (family : Family w)

def ch (x y z : BitVec w) : BitVec w := (x &&& y) ^^^ (~~~x &&& z)

def maj (x y z : BitVec w) : BitVec w := (x &&& y) ^^^ (x &&& z) ^^^ (y &&& z)

def bigSigma : Nat × Nat × Nat → BitVec w → BitVec w
  | (i, j, k), x => x.rotateRight i ^^^ x.rotateRight j ^^^ x.rotateRight k

def smallSigma : Nat × Nat × Nat → BitVec w → BitVec w
  | (i, j, k), x => x.rotateRight i ^^^ x.rotateRight j ^^^ x >>> k

/-- Adds the next word to a message schedule. -/
def extend (W : List (BitVec w)) : List (BitVec w) :=
  let back (n : Nat) := W.getD (W.length - n) 0
  W ++ [smallSigma family.smallSigma1 (back 2) + back 7 + smallSigma family.smallSigma0 (back 15) + back 16]

def round : (variables : List (BitVec w)) → (constantAndWord : BitVec w × BitVec w) → List (BitVec w)
  | [a, b, c, d, e, f, g, h], (K, W) =>
    let T₁ := h + bigSigma family.bigSigma1 e + ch e f g + K + W
    let T₂ := bigSigma family.bigSigma0 a + maj a b c
    [T₁ + T₂, a, b, c, d + T₁, e, f, g]
  | _, _ => []

/-- Sections 6.2.2 and 6.4.2: the hash value, of eight words, after one more block. -/
def compress (H : List (BitVec w)) (block : Bytes) : List (BitVec w) :=
  let W := Nat.repeat (extend family) (family.constants.length - 16) (bigEndianWords w 16 block)
  List.zipWith (· + ·) ((family.constants.zip W).foldl (round family) H) H

/-- Section 5.1. A block has `2 * w` bytes, and the length takes two words. -/
def pad (w : Nat) (message : Bytes) : Bytes :=
  let used := (message.length + 1 + w / 4) % (2 * w)
  message ++ [0x80] ++ zeros ((2 * w - used) % (2 * w)) ++ toBigEndian (w / 4) (8 * message.length)

/-- The standard defines it for fewer than `2 ^ (2 * w)` bits. -/
def hash (initial : List (BitVec w)) (digestBytes : Nat) (message : Bytes) : Bytes :=
  (bigEndianBytes ((chunks (2 * w) (pad w message)).foldl (compress family) initial)).take digestBytes

def initial224 : List (BitVec 32) :=
  [0xc1059ed8, 0x367cd507, 0x3070dd17, 0xf70e5939, 0xffc00b31, 0x68581511, 0x64f98fa7, 0xbefa4fa4]

def initial256 : List (BitVec 32) :=
  [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19]

def initial384 : List (BitVec 64) :=
  [0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17, 0x152fecd8f70e5939,
   0x67332667ffc00b31, 0x8eb44a8768581511, 0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4]

def initial512 : List (BitVec 64) :=
  [0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
   0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179]

def sha224 : Bytes → Bytes := hash family256 initial224 28
def sha256 : Bytes → Bytes := hash family256 initial256 32
def sha384 : Bytes → Bytes := hash family512 initial384 48
def sha512 : Bytes → Bytes := hash family512 initial512 64

end Limbsmith.Crypto.Sha2
