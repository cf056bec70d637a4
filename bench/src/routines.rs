//! Inversion, the test for a square and square roots in generated C and assembly, beside the fastest peer.

use std::hint::black_box;

use crrl::field::{GF448, GF25519, GFp256, GFsecp256k1};
use limbsmith_measure::Case;
use num_bigint::BigUint;
use p256::elliptic_curve::Field;
use p256::elliptic_curve::hazmat::FieldArithmetic;

use crate::contender::Storage::{self, Montgomery, Radix};
use crate::contender::{Function, Limbs, Modulus, convert};
use crate::generated::{Loaded, generate, shell};
use crate::peers::{BlsScalar, Bn254, function, symbol};
use crate::{Arguments, Result, summary};

const ROUNDS: usize = 501;

/// Gives the test for a square the signature of the others.
const ADAPTER: &str =
    "#include \"fp.h\"\nvoid fp_test(uint64_t *z, const fp_elem *x) { *z = fp_is_square(x); }\n";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Task {
    Invert,
    /// Its answer is the first limb of the output.
    IsSquare,
    Root,
}
use Task::{Invert, IsSquare, Root};

/// Each task with its name, and the symbol of Limbsmith's function.
const TASKS: [(Task, &str, &str); 3] =
    [(Invert, "invert", "fp_invert"), (IsSquare, "is_square", "fp_test"), (Root, "sqrt", "fp_sqrt")];

type Entry = (Task, &'static str, Storage, Function);

macro_rules! crrl {
    ($storage:expr, $element:ty) => {
        vec![
            (
                Invert,
                "crrl",
                $storage,
                function!(|z, x, _, _| *z.cast() = <$element>::ONE / *x.cast::<$element>()),
            ),
            (
                IsSquare,
                "crrl",
                $storage,
                function!(|z, x, _, _| *z = ((*x.cast::<$element>()).legendre() >= 0).into()),
            ),
        ]
    };
}

macro_rules! rust_crypto {
    ($curve:ty) => {{
        type Element = <$curve as FieldArithmetic>::FieldElement;
        let root =
            function!(|z, x, _, _| *z.cast() = Field::sqrt(&*x.cast::<Element>()).unwrap_or(Element::ZERO));
        (Root, "RustCrypto", Montgomery, root)
    }};
}

#[rustfmt::skip]
fn peers() -> Vec<(&'static str, Vec<Entry>)> {
    let with = |mut entries: Vec<Entry>, more: &[Entry]| { entries.extend(more); entries };
    let s2n = |storage, function: Function| (Invert, "s2n-bignum", storage, function);
    let blst = |task, function: Function| (task, "blst", Montgomery, function);
    vec![
        ("curve25519", with(crrl!(Radix(64), GF25519), &[s2n(Radix(64), symbol!("bignum_inv_p25519"))])),
        ("secp256k1", crrl!(Radix(64), GFsecp256k1)),
        ("p224", vec![rust_crypto!(p224::NistP224)]),
        ("p256", with(crrl!(Montgomery, GFp256), &[
            s2n(Montgomery, symbol!("bignum_montinv_p256")),
            rust_crypto!(p256::NistP256),
        ])),
        ("bn254", crrl!(Montgomery, Bn254)),
        ("bls12_381_scalar", with(crrl!(Montgomery, BlsScalar), &[blst(Invert, symbol!("blst_fr_inverse"))])),
        ("p384", vec![s2n(Montgomery, symbol!("bignum_montinv_p384"))]),
        ("bls12_381", vec![
            blst(Invert, symbol!("blst_fp_inverse")),
            blst(IsSquare, function!(|z, x, _, _| *z = blst::blst_fp_is_square(x.cast()).into())),
            blst(Root, symbol!("blst_fp_sqrt")),
        ]),
        ("curve448", crrl!(Radix(64), GF448)),
        ("p521", vec![s2n(Radix(64), symbol!("bignum_inv_p521"))]),
    ]
}

pub fn compare(arguments: &Arguments) -> Result<()> {
    if !limbsmith_measure::runs_generated_code() {
        return Err("the peers need a processor with BMI2 and ADX".into());
    }
    println!("| Field | Function | Limbsmith | Peer | Peer's name | Speed |\n|---|---|--:|--:|---|--:|");
    let mut speeds = Vec::new();
    for (field, peers) in arguments.chosen(peers(), |(field, _)| field)? {
        let folder = tempfile::tempdir()?;
        let modulus = Modulus::new(&generate(&arguments.limbsmith, &[field, "--name", "fp"], folder.path())?);
        std::fs::write(folder.path().join("adapter.c"), ADAPTER)?;
        shell(&format!("{} -shared -fPIC adapter.c fp.c fp_x86_64.S -o fp.so", arguments.cc), folder.path())?;
        let library = Loaded::open(&folder.path().join("fp.so"))?;
        for (task, name, symbol) in
            TASKS.into_iter().filter(|(task, ..)| peers.iter().any(|peer| peer.0 == *task))
        {
            let ours = (task, "Limbsmith", library.storage("fp")?, library.function(symbol)?);
            let entries: Vec<Entry> =
                [ours].into_iter().chain(peers.iter().copied().filter(|peer| peer.0 == task)).collect();
            let mut cases = entries.iter().map(|&entry| case(entry, &modulus)).collect::<Result<Vec<_>>>()?;
            let costs: Vec<f64> =
                limbsmith_measure::measure(&mut cases, ROUNDS)?.iter().map(|cost| cost.quartile).collect();
            let mut rivals: Vec<_> = entries.iter().zip(&costs).skip(1).collect();
            rivals.sort_by(|left, right| left.1.total_cmp(right.1));
            speeds.push(rivals[0].1 / costs[0]);
            for &((_, peer, ..), theirs) in rivals.iter().take(if arguments.all { usize::MAX } else { 1 }) {
                println!(
                    "| {field} | {name} | {:.0} | {theirs:.0} | {peer} | {:.2} |",
                    costs[0],
                    theirs / costs[0]
                );
            }
        }
    }
    println!("\nAgainst the fastest peer of each row: {}.", summary(&speeds));
    Ok(())
}

/// The work to time, once some of the entry's results have been checked. All entries take constant time.
fn case((task, name, storage, function): Entry, modulus: &Modulus) -> Result<Case<'_>> {
    let (prime, mut rng, mut input) = (modulus.value(), fastrand::Rng::with_seed(1), Limbs::default());
    for _ in 0..20 {
        let x = Limbs(std::array::from_fn(|_| rng.u64(..))).join(64) % &prime;
        input = storage.encode(&if task == Root { &x * &x % &prime } else { x.clone() }, modulus);
        let output = convert(function, &input, modulus);
        let holds = |value: &BigUint| storage.holds(&output, value, modulus);
        let is_right = match task {
            Invert => x.modinv(&prime).as_ref().is_some_and(holds),
            IsSquare => output.0[0] == u64::from(x.modpow(&(&prime >> 1), &prime).bits() == 1),
            Root => holds(&x) || holds(&(&prime - &x)),
        };
        if !is_right {
            return Err(format!("{name} gives a wrong result").into());
        }
    }
    Ok(Case::new(1, move |iterations| {
        (0..iterations).for_each(|_| _ = black_box(convert(black_box(function), &input, modulus)));
    }))
}
