//! Searches for a short addition chain for a fixed exponent.
//!
//! A chain first computes the [`dictionary`], a few odd powers. It then reads the exponent from the top, squaring
//! for each bit and multiplying for each word of a [`cover`]. For one dictionary the best cover is found exactly,
//! and [`anneal`] varies the dictionary. [`links`] writes the winner out. `docs/chains.md` has the method and
//! its results.
//!
//! Untrusted: a wrong chain is rejected by the checker.
//! Deterministic: the effort is a count of dictionaries, which depends only on the exponent's length.
//! Start at [`search`].

mod anneal;
mod cover;
mod dictionary;
mod links;
#[cfg(test)]
mod tests;

use dashu_int::UBig;
use limbsmith_ir::chain::Link;

/// A chain that raises slot 0 to the power `exponent`, and leaves that in slot 1. Every step of it is used.
pub fn search(exponent: &UBig) -> Vec<Link> {
    if exponent.is_zero() {
        return vec![Link::One { dst: 1 }];
    }
    if exponent.is_one() {
        return vec![Link::One { dst: 2 }, Link::Mul { dst: 1, a: 0, b: 2 }];
    }
    let exponent = cover::Exponent::new(exponent);
    let dictionary = anneal::best_dictionary(&exponent);
    links::write(&dictionary, &exponent.cover(&dictionary).terms())
}
