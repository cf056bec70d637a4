//! The strategies and their arguments. The doc comments here are the text of `--help` and of the manual page.

use clap::{Args, Subcommand, ValueHint};
use limbsmith_ir::WordSize;
use limbsmith_synth::fiat::{LimbCount, Ratio};

use super::flags::Flags;
use super::numbers::{Bounds, Given, Modulus};
use super::operations::{CONVERSION, DETTMAN, UNSATURATED, help};
use super::operations::{MONTGOMERY, SATURATED, SOLINAS_REDUCTION};

/// One of fiat-crypto's strategies, with the rest of the command line.
#[derive(Clone, Debug, Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a run has one")]
pub enum Strategy {
    /// Arithmetic in limbs with spare bits, modulo a prime close to a power of two.
    #[command(args_override_self = true, after_help = help(UNSATURATED))]
    UnsaturatedSolinas(Unsaturated),
    /// Arithmetic in Montgomery form, modulo any odd number.
    #[command(args_override_self = true, after_help = help(MONTGOMERY))]
    WordByWordMontgomery(FullWords),
    /// Multiplication in full words, with a carry word, modulo a prime close to a power of two.
    #[command(args_override_self = true, after_help = help(SATURATED))]
    SaturatedSolinas(FullWords),
    /// Multiplication and squaring in full words, modulo a prime close to a power of two.
    #[command(args_override_self = true, after_help = help(SOLINAS_REDUCTION))]
    SolinasReduction(FullWords),
    /// Multiplication and squaring in limbs with a short top one, as libsecp256k1 has them.
    #[command(args_override_self = true, after_help = help(DETTMAN))]
    DettmanMultiplication(Dettman),
    /// Conversion of an integer from one width of limb to another.
    #[command(args_override_self = true, after_help = help(CONVERSION))]
    BaseConversion(Conversion),
}

/// What every strategy starts with.
#[derive(Clone, Debug, Args)]
pub(super) struct Common {
    /// A word that goes into every name. It may be empty.
    #[arg(value_hint = ValueHint::Other)]
    pub description: String,
    /// The bits in a word: 32 or 64.
    #[arg(value_name = "WORDSIZE", value_hint = ValueHint::Other)]
    pub word: Given<WordSize>,
    #[command(flatten)]
    pub flags: Flags,
}

/// What every strategy ends with.
#[derive(Clone, Debug, Args)]
pub(super) struct Wanted {
    /// The functions to generate [default: all].
    #[arg(value_name = "OPERATION", value_hint = ValueHint::Other)]
    pub operations: Vec<String>,
}

#[derive(Clone, Debug, Args)]
pub struct FullWords {
    #[command(flatten)]
    pub(super) common: Common,
    /// The modulus, such as '2^255 - 19'.
    #[arg(value_hint = ValueHint::Other)]
    pub(super) prime: Given<Modulus>,
    #[command(flatten)]
    pub(super) wanted: Wanted,
}

#[derive(Clone, Debug, Args)]
pub struct Unsaturated {
    #[command(flatten)]
    pub(super) common: Common,
    /// The number of limbs; '(auto)' for the first that works, or '(autoN)' for the Nth, from 0.
    #[arg(value_hint = ValueHint::Other)]
    pub(super) limbs: Given<LimbCount>,
    /// The modulus, such as '2^255 - 19'.
    #[arg(value_hint = ValueHint::Other)]
    pub(super) prime: Given<Modulus>,
    #[command(flatten)]
    pub(super) wanted: Wanted,
    /// Multiply the tight bounds by a fraction, such as 1.1 or 11/10.
    #[arg(long, value_name = "Q", help_heading = "Bounds", value_hint = ValueHint::Other)]
    pub(super) tight_bounds_mul_by: Option<Given<Ratio>>,
}

#[derive(Clone, Debug, Args)]
pub struct Dettman {
    #[command(flatten)]
    pub(super) common: Common,
    /// The number of limbs.
    #[arg(value_hint = ValueHint::Other)]
    pub(super) limbs: Given<usize>,
    /// The bits in the top limb.
    #[arg(value_hint = ValueHint::Other)]
    pub(super) last_limb_width: Given<usize>,
    /// The limb in which fiat-crypto's last reduction lands. No contract depends on it, nor does this code.
    #[arg(value_hint = ValueHint::Other)]
    pub(super) last_reduction: Given<usize>,
    /// The modulus, such as '2^256 - 4294968273'.
    #[arg(value_hint = ValueHint::Other)]
    pub(super) prime: Given<Modulus>,
    #[command(flatten)]
    pub(super) wanted: Wanted,
    /// Multiply the bounds of the inputs by a fraction. Those of the output follow.
    #[arg(long, value_name = "Q", help_heading = "Bounds", value_hint = ValueHint::Other)]
    pub(super) inbounds_multiplier: Option<Given<Ratio>>,
}

#[derive(Clone, Debug, Args)]
pub struct Conversion {
    #[command(flatten)]
    pub(super) common: Common,
    /// The number of limbs in the input.
    #[arg(value_hint = ValueHint::Other)]
    pub(super) source_limbs: Given<usize>,
    /// The modulus, such as '2^255 - 19'. By default, integers are below its first term.
    #[arg(value_hint = ValueHint::Other)]
    pub(super) prime: Given<Modulus>,
    /// The bits in a limb of the input, such as 51 or 25.5.
    #[arg(value_hint = ValueHint::Other)]
    pub(super) source_width: Given<Ratio>,
    /// The bits in a limb of the output.
    #[arg(value_hint = ValueHint::Other)]
    pub(super) target_width: Given<Ratio>,
    #[command(flatten)]
    pub(super) wanted: Wanted,
    /// The largest value of each limb of the input, such as '[2^51; 2^51]'.
    #[arg(long, value_name = "LIST", help_heading = "Bounds", value_hint = ValueHint::Other)]
    pub(super) inbounds: Option<Given<Bounds>>,
    /// The largest value of each limb of the output.
    #[arg(long, value_name = "LIST", help_heading = "Bounds", value_hint = ValueHint::Other)]
    pub(super) outbounds: Option<Given<Bounds>>,
    /// Multiply the bounds of the input by a fraction.
    #[arg(long, value_name = "Q", help_heading = "Bounds", value_hint = ValueHint::Other)]
    pub(super) inbounds_multiplier: Option<Given<Ratio>>,
    /// Multiply the bounds of the output by a fraction.
    #[arg(long, value_name = "Q", help_heading = "Bounds", value_hint = ValueHint::Other)]
    pub(super) outbounds_multiplier: Option<Given<Ratio>>,
    /// Let every limb of the input fill its width.
    #[arg(long, conflicts_with = "inbounds", help_heading = "Bounds")]
    pub(super) use_bitwidth_in: bool,
    /// Give the output enough full limbs for the whole width of the input.
    #[arg(long, conflicts_with = "outbounds", help_heading = "Bounds")]
    pub(super) use_bitwidth_out: bool,
}
