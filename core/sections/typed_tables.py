"""Typed tables, compared as independent samples."""

from collections.abc import Iterator

from core.charts.forest import Line, forest
from core.evaluation import Evaluation
from core.findings import tables
from core.findings.gaps import Side
from core.findings.tables import Entrant, TwoTables
from core.quoting import quoted, shortened
from core.sections import model_tables
from core.sections.blocks import Block, Cell, Figure, Heading, Paragraph, Table, estimated, lead, side_by_side
from core.stats.catalogue import METRICS
from core.stats.counts import OUTCOMES
from core.wording import decisions, numbers, verdicts
from core.wording.actions import Action
from core.wording.money import Money
from core.wording.text import Text, bold, joined, link
from core.wording.vocabulary import Vocabulary

_RATES = ("sensitivity", "specificity")


def _name(entrant: Entrant) -> str:
    return quoted(entrant.name, 30)


def _by_name(evaluation: Evaluation) -> list[Entrant]:
    return sorted(tables.entrants(evaluation), key=lambda entrant: entrant.name.casefold())


def _standing(pair: TwoTables, words: Vocabulary) -> Text:
    """On the two rates, which hold at any prevalence."""
    ahead, behind = (
        joined([words.terms[key] for key in _RATES if pair.gap(METRICS[key]).side is side])
        for side in (Side.HIGHER, Side.LOWER)
    )
    a, b = _name(pair.a), _name(pair.b)
    if ahead and behind:
        template = "It is a trade: {a} is clearly ahead on {ahead}, and {b} on {behind}."
        return words.say(template, a=bold(a), b=bold(b), ahead=ahead, behind=behind)
    if ahead or behind:
        winner, loser = (a, b) if ahead else (b, a)
        template = "{winner} is clearly ahead of {loser} on {figures}."
        return words.say(template, winner=bold(winner), loser=loser, figures=ahead or behind)
    return words.say("The data cannot tell {a} from {b} on {sensitivity} or {specificity}.", a=a, b=b)


def _by_cost(pair: TwoTables, words: Vocabulary) -> Iterator[Block]:
    if (per_case := pair.costs_per_case) is None:
        return
    (a, b, gap), money = per_case, Money(pair.present, scale=1)
    winner = _name(pair.a if gap.side is Side.LOWER else pair.b)
    yield Paragraph(
        words.say(
            "At your costs, {outcome}. Per case, {first} has {a} and {second} {b}: a gap of {gap}. Both are taken "
            "with {share} in {positive}.",
            outcome=bold("neither clearly does better" if gap.side is Side.UNCLEAR else f"{winner} does better"),
            first=_name(pair.a),
            second=_name(pair.b),
            a=money.total(a.value),
            b=money.total(b.value),
            gap=numbers.with_interval(verdicts.leading(gap.estimate), "amount"),
            share=numbers.rough_percent(pair.prevalence),
        )
    )


def _notes(evaluation: Evaluation, words: Vocabulary) -> Paragraph:
    pairs = tables.every_pair(evaluation)
    sentences = ["{present} is the present table. The tables are treated as independent samples."]
    if len(pairs) > 1:
        sentences.append("“Clearly” allows for there being {pairs} pairs.")
    if evaluation.can_project and not all(pair.is_fair(METRICS["precision"]) for pair in pairs):
        sentences.append(
            "Each has its own prevalence, which moves its predictive values, accuracy and F1. Give a prevalence to "
            "compare those too."
        )
    if evaluation.optimism:
        sentences.append("Its threshold was chosen from the data, so its figures are those to expect on new {cases}.")
    present = _name(tables.entrants(evaluation)[-1])
    return Paragraph(words.say(" ".join(sentences), present=present, pairs=numbers.count(len(pairs))), muted=True)


def verdict(evaluation: Evaluation) -> list[Block]:
    words, pairs = Vocabulary(evaluation.project), tables.every_pair(evaluation)
    first, *others = sorted(pairs, key=lambda pair: pair not in tables.against_present(evaluation))
    blocks: list[Block] = [
        Heading(f"Which is better{decisions.projection(evaluation.setting.prevalence)}?"),
        lead(_standing(first, words)),
        *(Paragraph(_standing(pair, words)) for pair in others),
    ]
    if not others:
        metrics = (metric for metric in evaluation.among(*_RATES, "precision") if first.is_fair(metric))
        names = _name(first.a), _name(first.b)
        blocks += [Paragraph(verdicts.claim(words, metric.key, names, first.gap(metric))) for metric in metrics]
    blocks += [block for pair in tables.against_present(evaluation) for block in _by_cost(pair, words)]
    changes = [
        (link(f"Change {quoted(table.name, 18)}", Action.ADD_MODEL.of(at)),)
        for at, table in enumerate(evaluation.project.kept)
    ]
    return [*blocks, _notes(evaluation, words), side_by_side([*changes, (link("Add another", Action.ADD_MODEL),)])]


def picture(evaluation: Evaluation) -> list[Block]:
    words = Vocabulary(evaluation.project)
    lines = [
        Line(f"{words.title(key)}, {shortened(each.name, 18)}", each.judged.estimate(METRICS[key]))
        for key in _RATES
        for each in _by_name(evaluation)
    ]
    return [Figure(forest(words.text("The two rates, with {level} intervals"), lines, METRICS["accuracy"], ""))]


def figures(evaluation: Evaluation) -> list[Block]:
    words, entrants = Vocabulary(evaluation.project), _by_name(evaluation)
    counts = [
        Cell(", ".join(numbers.count(each.observed.observed.cell(key)) for key in OUTCOMES), unit="count")
        for each in entrants
    ]
    rows = {"TP, FP, FN, TN": counts} | {
        words.name(metric): [estimated(each.judged.estimate(metric), metric.unit) for each in entrants]
        for metric in evaluation.among(*model_tables.COMPARED)
    }
    return [Heading("Side by side"), *model_tables.by_model([each.name for each in entrants], rows)]


def differences(evaluation: Evaluation) -> list[Block]:
    words, rows = Vocabulary(evaluation.project), list[tuple[Cell, ...]]()
    for pair in tables.against_present(evaluation):
        rows.append((model_tables.minus(pair.a.name, pair.b.name),))
        for metric in evaluation.among(*model_tables.COMPARED):
            gap = pair.gap(metric)
            ahead = model_tables.ahead(gap.side, metric.better, pair.a.name, pair.b.name)
            remark = ahead if pair.is_fair(metric) else Cell("prevalences differ")
            rows.append((Cell(words.name(metric)), estimated(gap.estimate, metric.unit), remark))
    headers = ("Figure", words.text("Difference ({level} interval)"), "Clearly ahead")
    return [Heading("Differences"), Table(headers, tuple(rows))]
