"""The reliability plot and the decision curve."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from core.charts.chart import DASHES, Axis, Chart, Margins, round_up
from core.charts.lines import LineChart, Series
from core.evaluation import Scored
from core.findings import calibration
from core.findings.calibration import RISKS
from core.quoting import shortened
from core.wording.decisions import projection
from core.wording.numbers import number, percent, with_interval
from core.wording.vocabulary import Vocabulary

_FEWEST_IN_A_BIN = 20  # With no room for intervals, a point on fewer cases would mislead.
_PERFECT = Series("Perfect", [0, 1], [0, 1], "muted", "dotted")


def _said_and_seen(stated: Iterable[float], happened: Iterable[float]) -> str:
    return "; ".join(f"says {percent(x, 0)}, happens {percent(y, 0)}" for x, y in zip(stated, happened, strict=True))


def _against_what_happens(evaluation: Scored, **chart: Any) -> Chart:
    return LineChart(
        title="What it says, and what happens" + projection(evaluation.setting.prevalence),
        x=Axis("Stated probability"),
        y=Axis("How often it happens"),
        square=True,
        margins=Margins(left=72),
        **chart,
    )


def overlaid(sets: Mapping[str, Scored]) -> Chart:
    """One model's reliability on several sets of cases."""
    lines, points, summaries = [], [], []
    for at, (name, evaluation) in enumerate(sets.items()):
        bins = [part for part in calibration.calibrated(evaluation).bins if part.cases >= _FEWEST_IN_A_BIN]
        stated, happened = [part.stated for part in bins], [part.happened.value or 0 for part in bins]
        lines.append(Series(shortened(name, 24), stated, happened, at, DASHES[at % 4]))
        points += [Series(name, stated, happened, at, "dot")]
        summaries.append(f"{name}: {_said_and_seen(stated, happened)}.")
    return _against_what_happens(
        next(iter(sets.values())),
        detail=f"bins of {_FEWEST_IN_A_BIN} or more",
        summary=" ".join(summaries),
        legend=tuple(line.key for line in (*lines, _PERFECT)),
        series=(_PERFECT, *lines, *points),
        height=300,
    )


def reliability(evaluation: Scored) -> Chart:
    words, bins = Vocabulary(evaluation.project), calibration.calibrated(evaluation).bins
    stated, (happened, low, high) = [part.stated for part in bins], np.array([part.happened.span for part in bins]).T
    series = (
        Series(words.text("What happens, with {level} interval"), stated, happened, mark="dot", limits=(low, high)),
        _PERFECT,
    )

    def readout(x: float, _: float) -> str:
        part = min(bins, key=lambda part: abs(part.stated - x))
        return f"Says {percent(part.stated)}; happens {with_interval(part.happened, 'percent')}"

    return _against_what_happens(
        evaluation,
        summary=_said_and_seen(stated, happened),
        legend=tuple(line.key for line in series),
        series=series,
        height=280,
        readout=readout,
    )


def decision_curve(evaluation: Scored) -> Chart:
    words, points, table = (
        Vocabulary(evaluation.project),
        calibration.decision_curve(evaluation).points,
        evaluation.projected.table,
    )
    model, low, high = np.array([point.model.span for point in points]).T
    top = round_up(table.prevalence)
    series = (
        Series(words.text("Use the {subject}, with {level} band"), RISKS, model, limits=(low, high)),
        Series("Act on everybody", RISKS, [point.everybody for point in points], "fp", "dashed"),
        Series("Act on nobody", [0, 1], [0, 0], "muted", "dotted"),
    )

    def readout(x: float, _: float) -> str:
        point = points[int(abs(RISKS - x).argmin())]
        benefit = with_interval(point.model, "number")
        return f"At {percent(point.risk, 0)}: net benefit {benefit}; acting on everybody {number(point.everybody)}"

    return LineChart(
        title="Decision curve" + projection(evaluation.setting.prevalence),
        summary="Net benefit at each risk threshold, beside acting on everybody and on nobody.",
        legend=tuple(line.key for line in series),
        x=Axis("Risk at which you would act"),
        y=Axis("Net benefit", -top / 4, top, percent=False),
        series=series,
        margins=Margins(left=72),
        height=280,
        readout=readout,
    )
