//! Finds pairs of steps that together are one sum or difference of two-word integers.
//!
//! Compilers keep a carry in the processor's flag when they see the double-word expression, and often lose it
//! when they see the two steps.

use std::collections::HashMap;

use limbsmith_ir::Kernel;
use limbsmith_ir::kernel::{Op, Operand, Word};

use crate::liveness::Liveness;

/// An integer of two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// `low + 2^w · high`.
    Pair { low: Operand, high: Operand },
    /// The product of two words.
    Product(Operand, Operand),
}

/// `low + 2^w · high = left ± right`, modulo `2^2w`. Neither term mentions `low` or `high`.
#[derive(Debug, PartialEq, Eq)]
pub struct Double {
    pub low: Option<Word>,
    pub high: Word,
    pub left: Term,
    pub right: Term,
    pub subtracts: bool,
}

impl Double {
    /// The function that it is, and its arguments.
    pub fn form(&self) -> (Form, [Operand; 4]) {
        match (self.left, self.right) {
            (Term::Pair { low, high }, Term::Product(a, b)) => (Form::MulAdd, [a, b, low, high]),
            (Term::Pair { low: a, high: a_high }, Term::Pair { low: b, high: b_high }) => {
                (if self.subtracts { Form::Sub } else { Form::Add }, [a, a_high, b, b_high])
            }
            (Term::Product(..), _) => unreachable!("a product is always on the right"),
        }
    }
}

/// A function of four words that gives two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// Two factors, and the low and high words of what is added to their product.
    MulAdd,
    /// The low and high words of one term, and then those of the other.
    Add,
    /// Likewise.
    Sub,
}

/// What is printed as one statement.
pub enum Unit<'a> {
    Single(&'a Op),
    Double(Double),
}

/// How many times the steps of a kernel read each variable.
pub struct Doubles(HashMap<Operand, usize>);

impl Doubles {
    /// `live` is of `kernel`.
    pub fn new(kernel: &Kernel, live: &Liveness) -> Self {
        let mut readers = HashMap::new();
        let operands = kernel.steps().into_iter().filter(|op| live.is_needed(op)).flat_map(Op::operands);
        for operand in operands.chain(kernel.result.map(Operand::Bit)) {
            *readers.entry(operand).or_default() += 1;
        }
        Self(readers)
    }

    /// `steps` in order, with each pair that can be fused as one.
    pub fn group<'a>(&self, steps: &[&'a Op]) -> Vec<Unit<'a>> {
        let (mut units, mut steps) = (Vec::new(), steps.iter().copied().peekable());
        while let Some(op) = steps.next() {
            let double = steps.peek().and_then(|next| self.fuse(op, next));
            if double.is_some() {
                steps.next();
            }
            units.push(double.map_or(Unit::Single(op), Unit::Double));
        }
        units
    }

    /// What `first` and then `second` compute, if nothing else reads what passes between them.
    pub fn fuse(&self, first: &Op, second: &Op) -> Option<Double> {
        let (high, flag, [x, y], flag_in, subtracts) = carrying(second)?;
        let (low, link, left, right) = match *first {
            Op::Mul { low, high: Some(middle), a, b, ref addends } if !subtracts && flag_in.is_none() => {
                let [addend] = addends[..] else { return None };
                let link = Some(y).filter(|&y| y == Operand::Word(middle))?;
                (low, link, Term::Pair { low: addend, high: x }, Term::Product(a, b))
            }
            _ => {
                let (low, link, [a, b], None, also_subtracts) = carrying(first)? else { return None };
                let link = link.filter(|_| link == flag_in && also_subtracts == subtracts)?;
                (low, link, Term::Pair { low: a, high: x }, Term::Pair { low: b, high: y })
            }
        };
        let readers = |operand| self.0.get(&operand).copied().unwrap_or(0);
        let reads_low = low.is_some_and(|low| [x, y].contains(&Operand::Word(low)));
        let is_closed = readers(link) == 1 && flag.is_none_or(|flag| readers(flag) == 0) && !reads_low;
        is_closed.then_some(Double { low, high: high?, left, right, subtracts })
    }
}

/// A sum or a difference: its word, its flag, its operands, the flag that it takes, and whether it subtracts.
type Carrying = (Option<Word>, Option<Operand>, [Operand; 2], Option<Operand>, bool);

/// A step with no word among its operands is left alone, because its result may need a barrier.
fn carrying(op: &Op) -> Option<Carrying> {
    let (Op::Add { sum: word, carry: flag, a, b, carry_in: flag_in }
    | Op::Sub { difference: word, borrow: flag, a, b, borrow_in: flag_in }) = *op
    else {
        return None;
    };
    let has_word = [a, b].iter().any(|operand| matches!(operand, Operand::Word(_)));
    let subtracts = matches!(op, Op::Sub { .. });
    has_word.then_some((word, flag.map(Operand::Bit), [a, b], flag_in.map(Operand::Bit), subtracts))
}

#[cfg(test)]
mod tests {
    use limbsmith_ir::kernel::Bit;

    use super::*;

    #[test]
    fn steps_are_fused_only_if_nothing_else_passes_between_them() {
        let word = |index| Operand::Word(Word(index));
        let add = |sum, carry, a, b, carry_in| Op::Add { sum: Some(Word(sum)), carry, a, b, carry_in };
        let carry = Some(Bit(0));
        let first = add(4, carry, word(0), word(2), None);
        let fuse =
            |second: Op, readers| Doubles([(Operand::Bit(Bit(0)), readers)].into()).fuse(&first, &second);

        let (left, right) =
            (Term::Pair { low: word(0), high: word(1) }, Term::Pair { low: word(2), high: word(3) });
        let whole = Double { low: Some(Word(4)), high: Word(5), left, right, subtracts: false };
        assert_eq!(fuse(add(5, None, word(1), word(3), carry), 1), Some(whole));
        assert_eq!(fuse(add(5, None, word(1), word(3), carry), 2), None);
        assert_eq!(fuse(add(5, None, word(1), word(4), carry), 1), None);
        assert_eq!(fuse(add(5, None, word(1), word(3), None), 1), None);
    }
}
