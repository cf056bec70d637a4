import Limbsmith.Proof.Routine
import Limbsmith.Theory.Euler
/-! Rules for the calls that compute with elements. Each finds its arguments' values by itself, in the store or among
the hypotheses. -/
namespace Limbsmith
variable {F : Layout} {cells : List Int} {x y : Int}

theorem Congruent.emod (x : Int) (p : Nat) : x % p ≡ x [mod p] := emod_iff.2 (Int.emod_emod ..)

theorem Congruent.emod_one {p : Nat} (h : x ≡ 1 [mod p]) (large : 2 ≤ p) : x % p = 1 :=
  (emod_iff.1 h).trans (Int.emod_eq_of_lt (by omega) (by omega))

theorem Layout.value_emod (F : Layout) (cells : List Int) : F.value cells % F.prime = F.value cells := Int.emod_emod ..

theorem Layout.Valid.holds (h : F.Valid cells) : F.Holds cells (F.value cells) := ⟨h, (F.value_emod _).symm⟩

theorem Layout.Holds.value (h : F.Holds cells x) : F.value cells ≡ x [mod F.prime] := h.2 ▸ .emod ..

theorem Layout.Holds.congr (h : F.Holds cells x) (same : x ≡ y [mod F.prime]) : F.Holds cells y :=
  ⟨h.1, h.2.trans (Congruent.emod_iff.1 same)⟩

theorem Layout.encodes_holds {values : List Nat} (h : F.encodes values) {value : Nat} (mem : value ∈ values) :
    F.Holds (F.encode value) value :=
  (of_decide_eq_true (List.all_eq_true.1 h value mem) :)

namespace Routine

/-- The outcome of a call that gives an element. -/
structure Written (F : Layout) (x : Int) where
  junk : Store
  cells : List Int
  holds : F.Holds cells x
  length : cells.length = F.limbs.length

/-- The outcome of a call that answers a question. -/
structure Answer (question : Prop) where
  junk : Store
  value : Int
  tells : value = 1 ∧ question ∨ value = 0 ∧ ¬question

macro "look_up" : tactic => `(tactic| (routine_simp <;> first | exact Written.holds _ | assumption))

namespace Runs
variable {n rounds round : Nat} {goal : Store → Prop} {s : Store} {rest : List Statement} {dst a b c : Place}

local notation "Then " s => Runs F n rounds round rest goal s
local notation:max "⟦" a "⟧" => Place.slot rounds round a

theorem zero (next : ∀ w : Written F 0, Then s.write w.junk ⟦dst⟧ w.cells) :
    Runs F n rounds round (operate .zero [dst] :: rest) goal s :=
  .call trivial fun _ _ junk post fits => next ⟨junk, _, post, (fits.1 nofun).1⟩

theorem one (next : ∀ w : Written F 1, Then s.write w.junk ⟦dst⟧ w.cells) :
    Runs F n rounds round (operate .one [dst] :: rest) goal s :=
  .call trivial fun _ _ junk post fits => next ⟨junk, _, post, (fits.1 nofun).1⟩

theorem mul (next : ∀ w : Written F (x * y), Then s.write w.junk ⟦dst⟧ w.cells)
    (ha : F.Holds (s ⟦a⟧) x := by look_up) (hb : F.Holds (s ⟦b⟧) y := by look_up) :
    Runs F n rounds round (operate .mul [dst, a, b] :: rest) goal s :=
  .call ⟨ha.1, hb.1⟩ fun _ _ junk post fits =>
    next ⟨junk, _, Layout.Holds.congr post (ha.value.mul hb.value), (fits.1 nofun).1⟩

theorem square (next : ∀ w : Written F (x * x), Then s.write w.junk ⟦dst⟧ w.cells)
    (ha : F.Holds (s ⟦a⟧) x := by look_up) : Runs F n rounds round (operate .square [dst, a] :: rest) goal s :=
  .call ha.1 fun _ _ junk post fits => next ⟨junk, _, Layout.Holds.congr post (ha.value.mul ha.value), (fits.1 nofun).1⟩

theorem neg (next : ∀ w : Written F (-x), Then s.write w.junk ⟦dst⟧ w.cells)
    (ha : F.Holds (s ⟦a⟧) x := by look_up) : Runs F n rounds round (operate .neg [dst, a] :: rest) goal s :=
  have : -F.value (s ⟦a⟧) ≡ -x [mod F.prime] := by simpa using (Congruent.refl (-1)).mul ha.value
  .call ha.1 fun _ _ junk post fits => next ⟨junk, _, Layout.Holds.congr post this, (fits.1 nofun).1⟩

theorem fixedPower {e : Nat} (next : ∀ w : Written F (x ^ e), Then s.write w.junk ⟦dst⟧ w.cells)
    (ha : F.Holds (s ⟦a⟧) x := by look_up) :
    Runs F n rounds round (invoke (.fixedPower e) [dst, a] :: rest) goal s :=
  .call ha.1 fun _ _ junk post fits => next ⟨junk, _, Layout.Holds.congr post (ha.value.pow e), (fits.1 nofun).1⟩

theorem select {question : Prop} (answer : Answer question)
    (next : ∀ w : Written F (if answer.value = 1 then x else y), Then s.write w.junk ⟦dst⟧ w.cells)
    (hc : s ⟦c⟧ = [answer.value] := by routine_simp)
    (ha : F.Holds (s ⟦a⟧) x := by look_up) (hb : F.Holds (s ⟦b⟧) y := by look_up) :
    Runs F n rounds round (operate .select [dst, c, a, b] :: rest) goal s := by
  have bit : IsBit (s ⟦c⟧) := by have := answer.tells; grind [IsBit]
  refine .call ⟨bit, ha.1, hb.1⟩ fun _ _ junk post fits => next ⟨junk, _, Layout.Holds.congr post ?_, (fits.1 nofun).1⟩
  show F.value (if s ⟦c⟧ = [1] then s ⟦a⟧ else s ⟦b⟧) ≡ _ [mod F.prime]
  by_cases yes : answer.value = 1 <;> simp [hc, yes, ha.value, hb.value]

theorem equal (next : ∀ r : Answer (x ≡ y [mod F.prime]), Then s.write r.junk ⟦dst⟧ [r.value])
    (ha : F.Holds (s ⟦a⟧) x := by look_up) (hb : F.Holds (s ⟦b⟧) y := by look_up) :
    Runs F n rounds round (operate .equal [a, b] (some dst) :: rest) goal s := by
  refine .call ⟨ha.1, hb.1⟩ fun _ r junk post _ => next ⟨junk, r, ?_⟩
  have post : r = if F.value (s ⟦a⟧) = F.value (s ⟦b⟧) then 1 else 0 := post
  rw [Congruent.emod_iff, ← ha.2, ← hb.2]
  omega

theorem isZero (next : ∀ r : Answer (x % F.prime = 0), Then s.write r.junk ⟦dst⟧ [r.value])
    (ha : F.Holds (s ⟦a⟧) x := by look_up) :
    Runs F n rounds round (operate .isZero [a] (some dst) :: rest) goal s := by
  refine .call ha.1 fun _ r junk post _ => next ⟨junk, r, ?_⟩
  have post : r = if F.value (s ⟦a⟧) = 0 then 1 else 0 := post
  rw [← ha.2]
  omega

theorem isOdd (next : ∀ r : Answer (x % F.prime % 2 = 1), Then s.write r.junk ⟦dst⟧ [r.value])
    (ha : F.Holds (s ⟦a⟧) x := by look_up) :
    Runs F n rounds round (invoke .isOdd [a] (some dst) :: rest) goal s := by
  refine .call ha.1 fun _ r junk post _ => next ⟨junk, r, ?_⟩
  have post : r = F.value (s ⟦a⟧) % 2 := post
  rw [← ha.2]
  omega

theorem isSquare (next : ∀ r : Answer (IsSquare x F.prime), Then s.write r.junk ⟦dst⟧ [r.value])
    (ha : F.Holds (s ⟦a⟧) x := by look_up) :
    Runs F n rounds round (invoke .isSquare [a] (some dst) :: rest) goal s := by
  refine .call ha.1 fun _ r junk post _ => next ⟨junk, r, ?_⟩
  have same : IsSquare x F.prime ↔ IsSquare (F.value (s ⟦a⟧)) F.prime := by simp [IsSquare, ha.2]
  exact propext same ▸ post

theorem inverseRoot
    (next : ∀ root, (x % F.prime ≠ 0 → IsSquare x F.prime → root * root * x ≡ 1 [mod F.prime]) →
      ∀ w : Written F root, Then s.write w.junk ⟦dst⟧ w.cells)
    (ha : F.Holds (s ⟦a⟧) x := by look_up) :
    Runs F n rounds round (invoke .inverseRoot [dst, a] :: rest) goal s := by
  refine .call ha.1 fun y _ junk ⟨valid, root⟩ fits =>
    next _ (fun unit square => ?_) ⟨junk, _, valid.holds, (fits.1 nofun).1⟩
  have root : F.value (y 0) * F.value (y 0) * F.value (s ⟦a⟧) % F.prime = 1 :=
    root (show F.value (s ⟦a⟧) ≠ 0 from ha.2 ▸ unit) (show IsSquare (F.value (s ⟦a⟧)) _ by simpa [IsSquare, ha.2])
  exact ((Congruent.refl _).mul ha.value.symm).trans ((Congruent.emod ..).symm.trans (.of_eq root))

/-- Squares an element in place, once in each round. -/
theorem squareLoop {count : Count} {var : Var} {i : Nat} {junk : Store}
    (next : ∀ junk cells, F.Holds cells (x ^ 2 ^ count.value n) → Then s.write junk (var, i) cells)
    (h : F.Holds cells x) :
    Runs F n rounds round (.loop count [operate .square [⟨var, .fixed i⟩, ⟨var, .fixed i⟩]] :: rest) goal
      (s.write junk (var, i) cells) := by
  refine .loop (fun k t => ∃ junk cells, F.Holds cells (x ^ 2 ^ k) ∧ t = s.write junk (var, i) cells)
    ⟨junk, cells, by simpa [Int.pow_one] using h, rfl⟩ ?_ fun _ ⟨junk, cells, h, same⟩ => same ▸ next junk cells h
  rintro k _ _ ⟨junk, cells, h, rfl⟩
  refine .square fun w => .done ⟨w.junk, w.cells, ?_, Store.write_write ..⟩
  rw [Nat.pow_succ, Nat.mul_two, Int.pow_add]
  exact w.holds

theorem squarings {var : Var} {i times : Nat}
    (next : ∀ junk cells, F.Holds cells (x ^ 2 ^ times) → Then s.write junk (var, i) cells)
    (ha : F.Holds (s ⟦a⟧) x := by look_up) :
    Runs F n rounds round (Routine.squarings ⟨var, .fixed i⟩ a times ++ rest) goal s := by
  match times with
  | 0 => exact .copy fun junk => next junk _ (by simpa [Int.pow_one] using ha)
  | 1 => exact .square (fun w => next w.junk _ (by simpa [Int.pow_succ] using w.holds)) ha
  | 2 =>
    refine .square (fun w => ?_) ha
    refine .square fun w' => ?_
    exact (Store.write_write ..).symm ▸ next w'.junk _ (by simpa [Int.pow_succ, Int.mul_assoc] using w'.holds)
  | k + 3 =>
    refine .square (fun w => .squareLoop (fun junk cells h => next junk cells ?_) w.holds) ha
    rwa [Nat.pow_succ, Nat.mul_two, Int.pow_add, ← Int.mul_pow]

end Runs
end Routine
end Limbsmith
