"""Every metric with its interval, and the explanation of any one of them."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import groupby

from msgspec.structs import replace

from core.charts.forest import Line, forest
from core.evaluation import Evaluation, ManyClasses, Scored
from core.sections import classes, overview
from core.sections.blocks import (
    Block,
    Cell,
    Figure,
    Heading,
    Notice,
    Paragraph,
    Table,
    bar,
    lead,
    limits,
    paragraph,
    point,
)
from core.stats.catalogue import METRICS
from core.stats.counts import OUTCOMES, Outcome
from core.stats.intervals import Estimate
from core.stats.metric import FromTable, Metric
from core.wording import advice, numbers, story
from core.wording.actions import Action
from core.wording.text import Span, Text, bold, link, say
from core.wording.vocabulary import Vocabulary


def _name(evaluation: Evaluation, words: Vocabulary, metric: Metric) -> str:
    if (parameter := metric.parameter) is None:
        return words.name(metric)
    return (
        f"{words.name(metric)} ({parameter.symbol} = "
        f"{numbers.exact(getattr(evaluation.project.method, parameter.field))})"
    )


def _repeated(evaluation: Evaluation, metric: Metric) -> str | None:
    """The key of another metric, if this one is set so as to be the same."""
    parameter = metric.parameter
    is_neutral = parameter and getattr(evaluation.project.method, parameter.field) == parameter.neutral
    return parameter.plain if parameter and is_neutral else None


def listed(evaluation: Evaluation, wanted: Collection[str] = ()) -> list[Metric]:
    """Without any that only repeats another, unless it is wanted."""
    return [each for key, each in evaluation.metrics.items() if key in wanted or not _repeated(evaluation, each)]


def _written(evaluation: Evaluation, estimate: Estimate, unit: str) -> tuple[Cell, Cell]:
    """An estimate and its interval, to the decimals that the user chose."""
    value, span = point(estimate, unit), limits(estimate, unit)
    if (decimals := evaluation.project.decimals) is None or estimate.value is None:
        return value, span
    ends = " to ".join(numbers.fixed(end, decimals) for end in span.values) or span.text
    return replace(value, text=numbers.fixed(estimate.value, decimals), unit="number"), replace(
        span, text=ends, unit="number"
    )


def as_observed(evaluation: Evaluation) -> list[Block]:
    """Other pages project or correct the figures. This one never does, and says so."""
    notes = []
    if prevalence := evaluation.setting.prevalence:
        notes.append(
            f"These figures are as observed, not at the prevalence of {numbers.stated_percent(prevalence)} that "
            "you gave."
        )
    if evaluation.is_weighted:
        notes.append("The figures and their fractions are estimates for everyone, from those checked.")
    if isinstance(evaluation, Scored) and evaluation.is_fitted:
        notes.append("The threshold was chosen on these same {cases}, which flatters the figures that depend on it.")
    return [Notice(Vocabulary(evaluation.project).say(" ".join(notes)))] if notes else []


def table(evaluation: Evaluation, current: str = "", only: Collection[str] = (), in_full: bool = False) -> list[Block]:
    """In full, with each fraction and method; otherwise with a small interval plot, and rows that can be chosen."""
    words, counts = Vocabulary(evaluation.project), evaluation.counts
    rows: list[tuple[Cell, ...]] = []
    keys: list[str] = []
    shown = (metric for metric in listed(evaluation, (current, *only)) if not only or metric.key in only)
    for kind, metrics in groupby(shown, lambda metric: metric.kind):
        rows.append((Cell(words.text(*kind.value), bold=True),))
        keys.append("")
        for metric in metrics:
            estimate, fraction = evaluation.sample.estimate(metric), metric.formula and metric.formula.fraction
            row = (Cell(_name(evaluation, words, metric)), *_written(evaluation, estimate, metric.unit))
            parts = Cell(" / ".join(map(numbers.count, fraction(counts))) if fraction and not estimate.reason else "")
            extra = (
                (parts, Cell(estimate.method or estimate.reason or ""))
                if in_full
                else (Cell(bar=bar(estimate, metric.bounds)),)
            )
            rows.append(row + extra)
            keys.append(Action.METRIC.of(metric.key))
            if metric.key == "accuracy" and estimate.value is not None and "precision" in evaluation.metrics:
                larger = Estimate(max(counts.positives, counts.negatives) / counts.total)
                baseline = replace(_written(evaluation, larger, "percent")[0], bold=False)
                rows.append((Cell("… by always guessing the larger class"), baseline, *[Cell()] * (1 + len(extra))))
                keys.append("")
    headers = (
        "Metric",
        "Estimate",
        f"{words.terms['level']} interval",
        *(("Fraction", "Method") if in_full else ("",)),
    )
    return [
        Table(
            headers,
            tuple(rows),
            () if in_full else tuple(keys),
            Action.METRIC.of(current),
            spare_columns=0 if in_full else 1,
        )
    ]


def interval_plot(evaluation: Evaluation) -> list[Block]:
    words = Vocabulary(evaluation.project)
    metrics = [metric for metric in listed(evaluation) if metric.unit == "percent"]
    lines = [Line(words.name(metric), evaluation.sample.estimate(metric)) for metric in metrics]
    return [Figure(forest(words.text("Estimates with {level} intervals"), lines, METRICS["accuracy"], ""))]


def _from_cells(evaluation: Evaluation, words: Vocabulary, metric: Metric, formula: FromTable) -> tuple[Text, Text]:
    """The formula, and the same with the counts put in."""
    names: dict[str, str | Span] = {outcome: Span(outcome.upper(), outcome=outcome) for outcome in OUTCOMES}
    cells: dict[str, str | Span] = {o: bold(numbers.count(evaluation.counts.cell(o)), o) for o in OUTCOMES}
    if parameter := metric.parameter:
        names[parameter.field] = parameter.symbol
        cells[parameter.field] = numbers.exact(getattr(evaluation.project.method, parameter.field))
    working = re.sub(r"\([^()]*\)", lambda inner: inner[0].replace(" ", "\xa0"), formula.working)  # Kept whole.
    return words.say(working, **names), words.say(working, **cells)


def _to_check(evaluation: Evaluation, value: float) -> str:
    """With enough digits to check it by hand."""
    return numbers.fixed(value, max(evaluation.project.decimals or 0, 4))


def _from_metrics(evaluation: Evaluation, words: Vocabulary, formula: FromTable) -> tuple[str, str] | None:
    """The textbooks' formula, and the same with the other metrics put in."""
    parts = [metric for key, metric in METRICS.items() if f"{{{key}}}" in formula.textbook]
    values = {metric.key: evaluation.sample.estimate(metric).value for metric in parts}
    if not parts or not all(found and math.isfinite(found) for found in values.values()):
        return None
    names = {metric.key: words.within_sentence(metric) for metric in parts}
    figures = {key: _to_check(evaluation, found or 0) for key, found in values.items()}
    return formula.textbook.format(**names), formula.textbook.format(**figures)


def _key(words: Vocabulary, cells: Sequence[Outcome]) -> Paragraph:
    return paragraph(" · ".join(f"{each.upper()}: {words.terms[f'{each}_word']}" for each in cells), muted=True)


def _working(evaluation: Evaluation, words: Vocabulary, metric: Metric, value: Span) -> list[Block]:
    if (formula := metric.formula) is None or evaluation.sample.gap_in(formula):
        return []
    named, filled = _from_cells(evaluation, words, metric, formula)
    blocks: list[Block] = [
        Heading("The working"),
        Paragraph(named),
        Paragraph((Span("= "), *filled, Span(" = "), value)),
        _key(words, formula.cells),
    ]
    if textbook := _from_metrics(evaluation, words, formula):
        blocks.append(paragraph(f"Or, as textbooks give it: {textbook[0]}"))
        blocks.append(Paragraph(say("= {figures} = {value}", figures=textbook[1], value=value)))
    return blocks


def workings(evaluation: Evaluation) -> list[Block]:
    """Of the figures that are no plain fraction. Estimated counts are shown rounded, so would not give them."""
    if evaluation.is_weighted:
        return []
    words, blocks = Vocabulary(evaluation.project), list[Block]()
    for metric in listed(evaluation):
        formula, value = metric.formula, evaluation.sample.estimate(metric).value
        if formula is None or formula.fraction or value is None or not math.isfinite(value):
            continue
        named, filled = _from_cells(evaluation, words, metric, formula)
        result = bold(_to_check(evaluation, value))
        text = (bold(words.name(metric)), Span(" = "), *named, Span(" = "), *filled, Span(" = "), result)
        if textbook := _from_metrics(evaluation, words, formula):
            text += say(". Or: {names} = {figures}", names=textbook[0], figures=textbook[1])
        blocks.append(Paragraph(text))
    return [Heading("The working"), *blocks, _key(words, OUTCOMES)] if blocks else []


def answer(evaluation: Evaluation, metric: Metric) -> list[Block]:
    words = Vocabulary(evaluation.project)
    value = _written(evaluation, evaluation.sample.estimate(metric), metric.unit)[0].text
    title = bold(f"{_name(evaluation, words, metric)}: {value}")
    return [lead((title,)), paragraph(words.question(metric))]


def explanation(evaluation: Evaluation, metric: Metric) -> list[Block]:
    words, estimate = Vocabulary(evaluation.project), evaluation.sample.estimate(metric)
    written, span = _written(evaluation, estimate, metric.unit)
    value = bold(written.text)
    if estimate.reason:
        sureness = words.say("It is undefined here, because {why}.", why=estimate.reason)
    elif estimate.span:
        method = link(estimate.method or "", Action.HELP.of("getting-started#Why does an interval have a name?"))
        template = "The true figure could plausibly be {span} ({level} interval, {method})."
        sureness = words.say(template, span=span.text, method=method)
    else:
        sureness = words.say("It has no interval here.")
    blocks = [*answer(evaluation, metric), Paragraph(sureness)]
    if metric.key == "accuracy" and estimate.value is not None:
        blocks.append(Paragraph(story.accuracy_beside_baseline(evaluation.counts, words)))
    if (projected := evaluation.projected.estimate(metric)).span and not math.isclose(
        projected.span[0], estimate.value or 0
    ):
        blocks.append(
            paragraph(f"Projected to the prevalence you gave, it is {numbers.with_interval(projected, metric.unit)}.")
        )
    shared = "Agreement does not show which of the two is right: both can make the same mistake."
    blocks += [*_working(evaluation, words, metric, value), Heading("When it misleads")]
    blocks.append(paragraph(words.text(metric.misleads, shared)))
    for variant in (each for each in evaluation.metrics.values() if _repeated(evaluation, each) == metric.key):
        blocks.append(Paragraph((link("Give the two parts unequal weights…", Action.METRIC.of(variant.key)),)))
    if metric.other_names and not evaluation.project.agreement:
        blocks.append(paragraph(f"Also called: {', '.join(metric.other_names)}.", muted=True))
    return blocks


def recommendation(evaluation: Evaluation, worse: advice.Worse, rare: bool) -> list[Block]:
    words = Vocabulary(evaluation.project)
    blocks: list[Block] = []
    for key, reason in advice.recommend(worse, rare):
        if metric := evaluation.metrics.get(key):
            value = numbers.point(evaluation.projected.estimate(metric), metric.unit)
            lead = "Also watch" if blocks else "Watch"
            name = link(words.name(metric), Action.METRIC.of(key))
            blocks.append(
                Paragraph(
                    words.say("{lead} {name}, now {value}. {why}", lead=lead, name=name, value=bold(value), why=reason)
                )
            )
    return blocks


def chosen(evaluation: Evaluation, keys: Sequence[str]) -> list[Block]:
    """Only these metrics, under a line that says what they are of."""
    if isinstance(evaluation, ManyClasses):
        return [*overview.origin(evaluation), *classes.overall(evaluation, keys), *classes.per_class(evaluation, keys)]
    return [*overview.origin(evaluation), *as_observed(evaluation), *table(evaluation, only=keys, in_full=True)]
