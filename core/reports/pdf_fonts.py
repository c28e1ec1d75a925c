"""A PDF has no font fallback of its own, so each run of text names a font that has its letters."""

from contextlib import suppress
from functools import cache
from itertools import groupby
from xml.sax.saxutils import escape

from matplotlib import font_manager
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont

import resources
from core.charts.render import OTHER_SCRIPTS

REGULAR, BOLD = "Inter", "Inter-Bold"


@cache
def register() -> None:
    for name, path in zip((REGULAR, BOLD), resources.FONT_FILES, strict=True):
        pdfmetrics.registerFont(TTFont(name, str(path)))
    pdfmetrics.registerFontFamily(REGULAR, bold=BOLD)


@cache
def _installed(family: str) -> TTFont | None:
    with suppress(ValueError, TTFError):  # Not on this computer, or with outlines that ReportLab cannot embed.
        font = TTFont(
            family, str(font_manager.findfont(font_manager.FontProperties(family=[family]), fallback_to_default=False))
        )
        pdfmetrics.registerFont(font)
        return font
    return None


@cache
def _font_for(char: str) -> str:
    if char.isspace() or ord(char) in pdfmetrics.getFont(REGULAR).face.charToGlyph:
        return REGULAR
    for family in OTHER_SCRIPTS:
        if (font := _installed(family)) and ord(char) in font.face.charToGlyph:
            return family
    # The standard East Asian fonts, which PDF readers supply themselves.
    for name, repertoire in (("HeiseiKakuGo-W5", "cp932"), ("STSong-Light", "gbk"), ("HYGothic-Medium", "cp949")):
        if char.encode(repertoire, "ignore"):
            pdfmetrics.registerFont(UnicodeCIDFont(name))
            return name
    return REGULAR


def markup(text: str) -> str:
    runs = ((font, escape("".join(chars))) for font, chars in groupby(text, _font_for))
    return "".join(run if font == REGULAR else f'<font name="{font}">{run}</font>' for font, run in runs).replace(
        "\n", "<br/>"
    )
