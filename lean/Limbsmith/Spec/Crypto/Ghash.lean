import Limbsmith.Spec.Crypto.Bytes
/-! # GHASH

NIST SP 800-38D, sections 6.3 and 6.4. The standard numbers a block's bits from the left, which is the most significant
end here. -/
namespace Limbsmith.Crypto.Ghash

abbrev Block := BitVec 128

def Block.ofBytes (bytes : Bytes) : Block := .ofNat 128 (fromBigEndian bytes)

def Block.toBytes (block : Block) : Bytes := toBigEndian 16 block.toNat

def R : Block := 0b11100001#128 <<< 120

/-- The next `V` of Algorithm 1. -/
def shift (v : Block) : Block := if v.getLsbD 0 then v >>> 1 ^^^ R else v >>> 1

/-- `Zᵢ` and `Vᵢ` of Algorithm 1. -/
def steps (x y : Block) : (i : Nat) → Block × Block
  | 0 => (0, y)
  | i + 1 =>
    let (z, v) := steps x y i
    (if x.getMsbD i then z ^^^ v else z, shift v)

/-- `X • Y`. -/
def product (x y : Block) : Block := (steps x y 128).1

/-- `Yᵢ` of Algorithm 2, from `Yᵢ₋₁` and `Xᵢ`. -/
def absorb (h y : Block) (x : Bytes) : Block := product (y ^^^ .ofBytes x) h

/-- The message is a whole number of blocks. -/
def hash (h : Block) (message : Bytes) : Block := (chunks 16 message).foldl (absorb h) 0

end Limbsmith.Crypto.Ghash
