//! Orders a program's steps.
//!
//! Synthesis already interleaves its carry chains, so each step wants to stay where it is, except that
//! a store wants to be as early as it can, to free its register. The recipe shifts these wishes. Any order
//! that respects the dependencies is correct, since a flag that is in the way is saved.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::program::{Kind, Program, Step};

/// Puts the steps of `program` in their final order.
pub fn reorder(program: &mut Program) {
    let before = dependencies(program);
    let wishes = wishes(program, &before);
    let mut after = vec![Vec::new(); before.len()];
    for (step, earlier) in before.iter().enumerate() {
        earlier.iter().for_each(|&earlier| after[earlier].push(step));
    }
    let mut waiting: Vec<usize> = before.iter().map(Vec::len).collect();
    let entry = |step: usize| Reverse((wishes[step], step));
    let mut ready: BinaryHeap<_> = (0..waiting.len()).filter(|&step| waiting[step] == 0).map(entry).collect();
    let mut order = Vec::with_capacity(waiting.len());
    while let Some(Reverse((_, step))) = ready.pop() {
        order.push(program.steps[step]);
        for &later in &after[step] {
            waiting[later] -= 1;
            if waiting[later] == 0 {
                ready.push(entry(later));
            }
        }
    }
    program.steps = order;
}

/// For each step, the steps that must come before it.
///
/// Any two buffers may be the same, so a store keeps its order with every access to the same index.
fn dependencies(program: &Program) -> Vec<Vec<usize>> {
    let mut producers = vec![None; program.constants.len()];
    let mut accesses: HashMap<usize, Vec<usize>> = HashMap::new();
    let is_store = |step: usize| matches!(program.steps[step].kind, Kind::Store(_));
    let steps = program.steps.iter().enumerate().map(|(position, step)| {
        let mut before: Vec<usize> = step.reads().filter_map(|value| producers[value]).collect();
        step.writes().for_each(|value| producers[value] = Some(position));
        match step.kind {
            Kind::Load(index) | Kind::Store(index) => {
                let earlier = accesses.entry(index).or_default();
                before.extend(earlier.iter().filter(|&&other| is_store(position) || is_store(other)));
                earlier.push(position);
            }
            Kind::Return => before.extend(0..position),
            _ => {}
        }
        before
    });
    steps.collect()
}

/// For each step, the position that it would like.
fn wishes(program: &Program, before: &[Vec<usize>]) -> Vec<isize> {
    let mut last_reader = vec![0; program.constants.len()];
    for (position, step) in program.steps.iter().enumerate() {
        step.reads().for_each(|value| last_reader[value] = position);
    }
    // A word that is read in place is in the way of a store until its last use.
    let out_of_the_way = |&position: &usize| match program.steps[position] {
        Step { kind: Kind::Load(_), word_out: Some(word), .. } => last_reader[word],
        _ => position,
    };
    let wishes = program.steps.iter().enumerate().map(|(position, step)| {
        let wish = match step.kind {
            Kind::Store(_) => before[position].iter().map(out_of_the_way).max().unwrap_or(0).min(position),
            _ => position,
        };
        wish as isize + isize::from(step.choice.delay)
    });
    wishes.collect()
}
