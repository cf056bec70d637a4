import Limbsmith.Check.Crypto.Code
import Limbsmith.Check.Crypto.Poly1305.Sheet
import Limbsmith.Spec.Crypto.Tasks.Poly1305
/-! The numbers of each task. `crates/crypto-kernels/src/poly1305` counts them in the same order. -/
namespace Limbsmith.Crypto.Poly1305

abbrev Evidence := Formula.Cuts × List Part

/-! The variables of a meaning are `r`, the accumulator or the lanes, and the cells of the message. -/

def rPoly : Poly := .var 0
def statePoly (lane : Nat) : Poly := .var (2 * lane + 1)
def cellPoly (i : Nat) : Poly := .var (2 * i + 2)

def Element.number (e : Element) (cells : List Term) (meaning : Poly) : Number :=
  ⟨limbRanges e.limbs (e.pick cells), sumTerm e.limbs (e.pick cells), meaning⟩

def cellNumbers (cells : List Term) (count : Nat) : List Number :=
  (List.range count).map fun i => { term := cells.getD i 0, meaning := cellPoly i }

def digitTerm (cells : List Term) : Term := cells.getD 0 0 + .const (2 ^ 64) * cells.getD 1 0

def digitPoly (width : Nat) (pad : Int) (i : Nat) : Poly :=
  ((cellPoly (2 * i)).add ((cellPoly (2 * i + 1)).scale (256 ^ width : Nat))).add (.const pad)

def powerPoly : Nat → Poly
  | 0 => .const 1
  | e + 1 => (powerPoly e).mul rPoly

def hornerPoly (start : Poly) (n : Nat → Poly) : Nat → Poly
  | 0 => start
  | i + 1 => ((hornerPoly start n i).add (n i)).mul rPoly

namespace Form
variable (form : Form)

def laneNumbers (cells : List Term) (meaning : Nat → Poly) : List Number :=
  (List.range form.lanes).map fun lane => (form.element lane).number cells (meaning lane)

def tableNumbers (cells : List Term) : List Number :=
  ((List.range form.powers).map fun j => (form.power j).number cells (powerPoly (form.blocks * (j + 1)))) ++
    if form.splits then
      [form.pads.number cells ((Poly.sum ((List.range form.powers).map fun j => powerPoly (form.blocks * j))).scale form.pad)]
    else []

/-- A lane after some steps. -/
def lanePoly (lane : Nat) : Nat → Poly
  | 0 => statePoly lane
  | i + 1 => ((lanePoly lane i).mul (powerPoly form.blocks)).add (digitPoly form.width form.pad (form.lanes * i + lane))

def gatheredPoly (i : Nat) : Poly :=
  if form.splits then (statePoly (2 * i)).add ((statePoly (2 * i + 1)).scale (2 ^ 64)) else statePoly i

end Form

def clampTerm (cells : List Term) : Term :=
  digitTerm [(cells.getD 0 0).and (.const 0x0ffffffc0fffffff), (cells.getD 1 0).and (.const 0x0ffffffc0ffffffc)]

/-- `n` blocks, to each of which `pad` is added. -/
def scalarSheet (pad : Int) (n : Nat) : Sheet where
  inputs x := accumulator.number (x 0) (statePoly 0) :: multiplier.number (x 2) rPoly :: cellNumbers (x 1) (2 * n)
  outputs _ y _ := [accumulator.number (y 0) (hornerPoly (statePoly 0) (digitPoly 8 pad) n)]

def Task.sheet (n : Nat) : Task → Sheet
  | .start => {
    inputs x := [{ term := clampTerm (x 2), meaning := rPoly }]
    outputs x y _ := [accumulator.number (y 0) [], multiplier.number (y 1) rPoly,
      { bounds := [⟨(x 2).getD 0 0, .range 0 (2 ^ 64 - 1)⟩] }] }
  | .blocks => scalarSheet (2 ^ 128) n
  | .last => scalarSheet 0 1
  | .finish => {
    inputs x := [accumulator.number (x 1) (statePoly 0)]
    outputs x y residue := [{
      bounds := [⟨residue, .range 0 (prime - 1)⟩, ⟨digitTerm (y 0) - (residue + digitTerm (x 2)).low 128, .range 0 0⟩]
      term := residue, meaning := statePoly 0 }] }
  | .prepare form => {
    inputs x := [multiplier.number (x 1) rPoly]
    outputs _ y _ := form.tableNumbers (y 0) }
  | .enter form => {
    inputs x := accumulator.number (x 1) (statePoly 0) :: cellNumbers (x 2) (2 * form.lanes)
    outputs _ y _ := form.laneNumbers (y 0) fun lane =>
      Poly.add (if lane = 0 then statePoly 0 else []) (digitPoly form.width form.pad lane) }
  | .update form => {
    inputs x := form.laneNumbers (x 0) statePoly ++ (form.tableNumbers (x 2) ++ cellNumbers (x 1) (2 * form.lanes * n))
    outputs _ y _ := form.laneNumbers (y 0) (form.lanePoly · n) }
  | .leave form => {
    inputs x := multiplier.number (x 2) rPoly :: form.laneNumbers (x 1) statePoly
    outputs _ y _ := [accumulator.number (y 0) (hornerPoly [] form.gatheredPoly form.blocks)] }

/-- What is left for certificates to show. -/
def Task.problem (task : Task) (n : Nat) (code : Code) (cuts : Formula.Cuts) : Except String Problem :=
  if (task.sheet n).fits cuts then code.problem (task.job.contract n) ((task.sheet n).claim cuts)
  else .error "the relations of the cuts do not give the outputs their meanings"

def Task.check (task : Task) (n : Nat) (code : Code) (evidence : Evidence) : Except String Unit := do
  ((← task.problem n code evidence.1).replayParts evidence.2).mapError ("the certificate is wrong: " ++ ·)

end Limbsmith.Crypto.Poly1305
