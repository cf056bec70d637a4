"""The library on old x86-64 processors and on AArch64, under qemu-user, and with no operating system."""

import os
import re
import shutil
from pathlib import Path

import pytest

from crypto_support import TARGET, outcomes, paths_program, paths_that_ran
from support import FULL, ROOT, TESTS, attempt, needs_x86_64, run

PRIMITIVES = ["sha256", "sha512_many", "chacha20", "poly1305", "aes_gcm"]
# QEMU's models, and the path that each should pick for those primitives.
MODELS = {
    "Opteron_G1": "portable serial portable sse portable",  # nothing after SSE2, and no leaf 7 of cpuid
    "Nehalem": "portable serial sse sse portable",
    "Westmere,-pclmulqdq": "portable serial sse sse portable",
    "SandyBridge": "portable serial sse sse aesni",
    "Haswell,-xsave": "portable serial sse sse aesni",  # AVX2, which the operating system has not enabled
    "Haswell,-bmi2": "portable avx2 avx2 avx2 aesni",
    "Haswell": "avx2 avx2 avx2 avx2 aesni",
}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return paths_program(tmp_path_factory.mktemp("paths"))


@needs_x86_64
@pytest.mark.parametrize("model", MODELS)
def test_each_processor_gets_paths_that_it_can_run(program, model):
    """The program runs every path that it may force. QEMU stops at an instruction that the model lacks."""
    output = run("qemu-x86_64", "-cpu", model, program)
    assert " ".join(outcomes(output)[primitive]["chosen"] for primitive in PRIMITIVES) == MODELS[model]
    ran = paths_that_ran(output, run(program))
    assert all((primitive, paths["chosen"]) in ran for primitive, paths in outcomes(output).items())


@needs_x86_64
def test_it_needs_no_std_and_no_allocator(tmp_path):
    """`std` would bring a second panic handler, and `alloc` would ask for an allocator."""
    shutil.copytree(TESTS / "rust/freestanding", tmp_path, dirs_exist_ok=True)
    manifest = tmp_path / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace("../../..", str(ROOT)))
    shutil.copy(ROOT / "Cargo.lock", tmp_path)
    run("cargo", "run", "--quiet", "--example=freestanding", "--target-dir", TARGET / "outside", cwd=tmp_path)


@needs_x86_64
@pytest.mark.skipif(not FULL, reason="AArch64 needs LIMBSMITH_FULL=1")
@pytest.mark.skipif(not shutil.which("micromamba"), reason="the compiler for AArch64 comes by micromamba")
def test_aarch64():
    """The crate's own tests, against OpenSSL for AArch64, and built by the oldest Rust that it supports."""
    cross = Path(run(ROOT / "scripts/install.sh", "cross").strip())
    openssl, prefix = cross / "aarch64/lib", "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU"
    linking = "-Clink-arg=--target=aarch64-linux-gnu -Clink-arg=-fuse-ld=lld"
    emulator = "qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu"
    environment = os.environ | {
        "PATH": f"{cross / 'rust/bin'}:{os.environ['PATH']}",
        "LIMBSMITH_FULL": "0",
        f"{prefix}_LINKER": "clang",
        f"{prefix}_RUSTFLAGS": f"-Dwarnings -L{openssl} {linking}",
        f"{prefix}_RUNNER": f"{emulator} -E LD_LIBRARY_PATH={openssl}",
    }
    options = ["--target=aarch64-unknown-linux-gnu", f"--target-dir={TARGET}/cross", "--release", "--locked"]
    done = attempt("cargo", "test", "--package", "limbsmith-crypto", *options, cwd=ROOT, env=environment)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    assert re.search(r"ciphers::sealing_and_opening_at_every_length \.\.\. ok", done.stdout)
    assert "which this processor lacks" not in done.stderr
