"""Big numbers through the C interface: beside Python's integers, and under Valgrind."""

import ctypes
import math
import random
from itertools import chain

import pytest

from crypto_keys import CONSTANTS, Refused, call, context, function, on_each_path, room, sized
from crypto_support import compile_c, library
from support import FULL, TESTS, needs_x86_64, run

# Around a word, a block, the lengths with kernels of their own, Karatsuba's method, and the limit.
LENGTHS = [*range(18), 63, 64, 65, 128, 192, 256, 257, 511, 512, 1025, 2041, 2047, 2048]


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
        missing = CONSTANTS["ERROR_NO_INVERSE"] % 256
        expected = [(a + b) % limit, a + b >= limit, (a - b) % limit, a < b, ((a > b) - (a < b)) % 256]
        expected += [a * b % n, (a + b) % n, (a - b) % n, a * b % n, a * a % n]
        expected += [0, pow(a, -1, n), missing] if math.gcd(a, n) == 1 else [missing, 0, missing]
        expected += [pow(a, 65537, n), pow(a, int(numbers[1][:6], 16), n)]
        expected += [pow(a, b, n)] if limit < 2**4096 else []
        assert results == expected
    # Valgrind cannot run AVX-512.
    if path != "ifma":
        excused = f"--suppressions={TESTS / 'c/crypto_verdict.supp'}"
        assert run("valgrind", "--error-exitcode=99", excused, program, path) == native


def value(number):
    return int.from_bytes(bytes(number))


def operand(rng, length):
    return rng.choice([rng.randbytes(length), rng.randbytes(length), b"\xff" * length, bytes(length)])


def refusal(name, *arguments):
    with pytest.raises(Refused) as caught:
        call(name, *arguments)
    return str(caught.value)


class Modulus:
    def __init__(self, n):
        self._as_parameter_, self.length = context("limbsmith_modulus"), len(n)
        call("limbsmith_modulus_init", self, *sized(n))

    def number(self, name, *arguments):
        out = ctypes.create_string_buffer(b"\xee" * self.length, self.length)
        call(f"limbsmith_modulus_{name}", self, *sized(out), *arguments)
        return value(out)

    def residue(self, name, *arguments):
        out = context("limbsmith_residue")
        call(f"limbsmith_modulus_{name}", self, out, *arguments)
        return out


def test_whole_products_and_comparisons():
    rng, order = random.Random(1), ctypes.c_int()
    for _ in on_each_path("big"):
        for a_len in LENGTHS:
            for b_len in LENGTHS:
                a, b, out = operand(rng, a_len), operand(rng, b_len), room(a_len + b_len)
                call("limbsmith_big_mul", out, *sized(a, b))
                assert value(out) == value(a) * value(b)
            a, out = rng.randbytes(a_len), room(2 * a_len)
            out[:a_len] = a
            call("limbsmith_big_mul", out, out, a_len, out, a_len)
            assert value(out) == value(a) ** 2
            for b in [a, rng.randbytes(a_len), a[:-1] + rng.randbytes(min(a_len, 1))]:
                call("limbsmith_big_compare", ctypes.byref(order), a, b, a_len)
                assert order.value == (a > b) - (a < b)


def test_a_prepared_modulus_takes_operands_of_any_length():
    rng = random.Random(2)
    for _ in on_each_path("big"):
        for length in [*LENGTHS[1:], *(range(18, 300) if FULL else [])]:
            # The modulus often starts with zeros, and is sometimes 1.
            n = value(operand(rng, length)) >> rng.choice([0, 1, 8, 70]) | 1
            modulus = Modulus(n.to_bytes(length))
            assert function("limbsmith_modulus_bits")(modulus) == n.bit_length()
            first, second = (operand(rng, rng.choice([length, rng.choice(LENGTHS)])) for _ in range(2))
            a, b = value(first), value(second)
            assert modulus.number("reduce", *sized(first)) == a % n
            if math.gcd(a, n) == 1:
                assert modulus.number("invert", *sized(first)) == pow(a, -1, n)
            else:
                assert (
                    refusal("limbsmith_modulus_invert", modulus, *sized(room(length), first)) == "NO_INVERSE"
                )

            x, y = modulus.residue("enter", *sized(first)), modulus.residue("enter", *sized(second))
            for name, expected in [("add", a + b), ("sub", a - b), ("mul", a * b)]:
                assert modulus.number("leave", modulus.residue(name, x, y)) == expected % n
            call("limbsmith_modulus_sub", modulus, y, modulus.residue("square", x), y)
            assert modulus.number("leave", y) == (a * a - b) % n

            exponent = operand(rng, rng.choice(LENGTHS if length < 18 else [0, 1, 9]))
            powers = {modulus.number(name, *sized(first, exponent)) for name in ["pow", "pow_vartime"]}
            assert powers == {pow(a, value(exponent), n)}


def test_a_missing_inverse_is_an_error_that_leaves_zeros():
    for a in [b"", b"\0", b"\x05", b"\x0f", b"\x21"]:
        out = ctypes.create_string_buffer(b"abc", 3)
        assert refusal("limbsmith_modulus_invert", Modulus(b"\x0f"), *sized(out, a)) == "NO_INVERSE"
        assert out.raw == bytes(3)


def test_bad_numbers_are_errors():
    out, ones, order = room(4098), b"\1" * 2049, ctypes.byref(ctypes.c_int())
    for error, n in [
        ("EVEN_MODULUS", b"\1\2"),
        ("EVEN_MODULUS", b"\0"),
        ("EVEN_MODULUS", b""),
        ("TOO_LONG", ones),
    ]:
        assert refusal("limbsmith_modexp", out, ones, ones, *sized(n)) == error
        modulus = Modulus(b"\7")
        assert refusal("limbsmith_modulus_init", modulus, *sized(n)) == error
        assert not any(modulus._as_parameter_)
    for error, name, *arguments in [
        ("ARGUMENT", "modexp", out, None, ones, ones, 2),
        ("ARGUMENT", "modulus_init", None, ones, 2),
        ("ARGUMENT", "modulus_init", modulus, None, 2),
        ("ARGUMENT", "big_compare", None, ones, ones, 2),
        ("ARGUMENT", "big_compare", order, ones, None, 2),
        ("TOO_LONG", "big_compare", order, ones, ones, 2049),
        ("ARGUMENT", "big_mul", None, ones, 1, ones, 1),
        ("TOO_LONG", "big_mul", out, ones, 2049, ones, 1),
        ("TOO_LONG", "big_mul", out, ones, 1, ones, 2**64 - 1),
    ]:
        assert refusal(f"limbsmith_{name}", *arguments) == error
    assert not any(out.raw)


def test_each_argument_of_a_prepared_modulus_is_checked():
    modulus, ones, out = Modulus(b"\0\1\1"), b"\1" * 2049, room(2)
    x, blank = modulus.residue("enter", ones, 1), context("limbsmith_modulus")
    assert function("limbsmith_modulus_bits")(blank) == function("limbsmith_modulus_bits")(None) == 0
    # For each kind of argument, a right one and the wrong ones.
    prepared = [modulus], {"ARGUMENT": [[None], [blank], [x]]}
    output = [out, 2], {"ARGUMENT": [[None, 2]], "LENGTH": [[out, 1], [None, 0]]}
    number = [ones, 1], {"ARGUMENT": [[None, 1]], "TOO_LONG": [[ones, 2049]]}
    residue = [x], {"ARGUMENT": [[None], [blank], [modulus]]}
    made = context("limbsmith_residue")
    result = [made], {"ARGUMENT": [[None]]}
    for names, kinds in {
        "reduce invert": [prepared, output, number],
        "pow pow_vartime": [prepared, output, number, number],
        "enter": [prepared, result, number],
        "leave": [prepared, output, residue],
        "add sub mul": [prepared, result, residue, residue],
        "square": [prepared, result, residue],
    }.items():
        right = [one for one, _ in kinds]
        for name in [f"limbsmith_modulus_{name}" for name in names.split()]:
            for place, (_, wrong) in enumerate(kinds):
                for error, one in [(error, one) for error, some in wrong.items() for one in some]:
                    call(name, *chain(*right))
                    out.raw = b"ab"
                    assert refusal(name, *chain(*right[:place], one, *right[place + 1 :])) == error, name
                    assert out.raw == b"ab"
                    assert kinds[1] is output or place == 1 or not any(made)


def test_the_output_may_be_an_input():
    out = ctypes.create_string_buffer(b"\0\7", 3)
    call("limbsmith_modexp", out, out, out, b"\0\x0b", 2)
    assert out.raw == bytes([0, 7**7 % 11, 0])
    call("limbsmith_modulus_pow", Modulus(b"\x0d"), out, 3, out, 2, out, 2)
    assert value(out) == 6**6 % 13
