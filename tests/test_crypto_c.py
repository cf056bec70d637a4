"""The library's C interface: its results, its refusals, and its header."""

import ctypes
import hashlib
import random
import signal
import tomllib

import pytest

from crypto_support import compile_c, library
from label_table import HEADER, c_functions
from support import ROOT, STRICT, TESTS, attempt, needs_x86_64, run


def test_every_function_against_openssl(tmp_path):
    program = compile_c("c/crypto_interface.c", tmp_path, library("so"), "-lcrypto")
    run(program)
    aborted = attempt(program, "null", cwd=tmp_path)
    assert aborted.returncode == -signal.SIGABRT
    assert "a pointer is null" in aborted.stderr


def exports(file):
    return set(run("nm", "--dynamic", "--defined-only", "--format=just-symbols", file).split())


def test_the_header_declares_what_is_exported_and_tested():
    declared = {name for name, _ in c_functions(HEADER.read_text())}
    assert declared == exports(library("so"))
    calls = "".join(file.read_text() for file in [*TESTS.glob("c/crypto_*.c"), *TESTS.glob("*crypto_*.py")])
    assert [name for name in declared if name not in calls] == []


def test_the_version_is_cargos():
    version = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
    major, minor, patch = map(int, version.split("-")[0].split("."))
    number = 1_000_000 * major + 1_000 * minor + patch
    assert f"\n#define LIMBSMITH_VERSION {number}\n" in HEADER.read_text()
    assert ctypes.CDLL(library("so")).limbsmith_version() == number


def test_the_installed_library_has_a_soname_and_the_same_exports(tmp_path):
    run(ROOT / "scripts/install-library.sh", tmp_path)
    installed = tmp_path / "lib/liblimbsmith_crypto.so"
    assert f"Library soname: [{installed.readlink()}]" in run("readelf", "--dynamic", installed)
    assert exports(installed) == exports(library("so"))


@pytest.mark.parametrize(
    "compiler", [("clang", "-xc", "-std=c99"), ("g++", "-xc++", "-std=c++11")], ids=" ".join
)
def test_the_header_stands_alone(compiler):
    run(*compiler, *STRICT, "-fsyntax-only", HEADER)


@pytest.mark.parametrize(("name", "most"), [("blake2b", 64), ("blake2s", 32)])
def test_blake2_with_every_length_of_key_and_output(name, most):
    function, rng = getattr(ctypes.CDLL(library("so")), f"limbsmith_{name}"), random.Random(most)
    function.argtypes = [ctypes.c_char_p, ctypes.c_size_t] * 3
    for key in map(rng.randbytes, range(most + 1)):
        for size in range(1, most + 1):
            out, message = ctypes.create_string_buffer(size), rng.randbytes(rng.randrange(300))
            assert function(out, size, message, len(message), key, len(key)) == 0
            assert out.raw == getattr(hashlib, name)(message, key=key, digest_size=size).digest()


@needs_x86_64
def test_no_key_is_left_on_the_stack(tmp_path):
    """Lazy binding would save registers there."""
    assert run(compile_c("c/crypto_residue.c", tmp_path, library("so"), "-Wl,-z,now")) == "careless\n"
