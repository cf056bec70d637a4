import Limbsmith.Spec.Crypto.Ghash
/-! GHASH's blocks, with their xor and their product, are a commutative ring. Nothing needs more of the field.

A product by a block is a sum of iterates of `shift`, so it commutes with any linear map that `shift` commutes with. That
gives both commutativity and associativity. -/
namespace Limbsmith.Crypto.Ghash
open Lean.Grind

theorem shift_xor (a b : Block) : shift (a ^^^ b) = shift a ^^^ shift b := by
  simp only [shift, BitVec.getLsbD_xor, BitVec.ushiftRight_xor_distrib]
  generalize a >>> 1 = u, b >>> 1 = v, R = r
  cases a.getLsbD 0 <;> cases b.getLsbD 0 <;> simp <;> ext i <;> simp only [BitVec.getElem_xor] <;>
    cases u[i] <;> cases v[i] <;> cases r[i] <;> rfl

theorem steps_map {f : Block → Block} (linear : ∀ a b, f (a ^^^ b) = f a ^^^ f b) (commutes : ∀ a, f (shift a) = shift (f a))
    (x y : Block) (n : Nat) : steps x (f y) n = (f (steps x y n).1, f (steps x y n).2) := by
  induction n with
  | zero => simpa [steps] using (linear 0 0).symm
  | succ n ih => simp only [steps, ih, commutes, apply_ite f, linear]

theorem steps_xor (x a b : Block) (n : Nat) :
    steps x (a ^^^ b) n = ((steps x a n).1 ^^^ (steps x b n).1, (steps x a n).2 ^^^ (steps x b n).2) := by
  induction n with
  | zero => simp [steps]
  | succ n ih =>
    simp only [steps, ih, shift_xor, Prod.mk.injEq, and_true]
    split
    · ac_rfl
    · rfl

/-- The polynomial 1. -/
def unit : Block := .twoPow 128 127

theorem shift_twoPow : ∀ i < 127, shift (.twoPow 128 (i + 1)) = .twoPow 128 i := by decide +kernel

theorem steps_unit (x : Block) {n : Nat} (fits : n ≤ 128) :
    (∀ i < 128, (steps x unit n).1.getLsbD i = (decide (128 ≤ i + n) && x.getLsbD i)) ∧
      (n < 128 → (steps x unit n).2 = .twoPow 128 (127 - n)) := by
  induction n with
  | zero => exact ⟨fun i _ => by simp [steps]; omega, fun _ => rfl⟩
  | succ n ih =>
    obtain ⟨z, v⟩ := ih (by omega)
    simp only [steps, v (by omega)]
    refine ⟨fun i small => ?_, fun _ => ?_⟩
    · rw [apply_ite (BitVec.getLsbD · i), BitVec.getLsbD_xor, z i small, BitVec.getLsbD_twoPow, BitVec.getMsbD_eq_getLsbD]
      by_cases same : 127 - n = i <;> grind only
    · rw [show 127 - n = 127 - (n + 1) + 1 by omega, shift_twoPow _ (by omega)]

theorem product_unit (x : Block) : product x unit = x :=
  BitVec.eq_of_getLsbD_eq fun i small => by rw [product, (steps_unit x (Nat.le_refl _)).1 i small]; simp

theorem product_xor (x a b : Block) : product x (a ^^^ b) = product x a ^^^ product x b := by simp only [product, steps_xor]

theorem product_shift (x y : Block) : product x (shift y) = shift (product x y) := by
  simp only [product, steps_map shift_xor fun _ => rfl]

theorem product_left_comm (a b c : Block) : product a (product b c) = product b (product a c) := by
  rw [product, steps_map (product_xor b) (product_shift b), product.eq_1 a]

theorem product_comm (a b : Block) : product a b = product b a := by
  simpa only [product_unit] using product_left_comm a b unit

/-- A block, as an element of the ring. -/
@[ext] structure Gf128 where ofBlock ::
  block : Block

namespace Gf128

instance : Add Gf128 := ⟨fun a b => ⟨a.block ^^^ b.block⟩⟩

/-- Sealed, as unfolding it takes 128 steps. -/
@[irreducible] def mul (a b : Gf128) : Gf128 := ⟨product a.block b.block⟩

instance : Mul Gf128 := ⟨mul⟩

theorem ofBlock_xor (a b : Block) : ofBlock (a ^^^ b) = ofBlock a + ofBlock b := rfl
theorem ofBlock_product (a b : Block) : ofBlock (product a b) = ofBlock a * ofBlock b := (mul.eq_1 ⟨a⟩ ⟨b⟩).symm

def ofParity (n : Nat) : Gf128 := ⟨if n % 2 = 0 then 0 else unit⟩

instance : CommRing Gf128 where
  natCast := ⟨ofParity⟩
  ofNat n := ⟨ofParity n⟩
  intCast := ⟨fun n => ofParity n.natAbs⟩
  nsmul := ⟨fun n a => ofParity n * a⟩
  zsmul := ⟨fun n a => ofParity n.natAbs * a⟩
  npow := ⟨fun a n => Nat.repeat (· * a) n (ofParity 1)⟩
  neg a := a
  sub a b := a + b
  add_zero _ := Gf128.ext BitVec.xor_zero
  add_comm _ _ := Gf128.ext (BitVec.xor_comm ..)
  add_assoc _ _ _ := Gf128.ext (BitVec.xor_assoc ..)
  mul_comm | ⟨a⟩, ⟨b⟩ => by rw [← ofBlock_product, product_comm, ofBlock_product]
  mul_assoc | ⟨a⟩, ⟨b⟩, ⟨c⟩ => by simp only [← ofBlock_product]; rw [product_comm _ c, product_left_comm, product_comm c]
  mul_one | ⟨a⟩ => (ofBlock_product a unit).symm.trans (congrArg ofBlock (product_unit a))
  one_mul | ⟨a⟩ => (ofBlock_product unit a).symm.trans (by rw [product_comm, product_unit])
  left_distrib | ⟨a⟩, ⟨b⟩, ⟨c⟩ => by simp only [← ofBlock_xor, ← ofBlock_product, product_xor]
  right_distrib | ⟨a⟩, ⟨b⟩, ⟨c⟩ => by simp only [← ofBlock_xor, ← ofBlock_product, product_comm _ c, product_xor]
  mul_zero | ⟨a⟩ => (ofBlock_product a 0).symm.trans (congrArg ofBlock (by simpa using product_xor a 0 0))
  zero_mul | ⟨a⟩ => (ofBlock_product 0 a).symm.trans (congrArg ofBlock (by simpa [product_comm a] using product_xor a 0 0))
  pow_zero _ := rfl
  pow_succ _ _ := rfl
  ofNat_succ n := by
    show ofParity (n + 1) = ofBlock (_ ^^^ _)
    rcases Nat.mod_two_eq_zero_or_one n with h | h <;> simp [ofParity, Nat.add_mod, h, OfNat.ofNat] <;> rfl
  neg_add_cancel _ := Gf128.ext BitVec.xor_self
  sub_eq_add_neg _ _ := rfl
  neg_zsmul n a := congrArg (ofParity · * a) (Int.natAbs_neg n)
  intCast_neg n := congrArg ofParity (Int.natAbs_neg n)

instance : IsCharP Gf128 2 := .mk' 2 Gf128 fun n => by
  show ofParity n = ofParity 0 ↔ _
  have : unit ≠ 0 := by decide
  rcases Nat.mod_two_eq_zero_or_one n with h | h <;> simp_all [ofParity]

instance : Std.Associative (α := Gf128) (· + ·) := ⟨Semiring.add_assoc⟩
instance : Std.Commutative (α := Gf128) (· + ·) := ⟨Semiring.add_comm⟩
instance : Std.Associative (α := Gf128) (· * ·) := ⟨Semiring.mul_assoc⟩
instance : Std.Commutative (α := Gf128) (· * ·) := ⟨CommSemiring.mul_comm⟩

theorem ofBlock_zero : ofBlock 0 = 0 := rfl
theorem ofBlock_unit : ofBlock unit = 1 := rfl

/-- The standard's indeterminate. -/
def α : Gf128 := ⟨.twoPow 128 126⟩

theorem ofBlock_shift (v : Block) : ofBlock (shift v) = ofBlock v * α := by
  rw [α, ← ofBlock_product, ← shift_twoPow 126 (by omega), product_shift, ← unit, product_unit]

/-- The inverse of `α`. It is the indeterminate if a block is read from its least significant end. -/
def x : Gf128 := ⟨0xc2000000000000000000000000000001⟩

theorem x_mul_α : x * α = 1 := (ofBlock_shift _).symm.trans (congrArg ofBlock (by decide))

end Gf128
end Limbsmith.Crypto.Ghash
