"""What is at stake, in one framing at a time, so that no money can be counted twice."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from core.evaluation import ManyClasses, Rows
from core.files.cases.changing import Proposal
from core.files.cells import CURRENCIES
from core.project import Project
from core.source import Period
from core.wording import numbers
from core.wording.vocabulary import Vocabulary
from gui.document import Document
from gui.panels.column_choice import ColumnChoice
from gui.panels.fields import Field, labelled, setting_field
from gui.widgets.controls import Choice, Switch, link_button
from gui.widgets.forms import NUMBER, OPTIONAL_COUNT, WORDS, Kind
from gui.widgets.labels import Label
from gui.widgets.layouts import column, configured, holding, row
from gui.widgets.surface import Surface

# For each field of the setting: its name, and its label in the user's words.
_MISTAKES = {
    "cost_fn": ("Cost of one miss", "Cost of one {miss}"),
    "cost_fp": ("Cost of one false alarm", "Cost of one {alarm}"),
}
_ACTING = {
    "cost_action": ("Cost of acting on one flag", "Cost of acting on each predicted {acted_on}"),
    "success_rate": ("How often acting works", "How often acting works, on a true {acted_on}"),
    "benefit_tp": ("Benefit of one catch", "What it saves when it works"),
}
_BOX = 84


def _with_price(key: str, project: Project, typed: tuple[float | None, str | None]) -> Project:
    price, currency = typed
    return project.with_setting(**{key: price}).with_words(currency=currency or project.words.currency)


def _field(document: Document, name: str, key: str) -> Field:
    if key == "success_rate":
        return configured(setting_field(document, name, key), placeholderText="100%")
    kind = Kind(
        lambda text: (NUMBER.parse(text), next((sign for sign in CURRENCIES if sign in text), None)), NUMBER.show
    )
    return configured(Field(document, name, kind, partial(_with_price, key)), placeholderText="not set")


def _with_ratio(project: Project, ratio: float | None) -> Project:
    """A false alarm keeps its price, so that totals stay in the user's own unit."""
    alarm = project.setting.mistake_prices[1] or 1
    if ratio is not None:
        return project.with_setting(cost_fn=numbers.significant(ratio * alarm, 12), cost_fp=alarm)
    return project.with_setting(cost_fn=None, cost_fp=None) if alarm == 1 else project


def _with_volume(project: Project, **changes: Any) -> Project:
    return replace(project, volume=replace(project.volume, **changes))


def _with_amount(now: Proposal, name: str | None) -> Proposal:
    return now.having(amount=name)


class Stakes(Surface):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.framing = document, Switch("What mistakes cost", "What acting saves")
        self._set_aside: dict[str, float | None] = {}  # The other framing's entries, for someone who only looked.
        self.fields = {key: _field(document, name, key) for key, (name, _) in (_MISTAKES | _ACTING).items()}
        self.ratio = Field(document, "Ratio of costs", NUMBER, _with_ratio)
        self.currency = Field(document, "Currency", WORDS, lambda project, text: project.with_words(currency=text))
        self.volume = Field(
            document, "Volume", OPTIONAL_COUNT, lambda project, cases: _with_volume(project, cases=cases)
        )
        for box in (self.ratio, self.currency, self.volume):
            box.setPlaceholderText("not set")
        self.period = Choice("Period of the volume", {period: f"a {period}" for period in Period}, letters=7)
        self.amount = ColumnChoice(
            document, "Column of amounts", "Take each amount from a column…", "One amount for all", _with_amount
        )
        # An amount is what acting saves. A mistake costs the same in every case.
        self.amount.link.clicked.connect(lambda: self.framing.select(True))
        self._labels = {key: Label() for key in (*self.fields, "ratio", "volume")}
        boxes = self.fields | {"ratio": self.ratio}
        self._rows: dict[str, QWidget] = {
            key: holding(labelled(self._labels[key], box, _BOX)) for key, box in boxes.items()
        }
        self._both = Label("Both framings have entries. Make sure that no money is counted twice.", kind="notice")
        self.more = link_button("Add a currency or a volume", self._show_more)
        self._labels["volume"].setBuddy(self.volume)
        volume = column(self._labels["volume"], row(self.volume, self.period), self.volume.message, spacing=2)
        self._more = holding(column(labelled("Currency", self.currency, _BOX), volume, spacing=8))
        self._more.hide()
        mistakes, acting = ([self._rows[key] for key in keys] for keys in ((*_MISTAKES, "ratio"), _ACTING))
        parts = (row(self.framing, None), self._both, *mistakes, *acting, self.amount, self.more, self._more, None)
        self.setLayout(column(*parts, margins=12, spacing=8))
        self.framing.switched.connect(self._reframe)
        self.period.chosen.connect(
            lambda period: document.edit("change volume", _with_volume(document.project, period=period))
        )

    @property
    def first_field(self) -> Field:
        return self.fields["cost_action" if self.framing.index else "cost_fn"]

    def _show_more(self) -> None:
        self._more.show()
        self.currency.setFocus()
        self.more.hide()

    def _reframe(self) -> None:
        project, (kept, other) = self.document.project, (_MISTAKES, _ACTING)[:: -1 if self.framing.index else 1]
        returning = {key: value for key, value in self._set_aside.items() if key in kept and value is not None}
        self._set_aside = {key: getattr(project.setting, key) for key in other}
        project = project.with_setting(**dict.fromkeys(other), **returning)
        self.document.edit("change what is at stake", project if self.framing.index else project.ranked_plainly())
        self.refresh()

    def refresh(self) -> None:
        evaluation, project = self.document.evaluation, self.document.project
        setting, words, amount = project.setting, Vocabulary(project), project.source and project.source.amount
        is_new = not setting.has_costs and not self._set_aside
        if setting.has_action != setting.has_mistake_costs or (is_new and amount):
            with QSignalBlocker(self.framing):
                self.framing.select(not setting.has_mistake_costs)
        is_acting, has_both = bool(self.framing.index), setting.has_action and setting.has_mistake_costs
        for key, (_, label) in (_MISTAKES | _ACTING).items():
            self._labels[key].say(words.text(label))
            self.fields[key].show_value(value := getattr(setting, key))
            is_wanted = is_acting == (key in _ACTING)
            self._rows[key].setVisible(is_wanted or value is not None)
        self.fields["benefit_tp"].setVisible(not amount or setting.benefit_tp is not None)
        miss, alarm = setting.mistake_prices
        self._labels["ratio"].say(words.text("Or just the ratio: one {miss} is as bad as this many {alarms}"))
        self.ratio.show_value(numbers.significant(miss / alarm, 4) if setting.has_mistake_costs and alarm else None)
        self._rows["ratio"].setVisible(not (is_acting or has_both))
        self._both.setVisible(has_both)
        has_columns = (
            isinstance(evaluation, Rows) and evaluation.source.is_by_row and not isinstance(evaluation, ManyClasses)
        )
        self.amount.setVisible(has_columns)
        self.amount.show_column(amount or None, is_in_use=is_acting or has_both)
        self._labels["volume"].say(words.text("Give totals for this many {cases}"))
        self.currency.show_value(project.words.currency)
        self.volume.show_value(project.volume.cases)
        self.period.select(project.volume.period)
        if project.words.currency or project.volume.cases:
            self._more.show()
            self.more.hide()
