import Limbsmith.Check.Bitwise.Circuit
/-! What it takes to show that a circuit is a standard. -/
namespace Limbsmith.Bitwise
open Crypto
variable {w : Nat} (x : Values) (vars : List (BitVec w))

namespace Word
variable (a b : Word) (n : Nat)

@[simp] theorem eval_const : (const n).eval x vars = .ofNat w n := rfl
@[simp] theorem eval_var : (var n).eval x vars = vars.getD n 0 := rfl
@[simp] theorem eval_cell (p : Nat) : (cell p n).eval x vars = .ofInt w ((x p).getD n 0) := rfl
@[simp] theorem eval_add : (a + b).eval x vars = a.eval x vars + b.eval x vars := rfl
@[simp] theorem eval_xor : (a ^^^ b).eval x vars = a.eval x vars ^^^ b.eval x vars := rfl
@[simp] theorem eval_and : (a &&& b).eval x vars = a.eval x vars &&& b.eval x vars := rfl
@[simp] theorem eval_or : (a ||| b).eval x vars = a.eval x vars ||| b.eval x vars := rfl
@[simp] theorem eval_not : (~~~a).eval x vars = ~~~a.eval x vars := rfl
@[simp] theorem eval_shiftLeft : (a <<< n).eval x vars = a.eval x vars <<< n := rfl
@[simp] theorem eval_shiftRight : (a >>> n).eval x vars = a.eval x vars >>> n := rfl
@[simp] theorem eval_rotateLeft : (a.rotateLeft n).eval x vars = (a.eval x vars).rotateLeft n := rfl
@[simp] theorem eval_rotateRight : (a.rotateRight n).eval x vars = (a.eval x vars).rotateRight n := rfl

private theorem map_getD {α : Type} (items : List α) (default : α) {start count : Nat} (fits : start + count ≤ items.length) :
    (List.range' start count).map (items.getD · default) = (items.drop start).take count := by
  refine List.ext_getElem (by simp; omega) fun i h _ => ?_
  have : start + i < items.length := by simp at h; omega
  simp [this]

theorem eval_cells {p start count : Nat} (fits : start + count ≤ (x p).length) :
    (cells p start count).map (·.eval x vars) = wordsOf w (((x p).drop start).take count) := by
  rw [← map_getD _ 0 fits]
  simp [cells, wordsOf]

theorem eval_vars {start count : Nat} (fits : start + count ≤ vars.length) :
    (Word.vars start count).map (·.eval x vars) = (vars.drop start).take count := by
  rw [← map_getD _ 0 fits]
  simp [Word.vars]

theorem eval_lowByte : a.lowByte.eval x vars = ((a.eval x vars).setWidth 8).setWidth w := by
  refine BitVec.eq_of_getLsbD_eq fun i h => ?_
  simp only [lowByte, eval_and, eval_const, BitVec.getLsbD_and, BitVec.getLsbD_ofNat, BitVec.getLsbD_setWidth, h,
    show 255 = 2 ^ 8 - 1 from rfl, Nat.testBit_two_pow_sub_one, decide_true, Bool.true_and, Bool.and_comm]

@[simp] theorem eval_littleEndian (bytes : List Word) :
    (littleEndian bytes).eval x vars = .ofNat w (fromLittleEndian (bytes.map fun a => (a.eval x vars).setWidth 8)) := by
  induction bytes with
  | nil => rfl
  | cons byte rest ih =>
    simp only [littleEndian, eval_or, eval_shiftLeft, eval_lowByte, ih, List.map_cons, fromLittleEndian]
    generalize (byte.eval x vars).setWidth 8 = low, fromLittleEndian _ = high
    refine BitVec.eq_of_getLsbD_eq fun i h => ?_
    rw [BitVec.getLsbD_ofNat, Nat.add_comm, Nat.testBit_two_pow_mul_add (i := 8) _ low.isLt]
    by_cases small : i < 8
    · simp [h, small, BitVec.testBit_toNat]
    · simp only [BitVec.getLsbD_or, BitVec.getLsbD_setWidth, BitVec.getLsbD_shiftLeft, BitVec.getLsbD_ofNat]
      simp [h, small, BitVec.getLsbD_of_ge low i (by omega), show i - 8 < w by omega]

@[simp] theorem eval_bigEndian (bytes : List Word) :
    (bigEndian bytes).eval x vars = .ofNat w (fromBigEndian (bytes.map fun a => (a.eval x vars).setWidth 8)) := by
  simp [bigEndian, fromBigEndian]

@[simp] theorem eval_bytes :
    (bytes n a).map (·.eval x vars) = (toLittleEndian n (a.eval x vars).toNat).map (·.setWidth w) := by
  simp only [bytes, toLittleEndian, List.map_map]
  refine List.map_congr_left fun i _ => ?_
  simp only [Function.comp, eval_lowByte, eval_shiftRight]
  congr 1
  apply BitVec.eq_of_toNat_eq
  simp [Nat.shiftRight_eq_div_pow, Nat.pow_mul]

end Word

namespace Circuit
variable (a b : Circuit) (label : String) (n : Nat) (f : Nat → Circuit)

@[simp] theorem eval_words (results : List Word) : (words results).eval x vars = results.map (·.eval x vars) := rfl
@[simp] theorem eval_same : same.eval x vars = vars := rfl
@[simp] theorem eval_seq : (seq a b).eval x vars = b.eval x (a.eval x vars) := rfl
@[simp] theorem eval_both : (both a b).eval x vars = a.eval x vars ++ b.eval x vars := rfl
@[simp] theorem eval_named : (named label a).eval x vars = a.eval x vars := rfl

@[simp] theorem eval_steps : (steps label n f).eval x vars = (List.range n).foldl (fun s i => (f i).eval x s) vars := by
  unfold steps
  induction List.range n generalizing vars with
  | nil => rfl
  | cons _ _ ih => exact ih _

@[simp] theorem eval_each : (each label n f).eval x vars = (List.range n).flatMap fun i => (f i).eval x vars := by
  unfold each
  induction List.range n with
  | nil => rfl
  | cons _ _ ih => simp only [List.foldr_cons, eval_both, eval_named, ih, List.flatMap_cons]

end Circuit

@[simp] theorem wordsOf_cellsOf (words : List (BitVec w)) : wordsOf w (cellsOf words) = words := by
  simp [wordsOf, cellsOf, Function.comp_def]

/-- Cells do not tell the size of their words. -/
theorem cellsOf_setWidth {v : Nat} (words : List (BitVec v)) (wider : v ≤ w) :
    cellsOf (words.map (·.setWidth w)) = cellsOf words := by
  simp only [cellsOf, List.map_map]
  exact List.map_congr_left fun word _ => congrArg _ (BitVec.toNat_setWidth_of_le wider)

end Limbsmith.Bitwise
