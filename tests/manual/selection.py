"""Gives examples to tests. An example counts as tested if it is a parameter of a test."""

import importlib
from collections.abc import Callable, Iterable, Iterator

import pytest

from manual.pages import Example, find
from support import FULL, TESTS

slow = pytest.mark.skipif(not FULL, reason="this example of the docs takes long; set LIMBSMITH_FULL=1")


def follows(page: str, **words: str) -> pytest.MarkDecorator:
    """Each keyword is a parameter of the test, and gets the page's example that has those words."""
    found = [find(page, each) for each in words.values()]
    return pytest.mark.parametrize(list(words), [pytest.param(*found, id=page.rpartition("/")[2])])


def each(
    examples: Iterable[Example], is_slow: Callable[[Example], bool] = lambda _: False
) -> pytest.MarkDecorator:
    """Runs the test once for each, as its parameter `example`."""
    cases = [pytest.param(it, id=it.name, marks=[slow] * is_slow(it)) for it in dict.fromkeys(examples)]
    assert cases, "the docs have no example of this kind any more"
    return pytest.mark.parametrize("example", cases)


def within(value: object) -> Iterator[Example]:
    if isinstance(value, Example):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from within(item)


def tested() -> set[Example]:
    files = [file for file in TESTS.glob("test_*.py") if "\nfrom manual " in file.read_text()]
    members = [item for file in files for item in vars(importlib.import_module(file.stem)).items()]
    marks = [
        mark
        for name, test in members
        if name.startswith("test_")
        for mark in vars(test).get("pytestmark", [])
    ]
    return {example for mark in marks if mark.name == "parametrize" for example in within(mark.args)}
