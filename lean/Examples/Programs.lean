import Limbsmith.Proof.Crypto.Program.Fields
/-! # The theorem on programs is not empty

A program that reverses some words, with its proof and a store that it can start in. Then programs with one fault each, which
the static check refuses or the meaning rules out. -/
namespace Limbsmith.Crypto.Program.Example

/-- One goal, whose callers must know that it reveals. -/
inductive Goal where
  | leak

instance : Callable Goal := ⟨fun _ => { copying 8 1 with reveals := true }⟩

def reversing : Interface where
  contract numbers :=
    let n := numbers.headD 0
    { params := [.buffer 8 n .output, .buffer 8 n .input, .word 64 false], returns := false, pre := fun _ => n ≤ 8
      post := fun x y _ => ∀ i < n, (y 0).getD i 0 = (x 1).getD (n - 1 - i) 0 }

abbrev out : Decl := words "out" (.given 0) .output
abbrev source : Decl := words "a" (.given 0) .input

def reverse : Program (Callee Goal) where
  params := [out, source]
  numbers := [("n", 8)]
  body := [.loop "i" (.given 0) false [.copy (out.at (.counter "i")) (source.at (.given 0 - 1 - .counter "i"))]]

theorem reverse_correct : reverse.Correct reversing := by
  intro given length
  obtain ⟨n, rfl⟩ := List.length_eq_one_iff.1 length
  refine ⟨Or.resolve_left (a := False) (by program_safe [reverse, reversing]) id, rfl, fun s holds (small : n ≤ 8) => ?_⟩
  refine ⟨fun | 0 => small | _ + 1 => Nat.le_refl 0, .mono (R := fun _ t => ∀ j < n, t "out" j = s "a" (n - 1 - j)) ?_ ?_⟩
  · refine .up n (fun i _ t => t "a" = s "a" ∧ ∀ j < i, t "out" j = s "a" (n - 1 - j)) ⟨rfl, nofun⟩ ?_ fun _ _ h => .done h.2
    intro i inside _ t ⟨same, done⟩
    refine .copy fun _ _ copied => .done ?_
    program_simp [same] at copied ⊢
    intro j below
    by_cases last : j = i
    · rw [patch_inside (by omega), last, copied]
    · rw [patch_outside (by omega), done j (by omega)]
  · intro _ t after done i (inside : i < n)
    have := done i inside
    rw [← Nat.zero_add i, entry_eq_getD (fun j => (after.fits out (by decide) j).1) inside, Nat.zero_add, ← Nat.zero_add (n - 1 - i),
      entry_eq_getD (n := n) (fun j => (holds.fits source (by decide) j).1) (by omega)] at this
    exact List.singleton_inj.1 this

theorem reverse_meets : reverse.Meets reversing := reverse_correct.meets (by rfl)

example : ∃ s, reverse.Holds [3] s ∧ (reverse.entry reversing [3]).contract.pre ((reverse.entry reversing [3]).before s) :=
  ⟨fun _ _ => [5], ⟨fun d mem _ => by revert d; decide, nofun⟩, show 3 ≤ 8 by decide⟩

/-- One round more reads past the end, which no static check sees. -/
example (s : Store) : ¬reverse.Reaches [0] (fun _ => True)
    (steps (Callee := Callee Goal) { reverse with body := [.loop "i" (.given 0 + 1) false [.copy (out.at (.counter "i")) (source.at (.counter "i"))]] } [0]) s :=
  fun h => absurd (h.2.2.2.1.1 _ List.mem_cons_self).2.2 (by decide)

/-! ## The static check -/

def layout : Layout := { prime := 97, limbs := [⟨0, 96⟩, ⟨64, 0⟩], maxSum := 96, montgomeryBits := 0 }

abbrev pair : Decl := elements layout "pair" 2
abbrev row : Decl := words "row" 4

def accepts (command : Command (Callee Goal)) (change : Program (Callee Goal) → Program (Callee Goal) := id) (I := reversing) : Bool :=
  ((change { reverse with scratch := [pair, row], body := [command] }).checkStatic I).isOk

def negate (out a : Place) : Command (Callee Goal) := .call (.operation layout .neg) [.output out, .input a]

def digits (out scalar : Place) : Command (Callee Goal) := .call (.task (.words (.digits 1 4 1))) [.output out, .input scalar]

-- Sizes and bounds.
#guard accepts (negate pair (pair.at 1)) && !accepts (negate pair (pair.at 2)) && !accepts (negate pair.whole pair)
-- A field's output may be its input, but may not overlap it in part. A kernel's may do neither.
#guard accepts (negate (row.at 1 2) (row.at 1 2)) && !accepts (negate (row.at 1 2) (row.at 2 2))
#guard accepts (digits row (row.at 1)) && !accepts (digits row row)
-- Arrays are declared once and as they are used, and inputs are not written.
#guard accepts (.copy row source) && !accepts (.copy source row) && !accepts (.copy (words "row" 5) source)
#guard !accepts (.comment "") fun P => { P with scratch := [row, row] }
-- Scratch has a bound.
#guard accepts (.comment "") fun P => { P with scratch := [words "t" (2 * .given 0)] }
#guard !accepts (.comment "") fun P => { P with scratch := [words "t" (9 - .given 0)] }
#guard !accepts (.comment "") fun P => { P with scratch := [words "t" (.var "v")] }
-- A table's cells fit their width.
#guard [(255, true), (256, false), (-1, false)].all fun (cell, fits) =>
  fits == accepts (.comment "") fun P => { P with tables := [⟨{ name := "t", width := 1, access := .input }, "", [[cell]]⟩] }
-- Only a program that says so reveals, by itself or through a callee, and its interface must say so too.
#guard [.declassify "d" row, .call (.program .leak) [.output row, .input (row.at 1)]].all fun command =>
  !accepts command && !accepts command ({ · with reveals := true }) &&
    accepts command ({ · with reveals := true }) { reversing with reveals := true }
-- A program expects each overlap that its interface allows.
#guard !accepts (.comment "") id { reversing with shares := fun _ _ => true }

end Limbsmith.Crypto.Program.Example
