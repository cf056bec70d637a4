import Limbsmith.Spec.Curve
/-! # The curves of ECDH and ECDSA

Their constants are those of SEC 2. The theorems on them assume `Curve.IsGroupOfOrder`, which is not proved. -/
namespace Limbsmith
open Lean.Grind

namespace Curve
variable {K : Type} [Field K] [DecidableEq K] (E : Curve K)

/-- `P + P + ... + P`, with `k` terms. -/
def multiple (P : Point K) : Nat → Point K
  | 0 => .infinity
  | k + 1 => E.add (multiple P k) P

/-- Addition is associative on the curve, and every finite point has the order `n`. -/
structure IsGroupOfOrder (n : Nat) : Prop where
  assoc {P Q R : Point K} : E.Contains P → E.Contains Q → E.Contains R → E.add (E.add P Q) R = E.add P (E.add Q R)
  order {P : Point K} : E.Contains P → P ≠ .infinity → ∀ k, E.multiple P k = .infinity ↔ n ∣ k

end Curve

namespace Weierstrass
attribute [local instance] Ring.intCast

/-- The curve `y² = x³ + a·x + b` modulo `p`, and its generator, which has the order `n`. -/
structure Domain where
  name : String
  (p n : Nat)
  (a b : Int)
  generator : Int × Int
  deriving DecidableEq

def Domain.curve (D : Domain) (K : Type) [Field K] : Curve K := .weierstrass D.a D.b

def point (K : Type) [Field K] (P : Int × Int) : Curve.Point K := .affine P.1 P.2

def p256 : Domain where
  name := "P-256"
  p := 2 ^ 256 - 2 ^ 224 + 2 ^ 192 + 2 ^ 96 - 1
  n := 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551
  a := -3
  b := 0x5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b
  generator := (
    0x6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296,
    0x4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5)

def p384 : Domain where
  name := "P-384"
  p := (2 ^ 128) ^ 3 - 2 ^ 128 - 2 ^ 96 + 2 ^ 32 - 1
  n := 0xffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973
  a := -3
  b := 0xb3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef
  generator := (
    0xaa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25dbf55296c3a545e3872760ab7,
    0x3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f)

def p521 : Domain where
  name := "P-521"
  p := 1 <<< 521 - 1
  n := 0x1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffa * 2 ^ 256 +
    0x51868783bf2f966b7fcc0148f709a5d03bb5c9b8899c47aebb6fb71e91386409
  a := -3
  b := 0x51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109e1 * 2 ^ 256 +
    0x56193951ec7e937b1652c0bd3bb1bf073573df883d2c34f1ef451fd46b503f00
  generator := (
    0xc6858e06b70404e9cd9e3ecb662395b4429c648139053fb521f828af606b4d3dba * 2 ^ 256 +
      0xa14b5e77efe75928fe1dc127a2ffa8de3348b3c1856a429bf97e7e31c2e5bd66,
    0x11839296a789a3bc0045c8a5fb42c7d1bd998f54449579b446817afbd17273e662c * 2 ^ 256 +
      0x97ee72995ef42640c550b9013fad0761353c7086a272c24088be94769fd16650)

def secp256k1 : Domain where
  name := "secp256k1"
  p := 2 ^ 256 - 2 ^ 32 - 977
  n := 0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141
  a := 0
  b := 7
  generator := (
    0x79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798,
    0x483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8)

/-- On secp256k1, multiplying `x` by `beta` is said to multiply the point by `lambda`. -/
def beta : Int := 0x7ae96a2b657c07106e64479eac3434e99cf0497512f58995c1396c28719501ee

def lambda : Nat := 0x5363ad4cc05c30e0a5261c028812645a122e22ea20816678df02967c1b23bd72

end Weierstrass
end Limbsmith
