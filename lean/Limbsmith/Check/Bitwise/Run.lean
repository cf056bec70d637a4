import Limbsmith.Check.Bitwise.Circuit
import Limbsmith.Check.Bitwise.Normal
/-! Runs a circuit on forms. It names nothing: whatever it needs a name for, the code must have computed. -/
namespace Limbsmith.Bitwise

/-- Something that the circuit needs and the code does not compute. -/
structure Gap where
  /-- The labels around it, the innermost first. -/
  place : List String
  /-- `none` if the circuit reads a word or a cell that there is not. -/
  key : Option Key

/-- The latest gate that goes into it. -/
def Gap.gate (gap : Gap) : Nat :=
  let latest (words : List Monomial) := (words.take 2).foldl (fun n word => max n (word.factors.headD 0).gate) 0
  match gap.key with
  | some (.form form) => latest form
  | some (.sum _ terms) => latest ((terms.take 2).map (·.word))
  | none => 0

inductive Value where
  | form (form : Form)
  /-- A sum with no name, which is no fault if it only goes into further sums. -/
  | sum (place : List String) (bits : Nat) (terms : Sum)
  | lost (gap : Gap)

namespace Value

def toForm : Value → Except Gap Form
  | form f => .ok f
  | sum place bits terms => .error ⟨place, some (.sum bits terms)⟩
  | lost gap => .error gap

def toSum (t : Normal) (place : List String) (bits : Nat) : Value → Except Gap Sum
  | form f => let low := f.restrict (lowMask bits); (t.toSum bits low).elim (.error ⟨place, some (.form low)⟩) .ok
  | sum place size terms => if size = bits then .ok terms else .error ⟨place, some (.sum size terms)⟩
  | lost gap => .error gap

/-- Of two gaps, the earlier is kept. -/
@[inline] def join {α : Type} (a b : Except Gap α) (next : α → α → Value) : Value :=
  match a, b with
  | .ok a, .ok b => next a b
  | .error a, .error b => lost (if a.gate ≤ b.gate then a else b)
  | .error gap, _ | _, .error gap => lost gap

@[inline] def map (a : Value) (op : Form → Form) : Value :=
  match a.toForm with
  | .ok f => form (op f)
  | .error gap => lost gap

@[inline] def zip (a b : Value) (op : Form → Form → Form) : Value := join a.toForm b.toForm fun f g => form (op f g)

def add (t : Normal) (place : List String) (bits : Nat) (a b : Value) : Value :=
  join (a.toSum t place bits) (b.toSum t place bits) fun s u =>
    let total := Sum.add (lowMask bits) s u
    (t.ofSum bits total).elim (sum place bits total) form

end Value

/-- On words of `w` bits. -/
def Form.shiftLeft (w count : Nat) (f : Form) : Form := f.rotate (64 - count) (maskLeft ones count &&& lowMask w)

def Form.shiftRight (count : Nat) (f : Form) : Form := f.rotate count (maskRight ones count)

def Form.funnel (w right left : Nat) (f : Form) : Form := (f.shiftRight right).xor (f.shiftLeft w left)

structure Runner where
  normal : Normal
  inputs : Array (Array Monomial)
  w : Nat

def Word.run (r : Runner) (place : List String) (vars : List Value) : Word → Value
  | .const value => .form (.push (.ofNat value &&& lowMask r.w) [] [])
  | .var i => vars[i]?.getD (.lost ⟨place, none⟩)
  | .cell param i => match r.inputs[param]?.bind (·[i]?) with
    | some word => .form (r.normal.form (word.restrict (lowMask r.w)))
    | none => .lost ⟨place, none⟩
  | .add a b => .add r.normal place r.w (a.run r place vars) (b.run r place vars)
  | .xor a b => (a.run r place vars).zip (b.run r place vars) .xor
  | .and a b => (a.run r place vars).zip (b.run r place vars) .and
  | .or a b => (a.run r place vars).zip (b.run r place vars) fun f g => (f.xor g).xor (f.and g)
  | .not a => (a.run r place vars).map (.insert (.const (lowMask r.w)))
  | .shiftLeft a n => (a.run r place vars).map (.shiftLeft r.w n)
  | .shiftRight a n => (a.run r place vars).map (.shiftRight n)
  | .rotateLeft a n => (a.run r place vars).map (.funnel r.w (r.w - n % r.w) (n % r.w))
  | .rotateRight a n => (a.run r place vars).map (.funnel r.w (n % r.w) (r.w - n % r.w))

def Circuit.run (r : Runner) (place : List String) : Circuit → List Value → List Value
  | .words results, vars => results.map (·.run r place vars)
  | .same, vars => vars
  | .seq first second, vars => second.run r place (first.run r place vars)
  | .both left right, vars => left.run r place vars ++ right.run r place vars
  | .named label body, vars => body.run r (label :: place) vars

end Limbsmith.Bitwise
