"""Putting widgets together in one expression."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

Item = QWidget | QLayout | None  # None is a stretch.


def configured[Configured: QObject](target: Configured, **properties: object) -> Configured:
    """Set Qt properties by name. Constructors take them too, but PySide's types omit the inherited ones."""
    for name, value in properties.items():
        if not target.setProperty(name, value):
            raise AttributeError(name)
    return target


def _fill(layout: QBoxLayout, items: Iterable[Item], spacing: int, margins: int, stretch: tuple[int, ...]) -> None:
    layout.setContentsMargins(*[margins] * 4)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    for at, factor in enumerate(stretch):
        layout.setStretch(at, factor)


def row(*items: Item, spacing: int = 10, margins: int = 0, stretch: tuple[int, ...] = ()) -> QHBoxLayout:
    _fill(layout := QHBoxLayout(), items, spacing, margins, stretch)
    return layout


def column(*items: Item, spacing: int = 10, margins: int = 0, stretch: tuple[int, ...] = ()) -> QVBoxLayout:
    _fill(layout := QVBoxLayout(), items, spacing, margins, stretch)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout, name: str = "") -> QScrollArea:
    """Name one that holds only text: it then takes the focus, so that the keys can scroll it."""
    area = configured(QScrollArea(widgetResizable=True), accessibleName=name)
    area.setFocusPolicy(Qt.FocusPolicy.StrongFocus if name else Qt.FocusPolicy.NoFocus)
    area.setWidget(holding(layout))
    return area
