"""From an answer or an enumeration as it is written to the letters in the grid."""

import re
import unicodedata

from crossgrid.puzzle import UNKNOWN

Words = tuple[str, ...]

ENUMERATION = re.compile(
    r"[(\[] ?([1-9]\d{0,2}(?:[ ,.\-–—'’/;]{1,3}[1-9]\d?){0,40})"
    r"(?: letters)?(?:[,;]? ?(?:\w{1,5} (?:words|wds\.?)|hyph\w*+\.?))? ?[)\]]"
)
# A full stop that ends neither an initial nor a short title, as in T. S. Eliot and St. Paul.
FULL_STOP = r"(?<!\b\w)(?<!\b(?i:st|mr|dr|mt|ms|jr|ft))(?<!\b(?i:mrs))\."

_BETWEEN_WORDS = re.compile(r"[ ,/\-–]+")
_SILENT = dict.fromkeys(map(ord, ".'’‘ʼ\"“”!"))
# These have no decomposition in Unicode.
_STROKES_AND_LIGATURES = {"Æ": "AE", "Œ": "OE", "ẞ": "SS", "Ø": "O", "Ł": "L", "Đ": "D", "Ħ": "H"}


def words_of(text: str) -> Words:
    """The words in grid spelling, or none if the text has a character that no answer has."""
    if text.isascii() and text.isalnum():
        return (text.upper(),)
    plain = text.strip("* ;").translate(_SILENT).replace("_", UNKNOWN).upper()
    words = tuple(word for word in _BETWEEN_WORDS.split(plain) if word)
    if not all(c.isalnum() or c == UNKNOWN or unicodedata.category(c)[0] == "M" for c in set("".join(words))):
        return ()
    return words if plain.isascii() else tuple("".join(map(_without_accent, word)) for word in words)


def _without_accent(letter: str) -> str:
    """Latin and Greek grids drop accents. Elsewhere a mark makes another letter: Й is not И."""
    if "\u0300" <= letter <= "\u036f":
        return ""
    if not unicodedata.name(letter, "").startswith(("LATIN", "GREEK")):
        return letter
    base = "".join(c for c in unicodedata.normalize("NFKD", letter) if c.isalpha()).upper()
    return _STROKES_AND_LIGATURES.get(base, base)


def lengths_of(enumeration: re.Match[str]) -> tuple[int, ...]:
    """The length of each word. An apostrophe does not start a new one."""
    words = re.findall(r"\d+(?:['’]\d+)*", enumeration[1])
    return tuple(sum(map(int, re.findall(r"\d+", word))) for word in words)


def size(words: Words) -> int:
    return sum(map(len, words))


def in_capitals(text: str) -> bool:
    """Also true of digits, and of scripts that have no case."""
    return text == text.upper()
