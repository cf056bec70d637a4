import Limbsmith.Spec.LaneKernel
import Limbsmith.Wire.Format
/-! Reads a lane kernel. This is trusted to deliver the one that `crates/checker/src/lane_kernel.rs` sent. -/
namespace Limbsmith.Wire
open X86 X86.Packed

instance readLanePlace : Read LaneKernel.Place := ⟨do return ⟨← read, ← read, ← atMost 64⟩⟩

instance : Read Lanewise :=
  ⟨do [Lanewise.add, .sub, .mulHalves false, .min false, .and, .andNot, .xor, .or][(← read : Nat)]?⟩

instance : Read Shift := ⟨do [Shift.shl, .shr, .sar][(← read : Nat)]?⟩

instance readLaneOp : Read LaneKernel.Op where
  read := do match (← read : Nat) with
    | 0 => return .const (← read)
    | 1 => return .load (← read)
    | 2 => return .store (← read) (← read)
    | 3 => return .binary (← read) (← read) (← read) (← read)
    | 4 => return .shift (← read) (← read) (← read) (← read)
    | 5 => return .multiplyAdd (← read) (← read) (← read) (← read)
    | 6 => return .ifLess (← read) (← read) (← read) (← read)
    | 7 => return .shuffle (← read) (← read) (← read)
    | 8 => return .select (← read) (← read) (← atMost 64) (← read) (← read)
    | 9 => return .constBlock (← read) (← read)
    | 10 => return .rotate (← read) (← read) (← read)
    | 11 => return .shuffleBytes (← read) (← read) (← read)
    | _ => failure

instance : Read LaneKernel := ⟨do return ⟨← read, ← read, ← atMost 64, ← read, ← read⟩⟩

end Limbsmith.Wire
