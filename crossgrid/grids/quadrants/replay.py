"""The kernels that run the tables.

A plain count is one vector, with a lane for each of eight seams. With a tally, a count is a polynomial for
one seam, and its coefficients fill the lanes of several vectors. Numba compiles each kernel apart for
`shifts` that are None, so plain counts do not pay for weights.

Most polynomials are 0 for any one seam, and each is several cache lines. So a flag at its first row says
whether it is *filled*, and one that is not is neither cleared nor read.

Each kernel returns the bitwise OR of every sum that it made. The sum of two counts below 2^63 is below 2^64,
so the first sum to reach 2^63 shows there, and the caller then throws the results away.
"""

from typing import NamedTuple

from crossgrid.grids.quadrants.arrays import Integers
from crossgrid.grids.quadrants.lanes import Lanes, bits_set, lane_numbers, load, load_across, spread, store
from crossgrid.grids.quadrants.pairing import CENTRE, FOLD_TALLY, RIGHT_GROUP, Pairing
from crossgrid.grids.quadrants.products import Group, Queues, multiply
from crossgrid.grids.quadrants.quadrant import LANES, LEFT, RIGHT
from crossgrid.grids.quadrants.stages import Stage, Weights
from crossgrid.grids.quadrants.tables import (
    END_FINISHED,
    END_GROUP,
    FIRST_FINISHED,
    FIRST_GROUP,
    STARTS_WHITE,
)
from crossgrid.grids.quadrants.weights import SHIFT
from crossgrid.runtime.compiled import Int64Array, inner, kernel

ABSENT = -1


class Shifts(NamedTuple):
    """A stage's weights, for counts that are polynomials."""

    weights: Weights
    vectors: int  # in each count
    filled: Integers  # for the slots


class Counts(NamedTuple):
    """The counts of a stage's states, for each branch: each way in which the seam goes on.

    Only the groups that something has reached are stored. If `used` outgrows `rows`, the kernel gave up.
    """

    rows: Int64Array
    offsets: Integers  # by branch and group
    used: Int64Array  # one number
    filled: Integers


class Side(NamedTuple):
    """The counts of one quadrant, for one branch."""

    rows: Int64Array
    offsets: Integers

    @classmethod
    def of(cls, counts: Counts, branch: int = 0) -> "Side":
        return cls(counts.rows[: counts.used[0]], counts.offsets[branch])


class Admission(NamedTuple):
    """What the seam's crossings make of each guard: an entry for each time that a branch counts it."""

    first_entry: Integers  # by guard
    branches: Integers  # by entry, as are the rest
    masks: Int64Array  # of the lanes that admit it
    shifts: Int64Array  # for a word that ends against the seam


@kernel
def advance(
    stage: Stage,
    shifts: Shifts | None,
    first: int,
    end: int,
    before: Side,
    dropped: int,
    admission: Admission,
    slots: Int64Array,
    after: Counts,
) -> int:
    """Takes some groups of one branch through a stage, and adds the results to the counts after it.

    So many low bits are `dropped` from each count first. There must be a readable row before `slots`.
    """
    seen, (rows, offsets) = spread(0), before
    for group in range(first, end):
        if offsets[group] == ABSENT:
            continue
        reached = _copy(rows[offsets[group] :], stage.inputs[group], dropped, shifts, slots)
        if not reached:
            continue
        seen = seen | _add_up(stage, shifts, group, slots)
        for link in stage.links[stage.first_link[group] : stage.first_link[group + 1]]:
            guard, target = link[0], link[1]
            for entry in range(admission.first_entry[guard], admission.first_entry[guard + 1]):
                branch = admission.branches[entry]
                known = after.offsets[branch, target] != ABSENT
                if not known and not _reserve(after, branch, target, stage.next_inputs[target], shifts):
                    return 0
                start = after.offsets[branch, target]
                sums, filled = after.rows[start:], after.filled[start:]
                seen = seen | _transfer(stage, shifts, link, admission, entry, slots, sums, filled)
    return bits_set(seen)


@kernel
def clear_unfilled(counts: Counts, vectors: int) -> None:
    """So that the polynomials can be read without their flags."""
    for start in range(0, counts.used[0], vectors):
        if not counts.filled[start]:
            for row in range(start, start + vectors):
                store(counts.rows, row, spread(0))


@inner
def _copy(source: Int64Array, states: int, dropped: int, shifts: Shifts | None, slots: Int64Array) -> bool:
    """Whether any count is other than 0."""
    if shifts is None:
        return _copy_rows(source, 0, states, dropped, slots)
    reached = False
    for start in range(0, states * shifts.vectors, shifts.vectors):
        filled = shifts.filled[start] = _copy_rows(source, start, start + shifts.vectors, dropped, slots)
        reached |= filled
    return reached


@inner
def _copy_rows(source: Int64Array, first: int, end: int, dropped: int, target: Int64Array) -> bool:
    seen = spread(0)
    for row in range(first, end):
        value = load(source, row) >> dropped
        seen = seen | value
        store(target, row, value)
    return bits_set(seen) != 0


@inner
def _reserve(counts: Counts, branch: int, group: int, states: int, shifts: Shifts | None) -> bool:
    """Whether there was room for the group's counts, which start at 0."""
    start = counts.offsets[branch, group] = counts.used[0]
    end = counts.used[0] = start + states * (1 if shifts is None else shifts.vectors)
    if end > len(counts.rows):
        return False
    if shifts is None:
        for row in range(start, end):
            store(counts.rows, row, spread(0))
    else:
        counts.filled[start:end] = False
    return True


@inner
def _shifted(slots: Int64Array, start: int, row: int, shift: int) -> Lanes:
    """One vector of the polynomial at `start`, once its exponents are raised by the shift."""
    exponent = row * LANES - shift
    within = (spread(-1 - exponent) - lane_numbers()) >> 63
    return load_across(slots, start * LANES + max(exponent, -LANES)) & within


@inner
def _add_up(stage: Stage, shifts: Shifts | None, group: int, slots: Int64Array) -> Lanes:
    begin, end = stage.first_addition[group], stage.first_addition[group + 1]
    additions, seen = stage.additions[begin:end], spread(0)
    if shifts is None:
        for index in range(len(additions)):
            total = load(slots, additions[index, 1]) + load(slots, additions[index, 2])
            seen = seen | total
            store(slots, additions[index, 0], total)
        return seen
    weights, vectors = shifts.weights.additions[begin:end], shifts.vectors
    for index in range(len(additions)):
        target = additions[index, 0] * vectors
        one, other = additions[index, 1] * vectors, additions[index, 2] * vectors
        one_shift, other_shift = weights[index, 0] & SHIFT, weights[index, 1] & SHIFT
        has_one, has_other = shifts.filled[one], shifts.filled[other]
        shifts.filled[target] = has_one | has_other
        # The rows go downwards, as the sum may take the slot of a part.
        if has_one & has_other:
            for row in range(vectors - 1, -1, -1):
                total = _shifted(slots, one, row, one_shift) + _shifted(slots, other, row, other_shift)
                seen = seen | total
                store(slots, target + row, total)
        elif has_one | has_other:
            part, shift = (one, one_shift) if has_one else (other, other_shift)
            for row in range(vectors - 1, -1, -1):
                store(slots, target + row, _shifted(slots, part, row, shift))
    return seen


@inner
def _transfer(
    stage: Stage,
    shifts: Shifts | None,
    link: Integers,
    admission: Admission,
    entry: int,
    slots: Int64Array,
    sums: Int64Array,
    filled: Integers,
) -> Lanes:
    transfers, seen = stage.transfers[link[2] : link[3]], spread(0)
    if shifts is None:
        mask = load(admission.masks, entry)
        for index in range(len(transfers)):
            here, there = transfers[index, 0], transfers[index, 1]
            total = load(sums, there) + (load(slots, here) & mask)
            seen = seen | total
            store(sums, there, total)
        return seen
    weights, vectors = shifts.weights.transfers[link[2] : link[3]], shifts.vectors
    against_seam = admission.shifts[entry]
    for index in range(len(transfers)):
        here, there = transfers[index, 0] * vectors, transfers[index, 1] * vectors
        if not shifts.filled[here]:
            continue
        shift = (weights[index] & SHIFT) + against_seam
        if filled[there]:
            for row in range(vectors):
                total = load(sums, there + row) + _shifted(slots, here, row, shift)
                seen = seen | total
                store(sums, there + row, total)
        else:
            filled[there] = True
            for row in range(vectors):
                store(sums, there + row, _shifted(slots, here, row, shift))
    return seen


@inner
def _group_at(counts: Counts, start: int) -> Group:
    return Group(counts.rows[start:], counts.filled[start:])


@kernel
def finish(
    stage: Stage,
    shifts: Shifts | None,
    pairing: Pairing,
    chunks: Integers,
    before: tuple[Side, Side],
    admissions: tuple[Admission, Admission],
    centres: Int64Array,
    slots: Int64Array,
    queues: Queues | None,
    after: tuple[tuple[Counts, Counts], tuple[Counts, Counts]],
    count_bits: int,
    in_digits: bool,
    limbs: Int64Array,
) -> int:
    """Takes both quadrants through the last stage, and adds each branch's grids to its limbs.

    It goes a chunk at a time, so that the finished counts never leave the cache. `centres` has what the
    centre adds to the tally, by branch and kind, or ABSENT where the seam forbids that kind.

    These counts are the largest. Plain ones may be taken `in_digits`: where a side's outgrow their bits, they
    get a high digit. The limbs are indexed by whether the fold starts white, by the number of high digits in
    the product, and by branch.
    """
    seen, dropped = 0, count_bits // 4
    for chunk in chunks:
        for side, (low, high) in enumerate(after):
            counts, admission = before[side], admissions[side]
            high.used[0] = 0
            bits = _last_stage(stage, shifts, chunk, counts, 0, admission, slots, low)
            outgrown = in_digits and (bits >> count_bits) != 0
            if outgrown:
                bits = _last_stage(stage, shifts, chunk, counts, dropped, admission, slots, high)
            if low.used[0] > len(low.rows) or high.used[0] > len(high.rows):
                return 0
            if outgrown:
                _part_digits(stage, chunk, low, high, dropped, count_bits)
            seen |= bits
        for left_place, left in enumerate(after[LEFT]):
            for right_place, right in enumerate(after[RIGHT]):
                if left.used[0] and right.used[0]:
                    sums = limbs[chunk[STARTS_WHITE], left_place + right_place]
                    seen |= _pair(pairing, chunk, left, right, centres, queues, sums)
    return seen


@inner
def _last_stage(
    stage: Stage,
    shifts: Shifts | None,
    chunk: Integers,
    before: Side,
    dropped: int,
    admission: Admission,
    slots: Int64Array,
    after: Counts,
) -> int:
    after.used[0] = 0
    for branch in range(len(after.offsets)):
        for group in range(chunk[FIRST_FINISHED], chunk[END_FINISHED]):
            after.offsets[branch, group] = ABSENT
    first, end = chunk[FIRST_GROUP], chunk[END_GROUP]
    return advance(stage, shifts, first, end, before, dropped, admission, slots, after)


@inner
def _part_digits(
    stage: Stage, chunk: Integers, low: Counts, high: Counts, dropped: int, count_bits: int
) -> None:
    """`low` has the counts modulo 2^64, and `high` those that came of the inputs less their dropped bits.

    What the dropped bits add is far below 2^63, as a stage has under 2^32 states and draws few cells. So
    the two give each count exactly. Most high digits are 0, and a group with no other is left out.
    """
    for branch in range(len(high.offsets)):
        for group in range(chunk[FIRST_FINISHED], chunk[END_FINISHED]):
            if high.offsets[branch, group] == ABSENT:
                continue
            lows, highs = low.rows[low.offsets[branch, group] :], high.rows[high.offsets[branch, group] :]
            seen = spread(0)
            for state in range(stage.next_inputs[group]):
                wrapped, coarse = load(lows, state), load(highs, state)
                fine = wrapped - (coarse << dropped)
                upper_bits = coarse + (fine >> dropped)
                digit = upper_bits >> (count_bits - dropped)
                seen = seen | digit
                store(lows, state, wrapped & ~(-1 << count_bits))
                store(highs, state, digit)
            if not bits_set(seen):
                high.offsets[branch, group] = ABSENT


@inner
def _pair(
    pairing: Pairing,
    chunk: Integers,
    left: Counts,
    right: Counts,
    centres: Int64Array,
    queues: Queues | None,
    limbs: Int64Array,
) -> int:
    seen = spread(0)
    for branch in range(len(centres)):
        for group in range(chunk[FIRST_FINISHED], chunk[END_FINISHED]):
            if left.offsets[branch, group] == ABSENT:
                continue
            lefts = _group_at(left, left.offsets[branch, group])
            for match in pairing.matches[pairing.first_match[group] : pairing.first_match[group + 1]]:
                start, centre = right.offsets[branch, match[RIGHT_GROUP]], centres[branch, match[CENTRE]]
                if start != ABSENT and centre != ABSENT:
                    rights, offset = _group_at(right, start), centre + match[FOLD_TALLY]
                    seen = seen | multiply(pairing, match, lefts, rights, queues, offset, limbs[branch])
    return bits_set(seen)
