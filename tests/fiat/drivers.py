"""Builds generated code into a program that Python can call.

The program reads a frame, calls one function on it, and writes it back. A frame has a header, with the
function's number and then the slot of each parameter, followed by the slots. The calls spell out the names
and types that fiat-crypto's code would have, so the compilers check those too.
"""

import os
import shutil
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fiat import model
from fiat.check import Code
from fiat.command import Command, respell
from fiat.interpreter import Interpreter
from fiat.model import Limbs, Type
from support import STRICT, Argument, run

HERE = Path(__file__).parent
HEADER, SLOTS, SLOT = 16, 10, 1024
JUNK = 0xA5


def cell_bits(command: Command, declared: Type) -> int:
    narrow = declared.kind == "bit" or (declared.kind == "bytes" and "--widen-bytes" not in command.flags)
    return 8 if narrow else command.word


def typedef(command: Command, declared: Type) -> str | None:
    """The name of an element's type, if it has one."""
    if declared.kind in ["bit", "word", "words", "bytes"] or "--no-field-element-typedefs" in command.flags:
        return None
    return command.name(f"{declared.kind}_field_element", "type")


def calls(command: Command, argument: Callable[[Type, str, bool], str]) -> Iterator[tuple[int, str]]:
    """Each function's number and call. `argument` gets a type, a pointer and whether it is an output."""
    for number, (operation, function) in enumerate(model.functions(command).items()):
        arguments = [
            argument(declared, f"p[{index}]", index < len(function.outputs))
            for index, declared in enumerate(function.parameters)
        ]
        yield number, f"{command.function(operation)}({', '.join(arguments)})"


def build_c(command: Command, text: str, folder: Path) -> list[Argument]:
    def argument(declared: Type, pointer: str, is_output: bool) -> str:
        const, cell = "" if is_output else "const ", f"uint{cell_bits(command, declared)}_t"
        if name := typedef(command, declared):
            return f"*({const}{name} *){pointer}"
        return (
            f"{'*' if declared.kind in ['bit', 'word'] and not is_output else ''}({const}{cell} *){pointer}"
        )

    (folder / "field.c").write_text(text)
    cases = "".join(f"case {number}: {call}; break;\n" for number, call in calls(command, argument))
    source = folder / "dispatch.c"
    source.write_text(f'#include "field.c"\nvoid dispatch(int f, void **p) {{ switch (f) {{\n{cases}}} }}\n')
    run("clang", "-std=c11", *STRICT, "-fsyntax-only", source)
    sanitizer = ["-fsanitize=undefined", "-fno-sanitize-recover"]
    run("gcc", "-std=c11", "-O1", *STRICT, *sanitizer, source, HERE / "driver.c", "-o", folder / "driver")
    return [folder / "driver"]


def build_rust(command: Command, text: str, folder: Path) -> list[Argument]:
    def argument(declared: Type, pointer: str, is_output: bool) -> str:
        cell, borrow = f"u{cell_bits(command, declared)}", "&mut " if is_output else "&"
        if declared.kind in ["bit", "word"]:
            return f"{borrow if is_output else ''}*{pointer}.cast::<{cell}>()"
        name = typedef(command, declared) or f"[{cell}; {len(declared.bounds)}]"
        return f"{borrow}*{pointer}.cast::<{name}>()"

    (folder / "code.rs").write_text(text)
    (folder / "field.rs").write_text("#![no_std]\npub mod code;\n")
    arms = "".join(f"{number} => {call},\n" for number, call in calls(command, argument))
    (folder / "dispatch.rs").write_text(
        "use field::code::*;\n"
        f"const unsafe fn dispatch(f: u8, p: [*mut u8; SLOTS]) {{ match f {{\n{arms}_ => panic!() }} }}\n"
    )
    # Without optimisation, arithmetic that overflows panics.
    rustc = ["rustc", "--edition=2021", "-Dwarnings"]
    run(*rustc, "--crate-type=rlib", "field.rs", cwd=folder)
    environment = os.environ | {"DISPATCH": str(folder / "dispatch.rs")}
    run(*rustc, "--extern=field=libfield.rlib", HERE / "driver.rs", cwd=folder, env=environment)
    return [folder / "driver"]


def build_go(command: Command, text: str, folder: Path) -> list[Argument]:
    def argument(declared: Type, pointer: str, is_output: bool) -> str:
        cell = f"uint{cell_bits(command, declared)}"
        if declared.kind == "bit":
            return f"{command.name('uint1', 'type', internal=True)}(*(*uint8)({pointer}))"
        if declared.kind == "word":
            return f"{'' if is_output else '*'}(*{cell})({pointer})"
        return f"(*{typedef(command, declared) or f'[{len(declared.bounds)}]{cell}'})({pointer})"

    (folder / "field").mkdir()
    (folder / "field/field.go").write_text(text)
    assert run("gofmt", "-d", folder / "field") == ""
    cases = "".join(f"case {number}: {call}\n" for number, call in calls(command, argument))
    source = f'package {command.flags["--package-name"]}\nimport "unsafe"\n'
    source += f"func Dispatch(f uint8, p []unsafe.Pointer) {{ switch f {{\n{cases}}} }}\n"
    if "--no-primitives" in command.flags:
        # CIRCL supplies this one primitive, with this signature.
        select = command.name("cmovznz_u64", internal=True)
        source += f"func {select}(out *uint64, bit, a, b uint64) {{ *out = a ^ (-bit & (a ^ b)) }}\n"
    (folder / "field/dispatch.go").write_text(source)
    (folder / "go.mod").write_text("module example\n\ngo 1.17\n")
    shutil.copy(HERE / "driver.go", folder)
    run("go", "build", "-buildvcs=false", "-o", "driver", "driver.go", cwd=folder)
    return [folder / "driver"]


def build_java(command: Command, text: str, folder: Path) -> list[Argument]:
    name = respell(command.flags["--class-case"], f"fiat_{command.description}")

    def argument(declared: Type, pointer: str, is_output: bool) -> str:
        if declared.kind not in ["bit", "word"]:
            return pointer
        return "word" if is_output else f"{pointer}[0]" + " & 1" * (declared.kind == "bit")

    cases = ""
    for (number, call), function in zip(
        calls(command, argument), model.functions(command).values(), strict=True
    ):
        body = f"{name}.{call};"
        for index in (index for index, output in enumerate(function.outputs) if output.kind == "word"):
            body = f"var word = new {name}.Box<Integer>(0); {body} p[{index}][0] = word.get();"
        cases += f"case {number} -> {{ {body} }}\n"
    (folder / f"{name}.java").write_text(text)
    (folder / "Dispatch.java").write_text(
        "package fiat_crypto;\npublic interface Dispatch {\n"
        f"static void call(int f, int[][] p) {{ switch (f) {{\n{cases}}} }} }}\n"
    )
    sources = [*folder.glob("*.java"), HERE / "Driver.java"]
    run("javac", "-J-XX:TieredStopAtLevel=1", "--release", "17", "-Werror", "-d", folder, *sources)
    return ["java", "-XX:TieredStopAtLevel=1", "-cp", folder, "Driver"]


def build_zig(command: Command, text: str, folder: Path) -> list[Argument]:
    def argument(declared: Type, pointer: str, is_output: bool) -> str:
        cell = f"u{cell_bits(command, declared)}"
        if declared.kind == "bit":
            return f"@as(u1, @intCast(at(u8, {pointer}).*))"
        array = cell if declared.kind == "word" else f"[{len(declared.bounds)}]{cell}"
        name = typedef(command, declared)
        return f"at({f'field.{name}' if name else array}, {pointer}){'' if is_output else '.*'}"

    (folder / "field.zig").write_text(text)
    arms = "".join(f"{number} => field.{call},\n" for number, call in calls(command, argument))
    (folder / "dispatch.zig").write_text(
        'const field = @import("field.zig");\n'
        "fn at(comptime T: type, p: *anyopaque) *T { return @ptrCast(@alignCast(p)); }\n"
        "export fn dispatch(f: c_int, p: [*]const *anyopaque) void {\n"
        f"switch (f) {{\n{arms}else => unreachable }} }}\n"
    )
    zig = [sys.executable, "-m", "ziglang"]
    run(*zig, "fmt", "--check", "--ast-check", "field.zig", cwd=folder)
    # Only an optimised build passes an array that is a value by its address, where an output can change it.
    options = ["-OReleaseFast", "-fPIC", "-fstrip", "-lc", "-mcpu=baseline"]
    run(*zig, "build-obj", *options, "dispatch.zig", cwd=folder)
    run("gcc", HERE / "driver.c", "dispatch.o", "-o", "driver", cwd=folder)
    return [folder / "driver"]


BUILDERS = {"C": build_c, "Rust": build_rust, "Go": build_go, "Java": build_java, "Zig": build_zig}


class Driver:
    """A program that is running."""

    def __init__(self, command: Command, process: "subprocess.Popen[bytes]") -> None:
        self.command, self.process = command, process
        self.functions = model.functions(command)
        self.can_alias = command.language != "Rust"

    def format(self, declared: Type) -> struct.Struct:
        letter = {8: "B", 32: "I", 64: "Q"}[cell_bits(self.command, declared)]
        return struct.Struct(f"<{len(declared.bounds)}{letter}")

    def call(self, operation: str, inputs: list[Limbs], aliases: dict[int, int]) -> list[Limbs]:
        function = self.functions[operation]
        first = len(function.outputs)
        slots = [first + aliases[index] if index in aliases else index for index in range(SLOTS)]
        offsets = [HEADER + SLOT * slot for slot in slots]
        frame = bytearray([JUNK]) * (HEADER + SLOTS * SLOT)
        frame[: 1 + SLOTS] = [list(self.functions).index(operation), *slots]
        for declared, limbs, offset in zip(function.inputs, inputs, offsets[first:], strict=False):
            self.format(declared).pack_into(frame, offset, *limbs)

        assert self.process.stdin
        assert self.process.stdout
        self.process.stdin.write(frame)
        self.process.stdin.flush()
        answer = self.process.stdout.read(len(frame))
        assert len(answer) == len(frame), f"the program died in {operation}({inputs})"

        outputs = []
        for declared, offset in zip(function.outputs, offsets, strict=False):
            outputs.append(list(self.format(declared).unpack_from(answer, offset)))
            self.format(declared).pack_into(frame, offset, *outputs[-1])
        untouched = answer == frame
        assert untouched, f"{operation} wrote outside its outputs"
        return outputs


@contextmanager
def running(command: Command, text: str, folder: Path) -> Iterator[Code]:
    """The functions in `text`, which `command` generated."""
    if command.language == "JSON":
        yield Interpreter(command, text)
        return
    program = BUILDERS[command.language](command, text, folder)
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Driver(command, process)
