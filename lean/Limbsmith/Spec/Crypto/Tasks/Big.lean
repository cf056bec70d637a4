import Limbsmith.Spec.Crypto.Job
/-! # What the kernels of big numbers do

A number of any length is a row of blocks of eight words, and the first five tasks work on one block. The others are for
one length. The modulus is always an argument. -/
namespace Limbsmith.Crypto.Big

/-- The number with these digits of `bits` bits, the lowest first. -/
def number (bits : Nat) : List Int → Int
  | [] => 0
  | digit :: rest => digit + 2 ^ bits * number bits rest

/-- The number in some words. -/
abbrev value := number 64

/-- The least number that does not fit in so many words. -/
def radix (words : Nat) : Int := 2 ^ (64 * words)

/-- `k` is `-1 / n` modulo `2 ^ bits`. -/
def Cancels (bits : Nat) (k n : Int) : Prop := (k * n + 1) % 2 ^ bits = 0

/-- `out` is congruent to `a · b / R` modulo `n`, and less than `a · b / R + n`. -/
def IsProduct (R n a b out : Int) : Prop := ∃ q < R, out * R = a * b + q * n

/-- How vector code keeps `lanes` numbers side by side, in limbs of 52 bits, for moduli of some words. -/
structure Form where
  words : Nat
  /-- How many vectors of eight limbs they fill. -/
  vectors : Nat
  lanes : Nat
  deriving DecidableEq

namespace Form
variable (form : Form)

def limbs : Nat := 8 / form.lanes * form.vectors

/-- Montgomery's factor. -/
def factor : Int := 2 ^ (52 * form.limbs)

/-- The limbs of one number, the lowest first. Neighbours lie in different vectors. -/
def digits {α : Type} [OfNat α 0] (cells : List α) : List α :=
  (List.range form.limbs).map fun j => cells.getD (j % form.vectors * (8 / form.lanes) + j / form.vectors) 0

def value (cells : List Int) : Int := number 52 (form.digits cells)

/-- The cells hold a number whose top limb has at most `top` bits. -/
def Valid (top : Nat) (cells : List Int) : Prop :=
  (∀ limb ∈ form.digits cells, 0 ≤ limb ∧ limb < 2 ^ 52) ∧ (form.digits cells).getD (form.limbs - 1) 0 < 2 ^ top ∧
    0 ≤ form.value cells ∧ form.value cells < form.factor

/-- The cells of one of the numbers in a buffer. -/
def lane {α : Type} (cells : List α) (lane : Nat) : List α := (cells.drop (form.limbs * lane)).take form.limbs

end Form

inductive Task where
  | mulAdd | reduce | diagonal | scaled (subtracts : Bool) | newton
  | product (words : Nat) (squares : Bool)
  | vectorProduct (form : Form) (squares : Bool) | split (form : Form) | join (form : Form)
  deriving DecidableEq

def words (name : String) (count : Nat) (access : Access := .input) : Buffer × Access := ({ name, width := 8, count }, access)

/-- The parameters of a product: `a`, the modulus, its `k`, and `b` unless that is `a`. -/
def productBuffers (count lanes : Nat) (squares : Bool) : List (Buffer × Access) :=
  [words "a" (count * lanes) .both, words "n" (count * lanes), words "k" lanes] ++ if squares then [] else [words "b" (count * lanes)]

/-- The parameter that holds the second factor. -/
def second (squares : Bool) : Nat := if squares then 0 else 3

def sign (subtracts : Bool) : Int := if subtracts then -1 else 1

def Task.job : Task → Job
  | .mulAdd => .once [words "t" 8 .both, words "carry" 8 .both, words "a" 8, words "b" 8] (fun _ => True)
    fun x y => value (y 0) + radix 8 * value (y 1) = value (x 0) + value (x 1) + value (x 2) * value (x 3)
  | .reduce => .once [words "q" 8 .output, words "carry" 8 .output, words "t" 8, words "n" 8, words "k" 1]
    (fun x => Cancels 64 ((x 4).getD 0 0) ((x 3).getD 0 0))
    fun x y => radix 8 * value (y 1) = value (x 2) + value (y 0) * value (x 3)
  | .diagonal => .once [words "t" 16 .both, words "carry" 1 .both, words "a" 8] (fun _ => True)
    fun x y => value (y 0) + radix 16 * value (y 1) = 2 * value (x 0) + value (x 1) + value (x 2) * value (x 2)
  | .scaled subtracts => .once [words "t" 8 .both, words "carry" 1 .both, words "a" 8, words "w" 1] (fun _ => True)
    fun x y => value (y 0) + sign subtracts * radix 8 * value (y 1) =
      value (x 0) + sign subtracts * (value (x 1) + value (x 2) * value (x 3))
  | .newton => .once [words "k" 1 .both, words "n" 1] (fun _ => True)
    fun x y => 2 ^ 64 ∣ value (y 0) - value (x 0) * (value (x 0) * value (x 1) + 2)
  | .product count squares => .once (productBuffers count 1 squares)
    (fun x => Cancels 64 ((x 2).getD 0 0) ((x 1).getD 0 0))
    fun x y => IsProduct (radix count) (value (x 1)) (value (x 0)) (value (x (second squares))) (value (y 0))
  | .vectorProduct form squares => .once (productBuffers form.limbs form.lanes squares)
    (fun x => ∀ i < form.lanes, form.Valid 48 (form.lane (x 0) i) ∧ form.Valid 48 (form.lane (x (second squares)) i) ∧
      form.Valid 47 (form.lane (x 1) i) ∧ Cancels 52 ((x 2).getD i 0 % 2 ^ 52) ((form.digits (form.lane (x 1) i)).getD 0 0))
    fun x y => ∀ i < form.lanes, form.Valid 48 (form.lane (y 0) i) ∧
      IsProduct form.factor (form.value (form.lane (x 1) i)) (form.value (form.lane (x 0) i))
        (form.value (form.lane (x (second squares)) i)) (form.value (form.lane (y 0) i))
  | .split form => .once [words "limbs" form.limbs .output, words "a" form.words] (fun _ => True)
    fun x y => form.Valid 47 (y 0) ∧ form.value (y 0) = value (x 1)
  | .join form => .once [words "a" form.words .output, words "rest" (form.limbs - form.words) .output, words "limbs" form.limbs]
    (fun x => form.Valid 48 (x 2))
    fun x y => value (y 0) + radix form.words * value (y 1) = form.value (x 2)

def Task.summary : Task → String
  | .mulAdd => "Adds `carry` and `a · b` to `t`. The upper half of the sum goes to `carry`."
  | .reduce => "Finds the `q` for which the lower half of `t + q · n` is 0, and puts the upper half in `carry`. " ++
    "`k` must be -1 / n modulo 2^64."
  | .diagonal => "Doubles `t`, and adds `carry` and the square of `a`. The top word of the sum goes to `carry`."
  | .scaled false => "Adds `carry` and `a · w` to `t`. The top word of the sum goes to `carry`."
  | .scaled true => "Subtracts `carry` and `a · w` from `t`. What that borrows goes to `carry`."
  | .newton => "Multiplies `k` by `k · n + 2`, modulo 2^64."
  | .product count squares => s!"Multiplies `a` by {if squares then "itself" else "`b`"} and divides by 2^{64 * count}, modulo `n`. " ++
    "The result may exceed `n`. `k` must be -1 / n modulo 2^64."
  | .vectorProduct form squares => s!"Multiplies each number in `a` by {if squares then "itself" else "that in `b`"} and divides by " ++
    s!"2^{52 * form.limbs}, modulo that in `n`. `k` must be -1 / n modulo 2^52, `n` must come from `split`, and the factors from that or from a product."
  | .split _ => "Cuts `a` into limbs of 52 bits, in the order of the vector kernels."
  | .join _ => "Puts limbs of 52 bits together. The words that `a` has no room for go to `rest`."

end Limbsmith.Crypto.Big
