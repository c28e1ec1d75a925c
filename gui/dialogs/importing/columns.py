"""Which columns to use."""

from functools import partial
from itertools import pairwise
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.files.cases import profiles, suggest
from core.files.cases.replay import used_columns
from core.files.cases.suggest import Kind
from core.files.cases.suggest_link import Linkable
from core.files.cells import as_text, parse_number
from core.model import Model
from core.project import MOST_MODELS
from core.source import Condition, Link, Period, Source, Split, Test
from core.stats.multiclass import MOST_CLASSES
from core.wording.importing import AXES
from core.wording.numbers import MARKS
from core.wording.steps import truth, value_text
from core.wording.text import capitalised
from gui.widgets.controls import Button, Choice, link_button
from gui.widgets.forms import entry, form_of
from gui.widgets.labels import Label
from gui.widgets.layouts import column, configured, holding, row
from gui.widgets.preparing import LinkForm, Ordering

_SHAPES = {
    "rows": "A row for each case",
    "table": "A typed table of counts",
    "two_columns": "Positives’ scores beside negatives’",
}
_KINDS = {
    Kind.LABELS: "Predicted labels",
    Kind.HIGH: "Score: high is positive",
    Kind.LOW: "Score: low is positive",
    Kind.WORDS: "Score: ordered words",
}
_CUTS = {Test.AT_LEAST: "at least", Test.OVER: "over", Test.AT_MOST: "at most", Test.UNDER: "under"}
_MOST_GRADES = 12  # A truth with more different numbers is a measurement.


class ModelRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.column, self.kind = (
            Choice("Prediction or score column"),
            Choice("Kind of result", _KINDS, 15),
        )
        self.remove = link_button("✕")
        self.remove.setAccessibleName("Remove this column")
        self.ordering = Ordering()
        self.stops = (self.column, self.kind, self.remove, self.ordering.list, *self.ordering.findChildren(Button))
        self.setLayout(
            column(row(self.column, self.kind, self.remove, spacing=6, stretch=(1,)), self.ordering, spacing=4)
        )


class ColumnsForm(QWidget):
    """Holds the choices as a Source and Models, and shows only the controls that apply to them."""

    changed = Signal()
    relinked = Signal()

    def __init__(self, source: Source, models: tuple[Model, ...]) -> None:
        super().__init__()
        self.source, self.models, self.expanded = source, models, False
        self.profiles: dict[str, profiles.Profile] = {}
        self.shape, self.axis = Choice("The file has", _SHAPES), Choice("The actual class is", AXES)
        self.actual = Choice("Actual class (the truth)")
        self.positives, self.negatives = Choice("Scores of the positives"), Choice("Scores of the negatives")
        self.direction = Choice("Direction", {False: _KINDS[Kind.HIGH], True: _KINDS[Kind.LOW]})
        self.extras = {
            "group": Choice("Compare groups by"),
            "identifier": Choice("ID to list cases by"),
            "count": Choice("Cases in each row"),
            "weight": Choice("Sampling weights"),
        }
        self.rows = list[ModelRow]()
        self.add = link_button("Compare another column", self._add_model)
        self.exchange = link_button("Exchange truth and prediction", self._exchange)
        self.links = holding(row(self.add, self.exchange, None, spacing=18))
        self.more = link_button("Counts, weights and other layouts…", self._expand)
        self.linkable: Linkable | None = None
        self.link, self.link_offer = LinkForm(), link_button("Link another file…")
        self.unlink = configured(link_button("✕", lambda: self._set_link(None)), accessibleName="Remove the link")
        self.linked = configured(holding(row(self.link, self.unlink, spacing=6)), accessibleName="Linked")
        self.cut_test, self.cut_value = (
            Choice("Comparison for a positive truth", _CUTS),
            entry("Value for a positive truth"),
        )
        self.cut = configured(
            holding(row(self.cut_test, self.cut_value, None, spacing=6)), accessibleName="Positive when"
        )
        self.form = form_of(
            self.shape, self.axis, self.linked, self.actual, self.cut, self.positives, self.negatives, self.direction
        )
        self.link.changed.connect(self._set_link)
        self.cut_test.chosen.connect(self._set_cut)
        self.cut_value.textEdited.connect(self._set_cut)
        self.setLayout(self.form)
        self._rows_above = self.form.rowCount()
        self.form.addRow("", self.links)
        for key, box in self.extras.items():
            self.form.addRow(box.accessibleName(), box)
            box.chosen.connect(partial(self._set_extra, key))
        self.form.addRow("", self.more)
        self.form.addRow("", self.link_offer)
        self.later = Label("You can filter the rows later, on the Data tab.", muted=True, size=12)
        self.later.setWordWrap(False)  # Or the form would make room for a word a line.
        self.form.addRow("", self.later)
        self.actual.chosen.connect(self._set_actual)
        self.axis.chosen.connect(lambda in_rows: self._set_source(truth_in_rows=in_rows))
        self.direction.chosen.connect(lambda lower: self.set_model(0, replace(self.models[0], lower_is_positive=lower)))
        for box in (self.positives, self.negatives):
            box.chosen.connect(lambda _: self._set_source(two_columns=(self.positives.value, self.negatives.value)))
        self.shape.chosen.connect(self._reshape)

    def _add_row(self) -> None:
        """Only when it is wanted, since making all ten would hold up the dialog."""
        at, line = len(self.rows), ModelRow()
        self.rows.append(line)
        self.form.insertRow(self._rows_above + at, "Compared with" if at else "Prediction or score", line)
        line.column.chosen.connect(lambda name: self.set_model(at, self._model_for(name)))
        line.kind.chosen.connect(partial(self._set_kind, at))
        line.ordering.changed.connect(partial(self._set_order, at))
        line.remove.clicked.connect(lambda: self.set_model(at, None))
        for before, after in pairwise((self.rows[-2].stops[-1] if at else self.direction, *line.stops)):
            self.setTabOrder(before, after)

    def _model_for(self, name: str) -> Model:
        found = self.profiles
        return suggest.model_for(found[name], found.get(self.source.actual, found[name]), list(found.values()))

    def _set_source(self, **changes: Any) -> None:
        self.choose(replace(self.source, **changes), self.models)

    def _set_extra(self, key: str, name: str | None) -> None:
        changes: dict[str, Any] = {"second_group": None, "splits": ()} if key == "group" else {}
        if key == "group" and name and self.profiles[name].is_dates:
            changes["splits"] = (Split(name, period=Period.MONTH),)
        self._set_source(**{key: name}, **changes)

    def _set_actual(self, name: str) -> None:
        if self.models and name == self.models[0].column and not self.models[0].scored:
            self._exchange()
        else:
            self.cut_value.clear()
            self._set_source(actual=name, positive_when=None, raters=())

    @property
    def _has_measured_truth(self) -> bool:
        actual = self.profiles.get(self.source.actual)
        is_measured = (
            actual is not None and actual.is_measured and (not actual.is_whole or len(actual.labels) > _MOST_GRADES)
        )
        is_a_class = actual is not None and any(
            not model.scored
            and model.column in self.profiles
            and self.profiles[model.column].shares_labels(actual)
            and len(self.profiles[model.column].labels) > 2
            for model in self.models
        )
        return self.source.is_by_row and (bool(self.source.positive_when) or (is_measured and not is_a_class))

    @property
    def needs_cut(self) -> bool:
        return self._has_measured_truth and self.source.positive_when is None

    def _set_cut(self) -> None:
        text = self.cut_value.text().strip()
        value = parse_number(text, MARKS.decimal)
        text = text if value is None or "%" in text else as_text(value)
        self._set_source(positive_when=Condition(self.source.actual, self.cut_test.value, (text,)) if text else None)

    def _set_link(self, link: Link | None) -> None:
        self.source = replace(self.source, link=link)
        self.relinked.emit()

    def _set_order(self, at: int) -> None:
        self.set_model(at, replace(self.models[at], order=self.rows[at].ordering.order))

    def _exchange(self) -> None:
        self.choose(
            replace(self.source, actual=self.models[0].column, positive_when=None, raters=()),
            (suggest.exchanged(self.source.actual, self.models[0].column, self.profiles), *self.models[1:]),
        )

    def set_model(self, at: int, model: Model | None) -> None:
        self.choose(self.source, (*self.models[:at], *([model] if model else []), *self.models[at + 1 :]))

    def _set_kind(self, at: int, kind: Kind) -> None:
        if at < len(self.models):
            old = self.models[at]
            self.set_model(at, suggest.as_kind(old, kind, self.profiles[old.column].texts[:MOST_CLASSES]))

    def _add_model(self) -> None:
        taken = used_columns(self.source, self.models)
        best = suggest.best_result(list(self.profiles.values()), self.profiles[self.source.actual], taken)
        self.set_model(len(self.models), best or self._model_for(next(iter(self.profiles))))

    def _reshape(self, shape: str) -> None:
        name, profiles = self.source.name, list(self.profiles.values())
        if shape == "rows":
            self.choose(*suggest.row_choices(name, profiles))
        elif shape == "table":
            self.choose(*suggest.typed_table_choices(name))
        else:
            first, second, *_ = [profile for profile in profiles if profile.is_score] + profiles * 2
            self.choose(*suggest.two_column_choices(name, first.name, second.name))

    def _expand(self) -> None:
        self.expanded = True
        self.show_choices()
        self.shape.setFocus()

    def choose(self, source: Source, models: tuple[Model, ...]) -> None:
        self.source, self.models = source, models
        self.show_choices()
        self.changed.emit()

    def show_choices(self) -> None:
        source, by_row = self.source, self.source.is_by_row
        names = {name: ": ".join(filter(None, (name, each.description))) for name, each in self.profiles.items()}
        self.shape.select(source.shape)
        self.axis.select(source.truth_in_rows)
        majority = {None: capitalised(truth(source))} if source.raters else {}
        self.actual.offer({**majority, **names}, None if source.raters else source.actual)
        for box, name in zip((self.positives, self.negatives), source.two_columns or (None, None), strict=True):
            box.offer(names if source.two_columns else {}, name)
        shown: dict[QWidget, object] = {
            self.shape: self.expanded or not by_row,
            self.axis: source.shape == "table",
            self.actual: by_row,
            self.cut: self._has_measured_truth,
            self.linked: source.link,
            self.link_offer: by_row and not source.link,
            self.links: by_row and self.models,
            self.later: by_row,
            self.more: by_row and not self.expanded,
        }
        shown |= dict.fromkeys((self.positives, self.negatives, self.direction), source.shape == "two_columns")
        if self.linkable and source.link:
            self.link.present(*self.linkable)
        if (cut := source.positive_when) and not self.cut_value.hasFocus():
            self.cut_test.select(cut.test)
            self.cut_value.setText(value_text(cut.values[0]))
        self.add.setVisible(len(self.models) < MOST_MODELS)
        self.exchange.setVisible(len(self.models) == 1 and not self.models[0].scored and not source.raters)
        self.direction.select(bool(self.models) and self.models[0].lower_is_positive)
        while len(self.rows) < max(len(self.models), 1):
            self._add_row()
        for at, line in enumerate(self.rows):
            model = self.models[at] if at < len(self.models) else Model("")
            shown[line] = by_row and at < max(len(self.models), 1)
            line.column.offer(names if shown[line] else {}, model.column)
            line.kind.select(suggest.kind_of(model))
            line.ordering.offer(model.order)
            line.ordering.setVisible(bool(model.order))
            line.remove.setVisible(len(self.models) > 1)
        for key, box in self.extras.items():
            chosen = getattr(source, key)
            shown[box] = by_row and (key in ("group", "identifier") or self.expanded or chosen)
            none = f"{source.link.key}, as in the link" if key == "identifier" and source.link else "None"
            box.offer({None: none, **(names if shown[box] else {})}, chosen)
        for widget, applies in shown.items():
            self.form.setRowVisible(widget, bool(applies))
