"""Users' text as it stands in our sentences: cleaned, cut to length, and never inflected."""

import unicodedata
from collections.abc import Sequence


def printable(text: str) -> str:
    """Control characters have no picture, and break Word, Excel and SVG files."""
    if text.isprintable():
        return text
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs", "Cn") and c != "\n" else c for c in text)


def shortened(text: str, most: int) -> str:
    """On one line, and cut in the middle, since long names often differ only at the end."""
    text, tail = " ".join(printable(text).split()), most // 3
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[-tail:]}"


def quoted(text: str, most: int = 60) -> str:
    return f"“{shortened(text, most)}”"


def listed(texts: Sequence[str], most: int = 8) -> str:
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quoted, texts[:most])) + more
