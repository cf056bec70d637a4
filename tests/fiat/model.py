"""The layouts, signatures, bounds and results that fiat-crypto's rules give, in Python's integers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from fiat.command import Command, evaluate

Limbs = list[int]


@dataclass(frozen=True)
class Type:
    """A parameter's type. `kind` is `bit`, `word`, `bytes`, `words`, or the start of an element's name."""

    kind: str
    bounds: tuple[int, ...]
    # The bit at which each limb starts, and then the end of the last.
    starts: tuple[int, ...]
    # If it is set, the value must be below it.
    limit: int | None = None

    def value(self, limbs: Sequence[int]) -> int:
        return sum(limb << start for limb, start in zip(limbs, self.starts[:-1], strict=True))

    def digits(self, value: int) -> Limbs:
        return digits(value, self.starts)

    def holds(self, limbs: Sequence[int]) -> bool:
        within = all(0 <= limb <= bound for limb, bound in zip(limbs, self.bounds, strict=True))
        return within and (self.limit is None or self.value(limbs) < self.limit)


@dataclass(frozen=True)
class Function:
    outputs: list[Type]
    inputs: list[Type]
    # Given the values of the outputs and then of the inputs, says whether they are right.
    accepts: Callable[..., bool]

    @property
    def parameters(self) -> list[Type]:
        return self.outputs + self.inputs


def spread(width: Fraction | int, count: int) -> tuple[int, ...]:
    return tuple(math.ceil(width * index) for index in range(count + 1))


def digits(value: int, starts: Sequence[int]) -> Limbs:
    return [value % 2**end >> start for start, end in zip(starts, starts[1:], strict=False)]


def full(kind: str, width: int, count: int = 1) -> Type:
    return Type(kind, (2**width - 1,) * count, spread(width, count))


def byte_string(p: int) -> Type:
    starts = spread(8, (p.bit_length() + 7) // 8)
    return Type("bytes", tuple(digits(2 ** p.bit_length() - 1, starts)), starts)


def selectznz(raw: Type) -> Function:
    return Function([raw], [full("bit", 1), raw, raw], lambda out, bit, a, b: out == (b if bit else a))


def modular(p: int, output: Type, inputs: list[Type], result: Callable[..., int]) -> Function:
    return Function([output], inputs, lambda out, *values: (out - result(*values)) % p == 0)


def scaled(bounds: Sequence[int], command: Command, flag: str) -> tuple[int, ...]:
    return tuple(math.ceil(bound * Fraction(command.flags.get(flag, 1))) for bound in bounds)


def unsaturated(command: Command) -> dict[str, Function]:
    p, limbs = command.modulus, command.arguments[0]
    count = command.auto if "auto" in limbs else int(limbs)
    assert count
    starts = spread(Fraction(p.bit_length(), count), count)
    radices = [digit + 1 for digit in digits(-1, starts)]
    tight = Type("tight", scaled(radices, command, "--tight-bounds-mul-by"), starts)
    balance = [2 * digit for digit in digits(p, starts)]
    for index in range(count - 1):
        borrowed = max(0, math.ceil(Fraction(tight.bounds[index] - balance[index], radices[index])))
        balance[index] += borrowed * radices[index]
        balance[index + 1] -= borrowed
    bounds = tuple(bound + max(2 * bound, extra) for bound, extra in zip(tight.bounds, balance, strict=True))
    loose, encoded = Type("loose", bounds, starts), byte_string(p)

    def scmul(factor: int) -> Function:
        return modular(p, tight, [loose], lambda a: factor * a)

    return {
        "carry_mul": modular(p, tight, [loose, loose], lambda a, b: a * b),
        "carry_square": modular(p, tight, [loose], lambda a: a * a),
        "carry": modular(p, tight, [loose], lambda a: a),
        "add": modular(p, loose, [tight, tight], lambda a, b: a + b),
        "sub": modular(p, loose, [tight, tight], lambda a, b: a - b),
        "opp": modular(p, loose, [tight], lambda a: -a),
        "carry_add": modular(p, tight, [tight, tight], lambda a, b: a + b),
        "carry_sub": modular(p, tight, [tight, tight], lambda a, b: a - b),
        "carry_opp": modular(p, tight, [tight], lambda a: -a),
        "relax": Function([loose], [tight], lambda out, a: out == a),
        "selectznz": selectznz(full("words", command.word, count)),
        "to_bytes": Function([encoded], [tight], lambda out, a: out == a % p),
        "from_bytes": modular(p, tight, [encoded], lambda a: a),
    } | {name: scmul(int(name.removeprefix("carry_scmul"))) for name in command.operations if "scmul" in name}


def signed(value: int, bits: int) -> int:
    return value - (value >> (bits - 1) << bits)


def divstep_count(p: int) -> int:
    return (49 * p.bit_length() + (80 if p.bit_length() < 46 else 57)) // 17


def montgomery(command: Command) -> dict[str, Function]:
    p, width = command.modulus, command.word
    count = math.ceil(p.bit_length() / width)
    factor, inverse = 2 ** (count * width), pow(2, -count * width, p)
    raw, word, wide = full("words", width, count), full("word", width), full("words", width, count + 1)
    reduced, encoded = replace(raw, limit=p), replace(byte_string(p), limit=p)
    short = replace(reduced, bounds=tuple(raw.digits(2 ** p.bit_length() - 1)))
    inside = replace(reduced, kind="montgomery_domain")
    outside = replace(reduced, kind="non_montgomery_domain")

    def divstep(*values: int) -> bool:
        d, f, g, v, r = values[5:]
        d, f, g = signed(d, width), signed(f, wide.starts[-1]), signed(g, wide.starts[-1])
        if d > 0 and g % 2:
            d, f, g, v, r = -d, g, -f, r, -v
        step = [1 + d, f, (g + g % 2 * f) // 2, 2 * v, r + g % 2 * v]
        moduli = [2**width, factor << width, factor << width, p, p]
        return list(values[:5]) == [value % modulus for value, modulus in zip(step, moduli, strict=True)]

    state = [word, wide, wide, reduced, reduced]
    return {
        "mul": modular(p, inside, [inside, inside], lambda a, b: a * b * inverse),
        "square": modular(p, inside, [inside], lambda a: a * a * inverse),
        "add": modular(p, inside, [inside, inside], lambda a, b: a + b),
        "sub": modular(p, inside, [inside, inside], lambda a, b: a - b),
        "opp": modular(p, inside, [inside], lambda a: -a),
        "from_montgomery": modular(p, outside, [inside], lambda a: a * inverse),
        "to_montgomery": modular(p, inside, [outside], lambda a: a * factor),
        "nonzero": Function([word], [raw], lambda out, a: (out == 0) == (a == 0)),
        "selectznz": selectznz(raw),
        "to_bytes": Function([encoded], [short], lambda out, a: out == a),
        "from_bytes": Function([short], [encoded], lambda out, a: out == a),
        "one": modular(p, inside, [], lambda: factor),
        "msat": Function([wide], [], lambda out: out == p),
        "divstep_precomp": modular(p, reduced, [], lambda: pow((p + 1) // 2, divstep_count(p), p) * factor),
        "divstep": Function(state, state, divstep),
    }


def products(p: int, output: Type, operand: Type) -> dict[str, Function]:
    return {
        "mul": modular(p, output, [operand, operand], lambda a, b: a * b),
        "square": modular(p, output, [operand], lambda a: a * a),
    }


def saturated(command: Command) -> dict[str, Function]:
    p = command.modulus
    raw = full("words", command.word, math.ceil(p.bit_length() / command.word))
    if command.strategy == "solinas-reduction":
        return products(p, raw, raw)

    def accepts(out: int, carry: int, a: int, b: int) -> bool:
        return (out + (carry << raw.starts[-1]) - a * b) % p == 0

    return {"mul": Function([raw, full("word", command.word)], [raw, raw], accepts)}


def dettman(command: Command) -> dict[str, Function]:
    p, count, top = command.modulus, int(command.arguments[0]), int(command.arguments[1])
    starts = (*spread(Fraction(p.bit_length() - top, count - 1), count - 1), p.bit_length())
    magnitude, largest = Fraction(command.flags.get("--inbounds-multiplier", 1)), digits(-1, starts)
    factors = [magnitude + 1] * (count - 1) + [magnitude + Fraction(1, 2)]
    output = tuple(math.ceil(factor * digit) for factor, digit in zip(factors, largest, strict=True))
    operand = tuple(math.ceil(2 * magnitude * digit) for digit in largest)
    return products(p, Type("words", output, starts), Type("words", operand, starts))


def conversion(command: Command) -> dict[str, Function]:
    count, prime, source_width, target_width = command.arguments
    s = evaluate(prime.split(" - ")[0])

    def side(name: str, width: str, count: int) -> Type:
        if listed := command.flags.get(f"--{name}bounds"):
            bounds = [evaluate(bound) for bound in listed.strip("[]").split(";")]
        else:
            largest = -1 if f"--use-bitwidth-{name}" in command.flags else s - 1
            bounds = digits(largest, spread(Fraction(width), count))
        starts = spread(Fraction(width), len(bounds))
        return Type("words", scaled(bounds, command, f"--{name}bounds-multiplier"), starts)

    source = side("in", source_width, int(count))
    bits = source.starts[-1] if "--use-bitwidth-out" in command.flags else (s - 1).bit_length()
    target = side("out", target_width, math.ceil(bits / Fraction(target_width)))
    return {"convert_bases": Function([target], [source], lambda out, a: out == a)}


STRATEGIES = {
    "unsaturated-solinas": unsaturated,
    "word-by-word-montgomery": montgomery,
    "saturated-solinas": saturated,
    "solinas-reduction": saturated,
    "dettman-multiplication": dettman,
    "base-conversion": conversion,
}


def functions(command: Command) -> dict[str, Function]:
    """What the command asks for, in order, by the names on the command line."""
    known = STRATEGIES[command.strategy](command)
    return {name: known[name] for name in command.operations or known}
