import Limbsmith.Check.Bitwise.Form
/-! Gives each gate its normal form. A value that forms cannot look into, such as a sum, is named after the first gate
that computes it. So two gates have the same form if they compute the same in different ways. -/
namespace Limbsmith.Bitwise

/-- A value that has a name. -/
inductive Key where
  /-- A word that is a term of a sum. -/
  | form (form : Form)
  | sum (bits : Nat) (terms : Sum)
  deriving DecidableEq

/-- Only of the start of long lists, which is where they differ. -/
def Key.hash : Key → UInt64
  | .form f => Hashable.hash (f.take 16)
  | .sum _ terms => Hashable.hash (terms.take 16)

structure Normal where
  /-- A gate with no entry stands for itself. -/
  forms : Array (Option Form)
  /-- The bits and the terms of each gate that names a sum. -/
  sums : Array (Option (Nat × Sum))
  /-- A hash table. -/
  names : Array (List (Key × Monomial))

/-- An and of two forms is not multiplied out if that could give more monomials than this. -/
def maxProduct : Nat := 256

/-- A gate with a longer form stands for itself. Those of wrong code can double in length with each round. -/
def maxForm : Nat := 512

namespace Normal
variable (t : Normal)

def bucket (key : Key) : Nat := (key.hash >>> 16).toNat % t.names.size

def find (key : Key) : Option Monomial := ((t.names.getD (t.bucket key) []).find? (·.1 = key)).map (·.2)

def name (t : Normal) (key : Key) (word : Monomial) : Normal :=
  let i := t.bucket key
  let entries := (key, word) :: t.names.getD i []
  { t with names := t.names.setIfInBounds i entries }

def factor (mask : UInt64) (f : Factor) : Form :=
  match t.forms.getD f.gate none with
  | some form => if f % 64 = 0 then form.restrict mask else form.rotate f mask
  | none => .push mask [f] []

def product (mask : UInt64) : List Factor → Form
  | [] => .push mask [] []
  | [f] => t.factor mask f
  | f :: rest =>
    let (first, others) := (t.factor mask f, product mask rest)
    Form.and (if first.length * others.length ≤ maxProduct then first else [⟨mask, [f]⟩]) others

def form (word : Monomial) : Form := if word.mask = 0 then [] else t.product word.mask word.factors

/-- A word as a sum modulo `2 ^ bits`, unless it needs a name and has none. A word that is itself such a sum gives its
terms. -/
def toSum (bits : Nat) : Form → Option Sum
  | [] => some []
  | [⟨value, []⟩] => some [⟨value, .const 1⟩]
  | [word] =>
    let gate := (word.factors.headD 0).gate
    match t.sums.getD gate none with
    | some (size, terms) => some (if size = bits ∧ word = .ofGate gate (lowMask bits) then terms else [⟨1, word⟩])
    | none => some [⟨1, word⟩]
  | form =>
    if form.length ≤ 4 ∧ form.any (1 < ·.factors.length) then some (.expand (lowMask bits) form)
    else (t.find (.form form)).map fun word => [⟨1, word⟩]

/-- A sum as a word, unless it needs a name and has none. -/
def ofSum (bits : Nat) (terms : Sum) : Option Form :=
  let named (_ : Unit) := (t.find (.sum bits terms)).map fun word => [word]
  match terms with
  | [] => some []
  | [⟨c, word⟩] =>
    if word = .const 1 then some (.push (c &&& lowMask bits) [] [])
    else if c = 1 then some (t.form (word.restrict (lowMask bits)))
    else named ()
  | _ => named ()

/-- Adds the terms of a gate to `total`, and names those that need it. -/
def addUp (bits : Nat) (t : Normal) (total : Sum) : List Summand → Normal × Sum
  | [] => (t, total)
  | ⟨c, word⟩ :: rest =>
    let word := word.restrict (lowMask bits)
    let form := t.form word
    let plus (terms : Sum) := Sum.add (lowMask bits) (.scale (lowMask bits) c terms) total
    match t.toSum bits form with
    | some terms => addUp bits t (plus terms) rest
    | none => addUp bits (t.name (.form form) word) (plus [⟨1, word⟩]) rest

def define (t : Normal) (n : Nat) (form : Form) : Normal := { t with forms := t.forms.setIfInBounds n form }

def visit (t : Normal) (n : Nat) : Gate → Normal
  | .xor terms =>
    let form := terms.foldr (fun word => (t.form word).xor) []
    if form.length ≤ maxForm then t.define n form else t
  | .sum bits terms =>
    if 64 < bits then t else
    let (t, total) := addUp bits t [] terms
    match t.ofSum bits total with
    | some form => t.define n form
    | none => name { t with sums := t.sums.setIfInBounds n (bits, total) } (.sum bits total) (.ofGate n (lowMask bits))
  | .free | .product .. | .apply .. => t

end Normal

/-- The forms of the gates that `roots` depend on. -/
def Netlist.normalise (net : Netlist) (roots : List Monomial) : Normal :=
  let size := net.gates.size
  let live := net.live roots
  size.fold (init := ⟨.replicate size none, .replicate size none, .replicate (size / 4 + 1) []⟩) fun n _ t =>
    if live.getD n false then t.visit n net.gates[n] else t

end Limbsmith.Bitwise
