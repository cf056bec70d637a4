import Limbsmith.Spec.Field
/-! # The contracts of fiat-crypto's functions

Most are those of `Field.lean`, for a layout whose valid elements are fiat-crypto's tight ones, or in
Montgomery form those below the prime. Where a contract here asks less of the caller than fiat-crypto's,
it is because callers are known to pass more. Outputs come first, and a word is a buffer of one cell. -/
namespace Limbsmith.Fiat

inductive Operation where
  | mulLoose | squareLoose | carry | scaleLoose (factor : Nat) | addLoose | subLoose | negLoose | relax
  | mul | square | add | sub | neg | one
  | toBytes | fromBytes | plainToBytes | plainFromBytes
  | toMontgomery | fromMontgomery | nonzero | select
  | modulus | divstep | divstepConstant
  | mulWithCarry | convert (target : List Limb)

/-- The integer in words of `bits` bits, least significant first. -/
def unsigned (bits : Nat) : List Int → Int
  | [] => 0
  | word :: rest => word + (2 ^ bits : Nat) * unsigned bits rest

/-- The same in two's complement. -/
def signed (bits : Nat) : List Int → Int
  | [] => 0
  | [top] => top - top / (2 ^ (bits - 1) : Nat) * (2 ^ bits : Nat)
  | word :: rest => word + (2 ^ bits : Nat) * signed bits rest

/-- How many divsteps a caller runs to invert. No theorem here says that they suffice. -/
def divstepCount (prime : Nat) : Nat :=
  let bits := prime.log2 + 1
  (49 * bits + if bits < 46 then 80 else 57) / 17

/-- One of Bernstein and Yang's division steps, with the coefficients `v` and `r` that an inversion keeps. -/
structure Step where
  (d f g v r : Int)

def Step.next (s : Step) : Step :=
  if s.g % 2 = 0 then ⟨1 + s.d, s.f, s.g / 2, 2 * s.v, s.r⟩
  else if 0 < s.d then ⟨1 - s.d, s.g, (s.g - s.f) / 2, 2 * s.r, s.r - s.v⟩
  else ⟨1 + s.d, s.f, (s.g + s.f) / 2, 2 * s.v, s.r + s.v⟩

def Operation.contract (F : Layout) : Operation → Contract :=
  let bits := 8 * F.wordBytes
  let words := Param.buffer F.wordBytes
  let element := words F.limbs.length
  let bytes := Param.buffer 1 F.byteCount
  let sum := weightedSum F.limbs
  let ofField (op : Limbsmith.Operation) := (Usage.ordinary op).contract F
  let contract (params : List Param) (pre : Values → Prop) (post : Values → Values → Prop) : Contract :=
    { params, returns := false, pre, post := fun x y _ => post x y }
  let anything (_ : Values) := True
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
  | .scaleLoose factor =>
    contract [element .output, element .input] (fun x => F.Loose (x 1))
      fun x y => F.Holds (y 0) (factor * F.value (x 1))
  | .fromBytes =>
    contract [element .output, bytes .input]
      (fun x => 0 ≤ littleEndian (x 1) ∧ littleEndian (x 1) < (2 ^ (F.prime.log2 + 1) : Nat))
      fun x y => F.Holds (y 0) (littleEndian (x 1))
  | .plainToBytes =>
    contract [bytes .output, element .input] (fun x => 0 ≤ sum (x 1) ∧ sum (x 1) < (256 ^ F.byteCount : Nat))
      fun x y => littleEndian (y 0) = sum (x 1)
  | .plainFromBytes =>
    contract [element .output, bytes .input] anything fun x y => sum (y 0) = littleEndian (x 1)
  | .toMontgomery => contract [element .output, element .input] anything fun x y => F.Holds (y 0) (sum (x 1))
  | .fromMontgomery => contract [element .output, element .input] anything fun x y => sum (y 0) = F.value (x 1)
  | .nonzero =>
    contract [words 1 .output, element .input] anything
      fun x y => unsigned bits (y 0) = 0 ↔ unsigned bits (x 1) = 0
  | .select =>
    contract [element .output, .word 32 (secret := true), element .input, element .input] (fun x => IsBit (x 1))
      fun x y => unsigned bits (y 0) = unsigned bits (if x 1 = [1] then x 3 else x 2)
  | .modulus =>
    contract [words (F.limbs.length + 1) .output] anything fun _ y => signed bits (y 0) = F.prime
  | .divstep =>
    let state access := [words 1, words (F.limbs.length + 1), words (F.limbs.length + 1), element, element].map (· access)
    contract (state .output ++ state .input) (fun x => F.Valid (x 8) ∧ F.Valid (x 9)) fun x y =>
      let s := Step.next ⟨signed bits (x 5), signed bits (x 6), signed bits (x 7), F.value (x 8), F.value (x 9)⟩
      ((2 ^ bits : Nat) : Int) ∣ unsigned bits (y 0) - s.d ∧ signed bits (y 1) = s.f ∧ signed bits (y 2) = s.g ∧
        F.Holds (y 3) s.v ∧ F.Holds (y 4) s.r
  | .divstepConstant =>
    contract [element .output] anything
      fun _ y => F.Holds (y 0) (((F.prime + 1) / 2) ^ divstepCount F.prime : Nat)
  | .mulWithCarry =>
    contract [element .output, words 1 .output, element .input, element .input]
      (fun x => F.Valid (x 2) ∧ F.Valid (x 3))
      fun x y => F.Holds (y 0) (F.value (x 2) * F.value (x 3)) ∧ unsigned bits (y 1) = 0
  | .convert target =>
    contract [words target.length .output, element .input] (fun x => F.Valid (x 1))
      fun x y => WithinBounds target (y 0) ∧ weightedSum target (y 0) = sum (x 1)

end Limbsmith.Fiat
