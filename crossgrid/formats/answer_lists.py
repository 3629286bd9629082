"""Reading answer lists from pasted text and from puzzle files."""

import re
from pathlib import Path

from crossgrid.answers import Answer, AnswerList
from crossgrid.errors import InputError
from crossgrid.grid import Direction


def read_answers(path: str | Path) -> AnswerList:
    """The answer list in a file, or on standard input if `path` is `-`."""
    from crossgrid.formats.source import read_text

    return parse_answers(read_text(path))


def parse_answers(text: str) -> AnswerList:
    """The answer list in `text`."""
    answers = []
    direction: Direction = "across"
    for line, content in enumerate(text.splitlines(), 1):
        heading = content.strip(" :").lower()
        if heading in ("across", "down"):
            direction = "across" if heading == "across" else "down"
        elif match := re.fullmatch(r"\s*(?:(\d{1,9})\.?\s+)?(?:\((\d{1,2})\)|([\w?][\w? -]*))\s*", content):
            letters = "?" * int(match[2]) if match[2] else re.sub("[ -]", "", match[3]).upper()
            number = int(match[1]) if match[1] else None
            answers.append(Answer(number, direction, None if letters == "?" else letters, line=line))
        elif heading:
            raise InputError(f"line {line}: cannot read {content[:40]!r}")
    return AnswerList(tuple(answers))
