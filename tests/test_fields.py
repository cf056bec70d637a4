"""Generated fields compute what Python's integers do, however they are built."""

from itertools import product
from pathlib import Path

import pytest

import blackbox
from blackbox import Field
from support import FORCE_BASELINE, Generate, named_primes, sample, shaped_primes

# Of kinds that have broken other generators.
TROUBLESOME = [
    "2^511 + 111",
    "2^256 - 2^224 - 2^96 + 2^64 - 1",
    "2^224 - 2^96 + 1",
    "2^64 - 2^32 + 1",
    "2^31 - 1",
    "3329",
]
COMMON = ["curve25519", "p256", "secp256k1", "bls12_381", "curve448", "p521", "poly1305", "bn254"]
# At the edges of a word, and of the limit on size.
EDGES = ["2^64 - 59", "2^64 + 13", "2^63 + 29", "2^128 - 159", "2^128 + 51", "2^1024 - 105", "3^646 + 314"]

# Flags for `gen`, and the compiler.
BUILDS = {
    "default": ([], ["gcc", "-O2"]),
    "portable": (["--target", "portable"], ["gcc", "-O2"]),
    "baseline": ([], ["gcc", "-O1", *FORCE_BASELINE]),
    "clang": ([], ["clang", "-O3"]),
    "no-builtins": (["--target", "portable"], ["gcc", "-O1", "-DFP_NO_BUILTINS"]),
    "no-int128": (["--target", "portable"], ["clang", "-O2", "-DFP_NO_INT128"]),
    "32-bit": (["--word", "32"], ["gcc", "-O1"]),
}

# Every prime gets the default build and half of the others.
USUAL = [
    (prime, build)
    for i, prime in enumerate(TROUBLESOME + COMMON)
    for j, build in enumerate(BUILDS)
    if build == "default" or (i + j) % 2 == 0
]
EVERY = list(product(TROUBLESOME + COMMON + EDGES + named_primes() + shaped_primes(), BUILDS))


@pytest.mark.parametrize(("prime", "build"), sample(USUAL, EVERY))
def test_field_agrees_with_integers(generate: Generate, tmp_path: Path, prime: str, build: str) -> None:
    flags, compiler = BUILDS[build]
    blackbox.check(Field.build(generate(prime, *flags), tmp_path, *compiler))


@pytest.mark.parametrize("representation", ["montgomery", "saturated"])
@pytest.mark.parametrize("prime", sample(["curve25519", "2^127 - 1"], ["secp256k1", "curve448", "gost256b"]))
def test_representation_can_be_chosen(
    generate: Generate, tmp_path: Path, prime: str, representation: str
) -> None:
    generated = generate(prime, "--repr", representation)
    assert generated.report["representation"] == representation
    blackbox.check(Field.build(generated, tmp_path, "gcc", "-O1"))


def test_the_top_bit_of_an_encoding_counts(generate: Generate, tmp_path: Path) -> None:
    field = Field.build(generate("curve25519"), tmp_path, "gcc", "-O1")
    for low, expected in [(0, 19), (9, 28), (2**255 - 20, 18), (2**255 - 1, 37)]:
        assert field.read(field.load(2**255 + low)) == expected


@pytest.mark.parametrize("build", ["default", "no-int128", "32-bit"])
@pytest.mark.parametrize("prime", sample([3, 5, 7, 17, 31], [11, 13, 19, 23, 29, 61, 67, 127, 131, 251]))
def test_tiny_field_on_all_inputs(generate: Generate, tmp_path: Path, prime: int, build: str) -> None:
    flags, compiler = BUILDS[build]
    blackbox.check_exhaustively(Field.build(generate(str(prime), *flags), tmp_path, *compiler))


def test_short_words_need_no_integer_over_64_bits(generate: Generate) -> None:
    generated = generate("2^511 + 111", "--word", "32")
    assert generated.report["word"] == 32
    assert not generated.assembly.exists()
    assert "int128" not in generated.c_file.read_text().lower()


def test_the_comparison_notices_a_lost_carry(generate: Generate, tmp_path: Path) -> None:
    generated = generate("p256", "--target", "portable")
    source = generated.c_file.read_text()
    assert "a + b + carry_in" in source
    (tmp_path / "fp.c").write_text(source.replace("a + b + carry_in", "a + b + (carry_in & (b != ~0ull))"))
    damaged = type(generated)(tmp_path, generated.report)
    field = Field.build(damaged, tmp_path, "gcc", "-O1", "-DFP_NO_BUILTINS", f"-I{generated.folder}")
    with pytest.raises(AssertionError):
        blackbox.check(field)
