import Limbsmith.Spec.Crypto.Job
namespace Limbsmith.Crypto.Blake2

inductive Task where

def Task.job : Task → Job := nofun

def Task.summary : Task → String := nofun

end Limbsmith.Crypto.Blake2
