"""Dialogs for validation studies: the comparator, goals and result bands."""

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit, QRadioButton, QWidget

from core.errors import InputError
from core.evaluation import ManyClasses
from core.project import Goal
from core.quoting import quoted
from core.stats.metric import Better, Kind
from core.wording import typed
from core.wording.actions import Action
from core.wording.vocabulary import Vocabulary
from gui.document import Document
from gui.widgets.controls import Choice
from gui.widgets.dialog import Dialog
from gui.widgets.forms import NUMBER, PERCENT, entry, form_of
from gui.widgets.labels import Label
from gui.widgets.layouts import column, configured

_MOST_BANDS = 20


class Comparator(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self.document = document
        self.truth = configured(
            QRadioButton("Yes: it is a reference standard, or the known outcome"),
            checked=not document.project.agreement,
        )
        self.another_test = configured(
            QRadioButton("No: it is only another test, which can itself be wrong"), checked=document.project.agreement
        )
        source = document.project.source
        comparator = quoted(source.actual) if source and source.is_by_row else "the comparator"
        why = (
            "Against another test, only agreement can be measured. Predictive values and likelihood ratios are "
            "then left out."
        )
        body = column(
            Label(f"Can {comparator} be taken as the truth?", bold=True),
            self.truth,
            self.another_test,
            Label(why, muted=True),
        )
        super().__init__(parent, "The comparator", body, "OK")

    def confirm(self) -> None:
        self.document.edit("change comparator", replace(self.document.project, agreement=self.another_test.isChecked()))
        self.accept()


class Goals(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self.document, project = document, document.project
        evaluation, words = document.evaluation, Vocabulary(project)
        current = {goal.metric: goal.target for goal in project.goals if not goal.of_negative}
        is_many = isinstance(evaluation, ManyClasses)
        metrics = (
            evaluation.metrics | evaluation.class_metrics if isinstance(evaluation, ManyClasses) else evaluation.metrics
        )
        offered = Kind.OVERALL if is_many else Kind.ESSENTIALS
        self.boxes, self.kinds = {}, {}
        for key, metric in metrics.items():
            if key in current or (metric.kind is offered and metric.better is not Better.NEITHER):
                self.kinds[key], unit = (PERCENT, " (%)") if metric.unit == "percent" else (NUMBER, "")
                name = (
                    f"{words.name(metric)} at most"
                    if metric.better is Better.LOWER
                    else f"{words.name(metric)} at least"
                )
                self.boxes[key] = entry(name + unit, self.kinds[key].show(current.get(key)))
        self.basis = Choice("Judged on", {True: "The interval’s worse end", False: "The estimate"}, 20)
        self.basis.select(all(goal.on_interval for goal in project.goals))
        note = Label("Set goals before you see the results. Leave a box empty for no goal.", muted=True)
        super().__init__(parent, "Goals", column(note, form_of(*self.boxes.values(), self.basis)), "Set goals")

    def confirm(self) -> None:
        goals = tuple(
            Goal(key, self.kinds[key].parse(box.text()), self.basis.value)
            for key, box in self.boxes.items()
            if box.text().strip()
        )
        unseen = (goal for goal in self.document.project.goals if goal.of_negative or goal.metric not in self.boxes)
        self.document.edit("set goals", replace(self.document.project, goals=(*goals, *unseen)))
        self.accept()
        self.document.requested.emit(Action.STUDY)


class Bands(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self.document = document
        self.edges = configured(
            QLineEdit(" ".join(f"{NUMBER.show(edge)};" for edge in document.project.bands)),
            accessibleName="Edges of the bands",
        )
        note = Label("Type the values at which one band ends and the next begins, with semicolons between: 2; 5; 20")
        super().__init__(parent, "Result bands", column(note, self.edges), "Show ratios")

    def confirm(self) -> None:
        edges = tuple(sorted(set(typed.parse_list(self.edges.text()))))
        if len(edges) >= _MOST_BANDS:
            raise InputError(f"There can be at most {_MOST_BANDS} bands.")
        self.document.edit("set bands", replace(self.document.project, bands=edges))
        self.accept()
        self.document.requested.emit(Action.PAGE.of("Curves"))
