//! The functions of fiat-crypto's full-word strategies must be proved, and wrong ones must not be.

use dashu_int::UBig;
use limbsmith_checker::fiat::{check, problem};
use limbsmith_ir::fiat::Operation;
use limbsmith_ir::kernel::{Op, Operand};
use limbsmith_ir::{Kernel, Layout, Limb, WordSize};
use limbsmith_prove::{Failure, search};
use limbsmith_synth::fiat::{Form, Plan, plan};

const MONTGOMERY: [Operation; 15] = [
    Operation::Mul,
    Operation::Square,
    Operation::Add,
    Operation::Sub,
    Operation::Opp,
    Operation::FromMontgomery,
    Operation::ToMontgomery,
    Operation::Nonzero,
    Operation::Selectznz,
    Operation::PlainToBytes,
    Operation::PlainFromBytes,
    Operation::One,
    Operation::Msat,
    Operation::Divstep,
    Operation::DivstepPrecomp,
];

const SATURATED: [Operation; 3] = [Operation::SaturatedMul, Operation::SolinasMul, Operation::SolinasSquare];

const WORDS: [WordSize; 2] = [WordSize::Bits64, WordSize::Bits32];

fn power(exponent: usize) -> UBig {
    UBig::ONE << exponent
}

fn prove(layout: &Layout, operation: &Operation, kernel: Kernel) -> Result<(), Failure> {
    let certificate = search(&problem(layout, operation, &kernel).expect("the kernel is well-formed"))?;
    check(layout, operation, kernel, &certificate).expect("the certificate is right");
    Ok(())
}

fn prove_all(Plan { layout, kernels }: Plan, operations: &[Operation]) {
    assert_eq!(kernels.len(), operations.len());
    for (operation, kernel) in operations.iter().zip(kernels) {
        let context = format!("{operation:?} modulo {:#x}, {:?}", layout.prime, layout.word);
        assert_eq!(prove(&layout, operation, kernel), Ok(()), "{context}");
    }
}

/// Odd numbers of random lengths: dense ones, and ones near a power of two.
fn random_moduli() -> impl Iterator<Item = UBig> {
    let (count, longest) = if std::env::var_os("LIMBSMITH_FULL").is_some() { (150, 1024) } else { (6, 300) };
    let mut rng = fastrand::Rng::with_seed(7);
    (0..count).map(move |index| {
        let bits = rng.usize(12..longest);
        let bytes: Vec<u8> = std::iter::repeat_with(|| rng.u8(..)).take(128).collect();
        let noise = |bits| (UBig::from_le_bytes(&bytes) % power(bits)) | UBig::ONE;
        match index % 3 {
            0 => power(bits) + noise(bits),
            1 => power(bits) - noise(bits / 5),
            _ => power(bits) + noise(bits / 5),
        }
    })
}

#[test]
fn proves_the_montgomery_form() {
    let p256 = power(256) - power(224) + power(192) + power(96) - 1u8;
    let small = [3u64, 251, (1 << 31) - 1, u64::MAX - 58].map(UBig::from);
    let chosen = [p256, power(224) - power(96) + 1u8, power(255) + 3225u16, power(64) + 13u8];
    for modulus in small.into_iter().chain(chosen).chain(random_moduli()) {
        for word in WORDS {
            prove_all(plan(&modulus, word, &Form::Montgomery, &MONTGOMERY).unwrap(), &MONTGOMERY);
        }
    }
}

#[test]
fn proves_full_words_of_any_value() {
    let p256 = power(256) - power(224) + power(192) + power(96) - 1u8;
    for modulus in
        [power(255) - 19u8, power(256) - power(32) - 977u16, power(127) - 1u8, power(130) - 5u8, p256]
    {
        for word in WORDS {
            prove_all(plan(&modulus, word, &Form::Saturated, &SATURATED).unwrap(), &SATURATED);
        }
    }
    for (modulus, word) in random_moduli().zip(WORDS.into_iter().cycle()) {
        match plan(&modulus, word, &Form::Saturated, &SATURATED) {
            Err(limbsmith_synth::Error::NotFoldable) => {}
            other => prove_all(other.unwrap(), &SATURATED),
        }
    }
}

/// Limbs that share 255 bits evenly, each below `slack` times its width.
fn limbs(count: u32, slack: u64) -> Vec<Limb> {
    let shift = |index: u32| (255 * index).div_ceil(count);
    let limb = |index| Limb { shift: shift(index), max: (slack << (shift(index + 1) - shift(index))) - 1 };
    (0..count).map(limb).collect()
}

#[test]
fn converts_between_bases() {
    let convert = |source, target| {
        let operations = [Operation::ConvertBases(target)];
        plan(&(power(255) - 19u8), WordSize::Bits64, &Form::Limbs(source), &operations)
            .map(|plan| prove_all(plan, &operations))
    };
    let counts = [5, 6, 7, 10, 32];
    for (source, target) in counts.into_iter().flat_map(|source| counts.map(|target| (source, target))) {
        assert_eq!(convert(limbs(source, 1), limbs(target, 1)), Ok(()));
        assert_eq!(convert(limbs(source, 3), limbs(target, 4)), Ok(()));
    }
    assert!(matches!(convert(limbs(10, 3), limbs(5, 1)), Err(limbsmith_synth::Error::Conversion(_))));
}

/// Every word of every output matters to its contract.
#[test]
fn a_wrong_word_is_refuted() {
    let Plan { layout, kernels } =
        plan(&(power(127) - 1u8), WordSize::Bits64, &Form::Montgomery, &MONTGOMERY).unwrap();
    for (operation, kernel) in MONTGOMERY.iter().zip(kernels) {
        for position in 0..kernel.body.len() {
            let mut wrong = kernel.clone();
            let (Op::Store { value, .. } | Op::StoreBytes { value, .. }) = &mut wrong.body[position] else {
                continue;
            };
            *value = Operand::Const(12345);
            let outcome = prove(&layout, operation, wrong);
            assert!(
                matches!(outcome, Err(Failure::Refuted { .. })),
                "{operation:?}, step {position}: {outcome:?}"
            );
        }
    }
}
