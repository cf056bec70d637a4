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

# No function that is written by hand may claim more.
LABEL = re.compile(r"Label: tested(?:, on the proved kernels of ([^.]+))?\.")
RUST_ITEM = re.compile(r"\s*pub (?:\w+ )*(fn|struct) (\w+)")
# A kernel, under its comment and any attributes.
KERNEL = re.compile(
    r"Label: (machine|source)\.[^\n]*\n(?:#\[.*\n)*[^\n]*fn (\w+?)(?:_x(\d+))?_proved\(([^)]*)\)"
)

INTRODUCTION = """\
<!-- Written by scripts/label_table.py. Do not edit. -->
# Labels of the library

| Label | Proved | Still trusted |
|---|---|---|
| machine | These bytes meet the contract | Lean, `Spec/`, the assembler and linker, the processor |
| source | The kernel or loop meets the contract | Also the printer and rustc |
| tested | Nothing; it is compared with other implementations | All of it |

A call passes through three layers, and is only as sure as the weakest.

1. The public function checks lengths, picks a path, buffers and pads. It is hand-written, and **tested**.
2. A generated loop cuts the blocks among the kernels. It is proved for every length, as **source**.
3. A kernel takes a fixed number of blocks. Its result and its constant time are proved, as labelled below.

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


def kernels() -> Iterator[Kernel]:
    for file in sorted(SOURCES.glob("generated/*/*.rs")):
        if file.name == "mod.rs":
            continue
        text = file.read_text()
        needs = tuple(re.findall(r"Feature::(\w+)", text))
        found = KERNEL.findall(text)
        if not found or len(found) != len(re.findall(r"fn \w+_proved\(", text)):
            raise Unlabelled(f"a kernel in {file}")
        for label, function, blocks, parameters in found:
            yield Kernel(file.parent.name, file.stem, needs, function, blocks, label, parameters)


def rests_on(name: str, comment: str) -> tuple[str, str]:
    """A function, and the kernels that its label names."""
    labels = LABEL.findall(comment)
    if len(labels) != 1 or comment.count("Label:") != 1:
        raise Unlabelled(name)
    return name, labels[0]


def rust_functions(module: str, text: str) -> Iterator[tuple[str, str]]:
    """Items that are not for users are at most `pub(crate)`. A type for RustCrypto stands for its methods."""
    comment, owner = "", ""
    for line in text.splitlines():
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
        if top != "generated":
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


def document() -> str:
    sections = {
        "Kernels": kernel_table(),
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
        TABLE.write_text(document())
    except Unlabelled as error:
        sys.exit(f"error: {error} lacks its label, or claims more than `tested`")
