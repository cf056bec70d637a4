//! Kernels with loops. Lean must give a loop the meaning that a printer does, or else the kernel is refused.

use std::sync::Arc;

use dashu_int::UBig;
use limbsmith_checker::{check, problems};
use limbsmith_ir::kernel::{Access, Bit, Buffer, Index, Local, Op, Operand, Param, ParamKind, Table, Word};
use limbsmith_ir::{Kernel, Layout, Operation};
use limbsmith_synth::{Options, Plan, Repr};

const OUT: Buffer = Buffer::Param(0);
const LIMBS: usize = 4;
const ZERO: Operand = Operand::Const(0);

fn plan() -> Plan {
    let options = Options { repr: Repr::Montgomery, ..Options::default() };
    limbsmith_synth::compact::field(&UBig::from_str_radix(crate::P256, 16).unwrap(), &options).unwrap()
}

/// Runs `body`, and then clears the output. It has two words, a bit, a local array and a table.
fn zero_after(layout: &Layout, body: Vec<Op>) -> Kernel {
    let clear = repeat(LIMBS, vec![Op::Store { to: OUT, index: Index::counter(0), value: ZERO }]);
    Kernel {
        name: "zero".into(),
        word: layout.word,
        params: Operation::Zero.params(layout),
        locals: vec![Local { name: "scratch".into(), len: LIMBS }],
        tables: vec![Table { name: "ones".into(), about: String::new(), words: vec![1; LIMBS] }],
        word_names: vec!["x".into(), "y".into()],
        bit_names: vec!["flag".into()],
        body: body.into_iter().chain([clear]).collect(),
        result: None,
    }
}

fn repeat(count: usize, body: Vec<Op>) -> Op {
    Op::Repeat { count, body }
}

fn define(word: usize, a: Operand) -> Op {
    Op::Not { dst: Word(word), a }
}

/// A call of a helper that has `body`, and a parameter of `len` words for each access.
fn call(layout: &Layout, accesses: &[Access], len: usize, body: Vec<Op>, args: &[Buffer]) -> Op {
    let param = |(n, &access)| Param { name: format!("p{n}"), kind: ParamKind::Words { len, access } };
    let params = accesses.iter().enumerate().map(param).collect();
    let callee = Kernel { name: "helper".into(), params, body, ..zero_after(layout, vec![]) };
    Op::Call { callee: Arc::new(callee), args: args.to_vec() }
}

#[test]
fn what_a_printer_would_read_differently_is_refused() {
    let layout = &plan().layout;
    let (x, local, table) = (Operand::Word(Word(0)), Buffer::Local(0), Buffer::Table(0));
    let declare = || Op::Declare { dst: Word(0).into(), value: ZERO };
    let assign = || Op::Assign { dst: Word(0).into(), value: ZERO };
    let store = |to, index| Op::Store { to, index, value: ZERO };
    let call = |accesses: &[Access], len, args: &[Buffer]| call(layout, accesses, len, vec![], args);
    let nested = |depth| (0..depth).fold(store(OUT, 0.into()), |op, _| repeat(1, vec![op]));
    let verdict = |kernel: Kernel| {
        let certificates = crate::search(layout, Operation::Zero, &kernel).unwrap_or_default();
        check(layout, Operation::Zero, kernel, &certificates).map(drop).map_err(|cause| cause.to_string())
    };
    let sound = vec![declare(), repeat(2, vec![assign(), define(1, x)]), nested(3)];
    assert_eq!(verdict(zero_after(layout, sound)), Ok(()));
    let sound = vec![call(&[Access::Out, Access::In, Access::In], LIMBS, &[local, table, table])];
    assert_eq!(verdict(zero_after(layout, sound)), Ok(()));

    let in_helper = self::call(layout, &[Access::In], LIMBS, vec![store(OUT, 0.into())], &[local]);
    for (body, fault) in [
        (vec![define(0, ZERO), define(0, ZERO)], "two steps define"),
        (vec![define(0, ZERO), repeat(2, vec![define(0, x)])], "two steps define"),
        (vec![repeat(2, vec![define(0, ZERO)]), define(1, x)], "outside its scope"),
        (vec![repeat(2, vec![define(1, x), define(0, ZERO)])], "outside its scope"),
        (vec![repeat(2, vec![declare()]), assign()], "outside its scope"),
        (vec![define(0, ZERO), assign()], "without being declared"),
        (vec![define(2, ZERO)], "does not exist"),
        (vec![store(Buffer::Local(1), 0.into())], "does not exist"),
        (vec![repeat(2, vec![store(OUT, Index::counter(1))])], "not open"),
        (vec![repeat(0, vec![])], "no rounds"),
        (vec![nested(4)], "too deep"),
        (vec![store(table, 0.into())], "against its type"),
        (vec![in_helper], "against its type"),
        (vec![call(&[Access::Out], LIMBS - 1, &[local])], "not passed"),
        (vec![call(&[Access::Out], LIMBS, &[table])], "not passed"),
        (vec![call(&[Access::Out], LIMBS, &[local, OUT])], "not passed"),
        (vec![call(&[Access::Out, Access::In], LIMBS, &[local, local])], "not passed"),
    ] {
        let verdict = verdict(zero_after(layout, body));
        assert!(verdict.as_ref().is_err_and(|cause| cause.contains(fault)), "{fault}: {verdict:?}");
    }
    let twins = Kernel { bit_names: vec!["ones".into()], ..zero_after(layout, vec![]) };
    assert!(verdict(twins).unwrap_err().contains("share a name"));
}

#[test]
fn lean_rejects_what_has_no_meaning() {
    let layout = &plan().layout;
    let lifts = |body| problems(layout, Operation::Zero, &zero_after(layout, body)).is_ok();
    let load = |from, index| Op::Load { dst: Word(0), from, index };
    let to_bit = |value| Op::Declare { dst: Bit(0).into(), value };
    let (i, table) = (Index::counter(0), Buffer::Table(0));
    assert!(lifts(vec![repeat(LIMBS, vec![load(table, i.down_from(LIMBS - 1))]), to_bit(Operand::Const(1))]));
    for body in [
        vec![repeat(LIMBS + 1, vec![load(table, i)])],
        vec![repeat(LIMBS, vec![load(table, i.down_from(LIMBS - 2))])],
        vec![repeat(LIMBS + 1, vec![Op::Store { to: OUT, index: i, value: ZERO }])],
        vec![load(table, i)],
        vec![Op::Store { to: table, index: 0.into(), value: ZERO }],
        vec![to_bit(Operand::Const(2))],
        vec![define(0, ZERO), to_bit(Operand::Word(Word(0)))],
    ] {
        assert!(!lifts(body.clone()), "{body:?}");
    }
}

#[test]
fn a_helper_keeps_nothing_from_one_round_to_the_next() {
    let layout = &plan().layout;
    let scratch = Buffer::Local(0);
    let keep = Op::Store { to: scratch, index: 0.into(), value: ZERO };
    let load = Op::Load { dst: Word(0), from: scratch, index: 0.into() };
    let pass_on = Op::Store { to: OUT, index: 0.into(), value: Operand::Word(Word(0)) };
    let is_proved = |steps: Vec<Op>| {
        let mut kernel = zero_after(layout, vec![]);
        kernel.body.push(repeat(2, vec![call(layout, &[Access::Out], LIMBS, steps, &[OUT])]));
        crate::search(layout, Operation::Zero, &kernel).is_some()
    };
    assert!(is_proved(vec![keep.clone(), load.clone(), pass_on.clone()]));
    assert!(!is_proved(vec![load, pass_on, keep]));
}

#[test]
fn a_loop_that_ends_early_or_forgets_its_carry_is_not_proved() {
    let Plan { layout, functions, .. } = plan();
    for operation in [Operation::Add, Operation::Sub] {
        let kernel = &functions.iter().find(|function| function.operation == operation).unwrap().portable;
        let certificates = crate::search(&layout, operation, kernel).unwrap();
        for ends_early in [true, false] {
            let mut wrong = kernel.clone();
            let first = wrong.body.iter_mut().find(|op| matches!(op, Op::Repeat { .. }));
            let Some(Op::Repeat { count, body }) = first else { panic!("there is no loop") };
            if ends_early {
                *count -= 1;
            } else {
                body.retain(|op| !matches!(op, Op::Assign { .. }));
            }
            assert!(crate::search(&layout, operation, &wrong).is_none());
            assert!(check(&layout, operation, wrong, &certificates).is_err());
        }
    }
}
