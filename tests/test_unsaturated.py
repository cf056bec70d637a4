"""Fields with unsaturated limbs, from the command line to compiled code."""

import re
from pathlib import Path

import pytest

import blackbox
from blackbox import Field
from support import LIMBSMITH, Generate, attempt, sample, shaped_primes

# Here the distance from a power of two is so large that folding a carry hardly shrinks it.
REFUSED = ["bn254"]
SHAPES = ["2^224 - 2^96 + 1", "2^511 + 111", "2^448 - 2^224 - 1", "secp256k1", "2^205 - 45*2^198 - 1"]


@pytest.mark.parametrize("word", ["64", "32"])
@pytest.mark.parametrize("prime", sample(SHAPES, shaped_primes()))
def test_field_agrees_with_integers(generate: Generate, tmp_path: Path, prime: str, word: str) -> None:
    generated = generate(prime, "--repr", "unsaturated", "--word", word)
    assert generated.report["representation"] == "unsaturated"
    blackbox.check(Field.build(generated, tmp_path, "gcc", "-O1"))


@pytest.mark.parametrize(("word", "limbs"), [(64, 5), (32, 10), (32, 15)])
def test_the_radix_can_be_chosen(generate: Generate, tmp_path: Path, word: int, limbs: int) -> None:
    generated = generate("2^255 - 19", "--word", str(word), "--limbs", str(limbs))
    assert generated.report["limbs"] == limbs
    blackbox.check(Field.build(generated, tmp_path, "gcc", "-O1"))


def refusal(folder: Path, prime: str, *flags: str) -> str:
    """The message of a `gen` that must fail and write nothing."""
    done = attempt(LIMBSMITH, "gen", prime, "--repr", "unsaturated", *flags, "-o", folder)
    assert done.returncode != 0
    assert not list(folder.iterdir())
    return done.stderr


@pytest.mark.parametrize(("prime", "limbs"), [("p256", 8), ("2^521 - 1", 17), ("27*2^19 + 1", 30)])
def test_a_refusal_names_a_count_that_works(
    generate: Generate, tmp_path: Path, prime: str, limbs: int
) -> None:
    named = re.search(r"; (\d+) limbs work", refusal(tmp_path, prime, "--word", "32", "--limbs", str(limbs)))
    assert named
    assert generate(prime, "--word", "32", "--limbs", named[1]).report["limbs"] == int(named[1])


@pytest.mark.parametrize("prime", REFUSED)
def test_a_prime_without_such_a_form_is_refused(tmp_path: Path, prime: str) -> None:
    assert "too far from a power of two" in refusal(tmp_path, prime)
