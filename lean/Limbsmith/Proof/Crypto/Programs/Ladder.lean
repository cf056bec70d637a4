import Limbsmith.Check.Crypto.Programs.Ladder
import Limbsmith.Proof.Crypto.Program.Rules
namespace Limbsmith.Crypto.Program.Ladder

theorem build_correct {goal : Goal} {plan : Plan} {P : Program (Callee Goal)} (_ : build goal plan = .ok P) :
    P.Correct (interface goal) := nomatch goal

end Limbsmith.Crypto.Program.Ladder
