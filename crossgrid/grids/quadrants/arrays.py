"""Ragged lists as flat arrays, and a numbering of distinct pairs."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossgrid.runtime.compiled import Int64Array, inner, kernel
from crossgrid.runtime.instructions import leading_zeros

Integers = NDArray[Any]
Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]  # as `map`, but may use threads
ODD_MULTIPLIERS = 0x2545_F491_4F6C_DD1D, 0x5851_F42D_4C95_7F2D


def starts(lengths: Integers) -> Int64Array:
    """Where each list starts, and then where the last one ends."""
    ends = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=ends[1:])
    return ends


def members(first: Integers, lists: Integers) -> tuple[Int64Array, Int64Array]:
    """For each item of the chosen lists, in order: which choice it belongs to, and its index."""
    begins = first[lists].astype(np.int64)
    lengths = first[lists + 1] - begins
    owners = np.repeat(np.arange(len(lists)), lengths)
    return owners, (begins - starts(lengths)[:-1])[owners] + np.arange(len(owners))


def run_starts(ordered: Integers) -> Int64Array:
    """Where each run of equal values starts, and then where the last one ends. None may be negative."""
    return np.flatnonzero(np.diff(ordered, prepend=-1, append=-1)) if len(ordered) else np.zeros(1, np.int64)


def grouped(*keys: Integers) -> tuple[Int64Array, Int64Array]:
    """The order that sorts by the keys, the first of them first; and where the runs of equals then start."""
    combined = np.ravel_multi_index(keys, [int(key.max(initial=0)) + 1 for key in keys])
    order = np.argsort(combined, kind="stable")
    return order, run_starts(combined[order])


def slices(sizes: Integers, room: int) -> Iterator[slice]:
    """Parts a list into runs whose sizes add up to about `room`. There is always at least one."""
    begins = starts(sizes)[:-1]
    ends = run_starts(begins // room).tolist() if len(sizes) else [0, 0]
    return (slice(*pair) for pair in pairwise(ends))


def narrowed(values: Integers, kind: type[np.integer[Any]] = np.uint32) -> Integers:
    if values.max(initial=0) > np.iinfo(kind).max:
        raise OverflowError("a table outgrew its indices")
    return np.ascontiguousarray(values, kind)


def shrunk(slots: Integers) -> Integers:
    """In 16 bits if they fit, as they do at all but extreme sizes. Lists of slots are most of the memory."""
    return narrowed(slots, np.uint16 if slots.max(initial=0) <= np.iinfo(np.uint16).max else np.uint32)


def concatenated(*lists: list[Integers]) -> list[Integers]:
    """Each list's arrays as one, all of one type, so that few variants of a kernel are compiled."""
    kind = np.result_type(*{part.dtype for parts in lists for part in parts})
    return [np.concatenate(parts, dtype=kind) for parts in lists]


class PairIndex:
    """Gives each distinct pair of integers a number, from 0 in order of first appearance."""

    def __init__(self, expected: int = 0) -> None:
        self._count = 0
        self._make_room(expected)

    @property
    def pairs(self) -> Int64Array:
        return self._pairs[: self._count]

    def number(self, firsts: Int64Array, seconds: Int64Array) -> Int64Array:
        if self._count + len(firsts) > len(self._pairs):
            known = self.pairs.T.copy()
            self._make_room(self._count + len(firsts))
            self._count = 0
            self.number(*known)
        numbers = np.empty(len(firsts), np.int64)
        self._count = _number(firsts, seconds, self._pairs, self._count, self._table, numbers)
        return numbers

    def _make_room(self, needed: int) -> None:
        room = 1 << needed.bit_length()
        self._pairs, self._table = np.empty((room, 2), np.int64), np.zeros(2 * room, np.uint32)


@inner
def home(first: int, second: int, last: int) -> int:
    """Where a hash table looks first for a pair. Its last place is one less than a power of two."""
    mixed = (first * ODD_MULTIPLIERS[0] + (second ^ second >> 29)) * ODD_MULTIPLIERS[1]
    return mixed >> leading_zeros(last) & last


@kernel
def _number(
    firsts: Int64Array,
    seconds: Int64Array,
    pairs: Int64Array,
    count: int,
    table: Integers,
    numbers: Int64Array,
) -> int:
    """The table has a power of two places, each 0 or one more than a pair's number."""
    last = len(table) - 1
    for index in range(len(firsts)):
        first, second = firsts[index], seconds[index]
        place = home(first, second, last)
        while table[place] and (pairs[table[place] - 1, 0] != first or pairs[table[place] - 1, 1] != second):
            place = place + 1 & last
        if not table[place]:
            pairs[count, 0], pairs[count, 1] = first, second
            count += 1
            table[place] = count
        numbers[index] = table[place] - 1
    return count
