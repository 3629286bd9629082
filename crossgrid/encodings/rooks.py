"""Rook placements as clauses. encodings/rooks.md is the specification."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from crossgrid.encodings.encoding import Encoding, Model
from crossgrid.encodings.formula import Formula, Sum
from crossgrid.grid import Cell, Grid

T = TypeVar("T")
AtMostOne = Callable[[Formula, Sequence[int]], None]


def ladder(formula: Formula, rooks: Sequence[int]) -> None:
    """No rook follows another: each rung says that an earlier cell has one."""
    earlier = rooks[0]
    for index, rook in enumerate(rooks[1:], 2):
        formula.clauses.append([-earlier, -rook])
        if index < len(rooks):
            earlier = formula.any_of([earlier, rook])


def rook_encoding(
    grid: Grid, build: Callable[[list[Cell]], T], *, size: int | None = None, at_most_one: AtMostOne = ladder
) -> Encoding[T]:
    """The complete placements, or with `size` the non-attacking placements of that many rooks.

    `build` makes a solution from the cells that have a rook.
    """
    cells = sorted(grid.white)
    has_rook = {cell: variable for variable, cell in enumerate(cells, 1)}
    formula = Formula(len(cells))
    for run in grid.runs():
        rooks = [has_rook[cell] for cell in run]
        at_most_one(formula, rooks)
        if size is None:
            formula.clauses.append(rooks)
    kind = "complete rook placements" if size is None else f"placements of {size} non-attacking rooks"
    return Encoding(
        title=f"{kind} on a {grid.height}x{grid.width} grid",
        variables=formula.variables,
        answer_variables=len(cells),
        clauses=formula.clauses,
        sums=() if size is None else [Sum(list(has_rook.values()), size, size)],
        decode=partial(_decode, build, cells),
        split=list(has_rook.values()),
        cell_variables=has_rook,
        legend=(
            "variable k is true when the k-th white cell, in reading order, has a rook",
            "those fix every other variable, so a count without projection is the same",
            *grid.rows,
        ),
    )


def _decode(build: Callable[[list[Cell]], T], cells: Sequence[Cell], answer: Model) -> T:
    return build([cells[literal - 1] for literal in answer if literal > 0])
