import Limbsmith.Spec.Primitive
import Limbsmith.Theory.Gf128.Ring
/-! The bits of a number as a polynomial in `x`. Xor is then a sum, and shifts and carry-less products are products. -/
namespace Limbsmith.Crypto.Ghash.Gf128
open Lean.Grind

theorem add_self (a : Gf128) : a + a = 0 := Ring.neg_add_cancel a

def xPow (e : Int) : Gf128 := x ^ e.toNat * α ^ (-e).toNat

theorem xPow_natCast (n : Nat) : xPow n = x ^ n := by
  rw [xPow, Int.toNat_natCast, show (-(n : Int)).toNat = 0 by omega, Semiring.pow_zero, Semiring.mul_one]

theorem xPow_zero : xPow 0 = 1 := (xPow_natCast 0).trans (Semiring.pow_zero x)

theorem xPow_sub (m n : Nat) : xPow (m - n) = x ^ m * α ^ n := by
  have cancel (i j k : Nat) : x ^ i * α ^ j = x ^ (i + k) * α ^ (j + k) := by
    have : x ^ k * α ^ k = 1 := by rw [← CommSemiring.mul_pow, x_mul_α, Semiring.one_pow]
    rw [Semiring.pow_add, Semiring.pow_add]
    generalize x ^ k = p, α ^ k = q, x ^ i = r, α ^ j = s at *
    grind only
  rw [xPow, cancel _ _ (min m n)]
  congr 2 <;> omega

theorem xPow_add (a b : Int) : xPow (a + b) = xPow a * xPow b := by
  rw [show a + b = (a.toNat + b.toNat : Nat) - ((-a).toNat + (-b).toNat : Nat) by omega, xPow_sub, xPow, xPow,
    Semiring.pow_add, Semiring.pow_add]
  grind only

theorem xPow_neg_mul (e : Int) : xPow (-e) * xPow e = 1 := by rw [← xPow_add, Int.add_left_neg, xPow_zero]

def poly (n : Nat) : Gf128 := if n = 0 then 0 else (if n % 2 = 1 then 1 else 0) + x * poly (n / 2)

@[simp] theorem poly_zero : poly 0 = 0 := by rw [poly, if_pos rfl]

theorem poly_eq (n : Nat) : poly n = (if n % 2 = 1 then 1 else 0) + x * poly (n / 2) := by
  by_cases zero : n = 0
  · simp [zero, Semiring.mul_zero, Semiring.add_zero]
  · rw [poly, if_neg zero]

@[simp] theorem poly_one : poly 1 = 1 := by rw [poly_eq]; simp [Semiring.mul_zero, Semiring.add_zero]

theorem poly_xor (a b : Nat) : poly (a ^^^ b) = poly a + poly b := by
  induction a using Nat.strongRecOn generalizing b with | _ a ih
  by_cases zero : a = 0
  · rw [zero, Nat.zero_xor, poly_zero, AddCommMonoid.zero_add]
  rw [poly_eq, poly_eq a, poly_eq b, Nat.xor_div_two, ih _ (by omega)]
  by_cases ha : a % 2 = 1 <;> by_cases hb : b % 2 = 1 <;> simp only [Nat.xor_mod_two_eq_one, ha, hb] <;>
    generalize poly (a / 2) = p, poly (b / 2) = q <;> clear ih ha hb zero <;> simp <;> grind only

/-- Digits side by side. -/
theorem poly_join {k low : Nat} (high : Nat) (small : low < 2 ^ k) :
    poly (low + 2 ^ k * high) = poly low + x ^ k * poly high := by
  induction k generalizing low with
  | zero => simp [show low = 0 by omega, Semiring.pow_zero, Semiring.one_mul, AddCommMonoid.zero_add]
  | succ k ih =>
    rw [Nat.pow_succ', Nat.mul_assoc, poly_eq, poly_eq low, Nat.add_mul_mod_self_left, Nat.add_mul_div_left _ _ Nat.two_pos,
      ih (by omega), Semiring.pow_succ]
    generalize (if low % 2 = 1 then 1 else 0 : Gf128) = b, x ^ k = p
    clear ih small
    grind only

theorem poly_split (k n : Nat) : poly n = poly (n % 2 ^ k) + x ^ k * poly (n / 2 ^ k) := by
  rw [← poly_join _ (Nat.mod_lt _ (Nat.two_pow_pos k)), Nat.mod_add_div]

theorem poly_shiftLeft (n k : Nat) : poly (n <<< k) = xPow k * poly n := by
  simpa [Nat.shiftLeft_eq, Nat.mul_comm, xPow_natCast, AddCommMonoid.zero_add] using poly_join n (Nat.two_pow_pos k)

theorem poly_and_xor (v a b : Nat) : poly (v &&& (a ^^^ b)) = poly (v &&& a) + poly (v &&& b) := by
  rw [Nat.and_xor_distrib_left, poly_xor]

theorem poly_shiftLeft_and (v k mask : Nat) : poly (v <<< k &&& mask) = xPow k * poly (v &&& mask >>> k) := by
  rw [← poly_shiftLeft]
  refine congrArg poly (Nat.eq_of_testBit_eq fun i => ?_)
  by_cases h : k ≤ i <;> simp [h]

theorem poly_shiftRight_and (v k mask : Nat) : poly (v >>> k &&& mask) = xPow (-k) * poly (v &&& mask <<< k) := by
  rw [Nat.and_comm v, poly_shiftLeft_and, ← Semiring.mul_assoc, xPow_neg_mul, Semiring.one_mul, Nat.and_comm]

theorem poly_mod_succ (n k : Nat) : poly (n % 2 ^ (k + 1)) = poly (n % 2 ^ k) + if n.testBit k then xPow k else 0 := by
  rw [Nat.mod_pow_succ, poly_join _ (Nat.mod_lt _ (Nat.two_pow_pos k)), ← Nat.toNat_testBit, xPow_natCast]
  cases n.testBit k <;> simp [Semiring.mul_zero, Semiring.mul_one]

theorem poly_carrylessProduct (a b : BitVec 64) {n : Nat} (fits : n ≤ 64) :
    poly (carrylessProduct a b n).toNat = poly a.toNat * poly (b.toNat % 2 ^ n) := by
  induction n with
  | zero => simp [carrylessProduct, Nat.mod_one, Semiring.mul_zero]
  | succ n ih =>
    have whole : (a.setWidth 128 <<< n).toNat = a.toNat <<< n := by
      rw [BitVec.toNat_shiftLeft, BitVec.toNat_setWidth_of_le (by omega), Nat.mod_eq_of_lt]
      have := Nat.mul_lt_mul'' a.isLt (Nat.pow_lt_pow_right Nat.one_lt_two (show n < 64 from fits))
      rw [Nat.shiftLeft_eq]
      omega
    rw [carrylessProduct, BitVec.toNat_xor, poly_xor, ih (by omega), poly_mod_succ, Semiring.left_distrib, BitVec.testBit_toNat]
    cases b.getLsbD n
    · simp [Semiring.mul_zero]
    · simp only [if_true, whole, poly_shiftLeft, CommSemiring.mul_comm]

theorem poly_carryless (a b : BitVec 64) : poly ((Primitive.carryless false).word a b).toNat +
    xPow 64 * poly ((Primitive.carryless true).word a b).toNat = poly a.toNat * poly b.toNat := by
  have whole := poly_carrylessProduct a b (Nat.le_refl 64)
  rw [Nat.mod_eq_of_lt b.isLt, poly_split 64, ← xPow_natCast] at whole
  simp only [← whole, Primitive.word, BitVec.extractLsb'_toNat, Nat.shiftRight_eq_div_pow]
  have := (carrylessProduct a b 64).isLt
  generalize (carrylessProduct a b 64).toNat = p at *
  simp [Nat.mod_eq_of_lt (show p / 18446744073709551616 < 18446744073709551616 by omega)]

theorem ofBlock_twoPow {i : Nat} (fits : i < 128) : ofBlock (.twoPow 128 i) = xPow (-127) * xPow i := by
  have down (k : Nat) (fits : k < 128) : ofBlock (.twoPow 128 (127 - k)) = α ^ k := by
    induction k with
    | zero => exact ofBlock_unit.trans (Semiring.pow_zero α).symm
    | succ k ih =>
      rw [← shift_twoPow _ (by omega), ofBlock_shift, show 127 - (k + 1) + 1 =
        127 - k by omega, ih (by omega), Semiring.pow_succ]
  rw [← xPow_add, show -127 + (i : Int) = (0 : Nat) - (127 - i : Nat) by omega, xPow_sub, ← down _ (by omega),
    Semiring.pow_zero, Semiring.one_mul, Nat.sub_sub_self (by omega)]

/-- A block, by the bits of its number. -/
theorem ofBlock_ofNat (n : Nat) : ofBlock (.ofNat 128 n) = xPow (-127) * poly (n % 2 ^ 128) := by
  have low (k : Nat) (fits : k ≤ 128) : ofBlock (.ofNat 128 (n % 2 ^ k)) = xPow (-127) * poly (n % 2 ^ k) := by
    induction k with
    | zero => rw [Nat.mod_one, poly_zero, Semiring.mul_zero]; rfl
    | succ k ih =>
      have step : BitVec.ofNat 128 (n % 2 ^ (k + 1)) = .ofNat 128 (n % 2 ^ k) ^^^ if n.testBit k then .twoPow 128 k else 0 := by
        refine BitVec.eq_of_getLsbD_eq fun i _ => ?_
        simp only [BitVec.getLsbD_xor, apply_ite (BitVec.getLsbD · i), BitVec.getLsbD_ofNat, BitVec.getLsbD_twoPow,
          Nat.testBit_mod_two_pow, BitVec.ofNat_eq_ofNat, Nat.zero_testBit]
        clear ih
        by_cases same : k = i <;> grind only
      rw [step, ofBlock_xor, ih (by omega), poly_mod_succ, Semiring.left_distrib]
      split
      · rw [ofBlock_twoPow (by omega)]
      · rw [Semiring.mul_zero, ofBlock_zero]
  rw [← low 128 (Nat.le_refl _)]
  exact congrArg ofBlock (BitVec.eq_of_toNat_eq (by simp))

theorem ofBlock_eq (b : Block) : ofBlock b = xPow (-127) * poly b.toNat := by
  simpa only [Nat.mod_eq_of_lt b.isLt, BitVec.ofNat_toNat, BitVec.setWidth_eq] using ofBlock_ofNat b.toNat

theorem poly_toNat (b : Block) : poly b.toNat = xPow 127 * ofBlock b := by
  rw [ofBlock_eq, ← Semiring.mul_assoc, ← xPow_add, Int.add_right_neg, xPow_zero, Semiring.one_mul]

theorem poly_inj {a b : Nat} (ha : a < 2 ^ 128) (hb : b < 2 ^ 128) (same : poly a = poly b) : a = b := by
  have : ofBlock (.ofNat 128 a) = ofBlock (.ofNat 128 b) := by
    rw [ofBlock_ofNat, ofBlock_ofNat, Nat.mod_eq_of_lt ha, Nat.mod_eq_of_lt hb, same]
  simpa only [BitVec.toNat_ofNat, Nat.mod_eq_of_lt ha, Nat.mod_eq_of_lt hb] using congrArg (·.block.toNat) this

theorem x_eq : x = xPow 1 := ((xPow_natCast 1).trans (Semiring.pow_one x)).symm

/-- The field's polynomial, reflected. -/
theorem poly_modulus : 1 + xPow 121 + xPow 126 + xPow 127 + xPow 128 = 0 := by
  have bits : x.block.toNat = 1 ^^^ 1 <<< 121 ^^^ 1 <<< 126 ^^^ 1 <<< 127 := by decide
  have h := poly_toNat x.block
  rw [bits, show ofBlock x.block = xPow 1 from x_eq, ← xPow_add] at h
  simp only [poly_xor, poly_shiftLeft, poly_one, Semiring.mul_one] at h
  simp only [Int.cast_ofNat_Int, Int.reduceAdd] at h
  rw [h, add_self]

end Limbsmith.Crypto.Ghash.Gf128
