import Limbsmith.Check.Routines.Chain
import Limbsmith.Proof.Routines.Elements
/-! An accepted chain computes its power. -/
namespace Limbsmith.Routine
variable {F : Layout} {n e : Nat} {a : Int} {known : Exponents} {s : Store}

private def chainSlot (i : Nat) : Slot := (chainPlace i).slot 1 0

private def HoldsPowers (F : Layout) (a : Int) (known : Exponents) (s : Store) : Prop :=
  ∀ i k, known i = some k → F.Holds (s (chainSlot i)) (a ^ k)

private theorem HoldsPowers.write (h : HoldsPowers F a known s) {dst k : Nat} {cells : List Int} {junk : Store}
    (holds : F.Holds cells (a ^ k)) : HoldsPowers F a (known.set dst k) (s.write junk (chainSlot dst) cells) := by
  intro i l
  have := h i l
  rcases dst with _ | _ | dst <;> rcases i with _ | _ | i <;>
    routine_simp [chainSlot, chainPlace, Exponents.set] at this ⊢ <;> grind

private theorem link_runs (h : HoldsPowers F a known s) {link : Link} {k : Nat} (hk : link.exponent known = some k) :
    Runs F n 1 0 link.code (HoldsPowers F a (known.set link.dst k)) s := by
  cases link <;> simp only [Link.exponent, Option.bind_eq_some_iff, Option.map_eq_some_iff] at hk
  case one => cases hk; exact .one fun w => .done (h.write (by simpa using w.holds))
  case mul =>
    obtain ⟨k, hk, l, hl, rfl⟩ := hk
    exact .mul (fun w => .done (h.write ((Int.pow_add a k l).symm ▸ w.holds))) (h _ _ hk) (h _ _ hl)
  case square dst src times =>
    obtain ⟨k, hk, rfl⟩ := hk
    have place : chainPlace dst = ⟨(chainSlot dst).1, .fixed (chainSlot dst).2⟩ := by rcases dst with _ | _ | _ <;> rfl
    rw [← List.append_nil (Link.code _), Link.code, place]
    exact .squarings (fun _ _ holds => .done (h.write (Int.pow_mul .. ▸ holds))) (h _ _ hk)

private theorem links_run {links : List Link} (accepted : checkLinks e known links = .ok ())
    (h : HoldsPowers F a known s) :
    Runs F n 1 0 (links.flatMap Link.code) (fun s => F.Holds (s (.output 0, 0)) (a ^ e)) s := by
  fun_induction checkLinks e known links generalizing s <;> try contradiction
  next last => exact .done (h 1 e last)
  next exponent ih => exact .append ((link_runs h exponent).mono fun _ => ih accepted)

theorem powerByChain_correct {links : List Link} (accepted : checkChain e links = .ok ()) :
    (powerByChain links).Correct F n ((Function.fixedPower e).contract F n) := by
  refine ⟨⟨by routine_simp [powerByChain, Nat.one_mul], rfl⟩, fun s _ valid => ?_⟩
  routine_simp [powerByChain] at valid ⊢
  unfold checkChain at accepted
  split at accepted
  · contradiction
  refine links_run accepted fun i k known => ?_
  obtain ⟨rfl, rfl⟩ : i = 0 ∧ 1 = k := by simpa using known
  exact (Int.pow_one _).symm ▸ valid.holds

end Limbsmith.Routine
