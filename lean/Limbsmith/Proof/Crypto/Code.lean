import Limbsmith.Check.Crypto.Code
import Limbsmith.Proof.X86
namespace Limbsmith.Crypto
variable {c : Contract} {claim : Claim} {problem : Problem}

theorem sourceProblem_sound {meaning : Option (List Stmt)} (found : sourceProblem meaning c claim = .ok problem)
    (settles : problem.Settles claim c.params c) : SourceMeets meaning c := by
  rw [sourceProblem.eq_def, mapError_eq_ok] at found
  split at found
  next stmts =>
    simp only [bind_eq_ok] at found
    obtain ⟨⟨hypotheses, σ⟩, started, σ', lifted, finished⟩ := found
    split at finished; · contradiction
    obtain ⟨trace, sound⟩ := Classical.skolem.1 <|
      Call.sound (call := sourceCall c) started (liftAll_sound lifted) finished (by omega) settles
    refine ⟨stmts, trace, rfl, fun place s starts => ?_⟩
    obtain ⟨s', _, runs, traced, ends, _⟩ := sound place s s.val starts fun _ _ => ⟨rfl, Known.nothing_holds, nofun, nofun⟩
    exact ⟨s', runs, ends, traced⟩
  contradiction

theorem Code.meets_of_settles {code : Code} (found : code.problem c claim = .ok problem)
    (settles : problem.Settles claim c.params c) : code.Meets c := by
  cases code
  · exact X86.Image.meets_of_settles found settles
  all_goals exact sourceProblem_sound found settles

theorem Code.problem_sound {code : Code} (found : code.problem c claim = .ok problem) (valid : problem.Valid)
    (implies : claim.Implies c) : code.Meets c := meets_of_settles found (valid.settles implies)

end Limbsmith.Crypto
