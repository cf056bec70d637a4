//! Remembers which variable holds the mask of a bit, so that selections on one bit share it.

use std::collections::{HashMap, HashSet};

use limbsmith_ir::Kernel;
use limbsmith_ir::kernel::{Bit, Op, Variable};

/// The masks that are in scope. A printer keeps a copy from before a loop, and goes back to it afterwards.
#[derive(Clone)]
pub struct Masks {
    known: HashMap<Bit, String>,
    /// The bits that can change. A mask of one could be out of date, so it is never used again.
    mutable: HashSet<Bit>,
}

impl Masks {
    pub fn new(kernel: &Kernel) -> Self {
        let mutable = kernel.steps().into_iter().filter_map(|op| match *op {
            Op::Declare { dst: Variable::Bit(bit), .. } => Some(bit),
            _ => None,
        });
        Self { known: HashMap::new(), mutable: mutable.collect() }
    }

    /// The variable that holds the mask of `bit`, if any does.
    pub fn get(&self, bit: Bit) -> Option<String> {
        self.known.get(&bit).cloned()
    }

    /// Notes that `variable` has just been given the mask of `bit`.
    pub fn remember(&mut self, bit: Bit, variable: &str) {
        if !self.mutable.contains(&bit) {
            self.known.insert(bit, variable.to_owned());
        }
    }
}
