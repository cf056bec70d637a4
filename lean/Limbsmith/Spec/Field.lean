import Limbsmith.Spec.Contract
/-! # The contracts of a field

All operations share one invariant, `Layout.Valid`, and one value function, `Layout.value`. Decoding
establishes the invariant, arithmetic keeps it, and encoding reads the value, so any sequence of calls
computes in the integers modulo the prime. No contract needs the modulus to be prime.

Limbs with bits to spare can also hold `Layout.Loose` elements, whose carries have been put off. They have
the same value function, and only the operations that say so take or give them.

A product that is not yet reduced is an element of another layout, `Layout.wide`. -/
namespace Limbsmith

structure Limb where
  shift : Nat
  max : Nat

/-- How elements are stored. The prime is the user's, and untrusted code proposes the rest: a poor choice
cannot make a contract say something false, only make it impossible to meet. -/
structure Layout where
  prime : Nat
  wordBytes : Nat := 8
  limbs : List Limb
  maxSum : Nat
  montgomeryBits : Nat
  /-- The largest value of each limb of a loose element. -/
  looseMax : List Nat := []

def weightedSum : List Limb → List Int → Int
  | limb :: limbs, x :: xs => x * (2 ^ limb.shift : Nat) + weightedSum limbs xs
  | _, _ => 0

def WithinBounds : List Limb → List Int → Prop
  | limb :: limbs, x :: xs => (0 ≤ x ∧ x ≤ limb.max) ∧ WithinBounds limbs xs
  | _, _ => True

namespace Layout
variable (F : Layout)

/-- `1 / 2^montgomeryBits` modulo the prime. -/
def unscale : Nat := ((F.prime + 1) / 2) ^ F.montgomeryBits % F.prime

def byteCount : Nat := F.prime.log2 / 8 + 1

def Valid (x : List Int) : Prop := WithinBounds F.limbs x ∧ weightedSum F.limbs x ≤ F.maxSum

def looseLimbs : List Limb := F.limbs.zipWith (fun limb max => { limb with max }) F.looseMax

def Loose (x : List Int) : Prop := WithinBounds F.looseLimbs x

/-- The residue, in `0 .. prime - 1`, that an element stands for. -/
def value (x : List Int) : Int := weightedSum F.limbs x * F.unscale % F.prime

/-- `x` is a valid element that stands for `n`. -/
def Holds (x : List Int) (n : Int) : Prop := F.Valid x ∧ F.value x = n % F.prime

def HoldsLoosely (x : List Int) (n : Int) : Prop := F.Loose x ∧ F.value x = n % F.prime

/-- How unreduced products are stored: in twice as many full words as an element's sum fills, with room for
the product of any two sums, and with the square of Montgomery's factor. -/
def wide : Layout :=
  let w := 8 * F.wordBytes
  let maxSum := F.maxSum * F.maxSum
  { prime := F.prime, wordBytes := F.wordBytes, maxSum, montgomeryBits := 2 * F.montgomeryBits
    limbs := (List.range (2 * (F.maxSum.log2 / w + 1))).map fun i =>
      ⟨w * i, min (2 ^ w - 1) (maxSum / 2 ^ (w * i))⟩ }

end Layout

inductive ByteOrder where
  | little | big

def littleEndian : List Int → Int
  | [] => 0
  | byte :: rest => byte + 256 * littleEndian rest

def ByteOrder.decode : ByteOrder → List Int → Int
  | .little, bytes => littleEndian bytes
  | .big, bytes => littleEndian bytes.reverse

inductive Operation where
  | zero | one
  | fromBytes (order : ByteOrder) | fromBytesWide (order : ByteOrder) | toBytes (order : ByteOrder)
  | add | sub | mul | neg | square | half
  | equal | isZero | select | swap
  | relax | addLoose | subLoose | negLoose | carry | mulLoose | squareLoose
  | mulSmall | mulWide | reduceWide

/-- One way to call an operation. `swap` writes two buffers, so passing it the same one twice has a
contract of its own. -/
inductive Usage where
  | ordinary (op : Operation)
  | swapWithItself

def Operation.usages : Operation → List Usage
  | .swap => [.ordinary .swap, .swapWithItself]
  | op => [.ordinary op]

def IsBit (cond : List Int) : Prop := cond = [0] ∨ cond = [1]

/-- In `pre` and `post`, `x i` is parameter `i` before the call, `y i` is the same after it, and `r` is the
result. -/
def Usage.contract (F : Layout) : Usage → Contract :=
  let element := Param.buffer F.wordBytes F.limbs.length
  let wide := Param.buffer F.wordBytes F.wide.limbs.length
  let bytes := Param.buffer 1
  let cond := Param.word 32 (secret := true)
  let constant (n : Int) : Contract :=
    { params := [element .output], returns := false, pre := fun _ => True
      post := fun _ y _ => F.Holds (y 0) n }
  let unary (takes : List Int → Prop) (gives : List Int → Int → Prop) (f : Int → Int) : Contract :=
    { params := [element .output, element .input], returns := false, pre := fun x => takes (x 1)
      post := fun x y _ => gives (y 0) (f (F.value (x 1))) }
  let binary (takes : List Int → Prop) (gives : List Int → Int → Prop) (f : Int → Int → Int) : Contract :=
    { params := [element .output, element .input, element .input], returns := false
      pre := fun x => takes (x 1) ∧ takes (x 2)
      post := fun x y _ => gives (y 0) (f (F.value (x 1)) (F.value (x 2))) }
  fun
  | .ordinary .zero => constant 0
  | .ordinary .one => constant 1
  | .ordinary (.fromBytes order) =>
    { params := [element .output, bytes F.byteCount .input], returns := true, pre := fun _ => True
      post := fun x y r =>
        F.Holds (y 0) (order.decode (x 1)) ∧ r = if order.decode (x 1) < F.prime then 1 else 0 }
  | .ordinary (.fromBytesWide order) =>
    { params := [element .output, bytes (2 * F.byteCount) .input], returns := false, pre := fun _ => True
      post := fun x y _ => F.Holds (y 0) (order.decode (x 1)) }
  | .ordinary (.toBytes order) =>
    { params := [bytes F.byteCount .output, element .input], returns := false, pre := fun x => F.Valid (x 1)
      post := fun x y _ => order.decode (y 0) = F.value (x 1) }
  | .ordinary .add => binary F.Valid F.Holds (· + ·)
  | .ordinary .sub => binary F.Valid F.Holds (· - ·)
  | .ordinary .mul => binary F.Valid F.Holds (· * ·)
  | .ordinary .neg => unary F.Valid F.Holds (- ·)
  | .ordinary .square => unary F.Valid F.Holds fun a => a * a
  | .ordinary .relax => unary F.Valid F.HoldsLoosely fun a => a
  | .ordinary .addLoose => binary F.Valid F.HoldsLoosely (· + ·)
  | .ordinary .subLoose => binary F.Valid F.HoldsLoosely (· - ·)
  | .ordinary .negLoose => unary F.Valid F.HoldsLoosely (- ·)
  | .ordinary .carry => unary F.Loose F.Holds fun a => a
  | .ordinary .mulLoose => binary F.Loose F.Holds (· * ·)
  | .ordinary .squareLoose => unary F.Loose F.Holds fun a => a * a
  | .ordinary .mulSmall =>
    { params := [element .output, element .input, .word 32 (secret := true)], returns := false
      pre := fun x => F.Valid (x 1)
      post := fun x y _ => F.Holds (y 0) ((x 2).headD 0 * F.value (x 1)) }
  | .ordinary .mulWide =>
    { params := [wide .output, element .input, element .input], returns := false
      pre := fun x => F.Valid (x 1) ∧ F.Valid (x 2)
      post := fun x y _ => F.wide.Holds (y 0) (F.value (x 1) * F.value (x 2)) }
  | .ordinary .reduceWide =>
    { params := [element .output, wide .input], returns := false, pre := fun x => F.wide.Valid (x 1)
      post := fun x y _ => F.Holds (y 0) (F.wide.value (x 1)) }
  | .ordinary .half =>
    { params := [element .output, element .input], returns := false, pre := fun x => F.Valid (x 1)
      post := fun x y _ => F.Valid (y 0) ∧ 2 * F.value (y 0) % F.prime = F.value (x 1) }
  | .ordinary .equal =>
    { params := [element .input, element .input], returns := true
      pre := fun x => F.Valid (x 0) ∧ F.Valid (x 1)
      post := fun x _ r => r = if F.value (x 0) = F.value (x 1) then 1 else 0 }
  | .ordinary .isZero =>
    { params := [element .input], returns := true, pre := fun x => F.Valid (x 0)
      post := fun x _ r => r = if F.value (x 0) = 0 then 1 else 0 }
  | .ordinary .select =>
    { params := [element .output, cond, element .input, element .input], returns := false
      pre := fun x => IsBit (x 1) ∧ F.Valid (x 2) ∧ F.Valid (x 3)
      post := fun x y _ => F.Holds (y 0) (F.value (if x 1 = [1] then x 2 else x 3)) }
  | .ordinary .swap =>
    { params := [cond, element .both, element .both], returns := false
      pre := fun x => IsBit (x 0) ∧ F.Valid (x 1) ∧ F.Valid (x 2)
      post := fun x y _ =>
        F.Holds (y 1) (F.value (if x 0 = [1] then x 2 else x 1)) ∧
        F.Holds (y 2) (F.value (if x 0 = [1] then x 1 else x 2)) }
  | .swapWithItself =>
    { params := [cond, element .both, .same 1], returns := false
      pre := fun x => IsBit (x 0) ∧ F.Valid (x 1)
      post := fun x y _ => F.Holds (y 1) (F.value (x 1)) }

end Limbsmith
