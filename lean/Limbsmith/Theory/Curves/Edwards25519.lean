import Limbsmith.Spec.Crypto.Edwards25519
import Limbsmith.Theory.Curves.EdwardsIntegers
/-! RFC 8032's curve is complete, so its integers stand for the points of a group; and RFC 7748's ladder on 9 finds
the multiples of its base point. -/
namespace Limbsmith.Crypto.Edwards25519
open Lean.Grind Edwards Rfc7748
attribute [local instance] Ring.intCast

private def certificate : List Primality.Step :=
  let q := 74058212732561358302231226437062788676166966415465897661863160754340907
  let r := 75445702479781427272750846543864801
  let s := 1919519569386763
  [⟨p, 0, ⟨427094198651976259540344842774561673889945192655078505504941250475370961481, 0⟩, [q]⟩,
    ⟨q, 0, ⟨25686082838651505011370039260590883329232637451457271664974363710626838, 0⟩, [r, 353]⟩,
    ⟨r, 0, ⟨66628784550627212900504873757094751, 0⟩, [s, 75707]⟩,
    ⟨s, 0, ⟨364629146236226, 0⟩, [2, 3, 7, 19, 47, 47, 127]⟩]

theorem prime : IsPrime p := prime_of_steps certificate (by decide +kernel)

/-- The integers modulo `p`. -/
def K : Type := prime.exists_field.choose

noncomputable instance : Field K := prime.exists_field.choose_spec.choose

theorem ring : IsIntegersModulo K p := prime.exists_field.choose_spec.choose_spec

noncomputable def C : Complete K where
  a := -1
  d := d
  two := ring.ofNat_ne_zero 2 (by decide) (by decide)
  unit h := Field.zero_ne_one (α := K) (by grobner)
  root := by
    have := ring.isSquare_iff (a := -1) |>.1
      ⟨19681161376707505956807079304988542015446066515923890162744021073123829784752, by decide⟩
    rwa [Ring.intCast_neg, Ring.intCast_one] at this
  noRoot := no_root ring prime (by decide +kernel)

theorem cast_d : ((d : Int) : K) = C.d := rfl

/-! ## Points -/

variable {P Q : Point} {A B : C.Point}

theorem OnCurve.is (h : OnCurve P) : ∃ A : C.Point, Is P A := by
  have := ring.cast_eq.2 h
  push_casts at this
  exact ⟨⟨P.1, P.2, this⟩, rfl, rfl⟩

theorem _root_.Limbsmith.Crypto.Is.add (hP : Is P A) (hQ : Is Q B) : Is (add P Q) (A + B) :=
  hP.sum (a := -1) ring prime (by decide) (by push_casts; rfl) cast_d hQ

theorem _root_.Limbsmith.Crypto.Is.multiple (h : Is P A) : ∀ n, Is (multiple P n) (C.group.pow A n)
  | 0 => .zero
  | n + 1 => (h.multiple n).add h

theorem _root_.Limbsmith.Crypto.Is.times (h : Is P A) (k : Int) : Is (times k P) (k • A) := by
  unfold Edwards25519.times
  split
  · have := h.neg.multiple k.natAbs
    rwa [← Complete.Point.natCast_zsmul, IntModule.zsmul_neg, ← IntModule.neg_zsmul, show -(k.natAbs : Int) = k by omega] at this
  · have := h.multiple k.natAbs
    rwa [← Complete.Point.natCast_zsmul, show (k.natAbs : Int) = k by omega] at this

private theorem base_onCurve : OnCurve base := by unfold OnCurve base; decide

noncomputable def G : C.Point := base_onCurve.is.choose

theorem base_is : Is base G := base_onCurve.is.choose_spec

/-! ## X25519 -/

private theorem G_hasU : G.HasU ((9 : Int) : K) 1 := by
  have y := ring.cast_eq.2 (show 5 * base.2 % p = 4 % p by decide)
  push_casts at y ⊢
  rw [base_is.2] at y
  exact ⟨5, ring.ofNat_ne_zero 5 (by decide) (by decide), by grobner, by grobner⟩

private theorem equivalent : Equivalent C (curve25519.a24 : K) 1 := by
  have same := ring.cast_eq.2 (show (-1 - d) * (1 + curve25519.a24) % p = -1 % p by decide)
  push_casts at same
  exact .inl ⟨rfl, same⟩

/-- The ladder's result is the image of `[k]B`, or 0 if that has none. -/
theorem cast_ladder {k : Nat} (small : k < 2 ^ 255) {x z : K} (image : ((k : Int) • G).HasU x z) :
    ((curve25519.ladder k 9 : Int) : K) = x / z :=
  equivalent.ladder (B := G) ring prime (by decide) (mt ring.cast_eq_zero.1 (by decide)) (by rw [Semiring.one_mul]; exact G_hasU) small
    (by rwa [Semiring.one_mul])

end Limbsmith.Crypto.Edwards25519
