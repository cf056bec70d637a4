import Limbsmith.Proof.Crypto.Edwards.Twisted
/-! Multiples of the base point, in constant time. -/
namespace Limbsmith.Crypto.Program.Edwards
open Edwards25519 Words
open Lean.Grind (IntModule)
open Limbsmith.Edwards.Complete
attribute [local instance] Lean.Grind.Ring.intCast
attribute [local irreducible] cellsAt times
variable {F : Layout} {window count i : Nat} {k : Int}

private theorem number_nonneg : ∀ {cells : List Int}, (∀ x ∈ cells, 0 ≤ x) → 0 ≤ number cells
  | [], _ => Int.le_refl 0
  | _ :: _, h => by have ⟨_, rest⟩ := List.forall_mem_cons.1 h; have := number_nonneg rest; rw [number]; omega

/-- The sum of the first `i` odd digits. -/
def lowSum (window count : Nat) (k : Int) (i : Nat) : Int :=
  if i = count then 2 * (k / 2) + 1 else 2 * (k / 2 % 2 ^ (window * i)) + 1 - 2 ^ (window * i)

theorem lowSum_succ (wide : 0 < window) (positive : 0 ≤ k) (small : k < 2 ^ (window * count)) (inside : i < count) :
    lowSum window count k i + oddDigit window count k i * 2 ^ (window * i) = lowSum window count k (i + 1) := by
  obtain ⟨h, half⟩ := Int.eq_ofNat_of_zero_le (show 0 ≤ k / 2 by omega)
  rw [lowSum, lowSum, if_neg (by omega), oddDigit, Words.digit]
  split
  next top =>
    obtain ⟨w, rfl⟩ : ∃ w, window = w + 1 := ⟨window - 1, by omega⟩
    have below : k / 2 / 2 ^ ((w + 1) * i) < 2 ^ w := Int.ediv_lt_of_lt_mul (Int.pow_pos (by decide)) <| by
      rw [← top, Nat.mul_succ, ← Nat.add_assoc, Int.pow_succ, Int.pow_add, Int.mul_comm (2 ^ _) (2 ^ w)] at small
      omega
    have above : 0 ≤ k / 2 / 2 ^ ((w + 1) * i) := Int.ediv_nonneg (by omega) (Int.le_of_lt (Int.pow_pos (by decide)))
    rw [Int.emod_eq_of_lt above (by rw [Int.pow_succ]; omega), Nat.add_sub_cancel, Int.emod_eq_of_lt above below, Int.emod_def]
    generalize k / 2 / 2 ^ ((w + 1) * i) = q, (2 : Int) ^ ((w + 1) * i) = m, k / 2 = h
    grobner
  next =>
    have split : (h : Int) % (2 ^ (window * i) * 2 ^ window) = h % 2 ^ (window * i) + 2 ^ (window * i) * (h / 2 ^ (window * i) % 2 ^ window) := by
      exact_mod_cast Nat.mod_mul
    rw [Nat.mul_succ, Int.pow_add, half, split]
    clear split small half
    generalize (h : Int) / 2 ^ (window * i) % 2 ^ window = q, (h : Int) % 2 ^ (window * i) = r, (2 : Int) ^ (window * i) = m, (2 : Int) ^ window = n
    grobner

private theorem oddDigit_small (wide : 0 < window) : (oddDigit window count k i).natAbs < 2 * 2 ^ (window - 1) := by
  obtain ⟨w, rfl⟩ : ∃ w, window = w + 1 := ⟨window - 1, by omega⟩
  have within (a : Int) (n : Nat) : 0 ≤ a % 2 ^ n ∧ a % 2 ^ n < 2 ^ n :=
    have positive : (0 : Int) < 2 ^ n := Int.pow_pos (by decide)
    ⟨Int.emod_nonneg _ (by omega), Int.emod_lt_of_pos _ positive⟩
  have low := within (Words.digit (w + 1) (k / 2) i) w
  have all : 0 ≤ Words.digit (w + 1) (k / 2) i ∧ Words.digit (w + 1) (k / 2) i < 2 ^ w * 2 := Int.pow_succ 2 w ▸ within ..
  have same : ((2 ^ w : Nat) : Int) = 2 ^ w := Int.natCast_pow ..
  rw [oddDigit, Nat.add_sub_cancel, Int.pow_succ]
  split <;> omega

/-- The arrays have the odd digits of `k`. -/
def AreDigits (window size count : Nat) (k : Int) (indices signs : Nat → List Int) : Prop :=
  ∀ i < count, ∃ (index : Nat) (negate : Bool), index < size ∧ indices i = [(index : Int)] ∧ signs i = [if negate then 1 else 0] ∧
    oddDigit window count k i = if negate then -(2 * index + 1 : Int) else 2 * index + 1

/-- From the contract of `oddDigits`. -/
theorem AreDigits.of_cells {size : Nat} {indices signs : Nat → List Int} (wide : 0 < window) (half : size = 2 ^ (window - 1))
    (short : ∀ j, (indices j).length = 1) (single : ∀ j, (signs j).length = 1)
    (post : ∀ i < count, (cellsAt signs 0 count).getD i 0 = (if oddDigit window count k i < 0 then 1 else 0) ∧
      2 * (cellsAt indices 0 count).getD i 0 + 1 = (oddDigit window count k i).natAbs) :
    AreDigits window size count k indices signs := fun i inside => by
  have ⟨sign, index⟩ := post i inside
  have one := entry_eq_getD (i := 0) short inside
  have two := entry_eq_getD (i := 0) single inside
  have := oddDigit_small (count := count) (k := k) (i := i) wide
  simp only [Nat.zero_add] at one two
  refine ⟨(oddDigit window count k i).natAbs / 2, oddDigit window count k i < 0, by omega, one.trans ?_, two.trans ?_, ?_⟩
  · congr 1; omega
  · simp only [sign, decide_eq_true_eq]
  · simp only [decide_eq_true_eq]; split <;> omega

attribute [local irreducible] number in
theorem fixedBase_correct {size : Nat} {table starts : List (List Int)} (modulus : F.prime = p) (wide : 0 < window)
    (half : size = 2 ^ (window - 1)) (enough : 255 ≤ window * count) (few : count * size < 2 ^ 32)
    (listed : AreMultiples F window size count table)
    (first : ∀ j < 2, ∃ entry, starts[j]? = some entry ∧ IsPoint F entry (((j : Nat) - 1 : Int) • G)) :
    (fixedBase F window size count table starts).Correct (interface (Goal.base F)) := by
  refine Correct.plain rfl (by simp [fixedBase, interface, Goal.contract, Place.extent, Public.value]) rfl fun s holds pre => ?_
  have positive := number_nonneg fun x mem => ((holds.storable secret (by simp [fixedBase, arrays]) 0 4).2 x mem).1
  change number (cellsAt (s "scalar") 0 4) < 2 ^ 255 at pre
  refine .mono (R := fun _ t => IsPoint F (t "out" 0) (number (cellsAt (s "scalar") 0 4) • G)) ?_ fun _ t _ h =>
    (cellsAt_one (f := t "out") ▸ h).completed modulus (base_is.times _)
  change 0 ≤ number (cellsAt (s "scalar") 0 4) at positive
  generalize scalar : number (cellsAt (s "scalar") 0 4) = k at pre positive
  have small : k < 2 ^ (window * count) :=
    Int.lt_of_lt_of_le pre (by exact_mod_cast Nat.pow_le_pow_right (n := 2) (by decide) enough)
  refine .comment (.call trivial fun t _ sized post => ?_)
  have digits : AreDigits window size count k (t "indices") (t "signs") := .of_cells wide half
    (fun j => entry_length sized (words "indices" (.lit count)) j (by simp [fixedBase, arrays]))
    (fun j => entry_length sized (words "signs" (.lit count)) j (by simp [fixedBase, arrays])) (scalar ▸ post)
  clear post sized
  refine .call trivial fun u _ sized post => ?_
  have parity : u "parity" 0 = [((k % 2).toNat : Int)] := by
    have low := post 0 Nat.one_pos
    point_simp [scalar, Words.digit, Nat.mul_zero, Int.pow_zero, Int.ediv_one, Int.pow_one] at low
    obtain ⟨x, cell⟩ := List.length_eq_one_iff.1 (entry_length sized (words "parity") 0 (by simp [fixedBase, arrays]))
    simp only [show u "parity" 0 = [x] from cell, List.getD_cons_zero] at low ⊢
    congr 1; omega
  clear post sized
  refine .holds fun sized => writes (lookup_gives (index := (k % 2).toNat)
    (fun j => entry_length sized (points F "starts" 2 .input) j (by simp [fixedBase, arrays])) (by omega) rfl (by point_simp [parity]))
    fun w same => .comment ?_
  have start := table_entry sized (table := ⟨_, _, starts⟩) (.tail _ (.head _)) (first (k % 2).toNat (by omega))
  point_simp at same start
  clear sized parity
  refine .up count (fun i _ t => AreDigits window size count k (t "indices") (t "signs") ∧
    IsPoint F (t "out" 0) ((k % 2 - 1 + lowSum window count k i) • G)) ⟨fun i inside => ?_, ?_⟩ (fun i inside v t ⟨digits, point⟩ => ?_)
    fun _ t h => .done ?_
  · point_simp [patch_inside (i := 0) (n := count) (j := i) ⟨Nat.zero_le i, by omega⟩]; exact digits i inside
  · have : count ≠ 0 := by rintro rfl; omega
    point_simp [same]
    rwa [lowSum, if_neg this.symm, Nat.mul_zero, Int.pow_zero, show k % 2 - 1 + (2 * (k / 2 % 1) + 1 - 1) = (k % 2).toNat - 1 by omega]
  · obtain ⟨index, negate, below, cell, sign, digit⟩ := digits i inside
    have room : i * size + size ≤ count * size := Nat.succ_mul .. ▸ Nat.mul_le_mul_right size inside
    clear half same start scalar pre
    refine .holds fun sized => writes (lookup_gives (i := i * size)
      (fun j => entry_length sized (points F "multiples" (count * size) .input 3) j (by simp [fixedBase, arrays])) below
      (by point_simp) (by point_simp [cell])) fun u same => ?_
    have entry := table_entry sized (table := ⟨_, _, table⟩) (.head _) (listed i inside index below)
    point_simp at same entry
    refine writes (addingStored_gives modulus (negate := negate) (by point_simp; exact point) (by point_simp [same]; exact entry)
      (by point_simp [sign]; cases negate <;> rfl)) fun w sum => .done ?_
    point_simp at sum ⊢
    refine ⟨digits, ?_⟩
    rw [← lowSum_succ wide positive small inside, ← Int.add_assoc, ← Point.round G _ (_ * _), IntModule.mul_zsmul, digit]
    cases negate
    · exact sum
    · rw [if_pos rfl, IntModule.neg_zsmul]; exact sum
  · have := h.2
    rwa [lowSum, if_pos rfl, show k % 2 - 1 + (2 * (k / 2) + 1) = k by omega] at this

end Limbsmith.Crypto.Program.Edwards
