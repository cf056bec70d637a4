import Limbsmith.Proof.Crypto.Programs.Big.Blocks
import Limbsmith.Proof.Crypto.Programs.Big.Montgomery
import Limbsmith.Proof.Crypto.Programs.Big.Power
import Limbsmith.Proof.Crypto.Programs.Big.Windows
namespace Limbsmith.Crypto.Program.Big

theorem build_correct {goal : Goal} {plan : Plan} {P : Program (Callee Goal)} (built : build goal plan = .ok P) :
    P.Correct (interface goal) := by
  unfold build at built
  split at built <;> cases built
  next usable =>
  cases goal with
  | bit => exact bit_correct
  | row => exact row_correct
  | multiply => exact multiply_correct
  | square => exact square_correct
  | scaled subtracts => exact scaled_correct subtracts
  | subtract => exact subtract_correct
  | reduce => exact reduce_correct
  | anyProduct squares => exact anyProduct_correct squares
  | product kind squares => exact product_correct kind squares plan
  | setup => exact setup_correct
  | digits => exact digits_correct
  | windows kind reveals => exact Windows.program_correct kind reveals
  | power reveals => exact power_correct reveals
  | split form => exact split_correct (usable form rfl)
  | join form => exact join_correct (usable form rfl)
  | vectorPower form reveals => exact vectorPower_correct (usable form rfl) reveals

end Limbsmith.Crypto.Program.Big
