//! The limbs on both sides of `base-conversion`, by fiat-crypto's rules.
//!
//! Limb `i` starts at bit `ceil(i * width)`. With the modulus written as `s - c`, the bounds are by default
//! the digits of `s - 1`.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use limbsmith_ir::{Limb, WordSize};
use limbsmith_synth::fiat::Ratio;

use super::arguments::Conversion;
use super::numbers::Given;
use crate::Error;
use crate::prime::MAX_BITS;

/// The input or the output.
struct Side<'a> {
    name: &'static str,
    width: &'a Ratio,
    multiplier: Option<&'a Given<Ratio>>,
    word: WordSize,
}

fn scale_up(value: impl Into<UBig>, ratio: &Ratio) -> UBig {
    (value.into() * &ratio.numerator + &ratio.denominator - 1u8) / &ratio.denominator
}

impl Side<'_> {
    fn check_width(&self) -> Result<(), Error> {
        let (Ratio { numerator, denominator }, name) = (self.width, self.name);
        if numerator < denominator || *numerator > denominator * MAX_BITS {
            return Err(Error::input(format!("a limb of the {name} must have from 1 to {MAX_BITS} bits")));
        }
        Ok(())
    }

    /// The bit at which a limb starts.
    fn start(&self, index: usize) -> usize {
        scale_up(index, self.width).try_into().expect("widths are within a limit")
    }

    /// The number of limbs that hold `bits` bits.
    fn count(&self, bits: usize) -> usize {
        let Ratio { numerator, denominator } = self.width.clone();
        let inverse = Ratio { numerator: denominator, denominator: numerator };
        scale_up(bits, &inverse).try_into().expect("a limb has at least one bit")
    }

    /// The lowest `count` digits of `value`.
    fn digits(&self, value: &UBig, count: usize) -> Vec<UBig> {
        let digit = |index| (value % (UBig::ONE << self.start(index + 1))) >> self.start(index);
        (0..count).map(digit).collect()
    }

    /// The bounds of `count` limbs that fill their widths.
    fn full(&self, count: usize) -> Vec<UBig> {
        self.digits(&((UBig::ONE << self.start(count)) - 1u8), count)
    }

    fn limbs(&self, bounds: Vec<UBig>) -> Result<Vec<Limb>, Error> {
        let (name, word) = (self.name, self.word);
        if bounds.is_empty() || self.start(bounds.len()) > 2 * MAX_BITS {
            let limit = 2 * MAX_BITS;
            return Err(Error::input(format!("the {name} must have a limb, and at most {limit} bits")));
        }
        let limb = |(index, bound): (usize, UBig)| {
            let bound = self.multiplier.map_or(bound.clone(), |factor| scale_up(bound, &factor.value));
            match u64::try_from(&bound) {
                Ok(max) if max <= word.max() => Ok(Limb { shift: self.start(index) as u32, max }),
                _ => Err(Error::input(format!(
                    "limb {index} of the {name} can reach {bound:#x}, which does not fit in {} bits",
                    word.bits()
                ))),
            }
        };
        bounds.into_iter().enumerate().map(limb).collect()
    }
}

/// The limbs of the input and of the output.
pub fn limbs(arguments: &Conversion) -> Result<(Vec<Limb>, Vec<Limb>), Error> {
    let word = arguments.common.word.value;
    let side = |name, width, multiplier| Side { name, width, multiplier, word };
    let source = side("input", &arguments.source_width.value, arguments.inbounds_multiplier.as_ref());
    let target = side("output", &arguments.target_width.value, arguments.outbounds_multiplier.as_ref());
    source.check_width()?;
    target.check_width()?;
    let largest = arguments.prime.first_term()?.max(UBig::ONE) - 1u8;

    let count = arguments.source_limbs.value;
    let inputs = source.limbs(match &arguments.inbounds {
        Some(list) => list.value.0.clone(),
        None if arguments.use_bitwidth_in => source.full(count),
        None => source.digits(&largest, count),
    })?;
    if inputs.len() != count {
        return Err(Error::input(format!("--inbounds has {} bounds, for {count} limbs", inputs.len())));
    }
    let outputs = target.limbs(match &arguments.outbounds {
        Some(list) => list.value.0.clone(),
        None if arguments.use_bitwidth_out => target.full(target.count(source.start(count))),
        None => target.digits(&largest, target.count(largest.bit_len())),
    })?;

    let sum: UBig = inputs.iter().map(|limb| UBig::from(limb.max) << limb.shift as usize).sum();
    let (needed, available) = (sum.bit_len(), target.start(outputs.len()));
    if needed > available {
        return Err(Error::input(format!(
            "the input can have {needed} bits, and the output has {available}"
        ))
        .help("use --use-bitwidth-out or --outbounds"));
    }
    Ok((inputs, outputs))
}
