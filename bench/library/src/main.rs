//! Times the cryptographic library beside its peers, in one process.
//!
//! `make bench-library` runs it, and `docs/library-speed.md` describes the method. Its arguments are the names of
//! rows, `symmetric` or `public-key` for all of one kind, `--all` to show every peer,
//! and such as `sha256=avx2` to force a path.

mod aeads;
mod foreign;
mod hashes;
mod public_key;
mod row;
mod streams;

use std::process::ExitCode;

use limbsmith_crypto::provider::Primitive;

use crate::row::{Row, Timing};

const SIZES: [usize; 3] = [16 * 1024, 1024, 64];

fn rows(len: usize) -> Vec<Row> {
    [hashes::rows(), streams::rows(), aeads::rows(len)].into_iter().flatten().collect()
}

/// What the arguments ask for.
#[derive(Default)]
struct Selection {
    names: Vec<String>,
    shows_all: bool,
}

impl Selection {
    /// Also forces the paths that they name.
    fn new(arguments: Vec<String>) -> Result<Self, String> {
        let mut selection = Self::default();
        for argument in arguments {
            match argument.split_once('=') {
                Some((primitive, path)) => {
                    let forced = primitive.parse().and_then(|primitive: Primitive| primitive.force(path));
                    forced.map_err(|error| format!("{argument}: {error}"))?;
                }
                None if argument == "--all" => selection.shows_all = true,
                None => selection.names.push(argument),
            }
        }
        Ok(selection)
    }

    fn has(&self, kind: &str, row: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|name| name == kind || name == row)
    }
}

/// Prints one table, with this many decimals, and returns each row's name and speed.
fn table(
    timings: impl Iterator<Item = Result<Timing, String>>,
    decimals: usize,
    shows_all: bool,
) -> Result<Vec<(String, f64)>, String> {
    println!("| Algorithm | Path | Limbsmith | Best peer | Speed | libcrux |\n|---|---|--:|--:|--:|--:|");
    let mut speeds = Vec::new();
    for timing in timings {
        let Timing { name, path, ours, peers } = timing?;
        let libcrux = peers.iter().find(|peer| peer.0 == "libcrux");
        let libcrux = libcrux.map_or("-".into(), |(_, cycles)| format!("{cycles:.decimals$}"));
        let shown = peers.iter().take(if shows_all { usize::MAX } else { 1 });
        let shown =
            Vec::from_iter(shown.map(|(peer, cycles)| format!("{cycles:.decimals$} {peer}"))).join(", ");
        let speed = peers[0].1 / ours;
        println!("| {name} | {path} | {ours:.decimals$} | {shown} | {speed:.2} | {libcrux} |");
        speeds.push((name, speed));
    }
    Ok(speeds)
}

fn summarize(speeds: &[(String, f64)]) {
    if let Some((worst, least)) = speeds.iter().min_by(|first, second| first.1.total_cmp(&second.1)) {
        let mean = (speeds.iter().map(|(_, speed)| speed.ln()).sum::<f64>() / speeds.len() as f64).exp();
        println!("\nGeometric mean {mean:.2}; worst {least:.2}, {worst}.");
    }
}

fn print_symmetric(selection: &Selection) -> Result<(), String> {
    for len in SIZES {
        let [single, many] = [rows(len), hashes::many()].map(|mut rows| {
            rows.retain(|row| selection.has("symmetric", row.name));
            rows
        });
        let print =
            |rows: Vec<Row>, len| table(rows.into_iter().map(|row| row.time(len)), 2, selection.shows_all);
        if !single.is_empty() {
            println!("\n## {len} bytes, in cycles a byte\n");
            summarize(&print(single, len)?);
        }
        if !many.is_empty() {
            println!("\n## {} messages of {len} bytes at once, in cycles a byte\n", hashes::MESSAGES);
            print(many, hashes::MESSAGES * len)?;
        }
    }
    Ok(())
}

fn run(arguments: Vec<String>) -> Result<(), String> {
    let selection = Selection::new(arguments)?;
    let public_key = public_key::Tables::new();
    let mut known = vec!["symmetric", "public-key"];
    known.extend(rows(0).iter().chain(&hashes::many()).map(|row| row.name));
    known.extend(public_key.names());
    if let Some(unknown) = selection.names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("there is no row `{unknown}`, only {}", known.join(", ")));
    }
    println!("Core cycles on {}. A speed above 1 favours Limbsmith.", limbsmith_measure::processor_name());
    print_symmetric(&selection)?;
    public_key.print(&selection)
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
