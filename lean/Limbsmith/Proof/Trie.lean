import Limbsmith.Check.Trie
namespace Limbsmith.Trie
variable {α : Type}

theorem get_setAtDepth {a b : α} {depth : Nat} {t : Trie α} {i j : Nat}
    (h : (setAtDepth a depth t i).get j = some b) : (j = i ∧ b = a) ∨ (j ≠ i ∧ t.get j = some b) := by
  fun_induction setAtDepth a depth t i generalizing j <;> grind [get]

theorem get_set {a b : α} {t : Trie α} {i j : Nat} (h : (t.set i a).get j = some b) :
    (j = i ∧ b = a) ∨ (j ≠ i ∧ t.get j = some b) := get_setAtDepth h

/-- Every entry has a property. -/
def All (P : Nat → α → Prop) (t : Trie α) : Prop := ∀ i a, t.get i = some a → P i a

theorem all_empty {P : Nat → α → Prop} : All P empty := by simp [All, get]

theorem All.set {P : Nat → α → Prop} {t : Trie α} {i : Nat} {a : α} (h : t.All P) (ha : P i a) :
    (t.set i a).All P := by
  intro j b hj
  rcases get_set hj with ⟨rfl, rfl⟩ | ⟨_, hb⟩
  · exact ha
  · exact h j b hb

end Limbsmith.Trie
