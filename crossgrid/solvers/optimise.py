"""Optimising on CP-SAT, with an encoding's lazy cuts added between solves."""

import math
from collections import Counter
from collections.abc import Sequence

from ortools.sat.python import cp_model

from crossgrid.encodings.encoding import Encoding, Model
from crossgrid.encodings.formula import Sum
from crossgrid.resources import Deadline, Resources
from crossgrid.solvers.cpsat import Translation, Watcher, solve

PORTFOLIO = 8  # CP-SAT runs its full set of strategies from this many workers, even on fewer cores
WORK_ON_ONE_WORKER = 4.0  # in CP-SAT's deterministic time
FIRST_ROUND_SECONDS = 5.0


def satisfy(encoding: Encoding[object], resources: Resources) -> Model | None:
    """A solution, or None if there is none. Linear reasoning refutes bounds that SAT cannot."""
    translation = Translation(encoding)
    while True:
        watcher = Watcher(encoding)
        finished = solve(_portfolio(resources), translation, watcher, resources.deadline)
        if watcher.solutions:
            return watcher.solutions[0]
        if finished and not watcher.cuts:
            return None
        translation.add(watcher.cuts)


class Optimiser:
    """Maximises `sign` times the total of the tallies. `best` and `bound` hold good wherever `run` stops."""

    def __init__(self, encoding: Encoding[object], tallies: Sequence[Sum], sign: int, start: Model) -> None:
        self._encoding, self._tallies, self._sign = encoding, tallies, sign
        self._translation = Translation(encoding)
        self._objective = sign * self._total()
        self._translation.model.maximize(self._objective)
        self.best = start
        self.bound = sum(max(0, sign * (tally.most or 0)) for tally in tallies)

    def score(self, model: Model) -> int:
        return self._sign * sum(
            model[abs(term) - 1] == term for tally in self._tallies for term in tally.literals
        )

    @property
    def proved(self) -> bool:
        return self.score(self.best) >= self.bound

    def run(self, resources: Resources, seed: int) -> None:
        """Searches until the optimum is proved. Raises `OutOfTime` at the deadline."""
        # Core-guided search is repeatable and the quickest to a proof, but finds no grid on the way.
        work = WORK_ON_ONE_WORKER
        while work > 0 and not self.proved:
            solver = _core_guided(work, seed)
            finished = self._round(solver, resources.deadline)
            work = work - solver.deterministic_time if finished else 0
        # Rounds are short at first, so that the cuts come in before much is spent on disconnected grids.
        seconds = FIRST_ROUND_SECONDS
        while not self.proved:
            resources.progress(f"best {abs(self.score(self.best))}, bound {abs(self.bound)}", 0.0)
            resources.deadline.check()
            self._translation.hint(self.best)
            self._round(_portfolio(resources), resources.deadline.within(seconds))
            seconds *= 1.5

    def _round(self, solver: cp_model.CpSolver, deadline: Deadline) -> bool:
        self._translation.model.add_linear_constraint(self._objective, self.score(self.best), self.bound)
        watcher = Watcher(self._encoding)
        try:
            finished = solve(solver, self._translation, watcher, deadline)
        finally:
            self.best = max([self.best, *watcher.solutions], key=self.score)
        # The model without the missing cuts is a relaxation, so its bound holds. One that is not backed by a
        # model may be a placeholder.
        if watcher.solutions or watcher.cuts:
            self.bound = min(self.bound, math.floor(solver.best_objective_bound + 0.5))
        self._translation.add(watcher.cuts)
        return finished

    def _total(self) -> cp_model.LinearExpr:
        """An integer variable for each tally; symmetric lines share theirs."""
        model, parts = self._translation.model, []
        copies = Counter((tuple(sorted(tally.literals)), tally.most or 0) for tally in self._tallies)
        for literals, most in copies:
            parts.append(part := model.new_int_var(0, most, ""))
            model.add(part == self._translation.total(literals))
        return cp_model.LinearExpr.weighted_sum(parts, list(copies.values()))


def _core_guided(work: float, seed: int) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.optimize_with_core = True
    solver.parameters.linearization_level = 0
    solver.parameters.max_deterministic_time = work
    solver.parameters.random_seed = seed
    return solver


def _portfolio(resources: Resources) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = max(PORTFOLIO, resources.jobs)
    return solver
