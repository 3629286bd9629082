"""Lines grouped into items, each with its entries and what it says about them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from crossgrid.answers import MAX_ANSWERS
from crossgrid.errors import InputError
from crossgrid.formats.pastes.labels import Label, label_of
from crossgrid.formats.pastes.lines import Line
from crossgrid.formats.pastes.readings import answer_spot, is_unknown
from crossgrid.formats.pastes.spots import Body, body_of
from crossgrid.formats.pastes.style import Style, starts_sentences, style_of, weight

# A clue, its answer and the start of a comment fit well within these.
_BODY_LINES, _BODY_CHARACTERS = 6, 3000


@dataclass(frozen=True)
class Item:
    label: Label | None
    lines: tuple[Line, ...]
    body: Body

    @property
    def line(self) -> Line:
        return self.lines[0]

    @property
    def number(self) -> int:
        return self.label.number if self.label else 0


def is_numbered(lines: list[Line]) -> bool:
    """Many lines have labels, or their numbers climb in small steps. Answers and clues in figures do neither."""
    labels = [label_of(line.text) for line in lines]
    numbers = []
    for at, label in enumerate(labels):
        if label and not label.scanned:
            text = lines[at].text
            has_body = (
                " " in text
                or "\t" in text
                or label.end < len(text)
                or (at + 1 < len(lines) and not labels[at + 1])
            )
            numbers += [label.number] * has_body
    steps = sum(0 < b - a <= 10 for a, b in pairwise(numbers))
    listed = sum(not re.fullmatch(r"(?i)\W*+(across|down)\W*+", line.text) for line in lines)
    return len(numbers) > listed / 2 - (1 in numbers) * listed / 4 or (
        steps >= 3 and steps > len(numbers) / 3 and min(numbers) < 3
    )


def items_of(groups: list[tuple[Label | None, list[Line]]]) -> tuple[list[Item], Style, bool]:
    if len(groups) > 2 * MAX_ANSWERS:
        raise InputError(f"the list has over {2 * MAX_ANSWERS:,} items; the limit is {MAX_ANSWERS:,} answers")
    texts = [_text(label, lines) for label, lines in groups]
    sentences = starts_sentences(texts)
    items = [
        Item(label, tuple(lines), body_of(text, sentences))
        for (label, lines), text in zip(groups, texts, strict=True)
    ]
    voters = [item for item in items if not item.body.referral and not is_unknown(item.body)]
    voters = [item for item in voters if not (item.label and item.label.scanned)] or voters
    return items, style_of([item.body for item in voters], [item.number for item in voters]), sentences


def _text(label: Label | None, lines: list[Line] | tuple[Line, ...]) -> str:
    first = lines[0].text[label.end if label else 0 :]
    if len(lines) == 1:
        return first[:_BODY_CHARACTERS]
    return "\n".join([first, *(line.text for line in lines[1:_BODY_LINES])]).lstrip("\n")[:_BODY_CHARACTERS]


def numbered_items(lines: list[Line]) -> tuple[list[Item], Style, list[Line]]:
    """The items, their style, and the lines that belong to none."""
    groups: list[tuple[Label | None, list[Line]]] = []
    unused: list[Line] = []
    for line, label in zip(lines, _labels(lines), strict=True):
        if label:
            groups.append((label, [line]))
        elif groups and groups[-1][1][0].direction == line.direction:
            groups[-1][1].append(line)
        else:
            unused.append(line)
    items, style, sentences = items_of(groups)
    items = list(_rejoined(items, style, sentences))
    strays = _strays(items, style)
    kept: list[Item] = []
    for at, item in enumerate(items):
        if at not in strays:
            kept.append(item)
        elif kept and not _is_complete(kept[-1], style) and kept[-1].line.direction == item.line.direction:
            kept[-1] = _joined(kept[-1], item, sentences)
        else:
            unused += item.lines
    return kept, style, unused


def _labels(lines: list[Line]) -> list[Label | None]:
    labels = [label_of(line.text, directed=True) for line in lines]
    firm = [label for label in labels if label and not label.scanned]
    if sum(any(way for _, way in label.references) for label in firm) > 0.7 * len(firm):
        return labels
    return [
        label_of(line.text, section=line.direction) if label and label.references[-1][1] else label
        for line, label in zip(lines, labels, strict=True)
    ]


def _joined(item: Item, more: Item, sentences: bool) -> Item:
    lines = item.lines + more.lines
    return Item(item.label, lines, body_of(_text(item.label, lines), sentences))


def _is_complete(item: Item, style: Style) -> bool:
    """Whether the item holds as much as is usual in its list."""
    body = item.body
    if body.referral or body.text.startswith("?"):
        return True
    if not style.usual_weight:
        return bool(body.enumerations or answer_spot(body, style))
    return (
        weight(body, style.position, style.enumerated) >= style.usual_weight - 1 - (style.usual_weight < 2)
        and style.position in body.spots
    )


def _rejoined(items: list[Item], style: Style, sentences: bool) -> Iterator[Item]:
    """Mends an item whose clue or answer, on a later line, happens to start with a number."""
    wraps = style.enumerated or sum(len(item.lines) > 1 for item in items) > len(items) / 3
    at = 0
    while at < len(items):
        item, at = items[at], at + 1
        if (
            wraps
            and at < len(items)
            and not _is_complete(item, style)
            and items[at].line.direction == item.line.direction
        ):
            limit = items[at + 1].number if at + 1 < len(items) else 0
            in_order = item.number < items[at].number and (
                items[at].number < limit or (limit <= item.number and items[at].number < item.number + 20)
            )
            follows = (
                at < 2
                or items[at - 2].line.direction != item.line.direction
                or items[at - 2].number < item.number
            )
            if (
                not in_order
                and follows
                and not (item.label and item.label.scanned)
                and _is_complete(joined := _joined(item, items[at], sentences), style)
            ):
                item, at = joined, at + 1
        yield item


def _strays(items: list[Item], style: Style) -> set[int]:
    """The items that are only titles, comments or footers that start with a number."""
    strays = _title_and_footer(items)
    sure = [
        at
        for at, item in enumerate(items)
        if at not in strays
        and _is_complete(item, style)
        and not (item.label and item.label.scanned and not re.search(r"\d", item.line.text[: item.label.end]))
    ]
    falls = sum(
        _order(items[a]) > _order(items[b]) and items[a].line.direction == items[b].line.direction
        for a, b in pairwise(sure)
    )
    shuffled = falls > 1 + len(sure) / 10
    has_prose = sum(len(item.lines) > 1 for item in items) > len(items) / 3
    for above, below in pairwise([-1, *sure, len(items)]):
        for at in range(above + 1, below):
            item = items[at]
            before, after = (
                items[i] if 0 <= i < len(items) and items[i].line.direction == item.line.direction else None
                for i in (above, below)
            )
            low, high = (
                _order(before) if before else (0, ""),
                _order(after) if after else (item.number + 1, ""),
            )
            in_step = (
                low < _order(item) < high
                if low < high or not (before and after)
                else not high <= _order(item) <= low
            )
            spot = answer_spot(item.body, style)
            capitals = any(capitals and found.whole for (_, capitals), found in item.body.spots.items())
            has_content = bool(item.body.enumerations or (spot and capitals)) or is_unknown(item.body)
            scanned = bool(item.label and item.label.scanned)
            if scanned:
                stray = not (in_step or shuffled or (falls and item.number == 1)) or not (spot or has_content)
            elif in_step or shuffled:
                stray = not has_content and (
                    has_prose or (not after and item.line.apart and at == len(items) - 1)
                )
            else:
                one_word = spot is not None and len(spot.words) == 1 and not style.annotated and not has_prose
                stray = not (one_word or (has_content and bool(item.body.text)))
            if stray:
                strays.add(at)
    return strays


def _order(item: Item) -> tuple[int, str]:
    return item.number, (item.label and item.label.direction) or ""


def _title_and_footer(items: list[Item]) -> set[int]:
    """The first and last items, if they are set apart and their numbers do not belong."""
    gaps = [b.line.apart or len(a.lines) > 1 for a, b in pairwise(items)]
    if len(items) < 4:
        return set()
    first, second, *_, previous, last = items
    found = set()
    if gaps[0] and not first.line.direction and first.number >= second.number and _is_prose(first):
        found.add(0)
    belongs = previous.number < last.number <= max(item.number for item in items[:-1]) + 1
    if (
        gaps[-1]
        and sum(gaps) < len(gaps) / 2
        and last.line.direction == previous.line.direction
        and not belongs
        and _is_prose(last)
    ):
        found.add(len(items) - 1)
    return found


def _is_prose(item: Item) -> bool:
    directed = item.label and item.label.direction
    return (
        not directed
        and not item.body.enumerations
        and (" " in item.body.text or not item.body.text.isupper())
    )


def unnumbered_items(lines: list[Line]) -> tuple[list[Item], Style, list[Line]]:
    """The items, their style, and the lines that belong to none. A line holds one item, or several with commas."""
    unused = []
    listed = (
        sum(
            bool(re.search("[,;]", line.text)) and not re.search(r"[:~\t—]| [-–] |\w \(\d", line.text)
            for line in lines
        )
        > len(lines) / 2
    )
    # A last few lines after the list's only blank line are a footer.
    gaps = [at for at, (a, b) in enumerate(pairwise(lines), 1) if b.apart and a.direction == b.direction]
    if (
        gaps
        and lines[gaps[0]].direction == lines[-1].direction
        and len(lines) - gaps[0] <= 3
        and any(" " in line.text for line in lines[gaps[0] :])
    ):
        lines, unused = lines[: gaps[0]], lines[gaps[0] :]
    if listed:
        lines = list(_between_commas(lines))
    items, style, _ = items_of([(None, [line]) for line in lines])
    return items, style, unused


def _between_commas(lines: list[Line]) -> Iterator[Line]:
    """Where lines end in commas, one that does not was wrapped in the middle of an answer."""
    delimiter = ";" if any(";" in line.text for line in lines) else ","
    carried = ""
    wrapped = any(line.text.endswith((delimiter, "-")) for line in lines)
    for line, after in zip(lines, [*lines[1:], None], strict=True):
        *parts, carried = re.split(rf"{delimiter}(?![^()]{{0,40}}\d\))", f"{carried} {line.text}")
        if (
            not (wrapped and after and after.direction == line.direction and not line.text.endswith("."))
            or len(carried) > 500
        ):
            parts, carried = [*parts, carried], ""
        yield from (replace(line, text=part.strip()) for part in parts if part.strip())
