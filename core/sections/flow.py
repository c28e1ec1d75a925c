"""The flow of cases, from screening to the four cells."""

import math
import textwrap
from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np

from core.charts.chart import Margins
from core.charts.flow import Flow
from core.cohort import Cohort
from core.dataset import Fate
from core.design import has_result
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.quoting import quoted, shortened
from core.sections import steps
from core.sections.blocks import Block, Figure
from core.stats.memo import once
from core.wording import decisions, design
from core.wording.numbers import count, percent
from core.wording.text import capitalised, joined, one_or_many
from core.wording.validation import cohort_name
from core.wording.vocabulary import Vocabulary

_HELD_BACK = "Held back for validation"


class Stage(NamedTuple):
    """One that loses cases, for these reasons."""

    title: str
    reasons: list[tuple[str, int]]
    remaining: str
    divides: bool = False  # It holds them back for validation, and loses none to the study.

    @property
    def lost(self) -> int:
        return sum(cases for _, cases in self.reasons)


@once
def unchecked(evaluation: Evaluation) -> tuple[int, int]:
    """The flagged and the cleared whose true class was never checked. They stay in the study, under their result."""
    if not isinstance(evaluation, Rows):
        return evaluation.project.unchecked
    if not evaluation.source.sampled_by or isinstance(evaluation, ManyClasses):
        return 0, 0
    dataset, analysis, lens = evaluation.dataset, evaluation.analysis, evaluation.lens
    has_clear_result = ~np.isnan(analysis.result(lens.model).strength(isinstance(evaluation, Scored), False))
    rows, flagged = (dataset.fates == Fate.NO_ACTUAL) & has_clear_result, analysis.flagged(lens, evaluation.threshold)
    return dataset.cases(rows & flagged), dataset.cases(rows & ~flagged)


def _analysed(evaluation: Evaluation) -> str:
    return "With a result" if any(unchecked(evaluation)) else "With both results"


def _without_result(evaluation: Rows) -> list[tuple[str, int]]:
    """By what the cell said, in the first test that has no result."""
    dataset, found = evaluation.dataset, Counter[str]()
    rows = dataset.fates == Fate.NO_RESULT.value
    cases = dataset.cases(rows)
    for result in dataset.results if cases else ():
        lacking = rows & ~has_result(result)
        rows = rows & ~lacking
        if written := result.written:
            for code in (code for code in np.unique(written.codes[lacking]) if code >= 0 and written.texts[code]):
                found[f"result {quoted(written.texts[code], 30)}"] += dataset.cases(lacking & (written.codes == code))
    return [*found.items(), ("no result", cases - found.total())]


def _having(evaluation: Rows, fate: Fate) -> int:
    dataset = evaluation.dataset
    return dataset.cases(dataset.fates == fate) if dataset.tally[fate] else 0


def otherwise_set_aside(evaluation: Rows) -> int:
    """How many were set aside although the shown result is clear."""
    return _having(evaluation, Fate.INDETERMINATE) - evaluation.set_aside


def left_out(evaluation: Rows, whose: str) -> str:
    """For the methods, counted as the diagram counts them. Empty if there are none."""
    missing = _having(evaluation, Fate.NO_ACTUAL) - sum(unchecked(evaluation)) + _having(evaluation, Fate.NO_RESULT)
    unclear = otherwise_set_aside(evaluation)
    kinds = (missing, "a missing value"), (unclear, decisions.otherwise_equivocal(evaluation))
    if not (parts := [f"{count(n)} with {why}" for n, why in kinds if n]):
        return ""
    verb = one_or_many(missing + unclear, "was", "were")
    return f"Of {whose}, {joined(parts)} {verb} left out, with no imputation."


def _in_the_files(evaluation: Rows, words: Vocabulary, cohort: Cohort | None) -> list[Stage]:
    """The story of those held back starts from the split, since the other side's tells what came before."""
    having, excluded = partial(_having, evaluation), steps.around_the_split(evaluation, True, cohort)
    alone = [("only in the first file", having(Fate.NO_PARTNER)), ("only in the linked file", having(Fate.ONLY_LINKED))]
    gaps = [
        (words.text("no {actual}"), having(Fate.NO_ACTUAL) - sum(unchecked(evaluation))),
        ("the raters tied", having(Fate.TIED)),
        *_without_result(evaluation),
        (decisions.otherwise_equivocal(evaluation), otherwise_set_aside(evaluation)),
    ]
    first = [
        Stage("No partner", alone, "Linked"),
        Stage("Excluded", excluded.before, "Eligible"),
        Stage(_HELD_BACK, [(_HELD_BACK, excluded.other_side)], "For development", divides=True),
    ]
    last = [Stage("Excluded", excluded.after, "Eligible"), Stage("Left out", gaps, _analysed(evaluation))]
    return last if cohort and cohort.split_by else first + last


def _start(evaluation: Evaluation) -> str:
    if not isinstance(evaluation, Rows):
        return "Entered"
    return "In the files" if evaluation.source.other_files else "In the file"


def losses(evaluation: Evaluation, cohort: Cohort | None = None) -> list[Stage]:
    """`cohort` is given for a set of new data. Whoever was screened out belongs to the original."""
    project = evaluation.project
    screened = [(each.reason, each.cases) for each in project.report.screened_out if not cohort]
    stages = [Stage("Excluded at screening", screened, _start(evaluation))]
    if isinstance(evaluation, Rows):
        stages += _in_the_files(evaluation, Vocabulary(project), cohort)
    return [stage for stage in stages if stage.lost]


def with_both_results(evaluation: Evaluation) -> int:
    return int(evaluation.observed.total) + evaluation.set_aside


def with_a_result(evaluation: Evaluation) -> int:
    return with_both_results(evaluation) + sum(unchecked(evaluation))


def _branches(evaluation: Evaluation, words: Vocabulary, all_classes: bool) -> list[tuple[str, str]]:
    counts, unclear = evaluation.observed, evaluation.equivocal if evaluation.set_aside else None
    if isinstance(evaluation, ManyClasses) and all_classes:
        right = int(evaluation.classes.observed.trace())
        outcomes = {words.text("Right", "Agreed"): right, words.text("Wrong", "Differed"): counts.total - right}
        outcomes |= {"Equivocal": unclear.total} if unclear else {}
        return [(f"{name}\nn = {count(cases)}", "") for name, cases in outcomes.items()]
    positive, negative = (shortened(words.label(side), 20 if unclear else 30) for side in (True, False))
    subject, rule = capitalised(words.terms["subject"]), ""
    if isinstance(evaluation, Rows):
        subject = shortened(evaluation.model.name, 18 if unclear else 28)
    if isinstance(evaluation, Scored) and math.isfinite(evaluation.threshold):
        rule = f"\n({shortened(decisions.flagged_scores(evaluation), 24)})"
    flagged, cleared = unchecked(evaluation)
    results = [(f"positive{rule}", counts.tp, counts.fp, flagged), ("negative", counts.fn, counts.tn, cleared)]
    results[1:1] = [("equivocal", unclear.positives, unclear.negatives, 0)] if unclear else []

    def division(positives: int, negatives: int, unknown: int) -> str:
        parts = [(positive, positives), (negative, negatives), *([("not checked", unknown)] if unknown else [])]
        return "\n".join((f"{words.terms['actual_axis']}:", *(f"{name} (n = {count(n)})" for name, n in parts)))

    return [(f"{subject} {name}\nn = {count(sum(cases))}", division(*cases)) for name, *cases in results]


def flow(evaluation: Evaluation, all_classes: bool = False, cohort: Cohort | None = None) -> list[Block]:
    words, analysed = Vocabulary(evaluation.project), with_a_result(evaluation)
    stages = losses(evaluation, cohort)
    left = entered = analysed + sum(stage.lost for stage in stages)
    is_screened = not cohort and any(each.cases for each in evaluation.project.report.screened_out)
    boxes, branches = [], _branches(evaluation, words, all_classes)
    for stage in stages:
        left -= stage.lost
        reasons = (
            textwrap.fill(f"• {shortened(why, 100)} (n\xa0=\xa0{count(n)})", 38, subsequent_indent="   ")
            for why, n in stage.reasons
            if n and not stage.divides
        )
        loss = "\n".join((f"{stage.title} (n = {count(stage.lost)})", *reasons)).replace("\xa0", " ")
        boxes.append((loss, f"{stage.remaining} (n = {count(left)})"))
    start = f"{'Screened' if is_screened else _start(evaluation)} (n = {count(entered)})"
    if cohort and cohort.split_by:
        start = f"{_HELD_BACK} (n = {count(entered)})"
    elif people := None if is_screened else design.people_entered(evaluation):
        start += f", from {people}"
    if boxes and (units := design.rows_of_cases(evaluation)) and not any(unchecked(evaluation)):
        boxes[-1] = boxes[-1][0], f"{boxes[-1][1]}: {units}"
    chart = Flow(
        title=words.text("Flow of {cases} in {name}", name=cohort_name(cohort))
        if cohort
        else words.text("Flow of {cases}"),
        summary=f"{count(entered)} entered and {count(analysed)} were analysed ({percent(analysed / entered, 0)}).",
        margins=Margins(4, 4, 4, 4),
        height=Flow.height_for(boxes, branches),
        entered=start,
        stages=tuple(boxes),
        branches=tuple(branches),
    )
    return [Figure(chart)]
