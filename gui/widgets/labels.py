"""Text on the screen. Users' text is escaped here, once."""

import html
import math
import textwrap
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QFocusEvent,
    QPaintEvent,
    QResizeEvent,
    QTextDocument,
)
from PySide6.QtWidgets import QApplication, QLabel

from core.quoting import printable
from core.wording.text import Span, Text
from gui import theme
from gui.widgets.layouts import configured

_SHORT_LINK = 28
_HIDDEN = Qt.WidgetAttribute.WA_WState_Hidden


def escaped(text: str) -> str:
    return html.escape(printable(text)).replace("\n", "<br>")


def tooltip(text: str) -> str:
    """Plain wherever Qt could not take it for markup, since screen readers speak a tooltip's tags."""
    return f"<qt>{escaped(text)}</qt>" if "<" in text or "&" in text else textwrap.fill(printable(text), 80)


def caption(text: str) -> str:
    """For buttons and menus, where & would become a shortcut."""
    return printable(text).replace("&", "&&")


def rich(text: Text) -> str:
    colours = theme.style()

    def run(span: Span) -> str:
        content = f"<b>{escaped(span.text)}</b>" if span.bold else escaped(span.text)
        if span.aside:
            return f'<span style="color:{colours.muted};font-size:{theme.px(12)}px">{content}</span>'
        if span.link:
            look = f"color:{colours.accent};text-decoration:none"
            if len(span.text) <= _SHORT_LINK:
                look += ";white-space:nowrap"
            return f'<a href="{html.escape(span.link)}" style="{look}">{content}</a>'
        return f'<span style="color:{colours.colour(span.outcome)}">{content}</span>' if span.outcome else content

    return "".join(map(run, text))


class Label(QLabel):
    """Wraps, and hides itself when it has nothing to say. `kind` names a look in the style sheet."""

    def __init__(
        self, text: Text | str = "", kind: str = "", muted: bool = False, size: float = 13, bold: bool = False
    ) -> None:
        super().__init__(wordWrap=True, indent=0, textFormat=Qt.TextFormat.RichText)
        self.setObjectName(kind)
        self.setFont(theme.font(size, bold))
        self.setMinimumWidth(1)  # A long word must not widen the window.
        self.is_heading = bold
        self.muted, self.roomy, self.plain_text = muted, 13 < size < 17 and not bold, ""
        self._spans: Text | None = None
        self.say(text)

    def say(self, text: Text | str) -> None:
        spans = (Span(text),) if isinstance(text, str) else text
        if spans == self._spans and self.isHidden() != bool(self.plain_text):
            return
        self._spans, self.plain_text, markup = spans, "".join(span.text for span in spans), rich(spans)
        self.setAccessibleName("")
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
        if self.objectName() == "error" and self.plain_text:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.plain_text))

    def spoken_role(self) -> QAccessible.Role | None:
        return QAccessible.Role.Heading if self.is_heading else None

    def spoken_name(self) -> str:
        return self.plain_text

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Go straight to a link, or Tab would seem to have done nothing."""
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.TabFocusReason:
            self.setSelection(0, 0)
            self.focusNextPrevChild(True)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Qt tells screen readers nothing of the links in a label, so the name says which one is chosen."""
        moved = super().focusNextPrevChild(forwards)
        is_on_link = self.hasFocus() and self.hasSelectedText()
        self.setAccessibleName(f"Link: {self.selectedText()}. {self.plain_text}" if is_on_link else "")
        return moved


class Prose(Label):
    """For text that changes with every frame. A plain label lays it out again at several widths that it never gets."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._heights: dict[int, tuple[str, int]] = {}
        self._expected_height: int | None = None
        super().__init__(*arguments, **options)

    def setText(self, text: str) -> None:
        """Laying out the whole page takes longer than all else in a frame, so that is left until the height changes."""
        before = self._heights.get(self.width())
        if not (before and self.isVisible()):
            super().setText(text)
            return
        self.setAttribute(_HIDDEN)  # Qt disturbs no layout for a widget that it takes to be hidden.
        super().setText(text)
        self.setAttribute(_HIDDEN, False)
        if QApplication.mouseButtons() and not self.visibleRegion().isEmpty():
            self._expected_height = before[1]
        elif self.heightForWidth(self.width()) != before[1]:
            self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        """During a drag the height is learnt from painting, which lays the text out anyway."""
        super().paintEvent(event)
        expected, self._expected_height = self._expected_height, None
        if expected and (document := self.findChild(QTextDocument)):
            margins = self.height() - self.contentsRect().height()
            if math.ceil(document.size().height()) + margins == expected:
                self._heights[self.width()] = self.text(), expected
            else:
                self.updateGeometry()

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


def word(text: str, **look: Any) -> Label:
    """Beside a box, or between the boxes of a sentence. It never wraps."""
    return configured(Label(text, **look), wordWrap=False, minimumWidth=0)
