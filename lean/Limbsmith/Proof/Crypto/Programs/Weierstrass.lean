import Limbsmith.Check.Crypto.Programs.Weierstrass
import Limbsmith.Proof.Crypto.Program.Rules
namespace Limbsmith.Crypto.Program.Weierstrass

theorem build_correct {goal : Goal} {plan : Plan} {P : Program (Callee Goal)} (_ : build goal plan = .ok P) :
    P.Correct (interface goal) := nomatch goal

end Limbsmith.Crypto.Program.Weierstrass
