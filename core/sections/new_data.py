"""Did it hold up on new data? The answer, and the figures side by side."""

from collections.abc import Iterable, Iterator

from core.charts import curves, probabilities
from core.charts.forest import Line, forest
from core.errors import InputError
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings import at_work
from core.findings.at_work import Use
from core.findings.automation import automation
from core.findings.change import Change
from core.findings.gaps import Gap, Side
from core.findings.goals import goals
from core.findings.validation import Validation, expected, left_out, validations
from core.quoting import quoted, shortened
from core.sections import needs, zones
from core.sections.blocks import (
    Block,
    Cell,
    Figure,
    Heading,
    Notice,
    Paragraph,
    Table,
    difference,
    estimated,
    figure,
    lead,
    paragraph,
)
from core.stats.catalogue import METRICS
from core.stats.counts import OUTCOMES
from core.stats.intervals import Estimate
from core.stats.metric import Better, Metric
from core.wording import decisions, numbers, verdicts
from core.wording.actions import Action
from core.wording.text import Text, bold, link, say
from core.wording.validation import IN_A_WORD, name_of, of_all, of_one, original_word
from core.wording.verdicts import short_name
from core.wording.vocabulary import Vocabulary

_COMPARED = (
    *("auc", "sensitivity", "specificity", "precision", "npv", "accuracy", "balanced_accuracy", "macro_f1", "kappa"),
    *("brier", "calibration_slope", "calibration_intercept"),
)
_BORDERLINE = " A borderline interval leaves out zero, but with several figures compared, chance could do that."
_OF_MANY = ("balanced_accuracy", "kappa")
_FOUND = METRICS["sensitivity"]
_MOST_IN_COLOUR = 4  # More curves than this cannot be told apart.


def original_name(evaluation: Rows) -> str:
    name = original_word(evaluation.project).capitalize()
    return f"{name} data" if any(cohort.name == name for cohort in evaluation.project.cohorts) else name


def each_set(evaluation: Rows) -> dict[str, Rows]:
    """By name, the original first."""
    return {original_name(evaluation): evaluation} | {found.cohort.name: found.new for found in validations(evaluation)}


def _judgement(evaluation: Rows) -> Text:
    return of_all(validations(evaluation), Vocabulary(evaluation.project))


def _threshold(evaluation: Rows) -> Iterator[Block]:
    if answers := automation(evaluation):
        cut = decisions.threshold_text(answers.passing, answers.passing.threshold)
        yield paragraph(f"Answers go unreviewed at a confidence of {cut} or more, which is not chosen again.", True)
    if not isinstance(evaluation, Scored):
        return
    template = "Every set is judged at the same threshold, {cut}, which is not chosen again."
    if second := evaluation.second:
        template += " Nor is the second threshold, {second}."
    cuts = {"second": decisions.threshold_text(second, second.threshold)} if second else {}
    yield Paragraph(say(template, cut=bold(decisions.flagged_scores(evaluation)), **cuts), muted=True)


def _notices(evaluation: Rows) -> Iterator[Block]:
    for cohort, reason in left_out(evaluation).items():
        again = link("Put that right…", Action.COHORT.of(evaluation.project.cohorts.index(cohort)))
        yield Notice(
            say("{name} is left out. {reason} {again}", name=quoted(cohort.name, 40), reason=reason, again=again)
        )
    for found in validations(evaluation):
        try:
            if isinstance(found.new, Scored):
                decisions.check_threshold(found.new, found.new.as_set.threshold)
        except InputError as error:
            yield Notice(say("In {name}: {error}", name=quoted(found.cohort.name, 40), error=str(error)))
        if shared := found.shared_cases():
            template = (
                "{n} of the IDs in {name} are in the {first} data too. If those are the same {cases}, it is not wholly "
                "new."
            )
            names = {"name": quoted(found.cohort.name, 40), "first": original_word(evaluation.project)}
            yield Notice(Vocabulary(evaluation.project).say(template, n=numbers.count(shared), **names))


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
    rows = (row(each.cohort.name, each.new, IN_A_WORD[each.verdict()]) for each in found)
    headers = ("Data", "Verdict", *(short_name(words, metric) for metric in metrics))
    return [Heading("How the model did"), Table(headers, (first, *rows)), *_footnote(evaluation, words)]


def _footnote(evaluation: Rows, words: Vocabulary) -> list[Block]:
    note = (
        "* A threshold looks a little too good on the {cases} that it was chosen from, so the figures that depend on "
        "it are lowered to what it should do on others."
    )
    return [paragraph(words.text(note), muted=True)] if evaluation.optimism else []


def _row(name: str, estimates: Iterable[Estimate], gap: Gap, of: Metric | Use) -> tuple[Cell, ...]:
    is_better = (gap.side is Side.HIGHER) == (of.better is Better.HIGHER)
    remark = gap.side.value if of.better is Better.NEITHER else "better" if is_better else "worse"
    unclear = Cell("borderline" if gap.is_borderline else "not clear")
    cells = *(estimated(estimate, of.unit) for estimate in estimates), difference(gap.estimate, of.unit)
    return Cell(name), *cells, unclear if gap.side is Side.UNCLEAR else Cell(remark, bold=True)


def _rows(found: Validation, words: Vocabulary) -> Iterator[tuple[Cell, ...]]:
    sets = found.original, found.new
    is_of_two = not isinstance(found.original, ManyClasses)
    keys = (key for key in _COMPARED if key in found.metrics and not (is_of_two and key in _OF_MANY))
    compared: list[Metric | Use] = [*(found.metrics[key] for key in keys), *found.uses]
    for each in compared:
        yield _row(name_of(each, words), found.estimates(each), found.gap(each), each)
    if not is_of_two:
        yield (Cell("The share of each class that is found", bold=True),)
        for at, name in enumerate(found.new.dataset.classes):
            rates = (each.estimator.of_class(at).estimate(_FOUND) for each in sets)
            yield _row(shortened(name, 30), rates, found.class_gap(at), _FOUND)
    yield (Cell("As counted", bold=True),)
    counts = {words.title("cases"): [each.observed.total for each in sets]}
    for outcome in OUTCOMES if is_of_two else ():
        counts[words.title(f"{outcome}_word")] = [getattr(each.observed, outcome) for each in sets]
    for name, cases in counts.items():
        yield Cell(name), *(figure(each, "count") for each in cases), Cell(), Cell()


def _goals(new: Rows, words: Vocabulary) -> Iterator[Block]:
    for goal in goals(new):
        yield Paragraph(
            say(
                "Your goal, {aim}: {verdict} here, at {estimate}.",
                aim=quoted(verdicts.aim(goal, words), 100),
                verdict=bold(verdicts.goal_verdict(goal)),
                estimate=numbers.with_interval(goal.estimate, goal.metric.unit),
            )
        )


def _zones(found: Validation) -> list[Block]:
    if not (isinstance(found.new, Scored) and at_work.UNDECIDED in found.uses):
        return []
    return [Heading(f"The three zones in {quoted(found.cohort.name, 40)}"), zones.table(found.new)[0]]


def one_cohort(found: Validation) -> list[Block]:
    original, words = found.original, Vocabulary(found.original.project)
    first, name = original_name(original), found.cohort.name
    headers = ("Figure", first + ("*" if original.optimism else ""), shortened(name, 24), "Difference", "Change")
    rows = tuple(_rows(found, words))
    note = f"{found.new.source.name}: {decisions.rows_used(found.new)}. " + words.text("Ranges are {level} intervals.")
    note += _BORDERLINE if any(row[-1].text == "borderline" for row in rows) else ""
    title = f"{quoted(name, 40)} beside the {original_word(original.project)} data"
    return [
        Heading(title + decisions.projection(original.setting.prevalence)),
        *([Paragraph(of_one(found, words))] if found.cohorts > 1 else []),
        *_goals(found.new, words),
        Table(headers, rows),
        *_footnote(original, words),
        paragraph(note, muted=True),
        *_zones(found),
    ]


def side_by_side(evaluation: Rows) -> list[Block]:
    return [block for found in validations(evaluation) for block in one_cohort(found)]


def _to_overlay(evaluation: Rows, chosen: str | None) -> dict[str, Scored]:
    """Among many sets, the original with the chosen one, or else with those of the lowest and the highest AUC."""
    sets = {
        name: each for name, each in each_set(evaluation).items() if isinstance(each, Scored) and each.has_both_classes
    }
    if len(sets) <= _MOST_IN_COLOUR:
        return sets
    first, *others = sets
    others.sort(key=lambda name: sets[name].estimate("auc").value or 0)
    return {name: sets[name] for name in (first, *([chosen] if chosen in others else (others[0], others[-1])))}


def roc(evaluation: Rows, chosen: str | None = None) -> list[Block]:
    if len(sets := _to_overlay(evaluation, chosen)) < 2:
        return []
    samples = {name: each.sample for name, each in each_set(evaluation).items() if each.has_both_classes}
    return [Figure(curves.of_samples("ROC curves", samples, Vocabulary(evaluation.project), sets.keys()))]


def calibration(evaluation: Rows, chosen: str | None = None) -> list[Block]:
    sets = {name: each for name, each in _to_overlay(evaluation, chosen).items() if "brier" in each.metrics}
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
