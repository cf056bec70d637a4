import Limbsmith.Check.Crypto.Words
namespace Limbsmith.Crypto.Words

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {evidence : Evidence} (accepted : task.check code evidence = .ok ()) :
    code.Meets (task.job.contract n) := nomatch accepted

end Limbsmith.Crypto.Words
