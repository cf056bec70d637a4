"""Generated Go packages are clean, compute what Python's integers do, and compile without branches."""

import ctypes
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import blackbox
from support import (
    LIMBSMITH,
    SIZE,
    TESTS,
    Generate,
    Generated,
    attempt,
    named_primes,
    run,
    sample,
    small_fields,
)

FIELDS = sample(
    [
        ("p384", "--word", "64"),
        ("curve25519", "--word", "64", "--repr", "unsaturated"),
        ("poly1305", "--word", "32", "--repr", "unsaturated"),
        ("p256", "--word", "32"),
        ("3", "--word", "64"),
        ("p224", "--word", "64", *SIZE),
        ("babybear", "--word", "32", "--functions", "basic"),
    ],
    [(prime, "--word", word) for prime in named_primes() for word in ("32", "64")] + small_fields(),
)
every_field = pytest.mark.parametrize("field", FIELDS, ids=" ".join)


def module(generate: Generate, field: tuple[str, ...], folder: Path) -> Generated:
    """Makes `folder` a module, at the oldest version that the manual promises, with the package in `fp`."""
    generated = generate(*field, "--lang", "go")
    shutil.copytree(generated.folder, folder / "fp")
    (folder / "go.mod").write_text("module example\n\ngo 1.17\n")
    return generated


class PipedField(blackbox.Field):
    """A field whose functions run in `driver.go`."""

    def __init__(self, driver: "subprocess.Popen[str]", generated: Generated) -> None:
        self.driver = driver
        self.describe(generated)

    def call(self, name: str, *arguments: object) -> int:
        def encode(argument: object) -> str:
            assert isinstance(argument, int | bytes | ctypes.Array | ctypes.c_uint32)
            return f"{id(argument)}:{bytes([argument] if isinstance(argument, int) else argument).hex()}"

        assert self.driver.stdin
        assert self.driver.stdout
        print(name, *map(encode, arguments), file=self.driver.stdin, flush=True)
        result, *contents = self.driver.stdout.readline().split()
        for argument, content in zip(arguments, contents, strict=True):
            if isinstance(argument, ctypes.Array):
                ctypes.memmove(argument, bytes.fromhex(content), len(content) // 2)
        return int(result)


@every_field
def test_package_is_clean_and_passes_its_own_tests(
    generate: Generate, tmp_path: Path, field: tuple[str, ...]
) -> None:
    module(generate, field, tmp_path)
    assert run("gofmt", "-s", "-d", tmp_path) == ""
    run("go", "vet", "./fp", cwd=tmp_path)
    assert "--- PASS: TestArithmetic" in run("go", "test", "-v", "./fp", cwd=tmp_path)
    for file in (tmp_path / "fp").iterdir():
        assert re.match(r"// Code generated .* DO NOT EDIT\.\n\n", file.read_text())


def test_the_generated_tests_notice_a_lost_carry(generate: Generate, tmp_path: Path) -> None:
    module(generate, FIELDS[0], tmp_path)
    kernels = tmp_path / "fp/fp_kernels.go"
    kernels.write_text(kernels.read_text().replace(", 0, spill)", ", 0, spill&0)"))
    assert "--- FAIL: TestArithmetic" in attempt("go", "test", "./fp", cwd=tmp_path).stdout


def test_the_generated_tests_notice_routines_that_stop_early(generate: Generate, tmp_path: Path) -> None:
    module(generate, FIELDS[0], tmp_path)
    routines = tmp_path / "fp/fp_routines.go"
    routines.write_text(routines.read_text().replace("for i := 0;", "for i := 12;"))
    failed = re.findall(r"--- FAIL: (\w+)", attempt("go", "test", "./fp", cwd=tmp_path).stdout)
    assert set(failed) >= {"TestPowers", "TestInverses", "TestSymbols", "TestRoots"}


@every_field
def test_package_agrees_with_integers(generate: Generate, tmp_path: Path, field: tuple[str, ...]) -> None:
    generated = module(generate, field, tmp_path)
    shutil.copy(TESTS / "go/driver.go", tmp_path)
    if any(entry["operation"] == "carry" for entry in generated.report["functions"]):
        shutil.copy(TESTS / "go/loose.go", tmp_path)
    if any(entry["operation"] == "mul_wide" for entry in generated.report["functions"]):
        shutil.copy(TESTS / "go/wide.go", tmp_path)
    if generated.report["routines"]:
        shutil.copy(TESTS / "go/routines.go", tmp_path)
    run("go", "build", "-buildvcs=false", "-o", "driver", cwd=tmp_path)
    with subprocess.Popen(
        tmp_path / "driver", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as driver:
        blackbox.check(PipedField(driver, generated), steps=1000)


@every_field
def test_only_counters_decide_branches_and_methods_are_inlined(
    generate: Generate, tmp_path: Path, field: tuple[str, ...]
) -> None:
    generated = module(generate, field, tmp_path)
    environment = os.environ | {"GOARCH": "amd64"}
    listing = attempt("go", "build", "-gcflags=-S -m", "./fp", cwd=tmp_path, env=environment).stderr

    def branching(file: str) -> set[str]:
        """The lines of a file with a conditional jump, but for checks of the stack and zeroing of arrays."""
        lines = (tmp_path / "fp" / file).read_text().splitlines()
        code = "\n".join(re.findall(rf"/{file}:(\d+\)\t(?!PCDATA|FUNCDATA|NOP).*)", listing))
        assert "RET" in code
        code = re.sub(r"(CMPQ\t(SP|R12), 16\(R14\)\n.*JLS|SUBQ\t\$\d+, R12\n.*JCS)\t\d+", "", code)
        code = re.sub(r"MOVUPS\tX15, .*\n.*ADDQ\t\$64, \w+\n.*DECL\t\w+\n.*JNE\t\d+", "", code)
        return {lines[int(number) - 1].strip() for number in re.findall(r"(\d+)\)\tJ(?!MP)", code)}

    loop = r"for ([ijk]) := 0; \1 < (\d+|count); \1\+\+ \{"
    assert [line for line in branching("fp_kernels.go") if not re.fullmatch(loop, line)] == []
    if "size" not in field:
        # Only the kernels of routines, which come after those of the methods, have loops.
        kernels = (tmp_path / "fp/fp_kernels.go").read_text()
        assert "\tfor " not in kernels.partition("\n\n// out = the little-endian integer")[0]
    if generated.report["routines"]:
        # An index into a batch is checked against its length.
        public = rf"{loop}|.*\b(elements|scratch)\[(i|count-1-i)\].*"
        assert [line for line in branching("fp_routines.go") if not re.fullmatch(public, line)] == []
    assert any("!= 1 {" in line for line in branching("fp.go")), (
        "SetBytes branches, so the search must find that"
    )
    # A product costs one call at most: the method is inlined, or a short kernel is inlined into it.
    assert "can inline (*Element).Multiply\n" in listing or "can inline mul\n" in listing


@pytest.mark.parametrize(("name", "package"), [("P256_test", "p256test"), ("fp_windows", "fpwindows")])
def test_a_name_cannot_become_a_build_constraint(generate: Generate, name: str, package: str) -> None:
    files = sorted(generate("3", "--lang", "go", name=name).folder.iterdir())
    assert [file.name for file in files] == [
        f"{package}{suffix}.go" for suffix in ["", "_kernels", "_routines", "_test"]
    ]
    assert all(f"\npackage {package}\n" in file.read_text() for file in files)


@pytest.mark.parametrize("name", ["func", "Main", "go_to"])
def test_a_name_that_no_package_can_have_is_refused(tmp_path: Path, name: str) -> None:
    done = attempt(LIMBSMITH, "gen", "3329", "--lang", "go", "--name", name, "-o", tmp_path)
    assert done.returncode == 2
    assert "cannot be named" in done.stderr
    assert not any(tmp_path.iterdir())
