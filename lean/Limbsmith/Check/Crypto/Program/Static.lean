import Limbsmith.Spec.Crypto.Program
/-! The part of a program's safety that is checked when it is built, and so is left out of its proof: all that is said of
declarations, the sizes of arguments where those are literals, and their places where those are too. -/
namespace Limbsmith.Crypto.Program

instance (o : Public.Op) (a b : Nat) : Decidable (o.Safe a b) := by cases o <;> unfold Public.Op.Safe <;> infer_instance

instance Public.decideSafe (σ : Scope) : (e : Public) → Decidable (e.Safe σ)
  | .op _ a b => have := decideSafe σ a; have := decideSafe σ b; inferInstanceAs (Decidable (_ ∧ _))
  | .lit _ | .given _ | .counter _ | .var _ => isTrue trivial

instance (σ : Scope) (p : Place) : Decidable (p.InBounds σ) := inferInstanceAs (Decidable (_ ∧ _))
instance (d : Decl) (name : String) : Decidable (d.Touches name) := inferInstanceAs (Decidable (_ ∨ _))
instance (σ : Scope) (p q : Place) : Decidable (p.Apart σ q) := inferInstanceAs (Decidable (_ → _))
instance (σ : Scope) (arg : Arg) (param : Param) : Decidable (arg.Matches σ param) := by
  cases arg <;> unfold Arg.Matches <;> infer_instance
instance (call : Invocation) : Decidable call.Matches := inferInstanceAs (Decidable (_ ∧ _))
instance (call : Invocation) : Decidable call.Placed :=
  have (w : Arg × Nat) (p : Place) : Decidable (∀ r ∈ call.args.zipIdx, ∀ q ∈ r.1.inputs,
    p.Apart call.scope q ∨ call.callee.shares w.2 r.2 ∧ p.index.value call.scope = q.index.value call.scope) := inferInstance
  inferInstanceAs (Decidable (_ ∧ _))
instance (width count : Nat) (cells : List Int) : Decidable (Storable width count cells) := inferInstanceAs (Decidable (_ ∧ _))

def Public.isLiteral : Public → Bool
  | .lit _ => true
  | _ => false

/-- Whether it depends on the parameters alone, and never falls as they grow. -/
def Public.rises : Public → Bool
  | .lit _ | .given _ => true
  | .op .add a b | .op .mul a b | .op .min a b => a.rises && b.rises
  | .op .sub a (.lit _) | .op .div a (.lit _) => a.rises
  | _ => false

def Place.isSized (p : Place) : Bool := p.count.isLiteral && p.array.size.isLiteral

def Place.isFixed (p : Place) : Bool := p.index.isLiteral && p.count.isLiteral && p.array.length.isLiteral

def Invocation.isSized (call : Invocation) : Bool := (call.args.flatMap (·.numbers)).all (·.isLiteral) && call.places.all (·.isSized)

def Invocation.isFixed (call : Invocation) : Bool := (call.args.flatMap (·.numbers)).all (·.isLiteral) && call.places.all (·.isFixed)

variable {Callee : Type} [Callable Callee] (P : Program Callee)

instance (call : Invocation) : Decidable (P.Allows call) := inferInstanceAs (Decidable (_ ∧ _))

instance (I : Interface) : Decidable (P.WellFormed I) :=
  have (w r : Decl × Nat) : Decidable (w.1.access ≠ .input → r.1.access = .input → I.shares w.2 r.2 →
    r.1.name ∈ w.1.shares ∧ r.1.size = w.1.size ∧ r.1.width = w.1.width) := inferInstance
  have (table : Table) : Decidable (table.array.access = .input ∧ table.array.length = .lit table.entries.length ∧
    table.array.size = .lit (table.array.size.value { given := [] }) ∧
    ∀ cells ∈ table.entries, Storable table.array.width (table.array.size.value { given := [] }) cells) := inferInstance
  inferInstanceAs (Decidable (_ ∧ _))

def noScope : Scope := { given := [] }

def Accepts (call : Invocation) : Prop :=
  P.Allows call ∧ (call.isSized → call.Matches ∧ ∀ p ∈ call.places, 0 < p.extent call.scope) ∧ (call.isFixed → call.Placed)

instance (call : Invocation) : Decidable (P.Accepts call) := inferInstanceAs (Decidable (_ ∧ _))

def callFaults (call : Invocation) : List String :=
  if P.Accepts call then [] else
    [s!"the call on {call.places.map (·.array.name)} " ++
      if ¬P.Allows call then "names an array that is not declared so, writes an input, or reveals what the program may not"
      else if call.isSized ∧ ¬call.Matches then "does not match the callee's parameters"
      else "is on nothing, leaves an array, or has arguments that overlap"]

mutual
def commandFaults : Command Callee → List String
  | .call callee args result => P.callFaults ⟨noScope, interface callee, args, result⟩
  | .copy dst src => P.callFaults ⟨noScope, copying dst.array.width (dst.extent noScope), [.output dst, .input src], none⟩
  | .fill dst _ => P.callFaults ⟨noScope, filling dst.array.width (dst.extent noScope) 0, [.output dst], none⟩
  | .declassify _ src => if P.reveals ∧ src.array ∈ P.arrays then [] else [s!"{src.array.name} may not be declassified"]
  | .branch _ yes no => blockFaults yes ++ blockFaults no
  | .loop _ _ _ body => blockFaults body
  | .assign .. | .comment _ => []

def blockFaults : List (Command Callee) → List String
  | [] => []
  | command :: rest => commandFaults command ++ blockFaults rest
end

def Bounded (d : Decl) : Prop := d.size.rises ∧ d.length.rises ∧ d.size.Safe { given := P.limits } ∧ d.length.Safe { given := P.limits }

instance (d : Decl) : Decidable (P.Bounded d) := inferInstanceAs (Decidable (_ ∧ _))

def checkStatic (I : Interface) : Except String Unit :=
  if ¬P.WellFormed I then .error "the program's names, limits, tables or overlaps do not fit its interface"
  else if ¬∀ d ∈ P.arrays, P.Bounded d then .error "the size of an array has no bound"
  else match P.blockFaults P.body with
    | [] => .ok ()
    | fault :: _ => .error fault

end Limbsmith.Crypto.Program
