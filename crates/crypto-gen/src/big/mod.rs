//! Big numbers: their kernels, and the programs of `lean/Limbsmith/Check/Crypto/Programs/Big.lean` on each path.

mod certificate;
mod kernels;
mod ledger;

use limbsmith_checker::program::{Callee, Data, ProvedProgram};
use limbsmith_crypto_kernels::big::{BLOCK, FORMS, WHOLE, paths};
use limbsmith_ir::crypto::Code;

pub use self::kernels::prove;
use crate::words::{Kernels, Word};
use crate::{Family, Module, Path, programs};

const KERNELS: &str = "big_kernels";
const WORDS: &str = "big_words";

/// It needs no field.
pub const FAMILY: Family =
    Family { name: "big", uses: &[], algorithms: &["big", KERNELS, WORDS], build: |_| build() };

/// The programs on words, each after those that it calls: its name, and that and the variant of its goal.
const PROGRAMS: [(&str, &str, bool); 18] = [
    ("power_of_two", "bit", false),
    ("row", "row", false),
    ("multiply", "multiply", false),
    ("square", "square", false),
    ("add_scaled", "scaled", false),
    ("sub_scaled", "scaled", true),
    ("subtract", "subtract", false),
    ("reduce", "reduce", false),
    ("mul_by_blocks", "any_product", false),
    ("square_by_blocks", "any_product", true),
    ("montgomery_mul", "product", false),
    ("montgomery_square", "product", true),
    ("set_up", "setup", false),
    ("digits", "digits", false),
    ("windows", "windows", false),
    ("windows_vartime", "windows", true),
    ("pow", "power", false),
    ("pow_vartime", "power", true),
];

/// Those that the programs on vectors call.
const SHARED: [&str; 4] = ["add_scaled", "sub_scaled", "subtract", "digits"];

/// The programs of one path, and all that the next may call.
struct File {
    callees: Vec<Callee>,
    programs: Vec<ProvedProgram>,
    plan: Data,
}

fn list(data: Data, items: impl ExactSizeIterator<Item = usize>) -> Data {
    let data = data.number(items.len());
    items.fold(data, Data::number)
}

impl File {
    /// Montgomery products of the lengths `whole`, in blocks, are single kernels.
    fn new(callees: Vec<Callee>, whole: &[usize]) -> Self {
        Self { callees, programs: Vec::new(), plan: list(Data::new(), whole.iter().copied()) }
    }

    fn add(&mut self, (name, goal, variant): (&str, &str, bool), sizes: &[usize]) -> Result<(), String> {
        let goal =
            list(list(Data::new(), goal.bytes().map(usize::from)).flag(variant), sizes.iter().copied());
        let program = ProvedProgram::new("big", name, &goal, &self.plan, &self.callees)
            .map_err(|why| why.to_string())?;
        self.callees.push(Callee::program(&program));
        self.programs.push(program);
        Ok(())
    }

    /// Adds exponentiation in each form of vectors. Only one number at a time has a public exponent.
    fn add_vectors(&mut self) -> Result<(), String> {
        for (form, _) in FORMS {
            let suffix = if form.lanes == 1 {
                form.words.to_string()
            } else {
                format!("{}x{}", form.words, form.lanes)
            };
            let mut add = |stem: &str, ending: &str, goal, variant| {
                self.add(
                    (&format!("{stem}{suffix}{ending}"), goal, variant),
                    &[form.words, form.vectors, form.lanes],
                )
            };
            add("split", "", "split", false)?;
            add("join", "", "join", false)?;
            add("mul", "", "product", false)?;
            add("square", "", "product", true)?;
            for (ending, reveals) in
                [("", false)].into_iter().chain((form.lanes == 1).then_some(("_vartime", true)))
            {
                add("windows", ending, "windows", reveals)?;
                add("pow", ending, "power", reveals)?;
            }
        }
        Ok(())
    }
}

/// Proves and prints the kernels of a path.
fn kernels_of(path: &Path) -> Result<(Module, Vec<Callee>), String> {
    let functions = path.prove().map_err(|why| format!("{}: {why}", path.name))?;
    let text = limbsmith_emit::crypto::path(KERNELS, path.name, &functions).map_err(|why| why.to_string())?;
    let images = functions.iter().filter_map(|(_, function)| match function.kernels()[0].code() {
        Code::Machine(image) => Some(image.clone()),
        _ => None,
    });
    let home = format!("{KERNELS}::{}", path.name);
    let callees = functions.iter().map(|(name, function)| Callee::kernel(&home, name, function)).collect();
    Ok((Module { algorithm: KERNELS, path: path.name, text, images: images.collect() }, callees))
}

fn build() -> Result<Vec<Module>, String> {
    let sizes = [BLOCK].into_iter().chain(FORMS.map(|(form, _)| form.limbs()));
    let lookups = sizes.map(|size| Word::Lookup { entries: 32, size, first: 0, keeps: false });
    let words = Kernels::prove(
        WORDS,
        &Vec::from_iter(lookups.chain([Word::Digits { words: 5, window: 5, count: 64 }])),
    )?;
    let [ifma, adx, portable] = paths().map(|path| kernels_of(&Path::new(path, prove)));
    let (ifma, adx, portable) = (ifma?, adx?, portable?);

    let on_x86 = [adx.1, words.callees(Some("adx"))].concat();
    let mut vectors = File::new([ifma.1, on_x86.clone()].concat(), &[]);
    let mut fast = File::new(on_x86, &WHOLE.map(|(words, _)| words / BLOCK));
    let mut plain = File::new([portable.1, words.callees(Some("portable"))].concat(), &[]);
    for program in PROGRAMS {
        fast.add(program, &[])?;
        plain.add(program, &[])?;
        if SHARED.contains(&program.0) {
            vectors.add(program, &[])?;
        }
    }
    vectors.add_vectors()?;

    let [vectors, fast, plain] = [&vectors, &fast, &plain].map(|file| Vec::from_iter(&file.programs));
    let files = programs::modules("big", &[("ifma", &vectors), ("adx", &fast), ("portable", &plain)])?;
    Ok([ifma.0, adx.0, portable.0].into_iter().chain(words.modules()?).chain(files).collect())
}
