import Limbsmith.Proof.Describes
import Limbsmith.Spec.X86.Function
/-! # Machine code as a function

Loads an image and its arguments into one fixed state, and runs it until it stops. The return address holds `hlt`, which
the model does not run. Code that meets a contract stops there, so its outputs are a function of its inputs. -/
namespace Limbsmith.Security
open X86

/-- The stack ends where the image starts, and the arguments follow, 2^32 bytes apart. -/
def placement (image : Image) : Placement
  | .stack => 2 ^ 32 - 8 - image.stackBytes
  | .image => 2 ^ 32
  | .arg i => 2 ^ 32 * (min i 6 + 2 : Nat)

def byteOf (value : Int) (index : Nat) : UInt8 := .ofNat (value / 256 ^ index % 256).toNat

def width (c : Contract) (i : Nat) : Nat := match c.params[i]? with
  | some (.buffer width ..) => width
  | _ => 1

/-- The return address is 2^63. -/
def firstMemory (image : Image) (c : Contract) (x : Values) : Memory := fun address =>
  let offset := (address % 2 ^ 32).toNat
  if address < 2 ^ 32 then byteOf (2 ^ 63) (offset - (2 ^ 32 - 8))
  else if address < 2 ^ 33 then image.bytes.getD offset 0
  else if address < 2 ^ 63 then
    let i := (address / 2 ^ 32 - 2).toNat
    byteOf ((x i).getD (offset / width c i) 0) (offset % width c i)
  else 0xf4

def firstState (image : Image) (c : Contract) (x : Values) : State where
  val
    | .pc => 2 ^ 32 + image.entry
    | .reg 4 => 2 ^ 32 - 8
    | .reg n => placement image (.arg (argumentRegisters.idxOf n))
    | _ => 0
  mem := firstMemory image c x
  readable _ := true
  writable _ := true
  noise _ := 0
  trace := []

def Stops (s last : State) : Prop := ∃ steps, run steps s = some last ∧ step last = none

open Classical in
/-- What the output buffers hold when the machine stops. -/
noncomputable def execute (image : Image) (c : Contract) (x : Values) : Values :=
  if stops : ∃ last, Stops (firstState image c x) last then (image.call c).outputs (placement image) stops.choose else fun _ => []

/-- The image can lie at `placement`, as each of the library's can. -/
structure Loadable (image : Image) : Prop where
  small : image.bytes.size < 2 ^ 32 ∧ image.stackBytes < 2 ^ 31
  aligned : image.alignment ∣ 2 ^ 32 ∧ image.stackAlignment ∣ 2 ^ 32
  movable : image.base = none

/-! ## Proofs -/

/-- Cells that a buffer can hold. -/
def Holds (width count : Nat) (cells : List Int) : Prop := cells.length = count ∧ ∀ cell ∈ cells, 0 ≤ cell ∧ cell < 256 ^ width

/-- There are at most six parameters, all of them small buffers, and `x` has what each input can hold, and nothing else. -/
structure Passes (c : Contract) (x : Values) : Prop where
  few : c.params.length ≤ 6
  each : ∀ i : Nat, match c.params[i]? with
    | some (.buffer width count access) => width * count < 2 ^ 32 ∧ if access = .output then x i = [] else Holds width count (x i)
    | some _ => False
    | none => x i = []

variable {image : Image} {c : Contract} {x : Values}

theorem Loadable.apart (h : Loadable image) (apart : List Nat) : Loadable { image with apart } := ⟨h.small, h.aligned, h.movable⟩

theorem read_byteOf {mem : Memory} : ∀ (bytes : Nat) {address value : Int}, 0 ≤ value → value < 256 ^ bytes →
    (∀ k < bytes, mem (address + k) = byteOf value k) → mem.read address bytes = value
  | 0, _, _, _, _, _ => by simp only [Memory.read]; omega
  | bytes + 1, address, value, _, _, h => by
    have first := h 0 (by omega)
    have rest : mem.read (address + 1) bytes = value / 256 := read_byteOf bytes (by omega) (by omega) fun k _ => by
      have := h (k + 1) (by omega)
      rwa [byteOf, Int.pow_succ', ← Int.ediv_ediv_of_nonneg (by decide), Int.natCast_succ, Int.add_comm k, ← Int.add_assoc] at this
    simp only [Int.natCast_zero, Int.add_zero] at first
    simp only [Memory.read, first, rest, byteOf, UInt8.toNat_ofNat', Int.pow_zero]
    omega

theorem firstState_mem : (firstState image c x).mem = firstMemory image c x := by rw [firstState]

theorem firstMemory_argument {i offset : Nat} (few : i < 6) (small : offset < 2 ^ 32) :
    firstMemory image c x (placement image (.arg i) + offset) = byteOf ((x i).getD (offset / width c i) 0) (offset % width c i) := by
  have param : ((placement image (.arg i) + offset) / 2 ^ 32 - 2).toNat = i := by simp only [placement]; omega
  have within : ((placement image (.arg i) + offset) % 2 ^ 32).toNat = offset := by simp only [placement]; omega
  simp only [firstMemory, param, within]
  have : 2 ^ 33 ≤ placement image (.arg i) ∧ placement image (.arg i) < 2 ^ 40 := by simp only [placement]; omega
  rw [if_neg (by omega), if_neg (by omega), if_pos (by omega)]

theorem Passes.inputs (h : Passes c x) : (image.call c).inputs (placement image) (firstState image c x) = x := by
  funext i
  have each := h.each i
  simp only [Call.inputs, Image.call]
  split at each
  next w count access found =>
    simp only [found]
    split <;> simp only [*, if_true, if_false] at each
    · exact each.2.symm
    obtain ⟨small, rfl, range⟩ := each
    have few : i < 6 := Nat.lt_of_lt_of_le (List.getElem?_eq_some_iff.1 found).1 h.few
    refine List.ext_getElem (by simp [Call.cells]) fun j _ within => ?_
    simp only [Call.cells, List.getElem_map, List.getElem_range]
    refine read_byteOf w (range _ (List.getElem_mem _)).1 (range _ (List.getElem_mem _)).2 fun k below => ?_
    have : w * (j + 1) ≤ w * (x i).length := Nat.mul_le_mul_left w within
    rw [Nat.mul_succ] at this
    rw [Int.add_assoc, ← Int.natCast_add, firstState_mem, firstMemory_argument few (by omega)]
    simp only [width, found, Nat.mul_add_div (Nat.zero_lt_of_lt below), Nat.mul_add_mod, Nat.div_eq_of_lt below, Nat.mod_eq_of_lt below]
    simp [within]
  · contradiction
  next found => simp only [found, each]

theorem Passes.size (h : Passes c x) (i : Nat) : (image.call c).writable (.arg i) ≤ (image.call c).size (.arg i) ∧
    (image.call c).size (.arg i) < 2 ^ 32 ∧ (6 ≤ i → (image.call c).size (.arg i) = 0) := by
  have each := h.each i
  have few := h.few
  simp only [Call.size, Call.writable, Image.call]
  grind

theorem Passes.extents (h : Passes c x) (fits : Loadable image) (r : Region) :
    (image.call c).writable r ≤ (image.call c).size r ∧ match r with
      | .stack => (image.call c).size r = image.stackBytes + 8 ∧ image.stackBytes < 2 ^ 31
      | .image => (image.call c).size r < 2 ^ 32 ∧ (image.call c).writable r = 0
      | .arg i => (image.call c).size r < 2 ^ 32 ∧ (6 ≤ i → (image.call c).size r = 0) := by
  have few := h.few
  have := fits.small
  cases r
  · exact h.size _
  all_goals simp [Call.size, Call.writable, Image.call, stackArguments, argumentRegisters] <;> omega

theorem Passes.mapped (h : Passes c x) (fits : Loadable image) : (image.call c).Mapped (placement image) (firstState image c x) where
  fits r := by have := h.extents fits r; cases r <;> simp only [placement] at this ⊢ <;> omega
  readable := by intros; rfl
  writable := by intros; rfl
  apart r other different _ _ _ := .inr <| by
    have first := h.extents fits r
    have second := h.extents fits other
    cases r <;> cases other <;> simp only [placement, ne_eq, Region.arg.injEq, not_true] at first second different ⊢ <;> omega
  loaded k within _ := by
    have within : k < image.bytes.size := within
    have := fits.small
    refine ⟨?_, fun r j _ => ?_⟩
    · have offset : ((2 ^ 32 + k : Int) % 2 ^ 32).toNat = k := by omega
      simp only [firstState, firstMemory, placement, offset]
      rw [if_neg (by omega), if_pos (by omega)]
      simp [Image.call, within]
    · have := h.extents fits r
      cases r <;> simp only [placement] at this ⊢ <;> omega

theorem Passes.entered (h : Passes c x) (fits : Loadable image) (pre : c.pre x) :
    Entered image c (placement image) (firstState image c x) where
  starts := by
    refine ⟨h.mapped fits, fun i param (found : c.params[i]? = _) => ?_, h.inputs.symm ▸ pre, rfl⟩
    have few : i < 6 := Nat.lt_of_lt_of_le (List.getElem?_eq_some_iff.1 found).1 h.few
    have each := found ▸ h.each i
    cases param <;> try contradiction
    obtain rfl | rfl | rfl | rfl | rfl | rfl : i = 0 ∨ i = 1 ∨ i = 2 ∨ i = 3 ∨ i = 4 ∨ i = 5 := by omega
    all_goals rfl
  pc := rfl
  stack := by simp only [firstState, rsp, placement]; omega
  registers n _ := by simp only [firstState, placement]; split <;> first | contradiction | omega
  guard := by simp [firstState]
  aligned := ⟨Int.emod_eq_zero_of_dvd (Int.natCast_dvd_natCast.2 fits.aligned.1), Int.emod_eq_zero_of_dvd (Int.natCast_dvd_natCast.2 fits.aligned.2)⟩
  based := by simp [fits.movable]
  stacked k within := by have := h.few; simp [stackArguments, argumentRegisters] at within; omega

theorem Stops.unique {s first second : State} (h : Stops s first) (other : Stops s second) : first = second := by
  obtain ⟨n, runs, stops⟩ := h
  obtain ⟨m, alsoRuns, alsoStops⟩ := other
  induction n generalizing m s with
  | zero => cases runs; cases m <;> simp_all [run]
  | succ n ih =>
    obtain ⟨next, stepped, runs⟩ := Option.bind_eq_some_iff.1 runs
    cases m
    · simp_all [run]
    · exact ih runs _ (by simpa [run, stepped] using alsoRuns)

/-- Code that meets a contract computes outputs that the contract promises. -/
theorem execute_post (meets : Meets image c) (fits : Loadable image) (h : Passes c x) (pre : c.pre x) :
    (∃ result, c.post x (execute image c x) result) ∧ ∀ i width count access,
      c.params[i]? = some (.buffer width count access) → access ≠ .input → Holds width count (execute image c x i) := by
  obtain ⟨_, meets⟩ := meets
  obtain ⟨steps, last, runs, returned, _⟩ := meets _ _ (h.entered fits pre)
  have pc : last.val .pc = 2 ^ 63 := returned.pc.trans <| read_byteOf 8 (by decide) (by decide) fun k _ => by
    rw [firstState_mem, show (firstState image c x).val rsp = 2 ^ 32 - 8 by simp only [firstState, rsp]]
    have index : ((2 ^ 32 - 8 + k : Int) % 2 ^ 32).toNat - (2 ^ 32 - 8) = k := by omega
    simp only [firstMemory, index]
    rw [if_pos (by omega)]
  have halt (k : Nat) : last.mem (2 ^ 63 + k) = 0xf4 := by
    rw [returned.ends.frame _ fun r j _ => by have := h.extents fits r; cases r <;> simp only [placement] at this ⊢ <;> omega]
    simp only [firstState, firstMemory]
    rw [if_neg (by omega), if_neg (by omega), if_neg (by omega)]
  have undefined : decode (fun _ => some 0xf4) = none := Option.isNone_iff_eq_none.1 (by decide +kernel)
  have stops : Stops (firstState image c x) last := ⟨steps, runs, by simp only [step, pc, halt, undefined, Option.bind_none]⟩
  have some : ∃ last, Stops (firstState image c x) last := ⟨_, stops⟩
  rw [execute, dif_pos some, some.choose_spec.unique stops]
  refine ⟨⟨_, h.inputs ▸ returned.ends.post⟩, fun i width count access found written => ?_⟩
  simp only [Call.outputs, Image.call, found, if_neg written]
  exact ⟨by simp [Call.cells], List.forall_mem_map.2 fun _ _ => by simpa using last.mem.read_range _ width⟩

end Limbsmith.Security
