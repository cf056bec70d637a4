"""The compiled library has no branch or address that depends on a secret, but for the verdict on a tag."""

import re
import signal

import pytest

from crypto_support import outcomes, paths_program, paths_that_ran, primitive_of
from label_table import kernels
from support import FULL, LIMBSMITH, TESTS, attempt, needs_x86_64, run, symbols

pytestmark = needs_x86_64

LEAK = 99
MEMCHECK = ["valgrind", f"--error-exitcode={LEAK}", f"--suppressions={TESTS / 'c/crypto_verdict.supp'}"]
# Valgrind hides these from cpuid, as it cannot run them.
BEYOND_VALGRIND = re.compile("Adx|Sha|Vaes|Vpclmul|Avx512")
# The public-key algorithms have tests of their own.
SYMMETRIC = ("sha", "blake", "chacha", "poly", "aes", "gcm", "ghash")
KERNELS = [kernel for kernel in kernels() if kernel.path != "neon" and kernel.algorithm.startswith(SYMMETRIC)]
UNSEEN = {(primitive_of(k.algorithm), k.path) for k in KERNELS if BEYOND_VALGRIND.search(" ".join(k.needs))}
MACHINE = [kernel for kernel in KERNELS if kernel.label == "machine"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return paths_program(tmp_path_factory.mktemp("paths"))


def symbol_of(kernel, names):
    """Both of Rust's manglings give each part of a name after its length."""
    mangled = "".join(f"{len(part)}{part}" for part in [kernel.algorithm, kernel.path, kernel.name])
    (symbol,) = [name for name in names if mangled in name]
    return symbol


def test_no_leak_under_valgrind(program):
    native, done = run(program), attempt(*MEMCHECK, "--show-error-list=yes", program)
    assert done.returncode == 0, done.stderr[:6000]
    assert "whether-a-tag-was-right-is-public" in done.stderr
    assert "total heap usage: 0 allocs" in done.stderr
    assert paths_that_ran(done.stdout, native) >= paths_that_ran(native, native) - UNSEEN


@pytest.mark.parametrize(
    ("control", "report"), [("branch", "Conditional jump"), ("address", "Use of uninit")]
)
def test_a_leak_is_noticed(program, control, report):
    done = attempt(*MEMCHECK, program, control)
    assert done.returncode == LEAK
    assert report in done.stderr


@pytest.mark.parametrize(
    ("primitive", "path"), sorted({(primitive_of(k.algorithm), k.path) for k in MACHINE})
)
def test_a_forced_path_enters_each_of_its_kernels(program, tmp_path, primitive, path):
    """So the run under Valgrind saw them all. A copy of the program has a trap at the start of one."""
    if outcomes(run(program, primitive, path))[primitive][path] == "absent":
        pytest.skip(f"this processor cannot run {primitive} on {path}")
    names, contents = symbols(program), program.read_bytes()
    size, address, offset = section(program, ".text")
    for kernel in [k for k in MACHINE if (primitive_of(k.algorithm), k.path) == (primitive, path)]:
        start = names[symbol_of(kernel, names)][0] - address
        assert 0 <= start < size
        copy = tmp_path / f"{kernel.algorithm}-{kernel.name}"
        copy.write_bytes(contents[: offset + start] + bytes.fromhex("0f0b") + contents[offset + start + 2 :])
        copy.chmod(0o755)
        assert attempt(copy, primitive, path, cwd=tmp_path).returncode == -signal.SIGILL, copy.name


def section(file, name):
    """Its size, its address, and its offset in the file."""
    (row,) = [line.split() for line in run("objdump", "-h", file).splitlines() if f" {name} " in line]
    return int(row[2], 16), int(row[3], 16), int(row[5], 16)


CHECKED = [k for k in MACHINE if FULL or (primitive_of(k.algorithm), k.path) in UNSEEN]


@pytest.mark.parametrize(("algorithm", "path"), sorted({(k.algorithm, k.path) for k in CHECKED}))
def test_linked_kernels_are_proved_constant_time(program, algorithm, path):
    names = symbols(program)
    for kernel in [k for k in CHECKED if (k.algorithm, k.path) == (algorithm, path)]:
        buffers = re.findall(r"&(mut )?\[u(\d+); (\d+)\]", kernel.parameters)
        sizes = [
            f"{'out' if written else 'in'}:{int(bits) // 8 * int(count)}" for written, bits, count in buffers
        ]
        symbol = symbol_of(kernel, names)
        run(LIMBSMITH, "check", program, "--symbol", symbol, "--constant-time", "--args", ",".join(sizes))
