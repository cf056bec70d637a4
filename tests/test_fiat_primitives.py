"""What no theorem covers in `limbsmith fiat`: its word primitives, and what compilers make of its masks."""

import itertools
import re
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from fiat.check import check
from fiat.command import Command
from fiat.drivers import running
from fiat.interpreter import Interpreter
from fiat.invocations import PRIMES, SHIPPED_FLAGS, U, W
from support import COMPILERS, IS_X86_64, STRICT, run, sample

# A primitive's name, its inputs, and its outputs.
Case = tuple[str, tuple[int, ...], tuple[int, ...]]

# A field of each strategy, and the primitives that fiat-crypto defines for it.
FIELDS = {
    "montgomery 32": (f"{W} a 32 '2^61 - 1' mul", "addcarryx_u32 subborrowx_u32 mulx_u32 cmovznz_u32"),
    "montgomery 64": (f"{W} a 64 '2^61 - 1' mul", "addcarryx_u64 subborrowx_u64 mulx_u64 cmovznz_u64"),
    "unsaturated 32": (f"{U} a 32 5 '2^130 - 5' to_bytes", "addcarryx_u26 subborrowx_u26 cmovznz_u32"),
    "unsaturated 64": (
        f"{U} a 64 3 '2^130 - 5' to_bytes",
        "addcarryx_u44 subborrowx_u44 addcarryx_u43 subborrowx_u43 cmovznz_u64",
    ),
}


def cases(name: str) -> list[Case]:
    kind, width = name.split("_u")
    radix = 2 ** int(width)
    edges = [0, 1, radix // 2, radix // 3, radix - 1]
    if kind == "mulx":
        return [(name, (a, b), divmod(a * b, radix)[::-1]) for a, b in itertools.product(edges, edges)]
    results: dict[str, Callable[[int, int, int], tuple[int, ...]]] = {
        "addcarryx": lambda bit, a, b: divmod(a + b + bit, radix)[::-1],
        "subborrowx": lambda bit, a, b: ((a - b - bit) % radix, int(a < b + bit)),
        "cmovznz": lambda bit, a, b: (b if bit else a,),
    }
    return [(name, inputs, results[kind](*inputs)) for inputs in itertools.product([0, 1], edges, edges)]


def spell(found: list[Case], template: str, number: str, word: str, bit: str) -> str:
    """`template` for each case. Its outputs are `x` and `y`, and `@ ... @` is left out if there is no `y`."""
    return "".join(
        re.sub("@(.*?)@", r"\1" if len(outputs) == 2 else "", template).format(
            name=f"fiat_a_{name}",
            inputs=", ".join(
                str(value) if len(inputs) - index == 3 else number.format(value)
                for index, value in enumerate(inputs)
            ),
            word=word,
            second=word if "mulx" in name else bit,
            x=number.format(outputs[0]),
            y=number.format(outputs[-1]),
        )
        + "\n"
        for name, inputs, outputs in found
    )


def in_c(text: str, found: list[Case], bits: int, folder: Path) -> None:
    template = "{{ {word} x; @{second} y;@ {name}(&x, @&y,@ {inputs}); assert(x == {x} @&& y == {y}@); }}"
    body = spell(found, template, "{:#x}", f"uint{bits}_t", "fiat_a_uint1")
    (folder / "a.c").write_text(f"{text}#include <assert.h>\nint main(void) {{\n{body}}}\n")
    run("gcc", "-std=c99", *STRICT, "a.c", cwd=folder)
    run(folder / "a.out")


def in_rust(text: str, found: list[Case], bits: int, folder: Path) -> None:
    template = "let mut x = 9; @let mut y: {second} = 9;@ {name}(&mut x, @&mut y,@ {inputs});"
    body = spell(found, template + "assert!(x == {x} @&& y == {y}@);", "{}", f"u{bits}", "fiat_a_u1")
    (folder / "a.rs").write_text(f"{text}const _: () = {{\n{body}}};\n")
    run("rustc", "--edition=2021", "-Dwarnings", "--crate-type=lib", "--emit=metadata", "a.rs", cwd=folder)


def in_go(text: str, found: list[Case], bits: int, folder: Path) -> None:
    # On whole words, a carry goes through a wrapper of `math/bits`, and a product has no function of its own.
    whole = [case for case in found if case[0].endswith(f"x_u{bits}")]
    wrapped = [
        (name, (*inputs[1:], inputs[0]), outputs) for name, inputs, outputs in whole if "mul" not in name
    ]
    by_pointer = "{{ var x {word}; @var y {second};@ {name}(&x, @&y,@ {inputs});"
    verdict = 'if x != {x} @|| y != {y}@ {{ panic("{name}({inputs})") }} }}'
    types = "{}", f"uint{bits}", "fiat_a_uint1"
    body = spell([case for case in found if case not in whole], by_pointer + verdict, *types)
    body += spell(wrapped, "{{ x, y := {name}({inputs});" + verdict, *types)
    (folder / "a.go").write_text(
        text.replace("package fiat_a", "package main") + f"func main() {{\n{body}}}\n"
    )
    run("go", "run", "a.go", cwd=folder)


def in_java(text: str, found: list[Case], bits: int, folder: Path) -> None:
    template = (
        "{{ var x = new Box<{word}>(null); @var y = new Box<{second}>(null);@ {name}(x, @y,@ {inputs});"
    )
    template += "assert x.get() == {x} @&& y.get() == {y}@; }}"
    types = ("{:#x}L", "Long") if bits == 64 else ("{:#x}", "Integer")
    main = f"public static void main(String[] none) {{\n{spell(found, template, *types, 'Integer')}}}"
    (folder / "A.java").write_text(f"{text.rstrip().removesuffix('}')}{main}}}\n")
    run("java", "-ea", "-XX:TieredStopAtLevel=1", "A.java", cwd=folder)


def in_zig(text: str, found: list[Case], bits: int, folder: Path) -> None:
    template = "{{ var x: {word} = 1; @var y: {second} = 1;@ {name}(&x, @&y,@ {inputs});"
    body = spell(found, template + "if (x != {x} @or y != {y}@) return 1; }}", "{}", f"u{bits}", "u1")
    (folder / "a.zig").write_text(f"{text}export fn main() c_int {{\n{body}return 0; }}\n")
    run(sys.executable, "-m", "ziglang", "build-obj", "-OReleaseSmall", "-fPIC", "-lc", "a.zig", cwd=folder)
    run("gcc", "a.o", cwd=folder)
    run(folder / "a.out")


def in_json(text: str, found: list[Case], command: Command) -> None:
    interpreter = Interpreter(command, text)
    for name, inputs, outputs in found:
        assert interpreter.call(name, [[value] for value in inputs], {}) == [[value] for value in outputs]


RUNNERS = {"C": in_c, "Rust": in_rust, "Go": in_go, "Java": in_java, "Zig": in_zig}


@pytest.mark.parametrize("flags", ["", "--no-wide-int --cmovznz-by-mul"])
@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize("language", sample(["C", "Rust", "JSON"], list(RUNNERS)))
def test_primitives_agree_with_integers(language: str, field: str, flags: str, tmp_path: Path) -> None:
    line, names = FIELDS[field]
    command = Command(f"{line} --lang {language} {flags}")
    text, found = command.generate(tmp_path), [case for name in names.split() for case in cases(name)]
    if language == "JSON":
        in_json(text, found, command)
    else:
        RUNNERS[language](text, found, command.word, tmp_path)


# What a user might supply, for 32-bit words: how the four primitives start, and their bodies in turn.
SUPPLIED = {
    "C": (
        "void fiat_a_{}_u32(uint32_t *x, {}uint32_t a, uint32_t b) {{ {} }}\n",
        ["unsigned char *y, unsigned char c, ", "uint32_t *y, ", "unsigned char c, "],
        "uint64_t t = (uint64_t)a + b + c; *x = t; *y = t >> 32;",
        "uint64_t t = (uint64_t)a - b - c; *x = t; *y = t >> 63;",
        "uint64_t t = (uint64_t)a * b; *x = t; *y = t >> 32;",
        "*x = c ? b : a;",
    ),
    "Rust": (
        "pub const fn fiat_a_{}_u32(x: &mut u32, {}a: u32, b: u32) {{ {} }}\n",
        ["y: &mut u8, c: u8, ", "y: &mut u32, ", "c: u8, "],
        "let t = a as u64 + b as u64 + c as u64; *x = t as u32; *y = (t >> 32) as u8;",
        "let t = a as i64 - b as i64 - c as i64; *x = t as u32; *y = (t < 0) as u8;",
        "let t = a as u64 * b as u64; *x = t as u32; *y = (t >> 32) as u32;",
        "*x = if c == 0 { a } else { b };",
    ),
    "Java": (
        "static void fiat_a_{}_u32(Box<Integer> x, {}int a, int b) {{ long m = 0xffffffffL; {} }}\n",
        ["Box<Integer> y, int c, ", "Box<Integer> y, ", "int c, "],
        "long t = (a & m) + (b & m) + c; x.set((int) t); y.set((int) (t >>> 32));",
        "long t = (a & m) - (b & m) - c; x.set((int) t); y.set((int) (t >>> 63));",
        "long t = (a & m) * (b & m); x.set((int) t); y.set((int) (t >>> 32));",
        "x.set(c == 0 ? a : b);",
    ),
}


@pytest.mark.parametrize(
    ("line", "supplied"),
    [
        (f"{W} a 32 '2^96 - 17'", ["addcarryx", "subborrowx", "mulx", "cmovznz"]),
        (f"{U} a 32 4 '2^96 - 17'", ["cmovznz"]),
        (f"{U} --no-wide-int a 32 4 '2^96 - 17'", ["addcarryx", "mulx", "cmovznz"]),
    ],
)
@pytest.mark.parametrize("language", sample(["C"], list(SUPPLIED)))
def test_supplied_primitives_are_called_and_suffice(
    language: str, line: str, supplied: list[str], tmp_path: Path
) -> None:
    flags = SHIPPED_FLAGS["Java"] if language == "Java" else f"--lang {language}"
    command = Command(f"{line} {flags} --no-primitives")
    text = command.generate(tmp_path)
    assert set(re.findall(r"fiat_a_(\w+)_u\d+\(", text)) == set(supplied)

    start, (carrying, product, choice), *bodies = SUPPLIED[language]
    parts = zip(
        ["addcarryx", "subborrowx", "mulx", "cmovznz"],
        [carrying, carrying, product, choice],
        bodies,
        strict=True,
    )
    own = "".join(start.format(*part) for part in parts)
    whole = {
        "C": f"#include <stdint.h>\n{own}{text}",
        "Rust": text + own,
        "Java": f"{text.rstrip().removesuffix('}')}{own}}}\n",
    }
    with running(command, whole[language], tmp_path) as code:
        check(code, command, 20)


# Each prints its carries and products in a way of its own.
NARROW = {
    "C": "--relax-primitive-carry-to-bitwidth 32",
    "JSON": "--lang JSON --no-select",
    "Rust": "--lang Rust --widen-carry",
    "Go": SHIPPED_FLAGS["Go"] + " --package-name a",
    "Java": SHIPPED_FLAGS["Java"],
    "Zig": SHIPPED_FLAGS["Zig"],
}


@pytest.mark.parametrize("line", [f"{W} a 32 {PRIMES['p192_scalar']}", f"{U} a 32 5 '2^130 - 5'"])
@pytest.mark.parametrize("language", sample(["JSON"], list(NARROW)))
def test_operations_without_wide_integers(language: str, line: str, tmp_path: Path) -> None:
    command = Command(f"{line} {NARROW[language]} --no-wide-int")
    text = command.generate(tmp_path)
    assert not re.search(r"\b(u64|i64|uint64_t|long|\w+ := uint64)\b", text)
    with running(command, text, tmp_path) as code:
        check(code, command, 10)


def branches(path: Path) -> list[str]:
    """The conditional jumps. Straight-line code needs none, but Rust's `Index` checks its public argument."""
    listing = run("objdump", "--disassemble", "--no-show-raw-insn", path)
    assert re.search(r"fiat_a_selectznz\w*>:", listing)
    return [jump for jump in re.findall(r":\s+(j(?!mp)\w+ .*)", listing) if "Index" not in jump]


@pytest.mark.skipif(not IS_X86_64, reason="it reads x86-64 instructions")
@pytest.mark.parametrize("flags", sample([""], ["--no-wide-int", "--cmovznz-by-mul --use-value-barrier"]))
@pytest.mark.parametrize("word", sample([64], [32]))
@pytest.mark.parametrize("line", [f"{W} a @ {PRIMES['p192']}", f"{U} a @ '(auto)' '2^130 - 5'"])
@pytest.mark.parametrize("compiler", [*COMPILERS, "rustc"])
def test_compilers_add_no_branch(compiler: str, line: str, word: int, flags: str, tmp_path: Path) -> None:
    language, source = ("Rust", "a.rs") if compiler == "rustc" else ("C", "a.c")
    command = Command(f"{line.replace('@', str(word))} --lang {language} {flags}")
    (tmp_path / source).write_text(command.generate(tmp_path))
    for level in sample(["3"], ["1", "2", "s"]):
        options = [f"-O{level}", "-c", "-fno-stack-protector"]
        if compiler == "rustc":
            options = [
                f"-Copt-level={level}",
                "-Coverflow-checks",
                "-Clink-dead-code",
                "--crate-type=lib",
                "--emit=obj",
            ]
        run(compiler, *options, source, cwd=tmp_path)
        assert branches(tmp_path / "a.o") == []


@pytest.mark.parametrize("flags", ["", "--no-wide-int"])
@pytest.mark.parametrize(
    "line", [f"{W} a 32 '2^127 - 1' selectznz opp add", f"{U} a 32 5 '2^130 - 5' to_bytes"]
)
def test_clang_adds_no_branch_where_there_is_no_conditional_move(
    line: str, flags: str, tmp_path: Path
) -> None:
    (tmp_path / "a.c").write_text(Command(f"{line} {flags}").generate(tmp_path))
    target = ["--target=thumbv6m-none-eabi", "-ffreestanding"]
    listing = run("clang", "-O2", *target, "-S", "a.c", "-o-", cwd=tmp_path)
    assert "fiat_a_cmovznz_u32:" in listing
    assert re.findall(r"\sb(?:eq|ne|hs|lo|hi|ls|mi|pl|ge|lt|gt|le)\s", listing) == []
