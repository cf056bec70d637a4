import Limbsmith.Check.Trie
/-! A hash table. The checker is linked without `Std`, which has one. -/
namespace Limbsmith.Crypto.Aes.Symbolic

structure Table (α β : Type) where
  buckets : Trie (List (α × β)) := .empty

namespace Table
variable {α β : Type} [DecidableEq α] [Hashable α] (table : Table α β)

def slot (key : α) : Nat := (hash key).toNat % 65521

def get (key : α) : Option β := ((table.buckets.get (slot key)).bind (·.find? (·.1 = key))).map (·.2)

def insert (key : α) (entry : β) : Table α β :=
  let slot := slot key
  ⟨table.buckets.set slot ((key, entry) :: (table.buckets.get slot).getD [])⟩

end Table
end Limbsmith.Crypto.Aes.Symbolic
