import Limbsmith.Check.Crypto.Programs.Cofactor
import Limbsmith.Wire.Formula
/-! Mirrors `crates/crypto-gen/src/hash_to_curve.rs`. -/
namespace Limbsmith.Crypto.Program.Cofactor
open Wire

instance : Read Goal where
  read := return ⟨← read, ← natural⟩

end Limbsmith.Crypto.Program.Cofactor
