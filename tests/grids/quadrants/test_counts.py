"""The quadrants against brute force, the other engines, published values and formulas."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import combinations_with_replacement, product
from math import comb

import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scaled_walker import ScaledWalker

from crossgrid import Bounds, Exact, InputError, Rules, VerificationError, count_grids, list_grids
from crossgrid.grids.quadrants import sweep
from crossgrid.grids.quadrants.plan import make_plan, tasks, terms
from crossgrid.grids.quadrants.sweep import count_by_quadrants
from crossgrid.grids.quadrants.tables import build_tables
from crossgrid.grids.quadrants.walk import Walker
from crossgrid.runtime.resources import Resources

BRITISH = ("british", "british-strict", "cryptic")
RELAXATIONS = [
    {"allow_black_lines": black_lines, "allow_disconnected": disconnected}
    for black_lines, disconnected in product((False, True), repeat=2)
]

by_quadrants = partial(count_grids, engine="quadrants", jobs=1)


def shapes(longest):
    return combinations_with_replacement(range(1, longest + 1), 2)


def recount(shape, rules):
    return Exact(count_by_quadrants(replace(make_plan(shape, rules), recount=True), Resources()).total())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("profile", "min_length"),
    [("american", 1), ("american", 2), ("british", 2), ("british-strict", 3), ("cryptic", 3)],
)
def test_tiny_grids_match_brute_force(profile, min_length):
    for shape, relaxed in product([*shapes(4), (5, 3), (4, 5)], RELAXATIONS):
        grids = oracle.valid_grids(*shape, profile, min_length=min_length, **relaxed)
        assert by_quadrants(shape, Rules(profile, min_length=min_length, **relaxed)) == Exact(len(grids))


@pytest.mark.slow
@pytest.mark.parametrize("relaxed", RELAXATIONS, ids=str)
def test_every_small_shape_matches_the_row_sweep(relaxed):
    for shape, min_length in product(shapes(7), (1, 2, 3)):
        rules = Rules(min_length=min_length, **relaxed)
        assert by_quadrants(shape, rules) == count_grids(shape, rules, engine="frontier", jobs=1), (
            shape,
            rules,
        )


@pytest.mark.slow
@settings(max_examples=12)
@given(st.integers(7, 12), st.integers(7, 10), st.integers(1, 6), st.sampled_from(RELAXATIONS))
def test_a_count_and_its_recount_match_the_row_sweep(height, width, min_length, relaxed):
    shape, rules = (height, width), Rules(min_length=min_length, **relaxed)
    assert by_quadrants(shape, rules) == recount(shape, rules) == count_grids(shape, rules, engine="frontier")


@pytest.mark.slow
@settings(max_examples=10)
@given(
    st.sampled_from(BRITISH),
    st.integers(5, 7),
    st.integers(4, 6),
    st.integers(3, 4),
    st.sampled_from(RELAXATIONS),
)
def test_british_grids_match_the_driver(profile, height, width, min_length, relaxed):
    shape, rules = (height, width), Rules(profile, min_length=min_length, **relaxed)
    assert (
        by_quadrants(shape, rules) == recount(shape, rules) == count_grids(shape, rules, engine="sat", jobs=1)
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "rules", "published"),
    [
        (14, Rules(), 3115321983734),  # Ferry
        ("12x15", Rules(), 196071884168),
        (11, Rules(min_length=1), 11829924769055787),
        (15, Rules(min_length=5), 126501143),
        (15, Rules(allow_black_lines=True), 409764131469787),  # Kleber
        (11, Rules("british-strict"), 60384181),  # Keith
    ],
)
def test_published_counts(size, rules, published):
    assert by_quadrants(size, rules, jobs=2) == Exact(published)


def test_the_widest_quadrant_has_room_for_its_regions():
    """Once entries are long enough, blocks are only staircases in the corners, whatever the side."""
    assert by_quadrants(29, Rules(min_length=25)) == count_grids(9, Rules(min_length=5), engine="frontier")


@pytest.mark.parametrize("side", [20, 21])
def test_counts_past_64_bits_in_a_quadrant_and_128_in_all_are_exact(side):
    """With no rule but the half turn, each way to finish a quadrant is reached 2^81 times or more."""
    anything = Rules(min_length=1, allow_black_lines=True, allow_disconnected=True)
    assert by_quadrants(side, anything) == Exact(2 ** ((side * side + 1) // 2) - 1)


def test_grids_with_no_black_line_match_inclusion_and_exclusion():
    half = 6

    def patterns(rows, columns):
        """On so many pairs of opposite rows, and of opposite columns."""
        return 2 ** (2 * rows * columns)

    expected = sum(
        (-1) ** (rows + columns) * comb(half, rows) * comb(half, columns) * patterns(rows, columns)
        for rows, columns in product(range(half + 1), repeat=2)
    )
    assert by_quadrants(2 * half, Rules(min_length=1, allow_disconnected=True)) == Exact(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("side", "count_bits", "total"), [(12, 10, 681249132), (13, 12, 41752489852), (13, 14, 41752489852)]
)
def test_a_count_that_outgrows_its_bits_is_noticed(side, count_bits, total):
    """Narrow counts stand in for a larger grid. With too few bits for one row, only an error is right."""
    rules = Rules(allow_black_lines=True)
    every_task = tasks(make_plan((side, side), rules))
    tables = build_tables(every_task[0].term.quadrant, lambda: None, map)
    narrow, wide = Walker(tables, lambda: None, count_bits), Walker(tables, lambda: None)
    results = list(map(narrow.count, every_task))
    assert results == list(map(wide.count, every_task))
    assert sum(grids[0] for grids, _ in results) == total
    assert count_grids(side, rules, engine="frontier") == Exact(total)
    assert any(len(list(narrow.seams(task))) > len(list(wide.seams(task))) for task in every_task)
    with pytest.raises(OverflowError):
        list(map(Walker(tables, lambda: None, count_bits=1).count, every_task))


@pytest.mark.slow
@pytest.mark.parametrize("side", [11, 12])
def test_counts_that_start_near_63_bits_stay_exact(side):
    """Each total is linear in each side's start. Some of these overflow only as partners are summed."""
    every_task = tasks(make_plan((side, side), Rules(allow_black_lines=True)))
    tables = build_tables(every_task[0].term.quadrant, lambda: None, map)
    plain = list(map(Walker(tables, lambda: None).count, every_task))
    for factor in (int(2 ** (quarters / 4)) for quarters in range(4 * 48, 4 * 56)):
        expected = [({0: grids[0] * factor**2}, balance * factor**2) for grids, balance in plain]
        assert list(map(ScaledWalker(tables, factor).count, every_task)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("profile", ["american", *BRITISH])
def test_an_even_seam_is_halved_and_a_recount_takes_it_whole(profile):
    plan = make_plan((8, 8), Rules(profile))
    halved, whole = (terms(each)[0].quadrant.seam for each in (plan, replace(plan, recount=True)))
    assert (halved.halved_line is not None, whole.halved_line) == (True, None)
    assert by_quadrants(8, Rules(profile)) == recount((8, 8), Rules(profile))


@pytest.mark.slow
@pytest.mark.parametrize("side", [7, 8])
def test_the_balances_are_those_of_the_grids(side):
    """Those of the seams that start white add up to the grids whose seam does, and whose fold does not."""
    rules, middle = Rules(allow_black_lines=True), {(side - 1) // 2, side // 2}
    every_task = tasks(make_plan((side, side), rules))
    quadrant = every_task[0].term.quadrant
    walker = Walker(build_tables(quadrant, lambda: None, map), lambda: None)
    balances = Counter()
    for seam in (seam for task in every_task for seam in walker.seams(task)):
        balances[quadrant.seam.starts_white(seam.crossings[0])] += seam.balance
    expected = sum(
        all(grid.rows[0][cell] == "." for cell in middle)
        and any(grid.rows[cell][0] == "#" for cell in middle)
        for grid in list_grids(side, rules, jobs=1)
    )
    assert balances == {True: expected, False: -expected}


@pytest.mark.slow
@pytest.mark.parametrize("side", [12, 13])
def test_a_fault_in_the_tables_upsets_the_balance_and_gives_no_count(side, monkeypatch):
    def build_faulty(quadrant, *others):
        tables = build_tables(quadrant, *others)
        if quadrant.grid_width == side:
            tables.pairing.partners[::50] = 0
        return tables

    monkeypatch.setattr(sweep, "build_tables", build_faulty)
    with pytest.raises(VerificationError, match="balances do not add up"):
        by_quadrants(side)


@pytest.mark.parametrize(
    ("size", "rules", "cause"),
    [
        (9, Rules(symmetry="left-right"), "symmetry left-right; use --engine frontier"),
        (9, Rules(no_cheaters=True), "cheaters; use --engine frontier"),
        (9, Rules(three_letter_words=Bounds(most=4)), "three-letter-words; use --engine diagram"),
        (27, Rules(), "has room for"),
        ("9x101", Rules(allow_disconnected=True), "too large to count"),
    ],
)
def test_other_jobs_are_declined(size, rules, cause):
    with pytest.raises(InputError, match=cause):
        by_quadrants(size, rules)
