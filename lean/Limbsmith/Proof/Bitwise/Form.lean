import Limbsmith.Check.Bitwise.Form
import Limbsmith.Proof.Bitwise.Gates
/-! Operations on normal forms compute what they stand for. That the results are in order only helps a check to succeed, so
it is not proved. -/
namespace Limbsmith.Bitwise
variable (ω : Nat → BitVec 64)

theorem Factor.eq_of_order {a b : List Factor} (same : order a b = .eq) : a = b := by
  fun_induction order a b <;> simp_all

theorem and_xor (a b c : BitVec 64) : (a ^^^ b) &&& c = (a &&& c) ^^^ (b &&& c) :=
  BitVec.eq_of_getLsbD_eq fun _ _ => by simp only [BitVec.getLsbD_and, BitVec.getLsbD_xor, Bool.and_xor_distrib_right]

namespace Form

@[simp] theorem xorOf_push (mask : UInt64) (factors : List Factor) (rest : Form) :
    xorOf ω (push mask factors rest) = Monomial.eval ω ⟨mask, factors⟩ ^^^ xorOf ω rest := by
  unfold push
  split
  · rw [Monomial.eval_of_mask_eq_zero _ _ ‹_›]; simp
  · rfl

@[simp] theorem xorOf_xor (f g : Form) : xorOf ω (f.xor g) = xorOf ω f ^^^ xorOf ω g := by
  fun_induction xor f g <;> simp only [xorOf, xorOf_push, *]
  case case1 | case2 => simp
  case case4 a _ b _ same _ =>
    have : Monomial.eval ω ⟨a.mask ^^^ b.mask, a.factors⟩ = a.eval ω ^^^ b.eval ω := BitVec.eq_of_getLsbD_eq fun _ _ => by
      simp only [BitVec.getLsbD_xor, Monomial.getLsbD_eval, UInt64.toBitVec_xor, Factor.eq_of_order same, Bool.and_xor_distrib_right]
    rw [this]
    ac_rfl
  all_goals ac_rfl

@[simp] theorem xorOf_insert (a : Monomial) (f : Form) : xorOf ω (f.insert a) = a.eval ω ^^^ xorOf ω f := by
  unfold insert
  split
  · rw [Monomial.eval_of_mask_eq_zero _ _ ‹_›]; simp
  · simp [xorOf]

@[simp] theorem xorOf_restrict (mask : UInt64) (f : Form) : xorOf ω (f.restrict mask) = xorOf ω f &&& mask.toBitVec := by
  induction f with
  | nil => simp [restrict, xorOf]
  | cons a rest ih =>
    rw [restrict, xorOf, and_xor, ← ih, ← a.eval_restrict, Monomial.restrict]
    split
    next same => rw [same]; rfl
    exact xorOf_push ..

@[simp] theorem xorOf_rotate (count : Nat) (mask : UInt64) (f : Form) :
    xorOf ω (f.rotate count mask) = (xorOf ω f).rotateRight count &&& mask.toBitVec := by
  induction f with
  | nil => simp [rotate, xorOf, BitVec.rotateRight_def]
  | cons a rest ih =>
    have distributes (a b : BitVec 64) : (a ^^^ b).rotateRight count = a.rotateRight count ^^^ b.rotateRight count :=
      BitVec.eq_of_getLsbD_eq fun _ h => by simp only [BitVec.getLsbD_xor, getLsbD_rotateRight _ _ h]
    rw [rotate, xorOf, distributes, and_xor, ← ih, ← a.eval_rotate, ← Monomial.eval_restrict]
    split
    next empty => rw [Monomial.eval_of_mask_eq_zero _ ((a.rotate count).restrict mask) empty]; simp
    exact xorOf_insert ..

@[simp] theorem xorOf_and (f g : Form) : xorOf ω (f.and g) = xorOf ω f &&& xorOf ω g := by
  have row (a : Monomial) : xorOf ω (g.foldr (fun b => insert (a.and b)) []) = a.eval ω &&& xorOf ω g := by
    induction g with
    | nil => simp [xorOf]
    | cons b rest ih => simp only [List.foldr_cons, xorOf_insert, ih, xorOf, Monomial.eval_and, BitVec.and_comm (a.eval ω), and_xor]
  unfold and
  induction f with
  | nil => simp [xorOf]
  | cons a rest ih => simp only [List.foldr_cons, xorOf_xor, row, ih, xorOf, and_xor]

end Form

@[simp] theorem setWidth_lowMask {bits : Nat} (a : BitVec 64) : (a &&& (lowMask bits).toBitVec).setWidth bits = a.setWidth bits :=
  BitVec.eq_of_getLsbD_eq fun i h => by
    simp only [and_lowMask, BitVec.getLsbD_setWidth, h, decide_true, Bool.true_and]
    exact Bool.and_eq_right_iff_imp.2 fun set => decide_eq_true (BitVec.lt_of_getLsbD set)

/-- The identity by which the machine defines xor. -/
theorem xor_eq_add {bits : Nat} (a b : BitVec bits) : a ^^^ b = a + b - 2 * (a &&& b) := by
  have sum (m n : Nat) : (m ^^^ n) + 2 * (m &&& n) = m + n := by
    induction m using Nat.strongRecOn generalizing n with
    | ind m ih =>
      by_cases zero : m = 0
      · simp [zero]
      have upper := ih (m / 2) (by omega) (n / 2)
      rw [← Nat.xor_div_two, ← Nat.and_div_two] at upper
      have := @Nat.and_mod_two_eq_one m n
      have := @Nat.xor_mod_two_eq_one m n
      omega
  have := congrArg (BitVec.ofNat bits) (sum a.toNat b.toNat)
  simp only [← BitVec.toNat_xor, ← BitVec.toNat_and, BitVec.ofNat_add, BitVec.ofNat_mul, BitVec.ofNat_toNat, BitVec.setWidth_eq] at this
  exact BitVec.eq_sub_iff_add_eq.2 this

namespace Sum
variable {bits : Nat}

theorem eq_of_order {a b : Monomial} (same : order a b = .eq) : a = b := by
  unfold order at same
  split at same
  next factors => have := Factor.eq_of_order factors; cases a; cases b; grind
  next other => exact (other same).elim

theorem sumOf_push (c : UInt64) (word : Monomial) (rest : Sum) : sumOf ω bits (push c word rest) = sumOf ω bits (⟨c, word⟩ :: rest) := by
  unfold push
  split <;> simp [sumOf, *]

theorem sumOf_add (fits : bits ≤ 64) (s t : Sum) : sumOf ω bits (add (lowMask bits) s t) = sumOf ω bits s + sumOf ω bits t := by
  fun_induction add (lowMask bits) s t <;> simp only [sumOf, sumOf_push, *]
  case case1 | case2 => simp
  case case4 same _ =>
    rw [UInt64.toBitVec_and, setWidth_lowMask, UInt64.toBitVec_add, BitVec.setWidth_add _ _ fits, eq_of_order same, BitVec.add_mul]
    ac_rfl
  all_goals ac_rfl

theorem sumOf_scale (fits : bits ≤ 64) (c : UInt64) (s : Sum) :
    sumOf ω bits (scale (lowMask bits) c s) = c.toBitVec.setWidth bits * sumOf ω bits s := by
  unfold scale
  split
  · subst c
    rw [show (1 : UInt64).toBitVec = 1#64 from rfl, BitVec.setWidth_ofNat_of_le fits, BitVec.one_mul]
  induction s with
  | nil => simp [sumOf]
  | cons a rest ih =>
    rw [List.foldr_cons, sumOf_push, sumOf, ih, UInt64.toBitVec_and, setWidth_lowMask, UInt64.toBitVec_mul,
      BitVec.setWidth_mul _ _ fits, sumOf, BitVec.mul_add, BitVec.mul_assoc]

theorem sumOf_single (fits : bits ≤ 64) (word : Monomial) : sumOf ω bits [⟨1, word⟩] = (word.eval ω).setWidth bits := by
  rw [sumOf, show (1 : UInt64).toBitVec = 1#64 from rfl, BitVec.setWidth_ofNat_of_le fits]
  simp [sumOf]

theorem sumOf_expandWith (fits : bits ≤ 64) (a : Monomial) (f : Form) :
    sumOf ω bits (expandWith (lowMask bits) a f) = (xorOf ω f &&& a.eval ω).setWidth bits := by
  induction f generalizing a with
  | nil => simp [expandWith, sumOf, xorOf]
  | cons b rest ih =>
    rw [expandWith, xorOf, and_xor, BitVec.and_comm (b.eval ω), ← Monomial.eval_and]
    split
    next empty => rw [ih, Monomial.eval_of_mask_eq_zero _ _ empty]; simp
    have two : (0 - 2 : UInt64).toBitVec.setWidth bits = -2 := by
      have : (0 - 2 : UInt64).toBitVec.setWidth bits + (2#64).setWidth bits = 0 := by
        rw [← BitVec.setWidth_add _ _ fits]; exact BitVec.setWidth_zero ..
      rw [BitVec.setWidth_ofNat_of_le fits] at this
      exact (BitVec.eq_sub_iff_add_eq.2 this).trans (BitVec.zero_sub _)
    have common : (a.and b).eval ω &&& (xorOf ω rest &&& a.eval ω) = xorOf ω rest &&& (a.and b).eval ω := by
      rw [Monomial.eval_and]; ac_rfl
    rw [sumOf_add _ fits, sumOf_add _ fits, sumOf_scale _ fits, sumOf_single _ fits, two, ih, ih, BitVec.setWidth_xor, xor_eq_add,
      ← BitVec.setWidth_and, common, BitVec.neg_mul, BitVec.sub_eq_add_neg]

theorem sumOf_expand (fits : bits ≤ 64) (f : Form) : sumOf ω bits (expand (lowMask bits) f) = (xorOf ω f).setWidth bits := by
  rw [expand, sumOf_expandWith _ fits, Monomial.eval_const, toBitVec_ones, BitVec.and_allOnes]

end Sum
end Limbsmith.Bitwise
