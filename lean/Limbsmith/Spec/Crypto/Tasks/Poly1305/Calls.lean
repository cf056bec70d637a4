import Limbsmith.Spec.Crypto.Tasks.Poly1305
/-! # The orders in which Poly1305's tasks may be called

A caller only passes bytes of the key and the message, and buffers that earlier calls wrote. `Tags.eq_mac` shows that
each such order gives `mac`. -/
namespace Limbsmith.Crypto.Poly1305

/-- All that is known of a call on `n` blocks, given the cells of each parameter before and after. If the precondition
fails, that is nothing. -/
def Task.Call (task : Task) (n : Nat) (before after : List (List Int)) : Prop :=
  (task.job.contract n).pre (before.getD · []) → (task.job.contract n).post (before.getD · []) (after.getD · []) 0

/-- The `count` cells of `width` bytes at an offset of some bytes, which are followed by zeros. -/
def cellsAt (width : Nat) (bytes : Bytes) (offset count : Nat) : List Int :=
  (List.range count).map fun i => fromLittleEndian ((bytes.drop (offset + width * i)).take width)

/-- The lanes after some blocks of `message`, if `state` had the first `start`. -/
inductive InLanes (form : Form) (message : Bytes) (table state : List Int) (start : Nat) : Nat → List Int → Prop
  | enter {lanes} : (Task.enter form).Call 1 [[], state, cellsAt form.width message (16 * start) (2 * form.lanes)] [lanes] →
    InLanes form message table state start (start + form.blocks) lanes
  | update {done n lanes lanes'} : InLanes form message table state start done lanes →
    (Task.update form).Call n [lanes, cellsAt form.width message (16 * done) (2 * form.lanes * n), table] [lanes'] →
    InLanes form message table state start (done + form.blocks * n) lanes'

/-- The buffers `key` and `state` after some whole blocks of `message`. -/
inductive Absorbed (secret message : Bytes) (key : List Int) : Nat → List Int → Prop
  | start {state} : Task.start.Call 1 [[], [], cellsAt 8 secret 0 2] [state, key] → Absorbed secret message key 0 state
  | blocks {done n state state'} : Absorbed secret message key done state →
    Task.blocks.Call n [state, cellsAt 8 message (16 * done) (2 * n), key] [state'] →
    Absorbed secret message key (done + n) state'
  | lanes {form done done' state table lanes state'} : Absorbed secret message key done state → 0 < form.blocks →
    (Task.prepare form).Call 1 [[], key] [table] → InLanes form message table state done done' lanes →
    (Task.leave form).Call 1 [[], lanes, key] [state'] → Absorbed secret message key done' state'

/-- Some calls absorb all whole blocks, `last` takes what is left if there is anything, and `finish` writes `tag`. -/
def Tags (secret message tag : Bytes) : Prop :=
  let whole := message.length / 16
  ∃ key state state', Absorbed secret message key whole state ∧
    (if message.length % 16 = 0 then state' = state
      else Task.last.Call 1 [state, cellsAt 8 (message.drop (16 * whole) ++ [1]) 0 2, key] [state']) ∧
    tag.length = 16 ∧ Task.finish.Call 1 [[], state', cellsAt 8 secret 16 2] [cellsAt 8 tag 0 2]

end Limbsmith.Crypto.Poly1305
