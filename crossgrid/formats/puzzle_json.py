"""crossgrid's own JSON: a puzzle to a line."""

import json
from typing import Any

from crossgrid.grid import Grid
from crossgrid.puzzle import Puzzle, grid_of

VERSION = 1


def puzzle_json(item: Grid | Puzzle) -> dict[str, Any]:
    grid = grid_of(item)
    return {
        "grid": list(grid.rows),
        "rows": [list(row) for row in item.rows] if isinstance(item, Puzzle) and item.letters else None,
        "bars_right": [list(cell) for cell in sorted(grid.bars_right)],
        "bars_below": [list(cell) for cell in sorted(grid.bars_below)],
    }


def parse_json(text: str) -> list[Puzzle]:
    return [Puzzle(Grid(json.loads(line)["grid"])) for line in text.splitlines() if line.strip()]
