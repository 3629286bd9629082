"""Counts by quadrants: sees that the job fits, runs the tasks that its log lacks, and adds them all up.

A term's tasks run on threads that share its tables, or on a cluster's workers.
"""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from random import Random
from typing import Any

from crossgrid.grids.quadrants.estimate import Cost, Meter, cost_of
from crossgrid.grids.quadrants.log import TaskLog, as_logged, open_log, written
from crossgrid.grids.quadrants.plan import Histogram, Plan, Result, Term, histogram, remainder, tasks, terms
from crossgrid.grids.quadrants.quadrant import Quadrant
from crossgrid.grids.quadrants.tables import Tables, build_tables
from crossgrid.grids.quadrants.walk import Walker
from crossgrid.model.errors import InputError, VerificationError, require_whole
from crossgrid.runtime.compiled import watching_compiler
from crossgrid.runtime.limits import amount, free_memory
from crossgrid.runtime.resources import Deadline, OutOfTime, Resources
from crossgrid.runtime.work_folder import stored_format
from crossgrid.runtime.workers import TASKS_PER_WORKER, Workers, open_workers

UNITS = {"years": 365 * 86_400, "days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}
WORTH_MENTIONING, HOPELESS = 20 * UNITS["seconds"], 100 * UNITS["years"]
SPARE_BYTES = 2 * 10**8  # the tables stop growing when so little memory is left
SECONDS_BETWEEN_LOOKS = 0.2
MOST_BUILDERS = 8  # more threads would only wait for the part of the build that one must do
WARM_UP = Plan(height=4, width=4, profile="american", min_length=1, connected=True, black_lines=True)

Check = Callable[[], None]  # raises when the work should stop

log = logging.getLogger(__name__)


def count_by_quadrants(plan: Plan, resources: Resources) -> Histogram:
    """Raises `OutOfTime` at the deadline, and `InputError` if the job cannot fit."""
    counts = remainder(plan)
    for result in task_results(as_logged(plan, resources.work_dir), resources):
        counts.update(result)
    return Histogram({key: grids for key, grids in counts.items() if grids})


def task_results(plan: Plan, resources: Resources, tables: Tables | None = None) -> list[Histogram]:
    """What each task adds to the count. For a plan of one term, the caller may have built the tables."""
    cost = resources.deadline.run(_cost_unless_hopeless, plan)
    if tables:
        cost = cost._replace(table_bytes=0)
    if not (resources.work_dir and stored_format(resources.work_dir)):
        _within_memory(cost, resources)  # before a folder is claimed; a finished one needs no room
    numbers = range(len(resources.deadline.run(tasks, plan)))
    with open_log(plan, resources.work_dir) as task_log:
        if task_log.results:
            log.info("the log has %d of the %d tasks", len(task_log.results), len(numbers))
        if waiting := [number for number in numbers if number not in task_log.results]:
            _run_tasks(plan, waiting, task_log, _within_memory(cost, resources), tables)
    results = [task_log.results[number] for number in numbers]
    if sum(result.balance for result in results):
        raise VerificationError(
            "the tasks' balances do not add up to 0, so there is no count. Count again, in a new folder if "
            "you named one: if this comes back, the fault is in crossgrid and not in the machine"
        )
    return [result.counts for result in results]


def traced_tables(plan: Plan, resources: Resources) -> Tables:
    """For a plan of one term. They are built here, even if a cluster is to run the tasks."""
    (term,) = terms(plan)
    cost = resources.deadline.run(_cost_unless_hopeless, plan)
    resources = _within_memory(cost, replace(resources, scheduler=None))
    with _workers(plan, resources, traced=True) as (workers, check):
        return _built(term.quadrant, check, partial(resources.progress, "tables", 0), workers, traced=True)


def run_one_task(plan: Plan, number: int, resources: Resources) -> tuple[Histogram, str]:
    """What a task adds, and its line in a log. A log in the work folder is only read, and must agree."""
    plan = as_logged(plan, resources.work_dir)
    resources = _within_memory(resources.deadline.run(_cost_unless_hopeless, plan), resources)
    if not (count := len(resources.deadline.run(tasks, plan))):
        raise InputError("this count has no tasks")
    require_whole("the task", number, 0, count - 1)
    task_log = TaskLog(plan, resources.work_dir)
    task_log.read()
    if task_log.file and number not in task_log.results:
        raise InputError(f"{task_log.file} has no line for task {number} of this job")
    with _workers(plan, resources) as (workers, check):
        ((_, result),) = _results(plan, [number], workers, check, partial(resources.progress, "tables", 0))
    if (logged := task_log.results.get(number, result)) != result:
        raise VerificationError(
            f"task {number} gives {written(result)}, but {task_log.file} has {written(logged)}"
        )
    return result.counts, task_log.line(number, result)


def _run_tasks(
    plan: Plan, waiting: list[int], task_log: TaskLog, resources: Resources, tables: Tables | None
) -> None:
    Random(0).shuffle(waiting)  # so that the tasks done are a fair sample of those to come
    with _workers(plan, resources, traced=tables is not None) as (workers, check):
        meter = Meter(plan, task_log.results, workers.count, resources.progress)
        if meter.seconds_left > WORTH_MENTIONING:
            _announce(cost_of(plan), meter.seconds_left, workers)
        for term in terms(plan):
            numbers = [number for number in waiting if tasks(plan)[number].term == term]
            building = partial(meter.building, term)
            for number, result in _results(plan, numbers, workers, check, building, tables):
                task_log.add(number, result)
                meter.finished(number)


def _announce(cost: Cost, seconds: float, workers: Workers) -> None:
    threads = "1 thread" if workers.count == 1 else f"{workers.count} threads"
    if workers.client:
        memory = f"{amount(cost.peak_bytes(1))} a worker"
    else:
        memory = amount(cost.peak_bytes(workers.count))
    log.info("this count needs about %s on %s, and %s", _duration(seconds), threads, memory)


def _duration(seconds: float) -> str:
    name = next((name for name, unit in UNITS.items() if seconds >= 2 * unit), "seconds")
    return f"{seconds / UNITS[name]:,.0f} {name}"


def _cost_unless_hopeless(plan: Plan) -> Cost:
    if (cost := cost_of(plan)).seconds(1) > HOPELESS:
        raise InputError("too large to count: by quadrants it would take centuries of processor time")
    return cost


def _within_memory(cost: Cost, resources: Resources) -> Resources:
    """With no more threads than there is room for. A cluster's workers watch their own memory."""
    if resources.scheduler:
        return resources
    if cost.bytes(1) > (room := free_memory()):
        raise InputError(
            f"too large to count here: by quadrants it needs about {amount(cost.peak_bytes(1))} of memory "
            f"and {_duration(cost.seconds(1))} of processor time, and {amount(room)} is free"
        )
    fitting = int((room - cost.table_bytes) / max(1, cost.walk_bytes))
    return replace(resources, jobs_asked=max(1, min(resources.jobs, fitting)))


@contextmanager
def _workers(plan: Plan, resources: Resources, traced: bool = False) -> Iterator[tuple[Workers, Check]]:
    stop, deadline = threading.Event(), resources.deadline

    def check() -> None:
        if stop.is_set() or deadline.passed:
            raise OutOfTime

    with ExitStack() as held:
        held.enter_context(watching_compiler(deadline, stop))
        workers = held.enter_context(open_workers(resources, threads=True))
        held.callback(stop.set)
        if workers.client:
            held.callback(_free_cluster, workers)
        else:
            deadline.run(_compile_kernels, bool(plan.tally), traced)
        yield workers, check


@cache
def _compile_kernels(tallied: bool, traced: bool) -> None:
    """Counts a tiny grid beforehand, since a worker's thread cannot be stopped while it compiles."""
    plan = replace(WARM_UP, by=("words",) if tallied else ())
    _Runner(plan, build_tables(terms(plan)[0].quadrant, _never_stop, map, traced), _never_stop)(0)


def _never_stop() -> None:
    pass


def _results(
    plan: Plan,
    numbers: list[int],
    workers: Workers,
    check: Check,
    building: Callable[[], None],
    tables: Tables | None = None,
) -> Iterator[tuple[int, Result]]:
    """What each of some tasks of one term adds to the count, as they finish."""
    if not numbers:
        return
    if workers.client:
        run: Callable[[int], Result] = partial(_run_on_cluster, plan)
    else:
        quadrant = tasks(plan)[numbers[0]].term.quadrant
        run = _Runner(plan, tables or _built(quadrant, check, building, workers), check)
    waiting, running = iter(numbers), dict[Future[Result], int]()
    while True:
        for number in islice(waiting, workers.count * TASKS_PER_WORKER - len(running)):
            running[workers.executor.submit(run, number)] = number
        if not running:
            return
        check()
        for future in wait(running, SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
            yield running.pop(future), future.result()


def _built(
    quadrant: Quadrant,
    check: Check,
    building: Callable[[], None],
    workers: Workers | None,
    traced: bool = False,
) -> Tables:
    """Some steps of a large build take seconds, so it has a thread of its own, and this one keeps watch."""
    outcome, abandoned = Future[Tables](), threading.Event()

    def go_on() -> None:
        if abandoned.is_set():
            raise OutOfTime

    def build() -> None:
        try:
            outcome.set_result(build_tables(quadrant, go_on, partial(_spread, workers, go_on), traced))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=build, daemon=True).start()
    try:
        while not wait([outcome], SECONDS_BETWEEN_LOOKS).done:
            check()
            if free_memory() < SPARE_BYTES:
                raise InputError("too large to count here: the quadrants' tables outgrew the memory")
            building()
        return outcome.result()
    finally:
        abandoned.set()


def _spread(
    workers: Workers | None, check: Check, work: Callable[[Any], Any], parts: Iterable[Any]
) -> Iterator[Any]:
    running: deque[Future[Any]] = deque()
    for part in parts:
        check()
        if not workers or workers.count == 1:
            yield work(part)
            continue
        running.append(workers.executor.submit(work, part))
        if len(running) > min(workers.count, MOST_BUILDERS):
            yield running.popleft().result()
    yield from (future.result() for future in running)


class _Runner:
    """One term's tables, and a walker on them for each thread."""

    def __init__(self, plan: Plan, tables: Tables, check: Check) -> None:
        self._plan, self._tasks, self._tables, self._check = plan, tasks(plan), tables, check
        self._own = threading.local()

    def __call__(self, number: int) -> Result:
        if not hasattr(self._own, "walker"):
            self._own.walker = Walker(self._tables, self._check)
        task = self._tasks[number]
        grids, balance = self._own.walker.count(task)
        return Result(histogram(self._plan, task.term, grids), balance)


_cluster_runners: dict[tuple[Plan, Term], _Runner] = {}
_cluster_lock = threading.Lock()


def _run_on_cluster(plan: Plan, number: int) -> Result:
    """Each worker builds the tables for itself, and keeps them until a task needs others."""
    with _cluster_lock:
        term = tasks(plan)[number].term
        if not (runner := _cluster_runners.get((plan, term))):
            _forget_tables()
            runner = _Runner(plan, _built(term.quadrant, _never_stop, _never_stop, None), _never_stop)
            _cluster_runners[plan, term] = runner
    return runner(number)


def _free_cluster(workers: Workers) -> None:
    with suppress(Exception):  # a cluster that is lost has nothing to free
        Deadline.after(1).run(workers.client.run, _forget_tables, on_error="ignore")


def _forget_tables() -> None:
    _cluster_runners.clear()
