import Limbsmith.Theory.Curves.Edwards
/-! The points of a complete twisted Edwards curve are a commutative group. -/
namespace Limbsmith.Edwards
open Lean.Grind
open Curve (mul_ne_zero)
variable {K : Type} [Field K] {a d x1 y1 x2 y2 x3 y3 : K} {P Q R : K × K}

theorem mul_left_cancel {k a b : K} (unit : k ≠ 0) (h : k * a = k * b) : a = b :=
  AddCommGroup.sub_eq_zero_iff.1 ((Field.of_mul_eq_zero (a := k) (by clear unit; grobner)).resolve_left unit)

theorem div_eq {a b c : K} (unit : b ≠ 0) (h : a = c * b) : a / b = c :=
  mul_left_cancel unit (by rw [CommSemiring.mul_comm, Field.div_mul_cancel unit, h, CommSemiring.mul_comm])

theorem add_comm (E : Edwards K) (P Q : K × K) : E.add P Q = E.add Q P := by
  obtain ⟨x1, y1⟩ := P
  obtain ⟨x2, y2⟩ := Q
  simp only [add]
  congr 2 <;> grobner

/-- The numerator and the denominator of `x`, and then those of `y`, in a sum of three points. -/
private def triple (a d x1 y1 x2 y2 x3 y3 : K) : (K × K) × K × K :=
  let (e, h) := (x1 * y2 + y1 * x2, y1 * y2 - a * x1 * x2)
  let (g, f) := (1 + d * x1 * x2 * y1 * y2, 1 - d * x1 * x2 * y1 * y2)
  ((e * f * y3 + h * g * x3, f * g + d * e * h * x3 * y3), h * g * y3 - a * e * f * x3, f * g - d * e * h * x3 * y3)

private def IsFraction (x : K) (q : K × K) : Prop := q.2 ≠ 0 ∧ q.1 = x * q.2

private theorem IsFraction.eq {x y : K} {q r : K × K} (hx : IsFraction x q) (hy : IsFraction y r)
    (cross : q.1 * r.2 - r.1 * q.2 = 0) : x = y :=
  mul_left_cancel (mul_ne_zero hx.1 hy.1) (by rw [hx.2, hy.2] at cross; clear hx hy; grobner)

private theorem isFraction {k a b a' b' : K} (unit : k ≠ 0) (hb : b ≠ 0) (top : a' = k * a) (bottom : b' = k * b) :
    IsFraction (a / b) (a', b') :=
  ⟨bottom ▸ mul_ne_zero unit hb, by
    have := Field.div_mul_cancel (x := a) hb
    generalize a / b = c at this
    subst top bottom this
    clear unit hb
    grobner⟩

private theorem add_add (first : CanAdd ⟨a, d⟩ (x1, y1) (x2, y2))
    (second : CanAdd ⟨a, d⟩ (add ⟨a, d⟩ (x1, y1) (x2, y2)) (x3, y3)) :
    let S := add ⟨a, d⟩ (add ⟨a, d⟩ (x1, y1) (x2, y2)) (x3, y3)
    IsFraction S.1 (triple a d x1 y1 x2 y2 x3 y3).1 ∧ IsFraction S.2 (triple a d x1 y1 x2 y2 x3 y3).2 := by
  have he := Field.div_mul_cancel (x := x1 * y2 + y1 * x2) first.1
  have hh := Field.div_mul_cancel (x := y1 * y2 - a * x1 * x2) first.2
  have unit := mul_ne_zero first.1 first.2
  simp only [add, CanAdd, triple] at second he hh unit ⊢
  clear first
  generalize 1 + d * x1 * x2 * y1 * y2 = g, 1 - d * x1 * x2 * y1 * y2 = f, x1 * y2 + y1 * x2 = e,
    y1 * y2 - a * x1 * x2 = h at *
  generalize e / g = x, h / f = y at *
  subst he hh
  refine ⟨isFraction unit second.1 ?_ ?_, isFraction unit second.2 ?_ ?_⟩ <;> clear unit second <;> grobner

private def equation (a d x y : K) : K := 1 + d * x ^ 2 * y ^ 2 - (a * x ^ 2 + y ^ 2)

/-- The combination of the three points' equations by which two ways to add them differ. -/
private def defect (a d x1 y1 x2 y2 x3 y3 u v sign : K) : K :=
  let (m1, m2, m3, m4) := (v * y2 * x3, v * x2 * y3, u * y2 * y3, -a * u * x2 * x3)
  let (m, n, k) := (m1 + m2 + m3 + m4, sign * (m1 - m2 - m3 + m4), m1 + m2 - m3 - m4)
  let (t1, t2, t3) := (x1 * y1, x2 * y2, x3 * y3)
  d * t2 * ((t3 * k + t2 * m * (1 - a * x3 ^ 2 - y3 ^ 2)) * equation a d x1 y1 +
    (t1 * n - t2 * m * (1 - a * x1 ^ 2 - y1 ^ 2)) * equation a d x3 y3 - d * t1 * t3 * (t1 * k + t3 * n) * equation a d x2 y2)

private theorem cross (a d x1 y1 x2 y2 x3 y3 : K) :
    let (l, r) := (triple a d x1 y1 x2 y2 x3 y3, triple a d x2 y2 x3 y3 x1 y1)
    l.1.1 * r.1.2 - r.1.1 * l.1.2 = defect a d x1 y1 x2 y2 x3 y3 x1 y1 1 ∧
    l.2.1 * r.2.2 - r.2.1 * l.2.2 = defect a d x1 y1 x2 y2 x3 y3 y1 (-a * x1) (-1) := by
  simp only [triple, defect, equation]
  constructor <;> grobner

/-- The curve `a·x² + y² = 1 + d·x²·y²`, where its law has no exception. -/
structure Complete (K : Type) [Field K] where
  (a d : K)
  two : (2 : K) ≠ 0
  unit : a ≠ 0
  root : ∃ root : K, root * root = a
  noRoot : ∀ root, root * root ≠ d

namespace Complete
variable (C : Complete K)

abbrev curve : Edwards K := ⟨C.a, C.d⟩

theorem canAdd (hP : C.curve.Contains P) (hQ : C.curve.Contains Q) : C.curve.CanAdd P Q :=
  canAdd_of_complete C.two C.root C.noRoot hP hQ

theorem contains_add (hP : C.curve.Contains P) (hQ : C.curve.Contains Q) : C.curve.Contains (C.curve.add P Q) :=
  hP.add hQ (C.canAdd hP hQ)

theorem add_assoc (hP : C.curve.Contains P) (hQ : C.curve.Contains Q) (hR : C.curve.Contains R) :
    C.curve.add (C.curve.add P Q) R = C.curve.add P (C.curve.add Q R) := by
  obtain ⟨x1, y1⟩ := P
  obtain ⟨x2, y2⟩ := Q
  obtain ⟨x3, y3⟩ := R
  have left := add_add (C.canAdd hP hQ) (C.canAdd (C.contains_add hP hQ) hR)
  have right := add_add (C.canAdd hQ hR) (C.canAdd (C.contains_add hQ hR) hP)
  have on {x y : K} (h : C.curve.Contains (x, y)) : equation C.a C.d x y = 0 := AddCommGroup.sub_eq_zero_iff.2 h.symm
  have vanishes (u v sign : K) : defect C.a C.d x1 y1 x2 y2 x3 y3 u v sign = 0 := by
    simp only [defect, on hP, on hQ, on hR, Semiring.mul_zero, Semiring.add_zero, AddCommGroup.sub_self]
  have both := cross C.a C.d x1 y1 x2 y2 x3 y3
  rw [add_comm _ (x1, y1) (C.curve.add ..)]
  exact Prod.ext (left.1.eq right.1 (both.1.trans (vanishes ..))) (left.2.eq right.2 (both.2.trans (vanishes ..)))

theorem sub_ne_zero (z : K) : C.a - C.d * z ^ 2 ≠ 0 := fun h => by
  have ⟨r, hr⟩ := C.root
  have inverse := Field.mul_inv_cancel C.unit
  generalize C.a⁻¹ = b at inverse
  exact C.noRoot (r * b * C.d * z) (by grobner)

structure Point where
  x : K
  y : K
  on : C.curve.Contains (x, y)

variable {C}

def Point.pair (P : C.Point) : K × K := (P.x, P.y)

theorem Point.ext {P Q : C.Point} (h : P.pair = Q.pair) : P = Q := by
  cases P; cases Q; cases h; rfl

instance : Zero C.Point := ⟨0, 1, by simp only [Contains]; grobner⟩

instance : Add C.Point :=
  ⟨fun P Q => ⟨(C.curve.add P.pair Q.pair).1, (C.curve.add P.pair Q.pair).2, C.contains_add P.on Q.on⟩⟩

instance : Neg C.Point := ⟨fun P => ⟨-P.x, P.y, by have := P.on; simp only [Contains] at this ⊢; grobner⟩⟩

theorem Point.pair_add (P Q : C.Point) : (P + Q).pair = C.curve.add P.pair Q.pair := rfl

/-- The sum, without division. -/
theorem Point.add_spec (P Q : C.Point) :
    let t := C.d * P.x * Q.x * P.y * Q.y
    1 + t ≠ 0 ∧ 1 - t ≠ 0 ∧ (P + Q).x * (1 + t) = P.x * Q.y + P.y * Q.x ∧
      (P + Q).y * (1 - t) = P.y * Q.y - C.a * P.x * Q.x :=
  have can := C.canAdd P.on Q.on
  ⟨can.1, can.2, Field.div_mul_cancel can.1, Field.div_mul_cancel can.2⟩

theorem Point.add_eq {P Q R : C.Point} (hx : P.x * Q.y + P.y * Q.x = R.x * (1 + C.d * P.x * Q.x * P.y * Q.y))
    (hy : P.y * Q.y - C.a * P.x * Q.x = R.y * (1 - C.d * P.x * Q.x * P.y * Q.y)) : P + Q = R :=
  have can := C.canAdd P.on Q.on
  Point.ext (Prod.ext (div_eq can.1 hx) (div_eq can.2 hy))

@[simp] theorem Point.x_zero : (0 : C.Point).x = 0 := rfl
@[simp] theorem Point.y_zero : (0 : C.Point).y = 1 := rfl
@[simp] theorem Point.x_neg (P : C.Point) : (-P).x = -P.x := rfl
@[simp] theorem Point.y_neg (P : C.Point) : (-P).y = P.y := rfl

instance : AddCommGroup C.Point where
  sub P Q := P + -Q
  sub_eq_add_neg _ _ := rfl
  add_comm P Q := Point.ext (add_comm C.curve P.pair Q.pair)
  add_assoc P Q R := Point.ext (C.add_assoc P.on Q.on R.on)
  add_zero P := by apply Point.add_eq <;> simp only [Point.x_zero, Point.y_zero] <;> grobner
  neg_add_cancel P := by
    have := P.on
    apply Point.add_eq <;> simp only [Contains, Point.x_zero, Point.y_zero, Point.x_neg, Point.y_neg] at this ⊢ <;> grobner

end Complete
end Limbsmith.Edwards
