//! Tells how far away the next use of a variable is.
//!
//! Each instruction and comment has a position, counted from 1. So have the top and the bottom of a loop.

use super::code::{Function, Node, Var};

/// What leaving a loop adds to a distance, so that anything used within the loop is nearer.
const LEAVING: usize = 1 << 24;

/// The positions of a loop's top and bottom.
#[derive(Clone, Copy)]
pub struct Extent {
    pub top: usize,
    pub bottom: usize,
}

impl Extent {
    pub fn new(top: usize, body: &[Node]) -> Self {
        let last = |last, node: &Node| match node {
            Node::Loop(inner) => Self::new(last + 1, &inner.body).bottom,
            _ => last + 1,
        };
        Self { top, bottom: body.iter().fold(top, last) + 1 }
    }
}

#[derive(Clone, Default)]
struct Life {
    birth: usize,
    /// In order.
    uses: Vec<usize>,
    /// If a loop passes it on: the loop's bottom, and the variable that it becomes.
    becomes: Option<(usize, Var)>,
}

pub struct Liveness(Vec<Life>);

impl Liveness {
    pub fn new(function: &Function) -> Self {
        let mut liveness = Self(vec![Life::default(); function.variables.len()]);
        liveness.scan(&function.body, &mut 0);
        liveness
    }

    fn scan(&mut self, nodes: &[Node], position: &mut usize) {
        for node in nodes {
            *position += 1;
            match node {
                Node::Instruction(it) => {
                    node.reads().into_iter().for_each(|var| self.0[var.0].uses.push(*position));
                    if let Some(result) = it.result.and_then(|result| result.register()) {
                        self.0[result.0].birth = *position;
                    }
                }
                Node::Loop(it) => {
                    for carried in &it.carried {
                        self.0[carried.current.0].birth = *position;
                        self.0[carried.current.0].uses.push(*position);
                    }
                    self.scan(&it.body, position);
                    *position += 1;
                    for carried in &it.carried {
                        self.0[carried.next.0].uses.push(*position);
                        self.0[carried.next.0].becomes = Some((*position, carried.current));
                        self.0[carried.result.0].birth = *position;
                    }
                }
                Node::Comment(_) => {}
            }
        }
    }

    /// Whether it is the same in every round of a loop.
    pub fn is_invariant(&self, var: Var, extent: Extent) -> bool {
        self.0[var.0].birth < extent.top
    }

    /// What it is in the next round of its loop.
    pub fn becomes(&self, var: Var) -> Option<Var> {
        self.0[var.0].becomes.map(|(_, current)| current)
    }

    /// The variables that exist at the top of a loop and that its body reads, from the first that it does.
    pub fn read_in(&self, extent: Extent) -> Vec<Var> {
        let existing = (0..self.0.len()).map(Var).filter(|var| self.0[var.0].birth <= extent.top);
        let mut read: Vec<_> =
            existing.filter_map(|var| Some((self.use_in(var, extent.top, extent)?, var))).collect();
        read.sort();
        read.into_iter().map(|(_, var)| var).collect()
    }

    fn use_after(&self, var: Var, position: usize) -> Option<usize> {
        let uses = &self.0[var.0].uses;
        uses.get(uses.partition_point(|&at| at <= position)).copied()
    }

    fn use_in(&self, var: Var, after: usize, extent: Extent) -> Option<usize> {
        self.use_after(var, after).filter(|&at| at <= extent.bottom)
    }

    /// How long after `position` it is next read, if ever, within the loops that are `open`.
    pub fn distance(&self, var: Var, mut position: usize, open: &[Extent]) -> Option<usize> {
        let mut so_far = 0;
        for &extent in open.iter().rev() {
            let next_round =
                |var| Some(extent.bottom - position + self.use_in(var, extent.top, extent)? - extent.top);
            match (self.use_in(var, position, extent), self.0[var.0].becomes) {
                (Some(at), Some((bottom, current))) if at == bottom => {
                    return Some(so_far + next_round(current).unwrap_or(LEAVING));
                }
                (Some(at), _) => return Some(so_far + at - position),
                (None, _) => match next_round(var).filter(|_| self.is_invariant(var, extent)) {
                    Some(distance) => return Some(so_far + distance),
                    None => (so_far, position) = (so_far + LEAVING, extent.bottom),
                },
            }
        }
        self.use_after(var, position).map(|at| so_far + at - position)
    }
}
