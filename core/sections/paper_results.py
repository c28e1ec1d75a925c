"""A results paragraph for a paper. It speaks only of the sections that the paper has."""

import math
from collections.abc import Collection, Iterator
from itertools import groupby

from core.cohort import Cohort
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings import models
from core.findings.automation import automation
from core.findings.concordance import concordance
from core.findings.goals import goals
from core.findings.groups import groups
from core.findings.spread import quartiles
from core.findings.validation import expected, validations
from core.findings.zones import Place, three_zones
from core.quoting import quoted
from core.sections import accuracy_tables, flow, new_data, over_time, subgroups
from core.sections.accuracy_tables import PREDICTIVE, RATES
from core.sections.blocks import Block, Notice, paragraph, prose_in
from core.stats.catalogue import METRICS
from core.stats.intervals import Estimate
from core.stats.metric import Metric
from core.wording import cautions, decisions, design, numbers, steps, verdicts
from core.wording.numbers import count
from core.wording.text import capitalised, joined, one_or_many, plain
from core.wording.validation import cohort_name, of_one
from core.wording.vocabulary import Vocabulary
from core.wording.zones import as_compared, zone_scores

COMPARED = ("auc", *RATES, "accuracy")


def _taking(model: Scored) -> str:
    is_cut = math.isfinite(model.threshold)
    return f"Taking {decisions.flagged_scores(model)} as positive" if is_cut else "With none positive"


class _Writer:
    def __init__(self, evaluation: Evaluation, sections: Collection[str]) -> None:
        self.evaluation, self.sections, self.words = evaluation, sections, Vocabulary(evaluation.project)

    def stated(self, estimate: Estimate, unit: str, fraction: str = "") -> str:
        """Such as "87.5% (35/40; 95% CI 73.9 to 94.5%)"."""
        if estimate.value is None:
            return "not measurable"
        interval = f"{self.words.terms['level']} CI {numbers.interval(estimate, unit)}" if estimate.span else ""
        details = "; ".join(filter(None, (fraction, interval)))
        return numbers.point(estimate, unit) + (f" ({details})" if details else "")

    def difference(self, estimate: Estimate, unit: str, test: str) -> str:
        if estimate.span is None:
            return self.stated(estimate, unit, test)
        size, interval = numbers.point(estimate, unit), numbers.interval(estimate, unit)
        if unit == "percent":
            points, low, high = (numbers.number(100 * each, 1) for each in estimate.span)
            size, interval = f"{points} percentage points", f"{low} to {high}"
        details = filter(None, (f"{self.words.terms['level']} CI {interval}", test))
        return f"{size} ({'; '.join(details)})"

    def figures(self, found: list[tuple[Metric, Estimate]], counted: Evaluation | None = None) -> str:
        """With the fractions of `counted`."""

        def phrase(metric: Metric, estimate: Estimate) -> str:
            fraction = accuracy_tables.fraction(counted, metric) if counted else ""
            return f"{self.words.the(metric)} was {self.stated(estimate, metric.unit, fraction)}"

        return joined([phrase(*each) for each in found])

    def observed(self, *keys: str, of: Evaluation | None = None) -> str:
        model = of or self.evaluation
        return self.figures([(each, model.estimate(each.key)) for each in model.among(*keys)], model)

    def over_classes(self, model: ManyClasses) -> str:
        metrics = (model.class_metrics[key] for key in accuracy_tables.usual(model))
        return self.figures([(metric, model.classes.estimate(metric)) for metric in metrics])

    def losses(self, evaluation: Evaluation, cohort: Cohort | None = None) -> Iterator[str]:
        stages, people = flow.losses(evaluation, cohort), design.people_entered(evaluation)
        left = flow.with_a_result(evaluation) + sum(stage.lost for stage in stages)
        what = design.rows_noun(evaluation, "records") if people else self.words.terms["cases"]
        if people and not evaluation.project.report.screened_out and not (cohort and cohort.split_by):
            yield f"The data held {count(left)} {what} of {people}."
        for divides, run in groupby(stages, lambda stage: stage.divides):
            reasons = [(why, n) for stage in run for why, n in stage.reasons if n]
            lost, each = sum(n for _, n in reasons), "; ".join(f"{why}, n = {count(n)}" for why, n in reasons)
            if divides:
                sides = f"{count(left - lost)} for development and {count(lost)} for validation"
                yield f"The {count(left)} {what} were divided into {sides}."
            else:
                were = one_or_many(lost, "was", "were")
                yield f"Of {count(left)} {what}, {count(lost)} {were} not analysed ({each})."
            left -= lost
        complete = flow.with_both_results(evaluation)
        if aside := complete - evaluation.observed.total:
            yield f"The result was equivocal in {count(aside)} of {count(complete)}, which the figures below set aside."

    def cases(self) -> Iterator[str]:
        evaluation, words, seen = self.evaluation, self.words, self.evaluation.observed
        yield from self.losses(evaluation)
        analysed = design.rows_of_cases(evaluation) or words.text("{n} {cases}", n=count(seen.total))
        if isinstance(evaluation, ManyClasses):
            yield f"The analysis included {analysed}, in {len(evaluation.order)} classes."
        else:
            yield words.text(
                "The {actual} was obtained for {analysed}, and was {positive} in {n} ({share})."
                if any(flow.unchecked(evaluation))
                else "The analysis included {analysed}. The {actual} was {positive} in {n} ({share}).",
                analysed=analysed,
                n=count(seen.positives),
                share=numbers.percent(seen.prevalence),
            )
        if evaluation.is_weighted:
            prevalence = self.observed("prevalence") if not isinstance(evaluation, ManyClasses) else ""
            everyone = count(evaluation.counts.total)
            is_counted = everyone == count(flow.with_a_result(evaluation))
            text = f"These were weighted to stand for {'all' if is_counted else 'an estimated'} {everyone}"
            yield f"{text}, in which {prevalence}." if prevalence else f"{text}."

    def medians(self, model: Scored) -> Iterator[str]:
        first, second = (quartiles(model, side) for side in (True, False))
        if first and second:
            (a, a_range), (b, b_range) = (accuracy_tables.median(model, found) for found in (first, second))
            yield self.words.text(
                "The median of {name} was {a} (interquartile range {a_range}) in {positive} and {b} ({b_range}) in "
                "{negative}.",
                **{"name": quoted(model.model.name, 40), "a": a, "a_range": a_range, "b": b, "b_range": b_range},
            )

    def accuracy(self) -> Iterator[str]:
        evaluation, words = self.evaluation, self.words
        name = quoted(evaluation.model.name, 40) if isinstance(evaluation, Rows) else words.text("the {subject}")
        if isinstance(evaluation, ManyClasses):
            yield f"For {name}, over all the classes, {self.over_classes(evaluation)}."
            return
        opening = f"For {name}"
        if isinstance(evaluation, Scored):
            yield f"{opening}, {self.observed('auc')}."
            opening = _taking(evaluation)
        yield f"{opening}, {self.observed(*RATES)}."
        yield f"{capitalised(self.observed(*PREDICTIVE) or self.observed('accuracy', 'kappa'))}."
        if evaluation.optimism:
            corrected = [(metric, evaluation.judged.estimate(metric)) for metric in evaluation.among(*RATES)]
            yield f"The threshold was chosen from the same data. Corrected for optimism, {self.figures(corrected)}."
        if prevalence := evaluation.setting.prevalence:
            projected = [(metric, evaluation.projected.estimate(metric)) for metric in evaluation.among(*PREDICTIVE)]
            yield f"Projected to a prevalence of {numbers.stated_percent(prevalence)}, {self.figures(projected)}."

    def other_models(self, shown: Rows) -> Iterator[str]:
        for model in (model for model in accuracy_tables.in_full(shown) if model is not shown):
            name = quoted(model.project.present_name, 40)
            if isinstance(model, ManyClasses):
                yield f"For {name}, {self.over_classes(model)}."
            elif isinstance(model, Scored):
                yield f"For {name}, {self.observed('auc', of=model)}."
                yield f"{_taking(model)}, {self.observed(*RATES, of=model)}."
            else:
                yield f"For {name}, {self.observed(*RATES, of=model)}."

    def goals(self) -> Iterator[str]:
        for found in goals(self.evaluation):
            yield f"The goal “{verdicts.aim(found, self.words)}” had the verdict “{verdicts.goal_verdict(found)}”."

    def differences(self, pair: models.Comparison, *keys: str) -> str:
        parts = []
        for key, gap in ((key, pair.gaps[key]) for key in keys if key in pair.gaps):
            p = gap.estimate.p if gap.adjusted_p is None else gap.adjusted_p
            test = "" if p is None else f"p {'' if p < 0.001 else '= '}{numbers.p_value(p)}"
            name = verdicts.short_name(self.words, METRICS[key], is_within=True)
            parts.append(f"in {name} was {self.difference(gap.estimate, METRICS[key].unit, test)}")
        return joined(parts)

    def comparisons(self, shown: Rows) -> Iterator[str]:
        for pair in (pair for pair in models.comparisons(shown) if shown in (pair.a, pair.b)):
            if "auc" not in pair.gaps:
                a, b = (decisions.at_its_threshold(model, 40) for model in (pair.a, pair.b))
                yield f"For {a} minus {b}, the difference {self.differences(pair, *COMPARED)}."
                continue
            a, b = (quoted(model.model.name, 40) for model in (pair.a, pair.b))
            yield f"For {a} minus {b}, the difference {self.differences(pair, 'auc')}."
            if rates := self.differences(pair, *RATES):
                corrected = ", corrected for optimism" if pair.a.optimism or pair.b.optimism else ""
                yield f"At their thresholds{corrected}, the difference {rates}."
        yield from as_compared(shown.models)
        if found := concordance(shown):
            same, kappa = (self.stated(*each) for each in ((found.same, "percent"), (found.kappa, "number")))
            opening = f"With {cuts}, the two" if (cuts := decisions.cut_offs(shown.models)) else "The two"
            yield f"{opening} gave the same result for {same} of all those tested, with a kappa of {kappa}."

    def groups(self, evaluation: Rows) -> Iterator[str]:
        if (found := groups(evaluation)) is None:
            return
        by, alike = steps.grouping(evaluation.source), []
        if len(evaluation.models) > 1:
            by += f", for {quoted(evaluation.model.name, 40)}"
        for metric in filter(found.can_compare, found.main):
            name = self.words.within_sentence(metric)
            if clear := subgroups.differing(found, metric):
                yield f"By {by}, the {name} was {joined(clear)} than in the other groups."
            else:
                alike.append(name)
        if alike:
            yield f"By {by}, no group clearly differed from the others in {joined(alike, 'or')}."

    def zones(self, evaluation: Evaluation) -> Iterator[str]:
        if (found := three_zones(evaluation)) is None:
            return
        each = [
            f"{self.stated(part.chance(), 'percent')} where the result was {zone_scores(found, place)}"
            for place, part in found.parts.items()
        ]
        yield self.words.text(
            "The chance of {positive}{projected} was {each}. The middle zone held {share} of the {cases}.",
            projected=decisions.projection(evaluation.setting.prevalence),
            each=joined(each),
            share=numbers.figure(found.shares[Place.BETWEEN], "percent"),
        )

    def unreviewed(self, evaluation: Evaluation) -> Iterator[str]:
        if found := automation(evaluation):
            share, right, corrected = (
                self.stated(each, "percent") for each in (found.share, found.accuracy, found.expected)
            )
            cut = decisions.flagged_scores(found.passing)
            yield f"The confidence was {cut} for {share} of the answers, and their accuracy was {right}."
            if found.expected != found.accuracy:
                yield f"Corrected for optimism, it was {corrected}."

    def calibration(self, evaluation: Scored) -> Iterator[str]:
        metrics = evaluation.among("calibration_slope", "calibration_intercept", "brier")
        found = [(metric, evaluation.projected.estimate(metric)) for metric in metrics]
        yield f"As a probability{decisions.projection(evaluation.setting.prevalence)}, {self.figures(found)}."

    def validation(self, evaluation: Rows) -> Iterator[str]:
        for found in validations(evaluation):
            new = found.new
            yield f"{quoted(evaluation.model.name, 40)} was then tested on {cohort_name(found.cohort)}."
            yield from self.losses(new, found.cohort)
            figures = [(metric, expected(new).estimate(metric)) for metric in found.main]
            yield self.words.text(
                "In the {n} {cases} analysed{at}, {figures}.",
                n=count(new.observed.total),
                at=", at the same threshold" if isinstance(evaluation, Scored) else "",
                figures=self.figures(figures, None if isinstance(new, ManyClasses) else new),
            )
            yield plain(of_one(found, self.words, is_formal=True))

    def paragraphs(self) -> list[Iterator[str]]:
        return [self.cases(), self.of_the_test(), self.further()]

    def of_the_test(self) -> Iterator[str]:
        evaluation, has = self.evaluation, self.sections.__contains__
        if isinstance(evaluation, Scored) and has("medians"):
            yield from self.medians(evaluation)
        yield from self.accuracy()
        if isinstance(evaluation, Rows) and has("accuracy"):
            yield from self.other_models(evaluation)
        if has("zones"):
            yield from self.zones(evaluation)
        if has("automation"):
            yield from self.unreviewed(evaluation)
        if has("study"):
            yield from self.goals()
        if isinstance(evaluation, Scored) and has("calibration"):
            yield from self.calibration(evaluation)

    def further(self) -> Iterator[str]:
        evaluation, has = self.evaluation, self.sections.__contains__
        if isinstance(evaluation, Rows) and has("models"):
            yield from self.comparisons(evaluation)
        if isinstance(evaluation, Rows) and has("groups"):
            yield from self.groups(evaluation)
        if isinstance(evaluation, Rows) and has("over_time"):
            yield from map(plain, prose_in(over_time.in_brief(evaluation)))
        if isinstance(evaluation, Rows) and has("new_data"):
            yield from self.validation(evaluation)


def results(evaluation: Evaluation, sections: Collection[str]) -> list[Block]:
    """`sections` are the keys of those that the paper has."""
    texts = filter(None, map(" ".join, _Writer(evaluation, sections).paragraphs()))
    blocks: list[Block] = [*map(paragraph, texts), *map(Notice, cautions.reversed_score(evaluation))]
    if isinstance(evaluation, Rows) and "new_data" in sections:
        # New data that could not be used, or that share cases, must not pass unseen.
        blocks += [block for block in new_data.answer(evaluation) if isinstance(block, Notice)]
    return blocks
