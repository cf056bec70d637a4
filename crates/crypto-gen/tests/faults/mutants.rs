//! Each mutant of a kernel goes through the checker, and runs on the processor.

use std::collections::BTreeMap;

use fastrand::Rng;
use limbsmith_checker::crypto::ProvedKernel;
use limbsmith_crypto_gen::{Draft, paths};
use limbsmith_crypto_kernels::poly1305::{self, Cuts};
use limbsmith_emit::crypto::needs;
use limbsmith_ir::Image;
use limbsmith_ir::crypto::Code;
use limbsmith_ir::cuts::Probe;

use crate::judge::{Scene, image};
use crate::mutate::{Fault, Moves, Tally, mutate};

/// Mutants keep to the first 16 vector registers and to 256 bits, so paths that need AVX-512 are left out.
fn has(feature: &str) -> bool {
    match feature {
        "Ssse3" => is_x86_feature_detected!("ssse3"),
        "Sse41" => is_x86_feature_detected!("sse4.1"),
        "Avx" => is_x86_feature_detected!("avx"),
        "Avx2" => is_x86_feature_detected!("avx2"),
        "Bmi1" => is_x86_feature_detected!("bmi1"),
        "Bmi2" => is_x86_feature_detected!("bmi2"),
        "Adx" => is_x86_feature_detected!("adx"),
        "Movbe" => is_x86_feature_detected!("movbe"),
        "Aes" => is_x86_feature_detected!("aes"),
        "Pclmul" => is_x86_feature_detected!("pclmulqdq"),
        "Sha" => is_x86_feature_detected!("sha"),
        "Vaes" => is_x86_feature_detected!("vaes"),
        "Vpclmul" => is_x86_feature_detected!("vpclmulqdq"),
        _ => false,
    }
}

/// A path, in a scene that calls each of its kernels.
struct Subject {
    algorithm: &'static str,
    name: &'static str,
    drafts: Vec<Draft>,
    scene: Scene,
    /// How many calls come before the path's own.
    first: usize,
}

/// The kernels of other paths that come before and after those of a path.
fn company(algorithm: &str, name: &str) -> (Vec<Draft>, Vec<Draft>) {
    let of = |path: &str, functions: &[&str]| {
        Vec::from_iter(crate::drafts(path).into_iter().filter(|draft| functions.contains(&draft.function)))
    };
    if let Some(bits) = algorithm.strip_prefix("gcm") {
        let mut before = of(&format!("aes{bits}/{name}"), &["expand"]);
        before.extend(of(&format!("ghash/{name}"), &["prepare"]));
        (before, vec![])
    } else if algorithm == "poly1305" && name != "x86_64" {
        (of("poly1305/x86_64", &["start", "blocks"]), of("poly1305/x86_64", &["finish"]))
    } else {
        (vec![], vec![])
    }
}

fn subjects() -> Vec<Subject> {
    let mut subjects = Vec::new();
    for path in paths().iter().filter(|path| !["portable", "neon", "avx512", "ifma"].contains(&path.name)) {
        let (algorithm, name, drafts) = (path.algorithm, path.name, path.drafts());
        if !needs(drafts.iter().map(|draft| &draft.code)).unwrap().into_iter().all(has) {
            eprintln!("SKIPPED: this processor cannot run {algorithm}/{name}");
            continue;
        }
        let (before, after) = company(algorithm, name);
        let scene = Scene::new(&Vec::from_iter(before.iter().chain(&drafts).chain(&after)));
        assert!(scene.behaves(before.len(), image(&drafts[0])), "unchanged {algorithm}/{name} misbehaves");
        subjects.push(Subject { algorithm, name, drafts, scene, first: before.len() });
    }
    subjects.sort_by_key(|subject| subject.algorithm);
    subjects
}

impl Subject {
    /// A mutant of one of its kernels, with that kernel's index. Only a full run tries the large kernels.
    fn mutant(&self, fault: Fault, rng: &mut Rng) -> Option<(usize, Image, Moves)> {
        let is_wanted = |&index: &usize| crate::is_full() || self.drafts[index].blocks == 1;
        let index = rng.choice(Vec::from_iter((0..self.drafts.len()).filter(is_wanted)))?;
        let (mutant, moves) = (0..20).find_map(|_| mutate(image(&self.drafts[index]), fault, rng))?;
        Some((index, mutant, moves))
    }

    /// A mutant of Poly1305 gets a fresh search for certificates, with cuts that have moved with its instructions.
    fn prove(&self, index: usize, mutant: &Image, moves: &Moves) -> Result<ProvedKernel, String> {
        let (draft, code) = (&self.drafts[index], Code::Machine(mutant.clone()));
        if self.algorithm != "poly1305" {
            return draft.prove(code);
        }
        let path = poly1305::paths().into_iter().find(|path| path.name == self.name).unwrap();
        let mut kernels = (path.build)().into_iter().flat_map(|function| function.kernels);
        let mut hints = kernels.nth(index).unwrap().hints;
        let Cuts::Machine(cuts) = &mut hints.cuts else { panic!("machine code has other cuts") };
        let moved = |mut probe| {
            if let Probe::Register { offset, .. }
            | Probe::Stack { offset, .. }
            | Probe::Vector { offset, .. } = &mut probe
            {
                *offset = moves[offset];
            }
            probe
        };
        *cuts = cuts.map(|lanes| lanes.iter().map(|&(probe, piece)| (moved(probe), piece)).collect());
        limbsmith_crypto_gen::poly1305::prove(&draft.task, draft.blocks, code, &hints)
    }
}

#[test]
fn no_mutant_that_misbehaves_is_accepted() {
    let mutants = if crate::is_full() { 300 } else { 45 };
    let (subjects, mut rng) = (subjects(), Rng::with_seed(8));
    let algorithms = Vec::from_iter(subjects.chunk_by(|first, second| first.algorithm == second.algorithm));
    let (mut by_fault, mut by_algorithm) = (BTreeMap::<_, Tally>::new(), BTreeMap::<_, Tally>::new());
    for count in 0..mutants {
        let (round, turn) = (count / algorithms.len(), count % algorithms.len());
        // Each algorithm gets each kind of fault in turn. Code with no carry to drop gets the next kind.
        let faults = Fault::ALL.into_iter().cycle().skip(round + turn);
        let attempt = |fault| {
            let subject = rng.choice(algorithms[turn])?;
            Some((fault, subject, subject.mutant(fault, &mut rng)?))
        };
        let (fault, subject, (index, mutant, moves)) =
            faults.flat_map(|fault| [fault; 20]).find_map(attempt).unwrap();
        let behaves = subject.scene.behaves(subject.first + index, &mutant);
        let verdict = subject.prove(index, &mutant, &moves);
        let (Subject { algorithm, name, .. }, Draft { function, blocks, .. }) =
            (subject, &subject.drafts[index]);
        let what = format!("{fault:?} in {algorithm}/{name}/{function}, size {blocks}");
        if let (true, Err(why)) = (behaves, &verdict) {
            println!("quiet but rejected: {what}: {why}");
        }
        for tally in [by_fault.entry(fault).or_default(), by_algorithm.entry(algorithm).or_default()] {
            assert!(tally.admits(behaves, verdict.is_ok()), "{what} is accepted: {mutant:x?}");
        }
    }
    by_algorithm.iter().for_each(|(algorithm, tally)| println!("{algorithm}: {tally:?}"));
    by_fault.iter().for_each(|(fault, tally)| println!("{fault:?}: {tally:?}"));
    let misbehaving: usize = by_fault.values().map(|tally| tally.misbehaving).sum();
    assert!(misbehaving > mutants / 3, "the judge saw only {misbehaving} faults");
    assert!(by_fault.values().any(|tally| tally.harmless_and_proved > 0), "every change is rejected");
    if crate::is_full() {
        assert!(
            by_fault.values().all(|tally| tally.misbehaving > 0),
            "the judge never saw some kind of fault"
        );
    }
}
