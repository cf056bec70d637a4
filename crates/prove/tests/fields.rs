//! Everything that is generated must be proved, and the checker must accept the proof.

mod common;

use common::{near_power, prove};
use dashu_int::UBig;
use fastrand::Rng;
use limbsmith_ir::kernel::{Op, Operand};
use limbsmith_ir::{Operation, WordSize};
use limbsmith_prove::{Failure, search};
use limbsmith_synth::{Error, Options, Plan, Repr};

fn plan(modulus: &UBig, repr: Repr, word: WordSize) -> Result<Plan, Error> {
    limbsmith_synth::field(modulus, &Options { repr, word, limbs: None })
}

/// Proves every function of a plan, as a kernel and as machine code.
fn prove_plan(plan: Plan) {
    let layout = &plan.layout;
    for function in plan.functions.into_iter().chain(plan.optional) {
        let context = format!(
            "{} modulo {:#x}, {:?}, {}",
            function.operation.name(),
            layout.prime,
            layout.word,
            plan.summary
        );
        assert_eq!(prove(layout, function.operation, function.portable), Ok(()), "{context}");
        if let Some(kernel) = function.machine {
            let image = limbsmith_x86::compile(&kernel, &Default::default()).expect("it compiles");
            assert_eq!(prove(layout, function.operation, image), Ok(()), "the bytes of {context}");
        }
    }
}

/// Proves the field at both word sizes, in each representation that accepts it.
fn prove_field(modulus: &UBig) {
    prove_forms(modulus, &[Repr::Montgomery, Repr::Saturated, Repr::Unsaturated]);
}

fn prove_forms(modulus: &UBig, forms: &[Repr]) {
    for word in [WordSize::Bits64, WordSize::Bits32] {
        for &repr in forms {
            match plan(modulus, repr, word) {
                Err(Error::NotSaturated | Error::Limbs { .. }) => {}
                other => prove_plan(other.expect("the modulus is odd")),
            }
        }
    }
}

#[test]
fn proves_chosen_limb_counts() {
    let golden = near_power(448, -1) - near_power(224, 0);
    for (modulus, word, limbs) in [
        (near_power(255, -19), WordSize::Bits64, 15),
        (near_power(255, -19), WordSize::Bits32, 10),
        (near_power(255, -19), WordSize::Bits32, 15),
        (near_power(256, -(1 << 32) - 977), WordSize::Bits32, 10),
        (golden, WordSize::Bits64, 8),
        // The top digit of a subtraction's offset is wider than the top limb.
        (near_power(190, (1 << 40) + 1) + near_power(185, 0), WordSize::Bits64, 4),
        // The top limb is carried by a division.
        (near_power(198, 0) * 83u8 - 1u8, WordSize::Bits64, 4),
    ] {
        let options = Options { repr: Repr::Unsaturated, word, limbs: Some(limbs) };
        prove_plan(limbsmith_synth::field(&modulus, &options).expect("this count works"));
    }
}

#[test]
fn proves_fields_of_one_word() {
    for modulus in [3, 5, 251, 257, 3329, (1 << 31) - 1, (1 << 61) - 1, u64::MAX - 58, 0xffff_ffff_0000_0001]
    {
        prove_field(&modulus.into());
    }
}

#[test]
fn proves_fields_that_each_need_a_rule() {
    let power = |exponent| near_power(exponent, 0);
    for modulus in [
        // The top limb is one bit, which must not be taken for a mask.
        near_power(64, 13),
        near_power(130, -5),
        // The excess over bit 255 is estimated from the top words.
        near_power(255, -19),
        // The last carry of a fold is zero only case by case.
        near_power(256, -(1 << 32) - 977),
        // A long constant makes many bits look like masks.
        near_power(256, 0) - power(128) - 0x4551_2319_50b7_5fc4_402d_a173_2fc9_bebf_u128,
        // Limbs of the modulus become shifts.
        power(256) - power(224) + power(192) + near_power(96, -1),
        power(224) - near_power(96, -1),
        // An and of all the low limbs nearly always equals the short top limb.
        near_power(521, -1),
        near_power(511, 111),
    ] {
        prove_field(&modulus);
    }
}

#[test]
fn proves_a_field_of_the_greatest_length() {
    let modulus = near_power(1024, -105);
    if std::env::var_os("LIMBSMITH_FULL").is_some() {
        return prove_field(&modulus);
    }
    for repr in [Repr::Montgomery, Repr::Saturated] {
        prove_plan(plan(&modulus, repr, WordSize::Bits64).expect("both forms suit it"));
    }
}

/// An odd number of at most `max_bits` bits with a shape that generators treat specially. No contract needs
/// it to be prime.
fn random_modulus(rng: &mut Rng, max_bits: usize) -> UBig {
    let bits = match rng.usize(8..=max_bits) {
        bits if rng.bool() => bits,
        bits => (bits.next_multiple_of(64) + 1 - rng.usize(..4)).min(max_bits),
    };
    let offset_bits = if rng.bool() { rng.usize(1..7) } else { rng.usize(1..bits - 1) };
    let special = rng.bool();
    let mut word = || match rng.u8(..5) {
        0 if special => 0,
        1 if special => u64::MAX,
        2 if special => 1 << rng.u32(..64),
        3 if special => u64::MAX >> rng.u32(..64),
        _ => rng.u64(..),
    };
    let words = (0..bits.div_ceil(64)).fold(UBig::ZERO, |value, _| (value << 64) + word());
    let below = |bits: usize| (&words % near_power(bits, 0)) | UBig::ONE;
    match rng.u8(..3) {
        0 => near_power(bits - 1, 0) + below(bits - 1),
        1 => near_power(bits - 1, 0) + below(offset_bits),
        _ => near_power(bits, 0) - below(offset_bits),
    }
}

#[test]
fn proves_random_fields() {
    let full = std::env::var_os("LIMBSMITH_FULL").is_some();
    let mut rng = Rng::with_seed(2);
    for (count, max_bits) in if full { [(600, 330), (60, 1024)] } else { [(20, 200), (1, 520)] } {
        for _ in 0..count {
            prove_field(&random_modulus(&mut rng, max_bits));
        }
    }
}

#[test]
fn proves_random_fields_with_loops() {
    let full = std::env::var_os("LIMBSMITH_FULL").is_some();
    let mut rng = Rng::with_seed(3);
    for (count, max_bits) in if full { [(150, 330), (15, 1024)] } else { [(3, 200), (0, 1024)] } {
        for modulus in std::iter::repeat_with(|| random_modulus(&mut rng, max_bits)).take(count) {
            for word in [WordSize::Bits64, WordSize::Bits32] {
                for repr in [Repr::Montgomery, Repr::Saturated, Repr::Unsaturated] {
                    match limbsmith_synth::compact::field(&modulus, &Options { repr, word, limbs: None }) {
                        Err(refusal) => assert_eq!(plan(&modulus, repr, word).err(), Some(refusal)),
                        Ok(plan) => prove_plan(plan),
                    }
                }
            }
        }
    }
}

#[test]
fn gives_the_same_certificate_every_time() {
    let plan = plan(&near_power(255, -19), Repr::Auto, WordSize::Bits64).unwrap();
    for function in plan.functions.into_iter().chain(plan.optional) {
        for problem in
            limbsmith_checker::problems(&plan.layout, function.operation, &function.portable).unwrap()
        {
            assert_eq!(search(&problem).unwrap(), search(&problem).unwrap());
        }
    }
}

/// A lost carry is found by simulation, or else leaves the congruence unproved. [`prove`] checks that the
/// search never returns a bad certificate instead.
#[test]
fn notices_lost_carries() {
    for repr in [Repr::Montgomery, Repr::Saturated] {
        let plan = plan(&near_power(256, -189), repr, WordSize::Bits64).unwrap();
        let function = plan.functions.iter().find(|function| function.operation == Operation::Mul).unwrap();
        let kernel = function.machine.as_ref().unwrap();
        let (mut mutants, mut refuted) = (0, 0);
        for index in 0..kernel.body.len() {
            let mut mutant = kernel.clone();
            match &mut mutant.body[index] {
                Op::Add { carry_in: carry @ Some(_), .. } => *carry = None,
                Op::Add { b: operand @ Operand::Bit(_), .. } => *operand = Operand::Const(0),
                _ => continue,
            }
            mutants += 1;
            match prove(&plan.layout, Operation::Mul, mutant) {
                Err(Failure::Refuted { .. }) => refuted += 1,
                Ok(()) | Err(Failure::Congruence { .. } | Failure::Range { .. }) => {}
                Err(other) => panic!("step {index}: {other}"),
            }
        }
        assert!(mutants > 20 && 4 * refuted >= 3 * mutants, "{refuted} of {mutants} were refuted");
    }
}
