import Limbsmith.Theory.Divsteps.Step
import Limbsmith.Theory.Divsteps.Data
/-! The norm whose unit ball is the invariant polygon, and three facts about it: its size on the
inputs (`norm_start`), its decay over a round (`norm_round`), and its least value on lattice
points that have not finished (`norm_lattice`). -/
namespace Limbsmith.Divsteps.Polygon

def maxOver (x y : Int) : List (Int × Int) → Int
  | [] => 0
  | e :: es => max (e.1 * x + e.2 * y) (maxOver x y es)

theorem maxOver_le_iff {x y r : Int} {es : List (Int × Int)} :
    maxOver x y es ≤ r ↔ 0 ≤ r ∧ ∀ e ∈ es, e.1 * x + e.2 * y ≤ r := by
  induction es with
  | nil => simp [maxOver]
  | cons e es ih => rw [maxOver, Int.max_le, ih, List.forall_mem_cons]; exact and_left_comm

def norm (x y : Int) : Int := maxOver x y edges

theorem norm_nonneg (x y : Int) : 0 ≤ norm x y := (maxOver_le_iff.1 (Int.le_refl _)).1

theorem le_norm {e : Int × Int} (he : e ∈ edges) (x y : Int) : e.1 * x + e.2 * y ≤ norm x y :=
  (maxOver_le_iff.1 (Int.le_refl _)).2 e he

theorem norm_mul_le {x y c r : Int} (hc : 0 < c) (hr : 0 ≤ r)
    (h : ∀ e ∈ edges, (e.1 * x + e.2 * y) * c ≤ r) : norm x y * c ≤ r :=
  (Int.le_ediv_iff_mul_le hc).1 <| maxOver_le_iff.2
    ⟨Int.ediv_nonneg hr (Int.le_of_lt hc), fun e he => (Int.le_ediv_iff_mul_le hc).2 (h e he)⟩

theorem P_pow_pos (n : Nat) : 0 < P ^ n := Int.pow_pos (by decide)
theorem Q_pow_pos (n : Nat) : 0 < Q ^ n := Int.pow_pos (by decide)

theorem pow_le_pow {a b : Int} (ha : 0 ≤ a) (h : a ≤ b) : ∀ n : Nat, a ^ n ≤ b ^ n
  | 0 => by simp
  | n + 1 => by
    rw [Int.pow_succ, Int.pow_succ]
    exact Int.mul_le_mul (pow_le_pow ha h n) h ha (Int.pow_nonneg (Int.le_trans ha h))

/-- Two steps shrink by less than a factor of two, so long rounds only gain slack. -/
theorem slack {A B : Int} {m : Nat} (hB : 0 ≤ B) (h : A * Q ^ m ≤ B * P ^ m) (j : Nat) :
    A * Q ^ (m + 2 * j) ≤ B * 2 ^ j * P ^ (m + 2 * j) :=
  have pos := Int.mul_nonneg hB (Int.le_of_lt (P_pow_pos m))
  have pow : (Q ^ 2) ^ j ≤ (2 * P ^ 2) ^ j := pow_le_pow (by decide) (by decide) j
  calc A * Q ^ (m + 2 * j) = A * Q ^ m * (Q ^ 2) ^ j := by rw [Int.pow_add, Int.pow_mul, Int.mul_assoc]
    _ ≤ B * P ^ m * (2 * P ^ 2) ^ j := Int.mul_le_mul h pow (Int.pow_nonneg (by decide)) pos
    _ = _ := by rw [Int.pow_add, Int.pow_mul, Int.mul_pow]; ac_rfl

/-! ## The inputs -/

theorem norm_start {f g : Int} (h0 : 0 ≤ g) (h1 : g ≤ f) : norm f g ≤ unit * f := by
  have check : ∀ e ∈ edges, e.1 ≤ unit ∧ e.1 + e.2 ≤ unit := by decide +kernel
  refine maxOver_le_iff.2 ⟨Int.mul_nonneg (by decide) (by omega), fun e he => ?_⟩
  have := Int.mul_le_mul_of_nonneg_right (check e he).1 (show 0 ≤ f - g by omega)
  have := Int.mul_le_mul_of_nonneg_right (check e he).2 h0
  grind

theorem norm_square {f g c : Int} (hf : 0 ≤ f ∧ f ≤ c) (hg : 0 ≤ g ∧ g ≤ c) : norm f g ≤ unit * (2 * c) := by
  have check : ∀ e ∈ edges, e.2 ≤ 2 * unit ∧ e.1 + e.2 ≤ unit := by decide +kernel
  rcases Int.le_total g f with order | order
  · exact Int.le_trans (norm_start hg.1 order) (Int.mul_le_mul_of_nonneg_left (by omega) (by decide))
  refine maxOver_le_iff.2 ⟨Int.mul_nonneg (by decide) (by omega), fun e he => ?_⟩
  have := Int.mul_le_mul_of_nonneg_right (check e he).1 (show 0 ≤ g - f by omega)
  have := Int.mul_le_mul_of_nonneg_right (check e he).2 hf.1
  simp only [unit, Int.mul_sub, Int.add_mul] at *
  omega

/-! ## Rounds -/

def det (u v : Int × Int) : Int := u.1 * v.2 - u.2 * v.1

def edge (i : Nat) : Int × Int := edges[i % edges.length]'(Nat.mod_lt _ (by decide))

/-- By Cramer's rule, `w` is a combination of edges `i` and `i + 1` with non-negative weights
that add up to at most `num / den`. -/
def certifies (w : Int × Int) (num den : Int) (i : Nat) : Bool :=
  let u := edge i
  let v := edge (i + 1)
  0 < det u v ∧ 0 ≤ det w v ∧ 0 ≤ det u w ∧ (det w v + det u w) * den ≤ det u v * num

theorem certifies_sound {w : Int × Int} {num den : Int} {i : Nat} (hd : 0 ≤ den)
    (h : certifies w num den i) (x y : Int) : (w.1 * x + w.2 * y) * den ≤ norm x y * num := by
  have hu := le_norm (e := edge i) (List.getElem_mem _) x y
  have hv := le_norm (e := edge (i + 1)) (List.getElem_mem _) x y
  obtain ⟨h0, h1, h2, h3⟩ := of_decide_eq_true h
  generalize edge i = u, edge (i + 1) = v at *
  refine Int.le_of_mul_le_mul_left ?_ h0
  calc det u v * ((w.1 * x + w.2 * y) * den)
      = (det w v * (u.1 * x + u.2 * y) + det u w * (v.1 * x + v.2 * y)) * den := by
        simp only [det]; grind
    _ ≤ (det w v * norm x y + det u w * norm x y) * den :=
        Int.mul_le_mul_of_nonneg_right
          (Int.add_le_add (Int.mul_le_mul_of_nonneg_left hu h1) (Int.mul_le_mul_of_nonneg_left hv h2)) hd
    _ = (det w v + det u w) * den * norm x y := by rw [← Int.add_mul, Int.mul_right_comm]
    _ ≤ det u v * num * norm x y := Int.mul_le_mul_of_nonneg_right h3 (norm_nonneg x y)
    _ = _ := by rw [Int.mul_assoc, Int.mul_comm num]

/-- The round `(f, 2^k h) ↦ (h, (t h - f) / 2^(k+1))` shrinks the norm by `(P/Q)^(2k+1)`, as seen
by edge `e` and with denominators cleared. -/
def Shrinks (k : Nat) (t : Int) (e : Int × Int) (f h : Int) : Prop :=
  (e.1 * (2 * 2 ^ k * h) + e.2 * (t * h - f)) * Q ^ (2 * k + 1) ≤
    norm f (2 ^ k * h) * (2 * 2 ^ k) * P ^ (2 * k + 1)

def included (k : Nat) (t : Int) (cert : List (List Nat)) : Bool :=
  edges.length ≤ (cert.getD k []).length && (edges.zip (cert.getD k [])).all fun (e, i) =>
    certifies (-(2 ^ k * e.2), 2 * 2 ^ k * e.1 + t * e.2) (2 * 2 ^ k * 2 ^ k * P ^ (2 * k + 1)) (Q ^ (2 * k + 1)) i

theorem included_sound {k : Nat} {t : Int} {cert : List (List Nat)} (hc : included k t cert)
    {e : Int × Int} (he : e ∈ edges) (x y : Int) :
    (-(2 ^ k * e.2) * x + (2 * 2 ^ k * e.1 + t * e.2) * y) * Q ^ (2 * k + 1) ≤
      norm x y * (2 * 2 ^ k * 2 ^ k * P ^ (2 * k + 1)) := by
  obtain ⟨enough, all⟩ := Bool.and_eq_true_iff.1 hc
  rw [← List.map_fst_zip (of_decide_eq_true enough)] at he
  obtain ⟨pair, mem, rfl⟩ := List.mem_map.1 he
  exact certifies_sound (Int.le_of_lt (Q_pow_pos _)) (List.all_eq_true.1 all pair mem) x y

theorem short_included : ∀ k < tail, included k 1 certLo ∧ included k (2 * 2 ^ k - 1) certHi := by
  decide +kernel

theorem long_included : included tail (2 ^ tail * 0) certLo ∧ included tail (2 ^ tail * 2) certHi := by
  decide +kernel

theorem shrinks_short {k : Nat} {t : Int} {cert : List (List Nat)} (hc : included k t cert)
    {e : Int × Int} (he : e ∈ edges) (f h : Int) : Shrinks k t e f h := by
  have := included_sound hc he f (2 ^ k * h)
  refine Int.le_of_mul_le_mul_left ?_ (two_pow_pos k)
  generalize P ^ (2 * k + 1) = p, Q ^ (2 * k + 1) = q, (2 : Int) ^ k = K at *
  grind

theorem shrinks_long {k : Nat} {c : Int} {cert : List (List Nat)} (hc : included k (2 ^ k * c) cert)
    {e : Int × Int} (he : e ∈ edges) (j : Nat) (f h : Int) :
    Shrinks (k + j) (2 ^ (k + j) * c) e f h := by
  have := included_sound hc he f (2 ^ (k + j) * h)
  have pos := two_pow_pos k
  rw [← Int.mul_assoc (norm _ _)] at this
  have := slack (Int.mul_nonneg (norm_nonneg _ _) (Int.mul_nonneg (by omega) (by omega))) this j
  refine Int.le_of_mul_le_mul_left ?_ pos
  rw [show 2 * k + 1 + 2 * j = 2 * (k + j) + 1 by omega] at this
  generalize P ^ (2 * (k + j) + 1) = p, Q ^ (2 * (k + j) + 1) = q, norm f _ = N at this ⊢
  rw [Int.pow_add] at this ⊢
  generalize (2 : Int) ^ k = K, (2 : Int) ^ j = J at this ⊢
  grind

/-- The condition is linear in `t`, so its two ends are enough. -/
theorem shrinks_between {k : Nat} {lo t hi : Int} {e : Int × Int} {f h : Int} (h0 : lo ≤ t)
    (h1 : t ≤ hi) (hlo : Shrinks k lo e f h) (hhi : Shrinks k hi e f h) : Shrinks k t e f h := by
  have mono {t' : Int} (ht : t * (e.2 * h) ≤ t' * (e.2 * h)) (hs : Shrinks k t' e f h) :
      Shrinks k t e f h :=
    Int.le_trans (Int.mul_le_mul_of_nonneg_right (by grind) (Int.le_of_lt (Q_pow_pos _))) hs
  rcases Int.le_total 0 (e.2 * h) with sign | sign
  · exact mono (Int.mul_le_mul_of_nonneg_right h1 sign) hhi
  · exact mono (Int.mul_le_mul_of_nonpos_right h0 sign) hlo

theorem norm_round {k : Nat} {t f h g' : Int} (h0 : 1 ≤ t) (h1 : t ≤ 2 * 2 ^ k - 1)
    (hg : 2 * 2 ^ k * g' = t * h - f) :
    norm h g' * Q ^ (2 * k + 1) ≤ norm f (2 ^ k * h) * P ^ (2 * k + 1) := by
  refine norm_mul_le (Q_pow_pos _)
    (Int.mul_nonneg (norm_nonneg _ _) (Int.le_of_lt (P_pow_pos _))) fun e he => ?_
  have key : Shrinks k t e f h := by
    rcases Nat.lt_or_ge k tail with hk | hk
    · exact shrinks_between h0 h1 (shrinks_short (short_included k hk).1 he f h)
        (shrinks_short (short_included k hk).2 he f h)
    · obtain ⟨j, rfl⟩ := Nat.exists_eq_add_of_le hk
      exact shrinks_between (by omega) (by omega) (shrinks_long long_included.1 he j f h)
        (shrinks_long long_included.2 he j f h)
  rw [Shrinks, ← hg] at key
  refine Int.le_of_mul_le_mul_left ?_ (show (0 : Int) < 2 * 2 ^ k by omega)
  clear hg h0 h1
  generalize P ^ (2 * k + 1) = p, Q ^ (2 * k + 1) = q, (2 : Int) ^ k = K at *
  grind

/-! ## Lattice points -/

/-- In the quadrant with signs `σ, τ`, some edge is large at `(x, 2^k)` and does not decrease as
the second coordinate moves outwards; if `wide`, the same holds for the first coordinate. -/
abbrev Separated (k : Nat) (σ τ x : Int) (wide : Bool) : Prop :=
  ∃ e ∈ edges, (wide → 0 ≤ e.1 * σ) ∧ 0 ≤ e.2 * τ ∧
    unit * Q ^ (2 * k) ≤ (e.1 * σ * x + e.2 * τ * 2 ^ k) * P ^ (2 * k)

theorem separated : ∀ σ ∈ [1, -1], ∀ τ ∈ [1, -1], Separated tail σ τ 0 true ∧
    ∀ k < tail, Separated k σ τ 1 false ∧ Separated k σ τ 3 true := by
  decide +kernel

theorem Separated.long {k : Nat} {σ τ : Int} (h : Separated k σ τ 0 true) (j : Nat) :
    Separated (k + j) σ τ 0 true := by
  obtain ⟨e, he, h1, h2, h3⟩ := h
  refine ⟨e, he, h1, h2, ?_⟩
  rw [Int.mul_zero, Int.zero_add] at h3 ⊢
  rw [Nat.mul_add, Int.pow_add 2, ← Int.mul_assoc]
  exact slack (Int.mul_nonneg h2 (Int.le_of_lt (two_pow_pos k))) h3 j

theorem Separated.bound {k : Nat} {σ τ x a b : Int} {wide : Bool} (h : Separated k σ τ x wide)
    (ha : a = x ∨ wide ∧ x ≤ a) (hb : 1 ≤ b) :
    unit * Q ^ (2 * k) ≤ norm (σ * a) (2 ^ k * (τ * b)) * P ^ (2 * k) := by
  obtain ⟨e, he, h1, h2, h3⟩ := h
  refine Int.le_trans h3 (Int.mul_le_mul_of_nonneg_right
    (Int.le_trans ?_ (le_norm he _ _)) (Int.le_of_lt (P_pow_pos _)))
  have first : e.1 * σ * x ≤ e.1 * σ * a := by
    rcases ha with rfl | ⟨w, ha⟩
    · exact Int.le_refl _
    · exact Int.mul_le_mul_of_nonneg_left ha (h1 w)
  have second := Int.mul_le_mul_of_nonneg_left hb (Int.mul_nonneg h2 (Int.le_of_lt (two_pow_pos k)))
  clear h3 ha
  grind

theorem norm_lattice (k : Nat) {f h : Int} (hf : f % 2 = 1) (hh : h % 2 = 1) :
    unit * Q ^ (2 * k) ≤ norm f (2 ^ k * h) * P ^ (2 * k) := by
  have polar {z : Int} (hz : z % 2 = 1) : ∃ σ ∈ [1, -1], ∃ a : Int, (a = 1 ∨ 3 ≤ a) ∧ z = σ * a := by
    rcases Int.le_total 0 z with _ | _
    · exact ⟨1, by simp, z, by omega, by omega⟩
    · exact ⟨-1, by simp, -z, by omega, by omega⟩
  obtain ⟨σ, hσ, a, ha, rfl⟩ := polar hf
  obtain ⟨τ, hτ, b, hb, rfl⟩ := polar hh
  obtain ⟨long, short⟩ := separated σ hσ τ hτ
  rcases Nat.lt_or_ge k tail with hk | hk
  · rcases ha with ha | ha
    · exact (short k hk).1.bound (.inl ha) (by omega)
    · exact (short k hk).2.bound (.inr ⟨rfl, ha⟩) (by omega)
  · obtain ⟨j, rfl⟩ := Nat.exists_eq_add_of_le hk
    exact (long.long j).bound (.inr ⟨rfl, by omega⟩) (by omega)

end Limbsmith.Divsteps.Polygon
