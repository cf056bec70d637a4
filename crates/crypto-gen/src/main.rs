//! Writes `crates/crypto/src/generated`, or checks that it is current.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Instant;

use clap::Parser;
use limbsmith_crypto_gen::{Functions, Path, paths};
use limbsmith_emit::crypto;
use limbsmith_ir::crypto::{Code, IMAGE_ALIGNMENT};

/// Proves the kernels of the cryptographic library, and prints them into its crate.
#[derive(Parser)]
struct Arguments {
    /// Algorithms such as `sha256`, or paths such as `sha256/avx2` [default: all].
    only: Vec<String>,
    /// Write nothing, and fail if the files on disk differ.
    #[arg(long)]
    check: bool,
    /// Also fail unless this shared library or executable holds the proved bytes of each x86-64 kernel.
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// How many paths to prove at a time.
    #[arg(long, default_value_t = 1)]
    jobs: usize,
    /// The folder of the generated modules.
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../crypto/src/generated"))]
    folder: PathBuf,
}

impl Arguments {
    fn put(&self, name: &str, text: &str) -> Result<(), String> {
        let file = self.folder.join(name);
        if fs::read(&file).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(());
        } else if self.check {
            return Err(format!("{name} is not current; `make library-kernels` writes it"));
        }
        let written = fs::create_dir_all(file.with_file_name("")).and_then(|()| fs::write(&file, text));
        written.map_err(|error| format!("cannot write {}: {error}", file.display()))
    }

    fn generate(&self, path: &Path, library: Option<&[u8]>) -> Result<(), String> {
        let functions = path.prove()?;
        let text = crypto::path(path.algorithm, path.name, &functions).map_err(|error| error.to_string())?;
        self.put(&file_name(path), &text)?;
        library.map_or(Ok(()), |library| holds(library, &functions))
    }

    /// The files in the folders of algorithms that no path accounts for.
    fn strays(&self, all: &[Path]) -> Vec<PathBuf> {
        let list =
            |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let known = all.iter().flat_map(|path| [file_name(path), format!("{}/mod.rs", path.algorithm)]);
        let known = BTreeSet::from_iter(known.map(|name| self.folder.join(name)));
        list(self.folder.clone()).flat_map(list).filter(|file| !known.contains(file)).collect()
    }
}

fn file_name(path: &Path) -> String {
    format!("{}/{}.rs", path.algorithm, path.name)
}

fn is_named(path: &Path, name: &str) -> bool {
    name == path.algorithm || name.split_once('/') == Some((path.algorithm, path.name))
}

/// An ELF file's offsets and addresses are congruent modulo a page, so this checks the alignment too.
fn holds(library: &[u8], functions: &Functions) -> Result<(), String> {
    for (name, function) in functions {
        for kernel in function.kernels() {
            if let Code::Machine(image) = kernel.code()
                && !library.windows(image.bytes.len()).step_by(IMAGE_ALIGNMENT).any(|it| it == image.bytes)
            {
                return Err(format!("{name}, size {}: the library lacks the proved bytes", kernel.blocks()));
            }
        }
    }
    Ok(())
}

/// All that is wrong.
fn run(arguments: &Arguments) -> Result<Vec<String>, String> {
    let all = paths();
    if let Some(unknown) = arguments.only.iter().find(|name| !all.iter().any(|path| is_named(path, name))) {
        return Err(format!("there is no algorithm or path `{unknown}`"));
    }
    let read = |file| fs::read(file).map_err(|error| format!("cannot read the library: {error}"));
    let library = arguments.library.as_ref().map(read).transpose()?;
    let is_wanted =
        |path: &&Path| arguments.only.is_empty() || arguments.only.iter().any(|it| is_named(path, it));
    let wanted = Vec::from_iter(all.iter().filter(is_wanted));

    let queue = Mutex::new(wanted.iter());
    let next = || queue.lock().expect("no thread panics while it holds the queue").next();
    let work = || {
        let outcomes = std::iter::from_fn(next).map(|path| {
            let (start, name) = (Instant::now(), format!("{}/{}", path.algorithm, path.name));
            arguments.generate(path, library.as_deref()).map_err(|why| format!("{name}: {why}"))?;
            eprintln!("proved {name} in {:.1} s", start.elapsed().as_secs_f64());
            Ok(())
        });
        Vec::from_iter(outcomes.filter_map(Result::err))
    };
    let mut faults: Vec<String> = std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..arguments.jobs.max(1)).map(|_| scope.spawn(work)));
        threads.into_iter().flat_map(|thread| thread.join().expect("a kernel's compiler panicked")).collect()
    });

    for algorithm in BTreeSet::from_iter(wanted.iter().map(|path| path.algorithm)) {
        let names =
            Vec::from_iter(all.iter().filter(|path| path.algorithm == algorithm).map(|path| path.name));
        faults.extend(arguments.put(&format!("{algorithm}/mod.rs"), &crypto::algorithm(&names)).err());
    }
    if arguments.only.is_empty() {
        let strays = arguments.strays(&all);
        faults.extend(strays.iter().map(|file| format!("{} belongs to no path; remove it", file.display())));
    }
    Ok(faults)
}

fn main() -> ExitCode {
    let (faults, status) = match run(&Arguments::parse()) {
        Ok(faults) => (faults, 1),
        Err(usage) => (vec![usage], 2),
    };
    faults.iter().for_each(|fault| eprintln!("error: {fault}"));
    ExitCode::from(if faults.is_empty() { 0 } else { status })
}
