"""Reading and writing puzzles and pictures, in whichever format a file has."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from crossgrid.drawing.figure import Drawable, Figure
from crossgrid.errors import InputError
from crossgrid.formats.grid_text import grid_text
from crossgrid.formats.puzzle_json import parse_json, puzzle_json
from crossgrid.formats.source import FilePath, atomic_write, name_of, naming, read_text, require_folder
from crossgrid.grid import Grid
from crossgrid.puzzle import Puzzle


def parse_puzzles(text: str, *, block: str | None = None) -> list[Puzzle]:
    if text.lstrip().startswith("{"):
        return parse_json(text)
    puzzles = []
    for part in text.upper().strip().split("\n\n"):
        rows = part.replace(block or "#", "#").split()
        grid = Grid(["".join("." if char.isalpha() else char for char in row) for row in rows])
        puzzles.append(Puzzle(grid, {(r, c): rows[r][c] for r, c in grid.white if rows[r][c] != "."}))
    return puzzles


def read_puzzles(path: FilePath, *, block: str | None = None) -> list[Puzzle]:
    text = read_text(path)
    with naming(name_of(path)):
        return parse_puzzles(text, block=block)


def read_puzzle(path: FilePath, *, block: str | None = None) -> Puzzle:
    puzzles = read_puzzles(path, block=block)
    if len(puzzles) != 1:
        raise InputError(f"{name_of(path)} holds {len(puzzles):,} grids, and one is needed")
    return puzzles[0]


def read_pattern(path: FilePath, *, block: str | None = None) -> tuple[str, ...]:
    return tuple(read_text(path).replace(block or "#", "#").split())


def require_writable(path: FilePath) -> None:
    require_folder(path)


def write_puzzle(item: Grid | Puzzle, path: FilePath) -> tuple[str, ...]:
    return write_puzzles([item], path)


def write_puzzles(items: Iterable[Grid | Puzzle], path: FilePath) -> tuple[str, ...]:
    suffix = Path(path).suffix.lower()
    if suffix in (".svg", ".png"):
        write_picture(items, path)
        return ()
    with atomic_write(path) as file:
        for item in items:
            text = json.dumps(puzzle_json(item)) if suffix == ".json" else grid_text(item) + "\n"
            file.write(text.encode() + b"\n")
    return ()


def write_picture(item: Drawable | Iterable[Drawable], path: FilePath) -> None:
    items = [item] if isinstance(item, Drawable) else item
    write_figures([figure for each in items for figure in each._figures()], path)


def write_figures(figures: Sequence[Figure], path: FilePath) -> None:
    from crossgrid.drawing.png import draw_png
    from crossgrid.drawing.svg import draw_svg

    with atomic_write(path) as file:
        file.write(draw_png(figures) if Path(path).suffix.lower() == ".png" else draw_svg(figures).encode())
