"""A committed table of multiples must be the one that Lean computes."""

import json
import re
import shutil
from functools import cache

import pytest

from support import FULL, ROOT, attempt, run

GENERATED = ROOT / "crates/crypto/src/generated"


@cache
def generator() -> str:
    options = ["--locked", "--workspace", "--example", "generate", "--message-format", "json"]
    messages = map(json.loads, run("cargo", "build", *options, cwd=ROOT).splitlines())
    return next(str(message["executable"]) for message in messages if message.get("executable"))


@pytest.mark.skipif(not FULL, reason="proving the families again takes LIMBSMITH_FULL=1")
@pytest.mark.parametrize(
    ("family", "folder"),
    [("ed25519", "edwards25519"), ("x448_base", "x448_base"), ("weierstrass", "p256_points")],
)
def test_a_wrong_entry_is_refused(tmp_path, family, folder):
    shutil.copytree(GENERATED, tmp_path, dirs_exist_ok=True)
    tables = tmp_path / folder / "tables.rs"
    text = tables.read_text()
    words = list(re.finditer("0x[0-9a-f]{16}", text))
    word = words[len(words) // 2]
    tables.write_text(f"{text[: word.start()]}{int(word[0], 16) ^ 1:#018x}{text[word.end() :]}")
    done = attempt(generator(), "--check", "--folder", tmp_path, family)
    assert done.returncode == 1
    assert re.findall(r"(\S+) is not current", done.stderr) == [f"{folder}/tables.rs"]
