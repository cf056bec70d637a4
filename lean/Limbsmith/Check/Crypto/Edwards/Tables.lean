import Limbsmith.Check.Routines.Notation
import Limbsmith.Spec.Crypto.Programs.Edwards
/-! Tables of multiples of the base point. An affine law computes them, and their limbs are checked. -/
namespace Limbsmith.Crypto.Program.Edwards
open Edwards25519

instance (F : Layout) (x : List Int) (n : Int) : Decidable (F.Holds x n) := inferInstanceAs (Decidable (_ ∧ _))

instance (F : Layout) (cells values : List Int) : Decidable (Has F cells values) := Nat.decidableBallLT _ _

def encodeRow (F : Layout) (values : List Int) : List Int := values.flatMap fun (n : Int) => F.encode (n % F.prime).toNat

def encodeRows (F : Layout) (rows : List (List Int)) : Except String (List (List Int)) :=
  if ∀ values ∈ rows, Has F (encodeRow F values) values then .ok (rows.map (encodeRow F))
  else .error "the layout cannot hold a table's entry"

section
variable (sum : Point → Point → Point)

/-- `P`, `P + step`, `P + 2·step` and so on. -/
def progression (step : Point) : Nat → Point → List Point
  | 0, _ => []
  | count + 1, P => P :: progression step count (sum P step)

def doubled : Nat → Point → Point
  | 0, P => P
  | n + 1, P => doubled n (sum P P)

/-- Row `i` has the first `size` odd multiples of `2^(shift·i)·P`. -/
def rows (shift size : Nat) : Nat → Point → List Point
  | 0, _ => []
  | count + 1, P => progression sum (sum P P) size P ++ rows shift size count (doubled sum shift P)

end

def stored (P : Point) : List Int :=
  let half : Int := (p + 1) / 2
  [(P.2 + P.1) * half, (P.2 - P.1) * half, 2 * d * P.1 * P.2 * half]

def multiples (F : Layout) (shift size count : Nat) : Except String (List (List Int)) :=
  encodeRows F ((rows add shift size count base).map stored)

def completedPoints (F : Layout) (points : List Point) : Except String (List (List Int)) :=
  encodeRows F (points.map fun P => [P.1 * 1, 1, 1, P.2 * 1])

end Limbsmith.Crypto.Program.Edwards
