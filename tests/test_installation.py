"""The main job runs outside the checkout, from each way of installing."""

import json
from pathlib import Path

import pytest

from manual import Example, Reader, follows
from support import FULL, ROOT, STRICT, run

rebuilds = pytest.mark.skipif(not FULL, reason="it builds the project again; `make test-full` runs it")


def run_the_demo(limbsmith: Path, folder: Path) -> None:
    """The empty environment has no PATH and no home, so nothing can lead to Lean."""
    run(limbsmith, "gen", "ed25519", "--name", "fe", cwd=folder, env={})
    run("cc", "-O2", *STRICT, "-I.", ROOT / "examples/x25519.c", "fe.c", "fe_x86_64.S", cwd=folder)
    run(folder / "a.out")


@rebuilds
@follows("building.md", dist="make dist")
def test_the_archive(reader: Reader, dist: Example, tmp_path: Path) -> None:
    # A target folder of its own keeps this from replacing the executable that other tests are running.
    reader.folder = ROOT
    archive = reader.run(dist, CARGO_TARGET_DIR=str(ROOT / "target/dist-test")).splitlines()[-1]
    run("tar", "--extract", "--strip-components=1", "--file", archive, cwd=tmp_path)
    run_the_demo(tmp_path / "limbsmith", tmp_path)

    libraries = run("ldd", tmp_path / "limbsmith")
    assert not any(word in libraries for word in ["lean", "gmp", "stdc++", "not found"])
    assert ".TH" in (tmp_path / "share/man/man1/limbsmith.1").read_text()
    assert "--no-wide-int" in run(tmp_path / "word_by_word_montgomery", "-h")
    assert "clap" in (tmp_path / "third-party/NOTICE").read_text()
    assert all(any(crate.iterdir()) for crate in (tmp_path / "third-party/crates").iterdir())


@rebuilds
@follows("building.md", install="--git URL")
def test_cargo_install_from_git(reader: Reader, install: Example, tmp_path: Path) -> None:
    """This installs the last commit, not the working tree."""
    reader.run(install.text.replace("URL", ROOT.as_uri()), CARGO_INSTALL_ROOT=str(tmp_path / "installed"))
    run_the_demo(tmp_path / "installed/bin/limbsmith", tmp_path)


def test_only_one_package_has_a_binary() -> None:
    """`cargo install --git` reads every manifest of the repository, and will not choose among several."""
    describe = ["cargo", "metadata", "--format-version=1", "--no-deps", "--manifest-path"]
    with_binaries = {
        package["name"]
        for manifest in run("git", "ls-files", "*Cargo.toml", cwd=ROOT).splitlines()
        for package in json.loads(run(*describe, ROOT / manifest))["packages"]
        if any("bin" in target["kind"] for target in package["targets"])
    }
    assert with_binaries == {"limbsmith"}
