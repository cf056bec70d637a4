//! Writes `crates/crypto/src/generated`, or checks that it is current.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Instant;

use clap::Parser;
use limbsmith_crypto_gen::fields::FIELDS;
use limbsmith_crypto_gen::{FAMILIES, Family, Fields, Module, Path, paths};
use limbsmith_emit::crypto;
use limbsmith_ir::crypto::IMAGE_ALIGNMENT;

/// Proves the kernels and programs of the cryptographic library, and prints them into its crate.
#[derive(Parser)]
struct Arguments {
    /// Algorithms such as `sha256`, paths such as `sha256/avx2`, fields such as `p256`, or families such as `x25519`
    /// with their fields [default: all].
    only: Vec<String>,
    /// Write nothing, and fail if the files on disk differ.
    #[arg(long)]
    check: bool,
    /// Also fail unless this shared library or executable holds the proved bytes of each x86-64 kernel.
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// How many paths, fields or families to prove at a time.
    #[arg(long, default_value_t = 1)]
    jobs: usize,
    /// The folder of the generated modules.
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../crypto/src/generated"))]
    folder: PathBuf,
}

/// What is proved in one go.
enum Job {
    Path(Path),
    Field((&'static str, &'static str)),
    Family(&'static Family),
}

impl Job {
    fn name(&self) -> String {
        match self {
            Self::Path(path) => format!("{}/{}", path.algorithm, path.name),
            Self::Field((name, _)) => name.to_string(),
            Self::Family(family) => family.name.to_owned(),
        }
    }

    fn is_named(&self, name: &str) -> bool {
        name == self.name()
            || match self {
                Self::Path(path) => name == path.algorithm,
                Self::Field((field, _)) => {
                    FAMILIES.iter().any(|it| it.name == name && it.uses.iter().any(|it| it.field == *field))
                }
                Self::Family(_) => false,
            }
    }

    /// Its files. A field and a family write whole folders, with their `mod.rs`.
    fn modules(&self, fields: &Fields) -> Result<Vec<Module>, String> {
        let family = match self {
            Self::Path(path) => return Ok(vec![path.module()?]),
            Self::Field(field) => return fields.modules(*field),
            Self::Family(family) => family,
        };
        let mut modules = (family.build)(fields)?;
        let lists = lists(modules.iter().map(|module| (module.algorithm, module.path)));
        if !lists.iter().map(|list| &list.algorithm).eq(BTreeSet::from_iter(family.algorithms)) {
            return Err("it does not fill exactly the folders that it declares".into());
        }
        modules.extend(lists);
        Ok(modules)
    }
}

/// The `mod.rs` of each algorithm, given its paths.
fn lists(paths: impl Iterator<Item = (&'static str, &'static str)>) -> Vec<Module> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    paths.for_each(|(algorithm, path)| folders.entry(algorithm).or_default().push(path));
    let list = |(algorithm, paths): (_, Vec<_>)| Module {
        algorithm,
        path: "mod",
        text: crypto::algorithm(&paths),
        images: Vec::new(),
    };
    folders.into_iter().map(list).collect()
}

impl Arguments {
    /// Writes or compares the file of `module`, and returns where it is.
    fn put(&self, module: &Module) -> Result<PathBuf, String> {
        let name = format!("{}/{}.rs", module.algorithm, module.path);
        let file = self.folder.join(&name);
        if fs::read(&file).is_ok_and(|old| old == module.text.as_bytes()) {
            return Ok(file);
        } else if self.check {
            return Err(format!("{name} is not current; `make library-kernels` writes it"));
        }
        let written =
            fs::create_dir_all(file.with_file_name("")).and_then(|()| fs::write(&file, &module.text));
        written.map_err(|error| format!("cannot write {}: {error}", file.display()))?;
        Ok(file)
    }

    fn generate(&self, job: &Job, fields: &Fields, library: Option<&[u8]>) -> Result<Vec<PathBuf>, String> {
        let modules = job.modules(fields)?;
        for module in modules.iter().filter(|module| module.path == "adx") {
            crypto::field::admit(&module.images).map_err(|why| format!("{}: {why}", module.algorithm))?;
        }
        let files = modules.iter().map(|module| self.put(module)).collect::<Result<_, _>>()?;
        library.map_or(Ok(()), |library| modules.iter().try_for_each(|module| holds(library, module)))?;
        Ok(files)
    }

    /// The files in the folders of algorithms that are not among `known`.
    fn strays(&self, known: &[PathBuf]) -> Vec<PathBuf> {
        let list =
            |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        list(self.folder.clone()).flat_map(list).filter(|file| !known.contains(file)).collect()
    }
}

/// An ELF file's offsets and addresses are congruent modulo a page, so this checks the alignment too.
fn holds(library: &[u8], module: &Module) -> Result<(), String> {
    let is_held = |bytes: &[u8]| library.windows(bytes.len()).step_by(IMAGE_ALIGNMENT).any(|it| it == bytes);
    let lacking = module.images.iter().zip(1..).filter(|(image, _)| !is_held(&image.bytes));
    match &Vec::from_iter(lacking.map(|(_, number)| number))[..] {
        [] => Ok(()),
        numbers => Err(format!(
            "the library lacks the proved bytes of the naked functions {numbers:?} of {}/{}, counted from 1; \
             they were changed, or nothing calls them",
            module.algorithm, module.path
        )),
    }
}

/// All that is wrong.
fn run(arguments: &Arguments) -> Result<Vec<String>, String> {
    let public_key = FIELDS.into_iter().map(Job::Field).chain(FAMILIES.iter().map(Job::Family));
    let all = Vec::from_iter(paths().into_iter().map(Job::Path).chain(public_key));
    if let Some(unknown) = arguments.only.iter().find(|name| !all.iter().any(|job| job.is_named(name))) {
        return Err(format!("there is no algorithm or path `{unknown}`"));
    }
    let read = |file| fs::read(file).map_err(|error| format!("cannot read the library: {error}"));
    let library = arguments.library.as_ref().map(read).transpose()?;
    let is_wanted =
        |job: &&Job| arguments.only.is_empty() || arguments.only.iter().any(|it| job.is_named(it));
    let wanted = Vec::from_iter(all.iter().filter(is_wanted));

    let (queue, fields) = (Mutex::new(wanted.iter()), Fields::default());
    let next = || queue.lock().expect("no thread panics while it holds the queue").next();
    let work = || {
        Vec::from_iter(std::iter::from_fn(next).map(|job| {
            let (start, name) = (Instant::now(), job.name());
            let files = arguments.generate(job, &fields, library.as_deref());
            let files = files.map_err(|why| format!("{name}: {why}"))?;
            eprintln!("proved {name} in {:.1} s", start.elapsed().as_secs_f64());
            Ok(files)
        }))
    };
    let mut outcomes: Vec<Result<_, String>> = std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..arguments.jobs.max(1)).map(|_| scope.spawn(work)));
        threads.into_iter().flat_map(|thread| thread.join().expect("a kernel's compiler panicked")).collect()
    });

    let path_of =
        |job: &Job| if let Job::Path(path) = job { Some((path.algorithm, path.name)) } else { None };
    let touched = BTreeSet::from_iter(wanted.iter().filter_map(|job| Some(path_of(job)?.0)));
    let lists = lists(all.iter().filter_map(path_of).filter(|(algorithm, _)| touched.contains(algorithm)));
    outcomes.extend(lists.iter().map(|list| Ok(vec![arguments.put(list)?])));

    let mut faults = Vec::from_iter(outcomes.iter().filter_map(|outcome| outcome.clone().err()));
    if arguments.only.is_empty() && faults.is_empty() {
        let strays = arguments.strays(&Vec::from_iter(outcomes.into_iter().flatten().flatten()));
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
