import Limbsmith.Proof.Crypto
import Limbsmith.Theory.Security.Aes
import Limbsmith.Theory.Security.Encryption
/-! # Security, down to the bytes

`Security/Games.lean` defines the games, and `Security/Aes.lean` the scheme that runs machine code. -/
namespace Limbsmith.Security
open Crypto

theorem oneTimePad_secret (n : Nat) : (oneTimePad n).PerfectlySecret := oneTimePad_perfectlySecret n

/-- The checker accepts both kernels, for AES with keys of at most 256 bits, and they can be loaded. -/
structure AesCode.Accepted {words : Nat} (code : AesCode words) : Prop where
  small : words ≤ 4
  loadable : Loadable code.expand ∧ Loadable code.ctr
  expand : ∃ hints, (Task.aes (.expand (variant words))).check 1 (.machine code.expand) hints = .ok ()
  ctr : ∃ hints, (Task.aes (.ctr (variant words))).check 1 (.machine code.ctr) hints = .ok ()

variable {words : Nat} {code : AesCode words}

/-- The bytes compute `AES_key(r) xor message`. -/
theorem AesCode.Accepted.mask_eq (h : code.Accepted) : code.mask = fun key r message => aes words key r ^^^ message :=
  code.mask_eq h.small h.loadable (Task.check_sound h.expand.choose_spec) (Task.check_sound h.ctr.choose_spec)

/-- With a fresh `r` for each message, an attack with `q` queries has no more advantage than one with `q` queries has
against AES as a pseudorandom function, plus the chance that an `r` repeats. -/
theorem freshNonce_secure (h : code.Accepted) {adversary : Attack 128} {q : Nat} (asks : adversary.AsksAtMost q) :
    (reduction adversary).AsksAtMost q ∧
      (freshNonce code.mask).advantage adversary ≤ prfAdvantage (aes words) (reduction adversary) + q * (q - 1) / 2 ^ 129 :=
  ⟨reduction_asksAtMost asks, h.mask_eq ▸ freshNonce_advantage _ asks⟩

/-- If `r` is used again, two queries always win the same game against the same code. -/
theorem reusedNonce_broken (h : code.Accepted) :
    (comparer 128).AsksAtMost 2 ∧ ((reusedNonce code.mask).game (comparer 128)).chance true = 1 :=
  ⟨comparer_asksAtMost, h.mask_eq ▸ reusedNonce_lost _ (by decide)⟩

end Limbsmith.Security
