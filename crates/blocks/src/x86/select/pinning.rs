//! Finds the values that live in `xmm0`, which `sha256rnds2` reads without naming it.

use std::collections::{HashMap, HashSet};

use iced_x86::Mnemonic::Sha256rnds2;

use super::{Operand, Selector};
use crate::program::{BLOCK, Step};
use crate::x86::code::{Node, Var};

impl Selector<'_> {
    /// Puts the last source of each `sha256rnds2` of the open body in `xmm0`: from its birth if it lives alone there,
    /// and else by a copy.
    pub fn pin_schedules(&mut self) {
        let schedule = |node: &Node| match node {
            Node::Instruction(it) if it.form.is(Sha256rnds2) => Some(it.sources[2]),
            _ => None,
        };
        let mut nodes = std::mem::take(&mut self.function.body);
        let mut births = HashMap::new();
        let mut deaths = HashMap::new();
        for (position, node) in nodes.iter().enumerate() {
            if let Node::Instruction(it) = node {
                births.extend(
                    it.result.and_then(Operand::register).map(|var| (var, (position, it.form.is_tied))),
                );
            }
            deaths.extend(node.reads().into_iter().map(|var| (var, position)));
        }
        // A value that is passed to the next round outlives its last reader.
        let passed: HashSet<_> = (self.program.steps().into_iter())
            .filter(|step| matches!(step, Step::Repeat { .. }))
            .flat_map(Step::reads)
            .filter_map(|value| self.values.get(&value.id)?.register())
            .collect();
        let (mut free_from, mut copied) = (0, HashSet::new());
        for (position, source) in nodes.iter().enumerate().filter_map(|(i, node)| Some((i, schedule(node)?)))
        {
            let lives_alone = |var: &Var| {
                births.get(var).is_some_and(|&(birth, is_tied)| {
                    let is_rival = |node: &Node| {
                        matches!(node, Node::Loop(_)) || schedule(node).is_some_and(|other| other != source)
                    };
                    birth >= free_from + usize::from(is_tied)
                        && !nodes[birth..=deaths[var]].iter().any(is_rival)
                })
            };
            match source.register().filter(|var| !passed.contains(var)).filter(lives_alone) {
                Some(var) => {
                    self.function.variables[var.0].is_pinned = true;
                    free_from = deaths[&var];
                }
                None if source.register().is_some_and(|var| self.function.variables[var.0].is_pinned) => {}
                None => {
                    copied.insert(position);
                    free_from = position;
                }
            }
        }
        for (position, mut node) in nodes.drain(..).enumerate() {
            if let Node::Instruction(it) = &mut node
                && copied.contains(&position)
            {
                let copy = self.copy(it.sources[2]);
                self.function.variables[copy.0].is_pinned = true;
                it.sources[2] = Operand::new(copy, BLOCK);
            }
            self.function.body.push(node);
        }
    }
}
