import Limbsmith.Proof.Crypto.Programs.Big.Basic
import Limbsmith.Theory.Montgomery
/-! Montgomery's product for every length, and its set-up. -/
namespace Limbsmith.Crypto.Program.Big
open Crypto.Big (value radix sign Cancels IsProduct Form second)

private theorem last_subtraction {R t n q low top out borrow : Int} (ht : 0 ≤ t ∧ t < R * R) (hn : 0 ≤ n ∧ n < R) (hq : 0 ≤ q ∧ q < R)
    (hlow : 0 ≤ low ∧ low < R) (ho : 0 ≤ out ∧ out < R) (htop : 0 ≤ top) (sum : R * (low + R * top) = t + q * n)
    (less : out + -1 * R * borrow = low + -1 * (0 + n * top)) : ∃ q < R, out * R = t + q * n := by
  have range := Montgomery.quotient_range (sum := low + R * top) (by grobner) hn.1 ht hq
  have : top < 2 := Int.lt_of_mul_lt_mul_left (a := R) (by omega) (by omega)
  obtain rfl | rfl : top = 0 ∨ top = 1 := by omega
  · obtain ⟨rfl, _⟩ := digits_eq (c := 0) (d := borrow) ho hlow (by grobner)
    exact ⟨q, hq.2, by grobner⟩
  · obtain ⟨rfl, _⟩ := digits_eq (y := low - n + R) (c := 1) (d := borrow) ho (by omega) (by grobner)
    exact ⟨q - R, by omega, by grobner⟩

/-- One round of the reduction. `w`, `D` and `v` are the weights of the cleared blocks, of one block, and of the modulus above that. -/
private theorem clear_block {w D v R low mid up rest top T q N n₀ above x carry mid' carry' up' top' : Int}
    (sum : w * (low + D * (mid + v * (up + D * rest)) + R * top) = T + q * N) (cleared : D * carry = low + x * n₀)
    (added : mid' + v * carry' = mid + carry + above * x) (carried : up' + 1 * D * top' = up + 1 * (top + carry' * 1))
    (parts : N = n₀ + D * above) (whole : R = D * v) : w * D * (mid' + v * (up' + D * rest) + R * top') = T + (q + w * x) * N := by
  rw [Int.one_mul] at carried
  obtain rfl : T = w * (low + D * (mid + v * (up + D * rest)) + R * top) - q * N := by omega
  obtain rfl : low = D * carry - x * n₀ := by omega
  obtain rfl : mid' = mid + carry + above * x - v * carry' := by omega
  obtain rfl : up' = up + top + carry' - D * top' := by omega
  subst parts whole
  clear sum cleared added carried
  grobner

theorem reduce_correct : reduce.Correct (interface Goal.reduce) := by
  refine (fun | [m], _ => ?_)
  refine correct rfl rfl (by big_safe [reduce]) fun s holds pre => ?_
  big_simp [reduce] at pre
  obtain ⟨_, positive, cancels⟩ := pre
  have modulus := sized holds 2 "n" 8
  have cancels := cancels_heads (cancels_congr (k' := value (s "k" 0)) cancels (by simp) (modulus.head positive))
  refine .fill fun t₁ _ top => .fill fun t₂ _ one => ?_
  have top := value_zeros top
  have one := value_one one
  big_simp at top one
  refine .up m (fun i _ u => u "n" = s "n" ∧ u "k" = s "k" ∧ value (u "word" 0) = 1 ∧ ∃ q, (0 ≤ q ∧ q < weight i) ∧
      weight i * (total (u "t") i (m + m - i) + weight m * value (u "top" 0)) = total (s "t") 0 (m + m) + q * total (s "n") 0 m)
    (by big_simp [top, one, weight_zero, Nat.sub_zero]; exact ⟨0, by decide, by grobner⟩)
    (fun i _ _ u ⟨n, k, one, q, range, sum⟩ => ?_) fun _ u ⟨n, _, _, q, range, sum⟩ => ?_
  · refine .holds fun old => .comment <| invoke (by big_simp [n, k]; exact cancels) fun x _ hx cleared =>
      invoke (by big_simp <;> omega) fun y _ hy added => invoke trivial fun z _ _ carried => .done ?_
    rw [total_split _ i (m + m - i) 1 (i + 1) (m + m - (i + 1)), total_one,
      total_around _ (i + 1) (m + m - (i + 1)) (m - 1) (i + m) (m - (i + 1))] at sum
    rw [total_around _ (i + 1) (m + m - (i + 1)) (m - 1) (i + m) (m - (i + 1))]
    big_simp [n, k, one, value_cellsAt (sized old 1 "t" 8), value_cellsAt (sized hy 1 "t" 8), value_cellsAt modulus, weight_add i 1]
      at cleared added carried ⊢
    refine ⟨q + weight i * value (x "q" 0), digit_range range (radix_eight ▸ value_range ((sized hx 4 "q" 8) 0)), ?_⟩
    have parts := total_split (s "n") 0 m 1 1 (m - 1)
    have whole := weight_add 1 (m - 1)
    rw [total_one] at parts
    rw [show 1 + (m - 1) = m by omega] at whole
    exact clear_block sum cleared added carried parts whole
  · refine .holds fun old => .comment <| .copy fun x _ copied => .fill fun y _ zero => invoke (by big_simp <;> omega) fun z _ hz less => .done ?_
    have zero := value_zeros zero
    big_simp at copied zero
    big_simp [reduce, n, copied, zero, value_cellsAt (sized old 1 "t" 8), value_cellsAt (sized holds 1 "t" 8), value_cellsAt modulus] at less ⊢
    rw [Nat.add_sub_cancel] at sum
    exact last_subtraction (weight_add m m ▸ (sized holds 1 "t" 8).total 0 (m + m)) (modulus.total 0 m) range ((sized old 1 "t" 8).total m m)
      ((sized hz 0 "out" 8).blocks 0 m) (value_range ((sized old 6 "top" 1) 0)).1 sum less

theorem anyProduct_correct (squares : Bool) : (anyProduct squares).Correct (interface (Goal.anyProduct squares)) := by
  refine (fun | [m], _ => ?_)
  cases squares
  all_goals
    refine correct rfl rfl (by big_safe [anyProduct, factors]) fun s holds pre => ?_
    big_simp [anyProduct, factors] at pre
    obtain ⟨_, _, cancels⟩ := pre
    refine invoke (by big_simp <;> omega) fun x _ _ product => invoke (by big_simp; exact ⟨‹_›, ‹_›, cancels⟩) fun y _ _ reduced => .done ?_
    big_simp [anyProduct, factors] at product reduced ⊢
    rw [product] at reduced
    exact reduced

private theorem byLength_runs {P : Program (Callee Goal)} {m : Nat} {c v : Names} {s : Store} (squares : Bool) (plan : Plan)
    (size : 1 ≤ m ∧ m ≤ 32) (cancels : Cancels 64 (value (s "k" 0)) (value (cellsAt (s "n") 0 m))) :
    Runs P [m] c (byLength squares plan) (fun _ t => IsProduct (weight m) (value (cellsAt (s "n") 0 m)) (value (cellsAt (s "a") 0 m))
      (value (cellsAt (s (if squares then "a" else "b")) 0 m)) (value (cellsAt (t "a") 0 m))) v s := by
  induction plan with
  | nil =>
    cases squares
    all_goals
      simp only [byLength, factors, List.cons_append, List.nil_append, List.map_cons, List.map_nil, Decl.arg, Bool.false_eq_true, ↓reduceIte]
      refine invoke (by big_simp; exact ⟨size.2, size.1, cancels⟩) fun t _ _ post => .done ?_
      big_simp at post ⊢
      exact post
  | cons blocks rest ih =>
    refine .branch (fun same => ?_) (fun _ => ih.mono fun _ _ _ h => .done h)
    obtain rfl : m = blocks := of_decide_eq_true same
    cases squares
    all_goals
      simp only [factors, List.cons_append, List.nil_append, List.map_cons, List.map_nil, Decl.arg, Bool.false_eq_true, ↓reduceIte]
      refine invoke (by big_simp; exact cancels_heads cancels) (fun t _ _ post => .done (.done ?_)) (matched := by big_safe [Crypto.Big.productBuffers])
      big_simp [radix_blocks] at post ⊢
      exact post

private theorem vector_cancels {form : Form} {k : Int} {cells : List Int} (h : Cancels 52 k (form.value cells)) :
    Cancels 52 (k % 2 ^ 52) ((form.digits cells).getD 0 0) := cancels_congr h (by omega) (number_head ..)

theorem product_correct (kind : Kind) (squares : Bool) (plan : Plan) :
    (product kind squares plan).Correct (interface (Goal.product kind squares)) := by
  refine (fun | [m], _ => ?_)
  refine correct rfl (by cases squares <;> rfl) (by cases squares <;> big_safe [product, factors]) fun s holds pre => ?_
  cases kind with
  | words =>
    have cancels : Cancels 64 (value (s "k" 0)) (value (cellsAt (s "n") 0 m)) := by
      cases squares <;> exact cellsAt_one (f := s "k") ▸ (pre.2.2 0 Nat.one_pos).2.2
    refine (byLength_runs squares plan pre.2.1 cancels).mono fun _ t last post => ?_
    cases squares <;> exact fun _ _ => ⟨(sized last 0 "a" 8).blocks 0 m, post⟩
  | vectors form =>
    obtain ⟨rfl, _, _⟩ : m = form.lanes ∧ _ := pre.2.1
    cases squares
    all_goals
      simp only [product, factors, List.cons_append, List.nil_append, List.map_cons, List.map_nil, Decl.arg, Bool.false_eq_true, ↓reduceIte]
      refine invoke (fun lane inside => ?_) (fun t _ _ post => .done ?_) (matched := by big_safe [Crypto.Big.productBuffers, Nat.mul_comm form.limbs])
      · have ⟨a, b, n, k⟩ := pre.2.2 lane inside
        exact ⟨a, b, n, vector_cancels k⟩
      · big_simp at post ⊢
        exact post

/-! ## The set-up -/

theorem setup_correct : setup.Correct (interface Goal.setup) := by
  refine (fun | [m, top], _ => ?_)
  refine correct rfl rfl (by big_safe [setup]) fun s holds pre => ?_
  big_simp [setup] at pre
  obtain ⟨⟨_, _⟩, _, large, odd⟩ := pre
  have valid {t : Store} (h : setup.Holds [m, top] t) : 0 ≤ value (cellsAt (t "rr") 0 (m * 8)) ∧ value (cellsAt (t "rr") 0 (m * 8)) < weight m := by
    simpa only [Nat.mul_one, radix_blocks] using (sized h 0 "rr" 1).range 0 (m * 8)
  have head := (sized holds 2 "n" 1).head (n := m * 8) (by omega)
  obtain ⟨N, modulus⟩ : ∃ N, value (cellsAt (s "n") 0 (m * 8)) = N := ⟨_, rfl⟩
  rw [modulus] at large odd head
  refine .comment <| .fill fun t₁ _ one => ?_
  have one := value_one one
  big_simp at one
  refine .up 6 (fun i _ u => u "n" = s "n" ∧ 2 ^ 2 ^ i ∣ value (u "k" 0) * N + 1) (by big_simp [one]; omega)
    (fun i inside _ u ⟨n, right⟩ => invoke trivial fun t _ _ post => .done ?_) fun _ u ⟨n, cancels⟩ => ?_
  · big_simp [n] at post ⊢
    exact Montgomery.newton inside right head post
  have cancels : Cancels 64 (value (u "k" 0)) N := cancels_iff.2 cancels
  refine .comment <| invoke (by big_simp <;> omega) fun t₂ _ _ start => ?_
  big_simp at start
  refine .up (514 * m - top) (fun i _ w => w "n" = s "n" ∧ w "k" = u "k" ∧ value (cellsAt (w "rr") 0 (m * 8)) ≤ N ∧
      N ∣ value (cellsAt (w "rr") 0 (m * 8)) - 2 ^ (top + i)) (by big_simp [n, start]; exact ⟨large, by simp⟩)
    (fun i _ _ w ⟨n, k, small, power⟩ => .holds fun old => .copy fun x _ copied => ?_) fun _ w ⟨n, k, _, power⟩ => ?_
  · have positive := (valid old).1
    big_simp [n] at copied
    refine invoke (by big_simp [n, copied, modulus] <;> omega) fun y _ _ gap => ?_
    big_simp [n, copied, modulus] at gap
    rw [if_neg (by omega)] at gap
    refine invoke (by big_simp [n, gap, modulus] <;> omega) fun z _ _ twice => .done ?_
    big_simp [n, k, gap, modulus] at twice ⊢
    obtain ⟨q, power⟩ := power
    rw [← Nat.add_assoc, Int.pow_succ]
    split at twice
    · exact ⟨by omega, 2 * q, by grobner⟩
    · exact ⟨by omega, 2 * q - 1, by grobner⟩
  refine .comment <| .up 8 (fun i _ x => x "n" = s "n" ∧ x "k" = u "k" ∧ N ∣ value (cellsAt (x "rr") 0 (m * 8)) - 2 ^ (2 * m * 2 ^ i) * weight m)
    ⟨n, k, ?_⟩ (fun i _ _ x ⟨n, k, power⟩ => .holds fun old => ?_) fun _ x ⟨_, k, power⟩ => .done ?_
  · rwa [weight, radix, ← Int.pow_add, show 2 * m * 2 ^ 0 + 64 * (8 * m) = top + (514 * m - top) by omega]
  · refine invoke ?_ (fun t _ _ post => .done ?_) (matched := by big_safe [Kind.size, Kind.lanes])
    · big_simp [n, k, modulus, Kind.limit, Kind.Takes, Kind.Valid, Kind.Ready]
      exact ⟨‹_›, by omega, fun _ _ => ⟨valid old, valid old, cancels⟩⟩
    · big_simp [n, k, modulus, Kind.Products, Kind.number, Kind.factor] at post ⊢
      obtain ⟨q, _, product⟩ := (post 0 Nat.one_pos).2
      refine Montgomery.congruent (bits := 64 * (8 * m)) odd product power power ?_
      show _ = _ * weight m
      rw [Nat.pow_succ, ← Nat.mul_assoc, Nat.mul_two, Int.pow_add]
      ac_rfl
  · big_simp [setup, k, modulus]
    rw [show 2 * m * 2 ^ 8 = 64 * (8 * m) by omega] at power
    exact ⟨odd, cancels, power⟩

end Limbsmith.Crypto.Program.Big
