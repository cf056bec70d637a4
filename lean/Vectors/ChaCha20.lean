import Limbsmith.Spec.Crypto.ChaCha20
import Vectors.Hex
/-! RFC 8439, sections 2.1.1, 2.3.2 and 2.4.2. -/
namespace Limbsmith.Crypto.ChaCha20

#guard quarterRound 0 1 2 3 [0x11111111, 0x01020304, 0x9b8d6f43, 0x01234567] = [0xea2a92f4, 0xcb1cf8ce, 0x4581472e, 0x5881c4bb]

#guard block (initial (counting 32) 1 (unhex "000000090000004a00000000")) = unhex "
  10f1e7e4d13b5915500fdd1fa32071c4 c7d1f4c733c068030422aa9ac3d46c4e
  d2826446079faa0914c2d705d98b02a2 b5129cd1de164eb9cbd083e8a2503c4e"

#guard encrypt (counting 32) 1 (unhex "000000000000004a00000000")
    (ascii "Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, sunscreen would be it.") =
  unhex "
    6e2e359a2568f98041ba0728dd0d6981 e97e7aec1d4360c20a27afccfd9fae0b f91b65c5524733ab8f593dabcd62b357
    1639d624e65152ab8f530c359f0861d8 07ca0dbf500d6a6156a38e088a22b65e 52bc514d16ccf806818ce91ab7793736
    5af90bbf74a35be6b40b8eedf2785e42 874d"

end Limbsmith.Crypto.ChaCha20
