import Limbsmith.Spec.Crypto.Job
/-! # Bytes in cells of eight -/
namespace Limbsmith.Crypto

def bytesOf (cells : List Int) : Bytes := littleEndianBytes (wordsOf 64 cells)

/-- Sixteen bytes. -/
def blockBuffer (name : String) : Buffer := { name, width := 8, count := 2, asBytes := true }

end Limbsmith.Crypto
