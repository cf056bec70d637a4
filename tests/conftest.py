"""Fixtures. Fields are generated once for a whole run, however many tests and workers use them."""

import fcntl
import hashlib
import json
from pathlib import Path

import pytest

pytest.register_assert_rewrite("blackbox", "support", "tunings")

from manual import Reader  # noqa: E402
from support import LIMBSMITH, Generate, Generated, run  # noqa: E402


@pytest.fixture(scope="session")
def generate(tmp_path_factory: pytest.TempPathFactory, worker_id: str) -> Generate:
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent

    def generate_once(prime: str, *flags: str, name: str = "fp") -> Generated:
        arguments = [prime, "--name", name, *flags]
        folder = shared / f"field-{hashlib.sha256(repr(arguments).encode()).hexdigest()[:16]}"
        with folder.with_suffix(".json").open("a+") as report:
            fcntl.flock(report, fcntl.LOCK_EX)
            report.seek(0)
            text = report.read()
            if not text:
                text = run(LIMBSMITH, "gen", *arguments, "-o", folder, "--json")
                report.write(text)
        return Generated(folder, json.loads(text))

    return generate_once


@pytest.fixture
def reader(tmp_path: Path) -> Reader:
    return Reader(tmp_path)
