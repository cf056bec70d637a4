import Limbsmith.Check.Routines.Callee
/-! Notation for routines that compute with elements, and tables of elements. -/
namespace Limbsmith

instance : (limbs : List Limb) → (x : List Int) → Decidable (WithinBounds limbs x)
  | _ :: limbs, _ :: xs => have := instDecidableWithinBounds limbs xs; inferInstanceAs (Decidable (_ ∧ _))
  | [], _ | _ :: _, [] => isTrue (by simp [WithinBounds])

instance (F : Layout) (x : List Int) : Decidable (F.Valid x) := inferInstanceAs (Decidable (_ ∧ _))

/-- `n`, cut at the limbs' shifts. -/
def cutLimbs (n : Nat) : List Limb → List Int
  | [] => []
  | [top] => [(n >>> top.shift : Nat)]
  | limb :: next :: rest => ((n % 2 ^ next.shift) >>> limb.shift : Nat) :: cutLimbs n (next :: rest)

def Layout.encode (F : Layout) (value : Nat) : List Int := cutLimbs (value * 2 ^ F.montgomeryBits % F.prime) F.limbs

/-- Whether `encode` gives valid elements that stand for these values. -/
def Layout.encodes (F : Layout) (values : List Nat) : Bool :=
  let unscale := F.unscale
  values.all fun value =>
    let x := F.encode value
    F.Valid x ∧ weightedSum F.limbs x * unscale % F.prime = value % F.prime

namespace Routine

def element (name : String) (length : Nat := 1) : Declaration := ⟨name, .element, .fixed length⟩

def flag (name : String) : Declaration := ⟨name, .flag, .fixed 1⟩

def operate (op : Operation) (args : List Place) (result : Option Place := none) : Statement :=
  .call (.operation op) args result

def invoke (f : Function) (args : List Place) (result : Option Place := none) : Statement :=
  .call (.function f) args result

/-- `dst = src^(2^times)`. -/
def squarings (dst src : Place) : (times : Nat) → List Statement
  | 0 => [.copy .element dst src]
  | 1 => [operate .square [dst, src]]
  | 2 => [operate .square [dst, src], operate .square [dst, dst]]
  | times + 3 => [operate .square [dst, src], .loop (.fixed (times + 2)) [operate .square [dst, dst]]]

def elementTable (F : Layout) (name about : String) (values : List Nat) : Table :=
  ⟨name, about, .element, values.map F.encode⟩

end Routine
end Limbsmith
