"""Compilers add no branch or address that depends on a secret to the portable C."""

import subprocess
from itertools import product
from pathlib import Path

import pytest

from support import COMPILERS, SIZE, TESTS, Generate, Generated, attempt, run, sample

LEAK = 99
LEVELS = ["-O0", "-O1", "-O2", "-O3", "-Os"]
VARIANTS = ["DEFAULT", "NO_BUILTINS", "NO_INT128"]
MORE_PRIMES = [
    "secp256k1",
    "bls12_381",
    "curve448",
    "p521",
    "p384",
    "gost256b",
    "poly1305",
    "3329",
    "mersenne31",
]


def memcheck(generated: Generated, folder: Path, *compiler: str) -> subprocess.CompletedProcess[str]:
    run(*compiler, *generated.inputs, TESTS / "c/taint.c", "-o", folder / "taint")
    return attempt("valgrind", "--quiet", f"--error-exitcode={LEAK}", folder / "taint")


@pytest.mark.parametrize(
    ("level", "variant"),
    sample(
        [*product(LEVELS, ["DEFAULT"]), *product(["-O2"], VARIANTS)],
        list(product(LEVELS, VARIANTS)),
    ),
)
@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("prime", sample(["p256", "curve25519", "goldilocks"], MORE_PRIMES))
def test_no_leak(
    generate: Generate, tmp_path: Path, prime: str, compiler: str, level: str, variant: str
) -> None:
    done = memcheck(generate(prime, "--target", "portable"), tmp_path, compiler, level, f"-DFP_{variant}")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("level", sample(["-O2"], ["-O0", "-O1", "-O3", "-Os"]))
@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("prime", sample(["p256", "curve25519", "goldilocks"], MORE_PRIMES))
def test_no_leak_in_short_words(
    generate: Generate, tmp_path: Path, prime: str, compiler: str, level: str
) -> None:
    done = memcheck(generate(prime, "--word", "32"), tmp_path, compiler, level)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("word", ["32", "64"])
@pytest.mark.parametrize("level", sample(["-O2"], ["-O0", "-O1", "-O3", "-Os"]))
@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("prime", sample(["curve25519"], ["secp256k1", "curve448", "p521", "poly1305"]))
def test_no_leak_in_unsaturated_limbs(
    generate: Generate, tmp_path: Path, prime: str, compiler: str, level: str, word: str
) -> None:
    generated = generate(prime, "--repr", "unsaturated", "--word", word, "--target", "portable")
    done = memcheck(generated, tmp_path, compiler, level, "-DHAS_LOOSE")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("level", sample(["-Os"], ["-O0", "-O1", "-O2", "-O3"]))
@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(
    "field",
    sample(
        [("p256", "--word", "64"), ("curve25519", "--word", "32", "--repr", "unsaturated")],
        [("p384", "--word", "32"), ("secp256k1", "--repr", "saturated"), ("p521", "--repr", "unsaturated")],
    ),
    ids=" ".join,
)
def test_no_leak_in_loops(
    generate: Generate, tmp_path: Path, field: tuple[str, ...], compiler: str, level: str
) -> None:
    loose = ["-DHAS_LOOSE"] if "unsaturated" in field else []
    done = memcheck(generate(*field, *SIZE), tmp_path, compiler, level, *loose)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("control", "report"), [("BRANCH", "Conditional jump"), ("ADDRESS", "Use of uninit")]
)
def test_a_leak_is_noticed(generate: Generate, tmp_path: Path, control: str, report: str) -> None:
    done = memcheck(generate("p256", "--target", "portable"), tmp_path, "gcc", "-O1", f"-DLEAK_{control}")
    assert done.returncode == LEAK
    assert report in done.stderr
