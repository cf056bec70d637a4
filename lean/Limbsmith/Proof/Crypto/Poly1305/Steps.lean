import Limbsmith.Spec.Crypto.Tasks.Poly1305
/-! The two iterations, in the digits of a whole message. -/
namespace Limbsmith.Crypto.Poly1305

private theorem digit_blockAt {it : Iteration} {lanes lane : Nat} (count : it.block.count = 2 * lanes) (inside : lane < lanes)
    (width : Nat) (cells : List Int) (i : Nat) : digit width (it.blockAt cells i) lane = digit width cells (lanes * i + lane) := by
  have : 2 * lane < 2 * lanes ∧ 2 * lane + 1 < 2 * lanes := by omega
  simp only [digit, Iteration.blockAt, count, List.getD_eq_getElem?_getD, List.getElem?_take, List.getElem?_drop, this, if_true,
    Nat.mul_add, Nat.mul_assoc, Nat.add_assoc]

theorem stateAfter_eq (r a : Int) (x : Values) (n : Nat) :
    iteration.stateAfter r a x n = horner r a (digit 8 (x 1) · + 2 ^ 128) n := by
  induction n with
  | zero => rfl
  | succ n ih =>
    have := digit_blockAt (it := iteration) (lanes := 1) rfl Nat.one_pos 8 (x 1) n
    rw [Nat.one_mul, Nat.add_zero] at this
    rw [horner, ← ih, ← this]
    rfl

/-- One lane after some steps. -/
def Form.laneAfter (form : Form) (r start : Int) (cells : List Int) (lane : Nat) : Nat → Int
  | 0 => start
  | i + 1 => form.laneAfter r start cells lane i * r ^ form.blocks + (digit form.width cells (form.lanes * i + lane) + form.pad)

theorem Form.stateAfter_eq {form : Form} {lane : Nat} (inside : lane < form.lanes) (r : Int) (values : Nat → Int) (x : Values)
    (n : Nat) : form.iteration.stateAfter r values x n lane = form.laneAfter r (values lane) (x 1) lane n := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [laneAfter, ← ih, ← digit_blockAt (it := form.iteration) rfl inside]
    rfl

end Limbsmith.Crypto.Poly1305
