import Limbsmith.Proof.Crypto.Programs.Big.Table
/-! From words to the least residue of a power, by products of words or of vectors. -/
namespace Limbsmith.Crypto.Program.Big
open Crypto.Big (value radix Form Cancels)

/-- Subtracting the modulus once, unless that borrows. -/
private theorem least {a n : Int} (range : 0 ≤ a ∧ a ≤ n) : a - n + (if a < n then n else 0) = a % n := by
  split
  · rw [Int.emod_eq_of_lt range.1 ‹_›]; omega
  · rw [show a = n by omega]; simp

private theorem emod_eq {a b n : Int} (h : n ∣ a - b) : a % n = b % n :=
  Int.emod_eq_emod_iff_emod_sub_eq_zero.2 (Int.emod_eq_zero_of_dvd h)

theorem power_correct (reveals : Bool) : (power reveals).Correct (interface (Goal.power reveals)) := by
  refine (fun | [m, parts, count], _ => ?_)
  refine correct rfl rfl (by big_safe [power]) fun s holds pre => ?_
  big_simp [power] at pre
  obtain ⟨⟨_, _, _⟩, _, room, short, odd, cancels, rr⟩ := pre
  have modulus := (sized holds 2 "n" 8).blocks 0 m
  refine invoke (by big_simp <;> omega) fun x _ hx unit => ?_
  big_simp at unit
  refine invoke ?_ (fun y _ _ post => ?_) (matched := by big_safe [Kind.size, Kind.lanes])
  · big_simp [Kind.lanes]
    exact ⟨⟨‹_›, ‹_›, ‹_›⟩, ⟨‹_›, ‹_›⟩, room, fun _ _ => ⟨(sized holds 1 "rr" 8).blocks 0 m, rr⟩,
      fun _ _ => ⟨(sized holds 0 "a" 8).blocks 0 m, (sized hx 5 "unit" 8).blocks 0 m, unit, cancels, modulus.1, odd⟩⟩
  big_simp at post
  obtain ⟨⟨range, _⟩, congruent⟩ := post.1 0 Nat.one_pos
  have small := post.2 0 Nat.one_pos
  simp only [Kind.number, exponent, Nat.mul_zero, Nat.pow_zero, Nat.div_one, Nat.mod_eq_of_lt short] at congruent small
  refine invoke (by big_simp <;> omega) fun z _ _ post => .done ?_
  big_simp [power] at post ⊢
  exact post.trans ((least ⟨range, small⟩).trans (emod_eq congruent))

private theorem wordsOf_cellsAt {form : Form} {f : Nat → List Int} {lane : Nat} (h : Sized form.words f) (inside : lane < form.lanes) :
    wordsOf form (cellsAt f 0 form.lanes) lane = f lane := by
  rw [wordsOf, Nat.mul_comm, cellsAt_entry h.lengths inside, Nat.zero_add]

theorem split_correct {form : Form} (usable : Usable form) : (split form).Correct (interface (Goal.split form)) := by
  refine (fun | [], _ => ?_)
  refine correct rfl rfl (by big_safe [split]) fun s holds _ => ?_
  have := usable.1
  refine .up form.lanes (fun i _ u => u "a" = s "a" ∧ ∀ lane < i, form.Valid 47 (u "limbs" lane) ∧ form.value (u "limbs" lane) = value (s "a" lane))
    ⟨rfl, nofun⟩ (fun i _ _ u ⟨a, earlier⟩ => invoke trivial fun t _ _ post => .done ?_) fun _ u ⟨_, all⟩ => .holds fun last => .done ?_
  · big_simp [a] at post ⊢
    exact Nat.forall_lt_succ_right.2 ⟨fun lane h => by big_simp; exact earlier lane h, by big_simp; exact post⟩
  · intro lane inside
    big_simp [split, lane_cellsAt (sized last 0 "limbs" form.limbs).lengths inside, wordsOf_cellsAt (sized holds 1 "a" form.words) inside]
    exact all lane inside

theorem join_correct {form : Form} (usable : Usable form) : (join form).Correct (interface (Goal.join form)) := by
  refine (fun | [], _ => ?_)
  refine correct rfl rfl (by big_safe [join]) fun s holds pre => ?_
  have := usable.1
  have limbs := sized holds 1 "limbs" form.limbs
  have moduli := sized holds 2 "n" form.words
  refine .up form.lanes (fun i _ u => u "limbs" = s "limbs" ∧ u "n" = s "n" ∧
      ∀ lane < i, value (u "a" lane) = form.value (s "limbs" lane) % value (s "n" lane))
    ⟨rfl, rfl, nofun⟩ (fun i inside _ u ⟨same, n, earlier⟩ => ?_) fun _ u ⟨_, _, all⟩ => .holds fun last => .done ?_
  · have own := pre.2 i inside
    big_simp [join, lane_cellsAt limbs.lengths inside, wordsOf_cellsAt moduli inside] at own
    obtain ⟨valid, _, small⟩ := own
    refine invoke (by big_simp [same]; exact valid) fun x _ hx joined => ?_
    big_simp [same] at joined
    have joined := (digits_eq (d := 0) (value_range ((sized hx 0 "a" form.words) i))
      ⟨valid.2.2.1, Int.lt_of_le_of_lt small (value_range (moduli i)).2⟩ (joined.trans (by simp))).1
    have range := valid.2.2.1
    refine invoke (by big_simp [n, joined] <;> omega) fun y _ _ post => .done ?_
    big_simp [same, n, joined] at post ⊢
    exact Nat.forall_lt_succ_right.2 ⟨fun lane h => by big_simp; exact earlier lane h, by big_simp; exact post.trans (least ⟨range, small⟩)⟩
  · intro lane inside
    big_simp [join, lane_cellsAt limbs.lengths inside, wordsOf_cellsAt moduli inside, wordsOf_cellsAt (sized last 0 "a" form.words) inside]
    exact all lane inside

private theorem loosen {form : Form} {cells : List Int} (h : form.Valid 47 cells) : form.Valid 48 cells :=
  ⟨h.1, Int.lt_trans h.2.1 (by decide), h.2.2⟩

theorem vectorPower_correct {form : Form} (usable : Usable form) (reveals : Bool) :
    (vectorPower form reveals).Correct (interface (Goal.vectorPower form reveals)) := by
  refine (fun | [parts, count], _ => ?_)
  refine correct rfl rfl (by big_safe [vectorPower]) fun s holds pre => ?_
  big_simp [vectorPower] at pre
  obtain ⟨⟨_, _⟩, single, room, prepared⟩ := pre
  obtain ⟨⟨_, _, _⟩, unit, shifted, halfway, whole⟩ := usable
  have takes : (Kind.vectors form).Takes form.lanes := ⟨rfl, ‹_›, ‹_›⟩
  have units (lane : Nat) (inside : lane < form.lanes) : form.lane (cellsAt (s "unit") 0 form.lanes) lane = constant form 0 := by
    rw [lane_cellsAt (sized holds 8 "unit" form.limbs).lengths inside]
    exact (holds.tables _ (.head _) lane (by simpa using inside)).trans (List.getElem_replicate ..)
  have shifts (lane : Nat) (inside : lane < form.lanes) : form.lane (cellsAt (s "shift") 0 form.lanes) lane = shift form := by
    rw [lane_cellsAt (sized holds 9 "shift" form.limbs).lengths inside]
    exact (holds.tables _ (.tail _ (.head _)) lane (by simpa using inside)).trans (List.getElem_replicate ..)
  refine invoke ⟨trivial, trivial⟩ fun t₁ _ _ a => invoke ⟨trivial, trivial⟩ fun t₂ _ _ rr => invoke ⟨trivial, trivial⟩ fun t₃ _ _ n => .comment ?_
  big_simp at a rr n
  have ready (lane : Nat) (inside : lane < form.lanes) :
      (Kind.vectors form).Ready (cellsAt (t₃ "n_limbs") 0 form.lanes) (cellsAt (s "k") 0 form.lanes) lane := by
    obtain ⟨q, cancels⟩ := cancels_iff.1 (prepared lane inside).2.1
    exact ⟨(n lane inside).1, cancels_iff.2 ⟨2 ^ 12 * q, by rw [(n lane inside).2]; omega⟩⟩
  have odd (lane : Nat) (inside : lane < form.lanes) : (Kind.vectors form).number (cellsAt (t₃ "n_limbs") 0 form.lanes) lane % 2 = 1 := by
    rw [Kind.number, (n lane inside).2]; exact (prepared lane inside).1
  have like : (Kind.vectors form).Like form.lanes (cellsAt (t₃ "n_limbs") 0 form.lanes) (cellsAt (t₂ "rr_limbs") 0 form.lanes)
      fun _ => radix form.words * radix form.words := fun lane inside =>
    ⟨loosen (rr lane inside).1, by simp only [Kind.number, (n lane inside).2, (rr lane inside).2]; exact (prepared lane inside).2.2⟩
  refine invoke ?_ fun t₄ _ _ squared => ?_
  · big_simp
    exact ⟨Nat.le_refl _, takes, fun lane inside => ⟨(like lane inside).1, (like lane inside).1, ready lane inside⟩⟩
  big_simp at squared
  have like := squared.like (z := fun _ => _ / form.factor) odd like like fun _ _ => halfway
  have constant : (Kind.vectors form).Like form.lanes (cellsAt (t₃ "n_limbs") 0 form.lanes) (cellsAt (s "shift") 0 form.lanes)
      fun _ => form.value (shift form) := fun lane inside => by
    simp only [Kind.Valid, Kind.number, shifts lane inside, Int.sub_self, Int.dvd_zero, shifted, and_self]
  refine invoke ?_ fun t₅ _ _ moved => ?_
  · big_simp
    exact ⟨Nat.le_refl _, takes, fun lane inside => ⟨(like lane inside).1, (constant lane inside).1, ready lane inside⟩⟩
  big_simp at moved
  have like := moved.like (z := fun _ => form.factor * form.factor) odd like constant fun _ _ => whole
  refine invoke ?_ (fun t₆ _ _ powers => ?_) (matched := by big_safe [Kind.size, Kind.lanes])
  · big_simp
    exact ⟨⟨Nat.le_refl _, ‹_›, ‹_›⟩, takes, single, room, like, fun lane inside =>
      ⟨loosen (a lane inside).1, by simpa only [Kind.Valid, units lane inside] using unit.1, by simpa only [Kind.number, units lane inside] using unit.2,
        ready lane inside, (n lane inside).1.2.2.1, odd lane inside⟩⟩
  big_simp [Kind.Like, Kind.number] at powers
  refine invoke ?_ fun t₇ _ _ joined => .done ?_
  · big_simp
    intro lane inside
    have := (n lane inside).1.2.2.1
    have := (n lane inside).2
    have := (prepared lane inside).1
    have := powers.2 lane inside
    exact ⟨(powers.1 lane inside).1, by omega, by omega⟩
  · big_simp [vectorPower] at joined ⊢
    intro lane inside
    have congruent := (powers.1 lane inside).2
    rw [(n lane inside).2, (a lane inside).2] at congruent
    rw [joined lane inside, emod_eq congruent]

end Limbsmith.Crypto.Program.Big
