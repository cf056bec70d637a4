"""Finds the blocks and the commands of the pages."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from support import ROOT

PROOFS_README = "crates/proofs/src/project/templates/README.md"

BLOCK = re.compile(
    r"^ *(?P<fence>`{3,}|~{3,})(?P<language>.*)\n(?P<fenced>(?:.*\n)*?) *(?P=fence) *$"
    r"|(?<=\n\n)(?P<indented>(?:(?: {4}|\t).*\n)+)",
    re.MULTILINE,
)
VARIABLES = r"(?:[A-Z_]+=\S+ )*"
SUBCOMMANDS = "gen|explain|check|tune|bench|fiat|primes|completions|manual"
PROGRAMS = (
    r"limbsmith|make|cargo|rustc|rustup|pytest|python3?|pip|lake|lean|cc|gcc|g\+\+|clang|nasm|objdump|objcopy|nm"
    r"|readelf|llvm-mca|go|gofmt|java|javac|zig|npm|openssl|pkg-config|valgrind|qemu-\w+|jq|git|sh|bash|cd|sed|man"
    r"|(?:\.|\.ci|scripts|target)/\S+"
)
# Text in backticks is a command if it gives a program an argument, or is one of two that need none.
COMMAND = re.compile(rf"{VARIABLES}(?:(?:{PROGRAMS}|{SUBCOMMANDS}) .+|make|\.ci/run)")
# These work on the checkout, and need nothing from the line before.
ON_THE_CHECKOUT = re.compile(rf"{VARIABLES}(?:make|\.ci/run|cargo (?:test|run|doc) .*-p|(?:\S*/)?pytest)\b")


@dataclass(frozen=True)
class Example:
    """A block, or a command with the language `command`. The same text is one example, wherever it stands."""

    language: str
    text: str
    page: str = field(compare=False)

    @property
    def name(self) -> str:
        return re.sub(r"\W+", "-", self.text).strip("-")[:100]


def commands(script: str) -> list[str]:
    """The commands of a script. A line that ends in a backslash or a pipe goes on."""
    return re.findall(r"(?:.*[\\|]\n)*.+", script)


def without_comment(command: str) -> str:
    return re.sub(r" +# .*", "", command)


def read(page: str, text: str) -> Iterator[Example]:
    for block in BLOCK.finditer(text):
        language, body = block["language"] or "", block["indented"] or block["fenced"]
        if language == "sh" and all(map(ON_THE_CHECKOUT.match, commands(body))):
            yield from (Example("command", without_comment(line), page) for line in commands(body))
        else:
            yield Example(language, body, page)
    for _, span in re.findall(r"(`+)(.+?)\1", BLOCK.sub("", text), re.DOTALL):
        command = " ".join(span.replace(r"\|", "|").split())
        if COMMAND.fullmatch(command):
            yield Example("command", command, page)


@functools.cache
def examples() -> list[Example]:
    """Those of all pages. A page of docs/ goes by its file's name."""
    pages = {name: ROOT / name for name in ["README.md", PROOFS_README]}
    pages |= {str(file.relative_to(ROOT / "docs")): file for file in sorted(ROOT.glob("docs/**/*.md"))}
    return [example for page, file in pages.items() for example in read(page, file.read_text())]


def find(page: str, words: str) -> Example:
    """The command of a page that is exactly these words, or else its one example that has them."""
    found = {example for example in examples() if example.page == page and words in example.text}
    found = {example for example in found if example.text == words} or found
    assert len(found) == 1, f"{page} has {len(found)} examples with `{words}`, and a test wants one"
    return found.pop()
