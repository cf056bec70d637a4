"""`limbsmith.toml`: it gives what the same options give, however it was saved, and mistakes are shown."""

import json
import os
import pty
import resource
import subprocess
from pathlib import Path
from typing import Any

import pytest

from support import LIMBSMITH, attempt, run

# Every release must read this file, and write the same files as these commands do. Add to it; never edit it.
VERSION_1 = """\
# The fields of a project — all keys.
version = 1

[[field]]
prime = "kyber"

[[field]]
prime = "2^61 - 1"
name = "m61"
output = "src/field"
lang = "c"
repr = "montgomery"
limbs = 1
word = 64
target = "portable"

[[field]]
prime = 8380417
name = "fq"
output = "src/field"
word = 32

[[field]]
prime = "2^61 - 1"
name = "m61"
output = "crate"
lang = "rust"
limbs = 2
"""
COMMANDS = [
    "kyber",
    "2^61-1 --name m61 -o src/field --repr montgomery --target portable",
    "8380417 --name fq -o src/field --word 32",
    "2^61-1 --name m61 -o crate --lang rust --limbs 2",
]
START = "version = 1\n[[field]]\n"
SEVEN = START + "prime = 7\n"


def gen(folder: Path, text: str | bytes, *flags: str, **options: Any) -> subprocess.CompletedProcess[str]:
    folder.mkdir(exist_ok=True)
    (folder / "limbsmith.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return attempt(LIMBSMITH, "gen", *flags, cwd=folder, **options)


def tree(folder: Path) -> dict[str, bytes | None]:
    """Everything in a folder but the project file."""
    paths = (path for path in folder.rglob("*") if path.name != "limbsmith.toml")
    return {str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None for path in paths}


@pytest.fixture(scope="module")
def expected(tmp_path_factory: pytest.TempPathFactory) -> dict[str, bytes | None]:
    folder = tmp_path_factory.mktemp("commands")
    for command in COMMANDS:
        run(LIMBSMITH, "gen", *command.split(), cwd=folder)
    return tree(folder)


SAVED = {
    "plain": VERSION_1.encode(),
    "byte-order mark": VERSION_1.encode("utf-8-sig"),
    "Windows line ends": VERSION_1.replace("\n", "\r\n").encode(),
    "Notepad": VERSION_1.replace("\n", "\r\n").rstrip().encode("utf-8-sig"),
    "PowerShell": VERSION_1.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": ("\ufeff" + VERSION_1).encode("utf-16-be"),
    "quoted numbers": VERSION_1.replace("8380417", '"8380417"').replace("= 32", "= '32'").encode(),
    "integers": VERSION_1.replace('"kyber"', "3_329").replace('"2^61 - 1"', hex(2**61 - 1)).encode(),
    "capitals": VERSION_1.replace("montgomery", "Montgomery").replace('"c"', '"C"').encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_project_gives_what_its_commands_give(
    tmp_path: Path, expected: dict[str, bytes | None], form: str
) -> None:
    done = gen(tmp_path, SAVED[form])
    assert (done.returncode, done.stderr) == (0, "")
    assert tree(tmp_path) == expected


@pytest.mark.parametrize("spell", [str, hex, oct, bin])
def test_an_integer_may_be_longer_than_64_bits(tmp_path: Path, spell: Any) -> None:
    done = gen(tmp_path, f"{START}prime = {spell(2**130 - 5)}", "--json")
    assert int(json.loads(done.stdout)["fields"][0]["prime"], 16) == 2**130 - 5


def test_factors_reach_the_rebuild_line_however_they_are_written(tmp_path: Path) -> None:
    assert gen(tmp_path / "file", SEVEN + "factors = ['2^61 - 1', 0x3, 3]").returncode == 0
    assert "--factors 3,2305843009213693951\n" in (tmp_path / "file/fp.h").read_text()
    run(LIMBSMITH, "gen", "7", "--factors", "2305843009213693951, 3", "-o", "line", cwd=tmp_path)
    assert tree(tmp_path / "line") == tree(tmp_path / "file")


def test_an_empty_list_of_factors_changes_nothing(tmp_path: Path) -> None:
    assert gen(tmp_path, SEVEN).returncode == 0
    assert gen(tmp_path, SEVEN + "factors = []", "--check").returncode == 0


@pytest.mark.parametrize(("factors", "cause"), [("3,1", "above 1"), ("-3", "negative"), ("3,", "empty")])
def test_a_bad_factor_on_the_command_line_is_refused(tmp_path: Path, factors: str, cause: str) -> None:
    done = attempt(LIMBSMITH, "gen", "7", "--factors", factors, cwd=tmp_path)
    assert (done.returncode, tree(tmp_path)) == (2, {})
    assert "--factors" in done.stderr
    assert cause in done.stderr


def test_every_option_of_gen_is_a_key(tmp_path: Path) -> None:
    lines = run(LIMBSMITH, "gen", "-h").partition("Options:")[2].splitlines()
    options = {word[2:] for line in lines for word in line.split()[:2] if word.startswith("--")}
    keys = gen(tmp_path, SEVEN + "zzz = 1").stderr.partition("the keys here are")[2].split("`")[1::2]
    assert set(keys) == options - {"project", "check", "json", "help"} | {"prime"}


def test_paths_start_from_the_file(tmp_path: Path, expected: dict[str, bytes | None]) -> None:
    project = tmp_path / "project"
    project.mkdir()
    (project / "limbsmith.toml").write_text(VERSION_1)
    run(LIMBSMITH, "gen", "--project", "project/limbsmith.toml", cwd=tmp_path)
    assert (tree(project), os.listdir(tmp_path)) == (expected, ["project"])
    report = json.loads(run(LIMBSMITH, "gen", "--check", "--json", cwd=project / "src/field"))
    assert report["project"] == "../../limbsmith.toml"
    assert report["fields"][1]["files"][0] == {"path": "../../src/field/m61.h", "status": "unchanged"}


def test_check_guards_every_field_and_writes_nothing(tmp_path: Path) -> None:
    assert (gen(tmp_path, VERSION_1, "--check").returncode, tree(tmp_path)) == (1, {})
    gen(tmp_path, VERSION_1)
    assert gen(tmp_path, VERSION_1, "--check").returncode == 0
    with (tmp_path / "src/field/m61.c").open("a") as file:
        file.write("\n")
    before = tree(tmp_path)
    done = gen(tmp_path, VERSION_1, "--check", "--json")
    files = [file for field in json.loads(done.stdout)["fields"] for file in field["files"]]
    assert [file for file in files if file["status"] != "unchanged"] == [
        {"path": "src/field/m61.c", "status": "differs"}
    ]
    assert (done.returncode, tree(tmp_path)) == (1, before)


@pytest.mark.parametrize(
    ("text", "line", "cause", "suggestion"),
    [
        ("", 1, "version", "`version = 1`"),
        ("[[field]]\nprime = 7\nversion = 1", 1, "version", "start the file"),
        ("# Ours\nversion = 2\nfuture = true", 2, "format version 2", "newer Limbsmith"),
        ("version = 0", 1, "no format version 0", "`version = 1`"),
        ('version = "1"', 1, "found a string", "`version = 1`"),
        ("version = 1.0", 1, "found a float", "`version = 1`"),
        ("version = 1", 1, "no field", "[[field]]"),
        ("version = 1\n[[fields]]\nprime = 7", 2, "unknown key `fields`", "mean `field`"),
        ("version = 1\n[field]\nprime = 7", 2, "found a table", "[[field]]"),
        ('version = 1\nfield = ["p256"]', 2, "found a string", "[[field]]"),
        ("version = 1\nprime = 7", 2, "unknown key `prime`", "below a line `[[field]]`"),
        (SEVEN + "\n[[field]]\nname = 'fq'", 5, "no `prime`", "prime = "),
        (START + "prmie = 7", 3, "unknown key `prmie`", "mean `prime`"),
        (START + "modulus = 7", 3, "unknown key", "mean `prime`"),
        (SEVEN + "language = 'c'", 4, "unknown key", "mean `lang`"),
        (SEVEN + "colour = 'red'", 4, "unknown key", "`prime`, `name`"),
        (SEVEN + "repr = 'montgommery'", 4, "unknown value", "mean `montgomery`"),
        (SEVEN + "lang = 'cobol'", 4, "unknown value", "`c`, `rust`"),
        (SEVEN + "lang = ['c', 'go']", 4, "found an array", "`c`, `rust`"),
        (SEVEN + "word = 16", 4, "unknown value `16`", "`32`, `64`"),
        (SEVEN + "limbs = '5'", 4, "found a string", "without quotes"),
        (SEVEN + "limbs = -1", 4, "out of range", "whole number"),
        (SEVEN + "repr = 'montgomery'\nlimbs = 2", 5, "has 1 limb", "leave the count out"),
        (SEVEN + "target = 'x86-64'\nlang = 'go'", 4, "no x86-64 assembly", "`portable`"),
        (START + "prime = 'poly1305'\nlimbs = 2", 4, "3 limbs work", "left out"),
        (SEVEN + "name = 'p-256'", 4, "a name is", '"fp"'),
        (SEVEN + "factors = 3", 4, "expected a list", "[1000003, "),
        (SEVEN + "factors = [\n3,\n1,\n]", 6, "above 1", "[1000003, "),
        (SEVEN + "factors = [\n'2 - 5']", 5, "negative", "[1000003, "),
        (SEVEN + "factors = [3.0]", 4, "found a float", "[1000003, "),
        (SEVEN + "factors = ['2^2000']", 4, "2001 bits", "[1000003, "),
        (SEVEN + "output = ''", 4, "empty", "src/field"),
        (SEVEN + 'output = "src\\field"', 4, "backslash", "`/`"),
        (SEVEN + 'output = "src\\gen"', 4, "not TOML", "`/`"),
        (SEVEN + "output = '~/field'", 4, "`~`", "this file's folder"),
        (START + "prime = 'p265'", 3, "unknown name", "mean `p256`"),
        (START + "prime = 9", 3, "composite", "2^255 - 19"),
        (START + "prime = -7", 3, "negative", "odd prime"),
        (START + "prime = 7.0", 3, "found a float", "an integer"),
        (START + "prime = p256", 3, "not TOML", '`prime = "p256"`'),
        (START + "prime = 2^255 - 19  # ours", 3, "not TOML", '`prime = "2^255 - 19"`'),
        (START + "prime = “p256”", 3, "not TOML", "straight quotes"),
        (START + "prime: 7", 3, "not TOML", "key = "),
        (START + 'prime = "p256', 3, "not TOML", "key = "),
        (SEVEN + "prime = 11", 4, "duplicate", "its own `[[field]]`"),
        (SEVEN + "# caf\udce9", 4, "not UTF-8", "save it"),
        (SEVEN + "[[field]]\nprime = 'bn254'\nrepr = 'saturated'", 6, "Montgomery", "left out"),
        (SEVEN + "[[field]]\nprime = 11", 5, "two fields would write ./fp.h", "another `name`"),
        (SEVEN + "[[field]]\nprime = 11\nname = 'FP'", 6, "line 3", "another case"),
        (SEVEN + "[[field]]\nprime = 11\noutput = 'a/..'", 6, "two fields", "`output`"),
        (SEVEN + "[[field]]\nprime = 11\noutput = 'fp.h'", 6, "two fields", "`output`"),
        (
            SEVEN + "lang = 'go'\n[[field]]\nprime = 11\nname = 'fq'\nlang = 'go'",
            8,
            "two Go packages",
            "`output`",
        ),
    ],
)
def test_a_mistake_is_shown_with_its_line_and_a_suggestion(
    tmp_path: Path, text: str, line: int, cause: str, suggestion: str
) -> None:
    saved = text.encode(errors="surrogateescape")
    done = gen(tmp_path, saved)
    assert (done.returncode, done.stdout, tree(tmp_path)) == (2, "", {})
    message, _, advice = done.stderr.partition("\nhelp: ")
    assert cause in message
    assert f"at limbsmith.toml:{line}:" in message
    assert f"{line} | {saved.decode(errors='replace').split(chr(10))[line - 1]}" in message
    assert suggestion in advice
    assert gen(tmp_path, b"\xef\xbb\xbf" + saved.replace(b"\n", b"\r\n")).stderr == done.stderr


def test_a_link_does_not_hide_that_two_fields_share_a_file(tmp_path: Path) -> None:
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    done = gen(tmp_path, SEVEN + "output = 'real/new'\n[[field]]\nprime = 11\noutput = 'link/new'")
    assert (done.returncode, tree(tmp_path / "real")) == (2, {})
    assert "two fields" in done.stderr


@pytest.mark.parametrize(
    "flags",
    ["--name fp", "--output .", "--lang c", "--repr auto", "--limbs 1", "--word 64", "--target portable"],
)
def test_options_of_one_field_need_a_prime(tmp_path: Path, flags: str) -> None:
    done = gen(tmp_path, SEVEN, *flags.split())
    assert (done.returncode, tree(tmp_path)) == (2, {})
    assert f"{flags.split()[0]} is about one field" in done.stderr


def test_a_prime_on_the_command_line_leaves_the_file_unread(tmp_path: Path) -> None:
    assert gen(tmp_path, "not TOML", "7").returncode == 0


def test_a_foreign_file_in_the_last_field_stops_the_first(tmp_path: Path) -> None:
    (tmp_path / "fq.c").write_text("mine")
    done = gen(tmp_path, SEVEN + "output = 'new'\n[[field]]\nprime = 11\nname = 'fq'")
    assert (done.returncode, tree(tmp_path)) == (2, {"fq.c": b"mine"})


def test_a_failed_write_in_the_last_field_changes_nothing(tmp_path: Path) -> None:
    gen(tmp_path / "small", SEVEN)
    limit = max(len(text or b"") for text in tree(tmp_path / "small").values()) + 100
    done = gen(
        tmp_path / "both",
        SEVEN + "output = 'first'\n[[field]]\nprime = '2^192 - 2^64 - 1'\noutput = 'last'",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert (done.returncode, tree(tmp_path / "both")) == (2, {})
    assert "cannot write last/" in done.stderr


def test_a_terminal_gets_a_progress_bar(tmp_path: Path) -> None:
    (tmp_path / "limbsmith.toml").write_text(SEVEN)
    screen, terminal = pty.openpty()
    command = [str(LIMBSMITH), "gen", "--json"]
    output = subprocess.check_output(command, cwd=tmp_path, stderr=terminal, env={"TERM": "xterm"})
    os.close(terminal)
    assert b"Proving [" in os.read(screen, 4096)
    os.close(screen)
    assert json.loads(output)["fields"][0]["name"] == "fp"
