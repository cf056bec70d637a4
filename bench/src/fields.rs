//! Multiplication and squaring in generated C and assembly, beside the fastest peer of each field.

use crate::contender::{Contender, MEASUREMENTS, Modulus, cycles};
use crate::generated::{Loaded, generate, shell};
use crate::{Arguments, Result, gmp, peers, summary};

pub fn compare(arguments: &Arguments) -> Result<()> {
    if !limbsmith_measure::runs_generated_code() {
        return Err("the peers need a processor with BMI2 and ADX".into());
    }
    let fields = arguments.chosen(peers::all().into(), |(field, _)| field)?;
    println!("| Field | Measurement | Limbsmith | Peer | Peer's name | Speed |\n|---|---|--:|--:|---|--:|");
    let mut speeds = Vec::new();
    for (field, peers) in fields {
        let folder = tempfile::tempdir()?;
        let modulus = Modulus::new(&generate(&arguments.limbsmith, &[field, "--name", "fp"], folder.path())?);
        shell(&format!("{} -shared -fPIC fp.c fp_x86_64.S -o fp.so", arguments.cc), folder.path())?;
        let library = Loaded::open(&folder.path().join("fp.so"))?;
        let ours = library.contender("Limbsmith", "fp", library.storage("fp")?)?;
        let contenders: Vec<Contender> = [ours, gmp::CONTENDER].into_iter().chain(peers).collect();
        for measurement in MEASUREMENTS {
            let costs = cycles(&contenders, &modulus, measurement)?;
            let mut rivals: Vec<_> = contenders.iter().zip(&costs).skip(1).collect();
            rivals.sort_by(|left, right| left.1.total_cmp(right.1));
            speeds.push(rivals[0].1 / costs[0]);
            for &(peer, theirs) in rivals.iter().take(if arguments.all { usize::MAX } else { 1 }) {
                let (row, name, ours) = (measurement.name, peer.name, costs[0]);
                println!("| {field} | {row} | {ours:.1} | {theirs:.1} | {name} | {:.2} |", theirs / ours);
            }
        }
    }
    println!("\nAgainst the fastest peer of each row: {}.", summary(&speeds));
    Ok(())
}
