"""Turns rules into terms, each a count by quadrants, and divides those into tasks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from crossgrid.grids.quadrants.lines import LineRule
from crossgrid.grids.quadrants.quadrant import LANES, Quadrant
from crossgrid.grids.quadrants.splits import Crossing, Split, Strip, union
from crossgrid.grids.quadrants.weights import Tally
from crossgrid.model.errors import InputError
from crossgrid.model.grid import BLOCK, WHITE, Shape
from crossgrid.model.rules import BRITISH_LEADS, Rules, pins, rules_in_force, word_limit

LINE_RULES = "all-black", "symmetry", "min-length", "connected", "black-line", "half-checked", "unchecked-run"
WEIGHTED_RULES = "pattern", "words", "blocks", "word-limit"
MEASURES = "words", "blocks"
PLACES = 16  # that `regions` has, for the columns, the seam's white runs and one to spare
SEAMS_PER_OPENING = 24  # at least, so that little of a task is spent on the rows of its openings
MOST_OPENINGS = 1 << 18

Opening = tuple[Crossing, ...]  # the first few crossings of the seam
Pattern = tuple[str, ...] | None
Histogram = Counter[tuple[int, ...]]  # by the values of `Plan.by`; with none, the one key is ()


class Bound(NamedTuple):
    measure: str
    least: int
    most: int | None

    def holds(self, value: int) -> bool:
        return self.least <= value and (self.most is None or value <= self.most)


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A job as the engine sees it. A `recount` gets the same number from other seams, tables and tasks."""

    height: int  # the longer side, as memory grows with the width
    width: int
    profile: str
    min_length: int
    connected: bool
    black_lines: bool
    recount: bool = False
    pattern: Pattern = None
    bounds: tuple[Bound, ...] = ()
    by: tuple[str, ...] = ()
    one_term: bool = False  # black lines are barred by the line rule, and not taken away afterwards
    format_1: bool = False  # of its log, whose tasks keep no balance and halve no seam

    @property
    def weighted(self) -> bool:
        return bool(self.pattern or self.bounds or self.by)

    @cached_property
    def tally(self) -> Tally:
        """Where both are measured, the words are the low digit of the tally and the blocks the high one."""
        limits = {bound.measure: bound.most for bound in self.bounds}
        words, blocks = (name in self.by or name in limits for name in MEASURES)
        if not blocks:
            return Tally(word=int(words), most=limits.get("words"))
        room = self.min_length + 1
        most_words = self.height * ((self.width + 1) // room) + self.width * ((self.height + 1) // room)
        block, most_blocks = most_words + 1 if words else 1, limits.get("blocks")
        return Tally(int(words), block, None if most_blocks is None else block * (most_blocks + 1) - 1)

    def key(self, tally: int) -> tuple[int, ...] | None:
        """Where the grids of this tally go in the histogram, or None if they are out of bounds."""
        blocks, words = divmod(tally, self.tally.block) if self.tally.block else (0, tally)
        values = {"words": words, "blocks": blocks}
        if all(bound.holds(values[bound.measure]) for bound in self.bounds):
            return tuple(values[name] for name in self.by)
        return None


class Term(NamedTuple):
    factor: int
    quadrant: Quadrant


class Task(NamedTuple):
    """The grids of one term whose seams start with one of the openings. `strip` holds for them all."""

    term: Term
    openings: tuple[Opening, ...]
    strip: Strip


class Result(NamedTuple):
    """What a task adds to the count, and its balance; see `Quadrant.balanced`."""

    counts: Histogram
    balance: int = 0


def obstacle(shape: Shape, rules: Rules, by: tuple[str, ...] = ()) -> str | None:
    """Why the engine cannot take the job, if it cannot."""
    if unknown := [name for name in by if name not in MEASURES]:
        return f"counting by quadrants does not implement a histogram by {unknown[0]}"
    if unknown := [name for name in rules_in_force(rules, shape) if name not in LINE_RULES + WEIGHTED_RULES]:
        noun = "rule" if len(unknown) == 1 else "rules"
        return f"counting by quadrants does not implement the {noun} {', '.join(unknown)}"
    if rules.symmetry != "half-turn":
        return f"counting by quadrants does not implement the symmetry {rules.symmetry}"
    shortest_run = 1 if rules.profile in BRITISH_LEADS else rules.min_length
    seam_runs = 0 if rules.allow_disconnected else (max(shape) // 2 + shortest_run) // (shortest_run + 1)
    if min(shape) // 2 + seam_runs >= PLACES:
        return f"counting by quadrants has room for {PLACES - 1} columns and white runs of the seam together"
    return None


def make_plan(shape: Shape, rules: Rules, by: tuple[str, ...] = ()) -> Plan:
    if reason := obstacle(shape, rules, by):
        raise InputError(reason)
    word_limits = [most for most in (rules.words.most, word_limit(rules, shape)) if most is not None]
    bounds = (
        Bound("words", rules.words.least, min(word_limits, default=None)),
        Bound("blocks", rules.blocks.least, rules.blocks.most),
    )
    return Plan(
        height=max(shape),
        width=min(shape),
        profile=rules.profile if rules.profile in BRITISH_LEADS else "american",
        min_length=rules.min_length,
        connected=not rules.allow_disconnected,
        black_lines=rules.allow_black_lines,
        pattern=_upright(tuple(rules.pattern)) if rules.pattern and pins(rules) else None,
        bounds=tuple(bound for bound in bounds if bound.least or bound.most is not None),
        by=by,
    )


def transposed(rows: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map("".join, zip(*rows, strict=True)))


def _upright(rows: tuple[str, ...]) -> tuple[str, ...]:
    return transposed(rows) if len(rows) < len(rows[0]) else rows


@lru_cache(maxsize=4)
def terms(plan: Plan) -> list[Term]:
    """The largest comes first. A 1x1 grid has no quadrant, and is left to `remainder`."""
    needs_white = not plan.black_lines and not _subtracts_borders(plan)
    rule = LineRule(plan.min_length, BRITISH_LEADS.get(plan.profile), needs_white)
    return [
        Term(factor, Quadrant(*shape, rule, plan.connected, plan.recount, pattern, plan.tally, plan.format_1))
        for (shape, pattern), factor in _factors(plan).items()
        if shape != (1, 1)
    ]


def histogram(plan: Plan, term: Term, grids: Mapping[int, int]) -> Histogram:
    """What some of a term's grids, given by their tallies, add to the count."""
    area = term.quadrant.grid_height * term.quadrant.grid_width
    return _within_border(plan, area, {tally: term.factor * number for tally, number in grids.items()})


def remainder(plan: Plan) -> Histogram:
    """What the terms leave out, or count wrongly: the lone white cell, and the grid with no white cell."""
    added = Histogram()
    for (shape, pattern), factor in _factors(plan).items():
        if shape == (1, 1) and plan.min_length == 1 and pattern != (BLOCK,):
            added.update(_within_border(plan, 1, {2 * plan.tally.word: factor}))
    counted_all_black = plan.black_lines and not plan.connected and plan.height > 1
    if counted_all_black and WHITE not in "".join(plan.pattern or ()):
        added.update(_within_border(plan, 0, {0: -1}))
    return added


def _within_border(plan: Plan, area: int, grids: Mapping[int, int]) -> Histogram:
    """For grids that cover this area, once black lines have brought them up to the plan's size."""
    border, added = plan.tally.block * (plan.height * plan.width - area), Histogram()
    for tally, number in grids.items():
        if number and (key := plan.key(tally + border)) is not None:
            added[key] += number
    return added


def _subtracts_borders(plan: Plan) -> bool:
    """Only the outer lines of a connected grid can be black, and opposite ones are black together. Taking
    those grids away again costs less than remembering which lines have had a white cell."""
    return plan.connected and not plan.black_lines and not plan.one_term


def _factors(plan: Plan) -> dict[tuple[Shape, Pattern], int]:
    """By inclusion and exclusion, for what lies inside each choice of black outer lines."""
    factors: dict[tuple[Shape, Pattern], int] = defaultdict(int)
    for rows, columns in product((0, 1) if _subtracts_borders(plan) else (0,), repeat=2):
        short, long = sorted((plan.height - 2 * rows, plan.width - 2 * columns))
        if short <= 0:
            continue
        whole = plan.pattern or ()
        inside = tuple(row[columns : plan.width - columns] for row in whole[rows : plan.height - rows])
        kept = "".join(inside)
        if kept.count(WHITE) == "".join(whole).count(WHITE):
            pattern = _upright(inside) if WHITE in kept or BLOCK in kept else None
            factors[(long, short), pattern] += (-1) ** (rows + columns)
    return factors


@lru_cache(maxsize=4)
def tasks(plan: Plan) -> list[Task]:
    """A log names a task by its index here, so a change to this division needs a new format."""
    return [task for term in terms(plan) for task in _tasks_of(term)]


def _tasks_of(term: Term) -> Iterator[Task]:
    """Openings share a task if the same crossings can follow them, and by choice if their windows agree."""
    alike = defaultdict(list)
    for opening, strip in _openings(term.quadrant.seam):
        alike[strip.state, strip.colouring, strip.symmetric].append((opening, strip))
    for openings in alike.values():
        openings.sort(key=lambda each: _windows_from_seam(each[1]))
        for start in range(0, len(openings), LANES):
            batch, strips = zip(*openings[start : start + LANES], strict=True)
            yield Task(term, batch, union(strips))


def _windows_from_seam(strip: Strip) -> list[list[list[int]]]:
    return [[sorted(states) for states in reversed(window)] for window in (strip.left, strip.right)]


def _openings(seam: Split) -> list[tuple[Opening, Strip]]:
    most = min(MOST_OPENINGS, seam.ways / SEAMS_PER_OPENING)
    openings: list[tuple[Opening, Strip]] = [((), seam.start)]
    for level in seam.levels[1:-1]:
        if level.total() > most:
            break
        openings = [
            ((*opening, crossing), after)
            for opening, strip in openings
            for crossing, after in seam.crossings(strip).items()
        ]
    return openings
