import Limbsmith.Check.Crypto.Programs.Weierstrass
import Limbsmith.Wire.Formula
/-! Mirrors `crates/crypto-gen/src/weierstrass.rs`. -/
namespace Limbsmith.Crypto.Program.Weierstrass
open Wire Limbsmith.Weierstrass

instance : Read Goal where
  read := do
    let (curve, F, kind) ← (read : Reader (Nat × Layout × Nat))
    let some D := [p256, p384, p521, secp256k1][curve]? | failure
    let some kind := [Kind.multiply false, .multiply true, .multiplyGenerator false, .multiplyGenerator true, .combine,
      .combineSplit][kind]? | failure
    return ⟨D, F, kind⟩

end Limbsmith.Crypto.Program.Weierstrass
