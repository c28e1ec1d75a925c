"""Is one model better than another? A sentence first, then a chart, then the table."""

from collections.abc import Iterator

from core.charts import curves
from core.evaluation import Comparison, Evaluation
from core.quoting import quoted, shortened
from core.sections.blocks import Block, Cell, Figure, Heading, Notice, Paragraph, Table, estimated, figure, paragraph
from core.stats import comparison
from core.stats.score_catalogue import DESCRIPTIONS
from core.stats.thresholds import Rule
from core.wording import cautions, decisions, numbers
from core.wording.text import bold, joined
from core.wording.verdicts import CLAIMS, claim
from core.wording.vocabulary import Vocabulary


def _adjusted(pairs: list[Comparison]) -> dict[tuple[int, str], float]:
    """Holm's p for each pair and figure, allowing for all the pairs compared on that figure."""
    adjusted: dict[tuple[int, str], float] = {}
    for key in CLAIMS:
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


def _standings(words: Vocabulary, shown: int, judged: list[tuple[Comparison, dict[str, bool]]]) -> Iterator[Block]:
    """Among several models, one sentence for each figure. The sizes of the gaps are left to the table."""
    for key in CLAIMS:
        sides: dict[str, list[str]] = {"it is ahead of": [], "it is behind": [], "the data cannot tell it from": []}
        for pair, clear in ((pair, clear) for pair, clear in judged if key in clear):
            is_first = pair.a.project.shown == shown
            is_behind = ((pair.differences[key].value or 0) < 0) == is_first
            list(sides.values())[is_behind if clear[key] else 2].append(
                quoted((pair.b if is_first else pair.a).model.column, 24)
            )
        if parts := [f"{side} {joined(names)}" for side, names in sides.items() if names]:
            name = bold("AUC" if key == "auc" else words.terms[key])
            yield Paragraph(words.say("On {name}, {standing}.", name=name, standing="; ".join(parts)))


def verdicts(evaluation: Evaluation) -> list[Block]:
    """The shown model against each of the others."""
    words, pairs, shown = Vocabulary(evaluation.project), evaluation.comparisons, evaluation.project.shown
    adjusted, alpha = _adjusted(pairs), 1 - evaluation.project.method.confidence
    blocks: list[Block] = [
        Heading("Which is better?" if len(pairs) == 1 else f"How does {quoted(evaluation.model.column)} compare?")
    ]
    backwards = {at: text for at, model in enumerate(evaluation.models) for text in cautions.reversed_score(model)}
    blocks += [*map(Notice, backwards.values()), *_cheapest(evaluation, words)]
    # Beating a score that is merely the wrong way round is no verdict.
    judged = [
        (
            pair,
            {
                key: adjusted.get((at, key), 1) < alpha and comparison.excludes_zero(gap)
                for key, gap in pair.differences.items()
            },
        )
        for at, pair in enumerate(pairs)
        if shown in (both := {pair.a.project.shown, pair.b.project.shown}) and not both & backwards.keys()
    ]
    if len(pairs) > 1:
        blocks += _standings(words, shown, judged)
    for pair, clear in judged if len(pairs) == 1 else ():
        names = quoted(pair.a.model.column, 30), quoted(pair.b.model.column, 30)
        blocks += [Paragraph(claim(words, key, names, gap, clear[key])) for key, gap in pair.differences.items()]
        blocks += _like_for_like(pair, words)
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
