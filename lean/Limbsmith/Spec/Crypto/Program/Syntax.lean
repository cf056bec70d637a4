import Limbsmith.Spec.Contract
/-! # The text of a program

Secrets are in arrays, and only calls compute with them. All else is public: natural numbers below `2^32`, which steer
loops, branches and indices. Mirrors `crates/checker/src/program/syntax.rs`. -/
namespace Limbsmith.Crypto.Program

inductive Public.Op where
  | add | sub | mul | div | mod | shl | shr | min
  deriving DecidableEq

inductive Public where
  /-- The printer refuses one of `2^32` or more. -/
  | lit (n : Nat)
  /-- One of the program's public parameters, counted from 0. -/
  | given (k : Nat)
  /-- The round of the enclosing loop of this name. -/
  | counter (name : String)
  /-- A public variable. It starts at 0. -/
  | var (name : String)
  | op (op : Public.Op) (a b : Public)
  deriving DecidableEq

inductive Test where
  | lt (a b : Public) | eq (a b : Public)

/-- An array of `length` entries. Each has `size` cells of `width` bytes. -/
structure Decl where
  name : String
  width : Nat := 8
  size : Public := .lit 1
  length : Public := .lit 1
  /-- An `input` is never written. -/
  access : Access := .both
  /-- The inputs that the caller may have passed at the address of this parameter. -/
  shares : List String := []
  deriving DecidableEq

/-- `count` entries, from the one at `index`. -/
structure Place where
  array : Decl
  index : Public := .lit 0
  count : Public := .lit 1

inductive Arg where
  | input (place : Place) | output (place : Place) | both (place : Place)
  /-- The low 32 bits of one cell, passed as a secret word. -/
  | flag (place : Place)
  | number (value : Public)

inductive Command (Callee : Type) where
  /-- `result` is a cell, which gets the low 32 bits of what is returned. -/
  | call (callee : Callee) (args : List Arg) (result : Option Place := none)
  | copy (dst src : Place)
  /-- Sets every cell to a public value. -/
  | fill (dst : Place) (value : Public)
  | assign (name : String) (value : Public)
  /-- Makes one cell public, as a variable. -/
  | declassify (name : String) (src : Place)
  | branch (test : Test) (yes no : List (Command Callee))
  /-- The counter takes each value below `count`, from 0 or, if `falling`, down to 0. -/
  | loop (counter : String) (count : Public) (falling : Bool) (body : List (Command Callee))
  | comment (text : String)

structure Table where
  array : Decl
  about : String
  entries : List (List Int)

end Program

structure Program (Callee : Type) where
  params : List Program.Decl
  /-- The name and the largest value of each public parameter. They follow the arrays. -/
  numbers : List (String × Nat) := []
  /-- Arrays on the stack. -/
  scratch : List Program.Decl := []
  tables : List Program.Table := []
  /-- Whether it may declassify, or call what does. -/
  reveals : Bool := false
  /-- Whether the printer wipes the scratch arrays at the end. No theorem is about that. -/
  wipes : Bool := true
  body : List (Program.Command Callee)

end Limbsmith.Crypto
