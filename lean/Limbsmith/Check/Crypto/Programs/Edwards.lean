import Limbsmith.Check.Crypto.Edwards.Formulas
import Limbsmith.Check.Crypto.Edwards.Tables
import Limbsmith.Check.Crypto.Program.Notation
/-! The programs of Ed25519 and of X25519's key generation. -/
namespace Limbsmith.Crypto.Program.Edwards
variable (F : Layout)

def doubling : Formula := Shipped.Completed.double.bind []
def adding : Formula := Shipped.Completed.add.bind []
def addingStored : Formula := Shipped.Completed.addStored.bind []
def caching : Formula := Shipped.Completed.addend.bind [some Edwards25519.d]

/-- An array with one point in each entry. -/
abbrev points (name : String) (length : Nat := 1) (access : Access := .both) (coordinates : Nat := 4) : Decl :=
  { name, width := F.wordBytes, size := .lit (coordinates * F.limbs.length), length := .lit length, access }

abbrev apply (f : Formula) (args : List Arg) : Command (Callee Goal) := .call (.formula (.scalar F) f) args

abbrev sum := points F "out" 1 .output

abbrev secret := words "scalar" (.lit 4) .input

/-- One addition for each of `count` odd digits, from a row of `size` multiples, and no doubling. -/
def fixedBase (window size count : Nat) (multiples starts : List (List Int)) : Program (Callee Goal) :=
  let (indices, signs, parity) := (words "indices" (.lit count), words "signs" (.lit count), words "parity")
  let (table, start, entry) := (points F "multiples" (count * size) .input 3, points F "starts" 2 .input, points F "entry" 1 .both 3)
  { params := [sum F, secret]
    scratch := [indices, signs, parity, entry]
    tables := [
      ⟨table, s!"For each i below {count}, the first {size} odd multiples of 2^({window}*i) times the base point, as \
        (y + x)/2, (y - x)/2 and d*x*y.", multiples⟩,
      ⟨start, "Minus the base point, and the neutral point.", starts⟩]
    body := [
      .comment "The digits stand for the scalar with its low bit set, so an even one starts from minus the base point",
      .call (.task (.words (.oddDigits 4 window count))) [.output indices.whole, .output signs.whole, .input secret.whole],
      .call (.task (.words (.digits 4 1 1))) [.output parity, .input secret.whole],
      .call (.task (.words (.lookup 2 (4 * F.limbs.length) 0 false))) [.output (sum F), .input start.whole, .input parity],
      .comment "Add each digit's multiple",
      .loop "i" (.lit count) false [
        .call (.task (.words (.lookup size (3 * F.limbs.length) 0 false)))
          [.output entry, .input (table.at (.counter "i" * .lit size) (.lit size)), .input (indices.at (.counter "i"))],
        apply F addingStored [.output (sum F), .input (sum F), .input entry, .flag (signs.at (.counter "i"))]]] }

def montgomeryBase : Program (Callee Goal) :=
  let (out, point, u, v) := (({ name := "out", width := 1, size := .lit 32, access := .output } : Decl), elements F "point" 4,
    elements F "u", elements F "v")
  { params := [out, secret]
    scratch := [point, u, v]
    body := [
      .call (.program (.base F)) [.output point.whole, .input secret.whole],
      .comment "u = (1 + y)/(1 - y) = (F + H)/(F - H)",
      .call (.operation F .add) [.output u, .input (point.at (.lit 1)), .input (point.at (.lit 3))],
      .call (.operation F .sub) [.output v, .input (point.at (.lit 1)), .input (point.at (.lit 3))],
      .call (.routine F .invert) [.output v, .input v],
      .call (.operation F .mul) [.output u, .input u, .input v],
      .call (.operation F (.toBytes .little)) [.output out, .input u]] }

/-! ## Variable time -/

abbrev operands := points F "points" 2 .input
abbrev codes : Decl := { name := "digits", width := 1, length := .lit 1024, access := .input }
abbrev twice := points F "twice"
abbrev addends := points F "addends" 8
abbrev baseAddends := points F "odd_multiples" 128 .input 3

def prepare : Command (Callee Goal) :=
  .loop "k" (.lit 2) false [
    apply F caching [.output ((addends F).at (4 * .counter "k")), .input ((operands F).at (.counter "k"))],
    apply F doubling [.output (twice F), .input ((operands F).at (.counter "k"))],
    .loop "j" (.lit 3) false [
      apply F adding [.output (sum F), .input (twice F), .input ((addends F).at (4 * .counter "k" + .counter "j")), .number (.lit 0)],
      apply F caching [.output ((addends F).at (4 * .counter "k" + .counter "j" + 1)), .input (sum F)]]]

/-- Adds the multiples for the digits of two numbers from `first` on, whose tables have `size` entries each. -/
def addDigits (f : Formula) (table : Decl) (first size : Nat) : Command (Callee Goal) :=
  .loop "k" (.lit 2) false [
    .declassify "code" (codes.at (4 * .counter "i" + (.lit first + .counter "k"))),
    .branch (.eq (.var "code") 0) [] [
      apply F f [.output (sum F), .input (sum F), .input (table.at (.counter "k" * .lit size + (.var "code" - 1) / 2)),
        .number ((.var "code" - 1) % 2)]]]

/-- Straus's method. -/
def straus (multiples neutral : List (List Int)) : Program (Callee Goal) :=
  let (count, start) := (words "count" (.lit 1) .input, points F "neutral" 1 .input)
  { params := [sum F, operands F, codes, count]
    scratch := [twice F, addends F]
    tables := [
      ⟨baseAddends F, "The first 64 odd multiples of the base point, and of 2^128 times it, as (y + x)/2, (y - x)/2 and d*x*y.", multiples⟩,
      ⟨start, "The neutral point.", neutral⟩]
    reveals := true
    wipes := false
    body := [
      .comment "1, 3, 5 and 7 times each point",
      prepare F,
      .comment "The four numbers share their doublings",
      .copy (sum F) start,
      .declassify "positions" count,
      .loop "i" (.var "positions") true [
        apply F doubling [.output (sum F), .input (sum F)],
        addDigits F adding (addends F) 0 4,
        addDigits F addingStored (baseAddends F) 2 64]] }

/-- The bits of a digit of a secret scalar. -/
abbrev Plan := Nat

def Goal.layout : Goal → Layout
  | .base F | .x25519 F | .combination F => F

def build (goal : Goal) (window : Plan) : Except String (Program (Callee Goal)) :=
  if goal.layout.prime ≠ Edwards25519.p ∨ goal.layout.wordBytes ≠ 8 then .error "the field is not that of 2^255 - 19 in words of 64 bits"
  else match goal with
  | .base F =>
    let (size, count) := (2 ^ (window - 1), 254 / window + 1)
    if window = 0 ∨ 8 < window then .error "a digit has from 1 to 8 bits" else do
      return fixedBase F window size count (← multiples F window size count)
        (← completedPoints F [(-Edwards25519.base.1, Edwards25519.base.2), (0, 1)])
  | .x25519 F => return montgomeryBase F
  | .combination F => do return straus F (← multiples F 128 64 2) (← completedPoints F [(0, 1)])

end Limbsmith.Crypto.Program.Edwards
