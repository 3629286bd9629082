"""Many lists at once, a process for each core."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import ExitStack
from time import monotonic

from crossgrid.answers import AnswerList
from crossgrid.errors import CrossgridError
from crossgrid.regrid.verdict import Rebuilt
from crossgrid.resources import Resources
from crossgrid.workers import Workers, open_workers, result_by

SECONDS_BEFORE_WORKERS = 0.3  # a smaller batch is over before they would have started
TASKS_PER_WORKER = 4

Rebuild = Callable[[AnswerList], Rebuilt]
Outcome = Rebuilt | CrossgridError


def rebuild_each(
    lists: Iterable[AnswerList | CrossgridError], rebuild: Rebuild, resources: Resources
) -> Generator[Outcome, None, None]:
    """A result for each list, in order. An error takes the place of its list and stops nothing."""
    started = monotonic()
    running: deque[Future[Outcome]] = deque()
    workers: Workers | None = None
    with ExitStack() as cleanup:
        for index, listed in enumerate(lists):
            if (
                not workers
                and index
                and resources.jobs > 1
                and monotonic() - started > SECONDS_BEFORE_WORKERS
            ):
                workers = cleanup.enter_context(open_workers(resources))
            if not workers:
                yield _outcome(rebuild, listed)
                continue
            running.append(workers.executor.submit(_outcome, rebuild, listed))
            if len(running) >= workers.count * TASKS_PER_WORKER:
                yield result_by(running.popleft(), resources.deadline)
        for future in running:
            yield result_by(future, resources.deadline)


def _outcome(rebuild: Rebuild, listed: AnswerList | CrossgridError) -> Outcome:
    if isinstance(listed, CrossgridError):
        return listed
    try:
        return rebuild(listed)
    except CrossgridError as error:
        return error
