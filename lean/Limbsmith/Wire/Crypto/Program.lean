import Limbsmith.Spec.Crypto.Program.Callee
import Limbsmith.Wire.Crypto
import Limbsmith.Wire.Routines
/-! Writes programs for `crates/checker/src/program`. This is trusted to deliver the program that was built, and to name
each callee by the position of an equal one among those that Rust has proofs of. -/
namespace Limbsmith.Crypto

deriving instance DecidableEq for Aes.Layout, Aes.Variant, Aes.Task, Blake2.Task, ChaCha20.Task, Ghash.Table, Ghash.Task, Gcm.Task
deriving instance DecidableEq for Poly1305.Form, Poly1305.Task, Sha2.Task, Task, Program.Callee

namespace Program
open Wire
variable {Goal : Type}

/-- Reads all of a string of bytes, so that a goal means the same wherever Rust puts it. -/
def framed {α : Type} [Read α] : Reader α := do
  let bytes : ByteArray ← read
  let some (value, rest) := (read : Reader α) ⟨bytes, 0⟩ | failure
  if rest.position = bytes.size then return value else failure

instance [Read Goal] : Read (Callee Goal) where
  read := do match (← read : Nat) with
    | 0 => return .operation (← read) (← read)
    | 1 => return .routine (← read) (← read)
    | 2 => return .formula (← read) (← read)
    | 3 => return .task (← readTask) (← read)
    | 4 => return .program (← framed)
    | _ => failure

def writePublic (out : ByteArray) : Public → ByteArray
  | .lit n => out << 0 << (n : Int)
  | .given k => out << 1 << k
  | .counter name => out << 2 << name
  | .var name => out << 3 << name
  | .op o a b =>
    let number : Nat := match o with
      | .add => 0 | .sub => 1 | .mul => 2 | .div => 3 | .mod => 4 | .shl => 5 | .shr => 6 | .min => 7
    writePublic (writePublic (out << 4 << number) a) b

instance : Write Public := ⟨writePublic⟩

instance : Write Test where
  write out
    | .lt a b => out << 0 << a << b
    | .eq a b => out << 1 << a << b

instance : Write Decl where
  write out d := out << d.name << d.width << d.size << d.length << (match d.access with | .input => 0 | .output => 1 | .both => 2 : Nat)

instance : Write Place := ⟨fun out p => out << p.array.name << p.index << p.count⟩

instance : Write Arg where
  write out
    | .input p => out << 0 << p
    | .output p | .both p => out << 1 << p
    | .flag p => out << 2 << p
    | .number e => out << 3 << e

mutual
def writeCommand {C : Type} (number : C → Nat) (out : ByteArray) : Command C → ByteArray
  | .call callee args result => out << 0 << number callee << args << result
  | .copy dst src => out << 1 << dst << src
  | .fill dst e => out << 2 << dst << e
  | .assign name e => out << 3 << name << e
  | .declassify name src => out << 4 << name << src
  | .branch test yes no => writeCommands number (writeCommands number (out << 5 << test << yes.length) yes << no.length) no
  | .loop name count falling body => writeCommands number (out << 6 << name << count << falling.toNat << body.length) body
  | .comment text => out << 7 << text

def writeCommands {C : Type} (number : C → Nat) (out : ByteArray) : List (Command C) → ByteArray
  | [] => out
  | command :: rest => writeCommands number (writeCommand number out command) rest
end

/-- A callee that is not among those `proved` gets the number after the last, which Rust refuses. -/
def linked [DecidableEq Goal] (P : Program (Callee Goal)) (wording : Wording) (I : Interface) (proved : List (Callee Goal)) : ByteArray :=
  let shares := P.params.zipIdx.flatMap fun (written, i) => P.params.zipIdx.filterMap fun (input, j) =>
    if written.access ≠ .input ∧ input.access = .input ∧ I.shares i j then some (written.name, input.name) else none
  let out : ByteArray := .empty << wording.summary << wording.hypothesis << shares << I.reveals.toNat << P.wipes.toNat
  let out := out << P.params << P.numbers << P.scratch.map (fun d => (d, P.room d)) << P.tables.map fun t => (t.array, t.about, t.entries)
  writeCommands proved.idxOf (out << P.body.length) P.body

end Program
end Limbsmith.Crypto
