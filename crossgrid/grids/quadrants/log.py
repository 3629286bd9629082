"""The log of finished tasks in a work folder.

`job.json` names the format, the plan and its division into tasks. `tasks.log` has a line for each finished
task: its number, what it adds to the count, and a checksum of those and of the job. No line is removed.

What a task adds may be a histogram, which is written as `78:1234 80:567`, or `78,36:12` if it is by two
measures. Its balance follows, as `balance:-89`, unless that is 0. Format 1 had neither, nor weights in the
plan; its logs are resumed as they were begun.
"""

import hashlib
import json
import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from crossgrid.grids.quadrants.plan import Histogram, Plan, Result, tasks
from crossgrid.model.errors import InputError, VerificationError
from crossgrid.runtime.files import WriteError
from crossgrid.runtime.work_folder import stored_format, work_folder

FORMAT_1, FORMAT = "crossgrid quadrants 1", "crossgrid quadrants 2"
FORMAT_1_FIELDS = "height", "width", "profile", "min_length", "connected", "black_lines", "recount"
LOG_FILE = "tasks.log"
ENTRY = re.compile(r"(?:(\d{1,9}(?:,\d{1,9})?):)?(-?\d{1,999})")
LINE = re.compile(r"(\d{1,9}) (.+?)(?: balance:(-?\d{1,999}))? [0-9a-f]{16}")

log = logging.getLogger(__name__)


class TaskLog:
    """The tasks' results, in a file too if there is a folder."""

    def __init__(self, plan: Plan, folder: Path | None) -> None:
        fields = asdict(plan)
        self.format = FORMAT_1 if fields.pop("format_1") else FORMAT
        if self.format == FORMAT_1:
            fields = {name: fields[name] for name in FORMAT_1_FIELDS}
        self.job = fields | {"tasks": len(tasks(plan)), "division": _division(plan)}
        self.file = folder and folder / LOG_FILE
        self.results: dict[int, Result] = {}
        self._torn = False

    def line(self, number: int, result: Result) -> str:
        added = written(result)
        signed = [self.format, self.job, number, result.counts.total() if self.format == FORMAT_1 else added]
        return f"{number} {added} {hashlib.sha256(json.dumps(signed).encode()).hexdigest()[:16]}"

    def read(self) -> None:
        if not self.file or not self.file.exists():
            return
        try:
            text = self.file.read_text("utf-8-sig", "replace")
        except OSError as error:
            raise InputError(f"cannot read {self.file}: {error.strerror}") from None
        self._torn = bool(text) and not text.endswith("\n")
        if bad := sum(not self._take(line.strip()) for line in text.splitlines() if line.strip()):
            lines = "line" if bad == 1 else "lines"
            log.warning("%s: ignoring %d damaged or foreign %s", self.file, bad, lines)

    def _take(self, line: str) -> bool:
        """A line is whole if writing what it says gives the same line."""
        if not (parts := LINE.fullmatch(line)):
            return False
        number, result = int(parts[1]), Result(Histogram(), int(parts[3] or 0))
        for key, grids in ENTRY.findall(parts[2]):
            result.counts[tuple(map(int, key.split(","))) if key else ()] = int(grids)
        if self.format == FORMAT_1 and (result.balance or any(result.counts)):  # its checksum misses those
            return False
        if line != self.line(number, result):
            return False
        if self.results.setdefault(number, result) != result:
            raise VerificationError(f"{self.file} has two results for task {number}: delete both lines")
        return True

    def add(self, number: int, result: Result) -> None:
        self.results[number] = result
        if not self.file:
            return
        try:
            with self.file.open("ab") as file:
                end_of_torn_line = b"\n" if self._torn else b""
                file.write(end_of_torn_line + self.line(number, result).encode() + b"\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise WriteError(f"cannot write {self.file}: {error.strerror}. Run again to resume") from None
        self._torn = False


def written(result: Result) -> str:
    entries = [
        f"{','.join(map(str, key))}:{grids}" if key else str(grids)
        for key, grids in sorted(result.counts.items())
        if grids
    ]
    added = " ".join(entries) or "0"
    return f"{added} balance:{result.balance}" if result.balance else added


def as_logged(plan: Plan, folder: Path | None) -> Plan:
    """The plan that goes on with the folder's log."""
    if folder and stored_format(folder) == FORMAT_1 and not plan.weighted:
        return replace(plan, format_1=True)
    return plan


@contextmanager
def open_log(plan: Plan, folder: Path | None) -> Iterator[TaskLog]:
    task_log = TaskLog(plan, folder)
    if not folder:
        yield task_log
        return
    with work_folder(folder, task_log.format, task_log.job):
        task_log.read()
        yield task_log


def _division(plan: Plan) -> str:
    """A digest of what each task counts, so that no log is ever read against other tasks than its own."""
    digest = hashlib.sha256()
    for (factor, quadrant), openings, _ in tasks(plan):
        crossings = [
            [(kind, *map(sorted, sides), doubled, *sorted(twice)) for kind, sides, doubled, twice in each]
            for each in openings
        ]
        halved = [] if quadrant.seam.halved_line is None else [quadrant.seam.halved_line]
        task = [factor, quadrant.grid_height, quadrant.grid_width, crossings, *halved]
        digest.update(json.dumps(task).encode())
    return digest.hexdigest()[:16]
