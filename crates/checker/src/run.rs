//! Runs a whole call in the x86-64 model, on concrete values. Mirrors `lean/Limbsmith/Wire/Run.lean`.
//!
//! This confirms counterexamples without running foreign code on the processor. No proof rests on it.

use limbsmith_ir::foreign::{Object, Promise};
use limbsmith_ir::problem::{Goal, Node, NodeId, Problem, Range};

use crate::Rejection;
use crate::wire::{Command, Encode, Reply, ask, put, request};

/// One call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trial {
    /// The cells of each parameter: none for a pure output, and the whole register for a word.
    pub inputs: Vec<Vec<u64>>,
    /// The inputs that are at the address of the first buffer that is written.
    pub shared: Vec<usize>,
    /// Decides the garbage in registers, flags, the stack and the outputs, and the alignment of buffers.
    pub seed: u64,
    /// A value for each flag that the code reads after the model has forgotten it, from the lowest bit up.
    pub guesses: u64,
    /// The most instructions to run.
    pub max_steps: usize,
}

/// How a call went.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// The cells of each parameter as the call found them. Inputs that share an address have the same.
    pub inputs: Vec<Vec<u64>>,
    /// Whether they meet the hypotheses of the claim.
    pub allowed: bool,
    /// How many bits of forgotten values the code read.
    pub guessed: usize,
    /// How many instructions ran.
    pub steps: usize,
    /// How it ended.
    pub end: End,
}

/// The end of a [`Run`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// The code returned to its caller.
    Returned(Return),
    /// An instruction faults, or touches memory that the contract does not give it.
    Crashed {
        /// Its offset.
        at: usize,
        /// What it did.
        text: String,
    },
    /// The model cannot tell what happens, for this reason.
    Unknown(String),
}

/// What a call left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Return {
    /// The cells of each parameter; none for a pure input.
    pub outputs: Vec<Vec<u64>>,
    /// The result, if the contract has one.
    pub result: Option<u32>,
    /// Which of `rsp` and the callee-saved registers were not restored, numbered as in the encoding.
    pub unrestored: Vec<usize>,
    /// Each goal of the claim, as Lean judged it.
    pub goals: Vec<Verdict>,
}

/// Whether one goal holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Whether it is a congruence, and not a range.
    pub is_congruence: bool,
    /// Whether it holds.
    pub holds: bool,
}

struct Call<'a>(&'a Object, &'a Trial);

impl Encode for Call<'_> {
    fn encode(&self, out: &mut Vec<u8>) {
        let Self(object, trial) = self;
        let gaps: Vec<_> = object.gaps.iter().map(|gap| (gap.start, gap.end)).collect();
        put!(out; object.bytes, gaps, object.entry, object.base);
        put!(out; trial.inputs, trial.shared, trial.seed, trial.guesses, trial.max_steps);
    }
}

fn cells(reply: &mut Reply) -> Vec<Vec<u64>> {
    reply.list(|reply| reply.list(|reply| reply.integer().try_into().expect("a cell fits in a word")))
}

fn flag(reply: &mut Reply) -> bool {
    reply.number() == 1
}

/// Runs the code with only the memory that the promise's contract gives it, and judges what it leaves.
pub fn run(promise: &Promise, object: &Object, trial: &Trial) -> Result<Run, Rejection> {
    ask(request!(Command::Run, promise, Some(Call(object, trial))), |reply| Run {
        inputs: cells(reply),
        allowed: flag(reply),
        guessed: reply.number(),
        steps: reply.number(),
        end: match reply.number() {
            0 => End::Returned(Return {
                outputs: cells(reply),
                result: reply.list(|reply| reply.number() as u32).pop(),
                unrestored: reply.list(Reply::number),
                goals: reply.list(|reply| Verdict { is_congruence: flag(reply), holds: flag(reply) }),
            }),
            1 => End::Crashed { at: reply.number(), text: reply.text() },
            _ => End::Unknown(reply.text()),
        },
    })
}

/// What a promise says of its inputs, whatever the code.
#[derive(Clone, Debug)]
pub struct Outline {
    /// The input node of each cell of each parameter. Every problem of the promise numbers them so.
    pub cells: Vec<Vec<NodeId>>,
    /// The problem of code whose outputs are all zero.
    pub problem: Problem,
}

/// Tells which inputs a promise allows.
pub fn outline(promise: &Promise) -> Result<Outline, Rejection> {
    ask(request!(Command::Run, promise, None::<Call>), |reply| {
        let cells = reply.list(|reply| reply.list(Reply::number));
        let mut nodes = vec![Node::Input; cells.iter().flatten().max().map_or(0, |last| last + 1)];
        let mut conditions = || (0..reply.number()).map(|_| condition(reply, &mut nodes)).collect::<Vec<_>>();
        let (assumed, goals) = (conditions(), conditions());
        let hypotheses = assumed.into_iter().filter_map(|condition| match condition {
            Goal::Range(range) => Some(range),
            Goal::Multiple(..) => None,
        });
        Outline { cells, problem: Problem { nodes, hypotheses: hypotheses.collect(), goals } }
    })
}

fn condition(reply: &mut Reply, nodes: &mut Vec<Node>) -> Goal {
    let node = term(reply, nodes);
    match reply.number() {
        0 => Goal::Range(Range { node, low: reply.integer(), high: reply.integer() }),
        _ => Goal::Multiple(node, reply.natural()),
    }
}

/// Reads an expression into `nodes`.
fn term(reply: &mut Reply, nodes: &mut Vec<Node>) -> NodeId {
    let node = match reply.number() {
        0 => return reply.number(),
        1 => Node::Const(reply.integer()),
        2 => Node::Add(term(reply, nodes), term(reply, nodes)),
        3 => Node::Sub(term(reply, nodes), term(reply, nodes)),
        4 => Node::Mul(term(reply, nodes), term(reply, nodes)),
        5 => Node::And(term(reply, nodes), term(reply, nodes)),
        6 => Node::Div(term(reply, nodes), reply.natural()),
        7 => Node::Mod(term(reply, nodes), reply.natural()),
        other => panic!("the checker sent a claim with a term of kind {other}"),
    };
    nodes.push(node);
    nodes.len() - 1
}
