import Limbsmith.Check.Crypto.Words
import Limbsmith.Wire.Formula
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.Words
open Wire

def Task.named : String → List Nat → Option Task
  | "lookup", [entries, size, first, keeps] => some (.lookup entries size first (keeps = 1))
  | "digits", [words, window, count] => some (.digits words window count)
  | "signed_digits", [words, window, count] => some (.signedDigits words window count)
  | "odd_digits", [words, window, count] => some (.oddDigits words window count)
  | "bit_changes", [words, count] => some (.bitChanges words count)
  | _, _ => none

/-! A mistake in the rest can only make a check fail. -/

def readEvidence : Reader Evidence := read

def Task.assist (_ : Task) (_ : Code) : Except String ByteArray := .error "no kernel of this task is accepted"

end Limbsmith.Crypto.Words
