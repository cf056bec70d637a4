"""What Cargo has built of the workspace for `make test`."""

import functools
import json
import tomllib
from dataclasses import dataclass
from pathlib import Path

from support import ROOT, run


@dataclass(frozen=True)
class Artifact:
    package: str
    kind: str
    name: str
    is_test: bool
    file: Path


@functools.cache
def artifacts() -> list[Artifact]:
    """Any other selection of packages would unify features differently, and build much again."""
    build = ["cargo", "build", "--locked", "--workspace", "--all-targets", "--message-format=json"]
    return [
        Artifact(
            tomllib.loads(Path(message["manifest_path"]).read_text())["package"]["name"],
            message["target"]["kind"][0],
            message["target"]["name"],
            message["profile"]["test"],
            Path(message["filenames"][0]),
        )
        for message in map(json.loads, run(*build, cwd=ROOT).splitlines())
        if message["reason"] == "compiler-artifact" and message["package_id"].startswith("path+")
    ]


def rlib(package: str) -> Path:
    (file,) = [it.file for it in artifacts() if it.package == package and it.file.suffix == ".rlib"]
    return file


def suites(package: str | None, name: str | None = None, lib: bool = False) -> list[Path]:
    """What `cargo test` runs, given `-p`, `--test` and `--lib`."""
    found = [it for it in artifacts() if it.is_test and package in [None, it.package]]
    if name or lib:
        found = [it for it in found if (it.kind, it.name) == ("test", name) or (lib and it.kind == "lib")]
    return [it.file for it in found]
