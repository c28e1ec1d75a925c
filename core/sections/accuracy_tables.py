"""The tables that journals and laboratories expect, each figure as observed and with its interval."""

import math
from collections.abc import Sequence

import numpy as np

from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings.gaps import Side
from core.findings.groups import groups
from core.findings.spread import Quartiles, quartiles
from core.findings.validation import expected, validations
from core.quoting import quoted, shortened
from core.sections import classes, flow, model_tables, overview, subgroups
from core.sections.blocks import Block, Cell, Heading, Table, difference, estimated, figure, paragraph
from core.sections.new_data import original_name
from core.stats.catalogue import METRICS
from core.stats.counts import Floats
from core.stats.metric import Metric
from core.wording import decisions, numbers, steps
from core.wording.scores import score_text
from core.wording.text import capitalised
from core.wording.validation import cohort_name, original_word
from core.wording.verdicts import short_name
from core.wording.vocabulary import Vocabulary

RATES = ("sensitivity", "specificity")
PREDICTIVE = ("precision", "npv")
OVER_CLASSES = ("accuracy", "balanced_accuracy", "kappa")
IN_POINTS = "Differences between percentages are in percentage points."
_WEIGHTED = "The figures are estimates for everyone, from those checked."
_MOST_IN_FULL = 3
_MOST_CLASSES_ACROSS = 8


def models(evaluation: Evaluation) -> Sequence[Evaluation]:
    return evaluation.models if isinstance(evaluation, Rows) else [evaluation]


def in_full(evaluation: Evaluation) -> Sequence[Evaluation]:
    """The models that each get a diagram, a table of counts and a sentence. Among many, only the shown one does."""
    return models(evaluation) if len(models(evaluation)) <= _MOST_IN_FULL else [evaluation]


def usual(evaluation: Evaluation) -> list[str]:
    """The keys of the figures in `accuracy`."""
    if isinstance(evaluation, ManyClasses):
        keys = (*OVER_CLASSES, "kappa_quadratic")
        return [key for key in keys if key in evaluation.class_metrics]
    others = ("accuracy", "kappa") if evaluation.project.agreement else ("accuracy", "lr_positive", "lr_negative")
    return [key for key in (*RATES, *PREDICTIVE, *others, "auc") if any(key in e.metrics for e in models(evaluation))]


def fraction(evaluation: Evaluation, metric: Metric) -> str:
    """Only where the estimate is just that."""
    parts = metric.formula and metric.formula.fraction
    is_plain = not evaluation.is_weighted and evaluation.sample.is_whole
    return "/".join(map(numbers.count, parts(evaluation.counts))) if parts and is_plain else ""


def _each_class(evaluation: ManyClasses, words: Vocabulary) -> list[Block]:
    names = [shortened(evaluation.dataset.classes[at], 24) for at in evaluation.order]
    seen = evaluation.classes.observed
    blocks: list[Block] = []
    for start in range(0, len(names), _MOST_CLASSES_ACROSS):
        part = slice(start, start + _MOST_CLASSES_ACROSS)
        rows = tuple(
            (Cell(name), *(figure(cases, "count", bold=at == row) for at, cases in enumerate(seen[part, row], start)))
            for row, name in enumerate(names)
        )
        blocks.append(Table((words.terms["predicted_axis"], *names[part]), rows))
    return [*blocks, paragraph(words.text("Each column is one {actual}, and each row one result."), muted=True)]


def cross_table(evaluation: Evaluation, cohort: str = "") -> list[Block]:
    words = Vocabulary(evaluation.project)
    name = quoted(evaluation.model.name, 40) if isinstance(evaluation, Rows) else words.text("the {subject}")
    where = f", in {cohort}" if cohort else ""
    heading = Heading(words.text("Counts for {name} against the {actual}{where}", name=name, where=where))
    if isinstance(evaluation, ManyClasses):
        return [heading, *_each_class(evaluation, words)]
    test = capitalised(words.terms["subject"])
    cut = f" ({_cut(evaluation)})" if isinstance(evaluation, Scored) else ""
    return [heading, *overview.confusion_table(evaluation, (f"{test} positive{cut}", f"{test} negative"))]


def cross_tables(evaluation: Evaluation) -> list[Block]:
    return [block for model in in_full(evaluation) for block in cross_table(model)]


def _figures(model: Evaluation, keys: list[str], words: Vocabulary) -> dict[str, tuple[Cell, str]]:
    """By name: the estimate, and any fraction behind it."""
    if isinstance(model, ManyClasses):
        overall = (model.class_metrics[key] for key in keys)
        return {words.name(each): (estimated(model.classes.estimate(each), each.unit), "") for each in overall}
    found = {
        words.name(metric): (estimated(model.sample.estimate(metric), metric.unit), fraction(model, metric))
        for metric in model.among(*keys)
    }
    if prevalence := model.setting.prevalence:
        for metric in model.among(*PREDICTIVE):
            name = f"{words.name(metric)} at {numbers.stated_percent(prevalence)} prevalence"
            found[name] = estimated(model.projected.estimate(metric), metric.unit), ""
    for metric in model.among(*RATES) if model.optimism else ():
        found[f"{words.name(metric)}, corrected for optimism"] = estimated(model.judged.estimate(metric), "percent"), ""
    return found


def accuracy(evaluation: Evaluation, every_model: bool = True) -> list[Block]:
    words, keys = Vocabulary(evaluation.project), usual(evaluation)
    shown = models(evaluation) if every_model else [evaluation]
    columns = [_figures(model, keys, words) for model in shown]
    subject = words.text("Accuracy", "Agreement")
    notes = ["The figures are over all the classes."] if isinstance(evaluation, ManyClasses) else []
    if evaluation.is_weighted:
        notes.append(_WEIGHTED)
    if any(isinstance(model, Scored) and model.is_fitted for model in shown):
        notes.append("A threshold chosen from the same data flatters the figures that are not corrected for optimism.")
    if len(shown) == 1:
        rows = [(Cell(name), Cell(parts, unit="exact"), cell) for name, (cell, parts) in columns[0].items()]
        headers = ("Figure", "n/N", words.text("Estimate ({level} CI)"))
        kept = (0, 1, 2) if any(row[1].text for row in rows) else (0, 2)
        tables = [Table(tuple(headers[at] for at in kept), tuple(tuple(row[at] for at in kept) for row in rows))]
    else:
        subject = words.text("{subject} of each {model}, with {level} confidence intervals", subject=subject)
        names = dict.fromkeys(name for column in sorted(columns, key=len, reverse=True) for name in column)
        figures = {"Positive when": [Cell(_cut(model), unit="exact") for model in shown]}
        figures = figures if any(isinstance(model, Scored) for model in shown) else {}
        figures |= {name: [column.get(name, (Cell(), ""))[0] for column in columns] for name in names}
        tables = list(model_tables.by_model([model.project.present_name for model in shown], figures))
    return [Heading(subject), *tables, paragraph(" ".join(notes), muted=True)]


def _cut(model: Evaluation) -> str:
    if not isinstance(model, Scored):
        return ""
    return "never" if math.isinf(model.threshold) else decisions.flagged_scores(model)


def each_class(evaluation: ManyClasses) -> list[Block]:
    return classes.per_class(evaluation, (*RATES, "precision"))


def _score(evaluation: Scored, value: float) -> str:
    if math.isinf(value):
        return "above the scale" if value > 0 else "below the scale"
    low, high = evaluation.ranking.reporting_limits
    if not low <= value <= high:
        return f"<{numbers.exact(low)}" if value < low else f">{numbers.exact(high)}"
    return score_text(evaluation.model, round(value) if abs(value) >= 1000 else numbers.significant(value, 4))


def median(evaluation: Scored, found: Quartiles) -> tuple[str, str]:
    """With its interquartile range, all to the decimal at which that range has three digits."""
    figures, spread = [found.median, found.lower, found.upper], abs(found.upper - found.lower)
    low, high = evaluation.ranking.reporting_limits
    if 0 < spread < math.inf:
        digits = max(2 - math.floor(math.log10(spread)), 0)
        figures = [(round(each, digits) or each) if low <= each <= high else each for each in figures]
    middle, lower, upper = (_score(evaluation, each) for each in figures)
    return middle, f"{lower} to {upper}"


def medians(evaluation: Rows) -> list[Block]:
    words, rows = Vocabulary(evaluation.project), list[tuple[Cell, ...]]()
    for model in (model for model in evaluation.models if isinstance(model, Scored)):
        rows.append((Cell(shortened(model.model.name, 60), bold=True),))
        for side, cases in ((True, model.observed.positives), (False, model.observed.negatives)):
            if found := quartiles(model, side):
                middle, spread = median(model, found)
                is_number = math.isfinite(found.median) and middle[0] not in "<>" and not model.model.has_notation
                cells = (
                    Cell(middle, (found.median,) if is_number else (), "exact", bold=True),
                    Cell(spread, unit="exact"),
                    Cell(f"{_score(model, found.lowest)} to {_score(model, found.highest)}", unit="exact"),
                )
                rows.append((Cell(words.label(side)), figure(cases, "count"), *cells))
    headers = (words.title("actual"), "n", "Median", "Interquartile range", "Range")
    note = "The medians and quartiles are weighted." if evaluation.is_weighted else ""
    return [Heading("Results in each class"), Table(headers, tuple(rows)), paragraph(note, muted=True)]


def _round_numbers(values: Floats) -> Floats:
    """In as few digits as keep most of them apart, since people choose round thresholds."""
    for digits in range(1, 5):
        if len(rounded := np.unique([float(f"{each:.{digits}g}") for each in values])) >= 0.75 * len(values):
            return rounded
    return values


def by_threshold(evaluation: Scored) -> list[Block]:
    words, ranking, now = Vocabulary(evaluation.project), evaluation.ranking, evaluation.threshold
    halves = [half for half in (ranking.positives, ranking.negatives) if half.total]
    others = ranking.spaced_thresholds(12)
    if len(others) > 12:  # Where the classes overlap, since no one would choose a threshold elsewhere.
        shares = {ranking.positives: (0.05, 0.1, 0.2, 0.4), ranking.negatives: (0.6, 0.8, 0.9, 0.95)}
        ranked = np.concatenate([half.at_rank(np.multiply(shares[half], half.total)) for half in halves])
        others = ranking.candidates(_round_numbers(ranked))
    counts = ranking.counts_at(others)  # To flag everybody is no threshold.
    others = others[(counts.flagged != ranking.counts_at(now).flagged) & (counts.cleared > 0)]
    metrics, rows = evaluation.among(*RATES, *PREDICTIVE), []
    for threshold in sorted([*others.tolist(), now]):
        sample, text = evaluation.estimator.sample(threshold), decisions.threshold_text(evaluation, threshold)
        sign = "" if math.isinf(threshold) else "≥ " if ranking.sign > 0 else "≤ "
        name = Cell(f"{sign}{text}*", bold=True) if threshold == now else Cell(sign + text)
        rows.append((name, *(estimated(sample.estimate(metric), metric.unit) for metric in metrics)))
    notes = ["* The threshold used."]
    if evaluation.optimism:
        notes.append("No figure is corrected for optimism.")
    if evaluation.is_weighted:
        notes.append(_WEIGHTED)
    title = words.text(
        "Accuracy of {name} by threshold, with {level} confidence intervals", name=quoted(evaluation.model.name, 40)
    )
    return [
        Heading(title),
        Table(("Threshold", *map(words.name, metrics)), tuple(rows)),
        paragraph(" ".join(notes), muted=True),
    ]


def by_group(evaluation: Rows) -> list[Block]:
    if (found := groups(evaluation)) is None:
        return []
    words, marks = Vocabulary(evaluation.project), {Side.LOWER: "lower", Side.HIGHER: "higher"}
    metrics = [*found.main, *([METRICS["auc"]] if "auc" in found.metrics else [])]
    rows = []
    for group in found.groups:
        sides = ((metric, found.gap(group, metric).side) for metric in found.main)
        differs = [f"{words.within_sentence(metric)} {marks[side]}" for metric, side in sides if side in marks]
        rows.append(
            (
                Cell(shortened(subgroups.name_of(group), 40)),
                *(figure(cases, "count") for cases in group.sizes),
                *(estimated(group.observed.estimate(metric), metric.unit) for metric in metrics),
                Cell("; ".join(differs) or ("not clearly" if any(group.sizes) else ""), bold=bool(differs)),
            )
        )
    sizes = ("n",) if isinstance(evaluation, ManyClasses) else ("Positives", "Negatives")
    names = (short_name(words, metric) for metric in metrics)
    title = words.text("By {groups}, with {level} confidence intervals", groups=steps.grouping(evaluation.source))
    return [Heading(title), Table(("Group", *sizes, *names, "Differs from the rest"), tuple(rows))]


def validation(evaluation: Rows) -> list[Block]:
    """Development beside each set of new data."""
    words, blocks = Vocabulary(evaluation.project), list[Block]()
    for found in validations(evaluation):
        sets, name = (evaluation, found.new), shortened(found.cohort.name, 24)
        rows = [(Cell(words.title("cases")), *(figure(each.observed.total, "count") for each in sets), Cell())]
        if not isinstance(evaluation, ManyClasses):
            rows.append((Cell("Positives"), *(figure(each.observed.positives, "count") for each in sets), Cell()))
        for metric in (found.metrics[key] for key in usual(evaluation) if key in found.metrics):
            figures = (estimated(expected(each).estimate(metric), metric.unit) for each in sets)
            gap = Cell() if metric.unit == "ratio" else difference(found.gap(metric).estimate, metric.unit, "")
            rows.append((Cell(words.name(metric)), *figures, gap))
        title = words.text(
            "{first} against validation{where}{projected}, with {level} confidence intervals",
            first=original_name(evaluation),
            where=f" in {cohort_name(found.cohort)}" if len(evaluation.project.cohorts) > 1 else "",
            projected=decisions.projection(evaluation.setting.prevalence),
        )
        if found.cohort.split_by:
            note = f"{flow.left_out(found.new, 'those held back')} {IN_POINTS}".lstrip()
        else:
            note = f"{found.new.source.name}: {decisions.rows_used(found.new)}. {IN_POINTS}"
        first = original_name(evaluation)
        if evaluation.optimism:
            first = f"{first}, corrected"
            note += f" The {original_word(evaluation.project)} figures at the threshold are corrected for optimism."
        table = Table(("Figure", first, name, "Difference"), tuple(rows))
        note += " Each interval stands alone; the verdict is stricter, as it allows for the number of figures."
        blocks += [
            *cross_table(found.new, cohort_name(found.cohort)),
            Heading(title),
            table,
            paragraph(note, muted=True),
        ]
    return blocks
