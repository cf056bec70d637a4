//! Writes the lanes of a field for each instruction set, and takes every function through the search and the checker.

mod order;

use limbsmith_checker::lanes::{PathCode, formulas, on_rows};
use limbsmith_checker::{ProvedCode, ProvedField};
use limbsmith_ir::lanes::{Isa, LaneKernel};
use limbsmith_ir::{Formula, Image, Layout};
use limbsmith_synth::lanes::{Function, Path, Task, paths};

use crate::field::certify::Failure;
use crate::formula::certify::in_lanes;
use crate::{Error, parallel};

/// The most operations on words that one function may run. Near it, a proof takes a minute and 2 GB, and SSE2 code
/// nears the checker's limit on instructions.
const MAX_OPERATIONS: usize = 400_000;

enum Outcome {
    Machine(ProvedCode<Image>),
    Source(ProvedCode<LaneKernel>),
}

/// `field` with `count` lanes, which have the x86-64 paths and the NEON path if those are asked for.
pub(crate) fn prove(field: ProvedField, count: usize, x86: bool, neon: bool) -> Result<ProvedField, Error> {
    let paths = paths(field.layout(), count, |isa| if isa == Isa::Neon { neon } else { x86 });
    let formulas = formulas(&field);
    let tasks: Vec<Task> =
        [Task::Load, Task::Store].into_iter().chain(formulas[2..].iter().map(Task::Compute)).collect();
    let (on_rows, mut jobs) = (on_rows(), Vec::new());
    for path in &paths {
        let rows = on_rows.iter().filter(|formula| path.speeds_up_rows(formula)).map(Task::Rows);
        jobs.extend(tasks.iter().copied().chain(rows).map(|task| (path, task)));
    }
    let size = |&(path, task): &(&Path, Task)| (task.formula().steps.len() + 1) * path.layout().limbs.len();
    let mut outcomes = parallel::try_map(&jobs, size, |&(path, task)| certify(path, task))?.into_iter();

    let code = |path: &Path| {
        let (mut images, mut kernels) = (Vec::new(), Vec::new());
        let own = jobs.iter().filter(|(other, _)| other.isa() == path.isa()).count();
        outcomes.by_ref().take(own).for_each(|outcome| match outcome {
            Outcome::Machine(image) => images.push(image),
            Outcome::Source(kernel) => kernels.push(kernel),
        });
        (path.isa(), if kernels.is_empty() { PathCode::Machine(images) } else { PathCode::Source(kernels) })
    };
    let paths = paths.iter().map(code).collect();
    field
        .with_lanes(count, paths)
        .map_err(|cause| Error::unproved("the lanes do not fit the field".to_owned(), cause))
}

/// The machine code of `load`, `store` and `formula` alone, on `count` lanes of a field with this layout. For the
/// cryptographic library; its types are not a stable interface. `order` may give another order for the steps.
pub fn prove_lanes(
    layout: &Layout,
    count: usize,
    isa: Isa,
    formula: &Formula,
    order: Option<&[usize]>,
) -> Result<Vec<ProvedCode<Image>>, Error> {
    let path = paths(layout, count, |wanted| wanted == isa).pop();
    let path = path.ok_or_else(|| Error::input(format!("the field has no {} lanes", isa.name())))?;
    let task = Task::Compute(formula);
    let function = match order {
        Some(order) => order::write(&path, formula, order)
            .ok_or_else(|| Error::input(format!("cannot write {} in that order", subject(&path, task))))?,
        None => write(&path, task)?,
    };
    Ok(vec![image(&path, Task::Load)?, image(&path, Task::Store)?, compile(&path, task, function)?])
}

fn certify(path: &Path, task: Task) -> Result<Outcome, Error> {
    if path.isa() != Isa::Neon {
        return image(path, task).map(Outcome::Machine);
    }
    let Function { formula, storage, kernel, cuts } = write(path, task)?;
    let (kernel, _) = in_lanes(&storage, &formula, kernel, &cuts).map_err(|it| unproved(path, task, it))?;
    Ok(Outcome::Source(kernel))
}

/// The machine code of one function of a path for x86-64.
pub(crate) fn image(path: &Path, task: Task) -> Result<ProvedCode<Image>, Error> {
    compile(path, task, write(path, task)?)
}

fn compile(path: &Path, task: Task, function: Function) -> Result<ProvedCode<Image>, Error> {
    let Function { formula, storage, kernel, cuts } = function;
    let (image, cuts) = limbsmith_x86::vector::compile(path.isa(), &kernel, &cuts)
        .map_err(|cause| Error::unproved(format!("cannot compile {}", subject(path, task)), cause))?;
    let (image, _) = in_lanes(&storage, &formula, image, &cuts).map_err(|it| unproved(path, task, it))?;
    Ok(image)
}

fn write(path: &Path, task: Task) -> Result<Function, Error> {
    let function = path.write(task).ok_or_else(|| {
        let cause = format!("the bounds do not close in {}", path.summary());
        Error::unproved(format!("cannot write {}", subject(path, task)), cause)
    })?;
    let kernel = &function.kernel;
    let operations = kernel.rounds * kernel.steps.len() * kernel.vector_bytes / 8;
    if operations > MAX_OPERATIONS {
        let size = format!("{operations} operations on words, and at most {MAX_OPERATIONS} can be proved");
        return Err(Error::input(format!("{} take {size}", subject(path, task)))
            .help("ask for fewer lanes, or split the formula"));
    }
    Ok(function)
}

fn subject(path: &Path, task: Task) -> String {
    format!("the {} lanes of {}", path.isa().name(), task.formula().name)
}

fn unproved(path: &Path, task: Task, Failure { stage, cause }: Failure) -> Error {
    Error::unproved(format!("cannot certify {}: {stage}", subject(path, task)), cause)
}
