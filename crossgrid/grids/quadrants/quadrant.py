"""The top quadrants of a grid of one shape: their lines and pins, and the two splits that bound them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

from crossgrid.grids.quadrants.lines import BLOCKED, KINDS, Automaton, LineRule, automaton
from crossgrid.grids.quadrants.splits import Kinds, Split
from crossgrid.grids.quadrants.weights import Tally
from crossgrid.model.grid import BLOCK, WHITE
from crossgrid.model.rules import UNDECIDED

SIDES = LEFT, RIGHT = 0, 1
LANES = 8  # the numbers in one vector
LONGEST_WIDE_SPLIT = 8  # under British rules; a longer one has too many strips to list quickly
ANY_KIND = frozenset(KINDS)
KINDS_BY_PIN = {UNDECIDED: ANY_KIND, BLOCK: frozenset([BLOCKED]), WHITE: ANY_KIND - {BLOCKED}}

_shared_split = lru_cache(maxsize=16)(Split)  # a square's seam and fold are the same


@dataclass(frozen=True)
class Quadrant:
    """The middle row and column, if the grid has them, belong to the splits.

    Each split can be mirrored or plain. A `recount` takes the dearer kind, so that its sums differ. The rest
    of the fields are as in `Plan`.
    """

    grid_height: int
    grid_width: int
    rule: LineRule
    connected: bool
    recount: bool
    pattern: tuple[str, ...] | None  # of the whole grid
    tally: Tally
    format_1: bool

    @property
    def height(self) -> int:
        return self.grid_height // 2

    @property
    def width(self) -> int:
        return self.grid_width // 2

    @cached_property
    def rows(self) -> Automaton:
        return automaton(self.rule, self.grid_width)

    @cached_property
    def columns(self) -> Automaton:
        return automaton(self.rule, self.grid_height)

    def allowed(self, side: int, row: int, column: int) -> Kinds:
        """The kinds that the pins leave to a cell and its image. Each side counts columns from its edge."""
        if not self.pattern:
            return ANY_KIND
        if side == RIGHT:
            column = self.grid_width - 1 - column
        return KINDS_BY_PIN[self.pattern[row][column]] & KINDS_BY_PIN[self.pattern[-1 - row][-1 - column]]

    @cached_property
    def lopsided(self) -> bool:
        """Whether the two sides have different pins. Then no grid can stand for its mirror image."""
        cells = product(range(self.height), range(self.width))
        return any(self.allowed(LEFT, *cell) != self.allowed(RIGHT, *cell) for cell in cells)

    @property
    def balanced(self) -> bool:
        """Whether a task keeps a *balance*: its grids whose seam starts white, less those whose fold does.

        Transposing a square swaps the two, so the balances add up to 0 unless something has gone wrong.
        """
        plain = not (self.pattern or self.tally or self.format_1)
        return plain and self.grid_height == self.grid_width and self.width > 1

    @cached_property
    def coefficients(self) -> int:
        """Those that a count needs. With the block that ends it, a word takes one more than its length."""
        room = self.rule.min_length + 1
        words = self.height * ((self.width + 1) // room) + self.width * ((self.height + 1) // room)
        most = self.tally.word * words + self.tally.block * self.height * self.width
        return 1 + (most if self.tally.most is None else min(most, self.tally.most // 2))

    @property
    def vectors(self) -> int:
        """Those that a count takes up."""
        return -(-self.coefficients // LANES)

    @cached_property
    def seam(self) -> Split:
        """Between the two top quadrants. Mirroring parts some crossings, so it does not always save."""
        cells = [(row, self.width) for row in range(self.height + 1)]
        plain = self._split(self.columns, self.rows, cells, mirrored=False)
        if self.lopsided:
            return plain
        if self.rows.has_middle or self.format_1:
            mirrored = self._split(self.columns, self.rows, cells, mirrored=True)
        else:
            mirrored = self._split(self.columns, self.rows, cells, mirrored=False, halved=True)
        return mirrored if (mirrored.ways < plain.ways) != self.recount else plain

    @cached_property
    def fold(self) -> Split:
        """Between a top quadrant and the image of the other.

        The tables hold both halves of each way over it. Both quadrants work through them all if it is
        mirrored, and each through half if not; the factors below add the two costs.
        """
        cells = [(self.height, column) for column in range(self.width + 1)]
        plain = self._split(self.rows, self.columns, cells, mirrored=False)
        if self.lopsided:
            return plain
        mirrored = self._split(self.rows, self.columns, cells, mirrored=True)
        # Between two lines of cells, mirroring parts about as many crossings as it saves.
        saves = self.columns.has_middle and 4 * mirrored.ways < 3 * plain.ways
        return mirrored if saves != self.recount or self.height < 2 else plain

    def side_at_start(self, side: int) -> int:
        """The two sides share their states for as long as they can, under the name of the left."""
        return side if self.lopsided else LEFT

    def side_taken(self, row: int, side: int) -> int:
        """As a row ends. Sides that share states part just before the last row, or over a mirrored fold."""
        parts_here = row + 2 == self.height and not self.lopsided and not self.fold.start.symmetric
        return side if parts_here else LEFT

    def _split(
        self,
        along: Automaton,
        across: Automaton,
        cells: list[tuple[int, int]],
        mirrored: bool,
        halved: bool = False,
    ) -> Split:
        """The cells are those of the split and then the centre, if the grid has such cells."""
        allowed = [ANY_KIND] * len(cells)
        if across.has_middle:
            for index, cell in enumerate(cells if along.has_middle else cells[:-1]):
                allowed[index] = self.allowed(LEFT, *cell)
        # An American run reaches no further than the minimum length, so a wider window tells no more.
        british_window = 2 if along.half <= LONGEST_WIDE_SPLIT else 1
        window = british_window if self.rule.lead else self.rule.min_length
        # The first lines are held in by the grid's edge, so halving one of them would save less.
        halved_line = min(window, along.half - 1) if halved else None
        by_colours = self.balanced and not across.has_middle
        return _shared_split(
            along, across, tuple(allowed), window, self.connected, mirrored, by_colours, halved_line
        )
