//! Walks and evaluates a problem's graph.

use dashu_int::IBig;
use limbsmith_ir::problem::{Goal, Node, NodeId, Problem};

use crate::Failure;
use crate::fingerprint::low_word;
use crate::form::{bit_len, floor_div, floor_mod};

/// Larger values than this mean a runaway product, not field arithmetic.
pub const MAX_BITS: usize = 1 << 15;

pub fn operands(node: &Node) -> impl Iterator<Item = NodeId> {
    let operands = match *node {
        Node::Input | Node::Const(_) => [None, None],
        Node::Div(a, _) | Node::Mod(a, _) => [Some(a), None],
        Node::Add(a, b) | Node::Sub(a, b) | Node::Mul(a, b) | Node::And(a, b) => [Some(a), Some(b)],
    };
    operands.into_iter().flatten()
}

pub fn goal_node(goal: &Goal) -> NodeId {
    match goal {
        Goal::Range(range) => range.node,
        Goal::Multiple(node, _) => *node,
    }
}

/// The nodes that matter, each after its operands: first those of the hypotheses, then those of the goals.
pub fn live_nodes(problem: &Problem) -> Result<Vec<NodeId>, Failure> {
    let assumed = cone(problem, problem.hypotheses.iter().map(|range| range.node))?;
    let needed = cone(problem, problem.goals.iter().map(goal_node))?;
    let all = 0..problem.nodes.len();
    Ok(all.clone().filter(|id| assumed[*id]).chain(all.filter(|id| needed[*id] && !assumed[*id])).collect())
}

/// Marks the nodes that `roots` depend on, and checks that they are well formed.
fn cone(problem: &Problem, roots: impl Iterator<Item = NodeId>) -> Result<Vec<bool>, Failure> {
    let mut inside = vec![false; problem.nodes.len()];
    for node in roots {
        *inside.get_mut(node).ok_or(Failure::Malformed { node })? = true;
    }
    for (id, node) in problem.nodes.iter().enumerate().rev() {
        if !inside[id] {
            continue;
        }
        let by_zero = matches!(node, Node::Div(_, divisor) | Node::Mod(_, divisor) if divisor.is_zero());
        if by_zero || operands(node).any(|operand| operand >= id) {
            return Err(Failure::Malformed { node: id });
        }
        operands(node).for_each(|operand| inside[operand] = true);
    }
    Ok(inside)
}

/// Fills in `values[node][sample]` for the nodes of `order`. The inputs must be there already.
pub fn simulate(
    problem: &Problem,
    order: &[NodeId],
    sample_count: usize,
    values: &mut [Vec<IBig>],
) -> Result<(), Failure> {
    for &id in order {
        let binary = |a: NodeId, b: NodeId, operation: fn(&IBig, &IBig) -> IBig| {
            values[a].iter().zip(&values[b]).map(|(a, b)| operation(a, b)).collect::<Vec<_>>()
        };
        let by_constant = |a: NodeId, constant: IBig, operation: fn(&IBig, &IBig) -> IBig| {
            values[a].iter().map(|a| operation(a, &constant)).collect()
        };
        values[id] = match &problem.nodes[id] {
            Node::Input => continue,
            Node::Const(value) => vec![value.clone(); sample_count],
            Node::Add(a, b) => binary(*a, *b, |a, b| a + b),
            Node::Sub(a, b) => binary(*a, *b, |a, b| a - b),
            Node::And(a, b) => binary(*a, *b, |a, b| (low_word(a) & low_word(b)).into()),
            Node::Div(a, divisor) => by_constant(*a, divisor.clone().into(), floor_div),
            Node::Mod(a, divisor) => by_constant(*a, divisor.clone().into(), floor_mod),
            Node::Mul(a, b) => {
                let products = binary(*a, *b, |a, b| a * b);
                if products.iter().any(|product| bit_len(product) > MAX_BITS) {
                    return Err(Failure::Node { node: id });
                }
                products
            }
        };
    }
    Ok(())
}
