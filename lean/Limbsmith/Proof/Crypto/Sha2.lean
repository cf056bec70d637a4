import Limbsmith.Check.Crypto.Sha2
namespace Limbsmith.Crypto.Sha2

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {hints : Hints}
    (accepted : task.check n code hints = .ok ()) : code.Meets (task.job.contract n) := nomatch accepted

end Limbsmith.Crypto.Sha2
