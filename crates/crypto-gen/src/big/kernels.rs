//! Proves the kernels of big numbers.

use std::collections::HashSet;
use std::error::Error;

use dashu_int::{IBig, UBig};
use limbsmith_checker::crypto::big::{Witness, evidence, problem};
use limbsmith_checker::crypto::{ProvedKernel, check, signature};
use limbsmith_ir::crypto::{Code, Task};
use limbsmith_ir::problem::{Node, NodeId};

use super::certificate::certify;

/// The parameters of a Montgomery product that hold the modulus and its `k`.
const MODULUS: usize = 1;
const K: usize = 2;

/// Proves `code` for a task. It takes no hints.
pub fn prove(task: &Task, blocks: usize, code: Code, (): &()) -> Result<ProvedKernel, String> {
    let attempt = || -> Result<_, Box<dyn Error>> {
        let witnesses = match task.name {
            "mul" | "square" => {
                let params = signature(task, blocks)?.buffers.len();
                Graph { nodes: problem(task, &code, &[])?.nodes, params }.witnesses(&task.numbers)
            }
            _ => Vec::new(),
        };
        let certificate = certify(&problem(task, &code, &witnesses)?)?;
        Ok(check(task, blocks, code, &evidence(&witnesses, &certificate))?)
    };
    attempt().map_err(|why| why.to_string())
}

/// The graph of a Montgomery product.
struct Graph {
    nodes: Vec<Node>,
    params: usize,
}

impl Graph {
    fn witnesses(&self, sizes: &[usize]) -> Vec<Witness> {
        if let [_, _, lanes] = *sizes {
            return (0..lanes).map(|lane| self.quotient(lane, 52)).collect();
        }
        let carry = (0..self.nodes.len()).rev().find_map(|node| self.factor_beside(node, MODULUS));
        let is_borrow = |node: &Node| {
            matches!(node, Node::Div(dividend, divisor)
                if *divisor == UBig::ONE << 64 && matches!(self.nodes[*dividend], Node::Sub(..)))
        };
        let borrow = self.nodes.iter().rposition(is_borrow);
        let single = |node: Option<NodeId>, sign: i8| Vec::from_iter(node.map(|node| (node, sign.into())));
        vec![self.quotient(0, 64), single(carry, 1), single(borrow, -1)]
    }

    /// The digits that come from a product with `k`. Each element of a vector computes the same one.
    fn quotient(&self, lane: usize, bits: usize) -> Witness {
        let mut seen = HashSet::new();
        let digits = (0..self.nodes.len()).filter(|&node| match self.nodes[node] {
            Node::Mod(product, _) => self
                .factor_beside(product, K + self.params * lane)
                .is_some_and(|other| seen.insert(self.uncut(other))),
            _ => false,
        });
        digits.enumerate().map(|(index, node)| (node, IBig::ONE << (bits * index))).collect()
    }

    /// The other factor, if `node` is a product with this input.
    fn factor_beside(&self, node: NodeId, input: NodeId) -> Option<NodeId> {
        let Node::Mul(a, b) = self.nodes[node] else { return None };
        [(a, b), (b, a)].into_iter().find(|&(factor, _)| self.uncut(factor) == input).map(|(_, other)| other)
    }

    /// A node without the remainders that are taken of it.
    fn uncut(&self, mut node: NodeId) -> NodeId {
        while let Node::Mod(dividend, _) = self.nodes[node] {
            node = dividend;
        }
        node
    }
}
