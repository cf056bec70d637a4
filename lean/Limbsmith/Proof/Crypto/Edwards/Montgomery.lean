import Limbsmith.Proof.Crypto.Edwards.Rules
/-! X25519 on the base point. -/
namespace Limbsmith.Crypto.Program.Edwards
open Lean.Grind Edwards25519 Rfc7748
attribute [local instance] Ring.intCast
variable {F : Layout}

private theorem coordinate_cellsAt {f : Nat → List Int} {j count : Nat} (sizes : ∀ j, (f j).length = F.limbs.length)
    (inside : j < count) : coordinate F (cellsAt f 0 count) j = f j := by
  refine List.ext_getElem (by simp [coordinate, sizes]) fun i _ below => ?_
  have : i < F.limbs.length := sizes j ▸ below
  simpa [coordinate, List.getElem?_take, this, List.getElem?_eq_getElem below] using
    congrArg (·[i]?.getD 0) (cellsAt_entry (i := 0) sizes inside)

private theorem cells_eq_bytes : ∀ {cells : List Int}, (∀ x ∈ cells, 0 ≤ x ∧ x < (256 ^ 1 : Nat)) →
    ∃ n : Nat, littleEndian cells = n ∧ cells = cellsOf (toLittleEndian cells.length n)
  | [], _ => ⟨0, rfl, rfl⟩
  | x :: rest, h => by
    have ⟨first, others⟩ := List.forall_mem_cons.1 h
    have ⟨n, value, same⟩ := cells_eq_bytes others
    have high : (x.toNat + 256 * n) / 256 = n := by omega
    refine ⟨x.toNat + 256 * n, by rw [littleEndian]; omega, ?_⟩
    simp only [cellsOf, toLittleEndian, List.length_cons, List.range_succ_eq_map, List.map_cons, List.map_map, Function.comp_def,
      Nat.succ_eq_add_one, Nat.pow_succ', ← Nat.div_div_eq_div_mul, high, Nat.pow_zero, Nat.div_one, List.cons.injEq] at same ⊢
    exact ⟨by rw [BitVec.toNat_ofNat]; omega, same⟩

private theorem cast_inverse (modulus : F.prime = p) {x y : List Int} (h : F.Inverts y (F.value x)) :
    (F.value y : K) = (F.value x : K)⁻¹ := by
  have := h.2
  split at this
  next zero => rw [this, zero, Ring.intCast_zero, Field.inv_zero]
  next =>
    have one := ring.cast_eq.2 ((modulus ▸ this).trans (show (1 : Int) = 1 % p by decide))
    rw [Ring.intCast_mul, Ring.intCast_one] at one
    exact Field.eq_inv_of_mul_eq_one one

private theorem function_nine (k : Bytes) :
    curve25519.function k (toLittleEndian 32 9) = toLittleEndian 32 (curve25519.ladder (curve25519.decodeScalar k) 9).toNat := by
  rw [Rfc7748.Curve.function, show curve25519.decodeU (toLittleEndian 32 9) = 9 by decide,
    show curve25519.byteCount = 32 by decide, show ((9 : Nat) : Int) = 9 from rfl]

/-- `point_simp`, which also opens the callees' contracts. `dsimp` is the faster at that. -/
local macro "call_simp" "[" extra:Lean.Parser.Tactic.simpLemma,* "]" location:(Lean.Parser.Tactic.location)? : tactic => `(tactic|
  dsimp only [interface, Usage.contract, Function.contract] $[$location]? <;> point_simp [$extra,*] $[$location]?)

attribute [local irreducible] cellsAt times Words.number toLittleEndian Rfc7748.Curve.decodeScalar Rfc7748.Curve.ladder
  Rfc7748.Curve.function in
theorem montgomeryBase_correct (modulus : F.prime = p) : (montgomeryBase F).Correct (interface (Goal.x25519 F)) := by
  refine Correct.plain rfl (by simp [montgomeryBase, interface, Goal.contract, Place.extent, Public.value]) rfl
    fun s _ ⟨k, scalar⟩ => ?_
  have small : curve25519.decodeScalar k < 2 ^ 255 := curve25519.decodeScalar_lt (by decide) k
  change Words.number (cellsAt (s "scalar") 0 4) = _ at scalar
  generalize curve25519.decodeScalar k = n at small scalar
  refine .mono (R := fun _ t => littleEndian (t "out" 0) = curve25519.ladder n 9) ?_ fun _ t holds h other same => ?_
  rotate_left
  · have ⟨length, bytes⟩ := holds.fits _ (.head _) 0
    obtain ⟨m, value, cells⟩ := cells_eq_bytes bytes
    obtain rfl : n = curve25519.decodeScalar other := Int.natCast_inj.1 (scalar.symm.trans same)
    rw [function_nine, ← h, value, Int.toNat_natCast]
    exact cellsAt_one.trans (cells.trans (by rw [length]; rfl))
  refine .call (show Words.number (cellsAt (s "scalar") 0 4) < 2 ^ 255 by omega) fun t _ holds post => .comment ?_
  have point := Completed.isPoint (cells := cellsAt (t "point") 0 4) modulus post
    (base_is.times (Words.number (cellsAt (s "scalar") 0 4)))
  have entry (j) (inside : j < 4) : coordinate F (cellsAt (t "point") 0 4) j = t "point" j :=
    coordinate_cellsAt (fun j => entry_length holds (elements F "point" 4) j (by simp [montgomeryBase, arrays])) inside
  obtain ⟨unit, -, -, y⟩ := point.coordinates
  have validF := point.1 1 (by decide)
  have validH := point.1 3 (by decide)
  simp only [value, entry 1 (by decide), entry 3 (by decide), scalar] at unit y validF validH
  clear point entry post holds
  have written (j) (inside : j < 4) : patch (s "point") (t "point") 0 4 j = t "point" j := patch_inside (by omega)
  have f := written 1 (by decide)
  have h := written 3 (by decide)
  refine .call (by call_simp [f, h, validF, validH]) fun _ _ _ sum => ?_
  call_simp [holds_iff modulus, f, h] at sum
  refine .call (by call_simp [f, h, validF, validH]) fun _ _ _ difference => ?_
  call_simp [holds_iff modulus, f, h] at difference
  refine .call (by call_simp [difference.1]) fun _ _ _ inverse => ?_
  dsimp only [interface, Function.contract] at inverse
  point_simp at inverse
  refine .call (by call_simp [sum.1, inverse.1]) fun u _ _ product => ?_
  call_simp [holds_iff modulus] at product
  refine .call (by call_simp [product.1]) fun _ _ _ bytes => .done ?_
  call_simp [ByteOrder.decode] at bytes ⊢
  have same := product.2
  rw [Ring.intCast_mul, cast_inverse modulus inverse, sum.2, difference.2, Ring.intCast_add, Ring.intCast_sub,
    ← Field.div_eq_mul_inv, y,
    ← cast_ladder small ⟨_, unit, by rw [Semiring.left_distrib, Semiring.mul_one, CommSemiring.mul_comm],
      by rw [Ring.sub_eq_add_neg, Ring.sub_eq_add_neg, Semiring.left_distrib, Semiring.mul_one, Ring.mul_neg,
        CommSemiring.mul_comm]⟩,
    ring.cast_eq] at same
  rw [bytes]
  rwa [Layout.value, modulus, Int.emod_emod, ladder_emod, ← modulus] at same

end Limbsmith.Crypto.Program.Edwards
