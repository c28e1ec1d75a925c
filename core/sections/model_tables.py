"""Several models side by side: their curves, their figures and the differences."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from core.charts import curves
from core.evaluation import ManyClasses, Rows, Scored
from core.findings.automation import automation, reachable_share
from core.findings.costs import costs
from core.findings.gaps import Gap, Side
from core.findings.models import COST, comparisons
from core.quoting import quoted, shortened
from core.sections.blocks import Block, Cell, Figure, Heading, Table, difference, estimated, paragraph
from core.stats.catalogue import METRICS
from core.stats.metric import Better
from core.wording import decisions, numbers
from core.wording.money import Money
from core.wording.vocabulary import Vocabulary

COMPARED = (
    "sensitivity",
    "specificity",
    "precision",
    "npv",
    "accuracy",
    "balanced_accuracy",
    "f1",
    "lr_positive",
    "lr_negative",
)
_MOST_ACROSS = 3


def _has_curves(evaluation: Rows) -> bool:
    return evaluation.has_both_classes and any(isinstance(model, Scored) for model in evaluation.models)


def roc(evaluation: Rows) -> list[Block]:
    return [Figure(curves.overlaid(evaluation.models, False))] if _has_curves(evaluation) else []


def precision_recall(evaluation: Rows) -> list[Block]:
    applies = _has_curves(evaluation) and "precision" in evaluation.metrics
    return [Figure(curves.overlaid(evaluation.models, True))] if applies else []


def _threshold(model: Rows) -> str:
    if not isinstance(model, Scored):
        return ""
    side = "" if math.isinf(model.threshold) else "≥ " if model.lens.sign > 0 else "≤ "
    cut = side + decisions.threshold_text(model, model.threshold)
    return f"{cut}*" if model.is_fitted else cut


def by_model(names: list[str], figures: dict[str, list[Cell]]) -> Iterator[Table]:
    """A column for each model, a few to a table, so that none is ever too wide."""
    for start in range(0, len(names), _MOST_ACROSS):
        part = slice(start, start + _MOST_ACROSS)
        rows = tuple((Cell(figure), *cells[part]) for figure, cells in figures.items())
        yield Table(("Figure", *(shortened(name, 40) for name in names[part])), rows)


def minus(first: str, second: str) -> Cell:
    return Cell(f"{shortened(first, 28)} minus {shortened(second, 28)}", bold=True)


def ahead(side: Side, better: Better, first: str, second: str) -> Cell:
    """`side` is that of the first's figure minus the second's."""
    if side is Side.UNCLEAR:
        return Cell("neither")
    return Cell(shortened(first if (side is Side.HIGHER) == (better is Better.HIGHER) else second, 24), bold=True)


def _figure(model: Rows, key: str) -> Cell:
    if isinstance(model, ManyClasses):
        return estimated(model.classes.estimate(model.class_metrics[key]), METRICS[key].unit)
    return estimated(model.judged.estimate(METRICS[key]), METRICS[key].unit) if key in model.metrics else Cell()


def side_by_side(evaluation: Rows) -> list[Block]:
    words, setting, notes = Vocabulary(evaluation.project), evaluation.setting, []
    models = [each.in_use for each in evaluation.models]
    figures: dict[str, list[Cell]] = {}
    keys: list[str]
    if isinstance(evaluation, ManyClasses):
        title = "Side by side"
        keys = [key for key in ("accuracy", "balanced_accuracy", "kappa", "mcc") if key in evaluation.class_metrics]
    else:
        title = f"Side by side{decisions.projection(setting.prevalence)}"
        keys = [key for key in ("auc", *COMPARED) if any(key in model.metrics for model in models)]
    if any(isinstance(model, Scored) for model in models):
        figures["Threshold"] = [Cell(_threshold(model), unit="exact") for model in models]
    figures |= {words.name(METRICS[key]): [_figure(model, key) for model in models] for key in keys}
    if any(through := list(map(automation, models))):
        lacking, is_fitted = Cell("no confidence"), any(each and each.expected != each.accuracy for each in through)
        figures["Confidence needed"] = [
            Cell(_threshold(each.passing), unit="exact") if each else lacking for each in through
        ]
        figures["Can go unreviewed"] = [
            estimated(reachable_share(model) or each.share, "percent") if each else Cell()
            for model, each in zip(models, through, strict=True)
        ]
        right = words.text("Right, of those, on new {cases}" if is_fitted else "Right, of those")
        figures[right] = [estimated(each.expected, "percent") if each else Cell() for each in through]
    for at in evaluation.order if isinstance(evaluation, ManyClasses) else ():
        shares = (model.estimator.of_class(at).estimate(METRICS["sensitivity"]) for model in models)
        figures[f"Of {quoted(evaluation.dataset.classes[at], 30)}, found"] = [
            estimated(each, "percent") for each in shares
        ]
    if not isinstance(evaluation, ManyClasses) and (
        totals := [found.expected for found in map(costs, models) if found]
    ):
        money = Money(evaluation)
        figures[money.heading("Cost")] = [estimated(money.scaled(total), "amount") for total in totals]
        if any((total.low or 0) < 0 for total in totals):
            notes.append("A cost below zero is a gain.")
    if any(model.optimism for model in models):
        notes.append(words.text("* Chosen from the data, so its figures are those to expect on new {cases}."))
    tables = by_model([model.model.name for model in models], figures)
    return [Heading(title), *tables, *(paragraph(note, muted=True) for note in notes)]


def differences(evaluation: Rows) -> list[Block]:
    words, pairs, money = Vocabulary(evaluation.project), comparisons(evaluation), Money(evaluation)
    p_names = ("p", "Holm’s p") if len(pairs) > 1 else ("p",)

    def row(key: str, gap: Gap, names: tuple[str, str]) -> tuple[Cell, ...]:
        if key == COST:
            name, unit, better = money.heading("Total cost"), "amount", Better.LOWER
            gap = replace(gap, estimate=money.scaled(gap.estimate))
        else:
            name, unit, better = words.name(METRICS[key]), METRICS[key].unit, METRICS[key].better
        ps = (gap.estimate.p, gap.adjusted_p)[: len(p_names)]
        cells = (Cell() if p is None else Cell(numbers.p_value(p), (p,), "number") for p in ps)
        return Cell(name), difference(gap.estimate, unit), *cells, ahead(gap.side, better, *names)

    rows: list[tuple[Cell, ...]] = []
    for pair in pairs:
        names = pair.a.model.name, pair.b.model.name
        rows += [(minus(*names),), *(row(key, gap, names) for key, gap in pair.gaps.items())]
    headers = ("Figure", words.text("Difference ({level} interval)"), *p_names, "Clearly ahead")
    return [Heading("Differences"), Table(headers, tuple(rows))]
