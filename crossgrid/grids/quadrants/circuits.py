"""Follows some groups of states through a stage's moves, and writes down the additions that this takes.

A state is an outline with its regions. Its count is a *value* times a weight. A group's first values are the
counts that it starts from, and each sum is a further one; a move that meets no other only changes the weight,
and so costs nothing. A slot is a place for a value while the group is worked.
"""

import threading
from typing import NamedTuple

import numpy as np

from crossgrid.grids.quadrants.arrays import Integers, home, narrowed, run_starts, starts
from crossgrid.grids.quadrants.outlines import Moves
from crossgrid.grids.quadrants.regions import ISOLATED, after_edits
from crossgrid.runtime.compiled import Int64Array, inner, kernel
from crossgrid.runtime.instructions import leading_zeros

ROOM_PER_STATE, MORE_ROOM = 32, 4  # a guess at what a state leads to, which few groups pass
EMPTY = NO_ROOM = -1
OUTLINE, REGIONS, VALUE, WEIGHT = range(4)  # the columns of a layer


class States(NamedTuple):
    """In order of group."""

    group: Int64Array
    outline: Int64Array
    regions: Int64Array
    slot: Int64Array

    @property
    def key(self) -> Int64Array:
        return self.group << 32 | self.outline

    def take(self, which: Integers | slice) -> "States":
        return States(*(field[which] for field in self))


class Exits(NamedTuple):
    """The ways out of a stage, by the seam's colouring and then the label of the last move."""

    first: Int64Array
    ways: Int64Array  # the guard, the seam's colouring after it, and the edits
    labels: int
    colourings: int
    next_group_of: Int64Array  # by outline, in the graph


class Outputs(NamedTuple):
    """What is carried to the next stage: a slot here, times a weight, is added to a state there."""

    group: Int64Array
    link: Int64Array  # the next stage's group, and in the low 32 bits the guard
    slot: Int64Array
    weight: Int64Array
    key: Int64Array  # as in `States`
    regions: Int64Array


class Circuit(NamedTuple):
    groups: Int64Array
    sizes: Int64Array  # how many additions each has
    additions: Integers  # the slot of the sum, and those of its two parts
    weights: Int64Array  # of those parts
    outputs: Outputs


class _Scratch(NamedTuple):
    """For one group at a time."""

    layers: Int64Array  # the states before a step, and after it, by turns
    table: Integers
    sums: Int64Array  # by value: its two parts, and their weights
    uses: Int64Array
    slots: Int64Array
    free: Int64Array


def chained(layers: list[Moves]) -> Moves:
    """As one list, with the outlines of all the layers numbered in turn. The last targets are unchanged."""
    outlines = starts(np.array([len(layer.first) - 1 for layer in layers]))
    outlines[-1] = 0
    effects = starts(np.array([len(layer.effects) for layer in layers]))
    return Moves(
        narrowed(starts(np.concatenate([np.diff(layer.first) for layer in layers]))),
        np.concatenate([narrowed(layer.target + outlines[nth + 1]) for nth, layer in enumerate(layers)]),
        np.concatenate(
            [narrowed(layer.effect + effects[nth], np.uint16) for nth, layer in enumerate(layers)]
        ),
        np.concatenate([layer.effects for layer in layers]),
    )


class Wirer(threading.local):
    """Makes circuits. Each thread keeps its room, since fresh memory is slow to touch."""

    def __init__(self) -> None:
        self._make_room(0)

    def circuit(self, inputs: States, moves: Moves, steps: int, exits: Exits) -> Circuit:
        """`moves` is the chain of so many steps, and then of the layer that leaves the stage.

        The circuit lasts until the thread makes another.
        """
        first = run_starts(inputs.group)
        if (needed := ROOM_PER_STATE * (len(inputs.group) + 1)) > len(self.additions):
            self._make_room(1 << needed.bit_length())
        while True:
            groups, sizes = inputs.group[first[:-1]], np.empty(len(first) - 1, np.int64)
            made = Circuit(groups, sizes, self.additions, self.weights, self.outputs)
            if (outputs := _wire(inputs, first, moves, steps, exits, self.scratch, made)) != NO_ROOM:
                return made._replace(
                    additions=made.additions[: sizes.sum()],
                    weights=made.weights[: sizes.sum()],
                    outputs=Outputs(*(field[:outputs] for field in made.outputs)),
                )
            self._make_room(MORE_ROOM * len(self.additions))

    def _make_room(self, room: int) -> None:
        self.scratch = _Scratch(
            np.empty((2, room, 4), np.int64),
            np.empty(4 * room, np.int32),
            np.empty((room, 4), np.int64),
            *np.empty((3, room), np.int64),
        )
        self.additions, self.weights = np.empty((room, 3), np.uint32), np.empty((room, 2), np.int64)
        self.outputs = Outputs(*np.empty((len(Outputs._fields), room), np.int64))


@kernel
def _wire(
    inputs: States,
    first: Int64Array,
    moves: Moves,
    steps: int,
    exits: Exits,
    scratch: _Scratch,
    made: Circuit,
) -> int:
    """Fills in the circuit, and returns the number of its outputs."""
    additions = outputs = 0
    for index in range(len(made.groups)):
        starting = states = values = first[index + 1] - first[index]
        for value in range(starting):
            state = first[index] + value
            _set_row(scratch.layers[0], value, inputs.outline[state], inputs.regions[state], value, 0)
            scratch.slots[value] = inputs.slot[state]
        for step in range(steps):
            before, after = scratch.layers[step & 1, :states], scratch.layers[~step & 1]
            states, values = _draw(before, moves, values, after, scratch)
            if states == NO_ROOM:
                return NO_ROOM
        drawn, begin = scratch.layers[steps & 1, :states], outputs
        outputs = _leave(drawn, made.groups[index], moves, exits, made.outputs, begin)
        if outputs == NO_ROOM or additions + values > len(made.additions):
            return NO_ROOM
        held = made.outputs.slot[begin:outputs]
        _count_uses(held, starting, values, scratch)
        made.sizes[index] = _share_slots(starting, values, scratch, made, additions)
        additions += made.sizes[index]
        for output in range(len(held)):
            held[output] = scratch.slots[held[output]]
    return outputs


@inner
def _set_row(rows: Int64Array, row: int, first: int, second: int, third: int, fourth: int) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3] = first, second, third, fourth


@inner
def _draw(
    before: Int64Array, moves: Moves, values: int, after: Int64Array, scratch: _Scratch
) -> tuple[int, int]:
    """Takes one step, and returns how many states and values there are then."""
    ways = 0
    for state in range(len(before)):
        ways += moves.first[before[state, OUTLINE] + 1]
        ways -= moves.first[before[state, OUTLINE]]
    if values + ways > len(after):
        return NO_ROOM, values
    table, last, states = scratch.table, (1 << 64 - leading_zeros(2 * ways + 1)) - 1, 0
    for place in range(last + 1):
        table[place] = EMPTY
    for state in range(len(before)):
        outline, value = before[state, OUTLINE], before[state, VALUE]
        for move in range(moves.first[outline], moves.first[outline + 1]):
            target, effect = moves.target[move], moves.effect[move]
            regions = after_edits(before[state, REGIONS], moves.effects[effect, 0])
            if regions == ISOLATED:
                continue
            weight, place = before[state, WEIGHT] + moves.effects[effect, 1], home(target, regions, last)
            met = table[place]
            while met != EMPTY and (after[met, OUTLINE] != target or after[met, REGIONS] != regions):
                place = place + 1 & last
                met = table[place]
            if met == EMPTY:
                table[place] = states
                _set_row(after, states, target, regions, value, weight)
                states += 1
            else:
                _set_row(scratch.sums, values, after[met, VALUE], value, after[met, WEIGHT], weight)
                after[met, VALUE], after[met, WEIGHT] = values, 0
                values += 1
    return states, values


@inner
def _leave(drawn: Int64Array, group: int, moves: Moves, exits: Exits, outputs: Outputs, count: int) -> int:
    """Adds the group's outputs, each with a value in place of its slot, and returns how many there are."""
    for state in range(len(drawn)):
        outline = drawn[state, OUTLINE]
        for move in range(moves.first[outline], moves.first[outline + 1]):
            target = moves.target[move]
            case = group % exits.colourings * exits.labels + moves.effects[moves.effect[move], 0]
            for way in range(exits.first[case], exits.first[case + 1]):
                regions = after_edits(drawn[state, REGIONS], exits.ways[way, 2])
                if regions == ISOLATED:
                    continue
                if count == len(outputs.slot):
                    return NO_ROOM
                next_group = exits.next_group_of[target] * exits.colourings + exits.ways[way, 1]
                outputs.group[count], outputs.link[count] = group, next_group << 32 | exits.ways[way, 0]
                outputs.slot[count], outputs.weight[count] = drawn[state, VALUE], drawn[state, WEIGHT]
                outputs.key[count], outputs.regions[count] = next_group << 32 | target, regions
                count += 1
    return count


@inner
def _count_uses(held: Int64Array, starting: int, values: int, scratch: _Scratch) -> None:
    """By the outputs, and by the sums that lead to one."""
    uses = scratch.uses
    for value in range(values):
        uses[value] = 0
    for output in range(len(held)):
        uses[held[output]] += 1
    for value in range(values - 1, starting - 1, -1):
        if uses[value]:
            uses[scratch.sums[value, 0]] += 1
            uses[scratch.sums[value, 1]] += 1


@inner
def _share_slots(starting: int, values: int, scratch: _Scratch, made: Circuit, begin: int) -> int:
    """Writes the additions, and says how many. Each takes the slot last given up, which is in the cache."""
    uses, slots, sums = scratch.uses, scratch.slots, scratch.sums
    taken, spare, addition = starting, 0, begin
    for value in range(starting, values):
        if not uses[value]:
            continue
        for nth in range(1, -1, -1):
            part = sums[value, nth]
            made.additions[addition, 1 + nth], made.weights[addition, nth] = slots[part], sums[value, 2 + nth]
            uses[part] -= 1
            scratch.free[spare] = slots[part]
            spare += uses[part] == 0
        if spare:
            spare -= 1
            slots[value] = scratch.free[spare]
        else:
            slots[value] = taken
            taken += 1
        made.additions[addition, 0] = slots[value]
        addition += 1
    return addition - begin
