import Limbsmith.Check.X86
import Limbsmith.Proof.Claim
import Limbsmith.Proof.Walk
/-! From lifted machine code to `Meets`: the calling convention, and the cases for the stack's alignment. -/
namespace Limbsmith.X86
variable {image : Image} {c : Contract} {place : Placement} {s : State} {modulus : Nat} {residue : Int}
  {outcome : Outcome} {attempt : Nat → Int → Except Obstacle Outcome}

/-- `Meets`, for one placement. -/
def MeetsAt (image : Image) (c : Contract) (place : Placement) : Prop :=
  ∃ trace, ∀ s, Entered image c place s → ∃ steps s', run steps s = some s' ∧ Returned image c place s s' ∧ s'.trace = trace

def keptOnEntry (s : State) (loc : Loc) : Int := if loc = .pc then s.mem.read (s.val rsp) 8 else s.val loc

theorem Entered.known (entered : Entered image c place s) (aligned : (modulus : Int) ∣ place .stack + image.stackBytes - residue)
    (ν : Nat → Int) (kept : Loc → Int) : (image.known c modulus residue).Holds ((image.call c).world ν place kept) where
  inside r offset inside := by
    have fits := entered.starts.mapped.fits r
    rw [Call.size_eq] at fits
    cases r <;> simp only [Known.inside, decide_eq_true_eq] at inside <;>
      simp only [Image.known, World.origin, Region.below] at inside fits ⊢
    case arg i => by_cases i < c.params.length <;> simp_all <;> omega
    case image => have : (image.call c).frameless.size .image = image.bytes.size := rfl; omega
    case stack => omega
  residue
    | .arg _ => Int.one_dvd _
    | .image => by simpa [Known.residue, Image.known, World.origin, Region.below] using Int.dvd_of_emod_eq_zero entered.aligned.1
    | .stack => aligned
  base base based := (Int.add_zero _).trans (entered.based base based)
  answers := nofun

theorem Entered.convention {word : Nat → Bool → Symbol} (entered : Entered image c place s) (inside : image.entry < image.bytes.size)
    (aligned : (modulus : Int) ∣ place .stack + image.stackBytes - residue) (ν : Nat → Int)
    (words : ∀ i bits secret, c.params[i]? = some (.word bits secret) →
      (word i secret).Holds ((image.call c).world ν place (keptOnEntry s)) (s.val (argument i))) :
    (image.call c).Convention ((image.call c).world ν place (keptOnEntry s)) s (image.known c modulus residue)
      image.entryLocs (image.entryCells c word) := by
  have imageFits : _ ∧ _ + (image.bytes.size : Int) < _ := entered.starts.mapped.fits .image
  have stackFits : _ ∧ place .stack + ((image.stackBytes + (8 + 8 * stackArguments c) : Nat) : Int) < 2 ^ 64 :=
    entered.starts.mapped.fits .stack
  have := entered.pc
  have := entered.stack
  refine ⟨rfl, entered.known aligned .., ?_, List.forall_mem_cons.2 ⟨?_, List.forall_mem_map.2 fun k mem => ?_⟩⟩
  · simp only [Image.entryLocs, List.forall_mem_cons, List.forall_mem_map]
    refine ⟨?_, ?_, ⟨rfl, entered.guard⟩, fun n mem => ⟨rfl, entered.registers n (by grind [savedRegisters])⟩⟩
    · cases based : image.base
      · simp only [Option.elim, Symbol.Holds, World.origin, Region.below]; omega
      · have := entered.based _ based
        simp only [Option.elim, Symbol.Holds]; omega
    · simp only [Symbol.Holds, World.origin, Region.below, Image.call]; omega
  · refine Cell.stored_holds (mem := s.mem) (origin := place .stack + image.stackBytes)
      ⟨by simp [keptOnEntry, entered.stack], s.mem.read_range _ 8⟩ fun k _ _ => if_pos ⟨nofun, by omega, ?_⟩
    simp only [Call.size, Call.frameless, Image.call]
    omega
  · have mem := List.mem_range.1 mem
    refine Cell.stored_holds (mem := s.mem) (origin := place .stack + image.stackBytes) ?_
      fun k _ _ => if_pos ⟨nofun, by omega, ?_⟩
    · rw [← entered.stack, entered.stacked k mem]
      exact Call.Starts.argument (w := (image.call c).world ν place _) entered.starts _ (words _)
    · simp only [Call.size, Call.frameless, Image.call]
      omega

theorem Entered.returned {walk : Walk} {ν : Nat → Int} {s' : State} (entered : Entered image c place s)
    (pc : walk.lifted.bank.read .pc = .kept .pc) (restored : walk.restored = .ok ()) (ends : (image.call c).Ends c place s s')
    (last : Describes (image.call c) ((image.call c).world ν place (keptOnEntry s)) s.mem walk.lifted s') :
    Returned image c place s s' := by
  obtain ⟨stack, saved⟩ := Walk.restored_sound restored
  refine ⟨ends, (pc ▸ last.bank.read .pc).1, ?_, fun n mem => (saved n mem ▸ last.bank.read (.reg n)).1⟩
  have fits : _ ∧ place .stack + ((image.stackBytes + (8 + 8 * stackArguments c) : Nat) : Int) < 2 ^ 64 :=
    entered.starts.mapped.fits .stack
  have top := stack ▸ last.bank.read rsp
  have := entered.stack
  simp only [Symbol.Holds, World.origin, Region.below, Image.call] at top
  omega

theorem Outcome.merge_sound {a b : Outcome} (found : a.merge b = .ok outcome) :
    a.problem = outcome.problem ∧ b.problem = outcome.problem ∧ outcome.stackBytes = max a.stackBytes b.stackBytes := by
  obtain ⟨⟨⟨_, _⟩, _, _⟩, _⟩ := a
  obtain ⟨⟨⟨_, _⟩, _, _⟩, _⟩ := b
  simp only [merge] at found
  split at found <;> cases found
  simp_all

/-- Whatever the origin of the stack, one of the attempts was for it. -/
theorem byResidue_sound {splits : Nat} {origin : Int} (found : byResidue attempt splits modulus residue = .ok outcome)
    (aligned : (modulus : Int) ∣ origin - residue) :
    ∃ modulus residue case, attempt modulus residue = .ok case ∧ (modulus : Int) ∣ origin - residue ∧
      case.problem = outcome.problem ∧ case.stackBytes ≤ outcome.stackBytes := by
  induction splits generalizing modulus residue outcome with
  | zero => exact ⟨_, _, _, found, aligned, rfl, Nat.le_refl _⟩
  | succ splits ih =>
    rw [byResidue] at found
    split at found
    case h_2 => exact ⟨_, _, _, found, aligned, rfl, Nat.le_refl _⟩
    simp only [bind_eq_ok] at found
    obtain ⟨_, even, _, odd, merged⟩ := found
    obtain ⟨first, second, deepest⟩ := Outcome.merge_sound merged
    obtain ⟨t, ht⟩ := aligned
    obtain ⟨half, rfl | rfl⟩ : ∃ half, t = 2 * half ∨ t = 2 * half + 1 := ⟨t / 2, by omega⟩
    · obtain ⟨_, _, _, found, aligned, same, _⟩ := ih even ⟨half, by grind⟩
      exact ⟨_, _, _, found, aligned, same.trans first, by omega⟩
    · obtain ⟨_, _, _, found, aligned, same, _⟩ := ih odd ⟨half, by grind⟩
      exact ⟨_, _, _, found, aligned, same.trans second, by omega⟩

theorem Image.everyAlignment_sound (found : image.everyAlignment attempt = .ok outcome)
    (each : image.entry < image.bytes.size → ∀ modulus residue case place, attempt modulus residue = .ok case →
      (modulus : Int) ∣ place .stack + image.stackBytes - residue → case.problem = outcome.problem →
      case.stackBytes ≤ outcome.stackBytes → MeetsAt image c place) : Meets image c := by
  unfold everyAlignment at found
  iterate 2 split at found; · contradiction
  have everywhere place : MeetsAt image c place := by
    by_cases aligned : (image.stackAlignment : Int) ∣ place .stack + image.stackBytes - -8
    · obtain ⟨_, _, _, found, aligned, same, deep⟩ := byResidue_sound found aligned
      exact each (by omega) _ _ _ place found aligned same deep
    · refine ⟨[], fun s entered => absurd ?_ aligned⟩
      simpa [entered.stack] using Int.dvd_of_emod_eq_zero entered.aligned.2
  exact Classical.skolem.1 everywhere

theorem Image.admit_sound {result : Except Obstacle Outcome} {problem : Problem} (found : image.admit result = .ok problem) :
    ∃ outcome, result = .ok outcome ∧ outcome.problem = problem ∧ outcome.stackBytes ≤ image.stackBytes := by
  unfold Image.admit at found
  split at found; · contradiction
  split at found <;> cases found
  exact ⟨_, rfl, rfl, ‹_›⟩

theorem Image.meets_of_settles {image : Image} {c : Contract} {claim : Claim} {problem : Problem}
    (found : image.problem c claim = .ok problem) (settles : problem.Settles claim c.params c) : Meets image c := by
  obtain ⟨outcome, surveyed, rfl, enough⟩ := admit_sound found
  refine everyAlignment_sound surveyed fun inside modulus residue case place found aligned same deep => ?_
  simp only [Image.attempt, conclude, bind_eq_ok] at found
  obtain ⟨⟨hypotheses, σ⟩, started, walk, lifted, _, restored, _, finished, ⟨⟩⟩ := found
  obtain ⟨pc, mirrors⟩ := liftUntilReturn_sound lifted Trie.all_empty
  obtain ⟨trace, sound⟩ := Call.sound started mirrors finished (Nat.le_trans deep enough) (by rwa [← same] at settles) place
  refine ⟨trace, fun s entered => ?_⟩
  obtain ⟨s', ν, ⟨steps, runs⟩, traced, ends, last⟩ :=
    sound s _ entered.starts fun ν feeds => entered.convention inside aligned ν feeds.words
  exact ⟨steps, s', runs, entered.returned pc restored ends last, traced⟩

theorem Image.problem_sound {image : Image} {c : Contract} {claim : Claim} {problem : Problem}
    (found : image.problem c claim = .ok problem) (valid : problem.Valid) (implies : claim.Implies c) :
    Meets image c := meets_of_settles found (valid.settles implies)

end Limbsmith.X86
