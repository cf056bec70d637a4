//! Runs the AVX-512 paths of whole fields in the Lean model, against big integers. Many processors cannot run them.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use fastrand::Rng;
use limbsmith::{Field, Formulas, Functions, Lanes, Options};
use limbsmith_checker::ProvedCode;
use limbsmith_checker::lanes::PathCode;
use limbsmith_checker::model::{self, Argument};
use limbsmith_ir::formula::Kind;
use limbsmith_ir::{Image, Layout};

const FORMULAS: &str = include_str!("../../../../tests/lanes/formulas.txt");

fn call(rng: &mut Rng, image: &Image, buffers: &mut [Vec<u8>], arguments: &[Argument]) {
    model::call(image, buffers, arguments, || rng.u64(..)).unwrap();
}

/// Scalar elements in a row.
fn encode(layout: &Layout, values: &[UBig]) -> Vec<u8> {
    let limbs = values.iter().flat_map(|value| {
        let mut rest = (value << layout.montgomery_bits as usize) % &layout.prime;
        let take = |limb: &limbsmith_ir::Limb| {
            let (low, high) = std::mem::take(&mut rest).split_bits(limb.shift as usize);
            rest = low;
            u64::try_from(high).unwrap()
        };
        Vec::from_iter(layout.limbs.iter().rev().map(take)).into_iter().rev()
    });
    limbs.flat_map(u64::to_le_bytes).collect()
}

/// What each element of a row is congruent to, with Montgomery's factor.
fn decode(layout: &Layout, bytes: &[u8]) -> Vec<UBig> {
    let element = |bytes: &[u8]| {
        let terms = bytes.chunks(8).zip(&layout.limbs);
        terms.map(|(word, limb)| UBig::from_le_bytes(word) << limb.shift as usize).sum::<UBig>()
            % &layout.prime
    };
    bytes.chunks(8 * layout.limbs.len()).map(element).collect()
}

fn value(rng: &mut Rng, prime: &UBig) -> UBig {
    let bytes = Vec::from_iter((0..prime.bit_len() / 8 + 9).map(|_| rng.u8(..)));
    match rng.u8(..5) {
        0 => prime - rng.u8(1..3),
        1 => (UBig::ONE << rng.usize(..prime.bit_len())) - rng.u8(..2),
        _ => UBig::from_le_bytes(&bytes) % prime,
    }
}

/// Loads three rows of elements, and runs every function on what the one before left, with its outputs over its inputs.
fn run_path(rng: &mut Rng, layout: &Layout, count: usize, bytes: usize, images: &[ProvedCode<Image>]) {
    const ROW: usize = 3;
    let [load, store, functions @ ..] = images else { panic!("a path has its conversions") };
    let (on_rows, functions): (Vec<_>, Vec<_>) =
        functions.iter().partition(|it| !it.storage().inputs.interleaved);
    let mut values = [(); ROW].map(|()| Vec::from_iter((0..count).map(|_| value(rng, &layout.prime))));
    let mut buffers = vec![vec![0xa5; bytes]; ROW + 1];
    for (index, row) in values.iter().enumerate() {
        buffers[ROW] = encode(layout, row);
        call(rng, load.code(), &mut buffers, &[index, ROW].map(Argument::Buffer));
    }
    for (function, out) in on_rows.iter().flat_map(|function| (0..ROW).map(move |out| (function, out))) {
        let (formula, mut rows) = (function.formula(), values.each_ref().map(|row| encode(layout, row)));
        call(rng, function.code(), &mut rows, &[out, 0, 1].map(Argument::Buffer));
        let result =
            |lane: usize| formula.run(&layout.prime, &[0, 1].map(|row| values[row][lane].clone())).remove(2);
        let expected = encode(layout, &Vec::from_iter((0..count).map(result)));
        assert_eq!(decode(layout, &rows[out]), decode(layout, &expected), "{}", formula.name);
    }
    for (turn, function) in functions.iter().enumerate() {
        let (formula, bits) = (function.formula(), rng.u32(..) >> (32 - count));
        let outputs = Vec::from_iter((turn..).take(formula.outputs.len()).map(|index| index % ROW));
        let mut sources = (turn + rng.usize(..ROW)..).map(|index| index % ROW);
        let inputs = Vec::from_iter(formula.inputs.iter().map(|input| match input.kind {
            Kind::Condition => Argument::Bits(bits),
            Kind::Elements(_) => Argument::Buffer(sources.next().unwrap()),
        }));
        let arguments = outputs.iter().map(|&index| Argument::Buffer(index)).chain(inputs.iter().copied());
        call(rng, function.code(), &mut buffers, &Vec::from_iter(arguments));

        let in_lane = |lane: usize| {
            let operand = |input: &Argument| match *input {
                Argument::Buffer(index) => values[index][lane].clone(),
                Argument::Bits(bits) => (bits >> lane & 1).into(),
            };
            formula.run(&layout.prime, &Vec::from_iter(inputs.iter().map(operand)))
        };
        let results = Vec::from_iter((0..count).map(in_lane));
        for (output, &index) in formula.outputs.iter().zip(&outputs) {
            values[index] = results.iter().map(|all| all[output.values[0]].clone()).collect();
            call(rng, store.code(), &mut buffers, &[ROW, index].map(Argument::Buffer));
            let expected = decode(layout, &encode(layout, &values[index]));
            assert_eq!(decode(layout, &buffers[ROW]), expected, "{} of {}", output.name, formula.name);
        }
    }
}

#[test]
fn avx512_agrees_with_big_integers_in_the_model() {
    let mut cases = vec![("2^61 - 1", Lanes::X8), ("babybear", Lanes::X4)];
    let is_full = std::env::var_os("LIMBSMITH_FULL").is_some();
    if is_full {
        cases.extend(["curve25519", "p256", "bls12_381", "goldilocks"].map(|prime| (prime, Lanes::X8)));
        cases.extend([("koalabear", Lanes::X16), ("2^31 - 1", Lanes::X32), ("2^89 - 1", Lanes::X2)]);
    }
    let mut rng = Rng::with_seed(1);
    for (prime, lanes) in cases {
        println!("{} lanes of {prime}", lanes.count());
        let formulas = Formulas::from_text(FORMULAS);
        let options =
            Options { lanes: Some(lanes), functions: Functions::Basic, formulas, ..Options::default() };
        let field = Field::prove(prime.parse().unwrap(), options).unwrap();
        let path = &field.proved().lanes().unwrap().paths()[0];
        assert!(path.isa().has_masks());
        let PathCode::Machine(images) = path.code() else { panic!("it is machine code") };
        assert!(lanes == Lanes::X2 || images.iter().any(|image| image.formula().name == "slice_mul"));
        for _ in 0..if is_full { 3 } else { 1 } {
            run_path(&mut rng, field.proved().layout(), lanes.count(), path.bytes(), images);
        }
    }
}
