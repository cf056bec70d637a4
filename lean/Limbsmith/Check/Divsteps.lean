import Limbsmith.Check.WordProgram
/-! Batches of half-delta division steps, as programs on words of `w` bits. `docs/routines.md` derives them.

`δ` is held as `z = -δ - 1/2`. A *pack* runs `k` steps on two words, which hold the low bits of `f` and `g` with a row
of the negated matrix above each. The word for `f` is odd, and is held without its low bit, as `H`. -/
namespace Limbsmith.Divsteps

def word (i : Nat) : Term := .var i

def power (e : Nat) : Term := .const (2 ^ e : Nat)

/-- The words from `start` on, unchanged. -/
def keep (start count : Nat) : Stage := (List.range' start count).map .var

/-- `[z, H, G, …]` becomes the same after one step. -/
def stepStage (w others : Nat) : Stage :=
  let (z, H, G) := (word 0, word 1, word 2)
  let (odd, swaps) := (G.low 1, z.high (w - 1))
  let half := G.high 1 - (G.high (w - 1)).shift (w - 1)
  let cases (even swapped added : Term) : Term := .select odd (.select swaps swapped added) even
  [cases (z - 1) (0 - 2 - z) (z - 1), cases H half H, cases half (half - H) (half + H + 1)] ++ keep 3 others

/-- `H` and `G` at the start of `k` steps that look at `low` bits of `f` and `g`. -/
def pack (k low : Nat) (f g : Term) : Stage :=
  [(f.high 1).low (low - 1) - power (low + k), g.low low - power (low + 2 * k + 2)]

/-- The matrix `[u, v, q, r]` of those steps, from `H` and `G` at their end. Each entry has `bias` added. -/
def unpack (w k low : Nat) (bias H G : Term) : Stage :=
  let row (x : Term) (start : Nat) : Stage :=
    let fields := (x + power (start - 1) + power (start + k) + power (start + 2 * k + 1)).low w
    [bias + power k - (fields.high start).low (k + 1), bias + power k - fields.high (start + k + 1)]
  row H low ++ row G (low + 1)

/-- `[z, f, g, U, V, Q, R]` becomes the same after `k` more steps, where the last four are the matrix so far, and
`f` and `g` lose `k` bits at the top. After the last pack there is only `[z, U, V, Q, R]`, each entry with `bias`. -/
def packStages (w k : Nat) (bias : Option Term) : List Stage :=
  let (u, v, q, r) := (word 1, word 2, word 3, word 4)
  let times (x y : Term) : Term × Term := (u * x + v * y, q * x + r * y)
  let ((f, g), (U, Q), (V, R)) := (times (word 5) (word 6), times (word 7) (word 9), times (word 8) (word 10))
  [word 0 :: pack k k (word 1) (word 2) ++ keep 1 6] ++ List.replicate k (stepStage w 6) ++
    [word 0 :: unpack w k k 0 (word 1) (word 2) ++ keep 3 6] ++
    match bias with
    | none => [[word 0, f, g, U, V, Q, R], [word 0, (word 1).high k, (word 2).high k] ++ keep 3 4]
    | some bias => [[word 0, U + bias, V + bias, Q + bias, R + bias]]

/-- `a + b + c` steps, on the parameters `matrix`, `z`, `f` and `g`. -/
def batch (w a b c : Nat) : WordProgram where
  bits := w
  inputs := [(1, 0), (2, 0), (3, 0)]
  stages := [keep 0 3 ++ [1, 0, 0, 1]] ++ packStages w a none ++ packStages w b none ++
    packStages w c (some (power (a + b + c)))
  outputs := [[1, 2, 3, 4], [0]]

/-- One pack of `k` steps, on the parameters `matrix`, `record`, `z`, `f` and `g`, of which `f` has `words` words.

The record is `[A, B, H, top]`. `A` is the exclusive or, over all steps, of the and of `H` before and after. `B` is
that of `H` after. `top` is the top word of `f`. -/
def symbolBatch (w k words : Nat) : WordProgram where
  bits := w
  inputs := [(2, 0), (3, 0), (4, 0), (3, words - 1)]
  stages :=
    -- The state is `[z, H, G, A, B, top, H before the step]`.
    let step : List Stage :=
      [stepStage w 3 ++ [word 1],
       keep 0 3 ++ [(word 3).xor ((word 6).and (word 1)), (word 4).xor (word 1), word 5]]
    [word 0 :: pack k (k + 2) (word 1) (word 2) ++ [0, 0, word 3]] ++ (List.replicate k step).flatten ++
      [unpack w k (k + 2) (power k) (word 1) (word 2) ++ [word 3, word 4, word 1, word 5, word 0]]
  outputs := [[0, 1, 2, 3], [4, 5, 6, 7], [8]]

/-- Adds to the parameter `t` a number whose parity says whether a `symbolBatch` changed the sign of the symbol. The
other parameters are that batch's `record`, and `f` after the batch. -/
def tally (w words : Nat) : WordProgram where
  bits := w
  inputs := [(0, 0), (1, 0), (1, 1), (1, 2), (1, 3), (2, words - 1)]
  stages :=
    let sign (i : Nat) : Term := (word i).high (w - 1)
    let (packed, before, after) := (sign 3, sign 4, sign 5)
    -- The packed words turn about the origin as often as `f` and `g` do, but for where they start and end.
    let ends : Term := .select before (.select packed 0 after) (.select packed after 1)
    [[word 0 + word 1 + sign 1 + (word 2).high 1 + sign 2 + ends]]
  outputs := [[0]]

end Limbsmith.Divsteps
