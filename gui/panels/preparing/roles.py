"""Editors for the columns that are results, weights, or the reason why a case was checked."""

from dataclasses import replace
from enum import Enum

from PySide6.QtWidgets import QCheckBox

from core.errors import InputError
from core.files.cases.changing import Proposal
from core.files.cases.replay import used_columns
from core.files.cases.suggest import Kind, as_kind, best_result, kind_of, model_for
from core.files.cells import label_key
from core.files.cleaning.scales import likely_order
from core.files.steps.sheet import Holds
from core.project import Model
from core.quoting import quoted
from core.source import Condition
from core.wording.actions import Action
from gui.panels.preparing.editor import Bench, ConditionForm, Editor, spliced
from gui.widgets.controls import Choice, link_button
from gui.widgets.layouts import column
from gui.widgets.preparing import Ordering, word
from gui.widgets.wrapping import Wrapping


class Result(Editor):
    """With no place it adds a result, starting from the likeliest column that is not in use."""

    undo = "change a result"

    def __init__(self, bench: Bench, at: int | None = None, name: str | None = None, kind: Kind | None = None) -> None:
        super().__init__(bench)
        models, self.has_columns = bench.present.models, self.source.shape == "rows"
        self.at = len(models) if at is None else at
        others = {self.source.actual, *(model.column for model in spliced(models, self.at))}
        self.start = models[self.at] if self.at < len(models) else None
        self.column, self.kind = Choice("Prediction or score column", letters=14), Choice("Kind of result", letters=26)
        self.ordering, self.is_probability = Ordering(), QCheckBox("It is a probability")
        self.typed = link_button(
            "Type four counts instead…",
            lambda: self.requested.emit(Action.ADD_MODEL.of(len(bench.project.kept))),
        )
        sentence = Wrapping(self.column, word("holds"), self.kind)
        self.setLayout(column(sentence, self.ordering, self.is_probability, self.typed, spacing=6))
        self.typed.setVisible(at is None and name is None)
        names = [each for each in bench.names if each not in others] if self.has_columns else [models[0].column]
        name = name or (self.start.column if self.start else self._likeliest(names))
        self.column.offer({each: each for each in names}, name)
        self.column.chosen.connect(self._set_column)
        self.kind.chosen.connect(self._set_kind)
        self._set_column(name, kind)

    def _likeliest(self, names: list[str]) -> str | None:
        found, used = self.bench.profiles, used_columns(self.source, ())
        best = best_result([found[name] for name in names if name not in used], found[self.source.actual])
        return best.column if best else None

    def _set_column(self, name: str | None, kind: Kind | None = None) -> None:
        if name is None:
            self.model = Model("")
        elif self.start and self.start.column == name:
            self.model = self.start
        else:
            self.model = suggested_model(self.bench, name)
        positive = quoted(self.bench.classes[0], 24)
        kinds = {Kind.HIGH: f"a score, high for {positive}", Kind.LOW: f"a score, low for {positive}"}
        if self.has_columns:
            kinds = {Kind.LABELS: "predicted labels", **kinds, Kind.WORDS: "ordered words, lowest first"}
        self.kind.offer(kinds, kind or kind_of(self.model))
        self._set_kind(self.kind.value)

    def _set_kind(self, kind: Kind) -> None:
        name, model = self.model.column, self.model
        self.ordering.setVisible(kind is Kind.WORDS)
        self.ordering.offer(model.order)
        self.is_probability.setChecked(model.may_be_probability)
        self.is_probability.setVisible(kind is Kind.HIGH and self._could_be_probability)
        if kind is Kind.WORDS and name and not (model is self.start and model.order):
            self.bench.labels(name, lambda texts: self.ordering.offer(likely_order(texts)))

    @property
    def _could_be_probability(self) -> bool:
        found = self.bench.profiles.get(self.model.column)
        return found is None or all(0 <= number <= 1 for number in found.numbers)

    def proposal(self) -> Proposal:
        model, kind, present = self.model, self.kind.value, self.bench.present
        if not model.column:
            raise InputError("Choose a column.")
        if kind is not kind_of(model):
            model = as_kind(model, kind, ())
        if kind is Kind.WORDS:
            if len(order := self.ordering.order) < 2:
                raise InputError(f"{quoted(model.column)} does not hold a few different words. Choose another column.")
            model = replace(model, order=order)
        elif kind is Kind.HIGH:
            model = replace(model, may_be_probability=self.is_probability.isChecked())
        # What a label meant as a prediction, or among scores, says nothing once the column is read otherwise.
        is_same = self.start is not None and self.start.scored == model.scored
        ranked = set(map(label_key, model.order))
        roles = tuple(
            role for role in self.source.roles if role.column != model.column or (is_same and role.label not in ranked)
        )
        return replace(present.having(roles=roles), models=spliced(present.models, self.at, model))


def suggested_model(bench: Bench, name: str) -> Model:
    model = model_for(bench.profiles[name], bench.profiles[bench.present.source.actual])
    return Model(name, scored=True) if bench.sheet.holds(name) is Holds.NUMBERS and not model.scored else model


class Weights(Editor):
    undo = "change the weights"

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.column = Choice("Sampling weights", letters=14)
        self.column.offer(bench.names, self.source.weight)
        self.setLayout(Wrapping(word("Each row stands for as many cases as it has in"), self.column))

    def proposal(self) -> Proposal:
        return self.bench.present.having(weight=self.column.value)


class _WentBy(Enum):
    CHANCE = "nothing but chance"
    COLUMN = "the label in a column"
    RULE = "a rule"


class Checked(Editor):
    undo = "change who was checked"

    def __init__(self, bench: Bench, name: str | None = None) -> None:
        super().__init__(bench)
        by = name or self.source.sampled_by
        rule = by if isinstance(by, Condition) else None
        name = by.column if isinstance(by, Condition) else by
        is_rule = rule or (name and by != self.source.sampled_by and bench.sheet.holds(name) is not Holds.LABELS)
        self.way = Choice("What decided who was checked", {way: way.value for way in _WentBy}, 18)
        self.way.select(_WentBy.RULE if is_rule else _WentBy.COLUMN if name else _WentBy.CHANCE)
        self.column, self.form = Choice("Column that decided", letters=14), ConditionForm(bench, name, rule)
        self.column.offer(bench.names, name)
        self.setLayout(column(Wrapping(word("Who was checked went by"), self.way, self.column), self.form, spacing=6))
        self.way.chosen.connect(self._show)
        self._show(self.way.value)

    def _show(self, way: _WentBy) -> None:
        self.column.setVisible(way is _WentBy.COLUMN)
        self.form.setVisible(way is _WentBy.RULE)

    def proposal(self) -> Proposal:
        if self.way.value is _WentBy.CHANCE:
            return self.bench.present.having(sampled_by=None, unchecked_at_random=True)
        by = self.form.condition() if self.way.value is _WentBy.RULE else self.column.value
        if by is None:
            raise InputError("Choose the column that decided who was checked.")
        return self.bench.present.having(sampled_by=by, unchecked_at_random=False)
