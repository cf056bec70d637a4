/-! A persistent map from numbers. Its recursion is structural, so Lean's kernel can run it. -/
namespace Limbsmith

inductive Trie (α : Type) where
  | empty
  | node (value : Option α) (odd even : Trie α)

namespace Trie
variable {α : Type}

def get : Trie α → Nat → Option α
  | empty, _ => none
  | node value odd even, i =>
    if i = 0 then value else if i % 2 = 1 then odd.get (i / 2) else even.get (i / 2 - 1)

/-- A key too large for the depth loses entries, which can only make a check fail. -/
def setAtDepth (a : α) : Nat → Trie α → Nat → Trie α
  | 0, _, _ => empty
  | depth + 1, empty, i =>
    if i = 0 then node a empty empty
    else if i % 2 = 1 then node none (setAtDepth a depth empty (i / 2)) empty
    else node none empty (setAtDepth a depth empty (i / 2 - 1))
  | depth + 1, node value odd even, i =>
    if i = 0 then node a odd even
    else if i % 2 = 1 then node value (setAtDepth a depth odd (i / 2)) even
    else node value odd (setAtDepth a depth even (i / 2 - 1))

def set (t : Trie α) (i : Nat) (a : α) : Trie α := setAtDepth a 64 t i

end Trie
end Limbsmith
