//! Chooses how each routine works, and finds its constants.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;
use limbsmith_ir::Layout;
use limbsmith_ir::routine::{Function, Plan};

use crate::chain;
use crate::number::power_of_two;

/// The most bits in a digit of Tonelli and Shanks's method. Each digit scans a table of two to this power entries.
const ROOT_WINDOW: usize = 4;

/// The plan of `function`. If the modulus is not prime, the checker may refuse it.
pub fn plan(layout: &Layout, function: &Function) -> Plan {
    let (bits, word_bits) = (layout.prime.bit_len(), layout.word.bits() as usize);
    match function {
        // One product is so quick here that a power beats the steps.
        Function::Invert | Function::IsSquare if bits <= word_bits => Plan::Power,
        Function::Invert => {
            let (batches, steps) = in_batches(bits, (word_bits - 4) / 3 * 3);
            let scale = power_of_two((word_bits - steps) * batches) % &layout.prime;
            Plan::Inversion { batches, packs: [2, 1, 0].map(|extra| (steps + extra) / 3), scale }
        }
        Function::IsSquare | Function::Kronecker => {
            // Kronecker's `a` may exceed `b`, which costs the steps of one more bit.
            let bits = if *function == Function::Kronecker { 8 * layout.byte_len() + 1 } else { bits };
            let steps = (word_bits - 6) / 3;
            Plan::Symbol { batches: steps_for(bits).div_ceil(steps), steps }
        }
        Function::FixedPower(exponent) => Plan::Chain(chain::search(exponent)),
        Function::InverseRoot => Plan::Root { generator: generator(&layout.prime), window: ROOT_WINDOW },
        _ => Plan::Plain,
    }
}

/// How many half-delta division steps end every run on numbers of `bits` bits. Lean proves the bound.
fn steps_for(bits: usize) -> usize {
    (9437 * bits + 1).div_ceil(4096)
}

/// The fewest batches of at most `most` steps that suffice, and the fewest steps that each then needs.
fn in_batches(bits: usize, most: usize) -> (usize, usize) {
    let batches = steps_for(bits).div_ceil(most);
    (batches, steps_for(bits).div_ceil(batches))
}

/// A residue whose order is the power of two in p - 1: the odd part's power of the least that is no square.
fn generator(prime: &UBig) -> UBig {
    let (ring, even) = (ConstDivisor::new(prime.clone()), prime - 1u8);
    let odd = &even >> even.trailing_zeros().unwrap_or(0);
    // Under the extended Riemann hypothesis the least one is below 2·ln²(p).
    let mut candidates = (2..=prime.bit_len().pow(2)).map(|candidate| ring.reduce(candidate));
    let other = candidates.find(|candidate| candidate.pow(&(prime >> 1)).residue() == even);
    other.map_or(UBig::ONE, |other| other.pow(&odd).residue())
}
