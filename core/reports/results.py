"""Findings as JSON. See docs/command-line.md."""

from collections.abc import Collection, Iterable

from core.dataset import Fate
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings import goals, groups, guessing, models, preparing, tables, threshold
from core.reports import checking, uses
from core.reports.json_values import Json, estimate_json, gap_json, present, threshold_json
from core.sections.subgroups import name_of
from core.source import Repeats
from core.stats.metric import Metric
from core.stats.multiclass import ClassSample
from core.stats.sample import Sample


def _estimates(sample: Sample | ClassSample, metrics: Iterable[Metric]) -> Json:
    return {metric.key: estimate_json(sample.estimate(metric)) for metric in metrics}


def _table(sample: Sample, metrics: Iterable[Metric]) -> Json:
    estimated = sample.counts._asdict() if sample.counts != sample.observed and sample.is_whole else None
    return (
        {"counts": sample.observed._asdict()}
        | present(estimated_counts=estimated)
        | {"metrics": _estimates(sample, metrics)}
    )


def _goal(found: goals.JudgedGoal) -> Json:
    goal, proviso = found.goal, found.if_equivocal_wrong
    return {
        "metric": goal.metric,
        "at_least": goal.target,
        "is_ceiling": found.is_ceiling,
        "on_lower_limit": goal.on_interval,
        "estimate": estimate_json(found.estimate),
        "verdict": found.verdict.value,
    } | present(if_equivocal_wrong=proviso and proviso.value, of_negative=goal.of_negative or None)


def _choice(evaluation: Scored, in_full: bool) -> Json | None:
    if not (evaluation.rule and evaluation.optimum):
        return None
    chosen: Json = {"rule": evaluation.rule.kind, "optima": list(map(threshold_json, evaluation.optimum.optima))}
    if in_full and (outlook := threshold.outlook(evaluation)):
        chosen["on_new_data"] = {each.metric.key: each.on_new_cases.value for each in outlook.figures}
        chosen["corrected"] = {each.metric.key: estimate_json(each.on_new_cases) for each in outlook.figures}
    if in_full and (both := threshold.assurance(evaluation)):
        chosen["assurance"] = {
            "is_used": evaluation.rule.assured,
            "observed_threshold": threshold_json(both.observed.threshold),
            "cases_needed": both.needed,
        } | ({"assured_threshold": threshold_json(both.assured.threshold)} if both.assured else {})
    return chosen


class _Writer:
    """Of `only` these metrics, if any are named."""

    def __init__(self, only: Collection[str]) -> None:
        self.only = only

    def wanted(self, metrics: Iterable[Metric]) -> list[Metric]:
        return [metric for metric in metrics if not self.only or metric.key in self.only]

    def of_a_table(self, evaluation: Evaluation) -> list[Metric]:
        return [metric for metric in self.wanted(evaluation.metrics.values()) if metric.formula]

    def projected(self, evaluation: Evaluation, sample: Sample | ClassSample) -> Json | None:
        if not isinstance(sample, Sample) or sample.prevalence is None:
            return None
        metrics = evaluation.among("precision", "npv", "accuracy")
        if sample is evaluation.projected:
            metrics += self.wanted(evaluation.among("brier", "log_loss", "calibration_intercept"))
        return _estimates(sample, metrics)

    def verdicts(self, evaluation: Evaluation) -> Json:
        return present(
            against_guessing=None if self.only else guessing.against_guessing(evaluation).verdict.value,
            goals=list(map(_goal, goals.goals(evaluation))),
            groups=self.groups(evaluation) if isinstance(evaluation, Rows) else None,
            trend=checking.over_time(evaluation) if isinstance(evaluation, Rows) else None,
        )

    def groups(self, evaluation: Rows) -> list[Json] | None:
        if (found := groups.every_group(evaluation)) is None:
            return None
        metrics, entries = self.wanted(found.metrics.values()), []
        for group in found.groups:
            sample, gaps = group.observed, {metric.key: found.gap(group, metric) for metric in metrics}
            entries.append(
                {"name": name_of(group)}
                | (_table(sample, metrics) if isinstance(sample, Sample) else {"metrics": _estimates(sample, metrics)})
                | present(at_prevalence=self.projected(evaluation, group.judged))
                | {"differences": {key: estimate_json(gap.estimate) for key, gap in gaps.items()}}
                | {"differs": {key: gap.side.value for key, gap in gaps.items()}}
                | checking.beside_reference(evaluation, group, metrics)
            )
        return entries

    def kept_table(self, evaluation: Evaluation, found: tables.TwoTables) -> Json:
        metrics, per_case = self.of_a_table(evaluation), found.costs_per_case
        return _table(found.a.observed, metrics) | present(
            at_prevalence=self.projected(evaluation, found.a.projected),
            differences={metric.key: gap_json(found.gap(metric)) for metric in metrics},
            cost_per_case=per_case and gap_json(per_case[2]),
        )

    def model(self, evaluation: Evaluation) -> Json:
        result: Json = {"name": evaluation.model.column if isinstance(evaluation, Rows) else "typed counts"}
        if isinstance(evaluation, Scored):
            result["threshold"] = threshold_json(evaluation.threshold)
            result |= present(chosen_from_data=_choice(evaluation, not self.only))
        ways = evaluation.counting_equivocal(evaluation.sample)
        kept = {pair.a.name: self.kept_table(evaluation, pair) for pair in tables.against_present(evaluation)}
        extras = present(
            at_prevalence=self.projected(evaluation, evaluation.projected),
            table_a=next(iter(kept.values()), None),
            tables=kept if len(kept) > 1 else None,
            indeterminate={way.value: _table(each, self.of_a_table(evaluation)) for way, each in ways.items()},
        )
        metrics = self.wanted(evaluation.metrics.values())
        return (
            result
            | _table(evaluation.sample, metrics)
            | extras
            | uses.of_model(evaluation, not self.only)
            | self.verdicts(evaluation)
        )

    def classes(self, evaluation: ManyClasses) -> Json:
        names, metrics, classes = evaluation.dataset.classes, self.of_a_table(evaluation), evaluation.classes
        return (
            {
                "name": evaluation.model.column,
                "labels": [names[at] for at in evaluation.order],
                "matrix": classes.observed.tolist(),
                **present(
                    estimated_matrix=classes.matrix.tolist() if (classes.matrix != classes.observed).any() else None
                ),
                "metrics": _estimates(evaluation.classes, self.wanted(evaluation.class_metrics.values())),
                "classes": [
                    {"name": names[at]} | _table(evaluation.estimator.of_class(at), metrics) for at in evaluation.order
                ],
            }
            | present(automation=uses.of_automation(evaluation))
            | self.verdicts(evaluation)
        )

    def comparison(self, pair: models.Comparison) -> Json:
        gaps = {
            key: gap_json(gap) for key, gap in pair.gaps.items() if not self.only or key in (*self.only, models.COST)
        }
        matched = None if self.only else models.like_for_like(pair)
        like_for_like = matched and {"score": matched.score.model.column} | gap_json(matched.gap)
        return {"a": pair.a.model.column, "b": pair.b.model.column} | gaps | present(like_for_like=like_for_like)


def as_json(evaluation: Evaluation, only: Collection[str] = ()) -> Json:
    writer = _Writer(only)
    if not isinstance(evaluation, Rows):
        return {"models": [writer.model(evaluation)]}
    dataset, cheapest = evaluation.dataset, models.cheapest(evaluation)
    rows = {
        "used": dataset.tally[Fate.USED],
        "left_out": dataset.left_out,
        "indeterminate": dataset.tally[Fate.INDETERMINATE],
        "excluded": dataset.excluded,
    }
    unmatched = [dataset.tally[Fate.NO_PARTNER], dataset.tally[Fate.ONLY_LINKED]] if evaluation.source.link else None
    kappa, saved = preparing.raters_kappa(evaluation), preparing.second_tests(evaluation)
    design, source = evaluation.analysis.design(), evaluation.source
    cases = design.number_of_cases if design and design.cases is not None else rows["used"]
    rows |= present(cases=cases if source.case_column and source.repeats is not Repeats.INDEPENDENT else None)
    result: Json = {"rows": rows | present(unmatched=unmatched, excluded_by=dataset.excluded_by)}
    result |= present(raters=kappa and {"kappa": estimate_json(kappa)}, second_tests_saved=saved and saved.saved)
    if isinstance(evaluation, ManyClasses):
        others = [model for model in evaluation.models if isinstance(model, ManyClasses) and model is not evaluation]
        result |= present(multiclass=writer.classes(evaluation), other_multiclass=list(map(writer.classes, others)))
    else:
        result["models"] = list(map(writer.model, evaluation.models))
    if evaluation.project.cohorts:
        result["validation"] = checking.validations(evaluation, writer.wanted)
    result |= uses.of_project(evaluation)
    if cheapest:
        result["cheapest"] = cheapest.winner and cheapest.winner.model.column
    return result | present(comparisons=list(map(writer.comparison, models.comparisons(evaluation))))
