//! Chooses a representation for a prime and writes the kernels of its field.
//!
//! Every number that a kernel computes carries an exact upper bound, and the bounds decide which
//! words, carries and corrections are needed. Each way to reduce is written out, and the cheapest wins.
//!
//! Untrusted: a wrong bound gives a kernel that the checker rejects.
//! Deterministic: the result depends only on the value of the prime and on the options.
//! Start at [`field`].

mod builder;
mod bytes;
pub mod chain;
mod choose;
pub mod compact;
mod cost;
mod estimate;
mod explain;
pub mod fiat;
mod form;
pub mod formula;
pub mod lanes;
mod linear;
mod montgomery;
mod number;
mod optional;
mod product;
pub mod routines;
pub mod sheet;
mod solinas;
mod strategy;
mod sum;
mod tidy;
mod unsaturated;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use limbsmith_ir::kernel::Op;
use limbsmith_ir::{Kernel, Layout, Operation, WordSize};

pub use crate::explain::{Candidate, Explanation, explain};
pub use crate::form::{Form, forms};

/// The length of the largest prime that [`field`] accepts.
pub const MAX_BITS: usize = 1024;

/// A family of representations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repr {
    /// Whichever multiplies fastest.
    #[default]
    Auto,
    /// Full-word limbs with Montgomery's factor. It works for every prime.
    Montgomery,
    /// Full-word limbs without a factor, for primes close to a power of two.
    Saturated,
    /// Limbs with bits to spare, so that carries can be put off, for primes close to a power of two.
    Unsaturated,
}

/// What the user may decide.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The representation.
    pub repr: Repr,
    /// The size of a limb's word.
    pub word: WordSize,
    /// The number of limbs. With [`Repr::Auto`] it asks for [`Repr::Unsaturated`]. The forms with full
    /// words have no choice, and do not read it.
    pub limbs: Option<usize>,
}

impl Options {
    fn is_unsaturated(&self) -> bool {
        self.repr == Repr::Unsaturated || (self.repr == Repr::Auto && self.limbs.is_some())
    }
}

/// The code for one operation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// What it computes.
    pub operation: Operation,
    /// The kernel to print, shaped for a compiler.
    pub portable: Kernel,
    /// A kernel shaped for a processor with two carry flags, if the operation deserves assembly.
    pub machine: Option<Kernel>,
}

impl Function {
    /// The kernel for a processor with one carry flag, which products overwrite: the one that suits a compiler,
    /// unless that has loops or tables, which the back end does not take.
    pub fn baseline(&self) -> Option<&Kernel> {
        self.machine
            .as_ref()
            .map(|machine| if is_unrolled(&self.portable) { &self.portable } else { machine })
    }
}

fn is_unrolled(kernel: &Kernel) -> bool {
    let is_rolled = |op: &&Op| matches!(op, Op::Repeat { .. } | Op::Declare { .. } | Op::Assign { .. });
    kernel.tables.is_empty()
        && !kernel.steps().iter().any(is_rolled)
        && kernel.callees().all(|it| is_unrolled(it))
}

/// A whole field, not yet proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// How elements are stored.
    pub layout: Layout,
    /// The functions, in the order of [`Layout::operations`].
    pub functions: Vec<Function>,
    /// The functions for [`Operation::OPTIONAL`], in order. They have no say in the choice of a layout.
    pub optional: Vec<Function>,
    /// The choice that was made, in one line.
    pub summary: String,
}

/// Why there is no plan.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The modulus is even, or below 3.
    #[error("the modulus must be odd and at least 3")]
    NotOdd,
    /// The modulus has more than [`MAX_BITS`] bits.
    #[error("the modulus has {0} bits, and the limit is {MAX_BITS}")]
    TooLarge(usize),
    /// [`Repr::Saturated`] was asked for, and folding does not reduce modulo this prime.
    #[error(
        "the saturated form needs a prime 2^k - c or 2^k + c with c much smaller than 2^k, so use the \
         Montgomery form for this one"
    )]
    NotSaturated,
    /// Folding whole words does not reduce modulo this prime.
    #[error(
        "folding whole words needs a prime 2^k - c with c much smaller than 2^k, so use the Montgomery form"
    )]
    NotFoldable,
    /// The limbs of a base conversion cannot hold what they must.
    #[error("{0}")]
    Conversion(String),
    /// The bounds that were asked for cannot be met with any number of limbs.
    #[error("{0}")]
    Bounds(&'static str),
    /// The number of limbs that was asked for cannot work, or no number can.
    #[error("{reason}; {}", match .instead {
        Some(1) => "1 limb works".to_owned(),
        Some(count) => format!("{count} limbs work"),
        None => "no practical number of unsaturated limbs works, so use the Montgomery form".to_owned(),
    })]
    Limbs {
        /// What goes wrong, as a clause.
        reason: String,
        /// A number of limbs that works.
        instead: Option<usize>,
    },
}

fn check_modulus(prime: &UBig) -> Result<(), Error> {
    if !prime.bit(0) || prime.is_one() {
        return Err(Error::NotOdd);
    }
    if prime.bit_len() > MAX_BITS {
        return Err(Error::TooLarge(prime.bit_len()));
    }
    Ok(())
}

/// Writes every function of the field of `prime` elements. Primality is the caller's to test.
pub fn field(prime: &UBig, options: &Options) -> Result<Plan, Error> {
    check_modulus(prime)?;
    if options.is_unsaturated() {
        return unsaturated::field(prime, options);
    }
    Ok(choose::choose(prime, options).ok_or(Error::NotSaturated)?.plan())
}
