import Limbsmith.Spec.Crypto.Tasks.Aes
import Vectors.Hex
/-! FIPS 197, sections 4.2 and 5.1.1 and appendices A to C; NIST SP 800-38A, F.5.1 and F.5.5. -/
namespace Limbsmith.Crypto.Aes

private def product (a b : Byte) : Byte := times a ((List.range 8).map b.getLsbD)

#guard product 0x57 0x13 = 0xfe

-- The S-box is an affine map of the inverse, which is the 254th power.
#guard (counting 256).all fun b =>
  let inverse := Nat.repeat (fun power => product (product power b) (product power b)) 7 1
  sbox b = (List.range 5).foldl (· ^^^ inverse.rotateLeft ·) 0x63

private def key128 := unhex "2b7e151628aed2a6abf7158809cf4f3c"
private def key256 := unhex "603deb1015ca71be2b73aef0857d7781 1f352c073b6108d72d9810a30914dff4"

#guard (expandKey key128)[10]? = unhex "d014f9a8c9ee2589e13f0cc8b6630ca6"
#guard (expandKey (unhex "8e73b0f7da0e6452c810f32b809079e5 62f8ead2522c6b7b"))[12]? = unhex "e98ba06f448c773c8ecc720401002202"
#guard (expandKey key256)[14]? = unhex "fe4890d1e6188d0b046df344706c631e"

#guard encrypt key128 (unhex "3243f6a8885a308d313198a2e0370734") = unhex "3925841d02dc09fbdc118597196a0b32"

#guard [16, 24, 32].map (fun size => encrypt (counting size) (unhex "00112233445566778899aabbccddeeff")) =
  ["69c4e0d86a7b0430d8cdb78070b4c55a", "dda97ca4864cdfe06eaf70a0ec0d7191", "8ea2b7ca516745bfeafc49904b496089"].map unhex

private def counter := unhex "f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff"

private def message := unhex "
  6bc1bee22e409f96e93d7e117393172a ae2d8a571e03ac9c9eb76fac45af8e51
  30c81c46a35ce411e5fbc1191a0a52ef f69f2445df4f9b17ad2b417be66c3710"

#guard ctr key128 counter message = unhex "
  874d6191b620e3261bef6864990db6ce 9806f66b7970fdff8617187bb9fffdff
  5ae4df3edbd5d35e5b4f09020db03eab 1e031dda2fbe03d1792170a0f3009cee"

#guard ctr key256 counter message = unhex "
  601ec313775789a5b7a7f504bbf3d228 f443e3ca4d62b59aca84e990cacaf5c5
  2b0930daa23de94ce87017ba2d84988d dfc9c58db67aada613c2dd08457941a6"

#guard ctr key128 counter (message.take 21) = (ctr key128 counter message).take 21

#guard inc32 (unhex "0102030405060708090a0bff ffffffff") = unhex "0102030405060708090a0bff 00000000"

/-! The precondition of `ctr` can be met: every round key of a key is in both layouts. -/

private def plain (key : Bytes) : List Int := cellsOf ((expandKey key).flatMap (littleEndianWords 64 2))

private def sliced (key : Bytes) : List Int := (expandKey key).zipIdx.flatMap fun (roundKey, round) =>
  (List.range 8).map fun k => (roundKey.zipIdx.map fun (b, i) => if b.getLsbD k then 15 * 2 ^ slicedPlace round 0 i else 0).sum

private instance (v : Variant) (cells : List Int) (key : Bytes) : Decidable (v.isKey cells key) :=
  inferInstanceAs (Decidable (_ ∧ _))

#guard [key128, key256].all fun key =>
  Variant.isKey ⟨key.length, .plain⟩ (plain key) key ∧ Variant.isKey ⟨key.length, .sliced⟩ (sliced key) key

end Limbsmith.Crypto.Aes
