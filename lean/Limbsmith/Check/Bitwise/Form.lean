import Limbsmith.Check.Bitwise.Gates
/-! The two normal forms. A `Form` is the algebraic normal form of all 64 bits at once, so it does not depend on how code
shuffles, rotates or spells a bitwise function. A `Sum` does not depend on the order of additions. -/
namespace Limbsmith.Bitwise

/-- Constants come first and then the latest gates, so that adding either to a long list shares its tail. -/
def Factor.order : List Factor → List Factor → Ordering
  | [], [] => .eq
  | [], _ => .lt
  | _, [] => .gt
  | a :: as, b :: bs => if b < a then .lt else if a = b then order as bs else .gt

/-- An xor of monomials, in order, with different factors and no empty mask. -/
abbrev Form := List Monomial

namespace Form

@[inline] def push (mask : UInt64) (factors : List Factor) (rest : Form) : Form :=
  if mask = 0 then rest else ⟨mask, factors⟩ :: rest

def xor : Form → Form → Form
  | [], g => g
  | f, [] => f
  | f@(a :: as), g@(b :: bs) =>
    match Factor.order a.factors b.factors with
    | .lt => a :: xor as g
    | .eq => push (a.mask ^^^ b.mask) a.factors (xor as bs)
    | .gt => b :: xor f bs
termination_by f g => f.length + g.length

def insert (a : Monomial) (f : Form) : Form := if a.mask = 0 then f else xor [a] f

def restrict (mask : UInt64) : Form → Form
  | [] => []
  | a :: rest => if a.mask &&& mask = a.mask then a :: restrict mask rest else push (a.mask &&& mask) a.factors (restrict mask rest)

/-- Rotates to the right, and keeps the bits of `mask`. -/
def rotate (count : Nat) (mask : UInt64) : Form → Form
  | [] => []
  | a :: rest =>
    if rotateMask a.mask count &&& mask = 0 then rotate count mask rest
    else insert ((a.rotate count).restrict mask) (rotate count mask rest)

def and (f g : Form) : Form := f.foldr (fun a => xor (g.foldr (fun b => insert (a.and b)) [])) []

end Form

/-- A sum of multiples of words, modulo a power of two: in order, with different words and no coefficient of 0. -/
abbrev Sum := List Summand

namespace Sum

@[inline] def push (coefficient : UInt64) (word : Monomial) (rest : Sum) : Sum :=
  if coefficient = 0 then rest else ⟨coefficient, word⟩ :: rest

def order (a b : Monomial) : Ordering :=
  match Factor.order a.factors b.factors with
  | .eq => if a.mask < b.mask then .lt else if a.mask = b.mask then .eq else .gt
  | other => other

/-- `mask` is the modulus less 1. -/
def add (mask : UInt64) : Sum → Sum → Sum
  | [], t => t
  | s, [] => s
  | s@(a :: as), t@(b :: bs) =>
    match order a.word b.word with
    | .lt => a :: add mask as t
    | .eq => push ((a.coefficient + b.coefficient) &&& mask) a.word (add mask as bs)
    | .gt => b :: add mask s bs
termination_by s t => s.length + t.length

def scale (mask c : UInt64) (s : Sum) : Sum :=
  if c = 1 then s else s.foldr (fun a => push (c * a.coefficient &&& mask) a.word) []

/-- The and of `a` and a form, as a polynomial over the integers. -/
def expandWith (mask : UInt64) (a : Monomial) : Form → Sum
  | [] => []
  | b :: rest =>
    let both := a.and b
    if both.mask = 0 then expandWith mask a rest
    else add mask (add mask [⟨1, both⟩] (expandWith mask a rest)) (scale mask (0 - 2) (expandWith mask both rest))

/-- So the halves of Ch or Maj may be added one by one. -/
def expand (mask : UInt64) (form : Form) : Sum := expandWith mask (.const ones) form

end Sum
end Limbsmith.Bitwise
