import Limbsmith.Check.Routines.Safety
/-! A well-formed routine is safe, whatever the public count. -/
namespace Limbsmith.Routine
variable {Callee : Type} {F : Layout} {contracts : Callee → Contract} {r : Routine Callee} {n round : Nat}
  {rounds : Count}

private theorem shapeOf_sound {place : Place} {shape : Shape} (inside : round < rounds.value n)
    (h : r.shapeOf rounds place = some shape) : r.shapeAt n (place.slot (rounds.value n) round) = some shape := by
  obtain ⟨var, index⟩ := place
  simp only [shapeOf, shapeAt, Place.slot, Option.bind_eq_some_iff, Option.ite_none_right_eq_some] at h ⊢
  obtain ⟨d, declared, within, same⟩ := h
  refine ⟨d, declared, (if_pos ?_).trans same⟩
  generalize d.length = length at within
  unfold Index.within at within
  split at within <;> simp [Count.value] at * <;> omega

private theorem callIsSafe_sound {c : Contract} {args : List Place} {result : Option Place}
    (inside : round < rounds.value n) (h : r.callIsSafe F rounds c args result) :
    r.Safe F n ⟨c, args.map (·.slot (rounds.value n) round), result.map (·.slot (rounds.value n) round)⟩ := by
  obtain ⟨length, shapes, flag, written⟩ := of_decide_eq_true h
  refine ⟨⟨by simpa using length, ?_⟩, ?_, ?_⟩
  · simp only [List.zip_map_left, List.forall_mem_map]
    intro pair mem
    obtain ⟨shape, known, fits⟩ := Option.map_eq_some_iff.1 (shapes pair mem)
    exact Option.map_eq_some_iff.2 ⟨shape, shapeOf_sound inside known, fits⟩
  · simp only [Option.mem_def, Option.map_eq_some_iff]
    rintro _ ⟨place, mem, rfl⟩
    exact (flag place mem).imp_right (shapeOf_sound inside)
  · have key (slots : List Slot) (h : (slots.map (·.1)).Nodup ∧ ∀ var ∈ slots.map (·.1), var.isWritable) :
        slots.Nodup ∧ ∀ slot ∈ slots, slot.1.isWritable :=
      ⟨.of_map _ (fun _ _ differ same => differ (same ▸ rfl)) h.1, List.forall_mem_map.1 h.2⟩
    refine key _ (cast (congrArg (fun vars : List Var => vars.Nodup ∧ ∀ var ∈ vars, var.isWritable) ?_) written)
    cases result <;> simp [Invocation.written, List.zip_map_left, List.filter_map, Function.comp_def, Place.slot]

mutual
private theorem stmtIsSafe_sound {rounds : Count} {round : Nat} (inside : round < rounds.value n) :
    ∀ stmt, stmtIsSafe F contracts r rounds stmt →
      ∀ call ∈ stmt.calls F contracts n (rounds.value n) round, r.Safe F n call
  | .call .., h | .copy .., h => List.forall_mem_singleton.2 (callIsSafe_sound inside h)
  | .loop _ body, h => List.forall_mem_flatMap.2 fun _ mem => blockIsSafe_sound (List.mem_range.1 mem) body h
  | .comment _, _ => nofun

private theorem blockIsSafe_sound {rounds : Count} {round : Nat} (inside : round < rounds.value n) :
    ∀ body, blockIsSafe F contracts r rounds body →
      ∀ call ∈ blockCalls F contracts n (rounds.value n) round body, r.Safe F n call
  | [], _ => nofun
  | stmt :: rest, h =>
    have h := Bool.and_eq_true_iff.1 h
    List.forall_mem_append.2 ⟨stmtIsSafe_sound inside stmt h.1, blockIsSafe_sound inside rest h.2⟩
end

theorem wellFormed_sound (h : r.wellFormed F contracts) :
    ((r.scratch.map (·.name)).Nodup ∧ (r.tables.map (·.name)).Nodup) ∧
      (∀ table ∈ r.tables, ∀ entry ∈ table.entries, Fits entry (table.shape.param F .input)) ∧
      ∀ call ∈ r.calls F contracts n, r.Safe F n call :=
  have ⟨scratch, tables, fits, safe⟩ := of_decide_eq_true h
  ⟨⟨scratch, tables⟩, fits, blockIsSafe_sound (rounds := .fixed 1) Nat.one_pos _ safe⟩

end Limbsmith.Routine
