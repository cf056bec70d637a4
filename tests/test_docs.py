"""Every block and command of the docs has a test, and the means of running them notice a fault."""

import re

import pytest

from manual import Example, assert_excerpt, examples
from manual.pages import commands, read, without_comment
from manual.selection import tested as examples_with_a_test

FLAGS = "it names a tool's options, and no file"
# Text that looks like a command and cannot be typed as one.
EXEMPT = {
    "cargo install": "it names the whole command of building.md, which is run",
    "cc -O2 -march=native": FLAGS,
    "clang -O2": FLAGS,
    "clang -O3 -march=native": FLAGS,
    "gcc -O2": FLAGS,
    "gcc -O3 -march=native": FLAGS,
    "jq -s": FLAGS,
    "llvm-mca -mcpu=icelake-server": FLAGS,
    "nasm -f elf64": FLAGS,
    "objdump -d": FLAGS,
    "openssl pkey": FLAGS,
    "rustc -O --emit=llvm-ir -Cno-vectorize-loops -Cno-vectorize-slp": FLAGS,
    "zig fmt --check": FLAGS,
}


def is_diagram(example):
    return example.language == "" and "─▶" in example.text


def test_every_example_has_a_test():
    tested = examples_with_a_test()
    # A command in the prose may quote a line of a block.
    scripts = [re.sub(r"(?m)^\$ ", "", it.text) for it in tested if it.language in ["sh", "console"]]
    known = {without_comment(line) for script in scripts for line in commands(script)} | set(EXEMPT)
    left = [it for it in examples() if it not in tested and it.text not in known and not is_diagram(it)]
    listing = "".join(f"\n{it.page}: {it.text}" for it in left)
    assert not left, f"no test runs these; see 'The manual' in docs/architecture.md:{listing}"


def test_every_exemption_is_needed():
    assert set(EXEMPT) <= {example.text for example in examples()}


def test_examples_are_found_however_they_are_written():
    page = (
        "Run `make`, or `X=1 cargo\ntest -p a`, but not `a + b` or `cargo`.\n\n| ``jq . \\| sh`` |\n\n"
        "    indented\n\n- In a list:\n  ~~~c\n  int `make`;\n  ~~~\n\n```sh\nmake a  # Why\nmake b\n```\n"
    )
    assert [(example.language, example.text) for example in read("", page)] == [
        ("", "    indented\n"),
        ("c", "  int `make`;\n"),
        *(("command", text) for text in ["make a", "make b", "make", "X=1 cargo test -p a", "jq . | sh"]),
    ]


@pytest.mark.parametrize("script", ["false\ntrue", "false && true\ntrue", "false |\n cat", "echo $UNSET"])
def test_a_failure_within_a_script_is_noticed(reader, script):
    assert reader.attempt(script).returncode != 0


@pytest.mark.parametrize(
    "console",
    ["$ seq 2\n1\n", "$ seq 2\n", "$ seq 2\n...\n1\n", "$ false\n", "$ echo error: no\nerror: no\n"],
)
def test_other_output_than_is_shown_is_noticed(reader, console):
    reader.replay(Example("console", "$ seq 4\n1\n...\n4\n", ""))
    with pytest.raises(AssertionError):
        reader.replay(Example("console", console, ""))


def test_an_excerpt_keeps_its_order():
    assert_excerpt("a b ... d", "a\nb c d e")
    with pytest.raises(AssertionError):
        assert_excerpt("d ... a", "a\nb c d e")
