import Limbsmith.Check.Crypto.Programs.Weierstrass
import Limbsmith.Proof.Crypto.Program.Rules
import Limbsmith.Proof.Crypto.Weierstrass.Formulas
import Limbsmith.Theory.Curves.Multiples
import Limbsmith.Theory.Residue
/-! What each call of a formula makes of the points in its arguments. -/
namespace Limbsmith.Crypto.Program.Weierstrass
open Lean.Grind Limbsmith.Weierstrass Shipped Curve Formula.Family
attribute [local instance] Ring.intCast

/-- The callee takes these arguments, and its outputs then meet `G`. -/
def Gives (callee : Callee Goal) (x : Values) (G : Values → Prop) : Prop :=
  ∀ numbers, ((interface callee).contract numbers).pre x ∧ ∀ y r, ((interface callee).contract numbers).post x y r → G y

/-- The same for one output. -/
def Writes (callee : Callee Goal) (x : Values) (G : List Int → Prop) : Prop := Gives callee x fun y => G (y 0)

theorem Gives.mono {callee : Callee Goal} {x : Values} {G H : Values → Prop} (h : Gives callee x G) (weaker : ∀ y, G y → H y) :
    Gives callee x H := fun numbers => ⟨(h numbers).1, fun y r post => weaker y ((h numbers).2 y r post)⟩

def IsFlag (b : Bool) (cells : List Int) : Prop := cells = [if b then 1 else 0]

theorem IsFlag.low {b : Bool} {cells : List Int} (h : IsFlag b cells) : IsFlag b (cells.map (· % 2 ^ 32)) := by
  subst h; cases b <;> rfl

section
variable {K : Type} [Field K] {F : Layout} {x : Values} {first : Nat} {kinds : List Formula.Kind} {xs ins outs : List K}

/-- The cells are coordinates that meet `R`. -/
def Shows (F : Layout) (R : List K → Prop) (cells : List Int) : Prop := ∃ p, Stands F cells p ∧ R p

/-- The arguments from some number on stand for these values. -/
private inductive Passed (F : Layout) (x : Values) : Nat → List Formula.Kind → List K → Prop
  | done {i} : Passed F x i [] []
  | point {i n kinds xs ys} : Stands F (x i) xs → xs.length = n → Passed F x (i + 1) kinds ys →
    Passed F x i (.elements n :: kinds) (xs ++ ys)
  | flag {i b} : IsFlag b (x i) → Passed F x i [.condition] [if b then 1 else 0]

private def sources (kinds : List Formula.Kind) (first : Nat) : List Formula.Source :=
  (kinds.zipIdx first).flatMap fun
    | (.elements count, param) => (List.range count).map fun index => .element ⟨param, count, index⟩
    | (.condition, param) => [.condition param]

private theorem limbs_eq (slot : Formula.Slot) :
    Formula.Arrangement.limbs ⟨F, false⟩ 1 0 x slot = coordinate F (x slot.param) slot.index := by
  simp [Formula.Arrangement.limbs, Formula.Arrangement.cells, coordinate]

private theorem Passed.sources (h : Passed F x first kinds xs) :
    (∀ source ∈ sources kinds first, source.Valid (.scalar F) x) ∧
      ((sources kinds first).map (·.value (.scalar F) x 0)).map Int.cast = xs := by
  induction h with
  | done => exact ⟨nofun, rfl⟩
  | @flag i b h =>
    rw [show Weierstrass.sources [.condition] i = [.condition i] from rfl]
    cases b <;> simp [Formula.Source.Valid, Formula.Source.value, Formula.Storage.scalar, show x i = _ from h,
      Ring.intCast_zero, Ring.intCast_one]
  | @point i n kinds xs ys stands length _ ih =>
    subst length
    rw [show Weierstrass.sources (.elements xs.length :: kinds) i =
      (List.range xs.length).map (fun index => .element ⟨i, xs.length, index⟩) ++ Weierstrass.sources kinds (i + 1) from rfl]
    refine ⟨List.forall_mem_append.2 ⟨List.forall_mem_map.2 fun j mem lane below => ?_, ih.1⟩, ?_⟩
    · obtain rfl := Nat.lt_one_iff.1 below
      exact (limbs_eq ⟨i, xs.length, j⟩).symm ▸ (stands j (List.mem_range.1 mem)).1
    · rw [List.map_append, List.map_append, ih.2]
      refine congrArg (· ++ ys) (List.ext_getElem (by simp) fun j _ inside => ?_)
      simpa [Formula.Source.value, Formula.Storage.scalar, limbs_eq] using (stands j inside).2

variable {source : Source} {constants : List Int} (ring : IsIntegersModulo K F.prime)
include ring

private theorem formula_gives (yields : Yields source.bind (constants.map Int.cast) ins outs)
    (passed : Passed F x (source.bind (constants.map some)).outputs.length (source.bind (constants.map some)).inputs ins) :
    Gives (formula F source constants) x fun y => ∃ value : Nat → K,
      (source.bind (constants.map some)).outputs.flatten.map value = outs ∧
        ∀ t ∈ (source.bind (constants.map some)).targets, IsElement F (coordinate F (y t.1.param) t.1.index) (value t.2) := by
  have results (xs : List Int) (h : xs.map Int.cast = ins) := yields (constants.map (·, true)) xs (by rw [List.map_map]; rfl) h
  have none : (constants.map (·, true)).filter (!·.2) = [] := List.filter_eq_nil_iff.2 (List.forall_mem_map.2 fun _ _ => nofun)
  simp only [none, List.map_nil, List.append_nil, List.map_map, Function.comp_def, ↓reduceIte] at results
  change ∀ xs : List Int, _ → ((source.bind (constants.map some)).results xs).flatten.map _ = _ at results
  unfold formula
  generalize source.bind (constants.map some) = f at results passed
  have listed : sources f.inputs f.outputs.length = f.sources :=
    congrArg (List.flatMap · _) (funext fun ⟨kind, _⟩ => by cases kind <;> rfl)
  have ⟨valid, values⟩ := listed ▸ passed.sources
  refine fun _ => ⟨valid, fun y _ post => ⟨fun i => ((f.run (f.sources.map (·.value (.scalar F) x 0))).getD i 0 : Int), ?_, fun t mem => ?_⟩⟩
  · rw [← results _ values, Formula.results, ← List.map_flatten, List.map_map]; rfl
  · have holds : F.Holds (Formula.Arrangement.limbs ⟨F, false⟩ 1 0 y t.1) _ := post 0 Nat.one_pos t mem
    rw [limbs_eq] at holds
    exact ⟨holds.1, ring.cast_eq.2 (by rw [holds.2, Int.emod_emod])⟩

omit ring in
private theorem stands_three {cells : List Int} {X Y Z : K} (hX : IsElement F (coordinate F cells 0) X)
    (hY : IsElement F (coordinate F cells 1) Y) (hZ : IsElement F (coordinate F cells 2) Z) : Stands F cells [X, Y, Z]
  | 0, _ => hX
  | 1, _ => hY
  | 2, _ => hZ

private theorem formula_writes {R : List K → Prop} (yields : ∃ r, Yields source.bind (constants.map Int.cast) ins r ∧ R r)
    (passed : Passed F x 1 kinds xs) (inputs : (source.bind (constants.map some)).inputs = kinds := by rfl)
    (outputs : ∃ a b c, (source.bind (constants.map some)).outputs = [[a, b, c]] := by exact ⟨_, _, _, rfl⟩)
    (same : xs = ins := by simp only [List.append_assoc, List.append_nil]) : Writes (formula F source constants) x (Shows F R) := by
  obtain ⟨⟨r, yields, good⟩, a, b, c, outputs⟩ := And.intro yields outputs
  refine (formula_gives ring yields (by rw [outputs, inputs, ← same]; exact passed)).mono fun y ⟨value, all, each⟩ => ⟨r, ?_, good⟩
  rw [Formula.targets] at each
  rw [outputs] at all each
  exact all ▸ stands_three (each (⟨0, 3, 0⟩, a) (by simp)) (each (⟨0, 3, 1⟩, b) (by simp)) (each (⟨0, 3, 2⟩, c) (by simp))

end

variable {D : Domain} {F : Layout} {M : Model D} {P Q : Point M.K} {p q c : List Int} {b : Bool}

private theorem length_affine {l : List M.K} : P.Affine l → l.length = 2 | ⟨_, _, h, _⟩ => h ▸ rfl
private theorem length_jacobian {l : List M.K} : P.Jacobian l → l.length = 3 | ⟨_, _, _, h, _⟩ => h ▸ rfl
private theorem length_projective {l : List M.K} : P.Projective l → l.length = 3 | ⟨_, _, _, h, _⟩ => h ▸ rfl

theorem IsPoint.shows {E : Curve M.K} (h : IsPoint F E p) : Shows F (affineOf F M.K p).Affine p :=
  ⟨[_, _], fun | 0, _ => ⟨h.1, rfl⟩ | 1, _ => ⟨h.2.1, rfl⟩, _, _, rfl, rfl⟩

theorem isProjective_iff : IsProjective F p P ↔ Shows F P.Projective p :=
  ⟨fun ⟨X, Y, Z, stands, h⟩ => ⟨_, stands, X, Y, Z, rfl, h⟩, fun ⟨_, stands, X, Y, Z, same, h⟩ => ⟨X, Y, Z, same ▸ stands, h⟩⟩

namespace Suits
variable (suits : Suits D F)
include suits

theorem ring (M : Model D) : IsIntegersModulo M.K F.prime := suits.1 ▸ M.ring

theorem two (M : Model D) : (2 : M.K) ≠ 0 := M.ring.ofNat_ne_zero 2 (by decide) suits.2.1

theorem generates (on : (D.curve M.K).Contains P) (finite : P ≠ .infinity) : Generates (D.curve M.K) D.n P :=
  ⟨suits.two M, Field.zero_ne_one.symm, suits.2.2.1, suits.2.2.2.1, M.laws, on, finite⟩

theorem generator (M : Model D) : Generates (D.curve M.K) D.n (point M.K D.generator) := by
  refine suits.generates ?_ nofun
  have on := M.ring.cast_eq.2 suits.2.2.2.2.2.2
  simp only [Ring.intCast_add, Ring.intCast_mul, Ring.intCast_pow] at on
  simp only [Contains, point, Domain.curve, weierstrass, Semiring.one_mul, Semiring.zero_mul, Semiring.add_zero, on]

private theorem kind (M : Model D) (zero three : Source) :
    (D.a : M.K) = 0 ∧ (if D.a = 0 then zero else three) = zero ∨ (D.a : M.K) = -3 ∧ (if D.a = 0 then zero else three) = three := by
  obtain h | h := suits.2.2.2.2.1 <;> rw [h]
  · exact .inl ⟨Ring.intCast_zero, rfl⟩
  · exact .inr ⟨(Ring.intCast_neg 3).trans (congrArg _ (Ring.intCast_ofNat 3)), rfl⟩

theorem lift : Shows F P.Affine p → Writes (formula F Points.lift) (valuesOf [[], p]) (Shows F P.Jacobian)
  | ⟨_, stands, h⟩ => formula_writes (suits.ring M) (constants := []) (lift_yields h) (.point stands (length_affine h) .done)

theorem rescale {Z : M.K} (finite : Q ≠ .infinity) : Shows F P.Affine p → Shows F (Q.JacobianAt Z) q →
    Writes (formula F Points.rescale) (valuesOf [[], p, q]) (Shows F (P.JacobianAt Z))
  | ⟨_, first, hP⟩, ⟨_, second, hQ⟩ => formula_writes (suits.ring M) (constants := []) (rescale_yields hP hQ finite)
    (.point first (length_affine hP) (.point second (length_jacobian ⟨Z, hQ⟩) .done))

theorem projective (flag : IsFlag b c) : Shows F P.Jacobian p → Writes (formula F Points.projective) (valuesOf [[], p, c])
    (Shows F fun r => (P ≠ .infinity → (P.signed b).Projective r) ∧ ∃ X Y Z : M.K, r = [X, Y, Z] ∧ (P = .infinity → Z = 0))
  | ⟨_, stands, h⟩ => formula_writes (suits.ring M) (constants := []) (projective_yields h b)
    (.point stands (length_jacobian h) (.flag flag)) (same := rfl)

theorem correction (flag : IsFlag b c) : Shows F P.Affine p →
    Writes (formula F Points.correction) (valuesOf [[], p, c]) (Shows F (if b then .infinity else P.neg).Projective)
  | ⟨_, stands, h⟩ => formula_writes (suits.ring M) (constants := []) (correction_yields h b)
    (.point stands (length_affine h) (.flag flag)) (same := rfl)

theorem image {x y : M.K} (flag : IsFlag b c) : Shows F (Point.affine x y).Jacobian p →
    Writes (formula F Points.image [beta]) (valuesOf [[], p, c]) (Shows F ((Point.affine (beta * x) y).signed b).Jacobian)
  | ⟨_, stands, h⟩ => formula_writes (suits.ring M) (constants := [beta]) (image_yields h b)
    (.point stands (length_jacobian h) (.flag flag)) (same := rfl)

theorem third {X Y Z : M.K} (stands : Stands F p [X, Y, Z]) :
    Writes (formula F Points.third) (valuesOf [[], p]) fun z => IsElement F (coordinate F z 0) Z :=
  (formula_gives (suits.ring M) (constants := []) (x := valuesOf [[], p]) (third_yields X Y Z)
    (Passed.point (F := F) (x := valuesOf [[], p]) (i := 1) (xs := [X, Y, Z]) stands rfl .done)).mono
    fun _ ⟨_, all, each⟩ => (List.cons.inj all).1 ▸ each (⟨0, 1, 0⟩, _) (List.mem_singleton_self _)

variable (onP : (D.curve M.K).Contains P)
include onP

theorem double : Shows F P.Jacobian p → Writes (double D F) (valuesOf [[], p]) (Shows F ((D.curve M.K).add P P).Jacobian)
  | ⟨_, stands, h⟩ => formula_writes (suits.ring M) (constants := []) (double_yields (suits.two M) onP (suits.kind M _ _) h)
    (.point stands (length_jacobian h) .done) (by split <;> rfl) (by split <;> exact ⟨_, _, _, rfl⟩)

variable (onQ : (D.curve M.K).Contains Q)
include onQ

theorem add (flag : IsFlag b c) : Shows F P.Jacobian p → Shows F Q.Jacobian q →
    Writes (formula F Points.add) (valuesOf [[], p, q, c]) (Shows F ((D.curve M.K).incomplete P (Q.signed b)).Jacobian)
  | ⟨_, first, hP⟩, ⟨_, second, hQ⟩ => formula_writes (suits.ring M) (constants := []) (add_yields (suits.two M) onP onQ hP hQ b)
    (.point first (length_jacobian hP) (.point second (length_jacobian hQ) (.flag flag)))

theorem addAffine (flag : IsFlag b c) : Shows F P.Jacobian p → Shows F Q.Affine q →
    Writes (formula F Points.addAffine) (valuesOf [[], p, q, c]) (Shows F ((D.curve M.K).incomplete P (Q.signed b)).Jacobian)
  | ⟨_, first, hP⟩, ⟨_, second, hQ⟩ => formula_writes (suits.ring M) (constants := [])
    (addAffine_yields (suits.two M) onP onQ hP hQ b)
    (.point first (length_jacobian hP) (.point second (length_affine hQ) (.flag flag)))

theorem addComplete : Shows F P.Projective p → Shows F Q.Projective q →
    Writes (addComplete D F) (valuesOf [[], p, q]) (Shows F ((D.curve M.K).add P Q).Projective)
  | ⟨_, first, hP⟩, ⟨_, second, hQ⟩ => by
    have smooth := mt M.ring.cast_eq_zero.1 suits.2.2.2.2.2.1
    simp only [Ring.intCast_add, Ring.intCast_mul, Ring.intCast_pow] at smooth
    rw [show ((4 : Int) : M.K) = 4 from Ring.intCast_ofNat 4, show ((27 : Int) : M.K) = 27 from Ring.intCast_ofNat 27] at smooth
    exact formula_writes (suits.ring M) (constants := [D.b])
      (addComplete_yields (suits.two M) onP onQ (suits.kind M _ _) ⟨suits.two M, smooth⟩
        (fun _ => (suits.generator M).not_hasOrderTwo) hP hQ)
      (.point first (length_projective hP) (.point second (length_projective hQ) .done))
      (by split <;> rfl) (by split <;> exact ⟨_, _, _, rfl⟩)

theorem addSameZ {Z : M.K} (finite : (D.curve M.K).incomplete P Q ≠ .infinity) :
    Shows F (P.JacobianAt Z) p → Shows F (Q.JacobianAt Z) q → Gives (formula F Points.addSameZ) (valuesOf [[], [], p, q])
      fun y => ∃ Z, Shows F (((D.curve M.K).incomplete P Q).JacobianAt Z) (y 0) ∧ Shows F (P.JacobianAt Z) (y 1)
  | ⟨_, first, hP⟩, ⟨_, second, hQ⟩ => by
    obtain ⟨_, _, Z', yields, ⟨X, Y, rfl, sum⟩, V, T, rfl, again⟩ := addSameZ_yields (suits.two M) onP onQ hP hQ finite
    have passed := Passed.point (x := valuesOf [[], [], p, q]) (i := 2) first (length_jacobian ⟨Z, hP⟩)
      (.point second (length_jacobian ⟨Z, hQ⟩) .done)
    rw [List.append_nil] at passed
    refine (formula_gives (suits.ring M) (constants := []) yields passed).mono fun y ⟨value, all, each⟩ => ?_
    obtain ⟨a, b, c, d, e, f, outputs⟩ : ∃ a b c d e f, (Points.addSameZ.bind ([].map some)).outputs = [[a, b, c], [d, e, f]] :=
      ⟨_, _, _, _, _, _, rfl⟩
    rw [Formula.targets] at each
    rw [outputs] at all each
    obtain ⟨left, right⟩ := List.append_inj (s₁ := [value a, value b, value c]) (t₁ := [value d, value e, value f]) all rfl
    exact ⟨Z', ⟨_, left ▸ stands_three (each (⟨0, 3, 0⟩, a) (by simp)) (each (⟨0, 3, 1⟩, b) (by simp)) (each (⟨0, 3, 2⟩, c) (by simp)),
        X, Y, rfl, sum⟩,
      _, right ▸ stands_three (each (⟨1, 3, 0⟩, d) (by simp)) (each (⟨1, 3, 1⟩, e) (by simp)) (each (⟨1, 3, 2⟩, f) (by simp)),
        V, T, rfl, again⟩

end Suits

/-! ## A rule for calls with one output -/

/-- Only this array has changed. -/
def Wrote (name : String) (s t : Store) : Prop := ∀ other, other ≠ name → t other = s other

theorem Wrote.get {name : String} {s t : Store} (h : Wrote name s t) (other : String) (differs : other ≠ name := by simp) :
    t other = s other := h other differs

theorem writes {program : Program (Callee Goal)} {c v : Names} {s : Store} {Q : Names → Store → Prop} {rest : Block}
    {callee : Callee Goal} {name : String} {width size : Nat} {length : Public} {access : Access} {inputs : List Arg}
    {G : List Int → Prop} (h : Writes callee (valuesOf ([] :: inputs.map (·.before ⟨[], c, v⟩ s))) G)
    (next : ∀ t, Wrote name s t → G (t name 0) → (t name 0).length = size → Runs program [] c rest Q v t)
    (placed : let call : Invocation := ⟨⟨[], c, v⟩, interface callee, .output ⟨⟨name, width, .lit size, length, access, []⟩, .lit 0, .lit 1⟩ :: inputs, none⟩
      call.isFixed ∨ call.Placed := by exact .inl rfl)
    (plain : inputs.flatMap (·.written) = [] := by rfl)
    (sized : Invocation.isSized ⟨noScope, copying 0 0, inputs, none⟩ := by rfl) :
    Runs program [] c (.call callee (.output ⟨⟨name, width, .lit size, length, access, []⟩, .lit 0, .lit 1⟩ :: inputs) :: rest) Q v s := by
  refine .accepted fun ⟨allowed, _⟩ => .call (h _).1 (fun t r holds post => ?_) placed (.inl sized)
  have good : G (cellsAt (t name) 0 1) := (h _).2 _ r post
  have same : s.set t name 0 1 name 0 = t name 0 := by rw [Store.set_same, patch_inside (by omega)]
  rw [List.flatMap_cons, plain]
  rw [cellsAt_one] at good
  exact next (s.set t name 0 1) (fun _ => Store.set_other) (same ▸ good) (same ▸ (holds.fits _ (allowed.1 _ List.mem_cons_self) 0).1)

end Limbsmith.Crypto.Program.Weierstrass
