"""Assembly in NASM's syntax, for `--hints-file`."""

import re
from pathlib import Path

from support import run


def function(label: str, *lines: str) -> str:
    return "\n".join(["SECTION .text", f"\tGLOBAL {label}", f"{label}:", *lines, "ret", "; the end\n"])


def in_nasm_syntax(file: Path, symbol: str) -> list[str]:
    listing = run("objdump", f"--disassemble={symbol}", "-Mintel", "--no-show-raw-insn", file)
    return re.findall(r"^ +\w+:\t(.*)", listing.replace(" PTR", "").replace("movabs", "mov"), re.MULTILINE)
