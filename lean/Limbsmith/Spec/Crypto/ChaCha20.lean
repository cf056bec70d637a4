import Limbsmith.Spec.Crypto.Bytes
/-! # ChaCha20

RFC 8439, sections 2.1 to 2.4. -/
namespace Limbsmith.Crypto.ChaCha20

/-- Sixteen words. -/
abbrev State := List (BitVec 32)

/-- `a += b; d ^= a; d <<<= n`, on the words at these places. -/
def line (a b d n : Nat) (s : State) : State :=
  let sum := s.getD a 0 + s.getD b 0
  (s.set a sum).set d ((s.getD d 0 ^^^ sum).rotateLeft n)

def quarterRound (a b c d : Nat) (s : State) : State :=
  s |> line a b d 16 |> line c d b 12 |> line a b d 8 |> line c d b 7

def doubleRound (s : State) : State :=
  s |> quarterRound 0 4 8 12 |> quarterRound 1 5 9 13 |> quarterRound 2 6 10 14 |> quarterRound 3 7 11 15
    |> quarterRound 0 5 10 15 |> quarterRound 1 6 11 12 |> quarterRound 2 7 8 13 |> quarterRound 3 4 9 14

/-- The 64 bytes of key stream that a state gives. -/
def block (s : State) : Bytes := littleEndianBytes (List.zipWith (· + ·) (Nat.repeat doubleRound 10 s) s)

def initial (key : Bytes) (counter : BitVec 32) (nonce : Bytes) : State :=
  [0x61707865, 0x3320646e, 0x79622d32, 0x6b206574] ++ littleEndianWords 32 8 key ++ [counter] ++ littleEndianWords 32 3 nonce

/-- The state of the next block. -/
def next (s : State) : State := s.set 12 (s.getD 12 0 + 1)

def encrypt (key : Bytes) (counter : BitVec 32) (nonce message : Bytes) : Bytes :=
  (chunks 64 message).zipIdx.flatMap fun (piece, j) => xorBytes piece (block (Nat.repeat next j (initial key counter nonce)))

end Limbsmith.Crypto.ChaCha20
