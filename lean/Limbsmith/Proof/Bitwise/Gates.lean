import Limbsmith.Check.Bitwise.Gates
import Limbsmith.Spec.Crypto.Job
/-! What gates mean. Throughout, `ω` gives each gate its word. -/
namespace Limbsmith.Bitwise
open Crypto
variable (ω : Nat → BitVec 64)

def Factor.eval (f : Factor) : BitVec 64 := (ω f.gate).rotateRight f

def Monomial.eval (a : Monomial) : BitVec 64 := a.factors.foldr (·.eval ω &&& ·) a.mask.toBitVec

def xorOf : List Monomial → BitVec 64
  | [] => 0
  | a :: rest => a.eval ω ^^^ xorOf rest

def sumOf (bits : Nat) : List Summand → BitVec bits
  | [] => 0
  | a :: rest => a.coefficient.toBitVec.setWidth bits * (a.word.eval ω).setWidth bits + sumOf bits rest

def Gate.Holds (value : BitVec 64) : Gate → Prop
  | .free => True
  | .xor terms => value = xorOf ω terms
  | .sum bits terms => value = (sumOf ω bits terms).setWidth 64
  | .product high a b => value = .ofNat 64 ((a.eval ω).toNat * (b.eval ω).toNat / if high then 2 ^ 64 else 1)
  | .apply f a b => value = f.word (a.eval ω) (b.eval ω)

/-- A call that takes the cells `x` to `y` gives the gates the words `ω`. -/
structure Netlist.Runs (net : Netlist) (ω : Nat → BitVec 64) (x y : Values) : Prop where
  gates : ∀ (n : Nat) (gate : Gate), net.gates[n]? = some gate → gate.Holds ω (ω n)
  inputs : ∀ (p : Nat) (words : List Monomial), net.inputs[p]? = some words → x p = cellsOf (words.map (·.eval ω))
  outputs : ∀ (p : Nat) (words : List Monomial), net.outputs[p]? = some words → y p = cellsOf (words.map (·.eval ω))

/-! ## Masks, bit by bit -/

theorem getLsbD_rotateRight (a : BitVec 64) (count : Nat) {i : Nat} (h : i < 64) :
    (a.rotateRight count).getLsbD i = a.getLsbD ((count + i) % 64) := by
  rw [BitVec.getLsbD_rotateRight]
  by_cases low : i < 64 - count % 64 <;> simp only [low, h, decide_true, decide_false, cond, Bool.true_and] <;>
    congr 1 <;> omega

@[simp] theorem toBitVec_ones : ones.toBitVec = .allOnes 64 := rfl

private theorem count_eq {count : Nat} (h : count < 64) : ((UInt64.ofNat count).toBitVec % 64).toNat = count := by
  simp; omega

@[simp] theorem toBitVec_maskRight (mask : UInt64) (count : Nat) : (maskRight mask count).toBitVec = mask.toBitVec >>> count := by
  unfold maskRight
  split
  · rw [UInt64.toBitVec_shiftRight, BitVec.ushiftRight_eq', count_eq ‹_›]
  · rw [BitVec.ushiftRight_eq_zero (by omega)]; rfl

@[simp] theorem toBitVec_maskLeft (mask : UInt64) (count : Nat) : (maskLeft mask count).toBitVec = mask.toBitVec <<< count := by
  unfold maskLeft
  split
  · rw [UInt64.toBitVec_shiftLeft, BitVec.shiftLeft_eq', count_eq ‹_›]
  · rw [BitVec.shiftLeft_eq_zero (by omega)]; rfl

@[simp] theorem toBitVec_rotateMask (mask : UInt64) (count : Nat) :
    (rotateMask mask count).toBitVec = mask.toBitVec.rotateRight count := by
  simp [rotateMask, BitVec.rotateRight_def]

theorem getLsbD_lowMask (bits : Nat) {i : Nat} (h : i < 64) : (lowMask bits).toBitVec.getLsbD i = decide (i < bits) := by
  unfold lowMask
  split
  · rw [UInt64.toBitVec_not, UInt64.toBitVec_shiftLeft, BitVec.shiftLeft_eq', count_eq ‹_›]
    simp only [BitVec.getLsbD_not, BitVec.getLsbD_shiftLeft, toBitVec_ones, BitVec.getLsbD_allOnes]
    grind
  · simp only [toBitVec_ones, BitVec.getLsbD_allOnes]
    grind

theorem and_lowMask (a : BitVec 64) (bits : Nat) : a &&& (lowMask bits).toBitVec = (a.setWidth bits).setWidth 64 :=
  BitVec.eq_of_getLsbD_eq fun i h => by
    simp only [BitVec.getLsbD_and, getLsbD_lowMask _ h, BitVec.getLsbD_setWidth, h, decide_true, Bool.true_and, Bool.and_comm]

theorem rotateRight_and_maskRight (a : BitVec 64) (count : Nat) :
    a.rotateRight count &&& (maskRight ones count).toBitVec = a >>> count :=
  BitVec.eq_of_getLsbD_eq fun i h => by
    simp only [BitVec.getLsbD_and, getLsbD_rotateRight _ _ h, toBitVec_maskRight, BitVec.getLsbD_ushiftRight, toBitVec_ones,
      BitVec.getLsbD_allOnes]
    by_cases inside : count + i < 64
    · simp only [inside, Nat.mod_eq_of_lt, decide_true, Bool.and_true]
    · simp only [inside, BitVec.getLsbD_of_ge a (count + i) (by omega), decide_false, Bool.and_false]

theorem rotateRight_and_maskLeft (a : BitVec 64) (count : Nat) :
    a.rotateRight (64 - count) &&& (maskLeft ones count).toBitVec = a <<< count :=
  BitVec.eq_of_getLsbD_eq fun i h => by
    simp only [BitVec.getLsbD_and, getLsbD_rotateRight _ _ h, toBitVec_maskLeft, BitVec.getLsbD_shiftLeft, toBitVec_ones,
      BitVec.getLsbD_allOnes]
    by_cases low : i < count
    · simp [low]
    · rw [show (64 - count + i) % 64 = i - count by omega]
      simp [low, h, show i - count < 64 by omega]

theorem word_and_resultMask (f : Primitive) (a b : BitVec 64) : f.word a b &&& (resultMask f).toBitVec = f.word a b := by
  cases f
  case sbox => rw [show resultMask .sbox = lowMask 8 from rfl, and_lowMask, Primitive.word]; simp
  all_goals exact BitVec.and_allOnes

/-! ## Monomials -/

theorem Factor.getLsbD_eval (f : Factor) {i : Nat} (h : i < 64) : (f.eval ω).getLsbD i = (ω (f / 64)).getLsbD ((f + i) % 64) :=
  getLsbD_rotateRight _ _ h

theorem Factor.all_insert (p : Factor → Bool) (f : Factor) (fs : List Factor) : (f.insert fs).all p = (p f && fs.all p) := by
  induction fs <;> grind [insert]

namespace Monomial
variable (a b : Monomial)

theorem getLsbD_eval (i : Nat) :
    (a.eval ω).getLsbD i = (a.mask.toBitVec.getLsbD i && a.factors.all fun f => (f.eval ω).getLsbD i) := by
  unfold eval
  induction a.factors with
  | nil => simp
  | cons _ _ ih => simp only [List.foldr_cons, BitVec.getLsbD_and, ih, List.all_cons, Bool.and_left_comm]

@[simp] theorem eval_const (value : UInt64) : (const value).eval ω = value.toBitVec := rfl

@[simp] theorem eval_ofGate (gate : Nat) (mask : UInt64) : (ofGate gate mask).eval ω = ω gate &&& mask.toBitVec :=
  BitVec.eq_of_getLsbD_eq fun i h => by
    simp only [eval, ofGate, List.foldr, BitVec.getLsbD_and, Factor.getLsbD_eval _ _ h]
    rw [show 64 * gate / 64 = gate by omega, show (64 * gate + i) % 64 = i by omega]

@[simp] theorem eval_restrict (mask : UInt64) : (a.restrict mask).eval ω = a.eval ω &&& mask.toBitVec :=
  BitVec.eq_of_getLsbD_eq fun i _ => by
    simp only [BitVec.getLsbD_and, getLsbD_eval, restrict, UInt64.toBitVec_and, Bool.and_right_comm]

theorem eval_and_mask : a.eval ω &&& a.mask.toBitVec = a.eval ω := by
  rw [← eval_restrict, restrict, UInt64.and_self]

theorem eval_of_mask_eq_zero (zero : a.mask = 0) : a.eval ω = 0 := by
  rw [← eval_and_mask, zero]; simp

@[simp] theorem eval_and : (a.and b).eval ω = a.eval ω &&& b.eval ω :=
  BitVec.eq_of_getLsbD_eq fun i _ => by
    have all p : (a.factors.foldr Factor.insert b.factors).all p = (a.factors.all p && b.factors.all p) := by
      induction a.factors <;> simp [Factor.all_insert, Bool.and_assoc, *]
    simp only [BitVec.getLsbD_and, getLsbD_eval, and, UInt64.toBitVec_and, all]
    ac_rfl

@[simp] theorem eval_rotate (count : Nat) : (a.rotate count).eval ω = (a.eval ω).rotateRight count :=
  BitVec.eq_of_getLsbD_eq fun i h => by
    simp only [getLsbD_rotateRight _ _ h, getLsbD_eval, rotate, toBitVec_rotateMask]
    congr 1
    induction a.factors with
    | nil => rfl
    | cons f rest ih =>
      rw [List.foldr_cons, Factor.all_insert, ih, List.all_cons, Factor.getLsbD_eval _ _ h, Factor.getLsbD_eval _ _ (by omega)]
      have same (f : Nat) : (f / 64 * 64 + (f + count) % 64) / 64 = f / 64 ∧
        (f / 64 * 64 + (f + count) % 64 + i) % 64 = (f + (count + i) % 64) % 64 := by omega
      rw [Factor.rotate, (same f).1, (same f).2]

@[simp] theorem eval_shiftRight (count : Nat) : (a.shiftRight count).eval ω = a.eval ω >>> count := by
  rw [shiftRight, eval_restrict, eval_rotate, rotateRight_and_maskRight]

@[simp] theorem eval_shiftLeft (count : Nat) : (a.shiftLeft count).eval ω = a.eval ω <<< count := by
  rw [shiftLeft, eval_restrict, eval_rotate, rotateRight_and_maskLeft]

end Monomial
end Limbsmith.Bitwise
