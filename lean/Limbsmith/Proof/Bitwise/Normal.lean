import Limbsmith.Check.Bitwise.Normal
import Limbsmith.Proof.Bitwise.Form
import Limbsmith.Proof.Bitwise.Table
/-! Each normal form has the value of its gate. -/
namespace Limbsmith.Bitwise
variable {ω : Nat → BitVec 64} {t : Normal} {bits : Nat}

def Key.eval (ω : Nat → BitVec 64) : Key → BitVec 64
  | .form f => xorOf ω f
  | .sum bits terms => (sumOf ω bits terms).setWidth 64

namespace Normal

structure Holds (ω : Nat → BitVec 64) (t : Normal) : Prop where
  forms : ∀ {n form}, t.forms.getD n none = some form → xorOf ω form = ω n
  sums : ∀ {n sum}, t.sums.getD n none = some sum → sumOf ω sum.1 sum.2 = (ω n).setWidth sum.1
  names : ∀ i, ∀ entry ∈ t.names.getD i [], entry.2.eval ω = entry.1.eval ω

theorem Holds.find (h : t.Holds ω) {key : Key} {word : Monomial} (found : t.find key = some word) : word.eval ω = key.eval ω := by
  obtain ⟨entry, first, rfl⟩ := Option.map_eq_some_iff.1 found
  have same : entry.1 = key := by simpa using List.find?_some first
  exact same ▸ h.names _ _ (List.mem_of_find?_eq_some first)

theorem Holds.name (h : t.Holds ω) {key : Key} {word : Monomial} (same : word.eval ω = key.eval ω) : (t.name key word).Holds ω := by
  refine ⟨h.forms, h.sums, fun i => ?_⟩
  simp only [Normal.name, Array.getD_eq_getD_getElem?, Array.getElem?_setIfInBounds]
  have old i := Array.getD_eq_getD_getElem? ▸ h.names i
  split
  · split
    · exact List.forall_mem_cons.2 ⟨same, old _⟩
    · nofun
  · exact old i

theorem Holds.factor (h : t.Holds ω) (mask : UInt64) (f : Factor) : xorOf ω (t.factor mask f) = f.eval ω &&& mask.toBitVec := by
  unfold Normal.factor
  split
  next found =>
    rw [Factor.eval, ← h.forms found]
    split
    next straight => rw [← BitVec.rotateRight_mod_eq_rotateRight, straight]; simp [BitVec.rotateRight_def]
    exact Form.xorOf_rotate ..
  simp [xorOf, Monomial.eval]

theorem Holds.product (h : t.Holds ω) (mask : UInt64) (factors : List Factor) :
    xorOf ω (t.product mask factors) = Monomial.eval ω ⟨mask, factors⟩ := by
  induction factors with
  | nil => simp [Normal.product, xorOf]
  | cons f rest ih =>
    cases rest with
    | nil => exact h.factor mask f
    | cons g rest =>
      have first (c : Prop) [Decidable c] : xorOf ω (if c then t.factor mask f else [⟨mask, [f]⟩]) = f.eval ω &&& mask.toBitVec := by
        split
        · exact h.factor mask f
        · simp [xorOf, Monomial.eval]
      rw [Normal.product, Form.xorOf_and, first, ih, BitVec.and_assoc, BitVec.and_comm mask.toBitVec]
      · exact congrArg _ (Monomial.eval_and_mask ω ⟨mask, g :: rest⟩)
      · nofun

theorem Holds.form (h : t.Holds ω) (word : Monomial) : xorOf ω (t.form word) = word.eval ω := by
  unfold Normal.form
  split
  · exact (word.eval_of_mask_eq_zero ω ‹_›).symm
  · exact h.product ..

private theorem one (fits : bits ≤ 64) : (1 : UInt64).toBitVec.setWidth bits = 1#bits := BitVec.setWidth_ofNat_of_le fits 1

theorem Holds.toSum (h : t.Holds ω) (fits : bits ≤ 64) {form : Form} {terms : Sum} (found : t.toSum bits form = some terms) :
    sumOf ω bits terms = (xorOf ω form).setWidth bits := by
  have single (word : Monomial) : sumOf ω bits [⟨1, word⟩] = (xorOf ω [word]).setWidth bits := by
    simp [Sum.sumOf_single _ fits, xorOf]
  unfold Normal.toSum at found
  split at found
  · cases found; simp [sumOf, xorOf]
  · cases found
    simp only [sumOf, Monomial.eval_const, one fits]
    simp [xorOf, Monomial.eval]
  · dsimp only at found
    split at found <;> cases found
    case h_2 => exact single _
    next sum =>
    split
    case isFalse => exact single _
    next same =>
    obtain ⟨rfl, same⟩ := same
    rw [h.sums sum, ← setWidth_lowMask, ← Monomial.eval_ofGate, ← same]
    simp [xorOf]
  split at found
  · cases found; exact Sum.sumOf_expand _ fits _
  · obtain ⟨word, name, rfl⟩ := Option.map_eq_some_iff.1 found
    rw [Sum.sumOf_single _ fits, h.find name, Key.eval]

theorem Holds.ofSum (h : t.Holds ω) (fits : bits ≤ 64) {form : Form} {terms : Sum} (found : t.ofSum bits terms = some form) :
    xorOf ω form = (sumOf ω bits terms).setWidth 64 := by
  have named (found : (t.find (.sum bits terms)).map (fun word => [word]) = some form) :
      xorOf ω form = (sumOf ω bits terms).setWidth 64 := by
    obtain ⟨word, name, rfl⟩ := Option.map_eq_some_iff.1 found
    simp [xorOf, h.find name, Key.eval]
  simp only [Normal.ofSum] at found
  split at found
  · cases found; simp [sumOf, xorOf]
  case h_3 => exact named found
  split at found
  next constant =>
    cases found
    simp only [constant, sumOf, Monomial.eval_const, one fits]
    simp [xorOf, Monomial.eval, and_lowMask]
  split at found
  next unit => cases found; rw [unit, Sum.sumOf_single _ fits, h.form, Monomial.eval_restrict, and_lowMask]
  exact named found

theorem Holds.addUp (h : t.Holds ω) (fits : bits ≤ 64) (total : Sum) (terms : List Summand) :
    (addUp bits t total terms).1.Holds ω ∧ sumOf ω bits (addUp bits t total terms).2 = sumOf ω bits terms + sumOf ω bits total := by
  induction terms generalizing t total with
  | nil => exact ⟨h, by simp [Normal.addUp, sumOf]⟩
  | cons term rest ih =>
    simp only [Normal.addUp]
    split
    next found =>
      refine (ih h _).imp id (·.trans ?_)
      rw [Sum.sumOf_add _ fits, Sum.sumOf_scale _ fits, h.toSum fits found, h.form, Monomial.eval_restrict, setWidth_lowMask, sumOf]
      ac_rfl
    refine (ih (h.name (key := .form _) (h.form _).symm) _).imp id (·.trans ?_)
    rw [Sum.sumOf_add _ fits, Sum.sumOf_scale _ fits, Sum.sumOf_single _ fits, Monomial.eval_restrict, setWidth_lowMask, sumOf]
    ac_rfl

theorem Holds.define (h : t.Holds ω) {n : Nat} {form : Form} (same : xorOf ω form = ω n) : (t.define n form).Holds ω := by
  refine ⟨fun found => ?_, h.sums, h.names⟩
  rcases getD_setIfInBounds found with ⟨rfl, rfl⟩ | old
  · exact same
  · exact h.forms old

theorem Holds.visit (h : t.Holds ω) {n : Nat} {gate : Gate} (holds : gate.Holds ω (ω n)) : (t.visit n gate).Holds ω := by
  cases gate <;> simp only [Normal.visit, Gate.Holds] at holds ⊢
  case free | product | apply => exact h
  case xor terms =>
    split <;> try exact h
    next short =>
    refine h.define (Eq.trans ?_ holds.symm)
    clear holds short
    induction terms <;> simp [xorOf, h.form, *]
  case sum bits terms =>
    split; · exact h
    have fits : bits ≤ 64 := by omega
    obtain ⟨h, total⟩ := h.addUp fits [] terms
    rw [← show sumOf ω bits (Normal.addUp bits t [] terms).2 = sumOf ω bits terms by simpa [sumOf] using total] at holds
    generalize Normal.addUp bits t [] terms = result at *
    have low : (ω n).setWidth bits = sumOf ω bits result.2 := by rw [holds, BitVec.setWidth_setWidth_of_le _ fits, BitVec.setWidth_eq]
    split
    next found => exact h.define ((h.ofSum fits found).trans holds.symm)
    refine Holds.name (t := { result.1 with sums := result.1.sums.setIfInBounds n (bits, result.2) }) (key := .sum _ _)
      ⟨h.forms, fun found => ?_, h.names⟩ (by rw [Monomial.eval_ofGate, and_lowMask, low]; rfl)
    rcases getD_setIfInBounds found with ⟨rfl, rfl⟩ | old
    · exact low.symm
    · exact h.sums old

end Normal

theorem Netlist.Runs.normalise {net : Netlist} {x y : Values} (runs : net.Runs ω x y) (roots : List Monomial) :
    (net.normalise roots).Holds ω := by
  simp only [Netlist.normalise, Nat.fold_eq_finRange_foldl]
  refine List.foldlRecOn (motive := Normal.Holds ω) _ _ ⟨(absurd · getD_replicate), (absurd · getD_replicate), fun i => ?_⟩ fun t h n _ => ?_
  · simp only [Array.getD_eq_getD_getElem?, Array.getElem?_replicate]
    split <;> nofun
  · split
    · exact h.visit (runs.gates n _ (Array.getElem?_eq_getElem n.isLt))
    · exact h

end Limbsmith.Bitwise
