import Limbsmith.Proof.Crypto.Edwards.Points
import Limbsmith.Proof.Crypto.Program.Rules
/-! A rule for the calls that write one point. -/
namespace Limbsmith.Crypto.Program.Edwards
variable {P : Program (Callee Goal)} {g : List Nat} {c v : Names} {s : Store} {Q : Names → Store → Prop}
  {rest : List (Command (Callee Goal))} {callee : Callee Goal} {out : Place} {inputs : List Arg}

theorem writes {R : List Int → Prop}
    (h : Gives ((interface callee).contract (((Arg.output out :: inputs).flatMap (·.numbers)).map (·.value ⟨g, c, v⟩)))
      (valuesOf ((Arg.output out :: inputs).map (·.before ⟨g, c, v⟩ s))) R)
    (next : ∀ t, R (out.cells ⟨g, c, v⟩ t) → Runs P g c rest Q v (s.update t ⟨g, c, v⟩ [out]))
    (placed : Invocation.isFixed ⟨⟨g, c, v⟩, interface callee, .output out :: inputs, none⟩ ∨
      Invocation.Placed ⟨⟨g, c, v⟩, interface callee, .output out :: inputs, none⟩ := by
      program_safe [Callable.interface, Formula.Storage.scalar])
    (matched : Invocation.isSized ⟨⟨g, c, v⟩, interface callee, .output out :: inputs, none⟩ ∨
      Invocation.Matches ⟨⟨g, c, v⟩, interface callee, .output out :: inputs, none⟩ := by exact .inl rfl)
    (only : inputs.flatMap (·.written) = [] := by rfl) : Runs P g c (.call callee (.output out :: inputs) :: rest) Q v s :=
  .call h.1 (fun t r _ post => by rw [List.flatMap_cons, only]; exact next t (h.2 _ r post)) placed matched

theorem lookup_gives {x : Values} {entries size i index : Nat} {f : Nat → List Int} (sizes : ∀ j, (f j).length = size)
    (inside : index < entries) (table : x 1 = cellsAt f i entries) (cell : x 2 = [(index : Int)]) :
    Gives ((Task.words (.lookup entries size 0 false)).job.contract 1) x (· = f (i + index)) :=
  ⟨⟨index, cell, by omega⟩, fun y _ post => by
    show y 0 = _
    rw [post index cell, if_pos (Nat.zero_le _), table, Nat.sub_zero, cellsAt_entry sizes inside]⟩

theorem table_entry (holds : P.Holds g s) {table : Table} (mem : table ∈ P.tables) {j : Nat} {R : List Int → Prop} :
    (∃ entry, table.entries[j]? = some entry ∧ R entry) → R (s table.array.name j)
  | ⟨_, found, meets⟩ => have ⟨inside, same⟩ := List.getElem?_eq_some_iff.1 found; holds.tables table mem j inside ▸ same ▸ meets

theorem entry_length (holds : P.Holds g s) (d : Decl) (j : Nat) (mem : d ∈ P.arrays) :
    (s d.name j).length = d.size.value { given := g } := (holds.fits d mem j).1

theorem patch_same {f g : Nat → List Int} {i : Nat} : patch f g i 1 i = g i := patch_inside (by omega)

/-- What these programs need of `program_simp`. It never has to tell two entries apart, and so is much faster. -/
syntax "point_simp" (" [" Lean.Parser.Tactic.simpLemma,* "]")? (Lean.Parser.Tactic.location)? : tactic

macro_rules
  | `(tactic| point_simp $[[$extra,*]]? $[$location]?) => `(tactic|
    simp -failIfUnchanged only [Store.update, Store.setAll, Store.set, patch_same, cellsAt_one, Place.cells, Arg.before, Arg.after,
      Arg.written, valuesOf_zero, valuesOf_succ, Public.value, Public.value_ofNat, Public.add_eq, Public.sub_eq, Public.mul_eq,
      Public.div_eq, Public.mod_eq, Public.Op.apply, Names.set, Test.holds, List.map_cons, List.map_nil, List.flatMap_cons,
      List.flatMap_nil, List.cons_append, List.nil_append, List.append_nil, String.reduceEq, Nat.zero_add, ↓reduceIte,
      decide_eq_true_eq, and_true, true_and, $(extra.getD ⟨#[]⟩),*] $[$location]?)

end Limbsmith.Crypto.Program.Edwards
