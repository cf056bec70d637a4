"""The commands of the docs that build, test or time the checkout. None changes a file that Git tracks.

Those that are part of the test run cannot run again within it. They are only resolved: Make must have
their steps among those of `make test-full`, and Cargo's and pytest's must select a test.
"""

import argparse
import fcntl
import os
import re
import shlex
import shutil

import pytest

from crypto_support import TARGET
from label_table import TABLE, document
from manual import each, examples, find, follows, slow
from manual.pages import VARIABLES
from manual.workspace import suites
from support import FULL, ROOT, needs_adx, run

# Cargo builds here what would otherwise replace an executable that other tests are running.
APART = str(TARGET / "manual")


def commands(pattern):
    return [
        it for it in examples() if it.language == "command" and re.fullmatch(VARIABLES + pattern, it.text)
    ]


@pytest.fixture
def checkout(reader):
    reader.folder = ROOT
    if "CARGO_TARGET_DIR" in os.environ:
        reader.environment["CARGO_TARGET_DIR"] = str(TARGET)
    return reader


@pytest.fixture
def alone(checkout):
    """The checkout, while no other such test builds in it."""
    TARGET.mkdir(exist_ok=True)
    with (TARGET / "manual.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield checkout


@each(commands(r"make( (test\S*|lint|audit|demo|library))?|\.ci/run"))
def test_make_resolves_to_steps_of_the_test_run(checkout, example):
    def steps(command):
        return set(checkout.run(command, MAKEFLAGS="n").splitlines())

    assert steps(example)
    assert steps(example) <= steps("make test") | steps("make test-full")


@each(commands(r"(make binary && )?(\S*/)?pytest .*"))
def test_pytest_resolves_to_some_test(checkout, example):
    # To widen the samples would build them.
    command = example.text if FULL else example.text.removeprefix("LIMBSMITH_FULL=1 ")
    assert "::test_" in checkout.run(command, MAKEFLAGS="n", PYTEST_ADDOPTS="--collect-only --quiet")


@each(commands("cargo test( .*)?"))
def test_cargo_resolves_to_some_test(example):
    parser = argparse.ArgumentParser()
    parser.add_argument("-p")
    parser.add_argument("--test")
    parser.add_argument("--lib", action="store_true")
    parser.add_argument("filter", nargs="?", default="")
    ours, _, theirs = example.text.partition("cargo test")[2].partition(" -- ")
    asked = parser.parse_args(shlex.split(ours))
    programs = suites(asked.p, asked.test, asked.lib)
    assert any(": test\n" in run(it, "--list", asked.filter, *shlex.split(theirs)) for it in programs)


@slow
@each(commands("cargo test .*"))
def test_cargo_builds_and_lists_those_tests(alone, example):
    """A package by itself has other features than it has in the workspace."""
    separator = "" if " -- " in example.text else " --"
    assert ": test\n" in alone.run(f"{example.text}{separator} --list", CARGO_TARGET_DIR=APART)


@slow
@each(commands("cargo run .* --example generate -- --check .*"))
def test_proving_some_kernels(alone, example):
    printed = alone.run(example, CARGO_TARGET_DIR=APART)
    assert all(f"proved {name}" in printed for name in example.text.partition("--check")[2].split())


@slow
@each(commands("cargo (doc .*|build)"))
def test_cargo_builds(alone, example):
    assert "Finished" in alone.run(example, CARGO_TARGET_DIR=APART, BROWSER="true")


@slow
@each(commands(r"make( demo| library)?"))
def test_make_builds(alone, example):
    alone.run(example)


@slow
@each(commands("make library-kernels( .*)?"))
def test_writing_the_kernels(alone, example, tmp_path):
    """They go to another folder. The table of labels is not written, since it is current."""
    assert TABLE.read_text() == document()
    folder = tmp_path / "generated"
    alone.run(f"{example.text} ARGS+=--folder={folder}", CARGO_TARGET_DIR=APART)
    written = {file.relative_to(folder): file.read_text() for file in folder.rglob("*.rs")}
    assert written
    assert all((ROOT / "crates/crypto/src/generated" / name).read_text() == written[name] for name in written)


@slow
@needs_adx
@each(commands("make bench(-library)?( .*)?"))
def test_a_benchmark_prints_figures(alone, example):
    assert re.search(r"^\|.* \**\d+\.\d+\** \|", alone.run(example), re.MULTILINE)


@slow
@each(commands("make fuzz( .*)?"))
def test_fuzzing_for_two_seconds(alone, example):
    command = (
        re.sub(r"(?<=ARGS=')\d+", "2", example.text) if "ARGS" in example.text else f"{example.text} ARGS=2"
    )
    assert "stat::number_of_executed_units" in alone.run(command)


@follows("building.md", install="make install-library")
def test_installing_the_library(checkout, install, tmp_path):
    checkout.run(install, DESTDIR=str(tmp_path))
    assert (tmp_path / "usr/local/lib/pkgconfig/limbsmith-crypto.pc").exists()


@slow
@follows("corpus.md", script="-m corpus")
def test_listing_the_corpus(checkout, script):
    assert len(checkout.run(script).splitlines()) == 296


@each([find("library.md", "python3 scripts/label_table.py")])
def test_the_table_of_labels_is_what_its_script_writes(reader, example):
    reader.link("crates", ROOT / "crates")
    reader.link("lean", ROOT / "lean")
    shutil.copytree(ROOT / "scripts", reader.folder / "scripts")
    table = reader.write("docs/library-labels.md", "")
    reader.run(example)
    assert table.read_text() == TABLE.read_text(), f"run `{example.text}`"
