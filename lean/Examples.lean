import Examples.Curves
import Examples.Edwards
import Examples.Montgomery
import Examples.Programs
import Examples.Routines
import Examples.Weierstrass
import Limbsmith
/-! # No theorem is empty

A negation modulo 3329, as bytes and as a kernel. Lean's kernel runs the checker on each, and each comes
with a state that meets the theorem's precondition: a call in place on the element 5. -/
namespace Limbsmith.Examples

/-- One limb, at most the prime itself. -/
def layout : Layout := { prime := 3329, limbs := [⟨0, 3329⟩], maxSum := 3329, montgomeryBits := 0 }

def negation : Contract := (Usage.ordinary .neg).contract layout

/-- All proofs go the same way. Node `x` is the input, the node after `const` is `3329 - x`, the nodes in `truncations`
reduce that modulo 2^64, which changes nothing, and those in `goal` build the congruence. -/
def certificate (truncations goal : List Nat) (x : Nat := 1) (const : Nat := 2) : Certificate :=
  let trivial : Reason := ⟨1, []⟩
  let fromInputRange : Reason := ⟨1, [(0, -1)]⟩
  .goals
    ([.name x, .infer (.assume 1), .infer (.evaluate const), .infer (.evaluate (const + 1))] ++
      truncations.map (fun n => .infer (.quotient n [] [([], 3329), ([0], -1)] trivial fromInputRange)) ++
      goal.map fun n => .infer (.evaluate n))
    [fromInputRange, fromInputRange, trivial]

def place : Placement
  | .image => 0x1000
  | .arg _ => 0x2000
  | .stack => 0x3000

/-- The element 5 at the address of the arguments, and an image. -/
def stateWith (image : Array UInt8) (val : Loc → Int) : State where
  val := val
  mem a := if a = 0x2000 then 5 else if a < 0x2000 then image.getD (a - 0x1000).toNat 0 else 0
  readable _ := true
  writable a := 0x2000 ≤ a
  noise _ := 0
  trace := []

private theorem isOk {result : Except String Unit} (h : result.isOk) : result = .ok () := by
  cases result
  · contradiction
  · rfl

/-- What all the examples share: memory is laid out for a call in place on a few words. -/
private theorem startsOn (c : Contract) (call : Call) (val : Loc → Int) (words : Fin 3)
    (params : call.params = [.buffer 8 words .output, .buffer 8 words .input])
    (small : call.image.size < 100 ∧ call.stackBytes = 0 ∧ call.callerBytes ≤ 8 ∧ call.apart = [])
    (pointers : val (call.argument 0) = 0x2000 ∧ val (call.argument 1) = 0x2000)
    (pre : c.pre (call.inputs place (stateWith call.image val))) : call.Starts c place (stateWith call.image val) := by
  refine ⟨⟨?fits, fun _ _ _ _ => rfl, ?writable, ?apart, ?loaded⟩, ?passed, pre, rfl⟩
  case fits | writable =>
    rintro ((_ | _ | _) | _ | _) <;> simp [Call.size, Call.writable, params, place, stateWith] <;> omega
  case apart =>
    rintro ((_ | _ | _) | _ | _) ((_ | _ | _) | _ | _) <;>
      simp [Call.size, Call.writable, Call.mayShare, params, place, small.2.2.2] <;> omega
  case loaded =>
    refine fun k inside _ => ⟨?_, by
      rintro ((_ | _ | _) | _ | _) <;> simp [Call.writable, params, place] <;> omega⟩
    simp only [stateWith, place]
    rw [if_neg (by omega), if_pos (by omega), show (0x1000 + k - 0x1000 : Int).toNat = k by omega]
    simp [inside]
  case passed => rintro (_ | _ | _) <;> simp [params, Call.Passed, stateWith, place, pointers]

private theorem starts (call : Call) (val : Loc → Int) (params : call.params = [.buffer 8 1 .output, .buffer 8 1 .input])
    (small : call.image.size < 100 ∧ call.stackBytes = 0 ∧ call.callerBytes ≤ 8 ∧ call.apart = [])
    (pointers : val (call.argument 0) = 0x2000 ∧ val (call.argument 1) = 0x2000) :
    call.Starts negation place (stateWith call.image val) :=
  startsOn negation call val 1 params small pointers <| by
    show layout.Valid (call.inputs place _ 1)
    simp [Call.inputs, params, Call.cells, Memory.read, stateWith, place, Layout.Valid, layout, WithinBounds,
      weightedSum]

/-! ## Machine code -/

def image : X86.Image where
  bytes := #[
    0xb8, 0x01, 0x0d, 0x00, 0x00, -- mov eax, 3329
    0x48, 0x2b, 0x06,             -- sub rax, [rsi]
    0x48, 0x89, 0x07,             -- mov [rdi], rax
    0xc3]                         -- ret
  entry := 0
  stackBytes := 0

def imageCertificate := certificate [14, 24] [25, 26, 27]

theorem image_meets : X86.Meets image negation :=
  checkMachineCode_sound (op := .neg) (certificates := [imageCertificate]) (isOk (by decide +kernel)) _ (.head _)

def entry : State := stateWith image.bytes fun loc =>
  if loc = .pc then 0x1000 else if loc = X86.rsp then 0x3000 else 0x2000

theorem entered : X86.Entered image negation place entry :=
  ⟨starts (image.call negation) _ rfl (by decide) (by decide), rfl, rfl, by decide, by decide, by decide, nofun, nofun⟩

/-- So the theorem applies, and this call returns. -/
example : ∃ steps s', X86.run steps entry = some s' ∧ X86.Returned image negation place entry s' :=
  let ⟨_, meets⟩ := image_meets
  let ⟨steps, s', runs, returned, _⟩ := meets place entry entered
  ⟨steps, s', runs, returned⟩

example : (X86.run 4 entry).map (·.mem.read 0x2000 8) = some 3324 := by decide +kernel

/-- With 3330 for the constant, the same certificate fails. -/
example : !(checkMachineCode layout .neg { image with bytes := image.bytes.set! 1 2 } [imageCertificate]).isOk := by
  decide +kernel

/-! ## Constant time -/

theorem image_constantTime : X86.ConstantTime image negation.params :=
  checkConstantTime_sound (isOk (by decide +kernel))

/-- The same state meets this theorem's precondition. -/
example : X86.Entered image (X86.anyResult negation.params) place entry :=
  let ⟨⟨mapped, passed, _, fresh⟩, pc, stack, registers, guard, aligned, based, stacked⟩ := entered
  ⟨⟨mapped, passed, trivial, fresh⟩, pc, stack, registers, guard, aligned, based, stacked⟩

/-- A jump over the store when the difference is 0 is refused. -/
example : !(checkConstantTime { image with bytes := image.bytes.extract 0 8 ++ #[0x74, 0x03] ++ image.bytes.extract 8 }
    negation.params).isOk := by
  decide +kernel

/-! ## A portable kernel -/

def kernel : Kernel where
  helpers := []
  main := ⟨[], [], [
    .load 0 (.param 1) ⟨0, []⟩,
    .sub (some 1) none (.const 3329) (.word 0) none,
    .store (.param 0) ⟨0, []⟩ (.word 1)]⟩
  result := none

theorem kernel_meets : kernel.Meets negation :=
  checkKernel_sound (op := .neg) (certificates := [certificate [4, 5] [6, 7, 8]]) (isOk (by decide +kernel)) _
    (.head _)

theorem kernel_starts : (Kernel.call negation).Starts negation place (stateWith #[] fun _ => 0x2000) :=
  starts (Kernel.call negation) _ rfl (by decide) (by decide)

/-- fiat-crypto's negation has the same contract, so the same state meets its precondition. -/
theorem fiat_meets : kernel.Meets negation :=
  checkFiatKernel_sound (F := layout) (op := .neg) (certificate := certificate [4, 5] [6, 7, 8])
    (isOk (by decide +kernel))

/-! ## A formula

The same code computes `0 - x`. Its proof is cut at the difference, before that is stored. -/

def formula : Formula := { inputs := [.elements 1], steps := [.const 0, .sub 1 0], outputs := [[2]] }

/-- The cut is minus number 0, which is value 2 of the formula. The output is number 1, the cut. -/
def cuts (difference : Nat) : Formula.Cuts where
  inner := [{ limbs := layout.limbs, maxSum := 3329, held := [[.var difference]], meaning := .var 2
              relation := ⟨[([0], -1)], [2, 1]⟩ }]
  outputs := [⟨.var 1, []⟩]

/-- The second part knows only the range of the cut, which is condition 3. -/
def parts (difference stored : Nat) : List Part :=
  let (trivial, fromCut) : Reason × Reason := (⟨1, []⟩, ⟨1, [(0, 1)]⟩)
  [⟨3, [0, 1], certificate [difference] [stored + 1, stored + 2, stored + 3]⟩,
   ⟨3, [3], .goals [.name difference, .infer (.assume 0), .infer (.quotient stored [] (.var 0) trivial fromCut),
     .infer (.evaluate (stored + 4))] [fromCut, fromCut, trivial]⟩]

theorem formula_image_meets : X86.Meets image (formula.contract (.scalar layout)) :=
  checkFormulaMachineCode_sound (cuts := cuts 14) (parts := parts 14 24) (isOk (by decide +kernel))

theorem formula_kernel_meets : kernel.Meets (formula.contract (.scalar layout)) :=
  checkFormulaKernel_sound (cuts := cuts 4) (parts := parts 4 5) (isOk (by decide +kernel))

/-- A state that suits the negation suits the formula. -/
private theorem formula_starts {call : Call} {s : State} (starts : call.Starts negation place s)
    (one : ∃ limb, call.inputs place s 1 = [limb]) : call.Starts (formula.contract (.scalar layout)) place s := by
  refine { starts with pre := fun source mem => ?_ }
  obtain rfl : source = .element ⟨1, 1, 0⟩ := List.mem_singleton.1 mem
  obtain ⟨limb, one⟩ := one
  have valid : layout.Valid [limb] := one ▸ starts.pre
  intro lane below
  obtain rfl : lane = 0 := Nat.lt_one_iff.1 below
  rwa [Formula.Arrangement.limbs, one]

example : X86.Entered image (formula.contract (.scalar layout)) place entry :=
  let ⟨starts, pc, stack, registers, guard, aligned, based, stacked⟩ := entered
  ⟨formula_starts starts ⟨_, rfl⟩, pc, stack, registers, guard, aligned, based, stacked⟩

example : (Kernel.call (formula.contract (.scalar layout))).Starts (formula.contract (.scalar layout)) place
    (stateWith #[] fun _ => 0x2000) :=
  formula_starts kernel_starts ⟨_, rfl⟩

/-- The same proof fails for `0 + x`. -/
example : !(checkFormula kernel.problem (.scalar layout) { formula with steps := [.const 0, .add 1 0] } (cuts 4)
    (parts 4 5)).isOk := by
  decide +kernel

/-! ## Two lanes

The same formula, on the elements 5 and 0 in one vector. -/

def twoLanes : Formula.Storage := ⟨2, ⟨layout, true⟩, ⟨layout, true⟩⟩

def laneKernel : LaneKernel where
  strides := [0, 0]
  words := 2
  rounds := 1
  steps := [.const 3329, .load ⟨1, [0], 16⟩, .binary .sub 64 0 1, .store ⟨0, [0], 16⟩ 2]
  apart := []

theorem lanes_meet : laneKernel.Meets (formula.contract twoLanes) :=
  checkFormulaLaneKernel_sound (cuts := ⟨[], [⟨[([0], -1)], [2, 1]⟩]⟩)
    (parts := [⟨3, [0, 2], certificate [6, 10] [12, 13, 14] 1 4⟩, ⟨3, [1, 4], certificate [9, 11] [15, 16, 17] 3 7⟩])
    (isOk (by decide +kernel))

theorem lanes_start : (laneKernel.call (formula.contract twoLanes)).Starts (formula.contract twoLanes) place
    (stateWith #[] fun _ => 0x2000) := by
  refine startsOn _ (laneKernel.call _) _ 2 rfl (by decide) (by decide) fun source mem => ?_
  obtain rfl : source = .element ⟨1, 1, 0⟩ := List.mem_singleton.1 mem
  rintro (_ | _ | _) below
  · exact (⟨⟨by decide, trivial⟩, by decide⟩ : layout.Valid [5])
  · exact (⟨⟨by decide, trivial⟩, by decide⟩ : layout.Valid [0])
  · exact absurd below (by simp [twoLanes])

end Limbsmith.Examples
