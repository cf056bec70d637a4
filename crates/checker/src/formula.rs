//! Checks the code of a formula, in one lane or in several.
//!
//! [`locate`] the cuts in the code's graph, ask for the [`problem`], find its parts by any means, and then call
//! [`check`]. Trusted to deliver the formula, its storage and the code to `lean/Limbsmith/Wire/Formula.lean`.

use limbsmith_ir::cuts::{GraphCuts, Held, LaneCuts, Piece, Probe};
use limbsmith_ir::formula::{Arrangement, Kind, Step, Storage};
use limbsmith_ir::kernel::Operand;
use limbsmith_ir::problem::Problem;
use limbsmith_ir::stages::Part;
use limbsmith_ir::{Formula, Image, Kernel, Layout};

use crate::wire::{Command, Encode, Reply, ask, put, request};
use crate::{Description, Rejection, claims, proofs};

/// The commands of `serveFormula` in `lean/Linked.lean`.
const DESCRIBE: u8 = 0;
const LOCATE: u8 = 1;
const LIFT: u8 = 2;
const CHECK: u8 = 3;

pub(crate) mod sealed {
    use super::{Formula, Rejection, Storage};

    pub trait Checkable {
        /// Appends the number of the code's kind, and the code.
        fn put(&self, storage: &Storage, formula: &Formula, out: &mut Vec<u8>);

        /// Whether a printer would declare the code with the parameters of the contract.
        fn has_signature(&self, storage: &Storage, formula: &Formula) -> Result<(), Rejection>;
    }
}

/// The parameters that may not be at the address of an output.
pub(crate) fn apart(storage: &Storage, formula: &Formula) -> Vec<usize> {
    (formula.outputs.len()..).take(if storage.converts() { formula.inputs.len() } else { 0 }).collect()
}

/// What a formula can be compiled to.
pub trait Code: sealed::Checkable {
    /// Where it holds a word.
    type Place: Encode;
}

impl Code for Kernel {
    type Place = Operand;
}

impl sealed::Checkable for Kernel {
    fn put(&self, _: &Storage, _: &Formula, out: &mut Vec<u8>) {
        put!(out; 0u8, self);
    }

    fn has_signature(&self, storage: &Storage, formula: &Formula) -> Result<(), Rejection> {
        if self.name != formula.name {
            return Err(Rejection(format!("the kernel {} does not have its formula's name", self.name)));
        }
        let declares = |side: &Arrangement| {
            crate::sealed::declares(self, side.layout.word, &formula.params_in(storage), false)
        };
        declares(&storage.inputs).and_then(|()| declares(&storage.outputs))
    }
}

impl Code for Image {
    type Place = Probe;
}

impl sealed::Checkable for Image {
    fn put(&self, storage: &Storage, formula: &Formula, out: &mut Vec<u8>) {
        put!(out; 1u8);
        // Vector code may realign its frame, and is then lifted once for each alignment that it may be called with.
        claims::image(self, if storage.lanes > 1 { 16 } else { 1 }, &apart(storage, formula), out);
    }

    fn has_signature(&self, _: &Storage, _: &Formula) -> Result<(), Rejection> {
        Ok(()) // Machine code declares nothing; the contract alone says what it is passed.
    }
}

/// Code that meets the contract of a formula.
#[derive(Clone, Debug)]
pub struct ProvedCode<C> {
    code: C,
    storage: Storage,
    formula: Formula,
}

impl<C> ProvedCode<C> {
    /// The code.
    pub fn code(&self) -> &C {
        &self.code
    }

    /// The layout of the elements that it writes.
    pub fn layout(&self) -> &Layout {
        &self.storage.outputs.layout
    }

    /// How its arguments are stored.
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    /// What it computes.
    pub fn formula(&self) -> &Formula {
        &self.formula
    }
}

/// The paths of one formula.
#[derive(Clone, Debug)]
pub struct ProvedFormula {
    /// The portable path.
    pub kernel: ProvedCode<Kernel>,
    /// The x86-64 path, if there is one.
    pub machine: Option<ProvedCode<Image>>,
    /// The x86-64 path for processors without BMI2 or ADX, if `machine` needs either.
    pub baseline: Option<ProvedCode<Image>>,
}

/// Lean's wording of a formula's contract. Its summary has a line for each assignment.
pub fn describe(layout: &Layout, formula: &Formula) -> Result<Description, Rejection> {
    describe_in(&Storage::scalar(layout), formula)
}

/// The same, for any storage.
pub fn describe_in(storage: &Storage, formula: &Formula) -> Result<Description, Rejection> {
    let params = formula.params_in(storage);
    let params: Vec<&[u8]> = params.iter().map(|param| param.name.as_bytes()).collect();
    let steps: Vec<&[u8]> = formula.steps.iter().map(|(name, _)| name.as_bytes()).collect();
    let request =
        request!(Command::Formula, DESCRIBE, storage.lanes, storage.converts(), formula, params, steps);
    ask(request, Description::read)
}

/// Finds the nodes that hold the limbs of some cuts. Nothing rests on the answer.
pub fn locate<C: Code>(
    storage: &Storage,
    formula: &Formula,
    code: &C,
    cuts: &LaneCuts<C::Place>,
) -> Result<GraphCuts, Rejection> {
    let mut request = request!(Command::Formula, LOCATE, storage, formula);
    code.put(storage, formula, &mut request);
    locate_by(request, cuts)
}

/// Ends a request with the places of some cuts, and puts the nodes of the answer in their stead.
pub(crate) fn locate_by<P: Encode>(mut request: Vec<u8>, cuts: &LaneCuts<P>) -> Result<GraphCuts, Rejection> {
    put!(&mut request; cuts.places().flatten().map(|(place, _)| place).collect::<Vec<_>>());
    let word = |reply: &mut Reply| match reply.number() {
        0 => u64::try_from(reply.integer()).ok().map(Held::Const),
        1 => Some(Held::Node(reply.number(), Piece::Whole)),
        _ => None,
    };
    let words = ask(request, |reply| reply.list(word))?;
    if let Some(mut position) = words.iter().position(Option::is_none) {
        let cut = cuts.inner.iter().take_while(|cut| {
            let count = cut.limbs.iter().map(|(lanes, _)| lanes.len()).sum();
            position.checked_sub(count).map(|rest| position = rest).is_some()
        });
        return Err(Rejection(format!("the code has no word where a limb of cut {} should be", cut.count())));
    }
    let mut words = words.into_iter().flatten();
    let limb = |(&(_, piece), word): (&(P, Piece), Held)| match (word, piece) {
        (Held::Node(node, _), _) => Held::Node(node, piece),
        (Held::Const(value), Piece::Low) => Held::Const(value % (1 << 32)),
        (Held::Const(value), Piece::High) => Held::Const(value >> 32),
        (Held::Const(_), Piece::Whole) => word,
    };
    Ok(cuts.map(|lanes| lanes.iter().zip(&mut words).map(limb).collect()))
}

fn about<C: Code>(command: u8, storage: &Storage, formula: &Formula, code: &C, cuts: &GraphCuts) -> Vec<u8> {
    let mut request = request!(Command::Formula, command);
    code.put(storage, formula, &mut request);
    put!(&mut request; storage, formula, cuts);
    request
}

/// Checks that the cuts fit together, runs the code symbolically, and returns what is left to prove.
///
/// For each cut and then each element of an output, and within those for each lane, the goals are some ranges and then
/// one congruence.
pub fn problem<C: Code>(
    storage: &Storage,
    formula: &Formula,
    code: &C,
    cuts: &GraphCuts,
) -> Result<Problem, Rejection> {
    ask(about(LIFT, storage, formula, code, cuts), proofs::problem)
}

/// Checks the code, given a proof of its [`problem`].
pub fn check<C: Code>(
    storage: &Storage,
    formula: &Formula,
    code: C,
    cuts: &GraphCuts,
    parts: &[Part],
) -> Result<ProvedCode<C>, Rejection> {
    code.has_signature(storage, formula)?;
    let mut request = about(CHECK, storage, formula, &code, cuts);
    put!(&mut request; parts);
    ask(request, |_| ())?;
    Ok(ProvedCode { code, storage: storage.clone(), formula: formula.clone() })
}

impl Encode for Step {
    fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::Const(value) => put!(out; 0u8, value),
            Self::Add(a, b) => put!(out; 1u8, a, b),
            Self::Sub(a, b) => put!(out; 2u8, a, b),
            Self::Mul(a, b) => put!(out; 3u8, a, b),
            Self::Select { cond, if_set, if_clear } => put!(out; 4u8, cond, if_set, if_clear),
        }
    }
}

impl Encode for Kind {
    fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::Elements(count) => put!(out; 0u8, count),
            Self::Condition => put!(out; 1u8),
        }
    }
}

/// Without its names.
impl Encode for Formula {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.inputs.iter().map(|input| input.kind).collect::<Vec<_>>());
        put!(out; self.steps.iter().map(|(_, step)| step).collect::<Vec<_>>());
        put!(out; self.outputs.iter().map(|output| &output.values).collect::<Vec<_>>());
    }
}

impl Encode for Storage {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.lanes);
        [&self.inputs, &self.outputs].iter().for_each(|side| put!(out; side.layout, side.interleaved));
    }
}
