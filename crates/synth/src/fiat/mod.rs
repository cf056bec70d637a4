//! Kernels with the layouts and contracts of fiat-crypto's strategies.
//!
//! Callers keep limbs in tables and pass them between libraries, so a layout is not chosen here: it follows
//! from the [`Form`] by fiat-crypto's rules. The algorithms are Limbsmith's own. No kernel has a call, a local
//! array or a loop. Start at [`plan`].

mod convert;
mod divstep;
mod limbs;
mod montgomery;
mod saturated;
mod unsaturated;

use dashu_int::UBig;
use limbsmith_ir::fiat::Operation;
use limbsmith_ir::kernel::Buffer;
use limbsmith_ir::{Kernel, Layout, Limb, WordSize};

use crate::Error;
use crate::builder::{Builder, Style};

/// A positive fraction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Ratio {
    pub numerator: UBig,
    pub denominator: UBig,
}

/// How many unsaturated limbs there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimbCount {
    /// This many.
    Exactly(usize),
    /// The count at this index, from 0, among those that fiat-crypto's `(auto)` considers.
    Auto(usize),
}

/// A strategy, with the arguments that decide its layout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// `unsaturated-solinas`.
    Unsaturated {
        /// The number of limbs.
        limbs: LimbCount,
        /// What the tight bounds are multiplied by, if not by 1.
        tight_factor: Option<Ratio>,
    },
    /// `word-by-word-montgomery`.
    Montgomery,
    /// `saturated-solinas` and `solinas-reduction`: full words, any of which make an element.
    Saturated,
    /// `dettman-multiplication`.
    Dettman {
        /// The number of limbs.
        limbs: usize,
        /// The width of the top limb.
        top_bits: usize,
        /// What the bounds of the inputs are multiplied by, if not by 1.
        input_factor: Option<Ratio>,
    },
    /// `base-conversion`, from these limbs.
    Limbs(Vec<Limb>),
}

/// Functions that are not yet proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// How elements are stored.
    pub layout: Layout,
    /// One for each operation that was asked for, in order.
    pub kernels: Vec<Kernel>,
}

/// Writes `operations`, which must all belong to the strategy of `form`.
pub fn plan(prime: &UBig, word: WordSize, form: &Form, operations: &[Operation]) -> Result<Plan, Error> {
    crate::check_modulus(prime)?;
    let mut plan = match form {
        Form::Montgomery => montgomery::plan(prime, word, operations),
        Form::Saturated => saturated::plan(prime, word, operations)?,
        Form::Limbs(source) => convert::plan(prime, word, source, operations)?,
        Form::Unsaturated { .. } | Form::Dettman { .. } => unsaturated::plan(prime, word, form, operations)?,
    };
    for (kernel, operation) in plan.kernels.iter_mut().zip(operations) {
        kernel.params = operation.kernel_params(&plan.layout);
    }
    Ok(plan)
}

/// Starts the kernel of `operation`. Until [`plan`] ends, its inputs have the short names that the comments
/// use, so that the words loaded from them do too.
fn start(operation: &Operation, layout: &Layout) -> Builder {
    let names: &[&str] = match operation {
        Operation::Divstep => &["d", "f", "g", "v", "r"],
        Operation::Selectznz => &["cond", "a", "b"],
        Operation::ToMontgomery | Operation::FromMontgomery => &["x"],
        _ => &["a", "b"],
    };
    let mut params = operation.kernel_params(layout);
    let inputs = params.iter_mut().filter(|param| param.name.starts_with("arg"));
    inputs.zip(names).for_each(|(param, &name)| param.name = name.to_owned());
    Builder::new(&operation.name(), layout.word, params, Style::Portable)
}

/// The kernel of [`Operation::Selectznz`].
fn selectznz(layout: &Layout) -> Kernel {
    let mut builder = start(&Operation::Selectznz, layout);
    let cond = builder.condition(1);
    for index in 0..layout.limbs.len() {
        let [if_clear, if_set] = [2, 3].map(|param| builder.load(Buffer::Param(param), index));
        let chosen = builder.select(&format!("r{index}"), cond, if_set, if_clear);
        builder.store(Buffer::Param(0), index, chosen);
    }
    builder.finish(None)
}
