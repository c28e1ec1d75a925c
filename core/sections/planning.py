"""How many cases do I need?"""

import math

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from core.charts.chart import DASHES, Axis, round_up
from core.charts.lines import LineChart, Series
from core.errors import InputError
from core.sections.blocks import Block, Figure, Paragraph, paragraph
from core.stats import intervals, planning
from core.wording.numbers import count, number, percent, stated_percent
from core.wording.text import bold
from core.wording.vocabulary import Vocabulary


class Assumptions(Struct, frozen=True):
    sensitivity: float
    specificity: float
    prevalence: float

    def __post_init__(self) -> None:
        for name, share in asdict(self).items():
            if not 0 < share < 1:
                raise InputError(
                    f"A {name} of {percent(share, 0)} cannot be planned for. Assume a value between 0% and 100%."
                )

    @property
    def classes(self) -> tuple[tuple[str, str, float, float], ...]:
        """For each class: its rate's term, its own term, the rate, and its share of the cases."""
        return (
            ("sensitivity", "positive", self.sensitivity, self.prevalence),
            ("specificity", "negative", self.specificity, 1 - self.prevalence),
        )


def _half_width(rate: float, cases: float, confidence: float) -> float:
    limits = intervals.wilson(rate * cases, cases, confidence)
    return (limits.high - limits.low) / 2


def _wilson_cases(rate: float, half_width: float, confidence: float) -> float:
    return intervals.crossing(lambda cases: _half_width(rate, cases, confidence) > half_width, 1, 1e10)


def _precision_chart(words: Vocabulary, assumed: Assumptions, total: int) -> Figure:
    confidence, sizes = words.project.method.confidence, np.linspace(total / 10, round_up(total * 2.0), 120)
    series = tuple(
        Series(words.title(term), sizes, [_half_width(rate, size * share, confidence) for size in sizes], colour, mark)
        for (term, _, rate, share), colour, mark in zip(assumed.classes, ("tp", "text"), DASHES, strict=False)
    )
    chart = LineChart(
        title="The more cases, the narrower the interval",
        summary=f"Half the width of the Wilson interval against the size of the study, marked at {count(total)}.",
        legend=tuple(line.key for line in series),
        x=Axis(words.text("Number of {cases} in all"), 0, float(sizes[-1]), percent=False),
        y=Axis("Plus or minus", 0, round_up(max(line.y[0] for line in series))),
        series=series,
        pinned=total,
    )
    return Figure(chart)


def for_precision(words: Vocabulary, assumed: Assumptions, half_width: float) -> list[Block]:
    if not 0.0001 <= half_width <= 0.5:
        raise InputError("The margin must be from 0.01% to 50%.")
    confidence = words.project.method.confidence
    total = max(
        planning.cases_for_precision(rate, half_width, share, confidence) for _, _, rate, share in assumed.classes
    )
    answer = "You need about {n} {cases} in all to know both figures to within {margin} (Buderer’s formula)."
    enough = max(_wilson_cases(rate, half_width, confidence) / share for _, _, rate, share in assumed.classes)
    if enough > 1.05 * total:
        answer = (
            "Buderer’s formula gives {n} {cases} in all for {margin}, but it is optimistic this near 100%. Plan "
            "for {enough}."
        )
    blocks: list[Block] = [
        Paragraph(
            words.say(
                answer,
                n=bold(count(total)),
                enough=bold(count(math.ceil(enough))),
                margin=f"±{stated_percent(half_width)}",
            )
        )
    ]
    for term, label, rate, share in assumed.classes:
        limits = intervals.wilson(rate * total * share, total * share, confidence)
        text = words.text(
            "That gives about {n} {label}, and a Wilson interval for {rate} of {low} to {high} (±{half}).",
            n=count(total * share),
            label=words.terms[label],
            rate=words.terms[term],
            low=percent(limits.low),
            high=percent(limits.high),
            half=percent((limits.high - limits.low) / 2),
        )
        blocks.append(paragraph(text))
    return [*blocks, _precision_chart(words, assumed, total)]


def _check_power(power: float) -> None:
    if not 0.5 <= power <= 0.999:
        raise InputError("The power must be from 50% to 99.9%.")


def for_goal(words: Vocabulary, assumed: Assumptions, of_specificity: bool, goal: float, power: float) -> list[Block]:
    _check_power(power)
    term, label, rate, share = assumed.classes[of_specificity]
    if not 0 < goal < rate:
        raise InputError(
            f"The goal must be above 0% and below the {words.terms[term]} that you expect, {percent(rate)}."
        )
    needed = planning.cases_for_goal(rate, goal, power, words.project.method.confidence)
    if needed is None:
        raise InputError(
            f"That would take more than {planning.MOST_PLANNED:,} cases. Set the goal further below what you expect."
        )
    total = math.ceil(needed / share)
    answer = words.say(
        "You need {n} {label}, or about {total} {cases} in all. Then, if the true {rate} is {expected}, the "
        "Wilson lower "
        "limit will clear {goal} in at least {power} of such studies.",
        n=bold(count(needed)),
        label=words.terms[label],
        total=bold(count(total)),
        rate=words.terms[term],
        expected=percent(rate),
        goal=stated_percent(goal),
        power=stated_percent(power),
    )
    return [Paragraph(answer), _precision_chart(words, assumed, total)]


def for_auc(words: Vocabulary, area: float, prevalence: float, power: float) -> list[Block]:
    _check_power(power)
    if not (0.5 < area < 1 and 0 < prevalence < 1):
        raise InputError("The expected AUC must be above 0.5 and below 1, and the prevalence between 0% and 100%.")
    ratio = (1 - prevalence) / prevalence
    positives = planning.positives_for_auc(area, ratio, power, words.project.method.confidence)
    answer = words.say(
        "You need {p} {positive} and {n} {negative} to show, with {power} power, that an AUC of {area} is better than "
        "guessing (Obuchowski’s formula). Measuring it closely takes many more.",
        p=bold(count(math.ceil(positives))),
        n=bold(count(math.ceil(positives * ratio))),
        power=stated_percent(power),
        area=number(area, 2),
    )
    sizes = np.unique(np.linspace(2, round_up(max(positives * 2.5, 10)), 80).round())
    confidence = words.project.method.confidence
    curve = Series("Power", sizes, [planning.auc_power(area, size, size * ratio, confidence) for size in sizes])
    chart = LineChart(
        title="The more cases, the likelier the study is to show it",
        summary=f"Power against the number of positives, marked at {count(math.ceil(positives))}.",
        x=Axis(words.text("Number of {positive}"), 0, float(sizes[-1]), percent=False),
        y=Axis("Power"),
        series=(curve,),
        pinned=positives,
    )
    return [Paragraph(answer), Figure(chart)]
