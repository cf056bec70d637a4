import Limbsmith.Check.Routines.Notation
/-! Powers with a fixed exponent, by an addition chain. -/
namespace Limbsmith.Routine

/-- One step of a chain. Slot 0 is the input, which is never written. Slot 1 is the output, which may be at the same
address, so writing it loses slot 0. Slot `i + 2` is entry `i` of a scratch array. -/
inductive Link where
  | one (dst : Nat)
  | mul (dst a b : Nat)
  /-- Squaring no times is copying. -/
  | square (dst a times : Nat)

def chainPlace : Nat → Place
  | 0 => input 1
  | 1 => output 0
  | i + 2 => scratchAt "power" (.fixed i)

def Link.dst : Link → Nat
  | .one dst | .mul dst .. | .square dst .. => dst

def Link.code : Link → List Statement
  | .one dst => [operate .one [chainPlace dst]]
  | .mul dst a b => [operate .mul [chainPlace dst, chainPlace a, chainPlace b]]
  | .square dst a times => squarings (chainPlace dst) (chainPlace a) times

/-- The power of the input that each slot holds, if any. -/
abbrev Exponents := Nat → Option Nat

def Link.exponent (known : Exponents) : Link → Option Nat
  | .one _ => some 0
  | .mul _ a b => (known a).bind fun x => (known b).map (x + ·)
  | .square _ a times => (known a).map (· * 2 ^ times)

def Exponents.set (known : Exponents) (dst exponent : Nat) : Exponents := fun slot =>
  if slot = dst then some exponent else if dst = 1 ∧ slot = 0 then none else known slot

def checkLinks (e : Nat) (known : Exponents) : List Link → Except String Unit
  | [] => if known 1 = some e then .ok () else .error "the chain does not end with its exponent"
  | link :: rest =>
    if link.dst = 0 then .error "the chain writes its input"
    else match link.exponent known with
      | none => .error "the chain reads a slot that holds no power"
      | some exponent => checkLinks e (known.set link.dst exponent) rest

def checkChain (e : Nat) (links : List Link) : Except String Unit :=
  if links.any fun | .square _ _ times => e.log2 < times | _ => false then
    .error "the chain squares more often than its exponent has bits"
  else checkLinks e (fun slot => if slot = 0 then some 1 else none) links

def powerByChain (links : List Link) : Routine Callee :=
  let length := (links.map (·.dst - 1)).foldl max 0
  { params := unaryParameters
    scratch := if length = 0 then [] else [element "power" length]
    body := links.flatMap Link.code }

end Limbsmith.Routine
