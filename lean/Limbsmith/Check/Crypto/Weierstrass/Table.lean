import Limbsmith.Spec.Crypto.Weierstrass
/-! Tables of odd multiples of a generator, by the affine law. -/
namespace Limbsmith.Weierstrass

/-- Euclid's algorithm. Nothing is proved of it: each slope that it gives is checked. -/
def cofactor : (fuel : Nat) → (r0 r1 t0 t1 : Int) → Int
  | 0, _, _, t0, _ => t0
  | fuel + 1, r0, r1, t0, t1 => if r1 = 0 then t0 else cofactor fuel r1 (r0 % r1) t1 (t0 - r0 / r1 * t1)

/-- The third point of the line through `P` with the slope `rise / run`, mirrored. -/
def along (p : Nat) (P Q : Int × Int) (rise run : Int) : Option (Int × Int) :=
  let slope := rise * cofactor (2 * p.log2 + 4) p (run % p) 0 1 % p
  let x := slope * slope - P.1 - Q.1
  if run % p ≠ 0 ∧ slope * run % p = rise % p then some (x % p, (slope * (P.1 - x) - P.2) % p) else none

/-- `P + Q`, if that is finite. -/
def Domain.sum (D : Domain) (P Q : Int × Int) : Option (Int × Int) :=
  if P = Q then along D.p P P (3 * (P.1 * P.1) + D.a) (2 * P.2) else along D.p P Q (Q.2 - P.2) (Q.1 - P.1)

/-- `P`, `P + step`, `P + 2·step` and so on, and the next term. -/
def Domain.progression (D : Domain) (step : Int × Int) : Nat → Int × Int → Option (List (Int × Int) × (Int × Int))
  | 0, P => some ([], P)
  | count + 1, P => (D.sum P step).bind fun next =>
    (D.progression step count next).map fun (rest, after) => (P :: rest, after)

/-- Row `i` has the first `2^(width - 1)` odd multiples of `2^(width·i)·B`. -/
def Domain.rows (D : Domain) (width : Nat) : Nat → Int × Int → Option (List (List (Int × Int)))
  | 0, _ => some []
  | count + 1, B => (D.sum B B).bind fun twice => (D.progression twice (2 ^ (width - 1)) B).bind fun (row, after) =>
    (D.sum after (B.1, -B.2)).bind fun next => (D.rows width count next).map (row :: ·)

end Limbsmith.Weierstrass
