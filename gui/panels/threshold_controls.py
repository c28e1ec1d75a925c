"""The slider, its box, and "Choose it for me"."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAccessible, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from core.charts.scores import pointed_threshold, score_axis
from core.errors import InputError
from core.evaluation import Scored
from core.project import Project
from core.source import Period
from core.stats.catalogue import METRICS
from core.stats.thresholds import ASSURABLE, TARGETED, Rule, RuleKind
from core.uses import Volume
from core.wording import decisions
from core.wording.actions import Action
from core.wording.vocabulary import Vocabulary
from gui import gestures, theme
from gui.document import Document
from gui.panels.fields import Field, labelled
from gui.panels.threshold_boxes import ThresholdBox
from gui.widgets import spoken
from gui.widgets.controls import ARROW_STEPS, Choice, link_button
from gui.widgets.forms import COUNT, OPTIONAL_COUNT, PERCENT
from gui.widgets.labels import Label, heading
from gui.widgets.layouts import column, configured, holding, row

_POSITIONS = 1000
_RULES: dict[RuleKind | None, str] = {
    None: "No, I’ll set it",
    "cost": "Lowest cost",
    "youden": "Best balance (Youden)",
    "f1": "Best F1 score",
    "sensitivity": "{Sensitivity} at least…",
    "specificity": "{Specificity} at least…",
    "precision": "Precision at least…",
    "top": "We can review only…",
}
_PERIODS = {"": "in all"} | {period.value: f"each {period}" for period in Period}
_FIRST_TARGETS = {"sensitivity": 0.9, "specificity": 0.9, "precision": 0.8}


class Slider(QSlider):
    stepped = Signal(int)
    _reading = ""

    def read_as(self, threshold: str) -> None:
        if threshold != self._reading:
            self._reading = threshold
            spoken.renamed(self)

    def spoken_role(self) -> QAccessible.Role:
        return QAccessible.Role.Slider

    def spoken_name(self) -> str:
        """Qt would give its position, from 0 to 1,000, as its value."""
        return f"{self.accessibleName()}: {self._reading}"

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROW_STEPS.get(Qt.Key(event.key())):
            self.stepped.emit(step)
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ThresholdControls(QWidget):
    """Of the threshold, or with `is_second` of the other edge of the grey zone."""

    def __init__(self, document: Document, is_second: bool = False) -> None:
        super().__init__()
        self.document, self.is_second, self._what = document, is_second, "second" if is_second else "threshold"
        self.box = ThresholdBox(document, is_second)
        name, its = self.box.accessibleName(), " of the second threshold" if is_second else ""
        self.slider = configured(
            Slider(Qt.Orientation.Horizontal), maximum=_POSITIONS, pageStep=_POSITIONS // 20, accessibleName=name
        )
        self.box.setFixedWidth(theme.px(112))
        self.rule = Choice("Choose the second for me" if is_second else "Choose it for me")
        self.target = Field(document, f"Target{its}", PERCENT, self._retarget)
        self.target_label, self.note = Label(), Label(muted=True, size=12)
        self.target_row = holding(labelled(self.target_label, self.target, 112))
        self.per = Choice(f"Period{its}", _PERIODS)
        self.arriving = Field(document, f"Cases in a period{its}", OPTIONAL_COUNT, self._with_volume)
        self._arriving_label = Label()
        self._per_row = holding(labelled("That is", self.per, 112))
        self._arriving_row = holding(labelled(self._arriving_label, self.arriving, 112))
        self.assured = QCheckBox("Assure it on new cases")
        self.assured.clicked.connect(
            lambda on: self._edit("assure target", lambda project: project.with_rule(assured=on))
        )
        self.note.linkActivated.connect(document.requested)
        self.pin = link_button("Pin", self._pin)
        self.zone = link_button(
            "Remove" if is_second else "Add a review or grey zone", partial(document.requested.emit, Action.ZONE)
        )
        self.title = heading(name)
        self._shown: object = None
        self._rule: Rule | None = None
        rows = (self.target_row, self._per_row, self._arriving_row, self.assured, self.note)
        self.setLayout(
            column(
                row(self.title, self.pin, self.zone, stretch=(1,)),
                row(self.slider, self.box),
                self.box.message,
                labelled("Choose it for me", self.rule, 186),
                *rows,
                spacing=4,
            )
        )
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(document.finish)
        self.slider.stepped.connect(lambda direction: gestures.step(document, self._what, direction))
        self.rule.chosen.connect(self._choose)
        self.per.chosen.connect(lambda per: self._edit("change capacity", lambda project: project.with_rule(per=per)))

    def _edit(self, step: str, change: Callable[[Project], Project]) -> None:
        self.document.edit(step, self.box.changed(self.document.project, change))

    def _retarget(self, project: Project, target: float | None) -> Project:
        if target is None:
            raise InputError("Type a target.")
        return self.box.changed(project, lambda project: project.with_rule(target=target))

    def _with_volume(self, project: Project, cases: int | None) -> Project:
        return replace(project, volume=Volume(cases, Period(self.per.value)))

    def _slid(self, position: int) -> None:
        evaluation = self.box.edge
        value = pointed_threshold(evaluation, float(score_axis(evaluation).at(position / _POSITIONS)))
        gestures.drag(self.document, self._what, value, self.slider)
        if not self.slider.isSliderDown():
            self.document.finish()

    def _choose(self, kind: RuleKind | None) -> None:
        """With no rule, the threshold stays where it is."""
        evaluation = self.box.edge
        volume = evaluation.project.volume
        targets = _FIRST_TARGETS | {"top": max((volume.cases or evaluation.counts.total) // 100, 1)}
        per = volume.period.value if kind == "top" and volume.cases else ""
        cut = (None, Rule(kind, targets.get(kind, 0), per=per)) if kind else (evaluation.threshold, None)
        self._edit("choose threshold", lambda project: project.with_threshold(*cut))

    def _pin(self) -> None:
        pinned = self.box.edge.threshold if self.document.project.pinned is None else None
        self.document.edit("pin threshold", replace(self.document.project, pinned=pinned))
        self.document.requested.emit(Action.PAGE.of("Choose"))

    def _show_capacity(self, evaluation: Scored, words: Vocabulary) -> None:
        rule = evaluation.rule
        per = Period(rule.per) if rule and rule.per else None
        self._per_row.setVisible(bool(rule and rule.kind == "top"))
        self.per.select(per or "")
        self._arriving_row.setVisible(per is not None)
        if per:
            arriving = evaluation.project.volume.per(per)
            self._arriving_label.say(words.text("Out of how many {cases} a {per}", per=per))
            self.arriving.setPlaceholderText("as in the file" if evaluation.periods(per) else "needed")
            self.arriving.show_value(arriving and round(arriving))

    def _show_title(self, evaluation: Scored) -> None:
        self.title.say(f"{self.box.zone}: threshold" if self.box.zone else self.box.accessibleName())
        self.pin.setText("Pin" if evaluation.project.pinned is None else "Unpin")
        self.pin.setVisible(not evaluation.model.second)
        self.zone.setVisible(self.is_second or (not evaluation.model.second and evaluation.has_both_classes))

    def refresh(self) -> None:
        evaluation = self.box.edge
        if self.document.dragging and self._shown == (evaluation.threshold, evaluation.rule):
            return  # Something else is being dragged, and letting go refreshes everything.
        self._shown = evaluation.threshold, evaluation.rule
        self.box.refresh()
        self.slider.read_as(self.box.written)
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(float(score_axis(evaluation).share(evaluation.threshold)) * _POSITIONS))
        if not (self.document.dragging and evaluation.rule == self._rule):  # A drag changes no more than that.
            self._show_rule(evaluation)
        self._show_title(evaluation)
        self.note.say(decisions.threshold_note(evaluation))

    def _show_rule(self, evaluation: Scored) -> None:
        words, rule = Vocabulary(evaluation.as_set.project), evaluation.rule
        self._rule, kind = rule, rule.kind if rule else None
        unavailable = METRICS.keys() - evaluation.metrics.keys()
        names = {"Sensitivity": words.title("sensitivity"), "Specificity": words.title("specificity")}
        self.rule.offer(
            {key: text.format(**names) for key, text in _RULES.items() if key == kind or key not in unavailable}, kind
        )
        self.rule.setEnabled(evaluation.ranking.has_both_classes)
        self.target.kind = COUNT if kind == "top" else PERCENT
        most = "Most {cases} to review" if evaluation.project.reviews_between else "Most {cases} to flag"
        self.target_label.say(words.text(most) if kind == "top" else "At least")
        self.target_row.setVisible(kind in TARGETED)
        self.target.show_value(rule.target if rule else None)
        self.assured.setVisible(kind in ASSURABLE)
        self.assured.setChecked(bool(rule and rule.assured))
        self._show_capacity(evaluation, words)
