/-! # Bytes and words

What the standards share. -/
namespace Limbsmith.Crypto

abbrev Byte := BitVec 8
abbrev Bytes := List Byte

/-- The first `count` pieces of `size` items. -/
def pieces {α : Type} (size count : Nat) (items : List α) : List (List α) :=
  (List.range count).map fun i => (items.drop (size * i)).take size

/-- All the items in pieces of `size`, of which the last may be shorter. -/
def chunks {α : Type} (size : Nat) (items : List α) : List (List α) := pieces size ((items.length + size - 1) / size) items

def fromLittleEndian : Bytes → Nat
  | [] => 0
  | byte :: rest => byte.toNat + 256 * fromLittleEndian rest

def fromBigEndian (bytes : Bytes) : Nat := fromLittleEndian bytes.reverse

/-- The low `count` bytes of `n`. -/
def toLittleEndian (count n : Nat) : Bytes := (List.range count).map fun i => .ofNat 8 (n / 256 ^ i)

def toBigEndian (count n : Nat) : Bytes := (toLittleEndian count n).reverse

/-- The first `count` words of `w` bits in some bytes. -/
def littleEndianWords (w count : Nat) (bytes : Bytes) : List (BitVec w) :=
  (pieces (w / 8) count bytes).map fun piece => .ofNat w (fromLittleEndian piece)

def bigEndianWords (w count : Nat) (bytes : Bytes) : List (BitVec w) :=
  (pieces (w / 8) count bytes).map fun piece => .ofNat w (fromBigEndian piece)

def littleEndianBytes {w : Nat} (words : List (BitVec w)) : Bytes := words.flatMap (toLittleEndian (w / 8) ·.toNat)

def bigEndianBytes {w : Nat} (words : List (BitVec w)) : Bytes := words.flatMap (toBigEndian (w / 8) ·.toNat)

/-- As long as the shorter. -/
def xorBytes (a b : Bytes) : Bytes := List.zipWith (· ^^^ ·) a b

def zeros (count : Nat) : Bytes := List.replicate count 0

end Limbsmith.Crypto
