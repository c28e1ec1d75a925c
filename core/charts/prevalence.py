"""Predictive values, and a result's effect on the probability, at any prevalence."""

from typing import Any

import numpy as np

from core.charts.chart import DASHES, Axis, Chart
from core.charts.lines import LineChart, Series
from core.evaluation import Evaluation
from core.stats.catalogue import METRICS
from core.wording.numbers import figure, percent
from core.wording.vocabulary import Vocabulary


def _by_prevalence(evaluation: Evaluation, axis: Axis, keys: dict[str, str], **chart: Any) -> Chart:
    counts, stated = evaluation.counts, evaluation.setting.prevalence
    now, shares = stated or counts.prevalence, axis.at(np.linspace(1e-4, 1 - 1e-4, 200))

    def pick(x: float, _: float) -> float:
        return min(max(axis.rounded(x), axis.low, 0.0001), 0.999)

    def describe(prevalence: float) -> str:
        projected = counts.at_prevalence(prevalence)
        parts = (f"{name} {figure(float(METRICS[key].value(projected)), 'percent')}" for key, name in keys.items())
        return f"At {percent(prevalence)}: {'; '.join(parts)}"

    series = tuple(
        Series(name, shares, METRICS[key].value(counts.at_prevalence(shares)), colour, mark, moving=True)
        for (key, name), colour, mark in zip(keys.items(), ("tp", "text"), DASHES, strict=False)
    )
    return LineChart(
        summary=describe(now),
        legend=tuple(line.key for line in series),
        x=axis,
        series=series + chart.pop("extra", ()),
        at=now,
        drags="prevalence",
        pick=pick,
        readout=lambda x, y: describe(pick(x, y)),
        **chart,
    )


def predictive_values(evaluation: Evaluation) -> Chart:
    counts = evaluation.counts
    lowest = min(0.001, 10.0 ** np.floor(np.log10(min(counts.prevalence, evaluation.setting.prevalence or 1))))
    keys = {"precision": Vocabulary(evaluation.project).terms["Ppv"], "npv": "Negative predictive value"}
    axis = Axis("Prevalence (log scale)", lowest, 1, log=True)
    return _by_prevalence(evaluation, axis, keys, title="Predictive values at any prevalence", y=Axis(""))


def before_and_after(evaluation: Evaluation) -> Chart:
    keys = {"precision": "After a positive result", "false_omission_rate": "After a negative result"}
    return _by_prevalence(
        evaluation,
        Axis("Probability before the result"),
        keys,
        title=Vocabulary(evaluation.project).text("Chance of {positive}, before and after a result"),
        y=Axis("Probability after"),
        extra=(Series("No change", [0, 1], [0, 1], "muted", "dotted"),),
    )
