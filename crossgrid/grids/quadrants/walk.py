"""Runs a task: draws both quadrants a row at a time, through every way in which the seam can go on."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

import numpy as np

from crossgrid.grids.quadrants.arrays import Integers, starts
from crossgrid.grids.quadrants.lanes import lane_rows
from crossgrid.grids.quadrants.lines import CROSSWISE, KINDS
from crossgrid.grids.quadrants.pairing import FOLD_TALLY
from crossgrid.grids.quadrants.plan import Opening, Task
from crossgrid.grids.quadrants.products import (
    LIMBS,
    Queues,
    lane_totals,
    polynomial_limbs,
    tally_totals,
)
from crossgrid.grids.quadrants.quadrant import LANES, LEFT, RIGHT, SIDES, Quadrant
from crossgrid.grids.quadrants.replay import (
    ABSENT,
    Admission,
    Counts,
    Shifts,
    Side,
    advance,
    clear_unfilled,
    finish,
)
from crossgrid.grids.quadrants.splits import Crossing, Strip
from crossgrid.grids.quadrants.stages import guard, guard_count
from crossgrid.grids.quadrants.tables import Tables
from crossgrid.runtime.compiled import Int64Array

COUNT_BITS = 63
ADMISSIONS_KEPT = 1024

Room = tuple[str, int, int]  # what its counts are, their row or digit, and their side
Grids = Mapping[int, int]  # how many have each tally


class Branch(NamedTuple):
    """A way for the seam to go on: a crossing for each lane, or one for them all."""

    crossings: tuple[Crossing, ...]
    strip: Strip


class Seam(NamedTuple):
    """A whole way over the seam, with some or all of its grids. Their mirror images are counted too, if it
    stands for those."""

    crossings: tuple[Crossing, ...]
    strip: Strip
    grids: Grids
    balance: int

    def times(self, factor: int) -> "Seam":
        grids = {tally: factor * number for tally, number in self.grids.items()}
        return self._replace(grids=grids, balance=factor * self.balance)


class Overflow(Exception):
    """A count has outgrown its bits, so the row must be drawn again from smaller ones."""


class Walker:
    """One thread's room for counts, which grows as needed. `check` is called often, and may raise."""

    def __init__(self, tables: Tables, check: Callable[[], None], count_bits: int = COUNT_BITS) -> None:
        self.tables, self.quadrant, self.check, self.count_bits = tables, tables.quadrant, check, count_bits
        self.tally, vectors = self.quadrant.tally, self.quadrant.vectors
        self.slots = lane_rows(1 + tables.most_slots * vectors)[1:]
        self.rooms: dict[Room, Int64Array] = {}
        filled = np.empty(len(self.slots), bool)
        self.shifts = [Shifts(weights, vectors, filled) if self.tally else None for weights in tables.weights]
        self.queues = Queues.make(vectors) if self.tally else None
        self.most_fold_tally = int(tables.pairing.matches[:, FOLD_TALLY].max(initial=0))
        guards = guard_count(self.quadrant)
        zeros = np.zeros(guards, np.int64)
        self.everything = Admission(np.arange(guards + 1), zeros, lane_rows(guards, -1), zeros)

    def count(self, task: Task) -> tuple[Grids, int]:
        """The task's grids, and its balance."""
        grids, balance = Counter[int](), 0
        for seam in self.seams(task):
            grids.update(seam.grids)
            balance += seam.balance
        return grids, balance

    def seams(self, task: Task) -> Iterator[Seam]:
        """Plain counts go together, a lane for each opening. A polynomial needs all the lanes."""
        if not self.tally:
            yield from self._seams(task.openings, (), task.strip, self.start(len(task.openings)))
            return
        for opening in task.openings:
            strip = self.quadrant.seam.start
            for crossing in opening:
                strip = self.quadrant.seam.crossings(strip)[crossing]
            yield from self._seams([opening], (), strip, self.start(1))

    def _seams(
        self, openings: Sequence[Opening], drawn: tuple[Branch, ...], strip: Strip, sides: list[Side]
    ) -> Iterator[Seam]:
        """Those that come of these counts for the rows drawn. Within the openings, `strip` is their end."""
        row = len(drawn)
        if row < strip.depth:
            branches = [Branch(tuple(opening[row] for opening in openings), strip)]
        else:
            ways = self.quadrant.seam.crossings(strip)
            branches = [Branch((crossing,), after) for crossing, after in ways.items()]
        if not branches or any((side.offsets == ABSENT).all() for side in sides):
            return
        is_last = row + 1 == self.quadrant.height
        try:
            halfway = self.outer_stage(row, sides, room=0)
            if is_last:
                limbs, _ = self.finish(halfway, branches, self.tables.chunks, in_digits=not self.tally)
            else:
                below = self.inner_stage(row, halfway, branches)
        except Overflow:
            for digits, worth in in_two_digits(sides):
                yield from (seam.times(worth) for seam in self._seams(openings, drawn, strip, digits))
            return
        for index, branch in enumerate(branches):
            if not is_last:
                following = [Side.of(counts, index) for counts in below]
                yield from self._seams(openings, (*drawn, branch), branch.strip, following)
                continue
            for place in range(limbs.shape[1]):
                if (by_fold := limbs[:, place, index]).any():
                    yield from self._finished(
                        openings, (*drawn, branch), by_fold, 1 << self.count_bits * place
                    )

    def _finished(
        self, openings: Sequence[Opening], drawn: tuple[Branch, ...], by_fold: Int64Array, worth: int
    ) -> Iterator[Seam]:
        split, strip = self.quadrant.seam, drawn[-1].strip
        common = [branch.crossings[0] for branch in drawn[len(openings[0]) :]]
        if split.start.symmetric and not strip.symmetric:
            worth *= 2
        black_fold = self.totals(by_fold[0])
        white_fold = lane_totals(by_fold[1]) if self.quadrant.balanced else []
        for lane, opening in enumerate(openings):
            crossings, totals, balance = (*opening, *common), black_fold[lane], 0
            if self.quadrant.balanced:
                balance = totals[0] if split.starts_white(crossings[0]) else -white_fold[lane]
                totals = {0: totals[0] + white_fold[lane]}
            own = self.tally.of_seam(split, crossings) if self.tally else 0
            grids = {own + tally: worth * number for tally, number in totals.items()}
            yield Seam(crossings, strip, grids, worth * balance)

    def start(self, lanes: int) -> list[Side]:
        """The count 1 in so many lanes. In one lane, that is also the polynomial 1."""
        rows, sides = lane_rows(self.quadrant.vectors, 0), []
        rows[0, :lanes] = 1
        for side in SIDES:
            offsets = np.full(len(self.tables.stages[0].inputs), ABSENT, np.int64)
            if (group := self.tables.first_groups.get(self.quadrant.side_at_start(side))) is not None:
                offsets[group] = 0
            sides.append(Side(rows, offsets))
        return sides

    def outer_stage(self, row: int, sides: list[Side], room: int) -> list[Side]:
        """The counts last until this room is used again."""
        return [
            Side.of(self._advance(2 * row, sides[side], self.everything, 1, ("halfway", room, side)))
            for side in SIDES
        ]

    def inner_stage(self, row: int, halfway: list[Side], branches: list[Branch]) -> list[Counts]:
        admissions = self.admissions(row, branches)
        return [
            self._advance(2 * row + 1, halfway[side], admissions[side], len(branches), ("drawn", row, side))
            for side in SIDES
        ]

    def finish(
        self, halfway: list[Side], branches: list[Branch], chunks: Integers, in_digits: bool = False
    ) -> tuple[Int64Array, list[Counts]]:
        """The limbs of the grids in these chunks; and unless in digits, the last chunk's finished counts."""
        stage = self.tables.stages[-1]
        rooms = [("finished", place, side) for side in SIDES for place in (0, 1)]
        admissions = self.admissions(self.quadrant.height - 1, branches)
        centres = np.array([self.centres(branch.strip) for branch in branches], np.int64)
        while True:
            after = [self._empty(room, len(branches), len(stage.next_inputs)) for room in rooms]
            left_low, left_high, right_low, right_high = after
            limbs = self._limbs(centres, places=3 if in_digits else 1)
            bits = finish(
                stage,
                self.shifts[-1],
                self.tables.pairing,
                chunks,
                (halfway[LEFT], halfway[RIGHT]),
                (admissions[LEFT], admissions[RIGHT]),
                centres,
                self.slots,
                self.queues,
                ((left_low, left_high), (right_low, right_high)),
                self.count_bits,
                in_digits,
                limbs,
            )
            self._check(bits)
            if all(map(self._fitted, rooms, after)):
                return limbs, [self._readable(left_low), self._readable(right_low)]

    def totals(self, limbs: Int64Array) -> Sequence[Grids]:
        """For each opening. The tallies lack the seam's own."""
        return [tally_totals(limbs)] if self.tally else [{0: total} for total in lane_totals(limbs)]

    def centres(self, strip: Strip) -> list[int]:
        """By the centre's kind: what it adds to the tally after this seam, or ABSENT if it cannot follow."""
        seam = self.quadrant.seam
        legal = seam.middles(strip)
        return [
            self.tally.of_seam_end(seam, strip.state, kind) if CROSSWISE[kind] in legal else ABSENT
            for kind in KINDS
        ]

    def admissions(self, row: int, branches: list[Branch]) -> list[Admission]:
        crossings = tuple(branch.crossings for branch in branches)
        return [
            _admission(self.quadrant, crossings, side, self.quadrant.side_taken(row, side)) for side in SIDES
        ]

    def _limbs(self, centres: Int64Array, places: int) -> Int64Array:
        most_offset = self.most_fold_tally + int(centres.max(initial=0))
        rows = polynomial_limbs(self.quadrant.vectors, most_offset) if self.tally else LIMBS
        shape = 2 if self.quadrant.balanced else 1, places, len(centres), rows
        return lane_rows(prod(shape), 0).reshape(*shape, LANES)

    def _advance(self, index: int, side: Side, admission: Admission, branches: int, room: Room) -> Counts:
        stage, shifts = self.tables.stages[index], self.shifts[index]
        while True:
            after = self._empty(room, branches, len(stage.next_inputs))
            bits = advance(stage, shifts, 0, len(stage.inputs), side, 0, admission, self.slots, after)
            self._check(bits)
            if self._fitted(room, after):
                return self._readable(after)

    def _empty(self, room: Room, branches: int, groups: int) -> Counts:
        if room not in self.rooms:
            self.rooms[room] = lane_rows(0)
        rows, offsets = self.rooms[room], np.full((branches, groups), ABSENT, np.int64)
        return Counts(rows, offsets, np.zeros(1, np.int64), np.empty(len(rows) if self.tally else 0, bool))

    def _readable(self, counts: Counts) -> Counts:
        if self.tally:
            clear_unfilled(counts, self.quadrant.vectors)
        return counts

    def _fitted(self, room: Room, counts: Counts) -> bool:
        """If not, the room is made larger for another try."""
        if (needed := int(counts.used[0])) > len(counts.rows):
            self.rooms[room] = lane_rows(2 * needed)
        return needed <= len(counts.rows)

    def _check(self, bits_of_sums: int) -> None:
        self.check()
        if bits_of_sums >> self.count_bits:
            raise Overflow


@lru_cache(maxsize=ADMISSIONS_KEPT)
def _admission(
    quadrant: Quadrant, branches: tuple[tuple[Crossing, ...], ...], side: int, taken: int
) -> Admission:
    """The lanes differ only in the rows of the openings, where there is one branch."""
    seam, entries = quadrant.seam, defaultdict[tuple[int, int, int, int], list[int]](list)
    for branch, crossings in enumerate(branches):
        for lane, crossing in enumerate(crossings):
            for state in crossing.sides[side]:
                admitted = guard(state, taken, seam.is_white(crossing.kind))
                shift = quadrant.tally.of_half(seam, crossing, state)
                for time in range(2 if side == RIGHT and state in crossing.twice else 1):
                    entries[admitted, branch, shift, time] += [lane] if len(crossings) > 1 else range(LANES)
    by_guard, masks = sorted(entries), lane_rows(len(entries), 0)
    for mask, entry in zip(masks, by_guard, strict=True):
        mask[entries[entry]] = -1
    guards, numbers, shifts, _ = np.array(by_guard, np.int64).T.copy()
    return Admission(starts(np.bincount(guards, minlength=guard_count(quadrant))), numbers, masks, shifts)


def in_two_digits(sides: list[Side]) -> Iterator[tuple[list[Side], int]]:
    """The number of grids is linear in each side's counts. So the larger side's are parted into a low digit
    and a high one, each with half the bits; and each is given with what it is worth."""
    bits, larger = max((int(sides[side].rows.max(initial=0)).bit_length(), side) for side in SIDES)
    if bits < 2:
        raise OverflowError("one row alone outgrew a count")
    rows, shift = sides[larger].rows, bits // 2
    low, high = lane_rows(len(rows)), lane_rows(len(rows))
    np.bitwise_and(rows, (1 << shift) - 1, out=low)
    np.right_shift(rows, shift, out=high)
    for digits, worth in (low, 1), (high, 1 << shift):
        yield [sides[side]._replace(rows=digits) if side == larger else sides[side] for side in SIDES], worth
