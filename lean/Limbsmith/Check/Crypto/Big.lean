import Limbsmith.Check.Crypto.Code
import Limbsmith.Check.Replay
import Limbsmith.Spec.Crypto.Tasks.Big
/-! The contracts of big numbers, as ranges and exact identities. -/
namespace Limbsmith.Crypto.Big

/-- Numbers that a Montgomery product computes on its way, each as a sum of nodes with coefficients. -/
abbrev Witnesses := List (List (Nat × Int))

abbrev Evidence := Witnesses × Certificate

def witness (witnesses : Witnesses) (i : Nat) : Term :=
  (witnesses.getD i []).foldr (fun (node, coefficient) sum => .const coefficient * .var node + sum) 0

def numberTerm (bits : Nat) : List Term → Term
  | [] => 0
  | digit :: rest => digit + .const (2 ^ bits) * numberTerm bits rest

def equal (a b : Term) : Condition Term := ⟨a - b, .range 0 0⟩

def below (a : Term) (limit : Int) : Condition Term := ⟨a, .range 0 (limit - 1)⟩

def cancels (bits : Nat) (k n : Term) : Condition Term := ⟨(k * n + 1).low bits, .range 0 0⟩

def Form.term (form : Form) (cells : List Term) : Term := numberTerm 52 (form.digits cells)

def Form.valid (form : Form) (top : Nat) (cells : List Term) : List (Condition Term) :=
  below ((form.digits cells).getD (form.limbs - 1) 0) (2 ^ top) :: below (form.term cells) form.factor ::
    (form.digits cells).map (below · (2 ^ 52))

/-- The witnesses of a product of words are the multiple `q` of the modulus that it adds, the carry of that sum, and the
borrow of subtracting the modulus as often as that carry says. Those of a vector product are the `q` of each lane. -/
def Task.claim (w : Nat → Term) : Task → Claim :=
  let v := numberTerm 64
  let free (goals : (x y : Nat → List Term) → List (Condition Term)) : Claim := ⟨fun _ => [], fun x y _ => goals x y⟩
  fun
  | .mulAdd => free fun x y => [equal (v (y 0) + .const (radix 8) * v (y 1)) (v (x 0) + v (x 1) + v (x 2) * v (x 3))]
  | .reduce => ⟨fun x => [cancels 64 ((x 4).getD 0 0) ((x 3).getD 0 0)],
    fun x y _ => [equal (.const (radix 8) * v (y 1)) (v (x 2) + v (y 0) * v (x 3))]⟩
  | .diagonal => free fun x y => [equal (v (y 0) + .const (radix 16) * v (y 1)) (2 * v (x 0) + v (x 1) + v (x 2) * v (x 2))]
  | .scaled subtracts => free fun x y => [equal (v (y 0) + .const (sign subtracts * radix 8) * v (y 1))
    (v (x 0) + .const (sign subtracts) * (v (x 1) + v (x 2) * v (x 3)))]
  | .newton => free fun x y => [⟨v (y 0) - v (x 0) * (v (x 0) * v (x 1) + 2), .multiple (2 ^ 64)⟩]
  | .product count squares => ⟨fun x => [cancels 64 ((x 2).getD 0 0) ((x 1).getD 0 0)], fun x y _ =>
    let (R, n, a, b, out) := (radix count, v (x 1), v (x 0), v (x (second squares)), v (y 0))
    [equal ((out + .const R * (w 1 - w 2) + w 1 * n) * .const R) (a * b + w 0 * n),
     below n R, below a R, below b R, below out R, below (w 0) R, below (w 1) 2, below (w 2) 2]⟩
  | .vectorProduct form squares =>
    ⟨fun x => (List.range form.lanes).flatMap fun i =>
      form.valid 48 (form.lane (x 0) i) ++ form.valid 48 (form.lane (x (second squares)) i) ++ form.valid 47 (form.lane (x 1) i) ++
        [cancels 52 (((x 2).getD i 0).low 52) ((form.digits (form.lane (x 1) i)).getD 0 0)],
     fun x y _ => (List.range form.lanes).flatMap fun i =>
      let number (cells : List Term) := form.term (form.lane cells i)
      form.valid 48 (form.lane (y 0) i) ++ [below (w i) form.factor,
        equal (number (y 0) * .const form.factor) (number (x 0) * number (x (second squares)) + w i * number (x 1))]⟩
  | .split form => free fun x y => form.valid 47 (y 0) ++ [equal (form.term (y 0)) (v (x 1))]
  | .join form => ⟨fun x => form.valid 48 (x 2),
    fun x y _ => [equal (v (y 0) + .const (radix form.words) * v (y 1)) (form.term (x 2))]⟩

/-- What is left for a certificate to show. -/
def Task.problem (task : Task) (n : Nat) (code : Code) (witnesses : Witnesses) : Except String Problem :=
  code.problem (task.job.contract n) (task.claim (witness witnesses))

def Task.check (task : Task) (n : Nat) (code : Code) (evidence : Evidence) : Except String Unit := do
  ((← task.problem n code evidence.1).replay evidence.2).mapError ("the certificate is wrong: " ++ ·)

end Limbsmith.Crypto.Big
