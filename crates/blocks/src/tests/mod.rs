//! Compares what the compilers write with an interpreter, and checks what the builder promises.

mod interpret;
mod native;
mod random;

use iced_x86::{Decoder, DecoderOptions, Instruction, Mnemonic, OpKind};
use limbsmith_ir::crypto::Code;
use limbsmith_ir::{interpret as portable, lanes};

use self::interpret::{bytes, words};
use crate::program::{Program, Step, Storage};
use crate::{Access, Builder, ByteOrder, Target, Type, Value};

fn random_params(program: &Program, seed: u64) -> Vec<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let params = program.buffers.iter().filter(|buffer| matches!(buffer.storage, Storage::Param { .. }));
    params.map(|buffer| (0..buffer.bytes).map(|_| random.u8(..)).collect()).collect()
}

fn run(code: &Code, params: &[Vec<u8>]) -> Vec<Vec<u8>> {
    match code {
        Code::Machine(image) => native::call(image, params),
        Code::Portable(kernel) => {
            let mut arguments = Vec::from_iter(params.iter().cloned().map(portable::Argument::Bytes));
            portable::run(kernel, &mut arguments);
            let content = |argument| match argument {
                portable::Argument::Bytes(bytes) => bytes,
                _ => unreachable!(),
            };
            arguments.into_iter().map(content).collect()
        }
        Code::Neon(kernel) => {
            let mut arguments = Vec::from_iter(params.iter().map(|it| lanes::Argument::Buffer(words(it, 8))));
            kernel.run(&mut arguments);
            let content = |argument| match argument {
                lanes::Argument::Buffer(words) => bytes(&words, 8),
                lanes::Argument::Bits(_) => unreachable!(),
            };
            arguments.into_iter().map(content).collect()
        }
    }
}

fn check_random_programs(target: Target) {
    let count = if std::env::var_os("LIMBSMITH_FULL").is_some() { 300 } else { 20 };
    if !native::runs(target) {
        eprintln!("skipped: this processor cannot run {} code, so it is only compiled", target.name());
    }
    for seed in 0..count {
        let program = random::program(target, seed).finish();
        let (code, params) = (crate::compile(&program), random_params(&program, seed));
        if native::runs(target) {
            assert!(run(&code, &params) == interpret::run(&program, &params), "seed {seed}");
        }
    }
}

#[test]
fn random_portable_programs_do_what_they_say() {
    check_random_programs(Target::Portable);
}

#[test]
fn random_sse_programs_do_what_they_say() {
    check_random_programs(Target::Sse);
}

#[test]
fn random_avx2_programs_do_what_they_say() {
    check_random_programs(Target::Avx2);
}

#[test]
fn random_avx512_programs_do_what_they_say() {
    check_random_programs(Target::Avx512);
}

#[test]
fn random_neon_programs_do_what_they_say() {
    check_random_programs(Target::Neon);
}

#[test]
fn transposes_at_every_width() {
    for (bits, lanes) in [(32, 1), (32, 4), (32, 8), (32, 16), (64, 1), (64, 2), (64, 4), (64, 8)] {
        let (b, ty) = (Builder::new("transpose", Target::Avx512), Type::new(bits, lanes));
        let (count, size) = (20, ty.lane_bytes());
        let input = b.words("input", bits, lanes * count, Access::In);
        let output = b.words("output", bits, lanes * (count + lanes), Access::Out);
        let rows = Vec::from_iter((0..lanes).map(|row| input.at(row * count * size)));
        let mut columns = b.load_transposed(ByteOrder::Little, ty, &rows, count);
        columns.extend(b.transpose(&Vec::from_iter(rows.iter().map(|&row| b.load(ty, row)))));
        columns.iter().enumerate().for_each(|(i, &column)| b.store(output.at(i * ty.bytes()), column));

        let program = b.finish();
        let params = random_params(&program, 0);
        let (input, output) = (words(&params[0], size), words(&interpret::run(&program, &params)[1], size));
        let expected = (0..output.len()).map(|i| input[i % lanes * count + i / lanes % count]);
        assert_eq!(output, Vec::from_iter(expected), "{ty:?}");
    }
}

/// The instructions of the last loop.
fn loop_body(b: Builder) -> Vec<Instruction> {
    let Code::Machine(image) = b.compile() else { panic!("it is for x86-64") };
    let all = Vec::from_iter(Decoder::new(64, &image.bytes[..image.code_len], DecoderOptions::NONE));
    let jump = *all.iter().rfind(|it| it.is_jcc_short_or_near()).unwrap();
    all.into_iter().filter(|it| (jump.near_branch_target()..jump.ip()).contains(&it.ip())).collect()
}

#[test]
fn a_loop_that_fits_has_no_moves_and_no_spills() {
    for (target, ty, count) in [(Target::Avx2, Type::scalar(64), 11), (Target::Avx2, Type::new(32, 8), 14)] {
        let b = Builder::new("mix", target);
        let state = b.bytes("state", count * ty.bytes(), Access::InOut);
        let initial = Vec::from_iter((0..count).map(|i| b.load(ty, state.at(i * ty.bytes()))));
        let mixed = b.repeat(10, initial, |_, mut x| {
            for i in (0..3 * count).map(|i| i % count) {
                x[i] = b.add(b.rotr(x[(i + 1) % count], 7), b.rotr(x[i], 3));
            }
            x
        });
        mixed.iter().enumerate().for_each(|(i, &x)| b.store(state.at(i * ty.bytes()), x));
        for instruction in loop_body(b) {
            assert!(
                !matches!(instruction.mnemonic(), Mnemonic::Mov | Mnemonic::Vmovdqa),
                "{ty:?}: {instruction}"
            );
            assert!(instruction.op_kinds().all(|kind| kind != OpKind::Memory), "{ty:?}: {instruction}");
        }
    }
}

#[test]
fn streams_take_turns_but_wait_for_what_they_need() {
    let (b, ty) = (Builder::new("streams", Target::Sse), Type::scalar(32));
    let data = b.bytes("data", 64, Access::InOut);
    let x = b.hold(b.splat(ty, 1));
    let stores = |offsets: &[usize], x: Value| offsets.iter().for_each(|&offset| b.store(data.at(offset), x));
    b.interleave(|| stores(&[0, 4, 8, 12], x), || stores(&[32, 36], x));
    b.interleave(|| stores(&[16, 20, 24], x), || stores(&[40], b.load(ty, data.at(24))));
    let program = b.finish();
    let order = program.body.iter().filter_map(Step::touch).map(|touch| touch.address.offset.offset);
    assert_eq!(Vec::from_iter(order), [0, 32, 4, 8, 36, 12, 16, 20, 24, 24, 40]);
}

#[test]
#[should_panic(expected = "are not within `data`")]
fn refuses_an_address_that_a_later_round_takes_out_of_its_buffer() {
    let b = Builder::new("overrun", Target::Sse);
    let data = b.bytes("data", 63, Access::In);
    b.repeat(4, [b.splat(Type::new(32, 4), 0)], |i, [sum]| [b.add(sum, b.load(sum.ty(), data.at(i * 16)))]);
}

#[test]
#[should_panic(expected = "used after the loop")]
fn refuses_a_value_that_escapes_its_loop() {
    let b = Builder::new("escape", Target::Portable);
    let mut escaped = b.splat(Type::scalar(32), 1);
    b.repeat(2, [escaped], |_, [x]| {
        escaped = b.not(x);
        [escaped]
    });
    b.not(escaped);
}
