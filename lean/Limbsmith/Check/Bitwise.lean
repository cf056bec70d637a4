import Limbsmith.Check.Bitwise.Explain
import Limbsmith.Check.Bitwise.Netlist
/-! The entrance for bitwise kernels: compares code with circuits. -/
namespace Limbsmith.Bitwise

def Value.is (t : Normal) (word : Monomial) : Value → Bool
  | .form f => f = t.form word
  | _ => false

/-- Checks that each list of words is what its circuit gives, on words of `w` bits. -/
def Netlist.compare (net : Netlist) (w : Nat) (claims : List (List Monomial × Circuit)) : Except String Unit :=
  if 64 < w then .error "words have at most 64 bits" else
  let normal := net.normalise (claims.flatMap (·.1))
  let runner : Runner := ⟨normal, (net.inputs.map (·.toArray)).toArray, w⟩
  let failure := claims.findSome? fun (words, circuit) =>
    let values := circuit.run runner [] []
    if words.length ≠ values.length then some s!"an output has {words.length} cells, and its circuit {values.length}"
    else ((words.zip values).find? fun (word, value) => !value.is normal word).map fun (word, value) =>
      net.difference normal word value
  failure.elim (.ok ()) .error

/-- Checks that a call leaves in each of some parameters what a circuit gives. -/
def check (code : Crypto.Code) (c : Contract) (w : Nat) (outputs : List (Nat × Circuit)) : Except String Unit := do
  let net ← code.netlist c
  if outputs.all (·.1 < net.outputs.length) then net.compare w (outputs.map fun o => (net.outputs.getD o.1 [], o.2))
  else .error "an output is not a parameter"

end Limbsmith.Bitwise
