"""The flow of cases, from screening to the four cells."""

import textwrap
from typing import NamedTuple

from core.charts.chart import Margins
from core.charts.flow import Flow
from core.dataset import Fate
from core.evaluation import Evaluation, ManyClasses, Rows
from core.quoting import quoted, shortened
from core.sections import steps
from core.sections.blocks import Block, Figure
from core.wording.numbers import count, percent
from core.wording.vocabulary import Vocabulary


class Stage(NamedTuple):
    """One that loses cases, for these reasons."""

    title: str
    reasons: list[tuple[str, int]]
    remaining: str

    @property
    def lost(self) -> int:
        return sum(cases for _, cases in self.reasons)


def _in_the_files(evaluation: Rows, words: Vocabulary) -> list[Stage]:
    dataset, unclear = evaluation.dataset, evaluation.equivocal

    def having(fate: Fate) -> int:
        return dataset.cases(dataset.fates == fate) if dataset.tally[fate] else 0

    alone = [("only in the first file", having(Fate.NO_PARTNER)), ("only in the linked file", having(Fate.ONLY_LINKED))]
    gaps = [
        ("not checked" if evaluation.source.sampled_by else words.text("no {actual}"), having(Fate.NO_ACTUAL)),
        ("the raters tied", having(Fate.TIED)),
        ("no result", having(Fate.NO_RESULT)),
        ("otherwise equivocal", having(Fate.INDETERMINATE) - (unclear.total if unclear else 0)),
    ]
    return [
        Stage("No partner", alone, "Linked"),
        Stage("Excluded", steps.exclusions(evaluation, in_cases=True), "Eligible"),
        Stage("Left out", gaps, "With both results"),
    ]


def _start(evaluation: Evaluation) -> str:
    if not isinstance(evaluation, Rows):
        return "Entered"
    return "In the files" if evaluation.source.other_files else "In the file"


def losses(evaluation: Evaluation, with_screening: bool = True) -> list[Stage]:
    project = evaluation.project
    screened = [(each.reason, each.cases) for each in project.report.screened_out if with_screening]
    stages = [Stage("Excluded at screening", screened, _start(evaluation))]
    if isinstance(evaluation, Rows):
        stages += _in_the_files(evaluation, Vocabulary(project))
    else:
        stages.append(Stage("Left out", [("not checked", sum(project.unchecked))], "With both results"))
    return [stage for stage in stages if stage.lost]


def with_both_results(evaluation: Evaluation) -> int:
    return int(evaluation.observed.total) + (evaluation.equivocal.total if evaluation.equivocal else 0)


def _branches(evaluation: Evaluation, words: Vocabulary, all_classes: bool) -> list[tuple[str, str]]:
    counts, unclear = evaluation.observed, evaluation.equivocal
    if isinstance(evaluation, ManyClasses) and all_classes:
        right = int(evaluation.classes.observed.trace())
        outcomes = {words.text("Right", "Agreed"): right, words.text("Wrong", "Differed"): counts.total - right}
        outcomes |= {"Equivocal": unclear.total} if unclear and unclear.total else {}
        return [(f"{name}\n{count(cases)}", "") for name, cases in outcomes.items()]
    truth, result = words.terms["actual_axis"], words.terms["predicted_axis"]
    positive, negative = (shortened(words.label(side), 16 if unclear else 26) for side in (True, False))
    # A test is positive or negative, whatever the classes are called.
    flagged, cleared = ("positive", "negative") if words.is_clinical else (positive, negative)
    results = [(flagged, counts.tp, counts.fp), (cleared, counts.fn, counts.tn)]
    results[1:1] = [("equivocal", unclear.positives, unclear.negatives)] if unclear else []
    return [
        (
            f"{result} {name}\n{count(positives + negatives)}",
            f"{truth} {positive}: {count(positives)}\n{truth} {negative}: {count(negatives)}",
        )
        for name, positives, negatives in results
    ]


def flow(evaluation: Evaluation, all_classes: bool = False, cohort: str = "") -> list[Block]:
    """`cohort` names a set of new data."""
    words, analysed = Vocabulary(evaluation.project), with_both_results(evaluation)
    stages = losses(evaluation, with_screening=not cohort)
    left = entered = analysed + sum(stage.lost for stage in stages)
    is_screened = not cohort and any(each.cases for each in evaluation.project.report.screened_out)
    boxes, branches = [], _branches(evaluation, words, all_classes)
    for stage in stages or [Stage("Left out", [], "With both results")]:
        left -= stage.lost
        reasons = (textwrap.fill(f"{shortened(why, 100)}:\xa0{count(n)}", 40) for why, n in stage.reasons if n)
        loss = "\n".join((f"{stage.title}: {count(stage.lost)}", *reasons)).replace("\xa0", " ")
        boxes.append((loss, f"{stage.remaining}: {count(left)}"))
    chart = Flow(
        title=words.text("Flow of {cases} in {name}" if cohort else "Flow of {cases}", name=quoted(cohort, 40)),
        summary=f"{count(entered)} entered and {count(analysed)} had both results ({percent(analysed / entered, 0)}).",
        margins=Margins(4, 4, 4, 4),
        height=Flow.height_for(boxes, branches),
        entered=f"{'Screened' if is_screened else _start(evaluation)}: {count(entered)}",
        stages=tuple(boxes),
        branches=tuple(branches),
    )
    return [Figure(chart)]
