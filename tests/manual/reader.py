"""Does what a reader does: types a page's commands, and compares what they print with the page."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from manual.pages import Example, commands
from support import LIMBSMITH, ROOT

BUDGET = "0.2s"


def as_typed(command: str) -> str:
    """The page's command, with the real place of the checkout, and a short budget for the tuner."""
    command = command.replace("/path/to/limbsmith", str(ROOT))
    if "--budget" in command:
        return re.sub(r"--budget [\w.]+", f"--budget {BUDGET}", command)
    searches = r"^limbsmith tune|^limbsmith bench(?=.* --report)|--suite secp256k1"
    return re.sub(searches, rf"\g<0> --budget {BUDGET}", command)


def assert_shown(shown: str, printed: str, masks: Sequence[str] = ()) -> None:
    """A line `...` stands for any lines. What a mask matches may differ."""
    for mask in masks:
        shown, printed = (re.sub(mask, "#", text, flags=re.MULTILINE) for text in [shown, printed])
    lines = ["(?:.*\n)*" if line == "..." else re.escape(f"{line}\n") for line in shown.splitlines()]
    assert re.fullmatch("".join(lines), printed), f"the page shows\n{shown}but this was printed:\n{printed}"


def assert_excerpt(excerpt: str, whole: str) -> None:
    """`...` stands for any text, and white space does not count."""
    rest = "".join(whole.split())
    for part in excerpt.split("..."):
        if wanted := "".join(part.split()):
            _, found, rest = rest.partition(wanted)
            assert found, f"the page shows\n{part}\nwhich is not at its place in\n{whole[:4000]}"


class Reader:
    """A shell in an empty folder, with `limbsmith`, `zig` and `pytest` on its path."""

    def __init__(self, scratch: Path) -> None:
        self.folder, tools = scratch / "work", scratch / "bin"
        self.folder.mkdir()
        tools.mkdir()
        (tools / "limbsmith").symlink_to(LIMBSMITH)
        for name, module in [("zig", "ziglang"), ("pytest", "pytest")]:
            (tools / name).write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m {module} "$@"\n')
            (tools / name).chmod(0o755)
        # A reader's shell is not started by make or pytest.
        inherited = re.compile(r"MAKE|MFLAGS|PYTEST_|ARGS$|LIMBSMITH_FULL|CARGO_TARGET_DIR")
        self.environment = {name: value for name, value in os.environ.items() if not inherited.match(name)}
        self.environment |= {"PATH": f"{tools}:{os.environ['PATH']}", "LIMBSMITH": str(LIMBSMITH)}

    def write(self, name: str, contents: Example | str) -> Path:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(contents.text if isinstance(contents, Example) else contents)
        return file

    def link(self, name: str, target: Path) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).symlink_to(target)

    def new_home(self) -> Path:
        """From now on `~` is an empty folder. Rust stays where it is."""
        for name, folder in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")]:
            self.environment.setdefault(name, str(Path.home() / folder))
        home = self.folder.with_name("home")
        home.mkdir()
        self.environment["HOME"] = str(home)
        return home

    def attempt(self, script: Example | str, **variables: str) -> subprocess.CompletedProcess[str]:
        """Stops at the first command that fails. The output has both streams, as a terminal does."""
        text = script.text if isinstance(script, Example) else script
        # By itself, `-e` lets the left side of `&&` fail.
        lines = "".join(f"{as_typed(command)}\n(exit $?)\n" for command in commands(text))
        return subprocess.run(
            ["bash", "-euo", "pipefail", "-c", lines],
            cwd=self.folder,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )

    def run(self, script: Example | str, **variables: str) -> str:
        """What a script prints. It must succeed."""
        done = self.attempt(script, **variables)
        assert done.returncode == 0, f"{done.args[-1]}\n{done.stdout[-6000:]}"
        return done.stdout

    def replay(self, console: Example, masks: Sequence[str] = ()) -> None:
        """Each command prints what is shown, and fails if that is an error. `cat` shows a file to make."""
        before, *steps = re.split(r"^\$ ((?:.*\\\n)*.*)\n", console.text, flags=re.MULTILINE)
        assert (console.language, before) == ("console", "")
        for command, shown in zip(steps[::2], steps[1::2], strict=True):
            if command.startswith("cat ") and not (self.folder / command[4:]).exists():
                self.write(command[4:], shown)
            done = self.attempt(command)
            assert_shown(shown, done.stdout, masks)
            assert (done.returncode != 0) == ("\nerror: " in f"\n{shown}"), f"{command}\n{done.stdout}"
