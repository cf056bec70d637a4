import Limbsmith.Spec.Crypto.Job
namespace Limbsmith.Crypto.Poly1305

inductive Task where

def Task.job : Task → Job := nofun

def Task.summary : Task → String := nofun

end Limbsmith.Crypto.Poly1305
