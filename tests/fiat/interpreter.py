"""Runs fiat-crypto's JSON, and refuses anything outside the vocabulary that its readers know."""

import json
import operator
import re
from collections.abc import Callable
from typing import Any

from fiat import model
from fiat.command import Command
from fiat.model import Limbs, Type

Node = dict[str, Any]

ARITHMETIC: dict[str, Callable[..., int]] = {
    "=": lambda a: a,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "!": lambda a: int(a == 0),
    ">>": operator.rshift,
    "cmovznz": lambda bit, zero, other: other if bit else zero,
}
# These wrap to the node's type. Any other result has to fit it.
WRAPPING: dict[str, Callable[..., int]] = {
    "static_cast": lambda a: a,
    "~": operator.invert,
    "<<": operator.lshift,
}
# Given the radix and the arguments, these return the low word and then the high word or the carry.
PAIRS: dict[str, Callable[..., tuple[int, int]]] = {
    "mulx": lambda radix, a, b: (a * b % radix, a * b // radix),
    "addcarryx": lambda radix, carry, a, b: ((carry + a + b) % radix, (carry + a + b) // radix),
    "subborrowx": lambda radix, borrow, a, b: ((a - b - borrow) % radix, -((a - b - borrow) // radix)),
}


def documents(text: str) -> list[Node]:
    """The objects that follow one another in `text`."""
    found, rest = [], text.strip()
    while rest:
        document, end = json.JSONDecoder().raw_decode(rest)
        found.append(document)
        rest = rest[end:].lstrip()
    return found


def as_list(bound: str | list[str]) -> list[int]:
    return [int(text, 16) for text in ([bound] if isinstance(bound, str) else bound)]


def cells(parameter: Node) -> list[str]:
    name, bound = parameter["name"], parameter["ubound"]
    return [name] if isinstance(bound, str) else [f"{name}[{index}]" for index in range(len(bound))]


class Interpreter:
    """The functions of one file, whose declarations must be those of the model."""

    can_alias = False

    def __init__(self, command: Command, text: str) -> None:
        self.command = command
        self.ranges = {"u1": range(2), "i1": range(-1, 2), "u8": range(256)}
        for bits in [command.word] if "--no-wide-int" in command.flags else [command.word, 2 * command.word]:
            half = 2 ** (bits - 1)
            self.ranges |= {f"u{bits}": range(2 * half), f"i{bits}": range(-half, half)}
        self.functions = {function["operation"]: function for function in documents(text)}
        expected = model.functions(command)
        names = [name for name in self.functions if not re.search(r"(x|cmovznz)_u\d+$", name)]
        assert names == [command.function(operation) for operation in expected]
        for name, function in zip(names, expected.values(), strict=True):
            assert set(self.functions[name]) == {"operation", "arguments", "returns", "body"}
            self.check_parameters(self.functions[name]["returns"], "out", function.outputs)
            self.check_parameters(self.functions[name]["arguments"], "arg", function.inputs)

    def check_parameters(self, parameters: list[Node], stem: str, types: list[Type]) -> None:
        for number, (parameter, declared) in enumerate(zip(parameters, types, strict=True), 1):
            cell = {"bit": "u1", "bytes": "u8"}.get(declared.kind, f"u{self.command.word}")
            datatype = cell if declared.kind in ["bit", "word"] else f"{cell}[{len(declared.bounds)}]"
            assert (parameter["name"], parameter["datatype"]) == (f"{stem}{number}", datatype)
            assert as_list(parameter["lbound"]) == [0] * len(declared.bounds)
            assert as_list(parameter["ubound"]) == list(declared.bounds)

    def call(self, operation: str, inputs: list[Limbs], aliases: dict[int, int]) -> list[Limbs]:
        function, values = self.functions[self.command.function(operation)], dict[str, int]()
        for parameter, limbs in zip(function["arguments"], inputs, strict=True):
            values |= zip(cells(parameter), limbs, strict=True)
        for node in function["body"]:
            for name, value in zip(node["name"], self.results(node, values), strict=True):
                assert name not in values, f"{name} is set twice"
                if name != "_":
                    values[name] = value
        return [[values[cell] for cell in cells(parameter)] for parameter in function["returns"]]

    def argument(self, argument: str | Node, values: dict[str, int]) -> int:
        if isinstance(argument, str):
            return int(argument, 0) if argument[0].isdigit() else values[argument]
        assert argument["name"] == []
        (value,) = self.results(argument, values)
        return value

    def results(self, node: Node, values: dict[str, int]) -> tuple[int, ...]:
        operation, datatype = node["operation"], node["datatype"]
        arguments = [self.argument(argument, values) for argument in node["arguments"]]
        if operation in PAIRS:
            radix = 2 ** node["parameters"]["size"]
            assert datatype == "(auto)"
            assert radix <= 2**self.command.word
            assert all(0 <= argument < 2**self.command.word for argument in arguments)
            assert operation == "mulx" or arguments[0] <= 1
            return PAIRS[operation](radix, *arguments)
        if operation in WRAPPING:
            allowed = self.ranges[datatype]
            value = WRAPPING[operation](*arguments)
            return ((value - allowed.start) % (allowed.stop - allowed.start) + allowed.start,)
        value = ARITHMETIC[operation](*arguments)
        assert (operation, datatype) == ("=", "(auto)") or value in self.ranges[datatype], (value, node)
        return (value,)
