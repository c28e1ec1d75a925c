"""What dragging and the arrow keys do, wherever they happen."""

import math
from dataclasses import replace

from core.project import Project
from core.stats.thresholds import Rule
from gui.document import Document

_PREVALENCE_STEP = 1.25


def with_class(document: Document, index: int) -> Project:
    """One class against the rest."""
    project = document.project.swap() if document.project.swapped else document.project
    name = document.evaluation.rows.dataset.classes[index]
    return replace(project.from_file().with_words(positive=name, negative=f"not {name}"), focus_class=index)


def _changed(document: Document, what: str, value: float) -> Project:
    if what == "class":
        return with_class(document, int(value))
    return (
        document.project.with_threshold(value)
        if what == "threshold"
        else document.project.with_setting(prevalence=value)
    )


def drag(document: Document, what: str, value: float, by: object) -> None:
    document.dragging = True
    document.edit(f"change {what}", _changed(document, what, value), by)


def step(document: Document, what: str, direction: int) -> None:
    """To the next observed score, prevalence or class."""
    evaluation = document.evaluation
    if what == "threshold":
        value = evaluation.ranking.next_score(evaluation.cut, stricter=direction == evaluation.view.sign)
    elif what == "class":
        value = (document.project.focus_class + direction) % len(evaluation.rows.dataset.classes)
    else:
        now = evaluation.setting.prevalence or evaluation.counts.positives / evaluation.counts.total
        value = min(max(float(f"{now * math.pow(_PREVALENCE_STEP, direction):.2g}"), 1e-6), 0.99)
    document.edit(f"change {what}", _changed(document, what, value))


def choose_by(document: Document, rule: Rule | None) -> None:
    """With no rule, the threshold stays where it is and is set by hand from now on."""
    project = document.project
    if rule and rule.kind == "cost" and not project.setting.has_costs:
        project = project.with_setting(cost_fn=1, cost_fp=1)
    document.edit("choose threshold", project.with_threshold(None if rule else document.evaluation.cut, rule))
