//! Each mutant gets a fresh certificate search, and then runs on the processor.

use std::collections::BTreeMap;

use fastrand::Rng;
use limbsmith_checker::{check, shipped};
use limbsmith_ir::cuts::{LaneCuts, Probe};
use limbsmith_ir::formula::Storage;
use limbsmith_ir::{Formula, Image, Layout, Operation, lane_formulas, lanes};
use limbsmith_synth::lanes::{Task, paths};
use limbsmith_x86::Isa;

use crate::formulas::{self, Case};
use crate::judge::{Trial, behaves};
use crate::mutate::{Fault, Moves, Tally, mutate};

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
    for fault in Fault::ALL.into_iter().cycle().take(if crate::is_full() { 1000 } else { 300 }) {
        let (subject, mutant) = loop {
            let subject =
                if rng.u8(..5) < 2 { rng.choice(&products).copied() } else { rng.choice(&subjects) }.unwrap();
            if let Some((mutant, _)) = mutate(&subject.image, fault, &mut rng) {
                break (subject, mutant);
            }
        };
        let tally = tallies.entry(fault).or_default();
        assert!(
            tally.admits(behaves(&subject.layout, &mutant, &subject.trials), subject.accepts(&mutant)),
            "{fault:?} accepted in {:?}: {mutant:x?} {:x?}",
            subject.operation,
            subject.layout
        );
    }
    for (fault, tally) in &tallies {
        println!("{fault:?}: {tally:?}");
        assert!(tally.misbehaving > 0, "the judge never saw a fault of kind {fault:?}");
    }
    assert!(tallies.values().any(|tally| tally.harmless_and_proved > 0), "every change is rejected");
}

/// A formula's machine code, with its proof and some calls.
struct FormulaSubject {
    case: Case<Image>,
    cuts: LaneCuts<Probe>,
    trials: Vec<Trial>,
}

impl FormulaSubject {
    fn new(
        storage: &Storage,
        formula: &Formula,
        (image, cuts): (Image, LaneCuts<Probe>),
        rng: &mut Rng,
    ) -> Self {
        let trials = (0..TRIALS / 4).map(|_| Trial::of_formula(storage, formula, image.stack_bytes, rng));
        let trials = Vec::from_iter(trials);
        assert!(
            behaves(&storage.outputs.layout, &image, &trials),
            "{} misbehaves in {storage:x?}",
            formula.name
        );
        Self { case: formulas::prove_in(storage, formula, &image, &cuts).unwrap(), cuts, trials }
    }

    /// The mutant keeps the cuts, at the same instructions. It gets the original's certificates, and then new ones.
    fn accepts(&self, mutant: &Image, moves: &Moves) -> bool {
        let moved = |mut probe| {
            if let Probe::Register { offset, .. }
            | Probe::Stack { offset, .. }
            | Probe::Vector { offset, .. } = &mut probe
            {
                *offset = moves[offset];
            }
            probe
        };
        let cuts = self.cuts.map(|lanes| lanes.iter().map(|&(probe, piece)| (moved(probe), piece)).collect());
        Case { code: mutant.clone(), ..self.case.clone() }.check().is_ok()
            || formulas::prove_in(&self.case.storage, &self.case.formula, mutant, &cuts).is_ok()
    }
}

fn attack_formulas(subjects: &[FormulaSubject], count: usize, rng: &mut Rng) {
    let mut tally = Tally::default();
    for fault in Fault::ALL.into_iter().cycle().take(count) {
        let (subject, (mutant, moves)) = loop {
            let subject = rng.choice(subjects).unwrap();
            if let Some(mutant) = mutate(&subject.case.code, fault, rng) {
                break (subject, mutant);
            }
        };
        let Case { storage, formula, .. } = &subject.case;
        assert!(
            tally.admits(
                behaves(&storage.outputs.layout, &mutant, &subject.trials),
                subject.accepts(&mutant, &moves)
            ),
            "{fault:?} accepted in {}: {mutant:x?} {storage:x?}",
            formula.name
        );
    }
    println!("{tally:?}");
    assert!(tally.misbehaving > count / 2 && tally.harmless_and_proved > 0, "{tally:?}");
}

fn ladder_step() -> Formula {
    shipped::formula("ladder_step", &[Some(121665.into())]).unwrap()
}

#[test]
fn no_mutant_of_a_formula_that_misbehaves_is_accepted() {
    if !limbsmith_measure::runs_generated_code() {
        return eprintln!("SKIPPED: this processor lacks BMI2 or ADX");
    }
    let [doubling, complex, choice] = formulas::on_pairs();
    let mut wanted = vec![(PRIMES[5], choice, Isa::Extended), (PRIMES[6], ladder_step(), Isa::Baseline)];
    if crate::is_full() {
        wanted.extend([
            (crate::CURVE25519, ladder_step(), Isa::Extended),
            (crate::P256, shipped::formula("jacobian_double_am3", &[]).unwrap(), Isa::Extended),
            (PRIMES[2], shipped::formula("jacobian_double_a0", &[]).unwrap(), Isa::Baseline),
            (PRIMES[3], doubling, Isa::Extended),
            (PRIMES[4], complex, Isa::Extended),
        ]);
    }
    let rng = &mut Rng::with_seed(7);
    let subjects = Vec::from_iter(wanted.into_iter().map(|(prime, formula, isa)| {
        let layout = crate::plan(prime).layout;
        let (image, cuts) = formulas::machine_code_for(isa, &layout, &formula);
        FormulaSubject::new(&Storage::scalar(&layout), &formula, (image, cuts.in_one_lane()), rng)
    }));
    attack_formulas(&subjects, if crate::is_full() { 200 } else { 36 }, rng);
}

#[test]
fn no_mutant_of_lane_code_that_misbehaves_is_accepted() {
    if !is_x86_feature_detected!("avx2") {
        return eprintln!("SKIPPED: this processor lacks AVX2");
    }
    let ([.., mul, _, select], ladder) =
        (<[_; 6]>::try_from(lane_formulas::arithmetic()).unwrap(), ladder_step());
    // These counts fill one vector, so the code has no loop.
    let mut wanted = vec![("78000001", 8, Task::Compute(&mul)), (PRIMES[6], 4, Task::Compute(&select))];
    if crate::is_full() {
        wanted
            .extend([Task::Load, Task::Store, Task::Compute(&mul)].map(|task| (crate::CURVE25519, 4, task)));
        wanted.extend([("7fffffff", 8, Task::Compute(&ladder)), (PRIMES[6], 4, Task::Compute(&mul))]);
    }
    let (rng, isa) = (&mut Rng::with_seed(8), lanes::Isa::Avx2);
    let subjects = Vec::from_iter(wanted.into_iter().map(|(prime, count, task)| {
        let function = paths(&crate::plan(prime).layout, count, |other| other == isa)[0].write(task).unwrap();
        let code = limbsmith_x86::vector::compile(isa, &function.kernel, &function.cuts).unwrap();
        FormulaSubject::new(&function.storage, &function.formula, code, rng)
    }));
    attack_formulas(&subjects, if crate::is_full() { 100 } else { 36 }, rng);
}
