import Limbsmith.Proof.Crypto.Weierstrass.Blocks
/-! Multiplication by two halves, of which one goes with the endomorphism. The sum is right or, after an exception,
infinity. -/
namespace Limbsmith.Crypto.Program.Weierstrass
open Limbsmith.Weierstrass Shipped Curve Words
variable {S : Setup} {M : Model S.D} {B R : Point M.K} {P : Program (Callee Goal)} {c v : Names} {s₀ s : Store} {b d : Int}
  {i : Public} {n half : Nat} {inner : Bool}

def Perhaps (S : Setup) {M : Model S.D} (R : Point M.K) (cells : List Int) : Prop :=
  ∃ T, (T = .infinity ∨ T = R) ∧ Shows S.F T.Jacobian cells

/-- What the image multiplies by. -/
def factor (inner : Bool) : Int := (if inner then -1 else 1) * lambda

namespace Fit
variable (fit : Fit S B) (free : S.fixed = false)
include fit

private theorem perhaps_shift (keeps : Keeps s₀ s) (on : (S.D.curve M.K).Contains R) (sum : Perhaps S R (s "sum" 0)) :
    Runs P [] c S.shift (fun _ t => Keeps s₀ t ∧ Perhaps S ((S.D.curve M.K).multiple R S.radix) (t "sum" 0)) v s := by
  obtain ⟨T, rfl | rfl, sum⟩ := sum
  · exact (fit.shift_runs (R := .infinity) keeps trivial sum).mono fun _ _ _ h => ⟨h.1, _, .inl (multiple_infinity _), h.2⟩
  · exact (fit.shift_runs keeps on sum).mono fun _ _ _ h => ⟨h.1, _, .inr rfl, h.2⟩

private theorem perhaps_add (keeps : Keeps s₀ s) (position : Is c i n) (inside : n < S.digits)
    (sign : IsFlag (d < 0) (s₀ "signs" n)) (on : (S.D.curve M.K).Contains R) (sum : Perhaps S R (s "sum" 0))
    (entry : IsEntry S (times B (d.natAbs * b)) (s "entry" 0)) :
    Runs P [] c [S.add i] (fun _ t => Keeps s₀ t ∧ Perhaps S ((S.D.curve M.K).add R (times B (d * b))) (t "sum" 0)) v s := by
  obtain ⟨T, either, sum⟩ := sum
  refine (fit.add_runs keeps position inside sign (by obtain rfl | rfl := either <;> trivial) sum entry).mono
    fun _ t _ ⟨keeps, sum⟩ => ⟨keeps, _, ?_, sum⟩
  rw [Curve.incomplete]
  split <;> rename_i exception
  · exact .inl rfl
  · exact .inr (by rw [either.resolve_left fun h => exception (.inl h)])

include free
variable (endomorphism : HasEndomorphism (S.D.curve M.K))
include endomorphism

private theorem addImage_runs (keeps : Keeps s₀ s) (table : IsTable S B (s₀ "table")) (position : Is c i n)
    (inside : half + n < S.digits) (digit : IsDigit S d (s₀ "indices" (half + n)) (s₀ "signs" (half + n)))
    (flag : IsFlag inner (s₀ "negations" 1)) (on : (S.D.curve M.K).Contains R) (sum : Perhaps S R (s "sum" 0)) :
    Runs P [] c (S.addImage half i) (fun _ t => Keeps s₀ t ∧
      Perhaps S ((S.D.curve M.K).add R (times B (d * factor inner))) (t "sum" 0)) v s := by
  have ⟨_, _, _, _⟩ := fit.small
  replace position := (Is.lit (n := half)).add position (by omega)
  refine .seq (fit.fetch_runs keeps table position inside digit) fun _ s ⟨keeps, same, entry⟩ => ?_
  have ⟨sign, _, _, _, _⟩ := digit
  have finite := fit.finite (a := d.natAbs) (by omega) (by omega) 0
  simp only [IsEntry, Setup.weight, free, Bool.false_eq_true, ↓reduceIte, Int.pow_zero, Int.mul_one] at entry finite
  obtain ⟨x, y, affine⟩ : ∃ x y, times B d.natAbs = .affine x y := by
    cases h : times B d.natAbs
    · exact absurd h finite
    · exact ⟨_, _, rfl⟩
  rw [affine] at entry
  rw [← keeps.get "negations"] at flag
  refine writes (fit.suits.image (x := x) (y := y) (b := inner) (reads flag.low) (reads entry)) fun t wrote image _ => ?_
  rw [← endomorphism x y (affine ▸ fit.g.contains _), ← affine, fit.g.multiple_times, fit.signed] at image
  refine fit.perhaps_add (keeps.wrote wrote) position inside sign on (by rwa [wrote.get "sum", same]) ?_
  simp only [IsEntry, free, Bool.false_eq_true, ↓reduceIte]
  rwa [show (d.natAbs : Int) * factor inner = if inner then -(lambda * d.natAbs : Int) else lambda * d.natAbs by
    rw [factor, Int.mul_comm]; generalize (lambda : Int) = l; cases inner <;> simp [Int.neg_mul]]

theorem halves_runs {k1 k2 : Int} (both : S.digits = 2 * half) (first : number (s "first" 0) = k1)
    (second : number (s "second" 0) = k2)
    (fits : ∀ k ∈ [k1, k2], 0 ≤ k ∧ k < 2 ^ ((S.bits + 1) * half) ∧ k % 2 = 1) (table : IsTable S B (s "table"))
    (flag : IsFlag inner (s "negations" 1)) :
    Runs P [] c (S.halves half) (fun _ t => (∀ name, name ∉ ["indices", "signs", "sum", "entry", "last"] → t name = s name) ∧
      Perhaps S (times B (k1 + k2 * factor inner)) (t "sum" 0)) v s := by
  have ⟨_, _, _, _⟩ := fit.small
  have ⟨fit1, fit2⟩ := And.intro (fits k1 (by simp)) (fits k2 (by simp))
  have weight (i : Nat) : (2 : Int) ^ S.weight i = 1 := by simp [Setup.weight, free]
  refine .comment (recodes fun s₁ frame₁ _ early => recodes fun s₀ frame₀ kept late => ?_)
  rw [frame₁ "second" (by simp) (by simp), second] at late
  replace early (j) (inside : j < half) : IsDigit S (oddDigit (S.bits + 1) half k1 j) (s₀ "indices" j) (s₀ "signs" j) := by
    simpa only [(kept j inside).1, (kept j inside).2, first, Nat.zero_add] using early j inside
  have frame (name) (x) (y) := (frame₀ name x y).trans (frame₁ name x y)
  rw [← frame "table" (by simp) (by simp)] at table
  rw [← frame "negations" (by simp) (by simp)] at flag
  refine .seq (fit.fetch_runs .refl table .lit (by omega) (early (half - 1) (by omega))) fun _ t ⟨keeps, _, entry⟩ => ?_
  rw [leading_top fit1.1 fit1.2.1 (by omega), Int.natAbs_of_nonneg (Int.le_of_lt (leading_pos fit1.1 _)), weight,
    Int.mul_one] at entry
  simp only [IsEntry, free, Bool.false_eq_true, ↓reduceIte] at entry
  refine copies fun t wrote same => .seq (fit.addImage_runs free endomorphism (keeps.wrote wrote) table .lit (by omega)
    (late (half - 1) (by omega)) flag (fit.g.contains _) ⟨_, .inr rfl, same ▸ entry⟩) fun _ t start => ?_
  rw [leading_top fit2.1 fit2.2.1 (by omega), fit.g.times_add] at start
  refine .down (half - 1) (fun i _ t => Keeps s₀ t ∧
    Perhaps S (times B (leading S.bits k1 i + leading S.bits k2 i * factor inner)) (t "sum" 0)) start ?_ ?_
  · intro i _ _ t ⟨keeps, sum⟩
    have digit := early i (by omega)
    refine .seq (fit.perhaps_shift keeps (fit.g.contains _) sum) fun _ t ⟨keeps, sum⟩ => ?_
    refine .seq (fit.fetch_runs keeps table .counter (by omega) digit) fun _ t ⟨keeps, same, entry⟩ => ?_
    refine .step (fit.perhaps_add keeps .counter (by omega) digit.1 (fit.g.lawful.contains_multiple (fit.g.contains _) _)
      (same ▸ sum) entry) fun _ t ⟨keeps, sum⟩ => ?_
    rw [fit.g.round] at sum
    refine (fit.addImage_runs free endomorphism keeps table .counter (by omega) (late i (by omega)) flag (fit.g.contains _)
      sum).mono fun _ t _ ⟨keeps, sum⟩ => ⟨keeps, ?_⟩
    rw [fit.g.times_add, show (S.radix : Int) = 2 ^ (S.bits + 1) by simp [Setup.radix, free]] at sum
    rw [← leading_step (k := k1) (count := half) (by omega), ← leading_step (k := k2) (i := i) (count := half) (by omega)]
    refine cast (congrArg (fun e => Perhaps S (times B e) _) ?_) sum
    simp only [weight, Int.mul_add, Int.add_mul, Int.mul_assoc]
    omega
  · intro _ t ⟨keeps, sum⟩
    rw [leading_zero, leading_zero, fit1.2.2, fit2.2.2, Int.sub_add_cancel, Int.sub_add_cancel] at sum
    refine .done ⟨fun name other => ?_, sum⟩
    simp only [List.mem_cons, not_or] at other
    rw [keeps name other.2.2.1 other.2.2.2.1 other.2.2.2.2.1, frame name other.1 other.2.1]

end Fit
end Limbsmith.Crypto.Program.Weierstrass
