import Limbsmith.Check.Divsteps
import Limbsmith.Check.Fiat
/-! The kernels that only routines call, with their contracts and claims. Mirrors `crates/ir/src/helper.rs`.

These contracts are not trusted. One theorem proves them of a kernel and another assumes them of a callee, so a
mistake here can only make a proof fail. -/
namespace Limbsmith
open Fiat (unsigned signed unsignedTerm signedTerm equal)

/-- `words` is the length of `f` and `g`, which are in two's complement. -/
inductive Helper where
  | load (words : Nat)
  | lowBit
  | nextDigit | countDown
  | divsteps (words a b c : Nat)
  | update (words steps : Nat)
  | updateResidues (steps : Nat)
  | signedResidue (words : Nat)
  | symbolSteps (words steps : Nat)
  | tally (words : Nat)
  | isMinus (words : Nat)
  | stripTwo (words : Nat)
  | settle (words : Nat)
  deriving DecidableEq

namespace Layout
variable (F : Layout)

def wordBits : Nat := 8 * F.wordBytes

/-- How many words hold this many bits. -/
def wordsFor (bits : Nat) : Nat := (bits + F.wordBits - 1) / F.wordBits

/-- The words of a number below twice the prime. -/
def residueWords : Nat := F.wordsFor (F.prime.log2 + 2)

/-- The words of an exponent. -/
def exponentWords : Nat := F.wordsFor (8 * F.byteCount)

end Layout

def Helper.program (F : Layout) : Helper → Option WordProgram
  | .divsteps _ a b c => some (Divsteps.batch F.wordBits a b c)
  | .symbolSteps words steps => some (Divsteps.symbolBatch F.wordBits steps words)
  | .tally words => some (Divsteps.tally F.wordBits words)
  | _ => none

/-- A row of a matrix, whose entries have `2^steps` added, times a vector. -/
def rowTimes (steps : Nat) (matrix : List Int) (row : Nat) (x y : Int) : Int :=
  (matrix.getD (2 * row) 0 - (2 ^ steps : Nat)) * x + (matrix.getD (2 * row + 1) 0 - (2 ^ steps : Nat)) * y

def Helper.contract (F : Layout) : Helper → Contract :=
  let w := F.wordBits
  let buffer := Param.buffer F.wordBytes
  let bytes := Param.buffer 1 F.byteCount
  let top : Nat := 256 ^ F.byteCount
  let (U, S) := (unsigned w, signed w)
  let isResidue (x : List Int) := U x < 2 * F.prime
  let isMatrix (steps : Nat) (m : List Int) := ∀ entry ∈ m, 0 ≤ entry ∧ entry ≤ (2 ^ (steps + 1) : Nat)
  fun
  | .load words =>
    { params := [buffer words .output, bytes .input], returns := false, pre := fun _ => True
      post := fun x y _ => U (y 0) = littleEndian (x 1) }
  | .lowBit =>
    { params := [bytes .input], returns := true, pre := fun _ => True, post := fun x _ r => r = littleEndian (x 0) % 2 }
  | .nextDigit =>
    { params := [buffer 1 .output, buffer F.exponentWords .both], returns := false
      pre := fun x => 0 ≤ U (x 1) ∧ U (x 1) < top
      post := fun x y _ => 16 * U (x 1) = U (y 0) * top + U (y 1) ∧ U (y 1) < top }
  | .countDown =>
    { params := [buffer 1 .both], returns := true, pre := fun _ => True
      post := fun x y r => (r = 0 ∨ r = 1) ∧ U (y 0) = U (x 0) - 1 + r * (2 ^ w : Nat) }
  | .divsteps words a b c =>
    (Divsteps.batch w a b c).contract [buffer 4 .output, buffer 1 .both, buffer words .input, buffer words .input]
  | .update words steps =>
    -- The sums are taken modulo the size of `f` and `g`, so they may be read as signed or not.
    let whole : Nat := 2 ^ (w * words)
    let shifted (out : List Int) (sum : Int) := ∃ rest : Int, 0 ≤ rest ∧ rest < (2 ^ steps : Nat) ∧
      (whole : Int) ∣ (2 ^ steps : Nat) * S out + rest - sum ∧
      -(2 ^ (w * words - steps - 1) : Nat) ≤ S out ∧ S out < (2 ^ (w * words - steps - 1) : Nat)
    { params := [buffer words .both, buffer words .both, buffer 4 .input], returns := false
      pre := fun x => isMatrix steps (x 2)
      post := fun x y _ => ∀ row < 2, shifted (y row) (rowTimes steps (x 2) row (U (x 0)) (U (x 1))) }
  | .updateResidues steps =>
    { params := [buffer F.residueWords .both, buffer F.residueWords .both, buffer 4 .input], returns := false
      pre := fun x => isMatrix steps (x 2) ∧ ∀ row < 2, 0 ≤ U (x row) ∧ isResidue (x row)
      post := fun x y _ => ∀ row < 2, isResidue (y row) ∧
        (F.prime : Int) ∣ (2 ^ w : Nat) * U (y row) - rowTimes steps (x 2) row (U (x 0)) (U (x 1)) }
  | .signedResidue words =>
    { params := [bytes .output, buffer F.residueWords .input, buffer words .input], returns := false
      pre := fun x => 0 ≤ U (x 1) ∧ isResidue (x 1)
      post := fun x y _ =>
        (F.prime : Int) ∣ littleEndian (y 0) - (1 - 2 * ((x 2).getD (words - 1) 0 / (2 ^ (w - 1) : Nat))) * U (x 1) }
  | .symbolSteps words steps =>
    (Divsteps.symbolBatch w steps words).contract
      [buffer 4 .output, buffer 4 .output, buffer 1 .both, buffer words .input, buffer words .input]
  | .tally words => (Divsteps.tally w words).contract [buffer 1 .both, buffer 4 .input, buffer words .input]
  | .isMinus words =>
    { params := [buffer words .input, buffer 1 .input], returns := true, pre := fun _ => True
      post := fun x _ r => r = if (U (x 0) + 2) % (2 ^ (w * words) : Nat) < 4 then U (x 1) % 2 else 0 }
  | .stripTwo words =>
    { params := [buffer words .both, buffer words .both, buffer 1 .both], returns := false, pre := fun _ => True
      post := fun x y _ =>
        let (f, g, t) := (U (x 0), U (x 1), U (x 2))
        if f % 2 = 1 then U (y 0) = f ∧ U (y 1) = g ∧ U (y 2) % 2 = t % 2
        else if g % 2 = 1 then 2 * U (y 0) = f ∧ U (y 1) = g ∧ U (y 2) % 2 = (t + (g + 2) / 4) % 2
        else U (y 0) = 3 ∧ U (y 1) = 0 }
  | .settle words =>
    { params := [buffer words .both, buffer words .both], returns := false, pre := fun _ => True
      post := fun x y _ =>
        if U (x 0) % 2 = 1 then U (y 0) = U (x 0) ∧ U (y 1) = U (x 1) else U (y 0) = U (x 1) ∧ U (y 1) = U (x 0) }

def rowTimesTerm (steps : Nat) (matrix : List Term) (row : Nat) (x y : Term) : Term :=
  matrix.getD (2 * row) 0 * x + matrix.getD (2 * row + 1) 0 * y - (x + y).shift steps

/-- `nodes` are those of a word program, and other helpers have none. -/
def Helper.claim (F : Layout) (nodes : List (List Nat)) (helper : Helper) : Claim :=
  let w := F.wordBits
  let top : Nat := 256 ^ F.byteCount
  let (U, S) := (unsignedTerm w, signedTerm w)
  let below (n : Term) (limit : Nat) : Condition Term := ⟨n, .range 0 (limit - 1)⟩
  let isMatrix (steps : Nat) (m : List Term) := m.map fun entry => below entry (2 ^ (steps + 1) + 1)
  let always (goals : (x y : Nat → List Term) → Term → List (Condition Term)) : Claim := ⟨fun _ => [], goals⟩
  match helper with
  | .load _ => always fun x y _ => [equal (U (y 0)) (littleEndianTerm (x 1))]
  | .lowBit => always fun x _ r => [bitRange r, ⟨littleEndianTerm (x 0) - r, .multiple 2⟩]
  | .nextDigit =>
    ⟨fun x => [below (U (x 1)) top],
     fun x y _ => [equal (16 * U (x 1)) (U (y 0) * .const top + U (y 1)), below (U (y 1)) top]⟩
  | .countDown => always fun x y r => [bitRange r, equal (U (y 0)) (U (x 0) - 1 + r.shift w)]
  | .divsteps _ a b c => (Divsteps.batch w a b c).claim nodes
  | .update words steps =>
    let limit : Nat := 2 ^ (w * words - steps - 1)
    ⟨fun x => isMatrix steps (x 2), fun x y _ => [0, 1].flatMap fun row =>
      let rest := ((x 2).getD (2 * row) 0 * only (x 0) + (x 2).getD (2 * row + 1) 0 * only (x 1)).low steps
      [⟨S (y row), .range (-limit) (limit - 1)⟩,
       ⟨(S (y row)).shift steps + rest - rowTimesTerm steps (x 2) row (U (x 0)) (U (x 1)), .multiple (2 ^ (w * words))⟩]⟩
  | .updateResidues steps =>
    ⟨fun x => below (U (x 0)) (2 * F.prime) :: below (U (x 1)) (2 * F.prime) :: isMatrix steps (x 2),
     fun x y _ => [0, 1].flatMap fun row =>
      [below (U (y row)) (2 * F.prime),
       F.congruent ((U (y row)).shift w) (rowTimesTerm steps (x 2) row (U (x 0)) (U (x 1)))]⟩
  | .signedResidue words =>
    ⟨fun x => [below (U (x 1)) (2 * F.prime)], fun x y _ =>
      [F.congruent (littleEndianTerm (y 0)) (.select (((x 2).getD (words - 1) 0).high (w - 1)) (0 - U (x 1)) (U (x 1)))]⟩
  | .symbolSteps words steps => (Divsteps.symbolBatch w steps words).claim nodes
  | .tally words => (Divsteps.tally w words).claim nodes
  | .isMinus words =>
    always fun x _ r =>
      -- With an odd `t` the result is the borrow of a comparison, and with an even one it is 0.
      let (whole, odd) := (2 ^ (w * words), (U (x 1)).low 1)
      [bitRange r, bitRange (odd - r), below (.select odd ((U (x 0) + 2).mod whole - 4 + r * .const (whole : Nat)) 0) whole]
  | .stripTwo _ =>
    always fun x y _ =>
      let (f, g, t) := (U (x 0), U (x 1), U (x 2))
      let cases (odd halved dead : Term) : Term := .select (f.low 1) odd (.select (g.low 1) halved dead)
      [equal (2 * U (y 0)) (cases (2 * f) f 6), equal (U (y 1)) (cases g g 0),
       ⟨cases (U (y 2) - t) (U (y 2) - t - (only (x 1) + 2).high 2) 0, .multiple 2⟩,
       ⟨g - only (x 1), .multiple 8⟩]
  | .settle _ =>
    always fun x y _ =>
      let (f, g) := (U (x 0), U (x 1))
      [equal (U (y 0)) (.select (f.low 1) f g), equal (U (y 1)) (.select (f.low 1) g f)]

end Limbsmith
