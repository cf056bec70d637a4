import Limbsmith.Check.Shipped.Complete
import Limbsmith.Check.Shipped.Jacobian
/-! The formulas of the library's Weierstrass curves. Each point is behind one pointer, and is Jacobian unless it has two
coordinates or is said to be projective. -/
namespace Limbsmith.Shipped.Points

/-- The same formula, with each three coordinates in one parameter. -/
def grouped (s : Source) (points : List String) : Source :=
  { s with inputs := points.map (·, .elements 3), outputs := [("R", s.outputs.flatMap (·.2))] }

def doubleA0 := grouped jacobianDoubleA0 ["P"]

def doubleAm3 := grouped jacobianDoubleAm3 ["P"]

def addCompleteA0 := grouped completeAddA0 ["P", "Q"]

def addCompleteAm3 := grouped completeAddAm3 ["P", "Q"]

def add := formula% [] (P⟨X1, Y1, Z1⟩, Q⟨X2, Y2, Z2⟩, if negate) → (R⟨X3, Y3, Z3⟩)
  Y := Expr.select negate (0 - Y2) Y2;
  ZZ1 := Z1²; ZZ2 := Z2²;
  U1 := X1 * ZZ2; S1 := Y1 * Z2 * ZZ2;
  H := X2 * ZZ1 - U1; R := Y * Z1 * ZZ1 - S1;
  HH := H²; HHH := H * HH; V := U1 * HH;
  X3 := R² - HHH - 2 * V;
  Y3 := R * (V - X3) - S1 * HHH;
  Z3 := Z1 * Z2 * H;

def addAffine := formula% [] (P⟨X1, Y1, Z1⟩, Q⟨x2, y2⟩, if negate) → (R⟨X3, Y3, Z3⟩)
  y := Expr.select negate (0 - y2) y2;
  ZZ1 := Z1²;
  H := x2 * ZZ1 - X1; R := y * Z1 * ZZ1 - Y1;
  HH := H²; HHH := H * HH; V := X1 * HH;
  X3 := R² - HHH - 2 * V;
  Y3 := R * (V - X3) - Y1 * HHH;
  Z3 := Z1 * H;

/-- Meloni's sum of two points that have one `Z`. The first comes out again, with the sum's `Z`. -/
def addSameZ := formula% [] (P⟨X1, Y1, Z1⟩, Q⟨X2, Y2, _Z2⟩) → (R⟨X3, Y3, Z3⟩, S⟨V, T, Z3⟩)
  H := X2 - X1; R := Y2 - Y1;
  HH := H²; V := X1 * HH; W := X2 * HH; T := Y1 * (W - V);
  X3 := R² - V - W;
  Y3 := R * (V - X3) - T;
  Z3 := Z1 * H;

def lift := formula% [] (P⟨x, y⟩) → (R⟨x, y, Z⟩)
  Z := 1;

def rescale := formula% [] (P⟨x, y⟩, Q⟨_X2, _Y2, Z⟩) → (R⟨X, Y, Z⟩)
  ZZ := Z²; X := x * ZZ; Y := y * Z * ZZ;

def projective := formula% [] (P⟨X1, Y1, Z1⟩, if negate) → (R⟨X, Y, Z⟩)
  X := X1 * Z1; Y := Expr.select negate (0 - Y1) Y1; Z := Z1 * Z1²;

/-- What turns `(k | 1)·P` into `k·P`, as a projective point. -/
def correction := formula% [] (P⟨x, y⟩, if odd) → (R⟨X, Y, Z⟩)
  X := Expr.select odd 0 x; Y := Expr.select odd 1 (0 - y); Z := Expr.select odd 0 1;

def image := formula% [beta] (P⟨X1, Y1, Z⟩, if negate) → (R⟨X, Y, Z⟩)
  X := beta * X1; Y := Expr.select negate (0 - Y1) Y1;

def third := formula% [] (P⟨_X, _Y, Z1⟩) → (Z)
  Z := Z1;

end Limbsmith.Shipped.Points
