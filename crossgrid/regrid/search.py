"""Climbing the ladder on a budget."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from crossgrid.answers import AnswerList
from crossgrid.encodings.regrid.assumptions import Assumptions
from crossgrid.encodings.regrid.layout import Layout
from crossgrid.errors import VerificationError
from crossgrid.regrid.engines import Method, Rung
from crossgrid.resources import Deadline, OutOfTime, Progress

FIRST_SLICE = 0.5  # CPU seconds for each rung, on the first pass over the ladder
SLICE_GROWTH = 3
MOST_PASSES = 16  # slices are months long by then, so a rung that is still open is too large to encode
LAYOUTS_TO_RANK = 100


@dataclass(frozen=True)
class Budget(Deadline):
    """A deadline that also passes when the process has used this much CPU time, whatever the machine's load."""

    cpu: float = math.inf

    @property
    def remaining(self) -> float:
        return max(0.0, min(super().remaining, self.cpu - time.process_time()))

    @property
    def passed(self) -> bool:
        return super().passed or time.process_time() >= self.cpu

    def part(self, cpu_seconds: float) -> "Budget":
        return Budget(self.at, min(self.cpu, time.process_time() + cpu_seconds))


@dataclass(frozen=True)
class Attempt:
    """One method's search of one rung. If it is `complete`, there are no other layouts."""

    rung: Rung
    method: Method
    solver: str
    layouts: list[Layout]
    complete: bool

    @property
    def engine(self) -> str:
        return "frontier" if self.method == "frontier" else self.solver


@dataclass
class Climb:
    """The attempt that found layouts, if one did; and the rungs before it, with or without a proof."""

    found: Attempt | None = None
    refuted: dict[Assumptions, Attempt] = field(default_factory=dict)
    undecided: dict[Assumptions, Rung] = field(default_factory=dict)

    def rules_out_as_given(self, assumed: Assumptions) -> bool:
        """Whether it is proved that no grid on this rung fits the list without a repair."""
        return any(
            replace(rung, slips=assumed.slips, most_slips=assumed.most_slips, shortest=assumed.shortest)
            == assumed
            and rung.shortest <= assumed.shortest
            for rung in self.refuted
        )


def climb(
    listed: AnswerList,
    rungs: Sequence[Assumptions],
    engine: str,
    wanted: int,
    budget: Budget,
    progress: Progress,
) -> Climb:
    """Gives each rung a slice of time, then goes round the undecided ones again with longer slices."""
    result, pending, passes = Climb(), list(rungs), 0
    while pending and not budget.passed and passes < MOST_PASSES:
        for done, assumed in enumerate(pending):
            if budget.passed:
                break
            progress(f"pass {passes + 1}, rung {done + 1} of {len(pending)}", done / len(pending))
            if assumed not in result.undecided:
                result.undecided[assumed] = Rung(listed, assumed)
            tried = _attempt_on_pass(result.undecided[assumed], engine, passes, wanted, budget)
            if tried and tried.layouts:
                del result.undecided[assumed]
                result.found = _finish(tried, engine, passes, wanted, budget)
                return result
            if tried and tried.complete:
                del result.undecided[assumed]
                result.refuted[assumed] = tried
        pending, passes = list(result.undecided), passes + 1
    return result


def _finish(best: Attempt, engine: str, passes: int, wanted: int, budget: Budget) -> Attempt:
    """The rung that has a grid will decide, so it gets all the time that is left."""
    while not best.complete and len(best.layouts) < wanted and not budget.passed and passes < MOST_PASSES:
        passes += 1
        if tried := _attempt_on_pass(best.rung, engine, passes, wanted, budget):
            best = max(best, tried, key=lambda each: (each.complete, len(each.layouts)))
    return best


def _attempt_on_pass(rung: Rung, engine: str, passes: int, wanted: int, budget: Budget) -> Attempt | None:
    """Takes the engine's methods in turn from one pass to the next."""
    seconds = FIRST_SLICE * SLICE_GROWTH**passes
    try:
        methods = rung.methods(engine, budget.part(2 * seconds))
    except OutOfTime:
        return None
    method, solver = methods[passes % len(methods)], "cpsat" if engine == "cpsat" else "sat"
    return attempt(rung, method, solver, max(wanted, LAYOUTS_TO_RANK), budget.part(seconds))


def attempt(rung: Rung, method: Method, solver: str, most: int, budget: Deadline) -> Attempt:
    found: dict[Layout, None] = {}
    try:
        for layout in rung.layouts(method, solver, budget):
            found[layout] = None
            if len(found) >= most:
                return Attempt(rung, method, solver, list(found), complete=False)
    except OutOfTime:
        return Attempt(rung, method, solver, list(found), complete=False)
    return Attempt(rung, method, solver, list(found), complete=True)


def confirm(first: Attempt, budget: Budget) -> str | None:
    """Searches the rung again by an independent engine, and names it if it reaches the same end."""
    rung, most = first.rung, len(first.layouts) + first.complete
    try:
        methods = rung.methods("sat" if first.method == "frontier" else "frontier", budget)
    except OutOfTime:
        return None
    if not methods:
        return None
    second = attempt(rung, methods[0], "sat", most, budget)
    for whole, other in (first, second), (second, first):
        if whole.complete and not set(other.layouts) <= set(whole.layouts):
            raise VerificationError(
                f"the engines disagree: {other.engine} finds a grid that {whole.engine} rules out. "
                "Use neither; this is a fault in crossgrid"
            )
    return second.engine if second.complete or 1 < len(second.layouts) == most else None
