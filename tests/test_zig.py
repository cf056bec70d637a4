"""Generated Zig: its format, its own tests, and optimised builds against Python's integers and memcheck.

Starting the compiler is costly, so each build holds several fields.
"""

import ctypes
import random
import shutil
import sys
from pathlib import Path

import pytest

from blackbox import ARITHMETIC, Field, boundary_values, check
from support import (
    FULL,
    LIMBSMITH,
    SIZE,
    TESTS,
    Generate,
    Generated,
    attempt,
    named_primes,
    run,
    sample,
    small_fields,
)

ZIG = [sys.executable, "-m", "ziglang"]
LEAK = 99

Case = tuple[str, ...]
USUAL: tuple[Case, ...] = (
    ("3", "--word", "32"),
    ("goldilocks", "--word", "64"),
    ("curve25519", "--word", "64", "--repr", "unsaturated"),
    ("p256", "--word", "64"),
    ("poly1305", "--word", "32", "--repr", "unsaturated"),
    ("2^127 - 1", "--word", "32", "--repr", "saturated"),
    ("p224", "--word", "64", *SIZE),
)
BASIC: Case = ("mlkem", "--word", "32", "--functions", "basic")
NAMED: list[Case] = (
    [(prime, "--word", word) for prime in named_primes() for word in ["32", "64"]] + small_fields()
    if FULL
    else []
)
BATCHES = [USUAL, *(tuple(NAMED[start : start + 8]) for start in range(0, len(NAMED), 8))]


def gather(generate: Generate, batch: tuple[Case, ...], folder: Path) -> dict[str, Generated]:
    """Copies each field to a folder of its own within `folder`. Returns them by that folder's name."""
    fields = {f"field{index}": generate(*case, "--lang", "zig") for index, case in enumerate(batch)}
    for prefix, generated in fields.items():
        shutil.copytree(generated.folder, folder / prefix)
    return fields


class ZigField(Field):
    """One of the fields in a shared library, each of which has its own prefix."""

    def __init__(self, library: Path, generated: Generated, prefix: str) -> None:
        super().__init__(library, generated)
        self.prefix = prefix

    def call(self, name: str, *arguments: object) -> int:
        setattr(self.library, f"fp_{name}", getattr(self.library, f"{self.prefix}_{name}"))
        return super().call(name, *arguments)


def check_outputs_as_inputs(field: Field) -> None:
    """Every operation that has both, with its output at the address of each input in turn."""
    rng = random.Random(field.p)
    values = boundary_values(field.p, rng)
    binary = {name: ARITHMETIC[name] for name in ["add", "sub", "mul"]}
    for x, y in zip(values, rng.sample(values, len(values)), strict=True):
        for name, function in ARITHMETIC.items():
            for out, left, right in [(0, 0, 1), (1, 0, 1), (0, 0, 0)] if name in binary else [(0, 0, 0)]:
                slots = [field.load(x), field.load(y)]
                field.call(name, slots[out], slots[left], slots[right])
                assert field.read(slots[out]) == function(field.p, x, [x, y][right]) % field.p, name
        for condition, out in [(0, 0), (0, 1), (1, 0), (1, 1)]:
            slots = [field.load(x), field.load(y)]
            field.call("select", slots[out], condition, *slots)
            field.call("swap", condition, slots[out], slots[out])
            assert field.read(slots[out]) == (x if condition else y)
        check_encodings_in_place(field, x, y)
        if "carry" in field.operations:
            check_loose_in_place(field, x, y)


def check_encodings_in_place(field: Field, x: int, y: int) -> None:
    for suffix, step in [("", 1), ("_be", -1)]:
        for name, value, length in [("from_bytes", x, 1), ("from_bytes_wide", x * y, 2)]:
            buffer = (ctypes.c_uint64 * (field.limbs + field.length))()
            encoded = value.to_bytes(length * field.length, "little")[::step]
            ctypes.memmove(buffer, encoded, len(encoded))
            field.call(name + suffix, buffer, buffer)
            field.call("to_bytes" + suffix, buffer, buffer)
            assert int.from_bytes(bytes(buffer)[: field.length][::step], "little") == value % field.p, name


def check_loose_in_place(field: Field, x: int, y: int) -> None:
    for maker, made in [("relax", x), ("add_loose", x + y), ("sub_loose", x - y), ("neg_loose", -x)]:
        for user, result in [("carry", made), ("mul_loose", made**2), ("square_loose", made**2)]:
            slot = field.load(x)
            field.call(maker, slot, slot, field.load(y))
            field.call(user, slot, slot, slot)
            assert field.read(slot) == result % field.p, f"{user}({maker})"


def memcheck(header: Generated, prefix: str, library: Path, *flags: str) -> int:
    """The exit status of `taint.c` on the field with this prefix. `header` is the same field in C."""
    names = [entry["operation"] for entry in header.report["functions"]] + header.report["routines"]
    renames = [f"-Dfp_{name}={prefix}_{name}" for name in names]
    program = library.with_name("taint")
    run("gcc", f"-I{header.folder}", *renames, *flags, TESTS / "c/taint.c", library, "-o", program)
    return attempt("valgrind", "--quiet", f"--error-exitcode={LEAK}", program).returncode


@pytest.mark.parametrize(
    ("batch", "mode"),
    sample(
        [((*USUAL, BASIC), "Debug")], [(USUAL, "ReleaseFast"), *((batch, "Debug") for batch in BATCHES[1:])]
    ),
)
def test_format_and_generated_tests(
    generate: Generate, batch: tuple[Case, ...], mode: str, tmp_path: Path
) -> None:
    fields = gather(generate, batch, tmp_path)
    run(*ZIG, "fmt", "--check", "--ast-check", *fields, cwd=tmp_path)
    imports = "".join(f'_ = @import("{prefix}/fp_test.zig");' for prefix in fields)
    (tmp_path / "root.zig").write_text(f"comptime {{ {imports} }}")
    done = attempt(*ZIG, "test", f"-O{mode}", "-fstrip", "root.zig", cwd=tmp_path)
    tests = sum((tmp_path / prefix / "fp_test.zig").read_text().count('\ntest "') for prefix in fields)
    assert (done.returncode, f"All {tests} tests passed" in done.stderr) == (0, True), done.stderr[-4000:]


@pytest.mark.parametrize(
    ("batch", "mode"),
    sample(
        [(USUAL, "ReleaseFast")],
        [(USUAL, "ReleaseSafe"), (USUAL, "ReleaseSmall"), *((batch, "ReleaseFast") for batch in BATCHES)],
    ),
)
def test_optimised_build(generate: Generate, batch: tuple[Case, ...], mode: str, tmp_path: Path) -> None:
    fields = gather(generate, batch, tmp_path)
    shutil.copy(TESTS / "zig/exports.zig", tmp_path)
    exports = "".join(
        f'@import("exports.zig").all(@import("{prefix}/fp.zig"), "{prefix}");' for prefix in fields
    )
    (tmp_path / "root.zig").write_text(f"comptime {{ {exports} }}")
    run(*ZIG, "build-obj", f"-O{mode}", "-fPIC", "-fstrip", "-lc", "-mcpu=baseline", "root.zig", cwd=tmp_path)
    library = tmp_path / "fields.so"
    run("gcc", "-shared", tmp_path / "root.o", "-o", library)

    for case, (prefix, generated) in zip(batch, fields.items(), strict=True):
        field = ZigField(library, generated, prefix)
        check(field, steps=1500)
        check_outputs_as_inputs(field)
        header = generate(*case, "--target", "portable")
        assert header.report["limbs"] == field.limbs
        assert memcheck(header, prefix, library) == 0, f"{case} branches on a secret"
    assert memcheck(header, prefix, library, "-DLEAK_BRANCH") == LEAK


def test_name_of_the_build_script_is_refused(tmp_path: Path) -> None:
    done = attempt(LIMBSMITH, "gen", "251", "--lang", "zig", "--name", "build", "-o", tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "build.zig" in done.stderr
