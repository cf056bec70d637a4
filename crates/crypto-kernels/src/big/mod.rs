//! The kernels of big numbers, which take the modulus as an argument. `Spec/Crypto/Tasks/Big.lean` says what each does.

mod adx;
mod ifma;
mod portable;
mod writer;

use limbsmith_ir::crypto::{Code, Task};

use crate::{Candidate, Function, Path};

/// The words in a block.
pub const BLOCK: usize = 8;

/// The lengths that have whole Montgomery products in `adx`, with the names of those.
pub const WHOLE: [(usize, [&str; 2]); 3] =
    [(16, ["mul16", "square16"]), (24, ["mul24", "square24"]), (32, ["mul32", "square32"])];

/// How vector code keeps `lanes` numbers side by side, for moduli of some words.
#[derive(Clone, Copy)]
pub struct Form {
    /// The words in a modulus.
    pub words: usize,
    /// How many vectors of eight limbs the numbers fill.
    pub vectors: usize,
    /// How many numbers there are: 1 or 2.
    pub lanes: usize,
}

/// The forms of `ifma`, with the names of their products and conversions.
pub const FORMS: [(Form, [&str; 4]); 3] = [
    (Form { words: 16, vectors: 5, lanes: 2 }, ["mul16x2", "square16x2", "split16", "join16"]),
    (Form { words: 24, vectors: 4, lanes: 1 }, ["mul24x1", "square24x1", "split24", "join24"]),
    (Form { words: 32, vectors: 5, lanes: 1 }, ["mul32x1", "square32x1", "split32", "join32"]),
];

/// The bits in a limb of vector code.
const LIMB_BITS: u32 = 52;

impl Form {
    /// How many limbs of one number a vector holds.
    fn share(self) -> usize {
        8 / self.lanes
    }

    /// The limbs in one number.
    pub fn limbs(self) -> usize {
        self.share() * self.vectors
    }

    /// The cell that holds a limb.
    fn cell(self, limb: usize) -> usize {
        limb % self.vectors * self.share() + limb / self.vectors
    }
}

fn function(name: &'static str, task: &'static str, numbers: &[usize], code: Code) -> Function<()> {
    let task = Task { family: "big", name: task, numbers: numbers.to_vec() };
    Function { name, task, kernels: vec![Candidate { blocks: 1, code, hints: () }] }
}

/// The kernels from which products of every length are made.
fn on_blocks(codes: [Code; 6]) -> impl Iterator<Item = Function<()>> {
    let tasks = ["mul_add", "reduce", "diagonal", "add_scaled", "sub_scaled", "newton"];
    // Printed portable code has a `mul_add` of its own, on words.
    let name = |task| if task == "mul_add" { "mac_8x8" } else { task };
    tasks.into_iter().zip(codes).map(move |(task, code)| function(name(task), task, &[], code))
}

fn with_adx() -> Vec<Function<()>> {
    let whole = WHOLE.into_iter().flat_map(|(words, [mul, square])| {
        let product = |squares| Code::Machine(adx::product(words, squares));
        [function(mul, "mul", &[words], product(false)), function(square, "square", &[words], product(true))]
    });
    on_blocks(adx::on_blocks().map(Code::Machine)).chain(whole).collect()
}

fn with_ifma() -> Vec<Function<()>> {
    let of_form = |(form, [mul, square, split, join]): (Form, [&'static str; 4])| {
        let numbers = [form.words, form.vectors, form.lanes];
        [
            function(mul, "mul", &numbers, Code::Machine(ifma::product(form, false))),
            function(square, "square", &numbers, Code::Machine(ifma::product(form, true))),
            function(split, "split", &numbers, Code::Portable(portable::split(form))),
            function(join, "join", &numbers, Code::Portable(portable::join(form))),
        ]
    };
    FORMS.into_iter().flat_map(of_form).collect()
}

/// The paths `ifma`, `adx` and `portable`. Their certificates need no hints.
pub fn paths() -> [Path<()>; 3] {
    let plain = || on_blocks(portable::on_blocks().map(Code::Portable)).collect();
    [
        Path { algorithm: "big_kernels", name: "ifma", build: Box::new(with_ifma) },
        Path { algorithm: "big_kernels", name: "adx", build: Box::new(with_adx) },
        Path { algorithm: "big_kernels", name: "portable", build: Box::new(plain) },
    ]
}
