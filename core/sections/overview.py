"""The answer first: the judgement, four figures, the story, its picture and the cautions."""

from msgspec.structs import replace

from core.charts import people
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings.goals import goals, is_over_all_classes
from core.quoting import quoted
from core.sections.blocks import (
    Block,
    Cell,
    Figure,
    Heading,
    KeyFigure,
    KeyFigures,
    Notice,
    Paragraph,
    Table,
    bar,
    figure,
)
from core.stats.counts import Outcome
from core.stats.metric import Metric
from core.wording import cautions, decisions, numbers, steps, story, verdicts
from core.wording.text import bold
from core.wording.vocabulary import Vocabulary

_LONGEST_NAME, _PLAIN_NAMES = 14, {"positive": "positives", "negative": "negatives"}
# What each headline fraction counts, against the truth and against another test.
_DETAILS = {
    "sensitivity": ("{hits} of {of} {positive} found", "{hits} of {of} {positive} agree"),
    "specificity": ("{hits} of {of} {negative} cleared", "{hits} of {of} {negative} agree"),
    "precision": ("Right on {hits} of {of} flagged", None),
    "npv": ("Right on {hits} of {of} cleared", None),
    "accuracy": ("{hits} of {of} right", "{hits} of {of} agree"),
}


def verdict(evaluation: Evaluation) -> list[Block]:
    """Against guessing, and against any goal."""
    if not evaluation.counts.total:
        return []
    words = Vocabulary(evaluation.project)
    text = words.say(
        "{judgement} {why}", judgement=bold(verdicts.judgement(evaluation)), why=verdicts.grounds(evaluation)
    )
    return [Paragraph(text), *against_goals(evaluation)]


def against_goals(evaluation: Evaluation) -> list[Block]:
    words, blocks = Vocabulary(evaluation.project), list[Block]()
    for found in goals(evaluation):
        is_of_one = isinstance(evaluation, ManyClasses) and not is_over_all_classes(evaluation, found.goal)
        text = words.say(
            "Goal “{aim}”, for {positive} against the rest{where}: {verdict}."
            if is_of_one
            else "Goal “{aim}”{where}: {verdict}.",
            aim=verdicts.aim(found, words),
            where=decisions.projection(found.prevalence),
            verdict=bold(verdicts.goal_verdict(found)),
        )
        blocks.append(Paragraph(text))
    return blocks


def one_class(evaluation: Evaluation) -> list[Block]:
    """Among many classes, whatever comes from the 2×2 table stands under this."""
    if not isinstance(evaluation, ManyClasses):
        return []
    return [Heading(Vocabulary(evaluation.project).text("One class against the rest: {positive} and {negative}"))]


def _card(evaluation: Evaluation, words: Vocabulary, metric: Metric) -> KeyFigure:
    formula, prevalence, estimate = metric.formula, evaluation.setting.prevalence, evaluation.projected.estimate(metric)
    assert formula is not None
    is_projected = prevalence is not None and formula.follows_prevalence
    if estimate.reason:
        detail = f"Undefined: {estimate.reason}"
    elif prevalence and is_projected:
        observed = numbers.figure(evaluation.estimate(metric.key).value, metric.unit)
        detail = f"Projected at {numbers.stated_percent(prevalence)}; observed {observed}"
    elif formula.fraction:
        parts = zip(formula.fraction(evaluation.counts), formula.fraction(evaluation.observed), strict=True)
        hits, of = (("" if part == seen else "≈") + numbers.count(part) for part, seen in parts)
        # A long name would not fit a tile.
        names = {side: plain for side, plain in _PLAIN_NAMES.items() if len(words.terms[side]) > _LONGEST_NAME}
        detail = words.text(*_DETAILS[metric.key], hits=hits, of=of, **names)
    else:
        detail = "Agreement beyond chance"
    interval = f"{words.terms['level']} CI {numbers.interval(estimate, metric.unit)}" if estimate.span else ""
    name = "Precision (PPV)" if metric.key == "precision" and not words.is_clinical else words.name(metric)
    return KeyFigure(
        metric.key, name, estimate, metric.unit, bar(estimate, metric.bounds), interval, detail, is_projected
    )


def headline(evaluation: Evaluation) -> list[Block]:
    words = Vocabulary(evaluation.project)
    metrics = evaluation.among("sensitivity", "specificity", "precision", "npv", "accuracy", "kappa")[:4]
    return [KeyFigures(tuple(_card(evaluation, words, metric) for metric in metrics), words.terms["level"])]


def meaning(evaluation: Evaluation) -> list[Block]:
    words, counts = Vocabulary(evaluation.project), evaluation.counts
    if not counts.total:
        return []
    told = story.story(evaluation)
    told += [story.accuracy_beside_baseline(evaluation.projected.table, words)] if evaluation.sample.is_whole else []
    blocks: list[Block] = [
        Heading("What this means"),
        *map(Paragraph, told),
        *map(Notice, cautions.cautions(evaluation)),
    ]
    if evaluation.can_project and not evaluation.setting.prevalence:
        proviso = "{Ppv} and negative predictive value hold only where {share} are {positive}, as here."
        share = numbers.rough_percent(counts.prevalence)
        blocks.append(Paragraph(words.say(proviso, share=share), muted=True))
    return blocks


def picture(evaluation: Evaluation, ringed: bool = False, scaled: bool = False) -> list[Block]:
    is_known = evaluation.counts.total and evaluation.sample.is_whole
    return [Figure(people.picture(evaluation, ringed, scaled))] if is_known else []


def confusion_table(evaluation: Evaluation, results: tuple[str, str] | None = None) -> list[Block]:
    """`results` are other names for the flagged and the cleared."""
    words, counts, equivocal = Vocabulary(evaluation.project), evaluation.observed, evaluation.equivocal
    predicted = words.terms["predicted_axis"]

    def cell(outcome: Outcome) -> Cell:
        seen, everyone = figure(counts.cell(outcome), "count", True, outcome), evaluation.counts.cell(outcome)
        is_estimated = round(everyone) != counts.cell(outcome) and evaluation.sample.is_whole
        return replace(seen, text=f"{seen.text} (≈{numbers.count(everyone)} in all)") if is_estimated else seen

    flagged, cleared = results or (f"{predicted} {words.terms[side]}" for side in ("positive", "negative"))
    lines = [(flagged, cell("tp"), cell("fp")), (cleared, cell("fn"), cell("tn"))]
    if equivocal and equivocal.total:
        lines.insert(1, ("Equivocal", figure(equivocal.positives, "count"), figure(equivocal.negatives, "count")))
    positives, negatives = sum(a.values[0] for _, a, _ in lines), sum(b.values[0] for _, _, b in lines)
    lines.append(("Total", figure(positives, "count"), figure(negatives, "count")))
    rows = [(Cell(name), a, b, figure(a.values[0] + b.values[0], "count")) for name, a, b in lines]
    headers = ("", *(f"{words.terms['actual_axis']} {words.terms[side]}" for side in ("positive", "negative")), "Total")
    if evaluation.project.transposed:
        return [
            Table(
                ("", *(row[0].text for row in rows)),
                tuple((Cell(headers[at]), *(row[at] for row in rows)) for at in (1, 2, 3)),
            )
        ]
    return [Table(headers, tuple(rows))]


def origin(evaluation: Evaluation) -> list[Block]:
    """Where the counts come from, for readers who cannot see the window."""
    project, words, blocks = evaluation.project, Vocabulary(evaluation.project), list[Block]()
    if project.example:
        blocks.append(Paragraph(words.say("Example: {name}.", name=project.example), muted=True))
    if isinstance(evaluation, Rows):
        text = words.say(
            "{name}: {rows}. The {actual} comes from {column}. ",
            name=quoted(evaluation.source.name) if not evaluation.source.added else steps.files(evaluation.source),
            rows=decisions.rows_used(evaluation),
            column=bold(steps.truth(evaluation.source)),
        )
        text += decisions.prediction_rule(evaluation)
        if isinstance(evaluation, Scored):
            text += words.say(" ") + decisions.how_chosen(evaluation)
        blocks.append(Paragraph(text))
    elif project.source:
        template = "What-if: these counts were edited by hand, and are not those of {name}."
        blocks.append(Notice(words.say(template, name=quoted(project.source.name))))
    return blocks
