import Limbsmith.Check.Crypto.Program.Notation
import Limbsmith.Check.Shipped.Montgomery
import Limbsmith.Spec.Crypto.Programs.Ladder
/-! Montgomery's ladder, for both curves and any number of lanes. -/
namespace Limbsmith.Crypto.Program.Ladder

def step (C : Rfc7748.Curve) : Formula := Shipped.ladderStep.bind [some C.a24]

def Lanes.storage (L : Lanes) : Formula.Storage := ⟨L.count, ⟨L.layout, L.interleaved⟩, ⟨L.layout, L.interleaved⟩⟩

abbrev Lanes.array (L : Lanes) (name : String) (access : Access := .both) : Decl :=
  { name, width := L.layout.wordBytes, size := .lit L.cells, access }

abbrev single (F : Layout) : Lanes := ⟨1, F, false⟩

abbrev bytes (name : String) (count : Nat) (access : Access := .both) : Decl := { name, width := 1, size := .lit count, access }

def rounds (C : Rfc7748.Curve) (L : Lanes) : Program (Callee Goal) :=
  let x2 := L.array "x2"; let z2 := L.array "z2"; let x3 := L.array "x3"; let z3 := L.array "z3"
  let x1 := L.array "x1" .input
  let changes := words "changes" (.lit (C.bits + 1)) .input
  { params := [x2, z2, x3, z3, x1, changes]
    body := [
      .loop "t" (.lit C.bits) true [
        .call (.formula L.storage (step C)) [.output x2, .output z2, .output x3, .output z3,
          .flag (changes.at (.counter "t" + 1)), .input x1, .input x2, .input z2, .input x3, .input z3]]] }

def function (name : Name) (F : Layout) : Program (Callee Goal) :=
  let C := name.curve
  let count := C.byteCount / 8
  let out := bytes "out" C.byteCount .output; let u := bytes "u" C.byteCount .input
  let masked := bytes "masked" C.byteCount
  let scalar : Decl := { name := "scalar", size := .lit count, access := .input }
  let changes := words "changes" (.lit (C.bits + 1))
  let x1 := elements F "x1"; let x2 := elements F "x2"; let z2 := elements F "z2"; let x3 := elements F "x3"; let z3 := elements F "z3"
  { params := [out, scalar, u]
    scratch := [changes, masked, x1, x2, z2, x3, z3]
    body := [
      .comment "Decode the scalar and the point",
      .call (.task (.words (.bitChanges count C.cofactorBits (C.bits - 1)))) [.output changes.whole, .input scalar],
      .call (.task (.words (.lowBits C.byteCount C.bits))) [.output masked, .input u],
      .call (.operation F (.fromBytes .little)) [.output x1, .input masked],
      .comment "Climb from infinity and that point",
      .call (.operation F .one) [.output x2],
      .call (.operation F .zero) [.output z2],
      .copy x3 x1,
      .call (.operation F .one) [.output z3],
      .call (.program (.rounds name (single F))) [.both x2, .both z2, .both x3, .both z3, .input x1, .input changes.whole],
      .comment "The scalar is even, so no swap is left. Divide and encode",
      .call (.routine F .invert) [.output z3, .input z2],
      .call (.operation F .mul) [.output x3, .input x2, .input z3],
      .call (.operation F (.toBytes .little)) [.output out, .input x3]] }

/-- Nothing is left to choose. -/
abbrev Plan := Unit

def build : Goal → Plan → Except String (Program (Callee Goal))
  | .rounds name L, _ =>
    if L.layout.prime = name.curve.p ∧ L.count ≤ 32 then .ok (rounds name.curve L) else .error "the lanes do not suit the curve"
  | .function name F, _ => if F.prime = name.curve.p then .ok (function name F) else .error "the field is not the curve's"

end Limbsmith.Crypto.Program.Ladder
