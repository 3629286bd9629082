"""Multiplies the finished counts of two quadrants, and sums the products in *limbs*, which carry nothing.

Plain counts have four limbs for each lane, each worth 2^32 times the last.

Polynomials are taken apart into digits of 29 bits, of which most need only one. Pairs of digits wait in a
queue for their place, and a full queue is multiplied out as two matrices are, in registers. Its limbs are
indexed by place, by the tally modulo 16, and by the tally over 16; the lanes step by two tallies, as the half
turn doubles all that a quadrant holds.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from crossgrid.grids.quadrants.arrays import Integers
from crossgrid.grids.quadrants.lanes import (
    Lanes,
    bits_set,
    foresee,
    lane_rows,
    load,
    load_spread,
    spread,
    store,
)
from crossgrid.grids.quadrants.pairing import END_PRODUCT, FIRST_PARTNER, FIRST_PRODUCT, Pairing
from crossgrid.grids.quadrants.quadrant import LANES
from crossgrid.runtime.compiled import Int64Array, inner
from crossgrid.runtime.instructions import leading_zeros

LIMBS, LIMB_BITS = 4, 32
LIMB = (1 << LIMB_BITS) - 1
PRODUCTS_AHEAD = 16  # enough to hide a fetch from the last cache

DIGIT_BITS, QUEUE_LENGTH = 29, 32  # so that a whole queue's products add up to less than 2^63
DIGIT = (1 << DIGIT_BITS) - 1
PLACES = 6  # a count has at most three digits, and a sum of their products spills into one place more
PHASES = 2 * LANES
TILE = 4  # the left coefficients that are multiplied at once
SIGN = -(1 << 63)

PlainLimbs = tuple[Lanes, Lanes, Lanes, Lanes]


class Group(NamedTuple):
    """The finished counts of one group, and for polynomials the flags of those that are filled."""

    rows: Int64Array
    filled: Integers


class Queues(NamedTuple):
    """One thread's room for multiplying polynomials."""

    lefts: Int64Array  # by place
    rights: Int64Array
    lengths: Int64Array
    partners: Int64Array  # their sum, for the product in hand
    occupied: Int64Array  # by side, the OR of a queue's polynomials

    @classmethod
    def make(cls, vectors: int) -> "Queues":
        lefts, rights = lane_rows(2 * PLACES * QUEUE_LENGTH * vectors).reshape(2, PLACES, -1, LANES)
        occupied = lane_rows(2 * vectors).reshape(2, -1, LANES)
        return cls(lefts, rights, np.zeros(PLACES, np.int64), lane_rows(vectors), occupied)


def lane_totals(limbs: Int64Array) -> list[int]:
    return [sum(limb << LIMB_BITS * place for place, limb in enumerate(lane)) for lane in limbs.T.tolist()]


def polynomial_limbs(vectors: int, most_offset: int) -> int:
    """How many vectors they take."""
    return PLACES * PHASES * (2 * vectors + most_offset // PHASES + 1)


def tally_totals(limbs: Int64Array) -> Counter[int]:
    limbs = limbs.reshape(PLACES, PHASES, -1, LANES)
    places, phases, rows, lanes = used = np.nonzero(limbs)
    tallies, totals = phases + PHASES * rows + 2 * lanes, Counter[int]()
    for tally, place, limb in zip(tallies.tolist(), places.tolist(), limbs[used].tolist(), strict=True):
        totals[tally] += limb << DIGIT_BITS * place
    return totals


@inner
def multiply(
    pairing: Pairing,
    match: Integers,
    left: Group,
    right: Group,
    queues: Queues | None,
    offset: int,
    limbs: Int64Array,
) -> Lanes:
    """Adds the match's products to the limbs, with the offset added to their tallies.

    The result has the sign bit set if a limb has overflowed. For polynomials, it is ORed with the sums of
    partners.
    """
    if queues is None:
        return _multiply_numbers(pairing, match, left.rows, right.rows, limbs)
    return _multiply_polynomials(pairing, match, left, right, queues, offset, limbs)


@inner
def _multiply_numbers(
    pairing: Pairing, match: Integers, left: Int64Array, right: Int64Array, limbs: Int64Array
) -> Lanes:
    sums = load(limbs, 0), load(limbs, 1), load(limbs, 2), load(limbs, 3)
    products = pairing.products[match[FIRST_PRODUCT] : match[END_PRODUCT]]
    partner = np.uint64(match[FIRST_PARTNER])
    for index in range(len(products)):
        foresee(left, products[min(index + PRODUCTS_AHEAD, len(products) - 1), 0])
        one, begin = load(left, products[index, 0]), partner
        partner += products[index, 1]
        if not bits_set(one):  # as most are, for any one seam
            continue
        other = seen = spread(0)
        for nth in range(products[index, 1]):
            other = other + load(right, pairing.partners[begin + np.uint64(nth)])
            seen = seen | other
        if not bits_set(seen & SIGN):
            sums = _with_product(sums, one, other)
            continue
        for nth in range(products[index, 1]):  # the partners are too large to be summed first
            sums = _with_product(sums, one, load(right, pairing.partners[begin + np.uint64(nth)]))
    for index, limb in enumerate(sums):
        store(limbs, index, limb)
    return (sums[0] | sums[1] | sums[2] | sums[3]) & SIGN


@inner
def _with_product(limbs: PlainLimbs, one: Lanes, other: Lanes) -> PlainLimbs:
    low, high = one & LIMB, one >> LIMB_BITS & LIMB
    other_low, other_high = other & LIMB, other >> LIMB_BITS & LIMB
    bottom, middle, top = low * other_low, low * other_high + high * other_low, high * other_high
    return (
        limbs[0] + (bottom & LIMB),
        limbs[1] + (bottom >> LIMB_BITS & LIMB) + (middle & LIMB),
        limbs[2] + (middle >> LIMB_BITS & LIMB) + (top & LIMB),
        limbs[3] + (top >> LIMB_BITS & LIMB),
    )


@inner
def _multiply_polynomials(
    pairing: Pairing,
    match: Integers,
    left: Group,
    right: Group,
    queues: Queues,
    offset: int,
    limbs: Int64Array,
) -> Lanes:
    vectors, seen = len(queues.partners), spread(0)
    end = np.int64(match[FIRST_PARTNER])
    for product in pairing.products[match[FIRST_PRODUCT] : match[END_PRODUCT]]:
        partners = pairing.partners[end : end + product[1]]
        end += product[1]
        if not left.filled[product[0] * vectors]:
            continue
        one, left_bits = left.rows[product[0] * vectors :], spread(0)
        for row in range(vectors):
            left_bits = left_bits | load(one, row)
        right_bits = _sum_partners(right, partners, queues.partners)
        seen, left_digits = seen | right_bits, _digits(left_bits)
        for right_digit in range(_digits(right_bits)):
            for left_digit in range(left_digits):
                place = left_digit + right_digit
                _enqueue(one, left_digit, queues.lefts[place], queues.lengths[place], vectors)
                _enqueue(queues.partners, right_digit, queues.rights[place], queues.lengths[place], vectors)
                queues.lengths[place] += 1
                if queues.lengths[place] == QUEUE_LENGTH:
                    seen = seen | _empty_queue(queues, place, offset, limbs)
    for place in range(PLACES):
        if queues.lengths[place]:
            seen = seen | _empty_queue(queues, place, offset, limbs)
    return seen


@inner
def _sum_partners(right: Group, partners: Integers, sums: Int64Array) -> Lanes:
    """Returns the OR of the sums on the way."""
    vectors, seen = len(sums), spread(0)
    for row in range(vectors):
        store(sums, row, spread(0))
    for nth in range(len(partners)):
        start = partners[nth] * vectors
        if right.filled[start]:
            for row in range(vectors):
                total = load(sums, row) + load(right.rows, start + row)
                seen = seen | total
                store(sums, row, total)
    return seen


@inner
def _digits(bits: Lanes) -> int:
    return (64 - leading_zeros(bits_set(bits)) + DIGIT_BITS - 1) // DIGIT_BITS


@inner
def _enqueue(polynomial: Int64Array, digit: int, queue: Int64Array, position: int, vectors: int) -> None:
    for row in range(vectors):
        store(queue, position * vectors + row, load(polynomial, row) >> DIGIT_BITS * digit & DIGIT)


@inner
def _empty_queue(queues: Queues, place: int, offset: int, limbs: Int64Array) -> Lanes:
    """Multiplies each left coefficient by each right vector, less those that are 0 all along the queue."""
    lefts, rights = queues.lefts[place], queues.rights[place]
    vectors, length = len(queues.partners), queues.lengths[place]
    queues.lengths[place] = 0
    for row in range(vectors):
        left_bits = right_bits = spread(0)
        for nth in range(length):
            left_bits = left_bits | load(lefts, nth * vectors + row)
            right_bits = right_bits | load(rights, nth * vectors + row)
        store(queues.occupied[0], row, left_bits)
        store(queues.occupied[1], row, spread(bits_set(right_bits)))
    seen, span = spread(0), len(limbs) // (PLACES * PHASES)
    for exponent in range(0, vectors * LANES, TILE):
        tile = queues.occupied[0, exponent // LANES, exponent % LANES :]
        if not tile[0] | tile[1] | tile[2] | tile[3]:
            continue
        for row in range(vectors):
            if not queues.occupied[1, row, 0]:
                continue
            first = second = third = fourth = spread(0)
            for nth in range(length):
                # The masks change nothing, but let the compiler use the multiplication of 32 bits.
                other, word = load(rights, nth * vectors + row) & LIMB, nth * vectors * LANES + exponent
                first = first + other * (load_spread(lefts, word) & LIMB)
                second = second + other * (load_spread(lefts, word + 1) & LIMB)
                third = third + other * (load_spread(lefts, word + 2) & LIMB)
                fourth = fourth + other * (load_spread(lefts, word + 3) & LIMB)
            tally, low = offset + 2 * exponent + PHASES * row, limbs[place * PHASES * span :]
            seen = seen | _add_to_limbs(first, tally, low, span) | _add_to_limbs(second, tally + 2, low, span)
            seen = seen | _add_to_limbs(third, tally + 4, low, span)
            seen = seen | _add_to_limbs(fourth, tally + 6, low, span)
    return seen & SIGN


@inner
def _add_to_limbs(total: Lanes, tally: int, limbs: Int64Array, span: int) -> Lanes:
    """The tally is that of the first lane. The limbs start at the total's place."""
    row = tally % PHASES * span + tally // PHASES
    low, high = load(limbs, row) + (total & DIGIT), load(limbs, row + PHASES * span) + (total >> DIGIT_BITS)
    store(limbs, row, low)
    store(limbs, row + PHASES * span, high)
    return low | high
