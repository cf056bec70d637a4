import Limbsmith.Check.Shipped.Source
/-! The library's formulas for `-x² + y² = 1 + d·x²·y²`, and then for `x² + y² = 1 + d·x²·y²`.

A point is kept *completed*, as `x = E / G` and `y = H / F`: these are the formulas of Hisil, Wong, Carter and Dawson,
cut before their last four products. Each then makes only the coordinates that it needs, so no doubling pays for `T`.
An *addend* is `z` times `((y + x) / 2, (y - x) / 2, d·x·y, 1)`. A *stored* one has `z = 1`, and leaves it out. -/
namespace Limbsmith.Shipped.Completed

def double := formula% [] (P⟨E1, F1, G1, H1⟩) → (R⟨E, F, G, H⟩)
  X := E1 * F1; Y := G1 * H1; Z := F1 * G1;
  XX := X²; YY := Y²;
  H := YY + XX; G := YY - XX;
  E := (X + Y)² - H; F := 2 * Z² - G;

def add := formula% [] (P⟨E1, F1, G1, H1⟩, Q⟨sum, difference, product, z⟩, if negate) → (R⟨E, F, G, H⟩)
  X := E1 * F1; Y := G1 * H1; T := E1 * H1; Z := F1 * G1;
  A := (Y - X) * .select negate sum difference; B := (Y + X) * .select negate difference sum;
  C := T * product; D := Z * z;
  E := B - A; H := B + A; less := D - C; more := D + C;
  F := .select negate more less; G := .select negate less more;

def addStored := formula% [] (P⟨E1, F1, G1, H1⟩, Q⟨sum, difference, product⟩, if negate) → (R⟨E, F, G, H⟩)
  X := E1 * F1; Y := G1 * H1; T := E1 * H1; Z := F1 * G1;
  A := (Y - X) * .select negate sum difference; B := (Y + X) * .select negate difference sum;
  C := T * product;
  E := B - A; H := B + A; less := Z - C; more := Z + C;
  F := .select negate more less; G := .select negate less more;

def addend := formula% [d] (P⟨E1, F1, G1, H1⟩) → (Q⟨sum, difference, product, z⟩)
  X := E1 * F1; Y := G1 * H1;
  sum := Y + X; difference := Y - X; product := E1 * H1 * (2 * d); z := 2 * (F1 * G1);

end Limbsmith.Shipped.Completed

/-! With `a = 1`, a stored point is `(x, y, d·x·y)`. -/
namespace Limbsmith.Shipped.Untwisted

def double := formula% [] (P⟨E1, F1, G1, H1⟩) → (R⟨E, F, G, H⟩)
  X := E1 * F1; Y := G1 * H1; Z := F1 * G1;
  XX := X²; YY := Y²;
  G := YY + XX; H := YY - XX;
  E := (X + Y)² - G; F := 2 * Z² - G;

/-- `H + E·i = (Y + X·i)·(y ± x·i)`, in three products. -/
def addStored := formula% [] (P⟨E1, F1, G1, H1⟩, Q⟨x, y, product⟩, if negate) → (R⟨E, F, G, H⟩)
  X := E1 * F1; Y := G1 * H1; T := E1 * H1; Z := F1 * G1;
  sum := y + x; difference := y - x;
  A := X * .select negate difference sum; B := Y * .select negate sum difference;
  C := T * product; D := (Y + X) * y;
  E := D - B; H := D - A; less := Z - C; more := Z + C;
  F := .select negate more less; G := .select negate less more;

end Limbsmith.Shipped.Untwisted
