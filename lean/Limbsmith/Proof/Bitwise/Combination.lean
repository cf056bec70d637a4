import Limbsmith.Check.Bitwise.Recover
import Limbsmith.Proof.Bitwise.Gates
/-! Sums of multiples of words that are words themselves. -/
namespace Limbsmith.Bitwise
variable {ω : Nat → BitVec 64}

theorem eq_of_exponent? {n k : Nat} (found : exponent? n = some k) : n = 2 ^ k := by
  unfold exponent? at found
  split at found <;> cases found
  next same => rw [← Nat.one_shiftLeft, same]

theorem int_eq_of_exponent? {c : Int} {k : Nat} (found : exponent? c.toNat = some k) : c = (2 ^ k : Nat) := by
  have := eq_of_exponent? found
  have := Nat.two_pow_pos k
  omega

theorem lt_of_log2_lt {n k : Nat} (h : n.log2 < k) : n < 2 ^ k :=
  Nat.lt_of_lt_of_le Nat.lt_log2_self (Nat.pow_le_pow_right Nat.two_pos h)

theorem toNat_and_lowMask (a : BitVec 64) (bits : Nat) : (a &&& (lowMask bits).toBitVec).toNat = a.toNat % 2 ^ bits := by
  rw [and_lowMask, BitVec.toNat_setWidth, BitVec.toNat_setWidth]
  exact Nat.mod_eq_of_lt (Nat.lt_of_le_of_lt (Nat.mod_le ..) a.isLt)

theorem and_lowMask_of_lt {a : BitVec 64} {bits : Nat} (small : a.toNat < 2 ^ bits) : a &&& (lowMask bits).toBitVec = a :=
  BitVec.eq_of_toNat_eq (by rw [toNat_and_lowMask, Nat.mod_eq_of_lt small])

theorem Monomial.toNat_eval_le (a : Monomial) : (a.eval ω).toNat ≤ a.mask.toNat := by
  rw [← a.eval_and_mask, BitVec.toNat_and]
  exact Nat.and_le_right

namespace Combination

/-- The sum, if each word is worth `worth`. -/
@[simp] def total (worth : Monomial → Int) : Combination → Int
  | [] => 0
  | part :: rest => part.1 * worth part.2 + total worth rest

abbrev value (ω : Nat → BitVec 64) (parts : Combination) : Int := parts.total fun word => (word.eval ω).toNat

/-- What the bits at one position add up to. -/
abbrev column (ω : Nat → BitVec 64) (i : Nat) (parts : Combination) : Int :=
  parts.total fun word => ((word.eval ω).getLsbD i).toNat

@[simp] theorem total_append (worth : Monomial → Int) (a b : Combination) : total worth (a ++ b) = a.total worth + b.total worth := by
  induction a <;> simp [Int.add_assoc, *]

@[simp] theorem total_scale (worth : Monomial → Int) (c : Int) (a : Combination) : (a.scale c).total worth = c * a.total worth := by
  unfold scale
  induction a <;> simp [Int.mul_add, Int.mul_assoc, *]

theorem staysBit_sound {parts : Combination} {region : UInt64} {start : Int} {i : Nat} (stays : parts.staysBit region start)
    (constant : ∀ part ∈ parts, part.2.factors = []) (inside : region.toBitVec.getLsbD i) :
    start + parts.column ω i = 0 ∨ start + parts.column ω i = 1 := by
  have nonempty {region : UInt64} (inside : region.toBitVec.getLsbD i) : region ≠ 0 := by rintro rfl; simp at inside
  induction parts generalizing region start with
  | nil => simpa [staysBit, nonempty inside] using stays
  | cons part rest ih =>
    simp only [staysBit, nonempty inside, decide_false, Bool.false_or, Bool.and_eq_true] at stays
    have ⟨first, others⟩ := List.forall_mem_cons.1 constant
    simp only [column, total, part.2.getLsbD_eval, first, List.all_nil, Bool.and_true]
    cases set : part.2.mask.toBitVec.getLsbD i
    · simpa using ih stays.2 others (by
        simp only [UInt64.toBitVec_and, UInt64.toBitVec_not, BitVec.getLsbD_and, BitVec.getLsbD_not, inside, set]
        simp [BitVec.lt_of_getLsbD inside])
    · simpa [Int.add_assoc] using ih stays.1 others (by simp only [UInt64.toBitVec_and, BitVec.getLsbD_and, inside, set]; rfl)

theorem isBitwise_sound {fuel : Nat} {parts : Combination} (bitwise : parts.isBitwise fuel) {i : Nat} (h : i < 64) :
    parts.column ω i = 0 ∨ parts.column ω i = 1 := by
  fun_induction isBitwise fuel parts
  case case1 parts none =>
    simpa using staysBit_sound (ω := ω) (i := i) bitwise (fun part mem => List.head?_eq_none_iff.1 (List.findSome?_eq_none_iff.1 none part mem))
      (by rw [toBitVec_ones, BitVec.getLsbD_allOnes]; simpa)
  case case2 => contradiction
  case case3 parts f fuel found ifSet ifClear =>
    rw [Bool.and_eq_true] at bitwise
    cases bit : (f.eval ω).getLsbD i
    · suffices same : column ω i (parts.filter fun part => !part.2.factors.contains f) = parts.column ω i from same ▸ ifClear bitwise.2
      clear ifSet ifClear bitwise found
      induction parts with
      | nil => rfl
      | cons part rest ih =>
        have : f ∈ part.2.factors → (part.2.eval ω).getLsbD i = false := by rw [Monomial.getLsbD_eval]; grind
        grind [total]
    · suffices same : column ω i (parts.map fun part => (part.1, ⟨part.2.mask, part.2.factors.filter (· != f)⟩)) = parts.column ω i from
        same ▸ ifSet bitwise.1
      clear ifSet ifClear bitwise found
      have all (fs : List Factor) : (fs.filter (· != f)).all (fun f => (f.eval ω).getLsbD i) = fs.all fun f => (f.eval ω).getLsbD i := by
        induction fs <;> grind
      induction parts with
      | nil => rfl
      | cons part rest ih => simp only [column, List.map_cons, total, Monomial.getLsbD_eval, all] at ih ⊢; rw [ih]

theorem column_parity (parts : Combination) (i : Nat) : parts.column ω i % 2 = ((xorOf ω parts.odd).getLsbD i).toNat := by
  induction parts with
  | nil => simp [odd, xorOf]
  | cons part rest ih =>
    simp only [column, total, odd, List.filter_cons] at ih ⊢
    by_cases odd : part.1 % 2 = 1 <;>
      simp only [odd, decide_true, decide_false, if_true, Bool.false_eq_true, if_false, List.map_cons, xorOf, BitVec.getLsbD_xor] <;>
      generalize (xorOf ω _).getLsbD i = p, total _ rest = sum at * <;>
      cases p <;> cases (part.2.eval ω).getLsbD i <;> simp_all <;> omega

/-- A sum with no carries is the xor of its odd terms. -/
theorem value_eq_xorOf {fuel : Nat} {parts : Combination} (bitwise : parts.isBitwise fuel) :
    parts.value ω = (xorOf ω parts.odd).toNat := by
  have step (a : BitVec 64) (k : Nat) : a.toNat % 2 ^ (k + 1) = a.toNat % 2 ^ k + 2 ^ k * (a.getLsbD k).toNat := by
    rw [Nat.mod_pow_succ, ← BitVec.testBit_toNat, Nat.toNat_testBit]
  have low k (h : k ≤ 64) :
      parts.total (fun word => ((word.eval ω).toNat % 2 ^ k : Nat)) = ((xorOf ω parts.odd).toNat % 2 ^ k : Nat) := by
    induction k with
    | zero => simp only [Nat.pow_zero, Nat.mod_one]; clear bitwise; induction parts <;> simp_all
    | succ k ih =>
      have bit : parts.column ω k = ((xorOf ω parts.odd).getLsbD k).toNat := by
        have := isBitwise_sound (ω := ω) bitwise h
        have := column_parity (ω := ω) parts k
        omega
      simp only [step, Int.natCast_add, Int.natCast_mul]
      rw [← bit, ← ih (by omega)]
      clear bit ih bitwise
      generalize 2 ^ k = weight
      induction parts with
      | nil => simp
      | cons part rest ih => simp only [column, total, ih]; grind
  simpa only [BitVec.toNat_mod_cancel] using low 64 (Nat.le_refl _)

theorem shiftRight_sound {bits : Nat} {parts quotient : Combination} (found : parts.shiftRight bits = some quotient) :
    quotient.value ω = parts.value ω / (2 ^ bits : Nat) := by
  have positive : ((2 ^ bits : Nat) : Int) ≠ 0 := by have := Nat.two_pow_pos bits; omega
  induction parts generalizing quotient with
  | nil => cases found; simp
  | cons part rest ih =>
    obtain ⟨c, word⟩ := part
    simp only [shiftRight, Nat.one_shiftLeft] at found
    split at found
    next divides =>
      obtain ⟨others, divided, rfl⟩ := Option.map_eq_some_iff.1 found
      obtain ⟨c, rfl⟩ := Int.dvd_of_emod_eq_zero divides
      have ih := ih divided
      simp only [value, total] at ih ⊢
      rw [ih, Int.mul_ediv_cancel_left _ positive, Int.mul_assoc, Int.add_comm (_ * (_ * _)), Int.add_mul_ediv_left _ _ positive, Int.add_comm]
    split at found <;> try contradiction
    next up power =>
    split at found <;> cases found
    next fits =>
    obtain ⟨below, divides⟩ := fits
    have others : value ω rest = (2 ^ bits : Nat) * value ω (rest.map fun part => (part.1 / (2 ^ bits : Nat), part.2)) := by
      clear ih
      induction rest with
      | nil => simp
      | cons part rest ih =>
        simp only [List.all_cons, Bool.and_eq_true, decide_eq_true_eq] at divides
        simp only [value, List.map_cons, total] at ih ⊢
        rw [Int.mul_add, ← ih divides.2, ← Int.mul_assoc, Int.mul_ediv_cancel' (Int.dvd_of_emod_eq_zero divides.1)]
    simp only [value, total] at others ⊢
    rw [others, Int.add_mul_ediv_left _ _ positive, int_eq_of_exponent? power, Int.one_mul, ← Int.natCast_mul, ← Int.natCast_ediv,
      Monomial.eval_shiftRight, BitVec.toNat_ushiftRight, Nat.shiftRight_eq_div_pow]
    congr 2
    rw [← Nat.mul_div_mul_left _ _ (Nat.two_pow_pos up), ← Nat.pow_add, Nat.add_sub_cancel' below]

end Combination

/-- What was found is the integer `v`. -/
def Found.Holds (ω : Nat → BitVec 64) (v : Int) : Found → Prop
  | .nothing => True
  | .word a => v = (a.eval ω).toNat
  | .gate g mask => ∃ a : BitVec 64, v = a.toNat ∧ g.Holds ω a ∧ a &&& mask.toBitVec = a

namespace Found

theorem bitwise_holds (parts : Combination) : (bitwise parts).Holds ω (parts.value ω) := by
  unfold bitwise
  split
  case isFalse => trivial
  refine ⟨_, Combination.value_eq_xorOf ‹_›, rfl, ?_⟩
  induction parts.odd with
  | nil => simp [xorOf]
  | cons a rest ih =>
    refine BitVec.eq_of_getLsbD_eq fun i _ => ?_
    have first := congrArg (·.getLsbD i) (a.eval_and_mask ω)
    have others := congrArg (·.getLsbD i) ih
    simp only [xorOf, List.foldr_cons, UInt64.toBitVec_or, BitVec.getLsbD_and, BitVec.getLsbD_or, BitVec.getLsbD_xor] at first others ⊢
    grind

theorem low_holds {bits : Nat} (fits : bits ≤ 64) (parts : Combination) :
    (low bits parts).Holds ω (parts.value ω % (2 ^ bits : Nat)) := by
  have shifted (a : Monomial) (k : Nat) : (word ((a.shiftLeft k).restrict (lowMask bits))).Holds ω
      (((a.eval ω).toNat * 2 ^ k : Nat) % (2 ^ bits : Nat)) := by
    rw [Holds, Monomial.eval_restrict, toNat_and_lowMask, Monomial.eval_shiftLeft, BitVec.toNat_shiftLeft, Nat.shiftLeft_eq,
      Nat.mod_mod_of_dvd _ (Nat.pow_dvd_pow 2 fits), Int.natCast_emod]
  simp only [low]
  split
  next a found =>
    split at found
    · obtain ⟨k, power, rfl⟩ := Option.map_eq_some_iff.1 found
      simpa only [Combination.value, Combination.total, int_eq_of_exponent? power, Int.add_zero, Int.natCast_mul, Int.mul_comm] using shifted _ k
    · split at found <;> cases found
      next a _ _ same =>
      obtain ⟨rfl, rfl, rfl⟩ := same
      exact cast (by simp only [Combination.value, Combination.total]; congr 2; omega) (shifted a 1)
    · contradiction
  next found =>
    clear found
    have sum : sumOf ω bits (parts.map fun part => ⟨.ofInt part.1, part.2⟩) = .ofInt bits (parts.value ω) := by
      induction parts with
      | nil => simp [sumOf]
      | cons part rest ih =>
        simp only [List.map_cons, sumOf, ih, Combination.value, Combination.total, BitVec.ofInt_add, BitVec.ofInt_mul,
          BitVec.ofInt_natCast, BitVec.ofNat_toNat]
        congr 2
        apply BitVec.eq_of_toNat_eq
        apply Int.ofNat_inj.1
        have dvd := Int.natCast_dvd_natCast.2 (Nat.pow_dvd_pow 2 fits)
        have := Nat.two_pow_pos bits
        rw [BitVec.toNat_setWidth, BitVec.toNat_ofInt, Int.toNat_of_nonneg (Int.emod_nonneg _ (by omega)), Int.natCast_emod,
          ← Int.emod_emod_of_dvd part.1 dvd]
        congr 1
        simp [UInt64.ofInt]
        omega
    refine ⟨_, ?_, rfl, by rw [and_lowMask, BitVec.setWidth_setWidth_of_le _ fits, BitVec.setWidth_eq]⟩
    have := Nat.two_pow_pos bits
    rw [sum, BitVec.toNat_setWidth_of_le fits, BitVec.toNat_ofInt, Int.toNat_of_nonneg (Int.emod_nonneg _ (by omega))]

theorem product_holds (a b : Monomial) : (product a b).Holds ω ((a.eval ω).toNat * (b.eval ω).toNat) := by
  simp only [product]
  split
  case isFalse => trivial
  next fits =>
  have most := Nat.mul_le_mul (a.toNat_eval_le (ω := ω)) (b.toNat_eval_le (ω := ω))
  have exact : (BitVec.ofNat 64 ((a.eval ω).toNat * (b.eval ω).toNat)).toNat = (a.eval ω).toNat * (b.eval ω).toNat :=
    Nat.mod_eq_of_lt (Nat.lt_of_le_of_lt most (lt_of_log2_lt fits))
  refine ⟨_, (congrArg Nat.cast exact).symm, by simp [Gate.Holds], and_lowMask_of_lt ?_⟩
  exact exact.symm ▸ Nat.lt_of_le_of_lt most Nat.lt_log2_self

end Found
end Limbsmith.Bitwise
