import Limbsmith.Spec.Fiat
import Limbsmith.Spec.Wording
/-! # The contracts of fiat-crypto's functions in words

No theorem is about this text: audit it against `Fiat.lean`. S(x) is the sum that `Layout.describe` defines, and
an element in a formula is the residue that it stands for. -/
namespace Limbsmith.Fiat

def Operation.describe (F : Layout) : Operation → Description :=
  let says (summary requires ensures : String) : Description :=
    ⟨summary, requires, ensures, "an output may start at the address of an input; no other overlap",
      "the addresses only"⟩
  let constant (summary ensures : String) : Description :=
    ⟨summary, "nothing", ensures, "only one buffer", "the address only"⟩
  let computes (formula requires ensures : String) := says s!"out1 = {formula} (mod p)." requires ensures
  let valid := "arg1 is a valid element"
  let bothValid := "arg1 and arg2 are valid elements"
  let loose := "arg1 is a valid loose element"
  let givesValid := "out1 is a valid element"
  let givesLoose := "out1 is a valid loose element"
  let integer := s!"a little-endian integer of {F.byteCount} bytes"
  fun
  | .mulLoose => computes "arg1 * arg2" "arg1 and arg2 are valid loose elements" givesValid
  | .squareLoose => computes "arg1 * arg1" loose givesValid
  | .carry => computes "arg1" loose givesValid
  | .scaleLoose factor => computes s!"{factor} * arg1" loose givesValid
  | .addLoose => computes "arg1 + arg2" bothValid givesLoose
  | .subLoose => computes "arg1 - arg2" bothValid givesLoose
  | .negLoose => computes "-arg1" valid givesLoose
  | .relax => computes "arg1" valid givesLoose
  | .mul => computes "arg1 * arg2" bothValid givesValid
  | .square => computes "arg1 * arg1" valid givesValid
  | .add => computes "arg1 + arg2" bothValid givesValid
  | .sub => computes "arg1 - arg2" bothValid givesValid
  | .neg => computes "-arg1" valid givesValid
  | .one => constant "out1 = 1." givesValid
  | .toBytes => says s!"out1 = arg1 (mod p), as {integer}." valid "out1 < p"
  | .fromBytes =>
    says s!"out1 = arg1 (mod p), where arg1 is {integer}." s!"arg1 < 2^{F.prime.log2 + 1}" givesValid
  | .plainToBytes =>
    says s!"out1 = S(arg1), as {integer}." s!"S(arg1) < 2^{8 * F.byteCount}" "out1 < p if S(arg1) < p"
  | .plainFromBytes => says s!"S(out1) = arg1, where arg1 is {integer}." "nothing" "S(out1) < p if arg1 < p"
  | .toMontgomery => says "out1 is the element that stands for S(arg1) modulo p." "nothing" givesValid
  | .fromMontgomery => says "S(out1) is the residue that arg1 stands for." "nothing" "S(out1) < p"
  | .nonzero => says "out1 is 0 if every word of arg1 is 0." "nothing" "out1 is not 0 otherwise"
  | .select =>
    { says "out1 = arg2 if arg1 is 0, and arg3 if it is 1." "arg1 is 0 or 1" "the words are copied as they are"
      with publicData := "the addresses only; arg1 is secret" }
  | .modulus => constant "out1 = p, in two's complement." "out1 is positive"
  | .divstep =>
    says
      s!"One division step. The inputs are d, f and g, in two's complement, and the elements v and r. If g is \
        even, the outputs are 1 + d, f, g / 2, 2v and r. If g is odd and d > 0, they are 1 - d, g, (g - f) / 2, \
        2r and r - v. Otherwise they are 1 + d, f, (g + f) / 2, 2v and r + v. Quotients round down, and out1 is \
        taken modulo 2^{8 * F.wordBytes}."
      "arg4 and arg5 are valid elements" "out4 and out5 are valid elements"
  | .divstepConstant => constant s!"out1 = ((p + 1) / 2)^{divstepCount F.prime} (mod p)." givesValid
  | .mulWithCarry => computes "arg1 * arg2" bothValid s!"{givesValid}, and out2 = 0"
  | .convert target =>
    let sum := target.zipIdx.map fun (limb, i) => s!"out1[{i}] * 2^{limb.shift}"
    let bounds := target.zipIdx.map fun (limb, i) => s!"out1[{i}] <= {hex limb.max}"
    says s!"{" + ".intercalate sum} = S(arg1)." valid (", ".intercalate bounds)

end Limbsmith.Fiat
