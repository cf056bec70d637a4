//! Picks inputs that are likely to meet the hypotheses and to set rare carries.
//!
//! A problem does not say which inputs are the limbs of one number, so that is read off its weighted sums.

use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_int::ops::PowerOfTwo;
use fastrand::Rng;
use limbsmith_ir::problem::{Goal, Node, NodeId, Problem};

use crate::Failure;
use crate::form::{Form, bit_len, exact_log2, floor_div, floor_mod, power_of_two};
use crate::graph::MAX_BITS;

/// Zero, one, the largest residue and the largest valid number.
const SPECIAL_VALUES: usize = 4;

/// What the digits of one sample are like, in percent.
#[derive(Clone, Copy, Default)]
struct Mix {
    /// How many are at or near an edge of their range.
    extremes: u8,
    /// How many of those are at the lower edge.
    zeros: u8,
}

/// Inputs that are the digits of one integer.
#[derive(Clone)]
pub struct Number {
    /// Each input with the position of its lowest bit, from the least significant.
    pub digits: Vec<(NodeId, usize)>,
    pub max: IBig,
}

/// A source of inputs for one problem.
pub struct Sampler<'a> {
    problem: &'a Problem,
    pub ranges: BTreeMap<NodeId, (IBig, IBig)>,
    pub numbers: Vec<Number>,
    /// The modulus of the goals, around whose multiples the code's behaviour changes.
    pub modulus: Option<IBig>,
    rng: Rng,
}

impl<'a> Sampler<'a> {
    pub fn new(problem: &'a Problem, order: &[NodeId]) -> Result<Self, Failure> {
        let mut ranges = BTreeMap::<NodeId, (IBig, IBig)>::new();
        for range in problem.hypotheses.iter().filter(|range| problem.nodes[range.node] == Node::Input) {
            let (low, high) = ranges.entry(range.node).or_insert((range.low.clone(), range.high.clone()));
            *low = range.low.clone().max(low.clone());
            *high = range.high.clone().min(high.clone());
        }
        if let Some(&node) =
            order.iter().find(|id| problem.nodes[**id] == Node::Input && !ranges.contains_key(id))
        {
            return Err(Failure::Node { node });
        }
        let of_goals = problem.goals.iter().filter_map(|goal| match goal {
            Goal::Multiple(_, modulus) => Some(modulus),
            Goal::Range(_) => None,
        });
        let of_nodes = order.iter().filter_map(|id| match &problem.nodes[*id] {
            Node::Mod(_, modulus) if !modulus.is_power_of_two() => Some(modulus),
            _ => None,
        });
        let modulus = of_goals.chain(of_nodes).find(|modulus| !modulus.is_zero()).cloned().map(IBig::from);
        let numbers = find_numbers(problem, order, &ranges);
        Ok(Self { problem, ranges, numbers, modulus, rng: Rng::with_seed(1) })
    }

    /// A value for each input in use. It may still break a hypothesis.
    ///
    /// The first samples give the first two numbers every pair of a few special values.
    pub fn draw(&mut self, index: usize) -> BTreeMap<NodeId, IBig> {
        let rng = &mut self.rng;
        let mix = Mix { extremes: [10, 50, 85, 100][rng.usize(..4)], zeros: [5, 25, 25, 85][rng.usize(..4)] };
        let mut inputs: BTreeMap<_, _> =
            self.ranges.iter().map(|(id, (low, high))| (*id, digit(rng, low, high, mix))).collect();
        let paired = self.numbers.len().min(2) as u32;

        let mut previous = None;
        for (position, number) in self.numbers.iter().enumerate() {
            let modulus = self.modulus.clone().unwrap_or_else(|| &number.max + 1);
            let mut value: IBig = number.digits.iter().map(|(id, shift)| &inputs[id] << *shift).sum();
            let near = match (rng.u8(..16), previous) {
                (0, _) => Some(IBig::ZERO),
                (1 | 2, _) => Some(number.max.clone()),
                (3, _) => Some(modulus.clone()),
                (4, _) => Some(&modulus >> 1),
                (5, _) => Some(floor_div(&value, &modulus) * &modulus),
                (6 | 7, Some(previous)) => Some(previous),
                (8, Some(previous)) => Some(&modulus - previous),
                _ => None,
            };
            if index < SPECIAL_VALUES.pow(paired) {
                let special: [IBig; SPECIAL_VALUES] =
                    [IBig::ZERO, IBig::ONE, &modulus - 1, number.max.clone()];
                let choice = if position == 0 { index } else { index / SPECIAL_VALUES };
                value = special[choice % SPECIAL_VALUES].clone().min(number.max.clone());
            } else if let Some(near) = near {
                let bits = [0, 0, 1, 6, rng.usize(..=bit_len(&number.max))][rng.usize(..5)];
                let distance = random_bits(rng, bits);
                value = if rng.bool() { near + distance } else { near - distance }.min(number.max.clone());
            } else if value > number.max {
                // Keep the low digits, which are interesting, and lower the top one.
                let unit = power_of_two(number.digits.last().map_or(0, |(_, shift)| *shift));
                value = &number.max - floor_mod(&(&number.max - value), &unit);
            } else {
                previous = Some(value);
                continue;
            }
            previous = Some(value.clone());
            for (id, shift) in number.digits.iter().rev() {
                let (low, high) = &self.ranges[id];
                let digit = (&value >> *shift).min(high.clone()).max(low.clone());
                value = (value - (&digit << *shift)).max(IBig::ZERO);
                inputs.insert(*id, digit);
            }
        }

        // A hypothesis on the low bits of an input, as for an `int` argument, or on the high bits of a packed one.
        for range in &self.problem.hypotheses {
            let node = &self.problem.nodes[range.node];
            if let Node::Mod(input, divisor) | Node::Div(input, divisor) = node
                && let Some(value) = inputs.get_mut(input)
            {
                let divisor = IBig::from(divisor.clone());
                let low = floor_mod(value, &divisor);
                // An `int` is any of few values. A limb needs its edges as well.
                let mix = if bit_len(&range.high) > 1 { mix } else { Mix::default() };
                let part = digit(rng, &range.low, &range.high, mix);
                *value =
                    if matches!(node, Node::Mod(..)) { &*value - low + part } else { part * divisor + low };
            }
        }
        inputs
    }
}

/// A value in `low..=high`.
fn digit(rng: &mut Rng, low: &IBig, high: &IBig, mix: Mix) -> IBig {
    if low >= high {
        return low.clone();
    }
    let width = high - low;
    let offset = match rng.u8(..10) {
        _ if rng.u8(..100) >= mix.extremes => random_bits(rng, bit_len(&width) + 8),
        _ if rng.u8(..100) < mix.zeros => IBig::ZERO,
        0 => IBig::ONE,
        1 => &width - 1,
        2 => power_of_two(rng.usize(..bit_len(&width))),
        3 => &width >> rng.usize(..bit_len(&width)),
        _ => width.clone(),
    };
    low + floor_mod(&offset, &(width + 1))
}

pub fn random_bits(rng: &mut Rng, bits: usize) -> IBig {
    let words = bits.div_ceil(64);
    (0..words).fold(IBig::ZERO, |value, _| (value << 64) + rng.u64(..)) >> (64 * words - bits)
}

/// Finds disjoint sums of inputs that are weighted by different powers of two: first those with a
/// hypothesis, then the longest.
fn find_numbers(problem: &Problem, order: &[NodeId], ranges: &BTreeMap<NodeId, (IBig, IBig)>) -> Vec<Number> {
    let mut linear = BTreeMap::<NodeId, Form>::new();
    for &id in order {
        let pair = |a, b| linear.get(a).zip(linear.get(b));
        let form = match &problem.nodes[id] {
            Node::Input => Some(Form::column(id)),
            Node::Const(value) => Some(Form::constant(value.clone())),
            Node::Add(a, b) => pair(a, b).map(|(a, b)| a.plus(b)),
            Node::Mul(a, b) => pair(a, b).and_then(|(a, b)| {
                let (factor, form) = if a.is_constant() { (a, b) } else { (b, a) };
                let is_weight = factor.is_constant() && exact_log2(&factor.constant).is_some();
                is_weight.then(|| form.times(&factor.constant))
            }),
            _ => None,
        };
        linear.extend(form.filter(|form| form.bit_len() <= MAX_BITS).map(|form| (id, form)));
    }

    let limited =
        problem.hypotheses.iter().filter_map(|range| Some((linear.get(&range.node)?, Some(&range.high))));
    let mut others: Vec<_> = linear.values().map(|form| (form, None)).collect();
    others.sort_by_key(|(form, _)| std::cmp::Reverse(form.terms.len()));
    let mut sums: Vec<_> = limited.filter(|(form, _)| form.terms.len() > 1).collect();
    sums.extend(others);

    let mut unclaimed = ranges.clone();
    let mut numbers = Vec::new();
    for (form, limit) in sums {
        let digits =
            form.terms.iter().map(|(id, weight)| unclaimed.get(id).and(exact_log2(weight)).map(|k| (*id, k)));
        let Some(mut digits) = digits.collect::<Option<Vec<_>>>() else { continue };
        digits.sort_by_key(|(_, shift)| *shift);
        if digits.first().is_some_and(|(_, shift)| *shift == 0) && digits.is_sorted_by(|a, b| a.1 < b.1) {
            let max: IBig = digits.iter().filter_map(|(id, k)| Some(unclaimed.remove(id)?.1 << *k)).sum();
            let max = limit.map_or(max.clone(), |limit| max.min(limit - &form.constant)).max(IBig::ZERO);
            numbers.push(Number { digits, max });
        }
    }
    numbers
}
