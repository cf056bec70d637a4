import Limbsmith.Check.X86
import Limbsmith.Proof.Claim
/-! Lifting machine code mirrors fetching, decoding and running it. -/
namespace Limbsmith.X86
variable {call : Call} {σ σ' : Lifted}

/-- A decoder that succeeds on some bytes gives the same result when more are there. -/
theorem Decoder.run_mono {α : Type} {d : Decoder α} {few more : Nat → Option UInt8} {position : Nat}
    {result : α × Nat} (h : ∀ k b, few k = some b → more k = some b) (found : d.run few position = some result) :
    d.run more position = some result := by
  induction d generalizing position with
  | done | fail => exact found
  | next rest ih =>
    obtain ⟨b, hb, found⟩ := Option.bind_eq_some_iff.1 found
    exact Option.bind_eq_some_iff.2 ⟨b, h _ b hb, ih _ found⟩

theorem forgetBelowRedZone_sound (found : forgetBelowRedZone σ = .ok σ') : Mirrors call σ σ' Eq := by
  unfold forgetBelowRedZone at found
  repeat' split at found
  all_goals cases found
  · exact .refl fun _ => rfl
  · exact fun _ m => ⟨m, fun _ s h =>
      ⟨s, rfl, h.mapped, h.bank, fun cell mem => h.cells cell (List.mem_filter.1 mem).1, h.trace, h.frame⟩⟩

theorem liftInstruction_sound {offset : Nat} (pc : σ.bank.read .pc = .address .image offset)
    (found : liftInstruction call offset σ = .ok σ') : Mirrors call σ σ' fun s s' => step s = some s' := by
  unfold liftInstruction at found
  split at found
  next instr length decoded =>
    obtain ⟨_, lifted, forgot⟩ := bind_eq_ok.1 found
    have mirrors : Mirrors call σ σ' fun s s' => runAll (instr.cycle length) s = some s' :=
      (liftAll_sound lifted).trans (forgetBelowRedZone_sound forgot) (by simp +contextual)
    refine fun w m => (mirrors w m).imp id fun runs before s h => ?_
    have fetched : decode (fun k => s.mem (s.val .pc + k)) = some (instr, length) := by
      refine Decoder.run_mono (fun k b inImage => ?_) decoded
      obtain ⟨inside, rfl⟩ := Array.getElem?_eq_some_iff.1 inImage
      have here := pc ▸ h.bank.read .pc
      have fits := h.mapped.fits .image
      simp only [Symbol.Holds, Call.size] at here fits
      rw [← h.mapped.loaded _ inside]
      congr 2
      omega
    simpa only [step, fetched, Option.bind_some] using runs before s h
  contradiction

theorem liftUntilReturn_sound {fuel last : Nat} (found : liftUntilReturn call fuel last σ = .ok σ') :
    σ'.bank.read .pc = .kept .pc ∧ Mirrors call σ σ' fun s s' => ∃ steps, run steps s = some s' := by
  fun_induction liftUntilReturn call fuel last σ with
  | case2 _ _ _ returned => cases found; exact ⟨returned, .refl fun _ => ⟨0, rfl⟩⟩
  | case3 _ _ _ _ pc _ lifted ih =>
    exact (ih found).imp id fun rest => (liftInstruction_sound pc lifted).trans rest
      fun _ _ _ first ⟨steps, others⟩ => ⟨steps + 1, by simpa [run, first]⟩
  | case1 | case4 | case5 => contradiction

theorem Image.problem_sound {image : Image} {c : Contract} {claim : Claim} {problem : Problem}
    (found : image.problem c claim = .ok problem) (valid : problem.Valid) (implies : claim.Implies c) :
    Meets image c := by
  unfold Image.problem at found
  split at found; · contradiction
  split at found; · contradiction
  simp only [bind_eq_ok] at found
  obtain ⟨⟨hypotheses, σ⟩, started, σ', lifted, finished⟩ := found
  split at finished; · contradiction
  next stack =>
  split at finished; · contradiction
  next saved =>
  obtain ⟨pc, mirrors⟩ := liftUntilReturn_sound lifted
  refine ⟨by omega, traceAt σ'.trace, fun place s entered => ?_⟩
  have imageFits : _ ∧ _ + (image.bytes.size : Int) < _ := entered.starts.mapped.fits .image
  have stackFits : _ ∧ place .stack + ((image.stackBytes + 8 : Nat) : Int) < 2 ^ 64 :=
    entered.starts.mapped.fits .stack
  have := entered.pc
  have := entered.stack
  let kept loc := if loc = .pc then s.mem.read (s.val rsp) 8 else s.val loc
  have locsHold ν : ∀ entry ∈ image.entryLocs, entry.2.Holds ⟨ν, place, kept⟩ (s.val entry.1) := by
    simp only [entryLocs, List.forall_mem_cons, List.forall_mem_map, Symbol.Holds]
    exact ⟨by omega, by omega, fun n mem => ⟨rfl, entered.registers n (by grind [savedRegisters])⟩⟩
  have cellsHold ν : CellsHold (image.call c) ⟨ν, place, kept⟩ s.mem [(image.returnSlot, .kept .pc)] :=
    List.forall_mem_singleton.2
      ⟨Nat.le_refl _, congrArg (s.mem.read · 8) entered.stack.symm, s.mem.read_range _ 8⟩
  obtain ⟨s', ν, ⟨steps, runs⟩, ends, last⟩ :=
    Call.sound kept started mirrors finished valid implies entered.starts locsHold cellsHold
  refine ⟨steps, s', runs, ⟨ends, (pc ▸ last.bank.read .pc).1, ?_, fun n mem => ?_⟩, last.trace⟩
  · have := Decidable.not_not.1 stack ▸ last.bank.read rsp
    simp only [Symbol.Holds] at this
    omega
  · have restored : σ'.bank.read (.reg n) = .kept (.reg n) := Decidable.not_not.1 fun h => saved ⟨n, mem, h⟩
    exact (restored ▸ last.bank.read (.reg n)).1

end Limbsmith.X86
