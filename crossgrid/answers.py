"""An answer list: what regrid rebuilds a grid from."""

from dataclasses import KW_ONLY, dataclass

from crossgrid.grid import Direction


@dataclass(frozen=True)
class Answer:
    """One entry of the list.

    `number` is None in a list without numbers, which then runs in clue order. `letters` is in upper case
    with `?` for each unknown letter, so a bare length of 3 is `???`; it is None if even the length is unknown.
    """

    number: int | None
    direction: Direction
    letters: str | None
    _: KW_ONLY
    clue: str = ""
    line: int | None = None


@dataclass(frozen=True)
class Link:
    """An answer that runs through several entries, where the list does not say how it divides among them.

    Each of `entries` is also in the list as an `Answer` whose `letters` is None.
    """

    entries: tuple[tuple[int, Direction], ...]
    words: tuple[str, ...]


@dataclass(frozen=True)
class AnswerList:
    """The answers, and the lines of the source (number and text) that were not read as answers."""

    answers: tuple[Answer, ...]
    _: KW_ONLY
    links: tuple[Link, ...] = ()
    title: str = ""
    author: str = ""
    skipped: tuple[tuple[int, str], ...] = ()
