//! What each step of a kernel reads, defines and touches.
//!
//! Trusted: the printers and the checker's test of scopes rely on these lists being complete.

use crate::kernel::{Buffer, Index, Kernel, Op, Operand, Variable};

impl Op {
    /// The values that it reads. Those of a loop's body are not included.
    pub fn operands(&self) -> Vec<Operand> {
        match *self {
            Op::Load { .. }
            | Op::LoadBytes { .. }
            | Op::Condition { .. }
            | Op::Integer { .. }
            | Op::Call { .. }
            | Op::Repeat { .. }
            | Op::Comment(_) => vec![],
            Op::Store { value, .. }
            | Op::StoreBytes { value, .. }
            | Op::Declare { value, .. }
            | Op::Assign { value, .. } => vec![value],
            Op::Add { a, b, carry_in: bit, .. } | Op::Sub { a, b, borrow_in: bit, .. } => {
                [a, b].into_iter().chain(bit.map(Operand::Bit)).collect()
            }
            Op::Mul { a, b, ref addends, .. } => [&[a, b], &addends[..]].concat(),
            Op::ShiftLeft { a, .. }
            | Op::ShiftRight { a, .. }
            | Op::Not { a, .. }
            | Op::TestBit { a, .. }
            | Op::IsZero { a, .. } => vec![a],
            Op::Funnel { low: a, high: b, .. } | Op::Logic { a, b, .. } => vec![a, b],
            Op::Mask { bit, .. } => vec![Operand::Bit(bit)],
            Op::Select { cond, if_set, if_clear, .. } => vec![Operand::Bit(cond), if_set, if_clear],
        }
    }

    /// The variables that it brings into scope.
    pub fn definitions(&self) -> Vec<Variable> {
        match *self {
            Op::Store { .. }
            | Op::StoreBytes { .. }
            | Op::Assign { .. }
            | Op::Call { .. }
            | Op::Repeat { .. }
            | Op::Comment(_) => vec![],
            Op::Declare { dst, .. } => vec![dst],
            Op::Add { sum: word, carry: bit, .. } | Op::Sub { difference: word, borrow: bit, .. } => {
                word.map(Variable::Word).into_iter().chain(bit.map(Variable::Bit)).collect()
            }
            Op::Mul { low, high, .. } => low.into_iter().chain(high).map(Variable::Word).collect(),
            Op::Condition { dst, .. } | Op::TestBit { dst, .. } | Op::IsZero { dst, .. } => vec![dst.into()],
            Op::Load { dst, .. }
            | Op::LoadBytes { dst, .. }
            | Op::Integer { dst, .. }
            | Op::ShiftLeft { dst, .. }
            | Op::ShiftRight { dst, .. }
            | Op::Funnel { dst, .. }
            | Op::Logic { dst, .. }
            | Op::Not { dst, .. }
            | Op::Mask { dst, .. }
            | Op::Select { dst, .. } => vec![dst.into()],
        }
    }

    /// The parameters, local arrays and tables that it names. Those of a loop's body are not included.
    pub fn buffers(&self) -> Vec<Buffer> {
        match *self {
            Op::Load { from: buffer, .. } | Op::Store { to: buffer, .. } => vec![buffer],
            Op::LoadBytes { param, .. }
            | Op::StoreBytes { param, .. }
            | Op::Condition { param, .. }
            | Op::Integer { param, .. } => {
                vec![Buffer::Param(param)]
            }
            Op::Call { ref args, .. } => args.clone(),
            _ => vec![],
        }
    }

    /// Where it loads or stores.
    pub fn index(&self) -> Option<Index> {
        match *self {
            Op::Load { index, .. } | Op::Store { index, .. } => Some(index),
            Op::LoadBytes { offset, .. } | Op::StoreBytes { offset, .. } => Some(offset),
            _ => None,
        }
    }
}

impl Kernel {
    /// Every step as it is written: each loop, and then its body once.
    pub fn steps(&self) -> Vec<&Op> {
        fn flatten(op: &Op) -> Vec<&Op> {
            let body = if let Op::Repeat { body, .. } = op { &body[..] } else { &[] };
            std::iter::once(op).chain(body.iter().flat_map(flatten)).collect()
        }
        self.body.iter().flat_map(flatten).collect()
    }

    /// The kernel that each of its calls runs.
    pub fn callees(&self) -> impl Iterator<Item = &std::sync::Arc<Kernel>> {
        self.steps().into_iter().filter_map(|op| match op {
            Op::Call { callee, .. } => Some(callee),
            _ => None,
        })
    }

    /// Visits each step that one call runs, in loops and callees too, with the number of times that it runs.
    pub fn for_each_run(&self, visit: &mut impl FnMut(&Op, usize)) {
        fn walk(body: &[Op], times: usize, visit: &mut impl FnMut(&Op, usize)) {
            for op in body {
                match op {
                    Op::Repeat { count, body } => walk(body, times * count, visit),
                    Op::Call { callee, .. } => walk(&callee.body, times, visit),
                    _ => visit(op, times),
                }
            }
        }
        walk(&self.body, 1, visit);
    }
}
