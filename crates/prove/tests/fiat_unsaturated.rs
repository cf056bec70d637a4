//! The unsaturated strategies of fiat-crypto's interface have its layouts, and their kernels are proved.

use dashu_int::{IBig, UBig};
use limbsmith_checker::fiat::{check, problem};
use limbsmith_ir::WordSize::{self, Bits32, Bits64};
use limbsmith_ir::fiat::Operation::{self, *};
use limbsmith_ir::kernel::Op;
use limbsmith_prove::search;
use limbsmith_synth::Error;
use limbsmith_synth::fiat::{Form, LimbCount, Plan, Ratio, plan};

const ALL: [Operation; 14] = [
    CarryMul,
    CarrySquare,
    Carry,
    CarryScmul(121_666),
    LooseAdd,
    LooseSub,
    LooseOpp,
    Relax,
    CarryAdd,
    CarrySub,
    CarryOpp,
    Selectznz,
    TightToBytes,
    TightFromBytes,
];

const AUTO: Form = Form::Unsaturated { limbs: LimbCount::Auto(0), tight_factor: None };

/// `2^exponent + Σ coefficient · 2^shift`.
fn modulus(exponent: usize, terms: &[(i64, usize)]) -> UBig {
    let rest: IBig = terms.iter().map(|&(coefficient, shift)| IBig::from(coefficient) << shift).sum();
    ((IBig::ONE << exponent) + rest).try_into().expect("it is positive")
}

fn below(exponent: usize, distance: i64) -> UBig {
    modulus(exponent, &[(-distance, 0)])
}

fn p448() -> UBig {
    modulus(448, &[(-1, 224), (-1, 0)])
}

fn secp256k1() -> UBig {
    below(256, (1 << 32) + 977)
}

fn ratio(numerator: u32, denominator: u32) -> Option<Ratio> {
    Some(Ratio { numerator: numerator.into(), denominator: denominator.into() })
}

fn exactly(count: usize) -> Form {
    Form::Unsaturated { limbs: LimbCount::Exactly(count), tight_factor: None }
}

fn dettman(limbs: usize, top_bits: usize) -> Form {
    Form::Dettman { limbs, top_bits, input_factor: None }
}

/// The position, the tight bound and the loose bound of each limb.
fn limbs(prime: &UBig, word: WordSize, form: &Form) -> Vec<(u32, u64, u64)> {
    let layout = plan(prime, word, form, &[]).expect("the layout exists").layout;
    let loose = layout.loose_max.expect("unsaturated limbs can be loose");
    layout.limbs.iter().zip(loose).map(|(limb, loose)| (limb.shift, limb.max, loose)).collect()
}

fn prove(prime: &UBig, word: WordSize, form: &Form, operations: &[Operation]) {
    let context = format!("{prime:#x} in {word:?} as {form:?}");
    let Plan { layout, kernels } =
        plan(prime, word, form, operations).unwrap_or_else(|error| panic!("{context}: {error}"));
    assert_eq!(kernels.len(), operations.len());
    for (operation, kernel) in operations.iter().zip(kernels) {
        let context = format!("{} modulo {context}", operation.name());
        assert!(kernel.locals.is_empty() && !kernel.body.iter().any(|op| matches!(op, Op::Call { .. })));
        let problem =
            problem(&layout, operation, &kernel).unwrap_or_else(|error| panic!("{context}: {error}"));
        let certificate = search(&problem).unwrap_or_else(|failure| panic!("{context}: {failure}"));
        check(&layout, operation, kernel, &certificate).unwrap_or_else(|error| panic!("{context}: {error}"));
    }
}

/// The widths are those of fiat-crypto's published files.
#[test]
fn automatic_layouts_are_those_of_fiat_crypto() {
    let p521_32 = vec![28, 27, 28, 27, 28, 27, 27, 28, 27, 28, 27, 28, 27, 27, 28, 27, 28, 27, 27];
    for (prime, word, widths) in [
        (below(255, 19), Bits64, vec![51; 5]),
        (below(255, 19), Bits32, [26, 25].repeat(5)),
        (below(130, 5), Bits64, vec![44, 43, 43]),
        (below(130, 5), Bits32, vec![26; 5]),
        (below(521, 1), Bits64, [vec![58; 8], vec![57]].concat()),
        (below(521, 1), Bits32, p521_32),
        (p448(), Bits64, vec![56; 8]),
    ] {
        let limb = |index: usize| (widths[..index].iter().sum(), 1 << widths[index], 3 << widths[index]);
        assert_eq!(limbs(&prime, word, &AUTO), (0..widths.len()).map(limb).collect::<Vec<_>>());
    }
}

#[test]
fn later_automatic_counts_follow_in_order() {
    let auto = |index| Form::Unsaturated { limbs: LimbCount::Auto(index), tight_factor: None };
    assert_eq!([0, 1, 2].map(|index| limbs(&below(255, 19), Bits64, &auto(index)).len()), [5, 6, 7]);
    let error = plan(&below(255, 19), Bits64, &auto(3), &ALL).unwrap_err();
    assert_eq!(error.to_string(), "the automatic limb counts end at `(auto2)`, which is 7; 5 limbs work");
}

#[test]
fn bounds_are_scaled_and_rounded_up() {
    let form = Form::Unsaturated { limbs: LimbCount::Auto(0), tight_factor: ratio(11, 10) };
    assert_eq!(limbs(&below(255, 19), Bits64, &form)[1], (51, 0x8_cccc_cccc_cccd, 0x1a_6666_6666_6667));
    prove(&below(255, 19), Bits64, &form, &ALL);
}

#[test]
fn dettman_layouts_are_those_of_fiat_crypto() {
    for (word, count, [width, top], [bound, top_output, top_input]) in [
        (Bits64, 5, [52, 48], [0x1f_ffff_ffff_fffe, 0x1_7fff_ffff_ffff, 0x1_ffff_ffff_fffe]),
        (Bits32, 10, [26, 22], [0x7ff_fffe, 0x5f_ffff, 0x7f_fffe]),
    ] {
        let mut expected: Vec<_> = (0..count - 1).map(|limb| (width * limb, bound, bound)).collect();
        expected.push((256 - top, top_output, top_input));
        let form = dettman(count as usize, top as usize);
        assert_eq!(limbs(&secp256k1(), word, &form), expected);
        prove(&secp256k1(), word, &form, &[DettmanMul, DettmanSquare]);
    }
}

#[test]
fn proves_other_dettman_layouts() {
    let roomy = Form::Dettman { limbs: 5, top_bits: 48, input_factor: ratio(8, 1) };
    for (prime, form) in
        [(secp256k1(), roomy), (below(255, 19), dettman(5, 45)), (below(384, 317), dettman(7, 48))]
    {
        prove(&prime, Bits64, &form, &[DettmanMul, DettmanSquare]);
    }
}

#[test]
fn proves_the_fields_that_projects_use() {
    for word in [Bits64, Bits32] {
        for prime in [below(255, 19), below(130, 5), below(256, 617), below(521, 1), below(512, 569)] {
            prove(&prime, word, &AUTO, &ALL);
        }
    }
    prove(&below(256, 617), Bits64, &exactly(5), &ALL);
    prove(&p448(), Bits64, &exactly(8), &ALL);
    prove(&p448(), Bits32, &exactly(16), &ALL);
}

#[test]
fn no_factor_is_carried_by_a_division() {
    let refusal = plan(&modulus(168, &[(1, 167), (15, 0)]), Bits32, &exactly(6), &ALL).unwrap_err();
    assert!(refusal.to_string().ends_with("would overflow two words; 7 limbs work"), "{refusal}");
}

#[test]
fn proves_other_shapes() {
    for (prime, word, count) in [
        (below(61, 1), Bits64, 1),
        (below(31, 1), Bits32, 2),
        (below(255, -3225), Bits64, 5),
        (modulus(224, &[(-1, 96), (1, 0)]), Bits64, 4),
        (secp256k1(), Bits32, 10),
        (modulus(205, &[(-45, 198), (-1, 0)]), Bits32, 8),
        (modulus(128, &[(-7, 120), (1, 0)]), Bits64, 3),
        (modulus(168, &[(1, 167), (15, 0)]), Bits32, 7),
        (3329u16.into(), Bits32, 1),
    ] {
        prove(&prime, word, &exactly(count), &ALL);
    }
}

#[test]
fn proves_any_factor() {
    for word in [Bits64, Bits32] {
        let factors = [0, 1, 2, 39_081, 1 << 26, 0x9e37_79b9, word.max()].map(CarryScmul);
        prove(&below(255, 19), word, &AUTO, &factors);
        prove(&modulus(216, &[(-1, 108), (-1, 0)]), word, &AUTO, &factors);
    }
}

#[test]
fn refusals_name_a_count_that_works() {
    for (word, form) in [
        (Bits64, exactly(4)),
        (Bits32, exactly(8)),
        (Bits64, exactly(0)),
        (Bits64, exactly(usize::MAX)),
        (Bits64, dettman(1, 48)),
        (Bits64, dettman(4, 48)),
        (Bits64, dettman(6, 48)),
    ] {
        let Err(Error::Limbs { instead: Some(count), .. }) = plan(&below(255, 19), word, &form, &[CarryMul])
        else {
            panic!("{form:?} must be refused, with advice")
        };
        let form = if matches!(form, Form::Dettman { .. }) { dettman(count, 48) } else { exactly(count) };
        prove(&below(255, 19), word, &form, &[CarryMul]);
    }
}

#[test]
fn refuses_bounds_that_no_count_can_meet() {
    for form in [
        Form::Unsaturated { limbs: LimbCount::Auto(0), tight_factor: ratio(9, 10) },
        Form::Dettman { limbs: 5, top_bits: 48, input_factor: ratio(1, 3) },
        dettman(5, 0),
        dettman(5, 200),
    ] {
        assert!(matches!(plan(&secp256k1(), Bits64, &form, &[]), Err(Error::Bounds(_))), "{form:?}");
    }
}
