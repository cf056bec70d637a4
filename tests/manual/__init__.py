"""Runs the README and the pages of docs/ as they are written. See "The manual" in docs/architecture.md."""

from manual.pages import Example, examples, find
from manual.reader import Reader, assert_excerpt
from manual.selection import each, follows, slow

__all__ = ["Example", "Reader", "assert_excerpt", "each", "examples", "find", "follows", "slow"]
