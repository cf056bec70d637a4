/-! # Primes, squares and the symbols of Legendre and Kronecker -/
namespace Limbsmith

def IsPrime (p : Nat) : Prop := 2 ≤ p ∧ ∀ d, d ∣ p → d = 1 ∨ d = p

def IsSquare (a : Int) (p : Nat) : Prop := ∃ x : Int, x * x % p = a % p

open Classical in
noncomputable def legendre (a : Int) (p : Nat) : Int := if a % p = 0 then 0 else if IsSquare a p then 1 else -1

/-- Kronecker's symbol `(a | p)` for a prime `p`. -/
noncomputable def kroneckerAtPrime (a : Int) (p : Nat) : Int :=
  if p ≠ 2 then legendre a p else if a % 2 = 0 then 0 else if a % 8 = 1 ∨ a % 8 = 7 then 1 else -1

/-- `k` is Kronecker's symbol `(a | b)`, for `a` and `b` that are not negative. For an odd `b` it is Jacobi's. -/
def IsKronecker (a b k : Int) : Prop :=
  if b = 0 then k = if a = 1 then 1 else 0
  else ∀ primes : List Nat, (∀ p ∈ primes, IsPrime p) → primes.prod = b → k = (primes.map (kroneckerAtPrime a)).prod

end Limbsmith
