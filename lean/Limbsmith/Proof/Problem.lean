import Limbsmith.Check.Problem
/-! What a problem claims. Throughout the proofs, `ν` gives each node its value. -/
namespace Limbsmith

def Node.eval (ν : Nat → Int) : Node → Int
  | .const c => c
  | .add a b => ν a + ν b
  | .sub a b => ν a - ν b
  | .mul a b => ν a * ν b
  | .div a d => ν a / d
  | .mod a d => ν a % d
  | .and a b => wordAnd (ν a) (ν b)
  | .apply f a b => f.eval (ν a) (ν b)

/-- Every node has the value that its operands give it. -/
def Graph.Models (g : Graph) (ν : Nat → Int) : Prop := ∀ entry ∈ g.nodes, ν entry.1 = entry.2.eval ν

def Property.Holds (x : Int) : Property → Prop
  | .range low high => low ≤ x ∧ x ≤ high
  | .multiple m => (m : Int) ∣ x

def AllHold {α : Type} (value : α → Int) (conditions : List (Condition α)) : Prop :=
  ∀ c ∈ conditions, c.property.Holds (value c.subject)

section
variable {α : Type} {value : α → Int} {c : Condition α} {cs ds : List (Condition α)}

@[simp] theorem allHold_nil : AllHold value [] := by simp [AllHold]

@[simp] theorem allHold_cons : AllHold value (c :: cs) ↔ c.property.Holds (value c.subject) ∧ AllHold value cs := by
  simp [AllHold]

@[simp] theorem allHold_append : AllHold value (cs ++ ds) ↔ AllHold value cs ∧ AllHold value ds :=
  List.forall_mem_append
end

def Problem.Valid (p : Problem) : Prop := ∀ ν, p.graph.Models ν → AllHold ν p.hypotheses → AllHold ν p.goals

theorem Node.eval_congr {ν ν' : Nat → Int} {limit : Nat} {node : Node} (h : node.usesOnlyBelow limit)
    (agree : ∀ i < limit, ν' i = ν i) : node.eval ν' = node.eval ν := by
  cases node <;> simp_all [usesOnlyBelow, eval]

private theorem extend {inputs limit : Nat} {nodes : List (Nat × Node)} (h : wellScoped inputs nodes limit)
    (ν₀ : Nat → Int) : ∃ ν : Nat → Int, (∀ i < inputs, ν i = ν₀ i) ∧
      ∀ ν' : Nat → Int, (∀ i < limit, ν' i = ν i) → ∀ entry ∈ nodes, ν' entry.1 = entry.2.eval ν' := by
  induction nodes generalizing limit with
  | nil => exact ⟨ν₀, by simp⟩
  | cons entry rest ih =>
    obtain ⟨n, node⟩ := entry
    simp only [wellScoped, Bool.and_eq_true, decide_eq_true_eq] at h
    obtain ⟨⟨⟨notInput, below⟩, uses⟩, earlier⟩ := h
    obtain ⟨ν, onInputs, models⟩ := ih earlier
    refine ⟨fun i => if i = n then node.eval ν else ν i, by grind, fun ν' agree => ?_⟩
    have agree' : ∀ i < n, ν' i = ν i := by grind
    refine List.forall_mem_cons.2 ⟨?_, models ν' agree'⟩
    simpa [Node.eval_congr uses agree'] using agree n below

/-- A well-scoped graph can be evaluated on any inputs. -/
theorem Graph.exists_model {inputs : Nat} {g : Graph} (h : wellScoped inputs g.nodes g.size) (ν₀ : Nat → Int) :
    ∃ ν, g.Models ν ∧ ∀ i < inputs, ν i = ν₀ i :=
  let ⟨ν, onInputs, models⟩ := extend h ν₀
  ⟨ν, models ν fun _ _ => rfl, onInputs⟩

/-- Takes apart a successful run of two steps. -/
theorem bind_eq_ok {ε α β : Type} {x : Except ε α} {f : α → Except ε β} {b : β} :
    x >>= f = .ok b ↔ ∃ a, x = .ok a ∧ f a = .ok b := by
  cases x <;> simp [bind, Except.bind]

theorem mapError_eq_ok {ε ε' α : Type} {x : Except ε α} {f : ε → ε'} {a : α} :
    x.mapError f = .ok a ↔ x = .ok a := by
  cases x <;> simp [Except.mapError]

end Limbsmith
