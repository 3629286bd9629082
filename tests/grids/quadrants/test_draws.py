"""Samples by quadrants, against brute force and exact histograms."""

from collections import Counter
from functools import partial
from itertools import islice, product
from random import Random

import oracle
import pytest
from scaled_walker import ScaledWalker

from crossgrid import Bounds, Exact, InputError, Rules, count_grids, sample_grids
from crossgrid.grids.quadrants import tracing
from crossgrid.grids.quadrants.plan import make_plan, tasks
from crossgrid.grids.quadrants.sampling import draws
from crossgrid.grids.quadrants.tables import build_tables
from crossgrid.grids.quadrants.tracing import Tracer, choose
from crossgrid.grids.quadrants.walk import Walker
from crossgrid.runtime.resources import Resources

by_quadrants = partial(sample_grids, engine="quadrants", seed=1, jobs=1)


def assert_fits(seen, shares):
    """By the chi-squared test, at about four standard deviations."""
    assert seen.keys() <= shares.keys()
    scale, freedom = seen.total() / shares.total(), len(shares) - 1
    statistic = sum((seen[key] - scale * share) ** 2 / (scale * share) for key, share in shares.items())
    assert statistic < freedom + 4 * (2 * freedom) ** 0.5 + 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "profile", "settings"),
    [
        ((6, 6), "american", {}),
        ((4, 5), "american", {"min_length": 2}),
        ((5, 4), "american", {"min_length": 2, "allow_black_lines": True, "allow_disconnected": True}),
        ((5, 5), "british-strict", {}),
    ],
)
def test_every_grid_is_equally_likely(shape, profile, settings):
    valid = Counter(oracle.valid_grids(*shape, profile, **settings))
    drawn = by_quadrants(shape, Rules(profile, **settings), n=10 * len(valid))
    assert len(valid) > 5
    assert_fits(Counter(grid.rows for grid in drawn), valid)


@pytest.mark.slow
def test_the_tables_alone_draw_uniformly_under_pins_a_bound_and_regions():
    pattern = ["?????", "?????", "?????", "???.?", "????#"]
    rules = Rules(min_length=2, pattern=pattern, words=Bounds(most=10), allow_black_lines=True)
    grids = oracle.valid_grids(5, 5, min_length=2, allow_black_lines=True)
    valid = Counter(
        rows for rows in grids if rows[3][3] + rows[4][4] == ".#" and oracle.word_count(rows) <= 10
    )
    drawn = draws(make_plan((5, 5), rules), Random(1), Resources())
    assert 5 < len(valid) < len(grids)
    assert_fits(Counter(islice(drawn, 8 * len(valid))), valid)


@pytest.mark.slow
def test_the_words_of_larger_draws_follow_the_exact_histogram():
    rules = Rules(words=Bounds(28, 34))
    exact = Counter(count_grids((10, 11), rules, by="words", engine="frontier", jobs=1).by)
    drawn = by_quadrants((10, 11), rules, n=150)
    assert_fits(Counter(oracle.word_count(grid.rows) for grid in drawn), exact)


@pytest.mark.slow
def test_draws_stay_uniform_when_counts_outgrow_their_bits():
    settings = {"min_length": 1, "allow_black_lines": True, "allow_disconnected": True}
    every_task = tasks(make_plan((9, 2), Rules(**settings)))
    tables = build_tables(every_task[0].term.quadrant, lambda: None, map, traced=True)
    wide, narrow = Walker(tables, lambda: None), Walker(tables, lambda: None, count_bits=2)
    seam = max((seam for task in every_task for seam in wide.seams(task)), key=lambda seam: seam.grids[0])
    tracer = Tracer(narrow, Random(1))
    seen = Counter(tracer.grid(seam, 0) for _ in range(10 * seam.grids[0]))
    assert seam.grids[0] - 1 <= len(seen) <= seam.grids[0]
    assert_fits(seen, Counter(seen.keys()))


@pytest.mark.slow
def test_no_share_wraps_when_counts_are_near_63_bits(monkeypatch):
    every_task = tasks(make_plan((11, 11), Rules(allow_black_lines=True)))
    tables = build_tables(every_task[0].term.quadrant, lambda: None, map, traced=True)
    seams = [seam for task in every_task for seam in Walker(tables, lambda: None).seams(task)]
    largest, least_shares = sorted(seams, key=lambda seam: seam.grids[0])[-4:], []

    def watched(shares, random):
        least_shares.append(min(shares := list(shares)))
        return choose(shares, random)

    monkeypatch.setattr(tracing, "choose", watched)
    for seam, eighths in product(largest, range(8 * 51, 8 * 57)):
        Tracer(ScaledWalker(tables, int(2 ** (eighths / 8))), Random(1)).grid(seam, 0)
    assert min(least_shares) >= 0


@pytest.mark.slow
def test_each_tiny_shape_gives_valid_grids_or_none():
    for shape, min_length in product(product(range(1, 5), repeat=2), (1, 3)):
        valid = oracle.valid_grids(*shape, min_length=min_length)
        drawn = by_quadrants(shape, Rules(min_length=min_length), n=3)
        assert {grid.rows for grid in drawn} <= set(valid)
        assert drawn.outcome == Exact(3 if valid else 0)


def test_rules_that_no_grid_keeps_give_none():
    drawn = by_quadrants(7, Rules(words=Bounds(most=12)))
    assert (list(drawn), drawn.outcome) == ([], Exact(0))


@pytest.mark.slow
def test_a_seed_gives_the_same_grids_with_threads_and_a_folder(tmp_path):
    alone = list(by_quadrants(11, n=4))
    for _ in range(2):
        assert list(by_quadrants(11, n=4, jobs=2, work_dir=tmp_path)) == alone
    assert list(sample_grids(11, n=4, seed=1, work_dir=tmp_path)) == alone  # auto goes on with the folder


@pytest.mark.slow
def test_auto_takes_the_quadrants_for_a_large_grid():
    drawn = sample_grids(16, seed=1, jobs=1)
    assert [grid.shape for grid in drawn] == [(16, 16)]
    assert drawn.outcome.engine == "quadrants"


def test_a_rule_that_the_quadrants_lack_is_refused():
    with pytest.raises(InputError, match="cheaters"):
        by_quadrants(9, Rules(no_cheaters=True))
