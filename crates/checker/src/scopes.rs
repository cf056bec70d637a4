//! Refuses a kernel whose printed form could mean something else than `Spec/Kernel.lean` says.
//!
//! In Lean a variable is a place that any step may write, and a helper sees the caller's buffers as they are.
//! A printer instead declares a variable where it is defined, ends it with its loop, and gives a helper's
//! parameters types of their own. The two agree on the kernels that pass here.
//!
//! Trusted. Start at [`check`].

use std::collections::HashSet;

use limbsmith_ir::Kernel;
use limbsmith_ir::kernel::{Access, Buffer, MAX_DEPTH, Op, Operand, ParamKind, Variable};

/// Why a kernel is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("two things share a name")]
    SharedName,
    #[error("a variable or a buffer does not exist")]
    Unknown,
    #[error("two steps define one variable")]
    Redefined,
    #[error("a variable is used outside its scope")]
    OutOfScope,
    #[error("a variable is assigned without being declared mutable")]
    Immutable,
    #[error("an index moves with a loop that is not open")]
    NoSuchLoop,
    #[error("a loop has no rounds, or lies too deep")]
    BadLoop,
    #[error("a buffer is used against its type")]
    WrongType,
    #[error("a helper is not passed what it declares")]
    WrongArguments,
}

/// Checks `kernel` and all that it calls.
pub fn check(kernel: &Kernel) -> Result<(), Fault> {
    let params = kernel.params.iter().map(|param| &param.name);
    let locals = kernel.locals.iter().map(|local| &local.name);
    let tables = kernel.tables.iter().map(|table| &table.name);
    let mut names = params.chain(locals).chain(tables).chain(&kernel.word_names).chain(&kernel.bit_names);
    let mut seen = HashSet::new();
    require(names.all(|name| seen.insert(name)), Fault::SharedName)?;

    let mut walk = Walk { kernel, defined: HashSet::new(), mutable: HashSet::new() };
    let visible = walk.block(&kernel.body, HashSet::new(), 0)?;
    require(kernel.result.is_none_or(|bit| visible.contains(&bit.into())), Fault::OutOfScope)
}

fn require(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}

struct Walk<'a> {
    kernel: &'a Kernel,
    defined: HashSet<Variable>,
    mutable: HashSet<Variable>,
}

impl Walk<'_> {
    /// Checks steps within `depth` loops, and gives the variables that are in scope after them.
    fn block(
        &mut self,
        body: &[Op],
        mut visible: HashSet<Variable>,
        depth: usize,
    ) -> Result<HashSet<Variable>, Fault> {
        for op in body {
            let mut read = op.operands().into_iter().filter_map(Operand::variable);
            require(read.all(|variable| visible.contains(&variable)), Fault::OutOfScope)?;
            require(op.index().is_none_or(|index| index.depth() <= depth), Fault::NoSuchLoop)?;
            self.buffers(op)?;
            match op {
                Op::Declare { dst, .. } => drop(self.mutable.insert(*dst)),
                Op::Assign { dst, .. } => {
                    require(visible.contains(dst), Fault::OutOfScope)?;
                    require(self.mutable.contains(dst), Fault::Immutable)?;
                }
                Op::Repeat { count, body } => {
                    require(*count > 0 && depth < MAX_DEPTH, Fault::BadLoop)?;
                    self.block(body, visible.clone(), depth + 1)?;
                }
                _ => {}
            }
            for variable in op.definitions() {
                let exists = match variable {
                    Variable::Word(word) => word.0 < self.kernel.word_names.len(),
                    Variable::Bit(bit) => bit.0 < self.kernel.bit_names.len(),
                };
                require(exists, Fault::Unknown)?;
                require(self.defined.insert(variable), Fault::Redefined)?;
                visible.insert(variable);
            }
        }
        Ok(visible)
    }

    /// Checks that a step uses each buffer as its type allows.
    fn buffers(&self, op: &Op) -> Result<(), Fault> {
        let kinds = op.buffers().into_iter().map(|buffer| self.kind(buffer).ok_or(Fault::Unknown));
        let kinds = kinds.collect::<Result<Vec<_>, _>>()?;
        let fits = match (op, &kinds[..]) {
            (Op::Call { callee, args }, _) => return self.call(callee, args, &kinds),
            (Op::Store { .. }, [ParamKind::Words { access, .. }])
            | (Op::StoreBytes { .. }, [ParamKind::Bytes { access, .. }]) => *access != Access::In,
            (Op::Load { .. }, [ParamKind::Words { .. }])
            | (Op::LoadBytes { .. }, [ParamKind::Bytes { .. }])
            | (Op::Condition { .. }, [ParamKind::Condition])
            | (Op::Integer { .. }, [ParamKind::Integer])
            | (_, []) => true,
            _ => false,
        };
        require(fits, Fault::WrongType)
    }

    /// A buffer that a helper writes must be writable, and be passed only once, as Rust's borrows demand.
    fn call(&self, callee: &Kernel, args: &[Buffer], kinds: &[ParamKind]) -> Result<(), Fault> {
        let fits = |position: usize| match (kinds[position], callee.params[position].kind) {
            (ParamKind::Words { len, access }, ParamKind::Words { len: wanted, access: used }) => {
                let is_alone = args.iter().filter(|&&other| other == args[position]).count() == 1;
                len == wanted && (used == Access::In || (access != Access::In && is_alone))
            }
            _ => false,
        };
        let is_helper = callee.word == self.kernel.word && callee.result.is_none();
        require(is_helper && args.len() == callee.params.len(), Fault::WrongArguments)?;
        require((0..args.len()).all(fits), Fault::WrongArguments)?;
        check(callee)
    }

    fn kind(&self, buffer: Buffer) -> Option<ParamKind> {
        let Kernel { params, locals, tables, .. } = self.kernel;
        Some(match buffer {
            Buffer::Param(index) => params.get(index)?.kind,
            Buffer::Local(index) => ParamKind::Words { len: locals.get(index)?.len, access: Access::InOut },
            Buffer::Table(index) => {
                ParamKind::Words { len: tables.get(index)?.words.len(), access: Access::In }
            }
        })
    }
}
