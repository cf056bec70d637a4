import Limbsmith.Check.Claim
import Limbsmith.Spec.Field
/-! The contracts of `Spec/Field.lean` as ranges and congruences. -/
namespace Limbsmith

def sumTerm : List Limb → List Term → Term
  | limb :: limbs, x :: xs => x.shift limb.shift + sumTerm limbs xs
  | _, _ => 0

def limbRanges : List Limb → List Term → List (Condition Term)
  | limb :: limbs, x :: xs => ⟨x, .range 0 limb.max⟩ :: limbRanges limbs xs
  | _, _ => []

def littleEndianTerm : List Term → Term
  | [] => 0
  | byte :: rest => byte + 256 * littleEndianTerm rest

def ByteOrder.term : ByteOrder → List Term → Term
  | .little, bytes => littleEndianTerm bytes
  | .big, bytes => littleEndianTerm bytes.reverse

def bitRange (x : Term) : Condition Term := ⟨x, .range 0 1⟩

/-- The one cell of a word. -/
def only (x : List Term) : Term := x.headD 0

namespace Layout
variable (F : Layout)

/-- Montgomery's factor can be divided out. It holds for every odd modulus above 1. -/
def usable : Bool := 1 < F.prime && F.unscale * 2 ^ F.montgomeryBits % F.prime = 1

def valid (x : List Term) : List (Condition Term) :=
  limbRanges F.limbs x ++ [⟨sumTerm F.limbs x, .range 0 F.maxSum⟩]

def loose (x : List Term) : List (Condition Term) := limbRanges F.looseLimbs x

/-- Congruent to `Layout.value`. -/
def valueTerm (x : List Term) : Term := sumTerm F.limbs x * .const F.unscale

def congruent (a b : Term) : Condition Term := ⟨a - b, .multiple F.prime⟩

def holds (x : List Term) (n : Term) : List (Condition Term) := F.valid x ++ [F.congruent (F.valueTerm x) n]

def holdsLoosely (x : List Term) (n : Term) : List (Condition Term) :=
  F.loose x ++ [F.congruent (F.valueTerm x) n]

/-- `r` tells whether the prime divides `n`: if `r` is 0 the remainder is positive, and if 1 it is 0. -/
def tellsZero (n r : Term) : List (Condition Term) :=
  let remainder := n.mod F.prime
  [bitRange r, ⟨remainder + r, .range 1 F.prime⟩,
   ⟨remainder + r * .const (F.prime - 1), .range 0 (F.prime - 1)⟩]

/-- `r` tells whether `n` is below the prime: it is the borrow of their difference. -/
def tellsBelow (n r : Term) : List (Condition Term) :=
  let top : Nat := 256 ^ F.byteCount
  [bitRange r, ⟨n - .const F.prime + r * .const top, .range 0 (top - 1)⟩]

end Layout

def Usage.claim (F : Layout) : Usage → Claim :=
  let value := F.valueTerm
  let sum := sumTerm F.limbs
  let unary (takes : List Term → List (Condition Term)) (gives : List Term → Term → List (Condition Term))
      (f : Term → Term) : Claim :=
    ⟨fun x => takes (x 1), fun x y _ => gives (y 0) (f (value (x 1)))⟩
  let binary (takes : List Term → List (Condition Term)) (gives : List Term → Term → List (Condition Term))
      (f : Term → Term → Term) : Claim :=
    ⟨fun x => takes (x 1) ++ takes (x 2), fun x y _ => gives (y 0) (f (value (x 1)) (value (x 2)))⟩
  fun
  | .ordinary .zero => ⟨fun _ => [], fun _ y _ => F.holds (y 0) 0⟩
  | .ordinary .one => ⟨fun _ => [], fun _ y _ => F.holds (y 0) 1⟩
  | .ordinary (.fromBytes order) =>
    ⟨fun _ => [], fun x y r => F.holds (y 0) (order.term (x 1)) ++ F.tellsBelow (order.term (x 1)) r⟩
  | .ordinary (.fromBytesWide order) => ⟨fun _ => [], fun x y _ => F.holds (y 0) (order.term (x 1))⟩
  | .ordinary (.toBytes order) =>
    ⟨fun x => F.valid (x 1), fun x y _ =>
      [⟨order.term (y 0), .range 0 (F.prime - 1)⟩, F.congruent (order.term (y 0)) (value (x 1))]⟩
  | .ordinary .add => binary F.valid F.holds (· + ·)
  | .ordinary .sub => binary F.valid F.holds (· - ·)
  | .ordinary .mul => binary F.valid F.holds (· * ·)
  | .ordinary .neg => unary F.valid F.holds (0 - ·)
  | .ordinary .square => unary F.valid F.holds fun a => a * a
  | .ordinary .relax => unary F.valid F.holdsLoosely fun a => a
  | .ordinary .addLoose => binary F.valid F.holdsLoosely (· + ·)
  | .ordinary .subLoose => binary F.valid F.holdsLoosely (· - ·)
  | .ordinary .negLoose => unary F.valid F.holdsLoosely (0 - ·)
  | .ordinary .carry => unary F.loose F.holds fun a => a
  | .ordinary .mulLoose => binary F.loose F.holds (· * ·)
  | .ordinary .squareLoose => unary F.loose F.holds fun a => a * a
  | .ordinary .mulSmall => ⟨fun x => F.valid (x 1), fun x y _ => F.holds (y 0) (only (x 2) * value (x 1))⟩
  | .ordinary .mulWide => binary F.valid F.wide.holds (· * ·)
  | .ordinary .reduceWide => ⟨fun x => F.wide.valid (x 1), fun x y _ => F.holds (y 0) (F.wide.valueTerm (x 1))⟩
  | .ordinary .half =>
    ⟨fun x => F.valid (x 1), fun x y _ => F.valid (y 0) ++ [F.congruent (2 * value (y 0)) (value (x 1))]⟩
  | .ordinary .equal =>
    ⟨fun x => F.valid (x 0) ++ F.valid (x 1), fun x _ r => F.tellsZero (sum (x 0) - sum (x 1)) r⟩
  | .ordinary .isZero => ⟨fun x => F.valid (x 0), fun x _ r => F.tellsZero (sum (x 0)) r⟩
  | .ordinary .select =>
    ⟨fun x => bitRange (only (x 1)) :: (F.valid (x 2) ++ F.valid (x 3)),
     fun x y _ => F.holds (y 0) (.select (only (x 1)) (value (x 2)) (value (x 3)))⟩
  | .ordinary .swap =>
    ⟨fun x => bitRange (only (x 0)) :: (F.valid (x 1) ++ F.valid (x 2)),
     fun x y _ => F.holds (y 1) (.select (only (x 0)) (value (x 2)) (value (x 1))) ++
       F.holds (y 2) (.select (only (x 0)) (value (x 1)) (value (x 2)))⟩
  | .swapWithItself =>
    ⟨fun x => bitRange (only (x 0)) :: F.valid (x 1), fun x y _ => F.holds (y 1) (value (x 1))⟩

end Limbsmith
