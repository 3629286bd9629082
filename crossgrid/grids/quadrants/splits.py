"""The ways in which lines can cross a split between two quadrants: the seam, or the fold.

A split is read from the grid's edge to its centre, a line at a time. Where the side that it halves is even,
it runs between two lines of cells, and is given the colours of the left one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from crossgrid.grids.quadrants.lines import BLOCKED, CHECKED, CROSSWISE, Automaton, Pairs
from crossgrid.model.errors import InputError

MOST_STRIPS = 1 << 17  # at one depth

LineStates = frozenset[int]
Kinds = frozenset[int]
Window = tuple[LineStates, ...]  # the states that each line beside the split may be in, the nearest last


class Crossing(NamedTuple):
    """One line's way over the split: any state of its left half goes with any of its right.

    A `doubled` one stands for its mirror image too, which is left out. So do its pairs whose right state is
    counted `twice`.
    """

    kind: int
    sides: tuple[LineStates, LineStates]
    doubled: bool = False
    twice: LineStates = frozenset()


class Colouring(NamedTuple):
    """What regions need to know of a split so far. Where they do not matter, it passes for all black."""

    runs: int = 0  # of white cells
    white: bool = False  # its last cell

    @property
    def number(self) -> int:
        return 2 * self.runs + self.white

    def after(self, white: bool) -> "Colouring":
        return Colouring(self.runs + (white and not self.white), white)


class Strip(NamedTuple):
    """What the crossings so far tell about the split and the cells beside it."""

    depth: int
    state: int  # of the line that the split runs along
    colouring: Colouring
    symmetric: bool  # no crossing has been doubled
    left: Window
    right: Window


def union(strips: Sequence[Strip]) -> Strip:
    """The strip that holds whenever one of these does. They may differ only in their windows."""

    def widest(windows: Iterable[Window]) -> Window:
        return tuple(frozenset().union(*line) for line in zip(*windows, strict=True))

    return strips[0]._replace(left=widest(s.left for s in strips), right=widest(s.right for s in strips))


class Split:
    """`along` is for the lines beside the split, of which the nearest `window` are followed, and `across` for
    those that cross it. Only a `mirrored` split has doubled crossings.

    `allowed` has the kinds that the pattern leaves to each cell of the split, and last to the centre.

    The rest is for a split between two lines of cells. If it goes `by_colours`, the crossings of its first
    line tell whether both cells are white. In its `halved_line`, a pair of states stands for its reverse.
    """

    def __init__(
        self,
        along: Automaton,
        across: Automaton,
        allowed: tuple[Kinds, ...],
        window: int,
        connected: bool,
        mirrored: bool,
        by_colours: bool,
        halved_line: int | None,
    ) -> None:
        self.along, self.across, self.allowed, self.connected = along, across, allowed, connected
        self.by_colours, self.halved_line = by_colours, halved_line
        start = (frozenset([0]),) * min(window, across.half)
        self.start = Strip(0, 0, Colouring(), mirrored, start, start)
        self.crossings = cache(self._crossings)
        self._reach = cache(self._reach_states)
        self._after = cache(self._window_after)
        self._freest = cache(along.freest)
        self._parted = cache(self._part_pairs)

    @property
    def length(self) -> int:
        return self.along.half

    @cached_property
    def levels(self) -> list[Counter[Strip]]:
        """At each depth, the strips and how many series of crossings lead to each."""
        levels = [Counter([self.start])]
        for _ in range(self.length):
            levels.append(Counter())
            for strip, ways in levels[-2].items():
                for after in self.crossings(strip).values():
                    levels[-1][after] += ways
                if len(levels[-1]) > MOST_STRIPS:
                    raise InputError("too large to count: the quadrants can meet in too many ways")
        return levels

    @property
    def ways(self) -> int:
        return self.levels[-1].total()

    @cached_property
    def most_runs(self) -> int:
        return max((after.runs for _, after in self.colourings(self.length)), default=0)

    def is_white(self, kind: int) -> bool:
        return self.connected and kind != BLOCKED

    def starts_white(self, first: Crossing) -> bool:
        """Whether the first line has no block in its middle, which is two cells if its length is even."""
        return self._white_middle(first.kind, min(first.sides[1]))

    def stands_for_images(self, way: Sequence[Crossing]) -> bool:
        """Whether the way's grids are counted in place of some of their mirror images."""
        return self.halved_line is not None or any(crossing.doubled for crossing in way)

    def middles(self, strip: Strip) -> set[int]:
        """The kinds that the centre cell may be after the whole split; with no such cell, BLOCKED stands in.

        A middle line's second half is the image of its first, so the line is legal if that fits itself.
        """
        if not self.across.has_middle:
            return {BLOCKED}
        legal = {kind or BLOCKED for kind, pairs in self.along.fits.items() if (strip.state,) * 2 in pairs}
        return legal & self.allowed[-1]

    def state_after(self, depth: int, state: int, crossing: Crossing) -> int | None:
        """Of the line that the split runs along, which is None if the crossing would break its rule."""
        return self.along.steps[depth][state].get(CROSSWISE[crossing.kind]) if self.across.has_middle else 0

    def colourings(self, depth: int) -> set[tuple[Colouring, Colouring]]:
        """What the line rule lets the split be just before and just after its first `depth` cells end."""
        ends = {(0, Colouring(), Colouring())}
        for layer in self.along.steps[:depth]:
            ends = {
                (to, colouring, colouring.after(self.is_white(kind)))
                for state, _, colouring in ends
                for kind, to in layer[state].items()
            }
        return {(before, after) for _, before, after in ends}

    def colours_after(self, state: int) -> list[bool]:
        """Whether the split can be white, or not, where a half line in this state reaches it."""
        colours = {
            self.is_white(self._kind(middle, pair[0]))
            for middle, pairs in self.across.fits.items()
            for pair in pairs
            if state in pair
        }
        return sorted(colours)

    def _crossings(self, strip: Strip) -> dict[Crossing, Strip]:
        """The next line's crossings, which hold each pair of halves once, and the strip after each."""
        left, right = (self._reach(strip.depth, window)[-1] for window in (strip.left, strip.right))
        if strip.depth == self.halved_line:
            crossings = self._halve_pairs(left, right)
        else:
            crossings = self._parted(left, right, strip.symmetric, self.by_colours and strip.depth == 0)
        found = {}
        for crossing in crossings:
            state = self.state_after(strip.depth, strip.state, crossing)
            if state is not None and crossing.kind in self.allowed[strip.depth]:
                found[crossing] = Strip(
                    strip.depth + 1,
                    state,
                    strip.colouring.after(self.is_white(crossing.kind)),
                    strip.symmetric and not crossing.doubled,
                    self._after(strip.depth, strip.left, crossing.sides[0]),
                    self._after(strip.depth, strip.right, crossing.sides[1]),
                )
        return found

    def _reach_states(self, depth: int, window: Window) -> list[LineStates]:
        """The states that the next line can be in before each cell of the window, and then at the split."""
        first = self.across.half - len(window)
        reached = [frozenset(range(len(self.across.steps[first])))]
        for cell, beside in enumerate(window, first):
            kinds = {CROSSWISE[kind] for state in beside for kind in self.along.steps[depth][state]}
            steps = (self.across.steps[cell][state] for state in reached[-1])
            reached.append(frozenset(to for step in steps for kind, to in step.items() if kind in kinds))
        return reached

    def _window_after(self, depth: int, window: Window, ends: LineStates) -> Window:
        """The window after a line that reaches the split in one of these states."""
        after: list[LineStates] = []
        for back, beside in enumerate(reversed(window), 1):
            across, along = self.across.steps[self.across.half - back], self.along.steps[depth]
            open_kinds = {CROSSWISE[kind] for state in beside for kind in along[state]}
            used = [
                (state, kind)
                for state in self._reach(depth, window)[-1 - back]
                for kind, to in across[state].items()
                if to in ends and kind in open_kinds
            ]
            ends, kinds = frozenset(state for state, _ in used), {CROSSWISE[kind] for _, kind in used}
            below = frozenset(along[state][kind] for state in beside for kind in kinds & along[state].keys())
            after.append(self._freest(depth + 1, below))
        return tuple(reversed(after))

    def _part_pairs(
        self, left: LineStates, right: LineStates, symmetric: bool, by_colours: bool
    ) -> list[Crossing]:
        """While the split is its own mirror image, a pair stands for its reverse too, unless the two share a
        crossing."""
        crossings = []
        for middle, fits in self.across.fits.items():
            pairs = frozenset((one, other) for one, other in fits if one in left and other in right)
            kinds = {state: self._kind(middle, state) for state, _ in pairs}
            if symmetric:
                squares = _squares(pairs, kinds)
                rank = {state: index for index, square in enumerate(squares) for state in square}
                crossings += [
                    Crossing(kinds[min(square)], (square, square))
                    for square in squares
                    if (min(square),) * 2 in pairs
                ]
                pairs = frozenset((one, other) for one, other in pairs if rank[one] > rank[other])
            alike = defaultdict(list)
            for one, other in pairs:
                alike[kinds[one], by_colours and self._white_middle(kinds[one], other)].append((one, other))
            for (kind, _), some_pairs in sorted(alike.items()):
                crossings += [Crossing(kind, sides, symmetric) for sides in _rectangles(some_pairs)]
        return crossings

    def _halve_pairs(self, left: LineStates, right: LineStates) -> list[Crossing]:
        """A left state keeps the partners in its own square, and counts those in earlier squares twice.

        Doubled crossings would keep those two sorts apart. Together they take about half as many crossings.
        The squares and their order ignore the windows, as a grid and its image must agree on them.
        """
        pairs = self.across.fits[None]
        kinds = {state: self._kind(None, state) for state, _ in pairs}
        # A state that does not fit itself needs no crossing of its own, if it comes before its partners.
        squares = sorted(_squares(pairs, kinds), key=lambda square: (min(square),) * 2 in pairs)
        rank = {state: index for index, square in enumerate(squares) for state in square}
        lefts = defaultdict(set)
        for one in sorted(left & rank.keys()):
            others = frozenset(other for other in right if (one, other) in pairs and rank[other] <= rank[one])
            twice = frozenset(other for other in others if rank[other] < rank[one])
            if others:
                lefts[kinds[one], others, twice].add(one)
        return [
            Crossing(kind, (frozenset(ones), others), twice=twice)
            for (kind, others, twice), ones in lefts.items()
        ]

    def _white_middle(self, kind: int, right: int) -> bool:
        return kind != BLOCKED and (self.across.has_middle or self._kind(None, right) != BLOCKED)

    def _kind(self, middle: int | None, left: int) -> int:
        if middle is not None:
            return middle
        return BLOCKED if self.across.halves[left][-1] == BLOCKED else CHECKED


def _squares(pairs: Pairs, kinds: dict[int, int]) -> list[LineStates]:
    """Parts the states, greedily, into single ones and sets of one kind in which every two make a pair."""
    squares: list[LineStates] = []
    for state in sorted(kinds, key=lambda state: (-sum(one == state for one, _ in pairs), state)):
        for index, square in enumerate(squares):
            if kinds[min(square)] == kinds[state] and pairs.issuperset(product(square | {state}, repeat=2)):
                squares[index] |= {state}
                break
        else:
            squares.append(frozenset([state]))
    return squares


def _rectangles(pairs: Sequence[tuple[int, int]]) -> list[tuple[LineStates, LineStates]]:
    """Parts the pairs into products of two sets: one for each distinct row, or column, of their matrix."""
    by_columns = [(left, right) for right, left in _equal_rows((other, one) for one, other in pairs)]
    return min(list(_equal_rows(pairs)), by_columns, key=len)


def _equal_rows(pairs: Iterable[tuple[int, int]]) -> Iterator[tuple[LineStates, LineStates]]:
    partners, alike = defaultdict(set), defaultdict(set)
    for one, other in sorted(pairs):
        partners[one].add(other)
    for one, others in partners.items():
        alike[frozenset(others)].add(one)
    return ((frozenset(ones), others) for others, ones in alike.items())
