//! Counts what a function does, in its portable kernel and in its machine code.

use iced_x86::{Decoder, DecoderOptions, Mnemonic};
use limbsmith_ir::kernel::Op;
use limbsmith_ir::{Image, Kernel};

/// The word operations of one call of a kernel, with those of the kernels that it calls.
#[derive(Default)]
pub struct Steps {
    pub multiplications: usize,
    /// Additions and subtractions, among them each word that is added to a product.
    pub additions: usize,
    pub shifts: usize,
    /// Bitwise operations, masks, selections and tests.
    pub logic: usize,
    /// Loads and stores.
    pub memory: usize,
}

impl Steps {
    pub fn of(kernel: &Kernel) -> Self {
        let mut steps = Self::default();
        kernel.for_each_run(&mut |op, times| steps.add(op, times));
        steps
    }

    fn add(&mut self, op: &Op, times: usize) {
        match op {
            Op::Mul { addends, .. } => {
                self.multiplications += times;
                self.additions += times * addends.len();
            }
            Op::Add { .. } | Op::Sub { .. } => self.additions += times,
            Op::ShiftLeft { .. } | Op::ShiftRight { .. } | Op::Funnel { .. } => self.shifts += times,
            Op::Load { .. } | Op::Store { .. } | Op::LoadBytes { .. } | Op::StoreBytes { .. } => {
                self.memory += times;
            }
            Op::Declare { .. } | Op::Assign { .. } | Op::Comment(_) => {}
            _ => self.logic += times,
        }
    }
}

/// The size of a function's machine code, without its constants.
pub struct Instructions {
    pub count: usize,
    pub multiplications: usize,
    pub bytes: usize,
}

impl Instructions {
    pub fn of(image: &Image) -> Self {
        let decoder = Decoder::new(64, &image.bytes[..image.code_len], DecoderOptions::NONE);
        let mnemonics: Vec<Mnemonic> =
            decoder.into_iter().map(|instruction| instruction.mnemonic()).collect();
        let multiplies =
            |mnemonic: &&Mnemonic| matches!(mnemonic, Mnemonic::Mul | Mnemonic::Mulx | Mnemonic::Imul);
        Self {
            count: mnemonics.len(),
            multiplications: mnemonics.iter().filter(multiplies).count(),
            bytes: image.code_len,
        }
    }
}
