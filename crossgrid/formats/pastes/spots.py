"""Everything in an item's body that could be its answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from crossgrid.formats.pastes.labels import Reference, referral
from crossgrid.formats.pastes.spelling import (
    ENUMERATION,
    FULL_STOP,
    Words,
    in_capitals,
    lengths_of,
    size,
    words_of,
)

_SEPARATOR = re.compile(
    rf"[\t\n|—→=~(\[{{]|[)\]}}]$|(?<!\S)(?:-++>?|–|#|//)(?!\S)| (?:[-–](?=\w)|#)|[:;](?!\d)|{FULL_STOP}(?= )|(?<=\w{{3}})\.\.\.|…"
)
_LEAD_IN = re.compile(r"(?:[\s|—–→=~:;.,…>)\]-]|(?i:answer|ans|solution) ?[:=])*+")
_BRACKETED = re.compile(r"[(\[{]([^()\[\]{}\n]++)[)\]}][.,;]?$")
_WORD = re.compile(r"\S+")

# A place in the body, and whether only capitals count there.
Position = tuple[str, bool]


@dataclass(frozen=True)
class Spot:
    """A possible answer. It is `whole` if it fills its field, and `vague` if it might end elsewhere."""

    start: int
    end: int
    words: Words
    whole: bool = True
    vague: bool = False


@dataclass(frozen=True)
class Body:
    """`places` are those that hold any text. A `referral` is the entry named by `See 2`."""

    text: str
    spots: dict[Position, Spot]
    places: frozenset[str]
    enumerations: tuple[re.Match[str], ...] = ()
    referral: Reference | None = None

    def fit(self, spot: Spot) -> re.Match[str] | None:
        """The enumeration that agrees with the spot, if any does."""
        return next(
            (found for found in self.enumerations if sum(lengths_of(found)) == size(spot.words)), None
        )


def body_of(text: str, sentences: bool) -> Body:
    """`sentences` says that what follows an answer in this list starts with a capital."""
    if text.isascii() and text.isalnum() and len(text) > 1:
        spot = Spot(0, len(text), words_of(text))
        forms = (False, True) if in_capitals(text) else (False,)
        return Body(text, {("first", capitals): spot for capitals in forms}, frozenset(["first"]))
    enumerations = tuple(ENUMERATION.finditer(text))[:10]
    totals = {sum(lengths_of(found)) for found in enumerations}
    spots, places, target = {}, set(), None
    for place, start in _places(text, enumerations):
        field = _field(text, start)
        if not field:
            continue
        if see := referral(field) or (
            referral(text[start:].partition("\n")[0]) if place == "first" else None
        ):
            target = target or see
            continue
        places.add(place)
        words = words_of(field)
        if size(words) > 1:
            spots[place, False] = Spot(start, start + len(field), words)
        if place != "marked" and (spot := _capitals(field, start, words, totals, sentences)):
            spots[place, True] = spot
    if not target and (spot := _trailing_capitals(text, totals)):
        spots["end", True] = spot
        places.add("end")
    return Body(text, spots, frozenset(places), enumerations, target or referral(text.partition("\n")[0]))


def _field(text: str, start: int) -> str:
    separator = _SEPARATOR.search(text, start)
    return text[start : separator.start() if separator else len(text)].rstrip()


def _places(text: str, enumerations: tuple[re.Match[str], ...]) -> Iterator[tuple[str, int]]:
    def after(position: int) -> int:
        lead_in = _LEAD_IN.match(text, position)
        return lead_in.end() if lead_in else position

    top = text.partition("\n")[0]
    if mark := [*re.finditer(r"(?<!\S)~(?!\S)", top)]:
        yield "marked", mark[-1].end() + (top[mark[-1].end() :][:1] == " ")
        yield "first", 0
        return
    yield "first", after(0) if not top.startswith("\t") else 0
    if enumerations:
        yield "after enumeration", after(_closing(text, enumerations).end())
    for column, tab in enumerate([*re.finditer("\t", top)][:20]):
        yield f"cell {column}", tab.end()
    separators = [found.end() for found in _SEPARATOR.finditer(top.rstrip(".;")) if found[0] not in "([{"]
    if separators and "\t" not in top:
        yield "second", after(separators[0])
        yield "last", after(separators[-1])
    if bracketed := _BRACKETED.search(top):
        if not enumerations or enumerations[-1].start() != bracketed.start():
            yield "brackets", bracketed.start(1)
    if top != text:
        yield "next line", after(len(top))


def _closing(text: str, enumerations: tuple[re.Match[str], ...]) -> re.Match[str]:
    """The enumeration that closes the clue: the first that the clue's own words do not follow."""
    return next(
        (found for found in enumerations if not re.match(r",? [a-z]", text[found.end() : found.end() + 3])),
        enumerations[0],
    )


def _capitals(field: str, start: int, words: Words, totals: set[int], sentences: bool) -> Spot | None:
    """The capitals that open a field. An enumeration says where they end; failing that, the text after them."""
    whole = size(words) > 1 and in_capitals(field)
    if whole and (not totals or size(words) in totals):
        return Spot(start, start + len(field), words)
    ends = []
    for word in _WORD.finditer(field[:400]):
        if not in_capitals(word[0]) or not words_of(word[0]):
            break
        ends.append(word.end())

    def spot(end: int, vague: bool = False) -> Spot | None:
        found = words_of(field[:end])
        named = size(found) > 1 and any(map(str.isalpha, field[:end]))
        return Spot(start, start + end, found, whole=False, vague=vague) if named else None

    if whole:
        return Spot(start, start + len(field), words)
    if fitting := [end for end in ends if size(words_of(field[:end])) in totals]:
        return spot(fitting[0])
    rest = field[ends[-1] :].lstrip(" \"“'‘_") if ends else ""
    if not rest or in_capitals(rest):
        return None
    if stops := [end for end in ends if field[end - 1] in ",-–"]:
        return spot(stops[-1], vague=len(stops) > 1)
    if len(ends) == 1:
        return spot(ends[0], vague="–" in field[: ends[0]])
    if sentences and rest[0].islower():
        return spot(ends[-2], vague=len(ends) > 2 and ends[-1] - ends[-2] > 2)
    return spot(ends[-1], vague=not rest[0].isupper() or not field[ends[-2] + 1 : ends[-1]][1:].isalpha())


def _trailing_capitals(text: str, totals: set[int]) -> Spot | None:
    """The capitals that end a clue's line, with nothing but a space before them."""
    top = text.partition("\n")[0]
    if (last := ENUMERATION.search(top)) and last.end() == len(top):
        top = top[: last.start()].rstrip()
    if in_capitals(top) or not top[-2:].isupper():
        return None
    starts = []
    for word in reversed([*_WORD.finditer(top)][-20:]):
        if not in_capitals(word[0]) or not words_of(word[0]) or (starts and word[0][-1] in '.?"”'):
            break
        starts.append(word.start())
    fitting = [start for start in starts if size(words_of(top[start:])) in totals]
    if not starts or (totals and not fitting):
        return None
    start = fitting[0] if fitting else starts[-1]
    words = words_of(top[start:])
    return (
        Spot(start, len(top), words, whole=False, vague=not fitting and len(starts) > 1)
        if size(words) > 1
        else None
    )
