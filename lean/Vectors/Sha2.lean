import Limbsmith.Spec.Crypto.Tasks.Sha2
import Vectors.Hex
/-! NIST's examples for FIPS 180-4, of one block and of two, and digests from Python's `hashlib` at the edges of the padding. -/
namespace Limbsmith.Crypto.Sha2

private def short := ascii "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"

private def long :=
  ascii "abcdefghbcdefghicdefghijdefghijkefghijklfghijklmghijklmnhijklmnoijklmnopjklmnopqklmnopqrlmnopqrsmnopqrstnopqrstu"

#guard sha224 (ascii "abc") = unhex "23097d223405d8228642a477bda255b3 2aadbce4bda0b3f7e36c9da7"
#guard sha224 short = unhex "75388b16512776cc5dba5da1fd890150 b0c6455cb4f58b1952522525"

#guard sha256 (ascii "abc") = unhex "ba7816bf8f01cfea414140de5dae2223 b00361a396177a9cb410ff61f20015ad"
#guard sha256 short = unhex "248d6a61d20638b8e5c026930c3e6039 a33ce45964ff2167f6ecedd419db06c1"

#guard sha384 (ascii "abc") = unhex "
  cb00753f45a35e8bb5a03d699ac65007 272c32ab0eded1631a8b605a43ff5bed
  8086072ba1e7cc2358baeca134c825a7"
#guard sha384 long = unhex "
  09330c33f71147e83d192fc782cd1b47 53111b173b3b05d22fa08086e3b0f712
  fcc7c71a557e2db966c3e9fa91746039"

#guard sha512 (ascii "abc") = unhex "
  ddaf35a193617abacc417349ae204131 12e6fa4e89a97ea20a9eeee64b55d39a
  2192992a274fc1a836ba3c23a3feebbd 454d4423643ce80e2a9ac94fa54ca49f"
#guard sha512 long = unhex "
  8e959b75dae313da8cf4f72814fc143f 8f7779c6eb9f7fa17299aeadb6889018
  501d289e4900f7e4331b99dec4b5433a c7d329eeb6dd26545e96e55b874be909"

#guard sha256 (counting 0) = unhex "e3b0c44298fc1c149afbf4c8996fb924 27ae41e4649b934ca495991b7852b855"
#guard sha256 (counting 55) = unhex "463eb28e72f82e0a96c0a4cc53690c57 1281131f672aa229e0d45ae59b598b59"
#guard sha256 (counting 64) = unhex "fdeab9acf3710362bd2658cdc9a29e8f 9c757fcf9811603a8c447cd1d9151108"
#guard sha512 (counting 0) = unhex "
  cf83e1357eefb8bdf1542850d66d8007 d620e4050b5715dc83f4a921d36ce9ce
  47d0d13c5d85f2b0ff8318d2877eec2f 63b931bd47417a81a538327af927da3e"
#guard sha512 (counting 111) = unhex "
  a1a111449b198d9b1f538bad7f3fc102 2b3a5b1a5e90a0bc860de8512746cbc3
  1599e6c834de3a3235327af0b51ff57b f7acf1974a73014d9c3953812edc7c8d"
#guard sha512 (counting 128) = unhex "
  1dffd5e3adb71d45d2245939665521ae 001a317a03720a45732ba1900ca3b835
  1fc5c9b4ca513eba6f80bc7b1d1fdad4 abd13491cb824d61b08d8c0e1561b3f7"

/-- Any words are a state, so the precondition can be met. -/
example (n : Nat) : ((Task.compress256 1).job.contract n).pre fun _ => cellsOf initial256 := ⟨⟨(), trivial⟩, _, rfl⟩

example (n : Nat) : ((Task.compress512 2).job.contract n).pre fun _ => cellsOf (interleave 8 [initial384, initial512]) :=
  ⟨⟨(), trivial⟩, _, rfl⟩

end Limbsmith.Crypto.Sha2
