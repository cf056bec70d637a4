import Limbsmith.Spec.Crypto.AesRound
/-! # AES, and counter mode

FIPS 197, sections 5.1 and 5.2, and NIST SP 800-38D, sections 6.2 and 6.5. A key has 16, 24 or 32 bytes, a block 16 and
a word 4. The steps of a round are in `AesRound.lean`. -/
namespace Limbsmith.Crypto.Aes

/-- `Nr`. -/
def rounds (keyBytes : Nat) : Nat := keyBytes / 4 + 6

def rcon (j : Nat) : Bytes := [Nat.repeat xTimes (j - 1) 1, 0, 0, 0]

def rotWord {α : Type} (word : List α) : List α := word.drop 1 ++ word.take 1

/-- The word that follows `w`, for a key of `nk` words. -/
def nextWord (nk : Nat) (w : List Bytes) : Bytes :=
  let i := w.length
  let temp := w.getD (i - 1) []
  xorBytes (w.getD (i - nk) []) <|
    if i % nk = 0 then xorBytes (subBytes (rotWord temp)) (rcon (i / nk))
    else if 6 < nk ∧ i % nk = 4 then subBytes temp
    else temp

/-- The `Nr + 1` round keys. -/
def expandKey (key : Bytes) : List Bytes :=
  let (nk, count) := (key.length / 4, rounds key.length + 1)
  pieces 16 count (Nat.repeat (fun w => w ++ [nextWord nk w]) (4 * count - nk) (pieces 4 nk key)).flatten

/-- A round for each key. The last has no `mixColumns`. -/
def applyRounds (state : Bytes) : (roundKeys : List Bytes) → Bytes
  | [] => state
  | [last] => xorBytes (shiftRows (subBytes state)) last
  | key :: later => applyRounds (xorBytes (mixColumns (shiftRows (subBytes state))) key) later

def cipher (roundKeys : List Bytes) (block : Bytes) : Bytes := applyRounds (xorBytes block (roundKeys.headD [])) roundKeys.tail

def encrypt (key block : Bytes) : Bytes := cipher (expandKey key) block

/-- Adds 1 to the last four bytes of a block, modulo 2^32. -/
def inc32 (block : Bytes) : Bytes := block.take 12 ++ toBigEndian 4 (fromBigEndian (block.drop 12) + 1)

/-- GCTR. -/
def ctr (key counter message : Bytes) : Bytes :=
  (chunks 16 message).zipIdx.flatMap fun (piece, i) => xorBytes piece (encrypt key (Nat.repeat inc32 i counter))

end Limbsmith.Crypto.Aes
