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


def check(field: Field, steps: int = 4000) -> None:
    """Every function, on boundary values and on its own results."""
    rng = random.Random(field.p)
    values = boundary_values(field.p, rng)
    check_encodings(field, values, rng)
    check_chains(field, values, rng, steps)
    if "carry" in field.operations:
        check_loose(field, values, rng)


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
