"""Generated Java: strict builds, the size of methods, its own tests, and agreement with Python's integers."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from blackbox import ARITHMETIC, boundary_values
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
    ("p384", "--word", "64"),
    ("poly1305", "--word", "32", "--repr", "unsaturated"),
    ("p224", "--word", "64", *SIZE),
]
MORE: list[tuple[str, ...]] = [
    ("2^1024 - 105", "--word", word, "--repr", "montgomery") for word in ["32", "64"]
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
        return cls(classes, generated.prime, {entry["operation"] for entry in generated.report["functions"]})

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


@pytest.mark.parametrize("case", CASES, ids=" ".join)
def test_field(generate: Generate, case: tuple[str, ...], tmp_path: Path) -> None:
    field = Built.compile(generate, case, tmp_path)
    assert run("java", "-cp", tmp_path, "fp.FpTest") == "FpTest passed\n"

    # The last instruction of a method is a return, of one byte.
    listing = run("javap", "-c", "-p", tmp_path / "fp/Fp.class")
    assert max(int(offset) for offset in re.findall(r"^ +(\d+): ", listing, re.MULTILINE)) < HUGE_METHOD_LIMIT
    kernels = [method for method in listing.split("\n\n") if "Kernel" in method.splitlines()[0]]
    assert kernels
    # The only branches are the test of a loop's counter against a constant, and the jump back to it.
    counted = r"iload.*\n +\d+: (iconst_|bipush|sipush).*\n +\d+: if_icmpge|iinc.*\n +\d+: goto"
    code = [re.sub(counted, "", kernel) if "size" in case else kernel for kernel in kernels]
    assert not [kernel for kernel in code if re.search(r"\d: (if|goto|\w+switch)", kernel)]

    rng = random.Random(field.p)
    values = boundary_values(field.p, rng)
    exchanges = [*encodings(field, values, rng), *chains(field, values, rng)]
    if "carry" in field.operations:
        exchanges += loose_operations(field, values, rng)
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
        exchanges += [(call, f"IllegalArgumentException {encoded}") for call in calls]
    bls12_381.check([*exchanges, bls12_381.expect("x", 1)])


def test_generated_test_notices_a_signed_shift(generate: Generate, tmp_path: Path) -> None:
    for source in generate("goldilocks", "--word", "64", "--lang", "java").folder.glob("fp/*.java"):
        (tmp_path / source.name).write_text(source.read_text().replace("~sum)) >>> 63", "~sum)) >> 63"))
    run(*JAVAC, "-d", tmp_path, *tmp_path.glob("*.java"))
    assert "AssertionError" in attempt("java", "-cp", tmp_path, "fp.FpTest").stderr


@pytest.mark.parametrize("name", ["class", "java", "element", "Int"])
def test_name_that_java_cannot_take_is_refused(name: str, tmp_path: Path) -> None:
    done = attempt(LIMBSMITH, "gen", "251", "--lang", "java", "--name", name, "-o", tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "Java" in done.stderr
