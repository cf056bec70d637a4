import Limbsmith.Spec.Crypto.Job
/-! # The kernels that all programs share

They cut a secret scalar into digits, and look an entry up by a secret index. Cells have 64 bits, unless a task says otherwise. -/
namespace Limbsmith.Crypto.Words

/-- The number in some words, of which the least significant is first. -/
def number : List Int → Int
  | [] => 0
  | word :: rest => word + 2 ^ 64 * number rest

/-- Digit `i` of `k` in base `2^window`. -/
def digit (window : Nat) (k : Int) (i : Nat) : Int := k / 2 ^ (window * i) % 2 ^ window

/-- The bit of `k` below digit `i`. -/
def borrow (window : Nat) (k : Int) (i : Nat) : Int := 2 * k / 2 ^ (window * i) % 2

/-- Booth's digit, from `-2^(window - 1)` to `2^(window - 1)`. -/
def signedDigit (window : Nat) (k : Int) (i : Nat) : Int :=
  digit window k i + borrow window k i - 2 ^ window * borrow window k (i + 1)

/-- Digit `i` of `count` odd ones, whose sum is `k` with its low bit set if `k` is below `2^(window · count)`. -/
def oddDigit (window count : Nat) (k : Int) (i : Nat) : Int :=
  if i + 1 = count then 2 * (digit window (k / 2) i % 2 ^ (window - 1)) + 1 else 2 * digit window (k / 2) i + 1 - 2 ^ window

/-- Bit `i` of a scalar whose bits from `low` are kept, up to bit `high`, which is set. The others are cleared. -/
def clamped (low high i : Nat) (bit : Int) : Int := if i = high then 1 else if low ≤ i ∧ i < high then bit else 0

/-- Whether bit `i` of such a scalar differs from the one below. -/
def change (low high : Nat) (k : Int) (i : Nat) : Int := (clamped low high i (digit 1 k i) + clamped low high (i - 1) (borrow 1 k i)) % 2

inductive Task where
  /-- Among `entries` of `size` words, which are numbered from `first`. A lower index gives zeros or, if `keeps`, leaves
  `out` as it is. -/
  | lookup (entries size first : Nat) (keeps : Bool)
  | digits (words window count : Nat)
  | signedDigits (words window count : Nat)
  | oddDigits (words window count : Nat)
  /-- The conditions of a ladder's swaps. -/
  | bitChanges (words low high : Nat)
  /-- Its cells are bytes. -/
  | lowBits (bytes bits : Nat)
  deriving DecidableEq

def buffer (name : String) (count : Nat) : Buffer := { name, width := 8, count }

def Task.job : Task → Job
  | .lookup entries size first keeps =>
    .once [(buffer "out" size, if keeps then .both else .output), (buffer "table" (entries * size), .input), (buffer "index" 1, .input)]
      (fun x => ∃ index : Nat, x 2 = [(index : Int)] ∧ index < first + entries)
      fun x y => ∀ index : Nat, x 2 = [(index : Int)] →
        y 0 = if first ≤ index then ((x 1).drop ((index - first) * size)).take size else if keeps then x 0 else List.replicate size 0
  | .digits words window count =>
    .once [(buffer "digits" count, .output), (buffer "scalar" words, .input)] (fun _ => True)
      fun x y => ∀ i < count, (y 0).getD i 0 = digit window (number (x 1)) i
  | .signedDigits words window count =>
    .once [(buffer "magnitudes" count, .output), (buffer "signs" count, .output), (buffer "scalar" words, .input)] (fun _ => True)
      fun x y => ∀ i < count, (y 1).getD i 0 = borrow window (number (x 2)) (i + 1) ∧
        (y 0).getD i 0 = (1 - 2 * (y 1).getD i 0) * signedDigit window (number (x 2)) i
  | .oddDigits words window count =>
    .once [(buffer "indices" count, .output), (buffer "signs" count, .output), (buffer "scalar" words, .input)] (fun _ => True)
      fun x y => ∀ i < count, (y 1).getD i 0 = (if oddDigit window count (number (x 2)) i < 0 then 1 else 0) ∧
        2 * (y 0).getD i 0 + 1 = (oddDigit window count (number (x 2)) i).natAbs
  | .lowBits bytes bits =>
    .once [({ name := "out", width := 1, count := bytes }, .output), ({ name := "number", width := 1, count := bytes }, .input)] (fun _ => True)
      fun x y => y 0 = (x 1).mapIdx fun i byte => byte % 2 ^ (bits - 8 * i)
  | .bitChanges words low high =>
    .once [(buffer "changes" (high + 2), .output), (buffer "scalar" words, .input)] (fun _ => True)
      fun x y => ∀ i < high + 2, (y 0).getD i 0 = change low high (number (x 1)) i

def Task.summary : Task → String
  | .lookup entries size first keeps =>
    s!"Reads all {entries} entries of {size} words in `table`, and writes the one whose number is `index`, counting from {first}. " ++
      s!"`index` must be below {first + entries}." ++
      if first = 0 then "" else if keeps then " A lower one leaves `out` as it is." else " A lower one gives zeros."
  | .digits _ window count => s!"Writes the low {count} digits of `scalar` in base 2^{window}."
  | .signedDigits _ window count => s!"Writes the low {count} of Booth's digits of `scalar` in base 2^{window}. A sign is 1 for minus."
  | .oddDigits _ window count =>
    s!"Writes `scalar`, with its low bit set, as {count} odd digits in base 2^{window}. A digit is twice its index plus 1, and its sign is 1 for minus."
  | .bitChanges _ low high =>
    s!"Clears the bits of `scalar` below {low} and above {high}, sets bit {high}, and writes whether each bit differs from the one below."
  | .lowBits _ bits => s!"Copies the low {bits} bits of a little-endian number, and clears any others."

end Limbsmith.Crypto.Words
