import Limbsmith.Proof.Crypto.Weierstrass.Blocks
/-! Multiplication by a whole scalar, with no exception. -/
namespace Limbsmith.Crypto.Program.Weierstrass
open Limbsmith.Weierstrass Shipped Curve Words
variable {S : Setup} {M : Model S.D} {B : Point M.K} {P : Program (Callee Goal)} {c v : Names} {s : Store} {k : Int}

/-- The leading digits, shifted, are above any digit and far below `n`. -/
private theorem apart (small : S.Small) (nonneg : 0 ≤ k) (below : k < S.D.n) {i : Nat} (inside : i + 1 < S.digits) :
    let (a, d) := (2 ^ (S.bits + 1) * leading S.bits k (i + 1), oddDigit (S.bits + 1) S.digits k i)
    a ≠ 0 ∧ d ≠ 0 ∧ a ≠ d ∧ d.natAbs < S.D.n ∧ (0 < i → a.natAbs + d.natAbs < S.D.n) := by
  have step := leading_step (bits := S.bits) (k := k) inside
  have := oddDigit_bounds S.bits S.digits k i
  have room : 16 * 2 ^ S.bits ≤ S.D.n := small.2.2.2
  have cast : (2 : Int) ^ (S.bits + 1) = (2 * 2 ^ S.bits : Nat) := by rw [← Nat.pow_succ', Int.natCast_pow]; rfl
  have large := Int.mul_le_mul_of_nonneg_left (c := 2 ^ (S.bits + 1))
    (show 1 ≤ _ from leading_pos (bits := S.bits) nonneg (i + 1)) (by omega)
  have : 0 < i → leading S.bits k i ≤ k / 2 + 1 := fun h => Nat.sub_add_cancel h ▸ leading_le nonneg (i - 1)
  dsimp only
  generalize 2 ^ (S.bits + 1) * leading S.bits k (i + 1) = a at step large
  omega

theorem Fit.windows_runs (fit : Fit S B) {base : Decl} (covers : S.D.n ≤ 2 ^ ((S.bits + 1) * S.digits))
    (scalar : number (s "scalar" 0) = k) (nonneg : 0 ≤ k) (below : k < S.D.n) (table : IsTable S B (s "table"))
    (affine : Shows S.F B.Affine (s base.name 0)) (named : base.name ≠ "parity")
    (literal : ∃ size length, base.size = .lit size ∧ base.length = .lit length) :
    Runs P [] c (S.windows base) (fun _ t => IsProjective S.F (t "out" 0) ((S.D.curve M.K).multiple B k.toNat)) v s := by
  obtain ⟨baseName, _, _, _, _, _⟩ := base
  obtain ⟨_, _, rfl, rfl⟩ := literal
  have ⟨_, _, _, _⟩ := fit.small
  have g := fit.g
  have start : S.weight 0 = 0 := by simp [Setup.weight]
  -- The correction and the digits.
  refine .comment (writes (G := fun cells => cells.getD 0 0 = k % 2) (fun _ => ⟨trivial, fun y _ post => ?_⟩)
    fun s₁ wrote₁ low length => ?_)
  · have := post 0 Nat.one_pos
    program_simp [scalar] at this
    simpa [digit] using this
  have parity : IsFlag (k % 2 = 1) (s₁ "parity" 0) := by
    obtain ⟨x, same⟩ := List.length_eq_one_iff.1 length
    rw [same] at low ⊢
    exact congrArg ([·]) (by rw [show x = _ from low]; simp only [decide_eq_true_eq]; omega)
  rw [← wrote₁ baseName named] at affine
  refine writes (fit.suits.correction (P := B) (b := k % 2 = 1) (reads parity.low) (reads affine))
    fun s₂ wrote₂ correction _ => ?_
  refine recodes (offset := 0) fun s₀ frame _ digits => ?_
  simp only [wrote₂.get "scalar", wrote₁.get "scalar", scalar, Nat.zero_add] at digits
  rw [← wrote₁.get "table", ← wrote₂.get "table", ← frame "table" (by simp) (by simp)] at table
  rw [← frame "correction" (by simp) (by simp), show (if decide (k % 2 = 1) then .infinity else B.neg) = times B (k % 2 - 1) by
    obtain h | h := Int.emod_two_eq k <;> rw [h]
    · exact (congrArg Point.neg g.times_one).symm.trans (g.times_neg 1)
    · exact times_zero.symm] at correction
  clear frame wrote₁ wrote₂ parity affine low length scalar
  -- The top digit.
  refine .comment (.seq (fit.fetch_runs .refl table .lit (by omega) (digits (S.digits - 1) (by omega)))
    fun _ s ⟨keeps, _, entry⟩ => ?_)
  rw [leading_top nonneg (Int.lt_of_lt_of_le below (by exact_mod_cast covers)) (by omega),
    Int.natAbs_of_nonneg (Int.le_of_lt (leading_pos nonneg _)), show S.digits - 1 = S.digits - 2 + 1 by omega] at entry
  refine .seq (widen_runs fit.suits keeps entry) fun _ s ⟨keeps, _, last⟩ => copies fun s wrote same => .comment ?_
  -- Those between.
  refine .down (S.digits - 2) (fun i _ t => Keeps s₀ t ∧
    Shows S.F (times B (leading S.bits k (i + 1) * 2 ^ S.weight (i + 1))).Jacobian (t "sum" 0))
      ⟨keeps.wrote wrote, same ▸ last⟩ ?_ ?_
  · intro i _ _ s ⟨keeps, sum⟩
    have position : Is (c.set "i" i) (.counter "i" + 1) (i + 1) := Is.counter.add .lit (by omega)
    have digit := digits (i + 1) (by omega)
    refine .seq (fit.shift_runs keeps (g.contains _) sum) fun _ s ⟨keeps, sum⟩ => ?_
    refine .seq (fit.fetch_runs keeps table position (by omega) digit) fun _ s ⟨keeps, same, entry⟩ => ?_
    refine (fit.add_runs keeps position (by omega) digit.1 (g.lawful.contains_multiple (g.contains _) _) (same ▸ sum) entry).mono
      fun _ t _ ⟨keeps, sum⟩ => ⟨keeps, ?_⟩
    have ⟨x, y, z, _, bound⟩ := apart fit.small nonneg below (i := i + 1) (by omega)
    rwa [fit.shifted, fit.incomplete ⟨x, y, z, bound i.succ_pos⟩, ← fit.shifted, fit.round, leading_step (by omega)] at sum
  -- The last one.
  intro _ s ⟨keeps, sum⟩
  have digit := digits 0 (by omega)
  have ⟨_, nonzero, _, small, _⟩ := apart fit.small nonneg below (i := 0) (by omega)
  have finite := fit.finite (a := leading S.bits k (0 + 1)) (Int.ne_of_gt (leading_pos nonneg _))
    (by have := leading_le (bits := S.bits) nonneg 0; have := leading_pos (bits := S.bits) nonneg (0 + 1)
        have := g.large; omega) (S.bits + 1)
  have total := leading_step (bits := S.bits) (k := k) (count := S.digits) (i := 0) (by omega)
  generalize oddDigit _ _ _ 0 = d at digit nonzero small total
  refine .comment (.seq (fit.shift_runs keeps (g.contains _) sum) fun _ s ⟨keeps, sum⟩ => ?_)
  refine .seq (fit.fetch_runs keeps table .lit (by omega) digit) fun _ s ⟨keeps, same₁, entry⟩ => ?_
  refine .seq (widen_runs fit.suits keeps entry) fun _ s ⟨keeps, same₂, last⟩ => ?_
  rw [← same₁, ← same₂, fit.shifted, start, Int.pow_zero, Int.mul_one] at sum
  rw [Int.mul_comm] at finite
  refine writes (fit.suits.projective (P := times B (d.natAbs * 2 ^ S.weight 0)) (b := d < 0)
    (reads (keeps.get "signs" ▸ digit.1).low) (reads last)) fun s wrote₁ ⟨q, second, term, _⟩ _ => ?_
  replace term := term (fit.finite (by omega) (by omega) _)
  rw [fit.signed, signed_natAbs, start, Int.pow_zero, Int.mul_one] at term
  rw [← wrote₁.get "sum"] at sum
  refine writes (fit.suits.projective (P := times B (2 ^ (S.bits + 1) * leading S.bits k (0 + 1))) (b := false) rfl (reads sum))
    fun s wrote₂ ⟨p, first, sum, _⟩ _ => ?_
  rw [← wrote₂.get "last"] at second
  refine writes (fit.suits.addComplete (g.contains (2 ^ (S.bits + 1) * leading S.bits k (0 + 1))) (g.contains d)
    (reads ⟨p, first, sum finite⟩) (reads ⟨q, second, term⟩)) fun s wrote₃ sum _ => ?_
  rw [g.times_add, total, leading_zero] at sum
  rw [← (((keeps.wrote wrote₁).wrote wrote₂).wrote wrote₃).get "correction"] at correction
  refine writes (fit.suits.addComplete (g.contains (k - k % 2 + 1)) (g.contains (k % 2 - 1)) (reads sum) (reads correction))
    fun t _ out _ => .done ?_
  rw [g.times_add, show k - k % 2 + 1 + (k % 2 - 1) = k.toNat by omega, g.times_natCast] at out
  exact isProjective_iff.2 out

end Limbsmith.Crypto.Program.Weierstrass
