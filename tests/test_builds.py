"""The same files build without a warning under other compilers, languages and systems."""

import re
from pathlib import Path

import pytest

import blackbox
from blackbox import Field
from support import COMPILERS, STRICT, TESTS, Generate, needs_x86_64, run, sample

FUSSY = [*STRICT, "-Wconversion", "-Wshadow", "-Wundef", "-Wcast-qual", "-Wmissing-prototypes"]
PRIMES = sample(
    ["p256", "curve25519", "p521", "3", "goldilocks"], ["bls12_381", "curve448", "gost512b", "3329"]
)
FOREIGN_TARGETS = [
    "x86_64-pc-windows-msvc",
    "x86_64-w64-windows-gnu",
    "x86_64-pc-cygwin",
    "i686-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-apple-macos11",
    "arm64-apple-macos11",
    "x86_64-linux-gnux32",
    "i686-linux-gnu",
    "aarch64-linux-gnu",
    "armv7-linux-gnueabihf",
    "riscv64-linux-gnu",
    "s390x-linux-gnu",
]


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("prime", PRIMES)
def test_no_warnings(generate: Generate, tmp_path: Path, prime: str, compiler: str) -> None:
    for flags in [["-std=c99", "-O2"], ["-std=c11", "-DFP_NO_INT128"], ["-std=c2x", "-DFP_PORTABLE"]]:
        run(compiler, *FUSSY, *flags, "-c", *generate(prime).inputs, cwd=tmp_path)
    run(compiler, *FUSSY, "-std=c99", "-c", *generate(prime, "--word", "32").inputs, cwd=tmp_path)


@pytest.mark.parametrize("target", FOREIGN_TARGETS)
def test_other_systems_get_the_portable_code(generate: Generate, tmp_path: Path, target: str) -> None:
    generated = generate("p256")
    clang = ["clang", f"--target={target}", "-ffreestanding", *STRICT]
    run(*clang, "-O1", "-c", *generated.inputs, cwd=tmp_path)
    assert "fp_mul" not in run(*clang, "-E", generated.assembly)
    defined = re.findall(r"^_?fp_(\w+):", run(*clang, "-S", generated.c_file, "-o", "-"), re.MULTILINE)
    assert {entry["operation"] for entry in generated.report["functions"]} <= set(defined)


@needs_x86_64
def test_the_code_for_microsofts_compiler(generate: Generate, tmp_path: Path) -> None:
    """GCC stands in for it, with its macros and a definition of its one intrinsic."""
    (tmp_path / "intrin.h").write_text(
        "#undef __GNUC__\n#define __forceinline inline\n"
        "#define __umulh(a, b) (uint64_t)(__extension__ (unsigned __int128)(a) * (b) >> 64)\n"
    )
    generated = generate("p256", "--target", "portable")
    disguise = ["gcc", "-O1", f"-I{tmp_path}", "-D_MSC_VER=1930", "-D_M_X64", "-U__SIZEOF_INT128__"]
    expanded = run(*disguise, "-E", generated.c_file)
    assert "volatile uint64_t" in expanded
    assert "fp_uint128" not in expanded
    blackbox.check(Field.build(generated, tmp_path, *disguise))


@pytest.mark.parametrize("driver", ["gcc -xc", "clang -xc", "g++ -xc++", "clang++ -xc++"])
def test_two_fields_in_one_program(generate: Generate, tmp_path: Path, driver: str) -> None:
    inputs = generate("p256", name="base").inputs + generate("3329", name="small").inputs
    includes = [flag for flag in inputs if isinstance(flag, str)]
    run(*driver.split(), *STRICT, *includes, "-c", TESTS / "c/two_fields.c", cwd=tmp_path)
    run("gcc", *STRICT, "-Wl,--fatal-warnings", "two_fields.o", *inputs, cwd=tmp_path)
    run(tmp_path / "a.out")


@pytest.mark.parametrize("driver", ["g++", "clang++ -Wno-deprecated"])
def test_a_cpp_driver_compiles_every_file(generate: Generate, tmp_path: Path, driver: str) -> None:
    inputs = generate("p256", name="base").inputs + generate("3329", name="small").inputs
    run(*driver.split(), *STRICT, TESTS / "c/two_fields.c", *inputs, cwd=tmp_path)
    run(tmp_path / "a.out")


@pytest.mark.parametrize("build", ["gcc -O2 -flto", "gcc -O1 -fsanitize=address,undefined -DFE_PORTABLE"])
def test_the_demo(generate: Generate, tmp_path: Path, build: str) -> None:
    inputs = [*generate("curve25519", name="fe").inputs, TESTS.parent / "examples/x25519.c"]
    run(*build.split(), "-fno-sanitize-recover=all", *STRICT, *inputs, cwd=tmp_path)
    run(tmp_path / "a.out", env={"ASAN_OPTIONS": "detect_leaks=0"})


@pytest.mark.parametrize("name", ["a", "out", "carry", "int", "linux", "rax", "Fp2"])
def test_awkward_names(generate: Generate, tmp_path: Path, name: str) -> None:
    inputs = generate("2^127 - 1", name=name).inputs
    run("gcc", *FUSSY, "-shared", "-fPIC", "-Wl,-z,defs", *inputs, cwd=tmp_path)


def test_the_header_states_each_contract_and_label(generate: Generate) -> None:
    for flags in [[], ["--target", "portable"]]:
        generated = generate("p256", *flags)
        header = (generated.folder / "fp.h").read_text()
        assert "That p is prime is proved" in header
        for entry in generated.report["functions"]:
            before = header[: header.index(f" fp_{entry['operation']}(")]
            comment = before[before.rindex("/*") :]
            assert all(f"{heading}:" in comment for heading in ["Requires", "Ensures", "Aliasing", "Public"])
            label = comment[comment.index("Label:") :]
            assert [word for word in ["machine", "source"] if word in label] == entry["proved"]
