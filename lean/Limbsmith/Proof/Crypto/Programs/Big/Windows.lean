import Limbsmith.Proof.Crypto.Programs.Big.Table
import Limbsmith.Theory.Exponentiation
/-! Exponentiation by windows, in both forms and for any kind of product. -/
namespace Limbsmith.Crypto.Program.Big
open Crypto.Big (value radix)

/-- A digit of a field of bits. -/
private theorem field_digit {e start width bit : Nat} (inside : bit + 5 ≤ width) :
    e / 2 ^ start % 2 ^ width / 2 ^ bit % 2 ^ 5 = e / 2 ^ (start + bit) % 2 ^ 5 := Nat.eq_of_testBit_eq fun i => by
  simp only [Nat.testBit_mod_two_pow, Nat.testBit_div_two_pow]
  by_cases h : i < 5
  · rw [decide_eq_true (show i + bit < width by omega), show i + bit + start = i + (start + bit) by omega, Bool.true_and]
  · simp only [h, decide_false, Bool.false_and]

private theorem number_eq (cells : List Int) : Words.number cells = value cells := by
  induction cells with
  | nil => rfl
  | cons _ _ ih => rw [Words.number, ih]; rfl

set_option exponentiation.threshold 320 in
private theorem part_eq {f : Nat → List Int} {m i : Nat} (h : Sized 5 f) (inside : i < m) :
    value (f i) = ((value (cellsAt f 0 m)).toNat / 2 ^ (64 * (i * 5)) % 2 ^ (64 * 5) : Nat) := by
  obtain ⟨k, rfl⟩ : ∃ k, m = i + (1 + k) := ⟨m - i - 1, by omega⟩
  have above := ((Int.ediv_emod_unique radix_pos).2 ⟨(h.split 0 i (1 + k)).symm, h.range 0 i⟩).1
  have own := ((Int.ediv_emod_unique radix_pos).2 ⟨(h.split (0 + i) 1 k).symm, h.range (0 + i) 1⟩).2
  rw [← above, cellsAt_one, Nat.zero_add] at own
  rw [← own, Int.natCast_emod, Int.natCast_ediv, Int.toNat_of_nonneg (h.range ..).1, Int.natCast_pow, Int.natCast_pow]
  rfl

theorem digits_correct : digits.Correct (interface Goal.digits) := by
  refine (fun | [m], _ => ?_)
  refine correct rfl rfl (by big_safe [digits]) fun s holds pre => ?_
  have : m ≤ 52 := pre.1.1
  refine .up m (fun i _ u => u "exponent" = s "exponent" ∧ ∀ place < i * 64,
      (cellsAt (u "digits") 0 i).getD place 0 = ((value (cellsAt (s "exponent") 0 m)).toNat / 2 ^ (5 * place) % 2 ^ 5 : Nat))
    ⟨rfl, nofun⟩ (fun i inside _ u ⟨same, earlier⟩ => .holds fun old => invoke trivial fun t _ _ post => .done ?_) fun _ u ⟨_, all⟩ => .done all
  have length := length_cellsAt (i := 0) (n := i) (sized old 0 "digits" 64).lengths
  rw [cellsAt_succ]
  big_simp [same] at post ⊢
  intro place within
  rw [List.getD_eq_getElem?_getD, List.getElem?_append, length]
  split
  · exact earlier place ‹_›
  · rw [← List.getD_eq_getElem?_getD, post _ (by omega), number_eq, part_eq (sized holds 1 "exponent" 5) inside,
      show 5 * place = 64 * (i * 5) + 5 * (place - i * 64) by omega, ← field_digit (width := 64 * 5) (by omega)]
    generalize _ % 2 ^ (64 * 5) = part
    simp only [Words.digit, Int.natCast_emod, Int.natCast_ediv, Int.natCast_pow]
    rfl

namespace Windows
variable {kind : Kind} {m parts count : Nat} {reveals : Bool} {c v : Names} {s : Store} {a b table : Nat → List Int} {x : Nat → Int} {e : Nat → Nat}

/-- The generic theorem, in the monoid of integers. -/
private theorem window (x : Int) (e i : Nat) : (x ^ (e / 2 ^ (5 * (i + 1)))) ^ 2 ^ 5 * x ^ (e / 2 ^ (5 * i) % 2 ^ 5) = x ^ (e / 2 ^ (5 * i)) := by
  have := Monoid.products.pow_window x e (5 * i) 5
  simp only [Monoid.products_pow] at this
  exact this

/-- What holds once the digits of the exponents `e` are written. -/
structure Started (kind : Kind) (m parts count : Nat) (s : Store) (e : Nat → Nat) : Prop extends Setting kind m s where
  room : count * kind.lanes ≤ parts * 64 ∧ parts ≤ maxParts
  rr : kind.Like m (cellsAt (s "n") 0 m) (cellsAt (s "rr") 0 m) fun _ => kind.factor m * kind.factor m
  unit : ∀ lane < kind.lanes, kind.Valid m (cellsAt (s "unit") 0 m) lane ∧ kind.number (cellsAt (s "unit") 0 m) lane = 1
  positive : ∀ lane < kind.lanes, 0 ≤ kind.number (cellsAt (s "n") 0 m) lane
  short : ∀ lane, e lane / 2 ^ (5 * count) = 0
  digits : ∀ lane < kind.lanes, ∀ i < count, s "digits" (count * lane + i) = [((e lane / 2 ^ (5 * i) % 2 ^ 5 : Nat) : Int)]

/-- `a` holds the powers, and none is above its modulus. -/
def Finished (kind : Kind) (m : Nat) (s : Store) (x : Nat → Int) (e : Nat → Nat) (t : Store) : Prop :=
  kind.Like m (cellsAt (s "n") 0 m) (cellsAt (t "a") 0 m) (fun lane => x lane ^ e lane) ∧
    ∀ lane < kind.lanes, kind.number (cellsAt (t "a") 0 m) lane ≤ kind.number (cellsAt (s "n") 0 m) lane

local notation "Goes" => Runs (program kind reveals) [m, parts, count]

private theorem Started.one (S : Started kind m parts count s e) : kind.Like m (cellsAt (s "n") 0 m) (cellsAt (s "unit") 0 m) fun _ => 1 :=
  fun lane inside => ⟨(S.unit lane inside).1, by simp [(S.unit lane inside).2]⟩

private theorem enter_rule {rest : Block} {Q : Names → Store → Prop} (S : Started kind m parts count s e)
    (plain : kind.Like m (cellsAt (s "n") 0 m) (cellsAt a 0 m) x) (next : ∀ a', Stands kind m s a' x → Goes c rest Q v (state s a' b table)) :
    Goes c (times kind (rr kind) :: rest) Q v (state s a b table) := by
  refine times_rule S.toSetting (by simp) ?_ fun _ product => next _ ?_
  · state_simp; exact fun lane inside => ⟨(plain lane inside).1, (S.rr lane inside).1⟩
  · state_simp at product; exact product.like S.odd plain S.rr fun _ _ => (Int.mul_assoc ..).symm

private theorem leave_rule (S : Started kind m parts count s e) (ha : Stands kind m s a fun lane => x lane ^ (e lane / 2 ^ (5 * 0))) :
    Goes c [times kind (unit kind)] (fun _ => Finished kind m s x e) v (state s a b table) := by
  refine times_rule S.toSetting (by simp) ?_ fun _ product => .done ?_
  · state_simp; exact fun lane inside => ⟨(ha lane inside).1, (S.unit lane inside).1⟩
  · state_simp [Finished] at product ⊢
    refine ⟨product.like S.odd ha S.one fun _ _ => by simp, fun lane inside => ?_⟩
    obtain ⟨_, _, small, exact⟩ := product lane inside
    exact Montgomery.at_most ((S.unit lane inside).2 ▸ exact) (S.positive lane inside) (ha lane inside).1.range small

private theorem constantTime_runs (S : Started kind m parts count s e) (hb : Stands kind m s b x) :
    Goes c (constantTime kind) (fun _ => Finished kind m s x e) v (state s a b table) := by
  have setting := S.toSetting
  refine .comment <| load_rule fun a copied => enter_rule (x := fun _ => 1) S (by state_simp [copied]; exact S.one) fun a one => .assign ?_
  refine tabulate_rule setting (by big_simp; omega) (one.congr fun _ => (Int.pow_zero _).symm) hb fun v a table filled => ?_
  big_simp at filled
  refine .assign <| fetch_rule setting filled (by big_simp; omega) fun b one => load_rule fun a copied => .comment ?_
  refine .down count (fun i _ u => ∃ a b, u = state s a b table ∧ Stands kind m s a fun lane => x lane ^ (e lane / 2 ^ (5 * i)))
    ⟨a, b, rfl, by state_simp [Stands, copied, S.short] at one ⊢; exact one⟩ ?_ (by rintro _ _ ⟨a, b, rfl, ha⟩; exact .comment (leave_rule S ha))
  rintro i inside _ _ ⟨a, b, rfl, ha⟩
  refine squarings_rule setting ha fun a ha => lookup_rule (digit := fun lane => e lane / 2 ^ (5 * i) % 2 ^ 5) setting filled
    (by big_simp; exact ⟨inside, S.room⟩) (fun _ => Nat.mod_lt _ (by decide)) (by big_simp; exact fun lane h => S.digits lane h i inside) fun b hb => ?_
  exact times_b setting ha hb fun a ha => .done ⟨a, b, rfl, ha.congr fun _ => window ..⟩

private theorem variableTime_runs {e : Nat} (S : Started kind m parts count s fun _ => e) (single : kind.lanes = 1) (fresh : v "last" = 0)
    (ha : Stands kind m s a x) (hb : Stands kind m s b x) :
    Goes c (variableTime kind) (fun _ => Finished kind m s x fun _ => e) v (state s a b table) := by
  have setting := S.toSetting
  have room : count * 1 ≤ parts * 64 ∧ parts ≤ 52 := single ▸ S.room
  obtain ⟨digit, digits⟩ : ∃ digit : Nat → Nat, ∀ i, e / 2 ^ (5 * i) % 2 ^ 5 = digit i := ⟨_, fun _ => rfl⟩
  have small (i : Nat) : digit i < 32 := digits i ▸ Nat.mod_lt _ (by decide)
  have cell (i : Nat) (inside : i < count) : s "digits" i = [(digit i : Int)] := by
    simpa only [Nat.mul_zero, Nat.zero_add, digits] using S.digits 0 (by omega) i inside
  refine .comment <| .up count (fun i v u => u = state s a b table ∧ v "last" < 32 ∧ ∀ j < i, digit j ≤ v "last") ⟨rfl, by omega, nofun⟩ ?_ ?_
  · rintro i inside v _ ⟨rfl, _, earlier⟩
    have := small i
    refine .declassify (digit i) (by state_simp; exact cell i inside) (by omega) <| .assign <| .done ?_
    big_simp
    exact ⟨by omega, Nat.forall_lt_succ_right.2 ⟨fun j h => Nat.le_add_right_of_le (earlier j h), by omega⟩⟩
  rintro w _ ⟨rfl, last, largest⟩
  refine tabulate_rule setting ⟨Nat.le_refl 1, last⟩ (ha.congr fun _ => (Int.pow_one _).symm) hb fun _ a table filled => .comment <| .assign ?_
  refine .down count (fun i v u => ∃ a b, u = state s a b table ∧
      if v "started" = 0 then e / 2 ^ (5 * i) = 0 else Stands kind m s a (x · ^ (e / 2 ^ (5 * i))))
    ⟨a, b, rfl, by big_simp; exact S.short 0⟩ ?_ ?_
  · rintro i inside v _ ⟨a, b, rfl, so_far⟩
    have := small i
    have := largest i inside
    have split : e / 2 ^ (5 * i) = 2 ^ 5 * (e / 2 ^ (5 * (i + 1))) + digit i := by
      rw [← digits, Nat.mul_succ, Nat.pow_add, ← Nat.div_div_eq_div_mul, Nat.div_add_mod]
    refine .declassify (digit i) (by state_simp; exact cell i inside) (by omega) <| .branch (fun leading => ?_) fun leading => ?_
    all_goals big_simp at leading; simp only [leading, ↓reduceIte] at so_far
    · refine .branch (fun zero => .done (.done (.done ⟨a, b, rfl, ?_⟩))) fun zero => ?_
      · big_simp [leading] at zero ⊢; omega
      big_simp at zero
      refine fetch_rule setting filled (by big_simp; omega) fun b hb => load_rule fun a copied => .assign <| .done (.done (.done ⟨a, b, rfl, ?_⟩))
      state_simp [Stands, copied, split, so_far, Nat.mul_zero, Nat.one_ne_zero] at hb ⊢
      exact hb
    · refine squarings_rule setting so_far fun a ha => .branch (fun zero => .done (.done (.done ⟨a, b, rfl, ?_⟩))) fun zero => ?_
      · big_simp [leading] at zero ⊢
        exact ha.congr fun lane => by rw [← window (x lane) e i, digits, zero, Int.pow_zero, Int.mul_one]
      big_simp at zero
      refine fetch_rule setting filled (by big_simp; omega) fun b hb => times_b setting ha hb fun a ha => .done (.done (.done ⟨a, b, rfl, ?_⟩))
      big_simp [leading] at ha ⊢
      exact ha.congr fun lane => by rw [← window (x lane) e i, digits]
  · rintro v _ ⟨a, b, rfl, so_far⟩
    refine .comment <| .branch (fun zero => load_rule fun a copied => .done (.done ?_)) fun zero => ?_
    · rw [if_pos (show v "started" = 0 from of_decide_eq_true zero)] at so_far
      obtain rfl : e = 0 := by simpa using so_far
      state_simp [Finished, copied, Int.pow_zero]
      exact ⟨S.one, fun lane inside => by have := S.unit lane inside; have := S.odd lane inside; have := S.positive lane inside; omega⟩
    · rw [if_neg fun h : v "started" = 0 => zero (decide_eq_true h)] at so_far
      exact (leave_rule S so_far).mono fun _ _ _ h => .done h

theorem program_correct (kind : Kind) (reveals : Bool) : (program kind reveals).Correct (interface (Goal.windows kind reveals)) := by
  refine (fun | [m, parts, count], _ => ?_)
  refine correct rfl rfl (by big_safe [program]) fun s holds pre => ?_
  big_simp [program] at pre
  obtain ⟨⟨_, few, _⟩, takes, single, room, rr, each⟩ := pre
  have : parts ≤ 52 := few
  refine invoke (by big_simp <;> omega) fun t _ fits post => .comment ?_
  big_simp at post ⊢
  have started : Started kind m parts count (s.set t "digits" 0 (parts * 64)) (exponent (cellsAt (s "exponent") 0 parts) count) := by
    refine ⟨⟨takes, ?_, ?_⟩, ⟨room, few⟩, ?_, ?_, ?_, fun _ => Nat.div_eq_of_lt (Nat.mod_lt _ (Nat.two_pow_pos _)), fun lane inside i _ => ?_⟩
    case refine_6 =>
      have : count * lane + count ≤ count * kind.lanes := Nat.mul_le_mul_left count (n := _ + 1) inside
      have within : count * lane + i < parts * 64 := by omega
      have entry := entry_eq_getD (i := 0) (sized fits 8 "digits" 1).lengths within
      big_simp at entry ⊢
      rw [entry, post _ within, exponent, field_digit (by omega), Nat.mul_add]
    all_goals big_simp
    · exact fun lane inside => (each lane inside).2.2.2.1
    · exact fun lane inside => (each lane inside).2.2.2.2.2
    · exact rr
    · exact fun lane inside => ⟨(each lane inside).2.1, (each lane inside).2.2.1⟩
    · exact fun lane inside => (each lane inside).2.2.2.2.1
  refine Runs.mono (R := fun _ => Finished kind m (s.set t "digits" 0 (parts * 64)) (kind.number (cellsAt (s "a") 0 m))
    (exponent (cellsAt (s "exponent") 0 parts) count)) ?_ fun _ _ _ done => by big_simp [program, Finished] at done ⊢; exact done
  refine from_state ?_
  refine enter_rule (x := kind.number (cellsAt (s "a") 0 m)) started (by big_simp; exact fun lane inside => ⟨(each lane inside).1, by simp⟩) fun a ha => ?_
  generalize s.set t "digits" 0 (parts * 64) = s' at started ha
  refine .copy fun u _ copied => ?_
  state_simp at copied ⊢
  have hb : Stands kind m s' (patch (s' "b") (u "b") 0 m) (kind.number (cellsAt (s "a") 0 m)) := by state_simp [Stands, copied]; exact ha
  cases reveals
  · exact constantTime_runs started hb
  · have single := single rfl
    have only (lane : Nat) (inside : lane < kind.lanes) : lane = 0 := by omega
    refine (variableTime_runs (e := exponent (cellsAt (s "exponent") 0 parts) count 0)
      { started with short := fun _ => started.short 0, digits := fun lane inside => by cases only lane inside; exact started.digits 0 inside }
      single rfl ha hb).mono fun _ _ _ done => ⟨done.1.congr fun lane inside => by cases only lane inside; rfl, done.2⟩

end Windows
end Limbsmith.Crypto.Program.Big
