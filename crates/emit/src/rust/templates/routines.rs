//! The routines that were proved, statement by statement. `lib.rs` has the contracts.
//!
//! Every `bool` here is secret. Only counts and counters decide a branch or an index.

#![allow(unused_assignments, reason = "variables are declared first, as proved")]
#![allow(clippy::needless_range_loop, reason = "loops count, as proved")]

use crate::{Element, LIMBS, @native@portable};

type Limbs = [@word@; LIMBS];

/// Returns what `call` writes. This serves a call whose output shares a variable with an input.
#[inline(always)]
fn apart(call: impl FnOnce(&mut Limbs)) -> Limbs {
    let mut new = [0; LIMBS];
    call(&mut new);
@copy_by_words@
    new
}

/// Returns `sum` plus the weight of each flag that is set, without a branch.
#[inline(always)]
fn weighted_sum(mut sum: i8, terms: &[(i8, bool)]) -> i8 {
    for &(weight, flag) in terms {
        sum = sum.wrapping_add(weight & core::hint::black_box(i8::from(flag).wrapping_neg()));
    }
    sum
}
