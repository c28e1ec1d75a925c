"""A PDF has no font fallback of its own, so each run of text names a font that has its letters."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from html import escape
from itertools import groupby

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont

import resources
from core.quoting import quoted

REGULAR, BOLD = "Inter", "Inter-Bold"
_MISSING = "□"
# Hebrew and Arabic, the scripts of South Asia, Tibetan and Burmese, and Khmer.
_JOINED = re.compile("[\u0590-\u0dff\u0f00-\u109f\u1780-\u17ff]")


@cache
def register() -> None:
    for name, path in zip((REGULAR, BOLD), resources.FONT_FILES, strict=True):
        pdfmetrics.registerFont(TTFont(name, str(path)))
    pdfmetrics.registerFontFamily(REGULAR, bold=BOLD)


@cache
def _embedded(path: str) -> TTFont | None:
    with suppress(TTFError):  # Its outlines or its licence do not let ReportLab embed it.
        pdfmetrics.registerFont(font := TTFont(f"Other-{len(pdfmetrics.getRegisteredFontNames())}", path))
        return font
    return None


def _installed_with(char: str) -> Iterator[str]:
    """The files of this computer's upright fonts that have it, those that the charts use first."""
    from matplotlib import font_manager, ft2font

    from core.charts.render import OTHER_SCRIPTS

    order = {name: at for at, name in enumerate(OTHER_SCRIPTS)}
    fonts = [font for font in font_manager.fontManager.ttflist if font.style == "normal" and "Resort" not in font.name]
    for font in sorted(fonts, key=lambda font: (order.get(font.name, len(order)), font.weight != 400, font.fname)):
        with suppress(OSError, RuntimeError):  # Removed or damaged since it was listed.
            if ft2font.FT2Font(font.fname).get_char_index(ord(char)):
                yield font.fname


@cache
def _font_for(char: str) -> str | None:
    if char.isspace() or ord(char) in pdfmetrics.getFont(REGULAR).face.charToGlyph:
        return REGULAR
    for font in filter(None, map(_embedded, _installed_with(char))):
        if ord(char) in font.face.charToGlyph:
            return str(font.fontName)
    # The standard East Asian fonts, which PDF readers supply themselves.
    for name, repertoire in (("HeiseiKakuGo-W5", "cp932"), ("STSong-Light", "gbk"), ("HYGothic-Medium", "cp949")):
        if char.encode(repertoire, "ignore"):
            pdfmetrics.registerFont(UnicodeCIDFont(name))
            return name
    return None


def is_plain(text: str) -> bool:
    return text.isascii() or all(_font_for(char) == REGULAR for char in text)


def _visible(text: str) -> str:
    """Without the marks that only steer a layout, which few fonts have."""
    return "".join(char for char in text if unicodedata.category(char) != "Cf" and not "\ufe00" <= char <= "\ufe0f")


def runs(text: str, is_bold: bool = False) -> list[tuple[str, str]]:
    """Each stretch of the text after the name of its font."""
    own = BOLD if is_bold else REGULAR
    if text.isascii():
        return [(own, text)]
    found = ((font, "".join(chars)) for font, chars in groupby(_visible(text), _font_for))
    return [
        (font if font and font != REGULAR else own, chars if font else _MISSING * len(chars)) for font, chars in found
    ]


def markup(text: str) -> str:
    parts = (
        escape(run, quote=False) if font == REGULAR else f'<font name="{font}">{escape(run, quote=False)}</font>'
        for font, run in runs(text)
    )
    return "".join(parts).replace("\n", "<br/>")


def caution(text: str) -> str:
    """What a PDF cannot show of this text."""
    letters = sorted(_visible("".join(set(text))))
    advice = "Word and web page reports do not have this limit."
    if missing := [char for char in letters if _font_for(char) is None]:
        script = quoted(unicodedata.name(missing[0], "unnamed letter").lower())
        return (
            f"No font on this computer could supply some letters, such as {script}. Each shows as {_MISSING}. {advice}"
        )
    if any(map(_JOINED.match, letters)):
        return (
            f"A PDF sets letters one by one from the left, so some names here are joined or ordered wrongly. {advice}"
        )
    return ""
