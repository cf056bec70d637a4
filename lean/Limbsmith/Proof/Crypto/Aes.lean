import Limbsmith.Check.Crypto.Aes
namespace Limbsmith.Crypto.Aes

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {hints : Hints}
    (accepted : task.check n code hints = .ok ()) : code.Meets (task.job.contract n) := nomatch accepted

end Limbsmith.Crypto.Aes
