"""Logs, clusters and estimates. A fault may cost time, but never gives a wrong count."""

import errno
import os
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from commands import run

from crossgrid import (
    AtLeast,
    Bounds,
    CrossgridError,
    Exact,
    InputError,
    Rules,
    VerificationError,
    count_grids,
    rerun_task,
)
from crossgrid.grids.quadrants.log import TaskLog
from crossgrid.grids.quadrants.plan import Result, make_plan

STORED = Path(__file__).parent / "stored-1"
STORED_2 = STORED.with_name("stored-2")
THIRTEEN = Exact(40575832476)
PINNED = Rules(words=Bounds(most=44), pattern=["???#???????", *["???????????"] * 10])
KILLED_MIDWAY = """
import os, sys, crossgrid
def kill(doing, done):
    if doing.startswith("task 5 "):
        os.kill(os.getpid(), 9)
crossgrid.count_grids(13, engine="quadrants", work_dir=sys.argv[1], progress=kill)
"""

by_quadrants = partial(count_grids, engine="quadrants")


@pytest.fixture
def folder(tmp_path):
    """A finished count of 13x13."""
    return shutil.copytree(STORED / "13", tmp_path / "work")


def lines(folder):
    return (folder / "tasks.log").read_text().splitlines()


def resumed(size, folder, *rules):
    """The count, and how many tasks it ran."""
    shown = []
    count = count_grids(size, *rules, work_dir=folder, progress=lambda doing, done: shown.append(doing))
    return count, sum(doing.startswith("task") for doing in shown)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "size", "rules", "total"),
    [
        ("stored-1/13", 13, Rules(), 40575832476),
        ("stored-1/12", 12, Rules(), 654057540),
        ("stored-1/9-british-strict", 9, Rules("british-strict"), 68956),
        ("stored-2/12", 12, Rules(), 654057540),
    ],
)
def test_a_stored_log_is_resumed(name, size, rules, total, tmp_path):
    """Never regenerate these. Half of each log is taken as it is; the rest must come out the same."""
    folder = shutil.copytree(STORED.parent / name, tmp_path / "work")
    whole = lines(folder)
    (folder / "tasks.log").write_text("".join(f"{line}\n" for line in whole[::2]))
    assert resumed(size, folder, rules) == (Exact(total), len(whole[1::2]))
    assert sorted(lines(folder)) == sorted(whole)
    assert sum(int(line.split()[1]) for line in whole) == total


@pytest.mark.slow
def test_a_stored_log_with_weights_is_resumed_and_its_tasks_run_alone(tmp_path):
    """Never regenerate `stored-2`."""
    folder = shutil.copytree(STORED_2 / "11", tmp_path / "work")
    whole = lines(folder)
    (folder / "tasks.log").write_text("".join(f"{line}\n" for line in whole[::2]))
    counted = count_grids(11, PINNED, by="words", work_dir=folder)
    assert counted == count_grids(11, PINNED, by="words", engine="frontier")
    assert sorted(lines(folder)) == sorted(whole)
    longest = max(whole, key=len)
    task = rerun_task(11, PINNED, by="words", task=int(longest.split()[0]), work_dir=folder)
    assert (task.line, sum(task.by.values())) == (longest, task.adds)
    with pytest.raises(InputError, match="job"):
        count_grids(11, PINNED, by="blocks", work_dir=folder)


@pytest.mark.slow
def test_a_killed_run_resumes(tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED_MIDWAY, tmp_path], check=False).returncode != 0
    assert len(lines(tmp_path)) == 5
    assert resumed(13, tmp_path) == (THIRTEEN, len(lines(STORED / "13")) - 5)
    assert resumed(13, tmp_path) == (THIRTEEN, 0)


@pytest.mark.parametrize(
    ("damage", "lost"),
    [
        (lambda text: text[:-9], 1),
        (lambda text: text.replace(b" ", b" 1", 1), 1),
        (lambda text: b"1" + text, 1),
        (lambda text: re.sub(rb"^\d+ \d+", rb"\g<0> balance:1", text), 1),
        (lambda text: text.replace(b"\n", b"", 1), 2),
        (lambda text: b"\xff\0" * 9 + text[18:], 1),
        (lambda text: text + (STORED / "12/tasks.log").read_bytes(), 0),
    ],
)
def test_a_damaged_or_foreign_line_is_ignored_and_its_task_redone(folder, damage, lost, caplog):
    log = folder / "tasks.log"
    log.write_bytes(damage(log.read_bytes().replace(b"\r", b"")))
    assert resumed(13, folder) == (THIRTEEN, lost)
    assert "damaged or foreign" in caplog.text
    assert resumed(13, folder) == (THIRTEEN, 0)


def test_a_log_that_was_saved_again_or_joined_to_a_copy_is_whole(folder):
    twice = sorted(lines(folder) * 2)
    (folder / "tasks.log").write_text("\r\n".join(twice), encoding="utf-8-sig", newline="")
    assert resumed(13, folder) == (THIRTEEN, 0)


def test_a_folder_of_another_job_or_format_is_refused(folder):
    for size, rules in (12, Rules()), (13, Rules(allow_black_lines=True)), (13, Rules(min_length=4)):
        with pytest.raises(InputError, match="another job"):
            by_quadrants(size, rules, work_dir=folder)
    with pytest.raises(InputError, match="format"):
        count_grids(13, engine="frontier", work_dir=folder)


def test_a_full_disk_is_named_and_the_run_resumes(tmp_path, monkeypatch):
    writes = iter(range(3))

    def fill_up(descriptor):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_up)
        with pytest.raises(CrossgridError, match=r"tasks\.log.*No space left"):
            by_quadrants(13, work_dir=tmp_path)
    assert by_quadrants(13, work_dir=tmp_path) == THIRTEEN


def test_a_task_run_alone_gives_its_line(folder):
    assert run("count", 12, "--rerun-task", 0) == (0, f"{min(lines(STORED_2 / '12'))}\n", "")
    first = min(lines(folder))
    ran = run("count", 13, "--rerun-task", 0, "--work-dir", folder, "--json")
    assert ran.records == [{"task": 0, "adds": first.split()[1], "line": first}]
    assert "agrees" in ran.err


def test_a_wrong_result_with_a_good_checksum_is_caught_by_a_rerun_and_by_verifying(folder):
    first, *others = sorted(lines(folder))
    plan = replace(make_plan((13, 13), Rules()), format_1=True)
    forged = TaskLog(plan, None).line(0, Result(Counter({(): int(first.split()[1]) + 2})))
    (folder / "tasks.log").write_text("\n".join([forged, *others]))
    with pytest.raises(VerificationError, match="task 0 gives"):
        rerun_task(13, task=0, work_dir=folder)
    with pytest.raises(VerificationError, match="disagree"):
        count_grids(13, work_dir=folder, verify=True)
    (folder / "tasks.log").write_text("\n".join([forged, first, *others]))
    with pytest.raises(VerificationError, match="two results"):
        count_grids(13, work_dir=folder)


def test_a_log_whose_balances_do_not_add_up_gives_no_count(tmp_path):
    folder = shutil.copytree(STORED_2 / "12", tmp_path / "work")
    task_log = TaskLog(make_plan((12, 12), Rules()), folder)
    task_log.read()
    task_log.results[0] = task_log.results[0]._replace(balance=task_log.results[0].balance + 1)
    (folder / "tasks.log").write_text("\n".join(task_log.line(*task) for task in task_log.results.items()))
    ran = run("count", 12, "--work-dir", folder)
    assert (ran.status, ran.out) == (4, "")
    assert "balances do not add up" in ran.err
    assert run("count", 12, "--work-dir", folder, "--rerun-task", 0).status == 4


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("13 --rerun-task 999", "from 0 to"),
        ("1 --rerun-task 0", "no tasks"),
        ("13 --rerun-task 0 --no-cheaters", "does not implement"),
        ("12 --rerun-task 0 --work-dir FOLDER", "no line for task 0 of this job"),
        ("13 --rerun-task 0 --work-dir FOLDER/missing", "no line for task 0"),
    ],
)
def test_a_task_that_cannot_be_rerun_is_refused(words, cause, folder):
    ran = run("count", *(word.replace("FOLDER", str(folder)) for word in words.split()))
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err


def test_a_job_that_will_not_fit_is_refused_before_it_starts(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**9))
    ran = run("count", 23, "--work-dir", tmp_path / "work")
    assert (ran.status, ran.out, (tmp_path / "work").exists()) == (2, "", False)
    assert "GB of memory" in ran.err


def test_tables_that_outgrow_the_memory_stop_the_run(monkeypatch):
    def use_up_memory(doing, done):
        monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**6))

    with pytest.raises(InputError, match="outgrew the memory"):
        by_quadrants(19, jobs=1, progress=use_up_memory)


def test_a_timeout_stops_the_tables_and_gives_no_count():
    assert by_quadrants(21, timeout=0.5) == AtLeast(0, "timeout")


def test_progress_rises_to_the_whole():
    shares = []
    by_quadrants(13, progress=lambda doing, done: shares.append(done))
    assert shares == sorted(shares)
    assert shares[0] >= 0
    assert shares[-1] == 1


@pytest.mark.dask
def test_a_cluster_survives_a_lost_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    by_quadrants(5)  # compiles once, for the workers too
    weighted = by_quadrants(11, PINNED, by="words")
    with distributed.LocalCluster(
        host="127.0.0.1", dashboard_address=None, n_workers=2, threads_per_worker=1, silence_logs=50
    ) as cluster:
        victims = [cluster.workers[0].pid]

        def kill(doing, done):
            if victims:
                os.kill(victims.pop(), signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL)

        address = cluster.scheduler_address
        assert by_quadrants(13, scheduler=address, work_dir=tmp_path, progress=kill) == THIRTEEN
        assert by_quadrants(11, PINNED, by="words", scheduler=address) == weighted
    assert not victims
    added = [sorted(line.split()[:2] for line in lines(each)) for each in (tmp_path, STORED / "13")]
    assert added[0] == added[1]
    by_quadrants(13, work_dir=tmp_path / "alone")
    assert sorted(lines(tmp_path)) == sorted(lines(tmp_path / "alone"))
