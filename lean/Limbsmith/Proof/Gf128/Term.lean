import Limbsmith.Check.Gf128.Term
import Limbsmith.Proof.Bitwise.Gates
import Limbsmith.Theory.Gf128.Bits
/-! What terms mean. Throughout, `h` is the hash key. -/
namespace Limbsmith.Crypto.Ghash
open Bitwise Gf128 Lean.Grind
variable (h : Block)

def sumOver {β : Type} (f : β → Gf128) : List β → Gf128
  | [] => 0
  | a :: rest => f a + sumOver f rest

section
variable {β γ : Type} (f : β → Gf128)

theorem sumOver_append (a b : List β) : sumOver f (a ++ b) = sumOver f a + sumOver f b := by
  induction a <;> simp only [List.nil_append, List.cons_append, sumOver, AddCommMonoid.zero_add, Semiring.add_assoc, *]

theorem sumOver_map (g : γ → β) (a : List γ) : sumOver f (a.map g) = sumOver (fun c => f (g c)) a := by
  induction a <;> simp only [List.map, sumOver, *]

theorem sumOver_mul (c : Gf128) (a : List β) : sumOver (fun b => c * f b) a = c * sumOver f a := by
  induction a <;> simp only [sumOver, Semiring.mul_zero, Semiring.left_distrib, *]
end

theorem eq_of_add_eq_zero {a b : Gf128} (zero : a + b = 0) : a = b := by grind only

/-- A word as a polynomial. -/
def bits (w : BitVec 64) : Gf128 := poly w.toNat

theorem bits_zero : bits 0#64 = 0 := poly_zero

theorem bits_xor (a b : BitVec 64) : bits (a ^^^ b) = bits a + bits b := by simp only [bits, BitVec.toNat_xor, poly_xor]

theorem bits_and_xor (w a b : BitVec 64) : bits (w &&& (a ^^^ b)) = bits (w &&& a) + bits (w &&& b) := by
  simp only [bits, BitVec.toNat_and, BitVec.toNat_xor, poly_and_xor]

theorem bits_xor_and (a b w : BitVec 64) : bits ((a ^^^ b) &&& w) = bits (a &&& w) + bits (b &&& w) := by
  simp only [BitVec.and_comm _ w, bits_and_xor]

theorem bits_shiftRight_and (w mask : BitVec 64) (k : Nat) : bits (w >>> k &&& mask) = xPow (-k) * bits (w &&& mask <<< k) := by
  simp only [bits, BitVec.toNat_and, BitVec.toNat_ushiftRight, poly_shiftRight_and, BitVec.toNat_shiftLeft]
  congr 2
  rw [← Nat.mod_eq_of_lt (Nat.lt_of_le_of_lt (Nat.and_le_left (m := mask.toNat <<< k)) w.isLt), Nat.and_mod_two_pow,
    Nat.mod_eq_of_lt w.isLt]

theorem bits_rotateRight_and (w mask : BitVec 64) (k : Nat) : bits (w.rotateRight k &&& mask) =
    xPow (-(k % 64 : Nat)) * bits (w &&& mask <<< (k % 64)) + xPow (64 - k % 64 : Nat) * bits (w &&& mask >>> (64 - k % 64)) := by
  have apart : w.rotateRight k = w >>> (k % 64) ^^^ w <<< (64 - k % 64) := BitVec.eq_of_getLsbD_eq fun i _ => by
    simp only [BitVec.rotateRight_def, BitVec.getLsbD_or, BitVec.getLsbD_xor, BitVec.getLsbD_ushiftRight,
      BitVec.getLsbD_shiftLeft]
    by_cases low : i < 64 - k % 64
    · simp [low]
    · simp [BitVec.getLsbD_of_ge w (k % 64 + i) (by omega)]
  rw [apart, bits_xor_and, bits_shiftRight_and, BitVec.and_comm w (_ >>> _), bits_shiftRight_and,
    ← Semiring.mul_assoc, ← xPow_add, Int.add_right_neg, xPow_zero, Semiring.one_mul, BitVec.and_comm mask]

def Scalar.eval (s : Scalar) : Gf128 := poly s.bits * xPow s.exponent

theorem Scalar.eval_of_zero {s : Scalar} (zero : s.bits = 0) : s.eval = 0 := by rw [eval, zero, poly_zero, Semiring.zero_mul]

theorem Scalar.eval_reduce (fuel : Nat) (s : Scalar) : (s.reduce fuel).eval = s.eval := by
  induction fuel generalizing s with
  | zero => rfl
  | succ fuel ih =>
    rw [reduce]
    split; rfl
    have modulus := poly_modulus
    rw [show (121 : Int) = (57 : Nat) + 64 from rfl, show (126 : Int) = (62 : Nat) + 64 from rfl,
      show (127 : Int) = (63 : Nat) + 64 from rfl, show (128 : Int) = (64 : Nat) + 64 from rfl] at modulus
    simp only [ih]
    simp only [eval, poly_xor, poly_shiftLeft, xPow_add, poly_split 64 s.bits, ← xPow_natCast] at modulus ⊢
    rw [show ((64 : Nat) : Int) = 64 from rfl] at *
    generalize xPow (57 : Nat) = a, xPow (62 : Nat) = b, xPow (63 : Nat) = c, xPow 64 = d, poly (s.bits % _) = low,
      poly (s.bits / _) = high at *
    clear ih
    grind only

theorem Scalar.eval_add (a b : Scalar) : (a.add b).eval = a.eval + b.eval := by
  have aligned (s : Scalar) (e : Int) (lower : e ≤ s.exponent) :
      poly (s.bits <<< (s.exponent - e).toNat) * xPow e = s.eval := by
    rw [poly_shiftLeft, CommSemiring.mul_comm _ (poly _), Semiring.mul_assoc, ← xPow_add, eval]
    congr 2
    omega
  rw [add, eval_reduce, eval, poly_xor, Semiring.right_distrib, aligned a _ (by omega), aligned b _ (by omega)]

def productOf : List Entry → Gf128
  | [] => 1
  | entry :: rest => bits (entry.word h) * productOf rest

def Weight.eval (weight : Weight) : Gf128 := ofBlock h ^ weight.exponent * productOf h weight.words

def Term.coefficient (t : Term) : Gf128 := t.scalar.eval * t.weight.eval h

def Term.eval (w : BitVec 64) (t : Term) : Gf128 := t.coefficient h * bits (w &&& t.mask.toBitVec)

def Multiplier.eval (multiplier : Multiplier) : Gf128 := sumOver (fun factor => factor.1.eval h * xPow factor.2) multiplier

namespace Term
variable (w : BitVec 64) (t : Term)

theorem coefficient_mask (mask : UInt64) : { t with mask }.coefficient h = t.coefficient h := rfl

theorem coefficient_shift (count : Int) : (t.shift count).coefficient h = t.coefficient h * xPow count := by
  simp only [coefficient, shift, Scalar.eval, xPow_add]
  ac_rfl

theorem coefficient_times (factor : Weight × Int) :
    (t.times factor).coefficient h = t.coefficient h * (factor.1.eval h * xPow factor.2) := by
  have append (a b : List Entry) : productOf h (a ++ b) = productOf h a * productOf h b := by
    induction a <;> simp only [List.nil_append, List.cons_append, productOf, Semiring.one_mul, Semiring.mul_assoc, *]
  simp only [coefficient, times, shift, Scalar.eval, Weight.eval, xPow_add, Semiring.pow_add, append]
  ac_rfl

theorem sum_keep (others : List Term) : sumOver (eval h w) (t.keep others) = t.eval h w + sumOver (eval h w) others := by
  unfold keep
  split
  next zero =>
    suffices t.eval h w = 0 by rw [this, AddCommMonoid.zero_add]
    rcases zero with zero | zero
    · simp [eval, zero, bits_zero, Semiring.mul_zero]
    · simp only [eval, coefficient, Scalar.eval_of_zero zero, Semiring.zero_mul]
  rfl

theorem sum_insert (terms : List Term) : sumOver (eval h w) (t.insert terms) = t.eval h w + sumOver (eval h w) terms := by
  induction terms generalizing t with
  | nil => exact sum_keep ..
  | cons u rest ih =>
    simp only [insert]
    split
    · simp only [sumOver, ih]
      ac_rfl
    next apart =>
      have same : t.weight = u.weight := Decidable.not_not.1 fun differ => apart (.inr differ)
      simp only [sum_keep, ih, sumOver]
      generalize sumOver _ rest = s, t.mask &&& u.mask = common
      simp only [eval, coefficient, Scalar.eval_add, UInt64.toBitVec_xor, bits_and_xor, same]
      clear ih apart same
      grind only

theorem sum_join (terms : List Term) : sumOver (eval h w) (t.join terms) = t.eval h w + sumOver (eval h w) terms := by
  induction terms with
  | nil => rfl
  | cons u rest ih =>
    rw [join]
    split
    next same =>
      have scalar := eq_of_add_eq_zero ((Scalar.eval_add ..).symm.trans (Scalar.eval_of_zero same.2))
      simp only [sumOver, eval, coefficient, UInt64.toBitVec_xor, bits_and_xor, same.1, scalar, Semiring.left_distrib,
        Semiring.add_assoc]
    · simp only [sumOver, ih]
      ac_rfl

theorem sum_simplify (terms : List Term) : sumOver (eval h w) (simplify terms) = sumOver (eval h w) terms := by
  have fold (add : Term → List Term → List Term)
    (adds : ∀ t terms, sumOver (eval h w) (add t terms) = t.eval h w + sumOver (eval h w) terms)
      (terms : List Term) : sumOver (eval h w) (terms.foldr add []) = sumOver (eval h w) terms := by
    induction terms <;> simp only [List.foldr, sumOver, *]
  rw [simplify, fold join (sum_join h w), fold insert (sum_insert h w)]

end Term

theorem ofBlock_power (k : Nat) : ofBlock (power h k) = x * ofBlock h ^ k := by
  induction k with
  | zero => rw [Semiring.pow_zero, Semiring.mul_one]; rfl
  | succ k ih => rw [power, Nat.repeat, ofBlock_product, ← power, ih, Semiring.pow_succ, Semiring.mul_assoc]

theorem toNat_halves (block : Block) : block.toNat = (Part.low.of block).toNat + 2 ^ 64 * (Part.high.of block).toNat := by
  have := block.isLt
  simp only [Part.of, BitVec.extractLsb'_toNat, Nat.shiftRight_eq_div_pow]
  omega

theorem poly_halves (low high : BitVec 64) : poly (low.toNat + 2 ^ 64 * high.toNat) = bits low + xPow 64 * bits high := by
  rw [poly_join _ low.isLt, ← xPow_natCast]; rfl

theorem bits_power (k : Nat) :
    bits (Part.low.of (power h k)) + xPow 64 * bits (Part.high.of (power h k)) = ofBlock h ^ k * xPow 128 := by
  rw [← poly_halves, ← toNat_halves, poly_toNat, ofBlock_power, x_eq, ← Semiring.mul_assoc, ← xPow_add, CommSemiring.mul_comm]
  rfl

theorem Weight.eval_word (entry : Entry) : Weight.eval h { words := [entry] } = bits (entry.word h) := by
  simp only [eval, productOf, Semiring.pow_zero, Semiring.one_mul, Semiring.mul_one]

theorem Weight.eval_power (k : Nat) : Weight.eval h { exponent := k } = ofBlock h ^ k := Semiring.mul_one _

namespace Multiplier

theorem eval_ofConstant (value : UInt64) : (ofConstant value).eval h = bits value.toBitVec := by
  rw [bits, ← Nat.mod_eq_of_lt value.toBitVec.isLt, ofConstant, eval, ← UInt64.toNat]
  generalize value.toNat = n, 64 = count
  induction count with
  | zero => simp [sumOver, Nat.mod_one]
  | succ count ih =>
    rw [List.range_succ, List.flatMap_append, sumOver_append, ih, poly_mod_succ, List.flatMap_singleton]
    split <;> simp only [sumOver, Weight.eval_power, Semiring.pow_zero, Semiring.one_mul, Semiring.add_zero]

theorem eval_ofPart (k : Nat) (part : Part) : (ofPart k part).eval h = bits (part.of (power h k)) := by
  have both : Part.both.of (power h k) = Part.low.of (power h k) ^^^ Part.high.of (power h k) := rfl
  cases part <;>
    simp only [ofPart, eval, sumOver, Weight.eval_word, Weight.eval_power, Entry.word, toBitVec_ones, BitVec.and_allOnes,
      xPow_zero,
      ← bits_power, both, bits_xor] <;> clear both <;> grind only

theorem eval_ofEntry (others : List UInt64) (entry : Entry) : (ofEntry others entry).eval h = bits (entry.word h) := by
  unfold ofEntry
  split
  next rest =>
    rw [eval, sumOver_append, ← eval, eval_ofPart, sumOver_map, Entry.word, rest]
    simp only [Weight.eval_word, Entry.word, xPow_zero, Semiring.mul_one]
    clear rest
    induction others with
    | nil => simp only [sumOver, List.foldr, toBitVec_ones, BitVec.and_allOnes, Semiring.add_zero]
    | cons mask others ih => rw [sumOver, List.foldr, UInt64.toBitVec_xor, bits_and_xor, ← ih]; ac_rfl
  · simp only [eval, sumOver, Weight.eval_word, xPow_zero, Semiring.mul_one, Semiring.add_zero]

end Multiplier
end Limbsmith.Crypto.Ghash
