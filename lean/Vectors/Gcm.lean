import Limbsmith.Spec.Crypto.Gcm
import Limbsmith.Spec.Crypto.Tasks.Gcm
import Vectors.Hex
/-! Test cases 1 to 4 and 13 to 16 of McGrew and Viega, "The Galois/Counter Mode of Operation", appendix B. They are all
that have a key of 128 or 256 bits and a nonce of 96. -/
namespace Limbsmith.Crypto.Gcm

private def key := unhex "feffe9928665731c6d6a8f9467308308"
private def nonce := unhex "cafebabefacedbaddecaf888"
private def associated := unhex "feedfacedeadbeeffeedfacedeadbeefabaddad2"
private def plaintext := unhex "
  d9313225f88406e5a55909c5aff5269a 86a7a9531534f7da2e4c303d8a318a72 1c3c0c95956809532fcf0e2449a6b525 b16aedf5aa0de657ba637b391aafd255"
private def under128 := unhex "
  42831ec2217774244b7221b784d0d49c e3aa212f2c02a4e035c17e2329aca12e 21d514b25466931c7d8f6a5aac84aa05 1ba30b396a0aac973d58e091473f5985"
private def under256 := unhex "
  522dc1f099567d07f47f37a32a84427d 643a8cdcbfe5c0c97598a2bd2555d1aa 8cb08e48590dbb3da7b08b1056828838 c5f61e6393ba7a0abcc9f662898015ad"

#guard encrypt (zeros 16) (zeros 12) [] [] = ([], unhex "58e2fccefa7e3061367f1d57a4e7455a")
#guard encrypt (zeros 16) (zeros 12) [] (zeros 16) =
  (unhex "0388dace60b6a392f328c2b971b2fe78", unhex "ab6e47d42cec13bdf53a67b21257bddf")
#guard encrypt key nonce [] plaintext = (under128, unhex "4d5c2af327cd64a62cf35abd2ba6fab4")
#guard encrypt key nonce associated (plaintext.take 60) = (under128.take 60, unhex "5bc94fbc3221a5db94fae95ae7121a47")

#guard encrypt (zeros 32) (zeros 12) [] [] = ([], unhex "530f8afbc74536b9a963b4f1c4cb738b")
#guard encrypt (zeros 32) (zeros 12) [] (zeros 16) =
  (unhex "cea7403d4d606b6e074ec5d3baf39d18", unhex "d0d1c8a799996bf0265b98b5d48ab919")
#guard encrypt (key ++ key) nonce [] plaintext = (under256, unhex "b094dac5d93471bdec1a502270e3cc6c")
#guard encrypt (key ++ key) nonce associated (plaintext.take 60) = (under256.take 60, unhex "76fc6ece0f4e1768cddf8853bb2d551b")

#guard decrypt (zeros 16) (zeros 12) [] (unhex "0388dace60b6a392f328c2b971b2fe78")
  (unhex "ab6e47d42cec13bdf53a67b21257bddf") = some (zeros 16)
#guard decrypt (zeros 16) (zeros 12) [] (unhex "0388dace60b6a392f328c2b971b2fe78")
  (unhex "ab6e47d42cec13bdf53a67b21257bdde") = none

-- The kernels' contracts take test case 3 to the hash of its ciphertext.
#guard [(true, plaintext), (false, under128)].all fun (seals, data) =>
  let after : Bytes × Ghash.Block := (Task.iteration ⟨seals, ⟨16, .plain⟩, ⟨8, false⟩⟩).stateAfter (key, hashKey key)
    (nonce ++ [0, 0, 0, 2], 0) (fun _ => cellsOf (littleEndianWords 64 8 data)) 4
  after = (nonce ++ [0, 0, 0, 6], Ghash.hash (hashKey key) under128)

/-- What `expand` writes, followed by what `prepare` writes, meets the precondition. -/
example (task : Task) (roundKeys : List Int) (key : Bytes) (h : Ghash.Block) (n : Nat)
    (expanded : task.cipher.isKey roundKeys key)
    (sized : roundKeys.length = task.cipher.cells) :
      (task.job.contract n).pre fun _ => roundKeys ++ cellsOf (task.table.words h) :=
  ⟨⟨(key, h), by rwa [List.take_left' sized], List.drop_left' sized⟩, (_, _), rfl, rfl⟩

end Limbsmith.Crypto.Gcm
