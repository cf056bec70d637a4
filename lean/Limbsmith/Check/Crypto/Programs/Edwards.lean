import Limbsmith.Check.Crypto.Edwards.Curve448
import Limbsmith.Check.Crypto.Edwards.Formulas
import Limbsmith.Check.Crypto.Edwards.Tables
import Limbsmith.Check.Crypto.Program.Notation
/-! The programs of Ed25519 and of the key generation of X25519 and X448. -/
namespace Limbsmith.Crypto.Program.Edwards
variable (F : Layout)

def doubling : Formula := Shipped.Completed.double.bind []
def adding : Formula := Shipped.Completed.add.bind []
def addingStored : Formula := Shipped.Completed.addStored.bind []
def caching : Formula := Shipped.Completed.addend.bind [some Edwards25519.d]
def doublingUntwisted : Formula := Shipped.Untwisted.double.bind []
def addingUntwisted : Formula := Shipped.Untwisted.addStored.bind []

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

/-! ## RFC 7748's public keys -/

abbrev encoded (bytes : Nat) : Decl := { name := "out", width := 1, size := .lit bytes, access := .output }
abbrev coordinates := elements F "point" 4

/-- Encodes the sum of two of the point's coordinates, over their difference. -/
def encodeU (bytes first second : Nat) : List (Command (Callee Goal)) :=
  let (a, b, u, v) := ((coordinates F).at (.lit first), (coordinates F).at (.lit second), elements F "u", elements F "v")
  [.call (.operation F .add) [.output u, .input a, .input b],
    .call (.operation F .sub) [.output v, .input a, .input b],
    .call (.routine F .invert) [.output v, .input v],
    .call (.operation F .mul) [.output u, .input u, .input v],
    .call (.operation F (.toBytes .little)) [.output (encoded bytes), .input u]]

def montgomeryBase : Program (Callee Goal) where
  params := [encoded 32, secret]
  scratch := [coordinates F, elements F "u", elements F "v"]
  body :=
    .call (.program (.base F)) [.output (coordinates F).whole, .input secret.whole] ::
    .comment "u = (1 + y)/(1 - y) = (F + H)/(F - H)" :: encodeU F 32 1 3

/-- A comb on `teeth` rows of `size` multiples. Each row serves `passes` digits, of which each pass adds one. -/
def comb (window size passes teeth : Nat) (multiples neutral : List (List Int)) : Program (Callee Goal) :=
  let scalar := words "scalar" (.lit 7) .input
  let (indices, signs) := (words "indices" (.lit (passes * teeth)), words "signs" (.lit (passes * teeth)))
  let (table, start) := (points F "multiples" (teeth * size) .input 3, points F "neutral" 1 .input)
  let (sum, entry) := (points F "sum", points F "entry" 1 .both 3)
  let digit : Public := .lit passes * .counter "i" + .counter "pass"
  { params := [encoded 56, scalar]
    scratch := [indices, signs, entry, sum, coordinates F, elements F "u", elements F "v"]
    tables := [
      ⟨table, s!"For each i below {teeth}, the first {size} odd multiples of 2^({window * passes}*i) times the base point, as \
        x, y and d*x*y. The curve is x^2 + y^2 = 1 + d*x^2*y^2 with d = 39082/39081, and the base point has y = 3/2.", multiples⟩,
      ⟨start, "The neutral point.", neutral⟩]
    body :=
      .call (.task (.words (.oddDigits 7 window (passes * teeth)))) [.output indices.whole, .output signs.whole, .input scalar.whole] ::
      .copy sum start ::
      .loop "pass" (.lit passes) true [
        .branch (.eq (.counter "pass" + 1) (.lit passes)) [] [
          .loop "bit" (.lit window) false [apply F doublingUntwisted [.output sum, .input sum]]],
        .loop "i" (.lit teeth) false [
          .call (.task (.words (.lookup size (3 * F.limbs.length) 0 false)))
            [.output entry, .input (table.at (.counter "i" * .lit size) (.lit size)), .input (indices.at digit)],
          apply F addingUntwisted [.output sum, .input sum, .input entry, .flag (signs.at digit)]]] ::
      .comment "The scalar is even, and the digits stand for one more" ::
      apply F addingUntwisted [.output sum, .input sum, .input table, .number (.lit 1)] ::
      .comment "u = (y + 1)/(y - 1) = (H + F)/(H - F)" ::
      .copy (coordinates F).whole sum :: encodeU F 56 3 1 }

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
  | .base F | .x25519 F | .combination F | .x448 F => F

def Goal.prime : Goal → Nat
  | .x448 _ => Edwards448.p
  | _ => Edwards25519.p

def build (goal : Goal) (window : Plan) : Except String (Program (Callee Goal)) :=
  if goal.layout.prime ≠ goal.prime ∨ goal.layout.wordBytes ≠ 8 then .error "the field is not the curve's, in words of 64 bits"
  else match goal with
  | .base F =>
    let (size, count) := (2 ^ (window - 1), 254 / window + 1)
    if window = 0 ∨ 8 < window then .error "a digit has from 1 to 8 bits" else do
      return fixedBase F window size count (← multiples F window size count)
        (← completedPoints F [(-Edwards25519.base.1, Edwards25519.base.2), (0, 1)])
  | .x448 F =>
    -- Three passes take a third of the table, for two windows of doublings.
    let (size, teeth) := (2 ^ (window - 1), 447 / (window * 3) + 1)
    if window = 0 ∨ 8 < window then .error "a digit has from 1 to 8 bits" else do
      return comb F window size 3 teeth
        (← encodeRows F ((rows Edwards448.add (window * 3) size teeth Edwards448.base).map Edwards448.stored))
        (← completedPoints F [(0, 1)])
  | .x25519 F => return montgomeryBase F
  | .combination F => do return straus F (← multiples F 128 64 2) (← completedPoints F [(0, 1)])

end Limbsmith.Crypto.Program.Edwards
