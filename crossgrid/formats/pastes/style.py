"""The style of a list: where its answers stand. All items vote, since one alone seldom shows it."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations
from statistics import median_low

from crossgrid.formats.pastes.spelling import ENUMERATION, in_capitals
from crossgrid.formats.pastes.spots import Body, Position, Spot

_FITS = 3


@dataclass(frozen=True)
class Style:
    """`position` is None in a list of clues. A `rival` position would do as well and gives other answers."""

    position: Position | None
    rival: Position | None
    usual_weight: int
    enumerated: bool
    annotated: bool
    has_lower_case: bool


def starts_sentences(texts: list[str]) -> bool:
    """Whether the text that follows an answer in capitals mostly starts with a capital."""
    initials = [match[1] for text in texts if (match := re.match(r"[A-Z]{2,}+ ([A-Za-z])[a-z]", text))]
    return sum(map(str.isupper, initials)) > 0.8 * len(initials)


def style_of(bodies: list[Body], numbers: list[int | None]) -> Style:
    enumerated = sum(bool(body.enumerations) for body in bodies) > len(bodies) / 2
    scores = {}
    for position in sorted(
        {position for body in bodies for position in body.spots}, key=lambda p: (p[0] != "first", p)
    ):
        weights = [weight(body, position, enumerated) for body in bodies if position[0] in body.places]
        agreement = _initials_agree(bodies, numbers, position)
        if not enumerated or _holds_answers(position, weights, agreement):
            scores[position] = sum(weights) * (1 + agreement) * (4 if position[0] == "marked" else 1)
    best = max(scores, key=scores.__getitem__, default=None)
    rival, annotated = None, True
    if best:
        rival = next(
            (p for p in scores if scores[p] > 0.95 * scores[best] and _differ(bodies, p, best)), None
        )
        spots = [(body, body.spots[best]) for body in bodies if best in body.spots]
        annotated = sum(bool(remainder(body, spot)) for body, spot in spots) > len(spots) / 4
    usual = median_low([weight(body, best, enumerated) for body in bodies] or [0])
    return Style(
        best, rival, usual, enumerated, annotated, any(not in_capitals(body.text) for body in bodies)
    )


def weight(body: Body, position: Position | None, enumerated: bool) -> int:
    """How much the text at that position looks like an answer."""
    spot = body.spots.get(position) if position else None
    if not spot or not position:
        return 0
    if enumerated and body.enumerations and not body.fit(spot):
        return 0
    if position[1]:
        look = 2 if not spot.whole else 5 if len(spot.words) < 3 else 4
    else:
        look = 2 if len(spot.words) < 3 and not mixes_cases(body.text[spot.start : spot.end]) else 1
    if spot.words[0].isdecimal() and len(spot.words) == 1:
        look = min(look, 1)
    return look + _FITS * bool(enumerated and body.enumerations)


def mixes_cases(text: str) -> bool:
    return not in_capitals(text) and bool(re.search(r"\b[A-Z]{2,}\b", text))


def remainder(body: Body, spot: Spot) -> str:
    """What else is on the answer's line and above it, enumerations aside."""
    if spot.end - spot.start == len(body.text):
        return ""
    text = body.text[: spot.start] + " " + body.text[spot.end :].partition("\n")[0]
    return ENUMERATION.sub("", text).strip(" \t\n.,;:~")


def _holds_answers(position: Position, weights: list[int], agreement: float) -> bool:
    """Some clues are as long as their answers by chance, so most must be before they count as answers."""
    place, capitals = position
    fitting = sum(map(bool, weights))
    if place == "marked":
        return True
    if capitals:
        return fitting >= len(weights) / 2 or (place == "first" and len(weights) == 1)
    return fitting > 2 * len(weights) / 3 and (agreement > 0 or place != "first")


def _initials_agree(bodies: list[Body], numbers: list[int | None], position: Position) -> float:
    """Answers that share a number start alike, which clues and other columns do only by chance."""
    if (
        len(Counter(body.spots[position].words for body in bodies if position in body.spots))
        == 1
        < len(bodies) / 2
    ):
        return 0
    initials = defaultdict(list)
    for body, number in zip(bodies, numbers, strict=True):
        if number and position in body.spots:
            initials[number].append(body.spots[position].words[0][0])
    pairs = [
        a == b or "?" in (a, b) for letters in initials.values() for a, b in combinations(letters[:2], 2)
    ]
    return sum(pairs) / len(pairs) if pairs else 0.5


def _differ(bodies: list[Body], one: Position, other: Position) -> bool:
    pairs = [
        (body.spots[one], body.spots[other]) for body in bodies if one in body.spots and other in body.spots
    ]
    return sum(a.start != b.start and a.words != b.words for a, b in pairs) > len(bodies) / 2
