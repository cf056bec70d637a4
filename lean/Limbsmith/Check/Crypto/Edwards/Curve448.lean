import Limbsmith.Spec.Crypto.Rfc7748
/-! The curve `x² + y² = 1 + d·x²·y²` that is birationally equivalent to Curve448, by `u = (y + 1) / (y - 1)`. It is the
first Edwards curve of RFC 7748, section 4.2, and not that of Ed448. No contract names it. -/
namespace Limbsmith.Crypto

/-- The sum on `a·x² + y² = 1 + d·x²·y²`, in the integers modulo `p`. -/
def edwardsSum (p : Nat) (a d : Int) : Int × Int → Int × Int → Int × Int
  | (x1, y1), (x2, y2) =>
    let divide (m n : Int) : Int := m * Rfc7748.powMod n (p - 2) p % p
    (divide (x1 * y2 + y1 * x2) (1 + d * x1 * x2 * y1 * y2), divide (y1 * y2 - a * x1 * x2) (1 - d * x1 * x2 * y1 * y2))

namespace Edwards448

def p : Nat := Rfc7748.curve448.p

/-- 39082/39081. -/
def d : Int :=
  611975850744529176160423220965553317543219696871016626328968936415087860042636474891785599283666020414768678979989378147065462815545017

/-- A point with `y = 3/2`, and so `u = 5`. -/
def base : Int × Int :=
  (345397493039729516374008604150537410266655260075183290216406970281645695073672344430481787759340633221708391583424041788924124567700732,
    363419362147803445274661903944002267176820680343659030140745099590306164083365386343198191849338272965044442230921818680526749009182721)

def add : Int × Int → Int × Int → Int × Int := edwardsSum p 1 d

def stored (P : Int × Int) : List Int := [P.1, P.2, d * P.1 * P.2]

end Edwards448
end Limbsmith.Crypto
