//! The `word-by-word-montgomery` strategy: full words, with every element below the prime.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use limbsmith_ir::fiat::{Operation, divstep_count};
use limbsmith_ir::kernel::{Buffer, Logic};
use limbsmith_ir::{ByteOrder, Kernel, WordSize};

use super::{Plan, divstep, selectznz, start};
use crate::builder::{Builder, ZERO};
use crate::montgomery::Reducer;
use crate::number::{Number, ones, power_of_two, word_len};
use crate::strategy::{Reduction, Strategy};
use crate::{cost, linear};

/// Writes `operations`.
pub fn plan(prime: &UBig, word: WordSize, operations: &[Operation]) -> Plan {
    let strategies = Reduction::montgomery(word_len(word, prime));
    let strategies: Vec<Strategy> =
        strategies.map(|reduction| Strategy::new(word, prime, reduction, false)).collect();
    let cheapest = |operation| {
        let kernels = strategies.iter().filter_map(|strategy| kernel(strategy, operation));
        kernels.min_by_key(cost::price).expect("exact rounds work for every odd modulus")
    };
    Plan { layout: strategies[0].layout.clone(), kernels: operations.iter().map(cheapest).collect() }
}

/// The kernel of `operation`, unless the strategy's rounds leave too large a number.
fn kernel(strategy: &Strategy, operation: &Operation) -> Option<Kernel> {
    let (layout, prime, len) = (&strategy.layout, strategy.prime(), strategy.limbs());
    let mut builder = start(operation, layout);
    let element = |builder: &mut Builder, param| strategy.load(builder, param);
    let any_words =
        |builder: &mut Builder| Number::load(builder, Buffer::Param(1), &ones(builder.bits() * len));
    let constant = |value: UBig| {
        Number::constant(layout.word, &(value * power_of_two(layout.montgomery_bits as usize) % prime))
    };
    let result = match operation {
        Operation::Mul | Operation::Add | Operation::Sub => {
            let (a, b) = (element(&mut builder, 1), element(&mut builder, 2));
            match operation {
                Operation::Mul => strategy.multiply(&mut builder, &a, Some(&b))?,
                Operation::Add => linear::add(&mut builder, strategy, &a, &b),
                _ => linear::subtract(&mut builder, strategy, &a, &b),
            }
        }
        Operation::Square => {
            let a = element(&mut builder, 1);
            strategy.multiply(&mut builder, &a, None)?
        }
        Operation::Opp => {
            let a = element(&mut builder, 1);
            linear::subtract(&mut builder, strategy, &Number::ZERO, &a)
        }
        Operation::ToMontgomery => {
            let x = any_words(&mut builder);
            strategy.enter(&mut builder, &x)?
        }
        Operation::FromMontgomery => {
            let Reduction::Montgomery { scaled_rounds } = strategy.reduction else { return None };
            let x = any_words(&mut builder);
            let plain = Reducer::new(layout.word, prime, scaled_rounds).divide(&mut builder, &x, len);
            strategy.settle(&mut builder, &plain)?
        }
        Operation::One => constant(UBig::ONE),
        Operation::DivstepPrecomp => {
            let halve = |x: UBig, _| if x.bit(0) { (x + prime) >> 1 } else { x >> 1 };
            constant((0..divstep_count(prime.bit_len())).fold(UBig::ONE, halve))
        }
        Operation::Msat => {
            Number::constant(layout.word, prime).store(&mut builder, Buffer::Param(0), len + 1);
            return Some(builder.finish(None));
        }
        Operation::Nonzero => {
            let words = any_words(&mut builder).words;
            let any = words.into_iter().fold(ZERO, |any, word| builder.logic("any", Logic::Or, any, word));
            builder.store(Buffer::Param(0), 0, any);
            return Some(builder.finish(None));
        }
        Operation::PlainFromBytes => {
            let load = |index| builder.load_bytes(1, layout.byte_len(), ByteOrder::Little, index);
            let words: Vec<_> = (0..len).map(load).collect();
            words
                .into_iter()
                .enumerate()
                .for_each(|(index, word)| builder.store(Buffer::Param(0), index, word));
            return Some(builder.finish(None));
        }
        Operation::PlainToBytes => {
            for (index, word) in any_words(&mut builder).words.into_iter().enumerate() {
                builder.store_bytes(0, layout.byte_len(), ByteOrder::Little, index, word);
            }
            return Some(builder.finish(None));
        }
        Operation::Selectznz => return Some(selectznz(layout)),
        Operation::Divstep => return Some(divstep::kernel(strategy)),
        _ => unreachable!("{} is not a function of the Montgomery form", operation.name()),
    };
    Some(strategy.finish(builder, &result))
}
