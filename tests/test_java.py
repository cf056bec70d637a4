"""Generated Java: strict builds, the size of methods, its own tests, and agreement with Python's integers."""

import itertools
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from blackbox import ARITHMETIC, boundary_values, kronecker, least_non_square
from support import FULL, LIMBSMITH, SIZE, TESTS, Generate, attempt, named_primes, run, sample, small_fields

JAVAC = ["javac", "-J-XX:TieredStopAtLevel=1", "--release", "17", "-Xlint:all", "-Werror"]
DOCLINT = ["-Xdoclint", "-encoding", "ascii"]

# HotSpot compiles no method with more bytecode than this.
HUGE_METHOD_LIMIT = 8000

USUAL: list[tuple[str, ...]] = [
    ("3", "--word", "32"),
    ("goldilocks", "--word", "64"),
    ("curve25519", "--word", "64", "--repr", "unsaturated"),
    ("bls12_381", "--word", "32"),
    ("poly1305", "--word", "32", "--repr", "unsaturated"),
    ("p224", "--word", "64", *SIZE),
    ("mlkem", "--word", "64", "--functions", "basic"),
]
MORE: list[tuple[str, ...]] = [
    (prime, "--word", word, "--repr", "montgomery")
    for prime in ["2^1024 - 105", "33835 * 2^1008 + 1"]
    for word in ["32", "64"]
]
if FULL:
    MORE += [(prime, "--word", word) for prime in named_primes() for word in ["32", "64"]]
CASES = sample(USUAL, MORE + small_fields())

# A line for `Driver.java`, and the line that it must answer.
Exchange = tuple[str, str]


@dataclass(frozen=True)
class Built:
    """The class files of a field named `fp`."""

    classes: Path
    p: int
    operations: set[str]

    @classmethod
    def compile(cls, generate: Generate, case: tuple[str, ...], classes: Path) -> "Built":
        generated = generate(*case, "--lang", "java")
        sources = [*sorted(generated.folder.glob("fp/*.java")), TESTS / "java/Driver.java"]
        run(*JAVAC, *DOCLINT, "-d", classes, *sources)
        operations = {entry["operation"] for entry in generated.report["functions"]}
        return cls(classes, generated.prime, operations | set(generated.report["routines"]))

    @property
    def length(self) -> int:
        return (self.p.bit_length() + 7) // 8

    def load(self, element: str, value: int) -> Exchange:
        encoded = value.to_bytes(self.length, "little").hex()
        return f"fromBytes {element} {encoded}", f"{int(value < self.p)} {encoded}"

    def expect(self, element: str, value: int) -> Exchange:
        encoded = (value % self.p).to_bytes(self.length, "little").hex()
        return f"toBytes {'a5' * self.length} {element}", f"null {encoded}"

    def check(self, exchanges: list[Exchange]) -> None:
        script = "".join(f"{line}\n" for line, _ in exchanges)
        answers = run("java", "-cp", self.classes, "Driver", "fp.Fp", input=script).splitlines()
        for index, ((_, expected), answer) in enumerate(zip(exchanges, answers, strict=True)):
            assert answer.strip() == expected, exchanges[max(0, index - 4) : index + 1]


def encodings(field: Built, values: list[int], rng: random.Random) -> Iterator[Exchange]:
    limit = 256**field.length
    for value in [*values, field.p, limit - 1]:
        yield from [field.load("x", value), field.expect("x", value)]
        big, reduced = (number.to_bytes(field.length, "big").hex() for number in [value, value % field.p])
        yield f"fromBytesBe y {big}", f"{int(value < field.p)} {big}"
        yield f"toBytesBe {'a5' * field.length} y", f"null {reduced}"
    for value in [0, limit**2 - 1, field.p * limit, *(rng.randrange(limit**2) for _ in range(30))]:
        little = value.to_bytes(2 * field.length, "little")
        for method, element, wide in [("fromBytesWide", "x", little), ("fromBytesWideBe", "y", little[::-1])]:
            yield f"{method} {element} {wide.hex()}", f"null {wide.hex()}"
            yield field.expect(element, value)
    yield from [("one x", "null"), field.expect("x", 1), ("zero x", "null"), field.expect("x", 0)]


def chains(field: Built, values: list[int], rng: random.Random) -> Iterator[Exchange]:
    """Feeds outputs back as inputs, among three elements so that arguments often alias."""
    held = dict.fromkeys("uvw", 0)
    for _ in range(1500):
        out, a, b = rng.choices("uvw", k=3)
        if rng.random() < 0.5:
            held[a] = rng.choice(values)
            yield field.load(a, held[a])
        x, y, condition = held[a], held[b], rng.randrange(2)
        yield from [(f"equal {a} {b}", str(int(x == y))), (f"isZero {a}", str(int(x == 0)))]
        name = rng.choice([*ARITHMETIC, "select", "swap"])
        if name == "swap":
            yield f"swap {condition} {a} {b}", "null"
            held[a], held[b] = (y, x) if condition else (x, y)
        elif name == "select":
            yield f"select {out} {condition} {a} {b}", "null"
            held[out] = x if condition else y
        else:
            yield f"{name} {out} {a}" + (f" {b}" if name in ["add", "sub", "mul"] else ""), "null"
            held[out] = ARITHMETIC[name](field.p, x, y) % field.p
        yield from (field.expect(element, value) for element, value in held.items())


def loose_operations(field: Built, values: list[int], rng: random.Random) -> Iterator[Exchange]:
    for _ in range(200):
        x, y = rng.choices(values, k=2)
        yield from [field.load("x", x), field.load("y", y)]
        makers = [
            ("relax {} x", x),
            ("addLoose {} x y", x + y),
            ("subLoose {} x y", x - y),
            ("negLoose {} y", -y),
        ]
        (first, left), (second, right) = rng.choices(makers, k=2)
        yield from [(first.format("left"), "null"), (second.format("right"), "null")]
        yield from [("carry x left", "null"), field.expect("x", left)]
        yield from [("mulLoose x left right", "null"), field.expect("x", left * right)]
        yield from [("squareLoose x right", "null"), field.expect("x", right * right)]


def products(field: Built, values: list[int], rng: random.Random) -> Iterator[Exchange]:
    for x in values:
        y, k = rng.choice(values), rng.choice([0, 1, 2**31, 2**32 - 1, rng.getrandbits(32)])
        yield from [field.load("x", x), field.load("y", y)]
        yield from [("mulWide wide x y", "null"), ("reduceWide y wide", "null"), field.expect("y", x * y)]
        yield from [(f"mulSmall x x {(k ^ 2**31) - 2**31}", "null"), field.expect("x", k * x)]


def powers_and_symbols(field: Built, values: list[int], rng: random.Random) -> Iterator[Exchange]:
    p, limit = field.p, 256**field.length
    integers = [0, 1, 2, limit // 2, limit - 1, *(rng.randrange(limit) for _ in range(5))]
    encoded = {integer: integer.to_bytes(field.length, "little").hex() for integer in integers}
    for x in [0, 1, p - 1, *rng.choices(values, k=20)]:
        symbol, exponent, count = kronecker(x, p), rng.choice(integers), rng.randrange(5)
        yield from [field.load("x", x), ("isOdd x", str(x % 2))]
        yield from [("legendre x", str(symbol)), ("isSquare x", str(int(symbol >= 0)))]
        for call, answer, power in [
            ("invert {} x", "null", p - 2),
            (f"pow {{}} x {encoded[exponent]}", f"null {encoded[exponent]}", exponent),
            (f"squareN {{}} x {count}", "null", 2**count),
        ]:
            out = rng.choice("xy")
            yield from [field.load("x", x), (call.format(out), answer), field.expect(out, pow(x, power, p))]
    for a, b in itertools.product(integers, repeat=2):
        yield f"kronecker {encoded[a]} {encoded[b]}", f"{kronecker(a, b)} {encoded[b]}"
    for names in ["", "u", "x", "uvwx", "uvuxxu"]:
        held = {name: rng.choice(values) for name in "uvw"} | {"x": 0}
        yield from (field.load(name, value) for name, value in held.items())
        yield f"batchInvert [{names}]", "null"
        yield from (field.expect(name, pow(x, p - 2, p) if name in names else x) for name, x in held.items())


def roots(field: Built, values: list[int], rng: random.Random) -> Iterator[Exchange]:
    """Every element is a square or z times one, so the operands are made from their roots."""
    p, z = field.p, least_non_square(field.p)
    for root, factor in itertools.product([0, 1, *rng.choices(values, k=10)], [1, z]):
        x, y, out = root * root * factor % p, rng.choice([0, *rng.choices(values, k=5)]), rng.choice("uvwz")
        is_square, even = factor == 1 or root == 0, -root if root % 2 else root
        yield from [field.load("u", x), (f"sqrt {out} u", str(int(is_square)))]
        yield field.expect(out, even if is_square else 0)
        yield from [field.load("u", x * y % p), field.load("v", y), field.load("z", z)]
        yield from [(f"sqrtRatio {out} u v z", str(int(is_square or y == 0))), (f"square w {out}", "null")]
        yield field.expect("w", 0 if y == 0 else x * factor)


@pytest.mark.parametrize("case", CASES, ids=" ".join)
def test_field(generate: Generate, case: tuple[str, ...], tmp_path: Path) -> None:
    field = Built.compile(generate, case, tmp_path)
    assert run("java", "-cp", tmp_path, "fp.FpTest") == "FpTest passed\n"

    # The last instruction of a method is a return, of one byte.
    listing = run("javap", "-c", "-p", tmp_path / "fp/Fp.class")
    assert max(int(offset) for offset in re.findall(r"^ +(\d+): ", listing, re.MULTILINE)) < HUGE_METHOD_LIMIT
    methods = {method.partition("(")[0].split()[-1]: method for method in listing.split("\n\n")}
    proved = {name: method for name, method in methods.items() if re.search("Kernel|Routine", name)}
    assert ("mulKernel" in proved, "sqrtRoutine" in proved) == (True, "sqrt" in field.operations)
    # The only branches are the test of a loop's counter against a constant or the public count, and the jump
    # back to it. The kernels of basic operations have no loops unless the field is meant to be small.
    for name, method in proved.items():
        bound = "iload_2" if name in ["squareNRoutine", "batchInvertRoutine"] else "iconst_|bipush|sipush"
        counted = rf"iload.*\n +\d+: ({bound}).*\n +\d+: if_icmpge|iinc.*\n +\d+: goto"
        is_unrolled = "size" not in case and "Kernel" in name and name.partition("Kernel")[0] in methods
        code = method if is_unrolled else re.sub(counted, "", method)
        assert not re.search(r"\d: (if|goto|\w+switch)", code), name

    rng = random.Random(field.p)
    values = boundary_values(field.p, rng)
    exchanges = [*encodings(field, values, rng), *chains(field, values, rng)]
    if "carry" in field.operations:
        exchanges += loose_operations(field, values, rng)
    if "mul_wide" in field.operations:
        exchanges += products(field, values, rng)
    if "sqrt" in field.operations:
        exchanges += [*powers_and_symbols(field, values, rng), *roots(field, values, rng)]
    field.check(exchanges)


@pytest.fixture(scope="module")
def bls12_381(generate: Generate, tmp_path_factory: pytest.TempPathFactory) -> Built:
    return Built.compile(generate, ("bls12_381", "--word", "32"), tmp_path_factory.mktemp("classes"))


def test_largest_element_squares_to_one_in_short_words(bls12_381: Built) -> None:
    exchanges = [bls12_381.load("x", bls12_381.p - 1), ("square y x", "null"), ("mul x x x", "null")]
    bls12_381.check([*exchanges, bls12_381.expect("x", 1), bls12_381.expect("y", 1)])


def test_array_of_wrong_length_is_refused_before_anything_is_written(bls12_381: Built) -> None:
    exchanges = [("one x", "null")]
    for encoded in ["a5" * 47, "a5" * 49, "a5" * 97]:
        calls = [f"fromBytes x {encoded}", f"fromBytesWideBe x {encoded}", f"toBytes {encoded} x"]
        calls += [f"pow x y {encoded}", f"kronecker {'a5' * 48} {encoded}", f"kronecker {encoded} {encoded}"]
        exchanges += [(call, f"IllegalArgumentException {encoded}") for call in calls]
    bls12_381.check([*exchanges, bls12_381.expect("x", 1)])


def test_negative_count_and_null_entry_are_refused_before_anything_is_written(bls12_381: Built) -> None:
    refusals = [("squareN x y -1", "IllegalArgumentException"), ("batchInvert [x?]", "NullPointerException")]
    bls12_381.check([bls12_381.load("x", 2), *refusals, bls12_381.expect("x", 2)])


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("~sum)) >>> 63", "~sum)) >> 63"),
        ("parseUnsignedLong(words[i], 16)", "parseUnsignedLong(words[0], 16)"),
    ],
)
def test_generated_test_notices_a_signed_shift_or_a_wrong_table(
    generate: Generate, tmp_path: Path, right: str, wrong: str
) -> None:
    for source in generate("goldilocks", "--word", "64", "--lang", "java").folder.glob("fp/*.java"):
        (tmp_path / source.name).write_text(source.read_text().replace(right, wrong))
    run(*JAVAC, "-d", tmp_path, *tmp_path.glob("*.java"))
    assert "AssertionError" in attempt("java", "-cp", tmp_path, "fp.FpTest").stderr


@pytest.mark.parametrize("name", ["class", "java", "element", "Int"])
def test_name_that_java_cannot_take_is_refused(name: str, tmp_path: Path) -> None:
    done = attempt(LIMBSMITH, "gen", "251", "--lang", "java", "--name", name, "-o", tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "Java" in done.stderr
