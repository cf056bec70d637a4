import Limbsmith.Check.Crypto.Ghash
import Limbsmith.Proof.Bitwise.Circuit
import Limbsmith.Proof.Bitwise.Netlist
import Limbsmith.Proof.Crypto.Aes.Ctr
import Limbsmith.Proof.Gf128.Rewrite
/-! The sums of `Check/Crypto/Ghash` are 0 only if the code does what its task says. -/
namespace Limbsmith.Crypto.Ghash
open Bitwise Gf128 Lean.Grind
open Aes (cellsAt)
variable {h : Block} {ω : Nat → BitVec 64} {gates : Array Gate} {table : Table}

theorem Term.eval_of (w : BitVec 64) (mask : UInt64) (k : Nat) (shift : Int) :
    (Term.of mask k shift).eval h w = xPow shift * ofBlock h ^ k * bits (w &&& mask.toBitVec) := by
  simp only [eval, of, coefficient, Scalar.eval, poly_one, Semiring.one_mul, Weight.eval_power]

theorem eval_numberSum (k count : Nat) (shift : Int) (bytes : List Monomial) : (numberSum k count shift bytes).eval h ω =
    xPow shift * ofBlock h ^ k * poly (fromLittleEndian (bytes.map fun byte => (byte.eval ω).setWidth 8) % 256 ^ count) := by
  induction count generalizing shift bytes with
  | zero => simp [numberSum, Sum.eval, sumOver, Nat.mod_one, Semiring.mul_zero]
  | succ count ih =>
    cases bytes with
    | nil => simp [numberSum, Sum.eval, sumOver, fromLittleEndian, Semiring.mul_zero]
    | cons byte rest =>
      have low : bits (byte.eval ω &&& (255 : UInt64).toBitVec) = poly ((byte.eval ω).setWidth 8).toNat := by
        rw [bits, BitVec.toNat_and, BitVec.toNat_setWidth, ← Nat.and_two_pow_sub_one_eq_mod]; rfl
      have join (a : Byte) (n : Nat) :
          poly ((a.toNat + 256 * n) % 256 ^ (count + 1)) = poly a.toNat + xPow (8 : Nat) * poly (n % 256 ^ count) := by
        have := a.isLt
        rw [Nat.pow_succ', Nat.mod_mul, xPow_natCast, ← poly_join _ a.isLt, show (a.toNat + 256 * n) / 256 = n by omega]
        congr 2
        omega
      rw [numberSum, Sum.eval, sumOver, ← Sum.eval, ih, List.map_cons, fromLittleEndian, join]
      simp only [Term.eval_of, low, xPow_add, Semiring.left_distrib, show ((8 : Nat) : Int) = 8 from rfl]
      ac_rfl

theorem eval_blockSum (k : Nat) (shift : Int) (cells : List Monomial) :
    (blockSum k shift cells).eval h ω = xPow shift * ofBlock h ^ k * ofBlock (.ofBytes (bytesOf (cellsAt ω cells))) := by
  have bytes : (cells.flatMap fun cell => (List.range 8).map fun i => cell.shiftRight (8 * i)).map (fun byte => (byte.eval ω).setWidth 8) =
      bytesOf (cellsAt ω cells) := by
    simp only [bytesOf, cellsAt, wordsOf_cellsOf, littleEndianBytes, toLittleEndian, List.map_flatMap, List.flatMap_map,
      List.map_map]
    congr 1; funext cell; congr 1; funext i
    apply BitVec.eq_of_toNat_eq
    simp [Nat.shiftRight_eq_div_pow, Nat.pow_mul]
  rw [blockSum, eval_numberSum, List.map_reverse, bytes, Block.ofBytes, ofBlock_ofNat, xPow_add, fromBigEndian,
    show 256 ^ 16 = 2 ^ 128 from rfl]
  generalize poly _ = p
  ac_rfl

theorem eval_messageSum (blocks : List (List Monomial)) (y : Block) :
    ofBlock ((blocks.map fun block => bytesOf (cellsAt ω block)).foldl (absorb h) y) =
      ofBlock h ^ blocks.length * ofBlock y + (messageSum blocks).eval h ω := by
  induction blocks generalizing y with
  | nil =>
    simp only [List.map, List.foldl, List.length, messageSum, Sum.eval, sumOver, Semiring.pow_zero, Semiring.one_mul,
      Semiring.add_zero]
  | cons block rest ih =>
    rw [List.map_cons, List.foldl_cons, ih, absorb, ofBlock_product, ofBlock_xor, messageSum, Sum.eval.eq_1 _ _ (_ ++ _),
      sumOver_append, ← Sum.eval,
      ← Sum.eval, eval_blockSum, xPow_zero]
    simp only [List.length_cons, Semiring.pow_succ, Semiring.one_mul, Semiring.left_distrib, Semiring.right_distrib]
    ac_rfl

theorem map_eq_map_iff_zip {β γ δ : Type} {f : β → δ} {g : γ → δ} {a : List β} {b : List γ} :
    a.map f = b.map g ↔ a.length = b.length ∧ ∀ pair ∈ a.zip b, f pair.1 = g pair.2 := by
  induction a generalizing b with
  | nil => cases b <;> simp
  | cons _ _ ih =>
    cases b
    · simp
    · simp only [List.map_cons, List.cons.injEq, ih, List.length_cons, Nat.add_right_cancel_iff, List.zip_cons_cons,
        List.forall_mem_cons,
        and_left_comm]

theorem Table.checkHash_sound {cells before after data : List Monomial} {n : Nat} (all : AllGates ω gates)
    (accepted : table.checkHash gates cells before after data n = .ok ()) (key : cellsAt ω cells = cellsOf (table.words h)) :
    .ofBytes (bytesOf (cellsAt ω after)) =
      ((pieces 2 n (cellsAt ω data)).map bytesOf).foldl (absorb h) (.ofBytes (bytesOf (cellsAt ω before))) := by
  have key : cells.map (·.eval ω) = table.words h := by simpa only [cellsAt, wordsOf_cellsOf] using congrArg (wordsOf 64) key
  have zero := Keyed.vanishes_sound (keyed := table.keyed cells) (map_eq_map_iff_zip.1 key).2 all (mapError_eq_ok.1 accepted)
  have blocks : (pieces 2 n (cellsAt ω data)).map bytesOf = (pieces 2 n data).map fun block => bytesOf (cellsAt ω block) := by
    simp only [pieces, cellsAt, cellsOf, List.map_map, Function.comp_def, List.map_take, List.map_drop]
  refine ofBlock.inj (eq_of_add_eq_zero (Eq.trans ?_ zero))
  rw [blocks, eval_messageSum, Sum.eval.eq_1 _ _ (_ ++ _), sumOver_append, sumOver_append, ← Sum.eval, ← Sum.eval, ← Sum.eval,
    eval_blockSum, eval_blockSum]
  simp only [pieces, List.length_map, List.length_range, xPow_zero, Semiring.pow_zero, Semiring.one_mul, Semiring.add_assoc]

theorem forM_eq_ok {β : Type} {f : β → Except String Unit} {items : List β} (accepted : items.forM f = .ok ()) :
    ∀ b ∈ items, f b = .ok () := by
  induction items with
  | nil => nofun
  | cons b rest ih =>
    obtain ⟨_, first, others⟩ := bind_eq_ok.1 accepted
    exact List.forall_mem_cons.2 ⟨first, ih others⟩

theorem halves_of_sum {low high : BitVec 64} {block : Block}
    (same : xPow (-127) * bits low + xPow (-63) * bits high = ofBlock block) :
    low = Part.low.of block ∧ high = Part.high.of block := by
  have number : low.toNat + 2 ^ 64 * high.toNat = block.toNat := by
    refine poly_inj (by have := low.isLt; have := high.isLt; omega) block.isLt ?_
    rw [poly_halves, poly_toNat, ← same, Semiring.left_distrib, ← Semiring.mul_assoc, ← Semiring.mul_assoc, ← xPow_add,
      ← xPow_add,
      Int.add_right_neg, xPow_zero, Semiring.one_mul]
    rfl
  rw [toNat_halves block] at number
  have := low.isLt
  have := (Part.low.of block).isLt
  constructor <;> apply BitVec.eq_of_toNat_eq <;> omega

theorem Keyed.checkPower_sound {keyed : Keyed} {key : List Monomial} {k : Nat} (all : AllGates ω gates)
    (accepted : keyed.checkPower gates key k = .ok ()) (isKey : .ofBytes (bytesOf (cellsAt ω key)) = h)
    (lower : ∀ pair ∈ keyed.known, pair.2.exponent ≤ k → pair.1.eval ω = pair.2.word h) :
    ∀ pair ∈ keyed.known, pair.2.exponent = k + 1 → pair.1.eval ω = pair.2.word h := by
  simp only [checkPower] at accepted
  split at accepted; rotate_left; cases accepted
  split at accepted; rotate_left; cases accepted
  rename_i _ low _ _ _ high _ _
  obtain ⟨_, whole, parts⟩ := bind_eq_ok.1 accepted
  have whole := vanishes_sound (h := h) (fun pair listed => by
    simp only [List.mem_filter, decide_eq_true_eq] at listed
    exact lower pair listed.1 listed.2) all whole
  rw [Sum.eval, sumOver, sumOver, ← Sum.eval, eval_blockSum, isKey, ← x_eq, Semiring.mul_assoc, ← Semiring.pow_succ,
    ← ofBlock_power,
    ← Semiring.add_assoc] at whole
  simp only [Term.eval_of, toBitVec_ones, BitVec.and_allOnes, Semiring.pow_zero, Semiring.mul_one] at whole
  obtain ⟨lowIs, highIs⟩ := halves_of_sum (eq_of_add_eq_zero whole)
  intro (word, entry) listed exponent
  have part := vanishes_sound (h := h)
    (keyed := {}) nofun all (forM_eq_ok parts _ (List.mem_filter.2 ⟨listed, decide_eq_true exponent⟩))
  have small (w : BitVec 64) : w.toNat < 2 ^ 128 := Nat.lt_trans w.isLt (by decide)
  refine BitVec.eq_of_toNat_eq (poly_inj (small _) (small _) (eq_of_add_eq_zero (Eq.trans ?_ part)))
  rw [← bits, ← bits, Entry.word, exponent]
  cases entry.part <;>
    simp only [Sum.eval, Part.pick, List.map, sumOver, Term.eval_of, toBitVec_ones, BitVec.and_allOnes, xPow_zero,
      Semiring.pow_zero,
      Semiring.one_mul, Semiring.add_zero, lowIs, highIs, Part.of, bits_xor_and]

theorem Table.exponent_of_mem {entry : Entry} (listed : entry ∈ table.entries) :
    1 ≤ entry.exponent ∧ entry.exponent ≤ table.powers := by
  simp only [entries, List.mem_flatMap, List.mem_map, List.mem_reverse, List.mem_range'_1] at listed
  obtain ⟨_, _, _, _, k, range, _, _, rfl⟩ := listed
  exact ⟨range.1, by show k ≤ _; omega⟩

theorem Table.checkPrepared_sound {key cells : List Monomial} (all : AllGates ω gates)
    (accepted : table.checkPrepared gates key cells = .ok ()) :
      cells.map (·.eval ω) = table.words (.ofBytes (bytesOf (cellsAt ω key))) := by
  unfold checkPrepared at accepted
  split at accepted; cases accepted
  have range (pair) (listed : pair ∈ cells.zip table.entries) :=
    exponent_of_mem (List.of_mem_zip (a := pair.1) (b := pair.2) listed).2
  suffices ∀ k, ∀ pair ∈ cells.zip table.entries, pair.2.exponent ≤ k → pair.1.eval ω =
    pair.2.word (.ofBytes (bytesOf (cellsAt ω key))) from
    map_eq_map_iff_zip.2 ⟨by omega, fun pair listed => this _ pair listed (Nat.le_refl _)⟩
  intro k
  induction k with
  | zero => exact fun pair listed _ => by have := range pair listed; omega
  | succ k ih =>
    intro pair listed _
    by_cases lower : pair.2.exponent ≤ k
    · exact ih pair listed lower
    have := range pair listed
    exact Keyed.checkPower_sound all (mapError_eq_ok.1 (forM_eq_ok accepted k (List.mem_range.2 (by omega)))) rfl ih pair listed (by omega)

theorem stateAfter_eq (table : Table) (h y : Block) (x : Values) (n : Nat) :
    (iteration table).stateAfter h y x n = ((pieces 2 n (x 1)).map bytesOf).foldl (absorb h) y := by
  induction n with
  | zero => rfl
  | succ n ih =>
    refine (congrArg (absorb h · _) ih).trans ?_
    simp only [pieces, List.range_succ, List.map_append, List.foldl_append]
    rfl

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {hints : Hints}
    (accepted : task.check n code hints = .ok ()) : code.Meets (task.job.contract n) := by
  obtain ⟨net, found, accepted⟩ := bind_eq_ok.1 accepted
  refine Code.netlist_sound found fun ω x y _ runs _ _ => ?_
  cases task with
  | prepare table =>
    simp only at accepted
    split at accepted; rotate_left; cases accepted
    rename_i key cells _ shape
    obtain ⟨inputs, outputs⟩ := Prod.mk.inj shape
    show y 0 = cellsOf (table.words (.ofBytes (bytesOf (x 1))))
    rw [runs.outputs 0 cells (by rw [outputs]; rfl), runs.inputs 1 key (by rw [inputs]; rfl),
      Table.checkPrepared_sound runs.gates accepted]
  | update table =>
    simp only at accepted
    split at accepted; rotate_left; cases accepted
    rename_i before data cells after _ _ shape
    obtain ⟨inputs, outputs⟩ := Prod.mk.inj shape
    intro (h : Block) (state : Block) (key : x 2 = cellsOf (table.words h)) (start : Block.ofBytes (bytesOf (x 0)) = state)
    refine ⟨Eq.trans ?_ (stateAfter_eq ..).symm, nofun⟩
    rw [← start, runs.outputs 0 after (by rw [outputs]; rfl), runs.inputs 0 before (by rw [inputs]; rfl),
      runs.inputs 1 data (by rw [inputs]; rfl)]
    exact Table.checkHash_sound runs.gates accepted ((runs.inputs 2 cells (by rw [inputs]; rfl)).symm.trans key)

end Limbsmith.Crypto.Ghash
