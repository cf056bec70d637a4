//! A program is refused unless its plan suits its goal, and each callee has a proof of the very same contract.

use std::sync::LazyLock;

use limbsmith::{Field, Formulas, Prime, TuningChoice};
use limbsmith_checker::ProvedField;
use limbsmith_checker::program::{Callee, Data, ProvedProgram};
use limbsmith_crypto_gen::programs::modules;
use limbsmith_crypto_gen::words::{Kernels, Word};

/// The field of X25519, with the ladder's step and the step of another curve.
static FIELD: LazyLock<ProvedField> = LazyLock::new(|| {
    let prime: Prime = "curve25519".parse().unwrap();
    let step = |(name, a24): (&str, u32)| {
        let text = format!("use ladder_step with a24 = {a24}");
        let formula = Formulas::from_text(&text).definitions(prime.value()).unwrap().remove(0).formula;
        limbsmith_ir::Formula { name: name.into(), ..formula }
    };
    let formulas = [("wrong_step", 121_666), ("step", 121_665)].map(step).into();
    let functions = ["from_bytes", "invert", "mul", "one", "to_bytes", "zero"];
    Field::prove_part(prime, TuningChoice::None, &functions, formulas).unwrap()
});

const DECODERS: [Word; 2] =
    [Word::BitChanges { words: 4, low: 3, high: 254 }, Word::LowBits { bytes: 32, bits: 255 }];

fn rounds_goal(layout: &limbsmith_ir::Layout) -> Data {
    Data::new().number(0).flag(false).number(1).layout(layout).flag(false)
}

fn rounds(callees: &[Callee]) -> Result<ProvedProgram, String> {
    let goal = rounds_goal(FIELD.layout());
    ProvedProgram::new("ladder", "rounds", &goal, &Data::new(), callees).map_err(|why| why.to_string())
}

fn x25519(callees: &[Callee]) -> Result<ProvedProgram, String> {
    let goal = Data::new().number(1).flag(false).layout(FIELD.layout());
    ProvedProgram::new("ladder", "x25519", &goal, &Data::new(), callees).map_err(|why| why.to_string())
}

fn callees(decoders: &[Word]) -> Vec<Callee> {
    let mut callees = Callee::of_field("field", &FIELD);
    callees.push(Callee::program(&rounds(&callees).unwrap()));
    callees.extend(Kernels::prove("words", decoders).unwrap().callees(None));
    callees
}

fn without(callees: &[Callee], name: &str) -> Vec<Callee> {
    callees.iter().filter(|callee| callee.name() != name).cloned().collect()
}

fn called(program: &ProvedProgram) -> Vec<&str> {
    program.callees().iter().flatten().map(Callee::name).collect()
}

#[track_caller]
fn refused<T>(outcome: Result<T, impl ToString>, reason: &str) {
    let why = outcome.err().expect("it is refused").to_string();
    assert!(why.contains(reason), "{why}");
}

const UNLINKED: &str = "nothing that is proved has the contract of the call";

#[test]
fn every_callee_needs_a_proof() {
    let all = callees(&DECODERS);
    let program = x25519(&all).unwrap();
    assert_eq!(called(&program).len(), 9);
    called(&program).into_iter().for_each(|name| refused(x25519(&without(&all, name)), UNLINKED));
}

#[test]
fn a_callee_is_found_by_its_contract() {
    let all = Callee::of_field("field", &FIELD);
    assert_eq!(called(&rounds(&all).unwrap()), ["step"]);
    refused(rounds(&without(&all, "step")), UNLINKED);

    let unclamped = Word::BitChanges { words: 4, low: 0, high: 254 };
    refused(x25519(&callees(&[unclamped, DECODERS[1]])), UNLINKED);

    let mut other = FIELD.layout().clone();
    other.max_sum -= 1u8;
    refused(ProvedProgram::new("ladder", "rounds", &rounds_goal(&other), &Data::new(), &all), UNLINKED);
}

#[test]
fn a_goal_or_a_plan_that_does_not_fit_is_refused() {
    let x448 = Data::new().number(1).flag(true).layout(FIELD.layout());
    refused(ProvedProgram::new("ladder", "x448", &x448, &Data::new(), &[]), "the field is not the curve's");
    refused(ProvedProgram::new("no such family", "x448", &x448, &Data::new(), &[]), "malformed");
    let (comb, window) = (Data::new().number(3).layout(FIELD.layout()), Data::new().number(5));
    refused(ProvedProgram::new("edwards", "x448", &comb, &window, &[]), "the field is not the curve's");

    // The end of a goal cannot be passed off as its plan, which would let callers take it for another.
    let all = Callee::of_field("field", &FIELD);
    let start = Data::new().number(0).flag(false).number(1).layout(FIELD.layout());
    refused(ProvedProgram::new("ladder", "rounds", &start, &Data::new().flag(false), &all), "malformed");

    let p256 = Field::prove_part("p256".parse().unwrap(), TuningChoice::None, &["zero"], Vec::new()).unwrap();
    let multiply = |curve, window| {
        let goal = Data::new().number(curve).layout(p256.layout()).number(0);
        ProvedProgram::new("weierstrass", "multiply", &goal, &Data::new().number(window), &[])
    };
    refused(multiply(0, 5), UNLINKED);
    refused(multiply(0, 0), "do not suit P-256");
    refused(multiply(0, 17), "do not suit P-256");
    refused(multiply(1, 5), "do not suit these programs");
}

#[test]
fn a_program_is_printed_only_with_those_that_it_calls() {
    let all = callees(&DECODERS);
    let (inner, outer) = (rounds(&Callee::of_field("field", &FIELD)).unwrap(), x25519(&all).unwrap());
    refused(modules("ladder", &[("portable", &[&outer])]), "not printed with it");
    let text = modules("ladder", &[("portable", &[&inner, &outer])]).unwrap().remove(0).text;
    assert!(
        text.contains("self::rounds(") && text.contains("scratch::wipe::<u64>(changes.cast(), 256);"),
        "{text}"
    );
}
