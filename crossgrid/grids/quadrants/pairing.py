"""Which finished states of the left quadrant make a grid with which of the right."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crossgrid.grids.quadrants import regions
from crossgrid.grids.quadrants.arrays import (
    Integers,
    Spread,
    concatenated,
    grouped,
    members,
    narrowed,
    run_starts,
    shrunk,
    slices,
    starts,
)
from crossgrid.grids.quadrants.circuits import States
from crossgrid.grids.quadrants.lines import BLOCKED, KINDS
from crossgrid.grids.quadrants.outlines import Drawing, StageGraph
from crossgrid.grids.quadrants.stages import colouring_count
from crossgrid.runtime.compiled import Int64Array

PAIRS_AT_ONCE = 1 << 18  # so that they stay in the cache, and a deadline is soon seen
MOST_PARTNERS = 1 << 30  # in one match, so that it adds less than 2^63 to a limb


class Pairing(NamedTuple):
    """A match pairs a left group with a right one, for one kind of centre cell and one tally of the fold.

    Each of its products multiplies a left slot by the sum of the next few partners, which are right slots.
    """

    first_match: Integers  # by left group
    matches: Integers  # with the columns below
    products: Integers  # a left slot, and how many partners it has
    partners: Integers


RIGHT_GROUP, CENTRE, FOLD_TALLY, FIRST_PRODUCT, END_PRODUCT, FIRST_PARTNER = range(6)


class _Part(NamedTuple):
    matches: Int64Array  # each with its left group first
    products: Integers
    partners: Integers


def pair_up(drawing: Drawing, graph: StageGraph, states: States, spread: Spread) -> Pairing:
    matcher, groups = _Matcher(drawing, graph, states), len(graph.groups) * colouring_count(drawing.quadrant)
    matches, products, partners, product_count, partner_count = [], [], [], 0, 0
    for part in spread(matcher.pair_up, map(states.take, matcher.slices())):
        part.matches[:, 1 + FIRST_PRODUCT :] += product_count, product_count, partner_count
        matches.append(narrowed(part.matches))
        products.append(part.products)
        partners.append(part.partners)
        product_count, partner_count = product_count + len(part.products), partner_count + len(part.partners)
    if max(map(len, partners)) > MOST_PARTNERS:
        raise OverflowError("a table outgrew its sums")
    every_match = np.concatenate(matches)
    first_match = narrowed(starts(np.bincount(every_match[:, 0], minlength=groups)))
    return Pairing(first_match, narrowed(every_match[:, 1:]), *concatenated(products, partners))


class _Matcher:
    def __init__(self, drawing: Drawing, graph: StageGraph, states: States) -> None:
        self.quadrant = quadrant = drawing.quadrant
        self.graph, self.states, self.twins = graph, states, drawing.twins(graph.outlines)
        self.first_state = run_starts(states.key)
        self.keys = states.key[self.first_state[:-1]]
        strips, numbers = drawing.strips[-1], drawing.strip.of(graph.outlines)
        kinds = [[kind in quadrant.fold.middles(strip) for kind in KINDS] for strip in strips]
        self.centre_kinds = np.array(kinds, bool).reshape(-1, len(KINDS))[numbers]
        ends = [
            regions.mark(runs - 1) if white else 0 for runs, white in (strip.colouring for strip in strips)
        ]
        self.fold_ends = np.array(ends, np.int64)[numbers] * quadrant.columns.has_middle
        middle_words = [
            [quadrant.tally.of_middle_word(quadrant.fold, strip.state, kind) for kind in KINDS]
            for strip in strips
        ]
        self.fold_tallies = np.array(middle_words, np.int32).reshape(-1, len(KINDS))[numbers]
        self.fold_tallies += 2 * drawing.fold_tally.of(graph.outlines)[:, None]

    def slices(self) -> Iterator[slice]:
        """Of the states. Each is tried with about as many others as share its own outline."""
        sizes = np.diff(self.first_state)
        return slices(np.repeat(sizes, sizes), PAIRS_AT_ONCE)

    def pair_up(self, left: States) -> _Part:
        match, left_slots, counts, right_slots = self._partners(left)
        # Products of one length come together, so that the processor foresees where each ends.
        order, _ = grouped(*match, counts)
        order = order[counts[order] > 0]
        _, ends = grouped(*match[:, order])
        spans = ends[:-1], ends[1:], starts(counts[order])[ends[:-1]]
        return _Part(
            np.stack([*match[:, order[ends[:-1]]], *spans], axis=1),
            shrunk(np.stack([left_slots[order], counts[order]], axis=1)),
            shrunk(right_slots[members(starts(counts), order)[1]]),
        )

    def _partners(self, left: States) -> tuple[Int64Array, Int64Array, Int64Array, Int64Array]:
        """For each left state and centre: its match, slot and number of partners; then their slots."""
        colourings = colouring_count(self.quadrant)
        which, kinds = np.nonzero(self.centre_kinds[left.outline])
        left = left.take(which)
        twin = self.twins[left.outline]
        right = left._replace(
            group=self.graph.group_of[twin] * colourings + left.group % colourings, outline=twin
        )
        found, centres = np.searchsorted(self.keys[:-1], right.key), self._centres(left, kinds)
        possible = np.flatnonzero((self.keys[found] == right.key) & self._centre_allows(left, kinds, centres))
        owners, rights = members(self.first_state, found[possible])
        owners, connected = possible[owners], np.empty(len(owners), bool)
        seam = regions.marks_from(self.quadrant.width + 1)
        regions.find_connected(
            left.regions[owners], self.states.regions[rights], centres[owners], seam, connected
        )
        counts = np.bincount(owners[connected], minlength=len(which))
        return (
            np.stack([left.group, right.group, kinds, self.fold_tallies[left.outline, kinds]]),
            left.slot,
            counts,
            self.states.slot[rights[connected]],
        )

    def _centres(self, left: States, kinds: Int64Array) -> Int64Array:
        """The white runs that end in the middle of the grid, and so meet their images, unless at a block."""
        quadrant = self.quadrant
        runs, white = np.divmod(left.group % colouring_count(quadrant), 2)
        seam_ends = white * quadrant.rows.has_middle * regions.mark(quadrant.width + runs)
        blocked = (kinds == BLOCKED) & quadrant.rows.has_middle & quadrant.columns.has_middle
        return np.where(blocked, 0, self.fold_ends[left.outline] | seam_ends)

    def _centre_allows(self, left: States, kinds: Int64Array, centres: Int64Array) -> Integers:
        """A connected grid has a white cell, and a white centre that touches no run is its only one."""
        empty: Integers = left.regions == 0
        return np.where(kinds == BLOCKED, ~empty | (not self.quadrant.connected), empty | (centres != 0))
