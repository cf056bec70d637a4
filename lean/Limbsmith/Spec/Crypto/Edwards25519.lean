import Limbsmith.Spec.Crypto.Rfc7748
/-! # The curve of Ed25519

RFC 8032, sections 3 and 5.1: `-x² + y² = 1 + d·x²·y²`, in the integers modulo `p`. -/
namespace Limbsmith.Crypto.Edwards25519

def p : Nat := 2 ^ 255 - 19

def d : Int := 37095705934669439343138083508754565189542113879843219016388785533085940283555

abbrev Point := Int × Int

def base : Point :=
  (15112221349535400772501151409588531511454012693041857206046113283949847762202,
    46316835694926478169428394003475163141307993866256225615783033603165251855960)

def OnCurve : Point → Prop
  | (x, y) => (-1 * x ^ 2 + y ^ 2) % p = (1 + d * x ^ 2 * y ^ 2) % p

def divide (a b : Int) : Int := a * Rfc7748.powMod b (p - 2) p % p

def add : Point → Point → Point
  | (x1, y1), (x2, y2) =>
    (divide (x1 * y2 + y1 * x2) (1 + d * x1 * x2 * y1 * y2), divide (y1 * y2 - -1 * x1 * x2) (1 - d * x1 * x2 * y1 * y2))

/-- `P + P + ... + P`, with `n` terms. -/
def multiple (P : Point) : (n : Nat) → Point
  | 0 => (0, 1)
  | n + 1 => add (multiple P n) P

/-- `[k]P`. -/
def times (k : Int) (P : Point) : Point := multiple (if k < 0 then (-P.1, P.2) else P) k.natAbs

end Limbsmith.Crypto.Edwards25519
