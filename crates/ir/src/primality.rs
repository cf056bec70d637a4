//! Certificates that a number is prime. `Check/Primality.lean` checks them.

use dashu_int::UBig;

/// Primes below this are found by trial division, and need no step.
pub const SMALL_LIMIT: u32 = 1 << 20;

/// Shows that a number is prime, given that some factors of its neighbour are.
///
/// The witness is `re + im · √discriminant`, and its order is the product of the factors. With `im = 0` this is
/// Pocklington's test, and that product must reach the cube root of the number. Otherwise the witness has norm 1,
/// and the product must exceed the square root by more than 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The number.
    pub number: UBig,
    /// What the witness has a square root of.
    pub discriminant: u32,
    /// `re` and `im`.
    pub witness: (UBig, UBig),
    /// Prime factors of `number - 1` or of `number + 1`, with repeats. Each is small, or has a later step.
    pub factors: Vec<UBig>,
}
