import Limbsmith.Check.Primality
import Limbsmith.Wire.Format
/-! Reads a certificate of primality. A mistake here can only make one fail. -/
namespace Limbsmith.Wire

instance readPrimalityStep : Read Primality.Step where
  read := do
    let number ← natural
    let discriminant : Nat ← read
    let witness := ⟨← read, ← read⟩
    let factors : List Int ← read
    return ⟨number, discriminant, witness, factors.map (·.toNat)⟩

end Limbsmith.Wire
