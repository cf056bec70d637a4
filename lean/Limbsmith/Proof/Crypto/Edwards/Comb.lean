import Limbsmith.Proof.Crypto.Edwards.Base
import Limbsmith.Proof.Crypto.Edwards.Montgomery
import Limbsmith.Theory.Curves.Edwards448
/-! X448 on the base point. -/
namespace Limbsmith.Crypto.Program.Edwards
open Edwards448 Words Rfc7748
open Lean.Grind (IntModule)
open Limbsmith.Edwards.Complete
attribute [local instance] Lean.Grind.Ring.intCast
variable {F : Layout} {window passes teeth : Nat} {k : Int}

/-! ## Digits -/

/-- The number that has `count` digits from position `i`. -/
private def horner (window : Nat) (digit : Nat → Int) : (count i : Nat) → Int
  | 0, _ => 0
  | count + 1, i => 2 ^ window * horner window digit count (i + 1) + digit i

/-- A sum with one term for each row. -/
private def across (shift : Nat) (term : Nat → Int) : (rows : Nat) → Int
  | 0 => 0
  | i + 1 => across shift term i + term i * 2 ^ (shift * i)

private theorem across_zero (shift : Nat) : ∀ n, across shift (fun _ => 0) n = 0
  | 0 => rfl
  | n + 1 => by rw [across, across_zero shift n, Int.zero_mul]; rfl

private theorem across_round (shift : Nat) (r : Int) (e d : Nat → Int) :
    ∀ n, across shift (fun i => r * e i + d i) n = r * across shift e n + across shift d n
  | 0 => by simp only [across, Int.mul_zero, Int.add_zero]
  | n + 1 => by
    simp only [across, across_round shift r e d n]
    generalize (2 : Int) ^ (shift * n) = m
    grobner

private theorem lowSum_add {count : Nat} (wide : 0 < window) (positive : 0 ≤ k) (small : k < 2 ^ (window * count)) : ∀ n i, i + n ≤ count →
    lowSum window count k i + horner window (oddDigit window count k) n i * 2 ^ (window * i) = lowSum window count k (i + n)
  | 0, _, _ => by rw [horner, Int.zero_mul]; exact Int.add_zero _
  | n + 1, i, inside => by
    rw [Nat.add_comm n, ← Nat.add_assoc, ← lowSum_add wide positive small n (i + 1) (by omega),
      ← lowSum_succ wide positive small (by omega), Nat.add_comm 1, horner, Nat.mul_succ, Int.pow_add]
    clear small
    generalize (2 : Int) ^ (window * i) = m, (2 : Int) ^ window = r
    grobner

/-- What the passes from `pass` up have added. -/
private def combed (window passes teeth : Nat) (k : Int) (pass : Nat) : Int :=
  across (window * passes) (fun i => horner window (oddDigit window (passes * teeth) k) (passes - pass) (passes * i + pass)) teeth

private theorem combed_zero (wide : 0 < window) (positive : 0 ≤ k) (small : k < 2 ^ (window * (passes * teeth))) (some : 0 ≠ passes * teeth) :
    combed window passes teeth k 0 = 2 * (k / 2) + 1 := by
  suffices ∀ n ≤ teeth, across (window * passes) (fun i => horner window (oddDigit window (passes * teeth) k) passes (passes * i)) n =
      lowSum window (passes * teeth) k (passes * n) from (this teeth (Nat.le_refl _)).trans (if_pos rfl)
  intro n inside
  induction n with
  | zero => rw [across, Nat.mul_zero, lowSum, if_neg some, Nat.mul_zero, Int.pow_zero]; omega
  | succ n ih =>
    rw [across, ih (by omega), Nat.mul_assoc]
    exact lowSum_add wide positive small _ _ (Nat.mul_le_mul_left passes inside)

/-! ## Points -/

def IsAffine (F : Layout) (cells : List Int) (A : C.Point) : Prop := Stands F 3 cells (· = A.affine)

theorem affine_sound (field : IsIntegersModulo K F.prime) {shift size count : Nat} {entries : List (List Int)}
    (h : encodeRows F ((rows add shift size count base).map Edwards448.stored) = .ok entries) :
    Lists (IsAffine F) G shift size count entries :=
  rows_sound add_is base_is h fun is has => has.stands field (by
    simp only [Edwards448.stored, Point.affine, List.map_cons, List.map_nil, Lean.Grind.Ring.intCast_mul, is.1, is.2, cast_d])

section
variable (field : IsIntegersModulo K F.prime) {x : Values} {A B : C.Point} {negate : Bool}
include field

private theorem doubles (h : IsPoint F (x 1) A) : Gives (doublingUntwisted.contract (.scalar F)) x (IsPoint F · (A + A)) :=
  gives field (constants := []) rfl rfl h.reads (untwisted_double_yields rfl h.2)

private theorem adds (hA : IsPoint F (x 1) A) (hB : IsAffine F (x 2) B) (bit : x 3 = [if negate then 1 else 0]) :
    Gives (addingUntwisted.contract (.scalar F)) x (IsPoint F · (A + if negate then -B else B)) :=
  gives field (constants := []) rfl rfl ((hA.reads.append hB.reads).append (reads_condition bit))
    (untwisted_addStored_yields rfl hA.2 hB.2 negate)

end

attribute [local irreducible] cellsAt number toLittleEndian Rfc7748.Curve.decodeScalar Rfc7748.Curve.ladder Rfc7748.Curve.function in
theorem comb_correct {size : Nat} {table neutral : List (List Int)} (modulus : F.prime = p) (wide : 0 < window ∧ window ≤ 8)
    (half : size = 2 ^ (window - 1)) (enough : curve448.bits ≤ window * (passes * teeth))
    (few : teeth * size < 2 ^ 32 ∧ passes * teeth < 2 ^ 32) (listed : Lists (IsAffine F) G (window * passes) size teeth table)
    (first : ∃ entry, neutral[0]? = some entry ∧ IsPoint F entry (0 : C.Point)) :
    (comb F window size passes teeth table neutral).Correct (interface (Goal.x448 F)) := by
  have field : IsIntegersModulo K F.prime := modulus ▸ ring
  refine Correct.plain rfl (by simp [comb, interface, Goal.contract, publicKeyContract, Place.extent, Public.value]) rfl
    fun s _ ⟨key, scalar⟩ => ?_
  change number (cellsAt (s "scalar") 0 7) = _ at scalar
  refine .mono (R := fun _ t => littleEndian (t "out" 0) = curve448.ladder (curve448.decodeScalar key) 5) ?_
    fun _ t holds h other same => publicKey_written holds (.head _) (by decide +kernel) (by decide +kernel)
      (Int.natCast_inj.1 (scalar.symm.trans same) ▸ h)
  have below := curve448.decodeScalar_lt (by decide) key
  have even := curve448.decodeScalar_even (by decide) (by decide) key
  generalize curve448.decodeScalar key = n at scalar below even
  have small : (n : Int) < 2 ^ (window * (passes * teeth)) := by
    exact_mod_cast Nat.lt_of_lt_of_le below (Nat.pow_le_pow_right (n := 2) (by decide) enough)
  have some : 0 ≠ passes * teeth := fun h => absurd (h ▸ enough) (by rw [Nat.mul_zero]; decide)
  have total := combed_zero wide.1 (Int.natCast_nonneg n) small some
  have ladder := @cast_ladder n below
  have ⟨rowed, sized⟩ : 0 < teeth ∧ 0 < size := ⟨Nat.pos_of_ne_zero fun h => some (by rw [h, Nat.mul_zero]), half ▸ Nat.two_pow_pos _⟩
  have filled := Nat.mul_pos rowed sized
  have fewer := Nat.le_mul_of_pos_right passes rowed
  clear below small enough some
  refine .call trivial fun t _ holds post => ?_
  have digits : AreDigits window size (passes * teeth) n (t "indices") (t "signs") := .of_cells wide.1 half
    (fun j => entry_length holds (words "indices" (.lit (passes * teeth))) j (by simp [comb, arrays]))
    (fun j => entry_length holds (words "signs" (.lit (passes * teeth))) j (by simp [comb, arrays])) (scalar ▸ post)
  clear post holds scalar half
  refine .holds fun holds => .copy fun u _ same => ?_
  have start := table_entry holds (table := ⟨_, _, neutral⟩) (.tail _ (.head _)) first
  let Inv (A : C.Point) (t : Store) := AreDigits window size (passes * teeth) n (t "indices") (t "signs") ∧ IsPoint F (t "sum" 0) A
  have top : combed window passes teeth n passes = 0 := by simp only [combed, Nat.sub_self, horner, across_zero]
  refine .down passes (fun pass _ => Inv (combed window passes teeth n pass • G)) ⟨fun i inside => ?_, ?_⟩
    (fun pass within v t before => ?_) fun _ t ⟨_, point⟩ => .comment (.holds fun holds => ?_)
  · point_simp [patch_inside (i := 0) (n := passes * teeth) (j := i) ⟨Nat.zero_le i, by omega⟩]; exact digits i inside
  · point_simp at same start ⊢
    rwa [same, top, IntModule.zero_zsmul]
  · clear same start holds digits total ladder
    generalize earlier : combed window passes teeth n (pass + 1) = e at before
    refine .join (fun _ => Inv (C.group.pow (e • G) (2 ^ window))) (fun last => .done ?_) (fun _ => ?_) fun v t doubled => ?_
    · point_simp at last
      rw [← earlier, show pass + 1 = passes from last, top] at before ⊢
      rwa [← Point.natCast_zsmul, ← IntModule.mul_zsmul, Int.mul_zero]
    · refine .up window (fun bit _ => Inv (C.group.pow (e • G) (2 ^ bit))) (by rwa [Nat.pow_zero, Monoid.pow_one])
        (fun bit _ v t ⟨digits, point⟩ => ?_) fun _ _ h => .done h
      refine writes (doubles field (by point_simp; exact point)) fun w sum => .done ?_
      point_simp [Inv, Monoid.pow_two_pow] at sum ⊢
      exact ⟨digits, sum⟩
    let term i := oddDigit window (passes * teeth) n (passes * i + pass)
    refine .up teeth (fun i _ => Inv (C.group.pow (e • G) (2 ^ window) + across (window * passes) term i • G))
      (by rwa [across, IntModule.zero_zsmul, Lean.Grind.AddCommMonoid.add_zero]) (fun i inside v t ⟨digits, point⟩ => ?_) fun _ t h => .done ?_
    · have position : passes * i + passes ≤ passes * teeth := Nat.mul_le_mul_left passes inside
      obtain ⟨index, negate, below, cell, sign, digit⟩ := digits (passes * i + pass) (by omega)
      have room : i * size + size ≤ teeth * size := Nat.succ_mul .. ▸ Nat.mul_le_mul_right size inside
      clear before doubled earlier top
      refine .holds fun holds => writes (lookup_gives (i := i * size)
        (fun j => entry_length holds (points F "multiples" (teeth * size) .input 3) j (by simp [comb, arrays])) below
        (by point_simp) (by point_simp [cell])) fun u same => ?_
      have entry := table_entry holds (table := ⟨_, _, table⟩) (.head _) (listed i inside index below)
      point_simp at same entry
      refine writes (adds field (negate := negate) (by point_simp; exact point) (by point_simp [same]; exact entry)
        (by point_simp [sign]; cases negate <;> rfl)) fun w sum => .done ?_
      point_simp [Inv] at sum ⊢
      refine ⟨digits, ?_⟩
      rw [across, ← Point.round G _ (_ * _), ← Lean.Grind.AddCommMonoid.add_assoc, IntModule.mul_zsmul, show term i = _ from digit]
      cases negate
      · exact sum
      · rw [if_pos rfl, IntModule.neg_zsmul]; exact sum
    · rw [Point.window, ← earlier, combed, ← across_round] at h
      rwa [combed, show passes - pass = passes - (pass + 1) + 1 by omega]
  have entry := table_entry holds (table := ⟨_, _, table⟩) (.head _) (listed 0 rowed 0 sized)
  simp only [Nat.zero_mul, Nat.mul_zero, Int.pow_zero, IntModule.one_zsmul, show (2 * (0 : Nat) + 1 : Int) = 1 from rfl] at entry
  refine writes (adds field (negate := true) (by point_simp; exact point) (by point_simp; exact entry) rfl) fun w sum =>
    .comment (.copy fun u _ same => ?_)
  point_simp at sum same
  rw [total, IntModule.add_zsmul, IntModule.one_zsmul, Lean.Grind.AddCommMonoid.add_assoc, Lean.Grind.AddCommGroup.add_neg_cancel,
    Lean.Grind.AddCommMonoid.add_zero, show 2 * ((n : Int) / 2) = n by omega] at sum
  refine encodeU_runs field (by simp [comb, arrays]) (by decide) (by decide) sum
    (by point_simp; exact (cellsAt_patch_inside (by omega)).trans same) (modulus ▸ curve448.ladder_emod ..) (ladder ?_)
  obtain ⟨unit, -, -, y⟩ := sum.coordinates
  rw [y]
  exact hasU_negated unit

end Limbsmith.Crypto.Program.Edwards
