import Limbsmith.Spec.Crypto.Sha2
/-! # BLAKE2b and BLAKE2s

RFC 7693, sections 2 and 3. -/
namespace Limbsmith.Crypto.Blake2

/-- What goes with words of `w` bits. A block has `2 * w` bytes. -/
structure Family (w : Nat) where
  (rounds r1 r2 r3 r4 : Nat)
  iv : List (BitVec w)

def familyB : Family 64 := { rounds := 12, r1 := 32, r2 := 24, r3 := 16, r4 := 63, iv := Sha2.initial512 }

def familyS : Family 32 := { rounds := 10, r1 := 16, r2 := 12, r3 := 8, r4 := 7, iv := Sha2.initial256 }

def sigma : List (List Nat) := [
  [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
  [14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3],
  [11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4],
  [7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8],
  [9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13],
  [2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9],
  [12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11],
  [13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10],
  [6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5],
  [10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0]]

variable {w : Nat} (family : Family w)

/-- `a += b + x; d = (d ^ a) >>> r; c += d; b = (b ^ c) >>> s`, on the words at these places. -/
def halfMix (a b c d r s : Nat) (x : BitVec w) (v : List (BitVec w)) : List (BitVec w) :=
  let v := v.set a (v.getD a 0 + v.getD b 0 + x)
  let v := v.set d ((v.getD d 0 ^^^ v.getD a 0).rotateRight r)
  let v := v.set c (v.getD c 0 + v.getD d 0)
  v.set b ((v.getD b 0 ^^^ v.getD c 0).rotateRight s)

/-- The function G. -/
def mix (a b c d : Nat) (x y : BitVec w) (v : List (BitVec w)) : List (BitVec w) :=
  v |> halfMix a b c d family.r1 family.r2 x |> halfMix a b c d family.r3 family.r4 y

def round (m v : List (BitVec w)) (i : Nat) : List (BitVec w) :=
  let x (j : Nat) := m.getD ((sigma.getD (i % 10) []).getD j 0) 0
  v |> mix family 0 4 8 12 (x 0) (x 1) |> mix family 1 5 9 13 (x 2) (x 3)
    |> mix family 2 6 10 14 (x 4) (x 5) |> mix family 3 7 11 15 (x 6) (x 7)
    |> mix family 0 5 10 15 (x 8) (x 9) |> mix family 1 6 11 12 (x 10) (x 11)
    |> mix family 2 7 8 13 (x 12) (x 13) |> mix family 3 4 9 14 (x 14) (x 15)

/-- The function F, given the four words that it XORs into `v[12..15]`. -/
def compressWith (h : List (BitVec w)) (block : Bytes) (tweak : List (BitVec w)) : List (BitVec w) :=
  let v := h ++ family.iv.take 4 ++ List.zipWith (· ^^^ ·) (family.iv.drop 4) tweak
  let v := (List.range family.rounds).foldl (round family (littleEndianWords w 16 block)) v
  (List.range 8).map fun i => h.getD i 0 ^^^ v.getD i 0 ^^^ v.getD (i + 8) 0

/-- The function F. `t` counts the bytes up to the end of this block. -/
def compress (h : List (BitVec w)) (block : Bytes) (t : Nat) (final : Bool) : List (BitVec w) :=
  compressWith family h block [.ofNat w t, .ofNat w (t / 2 ^ w), if final then .allOnes w else 0, 0]

def initial (keyBytes digestBytes : Nat) : List (BitVec w) :=
  family.iv.set 0 (family.iv.getD 0 0 ^^^ 0x01010000 ^^^ .ofNat w (keyBytes <<< 8) ^^^ .ofNat w digestBytes)

/-- A key fills a block of its own, before the message. -/
def keyed (w : Nat) (key message : Bytes) : Bytes :=
  if key = [] then message else key ++ zeros (2 * w - key.length) ++ message

/-- The standard defines it for a key of at most `w` bytes, a digest of 1 to `w`, and fewer than `2 ^ (2 * w)` of data. -/
def hash (key : Bytes) (digestBytes : Nat) (message : Bytes) : Bytes :=
  let data := keyed w key message
  let earlier := (data.length - 1) / (2 * w)
  let h := (pieces (2 * w) earlier data).zipIdx.foldl (init := initial family key.length digestBytes)
    fun h (block, i) => compress family h block (2 * w * (i + 1)) false
  let last := data.drop (2 * w * earlier)
  (littleEndianBytes (compress family h (last ++ zeros (2 * w - last.length)) data.length true)).take digestBytes

def blake2b : (key : Bytes) → (digestBytes : Nat) → (message : Bytes) → Bytes := hash familyB
def blake2s : (key : Bytes) → (digestBytes : Nat) → (message : Bytes) → Bytes := hash familyS

end Limbsmith.Crypto.Blake2
