"""Labels, links, switches and layouts. Users' text is escaped here, once."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QVBoxLayout,
    QWidget,
)

from core.quoting import printable, shortened
from core.wording.text import Span, Text
from gui import theme

Configured = TypeVar("Configured", bound=QObject)
Item = QWidget | QLayout | None  # None is a stretch.


def configured(target: Configured, **properties: object) -> Configured:
    """Set Qt properties by name. Constructors take them too, but PySide's types omit the inherited ones."""
    for name, value in properties.items():
        if not target.setProperty(name, value):
            raise AttributeError(name)
    return target


def escaped(text: str) -> str:
    return html.escape(printable(text)).replace("\n", "<br>")


def tooltip(text: str) -> str:
    return f"<qt>{escaped(text)}</qt>" if text else ""


def caption(text: str) -> str:
    """For buttons and menus, where & would become a shortcut."""
    return printable(text).replace("&", "&&")


def rich(text: Text) -> str:
    colours = theme.style()

    def run(span: Span) -> str:
        content = f"<b>{escaped(span.text)}</b>" if span.bold else escaped(span.text)
        if span.link:
            return (
                f'<a href="{html.escape(span.link)}" style="color:{colours.accent};text-decoration:none">{content}</a>'
            )
        return f'<span style="color:{colours.colour(span.outcome)}">{content}</span>' if span.outcome else content

    return "".join(map(run, text))


class Label(QLabel):
    """Wraps, and hides itself when it has nothing to say. `kind` names a look in the style sheet."""

    def __init__(
        self, text: Text | str = "", kind: str = "", muted: bool = False, size: float = 13, bold: bool = False
    ) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.setObjectName(kind)
        self.setFont(theme.font(size, bold))
        self.setMinimumWidth(1)  # A long word must not widen the window.
        self.muted, self.roomy, self.plain_text = muted, size > 13 and not bold, ""
        self._spans: Text | None = None
        self.say(text)

    def say(self, text: Text | str) -> None:
        spans = (Span(text),) if isinstance(text, str) else text
        if spans == self._spans and self.isHidden() != bool(self.plain_text):
            return
        self._spans, self.plain_text, markup = spans, "".join(span.text for span in spans), rich(spans)
        look = f"color:{theme.style().muted};" * self.muted + "line-height:118%;" * self.roomy
        self.setText(f'<div style="{look}">{markup}</div>' if look else markup)
        flags = Qt.TextInteractionFlag
        wanted = (
            flags.LinksAccessibleByMouse | flags.LinksAccessibleByKeyboard
            if any(span.link for span in spans)
            else flags.NoTextInteraction
        )
        if wanted != self.textInteractionFlags():
            self.setTextInteractionFlags(wanted)
        if not self.plain_text or self.parentWidget():
            self.setVisible(bool(self.plain_text))


class Prose(Label):
    """For text that changes with every frame. A plain label lays it out again at several widths that it never gets."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._heights: dict[int, tuple[str, int]] = {}
        super().__init__(*arguments, **options)

    def sizeHint(self) -> QSize:
        return QSize(200, 16)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 16)

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights or (width == self.width() and self._heights[width][0] != self.text()):
            self._heights[width] = self.text(), super().heightForWidth(width)
        return self._heights[width][1]

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._heights.get(self.width(), ("",))[0] != self.text():
            self.updateGeometry()


def heading(text: str) -> Label:
    return Label(text, bold=True)


class Button(QPushButton):
    """Answers to Enter as well as to Space, as links do."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def link_button(text: str, action: Callable[[], object] | None = None) -> QPushButton:
    button = configured(Button(text, autoDefault=False), objectName="link")
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
    if action:
        button.clicked.connect(lambda: action())
    return button


class Choice(QComboBox):
    """A drop-down of values. `chosen` is sent only for the user's own choices."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Mapping[Any, str] | None = None, letters: int = 10) -> None:
        super().__init__(minimumContentsLength=letters, maxVisibleItems=16)
        configured(self, accessibleName=name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: dict[Any, str] = {}
        self.offer(options or {}, next(iter(options or ()), None))
        self.currentIndexChanged.connect(lambda _: self.chosen.emit(self.value))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Mapping[Any, str], current: Any) -> None:
        with QSignalBlocker(self):
            if list(options.items()) != list(self._options.items()):
                self._options = dict(options)
                self.clear()
                self.addItems([shortened(text, 70) for text in options.values()])
            self.setCurrentIndex(list(options).index(current) if current in options else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()

    def select(self, value: Any) -> None:
        self.offer(self._options, value)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Long names are cut in the middle, since they often differ only at the end."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideMiddle, self.width() - 34
        )
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a page past it must not change the analysis.


class Switch(QWidget):
    """A few alternatives, side by side."""

    switched = Signal()

    def __init__(self, *names: str) -> None:
        super().__init__()
        self.buttons = QButtonGroup(self)
        for at, name in enumerate(names):
            button = configured(
                QPushButton(name, self, autoDefault=False), objectName="segment", checkable=True, checked=not at
            )
            button.setFont(theme.font(12))
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.buttons.addButton(button, at)
        self.setLayout(row(*self.buttons.buttons(), spacing=0))
        self.buttons.idToggled.connect(lambda _, checked: self.switched.emit() if checked else None)

    @property
    def index(self) -> int:
        return self.buttons.checkedId()


class Surface(QFrame):
    """A rounded sheet. Painted by hand, since a style sheet's rounded border is several times slower."""

    @staticmethod
    def around(*items: Item, stretch: tuple[int, ...] = ()) -> "Surface":
        surface = Surface()
        surface.setLayout(column(*items, margins=12, spacing=8, stretch=stretch))
        return surface

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_sheet(painter, QRectF(self.rect()), QColor(theme.style().surface), QColor(theme.style().border))


def draw_sheet(painter: QPainter, box: QRectF, fill: QColor, edge: QColor, width: float = 1) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    pen = painter.pen()
    pen.setColor(edge)
    pen.setWidthF(width)
    painter.setPen(pen)
    painter.setBrush(fill)
    painter.drawRoundedRect(box.adjusted(width / 2, width / 2, -width / 2, -width / 2), 9, 9)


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


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holding(layout))
    return area
