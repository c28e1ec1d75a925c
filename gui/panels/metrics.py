"""The Metrics page: the chosen one explained, beside the list of them all."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QLayout

from core.evaluation import Evaluation
from core.project import Project
from core.sections import metrics, overview, topics
from core.stats.catalogue import METRICS
from core.stats.metric import Metric
from core.wording.actions import Action
from core.wording.numbers import stated_percent
from gui import theme
from gui.panels.fields import Field, labelled
from gui.panels.page import Page
from gui.widgets.controls import Choice, link_button
from gui.widgets.forms import NUMBER
from gui.widgets.layouts import column, holding, row

_LEVELS = (0.8, 0.9, 0.95, 0.99, 0.999)
_DECIMALS = {places: f"{places} decimals" if places else "Usual digits" for places in (None, 2, 3, 4, 6)}
_PARAMETERS = {key: metric.parameter for key, metric in METRICS.items() if metric.parameter}


def _with_parameter(name: str, project: Project, value: float | None) -> Project:
    return project if value is None else project.with_method(**{name: value})


class Metrics(Page):
    name, topic = "Metrics", topics.METRICS
    is_of_one_class = True
    keywords = "formula working decimals digits confidence level intervals"
    hint = "Click a metric to see its working"
    key = "sensitivity"

    def build(self) -> QLayout:
        document = self.document
        self.level = Choice("Confidence level", letters=12)
        self.family = Choice(
            "Interval methods",
            {"recommended": "Recommended intervals", "classic": "Classic intervals (epiR, pROC)"},
            19,
        )
        self.level.chosen.connect(
            lambda level: document.edit("change confidence", document.project.with_method(confidence=level))
        )
        self.family.chosen.connect(
            lambda family: document.edit("change intervals", document.project.with_method(family=family))
        )
        self.decimals = Choice("Decimals", _DECIMALS, 10)
        self.decimals.chosen.connect(
            lambda decimals: document.edit("change decimals", replace(document.project, decimals=decimals))
        )
        self.advice = link_button("Which metric should I use?", partial(document.requested.emit, Action.ADVICE))
        self.list = self.card(lambda e: metrics.table(e, self._metric(e).key), fills=True)
        self.list.setMinimumHeight(theme.px(300))
        self.detail = self.card(lambda e: metrics.explanation(e, self._metric(e)))
        self.parameters = {
            key: Field(document, parameter.label, NUMBER, partial(_with_parameter, parameter.field))
            for key, parameter in _PARAMETERS.items()
        }
        self._rows = {
            key: holding(labelled(field.accessibleName(), field, 70)) for key, field in self.parameters.items()
        }
        explained = column(*self._rows.values(), self.detail, stretch=(0, 0, 1))
        note = self.card(lambda e: overview.one_class(e) + metrics.as_observed(e), bare=True)
        return column(
            self.beside(row(self.decimals, self.level), row(self.family, None, self.advice), stretch=(0, 1), least=780),
            note,
            self.beside(explained, self.list, stretch=(2, 3), least=540),
            stretch=(0, 0, 1),
        )

    def _metric(self, evaluation: Evaluation) -> Metric:
        return evaluation.metrics.get(self.key, METRICS["sensitivity"])

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        method, metric = evaluation.project.method, self._metric(evaluation)
        levels = sorted({*_LEVELS, method.confidence})
        self.level.offer({level: f"{stated_percent(level)} confidence" for level in levels}, method.confidence)
        self.decimals.select(evaluation.project.decimals)
        self.family.select(method.family)
        self.advice.setVisible("precision" in evaluation.metrics)
        for key, parameter in _PARAMETERS.items():
            self._rows[key].setVisible(key == metric.key)
            self.parameters[key].show_value(getattr(method, parameter.field))
        self.document.lit.emit(metric.formula.cells if metric.formula else ())
        super().refresh()

    def leave(self) -> None:
        self.document.lit.emit(())
        super().leave()
