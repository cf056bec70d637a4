import Limbsmith.Spec.Crypto.Aes
import Limbsmith.Spec.Crypto.Ghash
/-! # AES-GCM

NIST SP 800-38D, sections 7.1 and 7.2, for nonces of 96 bits and tags of 128. -/
namespace Limbsmith.Crypto.Gcm
open Ghash

/-- `H`. -/
def hashKey (key : Bytes) : Block := .ofBytes (Aes.encrypt key (zeros 16))

/-- `J₀`. -/
def firstCounter (nonce : Bytes) : Bytes := nonce ++ [0, 0, 0, 1]

/-- Fills the last block with zeros. -/
def pad (bytes : Bytes) : Bytes := bytes ++ zeros ((16 - bytes.length % 16) % 16)

def tag (key nonce associated ciphertext : Bytes) : Bytes :=
  let lengths := toBigEndian 8 (8 * associated.length) ++ toBigEndian 8 (8 * ciphertext.length)
  Aes.ctr key (firstCounter nonce) (Ghash.hash (hashKey key) (pad associated ++ pad ciphertext ++ lengths)).toBytes

/-- The ciphertext and the tag. -/
def encrypt (key nonce associated plaintext : Bytes) : Bytes × Bytes :=
  let ciphertext := Aes.ctr key (Aes.inc32 (firstCounter nonce)) plaintext
  (ciphertext, tag key nonce associated ciphertext)

def decrypt (key nonce associated ciphertext given : Bytes) : Option Bytes :=
  if given = tag key nonce associated ciphertext then Aes.ctr key (Aes.inc32 (firstCounter nonce)) ciphertext else none

end Limbsmith.Crypto.Gcm
