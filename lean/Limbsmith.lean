import Limbsmith.Proof.Check
import Limbsmith.Proof.ConstantTime
import Limbsmith.Proof.Crypto
import Limbsmith.Proof.Crypto.Loops
import Limbsmith.Proof.Crypto.Programs
import Limbsmith.Proof.Formula
import Limbsmith.Proof.LaneKernel
import Limbsmith.Proof.Primality
import Limbsmith.Proof.Routines.All
import Limbsmith.Shipped
import Limbsmith.Theory.Curves.MontgomeryMultiples
import Limbsmith.Theory.Security
/-! # What acceptance means

The statements use only the checker and the definitions in `Limbsmith/Spec`, but for `Callee.contract` and the
contracts of helpers, which some theorems prove and another assumes. `Examples.lean` has code that is accepted and states
that meet the preconditions; `Audit.lean` checks the axioms. `Limbsmith/Shipped.lean` has the theorems on the
formulas for curves and for Fp2, and `Limbsmith/Theory/Security.lean` those on games. -/
namespace Limbsmith

/-- Accepted bytes, loaded anywhere and called as the operation's contract allows, return without a fault.
The output is valid and has the right value, also where it is one of the inputs. No other memory changes
but the stack frame, the callee-saved registers are kept, and the instructions fetched and addresses touched
are the same for all secrets. -/
theorem checkMachineCode_sound {F : Layout} {op : Operation} {image : X86.Image} {certificates : List Certificate}
    (accepted : checkMachineCode F op image certificates = .ok ()) :
    ∀ usage ∈ op.usages, X86.Meets image (usage.contract F) :=
  checkUsages_sound X86.Image.problem_sound accepted

/-- The same for a portable kernel, which has no stack or registers to speak of, and no branches but counted loops. -/
theorem checkKernel_sound {F : Layout} {op : Operation} {kernel : Kernel} {certificates : List Certificate}
    (accepted : checkKernel F op kernel certificates = .ok ()) :
    ∀ usage ∈ op.usages, kernel.Meets (usage.contract F) :=
  checkUsages_sound Kernel.problem_sound accepted

/-- As `checkMachineCode_sound`, for a whole formula: in each lane, every output is valid and stands for its value of
the formula, modulo the prime. Nothing is assumed of the cuts. -/
theorem checkFormulaMachineCode_sound {S : Formula.Storage} {f : Formula} {image : X86.Image} {cuts : Formula.Cuts}
    {parts : List Part} (accepted : checkFormula image.problem S f cuts parts = .ok ()) :
    X86.Meets image (f.contract S) :=
  checkFormula_sound X86.Image.problem_sound accepted

/-- The same for a formula's portable kernel. -/
theorem checkFormulaKernel_sound {S : Formula.Storage} {f : Formula} {kernel : Kernel} {cuts : Formula.Cuts}
    {parts : List Part} (accepted : checkFormula kernel.problem S f cuts parts = .ok ()) : kernel.Meets (f.contract S) :=
  checkFormula_sound Kernel.problem_sound accepted

/-- The same for a formula's lane kernel, which is printed as intrinsics. -/
theorem checkFormulaLaneKernel_sound {S : Formula.Storage} {f : Formula} {kernel : LaneKernel} {cuts : Formula.Cuts}
    {parts : List Part} (accepted : checkFormula kernel.problem S f cuts parts = .ok ()) : kernel.Meets (f.contract S) :=
  checkFormula_sound LaneKernel.problem_sound accepted

/-- The same for a kernel that stands in for one of fiat-crypto's functions. -/
theorem checkFiatKernel_sound {F : Layout} {op : Fiat.Operation} {kernel : Kernel} {certificate : Certificate}
    (accepted : checkFiatKernel F op kernel certificate = .ok ()) : kernel.Meets (op.contract F) := by
  simp only [checkFiatKernel, bind_eq_ok, mapError_eq_ok] at accepted
  obtain ⟨_, lifted, replayed⟩ := accepted
  exact op.problem_sound lifted (Problem.replay_sound replayed)

/-- The same for anyone's machine code, and a promise that the user makes about it. -/
theorem checkPromise_sound {promise : Promise} {image : X86.Image} {certificate : Certificate}
    (accepted : checkPromise promise image certificate = .ok ()) : X86.Meets image promise.contract := by
  simp only [checkPromise, bind_eq_ok, mapError_eq_ok] at accepted
  obtain ⟨_, lifted, replayed⟩ := accepted
  exact promise.problem_sound lifted (Problem.replay_sound replayed)

/-- Accepted code returns without a fault and keeps to its buffers and its stack. The instructions that it fetches,
the addresses that it touches and the operands of its divisions are the same for all secrets. -/
theorem checkConstantTime_sound {image : X86.Image} {params : List Param}
    (accepted : checkConstantTime image params = .ok ()) : X86.ConstantTime image params := by
  cases admitted : image.admit (surveyConstantTime image params)
  · simp [checkConstantTime, admitted, Except.map] at accepted
  · obtain ⟨_, found, _, enough⟩ := X86.Image.admit_sound admitted
    exact X86.constantTime_of_survey found enough

/-- The same, with the size of the stack found and not given. This is the form that the executable runs. -/
theorem surveyConstantTime_sound {image : X86.Image} {params : List Param} {outcome : X86.Outcome}
    (accepted : surveyConstantTime image params = .ok outcome) :
    X86.ConstantTime { image with stackBytes := outcome.stackBytes } params :=
  X86.constantTime_of_survey (outcome := outcome) accepted (Nat.le_refl _)

/-- As `checkKernel_sound`, for a kernel that only routines call, such as a batch of division steps. -/
theorem checkHelperKernel_sound {F : Layout} {helper : Helper} {kernel : Kernel} {nodes : List (List Nat)}
    {stages : Stages} (accepted : checkHelperKernel F helper kernel nodes stages = .ok ()) :
    kernel.Meets (helper.contract F) :=
  checkHelper_sound Kernel.problem_sound accepted

/-- The same for its machine code. -/
theorem checkHelperMachineCode_sound {F : Layout} {helper : Helper} {image : X86.Image} {nodes : List (List Nat)}
    {stages : Stages} (accepted : checkHelperMachineCode F helper image nodes stages = .ok ()) :
    X86.Meets image (helper.contract F) :=
  checkHelper_sound X86.Image.problem_sound accepted

/-- The routine that is built from an accepted plan meets its function's contract, for every public count `n`, if its
callees meet theirs. This covers inversion, the symbols, roots and powers for all primes, in Fp2 too: that the
division steps suffice, that their batches are exact, and every constant, table and addition chain. -/
theorem checkRoutine_sound {F : Layout} {f : Function} {plan : Routine.Plan} {routine : Routine Callee}
    (accepted : checkRoutine F f plan = .ok routine) (prime : f.needsPrime → IsPrime F.prime) (n : Nat) :
    routine.Meets F (Callee.contract F) n (f.contract F n) :=
  checkRoutine_meets accepted prime n

/-- A kernel of the library, in any of its three forms, keeps its task's contract on `n` blocks: its result is the
standard's, it touches only its arguments, and what it fetches and touches is the same for all secrets. -/
theorem checkLibraryKernel_sound {task : Crypto.Task} {n : Nat} {code : Crypto.Code} {evidence : task.Evidence}
    (accepted : task.check n code evidence = .ok ()) : code.Meets (task.job.contract n) :=
  Crypto.Task.check_sound accepted

/-- Loops over kernels of accepted sizes keep the same contract, for every number of blocks. -/
theorem checkLibraryLoops_sound {iteration : Crypto.Iteration} {sizes : List Nat}
    (accepted : iteration.checkLoops sizes = .ok ()) (n : Nat) : iteration.LoopsMeet sizes n :=
  Crypto.Iteration.checkLoops_sound accepted n

/-- The program that is built from an accepted plan meets its goal's contract if its callees meet theirs. All its accesses
are in bounds, and its calls and their addresses depend only on its public parameters and on what it declassifies. -/
theorem checkProgram_sound {family : Crypto.Program.Family} {goal : family.Goal} {plan : family.Plan}
    {program : Crypto.Program (Crypto.Program.Callee family.Goal)} (accepted : family.check goal plan = .ok program) :
    program.Meets (Crypto.Program.interface goal) :=
  Crypto.Program.Family.check_sound accepted

open Lean.Grind Crypto Curve in
attribute [local instance] Ring.intCast in
/-- X25519 and X448, which the ladder's programs are proved to write, multiply points. Let `(u, v)` be on the RFC's curve or
on a twist, where addition is associative. Then the result encodes the `u` of that point's multiple, or 0 for infinity. -/
theorem rfc7748_multiplies (name : Program.Ladder.Name) {K : Type} [Field K] [DecidableEq K] (prime : IsPrime name.curve.p)
    (ring : IsIntegersModulo K name.curve.p) {B v : K} (unit : B ≠ 0) (k u : Bytes) :
    let C := name.curve
    let E := montgomery (4 * C.a24 + 2 : K) B
    let P := Point.affine ((C.decodeU u : Int) : K) v
    Program.Cofactor.IsAssociative E → E.Contains P →
      ∃ x : Int, 0 ≤ x ∧ x < C.p ∧ C.function k u = toLittleEndian C.byteCount x.toNat ∧
        (E.multiple P (C.decodeScalar k) = .infinity ∧ x = 0 ∨ ∃ y, E.multiple P (C.decodeScalar k) = .affine x y) := by
  intro C E P assoc on
  have constants : ∀ name : Program.Ladder.Name, let C := name.curve
      0 < C.bits ∧ 2 < C.p ∧ (4 * C.a24 + 2) ^ 2 % C.p ≠ 4 % (C.p : Int) := by rintro (_ | _) <;> decide +kernel
  have ⟨bits, odd, smooth⟩ := constants name
  exact C.function_multiple ring prime bits odd smooth ⟨ring.ofNat_ne_zero 2 (by decide) odd, unit, assoc⟩ k u on

/-- A number with an accepted certificate is prime. -/
theorem checkPrime_sound {n : Nat} {steps : List Primality.Step} (accepted : checkPrime n steps = .ok ()) :
    IsPrime n := by
  obtain ⟨_, shown, listed⟩ := bind_eq_ok.1 accepted
  split at listed
  next found => exact found.elim (Primality.checkSteps_sound shown n) Primality.isSmallPrime_sound
  contradiction

end Limbsmith
