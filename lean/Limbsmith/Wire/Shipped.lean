import Limbsmith.Check.Crypto.Edwards.Formulas
import Limbsmith.Check.Crypto.Weierstrass.Formulas
import Limbsmith.Check.Shipped.Complete
import Limbsmith.Check.Shipped.Edwards
import Limbsmith.Check.Shipped.Fp2
import Limbsmith.Check.Shipped.Jacobian
import Limbsmith.Check.Shipped.Montgomery
import Limbsmith.Spec.CurveWording
import Limbsmith.Wire.Format
/-! Names the shipped formulas, and writes them. This is trusted to deliver the formula that a theorem is about, and
to pair it with that theorem's wording. -/
namespace Limbsmith.Wire.Shipped
open Limbsmith.Shipped Curve.Wording

/-- Each formula, after its name and its theorem in words. -/
def curves : List (String × String × Source) := [
  ("ladder_step", ladder, ladderStep),
  ("edwards_add", edwardsSum .any extended, edwardsAdd),
  ("edwards_add_am1", edwardsSum .minusOne extended, edwardsAddAm1),
  ("edwards_add_cached_am1", edwardsSum .minusOne cached, edwardsAddCachedAm1),
  ("edwards_add_mixed", edwardsSum .any precomputed, edwardsAddMixed),
  ("edwards_add_mixed_am1", edwardsSum .minusOne cachedAffine, edwardsAddMixedAm1),
  ("edwards_double", edwardsTwice .any, edwardsDouble),
  ("edwards_double_am1", edwardsTwice .minusOne, edwardsDoubleAm1),
  ("jacobian_add", jacobianSum, jacobianAdd),
  ("jacobian_add_mixed", jacobianMixedSum, jacobianAddMixed),
  ("jacobian_double", jacobianTwice .any, jacobianDouble),
  ("jacobian_double_a0", jacobianTwice .zero, jacobianDoubleA0),
  ("jacobian_double_am3", jacobianTwice .minusThree, jacobianDoubleAm3),
  ("complete_add", completeSum .any, completeAdd),
  ("complete_add_a0", completeSum .zero, completeAddA0),
  ("complete_add_am3", completeSum .minusThree, completeAddAm3),
  ("complete_add_mixed", completeMixedSum .any, completeAddMixed),
  ("complete_add_mixed_a0", completeMixedSum .zero, completeAddMixedA0),
  ("complete_add_mixed_am3", completeMixedSum .minusThree, completeAddMixedAm3),
  ("complete_double", completeTwice .any, completeDouble),
  ("complete_double_a0", completeTwice .zero, completeDoubleA0),
  ("complete_double_am3", completeTwice .minusThree, completeDoubleAm3)]

def fp2 : List (String × String × Source) := [
  ("fp2_zero", "out = 0.", Fp2.zero),
  ("fp2_one", "out = 1.", Fp2.one),
  ("fp2_add", "out = a + b.", Fp2.add),
  ("fp2_sub", "out = a - b.", Fp2.sub),
  ("fp2_neg", "out = -a.", Fp2.neg),
  ("fp2_conjugate", "out = a.c0 - a.c1 * i, the conjugate of a.", Fp2.conjugate),
  ("fp2_mul", "out = a * b.", Fp2.mul),
  ("fp2_square", "out = a * a.", Fp2.square),
  ("fp2_scale", "out = a * k, where k is in the base field.", Fp2.scale),
  ("fp2_norm", "out = a times its conjugate, which is in the base field.", Fp2.norm),
  ("fp2_select", "out = a if cond is 1, and b if it is 0.", Fp2.select)]

/-- Those that the library's programs call. `gen` does not offer them. -/
def library : List (String × String × Source) := [
  ("point_double_a0", "R = 2P, in Jacobian coordinates, if a = 0.", Points.doubleA0),
  ("point_double_am3", "R = 2P, in Jacobian coordinates, if a = -3.", Points.doubleAm3),
  ("point_add_complete_a0", "R = P + Q, in projective coordinates, if a = 0.", Points.addCompleteA0),
  ("point_add_complete_am3", "R = P + Q, in projective coordinates, if a = -3.", Points.addCompleteAm3),
  ("point_add", "R = P + Q, or P - Q if negate is 1, for finite Jacobian points that differ.", Points.add),
  ("point_add_affine", "The same for an affine Q.", Points.addAffine),
  ("point_add_same_z", "R = P + Q for Jacobian points with one Z, and S is P with the Z of R.", Points.addSameZ),
  ("point_lift", "R is the affine P in Jacobian coordinates.", Points.lift),
  ("point_rescale", "R is the affine P with the Z of Q.", Points.rescale),
  ("point_projective", "R is the finite Jacobian P, or -P if negate is 1, in projective coordinates.", Points.projective),
  ("point_correction", "The projective R is infinity if odd is 1, and otherwise -P.", Points.correction),
  ("point_image", "R is P, or -P if negate is 1, with its x times beta.", Points.image),
  ("point_third", "Z is the third coordinate of P.", Points.third),
  ("completed_double", "R = 2P, in completed coordinates.", Completed.double),
  ("completed_add", "R = P + Q, or P - Q if negate is 1, for an addend Q.", Completed.add),
  ("completed_add_stored", "R = P + Q, or P - Q if negate is 1, for a stored addend Q.", Completed.addStored),
  ("completed_addend", "Q is P as an addend.", Completed.addend),
  ("untwisted_double", "R = 2P, in completed coordinates, on a curve with a = 1.", Untwisted.double),
  ("untwisted_add_stored", "R = P + Q, or P - Q if negate is 1, for a stored Q on a curve with a = 1.", Untwisted.addStored)]

def family : Nat → List (String × String × Source)
  | 0 => curves
  | 1 => fp2
  | _ => library

def list (number : Nat) : List (String × String × List String) :=
  (family number).map fun (name, about, source) => (name, about, source.constants)

scoped instance : Write Formula.Kind where
  write out
    | .elements count => out << 0 << count
    | .condition => out << 1

scoped instance : Write Formula.Step where
  write out
    | .const n => out << 0 << n
    | .add a b => out << 1 << a << b
    | .sub a b => out << 2 << a << b
    | .mul a b => out << 3 << a << b
    | .select cond a b => out << 4 << cond << a << b

/-- A formula's inputs, steps and outputs, each after its name. -/
structure Named where
  source : Source
  binding : List (Option Int)

instance : Write Named where
  write out := fun ⟨source, binding⟩ =>
    let f := source.bind binding
    out << ((source.parameters binding).map (·.1)).zip f.inputs << ((source.emit binding).1.map (·.1)).zip f.steps
      << (source.outputs.map (·.1)).zip f.outputs

/-- Formula number `index` of `list`. -/
def formula (number index : Nat) (binding : List (Option Int)) : Except String Named :=
  match (family number)[index]? with
  | some (name, _, source) =>
    if binding.length = source.constants.length then .ok ⟨source, binding⟩
    else .error s!"the constants of {name} are {source.constants}, but {binding.length} were given"
  | none => .error "no such formula is shipped"

end Limbsmith.Wire.Shipped
