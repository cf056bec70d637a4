//! Says which candidates were weighed for a field, and why one won.
//!
//! It repeats the search of [`field`](crate::field), and keeps the losers. Start at [`explain`].

use dashu_int::UBig;

use crate::choose::{self, Priced};
use crate::solinas::Cut;
use crate::strategy::{Reduction, Strategy};
use crate::unsaturated::{self, Survey};
use crate::{Options, Repr};

/// One way to store and multiply elements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// What it is, in a line.
    pub description: String,
    /// The price of a multiplication and a squaring, or why it cannot work.
    pub price: Result<usize, String>,
}

/// How a field's representation was chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// All that the options allow, in the order in which they were tried.
    pub candidates: Vec<Candidate>,
    /// What a price counts, as a phrase.
    pub unit: &'static str,
    /// The index of the candidate that [`field`](crate::field) takes, if any works.
    pub winner: Option<usize>,
    /// Why it won, in a sentence or two.
    pub reason: String,
    /// If carries are put off, the limbs that the winner's multiplication carries out of, in order.
    pub carry_chain: Option<Vec<usize>>,
}

/// Explains what [`field`](crate::field) does with the same arguments, which it must accept.
pub fn explain(prime: &UBig, options: &Options) -> Explanation {
    let is_unsaturated = options.is_unsaturated();
    let ((candidates, winner), carry_chain) = if is_unsaturated {
        let Survey { candidates, winner, carry_chain } = unsaturated::survey(prime, options);
        let candidate =
            |(form, price)| Candidate { description: format!("unsaturated form in {form}"), price };
        ((candidates.into_iter().map(candidate).collect(), winner), Some(carry_chain))
    } else {
        (full_words(prime, options), None)
    };
    let scope = match (options.repr, options.limbs) {
        (_, Some(_)) if is_unsaturated => "Only the number of limbs that was asked for was tried.",
        (Repr::Auto, _) => "Unsaturated limbs are tried only on request.",
        _ => "Only the form that was asked for was tried.",
    };
    let unit = "sixths of a cycle for one mul and one square, by a model of an x86-64 core";
    let reason = format!("{} {scope}", margin(&candidates, winner));
    Explanation { candidates, unit, winner, reason, carry_chain }
}

/// The Montgomery and saturated candidates, without those whose code an earlier one has, and the winner.
fn full_words(prime: &UBig, options: &Options) -> (Vec<Candidate>, Option<usize>) {
    let strategies = choose::candidates(prime, options);
    let chosen = choose::choose(prime, options).map(|choice| describe(&choice.strategy));
    let mut candidates = Vec::new();
    let folds = strategies.iter().any(|strategy| matches!(strategy.reduction, Reduction::Solinas(..)));
    if options.repr != Repr::Montgomery && !folds {
        let price = Err("the prime is not close enough to a power of two".to_owned());
        candidates.push(Candidate { description: "saturated form".to_owned(), price });
    }
    let mut seen = Vec::new();
    for strategy in strategies {
        let (description, layout) = (describe(&strategy), strategy.layout.clone());
        let priced = Priced::new(strategy);
        let code = priced.as_ref().map(|priced| (layout, priced.mul.clone(), priced.square.clone()));
        let is_listed = candidates.iter().any(|other| other.description == description);
        if is_listed
            || (code.as_ref().is_some_and(|code| seen.contains(code))
                && chosen.as_ref() != Some(&description))
        {
            continue;
        }
        seen.extend(code);
        let price = match priced.map(|priced| (priced.price, priced.complete())) {
            None => Err("a product does not come back within the bound"),
            Some((_, None)) => Err("a wide input or a portable product does not come back within the bound"),
            Some((price, Some(_))) => Ok(price),
        };
        candidates.push(Candidate { description, price: price.map_err(str::to_owned) });
    }
    let winner = candidates.iter().position(|candidate| Some(&candidate.description) == chosen.as_ref());
    (candidates, winner)
}

/// A line that tells `strategy` from every other for its prime.
fn describe(strategy: &Strategy) -> String {
    let variant = match strategy.reduction {
        Reduction::Montgomery { scaled_rounds: 0 } => String::new(),
        Reduction::Montgomery { scaled_rounds: 1 } => ", first round without a quotient".to_owned(),
        Reduction::Montgomery { scaled_rounds } => {
            format!(", first {scaled_rounds} rounds without a quotient")
        }
        Reduction::Solinas(_, Cut::Bit) => ", cut at that power".to_owned(),
        Reduction::Solinas(_, Cut::Word) => ", cut between words".to_owned(),
        Reduction::Solinas(_, Cut::WordWithEstimate) => {
            ", cut between words with the excess estimated".to_owned()
        }
    };
    strategy.summary() + &variant
}

/// How the winner compares with the best of the others.
pub(crate) fn margin(candidates: &[Candidate], winner: Option<usize>) -> String {
    let Some(&Ok(price)) = winner.map(|index| &candidates[index].price) else {
        return "No candidate works.".to_owned();
    };
    let others = candidates.iter().enumerate().filter(|&(index, _)| Some(index) != winner);
    match others.filter_map(|(_, candidate)| candidate.price.clone().ok()).min() {
        None => "The winner is the only candidate that works.".to_owned(),
        Some(next) if next == price => "The winner is the first of those with the lowest price.".to_owned(),
        Some(next) => format!("The winner has the lowest price: {price}, against {next} for the next."),
    }
}
