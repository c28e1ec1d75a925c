"""Where the line is drawn, how it got there, and what moving it would do."""

import math

import numpy as np

from core.charts import curves, scores
from core.evaluation import Scored
from core.findings import threshold as findings
from core.findings import zones
from core.findings.threshold import Assurance
from core.sections.blocks import (
    Block,
    Cell,
    Figure,
    Heading,
    Notice,
    Paragraph,
    Table,
    estimated,
    figure,
    lead,
    paragraph,
)
from core.stats.catalogue import METRICS
from core.stats.counts import Counts
from core.wording import cautions, decisions, numbers
from core.wording.actions import Action
from core.wording.scores import score_text
from core.wording.text import bold, capitalised, link
from core.wording.vocabulary import Vocabulary
from core.wording.zones import band_names

_TABLE_POINTS = 100


def wants_shares(counts: Counts) -> bool:
    """Whether a histogram of counts would hide a rare class."""
    return bool(min(counts.positives, counts.negatives) < 0.05 * counts.total)


def distributions(evaluation: Scored) -> list[Block]:
    return [Figure(scores.distributions(evaluation, wants_shares(evaluation.counts)))]


def trade_off(evaluation: Scored, with_precision: bool = False) -> list[Block]:
    return [Figure(curves.trade_off(evaluation, with_precision and "precision" in evaluation.metrics))]


def roc(evaluation: Scored) -> list[Block]:
    return [Figure(curves.roc(evaluation))] if evaluation.ranking.has_both_classes else []


def precision_recall(evaluation: Scored) -> list[Block]:
    applies = evaluation.ranking.has_both_classes and "precision" in evaluation.metrics
    return [Figure(curves.precision_recall(evaluation))] if applies else []


def alerts(evaluation: Scored) -> list[Block]:
    """What must be seen while dragging: a backwards score, and a target out of reach."""
    short = cautions.out_of_reach(evaluation, Vocabulary(evaluation.project))
    return [*map(Notice, (*cautions.reversed_score(evaluation), *short))]


def _expected(evaluation: Scored, words: Vocabulary) -> list[Block]:
    if (found := findings.outlook(evaluation)) is None:
        return []
    low, high = (
        "flagging nobody"
        if math.isinf(end)
        else score_text(evaluation.model, numbers.significant(end, 4), evaluation.lens.sign > 0)
        for end in found.spread
    )
    text = words.text(
        "A threshold fitted to these {cases} looks better on them than it will on others. Goals, costs and comparisons "
        "use the figures to expect. In nine resamples out of ten, the same rule chose a threshold between "
        "{low} and {high}.",
        low=low,
        high=high,
    )
    rows = tuple(
        (
            Cell(words.name(each.metric)),
            *(estimated(figure, each.metric.unit) for figure in (each.here, each.on_new_cases)),
        )
        for each in found.figures
    )
    headers = (
        f"Figure{decisions.projection(evaluation.setting.prevalence)}",
        "Here",
        words.text("To expect on new {cases}"),
    )
    return [paragraph(text), Table(headers, rows)]


def _assurance(found: Assurance, is_assured: bool) -> list[Block]:
    words, rule = Vocabulary(found.observed.project), found.observed.rule
    assert rule is not None
    heading = Heading(words.text("Will the target hold on new {cases}?"))
    warning = words.text("A threshold that only just meets the target here can easily fall short on new {cases}.")
    if found.assured is None:
        return [heading, paragraph(f"{warning} {decisions.too_few_to_assure(found)}")]
    price = METRICS["specificity" if rule.kind == "sensitivity" else "sensitivity"]
    before, after = (numbers.point(each.sample.estimate(price), price.unit) for each in (found.observed, found.assured))
    use = (
        link("Use the observed threshold", Action.UNASSURE)
        if is_assured
        else link("Use the assured threshold", Action.ASSURE)
    )
    text = words.say(
        "{warning} The observed threshold is {observed}. The assured one, {assured}, holds {target} {rate} "
        "with {level} "
        "confidence, and takes {price} from {before} to {after}. {use}",
        warning=warning,
        observed=bold(decisions.threshold_text(found.observed, found.observed.threshold)),
        assured=bold(decisions.threshold_text(found.assured, found.assured.threshold)),
        target=numbers.stated_percent(rule.target),
        rate=words.terms[rule.kind],
        price=words.terms[price.key],
        before=before,
        after=after,
        use=use,
    )
    return [heading, Paragraph(text)]


def on_new_data(evaluation: Scored) -> list[Block]:
    blocks: list[Block] = [Heading("How the threshold was set"), Paragraph(decisions.how_chosen(evaluation))]
    blocks += _expected(evaluation, Vocabulary(evaluation.project))
    if evaluation.rule and (both := findings.assurance(evaluation)):
        blocks += _assurance(both, evaluation.rule.assured)
    return blocks


def ranking(evaluation: Scored) -> list[Block]:
    words, area = Vocabulary(evaluation.project), evaluation.estimate("auc")
    if area.value is None:
        return [lead(words.say("There are no curves, because {why}.", why=area.reason or ""))]
    text = words.say(
        "Take one from {positive} and one from {negative}: the score puts them in the right order {share} of the time.",
        share=bold(numbers.rough_percent(area.value)),
    )
    figures = words.say(
        "That is the AUC: {area}. Guessing gives {half}.",
        area=numbers.with_interval(area, "number"),
        half=numbers.exact(0.5),
    )
    return [lead(text), Paragraph(figures)]


def areas(evaluation: Scored) -> list[Block]:
    words, blocks = Vocabulary(evaluation.project), []
    for metric in evaluation.among("auc", "partial_auc", "average_precision"):
        estimate = evaluation.sample.estimate(metric)
        figures = bold(f"{words.name(metric)} {numbers.with_interval(estimate, metric.unit)}.")
        meaning = f"Undefined: {estimate.reason}." if estimate.reason else words.question(metric)
        blocks.append(Paragraph(words.say("{figures} {meaning}", figures=figures, meaning=meaning)))
    return [
        Heading("The score as a whole, as observed" if evaluation.setting.prevalence else "The score as a whole"),
        *blocks,
    ]


def _threshold_cell(evaluation: Scored, threshold: float, is_in_use: bool) -> Cell:
    if not is_in_use:
        return (
            Cell(decisions.threshold_text(evaluation, threshold), unit="exact")
            if evaluation.model.has_notation
            else figure(threshold, "exact")
        )
    return Cell(f"In use: {decisions.threshold_text(evaluation, threshold)}", (threshold,), "exact", bold=True)


def table(evaluation: Scored, points: int = _TABLE_POINTS) -> list[Block]:
    words, ranking = Vocabulary(evaluation.project), evaluation.ranking
    now, thresholds = evaluation.threshold, ranking.spaced_thresholds(points)
    # The present threshold takes the place of any other that gives the same table.
    others = thresholds[ranking.counts_at(thresholds).flagged != ranking.counts_at(now).flagged]
    thresholds = np.sort(np.append(others, now))[:: -ranking.sign]
    counts = ranking.counts_at(thresholds)
    metrics = evaluation.among("sensitivity", "specificity", "precision", "f1", "youden_j")
    figures = {metric: metric.value(counts.at_prevalence(evaluation.setting.prevalence)).tolist() for metric in metrics}
    shown = thresholds.tolist() if evaluation.model.has_notation else list(map(ranking.shortest, thresholds.tolist()))
    rows = tuple(
        (
            _threshold_cell(evaluation, threshold, thresholds[at] == now),
            *(figure(float(counts.cell(outcome)[at]), "count") for outcome in ("tp", "fn", "fp")),
            *(figure(figures[metric][at], metric.unit) for metric in metrics),
        )
        for at, threshold in enumerate(shown)
    )
    outcomes = (capitalised(words.outcome(outcome)) for outcome in ("tp", "fn", "fp"))
    headers = ("Threshold", *outcomes, *map(words.name, metrics))
    blocks: list[Block] = [
        Table(
            headers,
            rows,
            tuple(map(Action.USE.of, shown)),
            Action.USE.of(now if evaluation.model.has_notation else ranking.shortest(now)),
            sortable=True,
            spare_columns=len(metrics) - 2,
        )
    ]
    if max(len(ranking.positives.values), len(ranking.negatives.values)) > points:
        blocks.append(paragraph("These thresholds are spread evenly through each class’s scores.", muted=True))
    if prevalence := evaluation.setting.prevalence:
        blocks.append(
            paragraph(
                words.text(
                    "The counts are as observed. {Ppv} and F1 are at {share} prevalence.",
                    share=numbers.stated_percent(prevalence),
                ),
                muted=True,
            )
        )
    return blocks


def short_table(evaluation: Scored) -> list[Block]:
    return [Heading("Other thresholds"), *table(evaluation, points=8)]


def bands(evaluation: Scored) -> list[Block]:
    if not evaluation.project.bands:
        return [Paragraph((link("Show likelihood ratios for bands of results…", Action.BANDS),))]
    words, names = Vocabulary(evaluation.project), band_names(evaluation.project)
    samples = [band.sample for band in zones.bands(evaluation)]
    rows = [
        (
            Cell(name),
            *(figure(cases, "count") for cases in band.counts[:2]),
            estimated(band.estimate(METRICS["lr_positive"]), "ratio"),
        )
        for name, band in zip(names, samples, strict=True)
    ]
    headers = (
        "Result",
        words.terms["positive"],
        words.terms["negative"],
        words.text("Likelihood ratio ({level} interval)"),
    )
    note = words.say(
        "A result in a band multiplies the odds of {positive} by its ratio. {edit}",
        edit=link("Change the bands", Action.BANDS),
    )
    return [Heading("Likelihood ratios by result band"), Paragraph(note), Table(headers, tuple(rows))]
