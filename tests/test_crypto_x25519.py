"""X25519 and X448 in the release build: constant time, and the C functions."""

import ctypes
import random
import shutil

import pytest

from crypto_support import compile_c, library
from support import LIMBSMITH, TESTS, attempt, needs_x86_64, run, symbols

pytestmark = needs_x86_64

MEMCHECK = ["valgrind", "--error-exitcode=99", f"--suppressions={TESTS / 'c/crypto_verdict.supp'}"]
ERROR_ARGUMENT = -6


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    flags = ["-Wl,--gc-sections,--strip-debug", "-lpthread", "-ldl"]
    return compile_c("c/crypto_x25519.c", tmp_path_factory.mktemp("x25519"), library("a"), *flags)


@pytest.mark.parametrize(
    ("primitive", "fast", "plain"),
    [("curve25519", "adx", "portable"), ("curve448", "adx", "portable"), ("x25519_many", "avx2", "serial")],
)
def test_no_leak_under_valgrind(program, primitive, fast, plain):
    """Valgrind cannot run the path `ifma`."""
    _, total = run(program, primitive, plain).split()
    for path in [plain, fast]:
        if run(program, primitive, path) == "absent\n":
            pytest.skip(f"this processor cannot run {primitive} on {path}")
        done = attempt(*MEMCHECK, program, primitive, path)
        assert done.returncode == 0, done.stderr[:6000]
        assert done.stdout.split() == [path, total]


def test_the_compiled_ladder_is_proved_constant_time(program, tmp_path):
    """With its decoding, inversion and encoding. A plain loop stands for the `memset` of its scratch."""
    archive, stand_in = tmp_path / "library.a", tmp_path / "memset.o"
    shutil.copy(library("a"), archive)
    run("gcc", "-c", "-O1", "-fno-builtin", TESTS / "c/plain_memset.c", "-o", stand_in)
    run("ar", "r", archive, stand_in)
    # Both of Rust's manglings give each part of a name after its length.
    (symbol,) = [name for name in symbols(program) if "6x255193adx8function" in name]
    run(LIMBSMITH, "check", archive, "--symbol", symbol, "--constant-time", "--args", "out:32,in:32,in:32")


@pytest.mark.parametrize(("name", "size"), [("x25519", 32), ("x448", 56)])
def test_two_parties_agree_in_c(name, size):
    """That is limbsmith_x25519_generate and limbsmith_x448_generate, with outputs on top of inputs."""
    shared = ctypes.CDLL(library("so"))
    agree, public_key, generate = [
        getattr(shared, f"limbsmith_{name}{end}") for end in ["", "_public_key", "_generate"]
    ]
    alice, bob, from_alice, from_bob = [ctypes.create_string_buffer(size) for _ in range(4)]
    assert (generate(alice), generate(bob), generate(None)) == (0, 0, ERROR_ARGUMENT)
    assert alice.raw != bob.raw
    public_key(from_alice, alice)
    public_key(from_bob, bob)
    assert (agree(alice, alice, from_bob), agree(from_alice, bob, from_alice)) == (0, 0)
    assert alice.raw == from_alice.raw
    assert agree(bob, bob, None) == ERROR_ARGUMENT


def test_many_give_what_each_does_in_c():
    shared, rng, count = ctypes.CDLL(library("so")), random.Random(25519), 19
    shared.limbsmith_x25519_many.argtypes = [ctypes.c_char_p] * 3 + [ctypes.c_size_t]
    scalars = [rng.randbytes(32) for _ in range(count)]
    points = [bytes(32) if index == 9 else rng.randbytes(32) for index in range(count)]
    each = [ctypes.create_string_buffer(32) for _ in range(count)]
    (failure,) = set(map(shared.limbsmith_x25519, each, scalars, points)) - {0}
    out = ctypes.create_string_buffer(b"\xff" * 32 * count, 32 * count)
    assert shared.limbsmith_x25519_many(out, b"".join(scalars), b"".join(points), count) == failure
    assert out.raw == b"".join(one.raw for one in each)
    assert shared.limbsmith_x25519_many(None, None, None, 0) == 0
    assert shared.limbsmith_x25519_many(out, out, b"".join(points), count) == ERROR_ARGUMENT
