import Limbsmith.Spec.X86.Semantics.Shuffles
/-! # AES-NI, carry-less multiplication and the instructions for SHA-256

Each is a list of statements that leaves its result in scratch, so that no value is written out twice. -/
namespace Limbsmith.X86.Packed

def tempCrypto (i : Nat) := Loc.temp (24 + i)

/-- Sets the scratch from 0 to `count - 1`. -/
def setScratch (count : Nat) (value : Nat → Expr Loc) : List Stmt := (List.range count).map fun i => .set (tempCrypto i) (value i)

def scratch (i : Nat) : Expr Loc := tempCrypto i

def rotatedRight (x : Expr Loc) (n : Nat) : Expr Loc := .funnel x x 32 n

/-- Puts the exclusive or of three words in scratch. It uses that from 16 to 18 as well. -/
def setXor3 (dst : Nat) (x y z : Expr Loc) : List Stmt :=
  [.set (tempCrypto 16) x, .set (tempCrypto 17) y, .set (tempCrypto 18) z,
   .set (tempCrypto 16) ((scratch 16).xor (scratch 17)), .set (tempCrypto dst) ((scratch 16).xor (scratch 18))]

/-- Round `t` of SHA-256, with the sum `wk` of its message word and constant. The variables `d`, `c`, `b` and `a` are
in scratch from `t` on, and `h`, `g`, `f` and `e` from `6 + t` on. The new `a` and `e` follow them. -/
def sha256Round (t : Nat) (wk : Expr Loc) : List Stmt :=
  let (d, c, b, a) := (scratch t, scratch (t + 1), scratch (t + 2), scratch (t + 3))
  let (h, g, f, e) := (scratch (t + 6), scratch (t + 7), scratch (t + 8), scratch (t + 9))
  setXor3 12 (rotatedRight e 6) (rotatedRight e 11) (rotatedRight e 25) ++
  [.set (tempCrypto 16) (e.and f), .set (tempCrypto 17) ((e.not 32).and g),
   .set (tempCrypto 12) (h + scratch 12 + (scratch 16).xor (scratch 17) + wk)] ++
  setXor3 13 (rotatedRight a 2) (rotatedRight a 13) (rotatedRight a 22) ++
  setXor3 14 (a.and b) (a.and c) (b.and c) ++
  [.set (tempCrypto (t + 4)) ((scratch 12 + scratch 13 + scratch 14).low 32), .set (tempCrypto (t + 10)) ((d + scratch 12).low 32)]

/-- Adds to a word of scratch two rotations and a shift of `x`, joined by exclusive or. -/
def addSigma (dst : Nat) (x : Expr Loc) (first second shift : Nat) : List Stmt :=
  setXor3 12 (rotatedRight x first) (rotatedRight x second) (x.high shift) ++
    [.set (tempCrypto dst) ((scratch dst + scratch 12).low 32)]

/-- The statements, and then the result, from `x` and `y` in vectors of `bits` bits. -/
def Cipher.meaning (selector bits : Nat) (x y : Lanes) : Cipher → List Stmt × Lanes :=
  let block (step : AesStep) (v : Lanes) : Lanes := fun i => .apply (.aes step (i % 2 = 1)) (v (i / 2 * 2)) (v (i / 2 * 2 + 1))
  let words (v : Lanes) (places : List Nat) : List Stmt :=
    places.zipIdx.map fun (place, i) => .set (tempCrypto place) (v.element 32 i)
  fun
  | .aes .invMixColumns => ([], block .invMixColumns y)
  | .aes step => (setScratch (bits / 64) (block step x), fun i => (scratch i).xor (y i))
  | .aesKeyAssist =>
    let substituted (lane rotation : Nat) := sumOf (fun k => placed (scratch (4 * lane + (k + rotation) % 4)) (8 * k)) 4
    (setScratch 8 (fun k => .apply .sbox (y.element 8 (k / 4 * 8 + 4 + k % 4)) 0) ++
      [.set (tempCrypto 8) (substituted 0 1), .set (tempCrypto 9) (substituted 1 1)],
     fun i => substituted i 0 + ((scratch (8 + i)).xor (.const selector)).shift 32)
  | .carryless =>
    ([], fun i => .apply (.carryless (i % 2 = 1)) (x (i / 2 * 2 + field selector 0 1)) (y (i / 2 * 2 + field selector 4 1)))
  | .sha256Rounds =>
    let wk := Lanes.element (fun i => Loc.lane 0 i) 32
    (words x [6, 7, 0, 1] ++ words y [8, 9, 2, 3] ++ sha256Round 0 (wk 0) ++ sha256Round 1 (wk 1),
     .ofElements 32 fun i => scratch ([10, 11, 4, 5].getD i 0))
  | .sha256Message1 =>
    (words x [0, 1, 2, 3] ++ words y [4] ++ (List.range 4).flatMap fun i => addSigma i (scratch (i + 1)) 7 18 3,
     .ofElements 32 scratch)
  | .sha256Message2 =>
    (words y [0, 1, 2, 3] ++ words x [4, 5, 6, 7] ++ (List.range 4).flatMap fun i => addSigma (i + 4) (scratch (i + 2)) 17 19 10,
     .ofElements 32 fun i => scratch (i + 4))

end Limbsmith.X86.Packed
