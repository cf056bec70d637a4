import Limbsmith.Theory.Congruence
/-! Products over `1, …, n`, and powers of -1. -/
namespace Limbsmith
variable {n : Nat} {f g : Int → Int}

def prodTo : Nat → (Int → Int) → Int
  | 0, _ => 1
  | n + 1, f => f (n + 1) * prodTo n f

/-- A relation between the factors passes to the products, if it respects multiplication. -/
theorem prodTo_rel {R : Int → Int → Prop} (one : R 1 1) (mul : ∀ {a b c d}, R a b → R c d → R (a * c) (b * d))
    (h : ∀ k : Int, 0 < k → k ≤ n → R (f k) (g k)) : R (prodTo n f) (prodTo n g) := by
  induction n with
  | zero => exact one
  | succ n ih => exact mul (h _ (by omega) (by omega)) (ih fun k _ _ => h k (by omega) (by omega))

theorem prodTo_congr (h : ∀ k : Int, 0 < k → k ≤ n → f k = g k) : prodTo n f = prodTo n g :=
  prodTo_rel rfl (fun h h' => h ▸ h' ▸ rfl) h

theorem prodTo_closed {P : Int → Prop} (one : P 1) (mul : ∀ {a b}, P a → P b → P (a * b))
    (h : ∀ k : Int, 0 < k → k ≤ n → P (f k)) : P (prodTo n f) :=
  prodTo_rel (R := fun a _ => P a) (g := f) one mul h

theorem prodTo_const (n : Nat) (c : Int) : prodTo n (fun _ => c) = c ^ n := by
  induction n <;> simp [prodTo, Int.pow_succ', *]

theorem prodTo_mul : prodTo n (fun k => f k * g k) = prodTo n f * prodTo n g := by
  induction n <;> grind only [prodTo]

theorem prodTo_comm (m n : Nat) (f : Int → Int → Int) :
    prodTo m (fun k => prodTo n (f k)) = prodTo n fun l => prodTo m (f · l) := by
  induction m <;> simp only [prodTo, prodTo_const, Int.one_pow, prodTo_mul, *]

theorem prodTo_zero {k : Int} (positive : 0 < k) (small : k ≤ n) (h : f k = 0) : prodTo n f = 0 := by
  induction n <;> grind only [prodTo]

private theorem prodTo_list {l : List Int} (distinct : l.Nodup) (inside : ∀ k ∈ l, 0 < k ∧ k ≤ n)
    (long : n ≤ l.length) : l.length = n ∧ (l.map f).prod = prodTo n f := by
  induction n generalizing l with
  | zero => simp [prodTo, List.eq_nil_iff_forall_not_mem.2 fun k mem => by have := inside k mem; omega]
  | succ n ih =>
    have length := @List.length_erase _ _ _ (n + 1 : Int) l
    have ⟨same, rest⟩ := ih (distinct.erase (n + 1 : Int))
      (fun k mem => by have h := distinct.mem_erase_iff.1 mem; have := inside k h.2; omega) (by grind only)
    have mem : (n + 1 : Int) ∈ l := by grind only
    refine ⟨by grind only, ?_⟩
    rw [prodTo, ← rest]
    exact ((List.perm_cons_erase mem).map f).foldr_eq' (f := (· * ·)) (fun _ _ _ _ _ => Int.mul_left_comm ..) 1

/-- The factors may be taken in any order. -/
theorem prodTo_permute (σ : Int → Int) (inside : ∀ k : Int, 0 < k → k ≤ n → 0 < σ k ∧ σ k ≤ n)
    (injective : ∀ k l : Int, 0 < k → k < l → l ≤ n → σ l ≠ σ k) (f : Int → Int) :
    prodTo n (fun k => f (σ k)) = prodTo n f := by
  let values (m : Nat) := (List.range m).reverse.map fun k : Nat => σ (k + 1)
  have same (m : Nat) : prodTo m (fun k => f (σ k)) = ((values m).map f).prod := by
    induction m <;> simp [prodTo, values, List.range_succ, *]
  refine (same n).trans (prodTo_list ?_ ?_ (by simp [values])).2
  · exact List.pairwise_map.2 <| List.pairwise_reverse.2 <| List.pairwise_lt_range.imp_of_mem fun _ mem _ =>
      injective _ _ (by omega) (by omega) (by have := List.mem_range.1 mem; omega)
  · simp only [values, List.forall_mem_map, List.mem_reverse, List.mem_range]
    exact fun k _ => inside _ (by omega) (by omega)

/-- `(-1)^e`. -/
def negOnePow (e : Int) : Int := 1 - 2 * (e % 2)

theorem negOnePow_add (d e : Int) : negOnePow (d + e) = negOnePow d * negOnePow e := by
  unfold negOnePow
  obtain h | h := Int.emod_two_eq d <;> rw [h] <;> omega

theorem negOnePow_congr {d e : Int} (h : d % 2 = e % 2) : negOnePow d = negOnePow e := by
  rw [negOnePow, h, negOnePow]

theorem negOnePow_pow (e : Int) (n : Nat) : negOnePow e ^ n = negOnePow (e * n) := by
  induction n with
  | zero => simp [negOnePow]
  | succ n ih => simp [Int.pow_succ, Int.mul_add, negOnePow_add, ih]

end Limbsmith
