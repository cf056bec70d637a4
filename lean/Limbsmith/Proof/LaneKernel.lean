import Limbsmith.Check.LaneKernel
import Limbsmith.Proof.Claim
namespace Limbsmith

theorem LaneKernel.problem_sound {k : LaneKernel} {c : Contract} {claim : Claim} {problem : Problem}
    (found : k.problem c claim = .ok problem) (valid : problem.Valid) (implies : claim.Implies c) : k.Meets c := by
  rw [LaneKernel.problem, mapError_eq_ok] at found
  split at found
  next stmts meaning =>
    simp only [bind_eq_ok] at found
    obtain ⟨⟨hypotheses, σ⟩, started, σ', lifted, finished⟩ := found
    split at finished; · contradiction
    obtain ⟨trace, sound⟩ := Classical.skolem.1 <|
      Call.sound (call := k.call c) started (liftAll_sound lifted) finished (by omega) (valid.settles implies)
    refine ⟨stmts, trace, meaning, fun place s starts => ?_⟩
    obtain ⟨s', _, runs, traced, ends, _⟩ := sound place s s.val starts fun _ _ => ⟨rfl, Known.nothing_holds, nofun, nofun⟩
    exact ⟨s', runs, ends, traced⟩
  contradiction

end Limbsmith
