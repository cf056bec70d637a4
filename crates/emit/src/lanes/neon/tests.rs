//! The printed intrinsics of the bitwise steps, under QEMU, against what the steps mean.

use std::process::Command;

use limbsmith_ir::lanes::{Argument, Param, ParamKind};

use super::*;

/// Writes the buffer to standard output after `f`, with no C library.
const DRIVER: &str = r#"
static void call(long number, long first, void *second, long third) {
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = first, x2 __asm__("x2") = third;
    register void *x1 __asm__("x1") = second;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
}
void _start(void) { f(buffer); call(64, 1, buffer, sizeof buffer); call(93, 0, 0, 0); }
"#;

/// It reads two vectors at the start of its buffer, and stores the result of each further step after them.
fn kernel(random: &mut fastrand::Rng) -> LaneKernel {
    let place = |index: usize| Place { param: 0, offsets: vec![16 * index], bytes: 16 };
    let (a, b) = (Vector(0), Vector(1));
    let mut steps = vec![Op::Load(place(0)), Op::Load(place(1))];
    steps.extend([Op::ConstBlock([random.u64(..), random.u64(..)]), Op::Binary(Binary::Or, a, b)]);
    for size in [Size::Bits32, Size::Bits64] {
        steps.extend([1, 7, size.bits() - 1].map(|count| Op::Rotate { size, a, count }));
    }
    steps.extend((0..8).map(|pick| Op::Shuffle { a, b, picks: [pick; 4] }));
    for n in 0..=16 {
        let any: [u8; 16] = std::array::from_fn(|_| random.u8(..=32));
        let patterns: [&dyn Fn(u8) -> u8; 5] =
            [&|i| i ^ n, &|i| i + n, &|i| (i + n) % 16, &|i| i.checked_sub(n).unwrap_or(32), &|i| {
                any[usize::from(i)]
            }];
        steps.extend(patterns.map(|pick| Op::ShuffleBytes {
            a,
            b,
            picks: std::array::from_fn(|i| pick(i as u8)),
        }));
    }
    steps.extend((2..steps.len()).map(|step| Op::Store(place(step), Vector(step))));
    let params = vec![Param { name: "p".to_owned(), kind: ParamKind::Out, stride: 0 }];
    LaneKernel { name: "f".to_owned(), params, vector_bytes: 16, rounds: 1, steps, comments: Vec::new() }
}

#[test]
fn rotations_and_shuffles_do_what_they_mean() {
    if ["clang", "ld.lld", "qemu-aarch64"]
        .iter()
        .any(|tool| Command::new(tool).arg("--version").output().is_err())
    {
        return eprintln!("skipped: it needs Clang, LLD and qemu-aarch64");
    }
    let mut random = fastrand::Rng::with_seed(1);
    let kernel = kernel(&mut random);
    let words = Vec::from_iter((0..2 * kernel.steps.len()).map(|_| random.u64(..)));
    let steps = body(&kernel, &["p".to_owned()], Scope::new(["p"]), &C, "").unwrap();
    let buffer = String::from_iter(words.iter().map(|word| format!("{word:#x},")));
    let source = format!(
        "#include <arm_neon.h>\nuint64_t buffer[] = {{{buffer}}};\nvoid f(uint64_t *p) {{{steps}}}{DRIVER}"
    );

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("f.c"), source).unwrap();
    let run = |line: &str| {
        let mut words = line.split(' ');
        let output = Command::new(words.next().unwrap()).args(words).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    run("clang --target=aarch64-linux-gnu -O1 -ffreestanding -nostdlib -static -fuse-ld=lld f.c");
    let printed =
        run("qemu-aarch64 a.out").as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect();
    let mut expected = [Argument::Buffer(words)];
    kernel.run(&mut expected);
    assert_eq!([Argument::Buffer(printed)], expected);
}
