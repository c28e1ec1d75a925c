"""Costs against the threshold, and against the ratio of the two mistakes' costs."""

import math

import numpy as np

from core.charts.chart import DASHES, Axis, Chart, Key, Margins, round_up
from core.charts.lines import LineChart, Series
from core.charts.scores import across_axis, dragging_across
from core.evaluation import Evaluation, Scored
from core.findings.costs import at_cheapest_threshold
from core.wording import numbers
from core.wording.decisions import choices, projection, threshold_text
from core.wording.money import Money
from core.wording.vocabulary import Vocabulary


def cost_curve(evaluation: Scored) -> Chart:
    dragging, setting, money = dragging_across(evaluation), evaluation.setting, Money(evaluation)
    thresholds = across_axis(evaluation, dragging["x"])[0]
    totals, best = setting.cost(*evaluation.tables_at(thresholds)), at_cheapest_threshold(evaluation)
    lowest = float(setting.cost(*best.tables) if best else totals.min())
    name, scale = ("Net gain", -money.scale) if lowest < 0 else ("Total cost", money.scale)
    shown = totals * scale
    series, summary = [Series(name, thresholds, shown, moving=True)], f"{name} at each threshold."
    if best:
        at, place = threshold_text(best, best.threshold), np.clip(best.threshold, dragging["x"].low, dragging["x"].high)
        series.append(Series(f"Best here, at {at}", [place], [lowest * scale], "fn", "dot", moving=True))
        summary = f"The best is {money.total(lowest)}, at {at}."
    top = round_up(max(shown.max(), lowest * scale, 1e-9))
    return LineChart(
        title=f"{name} at each threshold, over {money.which}",
        summary=summary,
        legend=tuple(line.key for line in series[1:]),
        margins=Margins(left=70),
        # A deep loss at one end must not flatten the gains.
        y=Axis(money.heading(name), -min(round_up(-shown.min()), top) if shown.min() < 0 else 0, top, percent=False),
        series=tuple(series),
        **dragging,
    )


def by_ratio(evaluation: Evaluation) -> Chart:
    """Each choice's cost as a share of getting every case wrong, so that any ratio fits on one scale."""
    words, setting = Vocabulary(evaluation.project), evaluation.setting
    counts, (gain, loss) = evaluation.projected.table, setting.stakes
    given = gain / loss if setting.has_costs and min(gain, loss) > 0 and 1e-15 < gain / loss < 1e15 else None
    centre = round(math.log10(counts.negatives / counts.positives))
    powers = [centre - 2, centre + 2]
    if given:
        powers += [math.floor(math.log10(given) - 0.1), math.ceil(math.log10(given) + 0.1)]
    label = (
        "All things counted, one {miss} is as bad as this many {alarms}"
        if setting.has_action
        else "One {miss} costs this many {alarms}"
    )
    axis = Axis(words.text(label + " (log scale)"), 10.0 ** min(powers), 10.0 ** max(powers), percent=False, log=True)
    ratios = axis.at(np.linspace(0, 1, 120))
    series = tuple(
        Series(
            name,
            ratios,
            (ratios * table.fn + table.fp) / (ratios * counts.positives + counts.negatives),
            colour,
            mark,
            True,
        )
        for (name, table), colour, mark in zip(
            choices(counts, words).items(), ("accent", "fp", "fn"), DASHES, strict=False
        )
    )
    legend = [line.key for line in series]
    if given:
        legend.append(Key(f"Your costs: {numbers.ratio(given)}", "text", "dotted"))
    return LineChart(
        title="On these figures, the lowest line costs least" + projection(setting.prevalence),
        summary="The cost of each choice, at any ratio between the costs of the two mistakes.",
        legend=tuple(legend),
        x=axis,
        y=Axis("Share of the worst cost"),
        series=series,
        pinned=given,
    )
