//! Times generated fields beside the constant-time peers, in one process.
//!
//! `make bench` runs it, and `docs/performance.md` describes the method.

mod contender;
mod generated;
mod gmp;
mod peers;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use contender::{MEASUREMENTS, Modulus};

const ROUNDS: usize = 1001;

/// Times generated fields beside the constant-time peers, and prints a Markdown table.
#[derive(Parser)]
struct Arguments {
    /// The `limbsmith` executable.
    limbsmith: PathBuf,
    /// The fields to time [default: all].
    #[arg(value_parser = peers::all().map(|(field, _)| field))]
    fields: Vec<String>,
    /// Show every peer, and not only the fastest.
    #[arg(long)]
    all: bool,
    /// The command that compiles the generated code.
    #[arg(long, default_value = "cc -O2 -march=native")]
    cc: String,
}

fn main() -> ExitCode {
    match compare(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn compare(Arguments { limbsmith, fields, all: every_peer, cc }: &Arguments) -> Result<(), Box<dyn Error>> {
    if !limbsmith_measure::runs_generated_code() {
        return Err("the peers need a processor with BMI2 and ADX".into());
    }
    println!(
        "Core cycles per call on {}. A speed above 1 favours Limbsmith.\n",
        limbsmith_measure::processor_name()
    );
    println!("| Field | Measurement | Limbsmith | Peer | Peer's name | Speed |\n|---|---|--:|--:|---|--:|");
    let mut speeds = Vec::new();
    for (field, peers) in peers::all() {
        if !fields.is_empty() && !fields.iter().any(|wanted| wanted == field) {
            continue;
        }
        let ours = generated::load(limbsmith, field, cc)?;
        let modulus = Modulus::new(&ours.prime);
        let contenders: Vec<_> = [ours.contender, gmp::CONTENDER].into_iter().chain(peers).collect();
        for measurement in MEASUREMENTS {
            let cases = contenders.iter().map(|contender| contender.case(&modulus, measurement));
            let costs = limbsmith_measure::measure(&mut cases.collect::<Result<Vec<_>, _>>()?, ROUNDS)?;
            let our_cycles = costs[0].quartile;
            let mut rivals: Vec<_> = contenders.iter().zip(&costs).skip(1).collect();
            rivals.sort_by(|left, right| left.1.quartile.total_cmp(&right.1.quartile));
            speeds.push(rivals[0].1.quartile / our_cycles);
            for (peer, cost) in rivals.iter().take(if *every_peer { usize::MAX } else { 1 }) {
                let (name, cycles, speed) = (peer.name, cost.quartile, cost.quartile / our_cycles);
                println!(
                    "| {field} | {} | {our_cycles:.1} | {cycles:.1} | {name} | {speed:.2} |",
                    measurement.name
                );
            }
        }
    }
    let mean = (speeds.iter().map(|speed| speed.ln()).sum::<f64>() / speeds.len() as f64).exp();
    let worst = speeds.iter().copied().fold(f64::MAX, f64::min);
    println!("\nAgainst the fastest peer of each row: geometric mean {mean:.2}, worst {worst:.2}.");
    Ok(())
}
