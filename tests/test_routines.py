"""Inversion, symbols, roots and powers: on all inputs of small fields, and against GMP."""

import ctypes
import ctypes.util
import random
from pathlib import Path

import pytest

import blackbox
from blackbox import Field
from support import LIMBSMITH, SIZE, Generate, run, sample

SMALL_PRIMES = [p for p in range(3, 2**10) if all(p % d for d in range(2, p))]


# The usual ones have from 2 to 256 as the power of two in p - 1.
@pytest.mark.parametrize("word", sample(["64"], ["32"]))
@pytest.mark.parametrize("p", sample([3, 5, 17, 41, 97, 257, 769, 1019], SMALL_PRIMES))
def test_small_field_on_all_inputs(generate: Generate, tmp_path: Path, p: int, word: str) -> None:
    field = Field.build(generate(str(p), "--word", word), tmp_path, "gcc", "-O1")
    rng, z = random.Random(p), blackbox.least_non_square(p)
    for x in range(p):
        blackbox.check_powers(field, x, rng.randrange(256**field.length), x % 11)
        blackbox.check_powers(field, z, x, 0)
        blackbox.check_roots(field, x, rng.randrange(p), z)
        blackbox.check_roots(field, rng.randrange(p), x, z)
        blackbox.check_kronecker(field, x, p)
    blackbox.check_batch(field, list(range(p)))


@pytest.mark.parametrize("word", ["64", "32"])
def test_kronecker_on_all_pairs_of_bytes(generate: Generate, tmp_path: Path, word: str) -> None:
    field = Field.build(generate("251", "--word", word), tmp_path, "gcc", "-O1")
    for pair in range(256**2):
        blackbox.check_kronecker(field, *divmod(pair, 256))


class Gmp:
    """The system's GMP, which its C compiler needs too."""

    def __init__(self) -> None:
        self.library = ctypes.CDLL(ctypes.util.find_library("gmp"))
        self.numbers = [(ctypes.c_uint64 * 2)() for _ in range(2)]
        for number in self.numbers:
            self.library["__gmpz_init"](number)

    def kronecker(self, a: int, b: int) -> int:
        for number, value in zip(self.numbers, (a, b), strict=True):
            assert self.library["__gmpz_set_str"](number, f"{value:x}".encode(), 16) == 0
        # This is also `mpz_kronecker`, which is only a macro.
        return int(self.library["__gmpz_jacobi"](*self.numbers))


@pytest.mark.parametrize(
    "field", sample([("p256",)], [("p521",), ("bls12_381", "--word", "32"), ("p224", *SIZE)]), ids=" ".join
)
def test_symbols_agree_with_gmp(generate: Generate, tmp_path: Path, field: tuple[str, ...]) -> None:
    built, gmp, rng = Field.build(generate(*field), tmp_path, "gcc", "-O2"), Gmp(), random.Random(0)
    bits, seen = 8 * built.length, set()

    def number() -> int:
        """Often short, or with many factors of two, or with a factor that another shares."""
        whole = rng.getrandbits(rng.choice([bits, bits, rng.randrange(bits) + 1]))
        forms = [whole, whole | 1, whole << rng.randrange(bits), whole - whole % 15]
        return rng.choice(forms) % (1 << bits)

    for _ in range(100_000):
        a, b = number(), number()
        symbol = built.call("kronecker", *(n.to_bytes(built.length, "little") for n in (a, b)))
        assert symbol == gmp.kronecker(a, b), f"({a:#x} | {b:#x})"
        assert built.call("legendre", built.load(a)) == gmp.kronecker(a, built.p), f"{a:#x}"
        seen.add((symbol, b % 2))
    assert len(seen) == 6


@pytest.mark.parametrize("prime", ["stark252", "bls12_377"])
def test_roots_of_every_order_of_two(generate: Generate, tmp_path: Path, prime: str) -> None:
    field = Field.build(generate(prime), tmp_path, "gcc", "-O1")
    p, z = field.p, blackbox.least_non_square(field.p)
    x = pow(z, (p - 1) // ((p - 1) & (1 - p)), p)
    while x != 1:
        blackbox.check_roots(field, x, 1, z)
        blackbox.check_roots(field, pow(x, p - 2, p), x, z)
        x = x * x % p


def test_basic_fields_leave_the_routines_out(generate: Generate, tmp_path: Path) -> None:
    generated = generate("p256", "--functions", "basic")
    header = (generated.folder / "fp.h").read_text()
    assert generated.report["routines"] == []
    assert "fp_invert" not in header
    assert " --functions basic\n" in header
    blackbox.check(Field.build(generated, tmp_path, "gcc", "-O1"))


def test_gen_says_what_an_unproved_prime_leaves_open(tmp_path: Path) -> None:
    lines = [run(LIMBSMITH, "gen", prime, "--word", "32", "-o", tmp_path) for prime in ["brainpoolp512", "7"]]
    assert ["6 of those need p to be prime" in text for text in lines] == [True, False]


def test_the_header_says_whether_the_prime_is_proved(generate: Generate) -> None:
    def words(prime: str) -> str:
        return " ".join(
            (generate(prime, "--word", "32").folder / "fp.h").read_text().replace("\n *", " ").split()
        )

    assert generate("p256").report["primality"] == "proved"
    assert "That p is prime is proved" in words("p256")
    assert "if p is prime" not in words("p256")

    assert generate("3^646 + 314", "--word", "32").report["primality"] == "tested"
    resting = "fp_invert, fp_batch_invert, fp_is_square, fp_legendre, fp_sqrt, fp_sqrt_ratio."
    assert f"(Baillie-PSW), not proved. These functions rest on it: {resting}" in words("3^646 + 314")
    assert words("3^646 + 314").count("Label: source, if p is prime") == 6
