"""A progress bar on the terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from crossgrid.resources import Progress

if TYPE_CHECKING:
    import rich.progress

QUIET_SECONDS = 1.0


@contextmanager
def progress_bar(*, streaming: bool = False) -> Iterator[Progress | None]:
    """A `progress` callback, or None off a terminal, or where `streaming` results would mix with the bar."""
    if not sys.stderr.isatty() or (streaming and sys.stdout.isatty()):
        yield None
        return
    started = time.monotonic()
    bar: rich.progress.Progress | None = None

    def update(task: str, done: float) -> None:
        nonlocal bar
        if bar:
            bar.update(bar.task_ids[0], description=task, completed=done)
        elif time.monotonic() - started > QUIET_SECONDS:
            bar = _new_bar()
            bar.add_task(task, total=1)
            bar.start()

    try:
        yield update
    finally:
        if bar:
            bar.stop()


def _new_bar() -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=300,
    )
