import Limbsmith.Spec.Crypto.Edwards25519
import Limbsmith.Spec.Crypto.Sha2
import Vectors.Hex
/-! RFC 8032: the constants of section 5.1, and the first public key of section 7.1. -/
namespace Limbsmith.Crypto.Edwards25519

#guard d = divide (-121665) 121666 ∧ base.2 = divide 4 5 ∧ base.1 % 2 = 0

/-- `times` itself takes a step for each unit. -/
private def byDoubling (k : Nat) : Point :=
  (List.range 255).foldr (fun i P => if k.testBit i then add (add P P) base else add P P) (0, 1)

#guard byDoubling 11 = times 11 base ∧ add (times (-11) base) (times 12 base) = base
#guard byDoubling (2 ^ 252 + 27742317777372353535851937790883648493) = (0, 1)

#guard
  let digest := Sha2.sha512 (unhex "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60")
  let (x, y) := byDoubling (Rfc7748.curve25519.decodeScalar (digest.take 32))
  toLittleEndian 32 (y + x % 2 * 2 ^ 255).toNat = unhex "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a"

end Limbsmith.Crypto.Edwards25519
