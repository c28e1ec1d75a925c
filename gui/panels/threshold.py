"""The Threshold tab."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout

from core import illustration
from core.evaluation import Evaluation, Scored
from core.sections import automation, calibration, moving, needs, threshold, topics, zones
from core.sections.blocks import Block
from core.stats.counts import Counts
from core.wording.zones import ZONE_NAMES
from gui import theme
from gui.document import Document, State
from gui.panels.automation import Automation, Confidences, certainty_choice
from gui.panels.card import Card
from gui.panels.page import Page
from gui.widgets.controls import Button, Switch
from gui.widgets.layouts import column, configured, holding, row
from gui.widgets.surface import Surface

_LARGE_CHART, _SMALL_CHART = 330, 142


def _counts_or_shares(counts: Counts) -> Switch:
    switch = Switch("Counts", "Shares")
    switch.select(threshold.wants_shares(counts))
    return switch


class _OfScores(Page):
    topic = topics.THRESHOLD
    hint = "Drag on any chart to move the threshold"

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        return needs.scores(evaluation)


class Choose(_OfScores):
    name = "Choose"
    keywords = "cut-off cutoff cut point trade-off distribution histogram illustration assured corrected optimism"

    @classmethod
    def form(cls, evaluation: Evaluation) -> type[Page] | None:
        if isinstance(evaluation, Scored):
            return cls
        if topics.AUTOMATION.applies(evaluation):
            return Automation
        if illustration.is_possible(evaluation) and not needs.scores_within(evaluation):
            return Illustration
        return Confidences if automation.could_have_confidences(evaluation) else None

    def build(self) -> QLayout:
        self.scale = _counts_or_shares(self.document.evaluation.counts)
        trade, alerts = (
            self.card(lambda e: zones.answer(e) or moving.trade(e), steady=True),
            self.card(threshold.alerts, bare=True),
        )
        picture = self.card(
            lambda e: moving.picture(e, self.scale.index == 1), switch=self.scale, chart_height=_LARGE_CHART
        )
        self.curves = [self.card(part, chart_height=_SMALL_CHART) for part in (moving.roc, moving.precision_recall)]
        self.outlook = self.card(lambda e: threshold.on_new_data(e) + zones.how_chosen(e) + moving.rules(e))
        self.names = Switch(*(f"{names[0]} / {names[-1].lower()}" for names in ZONE_NAMES.values()))
        self.names.switched.connect(self._rename)
        self.zones = self.card(zones.table, switch=self.names, title="What each zone means", slow=topics.ZONES.applies)
        chosen = column(picture, self.zones, self.outlook, stretch=(1,))
        charts = self.beside(chosen, column(*self.curves, None), stretch=(5, 2), least=800)
        return column(trade, alerts, charts, None, stretch=(0, 0, 1000))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The two curves share what is in sight, however long the text beside them grows."""
        for card in self.curves:
            card.setFixedHeight(min(max((self.height() - theme.px(110)) // 2, theme.px(200)), theme.px(420)))
        super().resizeEvent(event)

    def _rename(self) -> None:
        self.document.edit("name zones", replace(self.document.project, zone_names=list(ZONE_NAMES)[self.names.index]))

    def refresh(self) -> None:
        self.names.select(list(ZONE_NAMES).index(self.document.project.zone_names))
        super().refresh()


class Illustration(Page):
    """Its simulated scores live in a document of their own, so nothing can save them or report on them."""

    def build(self) -> QLayout:
        self.simulated = Document(self, self.document.jobs, self._simulate())
        self._of = self.document.project
        self.lacking, self.label = self.card(needs.scores), self.card(moving.illustration_note, bare=True)
        self.offer = configured(Button("Show an illustration", self._reveal), objectName="primary")
        self.scale = _counts_or_shares(self.document.evaluation.counts)
        self.trade = Card(self.simulated, moving.trade, steady=True)
        self.picture = Card(
            self.simulated,
            lambda e: moving.illustration(e, self.scale.index == 1),
            switch=self.scale,
            chart_height=_LARGE_CHART - 50,
        )
        self.cards += [self.trade, self.picture]
        self.simulated.changed.connect(self.trade.refresh)
        self.simulated.changed.connect(self.picture.refresh)
        self.invitation = Surface.around(self.card(moving.illustration_offer, bare=True), row(self.offer, None))
        self.shown = holding(column(self.label, self.trade, self.picture, stretch=(0, 0, 1)))
        self.shown.hide()
        self.certainty = certainty_choice(self.document)
        self._confidences = Surface.around(self.card(automation.offer, bare=True), row(self.certainty, None))
        return column(self.invitation, self.shown, self.lacking, self._confidences, None, stretch=(0, 1000))

    def _simulate(self) -> State:
        return State.of(*illustration.simulate(self.document.evaluation))

    def _reveal(self) -> None:
        self.setFocus()
        self.invitation.hide()
        self.shown.show()

    def refresh(self) -> None:
        if self._of is not self.document.evaluation.project:
            self._of = self.document.evaluation.project
            self.simulated.start(self._simulate())
        self._confidences.setVisible(automation.could_have_confidences(self.document.evaluation))
        self.certainty.show_column(None)
        super().refresh()


class Curves(_OfScores):
    name = "Curves"
    keywords = "ROC AUC precision recall curve trade-off likelihood ratios bands"

    def build(self) -> QLayout:
        self.lines = Switch("Specificity", "Precision")
        chart = partial(self.card, chart_height=250)
        answer, alerts = self.card(threshold.ranking), self.card(threshold.alerts, bare=True)
        curves = self.beside(chart(threshold.roc), chart(threshold.precision_recall))
        self.trade_off = chart(lambda e: threshold.trade_off(e, self.lines.index == 1), switch=self.lines)
        areas = self.card(threshold.areas)
        self.bands = self.card(lambda e: topics.BANDS.blocks(e) if topics.BANDS.applies(e) else [])
        return column(answer, alerts, curves, self.trade_off, areas, self.bands, None, stretch=(0, 0, 1000, 700))

    def refresh(self) -> None:
        super().refresh()
        self.lines.setVisible("precision" in self.document.evaluation.metrics)


class Listing(_OfScores):
    name = "Table"
    keywords = "every threshold list cut-offs coordinates"
    hint = "Click a row to use it, or a heading to sort"

    def build(self) -> QLayout:
        answer = self.card(moving.standing)
        self.table = self.card(threshold.table, fills=True, slow=True)
        return column(answer, self.table, stretch=(0, 1))


class Calibration(Page):
    name, topic = "Calibration", topics.CALIBRATION
    keywords = "probabilities reliability decision curve net benefit"

    @classmethod
    def needs(cls, evaluation: Evaluation) -> list[Block]:
        return needs.probabilities(evaluation)

    def build(self) -> QLayout:
        answer = self.card(calibration.answer)
        charts = (self.card(part, chart_height=230) for part in (calibration.reliability, calibration.decision_curve))
        return column(answer, self.beside(*charts), self.card(calibration.reading), None, stretch=(0, 1000))
