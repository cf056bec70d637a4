import Limbsmith.Proof.Crypto.Edwards.Twisted
/-! A sum of four multiples, in variable time. -/
namespace Limbsmith.Crypto.Program.Edwards
open Edwards25519
open Lean.Grind (IntModule AddCommMonoid)
open Limbsmith.Edwards.Complete
attribute [local irreducible] cellsAt times
variable {F : Layout} {P : Program (Callee Goal)} {c v : Names} {s : Store} {X : Nat → C.Point}

private def Inputs (s t : Store) : Prop := t "points" = s "points" ∧ t "digits" = s "digits" ∧ t "count" = s "count"

private def AreAddends (F : Layout) (X : Nat → C.Point) (count : Nat) (addends : Nat → List Int) : Prop :=
  ∀ m < count, IsAddend F (addends m) ((2 * (m % 4 : Nat) + 1 : Int) • X (m / 4))

private theorem AreAddends.push {count : Nat} {f g : Nat → List Int} (h : AreAddends F X count f)
    (next : IsAddend F (g count) ((2 * (count % 4 : Nat) + 1 : Int) • X (count / 4))) : AreAddends F X (count + 1) (patch f g count 1) := by
  intro m inside
  by_cases last : m = count
  · rwa [patch_inside (by omega), last]
  · rw [patch_outside (by omega)]; exact h m (by omega)

private theorem prepare_runs (modulus : F.prime = p) (given : ∀ k < 2, IsPoint F (s "points" k) (X k)) :
    Runs P [] c [prepare F] (fun _ t => Inputs s t ∧ AreAddends F X 8 (t "addends")) v s := by
  refine .up 2 (fun k _ t => Inputs s t ∧ AreAddends F X (4 * k) (t "addends")) ⟨⟨rfl, rfl, rfl⟩, nofun⟩
    (fun k inside v t ⟨inputs, listed⟩ => ?_) fun _ _ h => .done h
  refine writes (caching_gives modulus (A := X k) (by point_simp [inputs.1]; exact given k inside)) fun _ first => ?_
  refine writes (doubling_gives modulus (A := X k) (by point_simp [inputs.1]; exact given k inside)) fun _ twice => ?_
  point_simp at first twice
  refine .up 3 (fun j _ t => Inputs s t ∧ IsPoint F (t "twice" 0) (X k + X k) ∧ AreAddends F X (4 * k + j + 1) (t "addends")) ?_
    (fun j below v t ⟨inputs, twice, listed⟩ => ?_) fun _ _ h => .done ⟨h.1, h.2.2⟩
  · point_simp [Inputs]
    refine ⟨inputs, twice, listed.push ?_⟩
    rwa [show (2 * (4 * k % 4 : Nat) + 1 : Int) = 1 by omega, show 4 * k / 4 = k by omega, IntModule.one_zsmul]
  have last := listed (4 * k + j) (by omega)
  rw [show (4 * k + j) % 4 = j by omega, show (4 * k + j) / 4 = k by omega] at last
  refine writes (adding_gives modulus (negate := false) (by point_simp; exact twice) (by point_simp; exact last) rfl) fun _ sum => ?_
  point_simp [Bool.false_eq_true] at sum
  refine writes (caching_gives modulus (by point_simp; exact sum)) fun _ next => .done ?_
  point_simp [Inputs] at next ⊢
  refine ⟨inputs, twice, AreAddends.push (count := 4 * k + j + 1) listed ?_⟩
  rw [show (2 * ((4 * k + j + 1) % 4 : Nat) + 1 : Int) = 1 + 1 + (2 * j + 1) by omega, show (4 * k + j + 1) / 4 = k by omega,
    IntModule.add_zsmul, IntModule.add_zsmul 1, IntModule.one_zsmul]
  exact next

private theorem addDigits_runs {f : Formula} {name : String} {access : Access} {coordinates first size i : Nat} {A : C.Point}
    {e : Nat → Int} (Entry : List Int → C.Point → Prop) (apart : ¬name = "out") (small : i < 256 ∧ first ≤ 2 ∧ size ≤ 64) (round : c "i" = i)
    (params : (f.contract (.scalar F)).params = sumParams F coordinates)
    (adds : ∀ {x A B} {negate : Bool}, IsPoint F (x 1) A → Entry (x 2) B → x 3 = [if negate then 1 else 0] →
      Gives (f.contract (.scalar F)) x (IsPoint F · (A + if negate then -B else B)))
    (listed : ∀ k < 2, ∀ j < size, Entry (s name (k * size + j)) ((2 * (j : Nat) + 1 : Int) • X (first + k)))
    (cells : ∀ k < 2, ∃ code : Nat, code ≤ 2 * size ∧ s "digits" (4 * i + (first + k)) = [(code : Int)] ∧ e (first + k) = digit code)
    (point : IsPoint F (s "out" 0) A) :
    Runs P [] c [addDigits F f (points F name (2 * size) access coordinates) first size] (fun _ t => (∀ other, ¬other = "out" → t other = s other) ∧
      IsPoint F (t "out" 0) (A + e first • X first + e (first + 1) • X (first + 1))) v s := by
  refine .up 2 (fun k _ t => (∀ other, ¬other = "out" → t other = s other) ∧
    IsPoint F (t "out" 0) (k.rec A fun k sum => sum + e (first + k) • X (first + k))) ⟨fun _ _ => rfl, point⟩
    (fun k inside v t ⟨same, point⟩ => ?_) fun _ _ h => .done h
  obtain ⟨code, bounded, cell, value⟩ := cells k inside
  have room : k * size + size ≤ 2 * size := Nat.succ_mul .. ▸ Nat.mul_le_mul_right size inside
  refine .declassify code (by point_simp [round, same "digits" (by decide), cell]) (by omega) (.branch (fun zero => ?_) fun other => ?_)
  · point_simp at zero
    refine .done (.done ⟨same, ?_⟩)
    simp only [value, zero, show digit (0 : Nat) = 0 from rfl, IntModule.zero_zsmul, AddCommMonoid.add_zero]
    exact point
  point_simp at other
  refine writes (adds (negate := code % 2 = 0) (by point_simp; exact point)
    (by point_simp [same name apart]; exact listed k inside ((code - 1) / 2) (by omega))
    (by point_simp; congr 1; split <;> omega)) (fun u sum => .done (.done ?_))
    (by program_safe [Callable.interface, Formula.Storage.scalar, apart]) (by program_safe [Callable.interface, params])
  point_simp at sum ⊢
  refine ⟨fun other apart => (Store.set_other apart).trans (same other apart), ?_⟩
  rw [value, digit]
  split at sum
  · rwa [if_neg (by omega), show (1 - code : Int) = -(2 * ((code - 1) / 2 : Nat) + 1) by omega, IntModule.neg_zsmul]
  · rwa [if_pos (by omega), show (code : Int) = 2 * ((code - 1) / 2 : Nat) + 1 by omega]

theorem straus_correct {table neutral : List (List Int)} (modulus : F.prime = p) (listed : AreMultiples F 128 64 2 table)
    (first : ∃ entry, neutral[0]? = some entry ∧ IsPoint F entry (0 : C.Point)) : (straus F table neutral).Correct (interface (Goal.combination F)) := by
  refine Correct.plain rfl (by simp [straus, interface, Goal.contract, Place.extent, Public.value]) rfl
    fun s holds ⟨given, bounded, count, few, cell⟩ => ?_
  have entry (k) (inside : k < 2) : pointAt F (cellsAt (s "points") 0 2) k = s "points" k :=
    (cellsAt_entry (fun j => entry_length holds (operands F) j (by simp [straus, arrays])) inside).trans (by rw [Nat.zero_add])
  have operand (k) (inside : k < 2) : ∃ A : C.Point, IsPoint F (s "points" k) A :=
    have ⟨_, on, completed⟩ := given k inside
    on.is.imp fun _ => (entry k inside ▸ completed).isPoint modulus
  obtain ⟨A, hA⟩ := operand 0 (by decide)
  obtain ⟨B, hB⟩ := operand 1 (by decide)
  change ∀ j < 1024, (cellsAt (s "digits") 0 1024).getD j 0 ≤ _ at bounded
  have bytes (j) (inside : j < 1024) : ∃ code : Nat, s "digits" j = [(code : Int)] ∧ (cellsAt (s "digits") 0 1024).getD j 0 = code := by
    have fits := holds.fits codes (by simp [straus, arrays])
    have cell := entry_eq_getD (f := s "digits") (i := 0) (fun j => (fits j).1) inside
    rw [Nat.zero_add] at cell
    obtain ⟨code, same⟩ := Int.eq_ofNat_of_zero_le ((fits j).2 ((cellsAt (s "digits") 0 1024).getD j 0) (by rw [cell]; exact .head _)).1
    exact ⟨code, same ▸ cell, same⟩
  let X : Nat → C.Point | 0 => A | 1 => B | k + 2 => (2 ^ (128 * k) : Int) • G
  refine .mono (R := fun _ t => IsPoint F (t "out" 0) (combine X fun k => scalar (cellsAt (s "digits") 0 1024) k count)) ?_
    fun _ t _ h P Q n hP hQ same => ?_
  rotate_left
  · obtain rfl : count = n := Int.natCast_inj.1 (List.cons_eq_cons.1 (cell.symm.trans same)).1
    refine (cellsAt_one (f := t "out") ▸ h).completed modulus (.add (.add (.times (hA.is modulus (entry 0 (by decide) ▸ hP)) _)
      (.times (hB.is modulus (entry 1 (by decide) ▸ hQ)) _)) (cast (congrArg _ ?_) (base_is.times _)))
    rw [IntModule.add_zsmul, IntModule.mul_zsmul]
    exact congrArg (_ • · + _) (IntModule.one_zsmul G).symm
  replace cell : s "count" 0 = [(count : Int)] := cellsAt_one.symm.trans cell
  generalize cellsAt (s "digits") 0 1024 = all at bounded bytes
  clear given entry operand
  refine .comment (.step (prepare_runs (X := X) modulus fun | 0, _ => hA | 1, _ => hB) fun _ t ⟨inputs, addends⟩ => ?_)
  refine .comment (.holds fun holds => .copy fun u _ same => .declassify count (by point_simp [inputs.2.2, cell]) (by omega) ?_)
  have start := table_entry holds (table := ⟨_, _, neutral⟩) (.tail _ (.head _)) first
  refine .down count (fun i _ t => t "digits" = s "digits" ∧ AreAddends F X 8 (t "addends") ∧
    IsPoint F (t "out" 0) (combine X fun k => scalar all k (count - i) i)) ?_ (fun i inside _ t ⟨digits, addends, point⟩ => ?_) fun _ _ h => .done h.2.2
  · point_simp at same start ⊢
    refine ⟨inputs.2.1, addends, ?_⟩
    simpa only [same, combine, Nat.sub_self, scalar, IntModule.zero_zsmul, AddCommMonoid.add_zero] using start
  have cells (first size : Nat) (lanes : first = 0 ∧ size = 4 ∨ first = 2 ∧ size = 64) (k) (below : k < 2) : ∃ code : Nat, code ≤ 2 * size ∧
      s "digits" (4 * i + (first + k)) = [(code : Int)] ∧ digit (all.getD (4 * i + (first + k)) 0) = digit code := by
    obtain ⟨code, cell, same⟩ := bytes (4 * i + (first + k)) (by omega)
    have := bounded (4 * i + (first + k)) (by omega)
    exact ⟨code, by split at this <;> omega, cell, congrArg _ same⟩
  clear bounded bytes start same holds hA hB cell inputs
  generalize before : (combine X fun k => scalar all k (count - (i + 1)) (i + 1)) = S at point
  refine writes (doubling_gives modulus (A := S) (by point_simp; exact point)) fun u twice => ?_
  point_simp at twice
  refine .step (addDigits_runs (size := 4) (i := i) (X := X) (A := S + S) (e := fun k => digit (all.getD (4 * i + k) 0)) (IsAddend F)
    (by decide) (by omega) rfl adding_params (adding_gives modulus) (fun k _ j _ => ?_)
    (by point_simp [digits]; simpa only [Nat.zero_add] using cells 0 4 (by decide))
    (by point_simp; exact twice)) fun _ w ⟨same, point⟩ => .holds fun holds => ?_
  · have := addends (k * 4 + j) (by omega)
    point_simp
    rwa [show (k * 4 + j) % 4 = j by omega, show (k * 4 + j) / 4 = k by omega] at this
  have digits : w "digits" = s "digits" := by point_simp [same "digits" (by decide), digits]
  refine .mono (addDigits_runs (size := 64) (i := i) (X := X) (e := fun k => digit (all.getD (4 * i + k) 0)) (IsStored F) (by decide) (by omega) rfl
    addingStored_params (addingStored_gives modulus) (fun k below j inside => ?_) (digits ▸ cells 2 64 (by decide)) point)
    fun _ t _ ⟨kept, point⟩ => ⟨(kept _ (by decide)).trans digits, ?_, ?_⟩
  · rw [Nat.add_comm 2 k]
    exact table_entry holds (table := ⟨_, _, table⟩) (.head _) (listed k below j inside)
  · point_simp [kept "addends" (by decide), same "addends" (by decide), addends]
  · rw [show count - i = count - (i + 1) + 1 by omega]
    simp only [scalar]
    rw [← combine_round, before]
    refine cast (congrArg _ ?_) point
    simp only [combine, AddCommMonoid.add_assoc, Nat.reduceAdd]

end Limbsmith.Crypto.Program.Edwards
