import Limbsmith.Proof.Crypto.Weierstrass.Halves
import Limbsmith.Proof.Crypto.Weierstrass.Table
import Limbsmith.Proof.Crypto.Weierstrass.Windows
/-! Each multiplication on a Weierstrass curve meets its contract. -/
namespace Limbsmith.Crypto.Program.Weierstrass
open Lean.Grind Limbsmith.Weierstrass Shipped Curve Words
attribute [local instance] Ring.intCast
variable {S : Setup} {P : Program (Callee Goal)} {c v : Names} {s : Store}

private theorem scalar_nonneg (holds : P.Holds [] s) (name : String) (size : Nat) (declared : scalar name size ∈ P.params) :
    0 ≤ number (s name 0) :=
  number_nonneg fun x mem => ((holds.fits _ (List.mem_append_left _ (List.mem_append_left _ declared)) 0).2 x mem).1

private theorem flatten_getElem? {α : Type} {size j : Nat} (below : j < size) : ∀ {rows : List (List α)} {i : Nat},
    (∀ row ∈ rows, row.length = size) → (inside : i < rows.length) → rows.flatten[size * i + j]? = rows[i][j]?
  | row :: _, 0, sizes, _ => by
    rw [Nat.mul_zero, Nat.zero_add]
    exact List.getElem?_append_left (sizes row List.mem_cons_self ▸ below)
  | row :: _, i + 1, sizes, inside => by
    have ⟨first, others⟩ := List.forall_mem_cons.1 sizes
    rw [List.flatten_cons, Nat.mul_succ, List.getElem?_append_right (by omega),
      show size * i + size + j - row.length = size * i + j by omega]
    exact flatten_getElem? below others (Nat.lt_of_succ_lt_succ inside)

private theorem encodePoints_some {K : Type} [Field K] {F : Layout} {table : List (Int × Int)} {entries : List (List Int)}
    {j : Nat} {R : Int × Int} (ring : IsIntegersModulo K F.prime) (h : encodePoints F table = some entries)
    (found : table[j]? = some R) :
    ∃ _ : j < entries.length, Shows F (point K R).Affine entries[j] := by
  obtain ⟨all, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 h
  obtain ⟨inside, rfl⟩ := List.getElem?_eq_some_iff.1 found
  have good := List.all_eq_true.1 all _ (List.getElem_mem inside)
  simp only [Bool.and_eq_true, decide_eq_true_eq] at good
  refine ⟨by rwa [List.length_map], [_, _], ?_, _, _, rfl, rfl⟩
  rw [List.getElem_map]
  exact fun
    | 0, _ => ⟨good.1.1, ring.cast_eq.2 ((Int.emod_emod ..).trans good.1.2)⟩
    | 1, _ => ⟨good.2.1, ring.cast_eq.2 ((Int.emod_emod ..).trans good.2.2)⟩

/-- Shows that a program's parameters are its contract's. -/
local macro "signature" program:ident : tactic => `(tactic|
  simp [Callable.interface, Goal.contract, $program:ident, Place.extent, Decl.whole, Public.value, Public.value_ofNat])

variable (suits : Suits S.D S.F)
include suits

private theorem multiply_correct (small : S.Small) (covers : S.D.n ≤ 2 ^ ((S.bits + 1) * S.digits)) (free : S.fixed = false) :
    S.multiply.Correct (interface (⟨S.D, S.F, .multiply S.vartime⟩ : Goal)) := by
  refine .plain rfl (by signature Setup.multiply) rfl fun s holds ⟨below, model, on⟩ => ?_
  program_simp [Setup.multiply, Decl.whole] at below on
  have fit : Fit S (affineOf S.F (Classical.choice model).K (s "point" 0)) := ⟨suits, small, suits.generates on.2.2 nofun⟩
  refine .seq (fit.multiples_runs free on.shows) fun _ t ⟨frame, table⟩ => ?_
  refine (fit.windows_runs covers (congrArg (number <| · 0) (frame "scalar" (by simp) (by simp)))
    (scalar_nonneg holds _ _ (.tail _ (.head _))) below table (frame "point" (by simp) (by simp) ▸ on.shows) (by simp)
    ⟨_, _, rfl, rfl⟩).mono fun _ t _ out => ⟨model, ?_⟩
  program_simp [Setup.multiply, Decl.whole]
  exact out

private theorem multiplyGenerator_correct (small : S.Small) (covers : S.D.n ≤ 2 ^ ((S.bits + 1) * S.digits))
    (fixed : S.fixed = true)
    {rows : List (List (Int × Int))} {entries : List (List Int)}
      (computed : S.D.rows (S.bits + 1) S.digits S.D.generator = some rows)
    (encoded : encodePoints S.F rows.flatten = some entries) :
    (S.multiplyGenerator entries).Correct (interface (⟨S.D, S.F, .multiplyGenerator S.vartime⟩ : Goal)) := by
  refine .plain rfl (by signature Setup.multiplyGenerator) rfl fun s holds ⟨below, model⟩ => ?_
  program_simp [Setup.multiplyGenerator, Decl.whole] at below
  have g := suits.generator (Classical.choice model)
  have ⟨count, right⟩ := Domain.rows_some (Classical.choice model).ring g computed (shift := 0) g.times_one.symm
  have table : IsTable S (point (Classical.choice model).K S.D.generator) (s "table") := fun i inside j below => by
    have ⟨size, multiple⟩ := right i (count ▸ inside)
    have found := flatten_getElem? (size := S.entries) (i := i) below
      (List.forall_mem_iff_forall_getElem.2 fun i inside => (right i inside).1) (count ▸ inside)
    have ⟨within, shows⟩ := encodePoints_some (suits.ring (Classical.choice model)) encoded
      (found.trans (List.getElem?_eq_getElem (size ▸ below)))
    rw [multiple, Nat.zero_add, ← holds.tables _ (.head _) _ within] at shows
    simpa only [IsEntry, Setup.weight, Setup.stride, fixed, ↓reduceIte] using shows
  have base := table 0 (Nat.lt_of_lt_of_le Nat.two_pos small.1) 0 (Nat.two_pow_pos _)
  simp only [IsEntry, Setup.weight, fixed, ↓reduceIte, Nat.mul_zero] at base
  rw [show (2 * (0 : Nat) + 1 : Int) * 2 ^ 0 = 1 from rfl, times, g.times_one] at base
  refine (Fit.windows_runs ⟨suits, small, g⟩ covers rfl (scalar_nonneg holds _ _ (.tail _ (.head _))) below table base (by simp)
    ⟨_, _, rfl, rfl⟩).mono fun _ t _ out => ⟨model, ?_⟩
  program_simp [Setup.multiplyGenerator, Decl.whole]
  exact out

section
variable (model : Nonempty (Model S.D))

omit suits in
private theorem ofPoint_runs (below : number (s "u2" 0) < S.D.n)
    (on : IsPoint S.F (S.D.curve (Classical.choice model).K) (s "point" 0)) :
    Runs P [] c [S.ofPoint] (fun _ t => t "u1" = s "u1" ∧ IsProjective S.F (t "sum" 0)
      ((S.D.curve _).multiple (affineOf S.F (Classical.choice model).K (s "point" 0)) (number (s "u2" 0)).toNat)) v s := by
  refine writes (G := (IsProjective S.F · ((S.D.curve _).multiple (affineOf S.F (Classical.choice model).K (s "point" 0))
    (number (s "u2" 0)).toNat)))
    (fun _ => ?_) fun t wrote sum _ => .done ⟨wrote.get _, sum⟩
  program_simp
  exact ⟨⟨below, model, on⟩, fun _ _ post => post.2⟩

private theorem addGenerator_runs {R : Point (Classical.choice model).K} (below : number (s "u1" 0) < S.D.n)
    (on : (S.D.curve _).Contains R)
    (sum : IsProjective S.F (s "sum" 0) R) :
    Runs P [] c S.addGenerator (fun _ t => IsProjective S.F (t "out" 0)
      ((S.D.curve _).add ((S.D.curve _).multiple (point _ S.D.generator) (number (s "u1" 0)).toNat) R)) v s := by
  refine writes (G := (IsProjective S.F · ((S.D.curve _).multiple (point (Classical.choice model).K S.D.generator)
    (number (s "u1" 0)).toNat)))
    (fun _ => ?_) fun t wrote last _ => ?_
  · program_simp
    exact ⟨⟨below, model⟩, fun _ _ post => post.2⟩
  rw [← wrote.get "sum"] at sum
  exact writes (suits.addComplete ((suits.generator _).contains_multiple (number (s "u1" 0)).toNat) on
    (reads isProjective_iff.1 last)
    (reads isProjective_iff.1 sum)) fun _ _ out _ => .done (isProjective_iff.2 out)

end

private theorem combine_correct : S.combine.Correct (interface (⟨S.D, S.F, .combine⟩ : Goal)) := by
  refine .plain rfl (by signature Setup.combine) rfl fun s _ ⟨first, second, model, on⟩ => ?_
  program_simp [Setup.combine, Decl.whole] at first second on
  refine .step (ofPoint_runs model second on) fun _ t ⟨same, sum⟩ => ?_
  refine (addGenerator_runs suits model (same ▸ first) ((suits.generates on.2.2 nofun).contains_multiple _) sum).mono
    fun _ t _ out => ⟨model, ?_⟩
  program_simp [Setup.combine, Decl.whole]
  exact same ▸ out

private theorem combineSplit_correct {half : Nat} (small : S.Small) (free : S.fixed = false) (both : S.digits = 2 * half)
    (covers : halfBits ≤ (S.bits + 1) * half) : (S.combineSplit half).Correct (interface (⟨S.D, S.F, .combineSplit⟩ : Goal)) := by
  refine .plain rfl (by signature Setup.combineSplit) rfl fun s holds ⟨first, second, split, model, on, endomorphism⟩ => ?_
  program_simp [Setup.combineSplit, Decl.whole] at first second split on
  obtain ⟨odd1, odd2, below1, below2, outer, inner, signs, congruent⟩ := split
  have sign (j) := entry_eq_getD (f := s "negations") (i := 0) (n := 2) (j := j)
    fun j => (holds.fits (words "negations" 2 .input) (by simp [arrays, Setup.combineSplit]) j).1
  rw [signs] at sign
  have wide : (2 : Int) ^ halfBits ≤ 2 ^ ((S.bits + 1) * half) := by exact_mod_cast Nat.pow_le_pow_right Nat.two_pos covers
  have fit : Fit S (affineOf S.F (Classical.choice model).K (s "point" 0)) := ⟨suits, small, suits.generates on.2.2 nofun⟩
  refine .seq (fit.multiples_runs free on.shows) fun _ s₁ ⟨frame₁, table⟩ => ?_
  refine .seq (fit.halves_runs free endomorphism (inner := inner) both
    (congrArg (number <| · 0) (frame₁ "first" (by simp) (by simp)))
    (congrArg (number <| · 0) (frame₁ "second" (by simp) (by simp))) ?_ table
      (frame₁ "negations" (by simp) (by simp) ▸ sign 1 (by decide)))
    fun _ s₂ ⟨frame₂, R, either, sum⟩ => ?_
  · exact List.forall_mem_cons.2 ⟨⟨scalar_nonneg holds _ 3 (by simp [Setup.combineSplit]), Int.lt_of_lt_of_le below1 wide, odd1⟩,
      List.forall_mem_singleton.2 ⟨scalar_nonneg holds _ 3 (by simp [Setup.combineSplit]), Int.lt_of_lt_of_le below2 wide, odd2⟩⟩
  have flag : IsFlag outer (s₂ "negations" 0) := by
    rw [frame₂ _ (by simp), frame₁ _ (by simp) (by simp)]; exact sign 0 (by decide)
  refine writes (suits.projective (P := R) (b := outer) (reads flag.low) (reads sum))
    fun s₃ wrote₃ ⟨_, stands, right, X, Y, Z, same, zero⟩ _ => ?_
  subst same
  refine .comment (writes (suits.third (X := X) (Y := Y) (Z := Z) (reads stands)) fun s₄ wrote₄ z length => ?_)
  rw [show coordinate S.F (s₄ "z" 0) 0 = s₄ "z" 0 from List.ext_getElem (by simp [coordinate, length]) fun j _ h => by
    simp [coordinate, h]] at z
  have frame (name) (h : name ∈ ["u1", "u2", "point"]) : s₄ name = s name := by
    simp only [List.mem_cons, List.not_mem_nil, _root_.or_false] at h
    obtain rfl | rfl | rfl := h <;> rw [wrote₄.get _, wrote₃.get _, frame₂ _ (by simp), frame₁ _ (by simp) (by simp)]
  refine .ask (show S.F.Valid _ from reads z.1) (fun t r _ (post : r = _) cell => ?_) (.inl rfl) (.inl rfl)
  program_simp at post cell ⊢
  refine .declassify (if S.F.value (s₄ "z" 0) = 0 then 1 else 0) (by program_simp [cell, post]; split <;> rfl)
    (by split <;> decide) ?_
  refine .join (fun _ t => t "u1" = s "u1" ∧ IsProjective S.F (t "sum" 0)
    ((S.D.curve _).multiple (affineOf S.F (Classical.choice model).K (s "point" 0)) (number (s "u2" 0)).toNat))
    (fun _ => ?_) (fun passed => .done ⟨reads frame _ (by simp), ?_⟩) (fun _ t ⟨same, sum⟩ => ?_) ⟨trivial, trivial⟩
  · have frame (name) (h : name ∈ ["u1", "u2", "point"]) : s₄.set t "failure" 0 1 name = s name :=
      (Store.set_other (by rintro rfl; simp at h)).trans (frame name h)
    simpa only [frame "u1" (by simp), frame "u2" (by simp), frame "point" (by simp)] using
      ofPoint_runs (s := s₄.set t "failure" 0 1) model (by rwa [frame _ (by simp)]) (by rwa [frame _ (by simp)])
  · have finite : R ≠ .infinity := fun h => passed <| by
      have := (suits.ring (Classical.choice model)).cast_eq_zero.1 (z.2.trans (zero h))
      rw [Layout.value, Int.emod_emod] at this
      program_simp [show S.F.value (s₄ "z" 0) = 0 from this]
    obtain rfl := either.resolve_left finite
    program_simp [wrote₄.get "sum"]
    refine isProjective_iff.2 ⟨_, stands, cast (congrArg (Point.Projective · _) ?_) (right finite)⟩
    rw [fit.signed, ← fit.g.times_natCast,
      Int.toNat_of_nonneg (scalar_nonneg holds "u2" (scalarWords S.D) (by simp [Setup.combineSplit]))]
    refine times_congr (.trans ?_ congruent)
    rw [Int.mul_comm _ (factor inner), factor]
    generalize number (s "first" 0) + _ = x
    cases outer <;> simp
  refine (addGenerator_runs suits model (same ▸ first) (fit.g.contains_multiple _) sum).mono fun _ t _ out => ⟨model, ?_⟩
  program_simp [Setup.combineSplit, Decl.whole]
  exact same ▸ out

omit suits in
theorem build_correct {goal : Goal} {plan : Plan} {P : Program (Callee Goal)} (built : build goal plan = .ok P) :
    P.Correct (interface goal) := by
  obtain ⟨D, F, kind⟩ := goal
  simp only [build] at built
  split at built; · contradiction
  next suits =>
  replace suits := Classical.not_not.1 suits
  split at built; · contradiction
  cases kind <;> simp only at built
  · split at built <;> cases built
    next h => exact multiply_correct (S := ⟨D, F, _, _, _, _⟩) suits h.1 h.2 rfl
  · split at built; · contradiction
    next h =>
    replace h := Classical.not_not.1 h
    split at built <;> cases built
    next found =>
    have ⟨_, computed, encoded⟩ := Option.bind_eq_some_iff.1 found
    exact multiplyGenerator_correct (S := ⟨D, F, _, _, _, _⟩) suits h.1 h.2 rfl computed encoded
  · cases built
    exact combine_correct (S := ⟨D, F, _, _, _, _⟩) suits
  · split at built <;> cases built
    next h => exact combineSplit_correct (S := ⟨D, F, _, _, _, _⟩) suits h.1 rfl rfl h.2

end Limbsmith.Crypto.Program.Weierstrass
