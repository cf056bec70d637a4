/-! Checks certificates of primality. Mirrors `crates/ir/src/primality.rs`.

A step shows an element whose order, modulo every prime factor `r` of the number, is a product of known primes.
That order divides `r - 1` or `r + 1`, so `r` is large. -/
namespace Limbsmith

/-- `re + im · √D`. -/
@[ext] structure Quadratic (D : Int) where
  re : Int
  im : Int
  deriving DecidableEq

namespace Quadratic
variable {D : Int}

def mul (a b : Quadratic D) : Quadratic D := ⟨a.re * b.re + D * a.im * b.im, a.re * b.im + a.im * b.re⟩

def norm (a : Quadratic D) : Int := a.re * a.re - D * a.im * a.im

def reduce (a : Quadratic D) (n : Nat) : Quadratic D := ⟨a.re % n, a.im % n⟩

/-- `a` to the power of the low `bits` bits of `e`, modulo `n`. -/
def lowPower (a : Quadratic D) (n : Nat) : (bits e : Nat) → Quadratic D
  | 0, _ => ⟨1, 0⟩
  | bits + 1, e =>
    let half := lowPower a n bits (e / 2)
    (if e % 2 = 1 then (half.mul half).mul a else half.mul half).reduce n

def power (a : Quadratic D) (n e : Nat) : Quadratic D := a.lowPower n (e.log2 + 1) e

end Quadratic

namespace Primality

/-- Primes below the square of this are found by trial division, and need no step. -/
def trialLimit : Nat := 1024

def isSmallPrime (n : Nat) : Bool :=
  2 ≤ n && n < trialLimit * trialLimit && (List.range' 2 (trialLimit - 2)).all fun d => n ≤ d || n % d ≠ 0

structure Step where
  number : Nat
  discriminant : Int
  /-- An integer for the test on `number - 1`, and an element of norm 1 for the test on `number + 1`. -/
  witness : Quadratic discriminant
  /-- The prime factors of the witness's order, with repeats. -/
  factors : List Nat

/-- Given that all divisors of `n` are 1 modulo `order`: there is no room for two factors, or room for two only
and the digits of `n` in base `order` are not their sum and product. -/
def excludesFactors (n order : Nat) : Bool :=
  let (sum, product) := (n / order % order, n / order / order)
  let square := sum * sum - 4 * product
  n < (order + 1) * (order + 1) ||
    (n ≤ order * order * order && (sum * sum < 4 * product || square.sqrt * square.sqrt ≠ square))

/-- Whether the witness has the claimed order modulo every prime factor of the number. -/
def Step.hasOrder (step : Step) : Bool :=
  let order := step.factors.prod
  step.witness.power step.number order = ⟨1, 0⟩ &&
    step.factors.eraseDups.all fun q => Int.gcd ((step.witness.power step.number (order / q)).re - 1) step.number = 1

def Step.check (known : List Nat) (step : Step) : Except String Unit :=
  let (n, order) := (step.number, step.factors.prod)
  if n < 3 ∨ n % 2 = 0 then .error "is even or below 3"
  else if !step.factors.eraseDups.all fun q => q ∈ known || isSmallPrime q then
    .error "rests on a factor that is not shown to be prime"
  else if !step.hasOrder then .error "has a witness of another order"
  else if step.witness.im = 0 then
    if 2 ≤ order ∧ excludesFactors n order then .ok () else .error "has too few factors of n - 1"
  else if Int.gcd step.discriminant n ≠ 1 ∨ (step.witness.norm - 1) % n ≠ 0 then
    .error "has a witness whose norm is not 1, or a discriminant with a factor of n"
  else if n < (order - 1) * (order - 1) then .ok () else .error "has too few factors of n + 1"

/-- The numbers that the steps show to be prime. Each step may rest on those after it. -/
def checkSteps : List Step → Except String (List Nat)
  | [] => .ok []
  | step :: rest => do
    let known ← checkSteps rest
    (step.check known).mapError (s!"the step for {step.number} {·}")
    return step.number :: known

end Primality

def checkPrime (n : Nat) (steps : List Primality.Step) : Except String Unit := do
  if n ∈ (← Primality.checkSteps steps) ∨ Primality.isSmallPrime n then .ok () else .error "no step is about the number"

end Limbsmith
