import Limbsmith.Spec.Crypto.Bytes
/-! # Poly1305

RFC 8439, section 2.5. -/
namespace Limbsmith.Crypto.Poly1305

def prime : Nat := 2 ^ 130 - 5

def clamp (r : Nat) : Nat := r &&& 0x0ffffffc0ffffffc0ffffffc0fffffff

/-- The accumulator after one more block of up to 16 bytes. -/
def absorb (r accumulator : Nat) (block : Bytes) : Nat := (accumulator + fromLittleEndian (block ++ [1])) * r % prime

def mac (key message : Bytes) : Bytes :=
  let r := clamp (fromLittleEndian (key.take 16))
  let s := fromLittleEndian ((key.drop 16).take 16)
  toLittleEndian 16 ((chunks 16 message).foldl (absorb r) 0 + s)

end Limbsmith.Crypto.Poly1305
