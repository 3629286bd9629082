"""Lines divided into cells: Markdown, CSV, TSV or columns lined up with spaces."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from crossgrid.formats.pastes.labels import HEADING, direction_named, whole_label
from crossgrid.formats.pastes.lines import Line
from crossgrid.grid import Direction

_GAP = re.compile(r"(?<=\S)  ++")
_GAP_IN_BODY = re.compile(r"\S ++\S++(?: \S++)*+  ")


@dataclass(frozen=True)
class Row:
    line: Line
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def rows_of(lines: list[Line]) -> tuple[list[Row], str]:
    """The rows and their delimiter, or no rows if the lines are not a table."""
    texts = [line.text.strip() for line in lines]
    if any(text.startswith("|") for text in texts) or sum("|" in text for text in texts) > len(texts) / 4:
        return [_row(line, _between_bars(line.text)) for line in lines], "|"
    if sum("\t" in text for text in texts) > len(texts) / 4:
        return _quoted(lines, "\t"), "\t"
    for delimiter in ";,":
        if sum(delimiter in text for text in texts) >= len(texts) / 2:
            rows = _quoted(lines, delimiter)
            if sum(any(map(_is_key, row.cells)) for row in rows if len(row.cells) > 1) >= len(rows) / 2:
                return rows, delimiter
            if any(both_headings(row) for row in rows[:5] if len(row.cells) == 2):
                return rows, delimiter
    for at, line in enumerate(lines):
        if len(words := line.text.split(maxsplit=4)) <= 4 and len(re.findall(HEADING, line.text)) == 2:
            if (
                all(re.fullmatch(rf"{HEADING}:?|(?i:clues|answers)", word) for word in words)
                and "  " in line.text.strip()
            ):
                column = [*re.finditer(HEADING, line.text)][1].start()
                return [
                    _row(x, _around(x.text, column) if i >= at else [x.text]) for i, x in enumerate(lines)
                ], " "
    if sum(bool(_GAP_IN_BODY.match(text[len(text.split()[0]) - 1 :])) for text in texts) > len(texts) / 2:
        return [_row(line, _GAP.split(line.text.strip())) for line in lines], " "
    return [], ""


def _row(line: Line, cells: list[str]) -> Row:
    return Row(line, tuple(" ".join(cell.replace("<br>", " ").split()) for cell in cells))


def _is_key(cell: str) -> bool:
    return bool(direction_named(cell) or whole_label(cell))


def _between_bars(text: str) -> list[str]:
    return [cell.replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", text.strip().removeprefix("|"))]


def _around(text: str, column: int) -> list[str]:
    """The two halves of a line, parted at the gap that is nearest the second column."""
    gaps = [gap.end() for gap in re.finditer(r"  ++", text) if abs(gap.end() - column) < column / 2]
    cut = min(gaps, key=lambda end: abs(end - column), default=len(text))
    return [text[:cut], text[cut:]]


def _quoted(lines: list[Line], delimiter: str) -> list[Row]:
    """A quoted cell may span lines. Typed lists have stray quotes, so a row that breaks the rules is just split."""
    rows, at = [], 0
    while at < len(lines):
        texts = (line.text + "\n" for line in lines[at : at + 10])
        reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells, used = next(reader), reader.line_num
        except csv.Error:
            cells, used = [_unquoted(cell.strip()) for cell in lines[at].text.split(delimiter)], 1
        rows.append(_row(lines[at], cells))
        at += used
    return rows


def _unquoted(cell: str) -> str:
    return cell[1:-1] if cell.count('"') == 2 and cell[0] == cell[-1] == '"' else cell


def both_headings(row: Row) -> list[tuple[int, Direction]]:
    """The columns of the Across and Down headings, if the row puts them side by side."""
    found: dict[Direction, int] = {}
    for column, cell in enumerate(row.cells):
        match = re.fullmatch(rf"{HEADING}(?:[ _](?i:no|num|number|#|clue|answer))?\W?", cell)
        if match and (direction := direction_named(match[1])):
            found.setdefault(direction, column)
        elif whole_label(cell):
            return []
    return [(column, direction) for direction, column in found.items()] if len(found) == 2 else []


def halves(rows: list[Row]) -> Iterator[list[Row]]:
    """The table; or, where Across and Down stand side by side, what is above them and then each side."""
    at = next((at for at, row in enumerate(rows[:20]) if both_headings(row)), None)
    if at is None:
        yield rows
        return
    yield rows[:at]
    (left, first), (right, second) = both_headings(rows[at])
    width = max(len(row.cells) for row in rows[at:])
    span = width // 2 if len(rows[at].cells) == 2 else right - left
    shared = max(0, left + 1 - span)
    for direction, start, end in (first, shared, shared + span), (second, shared + span, width):
        side = [
            Row(replace(row.line, direction=direction), row.cells[:shared] + row.cells[start:end])
            for row in rows[at + 1 :]
        ]
        yield [row for row in side if any(row.cells[shared:])]
