//! The kernels on an accumulator of three words.

use dashu_int::UBig;
use limbsmith_ir::Kernel;
use limbsmith_ir::crypto::{Code, Task};
use limbsmith_ir::cuts::KernelCuts;
use limbsmith_ir::kernel::{Access, Param, ParamKind};
use limbsmith_synth::sheet::{Number, Sheet, Style};
use limbsmith_x86::{Isa, Recipe, compile_with_cuts};

use super::{BLOCK, Cuts, Hints, MULTIPLIER, digit, input, limbs, prime};
use crate::{Candidate, Function};

/// How many blocks the kernels of `blocks` take.
const SIZES: [usize; 2] = [4, 1];

const CLAMP: u128 = 0x0ffffffc_0ffffffc_0ffffffc_0fffffff;

pub fn functions(style: Style) -> Vec<Function<Hints>> {
    let function = |name, kernels| Function {
        name,
        task: Task { family: "poly1305", name, numbers: Vec::new() },
        kernels,
    };
    vec![
        function("start", vec![start(style)]),
        function("blocks", SIZES.map(|count| absorb(style, "data", count, &(UBig::ONE << 128))).into()),
        function("last", vec![absorb(style, "block", 1, &UBig::ZERO)]),
        function("finish", vec![finish(style)]),
    ]
}

pub fn words(name: &str, len: usize, access: Access) -> Param {
    Param { name: name.to_owned(), kind: ParamKind::Words { len, access } }
}

fn bytes(name: &str, len: usize, access: Access) -> Param {
    Param { name: name.to_owned(), kind: ParamKind::Bytes { len, access } }
}

/// Machine code has only the instructions of every x86-64 processor, as all paths share it.
pub fn candidate(
    style: Style,
    blocks: usize,
    inputs: usize,
    (kernel, cuts): (Kernel, KernelCuts),
) -> Candidate<Hints> {
    let (code, cuts) = match style {
        Style::Portable => (Code::Portable(kernel), Cuts::Portable(cuts.in_one_lane())),
        Style::Machine => {
            let (image, cuts) = compile_with_cuts(Isa::Baseline, &kernel, &cuts, &Recipe::default())
                .expect("the kernel is unrolled, and on words");
            (Code::Machine(image), Cuts::Machine(cuts.in_one_lane()))
        }
    };
    Candidate { blocks, code, hints: Hints { inputs, cuts } }
}

/// One step of Horner's rule: `(accumulator + addends) · r`, in two parts that are still to be summed.
///
/// The second part of `accumulator` is the last to be ready, and so the last to be added.
pub fn step(sheet: &mut Sheet, [early, late]: &[Number; 2], addends: &[&Number], r: &Number) -> [Number; 2] {
    let sum = sheet.sum(&[&[early], addends, &[late]].concat());
    let sum = sheet.cut(&sum);
    let product = sheet.multiply(&sum, r);
    sheet.fold(&product)
}

/// Writes the accumulator to the first parameter, and ends the kernel.
pub fn write_state(mut sheet: Sheet, [early, late]: &[Number; 2]) -> (Kernel, KernelCuts) {
    let accumulator = sheet.sum(&[early, late]);
    sheet.store(0, &accumulator, 3);
    sheet.finish(&[&accumulator])
}

fn start(style: Style) -> Candidate<Hints> {
    let params =
        vec![words("state", 3, Access::Out), words("key", 2, Access::Out), bytes("r", 16, Access::In)];
    let mut sheet = Sheet::new("start", &prime(), params, 1, style);
    let (zero, r) = (Number::constant(&UBig::ZERO), sheet.read(2, (0..).zip(BLOCK), Vec::new()));
    sheet.comment("Clamp r");
    let r = sheet.mask(&r, &CLAMP.into(), &MULTIPLIER, 0);
    sheet.store(1, &r, 2);
    sheet.store(0, &zero, 3);
    candidate(style, 1, 1, sheet.finish(&[&zero, &r, &zero]))
}

/// Takes the state through some blocks, to each of which `pad` is added.
fn absorb(style: Style, data: &str, count: usize, pad: &UBig) -> Candidate<Hints> {
    let params = vec![
        words("state", 3, Access::InOut),
        bytes(data, 16 * count, Access::In),
        words("key", 2, Access::In),
    ];
    let inputs = 2 + 2 * count;
    let mut sheet = Sheet::new("absorb", &prime(), params, inputs, style);
    let r = sheet.read(2, (0..).zip(MULTIPLIER), input(1));
    let mut accumulator = [sheet.read(0, (0..).zip(limbs(64)), input(0)), Number::constant(&UBig::ZERO)];
    for index in 0..count {
        sheet.comment(format!("Add block {index}, and multiply by r"));
        let block = sheet.read(1, (2 * index..).zip(BLOCK), digit(2 + 2 * index, 64));
        accumulator = step(&mut sheet, &accumulator, &[&block, &Number::constant(pad)], &r);
    }
    candidate(style, count, inputs, write_state(sheet, &accumulator))
}

fn finish(style: Style) -> Candidate<Hints> {
    let params =
        vec![bytes("tag", 16, Access::Out), words("state", 3, Access::In), bytes("s", 16, Access::In)];
    let mut sheet = Sheet::new("finish", &prime(), params, 1, style);
    let accumulator = sheet.read(1, (0..).zip(limbs(64)), input(0));
    sheet.comment("Subtract the prime, unless that borrows");
    let residue = sheet.least_residue(&accumulator);
    let residue = sheet.cut(&residue);
    sheet.comment("Add s");
    let s = sheet.read(2, (0..).zip(BLOCK), Vec::new());
    let tag = sheet.sum(&[&residue, &s]);
    sheet.store(0, &tag, 2);
    candidate(style, 1, 1, sheet.finish(&[&residue]))
}
