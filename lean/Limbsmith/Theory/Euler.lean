import Limbsmith.Theory.Fermat
/-! Euler's criterion. Modulo a prime `2h + 1`, the polynomial `x^h - 1` has no more than `h` roots, and the squares
of `1, …, h` are that many. -/
namespace Limbsmith
variable {p : Nat} {a b : Int}

/-- Monic polynomials of a given degree, in Horner's form. -/
private inductive Monic : Nat → (Int → Int) → Prop
  | one : Monic 0 fun _ => 1
  | horner {n f} (c : Int) : Monic n f → Monic (n + 1) fun x => x * f x + c

private theorem Monic.pow : ∀ n, Monic n (· ^ n)
  | 0 => by simpa only [Int.pow_zero] using one
  | n + 1 => by simpa only [Int.pow_succ', Int.add_zero] using (pow n).horner 0

private theorem Monic.divide {n f} (monic : Monic n f) (r : Int) :
    ∃ g, Monic n g ∧ ∀ x, x * f x - r * f r = (x - r) * g x := by
  induction monic with
  | one => exact ⟨_, .one, by simp⟩
  | @horner _ f c _ ih =>
    obtain ⟨g, monic, h⟩ := ih
    exact ⟨_, monic.horner (r * f r + c), fun x => by have := h x; grind only⟩

private theorem Monic.roots (prime : IsPrime p) {n f} (monic : Monic n f) {roots : List Int}
    (distinct : roots.Pairwise fun r s => ¬(p : Int) ∣ s - r) (all : ∀ r ∈ roots, (p : Int) ∣ f r) :
    roots.length ≤ n := by
  induction distinct generalizing n f with
  | nil => exact Nat.zero_le n
  | @cons r rest other _ ih =>
    cases monic with
    | one => exact (prime.not_dvd_of_gcd (Nat.dvd_refl p) Int.one_gcd (all r (.head _))).elim
    | horner c monic =>
      obtain ⟨g, monic, h⟩ := monic.divide r
      refine Nat.succ_le_succ (ih monic fun s mem => (prime.dvd_mul_int ?_).resolve_left (other s mem))
      simpa only [Int.add_sub_add_right, h] using Int.dvd_sub (all s (.tail _ mem)) (all r (.head _))

theorem not_dvd_of_small (positive : 0 < a) (small : a < p) : ¬(p : Int) ∣ a :=
  fun h => Int.not_le.2 small (Int.le_of_dvd positive h)

theorem Congruent.emod_iff : a ≡ b [mod p] ↔ a % p = b % p := by
  rw [int_iff, Int.emod_eq_emod_iff_emod_sub_eq_zero, Int.dvd_iff_emod_eq_zero]

theorem isSquare_iff : IsSquare a p ↔ ∃ x : Int, x * x ≡ a [mod p] := by simp only [IsSquare, Congruent.emod_iff]

theorem isSquare_of_dvd (h : (p : Int) ∣ a) : IsSquare a p := ⟨0, by simp [Int.emod_eq_zero_of_dvd h]⟩

theorem legendre_cases (a : Int) (p : Nat) :
    legendre a p = 0 ∧ (p : Int) ∣ a ∨ legendre a p = 1 ∧ ¬(p : Int) ∣ a ∧ IsSquare a p ∨
      legendre a p = -1 ∧ ¬(p : Int) ∣ a ∧ ¬IsSquare a p := by
  grind only [legendre, Int.dvd_iff_emod_eq_zero]

theorem legendre_bounds (a : Int) (p : Nat) : -1 ≤ legendre a p ∧ legendre a p ≤ 1 := by
  have := legendre_cases a p
  omega

theorem isSquare_iff_legendre : IsSquare a p ↔ legendre a p ≠ -1 := by
  grind only [legendre_cases a p, isSquare_of_dvd]

namespace IsPrime
variable (prime : IsPrime p) (odd : p % 2 = 1)
include prime odd

/-- -1, 0 and 1 are distinct residues. -/
theorem sign_eq (ha : -1 ≤ a ∧ a ≤ 1) (hb : -1 ≤ b ∧ b ≤ 1) (h : a ≡ b [mod p]) : a = b := by
  have := prime.1
  have := Int.eq_zero_of_dvd_of_natAbs_lt_natAbs (Congruent.int_iff.1 h) (by omega)
  omega

private theorem square_pow_half (unit : ¬(p : Int) ∣ a) : (a * a) ^ (p / 2) ≡ 1 [mod p] := by
  rw [Int.mul_pow, ← Int.pow_add, show p / 2 + p / 2 = p - 1 by omega]
  exact prime.pow_pred unit

theorem isSquare_of_pow_half (h : a ^ (p / 2) ≡ 1 [mod p]) : IsSquare a p := by
  have := prime.1
  refine Classical.byContradiction fun none => ?_
  obtain ⟨n, half⟩ : ∃ n, p / 2 = n + 1 := ⟨p / 2 - 1, by omega⟩
  have root {x : Int} (h : x ^ (p / 2) ≡ 1 [mod p]) : (p : Int) ∣ x * x ^ n + -1 := by
    rwa [half, Int.pow_succ', Congruent.int_iff] at h
  have := ((Monic.pow n).horner (-1)).roots prime (roots := a :: (List.range' 1 (n + 1)).map fun k : Nat => k * k) ?_ ?_
  · simp only [List.length_cons, List.length_map, List.length_range'] at this
    omega
  · simp only [List.pairwise_cons, List.forall_mem_map, List.pairwise_map]
    refine ⟨fun k _ h => none (isSquare_iff.2 ⟨k, Congruent.int_iff.2 h⟩),
      (List.pairwise_lt_range' 1).imp_of_mem ?_⟩
    intro k l hk hl less
    rw [List.mem_range'_1] at hk hl
    rw [show (l * l - k * k : Int) = (l - k) * (l + k) by grind only]
    exact fun h => (prime.dvd_mul_int h).elim (not_dvd_of_small (by omega) (by omega))
      (not_dvd_of_small (by omega) (by omega))
  · simp only [List.forall_mem_cons, List.forall_mem_map, List.mem_range'_1]
    exact ⟨root h, fun k _ => root (prime.square_pow_half odd (not_dvd_of_small (by omega) (by omega)))⟩

/-- Euler's criterion. -/
theorem euler (a : Int) : a ^ (p / 2) ≡ legendre a p [mod p] := by
  have := prime.1
  obtain ⟨value, zero⟩ | ⟨value, unit, square⟩ | ⟨value, unit, other⟩ := legendre_cases a p <;> rw [value]
  · exact ((Congruent.int_iff (b := 0)).2 (by simpa)).pow _ |>.trans (.of_eq (Int.zero_pow (by omega)))
  · obtain ⟨x, hx⟩ := isSquare_iff.1 square
    refine (hx.symm.pow _).trans (prime.square_pow_half odd fun h => unit ?_)
    exact (Int.dvd_iff_dvd_of_dvd_sub (Congruent.int_iff.1 hx)).1 (Int.dvd_mul_of_dvd_left h)
  · exact (prime.pow_half odd unit).resolve_left fun h => other (prime.isSquare_of_pow_half odd h)

theorem legendre_eq (bounds : -1 ≤ b ∧ b ≤ 1) (h : a ^ (p / 2) ≡ b [mod p]) : legendre a p = b :=
  prime.sign_eq odd (legendre_bounds a p) bounds ((prime.euler odd a).symm.trans h)

theorem isSquare_iff_pow_half : IsSquare a p ↔ ¬a ^ (p / 2) ≡ -1 [mod p] := by
  rw [isSquare_iff_legendre]
  exact not_congr ⟨fun h => h ▸ prime.euler odd a, prime.legendre_eq odd (by decide)⟩

theorem legendre_mul (a b : Int) : legendre (a * b) p = legendre a p * legendre b p := by
  refine prime.legendre_eq odd ?_ (Int.mul_pow ▸ (prime.euler odd a).mul (prime.euler odd b))
  have := legendre_bounds b p
  obtain ⟨h, _⟩ | ⟨h, _⟩ | ⟨h, _⟩ := legendre_cases a p <;> rw [h] <;> omega

end IsPrime
end Limbsmith
