import Limbsmith.Spec.Crypto.Tasks.Ghash
import Vectors.Hex
/-! Test case 2 of McGrew and Viega, "The Galois/Counter Mode of Operation", appendix B. -/
namespace Limbsmith.Crypto.Ghash

#guard product 0x0388dace60b6a392f328c2b971b2fe78 0x66e94bd4ef8a2c3b884cfa59ca342b2e = 0x5e2ec746917062882c85b0685353deb7

#guard hash 0x66e94bd4ef8a2c3b884cfa59ca342b2e (unhex "0388dace60b6a392f328c2b971b2fe78 00000000000000000000000000000080") =
  0xf38cbb1ad69223dcc3457ae5b6b0f885

/-- Every key has a table, and any cells are a state. -/
example (table : Table) (h : Block) (n : Nat) : ((Task.update table).job.contract n).pre fun _ => cellsOf (table.words h) :=
  ⟨⟨h, rfl⟩, _, rfl⟩

end Limbsmith.Crypto.Ghash
