//! The kernels of [`Operation::OPTIONAL`] for unsaturated limbs.

use limbsmith_ir::kernel::Buffer;
use limbsmith_ir::{Kernel, Operation};

use super::columns::{Columns, total};
use super::kernels::finish;
use super::multiply::{Factor, Factors};
use super::wide::Wide;
use super::{Obstacle, Radix, Writer, words};
use crate::builder::{Builder, Style};
use crate::cost;
use crate::number::Number;

impl Writer {
    /// The kernel of one of [`Operation::OPTIONAL`], for a radix that can multiply and decode.
    pub fn optional(&self, operation: Operation, style: Style) -> Kernel {
        let builder = Builder::function(operation, &self.layout, style);
        let kernel = match operation {
            Operation::MulSmall => self.mul_small(builder),
            Operation::MulWide => self.mul_wide(builder),
            Operation::ReduceWide => self.reduce_wide(builder),
            _ => unreachable!("{} is not optional", operation.name()),
        };
        kernel.expect("the multiplication has sums as large, and the decoder's carries die out")
    }

    /// Ends [`Operation::MulWide`], given the columns of the product.
    pub fn finish_wide(&self, mut builder: Builder, columns: &[Wide]) -> Kernel {
        let wide = self.layout.wide();
        builder.comment("Add up the columns in full words");
        let product = words::pack(&mut builder, &self.radix, columns, wide.max_sum);
        product.store(&mut builder, Buffer::Param(0), wide.limbs.len());
        builder.finish(None)
    }

    /// Carries the products as they are. If a pass gains only a few bits, it is cheaper to cut them up first.
    fn mul_small(&self, mut builder: Builder) -> Result<Kernel, Obstacle> {
        let (limbs, k) = (self.load(&mut builder, 1, false), builder.integer(2));
        let k = Wide::word(&mut builder, k, u32::MAX.into());
        let mut sum = Columns::new(&self.radix);
        limbs.iter().enumerate().for_each(|(limb, &value)| sum.product(limb, false, value, k));
        let carried = settle(builder.clone(), sum);

        builder.comment("Add up k times each limb in full words");
        let column = |(index, limb): (usize, &Wide)| limb.times(&mut builder, &format!("t{index}"), k);
        let columns = limbs.iter().enumerate().map(column).collect::<Result<Vec<_>, _>>()?;
        let multiple = words::pack(&mut builder, &self.radix, &columns, &self.layout.max_sum * u32::MAX);
        let folded = self.reduce(builder, &multiple);
        let price = |kernel: &Result<Kernel, Obstacle>| {
            kernel.as_ref().map(cost::price).map_err(|&obstacle| obstacle)
        };
        std::cmp::min_by_key(carried, folded, price)
    }

    fn mul_wide(&self, mut builder: Builder) -> Result<Kernel, Obstacle> {
        let [a, b] = [("a", 1), ("b", 2)]
            .map(|(name, param)| Factor::new(name, &self.load(&mut builder, param, false)));
        let mut columns = Vec::new();
        for (index, products) in Factors(a, Some(b)).columns(&mut builder, &self.radix)?.iter().enumerate() {
            builder.comment(format!("Column {index}, of weight 2^{}", self.radix.position(index)));
            columns.push(total(&mut builder, &format!("t{index}"), products)?);
        }
        Ok(self.finish_wide(builder, &columns))
    }

    fn reduce_wide(&self, mut builder: Builder) -> Result<Kernel, Obstacle> {
        let product = Number::load(&mut builder, Buffer::Param(1), &self.layout.wide().max_sum);
        self.reduce(builder, &product)
    }

    fn reduce(&self, mut builder: Builder, integer: &Number) -> Result<Kernel, Obstacle> {
        let sum = words::unpack(&mut builder, &self.radix, &integer.words)?;
        settle(builder, sum)
    }
}

/// Ends a kernel whose result is `sum`.
fn settle(mut builder: Builder, sum: Columns) -> Result<Kernel, Obstacle> {
    let settled = sum.patient().settle(&mut builder, Radix::tight)?;
    Ok(finish(builder, &settled.limbs))
}
