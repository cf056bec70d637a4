import Limbsmith.Check.Poly
/-! The operations on polynomials agree with those on their values. -/
namespace Limbsmith
variable {ρ : Nat → Int}

namespace Monomial

def eval (ρ : Nat → Int) : Monomial → Int
  | [] => 1
  | x :: m => ρ x * eval ρ m

theorem eq_of_compare {m n : Monomial} (h : compare m n = .eq) : m = n := by
  fun_induction compare m n <;> grind

theorem eval_insert (x : Nat) (m : Monomial) : eval ρ (insert x m) = ρ x * eval ρ m := by
  induction m <;> grind [insert, eval]

theorem eval_mul (m n : Monomial) : eval ρ (mul m n) = eval ρ m * eval ρ n := by
  induction m <;> grind [mul, eval, eval_insert]

theorem eval_congr {ρ' : Nat → Int} {m : Monomial} (h : ∀ x ∈ m, ρ' x = ρ x) : eval ρ' m = eval ρ m := by
  induction m <;> grind [eval]

end Monomial

namespace Poly

def eval (ρ : Nat → Int) : Poly → Int
  | [] => 0
  | t :: p => t.2 * t.1.eval ρ + eval ρ p

@[simp] theorem eval_const (c : Int) : eval ρ (const c) = c := by
  unfold const; split <;> simp [eval, Monomial.eval, *]

@[simp] theorem eval_var (x : Nat) : eval ρ (var x) = ρ x := by simp [var, eval, Monomial.eval]

theorem eval_append (p q : Poly) : eval ρ (p ++ q) = eval ρ p + eval ρ q := by
  induction p <;> simp [eval, Int.add_assoc, *]

theorem eval_merge (fuel : Nat) (p q : Poly) : eval ρ (merge fuel p q) = eval ρ p + eval ρ q := by
  fun_induction merge fuel p q <;> grind [eval, eval_append, → Monomial.eq_of_compare]

@[simp] theorem eval_add (p q : Poly) : eval ρ (add p q) = eval ρ p + eval ρ q := eval_merge ..

@[simp] theorem eval_scale (c : Int) (p : Poly) : eval ρ (scale c p) = c * eval ρ p := by
  unfold scale; split
  · simp [eval, *]
  · induction p <;> grind [eval]

@[simp] theorem eval_sub (p q : Poly) : eval ρ (sub p q) = eval ρ p - eval ρ q := by
  simp [sub]; omega

theorem eval_addPairs (ps : List Poly) : ((addPairs ps).map (eval ρ)).sum = (ps.map (eval ρ)).sum := by
  fun_induction addPairs ps <;> simp [Int.add_assoc, *]

theorem eval_flatten (ps : List Poly) : eval ρ ps.flatten = (ps.map (eval ρ)).sum := by
  induction ps <;> simp [eval, eval_append, *]

@[simp] theorem eval_sum (ps : List Poly) : eval ρ (sum ps) = (ps.map (eval ρ)).sum := by
  unfold sum
  generalize ps.length = rounds
  fun_induction sumInRounds rounds ps <;> simp [eval, eval_flatten, eval_addPairs, *]

theorem eval_mul (p q : Poly) : eval ρ (mul p q) = eval ρ p * eval ρ q := by
  have row (s : Monomial × Int) :
      eval ρ (q.map fun t => (Monomial.mul s.1 t.1, s.2 * t.2)) = s.2 * s.1.eval ρ * eval ρ q := by
    induction q <;> grind [eval, Monomial.eval_mul]
  rw [mul, eval_sum]
  induction p with
  | nil => simp [eval]
  | cons s p ih => simp only [List.map_cons, List.sum_cons, row, ih, eval, Int.add_mul]

theorem eval_of_asConst {p : Poly} {c : Int} (h : p.asConst = some c) : eval ρ p = c := by
  unfold asConst at h; split at h <;> simp_all [eval, Monomial.eval]

theorem eval_congr {ρ' : Nat → Int} {count : Nat} {p : Poly} (h : p.usesOnlyBelow count)
    (agree : ∀ x < count, ρ' x = ρ x) : eval ρ' p = eval ρ p := by
  induction p with
  | nil => rfl
  | cons t p ih =>
    rw [usesOnlyBelow, List.all_cons, Bool.and_eq_true] at h
    have : t.1.eval ρ' = t.1.eval ρ := Monomial.eval_congr (by grind)
    simp only [eval, this, ih h.2]

theorem dvd_eval {m : Int} {p : Poly} (h : p.all (·.2 % m = 0)) : m ∣ eval ρ p := by
  induction p with
  | nil => simp [eval]
  | cons t p ih =>
    rw [List.all_cons, Bool.and_eq_true, decide_eq_true_eq] at h
    exact Int.dvd_add (Int.dvd_mul_of_dvd_left (Int.dvd_of_emod_eq_zero h.1)) (ih h.2)

end Poly
end Limbsmith
