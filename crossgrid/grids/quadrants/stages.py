"""Flattens a stage of the graph into lists of additions, which every seam then replays.

The groups are those of the graph, each parted by the seam's colouring.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from crossgrid.grids.quadrants import regions
from crossgrid.grids.quadrants.arrays import (
    Integers,
    PairIndex,
    Spread,
    concatenated,
    narrowed,
    run_starts,
    shrunk,
    slices,
    starts,
)
from crossgrid.grids.quadrants.circuits import Exits, States, Wirer, chained
from crossgrid.grids.quadrants.outlines import Drawing, Moves, StageGraph
from crossgrid.grids.quadrants.quadrant import SIDES, Quadrant
from crossgrid.runtime.compiled import Int64Array, kernel

STATES_AT_ONCE = 1 << 13  # so that their circuits stay in the cache, and a deadline is soon seen


class Stage(NamedTuple):
    """Each group's additions and links start where the `first_` lists say.

    After the additions, a link's transfers add slots to those of one group of the next stage, if the seam's
    crossing admits the link's guard.
    """

    inputs: Integers  # the states in each group
    first_addition: Integers
    additions: Integers  # the slot of the sum, and those of its two parts
    first_link: Integers
    links: Integers  # the guard, the next stage's group, the first transfer, and one past the last
    transfers: Integers  # a slot here, and one there
    next_inputs: Integers


class Weights(NamedTuple):
    """Those of a stage. They are empty if all are 1."""

    additions: Integers  # of each one's two parts
    transfers: Integers


def colouring_count(quadrant: Quadrant) -> int:
    """A group's number is the graph's times this, plus the number of the seam's colouring."""
    return 2 * (quadrant.seam.most_runs + 1)


def guard(row_state: int, side: int, seam_white: bool) -> int:
    """How a row reached the seam, as one number."""
    return (2 * row_state + side) * 2 + seam_white


def guard_count(quadrant: Quadrant) -> int:
    return guard(quadrant.rows.most_states, 0, False)


def first_states(quadrant: Quadrant, graph: StageGraph) -> States:
    """Before anything is drawn, each group has one state."""
    outlines = np.arange(len(graph.outlines))
    return States(graph.group_of * colouring_count(quadrant), outlines, 0 * outlines, 0 * outlines)


class _Part(NamedTuple):
    """What can be worked out for some groups without the others."""

    groups: Int64Array
    sizes: Int64Array  # how many additions each has
    additions: Integers
    links: Int64Array  # each with its own group first
    sources: Integers  # each transfer's slot
    targets: tuple[Int64Array, Int64Array]  # and the key and regions of its state in the next stage
    weights: Weights


def flatten(
    drawing: Drawing, index: int, graphs: list[StageGraph], states: States, spread: Spread, wirer: Wirer
) -> tuple[Stage, Weights, States]:
    """The stage that starts from these states, and the states that the next one starts from."""
    quadrant, (graph, following) = drawing.quadrant, graphs[index : index + 2]
    groups, next_groups = (len(each.groups) * colouring_count(quadrant) for each in (graph, following))
    work = partial(
        _part,
        wirer,
        drawing,
        chained(graph.layers),
        len(graph.layers) - 1,
        _exits(quadrant, index, following),
    )
    graph.layers.clear()
    first = run_starts(states.group)
    batches = (slice(first[each.start], first[each.stop]) for each in slices(np.diff(first), STATES_AT_ONCE))
    next_states, addition_counts = _NextStates(next_groups, len(states.group)), np.zeros(groups, np.int64)
    additions, links, transfers, weights, done = [], [], [], [], 0
    for part in spread(work, map(states.take, batches)):
        addition_counts[part.groups] = part.sizes
        additions.append(part.additions)
        links.append(narrowed(np.add(part.links, [0, 0, 0, done, done])))
        transfers.append(np.stack([part.sources, shrunk(next_states.slots(*part.targets))], axis=1))
        weights.append(part.weights)
        done += len(part.sources)
    every_link, (every_addition, every_transfer) = np.concatenate(links), concatenated(additions, transfers)
    stage = Stage(
        narrowed(np.bincount(states.group, minlength=groups)),
        narrowed(starts(addition_counts)),
        every_addition,
        narrowed(starts(np.bincount(every_link[:, 0], minlength=groups))),
        narrowed(every_link[:, 1:]),
        every_transfer,
        narrowed(next_states.inputs),
    )
    return stage, Weights(*map(np.concatenate, zip(*weights, strict=True))), next_states.in_order()


def _part(wirer: Wirer, drawing: Drawing, moves: Moves, steps: int, exits: Exits, states: States) -> _Part:
    made = wirer.circuit(states, moves, steps, exits)
    outputs, seen = made.outputs, PairIndex()
    numbers = seen.number(outputs.group, outputs.link)
    ranked = np.lexsort(seen.pairs.T[::-1])  # so that the links to one group come together
    order = np.argsort(shrunk(np.argsort(ranked))[numbers], kind="stable")
    groups, links = seen.pairs[ranked].T
    ends = starts(np.bincount(numbers)[ranked])
    return _Part(
        made.groups,
        made.sizes,
        shrunk(made.additions).copy(),
        np.stack([groups, links & 0xFFFF_FFFF, links >> 32, ends[:-1], ends[1:]], axis=1),
        shrunk(outputs.slot)[order],
        (outputs.key[order], outputs.regions[order]),
        _stored_weights(drawing, made.weights, outputs.weight, order),
    )


def _stored_weights(drawing: Drawing, parts: Int64Array, outputs: Int64Array, order: Integers) -> Weights:
    if drawing.traced:
        return Weights(parts.copy(), outputs[order])
    if drawing.quadrant.tally:
        return Weights(narrowed(parts, np.uint16), narrowed(outputs, np.uint16)[order])
    return Weights(np.empty((0, 2), np.uint16), np.empty(0, np.uint16))


def _exits(quadrant: Quadrant, index: int, following: StageGraph) -> Exits:
    """A row's first stage changes nothing as it ends. Its second draws the seam's cell."""
    row, ends_row = divmod(index, 2)
    labels, colourings = guard_count(quadrant) // 2, colouring_count(quadrant)
    cases: list[list[tuple[int, int, int]]] = [[] for _ in range(colourings * labels)]
    released = regions.release(quadrant.width) if row + 1 == quadrant.height and quadrant.width else 0
    for before, after in sorted(quadrant.seam.colourings(row + 1)):
        if not ends_row:
            cases[before.number * labels] = [(0, before.number, 0)]
            continue
        joined_to_seam = regions.join(quadrant.width + after.runs, quadrant.width) if after.white else 0
        edits = regions.in_turn(joined_to_seam, released)
        for state in range(quadrant.rows.most_states):
            if after.white in quadrant.seam.colours_after(state):
                for side in SIDES:
                    way = guard(state, side, after.white), after.number, edits
                    cases[before.number * labels + 2 * state + side].append(way)
    ways = np.array([way for case in cases for way in case], np.int64).reshape(-1, 3)
    return Exits(starts(np.array(list(map(len, cases)))), ways, labels, colourings, following.group_of)


class _NextStates:
    """Gives each state of the next stage a slot in its group, when it is first met."""

    def __init__(self, groups: int, expected: int) -> None:
        self.inputs = np.zeros(groups, np.int64)
        self._seen, self._slots = PairIndex(expected), np.empty(0, np.int64)

    def slots(self, keys: Int64Array, joined: Int64Array) -> Int64Array:
        known = len(self._seen.pairs)
        numbers = self._seen.number(keys, joined)
        if len(self._seen.pairs) > len(self._slots):
            self._slots = np.resize(self._slots, 2 * len(self._seen.pairs))
        _take_slots(self._seen.pairs[known:, 0] >> 32, self.inputs, self._slots[known:])
        return self._slots[numbers]

    def in_order(self) -> States:
        keys, joined = self._seen.pairs.T
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        return States(keys >> 32, keys & 0xFFFF_FFFF, joined[order], self._slots[order])


@kernel
def _take_slots(groups: Int64Array, used: Int64Array, slots: Int64Array) -> None:
    for index, group in enumerate(groups):
        slots[index] = used[group]
        used[group] += 1
