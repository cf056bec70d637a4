"""Formulas and Fp2, from the file to calls in each language. The reader's own tests are in Rust."""

import ctypes
import functools
import hashlib
import itertools
import json
import random
import re
import shlex
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

import pytest

import blackbox
from formulas import curves
from formulas.cases import FORMULA_NAMES, Case, Field, random_field, random_formula
from formulas.drivers import DRIVERS, JAVAC, LOAD, MAX_FIELDS, MORE_DRIVERS, SLOTS, ZIG, length
from manual import Example
from manual import examples as manual_examples
from support import (
    BASELINE,
    COMPILERS,
    EXTENDED,
    FULL,
    LIMBSMITH,
    ROOT,
    SIZE,
    STRICT,
    Argument,
    Generate,
    Generated,
    attempt,
    needs_x86_64,
    run,
    sample,
    symbols,
)

BASIC = ("--functions", "basic")
XDOUBLE = """formula xdouble(x, z) -> (x2, z2)
  aa = (x + z)^2
  bb = (x - z)^2
  e = aa - bb
  x2 = aa * bb
  z2 = e * (bb + 121666 * e)
"""
# One word, so that it is quick to prove.
SMALL = 2**61 - 1
# A field with everything: formulas of the user's, a shipped one with many arguments, and the extension.
EVERYTHING = ("--use", "ladder_step as double with a24 = 121665", "--fp2", "-1")
LANGUAGES = ["c", "rust", "go", "java", "zig"]
# The named primes over which there are curves of each kind.
KINDS = {
    "curve25519 curve448 sike_p434 sike_p751 csidh512 sqisign_p248 sqisign_p324 sqisign_p376 sqisign_p500 "
    "sqisign_p664": curves.LADDER,
    "curve25519 curve448 jubjub bn254_scalar bls12_377_scalar gost256a": curves.EDWARDS,
    "p192 p224 p256 p384 p521 secp256k1 sm2 brainpoolp256 brainpoolp384 brainpoolp512 bn254 bls12_381 "
    "bls12_377 bw6_761 bls24_509 bls48_575 pallas vesta stark252 mnt4_753 gost256a gost256b "
    "gost512b": curves.WEIERSTRASS,
}


def shipped_field(p: int, names: list[str], *, binds: bool = True, **options: str) -> Field:
    rng = random.Random(p)
    return Field(p, options, [curves.case(p, name, rng, binds=binds) for name in names])


def named(name: str) -> int:
    return next(
        int(it["prime"], 16) for it in json.loads(run(LIMBSMITH, "primes", "--json")) if it["name"] == name
    )


def random_batch(seed: int) -> list[Field]:
    """Forty formulas."""
    rng = random.Random(seed)
    return [random_field(rng, 521, 4, rng.sample(FORMULA_NAMES, 1)) for _ in range(MAX_FIELDS)]


def usual_batch() -> list[Field]:
    rng, shipped = random.Random(1), curves.ALL if FULL else ["ladder_step", "edwards_add", "jacobian_add"]
    own = [random_formula(rng, 2**89 - 1, name) for name in FORMULA_NAMES]
    return [Field(2**89 - 1, {}, [*own, *shipped_field(2**89 - 1, shipped).cases])]


def named_batch(prime: str, names: list[str]) -> Callable[[], list[Field]]:
    return lambda: [shipped_field(named(prime), names)]


BATCHES: dict[str, Callable[[], list[Field]]] = {"usual": usual_batch}
if FULL:
    BATCHES |= {f"random-{seed}": functools.partial(random_batch, seed) for seed in range(5)}
    BATCHES["arguments"] = lambda: [
        shipped_field(2**127 - 1, curves.ALL, binds=False, **options)
        for options in [{}, {"word": "32"}, {"repr": "unsaturated"}, {"optimize": "size"}]
    ]
    for primes, names in KINDS.items():
        BATCHES |= {
            f"{prime}-{names[0].split('_')[0]}": named_batch(prime, names) for prime in primes.split()
        }


class WithFormulas(Protocol):
    def __call__(self, text: str, prime: str, *flags: str, name: str = "fp") -> Generated: ...


@pytest.fixture
def with_formulas(
    generate: Generate, tmp_path_factory: pytest.TempPathFactory, worker_id: str
) -> WithFormulas:
    """`generate` with a formulas file of this text, which has one path for all workers."""
    base = tmp_path_factory.getbasetemp()

    def generate_once(text: str, prime: str, *flags: str, name: str = "fp") -> Generated:
        digest = hashlib.sha256(text.encode()).hexdigest()[:16]
        (base / "draft").write_text(text)
        file = (base / "draft").replace((base if worker_id == "master" else base.parent) / f"{digest}.txt")
        return generate(prime, "--formulas", str(file), *flags, name=name)

    return generate_once


Exchange = tuple[bytes, Callable[[list[int], list[int]], bool]]


def exchanges(field: Field, generated: Generated) -> Iterator[Exchange]:
    """Records for a driver, each with a test of the slots before it and after."""
    rng, size = random.Random(field.prime), length(generated)

    def record(number: int, arguments: list[int], values: list[int]) -> bytes:
        encoded = b"".join(value.to_bytes(size, "little") for value in values)
        return bytes([number, *arguments]).ljust(1 + SLOTS, b"\0") + encoded.ljust(SLOTS * size, b"\0")

    def call(number: int, outputs: list[int], inputs: list[int], check: Callable[..., bool]) -> Exchange:
        def holds(before: list[int], after: list[int]) -> bool:
            kept = all(before[slot] == after[slot] for slot in range(SLOTS) if slot not in outputs)
            return kept and check([after[slot] for slot in outputs], before)

        return record(number, outputs + inputs, []), holds

    for number, (case, formula) in enumerate(zip(field.cases, generated.report["formulas"], strict=True)):
        is_condition = [each["type"] == "condition" for each in formula["inputs"]]
        inputs, outputs = len(is_condition), len(formula["outputs"])
        for turn in range(30):
            values, check = case.trial(rng)
            yield record(LOAD, [], values), lambda _, after, values=values: after[: len(values)] == values  # type: ignore[misc]
            # The outputs are apart from the inputs at first, and then among them.
            written = rng.sample(range(inputs, SLOTS) if turn < 10 else range(max(inputs, outputs)), outputs)
            read = [value if is_condition[slot] else slot for slot, value in enumerate(values)]
            yield call(number, written, read, lambda results, _, check=check: check(results))
        # Outputs come back as inputs, with limbs that no decoding gives, and inputs alias each other.
        for _ in range(30 if case.evaluate else 0):
            read = [rng.randrange(2 if each else outputs + 2) for each in is_condition]
            written = rng.sample(range(outputs + 2), outputs)
            yield call(number, written, read, functools.partial(evaluates, case, read, is_condition))


def evaluates(
    case: Case, read: list[int], is_condition: list[bool], results: list[int], slots: list[int]
) -> bool:
    given = [at if flag else slots[at] for at, flag in zip(read, is_condition, strict=True)]
    return case.evaluate is not None and results == case.evaluate(given)


def in_every_language(fields: list[Field], folder: Path) -> dict[str, list[Generated]]:
    """One project, so that each function is proved once."""
    project, wanted = "version = 1\n", list(itertools.product(LANGUAGES, range(len(fields))))
    for language, at in wanted:
        field = fields[at]
        (folder / f"f{at}.txt").write_text("\n".join(case.text for case in field.cases))
        keys = {"prime": hex(field.prime), "name": f"f{at}", "formulas": f"f{at}.txt", "lang": language}
        keys |= {"output": f"{language}/f{at}", "functions": "basic", **field.options}
        project += "[[field]]\n" + "".join(f'{key} = "{value}"\n' for key, value in keys.items())
    (folder / "limbsmith.toml").write_text(project)
    reports = json.loads(run(LIMBSMITH, "gen", "--json", cwd=folder))["fields"]
    generated: dict[str, list[Generated]] = {language: [] for language in LANGUAGES}
    for (language, at), report in zip(wanted, reports, strict=True):
        generated[language].append(Generated(folder / language / f"f{at}", report))
    return generated


@pytest.mark.parametrize("batch", BATCHES)
def test_formulas_agree_with_integers_on_every_path(tmp_path: Path, batch: str) -> None:
    fields = BATCHES[batch]()
    generated = in_every_language(fields, tmp_path)
    scripts = [list(exchanges(field, made)) for field, made in zip(fields, generated["c"], strict=True)]
    records = [b"".join(record for record, _ in script) for script in scripts]
    for path, (language, driver) in (
        DRIVERS | MORE_DRIVERS if FULL and batch == "usual" else DRIVERS
    ).items():
        (folder := tmp_path / f"driver-{path}").mkdir()
        answers = driver(generated[language], records, folder)
        for made, script, answer in zip(generated[language], scripts, answers, strict=True):
            size = length(made)
            values = [int.from_bytes(answer[at : at + size], "little") for at in range(0, len(answer), size)]
            states = [[], *(values[at : at + SLOTS] for at in range(0, len(values), SLOTS))]
            for (record, holds), (before, after) in zip(script, itertools.pairwise(states), strict=True):
                assert holds(before, after), (path, made.folder, list(record[: 1 + SLOTS]), before, after)


@pytest.mark.skipif(not FULL, reason="it runs only with LIMBSMITH_FULL=1")
def test_ladder_steps_make_x25519(generate: Generate, tmp_path: Path) -> None:
    """The first of RFC 7748's iterated values, computed as docs/curves.md describes."""
    generated = generate("curve25519", *BASIC, "--use", "ladder_step with a24 = 121665")
    field, scalar, previous = blackbox.Field.build(generated, tmp_path, "gcc"), 2**254 + 8, 0
    base, *points = map(field.load, [9, 1, 0, 9, 1])
    for bit in map(int, f"{scalar:b}"):
        field.call("ladder_step", *points, bit ^ previous, base, *points)
        previous = bit
    x, z = map(field.read, points[2 * previous :][:2])
    result = (x * pow(z, -1, field.p) % field.p).to_bytes(32, "little")
    assert result.hex() == "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"


def test_every_shipped_formula_has_an_oracle_and_is_documented() -> None:
    listed = attempt(LIMBSMITH, "gen", "3", "--use", "none").stderr.partition("the formulas are ")[2]
    assert sorted(listed.strip().split(", ")) == sorted(curves.ALL)
    page = (ROOT / "docs/curves.md").read_text()
    assert [name for name in curves.ALL if re.sub("_a(0|m1|m3)$", "", name) not in page] == []


FULL_FIELDS = [
    ("curve25519", "--repr", "unsaturated"),
    ("bls12_381",),
    ("p256", "--word", "32"),
    ("p384", *SIZE),
]


def everything(with_formulas: WithFormulas, field: tuple[str, ...], language: str) -> Generated:
    # -1 is a square modulo 2^255 - 19.
    flags = (*EVERYTHING[:-1], "2") if field[0] == "curve25519" else EVERYTHING
    return with_formulas(XDOUBLE, *field, *flags, "--lang", language)


every_field = pytest.mark.parametrize("field", sample([(str(SMALL),)], FULL_FIELDS), ids=" ".join)


@every_field
@pytest.mark.parametrize("language", sample(["rust", "go"], ["java", "zig"]))
def test_output_is_clean_and_passes_its_own_tests(
    with_formulas: WithFormulas, tmp_path: Path, field: tuple[str, ...], language: str
) -> None:
    folder = shutil.copytree(everything(with_formulas, field, language).folder, tmp_path / "fp")
    if language == "rust":
        cargo = ["env", f"CARGO_TARGET_DIR={folder}/target", "cargo", "--quiet"]
        run(*cargo, "fmt", "--check", cwd=folder)
        assembly = ["--features=asm"] if "\nasm = " in (folder / "Cargo.toml").read_text() else []
        for features in sample([], [*assembly, "--all-features", "--no-default-features"]):
            run(*cargo, "clippy", "--all-targets", features, "--", "-Dwarnings", "-Dmissing_docs", cwd=folder)
        assert "formula_double ... ok" in run(*cargo[:-1], "test", "--test=vectors", cwd=folder)
    elif language == "go":
        (folder / "go.mod").write_text("module fp\n\ngo 1.17\n")
        assert run("gofmt", "-s", "-d", folder) == ""
        assert "--- PASS: TestFormula_double" in run("go", "test", "-v", cwd=folder)
    elif language == "java":
        run(*JAVAC, "-Xdoclint", "-encoding", "ascii", "-d", tmp_path, *folder.glob("fp/*.java"))
        assert "passed" in run("java", "-cp", tmp_path, "fp.FpTest")
    else:
        run(*ZIG, "fmt", "--check", folder)
        done = attempt(*ZIG, "test", "fp_test.zig", cwd=folder)
        assert (done.returncode, "the formula double" in done.stderr) == (0, True), done.stderr


@every_field
@pytest.mark.parametrize(
    "compiler", sample(["gcc -O2"], [f"{it} -O{level}" for it in COMPILERS for level in "0123s"])
)
def test_portable_formulas_leak_nothing(
    with_formulas: WithFormulas, tmp_path: Path, field: tuple[str, ...], compiler: str
) -> None:
    generated = everything(with_formulas, field, "c")
    build = [
        *compiler.split(),
        *STRICT,
        "-DFP_PORTABLE",
        *generated.inputs,
        ROOT / "tests/c/taint_formulas.c",
    ]
    run(*build, "-o", tmp_path / "taint")
    valgrind: list[Argument] = ["valgrind", "--quiet", "--error-exitcode=99", tmp_path / "taint"]
    done = attempt(*valgrind)
    assert (done.returncode, done.stderr) == (0, "")
    if compiler == "gcc -O2":
        assert attempt(*valgrind, "leak").returncode == 99


@needs_x86_64
@every_field
@pytest.mark.parametrize("compiler", COMPILERS)
def test_assemblers_reproduce_the_proved_bytes(
    with_formulas: WithFormulas, tmp_path: Path, field: tuple[str, ...], compiler: str
) -> None:
    generated = everything(with_formulas, (*field[:1], "--target", "x86-64") if field[1:] else field, "c")
    run(compiler, *STRICT, "-c", generated.assembly, "-o", tmp_path / "fp.o")
    run("objcopy", "--output-target=binary", "--only-section=.text", "fp.o", "text", cwd=tmp_path)
    text, defined = (tmp_path / "text").read_bytes(), symbols(tmp_path / "fp.o")
    assert {"xdouble", "double", "fp2_mul"} <= {
        it["name"] for it in generated.report["formulas"] if it[EXTENDED]
    }
    for formula in generated.report["formulas"]:
        for key, ending in [(EXTENDED, "proved"), (BASELINE, "baseline.proved")]:
            start, size = defined.get(f"fp_{formula['name']}.{ending}", (0, 0))
            assert text[start : start + size].hex() == (formula[key] or "")


@needs_x86_64
def test_a_check_of_a_build_says_what_it_leaves_out(with_formulas: WithFormulas, tmp_path: Path) -> None:
    generated = with_formulas(XDOUBLE, "mlkem", *BASIC, "--fp2", "3", "--target", "portable")
    run("gcc", "-O2", "-c", generated.c_file, "-o", tmp_path / "fp.o")
    check: list[Argument] = [LIMBSMITH, "check", tmp_path / "fp.o", "--generated", generated.folder / "fp.h"]
    assert re.search("proved +fp_xdouble +constant time only; its results are not", run(*check))
    assert "xdouble" not in run(*check, "--kernels-only")


class Fp2(blackbox.Field):
    """The extension of a field named `fp` in a shared library. An element is a pair of integers."""

    def apply(
        self, name: str, *inputs: tuple[int, int], into: int | None = None
    ) -> tuple[int, tuple[int, int]]:
        """What a function returns and writes. `into` is the input that it writes over, if any."""
        size = self.limbs * self.word // 8
        packed = [b"".join(bytes(self.load(part))[:size] for part in pair) for pair in inputs]
        buffers = [ctypes.create_string_buffer(each) for each in packed]
        out = ctypes.create_string_buffer(2 * size) if into is None else buffers[into]
        answer = self.call(f"fp2_{name}", *([] if name.startswith(("is_", "equal")) else [out]), *buffers)
        c0, c1 = (ctypes.create_string_buffer(self.length) for _ in range(2))
        self.call("to_bytes", c0, out)
        self.call("to_bytes", c1, ctypes.byref(out, size))
        return answer, (int.from_bytes(c0.raw, "little"), int.from_bytes(c1.raw, "little"))


def check_fp2(field: Fp2, beta: int) -> None:
    p, rng = field.p, random.Random(field.p)
    values = blackbox.boundary_values(p, rng)

    def times(a: tuple[int, int], b: tuple[int, int]) -> tuple[int, int]:
        return (a[0] * b[0] + beta * a[1] * b[1]) % p, (a[0] * b[1] + a[1] * b[0]) % p

    for _ in range(100):
        a, b = (
            (rng.choice([0, *rng.sample(values, 4)]), rng.choice([0, *rng.sample(values, 4)]))
            for _ in range(2)
        )
        into = rng.choice([None, 0])
        assert field.apply("mul", a, b, into=rng.choice([None, 0, 1]))[1] == times(a, b)
        assert field.apply("square", a, into=into)[1] == times(a, a)
        assert field.apply("add", a, b, into=into)[1] == ((a[0] + b[0]) % p, (a[1] + b[1]) % p)
        assert field.apply("sub", a, b, into=into)[1] == ((a[0] - b[0]) % p, (a[1] - b[1]) % p)
        assert field.apply("neg", a, into=into)[1] == (-a[0] % p, -a[1] % p)
        assert field.apply("conjugate", a, into=into)[1] == (a[0], -a[1] % p)
        assert [field.apply("equal", a, other)[0] for other in (a, b)] == [1, a == b]
        assert field.apply("is_zero", a)[0] == (a == (0, 0))
        inverse = field.apply("invert", a, into=into)[1]
        assert times(a, inverse) == (1, 0) or a == inverse == (0, 0)
        is_square = pow(a[0] ** 2 - beta * a[1] ** 2, (p - 1) // 2, p) != p - 1
        found, root = field.apply("sqrt", a, into=into)
        assert found == field.apply("is_square", a)[0] == is_square
        assert times(root, root) == (a if is_square else (0, 0))


@pytest.mark.parametrize("define", ["-DDEFAULT", "-DFP_PORTABLE"])
def test_fp2_modulo_a_mersenne_prime(generate: Generate, tmp_path: Path, define: str) -> None:
    field = Fp2.build(generate("2^127 - 1", "--fp2", "-1"), tmp_path, "gcc", define)
    assert isinstance(field, Fp2)
    assert (
        field.apply("square", (0, 2**64))[1]
        == field.apply("mul", (0, 2**64), (0, 2**64))[1]
        == (field.p - 2, 0)
    )
    check_fp2(field, -1)


def test_fp2_of_bls12_381(generate: Generate, tmp_path: Path) -> None:
    field = Fp2.build(generate("bls12_381", "--fp2", "-1"), tmp_path, "gcc")
    assert isinstance(field, Fp2)
    roots = [(0, 1), (0, field.p - 1)]
    assert [field.apply("square", root)[1] for root in roots] == [(field.p - 1, 0)] * 2
    assert field.apply("sqrt", (field.p - 1, 0)) == (1, roots[1])
    check_fp2(field, -1)


@pytest.mark.parametrize(
    ("prime", "beta", "flags"),
    sample(
        [("babybear", 11, ("--word", "32"))],
        [
            ("3", 2, ()),
            ("goldilocks", 7, ()),
            ("bls12_377", -5, ()),
            ("curve25519", 2, ("--limbs", "5")),
            ("p256", -1, SIZE),
        ],
    ),
)
def test_other_extensions(
    generate: Generate, tmp_path: Path, prime: str, beta: int, flags: tuple[str, ...]
) -> None:
    field = Fp2.build(generate(prime, "--fp2", str(beta), *flags), tmp_path, "gcc")
    assert isinstance(field, Fp2)
    check_fp2(field, beta)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--fp2", "-1"], "square"),
        (["--fp2", "2^255 - 19"], "square"),
        (["--fp2", "i"], "expected a number"),
        (["--formulas", "absent.txt"], "cannot read absent.txt"),
        (
            ["--formulas", "wrong.txt"],
            "at wrong.txt:3:13\n  3 |   bb = (x - Z)^2\n    |             ^\nhelp: did",
        ),
        (["--use", "ladder"], "did you mean `ladder_step`?"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(tmp_path: Path, flags: list[str], cause: str) -> None:
    (tmp_path / "wrong.txt").write_text(XDOUBLE.replace("x - z", "x - Z"), newline="\r\n")
    done = attempt(LIMBSMITH, "gen", "curve25519", *flags, "-o", "out", cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "out").exists()


def test_every_way_to_ask_gives_the_same_files(tmp_path: Path) -> None:
    gen: list[Argument] = [LIMBSMITH, "gen", "mlkem", *BASIC, "--target", "portable", "-o", "out"]
    asked: list[Argument] = [*gen, "--formulas", "f.txt", "--use", "jacobian_add", "--fp2", "3332"]
    (tmp_path / "f.txt").write_text(XDOUBLE)
    run(*asked, cwd=tmp_path)
    header = (tmp_path / "out/mlkem.h").read_text()
    assert (
        "void mlkem_xdouble(mlkem_elem *x2, mlkem_elem *z2, const mlkem_elem *x, const mlkem_elem *z);"
        in header
    )
    assert " *     z2 = e * (bb + (-1507) * e)" in header
    for encoding in ["utf-8-sig", "utf-16"]:
        (tmp_path / "f.txt").write_text(XDOUBLE, encoding=encoding, newline="\r\n")
        run(*asked, "--check", cwd=tmp_path)
    [rebuild] = re.findall("Rebuild: +limbsmith (.*)", header)
    run(LIMBSMITH, *shlex.split(rebuild), "--check", cwd=tmp_path / "out")
    keys = 'functions = "basic"\ntarget = "portable"\nformulas = "f.txt"\nuse = ["jacobian_add"]\nfp2 = 3\n'
    (tmp_path / "limbsmith.toml").write_text(f'version = 1\n[[field]]\nprime = 3329\noutput = "out"\n{keys}')
    run(LIMBSMITH, "gen", "--check", cwd=tmp_path)

    (tmp_path / "f.txt").write_text(XDOUBLE.replace("aa - bb", "bb - aa"))
    assert "differs    out/mlkem.c" in attempt(LIMBSMITH, "gen", "--check", cwd=tmp_path).stdout
    (tmp_path / "f.txt").write_text(XDOUBLE.replace("aa - bb", "aa - cc"))
    assert re.search(
        "at limbsmith.toml:7:.*at f.txt:4:12", attempt(LIMBSMITH, "gen", cwd=tmp_path).stderr, re.S
    )
    assert "removed    out/mlkem_formulas.lock" in run(*gen, cwd=tmp_path)


@pytest.mark.parametrize(
    "blocks", [[it for it in manual_examples() if it.language == "formulas"]], ids=["all"]
)
def test_the_examples_in_the_manual_are_read_and_explained(tmp_path: Path, blocks: list[Example]) -> None:
    examples = [block.text for block in blocks]
    (tmp_path / "f.txt").write_text("".join(examples))
    explain: list[Argument] = [
        LIMBSMITH,
        "explain",
        str(SMALL),
        *BASIC,
        "--target",
        "portable",
        "--formulas",
        tmp_path / "f.txt",
    ]
    formulas = json.loads(run(*explain, "--json"))["formulas"]
    assert len(formulas) == len(re.findall("^(formula|use) ", "".join(examples), re.M)) > 4
    assert formulas[0]["steps"] == {
        "multiplications": 2,
        "squarings": 2,
        "multiplications_by_constants": 1,
        "additions": 4,
        "selections": 0,
    }
