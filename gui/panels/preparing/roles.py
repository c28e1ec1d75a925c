"""Editors for the columns that are results, numbers that go with a case, or the reason why it was checked."""

from enum import Enum

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox

from core.errors import InputError
from core.files.cases.changing import Proposal
from core.files.cases.replay import used_columns
from core.files.cases.sequence import find_skip, meaning
from core.files.cases.suggest import Kind, as_kind, best_result, kind_of, model_for
from core.files.cells import label_key
from core.files.cleaning.scales import likely_order
from core.files.steps.sheet import Holds
from core.model import Model
from core.quoting import quoted
from core.sections.steps import Step
from core.source import Condition, Untested, column_of
from core.wording.actions import Action
from gui.panels.preparing.editor import Bench, ConditionForm, Editor, spliced
from gui.widgets.controls import Choice, link_button
from gui.widgets.labels import word
from gui.widgets.layouts import column, holding
from gui.widgets.preparing import Ordering
from gui.widgets.wrapping import Wrapping


class Result(Editor):
    """With no place it adds a result, starting from the likeliest column that is not in use."""

    undo = "change a result"

    def __init__(self, bench: Bench, at: int | None = None, name: str | None = None, kind: Kind | None = None) -> None:
        super().__init__(bench)
        models, self.has_columns = bench.present.models, self.source.is_by_row
        self.at = len(models) if at is None else at
        others = {self.source.actual, *(model.column for model in spliced(models, self.at))}
        self.start = models[self.at] if self.at < len(models) else None
        self.column, self.kind = Choice("Prediction or score column", letters=14), Choice("Kind of result", letters=26)
        self.ordering, self.is_probability = Ordering(), QCheckBox("It is a probability")
        self.typed = link_button(
            "Type four counts instead…",
            lambda: self.requested.emit(Action.ADD_MODEL.of(len(bench.project.kept))),
        )
        self.certainty = Choice("Column of confidences", letters=14)
        self.sure = holding(Wrapping(word("The confidence in each label is in"), self.certainty))
        sentence = Wrapping(self.column, word("holds"), self.kind)
        self.setLayout(column(sentence, self.sure, self.ordering, self.is_probability, self.typed, spacing=6))
        self.typed.setVisible(at is None and name is None)
        names = [each for each in bench.names if each not in others] if self.has_columns else [models[0].column]
        name = name or (self.start.column if self.start else self._likeliest())
        self.column.offer({each: each for each in names}, name)
        self.column.chosen.connect(self._set_column)
        self.kind.chosen.connect(self._set_kind)
        self._set_column(name, kind)

    def _likeliest(self) -> str | None:
        found, used = self.bench.profiles, used_columns(self.source, self.bench.present.models)
        best = best_result(list(found.values()), found[self.source.actual], used)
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
        numbers = self.bench.spare_numbers(model.certainty)
        self.certainty.offer({None: "no column", **numbers}, model.certainty)
        self.sure.setVisible(kind is Kind.LABELS and bool(numbers))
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
        elif kind is Kind.LABELS:
            model = replace(model, certainty=self.certainty.value)
        # What a label meant as a prediction, or among scores, says nothing once the column is read otherwise.
        is_same = self.start is not None and self.start.scored == model.scored
        ranked = set(map(label_key, model.order))
        roles = tuple(
            role for role in self.source.roles if role.column != model.column or (is_same and role.label not in ranked)
        )
        return replace(present.having(roles=roles), models=spliced(present.models, self.at, model))


def suggested_model(bench: Bench, name: str) -> Model:
    model = model_for(bench.profiles[name], bench.profiles[bench.present.source.actual], list(bench.profiles.values()))
    return Model(name, scored=True) if bench.sheet.holds(name) is Holds.NUMBERS and not model.scored else model


class NumberRole(Struct, frozen=True):
    """`field` is the Source's."""

    field: str
    title: str
    sentence: str

    def given(self, now: Proposal, name: str | None) -> Proposal:
        """One column cannot be both the count and the weight."""
        freed = {each.field: None for each in NUMBER_ROLES.values() if getattr(now.source, each.field) == name}
        changed = now.having(**freed | {self.field: name})
        return changed.having(counts_are_cases=False) if changed.source.count != now.source.count else changed


NUMBER_ROLES = {
    Step.AMOUNT: NumberRole("amount", "The amount at stake", "Catching a case is worth the amount in"),
    Step.COUNT: NumberRole("count", "The number of cases in each row", "Each row holds as many cases as it has in"),
    Step.WEIGHTS: NumberRole("weight", "Sampling weights", "Each row stands for as many cases as it has in"),
}


class Numbers(Editor):
    undo = "change a column’s role"

    def __init__(self, bench: Bench, role: NumberRole) -> None:
        super().__init__(bench)
        self.role, self.column, name = role, Choice(role.title, letters=14), getattr(self.source, role.field)
        self.column.offer(bench.spare_numbers(name), name)
        self.setLayout(Wrapping(word(role.sentence), self.column))

    def proposal(self) -> Proposal:
        return self.role.given(self.bench.present, self.column.value)


class Gaps(Editor):
    undo = "change what a gap means"

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        meant = self.source.untested
        if meant is Untested.CHANCE and bench.state.analysis:
            found = find_skip(bench.state.analysis.dataset, bench.present.models)
            meant = meaning(found) if found else Untested.NEGATIVE
        ways = {meant: "the first test had settled it", Untested.CHANCE: "of chance alone: leave it out"}
        self.way = Choice("Why a case has no second test", ways, 24)
        self.way.select(self.source.untested)
        self.setLayout(Wrapping(word("A case has no second test because"), self.way))

    def proposal(self) -> Proposal:
        return self.bench.present.having(untested=self.way.value)


class _WentBy(Enum):
    CHANCE = "nothing but chance"
    COLUMN = "the label in a column"
    RULE = "a rule"


class Checked(Editor):
    undo = "change who was checked"

    def __init__(self, bench: Bench, at: int = 0, name: str | None = None) -> None:
        """A `name` that is not yet one of the reasons becomes another."""
        super().__init__(bench)
        columns = self.source.sampling_columns
        self.at = [*columns, name].index(name) if name else at
        by = next(iter(self.source.sampled_by[self.at :]), None)
        rule, name = by if isinstance(by, Condition) else None, column_of(by) if by else name
        is_rule = rule or (name and not by and bench.sheet.holds(name) is not Holds.LABELS)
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
            return self.bench.present.having(sampled_by=(), unchecked_at_random=True)
        by = self.form.condition() if self.way.value is _WentBy.RULE else self.column.value
        if by is None:
            raise InputError("Choose the column that decided who was checked.")
        return self.bench.present.having(
            sampled_by=spliced(self.source.sampled_by, self.at, by), unchecked_at_random=False
        )
