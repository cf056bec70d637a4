"""Writes docs/library-labels.md from the labels in the library's sources and header."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "crates/crypto/src"
HEADER = ROOT / "crates/crypto-c/include/limbsmith_crypto.h"
TABLE = ROOT / "docs/library-labels.md"

# Files that several modules compile as their own.
SHARED = {"rfc7748": ["x25519", "x448"]}

# No function that is written by hand may claim more.
LABEL = re.compile(r"Label: tested(?:, on the proved kernels of ([^.]+))?\.")
RUST_ITEM = re.compile(r"\s*pub (?:\w+ )*(fn|struct) (\w+)")
FOR_THE_BENCHMARK = re.compile(r'#\[cfg\(feature = "_bench"\)\]\npub ')
# A kernel, under its comment and any attributes.
KERNEL = re.compile(
    r"Label: (machine|source)\.[^\n]*\n(?:#\[.*\n)*[^\n]*fn (\w+?)(?:_x(\d+))?_proved\(([^)]*)\)"
)
# A routine or a program, and what its theorem assumes.
PROGRAM = re.compile(r"Label: source, given its callees' contracts(?:, if (.+?))?\.(?: |$)")
COMMENTED_FUNCTION = re.compile(r"((?:^///.*\n)+)(?:^#\[.*\n)*^[\w ()]*fn (\w+)\(", re.MULTILINE)

INTRODUCTION = """\
<!-- Written by scripts/label_table.py. Do not edit. -->
# Labels of the library

| Label | Proved | Still trusted |
|---|---|---|
| machine | These bytes meet the contract | Lean, `Spec/`, the assembler and linker, the processor |
| source | The kernel, loop or program meets the contract | Also the printer and rustc |
| tested | Nothing; it is compared with other implementations | All of it |

A call passes through three layers, and is only as sure as the weakest.

1. The public function checks its inputs, picks a path, pads and encodes. It is hand-written, and **tested**.
2. A generated loop cuts the blocks among the kernels, or a program calls them in turn. Each is proved as
   **source**, given the contracts of its callees. The table of programs has any further hypothesis.
3. A kernel does a fixed amount of work. Its result and its constant time are proved, as labelled below.

The kernels' theorems assume that a written buffer overlaps no other, and that a prepared key or state came
from the same path's functions. The first layer sees to both. [What is trusted](trust.md) has the rest.
"""


class Unlabelled(Exception):
    """A public function lacks its label, or claims more than it may."""


@dataclass(frozen=True)
class Kernel:
    algorithm: str
    path: str
    needs: tuple[str, ...]
    function: str
    blocks: str  # empty for work of one size
    label: str
    parameters: str

    @property
    def name(self) -> str:
        return f"{self.function}_x{self.blocks}_proved" if self.blocks else f"{self.function}_proved"


@dataclass(frozen=True)
class Program:
    algorithm: str
    path: str
    name: str
    hypothesis: str  # empty if there is none


def path_files() -> Iterator[tuple[Path, str]]:
    for file in sorted(SOURCES.glob("generated/*/*.rs")):
        if file.stem not in ("mod", "tables"):
            yield file, file.read_text()


def kernels() -> Iterator[Kernel]:
    for file, text in path_files():
        needs = tuple(re.findall(r"Feature::(\w+)", text))
        found = KERNEL.findall(text)
        if len(found) != len(re.findall(r"fn \w+_proved\(", text)) or "Label: " not in text:
            raise Unlabelled(f"a kernel in {file}")
        for label, function, blocks, parameters in found:
            yield Kernel(file.parent.name, file.stem, needs, function, blocks, label, parameters)


def programs_in(text: str) -> Iterator[tuple[str, str]]:
    """Each program's name and hypothesis."""
    for comment, name in COMMENTED_FUNCTION.findall(text):
        if label := PROGRAM.search(" ".join(comment.replace("///", " ").split())):
            yield name, label[1] or ""


def programs() -> Iterator[Program]:
    for file, text in path_files():
        for name, hypothesis in programs_in(text):
            yield Program(file.parent.name, file.stem, name, hypothesis)


def rests_on(name: str, comment: str) -> tuple[str, str]:
    """A function, and the kernels that its label names."""
    labels = LABEL.findall(comment)
    if len(labels) != 1 or comment.count("Label:") != 1:
        raise Unlabelled(name)
    return name, labels[0]


def rust_functions(module: str, text: str) -> Iterator[tuple[str, str]]:
    """Items that are not for users are at most `pub(crate)`. A type for RustCrypto stands for its methods."""
    comment, owner = "", ""
    for line in FOR_THE_BENCHMARK.sub("", text).splitlines():
        if found := re.match(r"impl(?:<.*?>)? (\w+)", line):
            owner = f"{found[1]}::"
        elif line == "}":
            owner = ""
        if (
            (item := RUST_ITEM.match(line))
            and (item[1] == "fn" or module == "rustcrypto::")
            and "$" not in line
        ):
            yield rests_on(f"{module}{owner}{item[2]}", comment)
        if line.lstrip().startswith("///"):
            comment += line
        elif not line.lstrip().startswith("#["):
            comment = ""


def crate_functions() -> Iterator[tuple[str, str]]:
    modules = re.findall(r"^pub mod (\w+);", (SOURCES / "lib.rs").read_text(), re.MULTILINE)
    for file in sorted(SOURCES.rglob("*.rs")):
        top = file.relative_to(SOURCES).parts[0].removesuffix(".rs")
        if top in SHARED:
            for module in SHARED[top]:
                yield from rust_functions(f"{module}::", file.read_text())
        elif top != "generated":
            yield from rust_functions(f"{top}::" if top in modules else "", file.read_text())


def c_functions(header: str) -> Iterator[tuple[str, str]]:
    """Each declaration takes the comment that ends on the line before it."""
    for paragraph in header.split("\n\n"):
        comment, _, code = paragraph.rpartition("*/")
        names = re.findall(r"\b(limbsmith_\w+)\(", code)
        for name in names:
            yield rests_on(name, comment if name == names[0] else "")


def function_table(functions: Iterator[tuple[str, str]]) -> list[str]:
    rows = [f"| `{name}` | tested | {under or 'none'} |" for name, under in functions]
    return ["| Function | Label | Proved kernels under it |", "|---|---|---|", *rows]


def kernel_table() -> list[str]:
    paths: dict[tuple[str, str, str], list[Kernel]] = {}
    for kernel in kernels():
        paths.setdefault((kernel.algorithm, kernel.path, kernel.label), []).append(kernel)
    rows = [
        "| Algorithm | Path | Label | Functions, with the blocks of each kernel | Needs |",
        "|---|---|---|---|---|",
    ]
    for (algorithm, path, label), members in paths.items():
        sizes = {
            kernel.function: [k.blocks for k in members if k.function == kernel.function]
            for kernel in members
        }
        functions = [f"`{name}` {' '.join(blocks)}".strip() for name, blocks in sizes.items()]
        needs = " ".join(members[0].needs).upper() or "nothing"
        rows.append(f"| {algorithm} | {path} | {label} | {', '.join(functions)} | {needs} |")
    return rows


def program_table() -> list[str]:
    """Paths that have the same programs share a row."""
    names: dict[tuple[str, str, str], list[str]] = {}
    for program in programs():
        names.setdefault((program.algorithm, program.hypothesis, program.path), []).append(program.name)
    paths: dict[tuple[str, str, str], list[str]] = {}
    for (algorithm, hypothesis, path), members in names.items():
        listed = ", ".join(f"`{name}`" for name in members)
        paths.setdefault((algorithm, listed, hypothesis), []).append(path)
    rows = [
        f"| {algorithm} | {', '.join(members)} | source | {listed} | {hypothesis or 'none'} |"
        for (algorithm, listed, hypothesis), members in paths.items()
    ]
    return ["| Algorithm or field | Paths | Label | Programs | Hypothesis |", "|---|---|---|---|---|", *rows]


def document() -> str:
    sections = {
        "Kernels": kernel_table(),
        "Programs": program_table(),
        "Rust": [
            *function_table(crate_functions()),
            "",
            "The implementations of standard traits are tested too.",
        ],
        "C": function_table(c_functions(HEADER.read_text())),
    }
    return INTRODUCTION + "".join(
        f"\n## {title}\n\n" + "\n".join(rows) + "\n" for title, rows in sections.items()
    )


if __name__ == "__main__":
    try:
        text = document()
        if not TABLE.exists() or TABLE.read_text() != text:
            TABLE.write_text(text)
    except Unlabelled as error:
        sys.exit(f"error: {error} lacks its label, or claims more than `tested`")
