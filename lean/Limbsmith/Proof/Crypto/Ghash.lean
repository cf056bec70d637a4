import Limbsmith.Check.Crypto.Ghash
namespace Limbsmith.Crypto.Ghash

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {hints : Hints}
    (accepted : task.check n code hints = .ok ()) : code.Meets (task.job.contract n) := nomatch accepted

end Limbsmith.Crypto.Ghash
