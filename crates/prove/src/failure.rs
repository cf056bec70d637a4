//! Why a search ended without a certificate.

use dashu_int::IBig;
use limbsmith_ir::problem::NodeId;

/// Where the search stopped. Only [`Failure::Refuted`] says that the claim is false.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// An input meets every hypothesis and misses a goal.
    #[error("goal {goal} is false for the inputs {}", list(.inputs))]
    Refuted {
        /// An index into the problem's goals.
        goal: usize,
        /// The value of each input that is in use, in the order of the nodes.
        inputs: Vec<(NodeId, IBig)>,
    },
    /// No proof of a range was found.
    #[error("goal {goal}, a range, was neither proved nor refuted")]
    Range {
        /// An index into the problem's goals.
        goal: usize,
    },
    /// No proof of a congruence was found.
    #[error(
        "goal {goal}, a congruence, was neither proved nor refuted; it may lose the carries of nodes {carries:?}"
    )]
    Congruence {
        /// An index into the problem's goals.
        goal: usize,
        /// The last few divisions whose quotients do not cancel.
        carries: Vec<NodeId>,
    },
    /// No rule gives this node a value, as for a round of AES, or its values are too large to work with.
    #[error("the search cannot get past node {node}")]
    Node {
        /// The node.
        node: NodeId,
    },
    /// No node of the code has the values of a word of the program that it must compute.
    #[error("the code does not compute word {word} of stage {stage}")]
    Stage {
        /// An index into the program's stages.
        stage: usize,
        /// An index into that stage.
        word: usize,
    },
    /// The part of a formula's proof that ends at one number failed.
    #[error("in lane {lane} of {} {index}, {cause}", if *.is_output { "output element" } else { "cut" })]
    Part {
        /// Whether the number is an element of an output, and not a cut.
        is_output: bool,
        /// An index into those.
        index: usize,
        /// The lane.
        lane: usize,
        /// Its nodes and goals are those of that part alone. Inputs that refute a part may never reach it.
        cause: Box<Self>,
    },
    /// The search took all the steps that a problem of this size is allowed.
    #[error("the search ran out of steps with {visited} of {total} nodes visited")]
    Exhausted {
        /// The nodes that had a value in the case where it stopped.
        visited: usize,
        /// The nodes that the goals and hypotheses depend on.
        total: usize,
    },
    /// The problem breaks the rules of its own format.
    #[error("node {node} is missing, refers to a later node or divides by zero")]
    Malformed {
        /// The node.
        node: NodeId,
    },
}

fn list(inputs: &[(NodeId, IBig)]) -> String {
    inputs.iter().map(|(_, value)| format!("{value:#x}")).collect::<Vec<_>>().join(", ")
}
