import Limbsmith.Check.Bitwise.Run
import Limbsmith.Check.Obstacle
/-! Words the difference between code and a circuit. No theorem rests on this. -/
namespace Limbsmith.Bitwise

/-- Which of some parameters' cells satisfies `test`. -/
def cellName (cells : List (List Monomial)) (test : Monomial → Bool) : Option String :=
  cells.zipIdx.findSome? fun (words, p) => (words.findIdx? test).map (s!"cell {·} of argument {p + 1}")

namespace Netlist
variable (net : Netlist)

def factorText (f : Factor) : String :=
  let name := match net.gates.getD f.gate .free with
    | .free => (cellName net.inputs (·.factors = [64 * f.gate])).getD s!"node {f.gate}"
    | .xor _ => s!"xor {f.gate}"
    | .sum .. => s!"sum {f.gate}"
    | .product .. => s!"product {f.gate}"
    | .apply .. => s!"result {f.gate}"
  if f % 64 = 0 then name else s!"({name} >>> {f % 64})"

def wordText (word : Monomial) : String := " & ".intercalate (word.factors.map net.factorText ++ [hex word.mask.toNat])

def listText (separator : String) (items : List String) : String :=
  if items.isEmpty then "0"
  else separator.intercalate (items.take 3 ++ if 3 < items.length then [s!"{items.length - 3} more"] else [])

def formText (form : Form) : String := listText " ^ " (form.map net.wordText)

def sumText (bits : Nat) (terms : Sum) : String :=
  listText " + " <| terms.map fun ⟨c, word⟩ =>
    if word = .const 1 then hex c.toNat else s!"{Int.bmod c.toNat (2 ^ bits)} * ({net.wordText word})"

/-- What the code has that is most like `key`, and how the two differ. -/
def nearest (t : Normal) (key : Key) : String :=
  let differences : List (Nat × (Unit → String)) := t.names.toList.flatten.filterMap fun (other, _) =>
    match key, other with
    | .form f, .form g => let d := f.xor g; some (d.length, fun _ => net.formText d)
    | .sum bits s, .sum _ u =>
      let d := Sum.add (lowMask bits) s (.scale (lowMask bits) ones u); some (d.length, fun _ => net.sumText bits d)
    | _, _ => none
  match differences with
  | [] => "it has nothing of the kind"
  | first :: rest => s!"the nearest that it has differs by {(rest.foldl (fun a b => if b.1 < a.1 then b else a) first).2 ()}"

def gapText (t : Normal) (gap : Gap) : String :=
  let place := if gap.place.isEmpty then "" else s!"in {", ".intercalate gap.place.reverse}, "
  match gap.key with
  | none => s!"{place}the circuit is ill-formed"
  | some key =>
    let what := match key with
      | .form form => s!"add the word {net.formText form}"
      | .sum bits terms => s!"compute the sum {net.sumText bits terms}"
    s!"{place}the code does not {what}; {net.nearest t key} (nodes count up to {net.gates.size} in the order of the code)"

def difference (t : Normal) (word : Monomial) (value : Value) : String :=
  let cell := (cellName net.outputs (· = word)).getD "an output"
  s!"{cell} is not as specified: " ++ match value.toForm with
    | .error gap => net.gapText t gap
    | .ok form => s!"it differs by {net.formText (form.xor (t.form word))}"

end Netlist
end Limbsmith.Bitwise
