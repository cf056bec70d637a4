//! Searches for a certificate that a number is prime.
//!
//! It factors `n - 1` and `n + 1` until enough of one is known, and proves the large factors in the same way.
//! Untrusted, and deterministic: the effort is counted in elliptic curves. Start at [`certify`].

mod factor;
mod probable;
mod witness;

use std::collections::HashMap;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use limbsmith_ir::primality::{SMALL_LIMIT, Step};

use self::factor::Factoring;
pub use self::probable::{is_probable_prime, small_factor};
use self::witness::Side;

/// How many curves each composite has met by the end of each round. Short rounds come first, so that one hard
/// number does not take the whole budget.
const ROUNDS: [u32; 5] = [0, 2, 6, 16, 40];

/// The work that all curves together may take: a hundred of them at 256 bits.
const BUDGET: usize = 100 * factor::curve_cost(256);

/// No certificate was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unfactored {
    /// The length of what is left of `n - 1` without its proved factors.
    pub cofactor_bits: usize,
}

/// Searches for steps that prove `n`, a probable prime. Each step rests on those after it.
///
/// `hints` are tried as divisors of every number that has to be factored. They need not be prime.
pub fn certify(n: &UBig, hints: &[UBig]) -> Result<Vec<Step>, Unfactored> {
    let mut search = Search { hints, budget: BUDGET, factorings: HashMap::new(), steps: Vec::new() };
    if !ROUNDS.into_iter().any(|curves| search.prove(n, curves)) {
        let known: UBig = search.proved_factors(n, Side::Below, 0).iter().product();
        return Err(Unfactored { cofactor_bits: (Side::Below.of(n) / known).bit_len() });
    }
    // Keep only what the last step rests on.
    let mut needed = vec![n.clone()];
    let is_needed = |step: &Step| {
        let is_needed = needed.contains(&step.number);
        needed.extend(step.factors.iter().filter(|_| is_needed).cloned());
        is_needed
    };
    Ok(search.steps.into_iter().rev().filter(is_needed).collect())
}

struct Search<'a> {
    hints: &'a [UBig],
    budget: usize,
    factorings: HashMap<UBig, Factoring>,
    /// Each rests on those before it.
    steps: Vec<Step>,
}

impl Search<'_> {
    /// Whether `n` is proved, once each composite on the way has met this many curves.
    fn prove(&mut self, n: &UBig, curves: u32) -> bool {
        if *n < SMALL_LIMIT.into() || self.steps.iter().any(|step| step.number == *n) {
            return true;
        }
        let step = [Side::Below, Side::Above].into_iter().find_map(|side| {
            let factors = self.proved_factors(n, side, curves);
            side.suffices(n, &factors).then(|| side.step(n, factors))?
        });
        let found = step.is_some();
        self.steps.extend(step);
        found
    }

    /// Prime factors of a neighbour of `n`, from the least up, and no more than suffice.
    fn proved_factors(&mut self, n: &UBig, side: Side, curves: u32) -> Vec<UBig> {
        let factoring =
            self.factorings.entry(side.of(n)).or_insert_with_key(|number| Factoring::new(number, self.hints));
        factoring.run_curves(curves, &mut self.budget);
        let candidates = factoring.primes();
        let is_promising = side.suffices(n, &candidates);
        let mut factors = Vec::new();
        for candidate in candidates {
            if side.suffices(n, &factors) {
                break;
            }
            if self.prove(&candidate, if is_promising { curves } else { 0 }) {
                factors.push(candidate);
            }
        }
        factors
    }
}
