import Limbsmith.Spec.Crypto.Bytes
/-! How the vectors are written. -/
namespace Limbsmith.Crypto

def ascii (text : String) : Bytes := text.toUTF8.toList.map (·.toBitVec)

/-- Pairs of digits in lower case. Spaces and line ends are skipped. -/
def unhex (text : String) : Bytes :=
  let digits := (text.toList.filter (!·.isWhitespace)).map "0123456789abcdef".toList.idxOf
  (chunks 2 digits).map fun pair => .ofNat 8 (pair.foldl (16 * · + ·) 0)

/-- The bytes 0, 1, 2 and so on. -/
def counting (count : Nat) : Bytes := (List.range count).map (.ofNat 8)

end Limbsmith.Crypto
