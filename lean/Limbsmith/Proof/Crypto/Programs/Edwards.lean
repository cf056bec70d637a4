import Limbsmith.Proof.Crypto.Edwards.Comb
import Limbsmith.Proof.Crypto.Edwards.Straus
namespace Limbsmith.Crypto.Program.Edwards
open Edwards25519
open Lean.Grind (IntModule)

theorem build_correct {goal : Goal} {plan : Plan} {P : Program (Callee Goal)} (built : build goal plan = .ok P) :
    P.Correct (interface goal) := by
  unfold build at built
  split at built; · contradiction
  next field =>
  have modulus : goal.layout.prime = goal.prime := Classical.not_not.1 (not_or.1 field).1
  cases goal <;> dsimp only [Goal.layout, Goal.prime] at built modulus
  case x25519 => cases built; exact montgomeryBase_correct modulus
  case combination =>
    obtain ⟨_, table, built⟩ := bind_eq_ok.1 built
    obtain ⟨_, neutral, ⟨⟩⟩ := bind_eq_ok.1 built
    exact straus_correct modulus (multiples_sound modulus table) (completedPoints_sound (field_of modulus) neutral 0 rfl .zero)
  case x448 =>
    split at built; · contradiction
    next window =>
    obtain ⟨_, table, built⟩ := bind_eq_ok.1 built
    obtain ⟨_, neutral, ⟨⟩⟩ := bind_eq_ok.1 built
    have sizes : ∀ w : Nat, w ≤ 8 → 0 < w → let teeth := 447 / (w * 3) + 1
      448 ≤ w * (3 * teeth) ∧ teeth * 2 ^ (w - 1) < 2 ^ 32 ∧ 3 * teeth < 2 ^ 32 := by decide
    have wide : 0 < plan ∧ plan ≤ 8 := ⟨Nat.pos_of_ne_zero (not_or.1 window).1, Nat.le_of_not_lt (not_or.1 window).2⟩
    have ⟨enough, few⟩ := sizes plan wide.2 wide.1
    have field := modulus ▸ Edwards448.ring
    exact comb_correct modulus wide rfl enough few (affine_sound field table) (completedPoints_sound field neutral 0 rfl .zero)
  split at built; · contradiction
  next window =>
  obtain ⟨_, table, built⟩ := bind_eq_ok.1 built
  obtain ⟨_, starts, ⟨⟩⟩ := bind_eq_ok.1 built
  have sizes : ∀ w : Nat, w ≤ 8 → 0 < w → 255 ≤ w * (254 / w + 1) ∧ (254 / w + 1) * 2 ^ (w - 1) < 2 ^ 32 := by decide
  have wide : 0 < plan := Nat.pos_of_ne_zero (not_or.1 window).1
  have ⟨enough, few⟩ := sizes plan (Nat.le_of_not_lt (not_or.1 window).2) wide
  refine fixedBase_correct modulus wide rfl enough few (multiples_sound modulus table) fun
    | 0, _ => completedPoints_sound (field_of modulus) starts 0 rfl ?_
    | 1, _ => completedPoints_sound (field_of modulus) starts 1 rfl ?_
  · rw [show ((0 : Nat) - 1 : Int) = -1 from rfl, IntModule.neg_zsmul, IntModule.one_zsmul]; exact base_is.neg
  · rw [show ((1 : Nat) - 1 : Int) = 0 from rfl, IntModule.zero_zsmul]; exact .zero

end Limbsmith.Crypto.Program.Edwards
