"""Light and dark, following the system unless the user says otherwise, and the size of text."""

from functools import cache
from string import Template

from msgspec.structs import asdict
from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

import resources
from core.charts.style import DARK, LIGHT, Style

SCHEMES = ("System", "Light", "Dark")
TEXT_SIZES = {"Normal": 1.0, "Large": 1.15, "Larger": 1.3}
_BASE_PIXELS = 13


def _application() -> QApplication:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    return application


@cache
def style() -> Style:
    return DARK if _application().property("dark") else LIGHT


@cache
def scale() -> float:
    return float(_application().property("text_scale") or 1)


def px(size: float) -> int:
    """A length that grows with the text."""
    return round(size * scale())


@cache
def font(size: float = _BASE_PIXELS, bold: bool = False) -> QFont:
    chosen = QFont(resources.FONT_FAMILY, weight=QFont.Weight.Bold if bold else QFont.Weight.Normal)
    chosen.setPixelSize(px(size))
    return chosen


@cache
def tint(colour: str, strength: float) -> QColor:
    """The surface, with some of this colour mixed in."""
    top, under = QColor(colour), QColor(style().surface)
    pairs = ((top.red(), under.red()), (top.green(), under.green()), (top.blue(), under.blue()))
    red, green, blue = (round(a * strength + b * (1 - strength)) for a, b in pairs)
    return QColor(red, green, blue)


def install() -> None:
    for path in resources.FONT_FILES:
        QFontDatabase.addApplicationFont(str(path))
    _application().setStyle("Fusion")
    apply()


def apply() -> None:
    application, settings = _application(), QSettings()
    scheme = settings.value("scheme", "System")
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    application.setProperty("dark", system_is_dark if scheme == "System" else scheme == "Dark")
    application.setProperty("text_scale", TEXT_SIZES.get(str(settings.value("text_size")), 1.0))
    for remembered in (style, scale, font, tint):  # Each frame asks for them hundreds of times.
        remembered.cache_clear()
    colours, role = style(), QPalette.ColorRole
    palette = QPalette(QColor(colours.surface), QColor(colours.window))
    for colour, roles in (
        (colours.text, (role.WindowText, role.Text, role.ButtonText)),
        (colours.surface, (role.Base, role.HighlightedText)),
        (colours.accent, (role.Highlight, role.Link, role.Accent)),
        (colours.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, tint(colours.muted, 0.7))
    application.setPalette(palette)
    application.setFont(font())
    sheet = Template(
        (resources.FOLDER / "templates" / "window.qss").read_text("utf-8")
    ).substitute(
        asdict(colours),
        icons=(resources.FOLDER / "icons").as_posix(),
        selection=tint(colours.accent, 0.12).name(),
        pill=tint(colours.accent, 0.2).name(),
        edge=tint(colours.muted, 0.75).name(),  # Of controls: a contrast of 3 or more.
        handle=tint(colours.muted, 0.45).name(),
        veil=f"#c8{colours.surface[1:]}",
    )
    if sheet != application.styleSheet():
        application.setStyleSheet(sheet)
