import Limbsmith.Spec.Crypto.Job
namespace Limbsmith.Crypto.Ghash

inductive Task where

def Task.job : Task → Job := nofun

def Task.summary : Task → String := nofun

end Limbsmith.Crypto.Ghash
