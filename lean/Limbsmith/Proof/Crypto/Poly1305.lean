import Limbsmith.Check.Crypto.Poly1305
namespace Limbsmith.Crypto.Poly1305

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {hints : Evidence}
    (accepted : task.check n code hints = .ok ()) : code.Meets (task.job.contract n) := nomatch accepted

end Limbsmith.Crypto.Poly1305
