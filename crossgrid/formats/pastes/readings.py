"""What one item says, read in the style of its list."""

import re
from dataclasses import dataclass

from crossgrid.formats.pastes.labels import Reference
from crossgrid.formats.pastes.lines import Line
from crossgrid.formats.pastes.spelling import Words, in_capitals, lengths_of, size, words_of
from crossgrid.formats.pastes.spots import Body, Spot
from crossgrid.formats.pastes.style import Style, mixes_cases, remainder
from crossgrid.puzzle import UNKNOWN

_NOT_KNOWN = re.compile(
    r"(?:[?_–—-]|\.\.\.|…|[(\[](?i:\?|unknown|illegible|missing|blank)[)\]]|unknown|N/A|n/a)?[.,;]?"
)
_TRIMMED = " \t\n|—–→=~:;,>-"


@dataclass(frozen=True)
class Reading:
    """`words` is empty if even the length is unknown. The reading took `lines` lines of the item."""

    words: Words
    clue: str = ""
    lines: int = 1
    referral: Reference | None = None


def is_unknown(body: Body) -> bool:
    return bool(_NOT_KNOWN.fullmatch(body.text.partition("\n")[0]))


def read_body(body: Body, style: Style, line: Line) -> Reading:
    if is_unknown(body):
        return Reading(())
    if spot := answer_spot(body, style):
        return _with_answer(body, spot, style, line)
    top = body.text.partition("\n")[0]
    if body.enumerations and (style.enumerated or body.enumerations[0].start() < len(top)):
        first = body.enumerations[0].end()
        line_end = first + len(body.text[first:].partition("\n")[0])
        found = [found for found in body.enumerations if found.end() <= line_end][-1]
        words = tuple(UNKNOWN * length for length in lengths_of(found))
        clue = (
            _clue(body.text[: found.end()])
            if body.text[: found.start()].strip(" ?~\t")
            else _clue(body.text[found.end() : line_end])
        )
        return Reading(words, clue, _lines(body, found.end()), body.referral)
    if body.referral:
        return Reading((), _clue(top), referral=body.referral)
    if gap := re.search(r"^\?\s|(?:^|\s)~$|[\s:]\?$", top):
        return Reading((), _clue(top[: gap.start()] + top[gap.end() :]))
    if size(words_of(top)) == 1:
        raise line.error("an entry has at least two letters; a length goes in brackets")
    raise line.error("cannot find an answer or a length here")


def answer_spot(body: Body, style: Style) -> Spot | None:
    """The answer where the style has it, or else where an item out of style leaves no doubt."""
    spots = body.spots
    if style.position in spots and style.position:
        spot = spots[style.position]
        if not body.referral or style.position[1] or style.position[0] == "marked" or body.fit(spot):
            return spot
    for (_, capitals), spot in spots.items():
        alone = not body.enumerations and not remainder(body, spot)
        if capitals and (
            alone or (body.fit(spot) and style.has_lower_case and (spot.whole or bool(style.position)))
        ):
            return spot
    if not style.position or body.referral:
        return None
    place, capitals = style.position
    other = spots.get((place, not capitals))
    if not other or not capitals:
        return other
    if bool(remainder(body, other)) != style.annotated or mixes_cases(body.text[other.start : other.end]):
        return None
    brief = len(other.words) <= (1 if style.annotated else 3) and place != "next line"
    return other if (body.fit(other) if body.enumerations else brief) else None


def _with_answer(body: Body, spot: Spot, style: Style, line: Line) -> Reading:
    text, words = body.text, spot.words
    written = text[spot.start : spot.end]
    enumeration = body.fit(spot)
    if not enumeration:
        _require_no_doubt(body, spot, style, line)
    elif len(lengths := lengths_of(enumeration)) > 1:
        letters = "".join(words)
        words = tuple(letters[sum(lengths[:i]) :][:length] for i, length in enumerate(lengths))
    end = spot.end + len(text[spot.end :].partition("\n")[0])
    if enumeration and (enumeration.end() < end or style.enumerated):
        before = text[: spot.start].replace(enumeration[0], "").strip(_TRIMMED)
        between = text[spot.end : enumeration.start()].strip(_TRIMMED + ".")
        if enumeration.end() <= spot.start and before:
            clue = text[: enumeration.end()]
        elif before:
            clue = f"{before} {enumeration[0]}"
        elif between:
            clue = text[spot.end : enumeration.end()]
        else:
            clue = text[max(spot.end, enumeration.end()) : end]
        end = max(end, enumeration.end())
    else:
        clue = text[: spot.start].rstrip("([{") or text[spot.end : end]
    if (
        re.search(r"(\w{3,})/\w{3,}", written)
        and len(set(map(len, words))) == 1
        and not enumeration
        and not re.match(r"\w+ ?\w* ?[,/&]", line.text)
    ):
        raise line.error("cannot tell which of these is the answer")
    return Reading(words, _clue(clue), _lines(body, end), body.referral)


def _require_no_doubt(body: Body, spot: Spot, style: Style, line: Line) -> None:
    """Refuses an answer that its enumeration contradicts, or that has none and might be longer or shorter."""
    for found in body.enumerations:
        between = body.text[min(spot.end, found.end()) : max(spot.start, found.start())]
        if style.enumerated or not between.strip(" \t~"):
            raise line.error(
                f"{' '.join(spot.words)[:40]} has {size(spot.words)} letters, but the length given is {found[0]}"
            )
    rest = remainder(body, spot)
    written = body.text[spot.start : spot.end]
    cut_short = (
        not style.annotated
        and rest[:1] not in "([{#/"
        and (
            re.search(r"\b[A-Z]{2,}\b", rest)
            if in_capitals(written)
            else words_of(rest) and body.text[spot.end] not in ".;"
        )
    )
    if (
        spot.vague
        or cut_short
        or body.text[spot.end :][:1] in {*"([{"} - {found[0][0] for found in body.enumerations}
    ):
        raise line.error(
            "cannot tell where the answer ends; put a dash between it and other text, or add its length"
        )


def _clue(text: str) -> str:
    """The clue on one line. Of several cells, the longest is taken for the clue."""
    cell = max(text.strip(_TRIMMED).split("\t"), key=len)
    return " ".join(re.sub(r"^\.(?!\.)", "", cell).split())


def _lines(body: Body, end: int) -> int:
    return body.text.count("\n", 0, end) + 1
