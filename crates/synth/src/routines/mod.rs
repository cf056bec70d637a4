//! The plans of a field's routines, and the kernels that only they call.
//!
//! The routines themselves are in Lean. None of this depends on how elements are stored: it works on the
//! integers that `to_bytes` gives and `from_bytes` takes. Start at [`plan`] and [`helper`].

mod divsteps;
mod plans;
mod small;
mod update;

use limbsmith_ir::kernel::{Buffer, Operand};
use limbsmith_ir::{Helper, Layout, Operation};

pub use self::plans::plan;
use crate::Function;
use crate::builder::{Builder, Style, ZERO};

/// The kernels of `helper`. The back end writes the machine code of division steps without one.
pub fn helper(layout: &Layout, helper: Helper) -> Function {
    let operation = Operation::Helper(helper);
    let write = |style| {
        let mut builder = Builder::function(operation, layout, style);
        let result = match helper {
            Helper::LowBit => Some(small::low_bit(&mut builder)),
            Helper::CountDown => Some(small::count_down(&mut builder)),
            Helper::IsMinus { words } => Some(small::is_minus(&mut builder, words)),
            _ => None,
        };
        match (helper, style) {
            (Helper::LowBit | Helper::CountDown | Helper::IsMinus { .. }, _) => {}
            (Helper::Load { words }, _) => small::load(&mut builder, layout, words),
            (Helper::NextDigit, _) => small::next_digit(&mut builder, layout),
            (Helper::SignedResidue { words }, _) => small::signed_residue(&mut builder, layout, words),
            (Helper::StripTwo { words }, _) => small::strip_two(&mut builder, words),
            (Helper::Settle { words }, _) => small::settle(&mut builder, words),
            (Helper::Divsteps { packs, .. }, _) => divsteps::batch(&mut builder, packs),
            (Helper::SymbolSteps { words, steps }, _) => divsteps::symbol_batch(&mut builder, words, steps),
            (Helper::Tally { words }, _) => divsteps::tally(&mut builder, words),
            (Helper::Update { words, steps }, Style::Portable) => {
                update::pair_in_loops(&mut builder, words, steps)
            }
            (Helper::Update { words, steps }, Style::Machine) => update::pair(&mut builder, words, steps),
            (Helper::UpdateResidues { steps }, Style::Portable) => {
                update::residues_in_loops(&mut builder, layout, steps)
            }
            (Helper::UpdateResidues { steps }, Style::Machine) => {
                update::residues(&mut builder, layout, steps)
            }
        }
        builder.finish(result)
    };
    let is_hot = matches!(helper, Helper::Update { .. } | Helper::UpdateResidues { .. });
    Function { operation, portable: write(Style::Portable), machine: is_hot.then(|| write(Style::Machine)) }
}

/// The parameters of a kernel, in order.
fn parameters<const COUNT: usize>() -> [Buffer; COUNT] {
    std::array::from_fn(Buffer::Param)
}

/// `a + b` modulo 2^w.
fn plus(builder: &mut Builder, name: &str, a: Operand, b: Operand) -> Operand {
    builder.add(name, a, b, None).0
}

/// `a - b` modulo 2^w.
fn minus(builder: &mut Builder, name: &str, a: Operand, b: Operand) -> Operand {
    builder.sub(name, a, b, None).0
}

/// `a >> bits`.
fn shifted(builder: &mut Builder, name: &str, a: Operand, bits: usize) -> Operand {
    builder.funnel(name, a, ZERO, bits as u32)
}

fn power(exponent: usize) -> Operand {
    Operand::Const(1 << exponent)
}

/// The low `bits` bits of `a`.
fn low_bits(builder: &mut Builder, name: &str, a: Operand, bits: usize) -> Operand {
    builder.logic(name, limbsmith_ir::kernel::Logic::And, a, Operand::Const(u64::MAX >> (64 - bits)))
}
