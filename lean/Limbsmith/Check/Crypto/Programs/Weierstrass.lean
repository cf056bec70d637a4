import Limbsmith.Check.Crypto.Weierstrass.Blocks
import Limbsmith.Check.Crypto.Weierstrass.Table
import Limbsmith.Check.Routines.Notation
/-! Multiplications on Weierstrass curves. -/
namespace Limbsmith.Crypto.Program.Weierstrass
open Limbsmith.Weierstrass Shipped

/-- The bits of a digit. -/
abbrev Plan := Nat

/-- What the proofs need of a curve, beside the hypothesis. -/
def Suits (D : Domain) (F : Layout) : Prop :=
  F.prime = D.p ∧ 2 < D.p ∧ D.n % 2 = 1 ∧ 2 < D.n ∧ (D.a = 0 ∨ D.a = -3) ∧ (4 * D.a ^ 3 + 27 * D.b ^ 2) % D.p ≠ 0 ∧
    D.generator.2 ^ 2 % D.p = (D.generator.1 ^ 3 + D.a * D.generator.1 + D.b) % D.p

instance (D : Domain) (F : Layout) : Decidable (Suits D F) := inferInstanceAs (Decidable (_ ∧ _))

namespace Setup
variable (S : Setup)

def Small : Prop := 2 ≤ S.digits ∧ S.digits < 2 ^ 16 ∧ S.length < 2 ^ 24 ∧ 16 * S.entries ≤ S.D.n

instance : Decidable S.Small := inferInstanceAs (Decidable (_ ∧ _))

def scratch : List Decl := [S.indices, S.signs, S.entry, S.sum, S.last]

def multiply : Program (Callee Goal) where
  params := [S.out, scalar "scalar" (scalarWords S.D), S.point]
  scratch := S.table :: words "parity" :: S.correction :: S.scratch
  reveals := S.vartime
  wipes := !S.vartime
  body := S.multiples ++ S.windows S.point

def multiplyGenerator (entries : List (List Int)) : Program (Callee Goal) where
  params := [S.out, scalar "scalar" (scalarWords S.D)]
  scratch := words "parity" :: S.correction :: S.scratch
  tables := [⟨S.table, s!"Entry {S.entries}*i + j is (2*j + 1)*2^({S.bits + 1}*i) times the generator of {S.D.name}, as x and y.", entries⟩]
  reveals := S.vartime
  wipes := !S.vartime
  body := S.windows S.table

abbrev factor (name : String) : Decl := scalar name (scalarWords S.D)

def ofPoint : Command (Callee Goal) :=
  .call (.program ⟨S.D, S.F, .multiply true⟩) [.output S.sum, .input (S.factor "u2"), .input S.point]

def addGenerator : Block := [
  .call (.program ⟨S.D, S.F, .multiplyGenerator true⟩) [.output S.last, .input (S.factor "u1")],
  .call (addComplete S.D S.F) [.output S.out, .input S.last, .input S.sum]]

def combine : Program (Callee Goal) where
  params := [S.out, S.factor "u1", S.factor "u2", S.point]
  scratch := [S.sum, S.last]
  reveals := true
  wipes := false
  body := S.ofPoint :: S.addGenerator

def combineSplit (half : Nat) : Program (Callee Goal) where
  params := [S.out, S.factor "u1", S.factor "u2", S.point, scalar "first" 3, scalar "second" 3, words "negations" 2 .input]
  scratch := S.table :: elements S.F "z" :: words "failure" :: S.scratch
  reveals := true
  wipes := false
  body := S.multiples ++ (S.halves half ++ (
    .call (formula S.F Points.projective) [.output S.sum, .input S.sum, .flag (words "negations" 2 .input)] ::
    .comment "After an exception, or for infinity, start again with the whole scalar." ::
    .call (formula S.F Points.third) [.output (elements S.F "z"), .input S.sum] ::
    .call (.operation S.F .isZero) [.input (elements S.F "z")] (some (words "failure")) ::
    .declassify "failed" (words "failure") ::
    .branch (.eq (.var "failed") (.lit 1)) [S.ofPoint] [] ::
    S.addGenerator))

end Setup

/-- The limbs of a table's entries, if they stand for its points. -/
def encodePoints (F : Layout) (table : List (Int × Int)) : Option (List (List Int)) :=
  let unscale := F.unscale
  let stands (cells : List Int) (i : Nat) (x : Int) : Bool :=
    F.Valid (coordinate F cells i) ∧ weightedSum F.limbs (coordinate F cells i) * unscale % F.prime = x % F.prime
  let encode (P : Int × Int) := F.encode P.1.toNat ++ F.encode P.2.toNat
  if table.all fun P => stands (encode P) 0 P.1 && stands (encode P) 1 P.2 then some (table.map encode) else none

def build : Goal → Plan → Except String (Program (Callee Goal)) := fun ⟨D, F, kind⟩ window =>
  let setup (fixed : Bool) (digits : Nat) : Setup := ⟨D, F, fixed, kind.reveals, window - 1, digits⟩
  let (digits, half) := (D.n.log2 / window + 1, (halfBits - 1) / window + 1)
  let covers (S : Setup) : Prop := S.Small ∧ D.n ≤ 2 ^ ((S.bits + 1) * S.digits)
  let unfit := .error s!"digits of {window} bits do not suit {D.name}"
  if ¬Suits D F then .error s!"the field or the constants of {D.name} do not suit these programs" else
  if 16 < window then unfit else
  match kind with
  | .multiply _ => if covers (setup false digits) then .ok (setup false digits).multiply else unfit
  | .multiplyGenerator _ =>
    if ¬covers (setup true digits) then unfit else
    match (D.rows (window - 1 + 1) digits D.generator).bind fun rows => encodePoints F rows.flatten with
    | some entries => .ok ((setup true digits).multiplyGenerator entries)
    | none => .error s!"the multiples of the generator of {D.name} are not all finite points"
  | .combine => .ok (setup false digits).combine
  | .combineSplit =>
    if (setup false (2 * half)).Small ∧ halfBits ≤ (window - 1 + 1) * half then .ok ((setup false (2 * half)).combineSplit half)
    else unfit

end Limbsmith.Crypto.Program.Weierstrass
