//! Fields that are written to be small: loops in place of unrolled code, and calls in place of copies.
//!
//! Each form that the options allow is written out, and the one with the fewest steps wins. A field of very
//! few limbs can be smallest with no loops. Machine kernels are unrolled as ever, for the same layout.
//!
//! Start at [`field`].

pub(crate) mod bytes;
pub(crate) mod loops;
mod montgomery;
mod reduced;
mod saturated;
mod unsaturated;

use std::sync::Arc;

use dashu_int::UBig;
use limbsmith_ir::kernel::{Op, Table};
use limbsmith_ir::{Kernel, Layout, Operation, WordSize};

use crate::builder::Style;
use crate::choose::{self, Priced};
use crate::explain::margin;
use crate::number::word_len;
use crate::solinas::{Cut, Shape};
use crate::strategy::{Reduction, Strategy};
use crate::{Candidate, Error, Explanation, Function, Options, Plan, Repr, linear, optional};

/// With more full words than this, loops are always smaller.
const MAX_UNROLLED_WORDS: usize = 2;

/// One way to write a field.
struct Attempt {
    summary: String,
    /// The field, or why it cannot work.
    plan: Result<Plan, String>,
    carry_chain: Option<Vec<usize>>,
}

impl Attempt {
    fn size(&self) -> Result<usize, String> {
        let plan = self.plan.as_ref().map_err(String::clone)?;
        Ok(size(plan.functions.iter().map(|function| &function.portable)))
    }
}

/// Like [`crate::field`], but as small as can be. It refuses the same requests.
pub fn field(prime: &UBig, options: &Options) -> Result<Plan, Error> {
    let mut attempts = attempts(prime, options)?;
    let winner = smallest(&attempts).ok_or(Error::NotSaturated)?;
    Ok(attempts.swap_remove(winner).plan.expect("the winner works"))
}

/// Explains what [`field`] does with the same arguments, which it must accept.
pub fn explain(prime: &UBig, options: &Options) -> Explanation {
    let attempts = attempts(prime, options).unwrap_or_default();
    let candidate =
        |attempt: &Attempt| Candidate { description: attempt.summary.clone(), price: attempt.size() };
    let (candidates, winner): (Vec<_>, _) = (attempts.iter().map(candidate).collect(), smallest(&attempts));
    Explanation {
        reason: margin(&candidates, winner),
        candidates,
        unit: "steps of portable code and words of tables, for the whole field",
        winner,
        carry_chain: winner.and_then(|winner| attempts[winner].carry_chain.clone()),
    }
}

/// The index of the smallest attempt that works. Of equals, the first wins.
fn smallest(attempts: &[Attempt]) -> Option<usize> {
    let sized =
        attempts.iter().enumerate().filter_map(|(index, attempt)| Some((attempt.size().ok()?, index)));
    sized.min().map(|(_, index)| index)
}

/// The steps that are written in `kernels` and in all that they call, and the words of their tables.
fn size<'a>(kernels: impl IntoIterator<Item = &'a Kernel>) -> usize {
    let mut waiting: Vec<&Kernel> = kernels.into_iter().collect();
    let (mut seen, mut tables): (Vec<&str>, Vec<&Table>) = (Vec::new(), Vec::new());
    let mut size = 0;
    while let Some(kernel) = waiting.pop() {
        if !seen.contains(&kernel.name.as_str()) {
            seen.push(&kernel.name);
            waiting.extend(kernel.callees().map(Arc::as_ref));
            tables.extend(&kernel.tables);
            size += kernel.steps().iter().filter(|op| !matches!(op, Op::Comment(_))).count();
        }
    }
    tables.sort_by_key(|table| &table.name);
    tables.dedup();
    size + tables.iter().map(|table| table.words.len()).sum::<usize>()
}

fn attempts(prime: &UBig, options: &Options) -> Result<Vec<Attempt>, Error> {
    crate::check_modulus(prime)?;
    if options.is_unsaturated() {
        return unsaturated_attempts(prime, options);
    }
    let (word, words) = (options.word, word_len(options.word, prime));
    let mut attempts = Vec::new();
    if words > 1 && options.repr != Repr::Saturated {
        let strategy = Strategy::reduced(word, prime, Reduction::Montgomery { scaled_rounds: 0 });
        attempts.push(in_full_words(&strategy, Some(montgomery::kernels(&strategy.layout))));
    }
    for shape in Shape::all(word, prime).filter(|_| words > 1 && options.repr != Repr::Montgomery) {
        let strategy = Strategy::reduced(word, prime, Reduction::Solinas(shape.clone(), Cut::Bit));
        attempts.push(in_full_words(&strategy, saturated::kernels(&strategy.layout, &shape)));
    }
    if words > MAX_UNROLLED_WORDS && options.repr == Repr::Auto && attempts.len() == 1 {
        let plan = Err("the prime is not close enough to a power of two".to_owned());
        attempts.push(Attempt { summary: "saturated form".to_owned(), plan, carry_chain: None });
    }
    let forms = [Repr::Montgomery, Repr::Saturated].into_iter();
    for repr in
        forms.filter(|&repr| words <= MAX_UNROLLED_WORDS && [Repr::Auto, repr].contains(&options.repr))
    {
        attempts.extend(
            crate::field(prime, &Options { repr, ..options.clone() }).map(|plan| unrolled(plan, None)),
        );
    }
    Ok(attempts)
}

/// The layout is the one that speed would have, as more limbs are no smaller and fewer seldom work.
fn unsaturated_attempts(prime: &UBig, options: &Options) -> Result<Vec<Attempt>, Error> {
    let fast = crate::field(prime, options)?;
    let (writer, fast_chain) =
        crate::unsaturated::winner(prime, options).expect("the field was just written");
    let summary = format!("unsaturated form in {}, with loops", writer.radix.describe());
    let machine = |operation| {
        let mut functions = fast.functions.iter().chain(&fast.optional);
        functions.find(|function| function.operation == operation)?.machine.clone()
    };
    let (plan, carry_chain) = match unsaturated::kernels(&writer) {
        Ok((kernels, chain)) => (Ok(plan(&writer.layout, &summary, &kernels, machine)), Some(chain)),
        Err(obstacle) => (Err(obstacle.to_string()), None),
    };
    Ok(vec![Attempt { summary, plan, carry_chain }, unrolled(fast, Some(fast_chain))])
}

fn unrolled(mut plan: Plan, carry_chain: Option<Vec<usize>>) -> Attempt {
    plan.summary += ", without loops";
    Attempt { summary: plan.summary.clone(), plan: Ok(plan), carry_chain }
}

fn in_full_words(strategy: &Strategy, kernels: Option<Vec<Arc<Kernel>>>) -> Attempt {
    let (layout, summary) = (&strategy.layout, strategy.summary() + ", with loops");
    let plan = kernels.map(|kernels| {
        let fastest = (layout.word == WordSize::Bits64).then(|| fastest(strategy)).flatten();
        let machine = |operation| match (operation, fastest.as_ref()?) {
            (Operation::Mul, fastest) => Some(fastest.mul.clone()),
            (Operation::Square, fastest) => Some(fastest.square.clone()),
            (Operation::MulSmall | Operation::MulWide | Operation::ReduceWide, fastest) => {
                Some(optional::kernel(&fastest.strategy, operation, Style::Machine))
            }
            (Operation::Zero | Operation::One, _) => None,
            (Operation::FromBytes(_) | Operation::FromBytesWide(_) | Operation::ToBytes(_), _) => None,
            _ => Some(linear::kernel(strategy, operation, Style::Machine)),
        };
        plan(layout, &summary, &kernels, machine)
    });
    let plan = plan.ok_or_else(|| "a product or a wide input does not come back within the bound".to_owned());
    Attempt { summary, plan, carry_chain: None }
}

/// The cheapest machine multiplications for the layout of `strategy`.
fn fastest(strategy: &Strategy) -> Option<Priced> {
    let Layout { prime, word, montgomery_bits, .. } = &strategy.layout;
    let repr = if *montgomery_bits == 0 { Repr::Saturated } else { Repr::Montgomery };
    let mut strategies = choose::candidates(prime, &Options { repr, word: *word, ..Options::default() });
    // Montgomery's rounds are listed both for lazy and for reduced elements.
    strategies.retain(|other| repr == Repr::Saturated || other.is_canonical());
    let priced = strategies
        .into_iter()
        .filter_map(|other| Priced::new(Strategy::reduced(*word, prime, other.reduction)));
    priced.min_by_key(|priced| priced.price)
}

/// Puts `kernels` in the order of the operations, after which they are named.
fn plan(
    layout: &Layout,
    summary: &str,
    kernels: &[Arc<Kernel>],
    machine: impl Fn(Operation) -> Option<Kernel>,
) -> Plan {
    let function = |operation: Operation| {
        let kernel = kernels.iter().find(|kernel| kernel.name == operation.name());
        let portable = Kernel::clone(kernel.expect("each operation has a kernel"));
        Function { operation, portable, machine: machine(operation) }
    };
    Plan {
        layout: layout.clone(),
        functions: layout.operations().map(function).collect(),
        optional: Operation::OPTIONAL.map(function).into(),
        summary: summary.to_owned(),
    }
}
