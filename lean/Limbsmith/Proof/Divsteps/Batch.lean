import Limbsmith.Proof.Divsteps.Update
/-! What `Divsteps.batch` computes: three packs, with the product of their matrices. -/
namespace Limbsmith.Divsteps
variable {w k m : Nat} {s : State} {f g : Int} {M : Matrix}

/-- The low `m` bits of `f` and `g` are those of `s`. -/
private def Agrees (m : Nat) (f g : Int) (s : State) : Prop := f % 2 ^ m = s.f % 2 ^ m ∧ g % 2 ^ m = s.g % 2 ^ m

private def Matrix.words (w : Nat) (M : Matrix) : List Int := M.entries.map (· % 2 ^ w)

private theorem emod_of_le {a b : Int} (le : k ≤ m) (h : a % 2 ^ m = b % 2 ^ m) : a % 2 ^ k = b % 2 ^ k := by
  rw [← Int.emod_emod_of_dvd a (two_pow_dvd le), h, Int.emod_emod_of_dvd b (two_pow_dvd le)]

private theorem row_congr {u v f g f' g' n : Int} (hf : f % n = f' % n) (hg : g % n = g' % n) :
    (u * f + v * g) % n = (u * f' + v * g') % n := by
  rw [Int.add_emod, Int.mul_emod u, Int.mul_emod v, hf, hg, ← Int.mul_emod, ← Int.mul_emod, ← Int.add_emod]

private theorem row_words (u v f g n : Int) : (u % n * f + v % n * g) % n = (u * f + v * g) % n := by
  rw [Int.add_emod, emod_mul_emod, emod_mul_emod, ← Int.add_emod]

private theorem product_words (u v f g n : Int) : (u % n * (f % n) + v % n * (g % n)) % n = (u * f + v * g) % n := by
  rw [row_words, row_congr (Int.emod_emod ..) (Int.emod_emod ..)]

/-- Dividing a word by `2^k` loses `k` of its good bits. -/
private theorem shifted_agrees {sum a : Int} (room : k + m ≤ w) (h : sum % 2 ^ (k + m) = 2 ^ k * a % 2 ^ (k + m)) :
    sum % 2 ^ w / 2 ^ k % 2 ^ w % 2 ^ m = a % 2 ^ m := by
  rw [← Int.emod_emod_of_dvd sum (two_pow_dvd room), Int.emod_eq_emod_iff_emod_sub_eq_zero] at h
  obtain ⟨c, hc⟩ := Int.dvd_of_emod_eq_zero h
  have : sum % 2 ^ w = 2 ^ k * (a + 2 ^ m * c) := by rw [Int.mul_add, ← Int.mul_assoc, ← Int.pow_add]; omega
  rw [Int.emod_emod_of_dvd _ (two_pow_dvd (by omega)), this, Int.mul_ediv_cancel_left _ (Int.ne_of_gt (two_pow_pos k)),
    Int.add_mul_emod_self_left]

/-- The stages that all packs share. -/
private theorem run_front (fits : PackFits w k k) (lasts : s.Lasts w k) (low : Agrees k f g s) :
    ([word 0 :: pack k k (word 1) (word 2) ++ keep 1 6] ++ List.replicate k (stepStage w 6) ++
      [word 0 :: unpack w k k 0 (word 1) (word 2) ++ keep 3 6]).foldl (Stage.run w) (s.z w :: f :: g :: M.words w) =
      (steps k s).z w :: (matrix k s).words w ++ f :: g :: M.words w := by
  have start : Stage.run w (s.z w :: f :: g :: M.words w) (word 0 :: pack k k (word 1) (word 2) ++ keep 1 6) =
      (s.packed k k).words w ++ f :: g :: M.words w := by
    rw [Stage.run_append, run_word, run_pack (s := s) fits.1 (by exact low.1) (by exact low.2),
      run_keep (Nat.le_refl 7)]
    rfl
  have run := run_stepStages (others := f :: g :: M.words w) (lasts.packed (k := k) fits.1) packed_bounded fits.bound_lt
  rw [List.foldl_append, List.foldl_append, List.foldl_cons, List.foldl_nil, List.foldl_cons, List.foldl_nil, start]
  refine (congrArg (Stage.run w · _) run).trans ?_
  rw [Stage.run_append, run_word, run_unpack fits lasts.2.1 rfl rfl, run_keep (Nat.le_refl 9)]
  simp [State.words, State.z, (packed_matrix (Nat.le_refl k)).2, Matrix.words, Matrix.entries]

private theorem run_inner (fits : PackFits w k k) (lasts : s.Lasts w k) (room : k + m ≤ w)
    (low : Agrees (k + m) f g s) : ∃ f' g', Agrees m f' g' (steps k s) ∧
      (packStages w k none).foldl (Stage.run w) (s.z w :: f :: g :: M.words w) =
        (steps k s).z w :: f' :: g' :: ((matrix k s).mul M).words w := by
  obtain ⟨exactF, exactG⟩ := steps_matrix k lasts.2.1
  refine ⟨_, _, ⟨shifted_agrees room (exactF ▸ row_congr low.1 low.2),
    shifted_agrees room (exactG ▸ row_congr low.1 low.2)⟩, ?_⟩
  simp only [packStages]
  rw [List.foldl_append, run_front fits lasts (low.imp (emod_of_le (by omega)) (emod_of_le (by omega)))]
  simp only [Matrix.words, Matrix.entries, Matrix.mul, List.map, List.cons_append, List.nil_append, List.foldl, keep,
    List.range', run_word, Stage.run_var, Stage.run_add, Stage.run_div, Stage.run_nil, Expr.high, Expr.eval_add,
    Expr.eval_mul, eval_word, List.getD_cons_zero, List.getD_cons_succ, Int.natCast_pow, Int.cast_ofNat_Int]
  simp only [product_words]
  simp only [row_words]

private theorem run_last {n : Nat} (fits : PackFits w k k) (lasts : s.Lasts w k) (low : Agrees k f g s) :
    (packStages w k (some (power n))).foldl (Stage.run w) (s.z w :: f :: g :: M.words w) =
      (steps k s).z w :: ((matrix k s).mul M).entries.map fun entry => (entry + 2 ^ n) % 2 ^ w := by
  simp only [packStages]
  rw [List.foldl_append, run_front fits lasts low]
  simp only [Matrix.words, Matrix.entries, Matrix.mul, List.map, List.cons_append, List.nil_append, List.foldl,
    run_word, Stage.run_add, Stage.run_nil, Expr.eval_add, Expr.eval_mul, eval_word, eval_power, List.getD_cons_zero,
    List.getD_cons_succ]
  simp only [Int.add_emod _ (2 ^ n), product_words]

/-- A batch gives the new `z` and the matrix of its steps, from `z` and the first words of `f` and `g`. -/
theorem run_batch {a b c : Nat} {x : Values} (fitsA : PackFits w a a) (fitsB : PackFits w b b) (fitsC : PackFits w c c)
    (lasts : s.Lasts w (a + b + c)) (hz : (x 1).getD 0 0 = s.z w) (hf : (x 2).getD 0 0 % 2 ^ w = s.f % 2 ^ w)
    (hg : (x 3).getD 0 0 % 2 ^ w = s.g % 2 ^ w) :
    (batch w a b c).run x = (steps (a + b + c) s).z w :: biasedMatrix (a + b + c) s := by
  have room : a + (b + c) + 2 ≤ w := by unfold PackFits at *; omega
  have start {f g : Int} :
      Stage.run w [s.z w, f, g] (keep 0 3 ++ [1, 0, 0, 1]) = s.z w :: f :: g :: (matrix 0 s).words w := by
    have := @two_pow_le 1 w (by omega)
    simp [keep, List.range', Matrix.words, Matrix.entries, matrix, Int.emod_eq_of_lt (a := 1) (b := 2 ^ w) (by decide)
      (by omega)]
  have later : (steps a s).Lasts w (b + c) := (Nat.add_assoc .. ▸ lasts).steps
  obtain ⟨_, _, low, first⟩ := run_inner (m := b + c) (M := matrix 0 s) fitsA (lasts.mono (by omega)) (by omega)
    ⟨emod_of_le (by omega) hf, emod_of_le (by omega) hg⟩
  obtain ⟨_, _, low, second⟩ := run_inner (M := (matrix a s).mul (matrix 0 s)) fitsB (later.mono (by omega))
    (by omega) low
  simp only [WordProgram.run, batch, List.map, List.foldl_append, List.foldl_cons, List.foldl_nil, hz, start, first,
    second, run_last fitsC later.steps low]
  have one : (matrix a s).mul (matrix 0 s) = matrix a s := by simp [matrix, Matrix.mul]
  rw [one, ← matrix_add, ← steps_add a, ← matrix_add, ← steps_add, biasedMatrix_words (by omega)]

/-- The same, in terms of the helper's contract. -/
theorem divsteps_exact {F : Layout} {count a b c : Nat} {x y : Values} {r : Int}
    (post : ((Helper.divsteps count a b c).contract F).post x y r)
    (fits : ∀ k ∈ [a, b, c], PackFits F.wordBits k k) (lasts : s.Lasts F.wordBits (a + b + c))
    (hz : (x 1).getD 0 0 = s.z F.wordBits) (hf : Encodes F.wordBits count (x 2) s.f)
    (hg : Encodes F.wordBits count (x 3) s.g) (length : (y 0).length = 4) :
    y 0 = biasedMatrix (a + b + c) s ∧ (y 1).getD 0 0 = (steps (a + b + c) s).z F.wordBits := by
  simp only [Helper.contract, WordProgram.contract,
    run_batch (fits a (by simp)) (fits b (by simp)) (fits c (by simp)) lasts hz hf.low hg.low] at post
  refine ⟨List.ext_getElem length fun j _ (lt : j < 4) => ?_, post 1 Nat.one_lt_two 0 Nat.one_pos⟩
  rw [List.getElem_eq_getD 0, post 0 Nat.two_pos j lt]
  match j with
  | 0 | 1 | 2 | 3 => rfl

end Limbsmith.Divsteps
