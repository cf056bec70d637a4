import Limbsmith.Check.Claim
import Limbsmith.Proof.Lift
/-! From a valid problem to a contract, for any way of running code that the lifter mirrors. -/
namespace Limbsmith
variable {w : World} {call : Call} {s : State} {σ : Lifted} {before : Memory}

/-- The claim assumes no more than the contract requires, and proves no less than it promises. -/
def Claim.Implies (claim : Claim) (c : Contract) : Prop :=
  ∀ (ν : Nat → Int) (x y : Nat → List Term) (r : Term), c.pre (fun i => (x i).map (·.eval ν)) →
    AllHold (·.eval ν) (claim.hypotheses x) ∧
    (AllHold (·.eval ν) (claim.goals x y r) →
      c.post (fun i => (x i).map (·.eval ν)) (fun i => (y i).map (·.eval ν)) (r.eval ν))

/-- Each buffer that is read has its number of cells, and each cell its size. -/
def Fits (params : List Param) (x : Values) : Prop :=
  ∀ p width count access, params[p]? = some (.buffer width count access) → access ≠ .output →
    (x p).length = count ∧ ∀ v ∈ x p, 0 ≤ v ∧ v < (256 ^ width : Nat)

/-- What some conditions are about, and what they say of it. -/
def readings {α : Type} (value : α → Int) (conditions : List (Condition α)) : List (Int × Property) :=
  conditions.map fun c => (value c.subject, c.property)

theorem allHold_iff_of_readings {α β : Type} {u : α → Int} {v : β → Int} {cs : List (Condition α)} {ds : List (Condition β)}
    (same : readings u cs = readings v ds) : AllHold u cs ↔ AllHold v ds := by
  have := congrArg (∀ reading ∈ ·, reading.2.Holds reading.1) same
  simp only [readings, List.forall_mem_map] at this
  exact Iff.of_eq this

/-- The contract follows from what the lifter tells of a problem. The goals need not hold: they may only name nodes. -/
def Problem.Settles (problem : Problem) (claim : Claim) (params : List Param) (c : Contract) : Prop :=
  ∀ (ν : Nat → Int) (x y : Nat → List Term) (r : Term), problem.graph.Models ν →
    (AllHold (·.eval ν) (claim.hypotheses x) → AllHold ν problem.hypotheses) →
    readings ν problem.goals = readings (·.eval ν) (claim.goals x y r) →
    Fits params (fun i => (x i).map (·.eval ν)) → c.pre (fun i => (x i).map (·.eval ν)) →
    c.post (fun i => (x i).map (·.eval ν)) (fun i => (y i).map (·.eval ν)) (r.eval ν)

theorem Problem.Valid.settles {problem : Problem} {claim : Claim} {params : List Param} {c : Contract}
    (valid : problem.Valid) (implies : claim.Implies c) : problem.Settles claim params c :=
  fun ν x y r models hypotheses goals _ pre =>
    have ⟨assumed, promised⟩ := implies ν x y r pre
    promised ((allHold_iff_of_readings goals).1 (valid ν models (hypotheses assumed)))

theorem liftConditions_sound {terms : List (Condition Term)} {nodes : List (Condition Nat)} {g g' : Graph}
    (found : liftConditions terms g = some (nodes, g')) (m : g'.Models w.ν) :
    g.Models w.ν ∧ readings w.ν nodes = readings (·.eval w.ν) terms := by
  induction terms generalizing nodes g with
  | nil => cases found; exact ⟨m, rfl⟩
  | cons c rest ih =>
    simp only [liftConditions, bind, Option.bind_eq_some_iff, Option.some.injEq, Prod.mk.injEq] at found
    obtain ⟨⟨n, _⟩, named, ⟨_, _⟩, others, rfl, rfl⟩ := found
    obtain ⟨m, same⟩ := ih others
    obtain ⟨m, value⟩ := Symbol.toNode_sound named m
    obtain ⟨m, holds⟩ := c.subject.lift_yields w.ν m
    exact ⟨m, List.cons_eq_cons.2 ⟨by simp [value _ (holds Known.nothing_holds fun _ => rfl)], same⟩⟩

theorem Symbol.eval_toTerm {a : Symbol} {t : Term} {v : Int} (found : a.toTerm = some t) (h : a.Holds w v) :
    t.eval w.ν = v := by
  have h := h.whole
  unfold toTerm at found
  generalize a.whole = whole at *
  cases whole <;> cases found <;> exact h.symm

theorem withGraph_sound {α β γ : Type} {f : α → Graph → Except Obstacle (β × Graph)} {ν : Nat → Int} {given : Prop}
    {value : β → γ} {meant : α → γ} {items : List α} {results : List β} {g g' : Graph}
    (each : ∀ a b g g', f a g = .ok (b, g') → g'.Models ν → g.Models ν ∧ (given → value b = meant a))
    (found : withGraph f items g = .ok (results, g')) (m : g'.Models ν) :
    g.Models ν ∧ (given → results.map value = items.map meant) := by
  induction items generalizing results g with
  | nil => cases found; exact ⟨m, fun _ => rfl⟩
  | cons a rest ih =>
    obtain ⟨⟨_, _⟩, first, found⟩ := bind_eq_ok.1 found
    obtain ⟨⟨_, _⟩, others, found⟩ := bind_eq_ok.1 found
    cases found
    obtain ⟨m, others⟩ := ih others
    exact (each _ _ _ _ first m).imp id fun first h => by simp [first h, others h]

namespace Call

/-- What cell `j` of parameter `i` holds on entry. -/
def inputCell (call : Call) (place : Placement) (s : State) (i j : Nat) : Int :=
  match call.params[i]? with
  | some (.buffer width ..) => s.mem.read (place (.arg i) + (width * j : Nat)) width
  | _ => s.val (call.argument i)

abbrev world (call : Call) (ν : Nat → Int) (place : Placement) (kept : Loc → Int) : World :=
  ⟨ν, place, call.stackBytes, kept⟩

def Feeds (call : Call) (s : State) (w : World) : Prop :=
  ∀ i j, j < (call.inputShape i).2 → w.ν (call.inputNode i j) = call.inputCell w.place s i j

theorem lt_of_inputShape {i j : Nat} (h : j < (call.inputShape i).2) : i < call.params.length := by
  grind [inputShape]

theorem mem_inputCells {i j : Nat} : (i, j) ∈ call.inputCells ↔ j < (call.inputShape i).2 := by
  simpa [inputCells] using lt_of_inputShape

theorem exists_feeds {g : Graph} (h : wellScoped call.inputCount g.nodes g.size) (place : Placement)
    (kept : Loc → Int) (s : State) : ∃ ν, g.Models ν ∧ call.Feeds s (call.world ν place kept) := by
  obtain ⟨ν, m, inputs⟩ :=
    g.exists_model h fun n => call.inputCell place s (n % call.params.length) (n / call.params.length)
  refine ⟨ν, m, fun i j cell => (inputs _ ?_).trans ?_⟩
  · have mem := mem_inputCells.2 cell
    unfold inputCount
    generalize call.inputCells = cells at mem
    induction cells <;> grind
  · have below := lt_of_inputShape cell
    simp [inputNode, Nat.add_mul_div_left _ _ (Nat.zero_lt_of_lt below), Nat.mod_eq_of_lt below,
      Nat.div_eq_of_lt below]

theorem Feeds.inputTerms (h : call.Feeds s w) :
    (fun i => (call.inputTerms i).map (·.eval w.ν)) = call.inputs w.place s := by
  funext i
  have h := h i
  simp only [Call.inputTerms, inputs, inputShape, inputCell] at h ⊢
  rcases found : call.params[i]? with _ | ⟨width, count, access⟩ | _ | _ | _ <;> simp only [found] at h ⊢
  case some.buffer => split <;> simp_all [cells, Expr.eval]
  all_goals simp_all [Expr.low, Expr.eval]

theorem Feeds.inputRanges {c : Contract} (h : call.Feeds s w) (starts : call.Starts c w.place s) :
    AllHold (·.eval w.ν) call.inputRanges := by
  refine List.forall_mem_map.2 fun (i, j) mem => ?_
  have cell := mem_inputCells.1 mem
  simp only [Property.Holds, Expr.eval, h i j cell]
  simp only [inputShape, inputCell] at cell ⊢
  rcases found : call.params[i]? with _ | ⟨width, _, _⟩ | _ | _ | _ <;> simp only [found] at cell ⊢
  case some.buffer => have := s.mem.read_range (w.place (.arg i) + (width * j : Nat)) width; omega
  case some.word => have ⟨_, _, _⟩ := starts.passed i _ found; omega
  all_goals omega

theorem Feeds.words (h : call.Feeds s w) (i bits : Nat) (secret : Bool) (found : call.params[i]? = some (.word bits secret)) :
    (Symbol.node (call.frameless.inputNode i 0)).Holds w (s.val (call.argument i)) := by
  simpa [Symbol.Holds, inputShape, inputCell, inputNode, frameless, found, eq_comm] using h i 0

theorem Starts.argument {c : Contract} {word : Nat → Bool → Symbol} (starts : call.Starts c w.place s) (i : Nat)
    (words : ∀ bits secret, call.params[i]? = some (.word bits secret) → (word i secret).Holds w (s.val (call.argument i))) :
    (call.argumentSymbol word i).Holds w (s.val (call.argument i)) := by
  have pointer j : (Symbol.address (.arg j) 0).Holds w (w.place (.arg j)) := by
    have := starts.mapped.fits (.arg j)
    simp only [Symbol.Holds, World.origin, Region.below]
    omega
  unfold argumentSymbol
  split
  next found => exact (starts.passed i _ found : _ = _) ▸ pointer _
  next found => exact (starts.passed i _ found : _ = _) ▸ pointer _
  next found => exact starts.passed i _ found
  next found => exact words _ _ found
  trivial

theorem Feeds.inputMemory (h : call.Feeds s w) : ∀ cell ∈ call.inputMemory, cell.Holds w (call.view w s.mem) := by
  intro entry mem
  obtain ⟨⟨i, j⟩, mem, made⟩ := List.mem_filterMap.1 mem
  have cell := mem_inputCells.1 mem
  simp only at made
  split at made <;> cases made
  next width count _ found =>
    have : width * j + width ≤ width * count := Nat.mul_le_mul_left (n := j + 1) _ (by grind [inputShape])
    refine Cell.stored_holds (mem := s.mem) (origin := w.origin (.arg i)) ?_ fun k _ _ => if_pos ⟨nofun, ?_, ?_⟩
    · simp [Symbol.Holds, h i j cell, inputCell, found, World.origin, Region.below]
    · simp only [Region.below]; omega
    · simp only [size, frameless, found]; omega

/-- What the calling convention says of the state in which a call starts. -/
structure Convention (call : Call) (w : World) (s : State) (known : Known) (locs : List (Loc × Symbol))
    (cells : List Cell) : Prop where
  stack : w.stackBytes = call.stackBytes
  known : known.Holds w
  locs : ∀ entry ∈ locs, entry.2.Holds w (s.val entry.1)
  cells : ∀ cell ∈ cells, cell.Holds w (call.view w s.mem)

variable {c : Contract} {claim : Claim} {known : Known} {locs : List (Loc × Symbol)} {cells : List Cell}
  {hypotheses : List (Condition Nat)}

theorem firstState_sound {graph : Graph} {word : Nat → Bool → Symbol} (starts : call.Starts c w.place s)
    (convention : call.Convention w s known locs cells)
    (words : ∀ i bits secret, call.params[i]? = some (.word bits secret) →
      (word i secret).Holds w (s.val (call.argument i))) :
    Describes call w s.mem (call.frameless.firstState graph known word locs cells) s := by
  refine ⟨convention.stack, starts.mapped, convention.known, ?_, ?_, fun _ _ => rfl⟩
  · refine List.foldrRecOn (motive := (Bank.Holds · w s.val)) _ _ Trie.all_empty fun _ h entry mem => ?_
    refine h.write ?_ fun _ _ => rfl
    rcases List.mem_append.1 mem with mem | mem
    · obtain ⟨i, _, rfl⟩ := List.mem_map.1 mem
      exact starts.argument i (words i)
    · exact convention.locs entry mem
  · exact List.foldrRecOn (motive := (Cells.Hold · w (call.view w s.mem))) _ _ Trie.all_empty fun _ h cell mem =>
      h.write (convention.cells cell mem) fun _ _ => absurd rfl

theorem start_sound (started : call.frameless.start claim known locs cells = .ok (hypotheses, σ))
    (m : σ.graph.Models w.ν) (feeds : call.Feeds s w) (starts : call.Starts c w.place s)
    (convention : call.Convention w s known locs cells) :
    Describes call w s.mem σ s ∧
      (AllHold (·.eval w.ν) (claim.hypotheses call.inputTerms) → AllHold w.ν hypotheses) := by
  unfold start at started
  split at started <;> cases started
  next lifted =>
    exact ⟨firstState_sound starts
      { convention with cells := List.forall_mem_append.2 ⟨convention.cells, feeds.inputMemory⟩ } feeds.words,
      fun h => (allHold_iff_of_readings (liftConditions_sound lifted m).2).2 (allHold_append.2 ⟨feeds.inputRanges starts, h⟩)⟩

theorem outputs_sound {outputs : List (List Term)} {g g' : Graph}
    (found : withGraph (call.outputTerms σ) (List.range call.params.length) g = .ok (outputs, g')) (m : g'.Models w.ν) :
    g.Models w.ν ∧ (Describes call w before σ s →
      (fun i => (outputs.getD i []).map (·.eval w.ν)) = call.outputs w.place s) := by
  refine (withGraph_sound (given := Describes call w before σ s) (value := List.map (·.eval w.ν))
    (meant := call.outputs w.place s) (fun i terms g g' found m => ?_) found m).imp id fun same h => funext fun i => ?_
  · simp only [outputTerms, Call.outputs] at found ⊢
    rcases param : call.params[i]? with _ | ⟨width, _, access⟩ | _ | _ | _ <;> simp only [param] at found ⊢
    case some.buffer =>
      split at found
      · cases found; simp [*]
      rw [if_neg ‹_›]
      refine withGraph_sound (fun j term g g' found m => ?_) found m
      simp only [outputTerm] at found
      split at found <;> cases found
      next defined =>
      refine (Cells.read_yields (mem := s.mem) (origin := w.origin (.arg i)) m).imp id fun holds h => ?_
      simpa [World.origin, Region.below] using Symbol.eval_toTerm defined (holds h.known (h.shows _))
    all_goals cases found; exact ⟨m, fun _ => rfl⟩
  · rw [show (outputs.getD i []).map (·.eval w.ν) = (outputs.map (List.map (·.eval w.ν)))[i]?.getD [] by
      cases found : outputs[i]? <;> simp [found], same h]
    by_cases inside : i < call.params.length <;> simp [inside, Call.outputs]

theorem result_sound {returns : Bool} {r : Term} (h : Describes call w before σ s)
    (found : call.resultTerm returns σ = some r) :
    r.eval w.ν = if returns then s.val call.result % 2 ^ 32 else 0 := by
  cases returns
  · cases found; rfl
  · obtain ⟨t, term, rfl⟩ := Option.map_eq_some_iff.1 found
    simp [Expr.low, Expr.eval, Symbol.eval_toTerm term (h.bank.read _)]

theorem inputs_fit (place : Placement) (s : State) : Fits call.params (call.inputs place s) := by
  intro p width count access found read
  simp only [inputs, found, read, if_false, Call.cells, List.length_map, List.length_range, List.forall_mem_map, true_and]
  intro j _
  simpa using s.mem.read_range (place (.arg p) + (width * j : Nat)) width

/-- The heart of the theorems about contracts. -/
theorem sound {σ' : Lifted} {Reaches : State → State → Prop} {problem : Problem}
    (started : call.frameless.start claim known locs cells = .ok (hypotheses, σ)) (mirrors : Mirrors call σ σ' Reaches)
    (finished : call.frameless.finish claim c.returns hypotheses σ' = .ok problem)
    (deep : σ'.known.depth ≤ call.stackBytes) (settles : problem.Settles claim call.params c) (place : Placement) :
    ∃ trace, ∀ s kept, call.Starts c place s →
      (∀ ν, call.Feeds s (call.world ν place kept) → call.Convention (call.world ν place kept) s known locs cells) →
      ∃ s' ν, Reaches s s' ∧ s'.trace = trace ∧ call.Ends c place s s' ∧
        Describes call (call.world ν place kept) s.mem σ' s' := by
  obtain ⟨events, mirrors⟩ := mirrors
  refine ⟨events fun r => place r + r.below call.stackBytes, fun s kept starts convention => ?_⟩
  obtain ⟨⟨outputs, _⟩, read, finished⟩ := bind_eq_ok.1 finished
  dsimp only at finished
  split at finished; · contradiction
  next r result =>
  split at finished; · contradiction
  next goals graph lifted =>
  split at finished <;> cases finished
  next wellScoped =>
  obtain ⟨ν, final, feeds⟩ := exists_feeds (call := call) wellScoped place kept s
  obtain ⟨m, named⟩ := liftConditions_sound (w := call.world ν place kept) lifted final
  have outputsRight s' := outputs_sound (call := call) (w := call.world ν place kept) (before := s.mem) (s := s') read m
  obtain ⟨⟨m, _⟩, runs⟩ := mirrors (call.world ν place kept) ⟨(outputsRight s).1, deep⟩
  obtain ⟨first, hypothesesHold⟩ := start_sound started m feeds starts (convention ν feeds)
  obtain ⟨s', reaches, trace, last⟩ := runs _ s first
  have inputs := feeds.inputTerms
  have post := settles ν call.inputTerms (outputs.getD · []) r final hypothesesHold named (inputs ▸ inputs_fit place s)
    (inputs ▸ starts.pre)
  rw [inputs, (outputsRight s').2 last, result_sound last result] at post
  exact ⟨s', ν, reaches, by rw [trace, starts.fresh, List.append_nil]; rfl, ⟨post, last.frame⟩, last⟩

end Call
end Limbsmith
