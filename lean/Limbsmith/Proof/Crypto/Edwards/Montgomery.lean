import Limbsmith.Proof.Crypto.Edwards.Twisted
/-! From an Edwards point to RFC 7748's public key; and X25519 on the base point. -/
namespace Limbsmith.Crypto.Program.Edwards
open Lean.Grind Rfc7748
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

private theorem cast_inverse {K : Type} [Field K] (field : IsIntegersModulo K F.prime) {x y : List Int} (h : F.Inverts y (F.value x)) :
    (F.value y : K) = (F.value x : K)⁻¹ := by
  have := h.2
  split at this
  next zero => rw [this, zero, Ring.intCast_zero, Field.inv_zero]
  next =>
    have one := congrArg (Int.cast (R := K)) this
    rw [cast_emod field, Ring.intCast_mul, Ring.intCast_one] at one
    exact Field.eq_inv_of_mul_eq_one one

theorem publicKey_written {P : Program (Callee Goal)} {t : Store} {R : Rfc7748.Curve} {bytes u : Nat} {k : Bytes} (holds : P.Holds [] t)
    (declared : encoded bytes ∈ P.arrays) (decoded : R.decodeU (toLittleEndian bytes u) = u) (count : R.byteCount = bytes)
    (h : littleEndian (t "out" 0) = R.ladder (R.decodeScalar k) u) :
    cellsAt (t "out") 0 1 = cellsOf (R.function k (toLittleEndian bytes u)) := by
  have ⟨length, small⟩ := holds.fits _ declared 0
  obtain ⟨m, value, cells⟩ := cells_eq_bytes small
  rw [Rfc7748.Curve.function, decoded, count, ← h, value, Int.toNat_natCast]
  exact cellsAt_one.trans (cells.trans (by rw [length]; rfl))

/-- `point_simp`, which also opens the callees' contracts. `dsimp` is the faster at that. -/
local macro "call_simp" "[" extra:Lean.Parser.Tactic.simpLemma,* "]" location:(Lean.Parser.Tactic.location)? : tactic => `(tactic|
  dsimp only [interface, Usage.contract, Function.contract] $[$location]? <;> point_simp [$extra,*] $[$location]?)

attribute [local irreducible] cellsAt in
theorem encodeU_runs {K : Type} [Field K] {C : Limbsmith.Edwards.Complete K} {A : C.Point} {P : Program (Callee Goal)} {c v : Names}
    {s : Store} {bytes i j : Nat} {cells : List Int} {u : Int} (field : IsIntegersModulo K F.prime) (declared : coordinates F ∈ P.arrays)
    (first : i < 4) (second : j < 4) (point : IsPoint F cells A) (stored : cellsAt (s "point") 0 4 = cells) (reduced : u % F.prime = u)
    (quotient : (u : K) = ((value F cells i : K) + value F cells j) / ((value F cells i : K) - value F cells j)) :
    Runs P [] c (encodeU F bytes i j) (fun _ t => littleEndian (t "out" 0) = u) v s := by
  refine .holds fun holds => ?_
  have entry (j) (inside : j < 4) : coordinate F cells j = s "point" j :=
    stored ▸ coordinate_cellsAt (fun j => entry_length holds _ j declared) inside
  have validA := point.1 i first
  have validB := point.1 j second
  simp only [value, entry i first, entry j second] at quotient validA validB
  clear point entry holds stored
  refine .call (by call_simp [validA, validB]) fun _ _ _ sum => ?_
  call_simp [holds_iff field] at sum
  refine .call (by call_simp [validA, validB]) fun _ _ _ difference => ?_
  call_simp [holds_iff field] at difference
  refine .call (by call_simp [difference.1]) fun _ _ _ inverse => ?_
  dsimp only [interface, Function.contract] at inverse
  point_simp at inverse
  refine .call (by call_simp [sum.1, inverse.1]) fun _ _ _ product => ?_
  call_simp [holds_iff field] at product
  refine .call (by call_simp [product.1]) fun _ _ _ bytes => .done ?_
  call_simp [ByteOrder.decode] at bytes ⊢
  have same := product.2
  rw [Ring.intCast_mul, cast_inverse field inverse, sum.2, difference.2, Ring.intCast_add, Ring.intCast_sub,
    ← Field.div_eq_mul_inv, ← quotient, field.cast_eq, reduced] at same
  rw [bytes]
  rwa [Layout.value, Int.emod_emod] at same

open Edwards25519

attribute [local irreducible] cellsAt times Words.number toLittleEndian Rfc7748.Curve.decodeScalar Rfc7748.Curve.ladder
  Rfc7748.Curve.function in
theorem montgomeryBase_correct (modulus : F.prime = p) : (montgomeryBase F).Correct (interface (Goal.x25519 F)) := by
  refine Correct.plain rfl (by simp [montgomeryBase, interface, Goal.contract, publicKeyContract, Place.extent, Public.value]) rfl
    fun s _ ⟨k, scalar⟩ => ?_
  change Words.number (cellsAt (s "scalar") 0 4) = _ at scalar
  refine .mono (R := fun _ t => littleEndian (t "out" 0) = curve25519.ladder (curve25519.decodeScalar k) 9) ?_
    fun _ t holds h other same => publicKey_written holds (.head _) (by decide +kernel) (by decide +kernel)
      (Int.natCast_inj.1 (scalar.symm.trans same) ▸ h)
  have small : curve25519.decodeScalar k < 2 ^ 255 := curve25519.decodeScalar_lt (by decide) k
  generalize curve25519.decodeScalar k = n at small scalar
  refine .call (show Words.number (cellsAt (s "scalar") 0 4) < 2 ^ 255 by omega) fun t _ _ post => .comment ?_
  have point := Completed.isPoint (cells := cellsAt (t "point") 0 4) modulus post
    (base_is.times (Words.number (cellsAt (s "scalar") 0 4)))
  rw [scalar] at point
  refine encodeU_runs (field_of modulus) (by simp [montgomeryBase, arrays]) (by decide) (by decide) point
    (by point_simp; exact cellsAt_patch_inside (by omega)) (modulus ▸ curve25519.ladder_emod ..) (cast_ladder small ?_)
  obtain ⟨unit, -, -, y⟩ := point.coordinates
  rw [y]
  exact Limbsmith.Edwards.Complete.hasU_fraction unit

end Limbsmith.Crypto.Program.Edwards
