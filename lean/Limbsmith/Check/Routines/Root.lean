import Limbsmith.Check.Routines.Notation
/-! Square roots and their signs, from `inverseRoot` and `isSquare`. They are the same for every prime. -/
namespace Limbsmith.Routine

def isOdd (F : Layout) : Routine Callee where
  params := [elementParameter "a" .input]
  scratch := [⟨"encoded", .bytes F.byteCount, .fixed 1⟩, flag "parity"]
  body := [
    operate (.toBytes .little) [scratchAt "encoded", input 0],
    .call (.helper .lowBit) [scratchAt "encoded"] (some (scratchAt "parity"))]
  result := some ⟨0, [(1, "parity")]⟩

def legendreSymbol : Routine Callee where
  params := [elementParameter "a" .input]
  scratch := [flag "has_root", flag "vanishes"]
  body := [
    invoke .isSquare [input 0] (some (scratchAt "has_root")),
    operate .isZero [input 0] (some (scratchAt "vanishes"))]
  result := some ⟨-1, [(2, "has_root"), (-1, "vanishes")]⟩

def sqrt : Routine Callee :=
  let (a, root, other) := (input 1, scratchAt "root", scratchAt "other")
  let (parity, hasRoot) := (scratchAt "parity", scratchAt "has_root")
  { params := unaryParameters
    scratch := [element "root", element "other", flag "parity", flag "has_root"]
    body := [
      invoke .inverseRoot [root, a],
      operate .mul [root, root, a],
      .comment "Of the two roots, take the even one",
      invoke .isOdd [root] (some parity),
      operate .neg [other, root],
      operate .select [root, parity, other, root],
      .comment "If that is no root then a has none",
      operate .square [other, root],
      operate .equal [other, a] (some hasRoot),
      operate .zero [other],
      operate .select [output 0, hasRoot, root, other]]
    result := some ⟨0, [(1, "has_root")]⟩ }

def sqrtRatio : Routine Callee :=
  let (u, v, z) := (input 1, input 2, input 3)
  let (top, product, root) := (scratchAt "numerator", scratchAt "product", scratchAt "root")
  let (hasRoot, vanishes) := (scratchAt "has_root", scratchAt "vanishes")
  { params := elementParameter "out" .output :: ["u", "v", "z"].map (elementParameter · .input)
    scratch := [element "numerator", element "product", element "root", flag "has_root", flag "vanishes"]
    body := [
      .comment "u / v is a square if u * v is, and otherwise z * u / v is",
      operate .mul [product, u, v],
      invoke .isSquare [product] (some hasRoot),
      operate .mul [top, z, u],
      operate .select [top, hasRoot, u, top],
      .comment "sqrt(numerator / v) = numerator / sqrt(numerator * v)",
      operate .mul [product, top, v],
      invoke .inverseRoot [root, product],
      operate .mul [root, root, top],
      .comment "Give 0 if v is 0",
      operate .isZero [v] (some vanishes),
      operate .select [output 0, vanishes, v, root]]
    result := some ⟨0, [(1, "has_root")]⟩ }

end Limbsmith.Routine
