import Limbsmith.Spec.Crypto.Job
import Limbsmith.Spec.Crypto.Poly1305
import Limbsmith.Spec.Field
/-! # What the kernels of Poly1305 do

The scalar state stands for the standard's accumulator, modulo the prime. Vector code spreads that over lanes for a run
of blocks. `Poly1305/Calls.lean` says in which order the tasks give `mac`. -/
namespace Limbsmith.Crypto.Poly1305

/-- Where a buffer keeps a number: limb `j` is in cell `first + stride * j`. -/
structure Element where
  limbs : List Limb
  first : Nat := 0
  stride : Nat := 1

def Element.pick {α : Type} [OfNat α 0] (e : Element) (cells : List α) : List α :=
  (List.range e.limbs.length).map fun j => cells.getD (e.first + e.stride * j) 0

/-- The limbs are within their bounds, and stand for `n` modulo the prime. -/
def Element.Holds (e : Element) (cells : List Int) (n : Int) : Prop :=
  WithinBounds e.limbs (e.pick cells) ∧ weightedSum e.limbs (e.pick cells) % prime = n % prime

/-- Limbs of `radix` bits, for numbers below `5 · 2^128`. -/
def limbs (radix : Nat) : List Limb :=
  (List.range (128 / radix + 1)).map fun j =>
    ⟨radix * j, (if j < 128 / radix then 2 ^ radix else 5 * 2 ^ (128 - radix * j)) - 1⟩

def accumulator : Element := { limbs := limbs 64 }

/-- A clamped `r` fits these two limbs. -/
def multiplier : Element := { limbs := [⟨0, 2 ^ 60 - 1⟩, ⟨66, 2 ^ 58 - 1⟩] }

/-- The number in pair `i` of some cells of `width` bytes. -/
def digit (width : Nat) (cells : List Int) (i : Nat) : Int :=
  cells.getD (2 * i) 0 + (256 ^ width : Nat) * cells.getD (2 * i + 1) 0

/-- The accumulator after the blocks `n 0`, `n 1` and so on, before any reduction. -/
def horner (r start : Int) (n : Nat → Int) : (count : Nat) → Int
  | 0 => start
  | i + 1 => (horner r start n i + n i) * r

def stateBuffer : Buffer := { name := "state", width := 8, count := 3 }
def keyBuffer : Buffer := { name := "key", width := 8, count := 2 }
def sixteenBytes (name : String) : Buffer := { name, width := 8, count := 2, asBytes := true }

def iteration : Iteration where
  Key := Int
  State := Int
  state := stateBuffer
  block := sixteenBytes "data"
  key := some keyBuffer
  isKey := multiplier.Holds
  isState := accumulator.Holds
  next r a blocks := (a + (digit 8 (blocks.headD []) 0 + 2 ^ 128)) * r

/-- How vector code keeps its numbers. Each lane evaluates a polynomial of its own in `R = r ^ blocks`. -/
structure Form where
  /-- How many blocks one step takes. -/
  blocks : Nat
  /-- Whether two lanes share a block, with 64 bits each. If not, each has a whole one. -/
  splits : Bool
  radix : Nat
  /-- The highest power of `R` in the table. -/
  powers : Nat

namespace Form
variable (form : Form)

def lanes : Nat := if form.splits then 2 * form.blocks else form.blocks

/-- A lane's digit of the message is two cells of this many bytes. -/
def width : Nat := if form.splits then 4 else 8

/-- What a lane adds to its digit. If both halves of a block get the first constant, the block gets `2^128 + prime`. -/
def pad : Int := if form.splits then 5 * (2 ^ 64 - 1) else 2 ^ 128

/-- One lane of the state. Whole blocks are in the order that interleaving two vectors gives. -/
def element (lane : Nat) : Element where
  limbs := limbs form.radix
  first := if form.splits then lane else 2 * lane % form.lanes + 2 * lane / form.lanes
  stride := form.lanes

/-- The state stands for these numbers, one in each lane. -/
def Holds (cells : List Int) (values : Nat → Int) : Prop := ∀ lane < form.lanes, (form.element lane).Holds cells (values lane)

/-- What the lanes have gathered of the blocks at place `i` of each step. -/
def gathered (values : Nat → Int) (i : Nat) : Int :=
  if form.splits then values (2 * i) + 2 ^ 64 * values (2 * i + 1) else values i

/-- The accumulator that the lanes stand for. -/
def total (r : Int) (values : Nat → Int) : Int := horner r 0 (form.gathered values) form.blocks

/-- Where the table has `R ^ (j + 1)`. -/
def power (j : Nat) : Element := { limbs := limbs form.radix, first := j, stride := form.powers }

/-- Where the table of split blocks has all that `pad` adds to a lane in `powers` steps. -/
def pads : Element := { limbs := limbs form.radix, first := (limbs form.radix).length * form.powers }

def IsTable (cells : List Int) (r : Int) : Prop :=
  (∀ j < form.powers, (form.power j).Holds cells (r ^ (form.blocks * (j + 1)))) ∧
    (form.splits → form.pads.Holds cells (form.pad * ((List.range form.powers).map fun j => r ^ (form.blocks * j)).sum))

def lanesBuffer : Buffer := { name := "lanes", width := 8, count := (limbs form.radix).length * form.lanes }
def tableBuffer : Buffer := { name := "table", width := 8, count := (limbs form.radix).length * (form.powers + form.splits.toNat) }
def stepBuffer (name : String) : Buffer := { name, width := form.width, count := 2 * form.lanes, asBytes := true }

def iteration : Iteration where
  Key := Int
  State := Nat → Int
  state := form.lanesBuffer
  block := form.stepBuffer "data"
  key := some form.tableBuffer
  isKey := form.IsTable
  isState := form.Holds
  next r values blocks lane := values lane * r ^ form.blocks + (digit form.width (blocks.headD []) lane + form.pad)

end Form

inductive Task where
  | start | blocks | last | finish
  | prepare (form : Form) | enter (form : Form) | update (form : Form) | leave (form : Form)

def Task.job : Task → Job
  | .start => .once [(stateBuffer, .output), (keyBuffer, .output), (sixteenBytes "r", .input)] (fun _ => True)
    fun x y => ∀ r : Nat, digit 8 (x 2) 0 = r → accumulator.Holds (y 0) 0 ∧ multiplier.Holds (y 1) (clamp r)
  | .blocks => .blocks iteration
  | .last => .once [(stateBuffer, .both), (sixteenBytes "block", .input), (keyBuffer, .input)]
    (fun x => ∃ r a, multiplier.Holds (x 2) r ∧ accumulator.Holds (x 0) a)
    fun x y => ∀ r a, multiplier.Holds (x 2) r → accumulator.Holds (x 0) a →
      accumulator.Holds (y 0) ((a + digit 8 (x 1) 0) * r)
  | .finish => .once [(sixteenBytes "tag", .output), (stateBuffer, .input), (sixteenBytes "s", .input)]
    (fun x => ∃ a, accumulator.Holds (x 1) a)
    fun x y => ∀ a, accumulator.Holds (x 1) a → digit 8 (y 0) 0 = (a % prime + digit 8 (x 2) 0) % 2 ^ 128
  | .prepare form => .once [(form.tableBuffer, .output), (keyBuffer, .input)] (fun x => ∃ r, multiplier.Holds (x 1) r)
    fun x y => ∀ r, multiplier.Holds (x 1) r → form.IsTable (y 0) r
  | .enter form => .once [(form.lanesBuffer, .output), (stateBuffer, .input), (form.stepBuffer "block", .input)]
    (fun x => ∃ a, accumulator.Holds (x 1) a)
    fun x y => ∀ a, accumulator.Holds (x 1) a →
      form.Holds (y 0) fun lane => (if lane = 0 then a else 0) + (digit form.width (x 2) lane + form.pad)
  | .update form => .blocks form.iteration
  | .leave form => .once [(stateBuffer, .output), (form.lanesBuffer, .input), (keyBuffer, .input)]
    (fun x => ∃ r values, multiplier.Holds (x 2) r ∧ form.Holds (x 1) values)
    fun x y => ∀ r values, multiplier.Holds (x 2) r → form.Holds (x 1) values →
      accumulator.Holds (y 0) (form.total r values)

def Task.summary : Task → String
  | .start => "Sets the accumulator in `state` to 0, and `key` to the clamped `r`."
  | .blocks => "Adds each block of `data` and 2^128 to the accumulator in `state`, and multiplies by r modulo 2^130 - 5. " ++
    "`state` and `key` must come from these functions."
  | .last => "Adds `block`, which is padded already, to the accumulator in `state`, and multiplies by r modulo 2^130 - 5."
  | .finish => "Writes the least residue of the accumulator in `state`, plus `s`, modulo 2^128."
  | .prepare _ => "Fills `table` with the powers of r that `update` needs."
  | .enter form => s!"Sets `lanes` to stand for the accumulator in `state` after the 16-byte blocks of `block`, in {form.lanes} lanes."
  | .update _ => "Takes the accumulator that `lanes` stand for through the 16-byte blocks of `data`. " ++
    "`lanes` must come from `enter`, and `table` from `prepare`."
  | .leave _ => "Sets `state` to the accumulator that `lanes` stand for."

end Limbsmith.Crypto.Poly1305
