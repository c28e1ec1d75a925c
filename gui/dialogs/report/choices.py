"""Who the report is for, and what goes in it."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QLocale, QSettings, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from core.evaluation import Evaluation, Rows
from core.report_details import Reader, ReportDetails, ScreenedOut, Wording
from core.reports.assembly import is_included, stored_key
from core.reports.readers.part import Part
from core.reports.suiting import default_title, guessed_wording, suited
from core.sections import audit
from core.sections.laboratory import FIELDS
from core.stats.memo import attempt
from core.wording.text import Text, bold, link, say
from gui import theme
from gui.widgets.controls import Choice, link_button
from gui.widgets.forms import form_of
from gui.widgets.labels import Label, caption, heading
from gui.widgets.layouts import column, configured, holding

READERS = {
    Reader.DECISION: ("A decision-maker", "One page or slide: what to do, and what it is worth."),
    Reader.PAPER: ("A paper", "Results, methods, tables, figures and the STARD list."),
    Reader.LABORATORY: ("A laboratory’s validation", "Goals, disagreements and signatures."),
    Reader.AUDIT: ("An auditor", "Each gap between groups, with its interval."),
    Reader.EVERYTHING: ("Everything", "Every figure and chart."),
}
_ADVICE = "What to do, and what that is worth"  # Stands in for a title that takes long to work out.
_FOR_A_SUM = "For a sum of money, first say what is at stake, on the Costs tab."
_NONE_BUT_CHOSEN = "This report has no specimen IDs, unless a column that you chose holds them."
_TOGGLE, _CHOOSE = "toggle", "choose"
_WORDINGS = {Wording.CLINICAL: "Clinical: a test, its PPV", Wording.GENERAL: "General: a model, its precision"}


def _text_box(name: str, text: str, hint: str = "") -> QPlainTextEdit:
    box = QPlainTextEdit(plainText=text, tabChangesFocus=True, placeholderText=hint)
    return configured(box, accessibleName=name, maximumHeight=theme.px(58), minimumWidth=1)


def _naming(details: ReportDetails, has_ids: bool) -> Text:
    """A file's IDs are not read unless they were given that role, but they can be listed like any other column."""
    if not details.names_cases:
        fact = bold(_NONE_BUT_CHOSEN if details.list_columns else "This report has no specimen IDs.")
        return say("{fact} They are left out for privacy. {act}", fact=fact, act=link("Include them", _TOGGLE))
    if has_ids:
        text = say("This report gives specimen IDs and row numbers.")
    else:
        text = say("This report gives row numbers. {act}", act=link("Choose the column of IDs…", _CHOOSE))
    return text if details.list_all else text + say(" · {act}", act=link("Leave them out", _TOGGLE))


def _remembered(field: str) -> str:
    return str(QSettings().value(f"report/{field}", ""))


class Choices(QWidget):
    changed = Signal()
    typed_in = Signal()
    columns_wanted = Signal()
    goals_wanted = Signal()

    def __init__(self, evaluation: Evaluation) -> None:
        super().__init__()
        self.evaluation, self._details = evaluation, evaluation.project.report
        details, self.ticks = self._details, dict[str, QCheckBox]()
        self.readers = {each: QRadioButton(name, self) for each, (name, _) in READERS.items()}
        self.readers[details.reader].setChecked(True)
        self.readers[Reader.AUDIT].setVisible(audit.applies(evaluation) or details.reader is Reader.AUDIT)
        self.about, self._ticks = Label(muted=True, size=12), column(spacing=4)
        self.title, self.author = (
            configured(QLineEdit(text), accessibleName=name)
            for name, text in (("Title", details.title), ("Author", details.author))
        )
        self.notes = _text_box("Notes", details.notes)
        is_filled_in = any(getattr(details, field) for field in FIELDS)
        self.fields = {
            field: configured(
                QLineEdit(getattr(details, field) if is_filled_in else _remembered(field)), accessibleName=name
            )
            for field, name in FIELDS.items()
        }
        self.screened_out = _text_box(
            "Excluded before the data", "\n".join(map(str, details.screened_out)), "One a line, such as Declined: 12"
        )
        self.naming = Label(kind="notice")  # The dialog puts it beside Export, where it cannot be missed.
        self.columns = link_button("", self.columns_wanted.emit)
        self.wording, self.paper = Choice("Words", _WORDINGS), Choice("Paper", {"A4": "A4", "Letter": "Letter"})
        is_american = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
        self.paper.select("Letter" if details == ReportDetails() and is_american else details.paper)
        self.goals = link_button("Set the goals…", self.goals_wanted.emit)
        self._laboratory = holding(column(self.goals, form_of(*self.fields.values()), spacing=6))
        self._screening = holding(column(Label(self.screened_out.accessibleName()), self.screened_out, spacing=4))
        self.setLayout(
            column(
                column(heading("Who is it for?"), *self.readers.values(), self.about, spacing=4),
                self._laboratory,
                column(heading("Include"), self._ticks, self.columns, spacing=4),
                self._screening,
                column(heading("Details"), form_of(self.title, self.author, self.notes, self.wording, self.paper)),
                None,
                spacing=12,
            )
        )
        self._connect()
        self._arrange()

    def _connect(self) -> None:
        for reader, button in self.readers.items():
            button.toggled.connect(partial(self._read_by, reader))
        for line in (self.title, self.author, *self.fields.values()):
            line.textChanged.connect(self.typed_in)
        for box in (self.notes, self.screened_out):
            box.textChanged.connect(self.typed_in)
        self.naming.linkActivated.connect(self._follow)
        self.wording.chosen.connect(lambda wording: self.change(wording=wording))
        self.paper.chosen.connect(self.changed)

    @property
    def reader(self) -> Reader:
        return self._details.reader

    @property
    def listed_columns(self) -> tuple[str, ...]:
        return self._details.list_columns

    def _read_by(self, reader: Reader, is_chosen: bool) -> None:
        if is_chosen:  # Asking to name cases for one reader is not asking it for the next.
            self.change(reader=reader, list_mistakes=False, list_all=False, list_columns=())

    def _follow(self, target: str) -> None:
        if target == _CHOOSE:
            self.columns_wanted.emit()
        else:
            self.change(list_mistakes=not self._details.list_mistakes)

    def change(self, **changes: Any) -> None:
        self._details = replace(self._details, **changes)
        self._arrange()
        self.changed.emit()

    def _arrange(self) -> None:
        reader, details, project = self.reader, self._details, self.evaluation.project
        lacks_prices = reader is Reader.DECISION and not (project.setting.has_costs or project.goals)
        self.about.say(f"{READERS[reader][1]} {_FOR_A_SUM}" if lacks_prices else READERS[reader][1])
        self.title.setPlaceholderText(
            attempt(lambda: default_title(suited(self.evaluation, reader), reader)) or _ADVICE
        )
        self.wording.select(details.wording or guessed_wording(project, reader))
        self._laboratory.setVisible(reader is Reader.LABORATORY)
        self._screening.setVisible(
            reader is Reader.PAPER or (reader is Reader.EVERYTHING and bool(details.screened_out))
        )
        has_lists = reader is Reader.LABORATORY or (reader is Reader.EVERYTHING and details.list_mistakes)
        rows = self.evaluation if isinstance(self.evaluation, Rows) else None
        has_ids = rows is not None and rows.dataset.identifiers is not None
        self.naming.say(_naming(details, has_ids) if rows and reader is Reader.LABORATORY else "")
        describes = reader is Reader.PAPER and rows is not None and rows.source.is_by_row
        self.columns.setVisible(describes or (has_lists and rows is not None))
        offer = "Add age, sex or more to Table 1…" if describes else "Show more columns…"
        self.columns.setText("Change the columns shown…" if details.list_columns else offer)

    def offer(self, parts: list[Part]) -> None:
        """The present reader's sections."""
        keys = [stored_key(self.reader, part) for part in parts]
        if keys != list(self.ticks):
            for box in self.ticks.values():
                box.hide()
                box.deleteLater()
            self.ticks = {}
            before: QWidget = list(self.fields.values())[-1]
            for key, part in zip(keys, parts, strict=True):
                box = self.ticks[key] = configured(QCheckBox(), checked=is_included(self._details, self.reader, part))
                box.toggled.connect(partial(self._tick, key, part.asked_by))
                self._ticks.addWidget(box)
                self.setTabOrder(before, box)
                before = box
        for box, part in zip(self.ticks.values(), parts, strict=True):
            box.setText(caption(part.title))

    def _tick(self, key: str, asked_by: str, is_in: bool) -> None:
        others = tuple(each for each in self._details.left_out if each != key)
        self.change(**({asked_by: is_in} if asked_by else {"left_out": others if is_in else (*others, key)}))

    def details(self) -> ReportDetails:
        lines, details = self.screened_out.toPlainText().splitlines(), self._details
        if self._screening.isVisibleTo(self):
            details = replace(details, screened_out=tuple(ScreenedOut.parse(line) for line in lines if line.strip()))
        if self.reader is Reader.LABORATORY:
            typed: dict[str, Any] = {field: box.text() for field, box in self.fields.items()}
            details = replace(details, **typed)
        if self.reader is Reader.EVERYTHING and not details.list_mistakes:
            details = replace(details, list_columns=())
        return replace(
            details,
            title=self.title.text(),
            author=self.author.text(),
            notes=self.notes.toPlainText(),
            paper=self.paper.value,
        )

    def remember(self) -> None:
        """For the laboratory's next project."""
        for field, box in self.fields.items() if self.reader is Reader.LABORATORY else ():
            QSettings().setValue(f"report/{field}", box.text())
