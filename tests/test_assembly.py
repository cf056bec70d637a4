"""The assembly is the proved bytes, and behaves in a real program."""

import ctypes
from pathlib import Path

import pytest

import blackbox
from blackbox import Field
from support import (
    COMPILERS,
    PROMISE_ADX,
    STRICT,
    TESTS,
    Generate,
    attempt,
    named_primes,
    needs_adx,
    needs_x86_64,
    run,
    sample,
    symbols,
)

pytestmark = needs_x86_64

PRIMES = ["p256", "curve25519", "bls12_381", "p521", "3329"]
BMI2, ADX = 1 << 8, 1 << 19
ENDBR64 = bytes.fromhex("f30f1efa")


def text_section(file: Path) -> bytes:
    run("objcopy", "--output-target=binary", "--only-section=.text", file, file.with_suffix(".bin"))
    return file.with_suffix(".bin").read_bytes()


@pytest.mark.parametrize("prime", sample(PRIMES, named_primes()))
def test_assemblers_reproduce_the_proved_bytes(generate: Generate, tmp_path: Path, prime: str) -> None:
    generated, file = generate(prime), tmp_path / "fp.o"
    proved = {f"fp_{entry['operation']}": entry["machine_code"] for entry in generated.report["functions"]}
    proved = {name: bytes.fromhex(code) for name, code in proved.items() if code}
    assert {"fp_mul", "fp_square", "fp_add", "fp_sub"} <= proved.keys()
    for compiler in COMPILERS:
        for flags in [
            [],
            ["-O2", "-g", "-fcf-protection=none", *PROMISE_ADX],
            ["-fcf-protection=full", "-masm=intel"],
        ]:
            run(compiler, *STRICT, "-Wa,--fatal-warnings", *flags, "-c", generated.assembly, "-o", file)
            text, defined = text_section(file), symbols(file)
            for name, code in proved.items():
                start, size = defined[f"{name}.proved"]
                assert text[start : start + size] == code, f"{name} from {compiler} {flags}"
                if "-madx" in flags:
                    assert defined[name][0] == start, f"{name} is not the proved code's own entry"
                if "-madx" in flags or "-fcf-protection=full" in flags:
                    assert text[defined[name][0] :].startswith(ENDBR64)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("change", ["-Dmulx=nop; mulx", "-Dendbr64="], ids=["longer", "shorter"])
def test_code_of_another_length_does_not_assemble(
    generate: Generate, tmp_path: Path, compiler: str, change: str
) -> None:
    done = attempt(compiler, change, "-c", generate("p256").assembly, cwd=tmp_path)
    assert done.returncode != 0
    assert ".org" in done.stderr


@pytest.mark.parametrize(
    ("highest_leaf", "features", "uses_assembly"),
    [
        pytest.param(13, BMI2 | ADX, True, marks=needs_adx),
        pytest.param(7, 0xFFFFFFFF, True, marks=needs_adx),
        (13, 0xFFFFFFFF ^ ADX, False),
        (13, 0xFFFFFFFF ^ BMI2, False),
        (6, 0xFFFFFFFF, False),
    ],
)
def test_dispatch(
    generate: Generate, tmp_path: Path, highest_leaf: int, features: int, uses_assembly: bool
) -> None:
    """Replaces `cpuid` with code that describes another processor, and counts calls of the fallback."""
    cpuid = f"-Dcpuid=mov ${highest_leaf}, %eax; mov ${features}, %ebx; mov $-1, %ecx; mov $-1, %edx"
    counter = TESTS / "c/count_fallbacks.c"
    field = Field.build(
        generate("p256"), tmp_path, "gcc", "-O1", cpuid, "-Wl,--wrap=fp_mul_portable", counter
    )
    # The first call is the one that asks the processor.
    out, three, five = field.new(), field.load(3), field.load(5)
    field.call("mul", out, three, five)
    assert field.read(out) == 15
    assert ctypes.c_long.in_dll(field.library, "fallbacks").value == (0 if uses_assembly else 1)
    blackbox.check(field)
    assert (ctypes.c_long.in_dll(field.library, "fallbacks").value == 0) == uses_assembly


@needs_adx
@pytest.mark.parametrize("c_flags", [[], PROMISE_ADX], ids=["c-plain", "c-adx"])
@pytest.mark.parametrize("assembly_flags", [[], PROMISE_ADX], ids=["S-plain", "S-adx"])
def test_any_mix_of_flags_links(
    generate: Generate, tmp_path: Path, c_flags: list[str], assembly_flags: list[str]
) -> None:
    generated = generate("curve25519", name="fe")
    run("clang", "-O1", *c_flags, "-c", generated.c_file, cwd=tmp_path)
    run("gcc", *assembly_flags, "-c", generated.assembly, cwd=tmp_path)
    run("ar", "rcs", "libfe.a", "fe.o", "fe_x86_64.o", cwd=tmp_path)
    demo = TESTS.parent / "examples/x25519.c"
    run("gcc", f"-I{generated.folder}", demo, "libfe.a", "-Wl,--fatal-warnings,--gc-sections", cwd=tmp_path)
    run(tmp_path / "a.out")


def test_a_missing_or_unwanted_assembly_file_fails_to_link(generate: Generate, tmp_path: Path) -> None:
    generated = generate("3329")
    # A shared library may have undefined symbols, so this is the case that could pass unnoticed.
    missing = attempt("gcc", "-shared", "-fPIC", generated.c_file, cwd=tmp_path)
    assert missing.returncode != 0
    assert "fp_needs_its_S_file_linked_or_FP_PORTABLE_defined" in missing.stderr

    run("gcc", "-fPIC", "-DFP_PORTABLE", "-c", generated.c_file, cwd=tmp_path)
    unwanted = attempt("gcc", "-shared", "fp.o", generated.assembly, cwd=tmp_path)
    assert unwanted.returncode != 0
    assert "multiple definition" in unwanted.stderr


def test_a_macro_forces_portable_code(generate: Generate, tmp_path: Path) -> None:
    field = Field.build(generate("p256"), tmp_path, "gcc", "-O1", "-DFP_PORTABLE")
    assert not any(name.endswith(".proved") for name in symbols(tmp_path / "fp.so"))
    blackbox.check(field)


@needs_adx
@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("prime", sample(PRIMES, ["curve448", "bw6_761", "p384", "secp256k1"]))
def test_unwinding_from_every_instruction(
    generate: Generate, tmp_path: Path, prime: str, compiler: str
) -> None:
    generated = generate(prime)
    harness = [TESTS / "c/unwind.c", TESTS / "c/single_step.S"]
    run(compiler, *generated.inputs, *harness, "-o", tmp_path / "unwind")
    run(tmp_path / "unwind")


@needs_adx
def test_the_unwinding_test_notices_a_missing_directive(generate: Generate, tmp_path: Path) -> None:
    generated = generate("p256")
    lines = generated.assembly.read_text().splitlines(keepends=True)
    (tmp_path / "damaged.S").write_text("".join(line for line in lines if ".cfi_offset %r12" not in line))
    harness = [TESTS / "c/unwind.c", TESTS / "c/single_step.S"]
    run("gcc", f"-I{generated.folder}", generated.c_file, "damaged.S", *harness, cwd=tmp_path)
    assert "cannot unwind" in attempt(tmp_path / "a.out").stdout


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("flags", [[], ["-DFP_PORTABLE"]], ids=["used", "empty"])
def test_hardening_survives(generate: Generate, tmp_path: Path, compiler: str, flags: list[str]) -> None:
    hardened = ["-fcf-protection=full", "-shared", "-fPIC", "-nostdlib", *flags]
    run(compiler, *hardened, *generate("p256").inputs, "-o", tmp_path / "fp.so")
    headers = run("readelf", "--wide", "--segments", "--notes", "--dynamic", tmp_path / "fp.so")
    stack = next(line for line in headers.splitlines() if "GNU_STACK" in line)
    assert " RW " in stack
    assert "IBT, SHSTK" in headers
    assert "TEXTREL" not in headers
