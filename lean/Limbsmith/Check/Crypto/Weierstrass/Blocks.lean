import Limbsmith.Check.Crypto.Program.Notation
import Limbsmith.Check.Crypto.Weierstrass.Formulas
import Limbsmith.Spec.Crypto.Programs.Weierstrass
/-! The parts of multiplications by odd signed digits.

No digit is 0, so no partial sum is infinity. Nor can one equal the next term before the last digit, which is left to the
complete formula. -/
namespace Limbsmith.Crypto.Program.Weierstrass
open Limbsmith.Weierstrass Shipped

abbrev Block := List (Command (Callee Goal))

def formula (F : Layout) (source : Source) (constants : List Int := []) : Callee Goal :=
  .formula (.scalar F) (source.bind (constants.map some))

def double (D : Domain) (F : Layout) : Callee Goal := formula F (if D.a = 0 then Points.doubleA0 else Points.doubleAm3)

def addComplete (D : Domain) (F : Layout) : Callee Goal :=
  formula F (if D.a = 0 then Points.addCompleteA0 else Points.addCompleteAm3) [D.b]

/-- An array with one point in each entry. -/
abbrev points (F : Layout) (name : String) (coordinates : Nat := 3) (access : Access := .both) (length : Nat := 1) : Decl :=
  { name, width := F.wordBytes, size := .lit (coordinates * F.limbs.length), length := .lit length, access }

abbrev scalar (name : String) (words : Nat) : Decl := { name, size := .lit words, access := .input }

structure Setup where
  D : Domain
  F : Layout
  /-- Whether the table is the generator's, with a row of affine points for each digit. If not, it has one Jacobian row. -/
  fixed : Bool
  vartime : Bool
  /-- The bits of an index. A digit has one more. -/
  bits : Nat
  digits : Nat

namespace Setup
variable (S : Setup)

def entries : Nat := 2 ^ S.bits

def stride : Nat := if S.fixed then S.entries else 0

def coordinates : Nat := if S.fixed then 2 else 3

def length : Nat := S.stride * (S.digits - 1) + S.entries

abbrev table : Decl := points S.F "table" S.coordinates (if S.fixed then .input else .both) S.length
abbrev indices : Decl := words "indices" (.lit S.digits)
abbrev signs : Decl := words "signs" (.lit S.digits)
abbrev entry : Decl := points S.F "entry" S.coordinates
abbrev sum : Decl := points S.F "sum"
abbrev last : Decl := points S.F "last"
abbrev correction : Decl := points S.F "correction"
abbrev point : Decl := points S.F "point" 2 .input
abbrev out : Decl := points S.F "out" 3 .output

/-- Fills the table with odd multiples of the point. Each has the Z of `last`, which is twice the point. -/
def multiples : Block := [
  .comment "The odd multiples of the point.",
  .call (formula S.F Points.lift) [.output S.last, .input S.point],
  .call (double S.D S.F) [.output S.last, .input S.last],
  .call (formula S.F Points.rescale) [.output S.table, .input S.point, .input S.last],
  .loop "j" (.lit (S.entries - 1)) false [
    .call (formula S.F Points.addSameZ)
      [.output (S.table.at (.counter "j" + 1)), .output S.last, .input S.last, .input (S.table.at (.counter "j"))]]]

/-- Copies the table's entry for digit `i`. -/
def fetch (i : Public) : Block :=
  if S.vartime then [.declassify "index" (S.indices.at i), .copy S.entry (S.table.at (.lit S.stride * i + .var "index"))]
  else [.call (.task (.words (.lookup S.entries (S.coordinates * S.F.limbs.length) 0 false)))
    [.output S.entry, .input (S.table.at (.lit S.stride * i) (.lit S.entries)), .input (S.indices.at i)]]

def shift : Block :=
  if S.fixed then [] else [.loop "j" (.lit (S.bits + 1)) false [.call (double S.D S.F) [.output S.sum, .input S.sum]]]

/-- `last` becomes the entry, as a Jacobian point. -/
def widen : Block :=
  if S.fixed then [.call (formula S.F Points.lift) [.output S.last, .input S.entry]] else [.copy S.last S.entry]

def add (i : Public) : Command (Callee Goal) :=
  .call (formula S.F (if S.fixed then Points.addAffine else Points.add))
    [.output S.sum, .input S.sum, .input S.entry, .flag (S.signs.at i)]

/-- Multiplies by the scalar, given the table of the affine point `base`. -/
def windows (base : Place) : Block :=
  let k := scalar "scalar" (scalarWords S.D)
  .comment "The digits stand for the scalar with its low bit set. If that was clear, the point is taken away at the end." ::
  .call (.task (.words (.digits (scalarWords S.D) 1 1))) [.output (words "parity"), .input k] ::
  .call (formula S.F Points.correction) [.output S.correction, .input base, .flag (words "parity")] ::
  .call (.task (.words (.oddDigits (scalarWords S.D) (S.bits + 1) S.digits)))
    [.output S.indices.whole, .output S.signs.whole, .input k] ::
  .comment "The top digit is positive." ::
  (S.fetch (.lit (S.digits - 1)) ++ (S.widen ++ (
  .copy S.sum S.last ::
  .comment "The digits between meet no exception of the Jacobian formulas." ::
  .loop "i" (.lit (S.digits - 2)) true (S.shift ++ (S.fetch (.counter "i" + 1) ++ [S.add (.counter "i" + 1)])) ::
  .comment "The last digit and the correction, by the complete formula." ::
  (S.shift ++ (S.fetch (.lit 0) ++ (S.widen ++ [
  .call (formula S.F Points.projective) [.output S.last, .input S.last, .flag S.signs],
  .call (formula S.F Points.projective) [.output S.sum, .input S.sum, .number (.lit 0)],
  .call (addComplete S.D S.F) [.output S.sum, .input S.sum, .input S.last],
  .call (addComplete S.D S.F) [.output S.out, .input S.sum, .input S.correction]]))))))

/-- With the digits of two halves end to end, adds digit `i` of the second half times the point's image. -/
def addImage (half : Nat) (i : Public) : Block :=
  S.fetch (.lit half + i) ++ [
  .call (formula S.F Points.image [beta]) [.output S.entry, .input S.entry, .flag ((words "negations" 2 .input).at (.lit 1))],
  S.add (.lit half + i)]

/-- Multiplies by two halves at once. An exception leaves `Z = 0`, which all later formulas keep. -/
def halves (half : Nat) : Block :=
  .comment "Both halves share the doublings. An exception leaves Z = 0 to the end." ::
  .call (.task (.words (.oddDigits 3 (S.bits + 1) half)))
    [.output (S.indices.at (.lit 0) (.lit half)), .output (S.signs.at (.lit 0) (.lit half)), .input (scalar "first" 3)] ::
  .call (.task (.words (.oddDigits 3 (S.bits + 1) half)))
    [.output (S.indices.at (.lit half) (.lit half)), .output (S.signs.at (.lit half) (.lit half)), .input (scalar "second" 3)] ::
  (S.fetch (.lit (half - 1)) ++ (.copy S.sum S.entry :: (S.addImage half (.lit (half - 1)) ++ [
  .loop "i" (.lit (half - 1)) true
    (S.shift ++ (S.fetch (.counter "i") ++ (S.add (.counter "i") :: S.addImage half (.counter "i"))))])))

end Setup
end Limbsmith.Crypto.Program.Weierstrass
