import Limbsmith.Spec.Crypto.ChaCha20
import Limbsmith.Spec.Crypto.Poly1305
/-! # ChaCha20-Poly1305

RFC 8439, sections 2.6 and 2.8. -/
namespace Limbsmith.Crypto.ChaCha20Poly1305

def oneTimeKey (key nonce : Bytes) : Bytes := (ChaCha20.block (ChaCha20.initial key 0 nonce)).take 32

/-- With zeros up to a multiple of 16 bytes. -/
def padded (bytes : Bytes) : Bytes := bytes ++ zeros ((16 - bytes.length % 16) % 16)

def tag (key nonce associated ciphertext : Bytes) : Bytes :=
  Poly1305.mac (oneTimeKey key nonce) <|
    padded associated ++ padded ciphertext ++ toLittleEndian 8 associated.length ++ toLittleEndian 8 ciphertext.length

/-- The ciphertext and its tag. -/
def encrypt (key nonce associated plaintext : Bytes) : Bytes × Bytes :=
  let ciphertext := ChaCha20.encrypt key 1 nonce plaintext
  (ciphertext, tag key nonce associated ciphertext)

def decrypt (key nonce associated ciphertext received : Bytes) : Option Bytes :=
  if received = tag key nonce associated ciphertext then some (ChaCha20.encrypt key 1 nonce ciphertext) else none

end Limbsmith.Crypto.ChaCha20Poly1305
