//! False, malformed and monstrous problems must end in a failure that says why.

use dashu_int::{IBig, UBig};
use fastrand::Rng;
use limbsmith_ir::problem::{Goal, Node, NodeId, Problem, Range};
use limbsmith_prove::{Failure, search};

fn range(node: NodeId, low: i128, high: i128) -> Range {
    Range { node, low: low.into(), high: high.into() }
}

/// A problem on the words 0 and 1, whose nodes are numbered from 2.
fn on_two_words(nodes: impl IntoIterator<Item = Node>, goal: Goal) -> Problem {
    Problem {
        nodes: [Node::Input, Node::Input].into_iter().chain(nodes).collect(),
        hypotheses: vec![range(0, 0, u64::MAX.into()), range(1, 0, u64::MAX.into())],
        goals: vec![goal],
    }
}

fn radix() -> UBig {
    UBig::ONE << 64
}

#[test]
fn gives_an_input_that_misses_the_goal() {
    let problem = on_two_words([Node::Add(0, 1)], Goal::Range(range(2, 0, u64::MAX.into())));
    let Err(Failure::Refuted { goal: 0, inputs }) = search(&problem) else { panic!("the sum can overflow") };
    assert!(inputs.iter().all(|(_, value)| u64::try_from(value).is_ok()));
    assert!(&inputs[0].1 + &inputs[1].1 > u64::MAX.into());
}

/// Node 7 is 0 if the first word is one particular value, and otherwise 1.
fn needle() -> [Node; 6] {
    [
        Node::Const(0x1234_5678_9abc_def1_u64.into()),
        Node::Sub(0, 2),
        Node::Mod(3, radix()),
        Node::Const(u64::MAX.into()),
        Node::Add(4, 5),
        Node::Div(6, radix()),
    ]
}

#[test]
fn names_the_range_that_a_rare_input_misses() {
    assert_eq!(search(&on_two_words(needle(), Goal::Range(range(7, 1, 1)))), Err(Failure::Range { goal: 0 }));
}

#[test]
fn names_the_congruence_that_a_rare_input_misses() {
    let nodes = needle().into_iter().chain([Node::Const(IBig::ONE), Node::Sub(7, 8)]);
    let failure = search(&on_two_words(nodes, Goal::Multiple(9, 101_u8.into())));
    assert!(matches!(failure, Err(Failure::Congruence { goal: 0, .. })), "{failure:?}");
}

#[test]
fn refuses_malformed_problems() {
    let goal = |node| Goal::Range(range(node, 0, 1));
    for (nodes, goal, node) in [
        (vec![], goal(9), 9),
        (vec![Node::Add(0, 2)], goal(2), 2),
        (vec![Node::Div(0, UBig::ZERO)], goal(2), 2),
        (vec![], Goal::Multiple(1, UBig::ZERO), 1),
    ] {
        assert_eq!(search(&on_two_words(nodes, goal)), Err(Failure::Malformed { node }));
    }
}

/// This is how the checker hands over a primitive, such as a round of AES.
#[test]
fn stops_at_an_input_without_a_range() {
    let problem = on_two_words(vec![Node::Input], Goal::Range(range(2, 0, 1)));
    assert_eq!(search(&problem), Err(Failure::Node { node: 2 }));
}

#[test]
fn stops_when_values_explode() {
    let squares = (1..200).map(|node| Node::Mul(node, node));
    let failure = search(&on_two_words(squares, Goal::Range(range(200, 0, 1))));
    assert!(matches!(failure, Err(Failure::Node { .. })), "{failure:?}");
}

/// The value of the last node, for small inputs.
fn evaluate(nodes: &[Node], inputs: [i128; 2]) -> i128 {
    let mut values: Vec<i128> = Vec::new();
    for node in nodes {
        let small = |divisor: &UBig| i128::try_from(divisor).unwrap();
        values.push(match node {
            Node::Input => inputs[values.len()],
            Node::Const(value) => value.try_into().unwrap(),
            Node::Add(a, b) => values[*a] + values[*b],
            Node::Sub(a, b) => values[*a] - values[*b],
            Node::Mul(a, b) => values[*a] * values[*b],
            Node::Div(a, divisor) => values[*a].div_euclid(small(divisor)),
            Node::Mod(a, divisor) => values[*a].rem_euclid(small(divisor)),
            Node::And(a, b) => (values[*a] as u64 & values[*b] as u64).into(),
        });
    }
    values[values.len() - 1]
}

/// On graphs small enough to try every input, the search claims a range only if it holds.
#[test]
fn agrees_with_enumeration_on_random_graphs() {
    let mut rng = Rng::with_seed(3);
    let (graphs, mut proved) = (1500, 0);
    for _ in 0..graphs {
        let (mut nodes, mut products) = (vec![Node::Input, Node::Input], 0);
        for len in 2..rng.usize(4..16) {
            let (a, b) = (len - 1 - rng.usize(..2), rng.usize(..len));
            let divisor = UBig::from([1_u8, 2, 4, 8, 16, 7, 12][rng.usize(..7)]);
            nodes.push(match rng.u8(..10) {
                0 => Node::Const(rng.i8(-20..20).into()),
                1 | 2 => Node::Add(a, b),
                3 if products < 3 => {
                    products += 1;
                    Node::Mul(a, b)
                }
                4 | 5 => Node::Div(a, divisor),
                6 | 7 => Node::Mod(a, divisor),
                8 if products == 3 || rng.u8(..4) == 0 => {
                    products = 3;
                    Node::And(a, b)
                }
                _ => Node::Sub(a, b),
            });
        }
        let all: Vec<_> = (0..32 * 32).map(|index| evaluate(&nodes, [index / 32, index % 32])).collect();
        let (least, most) = (*all.iter().min().unwrap(), *all.iter().max().unwrap());
        let claim = |low, high| {
            let goals = vec![Goal::Range(range(nodes.len() - 1, low, high))];
            search(&Problem {
                nodes: nodes.clone(),
                hypotheses: vec![range(0, 0, 31), range(1, 0, 31)],
                goals,
            })
        };
        assert!(claim(least + 1, most).is_err() && claim(least, most - 1).is_err(), "{nodes:?}");
        match claim(least, most) {
            Ok(_) => proved += 1,
            Err(failure) => assert!(!matches!(failure, Failure::Refuted { .. }), "{nodes:?}"),
        }
    }
    assert!(2 * proved > graphs, "only {proved} exact ranges were proved");
}
