import Limbsmith.Theory.Curves.EdwardsGroup
/-! The steps of Montgomery's ladder double and add the points of an Edwards curve, through `u = (1 + y) / (1 - y)`. -/
namespace Limbsmith.Edwards.Complete
open Lean.Grind
open Curve (mul_ne_zero pow_ne_zero)
variable {K : Type} [Field K] {C : Complete K} {P Q : C.Point} {a24 u x2 z2 x3 z3 : K}

/-- `(x : z)` is the image of the point on the Montgomery curve. -/
def Point.HasU (P : C.Point) (x z : K) : Prop := ∃ k, k ≠ 0 ∧ x = k * (1 + P.y) ∧ z = k * (1 - P.y)

/-- From `y = h / f`. -/
theorem hasU_fraction {f : K} (unit : f ≠ 0) : P.HasU (f + P.y * f) (f - P.y * f) := ⟨f, unit, by clear unit; grobner, by clear unit; grobner⟩

theorem hasU_negated {f : K} (unit : f ≠ 0) : P.HasU (-1 * (P.y * f + f)) (P.y * f - f) :=
  ⟨-f, fun h => unit (by clear unit; grobner), by clear unit; grobner, by clear unit; grobner⟩

theorem Point.HasU.double (same : (C.a - C.d) * (1 + a24) = C.a) (h : P.HasU x2 z2) :
    let (aa, bb) := ((x2 + z2) ^ 2, (x2 - z2) ^ 2)
    (P + P).HasU (aa * bb) ((aa - bb) * (aa + a24 * (aa - bb))) := by
  obtain ⟨k, unit, rfl, rfl⟩ := h
  obtain ⟨-, hf, -, hy⟩ := P.add_spec P
  have ha : 1 + a24 ≠ 0 := fun h => C.unit (by rw [← same, h, Semiring.mul_zero])
  have inverse := Field.mul_inv_cancel C.unit
  refine ⟨_, mul_ne_zero (mul_ne_zero (mul_ne_zero (pow_ne_zero C.two 3) (pow_ne_zero unit 4))
    (mul_ne_zero (mul_ne_zero ha (mt Field.inv_eq_zero_iff.1 C.unit)) (C.sub_ne_zero P.y))) hf, ?_⟩
  have on := P.on
  simp only [Contains] at on
  clear hf ha unit
  generalize (P + P).y = y', P.x = x, P.y = y, C.d = d, C.a⁻¹ = b at *
  generalize C.a = a at *
  have plus : (a - d * y ^ 2) * ((1 - d * x * x * y * y) * (1 + y')) = 2 * (a - d) * y ^ 2 := by
    rw [Semiring.left_distrib, CommSemiring.mul_comm _ y', hy]; clear same inverse hy; grobner
  have minus : (1 - d * x * x * y * y) * (1 - y') = 2 * (1 - y ^ 2) := by clear same plus inverse; grobner
  clear on hy
  generalize 1 - d * x * x * y * y = f at *
  constructor
  · rw [show 2 ^ 3 * k ^ 4 * ((1 + a24) * b * (a - d * y ^ 2)) * f * (1 + y') =
      8 * k ^ 4 * (1 + a24) * b * ((a - d * y ^ 2) * (f * (1 + y'))) by clear plus minus same inverse; grobner, plus]
    clear plus minus
    grobner
  · rw [Semiring.mul_assoc _ f, minus]
    clear plus minus
    grobner

/-- The `y` of a sum and of a difference, together, do not depend on either `x`. -/
private theorem sum_mul_difference (P Q : C.Point) : ∃ k, k ≠ 0 ∧
    (P.y + Q.y) ^ 2 = k * ((1 + (P + Q).y) * (1 + (P + -Q).y)) ∧
    (P.y - Q.y) ^ 2 = k * ((1 - (P + Q).y) * (1 - (P + -Q).y)) := by
  obtain ⟨-, hf, -, sum⟩ := P.add_spec Q
  obtain ⟨-, hg, -, difference⟩ := P.add_spec (-Q)
  have hm := mul_ne_zero (C.sub_ne_zero 1) (C.sub_ne_zero (P.y * Q.y))
  have hn := mul_ne_zero (C.sub_ne_zero P.y) (C.sub_ne_zero Q.y)
  have hP : P.x ^ 2 * (C.a - C.d * P.y ^ 2) = 1 - P.y ^ 2 := by
    have := P.on; simp only [Contains] at this; clear hf hg hm hn sum difference; grobner
  have hQ : Q.x ^ 2 * (C.a - C.d * Q.y ^ 2) = 1 - Q.y ^ 2 := by
    have := Q.on; simp only [Contains] at this; clear hf hg hm hn sum difference hP; grobner
  simp only [Point.x_neg, Point.y_neg] at hg difference
  generalize (P + Q).y = s, (P + -Q).y = t, P.x = x1, P.y = y1, Q.x = x2, Q.y = y2, C.a = a, C.d = d at *
  have key (e : K) (sign : e = 1 ∨ e = -1) : (a - d * 1 ^ 2) * (a - d * (y1 * y2) ^ 2) * (y1 + e * y2) ^ 2 =
      (a - d * y1 ^ 2) * (a - d * y2 ^ 2) * ((1 - d * x1 * x2 * y1 * y2 + e * (s * (1 - d * x1 * x2 * y1 * y2))) *
        (1 - d * x1 * -x2 * y1 * y2 + e * (t * (1 - d * x1 * -x2 * y1 * y2)))) := by
    rw [sum, difference]
    clear hf hg hm hn sum difference
    refine Eq.trans (b := (a - d * y1 ^ 2) * (a - d * y2 ^ 2) * (1 + e * y1 * y2) ^ 2 -
      x1 ^ 2 * (a - d * y1 ^ 2) * (x2 ^ 2 * (a - d * y2 ^ 2)) * (a + e * d * y1 * y2) ^ 2) (by
        rw [hP, hQ]; clear hP hQ; obtain rfl | rfl := sign <;> grobner) ?_
    clear hP hQ
    obtain rfl | rfl := sign <;> grobner
  have plus := key 1 (.inl rfl)
  have minus := key (-1) (.inr rfl)
  clear key hP hQ sum difference
  generalize (a - d * 1 ^ 2) * (a - d * (y1 * y2) ^ 2) = m, (a - d * y1 ^ 2) * (a - d * y2 ^ 2) = n,
    1 - d * x1 * x2 * y1 * y2 = f, 1 - d * x1 * -x2 * y1 * y2 = g at *
  have quotient := Field.div_mul_cancel (x := n) hm
  generalize n / m = q at quotient
  subst quotient
  refine ⟨q * f * g, mul_ne_zero (mul_ne_zero (fun h => hn (by rw [h, Semiring.zero_mul])) hf) hg,
    mul_left_cancel hm (Eq.trans ?_ (plus.trans ?_)), mul_left_cancel hm (Eq.trans ?_ (minus.trans ?_))⟩ <;>
    clear plus minus hm hn hf hg <;> grobner

theorem Point.HasU.add (unit : u ≠ 0) (hP : P.HasU x2 z2) (hQ : Q.HasU x3 z3) (hD : (P + -Q).HasU u 1) :
    let (da, cb) := ((x3 - z3) * (x2 + z2), (x3 + z3) * (x2 - z2))
    (P + Q).HasU ((da + cb) ^ 2) (u * (da - cb) ^ 2) := by
  obtain ⟨k, hk, rfl, rfl⟩ := hP
  obtain ⟨l, hl, rfl, rfl⟩ := hQ
  obtain ⟨m, -, rfl, one⟩ := hD
  obtain ⟨n, hn, plus, minus⟩ := sum_mul_difference P Q
  have hD : 1 + (P + -Q).y ≠ 0 := fun h => unit (by rw [h, Semiring.mul_zero])
  refine ⟨_, mul_ne_zero (mul_ne_zero (pow_ne_zero (mul_ne_zero (pow_ne_zero C.two 2) (mul_ne_zero hk hl)) 2) hn) hD, ?_⟩
  clear hk hl hn hD unit
  generalize (P + Q).y = s, (P + -Q).y = t, P.y = y1, Q.y = y2 at *
  constructor
  · refine Eq.trans (b := (4 * k * l) ^ 2 * (y1 + y2) ^ 2) (by clear plus minus one; grobner) ?_
    rw [plus]; clear plus minus one; grobner
  · refine Eq.trans (b := m * (1 + t) * (4 * k * l) ^ 2 * (y1 - y2) ^ 2) (by clear plus minus one; grobner) ?_
    rw [minus]; clear plus minus; grobner

end Limbsmith.Edwards.Complete
