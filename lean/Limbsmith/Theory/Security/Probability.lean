/-! # Finite probability

All randomness comes from fair coins, so every probability is a rational number. -/
namespace Limbsmith.Security

/-- A computation that flips finitely many coins. -/
inductive Random (α : Type) where
  | certain (value : α)
  | flip (next : Bool → Random α)

namespace Random
variable {α β : Type}

def bind : Random α → (α → Random β) → Random β
  | certain value, rest => rest value
  | flip next, rest => flip fun coin => (next coin).bind rest

instance : Monad Random where
  pure := certain
  bind := bind

def coin : Random Bool := flip certain

/-- Each string of `n` bits, with the same probability. -/
def bits : (n : Nat) → Random (BitVec n)
  | 0 => certain 0
  | n + 1 => flip fun top => (bits n).bind fun rest => certain (.cons top rest)

def mean : Random α → (α → Rat) → Rat
  | certain value, f => f value
  | flip next, f => ((next false).mean f + (next true).mean f) / 2

def indicator (p : Prop) [Decidable p] : Rat := if p then 1 else 0

/-- The probability of an outcome. -/
def chance [DecidableEq α] (x : Random α) (outcome : α) : Rat := x.mean fun value => indicator (value = outcome)

/-! ## Lemmas -/

@[simp] theorem mean_pure (value : α) (f : α → Rat) : (pure value : Random α).mean f = f value := rfl

theorem mean_bind' (x : Random α) (rest : α → Random β) (f : β → Rat) :
    (x.bind rest).mean f = x.mean fun value => (rest value).mean f := by
  induction x <;> simp [bind, mean, *]

@[simp] theorem mean_bind (x : Random α) (rest : α → Random β) (f : β → Rat) :
    (x >>= rest).mean f = x.mean fun value => (rest value).mean f := mean_bind' x rest f

theorem mean_coin (f : Bool → Rat) : coin.mean f = (f false + f true) / 2 := rfl

@[simp] theorem mean_const (x : Random α) (c : Rat) : x.mean (fun _ => c) = c := by
  induction x with
  | certain => rfl
  | flip next ih => simp only [mean, ih]; grind

theorem mean_add (x : Random α) (f g : α → Rat) : x.mean (fun value => f value + g value) = x.mean f + x.mean g := by
  induction x with
  | certain => rfl
  | flip next ih => simp only [mean, ih]; grind

theorem mean_le_mean (x : Random α) {f g : α → Rat} (h : ∀ value, f value ≤ g value) : x.mean f ≤ x.mean g := by
  induction x with
  | certain value => exact h value
  | flip next ih => have := ih false; have := ih true; simp only [mean]; grind

theorem mean_le_add (x : Random α) {f g : α → Rat} {c : Rat} (h : ∀ value, f value ≤ g value + c) :
    x.mean f ≤ x.mean g + c := by
  simpa only [mean_add, mean_const] using x.mean_le_mean h

theorem mean_comm (x : Random α) (y : Random β) (f : α → β → Rat) :
    (x.mean fun a => y.mean (f a)) = y.mean fun b => x.mean (f · b) := by
  have half (g : β → Rat) : y.mean (g · / 2) = y.mean g / 2 := by
    induction y with
    | certain => rfl
    | flip next ih => simp only [mean, ih]; grind
  induction x with
  | certain => rfl
  | flip next ih => simp only [mean, ih, half, mean_add]

theorem indicator_range (p : Prop) [Decidable p] : 0 ≤ indicator p ∧ indicator p ≤ 1 := by
  unfold indicator; grind

theorem chance_range [DecidableEq α] (x : Random α) (outcome : α) : 0 ≤ x.chance outcome ∧ x.chance outcome ≤ 1 :=
  ⟨mean_const x 0 ▸ x.mean_le_mean fun _ => (indicator_range _).1, mean_const x 1 ▸ x.mean_le_mean fun _ => (indicator_range _).2⟩

theorem chance_true_add_false (x : Random Bool) : x.chance true + x.chance false = 1 := by
  rw [chance, chance, ← mean_add, ← mean_const x 1]
  exact congrArg _ (funext fun value => by cases value <;> simp [indicator, Rat.add_zero, Rat.zero_add])

theorem mean_bits_succ {n : Nat} (f : BitVec (n + 1) → Rat) :
    (bits (n + 1)).mean f = ((bits n).mean (fun x => f (.cons false x)) + (bits n).mean fun x => f (.cons true x)) / 2 := by
  simp only [bits, mean, mean_bind']

/-- Uniform bits stay uniform when anything is added to them. -/
theorem mean_bits_xor {n : Nat} (mask : BitVec n) (f : BitVec n → Rat) : (bits n).mean (fun x => f (x ^^^ mask)) = (bits n).mean f := by
  induction n with
  | zero => exact congrArg f (Subsingleton.elim ..)
  | succ n ih =>
    rw [← BitVec.cons_msb_setWidth mask]
    simp only [mean_bits_succ, BitVec.cons_xor_cons]
    rw [ih _ fun x => f (.cons _ x), ih _ fun x => f (.cons _ x)]
    cases mask.msb <;> simp [Rat.add_comm]

theorem chance_bits {n : Nat} (outcome : BitVec n) : (bits n).chance outcome = 1 / 2 ^ n := by
  induction n with
  | zero => rw [Subsingleton.elim outcome 0]; simp [chance, bits, mean, indicator]; grind
  | succ n ih =>
    have same (top other : Bool) (x y : BitVec n) : BitVec.cons top x = .cons other y ↔ top = other ∧ x = y :=
      ⟨fun h => ⟨by simpa using congrArg BitVec.msb h, by simpa using congrArg (BitVec.setWidth n) h⟩, by simp +contextual⟩
    have rest := ih (outcome.setWidth n)
    have : (2 : Rat) ^ n ≠ 0 := Rat.ne_of_gt (Rat.pow_pos (by decide))
    rw [← BitVec.cons_msb_setWidth outcome]
    simp only [chance, indicator, mean_bits_succ, same, Rat.pow_succ] at rest ⊢
    cases outcome.msb <;> simp [rest] <;> grind

/-- The union bound. -/
theorem mean_bits_mem {n : Nat} (seen : List (BitVec n)) : ((bits n).mean fun x => indicator (x ∈ seen)) ≤ seen.length / 2 ^ n := by
  induction seen with
  | nil => simp [indicator]; grind
  | cons first rest ih =>
    have union : ((bits n).mean fun x => indicator (x ∈ first :: rest)) ≤ (bits n).mean fun x => indicator (x = first) + indicator (x ∈ rest) :=
      mean_le_mean _ fun x => by unfold indicator; grind
    rw [mean_add, ← chance, chance_bits] at union
    simp only [List.length_cons, Rat.natCast_add]
    grind

end Random
end Limbsmith.Security
