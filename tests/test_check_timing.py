"""`check --constant-time` at full size: whole algorithms of s2n-bignum, and a million instructions."""

import json
import resource

import pytest

from corpus.assembly import s2n_object
from support import FULL, LIMBSMITH, needs_x86_64, run

pytestmark = [needs_x86_64, pytest.mark.skipif(not FULL, reason="these run in make test-full")]

CHECKSUM = """
#include <stddef.h>
#include <stdint.h>
void running_sums(uint64_t *out, const uint64_t *in, size_t count) {
    for (uint64_t sum = 0; count--; *out++ = sum) sum = sum * 31 + *in++;
}
"""


def instructions(file, symbol, arguments, **options):
    """How many a function runs, which must be proved to run in constant time."""
    command = [LIMBSMITH, "check", file, "--symbol", symbol, "--constant-time", "--args", arguments, "--json"]
    return json.loads(run(*command, **options))["instructions"]


@pytest.mark.parametrize(
    ("curve", "symbol", "arguments"),
    [
        ("curve25519", "curve25519_x25519", "out:32,in:32,in:32"),
        ("curve25519", "curve25519_x25519_alt", "out:32,in:32,in:32"),
        ("curve25519", "curve25519_x25519base", "out:32,in:32"),
        ("p256", "bignum_inv_p256", "out:32,in:32"),
        ("p256", "bignum_montinv_p256", "out:32,in:32"),
    ],
)
def test_s2n_bignum_runs_in_constant_time(curve, symbol, arguments):
    assert instructions(s2n_object(curve, symbol), symbol, arguments) > 10_000


def test_a_million_instructions_fit_in_two_gigabytes(tmp_path):
    (tmp_path / "sums.c").write_text(CHECKSUM)
    run("gcc", "-O2", "-c", tmp_path / "sums.c", "-o", tmp_path / "sums.o")

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))

    count = instructions(
        tmp_path / "sums.o", "running_sums", "out:1600000,in:1600000,200000", preexec_fn=limit
    )
    assert count > 1_000_000
