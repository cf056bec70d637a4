import Limbsmith.Spec.Crypto.Program
import Limbsmith.Spec.Field
/-! The notation that programs are written in. -/
namespace Limbsmith.Crypto.Program

instance {n : Nat} : OfNat Public n := ⟨.lit n⟩
instance : Add Public := ⟨.op .add⟩
instance : Sub Public := ⟨.op .sub⟩
instance : Mul Public := ⟨.op .mul⟩
instance : Div Public := ⟨.op .div⟩
instance : Mod Public := ⟨.op .mod⟩

/-- An array stands for its first entry. -/
instance : Coe Decl Place := ⟨fun array => { array }⟩

/-- `count` entries, from the one at `index`. -/
abbrev Decl.at (array : Decl) (index : Public) (count : Public := .lit 1) : Place := ⟨array, index, count⟩

/-- An array with one element in each entry. -/
abbrev elements (F : Layout) (name : String) (length : Nat := 1) (access : Access := .both) : Decl :=
  { name, width := F.wordBytes, size := .lit F.limbs.length, length := .lit length, access }

/-- An array with one word of 64 bits in each entry. -/
abbrev words (name : String) (length : Public := .lit 1) (access : Access := .both) : Decl := { name, length, access }

end Limbsmith.Crypto.Program
