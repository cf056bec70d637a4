//! Any prime, in limbs that leave their words room for sums of products.
//!
//! Limbs are never negative, and bounds are intervals on single limbs, so that a proof needs little more than to follow
//! them. A tight element has each lower limb within its width, and a top limb a little above that of the prime.

mod carry;
mod choose;
mod columns;
mod convert;
mod karatsuba;
mod paired;
mod product;

pub use choose::{cheapest, choose};
use dashu_int::UBig;
use limbsmith_ir::Layout;
pub use paired::Paired;

use super::Arithmetic;
use super::builder::Builder;
use super::number::{Number, difference, digits, reduced_products, scaled, sum};
use super::transpose::Records;
use super::word::Word;

/// Limb `i` has the weight `2^ceil(i · bits / limbs)`, however many there are.
#[derive(Clone, Copy)]
struct Radix {
    bits: u32,
    limbs: u32,
}

impl Radix {
    fn position(self, index: usize) -> u32 {
        (index as u32 * self.bits).div_ceil(self.limbs)
    }

    fn width(self, index: usize) -> u32 {
        self.position(index + 1) - self.position(index)
    }
}

/// How a product comes back to the length of an element.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reduction {
    /// Each upper column is multiplied by its weight modulo the prime.
    Fold,
    /// One round for each limb. The last few are exact, and the others are scaled.
    Montgomery { exact_rounds: usize },
}

#[derive(Clone)]
pub struct Limbs {
    layout: Layout,
    radix: Radix,
    reduction: Reduction,
    /// Whether two cross products are traded for one product of sums, where those fit the multiplier.
    uses_karatsuba: bool,
}

impl Limbs {
    /// The folded form of a layout whose limbs are evenly spaced.
    pub fn folded(layout: &Layout) -> Self {
        let radix = Radix { bits: layout.limbs[1].shift, limbs: 1 };
        Self { layout: layout.clone(), radix, reduction: Reduction::Fold, uses_karatsuba: false }
    }

    /// For a folded form, the limbs of `total` plus the products of some pairs, with no carries.
    pub fn multiply_add(&self, builder: &mut Builder, total: &[Word], pairs: &[[&Number; 2]]) -> Vec<Word> {
        let mut columns = self.columns(builder, pairs);
        // The two halves of the products then make chains of their own.
        columns.has_late_terms = builder.has_ifma();
        columns.start_from(builder, total);
        self.fold(builder, columns)
    }

    fn len(&self) -> usize {
        self.layout.limbs.len()
    }

    fn prime(&self) -> &UBig {
        &self.layout.prime
    }

    fn top_shift(&self) -> usize {
        self.layout.limbs[self.len() - 1].shift as usize
    }

    fn top_max(&self) -> u64 {
        self.layout.limbs[self.len() - 1].max
    }
}

impl Arithmetic for Limbs {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn summary(&self) -> String {
        let bits = (100.0 * f64::from(self.radix.bits) / f64::from(self.radix.limbs)).round() / 100.0;
        let form = if self.reduction == Reduction::Fold { "folded" } else { "in Montgomery form" };
        format!(
            "{} in radix 2^{bits}, {form}",
            if self.len() == 1 { "1 limb".to_owned() } else { format!("{} limbs", self.len()) }
        )
    }

    fn add(&self, builder: &mut Builder, x: &Number, y: &Number) -> Number {
        let limbs = x.limbs.iter().zip(&y.limbs).map(|(&x, &y)| builder.add(x, y)).collect();
        Number { limbs, computed: sum(&x.computed, &y.computed) }
    }

    /// Each limb of `y` is taken from a constant that covers it, and those make up a multiple of the prime.
    fn sub(&self, builder: &mut Builder, x: &Number, y: &Number) -> Number {
        let shortfall = (self.prime() - y.max(&self.layout) % self.prime()) % self.prime();
        let limb = |((&x, &y), digit): ((&Word, &Word), u64)| {
            let (cover, digit) = (builder.constant(y.max), builder.constant(digit));
            let offset = builder.add(cover, digit);
            let negated = builder.sub(offset, y, offset.max);
            builder.add(x, negated)
        };
        let limbs = x.limbs.iter().zip(&y.limbs).zip(digits(&self.layout, &shortfall)).map(limb).collect();
        Number { limbs, computed: difference(&x.computed, &y.computed) }
    }

    fn products(&self, builder: &mut Builder, pairs: &[[&Number; 2]]) -> Number {
        let (columns, computed) = (self.columns(builder, pairs), reduced_products(&self.layout, pairs));
        if self.reduction == Reduction::Fold {
            let folded = Number { limbs: self.fold(builder, columns), computed };
            self.settle(builder, &folded)
        } else {
            Number { limbs: self.divide(builder, columns, self.len()), computed }
        }
    }

    fn scale(&self, builder: &mut Builder, x: &Number, factor: u32) -> Number {
        let limbs = x.limbs.iter().map(|&limb| builder.times(limb, factor.into())).collect();
        Number { limbs, computed: scaled(&x.computed, factor) }
    }

    fn carry(&self, builder: &mut Builder, x: &Number) -> Number {
        x.with_limbs(self.carry_from(builder, &x.limbs, 0))
    }

    fn settle(&self, builder: &mut Builder, x: &Number) -> Number {
        self.settle_below(builder, x, self.top_max())
    }

    fn load(&self, builder: &mut Builder, scalar: &Layout, records: Records) -> Number {
        self.load_records(builder, scalar, records)
    }

    fn store(&self, builder: &mut Builder, x: &Number, scalar: &Layout, records: Records) -> Number {
        self.store_records(builder, x, scalar, records)
    }
}
