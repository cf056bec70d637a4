import Limbsmith.Proof.Crypto.Programs.Big.Basic
/-! Products and differences of every length. -/
namespace Limbsmith.Crypto.Program.Big
open Crypto.Big (value radix sign)

theorem bit_correct : bit.Correct (interface Goal.bit) := by
  refine (fun | [m, p], _ => ?_)
  refine correct rfl rfl (by big_safe [bit]) fun s holds pre => ?_
  big_simp [bit] at pre
  obtain ⟨⟨_, _⟩, _⟩ := pre
  have power : s "powers" (p % 64) = [2 ^ (p % 64)] := by
    refine (holds.tables _ (.head _) (p % 64) (by simp only [powersOfTwo, List.length_map, List.length_range]; omega)).trans ?_
    simp only [powersOfTwo, List.getElem_map, List.getElem_range]
  refine .fill fun t₁ _ low => .copy fun t₂ _ word => .fill fun t₃ _ high => .done ?_
  have length := congrArg List.length low
  have low := value_zeros low
  have high := value_zeros high
  big_simp [List.length_replicate, power] at low word high length
  have parts (f : Nat → List Int) : cellsAt f 0 (m * 8) =
      cellsAt f 0 (p / 64) ++ (cellsAt f (p / 64) 1 ++ cellsAt f (p / 64 + 1) (m * 8 - (p / 64 + 1))) := by
    have := @cellsAt_add f 0 (p / 64) (1 + (m * 8 - (p / 64 + 1)))
    rwa [cellsAt_add (m := 1), Nat.zero_add, show p / 64 + (1 + (m * 8 - (p / 64 + 1))) = m * 8 by omega] at this
  big_simp [bit]
  rw [parts]
  big_simp
  rw [value_append, value_append, low, high, word, length, value_single, Int.mul_zero, Int.add_zero, Int.zero_add, radix,
    ← Int.pow_add, Nat.div_add_mod]

theorem row_correct : row.Correct (interface Goal.row) := by
  refine (fun | [m], _ => ?_)
  refine correct rfl rfl (by big_safe [row]) fun s holds pre => ?_
  have : m ≤ 32 := pre.1.1
  refine .up m (fun j _ u => u "a" = s "a" ∧ u "b" = s "b" ∧ (∀ i, j ≤ i → u "t" i = s "t" i) ∧
      total (u "t") 0 j + weight j * value (u "carry" 0) = total (s "t") 0 j + value (s "carry" 0) + total (s "a") 0 j * value (s "b" 0))
    (by simp [total_zero, weight_zero]) (fun j _ _ u ⟨a, b, later, sum⟩ => ?_) fun _ u ⟨_, _, _, sum⟩ => .holds fun last => .done ?_
  · refine invoke trivial fun t _ _ post => .done ?_
    big_simp [a, b, later, total_succ, weight_add j 1] at post ⊢
    exact ⟨fun i _ => (patch_outside (by omega)).trans (later i (by omega)), by grobner⟩
  · big_simp [row, value_cellsAt (sized last 0 "t" 8), value_cellsAt (sized holds 0 "t" 8), value_cellsAt (sized holds 2 "a" 8)]
    exact sum

theorem scaled_correct (subtracts : Bool) : (scaled subtracts).Correct (interface (Goal.scaled subtracts)) := by
  refine (fun | [m], _ => ?_)
  refine correct rfl rfl (by big_safe [scaled]) fun s holds pre => ?_
  have : m ≤ 64 := pre.1.1
  refine .up m (fun j _ u => u "a" = s "a" ∧ u "w" = s "w" ∧ (∀ i, j ≤ i → u "t" i = s "t" i) ∧
      total (u "t") 0 j + sign subtracts * weight j * value (u "carry" 0) =
        total (s "t") 0 j + sign subtracts * (value (s "carry" 0) + total (s "a") 0 j * value (s "w" 0)))
    (by simp [total_zero, weight_zero]) (fun j _ _ u ⟨a, w, later, sum⟩ => ?_) fun _ u ⟨_, _, _, sum⟩ => .holds fun last => .done ?_
  · refine invoke trivial fun t _ _ post => .done ?_
    big_simp [a, w, later, total_succ, weight_add j 1] at post ⊢
    exact ⟨fun i _ => (patch_outside (by omega)).trans (later i (by omega)), by grobner⟩
  · big_simp [scaled, value_cellsAt (sized last 0 "t" 8), value_cellsAt (sized holds 0 "t" 8), value_cellsAt (sized holds 2 "a" 8)]
    exact sum

theorem multiply_correct : multiply.Correct (interface Goal.multiply) := by
  refine (fun | [m, n], _ => ?_)
  refine correct rfl rfl (by big_safe [multiply]) fun s holds pre => ?_
  have : m ≤ 32 := pre.1.1
  have : n ≤ 32 := pre.1.2.1
  refine .fill fun z fits zeros => ?_
  have zeros := value_zeros zeros
  big_simp [value_cellsAt (sized fits 0 "t" 8)] at zeros
  refine .up n (fun i _ u => u "a" = s "a" ∧ u "b" = s "b" ∧ total (u "t") 0 (i + m) = value (cellsAt (s "a") 0 m) * total (s "b") 0 i)
    (by big_simp [zeros, Int.mul_zero]) (fun i _ _ u ⟨a, b, sum⟩ => ?_) fun _ u ⟨_, _, sum⟩ => .holds fun last => .done ?_
  · refine .holds fun old => .fill fun z _ zero => invoke (by big_simp <;> omega) fun t _ new post => .done ?_
    have zero := value_zeros zero
    rw [total_split _ 0 (i + m) i i m] at sum
    rw [total_row _ (i + 1 + m) i m (i + m), total_succ]
    big_simp [a, b, value_cellsAt (sized old 0 "t" 8), value_cellsAt (sized new 0 "t" 8)] at post zero ⊢
    grobner
  · big_simp [multiply, value_cellsAt (sized last 0 "t" 8), value_cellsAt (sized holds 2 "b" 8)]
    exact sum

/-- The squares of the first few blocks, in their places. -/
private def squares (f : Nat → List Int) : Nat → Int
  | 0 => 0
  | i + 1 => squares f i + weight i * weight i * (value (f i) * value (f i))

theorem square_correct : square.Correct (interface Goal.square) := by
  refine (fun | [m], _ => ?_)
  refine correct rfl rfl (by big_safe [square]) fun s holds pre => ?_
  have : m ≤ 32 := pre.1.1
  have input := sized holds 1 "a" 8
  refine .comment <| .fill fun z fits zeros => ?_
  have zeros := value_zeros zeros
  big_simp [value_cellsAt (sized fits 0 "t" 8)] at zeros
  refine .up m (fun i _ u => u "a" = s "a" ∧ 2 * total (u "t") 0 (i + m) + squares (s "a") i +
      weight i * weight i * (total (s "a") i (m - i) * total (s "a") i (m - i)) = total (s "a") 0 m * total (s "a") 0 m)
    (by big_simp [zeros, squares, weight_zero, Nat.sub_zero]; grobner) (fun i _ _ u ⟨a, sum⟩ => ?_) fun _ u ⟨a, triangle⟩ => ?_
  · refine .holds fun old => .fill fun z _ zero => invoke (by big_simp <;> omega) fun t _ new post => .done ?_
    have zero := value_zeros zero
    rw [total_split _ 0 (i + m) (i + i + 1) (i + i + 1) (m - (i + 1)), total_split _ i (m - i) 1 (i + 1) (m - (i + 1)), total_one] at sum
    rw [total_row _ (i + 1 + m) (i + i + 1) (m - (i + 1)) (i + m)]
    big_simp [a, squares, value_cellsAt (sized old 0 "t" 8), value_cellsAt (sized new 0 "t" 8), value_cellsAt input, weight_add] at post zero sum ⊢
    grobner
  rw [Nat.sub_self, total_zero] at triangle
  refine .comment <| .fill fun z _ zero => ?_
  have zero := value_zeros zero
  big_simp at zero
  refine .up m (fun i _ w => w "a" = s "a" ∧ total (w "t") 0 (i + i) +
      weight i * weight i * (value (w "top" 0) + 2 * total (w "t") (i + i) (m + m - (i + i))) = 2 * total (u "t") 0 (m + m) + squares (s "a") i)
    (by big_simp [a, zero, squares, weight_zero, Nat.sub_zero]; grobner) (fun i _ _ w ⟨a, sum⟩ => ?_) fun _ w ⟨_, sum⟩ => .holds fun last => .done ?_
  · refine .holds fun old => invoke trivial fun t _ new post => .done ?_
    rw [total_split _ (i + i) (m + m - (i + i)) 2 (i + 1 + (i + 1)) (m + m - (i + 1 + (i + 1)))] at sum
    rw [total_split _ 0 (i + 1 + (i + 1)) (i + i) (i + i) 2]
    big_simp [a, squares, value_cellsAt (sized old 0 "t" 8), value_cellsAt (sized new 0 "t" 8), weight_add i, radix_sixteen] at post ⊢
    have := weight_add 1 1
    grobner
  · rw [Nat.sub_self, total_zero] at sum
    big_simp [square, value_cellsAt (sized last 0 "t" 8), value_cellsAt input]
    have range := input.total 0 m
    have fits := Int.mul_lt_mul' (Int.le_of_lt range.2) range.2 range.1 (by omega)
    refine (digits_eq (c := value (w "top" 0)) (d := 0) (weight_add m m ▸ (sized last 0 "t" 8).total 0 (m + m))
      ⟨Int.mul_nonneg range.1 range.1, fits⟩ ?_).1
    grobner

private theorem difference {R a b n x y borrow carry : Int} (ha : 0 ≤ a ∧ a < R) (hb : 0 ≤ b ∧ b < R) (hn : 0 ≤ n ∧ n < R)
    (hx : 0 ≤ x ∧ x < R) (hy : 0 ≤ y ∧ y < R) (near : b ≤ a + n) (first : x + -1 * R * borrow = a + -1 * (0 + b * 1))
    (second : y + 1 * R * carry = x + 1 * (0 + n * borrow)) : y = a - b + if a < b then n else 0 := by
  split
  · obtain ⟨rfl, rfl⟩ := digits_eq (y := a - b + R) (c := 1) (d := borrow) hx (by omega) (by grobner)
    exact (digits_eq (c := carry) (d := 1) hy (by omega) (by grobner)).1
  · obtain ⟨rfl, rfl⟩ := digits_eq (y := a - b) (c := 0) (d := borrow) hx (by omega) (by grobner)
    exact (digits_eq (c := carry) (d := 0) hy (by omega) (by grobner)).1

theorem subtract_correct : subtract.Correct (interface Goal.subtract) := by
  refine (fun | [m], _ => ?_)
  refine correct rfl rfl (by big_safe [subtract]) fun s holds pre => ?_
  big_simp [subtract] at pre
  obtain ⟨_, near⟩ := pre
  refine .fill fun t₁ _ borrow => .fill fun t₂ _ carry => .fill fun t₃ _ one => ?_
  refine invoke (by big_simp <;> omega) fun x _ hx first => invoke (by big_simp <;> omega) fun y _ hy second => .done ?_
  have borrow := value_zeros borrow
  have carry := value_zeros carry
  have one := value_one one
  big_simp at borrow carry one
  big_simp [subtract, borrow, carry, one] at first second ⊢
  exact difference ((sized holds 0 "a" 8).blocks 0 m) ((sized holds 1 "b" 8).blocks 0 m) ((sized holds 2 "n" 8).blocks 0 m)
    ((sized hx 0 "a" 8).blocks 0 m) ((sized hy 0 "a" 8).blocks 0 m) near first second

end Limbsmith.Crypto.Program.Big
