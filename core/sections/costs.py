"""What the mistakes cost."""

import math

from core.charts import costs as cost_charts
from core.evaluation import Evaluation, Scored
from core.findings.costs import Costs, break_even, costs
from core.findings.guessing import table_beats_guessing
from core.findings.zones import three_zones
from core.quoting import quoted
from core.sections import recommendation, zones
from core.sections.blocks import Block, Cell, Figure, Notice, Paragraph, Table, figure, lead, paragraph
from core.stats.counts import Counts
from core.wording import decisions
from core.wording.money import Money
from core.wording.numbers import count, ratio, stated_percent
from core.wording.text import bold, capitalised
from core.wording.vocabulary import Vocabulary


def _break_even(evaluation: Evaluation, words: Vocabulary) -> Paragraph:
    if not table_beats_guessing(evaluation):
        text = "Nothing shows that these results beat guessing, so no prices are known to make them pay."
        return Paragraph(words.say(text))
    if (prices := break_even(evaluation)) is None:
        return Paragraph(
            words.say("No price of one {miss} makes the {subject} the cheapest choice, all else as given.")
        )
    low, high = prices
    if low <= 0 and math.isinf(high):
        template = "{basis}, the {subject} beats flagging everybody or nobody whatever one {miss} costs."
    elif math.isinf(high):
        template = (
            "{basis}, the {subject} beats flagging everybody or nobody while one {miss} costs more than {low}{unit}."
        )
    elif low <= 0:
        template = (
            "{basis}, the {subject} beats flagging everybody or nobody while one {miss} costs less than {high}{unit}."
        )
    else:
        template = (
            "{basis}, the {subject} beats flagging everybody or nobody while one {miss} costs between {low} "
            "and {high}{unit}. Below that, flagging nobody does better; above it, flagging everybody."
        )
    basis = "Going by the best estimate for new cases" if evaluation.optimism else "Going by the best estimate"
    unit = ", all else as given" if evaluation.setting.has_costs else f" times one {words.terms['alarm']}"
    return Paragraph(words.say(template, low=bold(ratio(low)), high=bold(ratio(high)), unit=unit, basis=basis))


def prices_given(evaluation: Evaluation, words: Vocabulary) -> Paragraph:
    setting, source, money, sentences = evaluation.setting, evaluation.project.source, Money(evaluation), []
    if setting.has_mistake_costs:
        sentences.append("One {miss} costs {fn} and one {alarm} {fp}.")
        if None in (setting.cost_fn, setting.cost_fp):
            sentences.append("The cost not given counts as 1.")
    if setting.cost_action:
        sentences.append("Acting on one predicted {acted_on} costs {action}.")
    if evaluation.priced_amounts:
        sentences.append("Each {acted_on} rightly predicted brings its own {column}{works}.")
    elif setting.benefit_tp != evaluation.project.setting.benefit_tp:
        sentences.append("Typed counts have no amounts, so each catch brings the file’s average {column}{works}.")
    elif setting.benefit_tp:
        sentences.append("Each {acted_on} rightly predicted brings {benefit}{works}.")
    if not math.isclose(evaluation.tables[0].flagged, evaluation.counts.flagged, abs_tol=0.5):
        sentences.append("Every flag is counted here, whether or not it was checked.")
    if setting.has_mistake_costs and setting.has_action:
        sentences.append("These are all added up, so check that no money is counted twice.")
    fn, fp, benefit, action = map(
        money.price, (*setting.mistake_prices, setting.benefit_tp or 0, setting.cost_action or 0)
    )
    works = "every time" if setting.success == 1 else f"{stated_percent(setting.success)} of the time"
    values = {"fn": fn, "fp": fp, "benefit": benefit, "action": action, "works": f", and acting works {works}"}
    column = quoted(source.amount or "", 40) if source else ""
    return Paragraph(words.say(" ".join(sentences), column=column, **values), muted=True)


def _cases(number: float) -> Cell:
    """A rare mistake must not round to none."""
    return figure(number, "count" if number >= 10 or math.isclose(number, round(number)) else "ratio")


def _choices(evaluation: Evaluation, found: Costs, words: Vocabulary) -> Table:
    """Every column is for the same cases, so that a reader can check a total against its prices."""
    money, table = Money(evaluation), evaluation.tables[0].at_prevalence(evaluation.setting.prevalence)
    is_gain = min(found.observed, *found.unaided.values()) < 0

    def row(name: str, choice: Counts, total: float) -> tuple[Cell, ...]:
        shown = (-total if is_gain else total) * money.scale
        errors = (_cases(wrong * money.scale) for wrong in (choice.fn, choice.fp))
        return Cell(name), *errors, figure(shown, "amount", bold=True), figure(shown / money.cases, "amount")

    among = "" if money.scale == 1 else f" per {count(money.cases)}"
    total = "Net gain" if is_gain else "Total cost"
    headers = (
        "As observed" if evaluation.optimism else "Choice",
        *(capitalised(words.outcome(outcome)) + among for outcome in ("fn", "fp")),
        money.heading(total + among),
        "Per case",
    )
    totals = (found.observed, *found.unaided.values())
    choices = zip(decisions.choices(table, words).items(), totals, strict=True)
    return Table(headers, tuple(row(*choice, total) for choice, total in choices))


def _unset(evaluation: Evaluation, words: Vocabulary) -> list[Block]:
    setting = evaluation.setting
    if not setting.has_mistake_costs or None not in (setting.cost_fn, setting.cost_fp):
        return []
    which = words.terms["miss" if setting.cost_fn is None else "alarm"]
    return [Notice(words.say("The cost of one {which} is not set, so it counts as 1.", which=which))]


def verdict(evaluation: Evaluation) -> list[Block]:
    words = Vocabulary(evaluation.project)
    if not evaluation.counts.total:
        return [lead(words.say("Type the four counts first."))]
    if evaluation.setting.has_costs:
        better = recommendation.by_value(evaluation) if recommendation.does_better_by_value(evaluation) else []
        first, *rest = [*recommendation.what_to_do(evaluation), *better] or [paragraph("")]
        return [first, *_unset(evaluation, words), *rest]
    invitation = words.say(
        "Say what is at stake, to see the total and the cheapest threshold."
        if isinstance(evaluation, Scored)
        else "Say what is at stake, to see the total and whether the {subject} pays."
    )
    return [lead(invitation), _break_even(evaluation, words)]


def of_amounts(evaluation: Evaluation) -> list[Block]:
    """What the verdict has not said of them."""
    is_said = recommendation.does_better_by_value(evaluation)
    parted = three_zones(evaluation.as_used())
    caught = zones.money_caught(parted) if parted else recommendation.money_caught(evaluation)
    return caught + ([] if is_said else recommendation.by_value(evaluation))


def choices(evaluation: Evaluation) -> list[Block]:
    evaluation = evaluation.in_use
    words, found = Vocabulary(evaluation.project), costs(evaluation)
    if found is None or evaluation.setting.lacks_benefit:
        return []
    prices = [] if evaluation.setting.has_action else [_break_even(evaluation, words)]
    return [_choices(evaluation, found, words), *prices, prices_given(evaluation, words)]


def cost_curve(evaluation: Evaluation) -> list[Block]:
    if not evaluation.has_both_classes or evaluation.setting.lacks_benefit:
        return []
    if isinstance(evaluation, Scored) and evaluation.setting.has_costs:
        return [Figure(cost_charts.cost_curve(evaluation))]
    return [] if evaluation.priced_amounts else [Figure(cost_charts.by_ratio(evaluation))]
