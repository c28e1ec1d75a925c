"""Where each case has its own amount: the share of the money caught, and what ranking by expected value would add."""

from msgspec import Struct
from msgspec.structs import asdict

from core.estimator.amounts import class_amounts
from core.evaluation import Evaluation, Rows, Scored
from core.findings.gaps import Gap
from core.findings.guessing import beats_guessing
from core.stats.catalogue import METRICS
from core.stats.counts import Counts
from core.stats.intervals import Estimate
from core.stats.memo import once
from core.stats.thresholds import Rule

_LEAST_SHARE = 0.02  # Far smaller amounts in one class were written down afterwards, and give the outcome away.


class Caught(Struct, frozen=True):
    """The shares are of the class that is acted on. `expected` is less any optimism of a chosen threshold."""

    amounts: Counts
    observed: Estimate
    expected: Estimate
    of_cases: Estimate


@once
def caught(evaluation: Evaluation) -> Caught | None:
    if not (isinstance(evaluation, Rows) and evaluation.sample.is_whole and (valued := evaluation.valued)):
        return None
    share = METRICS["specificity" if evaluation.setting.acts_on_negative else "sensitivity"]
    observed, expected = (each.amounts.estimate(share) for each in (valued, valued.corrected(evaluation.optimism)))
    return Caught(valued.amounts.counts, observed, expected, evaluation.judged.estimate(share))


class ByValue(Struct, frozen=True):
    """Both rankings at their cheapest thresholds, or at the same capacity. `gain` is that of expected value."""

    plain: Scored
    valued: Scored
    gain: Gap
    is_used: bool


def _ranked(evaluation: Scored, amount: str) -> Scored:
    project, rule = evaluation.project, evaluation.rule
    model = evaluation.model.ranked_by(amount, bool(amount) and project.swapped != project.setting.acts_on_negative)
    rule = rule if rule and rule.kind == "top" else Rule("cost")
    return evaluation.variant(project.with_model(**asdict(model)).with_threshold(None, rule))


@once
def by_value(evaluation: Evaluation) -> ByValue | None:
    if not (isinstance(evaluation, Scored) and evaluation.priced_amounts and evaluation.source.amount):
        return None
    if not evaluation.model.by_value:
        means = class_amounts(evaluation.analysis, evaluation.lens)[0]
        is_known_beforehand = means.min() > _LEAST_SHARE * means.max()
        if not (evaluation.is_probability and is_known_beforehand and beats_guessing(evaluation)):
            return None
    valued, plain = _ranked(evaluation, evaluation.source.amount), _ranked(evaluation, "")
    return ByValue(plain, valued, _gain(valued, plain), bool(evaluation.model.by_value))


@once
def _gain(valued: Scored, plain: Scored) -> Gap:
    assert plain.valued and valued.valued
    ours, theirs = plain.valued.corrected(plain.optimism), valued.valued.corrected(valued.optimism)
    return Gap.alone(ours.minus(theirs, plain.setting.cost))
