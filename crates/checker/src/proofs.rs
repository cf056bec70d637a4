//! Decodes problems and encodes certificates, for `lean/Limbsmith/Wire/Proofs.lean`.
//!
//! Untrusted: a mistake here can only make a check fail.

use dashu_int::IBig;
use limbsmith_ir::certificate::{BitField, Certificate, Ending, Reason, Step};
use limbsmith_ir::cuts::{Cut, GraphCuts, Held, Piece, Polynomial, Probe, Relation};
use limbsmith_ir::problem::{Goal, Node, Problem, Range};
use limbsmith_ir::stages::Part;

use crate::wire::{Encode, Reply, put};

fn node(reply: &mut Reply) -> Node {
    match reply.number() {
        0 => Node::Const(reply.integer()),
        1 => Node::Add(reply.number(), reply.number()),
        2 => Node::Sub(reply.number(), reply.number()),
        3 => Node::Mul(reply.number(), reply.number()),
        4 => Node::Div(reply.number(), reply.natural()),
        5 => Node::Mod(reply.number(), reply.natural()),
        6 => Node::And(reply.number(), reply.number()),
        // A primitive, such as a round of AES. The search knows no more of it than of an input without a range.
        7 => Node::Input,
        other => panic!("the checker sent a node of kind {other}"),
    }
}

fn condition(reply: &mut Reply) -> Goal {
    match reply.number() {
        0 => Goal::Range(Range { node: reply.number(), low: reply.integer(), high: reply.integer() }),
        _ => Goal::Multiple(reply.number(), reply.natural()),
    }
}

pub fn problem(reply: &mut Reply) -> Problem {
    let mut nodes = vec![Node::Input; reply.number()];
    nodes.extend(reply.list(node));
    let hypotheses = reply.list(|reply| match condition(reply) {
        Goal::Range(range) => range,
        Goal::Multiple(..) => panic!("the checker sent a hypothesis that is not a range"),
    });
    Problem { nodes, hypotheses, goals: reply.list(condition) }
}

impl Encode for Reason {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.divisor, self.terms);
    }
}

impl Encode for BitField {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.width, self.swapped, self.set, self.word, self.range);
    }
}

impl Encode for Step {
    fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::Name(node) => put!(out; 0u8, node),
            Self::Evaluate(node) => put!(out; 1u8, node),
            Self::Quotient { node, quotient, remainder, equation, range } => {
                put!(out; 2u8, node, quotient, remainder, equation, range);
            }
            Self::Replace { node, value, equation } => put!(out; 3u8, node, value, equation),
            Self::Mask { node, width, swapped, bit, equation, bit_range, word_range } => {
                put!(out; 4u8, node, width, swapped, bit, equation, bit_range, word_range);
            }
            Self::AndBounds { node, width, x_range, y_range } => {
                put!(out; 5u8, node, width, x_range, y_range)
            }
            Self::Assume(hypothesis) => put!(out; 6u8, hypothesis),
            Self::Divide { dividend, divisor } => put!(out; 7u8, dividend, divisor),
            Self::Derive { target, reason } => put!(out; 8u8, target, reason),
            Self::Product(first, second) => put!(out; 9u8, first, second),
            Self::Meet(first, second) => put!(out; 10u8, first, second),
            Self::SameAnd { node, other } => put!(out; 11u8, node, other),
            Self::AndFields { node, fields, equations: [x, y] } => put!(out; 12u8, node, fields, x, y),
            Self::AndRegions { node, other, width, tables: [x, y], ranges, equations } => {
                put!(out; 13u8, node, other, width, u32::from(*x), u32::from(*y));
                put!(out; ranges[0], ranges[1], equations[0], equations[1]);
            }
        }
    }
}

impl Encode for Certificate {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.steps);
        match &self.ending {
            Ending::Goals(reasons) => put!(out; 0u8, reasons),
            Ending::Absurd(fact) => put!(out; 1u8, fact),
            Ending::Split { fact, at, below, above } => put!(out; 2u8, fact, at, **below, **above),
        }
    }
}

impl Encode for Part {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.count, self.assumes, self.certificate);
    }
}

impl Encode for Probe {
    fn encode(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Const(value) => put!(out; 0u8, value),
            Self::Input { param, index } => put!(out; 1u8, param, index),
            Self::Register { offset, number } => put!(out; 2u8, offset, u32::from(number)),
            Self::Vector { offset, visit, number, word } => {
                put!(out; 3u8, offset, visit, u32::from(number), u32::from(word))
            }
            Self::Stack { offset, displacement } => put!(out; 4u8, offset, IBig::from(displacement)),
        }
    }
}

impl Encode for Held {
    fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::Const(value) => put!(out; 0u8, value),
            Self::Node(node, Piece::Whole) => put!(out; 1u8, node),
            Self::Node(node, Piece::Low) => put!(out; 2u8, node),
            Self::Node(node, Piece::High) => put!(out; 3u8, node),
        }
    }
}

fn terms(polynomial: &Polynomial) -> Vec<(&Vec<usize>, &IBig)> {
    polynomial.iter().map(|(coefficient, variables)| (variables, coefficient)).collect()
}

impl Encode for Relation {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; terms(&self.computed), self.unfold);
    }
}

impl Encode for Cut<Vec<Held>> {
    fn encode(&self, out: &mut Vec<u8>) {
        let (held, limbs): (Vec<_>, Vec<_>) = self.limbs.iter().map(|(held, limb)| (held, *limb)).unzip();
        put!(out; limbs, self.max_sum, held, terms(&self.meaning), self.relation);
    }
}

impl Encode for GraphCuts {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.inner, self.outputs);
    }
}
