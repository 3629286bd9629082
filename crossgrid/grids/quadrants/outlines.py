"""The outlines of a quadrant and the moves between them, in stages.

An outline is what the line rule needs to know of a partly drawn quadrant. Regions are left to `regions`: a
move only names its edits.

A stage draws some columns of one row. Outlines that differ in the columns that it leaves alone never meet in
it, so they fall into groups that can be worked one at a time, in the cache.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from crossgrid.grids.quadrants import regions
from crossgrid.grids.quadrants.arrays import Integers, home, members, narrowed, starts
from crossgrid.grids.quadrants.lines import BLOCKED, CROSSWISE
from crossgrid.grids.quadrants.quadrant import SIDES, Quadrant
from crossgrid.grids.quadrants.splits import Crossing
from crossgrid.grids.quadrants.weights import white_in_fold, white_in_row
from crossgrid.model.errors import InputError
from crossgrid.runtime.compiled import Int64Array, inner, kernel

# Measured. Wider stages spill out of the cache, and narrower groups make short links.
MOST_INNER_COLUMNS, OUTER_GROUP_COLUMNS, LEAST_SET_APART = 5, 7, 3
DEAD_END = -1


class Field(NamedTuple):
    shift: int
    bits: int

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1 << self.shift

    def of(self, outlines: Int64Array) -> Int64Array:
        return (outlines & self.mask) >> self.shift

    def change(self, old: int, new: int) -> int:
        return new - old << self.shift

    def next(self, values: int) -> "Field":
        """The field above this one, with room for so many values."""
        return Field(self.shift + self.bits, (values - 1).bit_length())


class Effect(NamedTuple):
    """What a move does, besides changing the outline."""

    label: int = 0  # the edits to the regions; or at the end of a stage, how the row reached the seam
    weight: int = 0


class Option(NamedTuple):
    change: int  # to add to the outline
    effect: Effect = Effect()


class Moves(NamedTuple):
    """The ways on from some outlines: those from outline i start at `first[i]`."""

    first: Integers
    target: Integers
    effect: Integers  # an index in `effects`
    effects: Int64Array  # the distinct ones


class Drawing:
    """The fields of an outline, from its lowest bits, and the steps that draw a quadrant.

    side        whose pins it obeys, and which half of the fold's crossings it takes; 1 is the right
    row         the state of the row in hand
    strip       the number of the fold's strip
    fold_tally  what the fold's own cells and words add to the tally, which neither side may count
    columns     from the seam outwards: the column's state or, once it is over the fold, its crossing's number

    The weights name the white cells if the drawing is `traced`.
    """

    def __init__(self, quadrant: Quadrant, traced: bool) -> None:
        self.quadrant, self.traced = quadrant, traced
        self.strips = [list(level) for level in quadrant.fold.levels]
        crossings = [len(quadrant.fold.crossings(strip)) for level in self.strips[:-1] for strip in level]
        self.side = Field(0, 1)
        self.row = self.side.next(quadrant.rows.most_states)
        self.strip = self.row.next(max(map(len, self.strips)))
        # A cell of the fold carries a word or, as a block, ends one.
        most_per_cell = quadrant.tally.word + quadrant.tally.block
        self.fold_tally = field = self.strip.next(quadrant.width * most_per_cell + 1)
        most = max([quadrant.columns.most_states, *crossings])
        self.columns = [field := field.next(most) for _ in range(quadrant.width)][::-1]
        if field.mask >> 63:
            raise InputError("too large to count by quadrants: half a row has too many states")

    def mask(self, columns: Iterable[int]) -> int:
        return sum(self.columns[column].mask for column in columns)

    @property
    def outer_columns(self) -> range:
        """Those that a row's first stage draws. A recount draws one more there, to have other tables."""
        width = self.quadrant.width
        return range(width)[: max(width // 2, width - MOST_INNER_COLUMNS) + self.quadrant.recount]

    def draw_cell(self, row: int, column: int, outlines: Int64Array) -> Moves:
        quadrant, field, place = self.quadrant, self.columns[column], column + 1
        across_steps, down_steps = quadrant.rows.steps[column], quadrant.columns.steps[row]

        def options(side: int, across: int, down: int) -> Iterator[Option]:
            open_words = (across in quadrant.rows.in_word[column]) + (down in quadrant.columns.in_word[row])
            for kind, beside in across_steps[across].items():
                below = down_steps[down].get(CROSSWISE[kind])
                if below is None or kind not in quadrant.allowed(side, row, column):
                    continue
                change = self.row.change(across, beside) + field.change(down, below)
                edit = regions.release(place) if kind == BLOCKED else regions.join(place, place - 1)
                weight = quadrant.tally.of_cell(kind, open_words) + self._named(kind, white_in_row(column))
                yield Option(change, Effect(edit if quadrant.connected else 0, weight))

        return _branch(outlines, options, self.side, self.row, field)

    def cross_fold(self, column: int, outlines: Int64Array) -> Moves:
        """Follows the column's last cell. The one before it is no longer needed as a neighbour."""
        fold, tally, field = self.quadrant.fold, self.quadrant.tally, self.columns[column]
        numbers = {strip: number for number, strip in enumerate(self.strips[column + 1])}
        released = regions.release(column) if column else 0

        @cache
        def ways_over(strip_number: int) -> list[tuple[Crossing, Option]]:
            """Each crossing, and what it does whichever half of it a column takes."""
            strip, ways = self.strips[column][strip_number], []
            for number, (crossing, after) in enumerate(fold.crossings(strip).items()):
                change = (
                    field.change(0, number)
                    + self.strip.change(strip_number, numbers[after])
                    + self.fold_tally.change(0, tally.of_crossing(fold, column, strip.state, crossing))
                )
                runs, white = after.colouring
                edits = regions.in_turn(released, regions.join(runs - 1, column + 1) if white else 0)
                effect = Effect(edits, self._named(crossing.kind, white_in_fold(column)))
                ways.append((crossing, Option(change, effect)))
            return ways

        def options(strip_number: int, side: int, down: int) -> Iterator[Option]:
            for crossing, (change, (edits, weight)) in ways_over(strip_number):
                for taken in SIDES if crossing.doubled else (side,):
                    if down in crossing.sides[taken]:
                        own_change = field.change(down, 0) + self.side.change(side, taken)
                        own_weight = tally.of_half(fold, crossing, down)
                        yield Option(change + own_change, Effect(edits, weight + own_weight))

        return _branch(outlines, options, self.strip, self.side, field)

    def end_row(self, row: int, outlines: Int64Array) -> Moves:
        """Each move's label is the state in which the row reached the seam, and then a bit for the side."""
        sides = {self.quadrant.side_taken(row, side) for side in SIDES}

        def options(across: int) -> Iterator[Option]:
            for side in sides:
                change = self.row.change(across, 0) + self.side.change(0, side)
                yield Option(change, Effect(2 * across + side))

        return _branch(outlines, options, self.row)

    def pause(self, outlines: Int64Array) -> Moves:
        return _branch(outlines, lambda _: [Option(0)], self.side)

    def twins(self, outlines: Int64Array) -> Int64Array:
        """For each finished outline, the index of that which takes the other half of its crossings, or -1."""
        strips, numbers = self.strips[-1], self.strip.of(outlines)
        symmetric = np.array([strip.symmetric for strip in strips], bool)[numbers]
        legal = np.array([bool(self.quadrant.fold.middles(strip)) for strip in strips], bool)[numbers]
        wanted = np.where(symmetric, outlines, outlines ^ self.side.mask)
        found = np.searchsorted(outlines[:-1], wanted)
        return np.where(legal & (outlines[found] == wanted), found, -1)

    def _named(self, kind: int, cell: int) -> int:
        return cell if self.traced and kind != BLOCKED else 0


def _branch(outlines: Int64Array, options: Callable[..., Iterable[Option]], *fields: Field) -> Moves:
    """The options of each outline, which are asked for once for each distinct content of the fields."""
    cases = np.zeros_like(outlines)
    for field in fields:
        cases <<= field.bits
        cases |= field.of(outlines)
    counts = np.bincount(cases)
    present = np.flatnonzero(counts)
    contents = np.unravel_index(present, [1 << field.bits for field in fields])
    by_case = [list(options(*content)) for content in np.transpose(contents).tolist()]
    counts[present] = list(map(len, by_case))
    every_option = [option for each in by_case for option in each]
    effects = sorted({option.effect for option in every_option})
    effect_numbers = {effect: number for number, effect in enumerate(effects)}
    changes = np.array([option.change for option in every_option], np.int64)
    numbers = np.array([effect_numbers[option.effect] for option in every_option], np.uint16)
    sources, chosen = members(starts(counts), cases)
    targets = outlines[sources] + changes[chosen]
    return Moves(starts(counts[cases]), targets, numbers[chosen], np.array(effects, np.int64).reshape(-1, 2))


Step = Callable[[Int64Array], Moves]


@dataclass
class StageGraph:
    """A move's target is an index in the next layer. The last layer's moves lead to the next stage."""

    outlines: Int64Array
    grouped_by: int  # a mask
    layers: list[Moves]

    @cached_property
    def groups(self) -> Int64Array:
        """What each group's outlines share."""
        return np.unique(self.outlines & self.grouped_by)

    @cached_property
    def group_of(self) -> Int64Array:
        return np.searchsorted(self.groups, self.outlines & self.grouped_by)


def stage_graphs(drawing: Drawing, check: Callable[[], None]) -> list[StageGraph]:
    """Two stages for each row, and then the finished outlines."""
    outlines = np.unique(np.array([drawing.quadrant.side_at_start(side) for side in SIDES], np.int64))
    stages = []
    for grouped_by, steps in _stages(drawing):
        stages.append(StageGraph(outlines, grouped_by | drawing.side.mask, []))
        for step in steps:
            check()
            moves = step(outlines)
            outlines, targets = _distinct(moves.target)
            stages[-1].layers.append(moves._replace(first=narrowed(moves.first), target=narrowed(targets)))
    _minimise(stages, drawing.twins(outlines) >= 0, check)
    return stages


def _stages(drawing: Drawing) -> Iterator[tuple[int, list[Step]]]:
    """Each stage's steps, and the mask of the columns that tell its groups apart.

    Those always include the columns beside the seam, as any one seam leaves most of their states empty. But
    a column that does so is drawn once for each of its states, which in the last row costs more.
    """
    height, width, outer = drawing.quadrant.height, drawing.quadrant.width, drawing.outer_columns
    inner = range(len(outer), width)
    for row in range(height):
        set_apart = inner[-max(LEAST_SET_APART, width - OUTER_GROUP_COLUMNS) :]
        yield drawing.mask(set_apart), [*_steps(drawing, row, outer), drawing.pause]
        set_apart = inner[-1:] if row + 1 == height else inner[-2:]
        steps: list[Step] = [*_steps(drawing, row, inner), partial(drawing.end_row, row)]
        yield drawing.mask([*outer, *set_apart]), steps
    yield drawing.mask(outer), []


def _steps(drawing: Drawing, row: int, columns: range) -> Iterator[Step]:
    for column in columns:
        yield partial(drawing.draw_cell, row, column)
        if row + 1 == drawing.quadrant.height:
            yield partial(drawing.cross_fold, column)


def _distinct(values: Int64Array) -> tuple[Int64Array, Int64Array]:
    """As `np.unique` with the inverse, but by the sort that is quick on long sorted runs."""
    order = np.argsort(values, kind="stable")
    ordered, numbers = values[order], np.empty_like(order)
    fresh = np.diff(ordered, prepend=-1) > 0
    numbers[order] = np.cumsum(fresh) - 1
    return ordered[fresh], numbers


def _minimise(stages: list[StageGraph], useful: Integers, check: Callable[[], None]) -> None:
    """Going backwards, drops the outlines that lead nowhere, and merges those with the same moves."""
    kept, numbers = np.flatnonzero(useful), np.where(useful, np.cumsum(useful) - 1, DEAD_END)
    for stage in reversed(stages):
        for index in reversed(range(len(stage.layers))):
            check()
            moves, later = stage.layers[index], numbers
            kept, numbers = np.empty((2, len(moves.first) - 1), np.int64)
            table = np.full(2 << len(numbers).bit_length(), DEAD_END, np.int32)
            kept = kept[: _merge(moves, later, table, kept, numbers)]
            first = moves.first[: len(kept) + 1].copy()
            target, effect = moves.target[: first[-1]].copy(), moves.effect[: first[-1]].copy()
            stage.layers[index] = Moves(first, target, effect, moves.effects)
        stage.outlines = stage.outlines[kept]


@kernel
def _merge(moves: Moves, later: Int64Array, table: Integers, kept: Int64Array, numbers: Int64Array) -> int:
    """Keeps the first outline with each list of moves, and moves those lists to the front. Says how many.

    `later` has the new numbers of the targets, and `numbers` gets those of the outlines.
    """
    count, read, last = 0, 0, len(table) - 1
    for outline in range(len(numbers)):
        begin = end = int(moves.first[count])
        digest = 0
        while read < moves.first[outline + 1]:
            target, effect = later[moves.target[read]], moves.effect[read]
            read += 1
            if target != DEAD_END:
                moves.target[end], moves.effect[end] = target, effect
                digest = (digest << 20 | digest >> 44 & 0xFFFFF) + (target << 4) + effect
                end += 1
        if begin == end:
            numbers[outline] = DEAD_END
            continue
        place = home(digest, end - begin, last)
        while table[place] != DEAD_END and not _same_moves(moves, table[place], begin, end):
            place = place + 1 & last
        if table[place] == DEAD_END:
            table[place], kept[count] = count, outline
            count += 1
            moves.first[count] = end
        numbers[outline] = table[place]
    return count


@inner
def _same_moves(moves: Moves, outline: int, begin: int, end: int) -> bool:
    other = int(moves.first[outline])
    if moves.first[outline + 1] - other != end - begin:
        return False
    for nth in range(end - begin):
        ours, theirs = begin + nth, other + nth
        if moves.target[ours] != moves.target[theirs] or moves.effect[ours] != moves.effect[theirs]:
            return False
    return True
