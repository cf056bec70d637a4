import Limbsmith.Check.Field
import Limbsmith.Spec.Fiat
/-! The contracts of `Spec/Fiat.lean` as ranges and congruences. -/
namespace Limbsmith.Fiat

def unsignedTerm (bits : Nat) : List Term → Term
  | [] => 0
  | word :: rest => word + .const (2 ^ bits : Nat) * unsignedTerm bits rest

def signedTerm (bits : Nat) : List Term → Term
  | [] => 0
  | [top] => top - (top.high (bits - 1)).shift bits
  | word :: rest => word + .const (2 ^ bits : Nat) * signedTerm bits rest

def equal (a b : Term) : Condition Term := ⟨a - b, .range 0 0⟩

/-- Two numbers below `limit` are zero together: each is at most `limit` times the other. -/
def zeroTogether (limit : Nat) (a b : Term) : List (Condition Term) :=
  let bounded (n : Term) : Condition Term := ⟨n, .range 0 (limit * limit : Nat)⟩
  [bounded a, bounded b, bounded (.const limit * a - b), bounded (.const limit * b - a)]

/-- The goals of a division step. Each is a selection by two bits, which a certificate can split on. -/
def divstepGoals (F : Layout) (x y : Nat → List Term) : List (Condition Term) :=
  let bits := 8 * F.wordBytes
  let (d, f, g) := (signedTerm bits (x 5), signedTerm bits (x 6), signedTerm bits (x 7))
  let (v, r) := (F.valueTerm (x 8), F.valueTerm (x 9))
  let odd := g.mod 2
  let positive := (d - 1).high bits + 1
  let cases (even swapped added : Term) : Term := .select odd (.select positive swapped added) even
  [bitRange positive,
   ⟨unsignedTerm bits (y 0) - cases (1 + d) (1 - d) (1 + d), .multiple (2 ^ bits)⟩,
   equal (signedTerm bits (y 1)) (cases f g f),
   ⟨cases g (g - f) (g + f) - 2 * signedTerm bits (y 2), .range 0 1⟩] ++
    F.holds (y 3) (cases (2 * v) (2 * r) (2 * v)) ++ F.holds (y 4) (cases r (r - v) (r + v))

def Operation.claim (F : Layout) : Operation → Claim :=
  let bits := 8 * F.wordBytes
  let sum := sumTerm F.limbs
  let ofField (op : Limbsmith.Operation) := (Usage.ordinary op).claim F
  let below (n : Term) (limit : Nat) : Condition Term := ⟨n, .range 0 (limit - 1)⟩
  let always (goals : (x y : Nat → List Term) → List (Condition Term)) : Claim := ⟨fun _ => [], fun x y _ => goals x y⟩
  fun
  | .mulLoose => ofField .mulLoose
  | .squareLoose => ofField .squareLoose
  | .carry => ofField .carry
  | .addLoose => ofField .addLoose
  | .subLoose => ofField .subLoose
  | .negLoose => ofField .negLoose
  | .relax => ofField .relax
  | .mul => ofField .mul
  | .square => ofField .square
  | .add => ofField .add
  | .sub => ofField .sub
  | .neg => ofField .neg
  | .one => ofField .one
  | .toBytes => ofField (.toBytes .little)
  | .scaleLoose factor => ⟨fun x => F.loose (x 1), fun x y _ => F.holds (y 0) (.const factor * F.valueTerm (x 1))⟩
  | .fromBytes =>
    ⟨fun x => [below (littleEndianTerm (x 1)) (2 ^ (F.prime.log2 + 1))],
     fun x y _ => F.holds (y 0) (littleEndianTerm (x 1))⟩
  | .plainToBytes =>
    ⟨fun x => [below (sum (x 1)) (256 ^ F.byteCount)], fun x y _ => [equal (littleEndianTerm (y 0)) (sum (x 1))]⟩
  | .plainFromBytes => always fun x y => [equal (sum (y 0)) (littleEndianTerm (x 1))]
  | .toMontgomery => always fun x y => F.holds (y 0) (sum (x 1))
  | .fromMontgomery => always fun x y => [below (sum (y 0)) F.prime, F.congruent (sum (y 0)) (F.valueTerm (x 1))]
  | .nonzero =>
    always fun x y => zeroTogether (2 ^ (bits * (F.limbs.length + 1))) (unsignedTerm bits (y 0)) (unsignedTerm bits (x 1))
  | .select =>
    ⟨fun x => [bitRange (only (x 1))], fun x y _ =>
      [equal (unsignedTerm bits (y 0)) (.select (only (x 1)) (unsignedTerm bits (x 3)) (unsignedTerm bits (x 2)))]⟩
  | .modulus => always fun _ y => [equal (signedTerm bits (y 0)) (.const F.prime)]
  | .divstep => ⟨fun x => F.valid (x 8) ++ F.valid (x 9), fun x y _ => divstepGoals F x y⟩
  | .divstepConstant =>
    always fun _ y => F.holds (y 0) (.const (((F.prime + 1) / 2) ^ divstepCount F.prime % F.prime : Nat))
  | .mulWithCarry =>
    ⟨fun x => F.valid (x 2) ++ F.valid (x 3), fun x y _ =>
      equal (unsignedTerm bits (y 1)) 0 :: F.holds (y 0) (F.valueTerm (x 2) * F.valueTerm (x 3))⟩
  | .convert target =>
    ⟨fun x => F.valid (x 1), fun x y _ => equal (sumTerm target (y 0)) (sum (x 1)) :: limbRanges target (y 0)⟩

end Limbsmith.Fiat
