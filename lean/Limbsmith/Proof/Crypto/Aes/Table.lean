import Limbsmith.Check.Crypto.Aes.Table
import Limbsmith.Proof.Trie
/-! A table gives back only what was put in. -/
namespace Limbsmith.Crypto.Aes.Symbolic
variable {α β : Type} [DecidableEq α] [Hashable α] {table : Table α β} {holds : α → β → Prop}

/-- Every entry of a table has a property. -/
def Entries (table : Table α β) (holds : α → β → Prop) : Prop := ∀ key entry, table.get key = some entry → holds key entry

theorem Entries.empty : Entries ({} : Table α β) holds := by simp [Entries, Table.get, Trie.get]

theorem Entries.insert (old : Entries table holds) {key : α} {entry : β} (new : holds key entry) :
    Entries (table.insert key entry) holds := fun other result found => by
  simp only [Table.get, Option.map_eq_some_iff, Option.bind_eq_some_iff] at found
  obtain ⟨pair, ⟨bucket, stored, first⟩, rfl⟩ := found
  rcases Trie.get_set stored with ⟨slot, rfl⟩ | ⟨_, stored⟩
  · rw [List.find?_cons, ← slot] at first
    split at first
    next same => cases first; exact of_decide_eq_true same ▸ new
    refine old other _ (Option.map_eq_some_iff.2 ⟨pair, ?_, rfl⟩)
    revert first
    cases table.buckets.get (Table.slot other) <;> exact id
  · exact old other _ (by simp [Table.get, stored, first])

end Limbsmith.Crypto.Aes.Symbolic
