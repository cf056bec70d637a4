import Limbsmith.Spec.Crypto.Programs.Ladder
import Limbsmith.Theory.Euler
/-! The arithmetic around the ladder: bytes, the bits of the scalar, and division by Fermat's theorem. -/
namespace Limbsmith.Crypto.Program.Ladder
open Rfc7748

theorem eq_toLittleEndian : ∀ {cells : List Int}, (∀ x ∈ cells, 0 ≤ x ∧ x < 256) →
    0 ≤ littleEndian cells ∧ cells = cellsOf (toLittleEndian cells.length (littleEndian cells).toNat)
  | [], _ => ⟨Int.le_refl 0, rfl⟩
  | x :: rest, h => by
    have ⟨byte, others⟩ := List.forall_mem_cons.1 h
    have ⟨sign, ih⟩ := eq_toLittleEndian others
    have upper : (x + 256 * littleEndian rest).toNat / 256 = (littleEndian rest).toNat := by omega
    simp only [cellsOf, toLittleEndian, List.map_map, Function.comp_def] at ih
    simp only [littleEndian, cellsOf, toLittleEndian, List.length_cons, List.range_succ_eq_map, List.map_cons, List.map_map,
      Function.comp_def, Nat.succ_eq_add_one, Nat.pow_succ', ← Nat.div_div_eq_div_mul, upper, List.cons.injEq]
    exact ⟨by omega, by simp only [BitVec.toNat_ofNat]; omega, ih⟩

theorem littleEndian_lowBits (bytes : Bytes) (bits : Nat) :
    littleEndian ((cellsOf bytes).mapIdx fun i byte => byte % 2 ^ (bits - 8 * i)) = (fromLittleEndian bytes % 2 ^ bits : Nat) := by
  induction bytes generalizing bits with
  | nil => simp [cellsOf, littleEndian, fromLittleEndian]
  | cons byte rest ih =>
    have shift (i : Nat) : bits - 8 * (i + 1) = bits - 8 - 8 * i := by omega
    simp only [cellsOf, List.map_cons, List.mapIdx_cons, littleEndian, fromLittleEndian, shift] at ih ⊢
    rw [ih]
    suffices byte.toNat % 2 ^ bits + 256 * (fromLittleEndian rest % 2 ^ (bits - 8)) = (byte.toNat + 256 * fromLittleEndian rest) % 2 ^ bits by
      rw [← this]; simp
    have small := byte.isLt
    by_cases whole : 8 ≤ bits
    · obtain ⟨n, rfl⟩ := Nat.exists_eq_add_of_le whole
      have := Nat.two_pow_pos n
      rw [Nat.add_sub_cancel_left, Nat.pow_add, Nat.mod_eq_of_lt (by omega), Nat.mod_mul]
      congr 3 <;> omega
    · obtain ⟨n, divides⟩ : 2 ^ bits ∣ 256 := Nat.pow_dvd_pow 2 (n := 8) (by omega)
      rw [show bits - 8 = 0 by omega, Nat.pow_zero, Nat.mod_one, divides, Nat.mul_assoc _ _ (fromLittleEndian rest), Nat.add_mul_mod_self_left]
      rfl

private theorem testBit_decodeScalar (C : Rfc7748.Curve) (k : Bytes) (i : Nat) : (C.decodeScalar k).testBit i =
    (decide (i = C.bits - 1) || decide (C.cofactorBits ≤ i ∧ i < C.bits - 1) && (fromLittleEndian k).testBit i) := by
  have small := Nat.lt_of_le_of_lt (Nat.div_mul_le_self _ (2 ^ C.cofactorBits)) (Nat.mod_lt (fromLittleEndian k) (Nat.two_pow_pos (C.bits - 1)))
  have split := Nat.two_pow_add_eq_or_of_lt small 1
  rw [Nat.mul_one] at split
  rw [Rfc7748.Curve.decodeScalar, split, Nat.testBit_or, Nat.testBit_two_pow, Nat.testBit_mul_two_pow, Nat.testBit_div_two_pow,
    Nat.testBit_mod_two_pow]
  by_cases kept : C.cofactorBits ≤ i <;> simp [kept, eq_comm]

theorem decodeScalar_even (name : Name) (k : Bytes) : (name.curve.decodeScalar k).testBit 0 = false := by
  rw [testBit_decodeScalar]; cases name <;> rfl

theorem hasScalar {C : Rfc7748.Curve} {k : Bytes} {changes : List Int} (positive : 0 < C.bits)
    (h : ∀ i < C.bits - 1 + 2, changes.getD i 0 = Words.change C.cofactorBits (C.bits - 1) (fromLittleEndian k) i) :
    HasScalar C.bits changes 0 (C.decodeScalar k) := by
  refine ⟨Nat.lt_pow_two_of_testBit _ fun i above => ?_, fun t below => ?_⟩
  · rw [testBit_decodeScalar, decide_eq_false (by omega), decide_eq_false (by omega)]; rfl
  have bit (i : Nat) : Words.clamped C.cofactorBits (C.bits - 1) i ((fromLittleEndian k : Int) / 2 ^ i % 2) = ((C.decodeScalar k).testBit i).toNat := by
    rw [testBit_decodeScalar, Words.clamped]
    by_cases top : i = C.bits - 1
    · simp [top]
    by_cases kept : C.cofactorBits ≤ i ∧ i < C.bits - 1 <;> simp [top, kept, Nat.toNat_testBit]
  have lower : 2 * (fromLittleEndian k : Int) / 2 ^ (t + 1) = fromLittleEndian k / 2 ^ t := by
    rw [Int.pow_succ', Int.mul_ediv_mul_of_pos _ _ (by omega)]
  rw [h (t + 1) (by omega), Words.change, Words.digit, Words.borrow, Nat.one_mul, Int.pow_one, lower, Nat.add_sub_cancel, bit, bit]
  cases (C.decodeScalar k).testBit (t + 1) <;> cases (C.decodeScalar k).testBit t <;> rfl

theorem powMod_eq (a : Int) (e p : Nat) : powMod a e p = a ^ e % p := by
  fun_induction powMod a e p with
  | case1 => rw [Int.pow_zero]
  | case2 a e _ ih =>
    have square : (a * a % p) ^ (e / 2) ≡ (a * a) ^ (e / 2) [mod p] := (Congruent.emod_iff.2 (Int.emod_emod ..)).pow _
    rw [ih, Congruent.emod_iff.1 square, Int.mul_emod, Int.emod_emod, ← Int.mul_emod, Int.mul_pow, ← Int.pow_add, ← Int.pow_add]
    congr 2; omega

theorem inverse_eq {F : Layout} {cells : List Int} {z : Int} (prime : IsPrime F.prime) (odd : 2 < F.prime)
    (inverts : F.Inverts cells z) : F.value cells = powMod z (F.prime - 2) F.prime := by
  have reduced : F.value cells % F.prime = F.value cells := Int.emod_emod ..
  have h := inverts.2
  rw [powMod_eq]
  split at h
  next zero => rw [h, zero, Int.zero_pow (by omega), Int.zero_emod]
  have unit : ¬(F.prime : Int) ∣ z := fun divides => by
    rw [Int.emod_eq_zero_of_dvd (Int.dvd_mul_of_dvd_right divides)] at h; omega
  have fermat := Congruent.emod_iff.1 (prime.pow_pred unit)
  rw [show F.prime - 1 = F.prime - 2 + 1 by omega] at fermat
  have fermat : z * z ^ (F.prime - 2) % F.prime = 1 % F.prime := Int.pow_succ' z _ ▸ fermat
  calc F.value cells = F.value cells * (z * z ^ (F.prime - 2)) % F.prime := by
        rw [Int.mul_emod, fermat, ← Int.mul_emod, Int.mul_one, reduced]
    _ = _ := by rw [← Int.mul_assoc, Int.mul_emod, h, Int.one_mul, Int.emod_emod]

end Limbsmith.Crypto.Program.Ladder
