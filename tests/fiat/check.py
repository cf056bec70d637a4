"""Holds running code to the model, at the edges of the bounds and through a whole inversion."""

import itertools
import random
from collections.abc import Iterator
from typing import Protocol

from blackbox import boundary_values
from fiat import model
from fiat.command import Command
from fiat.model import Function, Limbs, Type


class Code(Protocol):
    """The functions of one generated file."""

    can_alias: bool

    def call(self, operation: str, inputs: list[Limbs], aliases: dict[int, int]) -> list[Limbs]:
        """The outputs. `aliases` maps the number of an output to that of the input whose memory it shares."""


def samples(declared: Type, p: int, rng: random.Random) -> list[Limbs]:
    """Members of a type. The first three are its largest, zero and one."""
    largest = list(declared.bounds) if declared.limit is None else declared.digits(declared.limit - 1)
    values = [0, 1, p, p + 1, 2 * p - 1, 2 * p, *boundary_values(p, rng)]
    found = [largest, *map(declared.digits, values)]
    for index, bound in enumerate(declared.bounds):
        found.append([bound * (other == index) for other in range(len(largest))])
        found.append([limb * (other != index) for other, limb in enumerate(largest)])
    for _ in range(60):
        edges = [
            [0, bound, bound, bound - 1, radix, rng.randint(0, bound)]
            for bound, radix in zip(declared.bounds, declared.digits(-1), strict=True)
        ]
        found += [[rng.choice(edge) for edge in edges], [edge[-1] for edge in edges]]
        found.append(declared.digits(rng.randrange(p)))
    return [limbs for limbs in found if declared.holds(limbs)]


def cases(operation: str, function: Function, p: int, rounds: int) -> Iterator[list[Limbs]]:
    rng = random.Random(f"{operation} {p}")
    pools = [samples(declared, p, rng) for declared in function.inputs]
    if operation == "divstep":
        d, f = function.inputs[:2]
        pools[0] = [d.digits(value) for value in [0, 1, -1, 2, -2, 700, -700]]
        pools[2] = [f.digits(sign * value) for value in [p, *boundary_values(p, rng)] for sign in [1, -1]]
        pools[1] = [limbs for limbs in pools[2] if limbs[0] % 2]
    else:
        yield from map(list, itertools.product(*(pool[:3] for pool in pools)))
    if len(pools) == 1:
        yield from ([limbs] for limbs in pools[0][:rounds])
    for _ in range(rounds if pools else 0):
        yield [rng.choice(pool) for pool in pools]


def aliasings(function: Function) -> list[dict[int, int]]:
    """Each output in each input of its shape, and all of them at once where they pair off."""

    def shape(declared: Type) -> tuple[bool, int]:
        return declared.kind == "bytes", len(declared.bounds)

    pairs = [
        {out: index}
        for out, output in enumerate(function.outputs)
        for index, operand in enumerate(function.inputs)
        if shape(output) == shape(operand) and not {output.kind, operand.kind} & {"word", "bit"}
    ]
    in_place = {index: index for index, output in enumerate(function.outputs) if output.kind != "word"}
    return [*pairs, in_place] if function.outputs == function.inputs else pairs


def check_function(code: Code, operation: str, function: Function, p: int, rounds: int) -> None:
    ways = itertools.cycle(aliasings(function) if code.can_alias else [])
    for inputs in cases(operation, function, p, rounds):
        outputs = code.call(operation, inputs, {})
        context = f"{operation}({inputs}) = {outputs}"
        assert all(map(Type.holds, function.outputs, outputs)), f"out of bounds: {context}"
        assert function.accepts(*map(Type.value, function.parameters, outputs + inputs)), context
        if aliases := next(ways, None):
            assert code.call(operation, inputs, aliases) == outputs, f"with {aliases}: {context}"


def check_inversion(code: Code, functions: dict[str, Function], p: int, value: int) -> None:
    """Inverts `value` as fiat-crypto's users do."""
    word, wide, _, element, _ = functions["divstep"].inputs
    factor = 2 ** element.starts[-1] % p
    (one,) = code.call("one", [], {}) if "one" in functions else [element.digits(factor)]
    state = [word.digits(1), *code.call("msat", [], {}), wide.digits(value), element.digits(0), one]
    for _ in range(model.divstep_count(p)):
        state = code.call("divstep", state, {})
    _, f, g, v, _ = state
    assert not any(g)
    if model.signed(wide.value(f), wide.starts[-1]) < 0:
        (v,) = code.call("opp", [v], {})
    (inverse,) = code.call("mul", [v, *code.call("divstep_precomp", [], {})], {})
    assert element.value(inverse) == (pow(value, -1, p) * factor % p if value else 0)


def check(code: Code, command: Command, rounds: int) -> None:
    functions, p = model.functions(command), command.modulus
    for operation, function in functions.items():
        check_function(code, operation, function, p, rounds)
    if "divstep" in functions:
        rng = random.Random(p)
        # Powers of two have inverses whether or not the modulus is prime.
        values = [pow(2, rng.randrange(p), p), 0, 1, p - 1]
        for value in values[: 1 + rounds // 50]:
            check_inversion(code, functions, p, value)
