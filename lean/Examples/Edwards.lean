import Limbsmith.Check.Crypto.Edwards.Curve448
import Limbsmith.Check.Crypto.Edwards.Tables
/-! Inputs that meet the preconditions of the programs on Edwards curves. -/
namespace Limbsmith.Examples.Edwards
open Crypto Crypto.Program Crypto.Program.Edwards Edwards25519

def layout : Layout :=
  { prime := p, limbs := [0, 64, 128, 192].map (⟨·, 2 ^ 64 - 1⟩), maxSum := 2 ^ 256 - 1, montgomeryBits := 0 }

example : (Goal.base layout).contract.pre (valuesOf [[], [5, 0, 0, 0]]) := show (5 : Int) < 2 ^ 255 by decide

example : (Goal.x25519 layout).contract.pre (valuesOf [[], [8, 0, 0, 2 ^ 62]]) := ⟨[9], by decide +kernel⟩

/-- The base point, with F = 2 and G = 3. -/
def point : List Int := encodeRow layout [base.1 * 3, 2, 3, base.2 * 2]

example : (Goal.combination layout).contract.pre
    (valuesOf [[], point ++ point, [8, 1, 128, 0] ++ List.replicate 1020 0, [256]]) := by
  have has : ∀ k < 2, Has layout (pointAt layout (point ++ point) k) [base.1 * 3, 2, 3, base.2 * 2] := by decide +kernel
  refine ⟨fun k inside => ⟨base, by unfold OnCurve base; decide, 2, 3, by decide, by decide, has k inside⟩, fun j _ => ?_,
    256, Nat.le_refl _, rfl⟩
  match j with
  | 0 | 1 | 2 | 3 => decide +kernel
  | j + 4 =>
    simp only [valuesOf, List.getD_cons_succ, List.getD_cons_zero, List.cons_append, List.nil_append]
    rw [List.getD_eq_getElem?_getD, List.getElem?_replicate]
    split <;> split <;> decide

-- A table's entry is refused with any one limb wrong, or if the layout cannot hold it.
#guard let entry := encodeRow layout (stored base)
  entry.length = 12 && Has layout entry (stored base) &&
    (List.range 12).all fun i => !decide (Has layout (entry.modify i (· + 1)) (stored base))
#guard (multiples layout 1 2 1).isOk && !(multiples { layout with maxSum := 2 ^ 200 } 1 2 1).isOk

def layout448 : Layout :=
  { prime := Edwards448.p, limbs := (List.range 7).map (⟨64 * ·, 2 ^ 64 - 1⟩), maxSum := Edwards448.p, montgomeryBits := 0 }

example : (Goal.x448 layout448).contract.pre (valuesOf [[], [4, 0, 0, 0, 0, 0, 2 ^ 63]]) := ⟨[5], by decide +kernel⟩

#guard let values := Edwards448.stored Edwards448.base; let entry := encodeRow layout448 values
  entry.length = 21 && Has layout448 entry values && (List.range 21).all fun i => !decide (Has layout448 (entry.modify i (· + 1)) values)

end Limbsmith.Examples.Edwards
