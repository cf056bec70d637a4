import Limbsmith.Check.Symbolic
import Limbsmith.Proof.Bits
import Limbsmith.Proof.Problem
/-! Symbolic evaluation agrees with concrete evaluation.

The values `ν` of the nodes are fixed by the final graph. So each lemma runs backwards for the graph (what
models the larger one models the smaller) and forwards for the symbols. -/
namespace Limbsmith

/-- The concrete meaning of symbols during one call. -/
structure World where
  ν : Nat → Int
  place : Placement
  kept : Loc → Int

def Symbol.Holds (w : World) (v : Int) : Symbol → Prop
  | .const c => v = c
  | .node n => v = w.ν n
  | .address r offset => v = (w.place r + offset) % 2 ^ 64
  | .nearAddress r offset => v % 2 ^ 64 = (w.place r + offset) % 2 ^ 64
  | .kept loc => v = w.kept loc ∧ 0 ≤ v ∧ v < 2 ^ 64
  | .zeroLowByte => v % 256 = 0
  | .lowByte n => v % 256 = w.ν n % 256
  | .unknown => True

/-- `result` extends the graph `g`, and describes `v` provided that `given` holds. -/
def Yields (w : World) (g : Graph) (result : Symbol × Graph) (given : Prop) (v : Int) : Prop :=
  result.2.Models w.ν → g.Models w.ν ∧ (given → result.1.Holds w v)

variable {w : World} {g : Graph} {a b : Symbol} {x y : Int}

theorem Yields.pure {given : Prop} (h : given → a.Holds w x) : Yields w g (a, g) given x := fun m => ⟨m, h⟩

theorem Graph.models_push {ν : Nat → Int} {node : Node} :
    (g.push node).2.Models ν ↔ ν (g.push node).1 = node.eval ν ∧ g.Models ν := List.forall_mem_cons

namespace Symbol

theorem fresh_yields {given : Prop} {n : Node} (h : given → x = n.eval w.ν) : Yields w g (fresh g n) given x :=
  fun m => let ⟨value, m⟩ := Graph.models_push.1 m; ⟨m, fun hg => (h hg).trans value.symm⟩

theorem toNode_sound {n : Nat} {g' : Graph} (h : a.toNode g = some (n, g')) (m : g'.Models w.ν) :
    g.Models w.ν ∧ ∀ x, a.Holds w x → x = w.ν n := by
  cases a <;> cases h
  · have ⟨value, m⟩ := Graph.models_push.1 m
    exact ⟨m, fun _ hx => hx.trans value.symm⟩
  · exact ⟨m, fun _ hx => hx⟩

theorem binary_yields {make : Nat → Nat → Node} (op : Int → Int → Int)
    (h : ∀ i j, (make i j).eval w.ν = op (w.ν i) (w.ν j)) :
    Yields w g (binary make a b g) (a.Holds w x ∧ b.Holds w y) (op x y) := by
  unfold binary
  split
  · exact .pure fun _ => trivial
  next first =>
    split
    · exact fun m => ⟨(toNode_sound first m).1, fun _ => trivial⟩
    next second =>
      intro m
      obtain ⟨m, value⟩ := fresh_yields (given := True) (fun _ => rfl) m
      obtain ⟨m, hb⟩ := toNode_sound second m
      obtain ⟨m, ha⟩ := toNode_sound first m
      exact ⟨m, fun ⟨hx, hy⟩ => by rw [ha x hx, hb y hy, ← h]; exact value trivial⟩

theorem add_yields : Yields w g (add a b g) (a.Holds w x ∧ b.Holds w y) (x + y) := by
  unfold add
  split; · exact .pure (by simp +contextual [*, Holds.eq_1])
  split; · exact .pure (by simp +contextual [*, Holds.eq_1])
  split
  all_goals first
    | exact binary_yields (· + ·) fun _ _ => rfl
    | exact .pure (by simp only [Holds, displaced]; omega)

theorem sub_yields : Yields w g (sub a b g) (a.Holds w x ∧ b.Holds w y) (x - y) := by
  unfold sub
  split; · exact .pure (by simp +contextual [*, Holds.eq_1])
  split
  all_goals first
    | exact binary_yields (· - ·) fun _ _ => rfl
    | exact .pure (by simp only [Holds, displaced]; omega)

theorem mul_yields : Yields w g (mul a b g) (a.Holds w x ∧ b.Holds w y) (x * y) := by
  unfold mul
  split; · exact .pure (by simp +contextual [*, Holds.eq_1])
  split
  · exact .pure (by simp +contextual [Holds])
  · exact .pure (by split <;> simp +contextual [Holds, *])
  · exact binary_yields (· * ·) fun _ _ => rfl

theorem div_yields {d : Nat} : Yields w g (div a d g) (a.Holds w x) (x / d) := by
  unfold div
  split; · exact .pure (by simp [*])
  split
  · exact .pure (by simp +contextual [Holds])
  · exact fresh_yields (by simp +contextual [Holds, Node.eval])
  · exact .pure fun _ => trivial

theorem mod_yields {d : Nat} : Yields w g (mod a d g) (a.Holds w x) (x % d) := by
  cases a <;> simp only [mod] <;> try split
  all_goals try subst d
  all_goals first
    | exact .pure fun _ => trivial
    | exact .pure (by simp only [Holds]; first | omega | simp +contextual)
    | exact fresh_yields (by simp +contextual [Holds, Node.eval])

theorem andConst_yields {mask : Int} : Yields w g (andConst a mask g) (a.Holds w x) (wordAnd x mask) := by
  unfold andConst
  split <;> intro m
  · exact (binary_yields (y := mask) wordAnd (fun _ _ => rfl) m).imp id fun h ha => h ⟨ha, rfl⟩
  next start length isRun =>
    simp only [runOfOnes, Option.ite_none_right_eq_some, Option.some.injEq, Prod.mk.injEq] at isRun
    obtain ⟨⟨shape, fits⟩, hs, hl⟩ := isRun
    rw [hl, hs] at shape
    rw [wordAnd_run shape fits]
    obtain ⟨m, placed⟩ := mul_yields (x := x % (2 ^ 64 : Nat) / (2 ^ start : Nat) % (2 ^ length : Nat)) m
    obtain ⟨m, run⟩ := mod_yields m
    obtain ⟨m, upper⟩ := div_yields m
    obtain ⟨m, word⟩ := mod_yields m
    exact ⟨m, fun ha => placed ⟨run (upper (word ha)), rfl⟩⟩

theorem and_yields : Yields w g (and a b g) (a.Holds w x ∧ b.Holds w y) (wordAnd x y) := by
  unfold and
  split
  · exact .pure (by simp +contextual [Holds])
  · exact fun m => (andConst_yields m).imp id fun h ⟨hx, hy⟩ => by rw [hx, wordAnd_comm]; exact h hy
  · exact fun m => (andConst_yields m).imp id fun h ⟨hx, hy⟩ => by rw [hy]; exact h hx
  · exact binary_yields wordAnd fun _ _ => rfl

end Symbol

theorem Yields.andThen {first second : Symbol × Graph} {given : Prop} (h₁ : Yields w g first given x)
    (h₂ : Yields w first.2 second (first.1.Holds w x) y) : Yields w g second given y := fun m =>
  let ⟨m, h₂⟩ := h₂ m
  (h₁ m).imp id (h₂ ∘ ·)

theorem Yields.andThen₂ {first second third : Symbol × Graph} {given : Prop} {z : Int}
    (h₁ : Yields w g first given x) (h₂ : Yields w first.2 second given y)
    (h₃ : Yields w second.2 third (first.1.Holds w x ∧ second.1.Holds w y) z) : Yields w g third given z := fun m =>
  let ⟨m, h₃⟩ := h₃ m
  let ⟨m, h₂⟩ := h₂ m
  (h₁ m).imp id fun h₁ hg => h₃ ⟨h₁ hg, h₂ hg⟩

theorem Expr.lift_yields {α : Type} {symbols : α → Symbol} (values : α → Int) (e : Expr α) :
    Yields w g (e.lift symbols g) (∀ x, (symbols x).Holds w (values x)) (e.eval values) := by
  induction e generalizing g with
  | const => exact .pure fun _ => rfl
  | var x => exact .pure (· x)
  | add _ _ a b => exact a.andThen₂ b Symbol.add_yields
  | sub _ _ a b => exact a.andThen₂ b Symbol.sub_yields
  | mul _ _ a b => exact a.andThen₂ b Symbol.mul_yields
  | and _ _ a b => exact a.andThen₂ b Symbol.and_yields
  | div _ _ a => exact a.andThen Symbol.div_yields
  | mod _ _ a => exact a.andThen Symbol.mod_yields

end Limbsmith
