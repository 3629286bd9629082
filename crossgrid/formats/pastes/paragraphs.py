"""Lists that run on, as a newspaper prints them, put one item to a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from crossgrid.answers import MAX_ANSWERS
from crossgrid.formats.pastes.labels import HEADING, NUMBER, SUFFIX, direction_named, label_of, number_of
from crossgrid.formats.pastes.lines import Line
from crossgrid.formats.pastes.spelling import ENUMERATION, FULL_STOP, in_capitals, words_of
from crossgrid.grid import Direction

_START = re.compile(
    rf"(?:\b{HEADING}(?P<mark>[\s.,:\-–—]{{1,6}})|(?<![^\s.,;])|(?<=—))"
    rf"(?P<label>(?P<prefix>[AD](?=\d))?(?P<number>{NUMBER})(?P<suffix>-?{SUFFIX}| (?:[Aa]cross|[Dd]own)(?= \w))?"
    rf"(?:(?: ?[,/&] ?| and )\d{{1,3}}{SUFFIX}?\b){{0,12}})(?:[.,:)]?\s|\.(?=[^\W\d])|(?<=\d)(?=[A-Z][a-z]))"
)
_TWO_NUMBERS = re.compile(r"(?m)[^\d\n][ .,;:—][AD]?\d")
_STOP = re.compile(rf"{FULL_STOP}(?!\S)|;")


@dataclass(frozen=True)
class Cut:
    """An item's label starts at `label`, after any heading at `start`. Its body starts at `body`."""

    start: int
    label: int
    body: int
    number: int
    heading: Direction | None


def unwrap(lines: list[Line]) -> list[Line] | None:
    """The same list with an item to a line, or None if it does not run on."""
    text = "\n".join(" ".join(line.text.split()) for line in lines)
    if not _TWO_NUMBERS.search(text) or sum("\t" in line.text.strip() for line in lines) > len(lines) / 2:
        return None
    starts = list(_START.finditer(text))[: 10 * MAX_ANSWERS]
    enumerated = len(ENUMERATION.findall(text)) > sum(match["number"].isdecimal() for match in starts) / 2
    cuts = _cuts(text, starts, enumerated)
    ends = [*(cut.start for cut in cuts[1:]), len(text)]
    bodies = [text[cut.body : end] for cut, end in zip(cuts, ends, strict=False)]
    inside = sum(cut.start > 0 and text[cut.start - 1] != "\n" for cut in cuts[1:])
    rising = sum(a.number < b.number or bool(b.heading) for a, b in pairwise(cuts))
    simple = sum(_is_simple(body, enumerated) for body in bodies)
    if inside < max(1, len(cuts) / 4) or rising < 0.6 * (len(cuts) - 1) or simple < 0.8 * len(cuts):
        return None
    return list(_items(lines, text, cuts, ends))


def _is_simple(body: str, enumerated: bool) -> bool:
    """Only answers, or clues closed by enumerations, can run on: comments would hide where an item ends."""
    if enumerated:
        return bool(ENUMERATION.search(body))
    answer = ENUMERATION.sub("", _STOP.split(body, maxsplit=1)[0]).strip()
    mixed = re.search(r"\b[A-Z]{4}", answer) and not in_capitals(answer)
    return bool(words_of(answer.replace("\n", " "))) and not mixed and not re.search(r" [-–] ", answer)


def _cuts(text: str, starts: list[re.Match[str]], enumerated: bool) -> list[Cut]:
    """Tells labels from numbers within answers and clues, by what precedes them and by their order."""
    marked = [
        text[max(0, match.start() - 2) : match.start()].rstrip().endswith((*".,;",)) for match in starts
    ]
    punctuated = sum(marked) > len(starts) / 3
    numbers = [number_of(match["number"]) for match in starts]
    cuts: list[Cut] = []
    for i, match in enumerate(starts):
        last = cuts[-1].number if cuts else 0
        before = text[max(cuts[-1].body if cuts else 0, match.start() - 500) : match.start()]
        heading = direction_named(match[1] or "")
        if heading and cuts and not _is_heading(match, before, numbers[i] <= last):
            # The word ends an answer, as in `5 Sit down. 6 Area`.
            heading, before = None, before + match[1]
            marked[i] = bool(match["mark"].strip())
        after = next(
            (
                n
                for n, m in zip(numbers[i + 1 : i + 4], starts[i + 1 : i + 4], strict=True)
                if m["number"].isdecimal()
            ),
            0,
        )
        in_step = last < numbers[i] <= last + 40 and not last < after <= numbers[i]
        digits = any(map(str.isdecimal, match["number"]))
        if heading or not cuts:
            is_label = bool(heading) or (before[-1:] in "\n" and numbers[i] < 20 and (digits or after > 1))
        elif len(before.strip()) < 2 and before.strip() != "?":
            is_label = False
        elif enumerated:
            is_label = _closes_clue(before) and (digits or in_step)
        elif re.search(r"(?i)\bsee\s+$", before):
            is_label = False
        elif marked[i]:
            is_label = in_step or (digits and not _after_prose(before))
        else:
            ends_answer = text[match.end() - 2] in ".," and re.match(r"\d", text[match.end() :][:1])
            directed = match["prefix"] or match["suffix"]
            is_label = not ends_answer and (
                in_step or bool(directed) if digits else in_step and not punctuated
            )
            is_label |= not punctuated and digits and text[match.end() :][:1].isalpha()
        if is_label:
            start = match.start() if heading else match.start("label")
            cuts.append(Cut(start, match.start("label"), match.end(), numbers[i], heading))
    return cuts


def _is_heading(match: re.Match[str], before: str, restarts: bool) -> bool:
    return bool(before.strip()) and (restarts or bool(re.search("[:—]", match["mark"])))


def _closes_clue(text: str) -> bool:
    """Whether the text ends in an enumeration, perhaps with an answer after it, or is a referral."""
    *clue, rest = ENUMERATION.split(text)
    return (bool(clue) and in_capitals(rest)) or bool(re.match(r"See \d", text))


def _after_prose(text: str) -> bool:
    return any(part.strip(" .,;\n") for part in _STOP.split(text)[1:])


def _items(lines: list[Line], text: str, cuts: list[Cut], ends: list[int]) -> Iterator[Line]:
    def rows(start: int, end: int) -> Iterator[Line]:
        for offset, row in enumerate(text[start:end].split("\n")):
            if row.strip(" .,;:-–—"):
                yield Line(lines[at + offset].number, row.strip(), offset > 0 and lines[at + offset].apart)

    at, direction = 0, None
    yield from rows(0, cuts[0].start)
    for cut, position, end in zip(cuts, [0, *(cut.label for cut in cuts)], ends, strict=False):
        at += text.count("\n", position, cut.label)
        direction = cut.heading or direction
        first, *others = rows(cut.label, end)
        while others and _continues(first.text, others[0], last=end == len(text)):
            first = replace(first, text=f"{first.text} {others.pop(0).text}")
        yield from (replace(line, direction=direction) for line in (first, *others))


def _continues(text: str, line: Line, last: bool) -> bool:
    """Whether the line carries on an item. After the last item, it may be a footer instead."""
    label = label_of(text)
    if text.endswith("-") or (label and label.end == len(text)):
        return True
    if _STOP.search(text[label.end if label else 0 :]) and not ENUMERATION.search(line.text):
        return False
    if not last or ENUMERATION.search(line.text):
        return len(text) < 1000
    short = len(line.text.split()) <= 3 and line.text.endswith(".")
    alike = line.text[0].islower() or short or (text.isupper() and line.text.isupper())
    return alike and not line.apart and bool(words_of(line.text)) and len(text) < 1000
