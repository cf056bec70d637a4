import Limbsmith.Spec.Crypto.Bytes
/-! # X25519 and X448

RFC 7748, section 5. -/
namespace Limbsmith.Crypto.Rfc7748

structure Curve where
  p : Nat
  bits : Nat
  a24 : Int
  /-- How many low bits of a scalar are cleared. -/
  cofactorBits : Nat

def curve25519 : Curve := { p := 2 ^ 255 - 19, bits := 255, a24 := 121665, cofactorBits := 3 }

def curve448 : Curve := { p := 2 ^ 448 - 2 ^ 224 - 1, bits := 448, a24 := 39081, cofactorBits := 2 }

/-- `a ^ e % p`, in a way that can be run. -/
def powMod (a : Int) (e p : Nat) : Int :=
  if h : e = 0 then 1 % p else powMod (a * a % p) (e / 2) p * a ^ (e % 2) % p
decreasing_by omega

structure State where
  (x2 z2 x3 z3 : Int)
  swap : Bool

def cswap (swap : Bool) (a b : Int) : Int × Int := if swap then (b, a) else (a, b)

namespace Curve
variable (C : Curve)

def byteCount : Nat := (C.bits + 7) / 8

/-- Ignores any bits from `bits` up. A value that is not canonical is taken modulo `p`. -/
def decodeU (u : Bytes) : Nat := fromLittleEndian u % 2 ^ C.bits % C.p

/-- Clears the low bits and any from `bits` up, and sets the highest of the others. -/
def decodeScalar (k : Bytes) : Nat :=
  2 ^ (C.bits - 1) + fromLittleEndian k % 2 ^ (C.bits - 1) / 2 ^ C.cofactorBits * 2 ^ C.cofactorBits

/-- The body of the loop, for one bit of the scalar. -/
def round (x1 : Int) (s : State) (bit : Bool) : State :=
  let (x2, x3) := cswap (s.swap ^^ bit) s.x2 s.x3
  let (z2, z3) := cswap (s.swap ^^ bit) s.z2 s.z3
  let A := x2 + z2
  let AA := A ^ 2
  let B := x2 - z2
  let BB := B ^ 2
  let E := AA - BB
  let DA := (x3 - z3) * A
  let CB := (x3 + z3) * B
  { x3 := (DA + CB) ^ 2 % C.p, z3 := x1 * (DA - CB) ^ 2 % C.p
    x2 := AA * BB % C.p, z2 := E * (AA + C.a24 * E) % C.p, swap := bit }

/-- The state after the rounds for the `count` highest bits of `k`. -/
def after (k : Nat) (u : Int) : (count : Nat) → State
  | 0 => { x2 := 1, z2 := 0, x3 := u, z3 := 1, swap := false }
  | count + 1 => C.round u (after k u count) (k.testBit (C.bits - 1 - count))

def ladder (k : Nat) (u : Int) : Int :=
  let s := C.after k u C.bits
  (cswap s.swap s.x2 s.x3).1 * powMod (cswap s.swap s.z2 s.z3).1 (C.p - 2) C.p % C.p

/-- `X25519(k, u)` or `X448(k, u)`. -/
def function (k u : Bytes) : Bytes := toLittleEndian C.byteCount (C.ladder (C.decodeScalar k) (C.decodeU u)).toNat

end Curve
end Limbsmith.Crypto.Rfc7748
