import Limbsmith.Check.Crypto.Programs.Big
import Limbsmith.Proof.Crypto.Program.Rules
/-! The numbers in runs of entries, and the tactics for programs on them. -/
namespace Limbsmith.Crypto.Program.Big
open Crypto.Big (value radix sign Cancels IsProduct Form)
variable {f g : Nat → List Int} {i j m n size : Nat} {cells : List Int} {P : Program (Callee Goal)} {given : List Nat} {s : Store}

/-! ## Words -/

theorem radix_add : radix (m + n) = radix m * radix n := by simp only [radix, Nat.mul_add, Int.pow_add]
theorem radix_pos : 0 < radix n := Int.pow_pos (by decide)
theorem weight_add (m n : Nat) : weight (m + n) = weight m * weight n := by simp only [weight, Nat.mul_add, radix_add]
theorem weight_zero : weight 0 = 1 := rfl
theorem radix_eight : radix 8 = weight 1 := by rw [weight]
theorem radix_sixteen : radix 16 = weight 1 * weight 1 := by rw [← weight_add, weight]
theorem radix_blocks : radix (m * 8) = weight m := by rw [weight, Nat.mul_comm]

theorem digit_range {a b w d : Int} (low : 0 ≤ a ∧ a < w) (high : 0 ≤ b ∧ b < d) : 0 ≤ a + w * b ∧ a + w * b < w * d := by
  have := Int.mul_nonneg (a := w) (by omega) high.1
  have := Int.mul_le_mul_of_nonneg_left (c := w) (show b + 1 ≤ d by omega) (by omega)
  rw [Int.mul_add] at this
  omega

/-- A number has one pair of digits. -/
theorem digits_eq {x y c d w : Int} (hx : 0 ≤ x ∧ x < w) (hy : 0 ≤ y ∧ y < w) (same : x + w * c = y + w * d) : x = y ∧ c = d := by
  have left := (Int.ediv_emod_unique (by omega)).2 ⟨same, hx⟩
  have right := (Int.ediv_emod_unique (q := d) (by omega)).2 ⟨rfl, hy⟩
  exact ⟨left.2.symm.trans right.2, left.1.symm.trans right.1⟩

theorem value_single {x : Int} : value [x] = x := by simp [value, Crypto.Big.number]

theorem value_append (a b : List Int) : value (a ++ b) = value a + radix a.length * value b := by
  induction a with
  | nil => simp [value, Crypto.Big.number, radix]
  | cons x a ih =>
    have : radix 1 = 2 ^ 64 := rfl
    simp only [value] at ih
    simp only [List.cons_append, value, Crypto.Big.number, ih, List.length_cons, radix_add, this]
    grind

theorem value_range (h : Storable 8 n cells) : 0 ≤ value cells ∧ value cells < radix n := by
  obtain ⟨rfl, each⟩ := h
  induction cells with
  | nil => decide
  | cons x rest ih =>
    rw [List.length_cons, Nat.add_comm, radix_add]
    exact digit_range (each x (.head _)) (ih fun y mem => each y (.tail _ mem))

theorem value_zeros (h : cells = List.replicate n ((0 : Nat) : Int)) : value cells = 0 := by
  subst h
  induction n with
  | zero => rfl
  | succ n ih => simp only [value] at ih; simp only [List.replicate_succ, value, Crypto.Big.number, ih]; rfl

theorem value_one (h : cells = List.replicate 1 ((1 : Nat) : Int)) : value cells = 1 := h ▸ value_single

/-- Each entry has `size` words. -/
def Sized (size : Nat) (f : Nat → List Int) : Prop := ∀ j, Storable 8 size (f j)

theorem Sized.lengths (h : Sized size f) (j : Nat) : (f j).length = size := (h j).1

/-- For array number `i` of a program. -/
theorem sized (h : P.Holds given s) (i : Nat) (name : String) (size : Nat)
    (found : P.arrays[i]?.map (fun d => (d.name, d.width, d.size)) = some (name, 8, .lit size) := by rfl) : Sized size (s name) := by
  obtain ⟨d, found, same⟩ := Option.map_eq_some_iff.1 found
  simp only [Prod.mk.injEq] at same
  have fits := h.fits d (List.mem_of_getElem? found)
  rwa [same.1, same.2.1, same.2.2] at fits

theorem Sized.range (h : Sized size f) (i n : Nat) : 0 ≤ value (cellsAt f i n) ∧ value (cellsAt f i n) < radix (n * size) :=
  value_range (.cellsAt h)

theorem Sized.blocks (h : Sized 8 f) (i n : Nat) : 0 ≤ value (cellsAt f i n) ∧ value (cellsAt f i n) < weight n :=
  radix_blocks ▸ h.range i n

theorem Sized.split (h : Sized size f) (i m n : Nat) :
    value (cellsAt f i (m + n)) = value (cellsAt f i m) + radix (m * size) * value (cellsAt f (i + m) n) := by
  rw [cellsAt_add, value_append, length_cellsAt h.lengths]

/-! ## Blocks -/

/-- The number in some blocks. -/
def total (f : Nat → List Int) (i : Nat) : Nat → Int
  | 0 => 0
  | n + 1 => total f i n + weight n * value (f (i + n))

theorem total_zero : total f i 0 = 0 := rfl

theorem total_succ (f : Nat → List Int) (n : Nat) : total f 0 (n + 1) = total f 0 n + weight n * value (f n) := by
  rw [total, Nat.zero_add]

theorem total_one : total f i 1 = value (f i) := by simp [total, weight_zero]

theorem value_cellsAt (h : Sized 8 f) : value (cellsAt f i n) = total f i n := by
  induction n with
  | zero => rfl
  | succ n ih => rw [h.split, ih, cellsAt_one, radix_blocks, total]

theorem total_split (f : Nat → List Int) (i n a j b : Nat) (sizes : j = i + a ∧ n = a + b := by omega) :
    total f i n = total f i a + weight a * total f j b := by
  obtain ⟨rfl, rfl⟩ := sizes
  induction b with
  | zero => simp [total]
  | succ b ih => rw [← Nat.add_assoc, total, total, ih, weight_add, Nat.add_assoc]; grind

/-- Splits off the block at `c`, and those above it. -/
theorem total_around (f : Nat → List Int) (i n a c b : Nat) (sizes : c = i + a ∧ n = a + 1 + b := by omega) :
    total f i n = total f i a + weight a * (value (f c) + weight 1 * total f (c + 1) b) := by
  rw [total_split f i n a c (1 + b), total_split f c (1 + b) 1 (c + 1) b, total_one]

/-- What a row leaves: `a` finished blocks, the `b` that it added to, and its carry at `c`. -/
theorem total_row (f : Nat → List Int) (n a b c : Nat) (sizes : c = a + b ∧ n = c + 1 := by omega) :
    total f 0 n = total f 0 a + weight a * (total f a b + weight b * value (f c)) := by
  rw [total_split f 0 n a a (b + 1), total, sizes.1]

theorem total_congr (h : ∀ k < n, f (i + k) = g (i + k)) : total f i n = total g i n := by
  induction n with
  | zero => rfl
  | succ n ih => rw [total, total, ih fun k _ => h k (by omega), h n (by omega)]

theorem total_patch_inside (h : i ≤ j ∧ j + m ≤ i + n) : total (patch f g i n) j m = total g j m :=
  total_congr fun _ _ => patch_inside (by omega)

theorem total_patch_outside (h : j + m ≤ i ∨ i + n ≤ j) : total (patch f g i n) j m = total f j m :=
  total_congr fun _ _ => patch_outside (by omega)

theorem Sized.total (h : Sized 8 f) (i n : Nat) : 0 ≤ total f i n ∧ total f i n < weight n := value_cellsAt h ▸ h.blocks i n

/-! ## Montgomery's `k` -/

theorem cancels_iff {bits : Nat} {k n : Int} : Cancels bits k n ↔ 2 ^ bits ∣ k * n + 1 := Int.dvd_iff_emod_eq_zero.symm

theorem cancels_congr {bits : Nat} {k n k' n' : Int} (h : Cancels bits k n) (hk : 2 ^ bits ∣ k - k') (hn : 2 ^ bits ∣ n - n') :
    Cancels bits k' n' := by
  obtain ⟨⟨a, h⟩, ⟨b, hk⟩, c, hn⟩ := And.intro (cancels_iff.1 h) (And.intro hk hn)
  refine cancels_iff.2 ⟨a - b * n - c * k', ?_⟩
  generalize (2 : Int) ^ bits = w at *
  grind

theorem number_head (bits : Nat) (cells : List Int) : 2 ^ bits ∣ Crypto.Big.number bits cells - cells.getD 0 0 := by
  cases cells with
  | nil => exact ⟨0, by simp [Crypto.Big.number]⟩
  | cons x rest => exact ⟨Crypto.Big.number bits rest, by simp only [Crypto.Big.number, List.getD_cons_zero]; omega⟩

theorem cancels_heads {k n : List Int} (h : Cancels 64 (value k) (value n)) : Cancels 64 (k.getD 0 0) (n.getD 0 0) :=
  cancels_congr h (number_head ..) (number_head ..)

theorem Sized.head (h : Sized (size + 1) f) (positive : 1 ≤ n) : 2 ^ 64 ∣ value (cellsAt f 0 n) - value (f 0) := by
  obtain ⟨n, rfl⟩ := Nat.exists_eq_add_of_le positive
  rw [h.split, cellsAt_one, Nat.one_mul, Nat.add_comm size, radix_add, Int.add_comm, Int.add_sub_cancel, Int.mul_assoc]
  exact ⟨_, rfl⟩

/-! ## Programs -/

theorem Within.each : ∀ {numbers limits : List Nat}, Within numbers limits → ∀ k, numbers.getD k 0 ≤ limits.getD k 0
  | [], _, _, _ => Nat.zero_le _
  | _ :: _, _ :: _, h, 0 => h.1
  | _ :: _, _ :: _, h, k + 1 => h.2.each k

theorem contract_program {goal : Goal} {numbers : List Nat} : (interface (Callee.program goal)).contract numbers =
    (goal.signature (numbers.getD 0 0) (numbers.getD 1 0) (numbers.getD 2 0)).contract numbers := rfl

theorem contract_goal {goal : Goal} {numbers : List Nat} : (interface goal).contract numbers =
    (goal.signature (numbers.getD 0 0) (numbers.getD 1 0) (numbers.getD 2 0)).contract numbers := rfl

theorem contract_kernel {task : Crypto.Big.Task} {numbers : List Nat} : (interface (kernel task)).contract numbers = task.job.contract 1 := rfl

theorem contract_words {task : Words.Task} {numbers : List Nat} :
    (interface (Callee.task (Goal := Goal) (.words task))).contract numbers = task.job.contract 1 := rfl

theorem params_program {goal : Goal} {numbers : List Nat} : ((interface (Callee.program goal)).contract numbers).params =
    (goal.signature (numbers.getD 0 0) (numbers.getD 1 0) (numbers.getD 2 0)).buffers.map (fun buffer => .buffer 8 buffer.1 buffer.2) ++
      (goal.signature (numbers.getD 0 0) (numbers.getD 1 0) (numbers.getD 2 0)).limits.map fun _ => .word 64 false := rfl

theorem params_goal {goal : Goal} {numbers : List Nat} :
    ((interface goal).contract numbers).params = ((interface (Callee.program goal)).contract numbers).params := by rfl

theorem params_task {task : Crypto.Task} {numbers : List Nat} :
    ((interface (Callee.task (Goal := Goal) task)).contract numbers).params = (task.job.buffers 1).map fun b => b.1.param b.2 := by
  show (task.job.contract 1).params = _
  cases task.job <;> rfl

theorem shares_program {goal : Goal} : (interface (Callee.program goal)).shares i j = false := rfl
theorem shares_task {task : Crypto.Task} : (interface (Callee.task (Goal := Goal) task)).shares i j = false := rfl
theorem within_cons {numbers limits : List Nat} : Within (m :: numbers) (n :: limits) = (m ≤ n ∧ Within numbers limits) := rfl
theorem within_nil : Within [] [] = True := rfl
theorem sign_true : sign true = -1 := rfl
theorem sign_false : sign false = 1 := rfl
theorem second_true : Crypto.Big.second true = 0 := rfl
theorem second_false : Crypto.Big.second false = 3 := rfl

/-- `program_simp`, which also opens contracts. -/
syntax "big_simp" (" [" Lean.Parser.Tactic.simpLemma,* "]")? (Lean.Parser.Tactic.location)? : tactic

macro_rules
  | `(tactic| big_simp $[[$extra,*]]? $[$location]?) => `(tactic|
    program_simp [contract_program, contract_goal, contract_kernel, contract_words, Signature.contract, Goal.signature,
      Crypto.Big.Task.job, Words.Task.job, Job.contract, within_cons, within_nil, total_patch_inside, total_patch_outside, total_zero,
      radix_eight, sign_true, sign_false, second_true, second_false, List.getD_nil, Bool.false_eq_true,
      $(extra.getD ⟨#[]⟩),*] $[$location]?)

/-- The parameter that an argument fits. No program here passes a flag. -/
def paramOf (σ : Scope) : Arg → Option Param
  | .input p => some (.buffer p.array.width (p.extent σ) .input)
  | .output p => some (.buffer p.array.width (p.extent σ) .output)
  | .both p => some (.buffer p.array.width (p.extent σ) .both)
  | .number _ => some (.word 64 false)
  | .flag _ => none

theorem matches_of {call : Invocation} (same : call.contract.params.map some = call.args.map (paramOf call.scope))
    (none : call.result = none) : call.Matches := by
  refine ⟨by simpa using (congrArg List.length same).symm, fun pair mem => ?_, by simp [none]⟩
  obtain ⟨i, inside, rfl⟩ := List.getElem_of_mem mem
  rw [List.length_zip] at inside
  have fits := List.getElem_of_eq same (i := i) (by rw [List.length_map]; omega)
  simp only [List.getElem_map, List.getElem_zip] at fits ⊢
  generalize call.args[i] = arg at fits
  cases arg <;> simp_all [paramOf, Arg.Matches]

/-- `program_safe`, which also opens contracts. -/
syntax "big_safe" (" [" Lean.Parser.Tactic.simpLemma,* "]")? : tactic

macro_rules
  | `(tactic| big_safe $[[$extra,*]]?) => `(tactic| first
    | exact matches_of rfl rfl
    | exact Or.inl rfl
    | exact Or.inr (matches_of rfl rfl)
    | program_safe [params_program, params_goal, params_task, Goal.signature, Crypto.Task.job, Crypto.Big.Task.job, Words.Task.job,
      Job.buffers, Buffer.param, Crypto.Big.words, Words.buffer, $(extra.getD ⟨#[]⟩),*])

/-- Starts on a program, for some values of its public numbers. -/
theorem correct {goal : Goal} {given : List Nat} {goalOf : Store → Names → Store → Prop}
    (limits : (goal.signature (given.getD 0 0) (given.getD 1 0) (given.getD 2 0)).limits = P.limits)
    (numbers : (P.entry (interface goal) given).contract = (interface goal).contract given)
    (matched : (P.entry (interface goal) given).Matches)
    (runs : ∀ s, P.Holds given s → ((interface goal).contract given).pre ((P.entry (interface goal) given).before s) →
      Runs P given (fun _ => 0) P.body (goalOf s) (fun _ => 0) s) :
    (P.entry (interface goal) given).Matches ∧ (P.entry (interface goal) given).contract.returns = false ∧
      ∀ s, P.Holds given s → (P.entry (interface goal) given).contract.pre ((P.entry (interface goal) given).before s) →
        (∀ k, given.getD k 0 ≤ P.limits.getD k 0) ∧ Runs P given (fun _ => 0) P.body (goalOf s) (fun _ => 0) s := by
  rw [numbers]
  exact ⟨matched, rfl, fun s holds pre => ⟨limits ▸ pre.1.each, runs s holds pre⟩⟩

/-- `Runs.call`, with this family's tactic for safety. -/
theorem invoke {callee : Callee Goal} {args : List Arg} {c v : Names} {rest : Block} {Q : Names → Store → Prop}
    (pre : ((interface callee).contract ((args.flatMap (·.numbers)).map (·.value ⟨given, c, v⟩))).pre (valuesOf (args.map (·.before ⟨given, c, v⟩ s))))
    (next : ∀ t r, P.Holds given t → ((interface callee).contract ((args.flatMap (·.numbers)).map (·.value ⟨given, c, v⟩))).post
        (valuesOf (args.map (·.before ⟨given, c, v⟩ s))) (valuesOf (args.map (·.after ⟨given, c, v⟩ t))) r →
      Runs P given c rest Q v (s.update t ⟨given, c, v⟩ (args.flatMap (·.written))))
    (placed : Invocation.isFixed ⟨⟨given, c, v⟩, interface callee, args, none⟩ ∨ Invocation.Placed ⟨⟨given, c, v⟩, interface callee, args, none⟩ := by
      program_safe [shares_program, shares_task])
    (matched : Invocation.isSized ⟨⟨given, c, v⟩, interface callee, args, none⟩ ∨ Invocation.Matches ⟨⟨given, c, v⟩, interface callee, args, none⟩ := by
      big_safe) : Runs P given c (.call callee args :: rest) Q v s := .call pre next placed matched

end Limbsmith.Crypto.Program.Big
