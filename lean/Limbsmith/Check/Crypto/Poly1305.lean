import Limbsmith.Check.Crypto.Code
import Limbsmith.Check.Crypto.Poly1305.Sheet
import Limbsmith.Spec.Crypto.Tasks.Poly1305
/-! The numbers of each task. `crates/crypto-kernels/src/poly1305` counts them in the same order.

In a meaning, variable 0 is `r`, variable 1 is the accumulator or the lane, and the others are cells of the message. -/
namespace Limbsmith.Crypto.Poly1305

abbrev Evidence := Formula.Cuts × List Part

def Element.number (e : Element) (cells : List Term) (meaning : Poly) : Number :=
  ⟨limbRanges e.limbs (e.pick cells), sumTerm e.limbs (e.pick cells), meaning⟩

def digitTerm (cells : List Term) : Term := cells.getD 0 0 + .const (2 ^ 64) * cells.getD 1 0

/-- The two cells of digit `i`. -/
def digitNumbers (cells : List Term) (i : Nat) : List Number :=
  [⟨[], cells.getD (2 * i) 0, .var (2 * i + 2)⟩, ⟨[], cells.getD (2 * i + 1) 0, .var (2 * i + 1 + 2)⟩]

def digitPoly (width : Nat) (pad : Int) (i : Nat) : Poly :=
  ((Poly.var (2 * i + 2)).add ((Poly.var (2 * i + 1 + 2)).scale (256 ^ width : Nat))).add (.const pad)

def powerPoly : Nat → Poly
  | 0 => .const 1
  | e + 1 => (powerPoly e).mul (.var 0)

def hornerPoly (start : Poly) (n : Nat → Poly) : Nat → Poly
  | 0 => start
  | i + 1 => ((hornerPoly start n i).add (n i)).mul (.var 0)

namespace Form
variable (form : Form)

def tablePolys : List Poly :=
  let power (j : Nat) := powerPoly (form.blocks * j)
  (List.range' 1 form.powers).map power ++
    if form.splits then
      (Poly.sum ((List.range form.powers).map power)).scale form.pad ::
        (List.range' 1 (form.powers - 1)).map fun j => (power j).scale (2 ^ 32)
    else []

def tableNumbers (cells : List Term) (lane : Nat) : List Number :=
  form.tablePolys.zipIdx.map fun entry => (form.element entry.2 lane).number cells entry.1

/-- A lane after some steps. -/
def lanePoly (lane : Nat) : Nat → Poly
  | 0 => .var 1
  | i + 1 => ((lanePoly lane i).mul (powerPoly form.blocks)).add (digitPoly form.width form.pad (form.lanes * i + lane))

/-- Here the variables from 2 on are the lanes. -/
def gatheredPoly (i : Nat) : Poly := if form.splits then digitPoly 8 0 i else .var (i + 2)

end Form

def clampTerm (cells : List Term) : Term :=
  digitTerm [(cells.getD 0 0).and (.const 0x0ffffffc0fffffff), (cells.getD 1 0).and (.const 0x0ffffffc0ffffffc)]

/-- `n` blocks, to each of which `pad` is added. -/
def scalarSheet (pad : Int) (n : Nat) : Sheet where
  inputs x _ := accumulator.number (x 0) (.var 1) :: multiplier.number (x 2) (.var 0) :: (List.range n).flatMap (digitNumbers (x 1))
  outputs _ y _ _ := [accumulator.number (y 0) (hornerPoly (.var 1) (digitPoly 8 pad) n)]

def Task.sheet (n : Nat) : Task → Sheet
  | .start => {
    inputs x _ := [⟨[], clampTerm (x 2), .var 0⟩]
    outputs x y _ _ := [accumulator.number (y 0) [], multiplier.number (y 1) (.var 0),
      { bounds := [⟨(x 2).getD 0 0, .range 0 (2 ^ 64 - 1)⟩] }] }
  | .blocks => scalarSheet (2 ^ 128) n
  | .last => scalarSheet 0 1
  | .finish => {
    inputs x _ := [accumulator.number (x 1) (.var 1)]
    outputs x y _ residue :=
      [⟨[⟨residue, .range 0 (prime - 1)⟩, ⟨digitTerm (y 0) - (residue + digitTerm (x 2)).low 128, .range 0 0⟩], residue, .var 1⟩] }
  | .prepare form => {
    lanes := form.lanes
    inputs x _ := [multiplier.number (x 1) (.var 0)]
    outputs _ y lane _ := form.tableNumbers (y 0) lane }
  | .enter form => {
    lanes := form.lanes
    inputs x lane := (if lane = 0 then accumulator.number (x 1) (.var 1) else {}) :: digitNumbers (x 2) lane
    outputs _ y lane _ :=
      [(form.element 0 lane).number (y 0) (Poly.add (if lane = 0 then .var 1 else []) (digitPoly form.width form.pad lane))] }
  | .update form => {
    lanes := form.lanes
    inputs x lane := (form.element 0 lane).number (x 0) (.var 1) ::
      (form.tableNumbers (x 2) lane ++ (List.range n).flatMap fun i => digitNumbers (x 1) (form.lanes * i + lane))
    outputs _ y lane _ := [(form.element 0 lane).number (y 0) (form.lanePoly lane n)] }
  | .leave form => {
    inputs x _ := multiplier.number (x 2) (.var 0) ::
      (List.range form.lanes).map fun lane => (form.element 0 lane).number (x 1) (.var (lane + 2))
    outputs _ y _ _ := [accumulator.number (y 0) (hornerPoly [] form.gatheredPoly form.blocks)] }

/-- What is left for certificates to show. -/
def Task.problem (task : Task) (n : Nat) (code : Code) (cuts : Formula.Cuts) : Except String Problem :=
  if (task.sheet n).fits cuts then code.problem (task.job.contract n) ((task.sheet n).claim cuts)
  else .error "the relations of the cuts do not give the outputs their meanings"

def Task.check (task : Task) (n : Nat) (code : Code) (evidence : Evidence) : Except String Unit := do
  ((← task.problem n code evidence.1).replayParts evidence.2).mapError ("the certificate is wrong: " ++ ·)

end Limbsmith.Crypto.Poly1305
