//! The module that implements the traits of the crate `ff`, with their constants.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;
use limbsmith_ir::Layout;

use super::generator::{self, Cofactor, TRIAL_BITS};
use crate::comment::Block;

pub fn print(layout: &Layout) -> String {
    let prime = &layout.prime;
    let (ring, order) = (ConstDivisor::new(prime.clone()), prime - 1u8);
    let twos = order.trailing_zeros().expect("the prime is above 1");
    let (generator, cofactor) = generator::choose(prime);
    let power = |exponent: UBig| format!("{:x}", ring.reduce(generator).pow(&exponent).residue());
    let values = [
        ("@modulus@", format!("{prime:#x}")),
        ("@bits@", prime.bit_len().to_string()),
        ("@radix@", format!("{:x}", (UBig::ONE << (8 * layout.byte_len())) % prime)),
        ("@about_generator@\n", about_generator(generator, cofactor)),
        ("@generator@", format!("{generator:x}")),
        ("@twos@", twos.to_string()),
        ("@root@", power(&order >> twos)),
        ("@inverse_root@", power(&order - (&order >> twos))),
        ("@delta@", power(UBig::ONE << twos)),
    ];
    values.iter().fold(include_str!("templates/ff.rs").into(), |text, (key, value)| text.replace(key, value))
}

fn about_generator(generator: u32, cofactor: Cofactor) -> String {
    let text = match cofactor {
        Cofactor::Factored => {
            format!("{generator}, the least generator. This is confirmed: p - 1 was factored completely.")
        }
        Cofactor::ProbablePrime(bits) => format!(
            "{generator}, the least generator. This is confirmed by a complete factorisation of p - 1, whose \
             factor of {bits} bits was tested to be prime (Miller-Rabin), not proved."
        ),
        Cofactor::Composite(bits) => format!(
            "{generator}, which is not a square. That it generates the whole group is not confirmed, because a \
             composite factor of p - 1 with {bits} bits was not split. It is no q-th power for any prime q \
             below 2^{TRIAL_BITS} that divides p - 1, and no smaller number is a generator."
        ),
    };
    Block::default().text(&text).lines("    ///")
}
