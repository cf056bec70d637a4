"""A command line of fiat-crypto's, and the names that it gives to things."""

import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from support import LIMBSMITH, attempt

TAKES_A_VALUE = re.compile(
    r"--(lang|output|.*-name|.*-case|relax-.*|doc-prepend-.*|.*-mul-by|.*-multiplier|inbounds|outbounds)"
)
# The number of arguments between the word size and the operations, and which of them is the modulus.
SHAPES = {
    "unsaturated-solinas": (2, 1),
    "word-by-word-montgomery": (1, 0),
    "saturated-solinas": (1, 0),
    "solinas-reduction": (1, 0),
    "dettman-multiplication": (4, 3),
    "base-conversion": (4, 1),
}


def evaluate(expression: str) -> int:
    assert re.fullmatch(r"[0-9a-fA-Fx^*+\-() ]+", expression)
    return int(eval(expression.replace("^", "**")))


def respell(case: str | None, snake: str) -> str:
    if case is None:
        return snake
    if case == "flatcase":
        return "".join(word[:1].lower() + word[1:] for word in snake.split("_"))
    camel = "".join(word[:1].upper() + word[1:] for word in snake.split("_"))
    lower = camel[:1].lower() + camel[1:]
    return {"UpperCamelCase": camel, "camelCase": lower, "lowerCamelCase": lower}[case]


@dataclass(frozen=True)
class Command:
    """`line` starts with the name of one of fiat-crypto's programs. `auto` is what its `(auto)` gives."""

    line: str
    auto: int | None = None

    @cached_property
    def parts(self) -> tuple[dict[str, str], list[str]]:
        """The flags, and the other words from the strategy on."""
        words = iter(shlex.split(self.line))
        program = next(words).replace("_", "-")
        flags, others = {}, [program] if program in SHAPES else []
        for word in words:
            if word.startswith("--"):
                flags[word] = next(words) if TAKES_A_VALUE.fullmatch(word) else ""
            else:
                others.append(word)
        return flags, others

    @property
    def flags(self) -> dict[str, str]:
        return self.parts[0]

    @property
    def language(self) -> str:
        return self.flags.get("--lang", "C")

    @property
    def strategy(self) -> str:
        return self.parts[1][0]

    @property
    def description(self) -> str:
        return self.parts[1][1]

    @property
    def word(self) -> int:
        return int(self.parts[1][2])

    @property
    def arguments(self) -> list[str]:
        return self.parts[1][3 : 3 + SHAPES[self.strategy][0]]

    @property
    def modulus(self) -> int:
        return evaluate(self.arguments[SHAPES[self.strategy][1]])

    @property
    def operations(self) -> list[str]:
        return self.parts[1][3 + SHAPES[self.strategy][0] :]

    def name(self, stem: str, kind: str = "function", internal: bool = False) -> str:
        """The identifier of a function or a type."""
        private = "--static" in self.flags or (internal and "--internal-static" in self.flags)
        case = self.flags.get(f"--{'private' if private else 'public'}-{kind}-case")
        prefix = "" if "--no-prefix-fiat" in self.flags else "fiat"
        return respell(case, "_".join(filter(None, [prefix, self.description, stem])))

    def function(self, operation: str) -> str:
        return self.name({"one": "set_one"}.get(operation, operation.replace("scmul", "scmul_")))

    def attempt(self, folder: Path) -> subprocess.CompletedProcess[str]:
        """Runs the line in `folder`, through a link that has the program's name."""
        program, *arguments = shlex.split(self.line)
        link = folder / program
        if not link.is_symlink():
            link.symlink_to(LIMBSMITH)
        return attempt(os.path.join(".", program), *arguments, cwd=folder)

    def generate(self, folder: Path) -> str:
        """The code. As CIRCL demands, nothing else may be printed."""
        done = self.attempt(folder)
        assert (done.returncode, done.stderr) == (0, ""), f"{self.line}\n{done.stderr}"
        if "--output" not in self.flags:
            return done.stdout
        assert done.stdout == ""
        return (folder / self.flags["--output"]).read_text()
