"""Big numbers through the C interface: beside Python's integers, and under Valgrind."""

import ctypes
import math

import pytest

from crypto_support import compile_c, library
from support import TESTS, needs_x86_64, run

TOO_LONG, ARGUMENT, EVEN_MODULUS = -3, -6, -10


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    flags = ["-Wl,--gc-sections,--strip-debug", "-lpthread", "-ldl"]
    return compile_c("c/crypto_big.c", tmp_path_factory.mktemp("big"), library("a"), *flags)


@needs_x86_64
@pytest.mark.parametrize("path", ["ifma", "adx", "portable"])
def test_results_are_right_and_do_not_leak(program, path):
    native = run(program, path)
    if native == "absent\n":
        pytest.skip(f"this processor cannot run the path {path}")
    lines = [line.split() for line in native.splitlines()]
    assert [ran for ran, *_ in lines] == [path] * 6
    for _, *numbers in lines:
        a, b, n, *results = (int(number, 16) for number in numbers)
        limit = 16 ** len(numbers[0])
        expected = [(a + b) % limit, a + b >= limit, (a - b) % limit, a < b, a * b % n]
        expected += [(a + b) % n, (a - b) % n, a * b % n, pow(a, -1, n) if math.gcd(a, n) == 1 else 0]
        expected += [pow(a, 65537, n)] + ([pow(a, b, n)] if limit < 2**4096 else [])
        assert results == expected
    # Valgrind cannot run AVX-512.
    if path != "ifma":
        excused = f"--suppressions={TESTS / 'c/crypto_verdict.supp'}"
        assert run("valgrind", "--error-exitcode=99", excused, program, path) == native


def test_a_bad_modulus_is_an_error_and_the_output_may_be_an_input():
    modexp = ctypes.CDLL(library("so")).limbsmith_modexp
    modexp.argtypes = [ctypes.c_char_p] * 4 + [ctypes.c_size_t]
    out, ones = ctypes.create_string_buffer(b"\0\7", 2049), b"\1" * 2049
    assert modexp(out, ones, ones, b"\1\2", 2) == EVEN_MODULUS
    assert modexp(out, ones, ones, b"\0\0", 2) == EVEN_MODULUS
    assert modexp(None, None, None, None, 0) == EVEN_MODULUS
    assert modexp(out, ones, ones, ones, 2049) == TOO_LONG
    assert modexp(out, None, ones, ones, 2) == ARGUMENT
    assert modexp(out, out, out, b"\0\x0b", 2) == 0
    assert out.raw[:3] == bytes([0, 7**7 % 11, 0])
