import Limbsmith.Spec.Crypto.Edwards25519
import Limbsmith.Spec.Crypto.Program.Callee
import Limbsmith.Spec.Crypto.Program.Equality
/-! # Multiples of points of edwards25519, and the public keys of X25519 and X448

Nothing is assumed of the curves: that each `p` is prime and that the points are a group are both proved. -/
namespace Limbsmith.Crypto.Program.Edwards
open Edwards25519

/-- Element number `j` of several in a row. -/
def coordinate (F : Layout) (cells : List Int) (j : Nat) : List Int :=
  (List.range F.limbs.length).map fun i => cells.getD (j * F.limbs.length + i) 0

def Has (F : Layout) (cells values : List Int) : Prop := ∀ j < values.length, F.Holds (coordinate F cells j) (values.getD j 0)

/-- Four elements `E`, `F`, `G` and `H`, with `x = E / G` and `y = H / F`. -/
def Completed (F : Layout) (cells : List Int) (P : Point) : Prop :=
  ∃ f g : Int, f % p ≠ 0 ∧ g % p ≠ 0 ∧ Has F cells [P.1 * g, f, g, P.2 * f]

/-- Completed point number `k` of several in a row. -/
def pointAt (F : Layout) (cells : List Int) (k : Nat) : List Int :=
  (cells.drop (k * (4 * F.limbs.length))).take (4 * F.limbs.length)

/-- The digit that a byte stands for: 0, 1, -1, 3, -3 and so on. -/
def digit (code : Int) : Int := if code % 2 = 1 ∨ code = 0 then code else 1 - code

/-- Four numbers have their digits in turn, from the lowest. This is number `k`, from `count` digits at position `i`. -/
def scalar (codes : List Int) (k : Nat) : (count : Nat) → (i : Nat := 0) → Int
  | 0, _ => 0
  | count + 1, i => 2 * scalar codes k count (i + 1) + digit (codes.getD (4 * i + k) 0)

/-- RFC 7748's function on the coordinate `u`. The scalar comes decoded, in `words` words. -/
def publicKeyContract (C : Rfc7748.Curve) (words bytes u : Nat) : Contract where
  params := [.buffer 1 bytes .output, .buffer 8 words .input]
  returns := false
  pre x := ∃ k, Words.number (x 1) = C.decodeScalar k
  post x y _ := ∀ k, Words.number (x 1) = C.decodeScalar k → y 0 = cellsOf (C.function k (toLittleEndian bytes u))

inductive Goal where
  | base (F : Layout) | x25519 (F : Layout) | combination (F : Layout) | x448 (F : Layout)
  deriving DecidableEq

def Goal.contract : Goal → Contract
  | .base F =>
    { params := [.buffer F.wordBytes (4 * F.limbs.length) .output, .buffer 8 4 .input], returns := false
      pre := fun x => Words.number (x 1) < 2 ^ 255
      post := fun x y _ => Completed F (y 0) (times (Words.number (x 1)) Edwards25519.base) }
  | .x25519 _ => publicKeyContract Rfc7748.curve25519 4 32 9
  | .x448 _ => publicKeyContract Rfc7748.curve448 7 56 5
  | .combination F =>
    { params := [.buffer F.wordBytes (4 * F.limbs.length) .output, .buffer F.wordBytes (2 * (4 * F.limbs.length)) .input,
        .buffer 1 1024 .input, .buffer 8 1 .input]
      returns := false
      pre := fun x => (∀ k < 2, ∃ P, OnCurve P ∧ Completed F (pointAt F (x 1) k) P) ∧
        (∀ j < 1024, (x 2).getD j 0 ≤ if j % 4 < 2 then 8 else 128) ∧ ∃ count : Nat, count ≤ 256 ∧ x 3 = [(count : Int)]
      post := fun x y _ => ∀ P Q (count : Nat), Completed F (pointAt F (x 1) 0) P → Completed F (pointAt F (x 1) 1) Q →
        x 3 = [(count : Int)] → let n k := scalar (x 2) k count
        Completed F (y 0) (add (add (times (n 0) P) (times (n 1) Q)) (times (n 2 + n 3 * 2 ^ 128) Edwards25519.base)) }

instance : Callable Goal := ⟨fun goal => { contract := fun _ => goal.contract, reveals := goal matches .combination _ }⟩

def Goal.wording : Goal → Wording
  | .base _ => { summary :=
    "Writes `scalar` times the base point of Ed25519, as E, F, G and H with x = E/G and y = H/F. `scalar` must be below 2^255." }
  | .x25519 _ => { summary := "Writes RFC 7748's X25519(k, 9). `scalar` must be the number that the RFC decodes k to." }
  | .x448 _ => { summary := "Writes RFC 7748's X448(k, 5). `scalar` must be the number that the RFC decodes k to." }
  | .combination _ => { summary :=
    "Writes a*P + b*Q + (c + 2^128*e)*B, in variable time. P and Q are `points`, which must be on the curve, and B is the \
    base point of Ed25519. A point is E, F, G and H with x = E/G and y = H/F. `digits` has `count` digits of each of a, b, c \
    and e in turn, in base 2 and from the lowest. The bytes 0, 1, 2, 3, 4 and so on stand for 0, 1, -1, 3, -3. They must be \
    at most 8 for a and b and 128 for c and e, and `count` at most 256." }

end Limbsmith.Crypto.Program.Edwards
