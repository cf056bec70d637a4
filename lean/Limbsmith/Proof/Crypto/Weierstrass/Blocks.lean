import Limbsmith.Proof.Crypto.Weierstrass.Calls
import Limbsmith.Proof.Crypto.Weierstrass.Digits
/-! What each part of a multiplication does to multiples of one point `B`. -/
namespace Limbsmith.Crypto.Program.Weierstrass
open Limbsmith.Weierstrass Shipped Curve Words
variable {S : Setup} {M : Model S.D} {B R : Point M.K} {P : Program (Callee Goal)} {c v : Names} {s₀ s t : Store}
  {Q : Names → Store → Prop} {rest : Block} {a b d : Int} {n : Nat} {i : Public} {negate : Bool}

/-- Proves a claim on an argument from the same claim on the store. -/
scoped macro "reads " h:term : term => `(by program_simp; exact $h)

abbrev times (B : Point M.K) (a : Int) : Point M.K := (S.D.curve M.K).times S.D.n B a

structure Fit (S : Setup) {M : Model S.D} (B : Point M.K) : Prop where
  suits : Suits S.D S.F
  small : S.Small
  g : Generates (S.D.curve M.K) S.D.n B

def Setup.weight (S : Setup) (i : Nat) : Nat := if S.fixed then (S.bits + 1) * i else 0

/-- What the doublings of a round multiply by. -/
def Setup.radix (S : Setup) : Nat := if S.fixed then 1 else 2 ^ (S.bits + 1)

/-- The doublings, or with a fixed base the step to the next row, make room for a digit. -/
theorem Setup.radix_mul (S : Setup) (a : Int) (n : Nat) :
    S.radix * (a * 2 ^ S.weight (n + 1)) = 2 ^ (S.bits + 1) * a * 2 ^ S.weight n := by
  unfold radix weight
  split
  · rw [Int.natCast_one, Int.one_mul, Nat.mul_succ, Int.pow_add, ← Int.mul_assoc, Int.mul_comm, ← Int.mul_assoc]
  · rw [Int.natCast_pow, Int.mul_assoc]; rfl

def IsEntry (S : Setup) {M : Model S.D} (R : Point M.K) : List Int → Prop := Shows S.F (if S.fixed then R.Affine else R.Jacobian)

def IsTable (S : Setup) {M : Model S.D} (B : Point M.K) (table : Nat → List Int) : Prop :=
  ∀ i < S.digits, ∀ j < S.entries, IsEntry S (times B ((2 * j + 1) * 2 ^ S.weight i)) (table (S.stride * i + j))

def IsDigit (S : Setup) (d : Int) (index sign : List Int) : Prop :=
  IsFlag (d < 0) sign ∧ ∃ j < S.entries, index = [(j : Int)] ∧ 2 * j + 1 = d.natAbs

/-- Only the three working points have changed. -/
def Keeps (s t : Store) : Prop := ∀ name, name ≠ "sum" → name ≠ "entry" → name ≠ "last" → t name = s name

theorem Keeps.refl : Keeps s s := fun _ _ _ _ => rfl

theorem Keeps.get (h : Keeps s t) (name : String) (other : name ≠ "sum" ∧ name ≠ "entry" ∧ name ≠ "last" := by simp) :
    t name = s name := h name other.1 other.2.1 other.2.2

theorem Keeps.wrote {name : String} (h : Keeps s₀ s) (wrote : Wrote name s t)
    (working : name = "sum" ∨ name = "entry" ∨ name = "last" := by simp) : Keeps s₀ t := fun other x y z =>
  (wrote other (by obtain rfl | rfl | rfl := working <;> assumption)).trans (h other x y z)

/-- The expression is `n`, whatever the variables are. -/
def Is (c : Names) (i : Public) (n : Nat) : Prop := (∀ v, i.value ⟨[], c, v⟩ = n) ∧ ∀ v, i.Safe ⟨[], c, v⟩

theorem Is.lit : Is c (.lit n) n := ⟨fun _ => rfl, fun _ => trivial⟩

theorem Is.counter {name : String} : Is (c.set name n) (.counter name) n := ⟨fun _ => if_pos rfl, fun _ => trivial⟩

theorem Is.add {j : Public} {m : Nat} (left : Is c i n) (right : Is c j m) (small : n + m < 2 ^ 32) : Is c (i + j) (n + m) :=
  ⟨fun v => by rw [← left.1 v, ← right.1 v]; rfl, fun v => ⟨left.2 v, right.2 v, by rw [left.1, right.1]; exact small⟩⟩

theorem copies {name other : String} {F : Layout} {x y : Nat}
    (next : ∀ t, Wrote name s t → t name 0 = s other 0 → Runs P [] c rest Q v t) :
    Runs P [] c (.copy (points F name x) (points F other y) :: rest) Q v s := by
  refine .copy (fun t _ same => next (s.set t name 0 1) (fun _ => Store.set_other) ?_) (.inl rfl) (.inl rfl)
  program_simp at same ⊢
  exact same

theorem recodes {size offset count : Nat} {name : String}
    (next : ∀ t : Store, (∀ name, name ≠ "indices" → name ≠ "signs" → t name = s name) →
      (∀ j < offset, t "indices" j = s "indices" j ∧ t "signs" j = s "signs" j) →
      (∀ j < count, IsDigit S (oddDigit (S.bits + 1) count (number (s name 0)) j) (t "indices" (offset + j))
        (t "signs" (offset + j))) →
      Runs P [] c rest Q v t) :
    Runs P [] c (.call (.task (.words (.oddDigits size (S.bits + 1) count))) [.output (S.indices.at (.lit offset) (.lit count)),
      .output (S.signs.at (.lit offset) (.lit count)), .input (scalar name size)] :: rest) Q v s := by
  refine .accepted fun ⟨allowed, _⟩ => .call trivial (fun t _ holds post => next _ ?_ ?_ fun j inside => ?_) (.inl rfl) (.inl rfl)
  · intro _ _ _; program_simp
  · intro _ _; program_simp
  have ⟨sign, index⟩ := post j inside
  have indices := entry_eq_getD (i := offset) (fun j => (holds.fits _ (allowed.1 _ List.mem_cons_self) j).1) inside
  have signs := entry_eq_getD (i := offset) (fun j => (holds.fits _ (allowed.1 _ (.tail _ List.mem_cons_self)) j).1) inside
  program_simp at sign index ⊢
  have := (oddDigit_bounds S.bits count (number (s name 0)) j).2
  generalize oddDigit _ _ _ _ = d at sign index this
  change t "indices" _ = [(cellsAt (t "indices") _ _).getD _ _] at indices
  change t "signs" _ = [(cellsAt (t "signs") _ _).getD _ _] at signs
  rw [indices, signs, sign]
  exact ⟨by simp only [IsFlag, decide_eq_true_eq], d.natAbs / 2, by rw [Setup.entries]; omega,
    congrArg ([·]) (by omega), by omega⟩

theorem widen_runs (suits : Suits S.D S.F) (keeps : Keeps s₀ s) (entry : IsEntry S R (s "entry" 0)) :
    Runs P [] c S.widen (fun _ t => Keeps s₀ t ∧ t "sum" = s "sum" ∧ Shows S.F R.Jacobian (t "last" 0)) v s := by
  unfold Setup.widen IsEntry at *
  split <;> rename_i fixed
  · rw [if_pos fixed] at entry
    exact writes (suits.lift (P := R) (reads entry)) fun t wrote last _ => .done ⟨keeps.wrote wrote, wrote.get _, last⟩
  · rw [if_neg fixed] at entry
    exact copies fun t wrote last => .done ⟨keeps.wrote wrote, wrote.get _, last ▸ entry⟩

namespace Fit
variable (fit : Fit S B)
include fit

theorem signed : (times B a).signed negate = times B (if negate then -a else a) := by
  cases negate
  · rfl
  · exact fit.g.times_neg a

theorem finite (nonzero : a ≠ 0) (small : a.natAbs < S.D.n) (shift : Nat) : times B (a * 2 ^ shift) ≠ .infinity :=
  mt fit.g.times_eq_infinity.1 (fit.g.not_dvd nonzero small shift)

/-- Small multiples that differ are no exception. -/
theorem incomplete (apart : a ≠ 0 ∧ b ≠ 0 ∧ a ≠ b ∧ a.natAbs + b.natAbs < S.D.n) (shift : Nat) :
    (S.D.curve M.K).incomplete (times B (a * 2 ^ shift)) (times B (b * 2 ^ shift)) =
      (S.D.curve M.K).add (times B (a * 2 ^ shift)) (times B (b * 2 ^ shift)) := by
  refine if_neg ?_
  rintro (h | h | h)
  · exact fit.finite apart.1 (by omega) shift h
  · exact fit.finite apart.2.1 (by omega) shift h
  · exact fit.g.not_dvd (a := a - b) (by omega) (by omega) shift (Int.sub_mul .. ▸ fit.g.dvd_of_times_eq h)

private theorem fetch_copies {j : Nat} (position : Is c i n) (inside : n < S.digits) (cell : s "indices" n = [(j : Int)])
    (below : j < S.entries) :
    Runs P [] c (S.fetch i) (fun _ t => Wrote "entry" s t ∧ t "entry" 0 = s "table" (S.stride * n + j)) v s := by
  have ⟨value, safe⟩ := position
  have : S.stride * n + S.entries ≤ S.length := Nat.add_le_add_right (Nat.mul_le_mul_left _ (by omega)) _
  have := fit.small.2.2.1
  unfold Setup.fetch
  split
  · refine .declassify j (by program_simp [value]; exact cell) (by omega) ?_ (by program_safe [value, safe])
    refine .copy (fun t _ same => .done ⟨fun _ => Store.set_other, ?_⟩) (by program_safe [value, safe]) (.inl rfl)
    program_simp [value] at same ⊢
    exact same
  · refine .accepted fun ⟨allowed, _⟩ => .holds fun holds => ?_
    refine writes (G := (· = s "table" (S.stride * n + j))) (fun _ => ?_) (fun t wrote same _ => .done ⟨wrote, same⟩)
      (by dsimp only; program_safe [value, safe])
    have sizes (j) : (s "table" j).length = S.coordinates * S.F.limbs.length :=
      (holds.fits _ (allowed.1 _ (.tail _ List.mem_cons_self)) j).1
    program_simp [value, cell]
    exact ⟨⟨j, rfl, by omega⟩, fun y _ post => (post j rfl).trans ((if_pos (Nat.zero_le j)).trans (cellsAt_entry sizes below))⟩

theorem fetch_runs (keeps : Keeps s₀ s) (table : IsTable S B (s₀ "table")) (position : Is c i n) (inside : n < S.digits)
    (digit : IsDigit S d (s₀ "indices" n) (s₀ "signs" n)) :
    Runs P [] c (S.fetch i) (fun _ t => Keeps s₀ t ∧ t "sum" = s "sum" ∧
      IsEntry S (times B (d.natAbs * 2 ^ S.weight n)) (t "entry" 0)) v s := by
  obtain ⟨-, j, below, cell, magnitude⟩ := digit
  refine (fit.fetch_copies position inside (keeps.get "indices" ▸ cell) below).mono fun _ t _ ⟨wrote, same⟩ => ?_
  refine ⟨keeps.wrote wrote, wrote.get _, ?_⟩
  rw [same, keeps.get "table", ← magnitude]
  exact table n inside j below

theorem shift_runs (keeps : Keeps s₀ s) (on : (S.D.curve M.K).Contains R) (sum : Shows S.F R.Jacobian (s "sum" 0)) :
    Runs P [] c S.shift (fun _ t => Keeps s₀ t ∧ Shows S.F ((S.D.curve M.K).multiple R S.radix).Jacobian (t "sum" 0)) v s := by
  rw [← multiple_one (E := S.D.curve M.K) (P := R)] at sum
  unfold Setup.shift Setup.radix
  split
  · exact .done ⟨keeps, sum⟩
  refine .up (S.bits + 1) (fun j _ t => Keeps s₀ t ∧ Shows S.F ((S.D.curve M.K).multiple R (2 ^ j)).Jacobian (t "sum" 0))
    ⟨keeps, sum⟩ (fun j _ _ s ⟨keeps, sum⟩ => ?_) fun _ _ h => .done h
  refine writes (fit.suits.double (fit.g.lawful.contains_multiple on (2 ^ j)) (reads sum)) fun t wrote sum _ => ?_
  exact .done ⟨keeps.wrote wrote, fit.g.lawful.multiple_two_pow on j ▸ sum⟩

/-- The generic round, with each digit at its weight. -/
theorem round (a d : Int) (n : Nat) :
    (S.D.curve M.K).add ((S.D.curve M.K).multiple (times B (a * 2 ^ S.weight (n + 1))) S.radix) (times B (d * 2 ^ S.weight n)) =
      times B ((2 ^ (S.bits + 1) * a + d) * 2 ^ S.weight n) := by
  rw [fit.g.round, S.radix_mul, ← Int.add_mul]

theorem shifted (a : Int) (n : Nat) : (S.D.curve M.K).multiple (times B (a * 2 ^ S.weight (n + 1))) S.radix =
    times B (2 ^ (S.bits + 1) * a * 2 ^ S.weight n) := by rw [fit.g.multiple_times, S.radix_mul]

omit fit in
theorem _root_.Limbsmith.Crypto.Program.Weierstrass.signed_natAbs (d x : Int) :
    (if decide (d < 0) then -(d.natAbs * x) else d.natAbs * x) = d * x := by
  rw [← Int.neg_mul]
  split <;> rename_i h <;> rw [decide_eq_true_eq] at h <;> congr 1 <;> omega

theorem add_runs (keeps : Keeps s₀ s) (position : Is c i n) (inside : n < S.digits) (sign : IsFlag (d < 0) (s₀ "signs" n))
    (on : (S.D.curve M.K).Contains R) (sum : Shows S.F R.Jacobian (s "sum" 0))
    (entry : IsEntry S (times B (d.natAbs * b)) (s "entry" 0)) :
    Runs P [] c [S.add i] (fun _ t => Keeps s₀ t ∧
      Shows S.F ((S.D.curve M.K).incomplete R (times B (d * b))).Jacobian (t "sum" 0)) v s := by
  have ⟨value, safe⟩ := position
  refine writes ?_ (fun t wrote sum _ => .done ⟨keeps.wrote wrote, sum⟩)
    (by dsimp only; program_safe [value, safe, Callable.interface, formula, Formula.Storage.scalar])
  rw [← signed_natAbs d b, ← fit.signed]
  program_simp [value, keeps.get "signs"]
  unfold IsEntry at entry
  split <;> rename_i fixed
  · exact fit.suits.addAffine on (fit.g.contains _) sign.low sum (by rwa [if_pos fixed] at entry)
  · exact fit.suits.add on (fit.g.contains _) sign.low sum (by rwa [if_neg fixed] at entry)

theorem multiples_runs (free : S.fixed = false) (point : Shows S.F B.Affine (s "point" 0)) :
    Runs P [] c S.multiples (fun _ t => (∀ name, name ≠ "table" → name ≠ "last" → t name = s name) ∧
      IsTable S B (t "table")) v s := by
  have ⟨_, _, _, _⟩ := fit.small
  have positive : 0 < S.entries := Nat.two_pow_pos _
  have : S.length = S.entries := by simp [Setup.length, Setup.stride, free]
  have unit (a : Int) : a = a * 2 ^ 0 := (Int.mul_one a).symm
  refine .comment (writes (fit.suits.lift (P := B) (reads point)) fun s₁ wrote₁ last _ => ?_)
  refine writes (fit.suits.double fit.g.on (reads last)) fun s₂ wrote₂ ⟨_, stands, Z, last⟩ _ => ?_
  rw [← fit.g.times_one, fit.g.times_add] at last
  rw [← wrote₁.get "point", ← wrote₂.get "point"] at point
  refine writes (fit.suits.rescale (P := B) (Z := Z) (fit.finite (a := 2) (by decide) fit.g.large 0) (reads point)
    (reads ⟨_, stands, last⟩)) fun s₃ wrote₃ first _ => ?_
  refine .up (S.entries - 1) (fun j _ t => (∀ name, name ≠ "table" → name ≠ "last" → t name = s name) ∧
    (∀ i < j, Shows S.F (times B (2 * i + 1)).Jacobian (t "table" i)) ∧ ∃ Z,
      Shows S.F ((times B (2 * j + 1)).JacobianAt Z) (t "table" j) ∧ Shows S.F ((times B 2).JacobianAt Z) (t "last" 0))
    ⟨fun name x y => by rw [wrote₃ name x, wrote₂ name y, wrote₁ name y], nofun, Z, by rwa [← fit.g.times_one] at first,
      wrote₃.get "last" ▸ ⟨_, stands, last⟩⟩ ?_ ?_
  · intro j _ v t ⟨frame, earlier, Z, current, twice⟩
    have sum := fit.incomplete (a := 2) (b := 2 * j + 1) (by omega) 0
    have finite := fit.finite (a := 2 + (2 * j + 1)) (by omega) (by omega) 0
    simp only [← unit, fit.g.times_add] at sum finite
    have gives := fit.suits.addSameZ (fit.g.contains _) (fit.g.contains _) (sum ▸ finite) twice current
    rw [sum, show 2 + (2 * (j : Int) + 1) = 2 * (j + 1 : Nat) + 1 by omega] at gives
    refine .call (reads (gives _).1) (fun t' r _ post => .done ?_)
      (by program_safe [Callable.interface, formula, Formula.Storage.scalar]) (.inl rfl)
    program_simp at post
    have result := (gives _).2 _ r post
    program_simp at result
    refine ⟨fun name x y => reads frame name x y, fun i _ => ?_, reads result⟩
    program_simp
    obtain less | rfl : i < j ∨ i = j := by omega
    · exact earlier i less
    · exact have ⟨p, stands, h⟩ := current; ⟨p, stands, Z, h⟩
  · intro _ t ⟨frame, earlier, Z, ⟨p, stands, h⟩, _⟩
    refine .done ⟨frame, fun i _ j _ => ?_⟩
    simp only [IsEntry, Setup.weight, Setup.stride, free, Bool.false_eq_true, ↓reduceIte, ← unit, Nat.zero_mul, Nat.zero_add]
    obtain less | rfl : j < S.entries - 1 ∨ j = S.entries - 1 := by omega
    · exact earlier j less
    · exact ⟨p, stands, Z, h⟩

end Fit
end Limbsmith.Crypto.Program.Weierstrass
