/-! # Exponentiation in a monoid

Ladders, windows of every kind and combs all repeat one round: raise the accumulator to a public power, and multiply it by
something known. `Hom.round` says what that does to the exponent. An exponent is itself in a monoid: natural numbers,
integers for signed digits, or pairs for several bases. On a curve, read `mul` as the sum of points and `pow` as a multiple. -/
namespace Limbsmith

/-- A commutative monoid. -/
structure Monoid (α : Type) where
  one : α
  mul : α → α → α
  assoc : ∀ a b c, mul (mul a b) c = mul a (mul b c)
  comm : ∀ a b, mul a b = mul b a
  one_mul : ∀ a, mul one a = a

/-- A commutative group. -/
structure Group (α : Type) extends Monoid α where
  inv : α → α
  inv_mul : ∀ a, mul (inv a) a = one

namespace Monoid
variable {α ε δ : Type} (M : Monoid α)

def pow (a : α) : Nat → α
  | 0 => M.one
  | n + 1 => M.mul (pow a n) a

theorem mul_one (a : α) : M.mul a M.one = a := by rw [M.comm, M.one_mul]

theorem mul_mul_comm (a b c d : α) : M.mul (M.mul a b) (M.mul c d) = M.mul (M.mul a c) (M.mul b d) := by
  rw [M.assoc, ← M.assoc b, M.comm b, M.assoc, M.assoc]

theorem pow_one (a : α) : M.pow a 1 = a := M.one_mul a

theorem pow_two (a : α) : M.pow a 2 = M.mul a a := by rw [pow, pow_one]

theorem pow_add (a : α) (m n : Nat) : M.pow a (m + n) = M.mul (M.pow a m) (M.pow a n) := by
  induction n with
  | zero => exact (M.mul_one _).symm
  | succ n ih => rw [← Nat.add_assoc, pow, pow, ih, M.assoc]

/-- One more squaring. -/
theorem pow_two_pow (a : α) (n : Nat) : M.pow a (2 ^ (n + 1)) = M.mul (M.pow a (2 ^ n)) (M.pow a (2 ^ n)) := by
  rw [Nat.pow_succ, Nat.mul_two, pow_add]

/-- `power` takes each exponent to its power of some bases. -/
structure Hom (E : Monoid ε) (M : Monoid α) (power : ε → α) : Prop where
  one : power E.one = M.one
  mul : ∀ e d, power (E.mul e d) = M.mul (power e) (power d)

namespace Hom
variable {M} {E : Monoid ε} {power : ε → α} (h : Hom E M power)
include h

theorem pow (e : ε) (r : Nat) : M.pow (power e) r = power (E.pow e r) := by
  induction r with
  | zero => exact h.one.symm
  | succ r ih => rw [Monoid.pow, Monoid.pow, h.mul, ih]

/-- The generic theorem, as a loop's invariant. `r` is 2 for a bit, `2^w` for a window, and 1 for a fixed base's table. -/
theorem round (e d : ε) (r : Nat) : M.mul (M.pow (power e) r) (power d) = power (E.mul (E.pow e r) d) := by
  rw [h.pow, h.mul]

end Hom

/-! ## Exponents -/

def naturals : Monoid Nat := ⟨0, (· + ·), Nat.add_assoc, Nat.add_comm, Nat.zero_add⟩

def integers : Monoid Int := ⟨0, (· + ·), Int.add_assoc, Int.add_comm, Int.zero_add⟩

def pairs (E : Monoid ε) (D : Monoid δ) : Monoid (ε × δ) where
  one := (E.one, D.one)
  mul a b := (E.mul a.1 b.1, D.mul a.2 b.2)
  assoc _ _ _ := by rw [E.assoc, D.assoc]
  comm _ _ := by rw [E.comm, D.comm]
  one_mul _ := by rw [E.one_mul, D.one_mul]

theorem naturals_pow (e r : Nat) : naturals.pow e r = r * e := by
  induction r with
  | zero => exact (Nat.zero_mul e).symm
  | succ r ih => rw [pow, ih, Nat.succ_mul]; rfl

theorem integers_pow (e : Int) (r : Nat) : integers.pow e r = r * e := by
  induction r with
  | zero => exact (Int.zero_mul e).symm
  | succ r ih => rw [pow, ih, Int.natCast_succ, Int.add_mul, Int.one_mul]; rfl

theorem pairs_pow (E : Monoid ε) (D : Monoid δ) (e : ε × δ) (r : Nat) : (pairs E D).pow e r = (E.pow e.1 r, D.pow e.2 r) := by
  induction r with
  | zero => rfl
  | succ r ih => rw [pow, ih]; rfl

theorem hom_pow (a : α) : Hom naturals M (M.pow a) := ⟨rfl, M.pow_add a⟩

/-- Several bases share their squarings. -/
theorem Hom.pair {M : Monoid α} {E : Monoid ε} {D : Monoid δ} {f : ε → α} {g : δ → α} (left : Hom E M f) (right : Hom D M g) :
    Hom (pairs E D) M fun e => M.mul (f e.1) (g e.2) :=
  ⟨by simp only [pairs, left.one, right.one, M.one_mul],
    fun _ _ => by simp only [pairs, left.mul, right.mul]; exact M.mul_mul_comm ..⟩

/-! ## Unsigned digits -/

theorem pow_round (a : α) (e d r : Nat) : M.mul (M.pow (M.pow a e) r) (M.pow a d) = M.pow a (r * e + d) := by
  rw [(M.hom_pow a).round, naturals_pow]; rfl

/-- A window of `w` bits, at any bit of `k`. It may be fixed or sliding. -/
theorem pow_window (a : α) (k bit w : Nat) :
    M.mul (M.pow (M.pow a (k / 2 ^ (bit + w))) (2 ^ w)) (M.pow a (k / 2 ^ bit % 2 ^ w)) = M.pow a (k / 2 ^ bit) := by
  rw [pow_round, Nat.pow_add, ← Nat.div_div_eq_div_mul, Nat.div_add_mod]

/-- The integers, under multiplication. An accumulator may stand for one of them by any congruence. -/
def products : Monoid Int := ⟨1, (· * ·), Int.mul_assoc, Int.mul_comm, Int.one_mul⟩

theorem products_pow (a : Int) (e : Nat) : products.pow a e = a ^ e := by
  induction e with
  | zero => exact (Int.pow_zero a).symm
  | succ e ih => rw [pow, ih, Int.pow_succ]; rfl

/-! ## Montgomery's ladder -/

def swapIf {σ : Type} (swap : Bool) (pair : σ × σ) : σ × σ := if swap then (pair.2, pair.1) else pair

/-- Two registers, after the rounds for the highest few of the `bits` bits of `k`. -/
def ladder {σ : Type} (square : σ → σ) (product : σ → σ → σ) (start : σ × σ) (bits k : Nat) : (count : Nat) → σ × σ
  | 0 => start
  | count + 1 =>
    let bit := k.testBit (bits - 1 - count)
    let pair := swapIf bit (ladder square product start bits k count)
    swapIf bit (square pair.1, product pair.1 pair.2)

/-- What a ladder on `a` needs of its registers. `Has x r` says that `r` stands for `x`, and perhaps for others too. A product
need only be right if its factors differ by `a`. -/
structure Registers {σ : Type} (a : α) (Has : α → σ → Prop) (square : σ → σ) (product : σ → σ → σ) : Prop where
  squares {x r} : Has x r → Has (M.mul x x) (square r)
  multiplies {x r s} : Has x r → Has (M.mul x a) s → Has (M.mul x (M.mul x a)) (product r s)
  symmetric (r s) : product s r = product r s

/-- The ladder keeps `a^e` and `a^(e + 1)`, where `e` is the bits that it has read. Each register takes one round for a bit. -/
theorem Registers.ladder {M : Monoid α} {σ : Type} {a : α} {Has : α → σ → Prop} {square : σ → σ} {product : σ → σ → σ}
    (R : M.Registers a Has square product) {start : σ × σ} (one : Has M.one start.1) (base : Has a start.2) {bits k : Nat}
    (small : k < 2 ^ bits) : ∀ count ≤ bits,
      Has (M.pow a (k / 2 ^ (bits - count))) (ladder square product start bits k count).1 ∧
      Has (M.pow a (k / 2 ^ (bits - count) + 1)) (ladder square product start bits k count).2
  | 0, _ => by rw [Nat.sub_zero, Nat.div_eq_of_lt small]; exact ⟨one, (M.pow_one a).symm ▸ base⟩
  | count + 1, le => by
    have ⟨low, high⟩ := R.ladder one base small count (by omega)
    rw [show bits - count = bits - (count + 1) + 1 by omega, Nat.pow_succ, ← Nat.div_div_eq_div_mul] at low high
    rw [Monoid.ladder, show bits - 1 - count = bits - (count + 1) by omega, Nat.testBit_eq_decide_div_mod_eq]
    generalize k / 2 ^ (bits - (count + 1)) = n, Monoid.ladder square product start bits k count = pair at low high
    have round (e d : Nat) : M.mul (M.pow a e) (M.mul (M.pow a e) (M.pow a d)) = M.pow a (2 * e + d) := by
      rw [← M.assoc, ← pow_two, pow_round]
    have squared {e : Nat} {r : σ} (h : Has (M.pow a e) r) : Has (M.pow a (2 * e + 0)) (square r) := by
      rw [← round, pow.eq_1, mul_one]; exact R.squares h
    have odd : Has (M.pow a (2 * (n / 2) + 1)) (product pair.1 pair.2) := by rw [← round, pow_one]; exact R.multiplies low high
    have exponent {e d : Nat} {r : σ} (h : Has (M.pow a e) r) (same : e = d) : Has (M.pow a d) r := same ▸ h
    by_cases bit : n % 2 = 1 <;> simp only [bit, swapIf, decide_true, decide_false, Bool.false_eq_true, ↓reduceIte]
    · exact ⟨exponent (R.symmetric .. ▸ odd) (by omega), exponent (squared high) (by omega)⟩
    · exact ⟨exponent (squared low) (by omega), exponent odd (by omega)⟩

end Monoid

/-! ## Signed digits -/

namespace Group
open Monoid
variable {α : Type} (G : Group α)

def zpow (a : α) (e : Int) : α := G.mul (G.pow a e.toNat) (G.pow (G.inv a) (-e).toNat)

theorem pow_inv_mul (a : α) (n : Nat) : G.mul (G.pow a n) (G.pow (G.inv a) n) = G.one := by
  induction n with
  | zero => exact G.one_mul _
  | succ n ih => rw [pow, pow, G.mul_mul_comm, ih, G.one_mul, G.comm, G.inv_mul]

theorem zpow_sub (a : α) (m n : Nat) : G.zpow a (m - n) = G.mul (G.pow a m) (G.pow (G.inv a) n) := by
  rw [← G.mul_one (G.zpow a _), ← G.pow_inv_mul a (min m n), zpow, G.mul_mul_comm, ← pow_add, ← pow_add]
  congr 2 <;> omega

theorem zpow_natCast (a : α) (n : Nat) : G.zpow a n = G.pow a n := (G.zpow_sub a n 0).trans (G.mul_one _)

theorem zpow_zero (a : α) : G.zpow a 0 = G.one := G.zpow_natCast a 0

theorem zpow_one (a : α) : G.zpow a 1 = a := (G.zpow_natCast a 1).trans (G.pow_one a)

theorem zpow_add (a : α) (e d : Int) : G.zpow a (e + d) = G.mul (G.zpow a e) (G.zpow a d) := by
  rw [zpow.eq_1 G a e, zpow.eq_1 G a d, G.mul_mul_comm, ← pow_add, ← pow_add, ← zpow_sub]
  congr 1; omega

theorem zpow_neg (a : α) (e : Int) : G.zpow a (-e) = G.inv (G.zpow a e) := by
  rw [← G.one_mul (G.zpow a (-e)), ← G.inv_mul (G.zpow a e), G.assoc, ← zpow_add, Int.add_right_neg, zpow_zero, G.mul_one]

theorem hom_zpow (a : α) : Hom integers G.toMonoid (G.zpow a) := ⟨G.zpow_zero a, G.zpow_add a⟩

theorem zpow_mul_eq_one {a : α} {n : Int} (order : G.zpow a n = G.one) (q : Int) : G.zpow a (n * q) = G.one := by
  have natural (m : Nat) : G.zpow a (n * m) = G.one := by
    induction m with
    | zero => exact (congrArg _ (Int.mul_zero n)).trans (G.zpow_zero a)
    | succ m ih => rw [Int.natCast_succ, Int.mul_add, Int.mul_one, zpow_add, ih, order, G.one_mul]
  obtain ⟨m, rfl | rfl⟩ := Int.eq_nat_or_neg q
  · exact natural m
  · rw [Int.mul_neg, zpow_neg, natural, ← G.mul_one (G.inv _), G.inv_mul]

/-- A signed window, or with `r = 1` an entry of a fixed base's table. -/
theorem zpow_round (a : α) (e d : Int) (r : Nat) : G.mul (G.pow (G.zpow a e) r) (G.zpow a d) = G.zpow a (r * e + d) := by
  rw [(G.hom_zpow a).round, integers_pow]; rfl

end Group
end Limbsmith
