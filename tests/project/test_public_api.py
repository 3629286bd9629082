"""Released programs keep working: `public_api.txt` may gain names and optional parameters, but lose none."""

import inspect
import re
from pathlib import Path

import pytest

import crossgrid

RELEASED = (Path(__file__).parent / "public_api.txt").read_text().splitlines()


def parameters(name):
    """In order; `=` marks an optional one, and `*` one that is keyword-only."""
    value = getattr(crossgrid, name)
    if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception)):
        return []
    return [
        "*" * (each.kind == each.KEYWORD_ONLY) + each.name + "=" * (each.default is not each.empty)
        for each in inspect.signature(value).parameters.values()
    ]


@pytest.mark.parametrize("line", RELEASED, ids=lambda line: line.split()[0])
def test_a_released_signature_still_binds(line):
    name, *released = line.split()
    today = parameters(name)
    positional = [each for each in released if not each.startswith("*")]
    assert today[: len(positional)] == positional
    assert set(released) <= set(today)
    assert all(each.endswith("=") for each in set(today) - set(released))


def test_every_public_name_is_recorded_and_documented():
    documented = re.findall(r"`(\w+)`", (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8"))
    assert set(crossgrid.__all__) == {line.split()[0] for line in RELEASED}
    assert set(crossgrid.__all__) <= set(documented)
