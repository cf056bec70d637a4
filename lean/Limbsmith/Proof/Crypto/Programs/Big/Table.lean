import Limbsmith.Proof.Crypto.Programs.Big.Basic
import Limbsmith.Theory.Montgomery
/-! The steps of exponentiation by windows: products, and the table of powers. -/
namespace Limbsmith.Crypto.Program.Big
variable {kind : Kind} {m parts count : Nat} {reveals : Bool} {c v : Names} {s : Store} {a b table : Nat → List Int} {rest : Block}
  {Q : Names → Store → Prop} {x y z : Nat → Int} {n first second out : List Int}

theorem Kind.Takes.bounds (h : kind.Takes m) : m ≤ kind.limit ∧ m ≤ 32 ∧ 0 < kind.lanes := by
  cases kind <;> simp only [Takes, limit, lanes] at h ⊢ <;> omega

theorem Kind.Valid.range {lane : Nat} (h : kind.Valid m first lane) : 0 ≤ kind.number first lane ∧ kind.number first lane < kind.factor m := by
  cases kind
  · exact h
  · exact h.2.2

theorem Kind.Like.congr (h : kind.Like m n first x) (same : ∀ lane < kind.lanes, x lane = y lane) : kind.Like m n first y :=
  fun lane inside => same lane inside ▸ h lane inside

theorem Kind.Products.like (h : kind.Products m n first second out) (odd : ∀ lane < kind.lanes, kind.number n lane % 2 = 1)
    (hx : kind.Like m n first x) (hy : kind.Like m n second y) (product : ∀ lane < kind.lanes, x lane * y lane = z lane * kind.factor m) :
    kind.Like m n out z := fun lane inside => by
  obtain ⟨valid, _, _, exact⟩ := h lane inside
  obtain ⟨bits, factor⟩ : ∃ bits : Nat, kind.factor m = 2 ^ bits := by cases kind <;> exact ⟨_, rfl⟩
  rw [factor] at exact product
  exact ⟨valid, Montgomery.congruent (odd lane inside) exact (hx lane inside).2 (hy lane inside).2 (product lane inside)⟩

theorem lane_cellsAt {form : Crypto.Big.Form} {lane : Nat} (sizes : ∀ j, (a j).length = form.limbs) (inside : lane < m) :
    form.lane (cellsAt a 0 m) lane = a lane := by
  rw [Crypto.Big.Form.lane, Nat.mul_comm, cellsAt_entry sizes inside, Nat.zero_add]

/-- Each number depends on its own parts alone. -/
theorem Kind.like_of_parts {pick : Nat → Nat → List Int} (takes : kind.Takes m) (sizes : Sized kind.size b) (each : ∀ lane, Sized kind.size (pick lane))
    (picked : ∀ j < m, b j = pick (j % kind.lanes) j) (like : ∀ lane < kind.lanes, kind.Valid m (cellsAt (pick lane) 0 m) lane ∧
      kind.number n lane ∣ kind.number (cellsAt (pick lane) 0 m) lane - x lane) : kind.Like m n (cellsAt b 0 m) x := fun lane inside => by
  have like := like lane inside
  cases kind with
  | words =>
    obtain rfl : lane = 0 := Nat.lt_one_iff.1 inside
    rwa [cellsAt_congr (g := pick 0) (j := 0) fun j h => by rw [Nat.zero_add, picked j h, Kind.lanes, Nat.mod_one]]
  | vectors form =>
    have within : lane < m := takes.1 ▸ inside
    simp only [Kind.Valid, Kind.number, lane_cellsAt sizes.lengths within, lane_cellsAt (each lane).lengths within] at like ⊢
    rwa [picked lane within, Nat.mod_eq_of_lt inside]

namespace Windows

/-- The store `s`, but for the three arrays that change. -/
def state (s : Store) (a b table : Nat → List Int) : Store := fun name =>
  if name = "a" then a else if name = "b" then b else if name = "table" then table else s name

theorem from_state {P : Program (Callee Goal)} {g : List Nat} (h : Runs P g c rest Q v (state s (s "a") (s "b") (s "table"))) :
    Runs P g c rest Q v s := by
  have : state s (s "a") (s "b") (s "table") = s := by
    funext name; unfold state
    repeat' split
    all_goals simp_all
  rwa [this] at h

theorem state_a : state s a b table "a" = a := by simp [state]
theorem state_b : state s a b table "b" = b := by simp [state]
theorem state_table : state s a b table "table" = table := by simp [state]
theorem state_other {name : String} (ha : ¬name = "a") (hb : ¬name = "b") (ht : ¬name = "table") : state s a b table name = s name := by
  simp [state, *]

section
variable {t : Store} {i k : Nat}
theorem set_a : (state s a b table).set t "a" i k = state s (patch a (t "a") i k) b table := by
  funext name; by_cases name = "a" <;> simp [state, Store.set, *]
theorem set_b : (state s a b table).set t "b" i k = state s a (patch b (t "b") i k) table := by
  funext name; by_cases name = "b" <;> simp [state, Store.set, *]
theorem set_table : (state s a b table).set t "table" i k = state s a b (patch table (t "table") i k) := by
  funext name; by_cases name = "table" <;> simp [state, Store.set, *]
end

/-- `big_simp`, on such stores. -/
syntax "state_simp" (" [" Lean.Parser.Tactic.simpLemma,* "]")? (Lean.Parser.Tactic.location)? : tactic

macro_rules
  | `(tactic| state_simp $[[$extra,*]]? $[$location]?) => `(tactic|
    big_simp [state_a, state_b, state_table, state_other, set_a, set_b, set_table, $(extra.getD ⟨#[]⟩),*] $[$location]?)

/-- What the products need of the modulus in `s`. -/
structure Setting (kind : Kind) (m : Nat) (s : Store) : Prop where
  takes : kind.Takes m
  ready : ∀ lane < kind.lanes, kind.Ready (cellsAt (s "n") 0 m) (cellsAt (s "k") 0 kind.lanes) lane
  odd : ∀ lane < kind.lanes, kind.number (cellsAt (s "n") 0 m) lane % 2 = 1

/-- The parts `a` hold the numbers `x` in Montgomery's form. -/
def Stands (kind : Kind) (m : Nat) (s : Store) (a : Nat → List Int) (x : Nat → Int) : Prop :=
  kind.Like m (cellsAt (s "n") 0 m) (cellsAt a 0 m) fun lane => x lane * kind.factor m

theorem Stands.congr (h : Stands kind m s a x) (same : ∀ lane, x lane = y lane) : Stands kind m s a y := funext same ▸ h

theorem Stands.of_parts (h : Stands kind m s a x) (same : ∀ j < m, b j = a j) : Stands kind m s b x := by
  rwa [Stands, cellsAt_congr (f := b) (g := a) (j := 0) fun j h => by rw [Nat.zero_add, same j h]]

/-- The table has the powers of `x` from `first` to `last`. -/
def Filled (kind : Kind) (m : Nat) (s : Store) (table : Nat → List Int) (x : Nat → Int) (first last : Nat) : Prop :=
  ∀ d, first ≤ d → d ≤ last → Stands kind m s (fun j => table (32 * j + d)) (x · ^ d)

local notation "Goes" => Runs (program kind reveals) [m, parts, count]

theorem times_rule {name : String} {access : Access} (S : Setting kind m s) (other : ¬name = "a")
    (valid : ∀ lane < kind.lanes, kind.Valid m (cellsAt a 0 m) lane ∧ kind.Valid m (cellsAt (state s a b table name) 0 m) lane)
    (next : ∀ a', kind.Products m (cellsAt (s "n") 0 m) (cellsAt a 0 m) (cellsAt (state s a b table name) 0 m) (cellsAt a' 0 m) →
      Goes c rest Q v (state s a' b table)) :
    Goes c (times kind (entries name kind.size (.given 0) access) :: rest) Q v (state s a b table) := by
  refine invoke ?_ (fun t _ _ post => ?_) (by program_safe [shares_program, other])
  · state_simp
    exact ⟨S.takes.bounds.1, S.takes, fun lane inside => ⟨(valid lane inside).1, (valid lane inside).2, S.ready lane inside⟩⟩
  · state_simp at post ⊢
    exact next _ (by state_simp; exact post)

theorem times_b (S : Setting kind m s) (ha : Stands kind m s a x) (hb : Stands kind m s b y)
    (next : ∀ a', Stands kind m s a' (fun lane => x lane * y lane) → Goes c rest Q v (state s a' b table)) :
    Goes c (times kind (Windows.b kind) :: rest) Q v (state s a b table) := by
  refine times_rule S (by simp) ?_ fun _ product => next _ ?_
  · rw [state_b]; exact fun lane inside => ⟨(ha lane inside).1, (hb lane inside).1⟩
  · rw [state_b] at product
    exact product.like S.odd ha hb fun _ _ => by grobner

theorem squarings_rule (S : Setting kind m s) (ha : Stands kind m s a x)
    (next : ∀ a', Stands kind m s a' (x · ^ 2 ^ 5) → Goes c rest Q v (state s a' b table)) :
    Goes c (squarings kind :: rest) Q v (state s a b table) := by
  refine .up 5 (fun j v' u => v = v' ∧ ∃ a', u = state s a' b table ∧ Stands kind m s a' (x · ^ 2 ^ j))
    ⟨rfl, a, rfl, ha.congr fun _ => (Int.pow_one _).symm⟩ ?_ (by rintro _ _ ⟨rfl, a', rfl, h⟩; exact next a' h)
  rintro j _ _ _ ⟨rfl, a', rfl, h⟩
  refine invoke ?_ fun t _ _ post => .done ?_
  · state_simp
    exact ⟨S.takes.bounds.1, S.takes, fun lane inside => ⟨(h lane inside).1, (h lane inside).1, S.ready lane inside⟩⟩
  · state_simp at post ⊢
    refine ⟨_, rfl, ?_⟩
    state_simp [Stands]
    exact post.like S.odd h h fun _ _ => by rw [Nat.pow_succ, Nat.mul_two, Int.pow_add]; ac_rfl

/-- Copies all of an array to `a`. -/
theorem load_rule {name : String} {access : Access}
    (next : ∀ a', cellsAt a' 0 m = cellsAt (state s a b table name) 0 m → Goes c rest Q v (state s a' b table)) :
    Goes c (.copy (Windows.a kind).whole (entries name kind.size (.given 0) access).whole :: rest) Q v (state s a b table) := by
  refine .copy fun t _ copied => ?_
  state_simp at copied ⊢
  exact next _ (by state_simp; exact copied)

theorem put_rule {first : Nat} (S : Setting kind m s) (small : v "d" < 32) (ha : Stands kind m s a (x · ^ v "d"))
    (before : ∀ last < v "d", Filled kind m s table x first last)
    (next : ∀ table', Filled kind m s table' x first (v "d") → Goes c rest Q v (state s a b table')) :
    Goes c (put kind :: rest) Q v (state s a b table) := by
  have := S.takes.bounds.2.1
  refine .up m (fun j v' u => v = v' ∧ ∃ table', u = state s a b table' ∧ ∀ i d, d < 32 →
      table' (32 * i + d) = if i < j ∧ d = v "d" then a i else table (32 * i + d)) ⟨rfl, table, rfl, by simp⟩ ?_ ?_
  · rintro j _ _ _ ⟨rfl, table', rfl, cells⟩
    refine .copy fun t _ copied => .done ?_
    state_simp at copied ⊢
    refine ⟨_, rfl, fun i d inside => ?_⟩
    have := cells i d inside
    unfold patch
    split
    · obtain ⟨rfl, rfl⟩ : i = j ∧ d = v "d" := by omega
      rw [copied, if_pos (by omega)]
    · rw [this]; split <;> split <;> first | rfl | omega
  · rintro _ _ ⟨rfl, table', rfl, cells⟩
    refine next table' fun d low high => ?_
    obtain rfl | less := Nat.eq_or_lt_of_le high
    · exact ha.of_parts fun j inside => (cells j _ small).trans (if_pos ⟨inside, rfl⟩)
    · exact (before d less d low (Nat.le_refl d)).of_parts fun j _ => (cells j d (by omega)).trans (if_neg (by omega))

theorem fetch_rule {first last : Nat} (S : Setting kind m s) (filled : Filled kind m s table x first last)
    (inside : first ≤ v "d" ∧ v "d" ≤ last ∧ last < 32)
    (next : ∀ b', Stands kind m s b' (x · ^ v "d") → Goes c rest Q v (state s a b' table)) :
    Goes c (fetch kind :: rest) Q v (state s a b table) := by
  have := S.takes.bounds.2.1
  refine .up m (fun j v' u => v = v' ∧ ∃ b', u = state s a b' table ∧ ∀ i < j, b' i = table (32 * i + v "d")) ⟨rfl, b, rfl, nofun⟩ ?_ ?_
  · rintro j _ _ _ ⟨rfl, b', rfl, cells⟩
    refine .copy fun t _ copied => .done ?_
    state_simp at copied ⊢
    refine ⟨_, rfl, Nat.forall_lt_succ_right.2 ⟨fun i _ => (patch_outside (by omega)).trans (cells i ‹_›), (patch_inside (by omega)).trans copied⟩⟩
  · rintro _ _ ⟨rfl, b', rfl, cells⟩
    exact next b' ((filled _ inside.1 inside.2.1).of_parts cells)

theorem lookup_rule {digit : Nat → Nat} (S : Setting kind m s) (filled : Filled kind m s table x 0 31)
    (room : c "i" < count ∧ count * kind.lanes ≤ parts * 64 ∧ parts ≤ maxParts) (small : ∀ lane, digit lane < 32)
    (digits : ∀ lane < kind.lanes, s "digits" (count * lane + c "i") = [(digit lane : Int)])
    (next : ∀ b', Stands kind m s b' (fun lane => x lane ^ digit lane) → Goes c rest Q v (state s a b' table)) :
    Goes c (lookup kind :: rest) Q v (state s a b table) := by
  have ⟨_, _, positive⟩ := S.takes.bounds
  have : parts ≤ 52 := room.2.2
  refine .holds fun holds => ?_
  have sizes := sized holds 7 "table" kind.size
  rw [state_table] at sizes
  refine .up m (fun j v' u => v = v' ∧ ∃ b', u = state s a b' table ∧ ∀ i < j, b' i = table (32 * i + digit (i % kind.lanes)))
    ⟨rfl, b, rfl, nofun⟩ ?_ ?_
  · rintro j _ _ _ ⟨rfl, b', rfl, cells⟩
    have lane := Nat.mod_lt j positive
    have : count * (j % kind.lanes) + count ≤ count * kind.lanes := Nat.mul_le_mul_left count (n := _ + 1) lane
    refine invoke ?_ fun t _ _ post => .done ?_
    · state_simp
      exact ⟨_, digits _ lane, small _⟩
    state_simp at post ⊢
    have post := post _ (digits _ lane)
    rw [if_pos (Nat.zero_le _), Nat.sub_zero, cellsAt_entry sizes.lengths (small _)] at post
    exact ⟨_, rfl, Nat.forall_lt_succ_right.2 ⟨fun i _ => (patch_outside (by omega)).trans (cells i ‹_›), (patch_inside (by omega)).trans post⟩⟩
  · rintro _ _ ⟨rfl, b', rfl, cells⟩
    refine .holds fun holds => next b' ?_
    have picked := sized holds 6 "b" kind.size
    rw [state_b] at picked
    exact Kind.like_of_parts (pick := fun lane j => table (32 * j + digit lane)) S.takes picked (fun _ _ => sizes _) cells
      fun lane inside => filled (digit lane) (Nat.zero_le _) (Nat.le_of_lt_succ (small lane)) lane inside

theorem tabulate_rule {first : Nat} (S : Setting kind m s) (small : first ≤ 1 ∧ v "last" < 32) (ha : Stands kind m s a (x · ^ first))
    (hb : Stands kind m s b x) (next : ∀ v' a' table', Filled kind m s table' x first (v "last") → Goes c rest Q v' (state s a' b table')) :
    Goes c (tabulate kind first ++ rest) Q v (state s a b table) := by
  have set (v : Names) (d : Nat) : v.set "d" d "d" = d := if_pos rfl
  refine .assign <| put_rule (x := x) (first := first) S (by big_simp; omega) (set .. ▸ ha) (fun _ h _ _ _ => by big_simp at h; omega) fun table filled => ?_
  refine .up (v "last" - first) (fun i _ u => ∃ a table, u = state s a b table ∧ Stands kind m s a (x · ^ (first + i)) ∧ Filled kind m s table x first (first + i))
    ⟨a, table, rfl, ha, by big_simp at filled; exact filled⟩ ?_ ?_
  · rintro i _ _ _ ⟨a, table, rfl, ha, filled⟩
    refine times_b S ha hb fun a ha => .assign ?_
    have ha := ha.congr fun lane => (Int.pow_succ (x lane) (first + i)).symm
    refine put_rule (x := x) (first := first) S (by big_simp; omega) (by big_simp; exact ha)
      (fun last h d low _ => filled d low (by big_simp at h; omega)) fun table filled => .done ⟨a, table, rfl, ha, by big_simp at filled; exact filled⟩
  · rintro _ _ ⟨a, table, rfl, _, filled⟩
    exact next _ a table fun d low _ => filled d low (by omega)

end Windows
end Limbsmith.Crypto.Program.Big
