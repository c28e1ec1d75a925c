"""Did it hold up on new data? The answer, and the figures side by side."""

from collections.abc import Iterator

from core.charts import curves, probabilities
from core.charts.forest import Line, forest
from core.errors import InputError
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings.change import Change
from core.findings.gaps import Side
from core.findings.validation import TOLERATED, TOLERATED_IN_AUC, Validation, expected, unread, validations
from core.quoting import quoted, shortened
from core.sections import needs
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
from core.stats.metric import Better, Metric
from core.wording import decisions, numbers
from core.wording.actions import Action
from core.wording.text import Text, bold, joined, link, say
from core.wording.verdicts import short_name
from core.wording.vocabulary import Vocabulary

_COMPARED = (
    *("auc", "sensitivity", "specificity", "precision", "npv", "accuracy", "balanced_accuracy", "macro_f1", "kappa"),
    *("brier", "calibration_slope", "calibration_intercept"),
)
# Each verdict as a sentence about one cohort, as a sentence about several, and in a table.
_VERDICTS = {
    Change.WORSE: ("It did not hold up on {names}.", "It is clearly worse on {names}.", "worse"),
    Change.TRADED: ("The threshold did not hold on {names}.", "The balance has shifted on {names}.", "shifted"),
    Change.UNCLEAR: (
        "Too few {cases} to tell whether it held up on {names}.",
        "There are too few {cases} to tell on {names}.",
        "cannot tell",
    ),
    Change.BETTER: ("It held up on {names}, and did better.", "It did better on {names}.", "better"),
    Change.HELD: ("It held up on {names}.", "It held up on {names}.", "held up"),
}


def original_name(evaluation: Rows) -> str:
    names = {cohort.name for cohort in evaluation.project.cohorts}
    name = "Development" if any(cohort.split_by for cohort in evaluation.project.cohorts) else "Original"
    return f"{name} data" if name in names else name


def each_set(evaluation: Rows) -> dict[str, Rows]:
    """By name, the original first."""
    return {original_name(evaluation): evaluation} | {found.cohort.name: found.new for found in validations(evaluation)}


def cases_in(evaluation: Rows) -> int:
    return int(evaluation.observed.total)


def _went(found: Validation, metric: Metric, words: Vocabulary) -> str:
    old, new = (numbers.point(expected(each).estimate(metric), metric.unit) for each in (found.original, found.new))
    is_corrected = found.gap(metric).observed is not None
    template = (
        "{name} fell from {old} to {new}" if found.gap(metric).side is Side.LOWER else "{name} rose from {old} to {new}"
    )
    return template.format(
        name=short_name(words, metric, is_within=True), old=f"an expected {old}" if is_corrected else old, new=new
    )


def _grounds(found: Validation, words: Vocabulary) -> str:
    if found.verdict() is Change.UNCLEAR:
        drops = {metric: found.largest_drop(metric) for metric in found.main}
        if unknown := [short_name(words, metric, is_within=True) for metric, drop in drops.items() if drop is None]:
            return f"Its {joined(unknown)} cannot be compared."
        metric = max(
            drops, key=lambda each: (drops[each] or 0) / (TOLERATED_IN_AUC if each.key == "auc" else TOLERATED)
        )
        drop = drops[metric] or 0
        size = f"{numbers.points(drop)} points" if metric.unit == "percent" else numbers.number(drop)
        return f"Nothing is clearly lower, but its {short_name(words, metric, is_within=True)} could be down by {size}."
    if moved := [_went(found, metric, words) for metric in found.main if found.gap(metric).side is not Side.UNCLEAR]:
        return f"Its {joined(moved)}."
    rates = joined([short_name(words, metric, is_within=True) for metric in found.main if metric.key != "auc"], "or")
    return f"Nothing is clearly lower, and a drop of over {numbers.points(TOLERATED)} points in {rates} is ruled out."


def _about(found: Validation, words: Vocabulary) -> Text:
    judgement = words.text(_VERDICTS[found.verdict()][0], names=quoted(found.cohort.name, 40))
    return say("{judgement} {grounds}", judgement=bold(judgement), grounds=_grounds(found, words))


def _judgement(evaluation: Rows) -> Text:
    found, words = validations(evaluation), Vocabulary(evaluation.project)
    if len(found) == 1:
        return _about(found[0], words)
    names = {
        verdict: [quoted(each.cohort.name, 30) for each in found if each.verdict() is verdict] for verdict in _VERDICTS
    }
    held = len(names.pop(Change.HELD)) + len(names.pop(Change.BETTER))
    opening = f"It held up on {'all' if held == len(found) else f'{held} of the'} {len(found)} sets of new data."
    if not held:
        opening = f"It was not shown to hold up on any of the {len(found)} sets of new data."
    rest = (words.text(_VERDICTS[verdict][1], names=joined(them, most=4)) for verdict, them in names.items() if them)
    return say("{opening} {rest}", opening=bold(opening), rest=" ".join(rest))


def _threshold(evaluation: Rows) -> Iterator[Block]:
    if not isinstance(evaluation, Scored):
        return
    text = decisions.prediction_rule(evaluation) + say(" That threshold is used as it is, and never chosen again.")
    if evaluation.optimism:
        text += say(
            " It was fitted to the original data, so those are held only to what was to be expected of new data."
        )
    yield Paragraph(text, muted=True)


def _notices(evaluation: Rows) -> Iterator[Block]:
    for cohort, reason in unread(evaluation).items():
        again = link("Put that right…", Action.COHORT.of(evaluation.project.cohorts.index(cohort)))
        template = "{name} is left out, because it has not been through the present steps. {reason} {again}"
        yield Notice(say(template, name=quoted(cohort.name, 40), reason=reason, again=again))
    for found in validations(evaluation):
        try:
            if isinstance(found.new, Scored):
                decisions.check_threshold(found.new, found.new.as_set.threshold)
        except InputError as error:
            yield Notice(say("In {name}: {error}", name=quoted(found.cohort.name, 40), error=str(error)))
        if shared := found.shared_cases():
            template = (
                "{n} of the IDs in {name} are in the original data too. If those are the same {cases}, it is not "
                "wholly new."
            )
            yield Notice(
                Vocabulary(evaluation.project).say(
                    template, n=numbers.count(shared), name=quoted(found.cohort.name, 40)
                )
            )


def answer(evaluation: Rows) -> list[Block]:
    told = [lead(_judgement(evaluation)), *_threshold(evaluation)] if validations(evaluation) else []
    return [*told, *_notices(evaluation)]


def in_brief(evaluation: Rows) -> list[Block]:
    return [Heading("On new data"), Paragraph(_judgement(evaluation))] if validations(evaluation) else []


def warning(evaluation: Rows) -> list[Text]:
    """For the Overview, whose figures are those of the original data."""
    if not any(found.verdict() in (Change.WORSE, Change.TRADED) for found in validations(evaluation)):
        return []
    return [_judgement(evaluation) + say(" {see}", see=link("See the new data", Action.PAGE.of("New data")))]


def _main(evaluation: Rows) -> list[Metric]:
    return list(dict.fromkeys(metric for found in validations(evaluation) for metric in found.main))


def picture(evaluation: Rows, place: int) -> list[Block]:
    """Of one of the two figures that the threshold decides."""
    words, blocks = Vocabulary(evaluation.project), list[Block]()
    for metric in [metric for metric in _main(evaluation) if metric.key != "auc"][place : place + 1]:
        before = expected(evaluation).estimate(metric)
        lines = [Line(original_name(evaluation), before)] + [
            Line(found.cohort.name, expected(found.new).estimate(metric), found.gap(metric).side is not Side.UNCLEAR)
            for found in validations(evaluation)
        ]
        title = words.text("{name}, with {level} intervals", name=words.name(metric))
        blocks.append(Figure(forest(title, lines, metric, "", before.value, original_name(evaluation))))
    return blocks


def summary(evaluation: Rows) -> list[Block]:
    """A row for each set, where there are several."""
    found, words, metrics = validations(evaluation), Vocabulary(evaluation.project), _main(evaluation)
    if len(found) < 2:
        return []

    def row(name: str, rows: Rows, verdict: str) -> tuple[Cell, ...]:
        figures = (estimated(expected(rows).estimate(metric), metric.unit) for metric in metrics)
        return Cell(shortened(name, 24), tip=name), Cell(verdict, bold=True), *figures

    first = row(original_name(evaluation) + ("*" if evaluation.optimism else ""), evaluation, "")
    rows = (row(each.cohort.name, each.new, _VERDICTS[each.verdict()][2]) for each in found)
    headers = ("Data", "Verdict", *(short_name(words, metric) for metric in metrics))
    return [Heading("How the model did"), Table(headers, (first, *rows)), *_footnote(evaluation, words)]


def _footnote(evaluation: Rows, words: Vocabulary) -> list[Block]:
    note = "* With a threshold chosen from these data, so the figures are those to expect on new {cases}."
    return [paragraph(words.text(note), muted=True)] if evaluation.optimism else []


def one_cohort(found: Validation) -> list[Block]:
    original, words = found.original, Vocabulary(found.original.project)

    def row(metric: Metric) -> tuple[Cell, ...]:
        gap = found.gap(metric)
        is_better = (gap.side is Side.HIGHER) == (metric.better is Better.HIGHER)
        remark = gap.side.value if metric.better is Better.NEITHER else "better" if is_better else "worse"
        figures = (*(expected(each).estimate(metric) for each in (original, found.new)), gap.estimate)
        cells = (estimated(estimate, metric.unit) for estimate in figures)
        return Cell(short_name(words, metric)), *cells, Cell("" if gap.side is Side.UNCLEAR else remark, bold=True)

    is_of_two = not isinstance(original, ManyClasses)
    keys = [
        key for key in _COMPARED if key in found.metrics and not (is_of_two and key in ("balanced_accuracy", "kappa"))
    ]
    sizes = (
        Cell(words.title("cases")),
        *(figure(cases_in(each), "count") for each in (original, found.new)),
        Cell(),
        Cell(),
    )
    first, name = original_name(original), shortened(found.cohort.name, 24)
    headers = ("Figure", first + ("*" if original.optimism else ""), name, "Difference", "Clearly")
    return [
        Heading(
            f"{quoted(found.cohort.name, 40)} beside the original "
            f"data{decisions.projection(original.setting.prevalence)}"
        ),
        *([Paragraph(_about(found, words))] if found.cohorts > 1 else []),
        Table(headers, (sizes, *(row(found.metrics[key]) for key in keys))),
        *_footnote(original, words),
        paragraph(f"{found.new.source.name}: {decisions.rows_used(found.new)}.", muted=True),
    ]


def side_by_side(evaluation: Rows) -> list[Block]:
    return [block for found in validations(evaluation) for block in one_cohort(found)]


def roc(evaluation: Rows) -> list[Block]:
    samples = {name: each.sample for name, each in each_set(evaluation).items() if each.has_both_classes}
    if not isinstance(evaluation, Scored) or len(samples) < 2:
        return []
    return [Figure(curves.of_samples("ROC curves", samples, Vocabulary(evaluation.project)))]


def calibration(evaluation: Rows) -> list[Block]:
    every = each_set(evaluation).items()
    sets = {
        name: each
        for name, each in every
        if isinstance(each, Scored) and "brier" in each.metrics and each.has_both_classes
    }
    return [Figure(probabilities.overlaid(sets))] if len(sets) > 1 and "brier" in evaluation.metrics else []


def need(evaluation: Evaluation) -> list[Block]:
    if evaluation.project.source and not isinstance(evaluation, Rows):
        return needs.rows(evaluation)
    why = "New data go through the same steps, and are judged at the threshold that you have now."
    offers = [link("Add a file of new data", Action.COHORT), link("Split this file by a column", Action.SPLIT)]
    if not isinstance(evaluation, Rows):
        why, offers = (
            "Open the file of the first study, and then add those of others.",
            [link("Open a file", Action.OPEN)],
        )
    return [
        lead(say("Does it hold up on other cases? Add some to find out.")),
        paragraph(why),
        *(Paragraph((each,)) for each in offers),
    ]
