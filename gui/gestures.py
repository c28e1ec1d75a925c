"""What dragging and the arrow keys do, wherever they happen."""

import math

from core.evaluation import ManyClasses, Scored
from core.findings.automation import automation
from core.project import Project
from core.uses import Cut
from core.wording import numbers
from gui.document import Document

_PREVALENCE_STEP = 1.25


def changed(document: Document, what: str, value: float) -> Project:
    project = document.project
    if what == "class":
        assert document.state.analysis is not None
        return project.with_class(int(value), document.state.analysis.dataset.classes[int(value)])
    if what == "second":
        return project.exchanged().with_threshold(value).exchanged()
    if what == "certainty":
        return project.with_model(unreviewed=Cut(value))
    return project.with_threshold(value) if what == "threshold" else project.with_setting(prevalence=value)


def _step_name(what: str) -> str:
    return "change threshold" if what in ("second", "certainty") else f"change {what}"


def drag(document: Document, what: str, value: float, by: object) -> None:
    document.dragging = True
    document.edit(_step_name(what), changed(document, what, value), by)


def step(document: Document, what: str, direction: int) -> None:
    """To the next observed score, prevalence or class."""
    evaluation = document.evaluation
    if what == "certainty" and (found := automation(evaluation)):  # More go through towards the right.
        value = found.passing.ranking.next_score(found.passing.threshold, stricter=direction < 0)
    elif what in ("threshold", "second") and isinstance(evaluation, Scored):
        moved = evaluation.second if what == "second" and evaluation.second else evaluation
        value = moved.ranking.next_score(moved.threshold, stricter=direction == moved.lens.sign)
    elif what == "class" and isinstance(evaluation, ManyClasses):
        order = evaluation.order
        value = order[(order.index(document.project.focus_class) + direction) % len(order)]
    else:
        now = evaluation.setting.prevalence or evaluation.counts.prevalence
        value = min(max(numbers.significant(now * math.pow(_PREVALENCE_STEP, direction), 2), 1e-6), 0.99)
    document.edit(_step_name(what), changed(document, what, value))
