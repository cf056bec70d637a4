import Limbsmith.Theory.Curves.EdwardsIntegers
/-! The Edwards form of Curve448 is complete, and RFC 7748's ladder on 5 finds the multiples of its base point. -/
namespace Limbsmith.Crypto.Edwards448
open Lean.Grind Edwards Rfc7748
attribute [local instance] Ring.intCast

private def certificate : List Primality.Step :=
  let q := 37414057161322375957408148834323969
  let r := 1255525949
  let witness :=
    423816142624309413338918675474120567610104663714481374265895752037586446470773160062668422623366088524723929592638542074009867576111747
  [⟨p, 0, ⟨witness, 0⟩, [q, 196687, 18287, 641]⟩,
    ⟨q, 0, ⟨18468984691811717224353387621345717, 0⟩, r :: .replicate 9 2⟩,
    ⟨r, 0, ⟨961869779, 0⟩, [2683]⟩]

theorem prime : IsPrime p := prime_of_steps certificate (by decide +kernel)

/-- The integers modulo `p`. -/
def K : Type := prime.exists_field.choose

noncomputable instance : Field K := prime.exists_field.choose_spec.choose

theorem ring : IsIntegersModulo K p := prime.exists_field.choose_spec.choose_spec

private theorem odd : 2 < p := by decide +kernel

noncomputable def C : Complete K where
  a := 1
  d := d
  two := ring.ofNat_ne_zero 2 (by decide) odd
  unit := Field.zero_ne_one.symm
  root := ⟨1, Semiring.mul_one 1⟩
  noRoot := no_root ring prime (by decide +kernel)

theorem cast_d : ((d : Int) : K) = C.d := rfl

theorem add_is {P Q : Int × Int} {A B : C.Point} : Is P A → Is Q B → Is (add P Q) (A + B) :=
  Is.sum ring prime odd Ring.intCast_one cast_d

private theorem base_on : C.curve.Contains ((base.1 : K), (base.2 : K)) := by
  have := ring.cast_eq.2 (show (1 * base.1 ^ 2 + base.2 ^ 2) % p = (1 + d * base.1 ^ 2 * base.2 ^ 2) % p by decide +kernel)
  push_casts at this
  exact this

noncomputable def G : C.Point := ⟨base.1, base.2, base_on⟩

theorem base_is : Is base G := ⟨rfl, rfl⟩

private theorem G_hasU : G.HasU (-1 * ((5 : Int) : K)) 1 := by
  have y := ring.cast_eq.2 (show 2 * base.2 % p = 3 % p by decide +kernel)
  push_casts at y ⊢
  rw [base_is.2] at y
  exact ⟨-2, fun h => C.two (by clear y; grobner), by grobner, by grobner⟩

private theorem equivalent : Equivalent C (curve448.a24 : K) (-1) := by
  have same := ring.cast_eq.2 (show (1 - d) * (1 + (-1 - curve448.a24)) % p = 1 % p by decide +kernel)
  push_casts at same
  exact .inr ⟨rfl, same⟩

/-- The ladder's result is the image of `[k]G`, or 0 if that has none. -/
theorem cast_ladder {k : Nat} (small : k < 2 ^ curve448.bits) {x z : K} (image : ((k : Int) • G).HasU (-1 * x) z) :
    ((curve448.ladder k 5 : Int) : K) = x / z :=
  equivalent.ladder ring prime odd (mt ring.cast_eq_zero.1 (by decide +kernel)) G_hasU small image

end Limbsmith.Crypto.Edwards448
