//! Searches for a certificate that a number is prime.
//!
//! It factors `n - 1` and `n + 1` until enough of one is known, and proves the large factors in the same way.
//! Untrusted, and deterministic: the effort is counted in elliptic curves. Start at [`certify`].

mod curve;
mod factor;
mod probable;
mod ring;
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
const ROUNDS: [u32; 6] = [0, 2, 6, 16, 40, 100];

/// The work that all curves together may take, for a number of up to 256 bits. It grows in proportion to the
/// length, until that is 768 bits.
const BUDGET: usize = 80 * curve::cost(4);

/// How hard the search tries to factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Small primes and the hints.
    Division,
    /// Those, and then elliptic curves up to a fixed budget.
    Curves,
}

/// Where a search that found no certificate is stuck. All are lengths in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unfactored {
    /// Of the probable prime `q` whose neighbours resist: the number itself, or one that its proof would rest on.
    pub prime_bits: usize,
    /// Of the composite that is left of `q - 1`.
    pub below_bits: usize,
    /// Of the composite that is left of `q + 1`.
    pub above_bits: usize,
}

/// Searches for steps that prove `n`, a probable prime. Each step rests on those after it.
///
/// `hints` are tried as divisors of every number that has to be factored. They need not be prime.
pub fn certify(n: &UBig, hints: &[UBig], effort: Effort) -> Result<Vec<Step>, Unfactored> {
    let budget = BUDGET * n.bit_len().clamp(256, 768) / 256;
    let mut search = Search { hints, budget, factorings: HashMap::new(), steps: Vec::new() };
    let rounds = if effort == Effort::Curves { &ROUNDS[..] } else { &[0] };
    if !rounds.iter().any(|&curves| search.prove(n, curves)) {
        return Err(search.obstacle(n));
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
            side.suffices(n, &factors.iter().product()).then(|| side.step(n, factors))?
        });
        let found = step.is_some();
        self.steps.extend(step);
        found
    }

    /// Prime factors of a neighbour of `n`, from the least up, and no more than suffice.
    fn proved_factors(&mut self, n: &UBig, side: Side, curves: u32) -> Vec<UBig> {
        let mut budget = self.budget;
        let factoring = self.factoring(n, side);
        factoring.run_curves(curves, &mut budget);
        let candidates = factoring.primes();
        self.budget = budget;
        let is_promising = side.suffices(n, &candidates.iter().product());
        let (mut factors, mut order) = (Vec::new(), UBig::ONE);
        for candidate in candidates {
            if side.suffices(n, &order) {
                break;
            }
            if self.prove(&candidate, if is_promising { curves } else { 0 }) {
                order *= &candidate;
                factors.push(candidate);
            }
        }
        factors
    }

    /// Follows the unproved factors that would suffice for `n`, which is not proved, as far as they lead.
    fn obstacle(&mut self, n: &UBig) -> Unfactored {
        let mut left = Vec::new();
        for side in [Side::Below, Side::Above] {
            let candidates = self.factoring(n, side).primes();
            let known = candidates.iter().product();
            if side.suffices(n, &known)
                && let Some(unproved) = candidates.iter().find(|candidate| !self.prove(candidate, 0))
            {
                return self.obstacle(unproved);
            }
            left.push((side.of(n) / known).bit_len());
        }
        Unfactored { prime_bits: n.bit_len(), below_bits: left[0], above_bits: left[1] }
    }

    fn factoring(&mut self, n: &UBig, side: Side) -> &mut Factoring {
        self.factorings.entry(side.of(n)).or_insert_with_key(|number| Factoring::new(number, self.hints))
    }
}
