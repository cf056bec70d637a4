import Limbsmith.Theory.Divsteps.Matrix
import Limbsmith.Theory.Prime
/-! Two residues that follow `f` and `g` through the steps end as the inverse. -/
namespace Limbsmith.Divsteps
variable {p n k : Nat} {a c d e d' e' : Int} {s : State}

/-- Modulo `p`, `(d, e) · a` is `(f, g) · c`. That says nothing if `a` is 0, and then `d` is 0. -/
structure Tracks (p : Nat) (a c : Int) (s : State) (d e : Int) : Prop where
  f : (p : Int) ∣ d * a - s.f * c
  g : (p : Int) ∣ e * a - s.g * c
  zero : a = 0 → s.g = 0 ∧ (p : Int) ∣ d

theorem tracks_start : Tracks p a c ⟨1, p, a⟩ 0 (c % p) :=
  ⟨⟨-c, by grind⟩, ⟨-(c / p * a), by rw [Int.emod_def]; grind⟩, fun zero => ⟨zero, Int.dvd_zero _⟩⟩

private theorem cancel_two_pow {x : Int} (odd : p % 2 = 1) (h : (p : Int) ∣ 2 ^ n * x) : (p : Int) ∣ x := by
  rw [Int.ofNat_dvd_left] at h ⊢
  rw [Int.natAbs_mul, Int.natAbs_pow] at h
  exact (Nat.Coprime.pow_right n (show p.gcd 2 = 1 by rw [Nat.gcd_comm, Nat.gcd_rec, odd]; rfl)).dvd_of_dvd_mul_left h

private theorem steps_done (zero : s.g = 0) : (steps n s).g = 0 := by simpa [← zero] using steps_zero n s.d s.f

private theorem matrix_of_zero (zero : s.g = 0) : (matrix n s).v = 0 := by
  induction n with
  | zero => rfl
  | succ n ih => simp [matrix_succ, Matrix.mul, stepMatrix, steps_done zero, ih]

/-- Dividing by `2^(n + k)` after `n` steps takes `2^k` out of the factor. -/
theorem Tracks.steps (h : Tracks p a (2 ^ k * c) s d e) (oddP : p % 2 = 1) (oddF : s.f % 2 = 1)
    (hd : (p : Int) ∣ 2 ^ (n + k) * d' - ((matrix n s).u * d + (matrix n s).v * e))
    (he : (p : Int) ∣ 2 ^ (n + k) * e' - ((matrix n s).q * d + (matrix n s).r * e)) :
    Tracks p a c (steps n s) d' e' := by
  have row {u v x y : Int} (exact : 2 ^ n * y = u * s.f + v * s.g)
      (hx : (p : Int) ∣ 2 ^ (n + k) * x - (u * d + v * e)) : (p : Int) ∣ x * a - y * c := by
    refine cancel_two_pow (n := n + k) oddP ?_
    obtain ⟨⟨i, hf⟩, ⟨j, hg⟩, l, hx⟩ := And.intro h.f (And.intro h.g hx)
    rw [Int.pow_add] at hx ⊢
    generalize (2 : Int) ^ n = N, (2 : Int) ^ k = K at hf hg hx exact ⊢
    exact ⟨l * a + u * i + v * j, by grobner⟩
  refine ⟨row (steps_matrix n oddF).1 hd, row (steps_matrix n oddF).2 he, fun zero => ?_⟩
  obtain ⟨done, multiple⟩ := h.zero zero
  rw [matrix_of_zero done, Int.zero_mul, Int.add_zero] at hd
  refine ⟨steps_done done, cancel_two_pow (n := n + k) oddP ?_⟩
  simpa using Int.dvd_add hd (Int.dvd_mul_of_dvd_right (b := (matrix n s).u) multiple)

/-- Once `g` is 0, `d` with the sign of `f` is the inverse. -/
theorem Tracks.inverse {out : Int} (h : Tracks p a 1 s d e) (prime : IsPrime p) (range : 0 ≤ a ∧ a < p)
    (gcd : s.f.natAbs = Int.gcd p a) (signed : (p : Int) ∣ out - (1 - 2 * if s.f < 0 then 1 else 0) * d) :
    if a = 0 then out % p = 0 else out * a % p = 1 := by
  generalize sign : (1 - 2 * if s.f < 0 then 1 else 0 : Int) = σ at signed
  split
  next zero =>
    refine Int.emod_eq_zero_of_dvd ?_
    simpa using Int.dvd_add signed (Int.dvd_mul_of_dvd_right (b := σ) (h.zero zero).2)
  have unit : s.f.natAbs = 1 := gcd.trans (prime.coprime (Nat.not_dvd_of_pos_of_lt (by omega) (by omega)))
  have square : σ * s.f = 1 := by obtain one | one : s.f = 1 ∨ s.f = -1 := (by omega) <;> simp [← sign, one]
  obtain ⟨⟨i, hf⟩, j, signed⟩ := And.intro h.f signed
  have := prime.1
  rw [show out * a = 1 + p * (j * a + σ * i) by clear sign; grobner, Int.add_mul_emod_self_left]
  exact Int.emod_eq_of_lt (by decide) (by omega)

end Limbsmith.Divsteps
