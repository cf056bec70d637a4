import Limbsmith.Check.Symbolic
import Limbsmith.Proof.Symbol
/-! Symbolic evaluation agrees with concrete evaluation, also on values that are known in part. -/
namespace Limbsmith
variable {w : World} {k : Known} {g : Graph} {a b : Symbol} {x y : Int} {given : Prop}

namespace Symbol

theorem Holds.whole (h : a.Holds w x) : a.whole.Holds w x := by
  cases a
  case partly => exact h.1
  all_goals exact h

theorem Holds.beside (h : a.Holds w x) : (a.beside b).Holds w x := by
  unfold Symbol.beside
  split
  next found _ => exact found ▸ h.whole
  exact h

theorem exists_low (w : World) (a : Symbol) (x : Int) : ∃ u, a.Holds w x → a.low.Holds w u ∧ (a.modulus : Int) ∣ x - u := by
  by_cases h : a.Holds w x
  · cases a
    case partly => exact h.2.imp fun _ h _ => h
    all_goals exact ⟨x, fun _ => ⟨h, by simp⟩⟩
  · exact ⟨0, (absurd · h)⟩

theorem toNode_sound {n : Nat} {g' : Graph} (h : a.toNode g = some (n, g')) (m : g'.Models w.ν) :
    g.Models w.ν ∧ ∀ x, a.Holds w x → x = w.ν n := by
  unfold toNode at h
  split at h <;> cases h
  next found =>
    have ⟨value, m⟩ := Graph.models_push.1 m
    exact ⟨m, fun x hx => (found ▸ hx.whole : (const _).Holds w x).trans value.symm⟩
  next found => exact ⟨m, fun x hx => (found ▸ hx.whole : (node _).Holds w x)⟩

theorem attach_yields {modulus : Nat} {whole : Symbol × Graph} {low : Graph → Symbol × Graph} {u : Int}
    (hw : Yields w k g whole given x) (hl : Yields w k whole.2 (low whole.2) given u)
    (congruent : given → (modulus : Int) ∣ x - u) : Yields w k g (attach modulus whole low) given x := by
  simp only [attach]
  refine iteInduction (motive := (Yields w k g · given x)) (fun _ m => ?_) fun _ => hw
  obtain ⟨m, hl⟩ := hl m
  exact (hw m).imp id fun hw hk hg => ⟨hw hk hg, u, hl hk hg, congruent hg⟩

/-- An operation on wholes and on low parts, which respects congruences modulo the gcd. -/
theorem both_yields {op : Symbol → Symbol → Graph → Symbol × Graph} (f : Int → Int → Int)
    (sound : ∀ {a b g x y}, Yields w k g (op a b g) (a.Holds w x ∧ b.Holds w y) (f x y))
    (respects : ∀ {u v}, (a.modulus.gcd b.modulus : Int) ∣ x - u → (a.modulus.gcd b.modulus : Int) ∣ y - v →
      (a.modulus.gcd b.modulus : Int) ∣ f x y - f u v) :
    Yields w k g (attach (a.modulus.gcd b.modulus) (op a.whole b.whole g) (op a.low b.low))
      (a.Holds w x ∧ b.Holds w y) (f x y) := by
  obtain ⟨u, hu⟩ := a.exists_low w x
  obtain ⟨v, hv⟩ := b.exists_low w y
  refine attach_yields (u := f u v) (sound.weaken fun h => ⟨h.1.whole, h.2.whole⟩)
    (sound.weaken fun h => ⟨(hu h.1).1, (hv h.2).1⟩) fun h => respects ?_ ?_
  · exact Int.dvd_trans (Int.natCast_dvd_natCast.2 (Nat.gcd_dvd_left ..)) (hu h.1).2
  · exact Int.dvd_trans (Int.natCast_dvd_natCast.2 (Nat.gcd_dvd_right ..)) (hv h.2).2

theorem piecewise_yields {op : Symbol → Symbol → Graph → Symbol × Graph} (f : Int → Int → Int)
    (sound : ∀ {a b g x y}, Yields w k g (op a b g) (a.Holds w x ∧ b.Holds w y) (f x y))
    (respects : ∀ x y m : Int, f x y % m = f (x % m) (y % m) % m) :
    Yields w k g (piecewise op a b g) (a.Holds w x ∧ b.Holds w y) (f x y) := by
  unfold piecewise
  split; · exact sound
  refine (both_yields (a := a.beside b) (b := b.beside a) f sound fun hx hy => ?_).weaken fun h => ⟨h.1.beside, h.2.beside⟩
  rw [dvd_sub_iff] at *
  rw [respects, hx, hy, ← respects]

theorem add_yields : Yields w k g (add a b g) (a.Holds w x ∧ b.Holds w y) (x + y) :=
  piecewise_yields (· + ·) addWhole_yields Int.add_emod

theorem sub_yields : Yields w k g (sub k a b g) (a.Holds w x ∧ b.Holds w y) (x - y) :=
  piecewise_yields (· - ·) subWhole_yields Int.sub_emod

theorem mul_yields : Yields w k g (mul a b g) (a.Holds w x ∧ b.Holds w y) (x * y) := by
  have plain {b} : Yields w k g (piecewise mulWhole a b g) (a.Holds w x ∧ b.Holds w y) (x * y) :=
    piecewise_yields (· * ·) mulWhole_yields Int.mul_emod
  unfold mul
  split
  case h_2 => exact plain
  split
  case isFalse => exact plain
  split
  next m low d _ =>
    obtain ⟨u, hu⟩ := (partly m low (unknown d)).exists_low w x
    refine attach_yields (u := u * y) (.pure fun _ => trivial) (mulWhole_yields.weaken fun h => ⟨(hu h.1).1, h.2⟩)
      fun h => ?_
    rw [← Int.sub_mul, Int.natCast_mul, h.2]
    exact Int.mul_dvd_mul (hu h.1).2 (Int.natAbs_dvd.2 (Int.dvd_refl _))
  refine attach_yields (u := 0) (mulWhole_yields.weaken fun h => ⟨h.1.whole, h.2⟩) (.pure fun _ => rfl) fun h => ?_
  rw [Int.sub_zero, h.2]
  exact Int.natAbs_dvd.2 (Int.dvd_mul_left ..)

theorem div_yields {d : Nat} : Yields w k g (div k a d g) (a.Holds w x) (x / d) := by
  unfold div
  split; · exact .pure (by simp [*])
  split
  case h_2 => exact divWhole_yields
  next m low whole =>
  split
  case isFalse => exact divWhole_yields.weaken (·.1)
  next divides =>
  obtain ⟨u, hu⟩ := (partly m low whole).exists_low w x
  refine attach_yields (u := u / d) (divWhole_yields.weaken (·.1)) (divWhole_yields.weaken fun h => (hu h).1) fun h => ?_
  obtain ⟨⟨e, rfl⟩, less⟩ := divides
  have positive : 0 < d := Nat.pos_of_ne_zero (by rintro rfl; simp at less)
  obtain ⟨t, ht⟩ := (hu h).2
  rw [show x = u + d * (e * t) by simp only [modulus] at ht; grind, Int.add_mul_ediv_left _ _ (by omega),
    Nat.mul_div_cancel_left _ positive]
  exact ⟨t, by omega⟩

theorem mod_yields {d : Nat} : Yields w k g (mod k a d g) (a.Holds w x) (x % d) := by
  unfold mod
  split
  case h_2 => exact modWhole_yields
  next m low whole =>
  obtain ⟨u, hu⟩ := (partly m low whole).exists_low w x
  split
  next divides =>
    exact (modWhole_yields (x := u)).mono fun h =>
      ⟨(hu h).1, (dvd_sub_iff.1 (Int.dvd_trans (Int.natCast_dvd_natCast.2 divides) (hu h).2)).symm⟩
  refine attach_yields (u := u) (modWhole_yields.weaken (·.1)) (.pure fun h => (hu h).1) fun h => ?_
  rw [dvd_sub_iff, Int.emod_emod_of_dvd _ (Int.natCast_dvd_natCast.2 (Nat.gcd_dvd_right ..)), ← dvd_sub_iff]
  exact Int.dvd_trans (Int.natCast_dvd_natCast.2 (Nat.gcd_dvd_left ..)) (hu h).2

theorem andBits_yields : Yields w k g (andBits a b g) (a.Holds w x ∧ b.Holds w y) (wordAnd x y) := by
  simp only [andBits]
  split
  next power =>
    refine both_yields wordAnd andWhole_yields ?_
    obtain ⟨_, power, fits⟩ := power
    rw [power] at fits ⊢
    exact wordAnd_congr fits
  exact andWhole_yields.weaken fun h => ⟨h.1.whole, h.2.whole⟩

theorem andConst_yields {mask : Int} : Yields w k g (andConst k a mask g) (a.Holds w x) (wordAnd x mask) := by
  unfold andConst
  split; · exact .pure (by simp [*, Holds, wordAnd])
  split
  · have bits : Yields w k g (andBits a (const mask) g) (a.Holds w x) (wordAnd x mask) :=
      andBits_yields.weaken (⟨·, rfl⟩)
    dsimp only
    split
    next small =>
      have ⟨low, high⟩ := wordAnd_le x small.1
      exact (bits.andThen mod_yields).mono (⟨·, Int.emod_eq_of_lt low (by omega)⟩)
    exact bits
  next start length isRun =>
    simp only [runOfOnes, Option.ite_none_right_eq_some, Option.some.injEq, Prod.mk.injEq] at isRun
    obtain ⟨⟨shape, fits⟩, hs, hl⟩ := isRun
    rw [hl, hs] at shape
    rw [wordAnd_run shape fits]
    refine iteInduction (motive := (Yields w k g · _ _)) (fun top => ?_) fun _ => ?_
    · rw [run_to_top x top.2]
      exact (mod_yields.andThen₂ (mod_yields.weaken (·.2)) sub_yields).andThen mod_yields
    · exact ((mod_yields.andThen div_yields).andThen mod_yields).andThen (mul_yields.weaken (⟨·, rfl⟩))

theorem and_yields : Yields w k g (and k a b g) (a.Holds w x ∧ b.Holds w y) (wordAnd x y) := by
  unfold and
  split
  · exact .pure (by simp +contextual [Holds])
  · exact (andConst_yields (x := y)).mono fun ⟨hx, hy⟩ => ⟨hy, by rw [hx, wordAnd_comm]⟩
  · exact (andConst_yields (x := x)).mono fun ⟨hx, hy⟩ => ⟨hx, by rw [hy]⟩
  · exact andBits_yields

theorem apply_yields {f : Primitive} : Yields w k g (apply f a b g) (a.Holds w x ∧ b.Holds w y) (f.eval x y) := by
  refine .weaken (P := a.whole.Holds w x ∧ b.whole.Holds w y) ?_ fun h => ⟨h.1.whole, h.2.whole⟩
  unfold apply
  split
  next first second => exact .pure (by simp +contextual [first, second, Holds])
  exact binary_yields f.eval fun _ _ => rfl

end Symbol

theorem Expr.lift_yields {α : Type} {symbols : α → Symbol} (values : α → Int) (e : Expr α) :
    Yields w k g (e.lift k symbols g) (∀ x, (symbols x).Holds w (values x)) (e.eval values) := by
  induction e generalizing g with
  | const => exact .pure fun _ => rfl
  | var x => exact .pure (· x)
  | add _ _ a b => exact a.andThen₂ (b.weaken (·.1)) Symbol.add_yields
  | sub _ _ a b => exact a.andThen₂ (b.weaken (·.1)) Symbol.sub_yields
  | mul _ _ a b => exact a.andThen₂ (b.weaken (·.1)) Symbol.mul_yields
  | and _ _ a b => exact a.andThen₂ (b.weaken (·.1)) Symbol.and_yields
  | apply _ _ _ a b => exact a.andThen₂ (b.weaken (·.1)) Symbol.apply_yields
  | div _ _ a => exact a.andThen Symbol.div_yields
  | mod _ _ a => exact a.andThen Symbol.mod_yields

theorem Expr.liftChoice_yields {symbols : Loc → Symbol} (values : Loc → Int) (e : Expr Loc) :
    Yields w k g (e.liftChoice k symbols g) (∀ x, (symbols x).Holds w (values x)) (e.eval values) := by
  unfold liftChoice
  split
  case h_2 => exact lift_yields _ _
  next ifClear cond ifSet again =>
  dsimp only
  split
  case isFalse => exact lift_yields _ _
  next chosen =>
  intro m
  obtain ⟨m, picked⟩ := ifSet.lift_yields values m
  refine (cond.lift_yields values m).imp id fun one hk h => ?_
  have one : cond.eval values = 1 := (Symbol.is_iff.1 chosen.1 ▸ one hk h : (Symbol.const 1).Holds w _)
  rw [show (ifClear.add (cond.mul (ifSet.sub again))).eval values = ifSet.eval values by
    simp only [eval, one, chosen.2]; omega]
  exact picked hk h

end Limbsmith
