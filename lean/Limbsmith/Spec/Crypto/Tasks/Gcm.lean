import Limbsmith.Spec.Crypto.Job
namespace Limbsmith.Crypto.Gcm

inductive Task where

def Task.job : Task → Job := nofun

def Task.summary : Task → String := nofun

end Limbsmith.Crypto.Gcm
