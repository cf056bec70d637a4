import Limbsmith.Check.Routines.Notation
/-! Repeated squaring, powers with a secret exponent, and the theorems of Fermat and Euler as routines. -/
namespace Limbsmith.Routine
variable (F : Layout)

def squareTimes : Routine Callee where
  params := unaryParameters ++ [.count "count"]
  body := [.copy .element (output 0) (input 1), .loop .given [operate .square [output 0, output 0]]]

def pow : Routine Callee :=
  let (rest, digit, isHit) := (scratchAt "rest", scratchAt "digit", scratchAt "is_hit")
  let (out, factor, powers) := (output 0, scratchAt "factor", (scratchAt "powers" ·))
  { params := unaryParameters ++ [.buffer ⟨"exponent", .bytes F.byteCount, .fixed 1⟩ .input]
    scratch := [⟨"rest", .words F.exponentWords, .fixed 1⟩, ⟨"digit", .words 1, .fixed 1⟩, element "powers" 16,
      element "factor", flag "is_hit"]
    body := [
      .call (.helper (.load F.exponentWords)) [rest, input 2],
      .comment "The powers of a, from 0 to 15",
      operate .one [powers (.fixed 0)],
      .copy .element (powers (.fixed 1)) (input 1),
      .loop (.fixed 14) [operate .mul [powers (.rising 2), powers (.rising 1), input 1]],
      .comment "Four bits of the exponent at a time, from the top",
      operate .one [out],
      .loop (.fixed (2 * F.byteCount)) [
        .call (.helper .nextDigit) [digit, rest],
        .comment "Read every power, and keep the one at which the digit runs out",
        .copy .element factor (powers (.fixed 15)),
        .loop (.fixed 15) [
          .call (.helper .countDown) [digit] (some isHit),
          operate .select [factor, isHit, powers (.rising 0), factor]],
        .loop (.fixed 4) [operate .square [out, out]],
        operate .mul [out, out, factor]]] }

def invertByPower : Routine Callee where
  params := unaryParameters
  body := [.comment "Fermat's theorem: 1 / a = a^(p - 2)", invoke (.fixedPower (F.prime - 2)) [output 0, input 1]]

def isSquareByPower : Routine Callee where
  params := [elementParameter "a" .input]
  scratch := [element "symbol", flag "is_minus"]
  tables := [elementTable F "minus_one" "-1." [F.prime - 1]]
  body := [
    .comment "Euler's criterion: a^((p - 1) / 2) is -1 just if a is no square",
    invoke (.fixedPower (F.prime / 2)) [scratchAt "symbol", input 0],
    operate .equal [scratchAt "symbol", constant "minus_one"] (some (scratchAt "is_minus"))]
  result := some ⟨1, [(-1, "is_minus")]⟩

end Limbsmith.Routine
