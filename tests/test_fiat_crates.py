"""Limbsmith's output has the interface of the `fiat-crypto` crate, and that crate's users accept it."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from fiat import registry
from fiat.check import check
from fiat.command import Command
from fiat.drivers import running
from fiat.interpreter import as_list, documents
from support import FULL, ROOT, attempt, sample

BOTH_SIZES = (
    "curve25519 curve25519_scalar p224 p256 p256_scalar p384 p384_scalar p448_solinas p521 poly1305 "
    "secp256k1_dettman secp256k1_montgomery secp256k1_montgomery_scalar sm2 sm2_scalar"
)
MODULES = [f"{name}_{word}" for name in BOTH_SIZES.split() for word in [32, 64]]
MODULES += ["curve25519_solinas_64", "p434_64"]
PRIMITIVE = re.compile(r"(x|cmovznz)_u\d+$")


@pytest.fixture(scope="module")
def published(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = registry.source("fiat-crypto", registry.FIAT_CRYPTO, tmp_path_factory.mktemp("cargo")) / "src"
    assert {file.stem for file in folder.iterdir()} == {*MODULES, "lib"}
    return folder


def declarations(text: str) -> list[str]:
    """The element types in any order, and then the functions on them in theirs."""
    text = re.sub(r"\s+", " ", text).replace("( ", "(").replace(", )", ")")
    structs = sorted(re.findall(r"pub struct [^;]*;[^;]*;", text))
    functions = re.findall(r"pub const fn (\w+)\((.*?)\) \{", text)
    functions = [(name, re.sub(r"mut (out\d)", r"\1", rest)) for name, rest in functions]
    return structs + [f"{name}({rest})" for name, rest in functions if not PRIMITIVE.search(name)]


def documented_bounds(text: str) -> dict[tuple[str, str], list[int]]:
    """The upper bounds of each function's parameters, from the comments in fiat-crypto's Rust."""

    def upper(ranges: str) -> list[int]:
        return [int(bound, 16) for bound in re.findall(r"~> (\w+)", ranges)]

    of_type = dict(re.findall(r"The type (\w+) .*\n.*Bounds: (.*)", text))
    bounds = {}
    for comment, name, rest in re.findall(r"((?:///.*\n)+)#\[inline]\npub const fn (\w+)\((.*)\)", text):
        listed = dict(re.findall(r"/// +(\w+): (.*)", comment))
        for parameter, declared in re.findall(r"(\w+): (?:&mut |&)?(\w*)", rest):
            if not PRIMITIVE.search(name):
                bounds[name, parameter] = upper(listed.get(parameter) or of_type[declared])
    return bounds


@pytest.mark.parametrize(
    "module", sample(["curve25519_32", "p448_solinas_64", "p224_64", "secp256k1_dettman_64"], MODULES)
)
def test_signatures_and_bounds_are_the_crate_s(published: Path, module: str, tmp_path: Path) -> None:
    theirs = (published / f"{module}.rs").read_text()
    command = registry.command_behind(theirs)
    assert declarations(theirs)
    assert declarations(command.generate(tmp_path)) == declarations(theirs)

    as_json = Command(command.line.replace("--lang Rust --inline", "--lang JSON --no-primitives"))
    bounds = {
        (function["operation"], parameter["name"]): as_list(parameter["ubound"])
        for function in documents(as_json.generate(tmp_path))
        for parameter in function["returns"] + function["arguments"]
    }
    assert bounds == documented_bounds(theirs)


@pytest.mark.parametrize("module", sample(["poly1305_64"], ["p224_64", "secp256k1_dettman_32"]))
def test_the_crate_itself_meets_the_model(published: Path, module: str, tmp_path: Path) -> None:
    """So the other tests hold Limbsmith to fiat-crypto's rules, and not to a misreading of them."""
    theirs = (published / f"{module}.rs").read_text()
    command = registry.command_behind(theirs)
    with running(command, theirs, tmp_path) as code:
        check(code, command, 150)


@dataclass(frozen=True)
class User:
    """A crate that has fiat-crypto as a back end."""

    version: str
    # For each module that it uses: the multiplication, and the start of the names of the tests that need it.
    modules: dict[str, tuple[str, str]]


def rust_crypto(curve: str) -> User:
    field, scalar = (
        (f"fiat_{curve}_mul", "arithmetic::field::"),
        (f"fiat_{curve}_scalar_mul", "arithmetic::scalar::"),
    )
    return User("0.14.0", {curve: field, f"{curve}_scalar": scalar})


USERS = {
    "p384": rust_crypto("p384"),
    "sm2": rust_crypto("sm2"),
    "curve25519-dalek": User("5.1.0", {"curve25519": ("fiat_25519_carry_mul", "field::")}),
}


def copy_with_patch(name: str, folder: Path) -> Path:
    """A copy of the crate that takes fiat-crypto from `folder`. It lacks only its benchmarks."""
    crate = folder / name
    shutil.copytree(registry.source(name, USERS[name].version, folder), crate)
    shutil.rmtree(crate / "benches")
    manifest = (crate / "Cargo.toml").read_text()
    manifest = re.sub(r"\[(\[bench]|dev-dependencies\.criterion)]\n(.+\n)*", "", manifest)
    patch = '[workspace]\n[patch.crates-io]\nfiat-crypto = { path = "../fiat-crypto" }\n'
    (crate / "Cargo.toml").write_text(f"{manifest}\n{patch}")
    return crate


def write_stand_in(folder: Path, modules: dict[str, str]) -> None:
    (folder / "src").mkdir(parents=True, exist_ok=True)
    (folder / "Cargo.toml").write_text(
        f'[package]\nname = "fiat-crypto"\nversion = "{registry.FIAT_CRYPTO}"\nedition = "2021"\n'
        "[features]\nstd = []\n"
    )
    (folder / "src/lib.rs").write_text("#![no_std]\n" + "".join(f"pub mod {name};\n" for name in modules))
    for name, text in modules.items():
        (folder / f"src/{name}.rs").write_text(text)


def damaged(text: str, function: str) -> str:
    """`text`, in which `function` gets the lowest bit of its result wrong."""
    signature = re.search(rf"pub const fn {function}\([^)]*\)", text)
    assert signature
    wrapper = f"{signature[0]} {{ sound(out1, arg1, arg2); out1.0[0] ^= 1; }}\n"
    return text.replace(f"pub const fn {function}(", "const fn sound(") + wrapper


def cargo_test(crate: Path, word: int, *arguments: str) -> subprocess.CompletedProcess[str]:
    settings = {"p384_backend": "fiat", "curve25519_dalek_backend": "fiat"}
    settings |= {"cpubits": str(word), "curve25519_dalek_bits": str(word)}
    flags = " ".join(f'--cfg {key}="{value}"' for key, value in settings.items())
    # The crates share dependencies, so they share a folder for them. Overflow is checked, as in any test.
    environment = os.environ | {
        "RUSTFLAGS": flags,
        "RUSTDOCFLAGS": flags,
        "CARGO_TARGET_DIR": str(ROOT / f"target/fiat-users-{word}"),
        "CARGO_PROFILE_DEV_DEBUG": "false",
    }
    return attempt("cargo", "test", "--all-features", *arguments, cwd=crate, env=environment)


@pytest.mark.skipif(not FULL, reason="building these crates is slow; set LIMBSMITH_FULL=1")
@pytest.mark.parametrize("word", [64, 32])
@pytest.mark.parametrize("name", USERS)
def test_users_of_the_crate_pass_their_own_tests(
    published: Path, name: str, word: int, tmp_path: Path
) -> None:
    # Only the modules of this word size exist, so the crate cannot be using the other.
    uses = {f"{stem}_{word}": use for stem, use in USERS[name].modules.items()}
    commands = {module: registry.command_behind((published / f"{module}.rs").read_text()) for module in uses}
    modules = {module: command.generate(tmp_path) for module, command in commands.items()}
    write_stand_in(tmp_path / "fiat-crypto", modules)
    crate = copy_with_patch(name, tmp_path)

    done = cargo_test(crate, word)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    counts = re.findall(r"test result: ok\. (\d+) passed; 0 failed; (\d+) ignored", done.stdout)
    passed, ignored = (sum(map(int, column)) for column in zip(*counts, strict=True))
    print(f"{name} {USERS[name].version}, {word} bits: {passed} passed, {ignored} ignored")
    assert passed > 30

    for module, (function, tests) in uses.items():
        write_stand_in(tmp_path / "fiat-crypto", modules | {module: damaged(modules[module], function)})
        control = cargo_test(crate, word, "--lib", tests)
        assert "test result: FAILED" in control.stdout, control.stdout[-2000:] + control.stderr[-2000:]
