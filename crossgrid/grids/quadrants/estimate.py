"""What a count will cost, from the number of ways over each split, and how much of that is done.

The constants are a fit to measured runs, on one core of the benchmarks' machine. It holds to within about a
factor of two. No compiled code is loaded.
"""

import math
import time
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from crossgrid.grids.quadrants.lines import LineRule
from crossgrid.grids.quadrants.plan import Plan, Term, tasks, terms
from crossgrid.grids.quadrants.quadrant import ANY_KIND, SIDES, Quadrant
from crossgrid.grids.quadrants.splits import Split
from crossgrid.runtime.resources import Progress

REGIONS_PER_RUN = 2.5  # each white run of a split multiplies the ways to join them by about this
BUILD_SECONDS, TABLE_BYTES, WALK_BYTES = 6e-7, 33, 8.5  # for each state and column
TASK_SECONDS = 7e-10  # for each way over the seam with each way over the fold
EVEN_FOLD_BYTES = 0.56  # the share of those bytes that is needed where the fold has no cells of its own
WIDE_QUADRANT, WIDE_SLOT_BYTES = 12, 0.2  # from that width some slots need 32 bits, which adds this share
PROCESS_BYTES = 1.6e8  # Python, Numba and the kernels
SERIAL_SHARE = 0.4  # of the build
WEIGHT_BYTES = 0.4  # that the shifts add to each byte of the tables
ADDING_PER_VECTOR, MULTIPLYING_PER_PAIR = 5.0, 0.5  # the work on polynomials, beside that on plain counts
DRAWS_PER_SECOND = 50  # of a sampler, at about 17x17
BITS_PER_FREE_CELL = 1.5  # over the minimum length: a bound on the ways to fill a quadrant


class Density(NamedTuple):
    """How much of the model's states and work a rule really has, beside the usual one."""

    states: float
    work: float


AMERICAN_DENSITIES = {1: Density(12, 30), 2: Density(1.7, 2.5)}  # by the minimum length
STRICT_DENSITY, BRITISH_DENSITY = Density(0.1, 0.06), Density(1.2, 0.4)


class Cost(NamedTuple):
    build_seconds: float = 0
    task_seconds: float = 0
    table_bytes: float = 0  # at their peak, while they are built
    walk_bytes: float = 0  # for each thread

    def seconds_to_build(self, threads: int) -> float:
        return self.build_seconds * (SERIAL_SHARE + (1 - SERIAL_SHARE) / threads)

    def seconds(self, threads: int) -> float:
        return self.seconds_to_build(threads) + self.task_seconds / threads

    def bytes(self, threads: int) -> float:
        """That the count adds to the process."""
        return self.table_bytes + self.walk_bytes * threads

    def peak_bytes(self, threads: int) -> float:
        return PROCESS_BYTES + self.bytes(threads)


@lru_cache(maxsize=4)
def cost_of(plan: Plan) -> Cost:
    """The terms run one after another."""
    build, task, table, walk = zip(Cost(), *(term_cost(term.quadrant) for term in terms(plan)), strict=True)
    return Cost(sum(build), sum(task), max(table), max(walk))


def term_cost(quadrant: Quadrant) -> Cost:
    density, vectors = _density(quadrant.rule), quadrant.vectors
    seams, folds = _ways_with_regions(quadrant.seam), _ways_with_regions(quadrant.fold)
    states = density.states * folds * REGIONS_PER_RUN**quadrant.seam.most_runs * (quadrant.width or 1)
    work = density.work * seams * folds * (2 if quadrant.fold.start.symmetric else 1)
    if quadrant.pattern and states:
        share = min(1, _most_fillings(quadrant) * quadrant.width / states)
        states, work = share * states, share * work
    stored = states * (1 if quadrant.columns.has_middle else EVEN_FOLD_BYTES)
    table_bytes = TABLE_BYTES * stored * (1 + WIDE_SLOT_BYTES if quadrant.width >= WIDE_QUADRANT else 1)
    if quadrant.tally:
        work *= ADDING_PER_VECTOR * vectors + MULTIPLYING_PER_PAIR * vectors**2
        table_bytes *= 1 + WEIGHT_BYTES
    return Cost(BUILD_SECONDS * states, TASK_SECONDS * work, table_bytes, WALK_BYTES * stored * vectors)


def _ways_with_regions(split: Split) -> float:
    return sum(ways * REGIONS_PER_RUN**strip.colouring.runs for strip, ways in split.levels[-1].items())


def _most_fillings(quadrant: Quadrant) -> float:
    """Of the side with fewer pins, together with its splits. It cannot have more states than that."""
    cells = list(product(range(quadrant.height + 1), range(quadrant.width + 1)))
    free = max(sum(quadrant.allowed(side, *cell) == ANY_KIND for cell in cells) for side in SIDES)
    shortest_run = 1 if quadrant.rule.lead else quadrant.rule.min_length
    return float(2 ** min(BITS_PER_FREE_CELL * free / shortest_run, 100))


def _density(rule: LineRule) -> Density:
    if rule.lead:
        return BRITISH_DENSITY if rule.lead.most is None else STRICT_DENSITY
    return AMERICAN_DENSITIES.get(rule.min_length, Density(1, 1))


class Meter:
    """The estimate shares the job out between the terms, and each term between its tables and its tasks."""

    def __init__(self, plan: Plan, finished: Iterable[int], threads: int, show: Progress) -> None:
        self.tasks, self.threads, self.show = tasks(plan), threads, show
        self.costs = {term: term_cost(term.quadrant) for term in terms(plan)}
        self.sizes = Counter(task.term for task in self.tasks)
        self.done = Counter(self.tasks[number].term for number in finished)
        self.seconds_building = dict.fromkeys(self.costs, 0.0)
        self.last_shown = time.monotonic()

    @property
    def seconds_left(self) -> float:
        return sum(map(self._seconds_left, self.costs))

    def building(self, term: Term) -> None:
        self.seconds_building[term] += time.monotonic() - self.last_shown
        self._show("tables")

    def finished(self, number: int) -> None:
        term = self.tasks[number].term
        self.done[term] += 1
        self.seconds_building[term] = math.inf
        self._show(f"task {self.done.total()} of {len(self.tasks)}")

    def _show(self, doing: str) -> None:
        whole = sum(cost.seconds(self.threads) for cost in self.costs.values())
        self.show(doing, 1 - self.seconds_left / whole if whole else 0)
        self.last_shown = time.monotonic()

    def _seconds_left(self, term: Term) -> float:
        cost, waiting = self.costs[term], self.sizes[term] - self.done[term]
        if not waiting:
            return 0
        to_build = max(0, cost.seconds_to_build(self.threads) - self.seconds_building[term])
        return to_build + cost.task_seconds / self.threads * (waiting / self.sizes[term])
