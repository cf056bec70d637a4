import Limbsmith.Check.Crypto.Blake2
namespace Limbsmith.Crypto.Blake2

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {hints : Hints}
    (accepted : task.check n code hints = .ok ()) : code.Meets (task.job.contract n) := nomatch accepted

end Limbsmith.Crypto.Blake2
