"""Answers that run through several entries: `2,3 OPERA ENDED`, and `See 2` at the other end."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from crossgrid.answers import Answer, Link, label
from crossgrid.formats.pastes.labels import Reference
from crossgrid.formats.pastes.lines import Line
from crossgrid.formats.pastes.readings import Reading
from crossgrid.formats.pastes.spelling import Words, size
from crossgrid.grid import Direction
from crossgrid.puzzle import UNKNOWN

Key = tuple[int, Direction]


@dataclass(frozen=True)
class Statement:
    """What one item says of the entry `key`, and of the `further` entries that its answer runs through."""

    key: Key
    further: tuple[Reference, ...]
    reading: Reading
    line: Line

    def answer(self) -> Answer:
        return Answer(
            *self.key, "".join(self.reading.words) or None, clue=self.reading.clue, line=self.line.number
        )


def resolve(statements: list[Statement]) -> tuple[list[Answer], list[Link]]:
    """An answer for each entry, in the order of the list, and a link where the division is not certain."""
    own = {statement.key: statement for statement in statements}
    chains = {statement.key: _chain(statement, own) for statement in statements if statement.further}
    _add_implied_chains(chains, statements, own)
    answers, links, covered = [], [], set()
    parts: dict[Key, list[Answer]] = {}
    for head, chain in chains.items():
        statement = own[head]
        tails = [own[key] if key in own and not own[key].further else None for key in chain[1:]]
        known = ["", *("".join(tail.reading.words) if tail else "" for tail in tails)]
        divisions = list(islice(_divisions(statement.reading.words, known), 2))
        if not divisions and statement.reading.words:
            if size(statement.reading.words) < 2 * len(chain):
                raise statement.line.error(f"this is too short for {len(chain)} entries")
            if (clash := next((tail for tail in tails if tail and tail.reading.words), None)) and len(
                statement.reading.words
            ) >= len(chain):
                raise clash.line.error(
                    f"{label(*clash.key)} is also given, differently, on line {statement.line.number}"
                )
        certain = divisions[0] if len(divisions) == 1 else known
        if len(divisions) != 1 and statement.reading.words:
            links.append(Link(tuple(chain), statement.reading.words))
            certain = [""] * len(chain)
        clues = [
            statement.reading.clue,
            *(
                (tail and tail.reading.clue) or (statement.reading.clue and f"See {label(*head)}")
                for tail in tails
            ),
        ]
        parts[head] = [
            Answer(*key, letters or None, clue=clue, line=statement.line.number)
            for key, letters, clue in zip(chain, certain, clues, strict=True)
        ]
        covered |= {id(tail) for tail in tails if tail}
    for statement in statements:
        if own[statement.key] is statement and statement.key in parts:
            answers += parts[statement.key]
        elif id(statement) not in covered:
            answers.append(statement.answer())
    return answers, links


def _other(key: Key) -> Key:
    return key[0], "down" if key[1] == "across" else "across"


def _chain(statement: Statement, own: dict[Key, Statement]) -> list[Key]:
    """A further entry runs the same way as the first, unless the rest of the list shows otherwise."""

    def refers_back(key: Key) -> bool:
        referral = own[key].reading.referral if key in own else None
        return referral is not None and referral[0] == statement.key[0]

    def is_taken(key: Key) -> bool:
        if key not in own or refers_back(key):
            return False
        return key == statement.key or "".join(own[key].reading.words) not in "".join(statement.reading.words)

    chain = [statement.key]
    for number, direction in statement.further:
        key = number, direction or statement.key[1]
        if not direction and not refers_back(key) and (refers_back(_other(key)) or key == statement.key):
            key = _other(key)
        elif not direction and is_taken(key) and _other(key) not in own:
            raise statement.line.error(
                f"{label(*key)} has its own answer on line {own[key].line.number}; if this runs into {label(*_other(key))}, say so"
            )
        chain.append(key)
    return chain


def _add_implied_chains(
    chains: dict[Key, list[Key]], statements: list[Statement], own: dict[Key, Statement]
) -> None:
    """`3 See 2` with nothing else links the two, even if 2 does not mention 3."""
    linked = {key for chain in chains.values() for key in chain}
    for statement in statements:
        referral = statement.reading.referral
        if not referral or statement.reading.words or statement.key in linked:
            continue
        target = referral[0], referral[1] or statement.key[1]
        if not referral[1] and (target not in own or target == statement.key):
            target = _other(target)
        if target not in own or not own[target].reading.words:
            continue
        if target in chains or len(own[target].reading.words) < 2:
            raise statement.line.error(
                f"cannot tell how this entry shares the answer on line {own[target].line.number}; list both numbers there"
            )
        chains[target] = [target, statement.key]


def _divisions(words: Words, known: list[str]) -> Iterator[list[str]]:
    """The ways to give whole words to each entry, in agreement with what is `known` of it."""
    failed: set[tuple[int, int]] = set()

    def extend(start: int, entry: int) -> Iterator[list[str]]:
        if entry == len(known):
            yield from [[]] * (start == len(words))
            return
        found = False
        for end in range(start + 1, len(words) + 1) if (start, entry) not in failed else ():
            part = _merged("".join(words[start:end]), known[entry])
            for rest in extend(end, entry + 1) if len(part) > 1 else ():
                found = True
                yield [part, *rest]
        if not found:
            failed.add((start, entry))

    return extend(0, 0) if len(words) <= 60 else iter(())


def _merged(letters: str, known: str) -> str:
    """The two spellings as one, or nothing if they disagree."""
    if not known:
        return letters
    if len(letters) != len(known) or any(
        UNKNOWN not in (a, b) and a != b for a, b in zip(letters, known, strict=True)
    ):
        return ""
    return "".join(b if a == UNKNOWN else a for a, b in zip(letters, known, strict=True))
