import Lean
import Examples
import Limbsmith
import Linked
import Replayer
import Vectors
/-! Fails if any declaration of this package rests on more than the three standard axioms, or could run as
other code than was proved. Run it with `lake env lean Audit.lean`, after `lake build`. -/
open Lean

def standardAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

/-- What is wrong with one declaration. Compiler lemmas are theorems, so their axioms are checked too. -/
def faults (name : Name) : MetaM (List String) := do
  let env ← getEnv
  let info ← getConstInfo name
  -- Lean compiles a recursive definition through a twin that it writes itself.
  if Compiler.isUnsafeRecName? name |>.any env.contains then
    if (← findDeclarationRangesCore? name).isNone then return []
  let axioms := (← collectAxioms name).toList.filter (· ∉ standardAxioms)
  let tests := [
    (info.isUnsafe || info.isPartial, "is not checked by the kernel"),
    (info matches .opaqueInfo _, "is opaque"),
    ((Compiler.getImplementedBy? env name).isSome, "runs as another definition"),
    (isExtern env name, "runs as foreign code")]
  return axioms.map (s!"rests on {·}") ++ (tests.filter (·.1)).map (·.2)

run_meta do
  -- The audit must be able to fail: each of these is in Lean's core, and has one of the faults.
  for known in [``sorryAx, ``unsafeCast, ``Array.mapM, ``Nat.add] do
    if (← faults known).isEmpty then throwError "the audit misses {known}"
  let env ← getEnv
  let mut count : Nat := 0
  for (module, data) in env.header.moduleNames.zip env.header.moduleData do
    if module.getRoot ∈ [`Limbsmith, `Linked, `Examples, `Replayer, `Vectors] then
      for name in data.constNames do
        count := count + 1
        for fault in ← faults name do logError m!"{name} {fault}"
  logInfo m!"audited {count} declarations"

/-- info: 'Limbsmith.checkMachineCode_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkMachineCode_sound

/-- info: 'Limbsmith.checkKernel_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkKernel_sound

/-- info: 'Limbsmith.checkFormulaMachineCode_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkFormulaMachineCode_sound

/-- info: 'Limbsmith.checkFormulaKernel_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkFormulaKernel_sound

/-- info: 'Limbsmith.checkFormulaLaneKernel_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkFormulaLaneKernel_sound

/-- info: 'Limbsmith.checkFiatKernel_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkFiatKernel_sound

/-- info: 'Limbsmith.checkPrime_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkPrime_sound

/-- info: 'Limbsmith.checkHelperKernel_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkHelperKernel_sound

/-- info: 'Limbsmith.checkHelperMachineCode_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkHelperMachineCode_sound

/-- info: 'Limbsmith.checkRoutine_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkRoutine_sound

/-- info: 'Limbsmith.checkPromise_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkPromise_sound

/-- info: 'Limbsmith.checkConstantTime_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkConstantTime_sound

/-- info: 'Limbsmith.surveyConstantTime_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.surveyConstantTime_sound

/-- info: 'Limbsmith.checkNonResidue_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkNonResidue_sound

/-- info: 'Limbsmith.fp2Formulas_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.fp2Formulas_sound

/-- info: 'Limbsmith.ladderStep_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.ladderStep_sound

/-- info: 'Limbsmith.edwardsFormulas_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.edwardsFormulas_sound

/-- info: 'Limbsmith.jacobianFormulas_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.jacobianFormulas_sound

/-- info: 'Limbsmith.completeFormulas_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.completeFormulas_sound

/-- info: 'Limbsmith.checkLibraryKernel_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkLibraryKernel_sound

/-- info: 'Limbsmith.checkLibraryLoops_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkLibraryLoops_sound

/-- info: 'Limbsmith.checkProgram_sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.checkProgram_sound

/-- info: 'Limbsmith.rfc7748_multiplies' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.rfc7748_multiplies

/-- info: 'Limbsmith.Security.oneTimePad_secret' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.Security.oneTimePad_secret

/-- info: 'Limbsmith.Security.freshNonce_secure' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.Security.freshNonce_secure

/-- info: 'Limbsmith.Security.reusedNonce_broken' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms Limbsmith.Security.reusedNonce_broken
