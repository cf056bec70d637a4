"""Drives a compiled field through its C interface, and compares it with Python's integers."""

import ctypes
import itertools
import random
from collections.abc import Callable
from pathlib import Path

from support import STRICT, Argument, Generated, run

Buffer = ctypes.Array[ctypes.c_uint64]

# Each takes the prime and two operands. A function of one operand ignores a second pointer.
ARITHMETIC: dict[str, Callable[[int, int, int], int]] = {
    "add": lambda p, a, b: a + b,
    "sub": lambda p, a, b: a - b,
    "mul": lambda p, a, b: a * b,
    "neg": lambda p, a, b: -a,
    "square": lambda p, a, b: a * a,
    "half": lambda p, a, b: a * (p + 1) // 2,
}


class Field:
    """A field named `fp` in a shared library."""

    def __init__(self, library: Path, generated: Generated) -> None:
        self.library = ctypes.CDLL(str(library))
        self.describe(generated)

    def describe(self, generated: Generated) -> None:
        """Takes in what `gen` reported."""
        self.routines: list[str] = generated.report["routines"]
        self.p = generated.prime
        self.limbs: int = generated.report["limbs"]
        self.word: int = generated.report["word"]
        self.operations = {entry["operation"] for entry in generated.report["functions"]}
        self.length = (self.p.bit_length() + 7) // 8

    @classmethod
    def build(cls, generated: Generated, folder: Path, *compiler: Argument) -> "Field":
        library = folder / "fp.so"
        run(*compiler, *STRICT, "-shared", "-fPIC", "-Wl,-z,defs,-z,text", *generated.inputs, "-o", library)
        return cls(library, generated)

    def call(self, name: str, *arguments: object) -> int:
        if name in ("square_n", "batch_invert"):
            *pointers, count = arguments
            assert isinstance(count, int)
            arguments = (*pointers, ctypes.c_size_t(count))
        return int(getattr(self.library, f"fp_{name}")(*arguments))

    def new(self) -> Buffer:
        """An element's worth of rubbish, rounded up to 64 bits."""
        count = (self.limbs * self.word + 63) // 64
        return (ctypes.c_uint64 * count)(*[0xA5A5A5A5A5A5A5A5] * count)

    def load(self, value: int) -> Buffer:
        out = self.new()
        assert self.call("from_bytes", out, value.to_bytes(self.length, "little")) == (value < self.p)
        return out

    def read(self, element: Buffer) -> int:
        out = ctypes.create_string_buffer(self.length + 1)
        self.call("to_bytes", out, element)
        assert out.raw[-1] == 0, "to_bytes wrote past its output"
        return int.from_bytes(out.raw, "little")


def boundary_values(p: int, rng: random.Random) -> list[int]:
    """Values whose limbs sit where carries happen, as they are and in Montgomery's form."""
    bits = p.bit_length()
    values = [0, 1, 2, p - 1, p - 2, p // 2, p // 2 + 1]
    for _ in range(40):
        width = rng.choice([32, 64, 64])
        limbs = [0, 1, 2**width - 1, 2**width - 2, 2 ** (width - 1), rng.getrandbits(width)]
        values.append(sum(rng.choice(limbs) << shift for shift in range(0, bits, width)) % 2**bits)
    factors = {1} | {pow(2, -word * ((bits + word - 1) // word), p) for word in (32, 64)}
    return [value * factor % p for value in values for factor in sorted(factors)]


def check_decoding(field: Field, value: int) -> None:
    """Both byte orders, for an integer of the field's length."""
    assert field.read(field.load(value)) == value % field.p
    element, encoded = field.new(), ctypes.create_string_buffer(field.length)
    assert field.call("from_bytes_be", element, value.to_bytes(field.length, "big")) == (value < field.p)
    field.call("to_bytes_be", encoded, element)
    assert int.from_bytes(encoded.raw, "big") == value % field.p


def check_wide_decoding(field: Field, value: int) -> None:
    little = value.to_bytes(2 * field.length, "little")
    for name, encoded in [("from_bytes_wide", little), ("from_bytes_wide_be", little[::-1])]:
        element = field.new()
        field.call(name, element, encoded)
        assert field.read(element) == value % field.p, f"{name}({value:#x})"


def check_encodings(field: Field, values: list[int], rng: random.Random) -> None:
    limit = 256**field.length
    for value in [*values, field.p, min(field.p + 1, limit - 1), limit // 2, limit - 1]:
        check_decoding(field, value)
    for value in [0, limit**2 - 1, field.p * limit, *(rng.randrange(limit**2) for _ in range(50))]:
        check_wide_decoding(field, value)
    for name, value in [("zero", 0), ("one", 1)]:
        element = field.new()
        field.call(name, element)
        assert field.read(element) == value


def check_chains(field: Field, values: list[int], rng: random.Random, steps: int) -> None:
    """Feeds outputs back as inputs, among three slots so that arguments often alias."""
    held = [rng.choice(values) for _ in range(3)]
    slots = [field.load(value) for value in held]
    for _ in range(steps):
        out, a, b = (rng.randrange(3) for _ in range(3))
        if rng.random() < 0.4:
            held[a] = rng.choice(values)
            slots[a] = field.load(held[a])
        x, y, condition = held[a], held[b], rng.randrange(2)
        assert field.call("equal", slots[a], slots[b]) == (x == y)
        assert field.call("is_zero", slots[a]) == (x == 0)
        name = rng.choice([*ARITHMETIC, "select", "swap"])
        if name == "swap":
            field.call(name, condition, slots[a], slots[b])
            held[a], held[b] = (y, x) if condition else (x, y)
        elif name == "select":
            field.call(name, slots[out], condition, slots[a], slots[b])
            held[out] = x if condition else y
        else:
            field.call(name, slots[out], slots[a], slots[b])
            held[out] = ARITHMETIC[name](field.p, x, y) % field.p
        assert [field.read(slot) for slot in slots] == held, f"{name}({x:#x}, {y:#x})"


def check_loose(field: Field, values: list[int], rng: random.Random) -> None:
    """Each way to make a loose element, followed by each way to use one."""
    for x in values:
        y = rng.choice(values)
        made = {"relax": x, "add_loose": x + y, "sub_loose": x - y, "neg_loose": -x}
        loose = {name: field.new() for name in made}
        for name, element in loose.items():
            field.call(name, element, field.load(x), field.load(y))
        for left, right in itertools.product(made, repeat=2):
            u, v, out = made[left], made[right], field.new()
            for name, result in [("carry", u), ("mul_loose", u * v), ("square_loose", u * u)]:
                field.call(name, out, loose[left], loose[right])
                assert field.read(out) == result % field.p, f"{name}({left}, {right}) of {x:#x}, {y:#x}"


def check_products(field: Field, values: list[int], rng: random.Random) -> None:
    """Small multiples and wide products, in place and not, of elements that need not be reduced."""
    wide_type = ctypes.c_uint64 * (2 * len(field.new()))
    for x in values:
        y, edge = rng.choice(values), rng.choice([0, 1, 2, 2**31, 2**32 - 2, (field.p - 1) % 2**32])
        a, b, out = field.load(-x % field.p), field.load(y), field.new()
        field.call("neg", a, a)
        for k in [2**32 - 1, edge, rng.getrandbits(32)]:
            field.call("mul_small", out, a, ctypes.c_uint32(k))
            assert field.read(out) == k * x % field.p, f"mul_small({x:#x}, {k})"
            field.call("mul_small", out, out, ctypes.c_uint32(k))
            assert field.read(out) == k * k * x % field.p, f"mul_small({k} * {x:#x}, {k})"
        wide = wide_type()
        field.call("mul_wide", wide, a, b)
        field.call("reduce_wide", out, wide)
        assert field.read(out) == x * y % field.p, f"mul_wide({x:#x}, {y:#x})"
        wide = wide_type(*a)
        field.call("mul_wide", wide, wide, wide)
        field.call("reduce_wide", wide, wide)
        assert field.read(wide) == x * x % field.p, f"mul_wide({x:#x}) in place"


def kronecker(a: int, b: int) -> int:
    """By the textbook's algorithm, for integers that are not negative."""
    sign = 1
    if b % 2 == 0 and a % 2 == 0:
        return 0
    while b and b % 2 == 0:
        b, sign = b // 2, -sign if a % 8 in (3, 5) else sign
    while a and b:
        while a % 2 == 0:
            a, sign = a // 2, -sign if b % 8 in (3, 5) else sign
        a, b, sign = b % a, a, -sign if a % 4 == b % 4 == 3 else sign
    return sign if a + b == 1 else 0


def check_roots(field: Field, x: int, y: int, z: int) -> None:
    """The symbol and the root of `x`, and the root of `x / y`. `z` is no square."""
    p, element = field.p, field.load(x)
    symbol = (pow(x, p // 2, p) + 1) % p - 1
    assert field.call("legendre", element) == symbol, f"legendre({x:#x})"
    assert field.call("is_square", element) == (symbol >= 0)
    assert field.call("sqrt", element, element) == (symbol >= 0)
    root = field.read(element)
    assert (root * root % p, root % 2) == (x if symbol >= 0 else 0, 0), f"sqrt({x:#x})"

    is_square, element = pow(x * y, p // 2, p) != p - 1, field.load(y)
    assert field.call("sqrt_ratio", element, field.load(x), element, field.load(z)) == is_square
    root = field.read(element)
    assert root * root * y % p == (x if is_square else z * x) % p if y else root == 0, f"{x:#x} / {y:#x}"


def check_powers(field: Field, x: int, exponent: int, count: int) -> None:
    """The parity, the inverse and two powers of `x`, each in place."""
    assert field.call("is_odd", field.load(x)) == x % 2
    calls: list[tuple[str, list[object], int]] = [
        ("invert", [], field.p - 2),
        ("pow", [exponent.to_bytes(field.length, "little")], exponent),
        ("square_n", [count], 2**count),
    ]
    for name, more, power in calls:
        element = field.load(x)
        field.call(name, element, element, *more)
        assert field.read(element) == pow(x, power, field.p), f"{name}({x:#x}, {power:#x})"


def check_batch(field: Field, values: list[int]) -> None:
    size = field.limbs * field.word // 8
    joined = b"".join(bytes(field.load(value))[:size] for value in values)
    elements, scratch = (ctypes.create_string_buffer(joined + bytes(8), len(joined) + 8) for _ in range(2))
    field.call("batch_invert", elements, scratch, len(values))
    assert elements.raw[-8:] == scratch.raw[-8:] == bytes(8), "batch_invert wrote past its arrays"
    for index, value in enumerate(values):
        inverse = type(field.new()).from_buffer_copy(elements.raw[index * size :])
        assert field.read(inverse) == pow(value, field.p - 2, field.p)


def check_kronecker(field: Field, a: int, b: int) -> None:
    symbol = field.call("kronecker", *(number.to_bytes(field.length, "little") for number in (a, b)))
    assert symbol == kronecker(a, b), f"({a:#x} | {b:#x})"


def least_non_square(p: int) -> int:
    return next(z for z in range(2, p) if kronecker(z, p) < 0)


def check_routines(field: Field, values: list[int], rng: random.Random, count: int) -> None:
    """Every routine, on a few edge cases and `count` of the values."""
    limit, z = 256**field.length, least_non_square(field.p)
    edges = [0, 1, 2, limit // 2, limit - 1]
    for x in [0, 1, field.p - 1, z, *rng.choices(values, k=count)]:
        check_powers(field, x, rng.choice([*edges, *(rng.randrange(limit) for _ in edges)]), rng.randrange(5))
        check_roots(field, x, rng.choice([0, *rng.choices(values, k=5)]), z)
        check_roots(field, x * x % field.p, 1, z)
        check_kronecker(field, rng.randrange(limit), (x << rng.randrange(3)) % limit)
    for a, b in itertools.product(edges, repeat=2):
        check_kronecker(field, a, b)
    for batch in [[], [0], [z], [0, *rng.choices(values, k=3), 0, 1]]:
        check_batch(field, batch)


def check(field: Field, steps: int = 4000) -> None:
    """Every function, on boundary values and on its own results."""
    rng = random.Random(field.p)
    values = boundary_values(field.p, rng)
    check_encodings(field, values, rng)
    check_chains(field, values, rng, steps)
    if "carry" in field.operations:
        check_loose(field, values, rng)
    if "mul_wide" in field.operations:
        check_products(field, values, rng)
    if field.routines:
        check_routines(field, values, rng, steps // 200)


def check_exhaustively(field: Field) -> None:
    """A field below 256 on every byte string, and on every pair of the elements that it can ever hold."""
    for value in range(256):
        check_decoding(field, value)
    for value in range(256**2):
        check_wide_decoding(field, value)

    # Elements need not be reduced, so a value may have several forms. Collect them until no new one turns up.
    forms = {bytes(field.load(value)): value % field.p for value in range(256)}
    done: set[bytes] = set()
    while len(done) < len(forms):
        known = {form: (type(field.new()).from_buffer_copy(form), value) for form, value in forms.items()}
        for left, right in itertools.product(known, repeat=2):
            if left not in done or right not in done:
                forms.update(check_pair(field, *known[left], *known[right]))
        done = set(known)
        assert len(forms) <= 8 * 256, "too many forms to try them all"


def check_pair(field: Field, a: Buffer, x: int, b: Buffer, y: int) -> dict[bytes, int]:
    """Every operation on two elements. Returns the results, with their values."""
    results = {}
    assert field.call("equal", a, b) == (x == y)
    assert field.call("is_zero", a) == (x == 0)
    out = field.new()
    for name, function in ARITHMETIC.items():
        field.call(name, out, a, b)
        results[bytes(out)] = field.read(out)
        assert results[bytes(out)] == function(field.p, x, y) % field.p, f"{name}({x}, {y})"
    for condition, (first, second) in enumerate([(x, y), (y, x)]):
        field.call("select", out, condition, a, b)
        left, right = type(a)(*a), type(b)(*b)
        field.call("swap", condition, left, right)
        assert (field.read(out), field.read(left), field.read(right)) == (second, first, second)
    return results
