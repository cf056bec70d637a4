import Limbsmith.Check.Crypto.Loops
import Limbsmith.Spec.Crypto.Loops
/-! The loops' calls tile the message, and any calls that do so keep the contract. -/
namespace Limbsmith.Crypto

/-- The spans follow each other from block `start` to block `stop`. -/
def Tiles (stop : Nat) : List Span → (start : Nat) → Prop
  | [], start => start = stop
  | span :: rest, start => span.start = start ∧ Tiles stop rest (start + span.size)

theorem Tiles.rounds {stop size done : Nat} : ∀ (rounds : Nat) {rest : List Span}, Tiles stop rest (done + size * rounds) →
    Tiles stop ((List.range rounds).map (fun i => ⟨done + size * i, size⟩) ++ rest) done
  | 0, _, h => h
  | k + 1, rest, h => by
    rw [List.range_succ, List.map_append, List.append_assoc]
    exact Tiles.rounds k ⟨rfl, by rwa [Nat.mul_succ, ← Nat.add_assoc] at h⟩

theorem Loops.calls_tiles {n : Nat} : ∀ {sizes : List Nat} {done : Nat}, sizes.getLast? = some 1 → done ≤ n →
    Tiles n (calls n sizes done) done
  | [size], done, last, within => by
    obtain rfl : size = 1 := by simpa using last
    exact Tiles.rounds _ (show _ = _ by omega)
  | size :: _ :: _, done, last, within =>
    Tiles.rounds _ (calls_tiles (by simpa using last) (by have := Nat.mul_div_le (n - done) size; omega))

theorem Loops.size_mem {n : Nat} {span : Span} : ∀ {sizes : List Nat} {done : Nat}, span ∈ calls n sizes done → span.size ∈ sizes
  | _ :: _, _, mem => by
    rcases List.mem_append.1 mem with mem | mem
    · obtain ⟨_, _, rfl⟩ := List.mem_map.1 mem
      exact List.mem_cons_self
    · exact List.mem_cons_of_mem _ (size_mem mem)

theorem Tiles.le {stop : Nat} : ∀ {spans : List Span} {start : Nat}, Tiles stop spans start → start ≤ stop
  | [], _, h => Nat.le_of_eq h
  | _ :: _, _, h => by have := Tiles.le h.2; omega

theorem Tiles.within {stop : Nat} : ∀ {spans : List Span} {start : Nat}, Tiles stop spans start →
    ∀ span ∈ spans, span.start + span.size ≤ stop
  | [], _, _ => nofun
  | _ :: _, _, h => List.forall_mem_cons.2 ⟨h.1 ▸ h.2.le, h.2.within⟩

namespace Iteration
variable {it : Iteration} {x memory y : Values} {n done size : Nat}

/-- What holds of the memory once the first `done` of `n` blocks are worked through. -/
structure Progress (it : Iteration) (n : Nat) (x : Values) (done : Nat) (memory : Values) : Prop where
  key : memory (it.streams + 1) = x (it.streams + 1)
  length : (memory 1).length = it.block.count * n
  ahead : ∀ param, it.isMessage param → (memory param).drop (it.block.count * done) = (x param).drop (it.block.count * done)
  behind : ∀ key state, it.isKey (x (it.streams + 1)) key → it.isState (x 0) state →
    it.isState (memory 0) (it.stateAfter key state x done) ∧ ∀ output ∈ it.output, (memory 1).take (it.block.count * done) =
      (List.range done).flatMap fun i => output key (it.stateAfter key state x i) (it.blockAt (x 1) i)

theorem Progress.blockAt (h : it.Progress n x done memory) {param i : Nat} (message : it.isMessage param) (within : i < size) :
    it.blockAt (it.arguments ⟨done, size⟩ memory param) i = it.blockAt (x param) (done + i) := by
  have := Nat.mul_le_mul_left it.block.count within
  rw [Nat.mul_succ] at this
  simp only [Iteration.blockAt, arguments, if_pos message, h.ahead param message, List.drop_take, List.take_take, List.drop_drop,
    Nat.mul_add]
  congr 1
  omega

theorem Progress.stateAfter (h : it.Progress n x done memory) (key : it.Key) (state : it.State) : ∀ i ≤ size,
    it.stateAfter key (it.stateAfter key state x done) (it.arguments ⟨done, size⟩ memory) i = it.stateAfter key state x (done + i)
  | 0, _ => rfl
  | i + 1, within => by
    show it.next _ _ _ = it.next _ _ _
    rw [h.stateAfter key state i (by omega)]
    exact congrArg _ (List.map_congr_left fun _ mem => h.blockAt ⟨by omega, List.mem_range.1 mem⟩ within)

theorem Progress.arguments_key (h : it.Progress n x done memory) :
    it.arguments ⟨done, size⟩ memory (it.streams + 1) = x (it.streams + 1) :=
  (if_neg fun message => Nat.not_succ_le_self _ message.2).trans h.key

theorem arguments_state (span : Span) : it.arguments span memory 0 = memory 0 := if_neg fun message => nomatch message.1

theorem Progress.call (h : it.Progress n x done memory) (streams : 0 < it.streams) (within : done + size ≤ n)
    (post : (it.contract size).post (it.arguments ⟨done, size⟩ memory) y 0)
    (length : it.output.isSome → (y 1).length = it.block.count * size) :
    it.Progress n x (done + size) (it.afterCall ⟨done, size⟩ y memory) := by
  have room := Nat.mul_le_mul_left it.block.count within
  have whole := h.length
  have front (writes : it.output.isSome) :
      ((memory 1).take (it.block.count * done) ++ y 1).length = it.block.count * (done + size) := by
    rw [Nat.mul_add] at room ⊢
    rw [List.length_append, List.length_take, length writes]
    omega
  have written (writes : it.output.isSome) : it.afterCall ⟨done, size⟩ y memory 1 =
      (memory 1).take (it.block.count * done) ++ y 1 ++ (memory 1).drop (it.block.count * (done + size)) := by
    simp [afterCall, writes]
  have kept (param : Nat) (positive : 1 ≤ param) (other : ¬(param = 1 ∧ it.output.isSome)) :
      it.afterCall ⟨done, size⟩ y memory param = memory param := by
    rw [afterCall, if_neg (by omega), if_neg other]
  refine ⟨(kept _ (by omega) (by omega)).trans h.key, ?_, fun param message => ?_, fun key state isKey isState => ?_⟩
  · by_cases writes : it.output.isSome
    · rw [written writes, List.length_append, front writes, List.length_drop]
      omega
    · rwa [kept 1 (by omega) (writes ·.2)]
  · have later := congrArg (List.drop (it.block.count * size)) (h.ahead param message)
    rw [List.drop_drop, List.drop_drop, ← Nat.mul_add] at later
    by_cases changes : param = 1 ∧ it.output.isSome
    · obtain ⟨rfl, writes⟩ := changes
      rwa [written writes, List.drop_left' (front writes)]
    · rwa [kept param message.1 changes]
  · obtain ⟨before, earlier⟩ := h.behind key state isKey isState
    obtain ⟨after, outputs⟩ := post key _ (h.arguments_key ▸ isKey) (by rw [arguments_state]; exact before)
    refine ⟨h.stateAfter key state size (Nat.le_refl _) ▸ after, fun output mem => ?_⟩
    have writes := Option.isSome_of_mem mem
    rw [written writes, List.take_left' (front writes), earlier output mem, outputs output mem, List.range_add,
      List.flatMap_append, List.flatMap_map]
    simp only [List.flatMap_def]
    congr 2
    refine List.map_congr_left fun i mem => ?_
    have within := List.mem_range.1 mem
    rw [h.stateAfter key state i (by omega), h.blockAt ⟨Nat.le_refl _, streams⟩ within]

theorem Progress.reaches (streams : 0 < it.streams) (pre : (it.contract n).pre x) :
    ∀ {spans : List Span} {done : Nat} {memory : Values}, Tiles n spans done → it.Progress n x done memory →
      it.Reaches (fun y => (it.contract n).post x y 0) spans memory
  | [], _, memory, rfl, h => fun key state isKey isState => by
    have := h.behind key state isKey isState
    rwa [← h.length, List.take_length] at this
  | ⟨_, size⟩ :: _, _, memory, ⟨rfl, tiles⟩, h => by
    obtain ⟨⟨key, isKey⟩, state, isState⟩ := id pre
    refine ⟨⟨⟨key, h.arguments_key ▸ isKey⟩, ?_⟩, fun y post length => ?_⟩
    · rw [arguments_state]
      exact ⟨_, (h.behind key state isKey isState).1⟩
    · exact reaches streams pre tiles (h.call streams tiles.le post length)

theorem checkLoops_sound {sizes : List Nat} (accepted : it.checkLoops sizes = .ok ()) (n : Nat) : it.LoopsMeet sizes n := by
  unfold checkLoops at accepted
  iterate 2 split at accepted; · contradiction
  next streams usable =>
  have streams := Nat.pos_of_ne_zero streams
  have tiles := Loops.calls_tiles (n := n) (Decidable.not_not.1 (usable <| .inl ·)) (Nat.zero_le _)
  refine ⟨fun span mem => ⟨Loops.size_mem mem, tiles.within span mem⟩, fun x lengths pre => ?_⟩
  exact Progress.reaches streams pre tiles
    ⟨rfl, lengths 1 ⟨Nat.le_refl _, streams⟩, fun _ _ => rfl, fun _ _ _ isState => ⟨isState, fun _ _ => rfl⟩⟩

end Iteration
end Limbsmith.Crypto
