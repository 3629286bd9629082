"""Users' text, made safe to show and measured for alignment."""

import unicodedata


def printable(text: str) -> str:
    """One line with no control characters, which could drive a terminal or break an SVG."""
    return "".join(char for char in " ".join(text.split()) if char.isprintable())


def columns(text: str) -> int:
    """The terminal columns that the text fills: none for an accent, two for a wide character."""
    if text.isascii():
        return len(text)
    spacing = (char for char in text if unicodedata.category(char) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)


def padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def percent(share: float) -> str:
    """A whole percentage that is 0 or 100 only when the share is exactly that."""
    if 0 < share < 0.005:
        return "<1"
    return ">99" if 0.995 <= share < 1 else f"{share * 100:.0f}"
