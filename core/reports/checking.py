"""New data, trends and the gaps to a reference group, as JSON."""

from collections.abc import Callable, Iterable

from core.evaluation import ManyClasses, Rows, Scored
from core.findings import fairness, groups, trend, validation
from core.findings.at_work import SAVING
from core.findings.validation import Validation
from core.reports import uses
from core.reports.json_values import Json, estimate_json, gap_json, present, threshold_json
from core.stats import ratios
from core.stats.intervals import Estimate
from core.stats.metric import Metric

_AT_WORK = ("amounts", "zones", "automation")
Wanted = Callable[[Iterable[Metric]], list[Metric]]


def _cohort(found: Validation, wanted: Wanted) -> Json:
    new, metrics, shift = found.new, wanted(found.metrics.values()), found.results_shift()
    result: Json = {"name": found.cohort.name, "model": new.model.column}
    if isinstance(new, Scored):
        result["threshold"] = threshold_json(found.threshold)
    if isinstance(new, ManyClasses):
        result["matrix"] = new.classes.observed.tolist()
    else:
        result["counts"] = new.observed._asdict()
        result |= present(estimated_counts=new.counts._asdict() if new.is_weighted and new.sample.is_whole else None)
    shown = (*_AT_WORK, *(["costs"] if SAVING in found.uses else []))  # Prices may need amounts that it lacks.
    sample = new.classes if isinstance(new, ManyClasses) else new.sample
    return (
        result
        | {
            "metrics": {metric.key: estimate_json(sample.estimate(metric)) for metric in metrics},
            "differences": {metric.key: gap_json(found.gap(metric)) for metric in metrics},
            "psi": shift and shift.psi,
            "verdict": found.verdict().value,
        }
        | present(
            uses={
                use.key: {"estimate": estimate_json(found.estimates(use)[1]), "difference": gap_json(found.gap(use))}
                for use in found.uses
            },
            **{key: value for key, value in uses.of_model(new, in_full=False).items() if key in shown},
        )
    )


def validations(evaluation: Rows, wanted: Wanted) -> list[Json]:
    """Of the shown model, with any others inside."""
    others = [validation.validations(model) for model in evaluation.models if model is not evaluation]
    return [
        _cohort(found, wanted) | present(other_models=[_cohort(each[at], wanted) for each in others])
        for at, found in enumerate(validation.validations(evaluation))
    ]


def _trend(found: trend.Trend) -> Json:
    result: Json = {"slope": estimate_json(found.slope), "verdict": found.direction.value}
    if drift := found.drift:
        since, *around = (found.spells[at].name for at in (drift.since, *drift.around))
        shape = {"shape": drift.shape.value, "is_shape_clear": drift.is_shape_clear, "size": drift.size}
        result |= shape | {"since": since, "since_between": around, "change": estimate_json(drift.change)}
    return result | present(lapse=found.lapse and found.lapse.name)


def over_time(evaluation: Rows) -> Json | None:
    if (found := trend.history(evaluation)) is None:
        return None
    shown = trend.followed(evaluation)
    periods = [
        {"name": spell.name, "cases": spell.known + spell.awaiting, "no_outcome": spell.awaiting}
        | {"is_pending": spell.is_pending, "flag_rate": estimate_json(spell.flag_rate)}
        | {"estimate": estimate_json(spell.sample.estimate(shown))}
        for spell in found.spells
    ]
    return (
        {"metric": shown.key}
        | _trend(found.trend(shown))
        | {
            "performance": found.verdict.value,
            "watched": {metric.key: _trend(found.trend(metric)) for metric in found.main},
            "periods": periods,
        }
    )


def beside_reference(evaluation: Rows, group: groups.Group, metrics: list[Metric]) -> Json:
    """Only once a reference group has been named."""
    found, name = groups.every_group(evaluation), fairness.reference_group(evaluation)
    if found is None or name is None or evaluation.project.reference_group is None:
        return {}
    reference = next(each for each in found.groups if each.name == name)
    of_ratios = [metric for metric in metrics if metric.bounds[0] == 0]
    if group is reference:
        return {
            "is_reference": True,
            "ratios": {each.key: estimate_json(Estimate(1.0, 1.0, 1.0)) for each in of_ratios},
        }
    result: Json = {
        "ratios": {
            each.key: estimate_json(ratios.ratio(group.observed, reference.observed, each)) for each in of_ratios
        }
    }
    if (
        (rates := fairness.fairness(evaluation))
        and group.name in rates.samples
        and not isinstance(evaluation, ManyClasses)
    ):
        result["reference_differences"] = {
            each.key: gap_json(rates.gap(group.name, each)) for each in rates.rates if each in metrics
        }
    return result
