"""Finding the grids in a text: each is a table of symbols, whose meaning is settled later."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice, pairwise

from crossgrid.errors import InputError
from crossgrid.formats.source import Note
from crossgrid.formats.text.boxes import BORDER, TO_ASCII, read_barred
from crossgrid.formats.text.prose import HEADER, Model, is_prose, model_of
from crossgrid.formats.text.rows import EMPTY, Blanks, Row, blanks_of, split_row
from crossgrid.grid import MAX_SIDE, Cell

MAX_LINES = 10_000_000
MAX_LINE_LENGTH = 20 * MAX_SIDE
# A framed grid of the greatest height, and room for a title.
MAX_PARAGRAPH = 2 * MAX_SIDE + 100
INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufe0e\ufe0f\ufeff\x1a]")


@dataclass(frozen=True)
class Table:
    """One grid's cells as typed, the number of each row's line, and the prose above it."""

    rows: Sequence[tuple[str, ...]]
    lines: Sequence[int]
    heading: Sequence[str] = ()
    bars_right: frozenset[Cell] = field(default=frozenset(), kw_only=True)
    bars_below: frozenset[Cell] = field(default=frozenset(), kw_only=True)

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])


@dataclass(frozen=True)
class _Line:
    number: int
    raw: str
    row: Row


def find_tables(text: str, block: str | None, note: Note) -> list[Table]:
    lines = _lines(text)
    blanks = blanks_of([line for line in lines[:MAX_PARAGRAPH] if not BORDER.fullmatch(line.strip())], block)
    prose: list[_Line] = []
    pieces = list(_pieces(_paragraphs(lines, blanks, block), prose))
    if not pieces:
        raise InputError(
            "found no grid: write a line for each row, with # for a block and . for a white cell"
        )
    if blanks == "spaces" and len(pieces) > 1:
        raise InputError("cannot tell spaces from empty lines: write # for a block and . for a white cell")
    tables = [table for _, run in groupby(pieces, _width) for table in _across_blank_lines(list(run), note)]
    _note_prose(prose, note)
    if blanks == "fields":
        _note_empty_edges(tables[0], note)
    return tables


def _lines(text: str) -> list[str]:
    if text.count("\n") + text.count("\r") > MAX_LINES:
        raise InputError(f"the text is longer than the limit of {MAX_LINES:,} lines")
    lines = text.splitlines()
    if max(map(len, lines), default=0) > MAX_LINE_LENGTH:
        number = next(number for number, line in enumerate(lines, 1) if len(line) > MAX_LINE_LENGTH)
        raise InputError(f"line {number} is longer than the limit of {MAX_LINE_LENGTH:,} characters")
    return [line if line.isascii() else _tidied(line) for line in lines]


def _tidied(line: str) -> str:
    """Undoes what word processors and chat programs do to a grid."""
    line = unicodedata.normalize("NFC", INVISIBLE.sub("", line))
    return line.replace("…", "...").replace("\xa0", " ").translate(TO_ASCII)


def _paragraphs(lines: list[str], blanks: Blanks, block: str | None) -> Iterator[list[_Line]]:
    paragraph: list[_Line] = []
    for number, line in enumerate(chain(lines, [""]), 1):
        row = split_row(line, blanks, block)
        if row.cells:
            paragraph.append(_Line(number, line, row))
            if len(paragraph) > MAX_PARAGRAPH:
                raise InputError(
                    f"line {paragraph[0].number}: the grid is past the limit of {MAX_SIDE:,} rows"
                )
        elif paragraph:
            yield paragraph
            paragraph = []


def _pieces(paragraphs: Iterator[list[_Line]], prose: list[_Line]) -> Iterator[Table]:
    """Each unbroken stretch of rows. The other lines are added to `prose`."""
    opening = list(islice(paragraphs, MAX_SIDE + 10))
    solid = next(filter(None, map(_own_model, opening)), None)
    usual = solid or model_of([line.row for paragraph in opening for line in paragraph])
    heading: list[str] = []
    for paragraph in chain(opening, paragraphs):
        paragraph, barred = _without_frame(paragraph)
        for is_text, stretch in groupby(_judged(paragraph, usual, solid is not None), lambda pair: pair[1]):
            lines = [line for line, _ in stretch]
            if is_text:
                prose += lines
                heading += [line.row.text.strip() for line in lines]
            else:
                yield from _side_by_side(lines, heading)
                heading = []
        if barred:
            yield replace(barred, heading=heading)
            heading = []
        if len(heading) > MAX_PARAGRAPH:
            raise InputError(f"found no grid in the {MAX_PARAGRAPH:,} lines before line {prose[-1].number}")


def _without_frame(paragraph: list[_Line]) -> tuple[list[_Line], Table | None]:
    """The lines less a table's borders, or else the lines above a barred grid, and that grid."""
    top = next((index for index, line in enumerate(paragraph) if _is_border(line)), None)
    if top is None:
        return paragraph, None
    top = next((index for index, line in enumerate(paragraph) if line.raw.lstrip().startswith("+")), top)
    framed = [line for line in paragraph[top:] if not line.raw.startswith("```")] or paragraph[top:]
    barred = read_barred([line.raw for line in framed], framed[0].number)
    above = [line for line in (paragraph[:top] if barred else paragraph) if not _is_border(line)]
    if barred is None:
        return above, None
    numbers = [line.number for line in framed[1::2]]
    return above, Table(barred.rows, numbers, bars_right=barred.bars_right, bars_below=barred.bars_below)


def _is_border(line: _Line) -> bool:
    return bool(BORDER.fullmatch(line.raw.strip()))


def _own_model(paragraph: list[_Line]) -> Model | None:
    model = model_of([line.row for line in paragraph if not _is_border(line)])
    return model if model and model.height > 1 else None


def _judged(paragraph: list[_Line], usual: Model | None, rows_touch: bool) -> list[tuple[_Line, bool]]:
    """Each line, and whether it is prose."""
    if not any(line.raw.strip("#.?") for line in paragraph):
        return [(line, False) for line in paragraph]
    model = _own_model(paragraph) or usual
    is_apart = rows_touch and len(paragraph) == 1
    return [
        (line, is_prose(line.row, model, is_first=line is paragraph[0], is_apart=is_apart))
        for line in paragraph
    ]


def _side_by_side(lines: list[_Line], heading: list[str]) -> Iterator[Table]:
    _require_alike(lines)
    rows, numbers, first = [line.row.cells for line in lines], [line.number for line in lines], lines[0].row
    if not first.gaps or any(line.row.gaps != first.gaps for line in lines):
        yield Table(rows, numbers, heading)
        return
    spans = list(pairwise([0, *first.gaps, len(first.cells)]))
    if not first.has_wide_gaps and any(right - left != len(rows) for left, right in spans):
        raise InputError(
            f"line {numbers[0]}: cannot tell one grid from several side by side: "
            "close the gaps, or make them two spaces wide"
        )
    for left, right in spans:
        yield Table([cells[left:right] for cells in rows], numbers, heading)


def _require_alike(lines: list[_Line]) -> None:
    layouts = [line.row.layout for line in lines]
    if len(set(layouts)) == 1:
        return
    ((commonest, _),) = Counter(layouts).most_common(1)
    usual = lines[layouts.index(commonest)]
    for line in lines:
        width, expected = len(line.row.cells), len(usual.row.cells)
        if width != expected:
            hint = "; if it is a title, start it with 'Title:'" if line is lines[0] and line.row.words else ""
            cells = f"{width} cell{'s' * (width != 1)}"
            raise InputError(f"line {line.number} has {cells}, but line {usual.number} has {expected}{hint}")
        if not (line.row.separator and usual.row.separator) and line.row.layout != commonest:
            raise InputError(f"line {line.number} is not spaced as line {usual.number} is")


def _width(table: Table) -> int:
    return table.width


def _across_blank_lines(pieces: list[Table], note: Note) -> list[Table]:
    """Blank lines part grids, unless the equally wide pieces that they leave are plainly parts of one."""
    first, heights = pieces[0], {piece.height for piece in pieces}
    is_stacked = all(above.lines[-1] < below.lines[0] for above, below in pairwise(pieces))
    if len(pieces) == 1 or not is_stacked or any(piece.bars_right or piece.bars_below for piece in pieces):
        return pieces
    if heights == {1}:
        tables = _double_spaced(pieces)
    elif len(heights) > 1:
        tables = _squared(pieces)
    else:
        tables = pieces
    if len(tables) < len(pieces):
        note(f"read the rows from line {first.lines[0]} on as if no blank lines stood between them")
    elif len(heights) > 1 or first.height * len(pieces) == first.width:
        note(f"line {pieces[1].lines[0]} starts another grid; if it is the same one, remove the blank line")
    return tables


def _double_spaced(pieces: list[Table]) -> list[Table]:
    steps = [below.lines[0] - above.lines[0] for above, below in pairwise(pieces)]
    least, groups = min(steps), [[pieces[0]]]
    for step, piece in zip(steps, pieces[1:], strict=True):
        if step > least:
            groups.append([])
        groups[-1].append(piece)
    return list(map(_joined, groups))


def _squared(pieces: list[Table]) -> list[Table]:
    """Joins short pieces that add up to a square."""
    tables, start = [], 0
    while start < len(pieces):
        end, height = start, 0
        while end < len(pieces) and height < pieces[start].width:
            end, height = end + 1, height + pieces[end].height
        end = end if height == pieces[start].width else start + 1
        tables.append(_joined(pieces[start:end]))
        start = end
    if len({table.height for table in tables}) > 1 and (
        short := [t for t in tables if t.height < min(3, t.width)]
    ):
        raise InputError(
            f"line {short[0].lines[0]}: cannot tell whether this is a grid or part of the one beside it: remove the blank line"
        )
    return tables


def _joined(pieces: list[Table]) -> Table:
    rows = [cells for piece in pieces for cells in piece.rows]
    return Table(rows, [number for piece in pieces for number in piece.lines], pieces[0].heading)


def _note_prose(prose: list[_Line], note: Note) -> None:
    """No line is passed over in silence, unless it says what it is."""
    if unlabelled := [line for line in prose if not HEADER.fullmatch(line.row.text.strip())]:
        more = f" and {len(unlabelled) - 1:,} more" if len(unlabelled) > 1 else ""
        note(
            f"read line {unlabelled[0].number} ({unlabelled[0].row.text.strip()[:40]!r}){more} as text, not as cells"
        )


def _note_empty_edges(table: Table, note: Note) -> None:
    edges = table.rows[0], table.rows[-1], [row[0] for row in table.rows], [row[-1] for row in table.rows]
    if table.height != table.width and any(set(edge) == {EMPTY} for edge in edges):
        note(f"the grid is {table.height}x{table.width}, counting the empty cells along its edge")
