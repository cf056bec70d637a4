import Limbsmith.Check.Bitwise.Run
import Limbsmith.Proof.Bitwise.Normal
/-! A circuit computes on forms what it computes on words. -/
namespace Limbsmith.Bitwise
open Crypto
variable {ω : Nat → BitVec 64} {t : Normal} {place : List String} {w bits : Nat}

def Value.Holds (ω : Nat → BitVec 64) (v : BitVec 64) : Value → Prop
  | .form f => xorOf ω f = v
  | .sum _ bits terms => (sumOf ω bits terms).setWidth 64 = v
  | .lost _ => True

namespace Value
variable {a b : Value} {u v result : BitVec 64}

theorem Holds.toForm (h : a.Holds ω u) {f : Form} (found : a.toForm = .ok f) : xorOf ω f = u := by
  cases a <;> cases found
  exact h

theorem Holds.toSum (h : a.Holds ω u) (normal : t.Holds ω) (fits : bits ≤ 64) {terms : Sum} (found : a.toSum t place bits = .ok terms) :
    sumOf ω bits terms = u.setWidth bits := by
  cases a <;> simp only [Value.toSum, reduceCtorEq] at found
  case form f =>
    cases sum : t.toSum bits (f.restrict (lowMask bits)) <;> rw [sum] at found <;> cases found
    rw [normal.toSum fits sum, Form.xorOf_restrict, setWidth_lowMask, show xorOf ω f = u from h]
  split at found <;> cases found
  subst bits
  rw [← show _ = u from h, BitVec.setWidth_setWidth_of_le _ fits, BitVec.setWidth_eq]

theorem join_holds {α : Type} {a b : Except Gap α} {next : α → α → Value}
    (each : ∀ x y, a = .ok x → b = .ok y → (next x y).Holds ω result) : (join a b next).Holds ω result := by
  cases a <;> cases b <;> first | trivial | exact each _ _ rfl rfl

theorem Holds.map (h : a.Holds ω u) {op : Form → Form} (each : ∀ f, xorOf ω f = u → xorOf ω (op f) = result) :
    (a.map op).Holds ω result := by
  unfold Value.map
  split
  · exact each _ (h.toForm ‹_›)
  · trivial

theorem Holds.zip (ha : a.Holds ω u) (hb : b.Holds ω v) {op : Form → Form → Form}
    (each : ∀ f g, xorOf ω f = u → xorOf ω g = v → xorOf ω (op f g) = result) : (a.zip b op).Holds ω result :=
  join_holds fun _ _ left right => each _ _ (ha.toForm left) (hb.toForm right)

theorem Holds.add (ha : a.Holds ω u) (hb : b.Holds ω v) (normal : t.Holds ω) (fits : bits ≤ 64) :
    (add t place bits a b).Holds ω ((u.setWidth bits + v.setWidth bits).setWidth 64) :=
  join_holds fun x y left right => by
    rw [← ha.toSum normal fits left, ← hb.toSum normal fits right, ← Sum.sumOf_add _ fits]
    dsimp only
    cases found : t.ofSum bits (Sum.add (lowMask bits) x y)
    · rfl
    · exact normal.ofSum fits found

end Value

namespace Form
variable {f : Form} {v : BitVec w}

theorem xorOf_shiftLeft (h : xorOf ω f = v.setWidth 64) (fits : w ≤ 64) (count : Nat) :
    xorOf ω (f.shiftLeft w count) = (v <<< count).setWidth 64 := by
  rw [shiftLeft, xorOf_rotate, UInt64.toBitVec_and, ← BitVec.and_assoc, rotateRight_and_maskLeft, and_lowMask, h,
    BitVec.setWidth_shiftLeft_of_le fits, BitVec.setWidth_setWidth_of_le _ fits, BitVec.setWidth_eq]

theorem xorOf_shiftRight (h : xorOf ω f = v.setWidth 64) (fits : w ≤ 64) (count : Nat) :
    xorOf ω (f.shiftRight count) = (v >>> count).setWidth 64 := by
  rw [shiftRight, xorOf_rotate, rotateRight_and_maskRight, h, BitVec.setWidth_ushiftRight fits]

theorem xorOf_funnel (h : xorOf ω f = v.setWidth 64) (fits : w ≤ 64) {right left : Nat} (apart : w ≤ right + left) :
    xorOf ω (f.funnel w right left) = (v >>> right ||| v <<< left).setWidth 64 := by
  rw [funnel, xorOf_xor, xorOf_shiftLeft h fits, xorOf_shiftRight h fits, ← BitVec.setWidth_xor]
  refine congrArg _ (BitVec.eq_of_getLsbD_eq fun i _ => ?_)
  simp only [BitVec.getLsbD_xor, BitVec.getLsbD_or, BitVec.getLsbD_ushiftRight, BitVec.getLsbD_shiftLeft]
  by_cases low : i < left
  · simp [low]
  · simp [BitVec.getLsbD_of_ge v (right + i) (by omega)]

end Form

structure Runner.Holds (ω : Nat → BitVec 64) (x : Values) (r : Runner) : Prop where
  normal : r.normal.Holds ω
  fits : r.w ≤ 64
  inputs : ∀ {p i : Nat} {word : Monomial}, r.inputs[p]?.bind (·[i]?) = some word → (x p).getD i 0 = (word.eval ω).toNat

/-- Each value stands for the word in its place. -/
inductive Stand (ω : Nat → BitVec 64) : List Value → List (BitVec w) → Prop where
  | nil : Stand ω [] []
  | cons {value values word words} : Value.Holds ω (word.setWidth 64) value → Stand ω values words →
    Stand ω (value :: values) (word :: words)

variable {r : Runner} {x : Values} {values : List Value} {vars : List (BitVec r.w)}

theorem Word.run_holds (h : r.Holds ω x) (stand : Stand ω values vars) (word : Word) :
    (word.run r place values).Holds ω ((word.eval x vars).setWidth 64) := by
  have fits := h.fits
  induction word <;> simp only [run, eval]
  case const n =>
    simp only [Value.Holds, Form.xorOf_push, xorOf, Monomial.eval, List.foldr, UInt64.toBitVec_and, and_lowMask]
    rw [UInt64.toBitVec_ofNat', BitVec.setWidth_ofNat_of_le fits]
    exact BitVec.xor_zero
  case var i =>
    induction stand generalizing i with
    | nil => trivial
    | cons first _ ih =>
      cases i
      · exact first
      · exact ih _
  case cell =>
    split
    next found => rw [Value.Holds, h.normal.form, Monomial.eval_restrict, and_lowMask, h.inputs found, BitVec.ofInt_natCast, BitVec.ofNat_toNat]
    trivial
  case add a b => simpa only [BitVec.setWidth_setWidth_of_le _ fits, BitVec.setWidth_eq] using a.add (place := place) b h.normal fits
  case xor a b => exact a.zip b fun f g hf hg => by rw [Form.xorOf_xor, hf, hg, BitVec.setWidth_xor]
  case and a b => exact a.zip b fun f g hf hg => by rw [Form.xorOf_and, hf, hg, BitVec.setWidth_and]
  case or a b =>
    refine a.zip b fun f g hf hg => ?_
    rw [BitVec.setWidth_or, ← hf, ← hg, Form.xorOf_xor, Form.xorOf_xor, Form.xorOf_and]
    refine BitVec.eq_of_getLsbD_eq fun i _ => ?_
    simp only [BitVec.getLsbD_xor, BitVec.getLsbD_and, BitVec.getLsbD_or]
    cases (xorOf ω f).getLsbD i <;> cases (xorOf ω g).getLsbD i <;> rfl
  case not word a =>
    refine a.map fun f hf => BitVec.eq_of_getLsbD_eq fun i inside => ?_
    simp only [Form.xorOf_insert, hf, Monomial.eval_const, BitVec.getLsbD_xor, getLsbD_lowMask _ inside, BitVec.getLsbD_setWidth,
      BitVec.getLsbD_not, inside]
    have := BitVec.getLsbD_of_ge (word.eval x vars) i
    grind
  case shiftLeft a => exact a.map fun _ hf => Form.xorOf_shiftLeft hf fits _
  case shiftRight a => exact a.map fun _ hf => Form.xorOf_shiftRight hf fits _
  case rotateLeft a => exact a.map fun _ hf => by rw [Form.xorOf_funnel hf fits (by omega), BitVec.rotateLeft_def, BitVec.or_comm]
  case rotateRight a => exact a.map fun _ hf => by rw [Form.xorOf_funnel hf fits (by omega), BitVec.rotateRight_def]

theorem Circuit.run_stand (h : r.Holds ω x) (stand : Stand ω values vars) (circuit : Circuit) :
    Stand ω (circuit.run r place values) (circuit.eval x vars) := by
  induction circuit generalizing place values vars with
  | words results =>
    induction results with
    | nil => exact .nil
    | cons word _ ih => exact .cons (word.run_holds h stand) ih
  | same => exact stand
  | seq _ _ first second => exact second (first stand)
  | named _ _ body => exact body stand
  | both a b left right =>
    have left := left (place := place) stand
    simp only [run, eval]
    generalize a.run r place values = these, a.eval x vars = those at left
    induction left with
    | nil => exact right stand
    | cons first _ ih => exact .cons first ih

end Limbsmith.Bitwise
