"""Is one model better than another? A sentence first, then a chart, then the table."""

from collections.abc import Iterator

from core.charts import curves
from core.charts.forest import Line, forest
from core.evaluation import Comparison, Evaluation
from core.quoting import quoted, shortened
from core.sections.blocks import Block, Cell, Figure, Heading, Notice, Paragraph, Table, estimated, figure, paragraph
from core.stats import comparison
from core.stats.catalogue import METRICS
from core.stats.intervals import Estimate
from core.stats.metric import Sample
from core.stats.score_catalogue import DESCRIPTIONS
from core.stats.thresholds import Rule
from core.wording import cautions, decisions, numbers
from core.wording.text import Span, Text, bold, capitalised, joined, link
from core.wording.vocabulary import Vocabulary

# What it means to be ahead on a figure, and what the figure is called when neither is.
_CLAIMS = {
    "auc": ("{name} ranks the {cases} better, by {gap} in AUC ({span})", None, "their AUCs"),
    "sensitivity": (
        "{name} finds {gap} more of every 100 positives ({span})",
        "{name} agrees on {gap} more of every 100 comparator positives ({span})",
        "their {sensitivity}",
    ),
    "specificity": (
        "{name} raises {gap} fewer false alarms in every 100 negatives ({span})",
        "{name} agrees on {gap} more of every 100 comparator negatives ({span})",
        "their {specificity}",
    ),
}


def _claim(words: Vocabulary, key: str, names: tuple[str, str], difference: Estimate, clear: bool) -> Text:
    truth, agreement, subject = _CLAIMS[key]
    if difference.span is None:
        return words.say(f"There are too few {{cases}} to compare {subject}.")
    ahead = difference.span[0] >= 0
    gap, *ends = (end if ahead else -end for end in difference.span)
    size, low, high = (
        numbers.number(abs(value)) if key == "auc" else numbers.percent(abs(value), 0 if abs(value) >= 0.03 else 1)[:-1]
        for value in (gap, *sorted(ends))
    )
    if clear:
        name = bold(names[not ahead])
        return words.say(f"{truth}.", agreement and f"{agreement}.", name=name, gap=bold(size), span=f"{low} to {high}")
    unsure = "{name} could be anywhere from {behind} behind to {lead} ahead{unit}."
    if comparison.excludes_zero(difference):
        unsure = "{name} seems ahead ({behind} to {lead}{unit}), but a stricter test leaves room for chance."
    unit = "" if key == "auc" else " in every 100"
    return words.say(
        f"The data cannot tell {subject} apart: {unsure}", name=names[not ahead], behind=low, lead=high, unit=unit
    )


def _adjusted(pairs: list[Comparison]) -> dict[tuple[int, str], float]:
    """Holm's p for each pair and figure, allowing for all the pairs compared on that figure."""
    adjusted: dict[tuple[int, str], float] = {}
    for key in _CLAIMS:
        raw = {
            (at, key): p
            for at, pair in enumerate(pairs)
            if key in pair.differences and (p := pair.differences[key].p) is not None
        }
        adjusted |= zip(raw, comparison.holm(list(raw.values())), strict=True)
    return adjusted


def _cheapest(evaluation: Evaluation, words: Vocabulary) -> Iterator[Block]:
    if evaluation.setting.has_costs:
        totals = sorted(
            (float(evaluation.setting.cost(model.counts)), quoted(model.model.column, 30))
            for model in evaluation.models
        )
        (least, best), (next_least, second) = totals[:2]
        text = "At your costs, {best} is the cheapest on these {cases}: {least}, against {next_least} for {second}."
        text = (
            text if least < next_least else "At your costs, {best} and {second} both come to {least} on these {cases}."
        )
        yield Paragraph(
            words.say(
                text,
                best=bold(best),
                second=second,
                least=bold(numbers.amount(least)),
                next_least=numbers.amount(next_least),
            )
        )


def _like_for_like(pair: Comparison, words: Vocabulary) -> Iterator[Block]:
    """A score can be moved to a fixed rule's rate of false alarms, which makes the two directly comparable."""
    score, rule = sorted((pair.a, pair.b), key=lambda model: not model.has_scores)
    if score.has_scores and not rule.has_scores and score.ranking.has_both_classes and rule.counts.tn:
        target = Rule("specificity", rule.counts.tn / rule.counts.negatives)
        matched = score.ranking.counts_at(score.rows.choice(score.view, target, score.setting).threshold)
        text = words.say(
            "Set to no more {fp_word} than {rule} ({alarms}), {score} would have {more} {tp_word}, against {found}.",
            rule=quoted(rule.model.column, 30),
            score=quoted(score.model.column, 30),
            alarms=numbers.count(rule.counts.fp),
            more=bold(numbers.count(matched.tp)),
            found=numbers.count(rule.counts.tp),
        )
        yield Paragraph(text)


def verdicts(evaluation: Evaluation) -> list[Block]:
    """The shown model against each of the others."""
    words, pairs, shown = Vocabulary(evaluation.project), evaluation.comparisons, evaluation.project.shown
    adjusted, alpha = _adjusted(pairs), 1 - evaluation.project.method.confidence
    blocks: list[Block] = [
        Heading("Which is better?" if len(pairs) == 1 else f"How does {quoted(evaluation.model.column)} compare?")
    ]
    backwards = {at: text for at, model in enumerate(evaluation.models) for text in cautions.reversed_score(model)}
    blocks += [*map(Notice, backwards.values()), *_cheapest(evaluation, words)]
    for at, pair in enumerate(pairs):
        # Beating a score that is merely the wrong way round is no verdict.
        if shown not in (both := {pair.a.project.shown, pair.b.project.shown}) or both & backwards.keys():
            continue
        names = quoted(pair.a.model.column, 30), quoted(pair.b.model.column, 30)
        clear = {
            key: adjusted.get((at, key), 1) < alpha and comparison.excludes_zero(gap)
            for key, gap in pair.differences.items()
        }
        claims = {key: _claim(words, key, names, gap, clear[key]) for key, gap in pair.differences.items()}
        if len(pairs) == 1:
            blocks += [*map(Paragraph, claims.values()), *_like_for_like(pair, words)]
            continue
        # Among many models, the details of what is unclear are left to the table.
        unclear = joined([words.text(_CLAIMS[key][2]).removeprefix("their ") for key in claims if not clear[key]], "or")
        text = [
            bold(f"Against {names[pair.a.project.shown == shown]}: "),
            *(span for key in claims if clear[key] for span in (*claims[key], Span(" "))),
        ]
        blocks.append(Paragraph((*text, Span(f"The data cannot tell their {unclear} apart." * bool(unclear)))))
    note = f"All are judged on the same rows ({decisions.rows_used(evaluation)}), each at its own threshold."
    note += " A row is left out if any model lacks it." * bool(evaluation.rows.dataset.left_out)
    note += " Thresholds chosen from the data flatter their models." * any(model.rule for model in evaluation.models)
    return [*blocks, paragraph(note, muted=True)]


def roc(evaluation: Evaluation) -> list[Block]:
    counts = evaluation.file_counts
    return [Figure(curves.overlaid(evaluation.models, False))] if counts.positives and counts.negatives else []


def precision_recall(evaluation: Evaluation) -> list[Block]:
    applies = evaluation.file_counts.positives and "precision" in evaluation.described
    return [Figure(curves.overlaid(evaluation.models, True))] if applies else []


def side_by_side(evaluation: Evaluation) -> list[Block]:
    words, models, setting = Vocabulary(evaluation.project), evaluation.models, evaluation.setting
    keys = [
        key
        for key in ("auc", "sensitivity", "specificity", "precision")
        if any(key in model.described for model in models)
    ]

    def row(model: Evaluation) -> Iterator[Cell]:
        yield Cell(shortened(model.model.column, 40), tip=model.model.column)
        threshold = "" if model.threshold is None else decisions.threshold_text(model, model.threshold)
        yield Cell(
            threshold and f"{'≥' if model.view.sign > 0 else '≤'} {threshold}" + "*" * bool(model.rule), unit="exact"
        )
        for key in keys:
            yield estimated(model.estimate(key), DESCRIPTIONS[key].unit) if key in model.described else Cell()
        if setting.has_costs:
            yield figure(float(setting.cost(model.counts)), "amount")

    cost = ["Projected cost" if setting.prevalence else "Cost"] * setting.has_costs
    headers = ("Model", "Threshold", *("AUC" if key == "auc" else words.name(key) for key in keys), *cost)
    links = tuple(f"show:{at}" for at in range(len(models)))
    table = Table(headers, tuple(tuple(row(model)) for model in models), links, links[evaluation.project.shown])
    return [
        Heading("Side by side"),
        table,
        *[paragraph("* Chosen from the data.", True)] * any(model.rule for model in models),
    ]


def differences(evaluation: Evaluation) -> list[Block]:
    words, pairs = Vocabulary(evaluation.project), evaluation.comparisons
    adjusted, several = _adjusted(pairs), len(pairs) > 1
    rows: list[tuple[Cell, ...]] = []
    for at, pair in enumerate(pairs):
        rows.append(
            (Cell(f"{shortened(pair.a.model.column, 40)} minus {shortened(pair.b.model.column, 40)}", bold=True),)
        )
        for key, difference in pair.differences.items():
            ps = [difference.p, *[adjusted.get((at, key))] * several]
            cells = [Cell() if p is None else Cell(numbers.p_value(p), (p,), "number") for p in ps]
            rows.append(
                (
                    Cell(words.name(key)),
                    estimated(difference, DESCRIPTIONS[key].unit),
                    *cells,
                    Cell(difference.method or ""),
                )
            )
    headers = ("Figure", words.text("Difference ({level} interval)"), "p", *["Holm’s p"] * several, "Method")
    return [Heading("Differences"), Table(headers, tuple(rows))]


def kept_table(evaluation: Evaluation) -> list[Block]:
    """The table kept as A against the present one, B."""
    words, kept = Vocabulary(evaluation.project), evaluation.project.kept
    if kept is None:
        return []
    first = Sample(kept, evaluation.project.method)
    keys = [
        key
        for key in ("sensitivity", "specificity", "precision", "npv", "accuracy", "f1")
        if key in evaluation.described
    ]
    pairs = {key: (first.estimate(METRICS[key]), evaluation.estimate(key)) for key in keys}
    gaps: dict[str, Estimate] = {key: comparison.independent(*pair) for key, pair in pairs.items()}
    claims = (_claim(words, key, ("A", "B"), gaps[key], comparison.excludes_zero(gaps[key])) for key in keys[:2])
    lines = [
        Line(f"{words.name(key)}, {name}", estimate)
        for key in keys[:3]
        for name, estimate in zip("AB", pairs[key], strict=True)
    ]
    rows = tuple(
        (Cell(words.name(key)), *(estimated(e, METRICS[key].unit) for e in (*pairs[key], gaps[key]))) for key in keys
    )
    note = "A is the table you kept ({cells}) and B the present one. They are treated as independent samples. {forget}"
    cells = ", ".join(words.outcome(outcome, kept.cell(outcome)) for outcome in ("tp", "fn", "fp", "tn"))
    return [
        Heading("Table A against table B"),
        *map(Paragraph, claims),
        *_weighing(evaluation, words, gaps),
        Paragraph(words.say(note, cells=cells, forget=link("Forget A", "forget")), muted=True),
        Figure(forest(words.text("A and B, with {level} intervals"), lines, METRICS["accuracy"], "")),
        Table(("Figure", "A", "B", "A minus B"), rows),
    ]


def _weighing(evaluation: Evaluation, words: Vocabulary, gaps: dict[str, Estimate]) -> Iterator[Block]:
    kept, setting = evaluation.project.kept, evaluation.setting
    recall, precision, f1 = (
        (gaps[key].value if key in gaps else None) or 0 for key in ("sensitivity", "precision", "f1")
    )
    if recall * precision < 0:
        lead = f"F1, which weighs the two alike, leans to {'A' if f1 > 0 else 'B'}" if f1 else "F1 is level"
        ask = "" if setting.has_costs else " Give the costs of the two mistakes to weigh them your way."
        yield paragraph(
            f"{'AB'[precision < 0]} has the higher precision and {'AB'[recall < 0]} the higher sensitivity. "
            f"{lead}.{ask}"
        )
    if setting.has_costs and kept and kept.positives and kept.negatives and evaluation.counts.total:
        a, b = (numbers.amount(float(setting.cost(counts)) / counts.total) for counts in (kept, evaluation.counts))
        where = "at the prevalence you gave" if setting.prevalence else "each at its own prevalence"
        yield paragraph(capitalised(f"at your costs, A comes to {a} per case and B to {b}, {where}."))
