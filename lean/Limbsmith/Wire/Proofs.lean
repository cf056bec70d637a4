import Limbsmith.Check.Certificate
import Limbsmith.Check.Problem
import Limbsmith.Wire.Format
/-! Writes problems and reads certificates. A mistake here can only make a check fail. -/
namespace Limbsmith.Wire

instance : Write Node where
  write out
    | .const c => out << 0 << c
    | .add a b => out << 1 << a << b
    | .sub a b => out << 2 << a << b
    | .mul a b => out << 3 << a << b
    | .div a d => out << 4 << a << (d : Int)
    | .mod a d => out << 5 << a << (d : Int)
    | .and a b => out << 6 << a << b
    | .apply .. => out << 7

instance : Write (Condition Nat) where
  write out
    | ⟨n, .range low high⟩ => out << 0 << n << low << high
    | ⟨n, .multiple m⟩ => out << 1 << n << (m : Int)

instance : Write Problem where
  write out p :=
    out << p.graph.size - p.graph.nodes.length << p.graph.nodes.reverse.map (·.2) << p.hypotheses << p.goals

def poly : Reader Poly := Poly.normalize <$> read

instance : Read Reason := ⟨do return ⟨← natural, ← read⟩⟩

instance : Read BitField := ⟨do return ⟨← atMost 64, ← read, ← read, ← poly, ← read⟩⟩

instance : Read Step where
  read := do match (← read : Nat) with
    | 0 => return .name (← read)
    | 1 => return .infer (.evaluate (← read))
    | 2 => return .infer (.quotient (← read) (← poly) (← poly) (← read) (← read))
    | 3 => return .infer (.replace (← read) (← poly) (← read))
    | 4 => return .infer (.mask (← read) (← atMost 64) (← read) (← poly) (← read) (← read) (← read))
    | 5 => return .infer (.andBounds (← read) (← atMost 64) (← read) (← read))
    | 6 => return .infer (.assume (← read))
    | 7 => return .divide (← poly) (← natural)
    | 8 => return .infer (.derive (← poly) (← read))
    | 9 => return .infer (.product (← read) (← read))
    | 10 => return .infer (.meet (← read) (← read))
    | 11 => return .infer (.sameAnd (← read) (← read))
    | 12 => return .infer (.andFields (← read) (← read) (← read) (← read))
    | 13 =>
      return .infer
        (.andRegions (← read) (← read) (← atMost 64) (← read) (← read) (← read) (← read) (← read) (← read))
    | _ => failure

def certificate : (depth : Nat) → Reader Certificate
  | 0 => failure
  | depth + 1 => do
    let steps ← read
    match (← read : Nat) with
    | 0 => return .goals steps (← read)
    | 1 => return .absurd steps (← read)
    | 2 => return .split steps (← read) (← read) (← certificate depth) (← certificate depth)
    | _ => failure

instance : Read Certificate := ⟨certificate 256⟩

end Limbsmith.Wire
