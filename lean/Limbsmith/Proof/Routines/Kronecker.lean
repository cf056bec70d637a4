import Limbsmith.Proof.Routines.Symbol
/-! The routine `kronecker` meets its contract. It keeps `(-1)^t · (g | f)` while it makes `f` odd, and then runs the
loop for Jacobi's symbol. -/
namespace Limbsmith.Routine
open Divsteps
open Fiat (unsigned)
variable {F : Layout} {plan : SymbolPlan} {n bits i : Nat} {symbol f g t f' g' t' : Int}

/-- After `i` calls of `stripTwo`, `f` is odd or has lost `i` bits. -/
private structure Stripped (bits : Nat) (symbol : Int) (i : Nat) (f g t : Int) : Prop where
  rangeF : 0 ≤ f ∧ f < 2 ^ bits
  rangeG : 0 ≤ g ∧ g < 2 ^ bits
  keeps : negOnePow t * kroneckerSymbol g f.toNat = symbol
  progress : f % 2 = 1 ∨ f < 2 ^ (bits - i) ∧ (i = 0 ∨ g % 2 = 1)

private theorem Stripped.next (h : Stripped bits symbol i f g t) (large : 2 ≤ bits) (left : i < bits)
    (post : if f % 2 = 1 then f' = f ∧ g' = g ∧ t' % 2 = t % 2
      else if g % 2 = 1 then 2 * f' = f ∧ g' = g ∧ t' % 2 = (t + (g + 2) / 4) % 2 else f' = 3 ∧ g' = 0) :
    Stripped bits symbol (i + 1) f' g' t' := by
  obtain ⟨rangeF, rangeG, rfl, progress⟩ := h
  split at post
  · obtain ⟨rfl, rfl, same⟩ := post
    exact ⟨rangeF, rangeG, by rw [negOnePow_congr same], .inl ‹_›⟩
  rw [show f.toNat = 2 * (f / 2).toNat by omega, kroneckerSymbol_double]
  split at post
  · obtain ⟨half, rfl, same⟩ := post
    rw [show bits - i = bits - (i + 1) + 1 by omega] at progress
    refine ⟨by omega, rangeG, ?_, by omega⟩
    rw [negOnePow_congr same, negOnePow_add, if_neg (by omega), Int.mul_assoc, show f' = f / 2 by omega]
  · obtain ⟨rfl, rfl⟩ := post
    have := two_pow_le large
    refine ⟨by omega, by omega, ?_, .inl rfl⟩
    rw [if_pos (by omega), kroneckerSymbol_odd rfl, jacobi_zero rfl]
    simp

/-- An `f` that is still even is 0, and `(g | 0)` is `(0 | g)`. -/
private theorem Stripped.settle (h : Stripped bits symbol bits f g t) (positive : 0 < bits)
    (post : if f % 2 = 1 then f' = f ∧ g' = g else f' = g ∧ g' = f) :
    f' % 2 = 1 ∧ (0 ≤ f' ∧ f' < 2 ^ bits) ∧ (0 ≤ g' ∧ g' < 2 ^ bits) ∧ negOnePow t * jacobi g' f' = symbol := by
  obtain ⟨rangeF, rangeG, rfl, progress⟩ := h
  rw [Nat.sub_self] at progress
  split at post <;> obtain ⟨rfl, rfl⟩ := post
  · exact ⟨‹_›, rangeF, rangeG, by rw [kroneckerSymbol_odd (by omega), Int.toNat_of_nonneg rangeF.1]⟩
  obtain ⟨rfl, odd⟩ : g' = 0 ∧ f' % 2 = 1 := by omega
  refine ⟨odd, rangeG, rangeF, congrArg _ ?_⟩
  rw [jacobi_zero odd, kroneckerSymbol]
  omega

private theorem bytes_range {x : List Int} {count : Nat} (h : Fits x (.buffer 1 count .input)) :
    0 ≤ littleEndian x ∧ littleEndian x < 2 ^ (8 * count) := by
  have same : littleEndian x = unsigned 8 x := by clear h; induction x <;> simp [littleEndian, unsigned, *]
  exact same ▸ IsWords.range h

private def Holds (F : Layout) (symbol : Int) (first : Store) (i : Nat) (s : Store) : Prop :=
  Stripped (8 * F.byteCount) symbol i (unsigned F.wordBits (s (.scratch "f", 0)))
      (unsigned F.wordBits (s (.scratch "g", 0))) (unsigned F.wordBits (s (.scratch "t", 0))) ∧
    ∀ name, s (.table name, 0) = first (.table name, 0)

theorem kronecker_correct (suitable : F.Suitable) (accepted : plan.check F (8 * F.byteCount + 1) = .ok ()) :
    (kronecker F plan).Correct F n (Function.kronecker.contract F n) := by
  have ok := plan.accepted suitable accepted
  have large : 2 ≤ 8 * F.byteCount := by unfold Layout.byteCount; omega
  refine ⟨by routine_simp [kronecker, Nat.one_mul, Option.isSome_some], fun s starts _ => ?_⟩
  have rangeA := bytes_range (starts.bytes 0 rfl)
  have rangeB := bytes_range (starts.bytes 1 rfl)
  routine_simp [kronecker]
  refine .call trivial fun _ _ _ a _ => .call trivial fun _ _ _ b _ => .copy fun _ => .comment ?_
  routine_simp [Helper.contract] at a b ⊢
  refine .loop (Holds F (kroneckerSymbol (littleEndian (s (.input 0, 0))) (littleEndian (s (.input 1, 0))).toNat) s) ?_
    (fun i left _ ⟨h, tables⟩ => .call trivial fun _ _ _ post _ => .done ?_) fun _ ⟨h, tables⟩ => ?_
  · routine_simp [Holds, a, b, starts.scalar 1 rfl]
    exact ⟨⟨rangeB, rangeA, by simp [wordsOf, unsigned, negOnePow], .inr ⟨rangeB.2, .inl rfl⟩⟩, fun _ => trivial⟩
  · routine_simp [Helper.contract, Holds] at post ⊢
    exact ⟨h.next large left post, tables⟩
  refine .call trivial fun _ _ _ post fits => .append ?_
  routine_simp [Helper.contract, fits_iff_isWords] at post fits ⊢
  obtain ⟨odd, rangeF, rangeG, keeps⟩ := Stripped.settle (bits := 8 * F.byteCount) h (by omega) post
  have room := ok.room
  refine (symbolLoop_runs ok odd rangeF rangeG (divsteps_bound_unordered odd (by omega) (by omega) ok.enough)
    ?_ ?_ ?_).mono fun last found => .call trivial fun _ r _ coprime _ => .done ?_
  · routine_simp [tables, starts.scalar 0 rfl]
  · routine_simp
    exact fits.1.encodes ok.positive rfl rangeF.2 (by omega)
  · routine_simp
    exact fits.2.encodes ok.positive rfl rangeG.2 (by omega)
  routine_simp [Found, keeps, tables] at found
  obtain ⟨unchanged, minus, unit⟩ := found
  have one : unsigned F.wordBits (wordsOf F.wordBits 1 1) = 1 :=
    unsigned_wordsOf (by have := two_pow_le (m := 1) ok.positive; rw [Nat.mul_one]; omega)
  routine_simp [Helper.contract, unchanged, starts.scalar 2 rfl, one, minus] at coprime ⊢
  have meets := isKronecker_symbol (littleEndian (s (.input 0, 0))) (littleEndian (s (.input 1, 0))).toNat
  rw [Int.toNat_of_nonneg rangeB.1] at meets
  refine Eq.subst ?_ meets
  split at unit
  · rw [if_pos ‹_›] at coprime
    omega
  · rw [if_neg ‹_›] at coprime
    omega

end Limbsmith.Routine
