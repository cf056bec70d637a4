import Limbsmith.Check.Gf128.Rewrite
import Limbsmith.Proof.Gf128.Term
import Limbsmith.Theory.Gf128.Sparse
/-! No step of the rewriting changes the value of the sum. -/
namespace Limbsmith.Crypto.Ghash
open Bitwise Gf128 Lean.Grind
variable {h : Block} {ω : Nat → BitVec 64} {keyed : Keyed} {gates : Array Gate}

def Sum.eval (h : Block) (ω : Nat → BitVec 64) (sum : Sum) : Gf128 := sumOver (fun (word, t) => t.eval h (word.eval ω)) sum

def Keyed.Holds (h : Block) (ω : Nat → BitVec 64) (keyed : Keyed) : Prop := ∀ pair ∈ keyed.known, pair.1.eval ω = pair.2.word h

abbrev AllGates (ω : Nat → BitVec 64) (gates : Array Gate) : Prop :=
  ∀ n (gate : Gate), gates[n]? = some gate → gate.Holds ω (ω n)

theorem Keyed.multiplier_sound {word : Monomial} {mask : UInt64} {multiplier : Multiplier} (holds : keyed.Holds h ω)
    (found : keyed.multiplier word = some (mask, multiplier)) :
    word.eval ω &&& mask.toBitVec = word.eval ω ∧ multiplier.eval h = bits (word.eval ω) := by
  unfold Keyed.multiplier at found
  split at found
  next constant =>
    cases found
    exact ⟨word.eval_and_mask ω, by rw [Multiplier.eval_ofConstant, Monomial.eval, constant, List.foldr]⟩
  obtain ⟨pair, listed, same⟩ := Option.map_eq_some_iff.1 found
  cases same
  obtain rfl : pair.1 = word := by simpa using List.find?_some listed
  rw [holds pair (List.mem_of_find?_eq_some listed)]
  exact ⟨by rw [Entry.word, BitVec.and_assoc, BitVec.and_self], Multiplier.eval_ofEntry ..⟩

theorem exists_of_within {w : BitVec 64} {mask : UInt64} {pattern shift : Nat} (inside : within mask pattern shift)
    (masked : w &&& mask.toBitVec = w) : ∃ n, w.toNat = n <<< shift ∧ n &&& pattern = n := by
  have inside : w.toNat &&& pattern <<< shift = w.toNat := by
    rw [← masked, BitVec.toNat_and, Nat.and_assoc]
    exact congrArg _ (of_decide_eq_true inside)
  refine ⟨w.toNat >>> shift &&& pattern, Nat.eq_of_testBit_eq fun i => ?_, by rw [Nat.and_assoc, Nat.and_self]⟩
  conv => lhs; rw [← inside]
  by_cases above : shift ≤ i <;> simp [above]

theorem everyFourth_eq (digits : Nat) : everyFourth digits = hexOnes digits := by
  induction digits <;> simp only [everyFourth, hexOnes, *]

theorem carriesNothing_sound {u v : BitVec 64} {a b kept : UInt64} (accepted : carriesNothing a b kept)
    (hu : u &&& a.toBitVec = u) (hv : v &&& b.toBitVec = v) :
    poly (u.toNat * v.toNat &&& kept.toNat + 2 ^ 64 * kept.toNat) = bits u * bits v := by
  simp only [carriesNothing, List.any_eq_true, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq] at accepted
  obtain ⟨i, _, inside, accepted⟩ := accepted
  obtain ⟨m, um, sparse⟩ := exists_of_within inside hu
  rw [everyFourth_eq] at sparse
  have shifted (m n i j : Nat) : m <<< i * n <<< j = (m * n) <<< (i + j) := by
    simp only [Nat.shiftLeft_eq, Nat.pow_add]; ac_rfl
  obtain ⟨rfl, inside⟩ | ⟨j, _, inside, digits, listed, pattern⟩ := accepted
  · obtain ⟨n, vn, digit⟩ := exists_of_within inside hv
    have fits : u.toNat * v.toNat < 2 ^ 128 := by have := Nat.mul_lt_mul'' u.isLt v.isLt; omega
    rw [show ones.toNat + 2 ^ 64 * ones.toNat = 2 ^ 128 - 1 by decide, Nat.and_two_pow_sub_one_of_lt_two_pow fits]
    simp only [bits, um, vn, shifted, poly_shiftLeft, Int.natCast_add, xPow_add,
      poly_mul_digit sparse (show n < 16 from Nat.lt_succ_of_le (digit ▸ Nat.and_le_right))]
    ac_rfl
  · obtain ⟨n, vn, short⟩ := exists_of_within inside hv
    rw [everyFourth_eq] at short pattern
    rw [bits, bits, um, vn, shifted, poly_shiftLeft_and, pattern, poly_mul_sparse sparse short (by simp at listed; omega)]
    simp only [poly_shiftLeft, Int.natCast_add, xPow_add]
    ac_rfl

theorem poly_and_halves (n : Nat) (mask : UInt64) : poly (n &&& mask.toNat + 2 ^ 64 * mask.toNat) =
    bits (.ofNat 64 n &&& mask.toBitVec) + xPow 64 * bits (.ofNat 64 (n / 2 ^ 64) &&& mask.toBitVec) := by
  have small := mask.toNat_lt
  have cut (n : Nat) : n &&& mask.toNat = n % 2 ^ 64 &&& mask.toNat := by
    rw [← Nat.mod_eq_of_lt (Nat.lt_of_le_of_lt (Nat.and_le_right (n := n)) small), Nat.and_mod_two_pow, Nat.mod_eq_of_lt small]
  rw [poly_split 64, Nat.and_mod_two_pow, Nat.and_div_two_pow, ← xPow_natCast,
    show (mask.toNat + 2 ^ 64 * mask.toNat) % 2 ^ 64 = mask.toNat by omega,
    show (mask.toNat + 2 ^ 64 * mask.toNat) / 2 ^ 64 = mask.toNat by omega, cut (n / _)]
  simp only [bits, BitVec.toNat_and, BitVec.toNat_ofNat, UInt64.toNat_toBitVec]
  rfl

/-- The gate of one half of a product. -/
def halfGate (integer high : Bool) (a b : Monomial) : Gate :=
  if integer then .product high a b else .apply (.carryless high) a b

theorem lowHalf_sound {n low : Nat} {integer : Bool} {a b : Monomial} (found : lowHalf gates n integer a b = some low) :
    gates[low]? = some (halfGate integer false a b) := by
  obtain ⟨back, _, found⟩ := List.exists_of_findSome?_eq_some found
  split at found
  rotate_right; cases found
  all_goals
    obtain ⟨⟨kind, rfl, rfl⟩, same⟩ := Option.ite_none_right_eq_some.1 found
    cases same
    simp only [halfGate, kind, if_true, Bool.false_eq_true, if_false]
    assumption

theorem Keyed.highHalf_sound {n : Nat} {integer : Bool} {a b : Monomial} {t : Term} {sum : Sum} (holds : keyed.Holds h ω)
    (all : AllGates ω gates) (gate : gates[n]? = some (halfGate integer true a b))
    (found : keyed.highHalf gates n integer a b t = some sum) : sum.eval h ω = t.eval h (ω n) := by
  simp only [highHalf, bind, Option.bind_eq_some_iff] at found
  obtain ⟨low, paired, ⟨data, mask, multiplier⟩, chosen, _, guarded, found⟩ := found
  cases found
  obtain ⟨key, known, order⟩ : ∃ key, keyed.multiplier key = some (mask, multiplier) ∧
      (data = a ∧ key = b ∨ data = b ∧ key = a) := by
    cases first : keyed.multiplier b with
    | some _ => rw [first] at chosen; cases chosen; exact ⟨b, first, .inl ⟨rfl, rfl⟩⟩
    | none =>
      rw [first] at chosen
      obtain ⟨_, second, same⟩ := Option.map_eq_some_iff.1 chosen
      cases same
      exact ⟨a, second, .inr ⟨rfl, rfl⟩⟩
  obtain ⟨masked, value⟩ := multiplier_sound holds known
  have exact : bits (ω low &&& t.mask.toBitVec) + xPow 64 * bits (ω n &&& t.mask.toBitVec) =
      bits (data.eval ω) * bits (key.eval ω) := by
    have high := all _ _ gate
    have low := all _ _ (lowHalf_sound paired)
    have guarded := (Option.ite_none_right_eq_some.1 guarded).1
    cases integer <;> simp only [halfGate, Gate.Holds, if_true, Bool.false_eq_true, if_false, Nat.div_one] at high low guarded
    · rw [high, low, show t.mask = ones by simpa using guarded, toBitVec_ones, BitVec.and_allOnes, BitVec.and_allOnes]
      obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ := order
      · exact poly_carryless ..
      · exact (poly_carryless ..).trans (CommSemiring.mul_comm ..)
    · rw [high, low, ← poly_and_halves, ← carriesNothing_sound guarded (data.eval_and_mask ω) masked]
      obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ := order
      · rfl
      · rw [Nat.mul_comm (BitVec.toNat _)]
  have each (factor : Weight × Int) : Term.eval h (data.eval ω) (Term.times { t.shift (-64) with mask := ones } factor) =
      t.coefficient h * xPow (-64) * bits (data.eval ω) * (factor.1.eval h * xPow factor.2) := by
    rw [Term.eval, Term.coefficient_times, Term.coefficient_mask, Term.coefficient_shift]
    simp only [Term.times, Term.shift, toBitVec_ones, BitVec.and_allOnes]
    ac_rfl
  simp only [Sum.eval, sumOver, sumOver_map, each, sumOver_mul]
  rw [← Multiplier.eval, value, Semiring.mul_assoc _ (bits _), ← exact, Term.eval, Term.eval, Term.coefficient_shift,
    Monomial.eval_ofGate, toBitVec_ones, BitVec.and_allOnes, show (t.shift (-64)).mask = t.mask from rfl]
  have cancel (c l u p q : Gf128) (inverse : q * p = 1) : c * q * l + c * q * (l + p * u) = c * u := by
    clear each exact value masked order known guarded chosen paired gate all holds
    grind only
  exact cancel _ _ _ _ _ (xPow_neg_mul 64)

theorem Keyed.expand_sound {n : Nat} {t : Term} {sum : Sum} (holds : keyed.Holds h ω) (all : AllGates ω gates)
    (found : keyed.expand gates n t = some sum) : sum.eval h ω = t.eval h (ω n) := by
  unfold expand at found
  split at found
  next words gate =>
    cases found
    rw [show ω n = xorOf ω words from all _ _ gate, Sum.eval, sumOver_map]
    clear gate
    induction words with
    | nil => simp [sumOver, xorOf, Term.eval, bits_zero, Semiring.mul_zero]
    | cons word rest ih => rw [sumOver, ih]; simp only [xorOf, Term.eval, bits_xor_and, Semiring.left_distrib]
  next gate => exact highHalf_sound (integer := true) holds all gate found
  next gate => exact highHalf_sound (integer := false) holds all gate found
  cases found

/-- The sum over the gates below `limit`. -/
def Pending.eval (h : Block) (ω : Nat → BitVec 64) (pending : Pending) : (limit : Nat) → Gf128
  | 0 => 0
  | n + 1 => eval h ω pending n + sumOver (Term.eval h (ω n)) (pending.getD n [])

theorem Pending.eval_modify {pending : Pending} {gate : Nat} {f : List Term → List Term} {more : Gf128}
    (inside : gate < pending.size)
    (adds : ∀ terms, sumOver (Term.eval h (ω gate)) (f terms) = more + sumOver (Term.eval h (ω gate)) terms) (limit : Nat) :
    eval h ω (pending.modify gate f) limit = eval h ω pending limit + if gate < limit then more else 0 := by
  induction limit with
  | zero => exact (Semiring.add_zero _).symm
  | succ n ih =>
    simp only [eval, ih, Array.getD_eq_getD_getElem?, Array.getElem?_modify]
    by_cases same : gate = n
    · subst same
      simp only [Array.getElem?_eq_getElem inside, Option.map, Option.getD, adds, Nat.lt_irrefl, Nat.lt_add_one, if_true,
        if_false,
        Semiring.add_zero]
      ac_rfl
    · simp only [same, if_false, show gate < n + 1 ↔ gate < n by omega]
      ac_rfl

theorem Pending.add_sound {limit : Nat} {pending after : Pending} {word : Monomial} {t : Term}
    (found : pending.add limit (word, t) = some after) :
      after.eval h ω limit = pending.eval h ω limit + t.eval h (word.eval ω) := by
  simp only [add] at found
  split at found
  next zero =>
    cases found
    rw [Term.eval, ← word.eval_and_mask, BitVec.and_assoc, ← UInt64.toBitVec_and word.mask, zero]
    simp [bits_zero, Semiring.mul_zero, Semiring.add_zero]
  split at found
  next f single =>
    obtain ⟨⟨below, inside⟩, same⟩ := Option.ite_none_right_eq_some.1 found
    cases same
    rw [eval_modify (more := t.eval h (word.eval ω)) inside, if_pos below]
    intro terms
    rw [Term.sum_keep, Term.sum_keep, ← Semiring.add_assoc]
    congr 1
    simp only [Term.eval, Term.coefficient_shift, Term.coefficient_mask, Monomial.eval, single, List.foldr, Factor.eval,
      BitVec.and_assoc,
      bits_rotateRight_and, Semiring.left_distrib, Semiring.mul_assoc]
    simp only [Term.shift, toBitVec_maskLeft, toBitVec_maskRight, UInt64.toBitVec_and]
  cases found

/-- A fold in which each step adds to a value. -/
theorem foldlM_adds {β σ : Type} {step : σ → β → Option σ} {value : σ → Gf128} {more : β → Gf128}
    (adds : ∀ s b s', step s b = some s' → value s' = value s + more b) {items : List β} {s s' : σ}
    (found : items.foldlM step s = some s') : value s' = value s + sumOver more items := by
  induction items generalizing s with
  | nil => cases found; exact (Semiring.add_zero _).symm
  | cons b rest ih =>
    obtain ⟨_, first, others⟩ := Option.bind_eq_some_iff.1 found
    rw [ih others, adds _ _ _ first, sumOver, Semiring.add_assoc]

theorem Pending.addAll_sound {limit : Nat} {pending after : Pending} {sum : Sum}
    (found : sum.foldlM (add limit) pending = some after) :
    after.eval h ω limit = pending.eval h ω limit + sum.eval h ω :=
  foldlM_adds (step := add limit) (value := (Pending.eval h ω · limit)) (more := fun (word, t) => t.eval h (word.eval ω))
    (fun _ (_, _) _ added => add_sound added) found

theorem Keyed.rewrite_sound {limit : Nat} {pending : Pending} (holds : keyed.Holds h ω) (all : AllGates ω gates)
    (accepted : keyed.rewrite gates limit pending = .ok ()) : pending.eval h ω limit = 0 := by
  induction limit generalizing pending with
  | zero => rfl
  | succ n ih =>
    rw [rewrite] at accepted
    split at accepted
    next found =>
      rw [← ih accepted, Pending.eval, ← Term.sum_simplify]
      refine (foldlM_adds (value := (Pending.eval h ω · n)) (fun _ t _ step => ?_) found).symm
      obtain ⟨sum, expanded, added⟩ := Option.bind_eq_some_iff.1 step
      rw [← expand_sound holds all expanded]
      exact Pending.addAll_sound added
    cases accepted

theorem Keyed.vanishes_sound {sum : Sum} (holds : keyed.Holds h ω) (all : AllGates ω gates)
    (accepted : keyed.vanishes gates sum = .ok ()) : sum.eval h ω = 0 := by
  have empty (size limit : Nat) : Pending.eval h ω (.replicate size []) limit = 0 := by
    induction limit with
    | zero => rfl
    | succ n ih =>
      rw [Pending.eval, ih, Array.getD_eq_getD_getElem?, Array.getElem?_replicate]
      split <;> exact Semiring.add_zero 0
  unfold vanishes at accepted
  split at accepted
  next found => rw [← rewrite_sound holds all accepted, Pending.addAll_sound found, empty, AddCommMonoid.zero_add]
  cases accepted

end Limbsmith.Crypto.Ghash
