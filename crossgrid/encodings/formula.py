"""Building a formula: fresh variables, definitions and bounded sums.

Every auxiliary variable made here is a function of the earlier ones, so it never changes a model count.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Clause = list[int]

# Constants that `Formula` folds away, so that a rule need not treat the grid's edge as a special case.
TRUE = 1 << 62
FALSE = -TRUE


@dataclass(frozen=True)
class Sum:
    """From `least` to `most` of the literals are true, repeats counted, whenever all of `when` are."""

    literals: Sequence[int]
    least: int = 0
    most: int | None = None
    when: Sequence[int] = ()


class Formula:
    """Sums are kept whole, since CP-SAT does better with them than with their clauses."""

    def __init__(self, variables: int = 0) -> None:
        self.variables = variables
        self.clauses: list[Clause] = []
        self.sums: list[Sum] = []
        self._conjunctions: dict[frozenset[int], int] = {}

    def fresh(self) -> int:
        self.variables += 1
        return self.variables

    def add(self, clauses: Iterable[Iterable[int]]) -> None:
        """Adds the clauses, less constants, tautologies and the repeats that symmetry makes."""
        for clause in dict.fromkeys(frozenset(clause) - {FALSE} for clause in clauses):
            if TRUE not in clause and not any(-literal in clause for literal in clause):
                self.clauses.append(sorted(clause, key=abs))

    def bound(self, literals: Sequence[int], least: int = 0, most: int | None = None) -> None:
        """From `least` to `most` of the literals are true."""
        settled = literals.count(TRUE)
        if most is not None and most < settled:
            self.clauses.append([])
        else:
            open_literals = [literal for literal in literals if abs(literal) != TRUE]
            self.sums.append(
                Sum(open_literals, max(0, least - settled), None if most is None else most - settled)
            )

    def all_of(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly when all of these are."""
        key = frozenset(literals) - {TRUE}
        if FALSE in key or any(-literal in key for literal in key):
            return FALSE
        if len(key) <= 1:
            return min(key, default=TRUE)
        if key not in self._conjunctions:
            self._conjunctions[key] = both = self.fresh()
            self.clauses += [[-both, literal] for literal in sorted(key)]
            self.clauses.append([both, *(-literal for literal in sorted(key))])
        return self._conjunctions[key]

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(-literal for literal in literals)

    def spell_out(self, bounded: Sum) -> None:
        """Adds the sum as clauses: a totalizer (Bailleux and Boufkhad, 2003) cut off above the bounds."""
        unless = [-literal for literal in bounded.when]
        if bounded.least > len(bounded.literals):
            self.clauses.append(unless)
            return
        most = bounded.most if bounded.most is not None and bounded.most < len(bounded.literals) else None
        height = bounded.least if most is None else max(bounded.least, most + 1)
        if height == 0:
            return
        # Symmetry repeats literals; counting each once with its weight halves the tree or better.
        at_least = self._totals(list(Counter(bounded.literals).items()), height)
        if bounded.least:
            self.clauses.append(
                [*unless, at_least[min(total for total in at_least if total >= bounded.least)]]
            )
        if most is not None:
            self.clauses.append([*unless, -at_least[min(total for total in at_least if total > most)]])

    def _totals(self, terms: list[tuple[int, int]], height: int) -> dict[int, int]:
        """A literal for "at least t", for each total t up to `height` that the weighted terms can reach."""
        if len(terms) == 1:
            literal, weight = terms[0]
            return {min(weight, height): literal}
        left = self._totals(terms[: len(terms) // 2], height)
        right = self._totals(terms[len(terms) // 2 :], height)
        reachable = sorted({min(a + b, height) for a in (0, *left) for b in (0, *right)} - {0})
        totals = {total: self.fresh() for total in reachable}
        above = _next_literals(totals)
        for a, above_a in _next_literals(left).items():
            for b, above_b in _next_literals(right).items():
                total = min(a + b, height)
                if total:
                    self.clauses.append(
                        [*([-left[a]] if a else []), *([-right[b]] if b else []), totals[total]]
                    )
                if above[total]:
                    self.clauses.append([*above_a, *above_b, -above[total][0]])
        self.clauses += [[-higher, totals[total]] for total in totals for higher in above[total]]
        return totals


def _next_literals(totals: dict[int, int]) -> dict[int, list[int]]:
    """For zero and each total, the literal of the next total up, if there is one."""
    return dict(zip([0, *totals], [*([literal] for literal in totals.values()), []], strict=True))
