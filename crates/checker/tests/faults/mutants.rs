//! Each mutant gets a fresh certificate search, and then runs on the processor.

use std::collections::BTreeMap;

use fastrand::Rng;
use limbsmith_checker::check;
use limbsmith_ir::{Image, Layout, Operation};

use crate::judge::{Trial, behaves};
use crate::mutate::{Fault, mutate};

const MUTANTS: usize = 1000;
const TRIALS: usize = 2000;

/// Between them: one word and several, Solinas and Montgomery, spare bits and none.
const PRIMES: [&str; 7] = [
    crate::CURVE25519,
    crate::P256,
    "fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f",
    "30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47",
    "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab",
    "3fffffffffffffffffffffffffffffffb",
    "ffffffff00000001",
];

struct Subject {
    layout: Layout,
    operation: Operation,
    image: Image,
    trials: Vec<Trial>,
}

impl Subject {
    fn accepts(&self, image: &Image) -> bool {
        crate::search(&self.layout, self.operation, image).is_some_and(|certificates| {
            check(&self.layout, self.operation, image.clone(), &certificates).is_ok()
        })
    }
}

fn subjects(rng: &mut Rng) -> Vec<Subject> {
    let mut subjects = Vec::new();
    for plan in PRIMES.map(crate::plan) {
        for function in &plan.functions {
            let Some(image) = crate::compile(function) else { continue };
            let (layout, operation) = (plan.layout.clone(), function.operation);
            let trials = (0..TRIALS).map(|_| Trial::random(&layout, operation, rng)).collect();
            subjects.push(Subject { layout, operation, image, trials });
        }
    }
    subjects
}

#[derive(Debug, Default)]
struct Tally {
    misbehaving: usize,
    harmless_and_proved: usize,
    /// Rejected though no trial showed a fault: it is rare, or the search or the checker is cautious.
    quiet_but_rejected: usize,
}

#[test]
fn no_mutant_that_misbehaves_is_accepted() {
    if !limbsmith_measure::runs_generated_code() {
        return eprintln!("SKIPPED: this processor lacks BMI2 or ADX");
    }
    let mut rng = Rng::with_seed(5);
    let subjects = subjects(&mut rng);
    for Subject { layout, operation, image, trials } in &subjects {
        assert!(behaves(layout, image, trials), "unchanged {operation:?} misbehaves in {layout:x?}");
    }
    assert!(subjects.iter().all(|subject| subject.accepts(&subject.image)));

    // Multiplication and squaring have most of the instructions, so they get half of the mutants.
    let products: Vec<_> =
        subjects.iter().filter(|s| matches!(s.operation, Operation::Mul | Operation::Square)).collect();
    let mut tallies = BTreeMap::<Fault, Tally>::new();
    for fault in Fault::ALL.into_iter().cycle().take(MUTANTS) {
        let (subject, mutant) = loop {
            let subject =
                if rng.u8(..5) < 2 { rng.choice(&products).copied() } else { rng.choice(&subjects) }.unwrap();
            if let Some(mutant) = mutate(&subject.image, fault, &mut rng) {
                break (subject, mutant);
            }
        };
        let tally = tallies.entry(fault).or_default();
        match (behaves(&subject.layout, &mutant, &subject.trials), subject.accepts(&mutant)) {
            (false, true) => {
                panic!("{fault:?} accepted in {:?}: {mutant:x?} {:x?}", subject.operation, subject.layout)
            }
            (false, false) => tally.misbehaving += 1,
            (true, true) => tally.harmless_and_proved += 1,
            (true, false) => tally.quiet_but_rejected += 1,
        }
    }
    for (fault, tally) in &tallies {
        println!("{fault:?}: {tally:?}");
        assert!(tally.misbehaving > 0, "the judge never saw a fault of kind {fault:?}");
    }
    assert!(tallies.values().any(|tally| tally.harmless_and_proved > 0), "every change is rejected");
}
