//! Picks the strategy for a prime, by writing the multiplications of every candidate and pricing them.

use dashu_int::UBig;
use limbsmith_ir::Operation;

use crate::builder::Style;
use crate::number::word_len;
use crate::solinas::{Cut, Shape};
use crate::strategy::{Reduction, Strategy};
use crate::{Function, Options, Repr, bytes, cost};

/// The winning strategy, with its multiplications.
pub struct Choice {
    /// The strategy.
    pub strategy: Strategy,
    /// Its multiplication.
    pub mul: Function,
    /// Its squaring.
    pub square: Function,
}

/// The cheapest strategy that the options allow, if any works. Of equals, the first wins.
pub fn choose(prime: &UBig, options: &Options) -> Option<Choice> {
    let priced = candidates(prime, options).into_iter().filter_map(|strategy| {
        let mul = strategy.multiplication(Operation::Mul, Style::Machine)?;
        let square = strategy.multiplication(Operation::Square, Style::Machine)?;
        Some((cost::price(&mul) + cost::price(&square), strategy, mul, square))
    });
    let mut priced: Vec<_> = priced.collect();
    priced.sort_by_key(|candidate| candidate.0);
    priced.into_iter().find_map(|(_, strategy, mul, square)| {
        bytes::from_words(&strategy)?;
        let function = |operation, machine| {
            let portable = strategy.multiplication(operation, Style::Portable)?;
            Some(Function { operation, portable, machine: Some(machine) })
        };
        let (mul, square) = (function(Operation::Mul, mul)?, function(Operation::Square, square)?);
        Some(Choice { strategy, mul, square })
    })
}

fn candidates(prime: &UBig, &Options { repr, word, .. }: &Options) -> Vec<Strategy> {
    let mut candidates = Vec::new();
    if repr != Repr::Montgomery {
        for shape in Shape::all(word, prime) {
            let strategy = |cut| Strategy::new(word, prime, Reduction::Solinas(shape.clone(), cut), true);
            candidates.extend(Cut::ALL.map(strategy));
        }
    }
    if repr != Repr::Saturated {
        let rounds = word_len(word, prime);
        let mut scaled = vec![0, rounds.saturating_sub(2), rounds - 1];
        scaled.dedup();
        for lazy in [true, false] {
            let strategy =
                |&scaled_rounds| Strategy::new(word, prime, Reduction::Montgomery { scaled_rounds }, lazy);
            candidates.extend(scaled.iter().map(strategy));
        }
    }
    candidates
}
