"""Text grids."""

from dataclasses import replace

from crossgrid.drawing.terminal import draw_plain
from crossgrid.grid import Grid
from crossgrid.puzzle import Puzzle


def grid_text(item: Grid | Puzzle) -> str:
    """The plain form, with no final newline."""
    if isinstance(item, Grid) and not item.bars_right and not item.bars_below:
        return str(item)
    return draw_plain(replace(item._figures()[0], caption=""))
