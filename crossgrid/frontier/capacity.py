"""Estimates how much a sweep will store, by sweeping narrower grids and extending their growth."""

from dataclasses import replace

from crossgrid.frontier.levels import first_shard
from crossgrid.frontier.plan import Plan
from crossgrid.frontier.tasks import Task, run_task
from crossgrid.resources import Deadline
from crossgrid.rules import Bounds

TRIAL_ROWS = 130  # a trial of this many rows takes a moment
TRIAL_LEVELS = 24
SAFE_ROWS = 800  # without tallies, a sweep with no more rows than this is small


def level_sizes(plan: Plan, deadline: Deadline) -> list[float]:
    """Roughly the bytes of each stored level, or nothing where the job is plainly small."""
    tallies = bool(plan.by or plan.words or plan.blocks)
    widest = max(len(plan.rows(level)) for level in range(plan.levels))
    if plan.levels == 1 or widest <= (TRIAL_ROWS if tallies or plan.min_length > 3 else SAFE_ROWS):
        return []
    stride = 4 if plan.palindromes else 2
    width = plan.width % 2 + 2 * stride
    while _row_count(plan, width + 2) <= TRIAL_ROWS:
        width += 2
    narrow, wide = (_measure(_unpinned(plan, trial), deadline) for trial in (width - stride, width))
    growth = (max(wide) / max(narrow)) ** ((plan.width - width) / stride)
    # Levels settle to one size, so those of a tall grid that were not tried are like the middle one tried.
    middle = len(wide) // 2
    sizes = wide[:middle] + [wide[middle]] * (plan.levels - 1 - len(wide)) + wide[middle:]
    free = _row_count(plan, width) * (_row_count(plan, width) / _row_count(plan, width - 2)) ** (
        (plan.width - width) / 2
    )
    return [size * growth * _share_left(plan, level, free) for level, size in enumerate(sizes)]


def _unpinned(plan: Plan, width: int) -> Plan:
    """The job on a narrower and not too tall grid, with its bounds in proportion."""
    levels = min(plan.levels, TRIAL_LEVELS)
    height = plan.height - (plan.levels - levels) * (1 if plan.fold == "none" else 2)
    scale = width * height / (plan.width * plan.height)
    words, blocks = (_scaled(bounds, scale) for bounds in (plan.words, plan.blocks))
    return replace(plan, height=height, width=width, pins=((0, 0),) * levels, words=words, blocks=blocks)


def _scaled(bounds: Bounds, scale: float) -> Bounds:
    return Bounds(round(bounds.least * scale), bounds.most and round(bounds.most * scale))


def _row_count(plan: Plan, width: int) -> int:
    return max(1, len(replace(plan, width=width, pins=((0, 0),), blocks=Bounds()).rows(0)))


def _measure(plan: Plan, deadline: Deadline) -> list[int]:
    sizes, shard = [], first_shard(plan)
    for level in range(plan.levels - 1):
        deadline.check()
        shard = run_task(Task(plan, level, 0, 1), [shard])
        sizes.append(shard.nbytes)
    return sizes


def _share_left(plan: Plan, level: int, free_rows: float) -> float:
    """What pins leave of a level. An item depends on its row and on those above and below."""
    share = 1.0
    for near in range(max(0, level - 1), level + 2):
        if plan.pins[near] != (0, 0):
            share *= min(1, len(plan.rows(near)) / free_rows)
    return share
