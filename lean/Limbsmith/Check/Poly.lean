/-! Sparse integer polynomials as sorted lists. The order makes equal polynomials look equal; no proof
depends on it. -/
namespace Limbsmith

/-- A product of variables, the highest first. -/
abbrev Monomial := List Nat

/-- Terms in ascending order of monomials, with no zero coefficient. -/
abbrev Poly := List (Monomial × Int)

namespace Monomial

def compare : Monomial → Monomial → Ordering
  | [], [] => .eq
  | [], _ :: _ => .lt
  | _ :: _, [] => .gt
  | x :: m, y :: n => if x = y then compare m n else if x < y then .lt else .gt

def insert (x : Nat) : Monomial → Monomial
  | [] => [x]
  | y :: m => if y ≤ x then x :: y :: m else y :: insert x m

def mul : Monomial → Monomial → Monomial
  | [], n => n
  | x :: m, n => insert x (mul m n)

end Monomial

namespace Poly

def const (c : Int) : Poly := if c = 0 then [] else [([], c)]

def var (x : Nat) : Poly := [([x], 1)]

def merge : (fuel : Nat) → Poly → Poly → Poly
  | 0, p, q => p ++ q
  | _ + 1, [], q => q
  | _ + 1, p, [] => p
  | fuel + 1, s :: p, t :: q =>
    match Monomial.compare s.1 t.1 with
    | .lt => s :: merge fuel p (t :: q)
    | .gt => t :: merge fuel (s :: p) q
    | .eq =>
      let c := s.2 + t.2
      if c = 0 then merge fuel p q else (s.1, c) :: merge fuel p q

def add (p q : Poly) : Poly := merge (p.length + q.length) p q

def scale (c : Int) (p : Poly) : Poly := if c = 0 then [] else p.map fun t => (t.1, c * t.2)

def sub (p q : Poly) : Poly := add p (scale (-1) q)

def addPairs : List Poly → List Poly
  | p :: q :: rest => add p q :: addPairs rest
  | short => short

def sumInRounds : (rounds : Nat) → List Poly → Poly
  | _, [] => []
  | _, [p] => p
  | 0, ps => ps.flatten
  | rounds + 1, ps => sumInRounds rounds (addPairs ps)

/-- Adds in a balanced tree, so that long sums take `n log n` steps. -/
def sum (ps : List Poly) : Poly := sumInRounds ps.length ps

def mul (p q : Poly) : Poly := sum (p.map fun s => q.map fun t => (Monomial.mul s.1 t.1, s.2 * t.2))

/-- Sorts terms that come in any order. -/
def normalize (p : Poly) : Poly := sum (p.map fun t => scale t.2 [(Monomial.mul t.1 [], 1)])

def asConst : Poly → Option Int
  | [] => some 0
  | [([], c)] => some c
  | _ => none

def usesOnlyBelow (count : Nat) (p : Poly) : Bool := p.all fun t => t.1.all (· < count)

end Poly
end Limbsmith
