import Limbsmith.Check.Routines.Notation
/-! Many inverses for the price of one, by Montgomery's trick. -/
namespace Limbsmith.Routine

def batchInvert : Routine Callee :=
  let (elements, before) := (Place.mk (.output 0), Place.mk (.output 1))
  let (unit, product, factor) := (scratchAt "unit", scratchAt "product", scratchAt "factor")
  let (inverse, wasZero) := (scratchAt "inverse", scratchAt "was_zero")
  { params := [.buffer ⟨"elements", .element, .given⟩ .both, .buffer ⟨"scratch", .element, .given⟩ .output,
      .count "count"]
    scratch := [element "unit", element "product", element "factor", element "inverse", flag "was_zero"]
    body := [
      operate .one [unit],
      .comment "Keep the product of the elements before each one, with 1 in place of 0",
      .copy .element product unit,
      .loop .given [
        .copy .element (before (.rising 0)) product,
        operate .isZero [elements (.rising 0)] (some wasZero),
        operate .select [factor, wasZero, unit, elements (.rising 0)],
        operate .mul [product, product, factor]],
      invoke .invert [product, product],
      .comment "Take the elements out of the inverted product, last first",
      .loop .given [
        operate .isZero [elements .falling] (some wasZero),
        operate .select [factor, wasZero, unit, elements .falling],
        operate .mul [inverse, product, before .falling],
        operate .mul [product, product, factor],
        operate .select [elements .falling, wasZero, elements .falling, inverse]]] }

end Limbsmith.Routine
