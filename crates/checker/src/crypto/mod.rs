//! The kernels of the cryptographic library.
//!
//! Trusted to deliver a task and its code to `lean/Limbsmith/Wire/Crypto.lean`. Only [`check`] makes a [`ProvedKernel`].

pub mod big;
pub mod poly1305;

use limbsmith_ir::crypto::{Code, IMAGE_ALIGNMENT, Task};
use limbsmith_ir::kernel::{Access, ParamKind};
use limbsmith_ir::lanes::{self, Op};

use crate::Rejection;
use crate::wire::{Command, Encode, Reply, ask, put, request};

/// A parameter: a pointer to `count` cells of `width` bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buffer {
    /// Its name in the summary.
    pub name: String,
    /// The size of a cell.
    pub width: usize,
    /// The number of cells.
    pub count: usize,
    /// What the kernel does with it.
    pub access: Access,
}

/// What Lean says of a task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// What it does, in whole sentences.
    pub summary: String,
    /// Its parameters. If it has streams, they are the state, each message, and the key if there is one.
    pub buffers: Vec<Buffer>,
    /// How many messages it works through, block by block. It is 0 for work of one size.
    pub streams: usize,
}

/// Whatever helps a check, in the wire's format. No theorem assumes anything of it.
#[derive(Clone, Debug)]
pub struct Evidence(Vec<u8>);

impl Evidence {
    /// For any task but those of Poly1305.
    pub fn hints(hints: &[Vec<usize>]) -> Self {
        let mut out = Vec::new();
        put!(&mut out; hints);
        Self(out)
    }
}

/// Code that meets the contract of a task on some number of blocks.
#[derive(Clone, Debug)]
pub struct ProvedKernel {
    task: Task,
    blocks: usize,
    signature: Signature,
    code: Code,
}

impl ProvedKernel {
    /// What it does.
    pub fn task(&self) -> &Task {
        &self.task
    }

    /// How many blocks of each message one call takes, if its task has streams.
    pub fn blocks(&self) -> usize {
        self.blocks
    }

    /// Its contract, for that many blocks.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// The code.
    pub fn code(&self) -> &Code {
        &self.code
    }
}

/// The kernels of one task: one, or for a task on blocks, those of loops that are proved for every length.
#[derive(Clone, Debug)]
pub struct ProvedFunction(Vec<ProvedKernel>);

impl ProvedFunction {
    /// Checks that the kernels have one task, and that loops over them in this order leave no block out.
    pub fn new(kernels: Vec<ProvedKernel>) -> Result<Self, Rejection> {
        let first = kernels.first().ok_or(Rejection("a function has no kernel".into()))?;
        let is_once = first.signature.streams == 0;
        if kernels.iter().any(|kernel| kernel.task != first.task) || is_once && kernels.len() > 1 {
            return Err(Rejection("the kernels of a function do not fit together".into()));
        }
        if !is_once {
            let sizes = Vec::from_iter(kernels.iter().map(ProvedKernel::blocks));
            ask(request!(Command::Crypto, 3u8, first.task, 0u8, sizes), |_| ())?;
        }
        Ok(Self(kernels))
    }

    /// Its kernels, in the order of their loops.
    pub fn kernels(&self) -> &[ProvedKernel] {
        &self.0
    }

    /// Its contract, for one block if it has streams.
    pub fn signature(&self) -> &Signature {
        &self.0[self.0.len() - 1].signature
    }
}

/// The contract of `task` on some blocks.
pub fn signature(task: &Task, blocks: usize) -> Result<Signature, Rejection> {
    let buffer = |reply: &mut Reply| {
        let (name, width, count, as_bytes) = (reply.text(), reply.number(), reply.number(), reply.number());
        let (width, count) = if as_bytes == 1 { (1, width * count) } else { (width, count) };
        Buffer { name, width, count, access: [Access::In, Access::Out, Access::InOut][reply.number()] }
    };
    ask(request!(Command::Crypto, 0u8, task, blocks), |reply| Signature {
        summary: reply.text(),
        buffers: reply.list(buffer),
        streams: reply.number(),
    })
}

/// Checks `code` against the contract of `task` on some blocks.
pub fn check(task: &Task, blocks: usize, code: Code, evidence: &Evidence) -> Result<ProvedKernel, Rejection> {
    let signature = signature(task, blocks)?;
    declares(&code, &signature.buffers)?;
    ask(request!(Command::Crypto, 1u8, task, blocks, code, evidence), |_| ())?;
    Ok(ProvedKernel { task: task.clone(), blocks, signature, code })
}

/// Whether printed code with these parameters means what Lean takes `code` to mean.
fn declares(code: &Code, buffers: &[Buffer]) -> Result<(), Rejection> {
    let fits = match code {
        Code::Machine(_) => true,
        Code::Portable(kernel) => {
            crate::sealed::declares(kernel, kernel.word, &kernel.params, false)?;
            let kind = |&Buffer { width, count: len, access, .. }| match width {
                1 => Some(ParamKind::Bytes { len, access }),
                _ => (width == kernel.word.bytes()).then_some(ParamKind::Words { len, access }),
            };
            kernel.params.iter().map(|param| Some(param.kind)).eq(buffers.iter().map(kind))
        }
        Code::Neon(kernel) => {
            let kind = |buffer: &Buffer| match buffer.access {
                Access::In => lanes::ParamKind::In,
                Access::Out | Access::InOut => lanes::ParamKind::Out,
            };
            kernel.vector_bytes == 16
                && kernel.params.iter().map(|param| param.kind).eq(buffers.iter().map(kind))
                && !kernel.steps.iter().any(|op| matches!(op, Op::Select { .. }))
        }
    };
    fits.then_some(()).ok_or(Rejection("the kernel does not have its task's parameters".into()))
}

impl Encode for Task {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.family.as_bytes(), self.name.as_bytes(), self.numbers);
    }
}

impl Encode for Code {
    fn encode(&self, out: &mut Vec<u8>) {
        // Lean takes every buffer to be apart, whatever the code says.
        let apart: &[usize] = &[];
        match self {
            Self::Machine(image) => {
                let (gaps, entry, base, stack_alignment) = (0u8, 0u8, None::<u64>, 16u8);
                put!(out; 0u8, image.bytes, gaps, entry, image.stack_bytes);
                put!(out; IMAGE_ALIGNMENT, base, stack_alignment, apart);
            }
            Self::Portable(kernel) => put!(out; 1u8, kernel),
            Self::Neon(kernel) => {
                let strides: Vec<usize> = kernel.params.iter().map(|param| param.stride).collect();
                put!(out; 2u8, strides, kernel.vector_bytes / 8, kernel.rounds, kernel.steps, apart);
            }
        }
    }
}

impl Encode for Evidence {
    fn encode(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.0);
    }
}
