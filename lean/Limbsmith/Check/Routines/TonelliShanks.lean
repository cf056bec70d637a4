import Limbsmith.Check.Routines.Notation
/-! # The inverse of a square root, by Tonelli and Shanks's method with tables

Let `p - 1 = 2^s · m` with an odd `m`, and `x = a^((m - 1) / 2)`. If `a` is a square then the error `a · x²` is a
`2^(s-1)`-th root of unity. Its logarithm is cleared a digit at a time, from the bottom: squaring leaves a small root
of unity, which a scan finds in a table, and `x` is multiplied by the entry beside it in another.

Squaring the error anew for each of `n` digits would take `n² / 2` runs of squarings. So the digits come in groups.
The error is raised once to the power that hides all later groups, and that power is corrected along with `x`. Groups
of about `√(2n)` digits take `n^1.5` runs. -/
namespace Limbsmith.Routine

/-- `base^e % n`, if `e` has no more than `bits` bits. -/
def lowPowMod (base n : Nat) : (bits e : Nat) → Nat
  | 0, _ => 1 % n
  | bits + 1, e => let half := lowPowMod base n bits (e / 2); half * half * base ^ (e % 2) % n

def powMod (base e n : Nat) : Nat := lowPowMod base n (e.log2 + 1) e

/-- How often 2 divides a positive number. -/
def twos (n : Nat) : Nat := (n.gcd (2 ^ n.log2)).log2

structure RootPlan where
  /-- A residue of order `2^s`. -/
  generator : Nat
  /-- The most bits in a digit. -/
  window : Nat

structure Digit where
  width : Nat
  /-- The bits of the later digits in its group. -/
  inner : Nat
  /-- The bits of the later groups. -/
  outer : Nat
  /-- Whether it starts its group. -/
  first : Bool

/-- The bits that are left to clear before this digit. -/
def Digit.bits (d : Digit) : Nat := d.width + d.inner + d.outer

/-- Digits for `bits` bits, of which only the first may be narrow. The current group has `pending` more of them.
A new group has the most digits `q` with `q · (q + 1) / 2 ≤ digits`. -/
def schedule (window : Nat) : (digits bits pending : Nat) → List Digit
  | 0, _, _ => []
  | later + 1, bits, pending =>
    let inner :=
      if pending = 0 then (List.range later).countP fun k => (k + 2) * (k + 3) ≤ 2 * (later + 1) else pending - 1
    ⟨bits - later * window, inner * window, (later - inner) * window, pending = 0⟩ ::
      schedule window later (later * window) inner

/-- Whether the digits clear `bits` bits, if the error is at hand raised to the power `2^held`. -/
def clears (bits : Nat) (held : Option Nat) : List Digit → Bool
  | [] => bits = 0
  | d :: rest => d.bits = bits ∧ (d.first ∨ held = some d.outer) ∧
    clears (d.inner + d.outer) (if d.inner = 0 then none else some d.outer) rest

/-- The first `2^width - 1` powers of a root of unity of order `2^order`, or of its inverse. -/
structure Powers where
  (order width : Nat)
  inverse : Bool
  deriving DecidableEq

def Powers.name (t : Powers) : String := s!"{if t.inverse then "roots" else "fix"}_{t.order}_{t.width}"

def Powers.exponent (t : Powers) (j : Nat) : Nat := if t.inverse then 2 ^ t.order - (j + 1) else j + 1

namespace Digit
variable (d : Digit)

/-- What the digit's root of unity is compared with. -/
def roots : Powers := ⟨d.width, d.width, true⟩

/-- The factors for `x`. -/
def fixes : Powers := ⟨d.bits + 1, d.width, false⟩

/-- Square roots of the factors for the power of the error. -/
def groupFixes : Powers := ⟨d.width + d.inner + 1, d.width, false⟩

def tables : List Powers := [d.roots, d.fixes] ++ if d.inner = 0 then [] else [d.groupFixes]

/-- Sets `residual` to `(a · x²)^(2^outer)`. -/
def measure : List Statement :=
  let error := scratchAt "residual"
  [operate .square [error, scratchAt "x"], operate .mul [error, error, input 1]] ++
    if d.outer = 0 then [] else squarings error error d.outer

/-- A table with one entry needs no loop. -/
def scan (body : Index → List Statement) : List Statement :=
  if d.width = 1 then body (.fixed 0) else [.loop (.fixed (2 ^ d.width - 1)) (body (.rising 0))]

def clear : List Statement :=
  let (x, error, root) := (scratchAt "x", scratchAt "residual", scratchAt "root")
  let (fix, groupFix, isHit) := (scratchAt "fix", scratchAt "residual_fix", scratchAt "is_hit")
  if d.inner = 0 then
    [operate .one [fix]] ++
    d.scan (fun j => [
      operate .equal [error, constant d.roots.name j] (some isHit),
      operate .select [fix, isHit, constant d.fixes.name j, fix]]) ++
    [operate .mul [x, x, fix]]
  else
    squarings root error d.inner ++
    [operate .one [fix], operate .one [groupFix]] ++
    d.scan (fun j => [
      operate .equal [root, constant d.roots.name j] (some isHit),
      operate .select [fix, isHit, constant d.fixes.name j, fix],
      operate .select [groupFix, isHit, constant d.groupFixes.name j, groupFix]]) ++
    [operate .mul [x, x, fix], operate .square [groupFix, groupFix], operate .mul [error, error, groupFix]]

def code : List Statement :=
  (if d.first then .comment s!"residual = (a * x^2)^(2^{d.outer})" :: d.measure else []) ++
    .comment s!"Make (a * x^2)^(2^{d.inner + d.outer}) equal to 1" :: d.clear

end Digit

namespace RootPlan
variable (F : Layout) (plan : RootPlan)

def digits : List Digit :=
  let bits := twos (F.prime - 1) - 1
  schedule plan.window ((bits + plan.window - 1) / plan.window) bits 0

def powers : List Powers := ((plan.digits F).flatMap Digit.tables).eraseDups

def values (t : Powers) : List Nat :=
  let root := powMod plan.generator (2 ^ (twos (F.prime - 1) - t.order)) F.prime
  (List.range (2 ^ t.width - 1)).map fun j => powMod root (t.exponent j) F.prime

def table (t : Powers) : Table :=
  let about := s!"g^{if t.inverse then "-" else ""}j for 0 < j < {2 ^ t.width}, where g has order 2^{t.order}."
  elementTable F t.name about (plan.values F t)

def check : Except String Unit :=
  let s := twos (F.prime - 1)
  if s = 0 ∨ F.prime % 2 ^ (s + 1) ≠ 2 ^ s + 1 then .error "the modulus is not odd"
  else if powMod plan.generator (2 ^ (s - 1)) F.prime + 1 ≠ F.prime then
    .error s!"the generator does not have order 2^{s}"
  else if 8 < plan.window ∨ !clears (s - 1) none (plan.digits F) then .error "the window must have from 1 to 8 bits"
  else if !F.encodes ((plan.powers F).flatMap (plan.values F)) then .error "the layout cannot hold a root of unity"
  else .ok ()

end RootPlan

def inverseRoot (F : Layout) (plan : RootPlan) : Routine Callee :=
  let digits := plan.digits F
  let power := Function.fixedPower (F.prime / 2 ^ (twos (F.prime - 1) + 1))
  if digits.isEmpty then { params := unaryParameters, body := [invoke power [output 0, input 1]] } else
  { params := unaryParameters
    scratch := [element "x", element "residual", element "fix", flag "is_hit"] ++
      if digits.all (·.inner = 0) then [] else [element "root", element "residual_fix"]
    tables := (plan.powers F).map (plan.table F)
    body := [
      .comment "If a is a square then a * x^2 is a root of unity. Each scan makes its order smaller",
      invoke power [scratchAt "x", input 1]] ++
      digits.flatMap Digit.code ++ [.copy .element (output 0) (scratchAt "x")] }

end Limbsmith.Routine
