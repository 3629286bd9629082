"""Reading answer lists from pasted text and from puzzle files."""

import re
from pathlib import Path

from crossgrid.answers import Answer, AnswerList
from crossgrid.errors import InputError
from crossgrid.formats.pastes import headings
from crossgrid.formats.pastes.directions import directions_of
from crossgrid.formats.pastes.items import is_numbered, numbered_items, unnumbered_items
from crossgrid.formats.pastes.lines import Line, lines_of
from crossgrid.formats.pastes.links import Statement, resolve
from crossgrid.formats.pastes.paragraphs import unwrap
from crossgrid.formats.pastes.readings import read_body
from crossgrid.formats.pastes.tables import untabulate
from crossgrid.formats.source import FilePath, name_of, naming, read_text
from crossgrid.puzzle import Puzzle

PUZZLE_SUFFIXES = (".puz", ".ipuz", ".jpz", ".xd", ".json")

_CREDIT = re.compile(r"(?i)(?:(title) ?:|(?:author|setter) ?:|(?:set )?by\b:?)\s*+(.{1,200})")


def read_answers(path: FilePath) -> AnswerList:
    """The answer list in a text file, on standard input if `path` is `-`, or in a puzzle file."""
    if Path(path).suffix.lower() in PUZZLE_SUFFIXES:
        from crossgrid.formats.files import read_puzzle

        puzzle = read_puzzle(path)
        with naming(name_of(path)):
            return answers_of(puzzle)
    text = read_text(path)
    with naming(name_of(path)):
        return parse_answers(text)


def answers_of(puzzle: Puzzle) -> AnswerList:
    """The puzzle's numbers, clues and answers, and nothing of its grid. Without a solution, the lengths."""
    answers = [
        Answer(
            *(key := (entry.number, entry.direction)), puzzle.answer(entry), clue=puzzle.clues.get(key, "")
        )
        for entry in puzzle.grid.entries
    ]
    return AnswerList(tuple(answers), title=puzzle.title, author=puzzle.author)


def parse_answers(text: str) -> AnswerList:
    """The answer list in `text`, in any of the styles that docs/answer-lists.md describes."""
    source = lines_of(text)
    lines = unwrap(source) or untabulate(source)
    if numbered := is_numbered(lines):
        above, lines = headings.under_headings(lines, headings.numbered_headings(lines))
    else:
        lines = headings.headings_apart(lines)
        above, lines = headings.under_headings(lines, headings.unnumbered_headings(lines))
    items, style, unused = numbered_items(lines) if numbered else unnumbered_items(lines)
    if not items:
        raise InputError("there are no answers in the list")
    statements, answers = [], []
    for item, direction in zip(items, directions_of(items), strict=True):
        reading = read_body(item.body, style, item.line)
        unused += item.lines[
            reading.lines + (item.label is not None and item.label.end == len(item.line.text)) :
        ]
        if item.label:
            statements.append(
                Statement((item.number, direction), item.label.references[1:], reading, item.line)
            )
        else:
            answers.append(
                Answer(
                    None, direction, "".join(reading.words) or None, clue=reading.clue, line=item.line.number
                )
            )
    answers, links = resolve(statements) if numbered else (answers, [])
    if style.rival:
        raise items[0].line.error("cannot tell the answer from the clue; write the answers in capitals")
    unused = sorted([*above, *unused], key=lambda line: line.number)
    title, author = _credits([line for line in unused if line.number < items[0].line.number])
    skipped = tuple((line.number, line.text) for line in unused)
    return AnswerList(tuple(answers), links=tuple(links), title=title, author=author, skipped=skipped)


def _credits(lines: list[Line]) -> tuple[str, str]:
    """The title and author, from the lines above the list. A short first line will do for a title."""
    found = {bool(match[1]): match[2] for line in reversed(lines) if (match := _CREDIT.fullmatch(line.text))}
    first = lines[0].text if lines else ""
    is_title = re.fullmatch(r"\w[^\t=]{0,80}", first) and not _CREDIT.match(first)
    return found.get(True, first if is_title else ""), found.get(False, "")
