"""Tables, with their columns in any order, rewritten as lines that start with the label."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from crossgrid.formats.pastes.cells import Row, halves, rows_of
from crossgrid.formats.pastes.labels import HEADING, direction_named, whole_label
from crossgrid.formats.pastes.lines import Line
from crossgrid.formats.pastes.spelling import ENUMERATION, size, words_of

MAX_COLUMNS = 100

# The names of each kind of column, best first.
_NAMES = {
    "number": "clue number|clue no|clue num|clue #|number|no|num|nr|n|#|label|ref|entry|clue|position|id",
    "direction": "direction|dir|orientation|a d|across down|across or down|way|section",
    "answer": "answer|answers|solution|solutions|ans|word|entry|light|fill",
    "length": "enumeration|enum|length|len|letters",
    "clue": "clue|clues|clue text|hint|question|definition",
}
Columns = dict[str, int]


def untabulate(lines: list[Line]) -> list[Line]:
    """The lines, with single spaces, and with tabs between what were cells."""
    rows, delimiter = rows_of(lines)
    if not rows:
        return [
            replace(line, text=_tidy(line.text))
            if "  " in line.text or line.text != line.text.strip()
            else line
            for line in lines
        ]
    if wide := next((row for row in rows if any(row.cells[MAX_COLUMNS:])), None):
        raise wide.line.error(f"this row is past the limit of {MAX_COLUMNS} columns")
    rows = [Row(row.line, row.cells[:MAX_COLUMNS]) for row in rows]
    rows = [row for row in rows if any(cell.strip("-:= ") for cell in row.cells)]
    return [line for half in halves(rows) for line in _lines(half, delimiter)]


def _tidy(text: str) -> str:
    return "\t".join(" ".join(cell.split()) for cell in text.strip().split("\t"))


def _lines(rows: list[Row], delimiter: str) -> Iterator[Line]:
    full = [row for row in rows if sum(map(bool, row.cells)) > 1]
    header = next((row for row in full[:10] if _is_header(row)), None)
    data = [row for row in full if not header or row.line.number > header.line.number]
    named = _named_columns(header, data) if header else {}
    columns = _key_columns(data, named)
    width = (
        len(header.cells)
        if header
        else Counter(len(row.cells) for row in data or rows or [Row(Line(0, ""), ())]).most_common(1)[0][0]
    )
    direction = None
    for row in rows:
        if header and row.cells == header.cells:
            continue
        line, filled = row.line, [cell for cell in row.cells if cell]
        if "direction" in columns:
            direction = direction_named(row.cell(columns["direction"])) or direction
        is_keyed = (
            whole_label(_label(row, columns))
            if "number" in columns
            else row.cell(columns.get("direction", columns.get("answer")))
        )
        if not is_keyed or (header and line.number < header.line.number):
            is_heading = re.fullmatch(rf"{HEADING}\W*", filled[0]) and all(
                _is_header(Row(line, (cell,))) for cell in filled[1:]
            )
            yield replace(line, text=filled[0] if is_heading else "\t".join(filled))
            continue
        if row.cell(columns.get("direction")) and not direction_named(row.cell(columns["direction"])):
            raise line.error("the direction is neither Across nor Down")
        if any(row.cells[width:]) and delimiter in ",;":
            if named and named.get("clue") != width - 1:
                raise line.error(
                    "this row has more cells than the header; put quotes round a cell with a comma"
                )
            row = Row(
                line, (*row.cells[: width - 1], f"{delimiter} ".join(filter(None, row.cells[width - 1 :])))
            )
        yield replace(line, text=_text(row, columns), direction=direction or line.direction)


def _label(row: Row, columns: Columns) -> str:
    return row.cell(columns.get("number")).removesuffix(".0")


def _text(row: Row, columns: Columns) -> str:
    """A column that the header names as the answer goes after `~`. Otherwise the list's style will find it."""
    length = row.cell(columns.get("length")).removesuffix(".0").strip("()")
    enumeration = f" ({length})" if ENUMERATION.fullmatch(f"({length})") else ""
    if "answer" in columns or "clue" in columns:
        clue = row.cell(columns.get("clue"))
        body = clue if clue.endswith(enumeration) else clue + enumeration
        body += f" ~ {row.cell(columns['answer'])}" if "answer" in columns else ""
    else:
        others = [cell for column, cell in enumerate(row.cells) if column not in columns.values()]
        body = "\t".join(others).rstrip() + enumeration
    return f"{_label(row, columns)}\t{body.strip(' ')}".strip()


def _name(cell: str) -> str:
    return " ".join(re.findall(r"[a-z]+|#", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", cell).lower()))


def _is_header(row: Row) -> bool:
    known = [any(_name(cell) in names.split("|") for names in _NAMES.values()) for cell in row.cells if cell]
    return sum(known) >= min(2, len(known)) and not any(map(whole_label, row.cells))


def _most(rows: list[Row], column: int, test: Callable[[str], object]) -> bool:
    cells = [cell.removesuffix(".0") for row in rows[:200] if (cell := row.cell(column))]
    return sum(bool(test(cell)) for cell in cells) > 0.7 * len(cells)


def _named_columns(header: Row, data: list[Row]) -> Columns:
    """A name counts only if the cells bear it out: `Clue` and `Entry` may head numbers or text."""
    tests: dict[str, Callable[[str], object]] = {
        "number": whole_label,
        "direction": direction_named,
        "length": lambda cell: ENUMERATION.fullmatch(f"({cell.strip('()')})"),
    }
    names = [_name(cell) for cell in header.cells]
    columns: Columns = {}
    for role, choices in _NAMES.items():
        for column in (
            column for name in choices.split("|") for column, found in enumerate(names) if found == name
        ):
            if column not in columns.values() and (role not in tests or _most(data, column, tests[role])):
                columns.setdefault(role, column)
    unknown = [name for column, name in enumerate(names) if name and column not in columns.values()]
    if "answer" not in columns and unknown:
        # The answers may be under a name that is not known here.
        columns.pop("clue", None)
    return columns


def _key_columns(data: list[Row], named: Columns) -> Columns:
    """The named columns, and those for direction, number and length that their cells give away."""
    columns = dict(named)

    def free(test: Callable[[str], object]) -> list[int]:
        width = max((len(row.cells) for row in data), default=0)
        return [
            column for column in range(width) if column not in columns.values() and _most(data, column, test)
        ]

    if "direction" not in columns and (found := free(direction_named)):
        columns["direction"] = found[0]
    numeric = [
        column for column in free(whole_label) if sum(bool(row.cell(column)) for row in data) > len(data) / 2
    ]
    if "number" not in columns and numeric:
        columns["number"] = _number_column(data, numeric)
    if "length" not in columns and "answer" not in columns:
        for column in numeric:
            if column != columns["number"] and _holds_lengths(data, column, columns):
                columns["length"] = column
    return columns


def _number_column(data: list[Row], numeric: list[int]) -> int:
    """Clue numbers include 1 and come at most twice; a mere count of the rows has each once."""

    def merit(column: int) -> tuple[bool, bool, bool]:
        labels = [whole_label(row.cell(column).removesuffix(".0")) for row in data]
        counts = Counter(label.number for label in labels if label)
        counts_rows = len(counts) == len(data) == max(counts) - min(counts) + 1
        return sum(count > 2 for count in counts.values()) < len(counts) / 10, 1 in counts, not counts_rows

    return max(numeric, key=merit) if len(numeric) > 1 else numeric[0]


def _holds_lengths(data: list[Row], column: int, columns: Columns) -> bool:
    """Whether the column measures another; or there is no other, and it is too short for answers."""
    agree = 0
    for row in data[:200]:
        length = row.cell(column).removesuffix(".0")
        others = [
            cell for at, cell in enumerate(row.cells) if cell and at != column and at not in columns.values()
        ]
        if ENUMERATION.fullmatch(f"({length})"):
            total = sum(map(int, re.findall(r"\d+", length)))
            agree += total in (size(words_of(cell)) for cell in others) or (not others and total < 40)
    return agree > 0.7 * len(data[:200])
