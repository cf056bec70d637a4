import Limbsmith.Theory.Prime
/-! Congruence modulo a number in any commutative ring, and the orders of elements. -/
namespace Limbsmith
open Lean.Grind
attribute [local instance] Semiring.natCast
variable {R : Type} [CommRing R] {n : Nat} {a b c d : R}

def Congruent (n : Nat) (a b : R) : Prop := ∃ k : R, a = b + (n : R) * k

scoped notation:50 a " ≡ " b " [mod " n "]" => Congruent n a b

namespace Congruent

theorem of_eq (h : a = b) : a ≡ b [mod n] := ⟨0, by grind⟩

theorem refl (a : R) : a ≡ a [mod n] := of_eq rfl

theorem symm : a ≡ b [mod n] → b ≡ a [mod n] := fun ⟨k, h⟩ => ⟨-k, by grind⟩

theorem trans : a ≡ b [mod n] → b ≡ c [mod n] → a ≡ c [mod n] := fun ⟨k, h⟩ ⟨l, h'⟩ => ⟨k + l, by grind⟩

instance : Trans (α := R) (Congruent n) (Congruent n) (Congruent n) := ⟨trans⟩

theorem add : a ≡ b [mod n] → c ≡ d [mod n] → a + c ≡ b + d [mod n] := fun ⟨k, h⟩ ⟨l, h'⟩ => ⟨k + l, by grind⟩

theorem mul : a ≡ b [mod n] → c ≡ d [mod n] → a * c ≡ b * d [mod n] :=
  fun ⟨k, h⟩ ⟨l, h'⟩ => ⟨k * c + b * l, by grind⟩

theorem pow (h : a ≡ b [mod n]) : ∀ e : Nat, a ^ e ≡ b ^ e [mod n]
  | 0 => of_eq (by simp only [Semiring.pow_zero])
  | e + 1 => by simpa only [Semiring.pow_succ] using (h.pow e).mul h

theorem of_dvd {m : Nat} : m ∣ n → a ≡ b [mod n] → a ≡ b [mod m] :=
  fun ⟨t, h⟩ ⟨k, h'⟩ => ⟨(t : R) * k, by rw [h', h, Semiring.natCast_mul, Semiring.mul_assoc]⟩

theorem int_iff {a b : Int} : a ≡ b [mod n] ↔ (n : Int) ∣ a - b :=
  exists_congr fun k => show a = b + n * k ↔ _ by omega

end Congruent

/-! ## Orders -/

theorem pow_mul (a : R) (e : Nat) : ∀ k : Nat, a ^ (e * k) = (a ^ e) ^ k
  | 0 => by simp only [Nat.mul_zero, Semiring.pow_zero]
  | k + 1 => by rw [Nat.mul_succ, Semiring.pow_add, Semiring.pow_succ, pow_mul a e k]

theorem pow_one_of_dvd {e m : Nat} (h : a ^ e ≡ 1 [mod n]) : e ∣ m → a ^ m ≡ 1 [mod n] := by
  rintro ⟨k, rfl⟩
  simpa only [pow_mul, Semiring.one_pow] using h.pow k

theorem pow_gcd_one {e m : Nat} : a ^ e ≡ 1 [mod n] → a ^ m ≡ 1 [mod n] → a ^ e.gcd m ≡ 1 [mod n] := by
  induction e, m using Nat.gcd.induction with
  | H0 m => simp
  | H1 e m _ ih =>
    refine fun he hm => Nat.gcd_rec e m ▸ ih ?_ he
    have := (pow_one_of_dvd he (Nat.dvd_mul_right e (m / e))).mul (.refl (a ^ (m % e)))
    rw [← Semiring.pow_add, Nat.div_add_mod, Semiring.one_mul] at this
    exact this.symm.trans hm

/-- The order of `a` is the product of some primes, if that power is 1 and none of them can be left out. -/
theorem order_dvd {primes : List Nat} (all : ∀ q ∈ primes, IsPrime q) (whole : a ^ primes.prod ≡ 1 [mod n])
    (needed : ∀ q ∈ primes, ¬a ^ (primes.prod / q) ≡ 1 [mod n]) {m : Nat} (h : a ^ m ≡ 1 [mod n]) :
    primes.prod ∣ m := by
  obtain ⟨t, split⟩ := Nat.gcd_dvd_left primes.prod m
  have coprime : ∀ q ∈ primes, q.Coprime t := fun q mem => (all q mem).coprime fun ⟨s, hs⟩ =>
    needed q mem <| pow_one_of_dvd (pow_gcd_one whole h) ⟨s, by
      have := (all q mem).1
      exact Nat.div_eq_of_eq_mul_left (by omega) (split.trans (by rw [hs]; ac_rfl))⟩
  have : primes.prod.Coprime t := by
    clear all whole needed split
    induction primes with
    | nil => simp
    | cons q rest ih => exact .mul_left (coprime q (.head _)) (ih fun r mem => coprime r (.tail _ mem))
  exact Nat.dvd_trans (this.dvd_of_dvd_mul_right (split ▸ Nat.dvd_refl _)) (Nat.gcd_dvd_right primes.prod m)

end Limbsmith
