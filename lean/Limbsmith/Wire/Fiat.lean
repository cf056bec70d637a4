import Limbsmith.Spec.Fiat
import Limbsmith.Wire.Claims
/-! Reads which of fiat-crypto's functions is to be checked. Trusted, as `Claims.lean` is. -/
namespace Limbsmith.Wire

instance : Read Fiat.Operation where
  read := do match (← read : Nat) with
    | 0 => return .mulLoose
    | 1 => return .squareLoose
    | 2 => return .carry
    | 3 => return .scaleLoose (← read)
    | 4 => return .addLoose
    | 5 => return .subLoose
    | 6 => return .negLoose
    | 7 => return .relax
    | 8 => return .mul
    | 9 => return .square
    | 10 => return .add
    | 11 => return .sub
    | 12 => return .neg
    | 13 => return .one
    | 14 => return .toBytes
    | 15 => return .fromBytes
    | 16 => return .plainToBytes
    | 17 => return .plainFromBytes
    | 18 => return .toMontgomery
    | 19 => return .fromMontgomery
    | 20 => return .nonzero
    | 21 => return .select
    | 22 => return .modulus
    | 23 => return .divstep
    | 24 => return .divstepConstant
    | 25 => return .mulWithCarry
    | 26 => return .convert (← read)
    | _ => failure

end Limbsmith.Wire
