import Limbsmith.Check.Kernel
import Limbsmith.Proof.Claim
namespace Limbsmith

theorem Kernel.problem_sound {k : Kernel} {c : Contract} {claim : Claim} {problem : Problem}
    (found : k.problem c claim = .ok problem) (valid : problem.Valid) (implies : claim.Implies c) : k.Meets c := by
  unfold Kernel.problem at found
  split at found
  next stmts meaning =>
    simp only [bind_eq_ok] at found
    obtain ⟨⟨hypotheses, σ⟩, started, σ', lifted, finished⟩ := found
    refine ⟨stmts, traceAt σ'.trace, meaning, fun place s starts => ?_⟩
    obtain ⟨s', _, runs, ends, last⟩ :=
      Call.sound s.val started (liftAll_sound lifted) finished valid implies starts (by simp) (by simp [CellsHold])
    exact ⟨s', runs, ends, last.trace⟩
  contradiction

end Limbsmith
