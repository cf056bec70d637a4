import Limbsmith.Check.Crypto.Programs
import Limbsmith.Proof.Crypto.Programs.Big
import Limbsmith.Proof.Crypto.Programs.Cofactor
import Limbsmith.Proof.Crypto.Programs.Edwards
import Limbsmith.Proof.Crypto.Programs.Ladder
import Limbsmith.Proof.Crypto.Programs.Weierstrass
import Limbsmith.Proof.Problem
namespace Limbsmith.Crypto.Program

theorem Family.check_sound {family : Family} {goal : family.Goal} {plan : family.Plan} {P : Program (Callee family.Goal)}
    (accepted : family.check goal plan = .ok P) : P.Meets (interface goal) := by
  obtain ⟨_, built, rest⟩ := bind_eq_ok.1 accepted
  obtain ⟨_, checked, ⟨⟩⟩ := bind_eq_ok.1 rest
  refine Correct.meets ?_ checked
  cases family
  · exact Ladder.build_correct built
  · exact Edwards.build_correct built
  · exact Weierstrass.build_correct built
  · exact Big.build_correct built
  · exact Cofactor.build_correct built

end Limbsmith.Crypto.Program
