//! Times the cryptographic library beside its peers, in one process.
//!
//! `make bench-library` runs it, and `docs/library-speed.md` describes the method. Its arguments are the names of
//! rows, `--all` to show every peer, and such as `sha256=avx2` to force a path.

mod aeads;
mod foreign;
mod hashes;
mod row;
mod streams;

use std::process::ExitCode;

use limbsmith_crypto::provider::Primitive;

use crate::row::{Row, Timing};

const SIZES: [usize; 3] = [16 * 1024, 1024, 64];

fn rows(len: usize) -> Vec<Row> {
    [hashes::rows(), streams::rows(), aeads::rows(len)].into_iter().flatten().collect()
}

/// Prints one table, and returns each row's name and speed.
fn table(rows: Vec<Row>, len: usize, shows_all: bool) -> Result<Vec<(&'static str, f64)>, String> {
    println!("| Algorithm | Path | Limbsmith | Best peer | Speed | libcrux |\n|---|---|--:|--:|--:|--:|");
    let mut speeds = Vec::new();
    for row in rows {
        let (name, path) = (row.name, row.primitive.path());
        let Timing { ours, peers } = row.time(len)?;
        let libcrux =
            peers.iter().find(|peer| peer.0 == "libcrux").map_or("-".into(), |it| format!("{:.2}", it.1));
        let shown = peers.iter().take(if shows_all { usize::MAX } else { 1 });
        let shown = Vec::from_iter(shown.map(|(peer, cycles)| format!("{cycles:.2} {peer}"))).join(", ");
        let speed = peers[0].1 / ours;
        println!("| {name} | {path} | {ours:.2} | {shown} | {speed:.2} | {libcrux} |");
        speeds.push((name, speed));
    }
    Ok(speeds)
}

fn run(arguments: Vec<String>) -> Result<(), String> {
    let (mut names, mut shows_all) = (Vec::new(), false);
    for argument in arguments {
        match argument.split_once('=') {
            Some((primitive, path)) => {
                let forced = primitive.parse().and_then(|primitive: Primitive| primitive.force(path));
                forced.map_err(|error| format!("{argument}: {error}"))?;
            }
            None if argument == "--all" => shows_all = true,
            None => names.push(argument),
        }
    }
    let known = Vec::from_iter(rows(0).iter().chain(&hashes::many()).map(|row| row.name));
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("there is no row `{unknown}`, only {}", known.join(", ")));
    }
    let chosen = |mut rows: Vec<Row>| {
        rows.retain(|row| names.is_empty() || names.iter().any(|name| name == row.name));
        rows
    };
    println!(
        "Core cycles a byte on {}. A speed above 1 favours Limbsmith.",
        limbsmith_measure::processor_name()
    );
    for len in SIZES {
        println!("\n## {len} bytes\n");
        let speeds = table(chosen(rows(len)), len, shows_all)?;
        if let Some((worst, least)) = speeds.iter().min_by(|first, second| first.1.total_cmp(&second.1)) {
            let mean = (speeds.iter().map(|(_, speed)| speed.ln()).sum::<f64>() / speeds.len() as f64).exp();
            println!("\nGeometric mean {mean:.2}; worst {least:.2}, {worst}.");
        }
        println!("\n{} messages at once:\n", hashes::MESSAGES);
        table(chosen(hashes::many()), hashes::MESSAGES * len, shows_all)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    foreign::start();
    match run(std::env::args().skip(1).collect()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
