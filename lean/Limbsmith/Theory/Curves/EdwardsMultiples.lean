import Limbsmith.Theory.Curves.EdwardsGroup
import Limbsmith.Theory.Exponentiation
/-! The multiples of a point by integers are its powers in the group. -/
namespace Limbsmith.Edwards.Complete
open Lean.Grind
variable {K : Type} [Field K]

def group (C : Complete K) : Group C.Point where
  one := 0
  mul := (· + ·)
  inv := (- ·)
  assoc := AddCommMonoid.add_assoc
  comm := AddCommMonoid.add_comm
  one_mul := AddCommMonoid.zero_add
  inv_mul := AddCommGroup.neg_add_cancel

variable {C : Complete K}

instance : IntModule C.Point where
  nsmul := ⟨fun n P => C.group.pow P n⟩
  zsmul := ⟨fun k P => C.group.zpow P k⟩
  zero_zsmul := C.group.zpow_zero
  one_zsmul := C.group.zpow_one
  zsmul_natCast_eq_nsmul n P := C.group.zpow_natCast P n
  add_zsmul j k P := C.group.zpow_add P j k

theorem Point.natCast_zsmul (P : C.Point) (n : Nat) : (n : Int) • P = C.group.pow P n := C.group.zpow_natCast P n

/-- The generic round, with no doubling. -/
theorem Point.round (P : C.Point) (e d : Int) : e • P + d • P = (e + d) • P := by
  have := C.group.zpow_round P e d 1
  rwa [Monoid.pow_one, Int.natCast_one, Int.one_mul] at this

/-- The generic round, after a window of doublings. -/
theorem Point.window (P : C.Point) (e d : Int) (w : Nat) : C.group.pow (e • P) (2 ^ w) + d • P = (2 ^ w * e + d) • P := by
  have := C.group.zpow_round P e d (2 ^ w)
  rwa [Int.natCast_pow] at this

/-- `e 0` times the first point, and so on for four. -/
def combine (P : Nat → C.Point) (e : Nat → Int) : C.Point := e 0 • P 0 + e 1 • P 1 + (e 2 • P 2 + e 3 • P 3)

/-- The generic round, on four points that share one doubling. -/
theorem combine_round (P : Nat → C.Point) (e d : Nat → Int) :
    combine P e + combine P e + combine P d = combine P fun k => 2 * e k + d k := by
  have hom (k) := C.group.hom_zpow (P k)
  have := (((hom 0).pair (hom 1)).pair ((hom 2).pair (hom 3))).round ((e 0, e 1), e 2, e 3) ((d 0, d 1), d 2, d 3) 2
  simp only [Monoid.pairs_pow, Monoid.integers_pow] at this
  rwa [Monoid.pow_two] at this

end Limbsmith.Edwards.Complete
