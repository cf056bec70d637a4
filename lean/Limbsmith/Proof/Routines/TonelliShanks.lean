import Limbsmith.Check.Routines.TonelliShanks
import Limbsmith.Proof.Routines.Elements
import Limbsmith.Theory.RootsOfUnity
/-! Each digit of Tonelli and Shanks's method makes the order of the error smaller. -/
namespace Limbsmith.Routine
variable {F : Layout} {n : Nat} {T : Tower F.prime} {a x t : Int} {d : Digit} {s : Store} {tables : List Powers}

/-- The error of `x` as an inverse root of `a`, squared `k` times. -/
def residual (a x : Int) (k : Nat) : Int := (x * x * a) ^ 2 ^ k

private theorem residual_pow (k i : Nat) : residual a x k ^ 2 ^ i = residual a x (i + k) := by
  rw [residual, residual, ← Int.pow_mul, ← Nat.pow_add, Nat.add_comm]

private theorem residual_fix {k i : Nat} (h : k + i < T.s) (j : Nat) :
    residual a (x * T.root (k + i + 1) ^ j) i = residual a x i * T.root k ^ j := by
  rw [← T.root_pow (k := k) (i := i) (by omega), ← Int.pow_mul, Nat.mul_comm, Int.pow_mul, ← T.root_square h,
    residual, residual, ← Int.mul_pow]
  congr 1
  ac_rfl

/-! ## Scans -/

/-- After `k` entries, `j` is the logarithm of `1 / t`, unless that is still to come. -/
private def Found (T : Tower F.prime) (width : Nat) (t : Int) (k j : Nat) : Prop :=
  t * T.root width ^ j ≡ 1 [mod F.prime] ∨ ∀ i ≤ k, ¬t * T.root width ^ i ≡ 1 [mod F.prime]

private theorem Found.start {width : Nat} : Found T width t 0 0 := by simpa [Found] using Classical.em _

private theorem Found.step {k j : Nat} (h : Found T d.width t k j) (low : d.width ≤ T.s) (inside : k < 2 ^ d.width - 1)
    (hit : Answer (t ≡ T.root d.roots.order ^ d.roots.exponent k [mod F.prime])) :
    Found T d.width t (k + 1) (if hit.value = 1 then k + 1 else j) := by
  have same : t ≡ T.root d.roots.order ^ d.roots.exponent k [mod F.prime] ↔ _ :=
    T.eq_inverse (k := d.width) low (by omega)
  obtain ⟨yes, is⟩ | ⟨no, isNot⟩ := hit.tells
  · exact .inl (if_pos yes ▸ same.1 is)
  · rw [if_neg (by omega)]
    exact h.imp_right fun none i le => (Nat.le_or_eq_of_le_succ le).elim (none i) (· ▸ mt same.2 isNot)

private theorem Found.clears {j : Nat} (h : Found T d.width (residual a x (d.inner + d.outer)) (2 ^ d.width - 1) j)
    (low : d.bits < T.s) (order : residual a x d.bits ≡ 1 [mod F.prime]) :
    residual a (x * T.root (d.bits + 1) ^ j) (d.inner + d.outer) ≡ 1 [mod F.prime] := by
  rw [Digit.bits, Nat.add_assoc d.width] at *
  obtain ⟨i, small, found⟩ := T.logarithm (by omega) ((residual_pow _ d.width).symm ▸ order)
  exact residual_fix low j ▸ h.resolve_right fun none => none i (by omega) found

private theorem Runs.scan {body : Index → List Statement} {rest : List Statement} {goal : Store → Prop}
    (invariant : Nat → Store → Prop) (start : invariant 0 s)
    (step : ∀ k < 2 ^ d.width - 1, ∀ rounds round index,
      (∀ name, (constant name index).slot rounds round = (.table name, k)) →
      ∀ s, invariant k s → Runs F n rounds round (body index) (invariant (k + 1)) s)
    (next : ∀ s, invariant (2 ^ d.width - 1) s → Runs F n 1 0 rest goal s) :
    Runs F n 1 0 (d.scan body ++ rest) goal s := by
  unfold Digit.scan
  split
  next one => exact .append ((step 0 (by simp [one]) _ _ _ (fun _ => rfl) s start).mono (one ▸ next :))
  next => exact .loop invariant start (fun k inside => step k inside _ _ _ fun _ => by routine_simp) next

/-! ## Digits -/

/-- What no digit changes. -/
def Ready (T : Tower F.prime) (a : Int) (tables : List Powers) (s : Store) : Prop :=
  F.Holds (s (.input 1, 0)) a ∧ ∀ table ∈ tables, ∀ k < 2 ^ table.width - 1,
    F.Holds (s (.table table.name, k)) (T.root table.order ^ table.exponent k)

/-- If `a` has an inverse root at all then the error is a `2^bits`-th root of unity. -/
def Progress (T : Tower F.prime) (a : Int) (tables : List Powers) (possible : Prop) (bits : Nat) (held : Option Nat)
    (s : Store) : Prop :=
  Ready T a tables s ∧ ∃ x, F.Holds (s (.scratch "x", 0)) x ∧ (possible → residual a x bits ≡ 1 [mod F.prime]) ∧
    ∀ k ∈ held, F.Holds (s (.scratch "residual", 0)) (residual a x k)

variable {possible : Prop} {held : Option Nat}

theorem Ready.write (h : Ready T a tables s) {junk name cells} :
    Ready T a tables (s.write junk (.scratch name, 0) cells) := by
  routine_simp [Ready]
  exact h

private theorem measure_runs {bits : Nat} (h : Progress T a tables possible bits held s) :
    Runs F n 1 0 d.measure (Progress T a tables possible bits (some d.outer)) s := by
  obtain ⟨ready, x, hx, order, -⟩ := h
  have := ready.1
  refine .square fun _ => ?_
  refine .mul fun w => ?_
  show Runs F n 1 0 (if _ then _ else _) _ _
  split
  next zero => exact .done ⟨ready.write.write, x, by look_up, order, by
    routine_simp [zero, residual, Option.mem_some_iff, forall_eq', Nat.pow_zero, Int.pow_one, w.holds]⟩
  next =>
    rw [← List.append_nil (squarings ..)]
    refine .squarings fun _ _ h => ?_
    exact .done ⟨ready.write.write.write, x, by look_up, order, by
      routine_simp [residual, Option.mem_some_iff, forall_eq', h]⟩

private theorem pow_ite (c : Prop) [Decidable c] (g : Int) (k j : Nat) :
    g ^ (if c then k else j) = if c then g ^ k else g ^ j := apply_ite ..

private theorem clear_last (h : Progress T a tables possible d.bits (some d.outer) s) (low : d.bits < T.s)
    (declared : d.tables ⊆ tables) (last : d.inner = 0) :
    Runs F n 1 0 d.clear (Progress T a tables possible (d.inner + d.outer) none) s := by
  obtain ⟨ready, x, hx, order, he⟩ := h
  have he : F.Holds _ (residual a x (d.inner + d.outer)) := he _ (by simp [last])
  simp only [Digit.clear, if_pos last, List.append_assoc]
  refine .one fun fix => .scan (fun k s => Ready T a tables s ∧ F.Holds (s (.scratch "x", 0)) x ∧
    F.Holds (s (.scratch "residual", 0)) (residual a x (d.inner + d.outer)) ∧
    ∃ j, F.Holds (s (.scratch "fix", 0)) (T.root (d.bits + 1) ^ j) ∧
      Found T d.width (residual a x (d.inner + d.outer)) k j)
    ⟨ready.write, by look_up, by look_up, 0, by routine_simp [Int.pow_zero, fix.holds], .start⟩ ?_ ?_
  · intro k inside rounds round index slot s ⟨ready, hx, he, j, hf, found⟩
    have roots := slot _ ▸ ready.2 d.roots (declared (by simp [Digit.tables])) k inside
    have fixes := slot _ ▸ ready.2 d.fixes (declared (by simp [Digit.tables])) k inside
    routine_simp at roots fixes
    refine .equal fun hit => ?_
    refine .select hit fun _ => .done ?_
    exact ⟨ready.write.write, by look_up, by look_up, _, by rw [pow_ite]; look_up,
      found.step (by unfold Digit.bits at low; omega) inside hit⟩
  · intro s ⟨ready, hx, _, j, hf, found⟩
    refine .mul fun _ => .done ?_
    exact ⟨ready.write, _, by look_up, fun h => found.clears low (order h), nofun⟩

private theorem clear_inner (h : Progress T a tables possible d.bits (some d.outer) s) (low : d.bits < T.s)
    (declared : d.tables ⊆ tables) (inner : d.inner ≠ 0) :
    Runs F n 1 0 d.clear (Progress T a tables possible (d.inner + d.outer) (some d.outer)) s := by
  obtain ⟨ready, x, hx, order, he⟩ := h
  have he := he _ rfl
  have bits : d.width + d.inner + d.outer < T.s := low
  simp only [Digit.clear, if_neg inner, List.append_assoc]
  refine .squarings fun _ _ hr => ?_
  rw [residual_pow] at hr
  refine .one fun fix => .one fun groupFix => .scan (fun k s => Ready T a tables s ∧ F.Holds (s (.scratch "x", 0)) x ∧
    F.Holds (s (.scratch "residual", 0)) (residual a x d.outer) ∧
    F.Holds (s (.scratch "root", 0)) (residual a x (d.inner + d.outer)) ∧
    ∃ j, F.Holds (s (.scratch "fix", 0)) (T.root (d.bits + 1) ^ j) ∧
      F.Holds (s (.scratch "residual_fix", 0)) (T.root (d.width + d.inner + 1) ^ j) ∧
      Found T d.width (residual a x (d.inner + d.outer)) k j)
    ⟨ready.write.write.write, by look_up, by look_up, by look_up, 0, by routine_simp [Int.pow_zero, fix.holds],
      by routine_simp [Int.pow_zero, groupFix.holds], .start⟩ ?_ ?_
  · intro k inside rounds round index slot s ⟨ready, hx, he, hr, j, hf, hg, found⟩
    have roots := slot _ ▸ ready.2 d.roots (declared (by simp [Digit.tables])) k inside
    have fixes := slot _ ▸ ready.2 d.fixes (declared (by simp [Digit.tables])) k inside
    have groupFixes := slot _ ▸ ready.2 d.groupFixes (declared (by simp [Digit.tables, inner])) k inside
    routine_simp at roots fixes groupFixes
    refine .equal fun hit => ?_
    refine .select hit fun _ => ?_
    refine .select hit fun _ => .done ?_
    exact ⟨ready.write.write.write, by look_up, by look_up, by look_up, _, by rw [pow_ite]; look_up,
      by rw [pow_ite]; look_up, found.step (by omega) inside hit⟩
  · intro s ⟨ready, hx, he, _, j, hf, hg, found⟩
    refine .mul fun _ => ?_
    refine .square fun _ => ?_
    refine .mul fun _ => .done ?_
    refine ⟨ready.write.write.write, _, by look_up, fun h => found.clears low (order h), ?_⟩
    rintro _ ⟨⟩
    rw [show residual a (x * T.root (d.bits + 1) ^ j) d.outer = _ from residual_fix bits j,
      ← T.root_square (k := d.width + d.inner) (by omega)]
    look_up

theorem digits_run {digits : List Digit} {bits : Nat} (valid : clears bits held digits) (low : bits < T.s)
    (declared : ∀ d ∈ digits, d.tables ⊆ tables) (h : Progress T a tables possible bits held s) :
    Runs F n 1 0 (digits.flatMap Digit.code)
      (fun s => ∃ x, F.Holds (s (.scratch "x", 0)) x ∧ (possible → residual a x 0 ≡ 1 [mod F.prime])) s := by
  induction digits generalizing bits held s with
  | nil =>
    obtain ⟨-, x, hx, order, -⟩ := h
    exact .done ⟨x, hx, (of_decide_eq_true valid : bits = 0) ▸ order⟩
  | cons d rest ih =>
    obtain ⟨rfl, atHand, valid⟩ := of_decide_eq_true valid
    obtain ⟨mine, others⟩ := List.forall_mem_cons.1 declared
    have next {s} := ih (s := s) valid (by unfold Digit.bits at low; omega) others
    refine .append (.append (.mono (goal := Progress T a tables possible d.bits (some d.outer)) ?_
      fun s h => .comment ?_))
    · split
      next => exact .comment (measure_runs h)
      next later => exact .done (atHand.resolve_left later ▸ h)
    · split at next
      next last => exact (clear_last h low mine last).mono @next
      next inner => exact (clear_inner h low mine inner).mono @next

end Limbsmith.Routine
