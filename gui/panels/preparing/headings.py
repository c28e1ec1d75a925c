"""The headings of the rows: each column's role, and the menu that changes it."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QMenu

from core.files.cases.changing import Proposal
from core.files.cases.suggest import Kind
from core.files.steps.sheet import Holds, Sheet
from core.quoting import quoted
from core.sections.steps import Step
from core.source import Repeats, column_of
from gui import theme
from gui.panels.cases_model import ROLE, CasesModel
from gui.panels.preparing import editors, reading, roles
from gui.panels.preparing.editor import Bench, Editor, spliced
from gui.panels.preparing.steps import Steps
from gui.widgets.labels import caption

UNUSED = "Use as…"
_MARGIN = 6


class Headings(QHeaderView):
    def __init__(self, cases: CasesModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.cases = cases
        self.setSectionsClickable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        return QSize(200, theme.px(46))

    def _role(self, at: int) -> str:
        return str(self.cases.headerData(at, Qt.Orientation.Horizontal, ROLE) or "")

    def width_for(self, at: int) -> int:
        name = QFontMetrics(theme.font(bold=True)).horizontalAdvance(f"{self.cases.headers[at]} ↓")
        return max(name, QFontMetrics(theme.font(11)).horizontalAdvance(self._role(at)) + 16) + 2 * _MARGIN + 2

    def paintSection(self, painter: QPainter, rect: QRect, at: int) -> None:
        colours, role, is_right = theme.style(), self._role(at), self.cases.is_numeric(at)
        painter.fillRect(rect, QColor(colours.surface))
        painter.setPen(QColor(colours.border))
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        box = QRectF(rect).adjusted(_MARGIN, 2, -_MARGIN, 0)
        painter.setFont(theme.font(bold=True))
        painter.setPen(QColor(colours.text))
        name = painter.fontMetrics().elidedText(self.cases.title(at), Qt.TextElideMode.ElideMiddle, int(box.width()))
        painter.drawText(box, Qt.AlignmentFlag.AlignRight if is_right else Qt.AlignmentFlag.AlignLeft, name)
        if not role:
            return
        painter.setFont(theme.font(11))
        text = painter.fontMetrics().elidedText(role, Qt.TextElideMode.ElideRight, int(box.width()) - 14)
        width = painter.fontMetrics().horizontalAdvance(text) + 14
        pill = QRectF(box.right() - width if is_right else box.left(), box.top() + theme.px(20), width, theme.px(18))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if role == UNUSED:
            painter.setPen(QPen(theme.tint(colours.muted, 0.6), 1, Qt.PenStyle.DashLine))
        else:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.tint(colours.accent, 0.18))
        painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
        painter.setPen(QColor(colours.muted if role == UNUSED else colours.text))
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)


def _as_result(bench: Bench, name: str, beside: bool) -> Proposal:
    now, model = bench.present, roles.suggested_model(bench, name)
    shown = min(bench.project.shown, len(now.models) - 1)
    return replace(now, models=spliced(now.models, len(now.models) if beside else shown, model))


def _dropped(now: Proposal, name: str) -> Proposal:
    """Every role and step that can do without it."""
    source = now.source
    first, second, *_ = [*(each for each in source.group_columns if each != name), None, None]
    dropped = now.having(
        keep=tuple(each for each in source.keep if each.column != name),
        raters=tuple(each for each in source.raters if each != name),
        splits=tuple(each for each in source.splits if each.column != name),
        group=first,
        second_group=second,
        time=None if name in source.time_columns else source.time,
        count=None if source.count == name else source.count,
        weight=None if source.weight == name else source.weight,
        repeats_by=None if source.repeats_by == name else source.repeats_by,
        amount=None if source.amount == name else source.amount,
        sampled_by=tuple(by for by in source.sampled_by if column_of(by) != name),
    )
    if source.identifier == name:
        dropped = dropped.having(identifier=None, repeats=source.repeats if source.link else None)
    models = tuple(replace(each, certainty=None) if each.certainty == name else each for each in now.models)
    return replace(dropped, models=tuple(each for each in models if each.column != name) or models)


def _as_certainty(bench: Bench, name: str, at: int) -> Proposal:
    now = bench.present
    return replace(now, models=spliced(now.models, at, replace(now.models[at], certainty=name)))


def add_roles(menu: QMenu, steps: Steps, name: str, sheet: Sheet | None) -> None:
    """Without a `sheet`, nothing is known of what the column holds."""
    project, known = steps.document.project, sheet if sheet and sheet.table.matches(name) else None
    is_numeric = known is None or known.values.are_numbers(known.table.find(name))
    assert project.source
    now = Proposal(project.source, project.tests)
    source, at = now.source, next((at for at, model in enumerate(now.models) if model.column == name), None)

    def editing(menu: QMenu, title: str, step: Step, editor: Callable[..., Editor]) -> None:
        menu.addAction(title, lambda: steps.edit(step, partial(editor, name=name)))

    def applying(menu: QMenu, title: str, propose: Callable[[Bench], Proposal]) -> None:
        menu.addAction(
            title, lambda: steps.with_bench(lambda bench: steps.changes.apply("change a column’s role", propose(bench)))
        )

    def giving(role: roles.NumberRole, bench: Bench) -> Proposal:
        return role.given(bench.present, name)

    menu.addSeparator()
    editing(menu, "Keep rows by this…", Step.KEEP, editors.Keep)
    editing(menu, "Compare groups by this…", Step.GROUPS, editors.Grouping)
    if known and known.holds(name) is Holds.DATES:
        editing(menu, "Follow it over time by this…", Step.TIME, editors.Timing)
        if source.case_column:
            earliest = f"Use only the earliest row of each {quoted(source.case_column, 30)}"
            applying(
                menu, caption(earliest), lambda bench: bench.present.having(repeats=Repeats.FIRST, repeats_by=name)
            )
    menu.addSeparator()
    if at is None or not now.models[at].scored:
        editing(menu, "Use as the truth…", Step.TRUTH, editors.Truth)
    if at is not None:
        editing(menu, "Change how this result is read…", Step.RESULT, partial(roles.Result, at=at))
    elif name != source.actual:
        applying(menu, "Use as the result", partial(_as_result, name=name, beside=False))
        applying(menu, "Compare as another result", partial(_as_result, name=name, beside=True))
        editing(menu, "Use as a score of ordered words…", Step.RESULT, partial(roles.Result, kind=Kind.WORDS))
    if at is not None or name == source.actual:
        menu.addAction("Say what its labels mean…", lambda: steps.edit_at_once(Step.LABELS, reading.Meanings))
    else:
        others = menu.addMenu("Use as something else")
        applying(others, "The ID", lambda bench: bench.present.having(identifier=name))
        editing(others, "The ID, with one row for each…", Step.REPEATS, editors.Repeating)
        for role in roles.NUMBER_ROLES.values() if is_numeric else ():
            applying(others, role.title, partial(giving, role))
        for place, model in enumerate(now.models if is_numeric else ()):
            if not model.scored:
                title = caption(f"The confidence in {quoted(model.column, 30)}")
                applying(others, title, partial(_as_certainty, name=name, at=place))
        editing(others, "What decided who was checked…", Step.CHECKED, roles.Checked)
    if _dropped(now, name) != now:
        menu.addSeparator()
        applying(menu, "Stop using this column", lambda bench: _dropped(bench.present, name))
