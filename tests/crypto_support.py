"""Building the library, and programs that use it."""

import functools
import os
from pathlib import Path

from support import ROOT, STRICT, TESTS, Argument, run

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
INCLUDE = ROOT / "crates/crypto-c/include"


@functools.cache
def library(suffix: str) -> Path:
    """The release build, as `a` or `so`."""
    run("cargo", "build", "--release", "--locked", "--package", "limbsmith-crypto-c", cwd=ROOT)
    return TARGET / f"release/liblimbsmith_crypto.{suffix}"


@functools.cache
def library_by_oldest_rust() -> Path:
    """The shared library, built by the oldest Rust that it supports. That comes by micromamba."""
    cross = Path(run(ROOT / "scripts/install.sh", "cross").strip())
    environment = os.environ | {"PATH": f"{cross / 'rust/bin'}:{os.environ['PATH']}"}
    options = ["--release", "--locked", f"--target-dir={TARGET}/cross"]
    run("cargo", "build", "--package", "limbsmith-crypto-c", *options, cwd=ROOT, env=environment)
    return TARGET / "cross/release/liblimbsmith_crypto.so"


def compile_c(source: str, folder: Path, *inputs: Argument) -> Path:
    program = folder / Path(source).stem
    run("gcc", "-std=c99", "-O1", *STRICT, f"-I{INCLUDE}", TESTS / source, *inputs, "-o", program)
    return program


def paths_program(folder: Path) -> Path:
    """`crypto_paths.c`, on the static library: that one keeps its symbols."""
    return compile_c(
        "c/crypto_paths.c", folder, library("a"), "-Wl,--gc-sections,--strip-debug", "-lpthread", "-ldl"
    )


def outcomes(output: str) -> dict[str, dict[str, str]]:
    """What that program printed: for each primitive, the sum of each path, and the path that is `chosen`."""
    table: dict[str, dict[str, str]] = {}
    for primitive, path, outcome in map(str.split, output.splitlines()):
        table.setdefault(primitive, {})[path] = outcome
    return table


def paths_that_ran(output: str, native: str) -> set[tuple[str, str]]:
    """Each must have given the results of the last path, which needs nothing, in a native run."""
    ran, expected = set(), outcomes(native)
    assert [*outcomes(output)] == [*expected]
    for primitive, paths in outcomes(output).items():
        assert [*paths] == [*expected[primitive]]
        for path, outcome in paths.items():
            if path != "chosen" and outcome != "absent":
                assert outcome == [*expected[primitive].values()][-1], f"{primitive} on {path}"
                ran.add((primitive, path))
    return ran


def primitive_of(algorithm: str) -> str:
    """The primitive that calls a generated module."""
    return "aes_gcm" if algorithm.startswith(("aes", "gcm", "ghash")) else algorithm
