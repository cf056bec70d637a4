import Limbsmith.Check.Routines.Callee
/-! The routines that run division steps: inversion, and the symbols of Legendre and Kronecker. -/
namespace Limbsmith.Routine
variable (F : Layout)

/-- Whether `steps` steps end every run from `0 ≤ g ≤ f ≤ 2^bits`. -/
def suffice (bits steps : Nat) : Bool := 9437 * bits + 1 ≤ 4096 * steps

def startTable : Table := wordTable F "first_delta" "-delta - 1/2, for delta = 1/2." 1 (-1)

def modulusTable (words : Nat) : Table := wordTable F "modulus" "The modulus." words F.prime

/-- Batches of `a + b + c` steps. -/
structure InversionPlan where
  (batches a b c : Nat)
  /-- Cancels the factor that each batch leaves in the residues. -/
  scale : Nat

def InversionPlan.steps (plan : InversionPlan) : Nat := plan.a + plan.b + plan.c

def InversionPlan.check (plan : InversionPlan) : Except String Unit :=
  if ![plan.a, plan.b, plan.c].all fun k => 1 ≤ k ∧ 3 * k + 4 ≤ F.wordBits then .error "a pack does not fit in a word"
  else if !suffice (F.prime.log2 + 1) (plan.batches * plan.steps) then .error "there are too few division steps"
  else if 2 ^ 20 < plan.batches then .error "there are too many division steps"
  else if F.prime ≤ plan.scale ∨ plan.scale ≠ 2 ^ ((F.wordBits - plan.steps) * plan.batches) % F.prime then
    .error "the first residue is wrong"
  else .ok ()

def invertByDivsteps (plan : InversionPlan) : Routine Callee :=
  let (words, residue) := (F.wordsFor (F.prime.log2 + 2 + plan.steps), F.residueWords)
  let (bytes, z, matrix) := (scratchAt "encoded", scratchAt "z", scratchAt "matrix")
  let (f, g, d, e) := (scratchAt "f", scratchAt "g", scratchAt "d", scratchAt "e")
  { params := unaryParameters
    scratch := [⟨"encoded", .bytes F.byteCount, .fixed 1⟩, ⟨"z", .words 1, .fixed 1⟩, ⟨"matrix", .words 4, .fixed 1⟩,
      ⟨"f", .words words, .fixed 1⟩, ⟨"g", .words words, .fixed 1⟩,
      ⟨"d", .words residue, .fixed 1⟩, ⟨"e", .words residue, .fixed 1⟩]
    tables := [startTable F, modulusTable F words, wordTable F "first_d" "0." residue 0,
      wordTable F "first_e" "The power of two that all the batches divide by." residue plan.scale]
    body := [
      .call (.operation (.toBytes .little)) [bytes, input 1],
      .call (.helper (.load words)) [g, bytes],
      .copy (.words words) f (constant "modulus"),
      .copy (.words 1) z (constant "first_delta"),
      .copy (.words residue) d (constant "first_d"),
      .copy (.words residue) e (constant "first_e"),
      .comment s!"Batches of {plan.steps} steps. Up to a power of two, d * a = f and e * a = g (mod p)",
      .loop (.fixed plan.batches) [
        .call (.helper (.divsteps words plan.a plan.b plan.c)) [matrix, z, f, g],
        .call (.helper (.update words plan.steps)) [f, g, matrix],
        .call (.helper (.updateResidues plan.steps)) [d, e, matrix]],
      .comment "Now f is 1 or -1, unless a and d are 0",
      .call (.helper (.signedResidue words)) [bytes, d, f],
      .call (.operation (.fromBytes .little)) [output 0, bytes]] }

structure SymbolPlan where
  (batches steps : Nat)

/-- The run starts from `0 ≤ g ≤ f ≤ 2^bits`, or from any `f` and `g` in `0 .. 2^(bits - 1)`. -/
def SymbolPlan.check (plan : SymbolPlan) (bits : Nat) : Except String Unit :=
  if plan.steps = 0 ∨ F.wordBits < 3 * plan.steps + 6 then .error "a pack does not fit in a word"
  else if !suffice bits (plan.batches * plan.steps) then .error "there are too few division steps"
  else if 2 ^ 20 < plan.batches then .error "there are too many division steps"
  else .ok ()

/-- The length of `f` and `g`. It is the same for both symbols, which then share their kernels. -/
def SymbolPlan.words (plan : SymbolPlan) : Nat := F.wordsFor (8 * F.byteCount + 1 + plan.steps)

def symbolScratch (plan : SymbolPlan) : List Declaration :=
  [⟨"z", .words 1, .fixed 1⟩, ⟨"t", .words 1, .fixed 1⟩, ⟨"matrix", .words 4, .fixed 1⟩, ⟨"record", .words 4, .fixed 1⟩,
   ⟨"f", .words (plan.words F), .fixed 1⟩, ⟨"g", .words (plan.words F), .fixed 1⟩, ⟨"is_minus", .flag, .fixed 1⟩]

def evenTable : Table := wordTable F "even" "A tally that stands for 1." 1 0

/-- Keeps `(-1)^t · (g | f)`, until `g` is 0. -/
def symbolLoop (plan : SymbolPlan) : List Statement :=
  let words := plan.words F
  let (z, t, matrix, record) := (scratchAt "z", scratchAt "t", scratchAt "matrix", scratchAt "record")
  let (f, g) := (scratchAt "f", scratchAt "g")
  [.copy (.words 1) z (constant "first_delta"),
   .comment s!"Batches of {plan.steps} steps, which keep (-1)^t * (g | f) and end with g = 0",
   .loop (.fixed plan.batches) [
     .call (.helper (.symbolSteps words plan.steps)) [matrix, record, z, f, g],
     .call (.helper (.update words plan.steps)) [f, g, matrix],
     .call (.helper (.tally words)) [t, record, f]],
   .call (.helper (.isMinus words)) [f, t] (some (scratchAt "is_minus"))]

def isSquareByDivsteps (plan : SymbolPlan) : Routine Callee :=
  let words := plan.words F
  { params := [elementParameter "a" .input]
    scratch := ⟨"encoded", .bytes F.byteCount, .fixed 1⟩ :: symbolScratch F plan
    tables := [startTable F, evenTable F, modulusTable F words]
    body := [
      .call (.operation (.toBytes .little)) [scratchAt "encoded", input 0],
      .call (.helper (.load words)) [scratchAt "g", scratchAt "encoded"],
      .copy (.words words) (scratchAt "f") (constant "modulus"),
      .copy (.words 1) (scratchAt "t") (constant "even")] ++ symbolLoop F plan
    result := some ⟨1, [(-1, "is_minus")]⟩ }

def kronecker (plan : SymbolPlan) : Routine Callee :=
  let words := plan.words F
  let (f, g, t) := (scratchAt "f", scratchAt "g", scratchAt "t")
  { params := ["a", "b"].map fun name => .buffer ⟨name, .bytes F.byteCount, .fixed 1⟩ .input
    scratch := symbolScratch F plan ++ [⟨"is_coprime", .flag, .fixed 1⟩]
    tables := [startTable F, evenTable F, wordTable F "odd" "A tally that stands for -1." 1 1]
    body := [
      .call (.helper (.load words)) [g, input 0],
      .call (.helper (.load words)) [f, input 1],
      .copy (.words 1) t (constant "even"),
      .comment "Take the factors of two out of f, and change places if it is 0",
      .loop (.fixed (8 * F.byteCount)) [.call (.helper (.stripTwo words)) [f, g, t]],
      .call (.helper (.settle words)) [f, g]] ++ symbolLoop F plan ++
      [.call (.helper (.isMinus words)) [f, constant "odd"] (some (scratchAt "is_coprime"))]
    result := some ⟨0, [(1, "is_coprime"), (-2, "is_minus")]⟩ }

end Limbsmith.Routine
