"""Draws one of the grids of a seam: counts forwards, chooses two finished states, and traces each back.

Every choice is made in proportion to whole numbers of grids, so all of them are equally likely.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from random import Random
from typing import NamedTuple

import numpy as np

from crossgrid.grids.quadrants.arrays import Integers, starts
from crossgrid.grids.quadrants.lines import BLOCKED
from crossgrid.grids.quadrants.pairing import (
    CENTRE,
    END_PRODUCT,
    FIRST_PARTNER,
    FIRST_PRODUCT,
    FOLD_TALLY,
    RIGHT_GROUP,
)
from crossgrid.grids.quadrants.quadrant import LANES, LEFT, SIDES
from crossgrid.grids.quadrants.replay import ABSENT, Admission, Counts, Side
from crossgrid.grids.quadrants.stages import Stage, Weights
from crossgrid.grids.quadrants.tables import END_FINISHED, FIRST_FINISHED
from crossgrid.grids.quadrants.walk import Branch, Overflow, Seam, Walker, in_two_digits
from crossgrid.grids.quadrants.weights import SHIFT, white_in_fold, white_in_row
from crossgrid.model.grid import BLOCK, WHITE
from crossgrid.runtime.compiled import Int64Array, inner, kernel


class Place(NamedTuple):
    """One coefficient of a state's count."""

    group: int
    slot: int
    exponent: int


@dataclass(frozen=True)
class _Ending:
    """One of so many grids, from some row on."""

    among: int
    places: tuple[Place, ...] = ()  # of the two sides, before that row
    rows: tuple[tuple[int, ...], ...] = ()  # the weights of each row's sides, which name their white cells
    centre: int = BLOCKED


class _Products(NamedTuple):
    """Those of one match: how many grids each makes with each exponent of its left count."""

    match: Integers
    left_group: int
    exponents: int  # the sum of the two sides'
    grids: Integers


def choose(shares: Iterable[int], random: Random) -> int:
    """An index, with odds in proportion to its share."""
    ends = list(accumulate(shares))
    return bisect_right(ends, random.randrange(ends[-1]))


class Tracer:
    """The walker's tables must be traced ones."""

    def __init__(self, walker: Walker, random: Random) -> None:
        self.walker, self.tables, self.quadrant, self.random = walker, walker.tables, walker.quadrant, random
        most_inputs = max(int(stage.inputs.max(initial=0)) for stage in self.tables.stages)
        most_sums = max(int(np.diff(stage.first_addition).max(initial=0)) for stage in self.tables.stages)
        self.values = _Values(
            np.empty((most_inputs + most_sums, self.quadrant.coefficients), np.int64),
            np.empty((most_inputs + most_sums, 2), np.int64),
            np.empty(self.tables.most_slots, np.int64),
        )

    def grid(self, seam: Seam, tally: int) -> tuple[str, ...]:
        """The rows of one of the seam's grids that have this tally."""
        tally -= self.quadrant.tally.of_seam(self.quadrant.seam, seam.crossings)
        ending = self._ending(seam, tally, 0, self.walker.start(1))
        rows = self._rows(seam, ending)
        mirrored = self.quadrant.seam.stands_for_images(seam.crossings) and self.random.randrange(2)
        return tuple(row[::-1] if mirrored else row for row in rows)

    def _ending(self, seam: Seam, tally: int, row: int, sides: list[Side]) -> _Ending:
        """Given the counts for the rows above."""
        walker, branches = self.walker, [Branch((seam.crossings[row],), seam.strip)]
        try:
            halfway = walker.outer_stage(row, sides, room=row)
            if row + 1 == self.quadrant.height:
                ending, below = self._finished(halfway, branches, tally)
            else:
                below = walker.inner_stage(row, halfway, branches)
                ending = self._ending(seam, tally, row + 1, [Side.of(counts) for counts in below])
        except Overflow:
            parts = [
                (self._ending(seam, tally, row, digits), worth) for digits, worth in in_two_digits(sides)
            ]
            shares = [part.among * worth for part, worth in parts]
            if not any(shares):
                return _Ending(0)
            chosen, _ = parts[choose(shares, self.random)]
            return replace(chosen, among=sum(shares))
        if not ending.among:
            return ending
        places, cells, admissions = [], [], walker.admissions(row, branches)
        for side in SIDES:
            above, middle = sides[side], halfway[side]
            place, inner_cells = self._back(
                2 * row + 1, middle, admissions[side], Side.of(below[side]), ending.places[side]
            )
            place, outer_cells = self._back(2 * row, above, walker.everything, middle, place)
            places.append(place)
            cells.append(outer_cells | inner_cells)
        return replace(ending, places=tuple(places), rows=(tuple(cells), *ending.rows))

    def _finished(
        self, halfway: list[Side], branches: list[Branch], tally: int
    ) -> tuple[_Ending, list[Counts]]:
        """Halves the chunks until one is left, as only one chunk's finished counts are ever at hand."""

        def grids_in(chunks: Integers) -> int:
            limbs, _ = self.walker.finish(halfway, branches, chunks)
            return sum(self.walker.totals(of_fold)[0].get(tally, 0) for of_fold in limbs[:, 0, 0])

        chunks = self.tables.chunks
        if not (among := grids_in(chunks)):
            return _Ending(0), []
        rank = self.random.randrange(among)
        while len(chunks) > 1:
            first, second = chunks[: len(chunks) // 2], chunks[len(chunks) // 2 :]
            in_first = grids_in(first)
            chunks, rank = (first, rank) if rank < in_first else (second, rank - in_first)
        _, finished = self.walker.finish(halfway, branches, chunks)
        left, right = map(Side.of, finished)
        groups = range(chunks[0, FIRST_FINISHED], chunks[0, END_FINISHED])
        matches = list(self._products(groups, left, right, branches[0], tally))
        chosen = matches[choose((each.grids.sum() for each in matches), self.random)]
        return _Ending(among, self._pair(chosen, right), (), int(chosen.match[CENTRE])), finished

    def _products(
        self, groups: range, left: Side, right: Side, branch: Branch, tally: int
    ) -> Iterator[_Products]:
        pairing, centres = self.tables.pairing, self.walker.centres(branch.strip)
        for group in groups:
            if left.offsets[group] == ABSENT:
                continue
            for match in pairing.matches[pairing.first_match[group] : pairing.first_match[group + 1]]:
                if ABSENT in (right.offsets[match[RIGHT_GROUP]], centres[match[CENTRE]]):
                    continue
                exponents, odd = divmod(tally - centres[match[CENTRE]] - int(match[FOLD_TALLY]), 2)
                if exponents < 0 or odd:
                    continue
                slots, first, partners = self._factors(match)
                on_left = self._left_exponents(exponents)
                lefts = self._polynomials(left, group)[slots][:, on_left]
                rights = self._polynomials(right, match[RIGHT_GROUP])[partners][:, exponents - on_left]
                sums = np.add.reduceat(rights.astype(object), first[:-1])  # which may pass 63 bits
                yield _Products(match, group, exponents, lefts.astype(object) * sums)

    def _pair(self, products: _Products, right: Side) -> tuple[Place, Place]:
        product, column = divmod(choose(products.grids.flat, self.random), products.grids.shape[1])
        on_left = int(self._left_exponents(products.exponents)[column])
        slots, first, partners = self._factors(products.match)
        partners, on_right = partners[first[product] : first[product + 1]], products.exponents - on_left
        right_group = int(products.match[RIGHT_GROUP])
        partner = choose(self._polynomials(right, right_group)[partners, on_right].tolist(), self.random)
        return (
            Place(products.left_group, int(slots[product]), on_left),
            Place(right_group, int(partners[partner]), on_right),
        )

    def _factors(self, match: Integers) -> tuple[Integers, Integers, Integers]:
        """The left slot of each product, where its partners start, and those partners."""
        slots, counts = self.tables.pairing.products[match[FIRST_PRODUCT] : match[END_PRODUCT]].T
        first = starts(counts)
        return slots, first, self.tables.pairing.partners[match[FIRST_PARTNER] :][: first[-1]]

    def _left_exponents(self, both: int) -> Int64Array:
        highest = self.quadrant.coefficients - 1
        return np.arange(max(0, both - highest), min(both, highest) + 1)

    def _polynomials(self, side: Side, group: int) -> Int64Array:
        """By slot. A plain count is in the first lane, so it passes for a constant one."""
        return side.rows[side.offsets[group] :].reshape(-1, self.quadrant.vectors * LANES)

    def _back(
        self, index: int, before: Side, admission: Admission, after: Side, place: Place
    ) -> tuple[Place, int]:
        """From a place after the stage to one before it, with the white cells drawn on the way."""
        rank = self.random.randrange(int(self._polynomials(after, place.group)[place.slot, place.exponent]))
        counts = before.rows.reshape(-1, self.quadrant.vectors * LANES)
        stage, weights = self.tables.stages[index], self.tables.weights[index]
        group, slot, exponent, cells = _trace(
            stage, weights, counts, before.offsets, admission, self.values, place, rank
        )
        return Place(group, slot, exponent), cells

    def _rows(self, seam: Seam, ending: _Ending) -> list[str]:
        def cell(white: int) -> str:
            return WHITE if white else BLOCK

        columns, has_seam_cells = range(self.quadrant.width), self.quadrant.rows.has_middle
        top = []
        for cells, crossing in zip(ending.rows, seam.crossings, strict=True):
            left, right = ("".join(cell(cells[side] & white_in_row(n)) for n in columns) for side in SIDES)
            top.append(left + cell(crossing.kind != BLOCKED) * has_seam_cells + right[::-1])
        fold = "".join(cell(ending.rows[-1][LEFT] & white_in_fold(column)) for column in columns)
        middle = fold + cell(ending.centre != BLOCKED) * has_seam_cells + fold[::-1]
        return [*top, *[middle] * self.quadrant.columns.has_middle, *(row[::-1] for row in reversed(top))]


class _Values(NamedTuple):
    """A group's inputs and then its sums. Unlike slots, they are never overwritten."""

    counts: Int64Array
    parts: Int64Array  # of a sum
    in_slot: Int64Array


@kernel
def _trace(
    stage: Stage,
    weights: Weights,
    counts: Int64Array,
    offsets: Integers,
    admission: Admission,
    values: _Values,
    place: Place,
    rank: int,
) -> tuple[int, int, int, int]:
    """Of the partial grids that the place counts, finds where the one of this rank came from."""
    for group in range(len(stage.inputs)):
        if offsets[group] == ABSENT:
            continue
        worked = False
        for link in stage.links[stage.first_link[group] : stage.first_link[group + 1]]:
            entry = admission.first_entry[link[0]]
            times = admission.first_entry[link[0] + 1] - entry
            if link[1] != place.group or not times:
                continue
            for transfer in range(link[2], link[3]):
                weight = weights.transfers[transfer]
                exponent = place.exponent - (weight & SHIFT) - admission.shifts[entry]
                if stage.transfers[transfer, 1] != place.slot or exponent < 0:
                    continue
                if not worked:
                    first = offsets[group] * LANES // counts.shape[1]
                    _work_out(stage, weights, group, counts[first:], place.exponent, values)
                    worked = True
                value = values.in_slot[stage.transfers[transfer, 0]]
                if rank < times * values.counts[value, exponent]:
                    rank //= times
                    slot, exponent, cells = _take_apart(stage, weights, group, values, value, exponent, rank)
                    return group, slot, exponent, (cells | weight) & ~SHIFT
                rank -= times * values.counts[value, exponent]
    raise AssertionError("a count is more than the sum of its parts")


@inner
def _work_out(
    stage: Stage, weights: Weights, group: int, counts: Int64Array, highest: int, values: _Values
) -> None:
    """The group's values, up to the highest exponent."""
    for value in range(stage.inputs[group]):
        values.in_slot[value] = value
        for exponent in range(highest + 1):
            values.counts[value, exponent] = counts[value, exponent]
    first = np.int64(stage.first_addition[group])
    for addition in range(first, stage.first_addition[group + 1]):
        value = stage.inputs[group] + addition - first
        for exponent in range(highest + 1):
            values.counts[value, exponent] = 0
        for nth in range(2):
            part = values.parts[value, nth] = values.in_slot[stage.additions[addition, 1 + nth]]
            shift = weights.additions[addition, nth] & SHIFT
            for exponent in range(shift, highest + 1):
                values.counts[value, exponent] += values.counts[part, exponent - shift]
        values.in_slot[stage.additions[addition, 0]] = value


@inner
def _take_apart(
    stage: Stage, weights: Weights, group: int, values: _Values, value: int, exponent: int, rank: int
) -> tuple[int, int, int]:
    """The input that the rank leads to, its exponent, and the OR of the weights on the way."""
    met = 0
    while value >= stage.inputs[group]:
        both = weights.additions[stage.first_addition[group] + (value - stage.inputs[group])]
        shift = both[0] & SHIFT
        in_first = values.counts[values.parts[value, 0], exponent - shift] if shift <= exponent else 0
        nth = 0
        if rank >= in_first:
            nth, rank = 1, rank - in_first
        value, exponent, met = values.parts[value, nth], exponent - (both[nth] & SHIFT), met | both[nth]
    return value, exponent, met
