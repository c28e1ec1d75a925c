"""How the model was checked between groups, over time and on new data, for the methods paragraph."""

from collections.abc import Callable, Iterator

from core.evaluation import Rows, Scored
from core.findings import trend
from core.findings.fairness import fairness, has_lasting_groups, tables
from core.findings.validation import TOLERATED, TOLERATED_IN_AUC, validations
from core.quoting import quoted
from core.sections import flow
from core.stats.metric import Metric
from core.stats.techniques import Technique
from core.wording import numbers
from core.wording.text import joined
from core.wording.validation import cohort_name, name_of, original_word
from core.wording.verdicts import short_name
from core.wording.vocabulary import Vocabulary

Using = Callable[[Technique], str]  # Names a technique, and cites it.
Has = Callable[[str], bool]  # Whether the report has the topic with this key.


def _named(evaluation: Rows, metrics: list[Metric]) -> str:
    return joined([short_name(Vocabulary(evaluation.project), metric, is_within=True) for metric in metrics])


def _groups(evaluation: Rows, using: Using) -> Iterator[str]:
    if has_lasting_groups(evaluation) and (found := fairness(evaluation)):
        technique = Technique.KOOPMAN if evaluation.analysis.design() is None else Technique.PAIRED_DRAWS
        yield (
            f"Each subgroup was also set beside {quoted(found.reference)} on {_named(evaluation, found.rates)}, as a "
            f"difference and as a ratio, the latter by {using(technique)}, with Bonferroni’s allowance in any verdict."
        )
        for alone in tables(evaluation)[1:]:
            yield f"So were the groups by {quoted(alone.column or '')} alone, beside {quoted(alone.reference)}."


def _time(evaluation: Rows) -> Iterator[str]:
    if found := trend.history(evaluation):
        yield (
            f"Changes in {_named(evaluation, found.main)} by {found.calendar.timeline.period} were sought by fitting "
            "a step, and a linear trend, from every period by weighted least squares. The best fit was judged against "
            "the simulated distribution of the best by chance, with Bonferroni’s allowance for those figures and "
            "for any scatter between periods beyond chance."
        )
        if found.pending:
            yield f"Periods from {quoted(found.pending[0].name)} on were left out of this, as outcomes were incomplete."


def _new_data(evaluation: Rows, using: Using, has: Has) -> Iterator[str]:
    if not (found := validations(evaluation)):
        return
    cases = Vocabulary(evaluation.project).terms["cases"]
    sets = [f"{cohort_name(each.cohort)} ({numbers.count(each.new.observed.total)} {cases})" for each in found]
    at = ", at the same threshold, which was not chosen again" if isinstance(evaluation, Scored) else ""
    yield f"The same steps were applied to {joined(sets)} for validation{at}."
    for each in found:
        name = cohort_name(each.cohort)
        if left_out := flow.left_out(each.new, f"the {cases} in {name}"):
            yield left_out
        if spared := list(map(quoted, each.cohort.spared)):
            yield f"In {name}, the steps that use {joined(spared)} were left out."
    if uses := [name_of(use, Vocabulary(evaluation.project), True) for use in found[0].uses if use.is_watched]:
        yield f"The verdict also rested on the {joined(uses)}, with every threshold held fixed."
    first = original_word(evaluation.project)
    corrected = ", whose rates were corrected for optimism," if evaluation.optimism else ""
    in_auc = f", or {numbers.exact(TOLERATED_IN_AUC)} in AUC," if isinstance(evaluation, Scored) else ""
    yield (
        f"The {_named(evaluation, found[0].main)} there and in the {first} data{corrected} were compared as "
        f"independent samples, by {using(Technique.INDEPENDENT)}, with Bonferroni’s allowance for the number of sets "
        f"and figures. Performance was taken as maintained if none was clearly lower and a drop of over "
        f"{numbers.points(TOLERATED)} points{in_auc} was ruled out."
    )
    if has("case_mix"):
        yield "The shift in results was measured by the population stability index."


def sentences(evaluation: Rows, using: Using, has: Has = lambda _: True) -> Iterator[str]:
    yield from _groups(evaluation, using) if has("fairness") else ()
    yield from _time(evaluation) if has("over_time") else ()
    yield from _new_data(evaluation, using, has) if has("new_data") else ()
