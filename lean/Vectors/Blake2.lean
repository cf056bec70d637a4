import Limbsmith.Spec.Crypto.Tasks.Blake2
import Vectors.Hex
/-! RFC 7693, appendices A, B and E. -/
namespace Limbsmith.Crypto.Blake2

#guard blake2b [] 64 (ascii "abc") = unhex "
  ba80a53f981c4d0d6a2797b69f12f6e9 4c212f14685ac4b74b12bb6fdbffa2d1
  7d87c5392aab792dc252d5de4533cc95 18d38aa8dbf1925ab92386edd4009923"

#guard blake2s [] 32 (ascii "abc") = unhex "508c5e8c327c14e2e1a72ba34eeb452f 37458b209ed63a294d999b4c86675982"

/-- The inputs of the self-test: the top bytes of a Fibonacci sequence. -/
private def sequence (length : Nat) : Bytes :=
  let next := fun ((a, b), bytes) => ((b, a + b), (a + b : BitVec 32).extractLsb' 24 8 :: bytes)
  (Nat.repeat next length ((0xdead4bad * .ofNat 32 length, 1), [])).2.reverse

/-- The hash of many hashes, with and without a key. -/
private def selfTest (hash : Bytes → Nat → Bytes → Bytes) (digestSizes lengths : List Nat) : Bytes :=
  hash [] 32 <| digestSizes.flatMap fun size => lengths.flatMap fun length =>
    hash [] size (sequence length) ++ hash (sequence size) size (sequence length)

#guard selfTest blake2b [20, 32, 48, 64] [0, 3, 128, 129, 255, 1024] =
  unhex "c23a7800d98123bd10f506c61e29da56 03d763b8bbad2e737f5e765a7bccd475"

#guard selfTest blake2s [16, 20, 28, 32] [0, 3, 64, 65, 255, 1024] =
  unhex "6a411f08ce25adcdfb02aba641451cec 53c598b24f4fc787fbdc88797f4c1dfe"

/-- Any words are a state, so the precondition can be met. -/
example (n : Nat) : ((Task.compressB 1).job.contract n).pre fun _ => cellsOf (initial familyB 0 64 ++ [0, 0, 0, 0]) :=
  ⟨⟨(), trivial⟩, _, rfl⟩

example (n : Nat) : ((Task.compressS 4).job.contract n).pre fun _ => cellsOf (List.replicate 48 0#32) :=
  ⟨⟨(), trivial⟩, _, rfl⟩

end Limbsmith.Crypto.Blake2
