"""All that the seams of one quadrant share. It is built once, and only read after that."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crossgrid.grids.quadrants.arrays import Integers, Spread
from crossgrid.grids.quadrants.circuits import Wirer
from crossgrid.grids.quadrants.outlines import Drawing, StageGraph, stage_graphs
from crossgrid.grids.quadrants.pairing import Pairing, pair_up
from crossgrid.grids.quadrants.quadrant import Quadrant
from crossgrid.grids.quadrants.stages import Stage, Weights, colouring_count, first_states, flatten

# A chunk's groups in the last stage, those in the pairing, and whether its fold starts white.
FIRST_GROUP, END_GROUP, FIRST_FINISHED, END_FINISHED, STARTS_WHITE = range(5)


@dataclass(frozen=True)
class Tables:
    """A chunk is the part of the last stage, and of the pairing, that shares the fold's outer crossings."""

    quadrant: Quadrant
    first_groups: dict[int, int]  # by the side at the start, unless no quadrant of that side can be drawn
    stages: list[Stage]  # two for each row
    weights: list[Weights]  # of each stage
    pairing: Pairing
    chunks: Integers  # with the columns above

    @cached_property
    def most_slots(self) -> int:
        used = [each for stage in self.stages for each in (stage.inputs, stage.additions)]
        return 1 + max(int(each.max(initial=0)) for each in used)


def build_tables(
    quadrant: Quadrant, check: Callable[[], None], spread: Spread, traced: bool = False
) -> Tables:
    """Calls `check` often, which may raise to stop the work. Grids can be drawn from `traced` tables."""
    drawing, wirer = Drawing(quadrant, traced), Wirer()
    graphs, stages, weights = stage_graphs(drawing, check), [], []
    states = first_states(quadrant, graphs[0])
    first_groups = dict(zip(graphs[0].outlines.tolist(), states.group.tolist(), strict=True))
    for index in range(len(graphs) - 1):
        stage, stage_weights, states = flatten(drawing, index, graphs, states, spread, wirer)
        stages.append(stage)
        weights.append(stage_weights)
    pairing = pair_up(drawing, graphs[-1], states, spread)
    return Tables(quadrant, first_groups, stages, weights, pairing, _chunks(drawing, graphs))


def _chunks(drawing: Drawing, graphs: list[StageGraph]) -> Integers:
    quadrant, fold = drawing.quadrant, drawing.quadrant.fold
    outer = [graph.groups & drawing.mask(drawing.outer_columns) for graph in graphs[-2:]]
    chunks = np.unique(outer[-1])
    ends = [
        np.searchsorted(each, chunks, side) * colouring_count(quadrant)
        for each in outer
        for side in ("left", "right")
    ]
    starts_white = np.zeros(len(chunks), bool)
    if quadrant.balanced:
        by_crossing = np.array([fold.starts_white(crossing) for crossing in fold.crossings(fold.start)])
        starts_white = by_crossing[drawing.columns[0].of(chunks)]
    return np.stack([*ends, starts_white], axis=1)
