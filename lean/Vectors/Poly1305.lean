import Limbsmith.Spec.Crypto.ChaCha20Poly1305
import Limbsmith.Spec.Crypto.Tasks.Poly1305
import Vectors.Hex
/-! RFC 8439, sections 2.5.2, 2.6.2 and 2.8.2, and vectors 5 to 11 of A.3. -/
namespace Limbsmith.Crypto.Poly1305

#guard mac (unhex "85d6be7857556d337f4452fe42d506a8 0103808afb0db2fd4abff6af4149f51b")
  (ascii "Cryptographic Forum Research Group") = unhex "a8061dc1305136c6c22b8baf0c0127a9"

private def block (n : Nat) : Bytes := toLittleEndian 16 n
private def tagOf (r s : Nat) (blocks : List Nat) : Nat := fromLittleEndian (mac (block r ++ block s) (blocks.flatMap block))

#guard tagOf 2 0 [2 ^ 128 - 1] = 3
#guard tagOf 2 (2 ^ 128 - 1) [2] = 3
#guard tagOf 1 0 [2 ^ 128 - 1, 2 ^ 128 - 16, 17] = 5
#guard tagOf 1 0 [2 ^ 128 - 1, 0xfefefefefefefefefefefefefefefefb, 0x01010101010101010101010101010101] = 0
#guard tagOf 2 0 [2 ^ 128 - 3] = 2 ^ 128 - 6
#guard tagOf (1 + 4 * 2 ^ 64) 0 [0xb9435e50d79435e3, 0x01cd79435e50d79433, 0, 1] = 0x550000000000000014
#guard tagOf (1 + 4 * 2 ^ 64) 0 [0xb9435e50d79435e3, 0x01cd79435e50d79433, 0] = 0x13

section
open ChaCha20Poly1305

private def key : Bytes := (counting 32).map (· + 0x80)
private def nonce : Bytes := unhex "070000004041424344454647"
private def associated : Bytes := unhex "50515253c0c1c2c3c4c5c6c7"
private def plaintext : Bytes :=
  ascii "Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, sunscreen would be it."
private def ciphertext : Bytes := unhex "
  d31a8d34648e60db7b86afbc53ef7ec2 a4aded51296e08fea9e2b5a736ee62d6 3dbea45e8ca9671282fafb69da92728b
  1a71de0a9e060b2905d6a5b67ecd3b36 92ddbd7f2d778b8c9803aee328091b58 fab324e4fad675945585808b4831d7bc
  3ff4def08e4b7a9de576d26586cec64b 6116"
private def received : Bytes := unhex "1ae10b594f09e26a7e902ecbd0600691"

#guard oneTimeKey key (unhex "000000000001020304050607") =
  unhex "8ad5a08b905f81cc815040274ab29471 a833b637e3fd0da508dbb8e2fdd1a646"
#guard encrypt key nonce associated plaintext = (ciphertext, received)
#guard decrypt key nonce associated ciphertext received = some plaintext
#guard decrypt key nonce [] ciphertext received = none
end

/-! The preconditions can be met: a state, a key, and the lanes and the table of each of the library's forms. -/

private instance withinBounds : (limbs : List Limb) → (cells : List Int) → Decidable (WithinBounds limbs cells)
  | _ :: limbs, _ :: cells => let _ := withinBounds limbs cells; inferInstanceAs (Decidable (_ ∧ _))
  | [], _ | _ :: _, [] => isTrue (by simp [WithinBounds])

private instance (e : Element) (cells : List Int) (n : Int) : Decidable (e.Holds cells n) := inferInstanceAs (Decidable (_ ∧ _))

private def cellsFor (form : Form) (numbers : List Int) : List Int :=
  (limbs form.radix).flatMap fun limb => numbers.map fun n => n % prime / 2 ^ limb.shift % 2 ^ form.radix

private def tableFor (form : Form) (r : Int) : List Int :=
  let powers := (List.range (form.powers + 1)).map fun j => r ^ (form.blocks * j)
  cellsFor form powers.tail ++ if form.splits then cellsFor form [form.pad * powers.dropLast.sum] else []

example : accumulator.Holds [7, 0, 1] (7 + 2 ^ 128) ∧ multiplier.Holds [3, 1] (3 + 2 ^ 66) := by decide

example : ∀ form ∈ ([⟨1, true, 26, 16⟩, ⟨2, true, 26, 16⟩, ⟨4, true, 26, 16⟩, ⟨8, false, 44, 4⟩] : List Form),
    form.Holds (cellsFor form (List.replicate form.lanes 7)) (fun _ => 7) ∧ form.IsTable (tableFor form 3) 3 := by
  unfold Form.Holds Form.IsTable
  decide +kernel

end Limbsmith.Crypto.Poly1305
