import Vectors.Aes
import Vectors.Blake2
import Vectors.ChaCha20
import Vectors.Edwards25519
import Vectors.Gcm
import Vectors.Ghash
import Vectors.Poly1305
import Vectors.Rfc7748
import Vectors.Sha2
/-! The standards' vectors, run through the specifications in `Limbsmith/Spec/Crypto` when this is built. -/
