import Limbsmith.Check.Routines.Fp2
import Limbsmith.Proof.Routines.InverseRoot
import Limbsmith.Theory.Fp2
/-! The routines of a quadratic extension. -/
namespace Limbsmith
variable {F : Layout} {β a0 a1 x y : Int} {n p : Nat}

theorem residue_congruent (positive : 0 < p) : (residue β p : Int) ≡ β [mod p] := by
  rw [residue, Int.toNat_of_nonneg (Int.emod_nonneg _ (by omega))]
  exact .emod ..

theorem checkNonResidue_not_square (accepted : checkNonResidue p β = .ok ()) (prime : IsPrime p) :
    p % 2 = 1 ∧ ¬IsSquare β p := by
  unfold checkNonResidue at accepted
  split at accepted <;> try contradiction
  obtain ⟨odd, power⟩ := ‹_ ∧ _›
  refine ⟨odd, fun square => (prime.isSquare_iff_pow_half odd).1 square ?_⟩
  refine (((residue_congruent (by omega)).pow _).symm.trans (Routine.powMod_congruent ..).symm).trans ?_
  exact Congruent.int_iff.2 ⟨1, by omega⟩

namespace Routine
open Limbsmith.Fp2 (IsRoot sign)

namespace Runs
variable {rounds round i j : Nat} {goal : Store → Prop} {s : Store} {rest : List Statement} {dst a b c : Place}

local notation "Then " s => Runs F n rounds round rest goal s
local notation:max "⟦" a "⟧" => Place.slot rounds round a

theorem add (next : ∀ w : Written F (x + y), Then s.write w.junk ⟦dst⟧ w.cells)
    (ha : F.Holds (s ⟦a⟧) x := by look_up) (hb : F.Holds (s ⟦b⟧) y := by look_up) :
    Runs F n rounds round (operate .add [dst, a, b] :: rest) goal s :=
  .call ⟨ha.1, hb.1⟩ fun _ _ junk post fits =>
    next ⟨junk, _, Layout.Holds.congr post (ha.value.add hb.value), (fits.1 nofun).1⟩

theorem sub (next : ∀ w : Written F (x - y), Then s.write w.junk ⟦dst⟧ w.cells)
    (ha : F.Holds (s ⟦a⟧) x := by look_up) (hb : F.Holds (s ⟦b⟧) y := by look_up) :
    Runs F n rounds round (operate .sub [dst, a, b] :: rest) goal s :=
  have : F.value (s ⟦a⟧) - F.value (s ⟦b⟧) ≡ x - y [mod F.prime] := by
    rw [Congruent.emod_iff, ha.2, hb.2, ← Int.sub_emod]
  .call ⟨ha.1, hb.1⟩ fun _ _ junk post fits => next ⟨junk, _, Layout.Holds.congr post this, (fits.1 nofun).1⟩

theorem half (next : ∀ h, 2 * h ≡ x [mod F.prime] → ∀ w : Written F h, Then s.write w.junk ⟦dst⟧ w.cells)
    (ha : F.Holds (s ⟦a⟧) x := by look_up) : Runs F n rounds round (operate .half [dst, a] :: rest) goal s :=
  .call ha.1 fun _ _ junk ⟨valid, twice⟩ fits =>
    next _ (Congruent.emod_iff.2 (twice.trans ha.2)) ⟨junk, _, valid.holds, (fits.1 nofun).1⟩

theorem inverse (large : 2 ≤ F.prime)
    (next : ∀ r, (if x % F.prime = 0 then r = 0 else r * x ≡ 1 [mod F.prime]) →
      ∀ w : Written F r, Then s.write w.junk ⟦dst⟧ w.cells)
    (ha : F.Holds (s ⟦a⟧) x := by look_up) : Runs F n rounds round (invoke .invert [dst, a] :: rest) goal s := by
  refine .call ha.1 fun y _ junk ⟨valid, post⟩ fits => next _ ?_ ⟨junk, _, valid.holds, (fits.1 nofun).1⟩
  have post : if F.value (s ⟦a⟧) = 0 then F.value (y 0) = 0 else F.value (y 0) * F.value (s ⟦a⟧) % F.prime = 1 := post
  rwa [Congruent.emod_iff, Int.emod_eq_of_lt (a := 1) (by omega) (by omega), Int.mul_emod, F.value_emod, ← ha.2]

theorem root
    (next : ∀ (r : Answer (IsSquare x F.prime)) root, (IsSquare x F.prime → root * root ≡ x [mod F.prime]) →
      ∀ w : Written F root, Then (s.write w.junk ⟦dst⟧ w.cells).write w.junk ⟦c⟧ [r.value])
    (ha : F.Holds (s ⟦a⟧) x := by look_up) :
    Runs F n rounds round (invoke .sqrt [dst, a] (some c) :: rest) goal s := by
  refine .call ha.1 fun y r junk ⟨valid, post⟩ fits => ?_
  have post : r = 1 ∧ F.value (y 0) * F.value (y 0) % F.prime = F.value (s ⟦a⟧) ∧ _ ∨
    r = 0 ∧ ¬IsSquare (F.value (s ⟦a⟧)) F.prime ∧ _ := post
  rw [ha.2, show IsSquare (x % F.prime) F.prime ↔ IsSquare x F.prime by simp [IsSquare]] at post
  exact next ⟨junk, r, post.imp (.imp_right fun h => ⟨_, h.1⟩) (.imp_right (·.1))⟩ _
    (fun square => Congruent.emod_iff.2 (post.resolve_right (·.2.1 square)).2.1)
    ⟨junk, _, valid.holds, (fits.1 nofun).1⟩

theorem findNorm (h0 : F.Holds (s (.input i, 0)) a0) (h1 : F.Holds (s (.input j, 0)) a1)
    (hβ : F.Holds (s (.table "non_residue", 0)) β)
    (next : ∀ t : Store, F.Holds (t (.scratch "norm", 0)) (a0 * a0 - a1 * a1 * β) → F.Holds (t (.input i, 0)) a0 →
      F.Holds (t (.input j, 0)) a1 → F.Holds (t (.table "non_residue", 0)) β → Then t) :
    Runs F n rounds round (Fp2.findNorm (input i) (input j) ++ rest) goal s := by
  refine .square fun _ => ?_
  refine .square fun _ => ?_
  refine .mul fun _ => ?_
  refine .sub fun _ => ?_
  apply next <;> look_up

theorem findRoot (prime : IsPrime F.prime) (odd : F.prime % 2 = 1) (other : ¬IsSquare β F.prime)
    (next : ∀ (t : Store) x0 x1, F.Holds (t (.scratch "x0", 0)) x0 → F.Holds (t (.scratch "x1", 0)) x1 →
      t (.scratch "has_root", 0) = s (.scratch "has_root", 0) →
      (x * x ≡ a0 * a0 - a1 * a1 * β [mod F.prime] → IsRoot F.prime β a0 a1 x0 x1) → Then t)
    (h0 : F.Holds (s (.input i, 0)) a0) (h1 : F.Holds (s (.input j, 0)) a1)
    (hβ : F.Holds (s (.table "non_residue", 0)) β) (norm : F.Holds (s (.scratch "term", 0)) x) :
    Runs F n rounds round (Fp2.findRoot (input i) (input j) ++ rest) goal s := by
  refine .comment (.add fun _ => ?_)
  refine .half fun h half _ => ?_
  refine .isZero fun zero => ?_
  refine .select zero ?_
  generalize mean : (if zero.value = 1 then a0 else h) = m
  replace mean : m = if h % F.prime = 0 then a0 else h := by grind only [zero.tells]
  refine fun _ => .comment (.isSquare fun direct => ?_)
  refine .mul fun _ => ?_
  refine .select direct fun _ => ?_
  refine .inverseRoot fun r inverse _ => .comment ?_
  refine .mul fun _ => ?_
  refine .mul fun _ => ?_
  refine .half fun v halved _ => ?_
  refine .mul fun _ => ?_
  refine .select direct fun w0 => ?_
  refine .select direct fun w1 => ?_
  refine next _ _ _ (by routine_simp; exact w0.holds) (by routine_simp; exact w1.holds) (by routine_simp) fun root => ?_
  have built := Fp2.isRoot prime other odd root half mean halved
  obtain ⟨value, square⟩ | ⟨value, no⟩ := direct.tells <;> simp only [value, Int.reduceEq, ↓reduceIte] at inverse ⊢
  · exact built.1 (inverse · square)
  · exact built.2 ((Fp2.mul_isSquare prime other odd no).elim inverse)

private theorem sign_neg (odd : p % 2 = 1) (x y : Int) :
    (if x % p = 0 then y else x) % p % 2 = sign (x % p, y % p) ∧
      (sign (x % p, y % p) = 1 → sign (-x % p, -y % p) = 0) := by
  have := Int.neg_emod (a := x) (b := p)
  have := Int.neg_emod (a := y) (b := p)
  have := Int.emod_lt_of_pos x (b := p) (by omega)
  simp only [sign, Int.dvd_iff_emod_eq_zero, Int.natAbs_natCast, apply_ite (· % (p : Int))] at *
  generalize x % p = u, y % p = v, -x % p = u', -y % p = v' at *
  omega

theorem fixSign (odd : F.prime % 2 = 1)
    (hx : F.Holds (s (.scratch "x0", 0)) x) (hy : F.Holds (s (.scratch "x1", 0)) y)
    (next : ∀ (t : Store) x0 x1, F.Holds (t (.scratch "x0", 0)) x0 → F.Holds (t (.scratch "x1", 0)) x1 →
      t (.scratch "has_root", 0) = s (.scratch "has_root", 0) →
      (x0 = x ∧ x1 = y ∨ x0 = -x ∧ x1 = -y) ∧ sign (x0 % F.prime, x1 % F.prime) = 0 → Then t) :
    Runs F n rounds round (Fp2.fixSign ++ rest) goal s := by
  refine .comment (.isZero fun zero => ?_)
  refine .select zero ?_
  rw [show (if zero.value = 1 then y else x) = if x % F.prime = 0 then y else x by grind only [zero.tells]]
  refine fun _ => .isOdd fun parity => ?_
  refine .neg fun _ => ?_
  refine .select parity fun w0 => ?_
  refine .neg fun _ => ?_
  refine .select parity fun w1 => ?_
  refine next _ _ _ (by routine_simp; exact w0.holds) (by routine_simp; exact w1.holds) (by routine_simp) ?_
  have ⟨same, flip⟩ := sign_neg odd x y
  obtain ⟨value, h⟩ | ⟨value, h⟩ := parity.tells <;> simp only [value, Int.reduceEq, ↓reduceIte]
  · exact ⟨by simp, flip (same ▸ h)⟩
  · exact ⟨by simp, by omega⟩

end Runs

namespace Fp2

local macro "fp2_simp" "[" extra:Lean.Parser.Tactic.simpLemma,* "]" location:(Lean.Parser.Tactic.location)? : tactic =>
  `(tactic| dsimp -failIfUnchanged only [Limbsmith.Function.contract, Limbsmith.Fp2.Function.contract] $[$location]? <;>
    routine_simp [Limbsmith.Fp2.Function.contract, parameters, List.replicate, Nat.one_mul, Int.zero_add,
    Int.add_zero, Int.one_mul, $extra,*] $[$location]?)

theorem isZero_correct : isZero.Correct F n ((Function.fp2 .isZero β).contract F n) := by
  refine ⟨⟨by fp2_simp [isZero], rfl⟩, fun s _ valid => ?_⟩
  fp2_simp [isZero] at valid ⊢
  obtain ⟨h0, h1⟩ := valid.imp (·.holds) (·.holds)
  refine .comment (.isZero fun first => ?_)
  refine .select first fun _ => ?_
  refine .isZero fun second => .done ?_
  routine_simp
  grind only [first.tells, second.tells, Layout.value_emod]

theorem equal_correct : equal.Correct F n ((Function.fp2 .equal β).contract F n) := by
  refine ⟨⟨by fp2_simp [equal], rfl⟩, fun s _ valid => ?_⟩
  fp2_simp [equal] at valid ⊢
  obtain ⟨⟨h0, h1⟩, h2, h3⟩ := valid.imp (·.imp (·.holds) (·.holds)) (·.imp (·.holds) (·.holds))
  refine .comment (.equal fun first => ?_)
  refine .select first fun _ => ?_
  refine .select first fun _ => ?_
  refine .equal fun second => .done ?_
  routine_simp
  have tells := second.tells
  generalize second.value = answer at tells
  obtain ⟨value, h⟩ | ⟨value, h⟩ := first.tells <;>
    simp only [value, Int.reduceEq, ↓reduceIte, Congruent.emod_iff, Layout.value_emod] at tells h <;> omega

variable (prime : IsPrime F.prime) (odd : F.prime % 2 = 1) (other : ¬IsSquare β F.prime)
  (hβ : F.Holds (F.encode (residue β F.prime)) β)
include prime other hβ

theorem invert_correct : (invert F β).Correct F n ((Function.fp2 .invert β).contract F n) := by
  refine ⟨⟨by fp2_simp [invert], rfl⟩, fun s starts valid => ?_⟩
  fp2_simp [invert] at valid ⊢
  refine .comment (.findNorm valid.1.holds valid.2.holds (starts.scalar 0 rfl ▸ hβ) fun t _ _ _ _ => ?_)
  refine .inverse prime.1 fun r inverse _ => ?_
  refine .mul fun _ => ?_
  refine .mul fun w0 => ?_
  refine .neg fun w1 => .done ?_
  routine_simp [w0.holds.1, w0.holds.2, w1.holds.1, w1.holds.2]
  simp only [Fp2.norm_eq_zero prime other, Layout.value_emod] at inverse
  split <;> rename_i zero
  · rw [if_pos zero] at inverse
    simp [inverse]
  · have := (Fp2.mul_emod ..).trans (Fp2.conjugate_over_norm prime (if_neg zero ▸ inverse))
    rwa [F.value_emod, F.value_emod, Int.emod_eq_of_lt (a := 1) (by omega) (by have := prime.1; omega)] at this

include odd

theorem isSquare_correct : (isSquare F β).Correct F n ((Function.fp2 .isSquare β).contract F n) := by
  refine ⟨⟨by fp2_simp [isSquare], rfl⟩, fun s starts valid => ?_⟩
  fp2_simp [isSquare] at valid ⊢
  refine .comment (.findNorm valid.1.holds valid.2.holds (starts.scalar 0 rfl ▸ hβ) fun t _ _ _ _ => ?_)
  refine .isSquare fun found => .done ?_
  have := found.tells
  routine_simp
  simpa only [← Fp2.isSquare_iff_norm prime other odd, Layout.value_emod] using this

theorem sqrt_correct : (sqrt F β).Correct F n ((Function.fp2 .sqrt β).contract F n) := by
  refine ⟨⟨by fp2_simp [sqrt], rfl⟩, fun s starts valid => ?_⟩
  fp2_simp [sqrt] at valid ⊢
  refine .comment (.findNorm valid.1.holds valid.2.holds (starts.scalar 0 rfl ▸ hβ) fun _ _ h0 h1 hβ => ?_)
  refine .root fun found _ rooted w => ?_
  refine .findRoot prime odd other (fun _ _ _ hx hy kept built => ?_) (by routine_simp; exact h0)
    (by routine_simp; exact h1) (by routine_simp; exact hβ) (by routine_simp; exact w.holds)
  refine .fixSign odd hx hy fun t x0 x1 _ _ still ⟨same, even⟩ => ?_
  have flag : t (.scratch "has_root", 0) = [found.value] := by routine_simp [still, kept]
  refine .comment (.zero fun _ => ?_)
  refine .select found (hc := by routine_simp [flag]) fun w0 => ?_
  refine .select found (hc := by routine_simp [flag]) fun w1 => .done ?_
  routine_simp [flag, w0.holds.1, w0.holds.2, w1.holds.1, w1.holds.2]
  obtain ⟨value, square⟩ | ⟨value, no⟩ := found.tells <;> simp only [value, Int.reduceEq, ↓reduceIte]
  · have root := built (rooted square)
    replace root : IsRoot _ β _ _ x0 x1 := same.elim (fun h => h.1 ▸ h.2 ▸ root) fun h => h.1 ▸ h.2 ▸ root.neg
    exact .inl ⟨trivial, by rw [Fp2.mul_emod, root, F.value_emod, F.value_emod], even⟩
  · simp only [← Fp2.isSquare_iff_norm prime other odd, Layout.value_emod] at no
    exact .inr ⟨trivial, no, rfl, rfl⟩

omit prime odd other hβ in
theorem routine_correct {f : Limbsmith.Fp2.Function} (prime : (Function.fp2 f β).needsPrime → IsPrime F.prime)
    (accepted : check F β = .ok ()) : (routine F β f).Correct F n ((Function.fp2 f β).contract F n) := by
  unfold check at accepted
  split at accepted <;> try contradiction
  have field (prime : IsPrime F.prime) := checkNonResidue_not_square accepted prime
  have hβ (prime : IsPrime F.prime) : F.Holds (F.encode (residue β F.prime)) β :=
    (F.encodes_holds ‹_› (.head _)).congr (residue_congruent (by have := prime.1; omega))
  cases f
  · exact isZero_correct
  · exact equal_correct
  all_goals replace prime := prime rfl
  · exact isSquare_correct prime (field prime).1 (field prime).2 (hβ prime)
  · exact invert_correct prime (field prime).2 (hβ prime)
  · exact sqrt_correct prime (field prime).1 (field prime).2 (hβ prime)

end Fp2
end Routine
end Limbsmith
