"""What happens as the threshold moves: the trade-off, ROC, precision–recall and gains curves."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from core.charts.chart import DASHES, Axis, Chart, Key, Mark
from core.charts.lines import LineChart, Series
from core.charts.scores import across_axis, dragging_across, threshold_readout
from core.evaluation import Rows, Scored
from core.quoting import shortened
from core.stats.catalogue import METRICS
from core.stats.costs import flag_everybody
from core.stats.counts import Counts, Floats
from core.stats.memo import once
from core.stats.ranking import Ranking
from core.stats.sample import Sample
from core.wording import numbers
from core.wording.vocabulary import Vocabulary

Point = Callable[[Counts], tuple[Any, Any]]


def trade_off(evaluation: Scored, with_precision: bool = False) -> Chart:
    words, dragging = Vocabulary(evaluation.project), dragging_across(evaluation)
    thresholds, counts = across_axis(evaluation, dragging["x"])
    keys = ("sensitivity", "precision", "f1") if with_precision else ("sensitivity", "specificity")
    prevalence = evaluation.setting.prevalence if with_precision else None
    series = tuple(
        Series(
            f"{words.name(METRICS[key])} (projected)"
            if prevalence and key != "sensitivity"
            else words.name(METRICS[key]),
            thresholds,
            METRICS[key].value(counts.at_prevalence(prevalence)),
            colour,
            mark,
            moving=prevalence is not None,
        )
        for key, colour, mark in zip(keys, ("tp", "fp" if with_precision else "text", "text"), DASHES, strict=False)
    )
    summary = threshold_readout(evaluation, evaluation.threshold)
    legend = tuple(line.key for line in series)
    return LineChart(title="The trade-off", summary=summary, legend=legend, y=Axis(""), series=series, **dragging)


def _roc_point(counts: Counts) -> tuple[Any, Any]:
    return counts.fp / counts.negatives, counts.tp / counts.positives


def _precision_point(counts: Counts) -> tuple[Any, Any]:
    return counts.tp / counts.positives, METRICS["precision"].value(counts)


def _gains_point(counts: Counts) -> tuple[Any, Any]:
    return counts.flagged / counts.total, counts.tp / counts.positives


@once
def _points(ranking: Ranking, point: Point) -> tuple[Floats, Floats]:
    counts, none_flagged = ranking.curve[1], ranking.counts_at(ranking.nobody)
    if point is _precision_point:  # It has no value before anything is flagged, so it gets no invented start.
        x, y = point(counts)
        return np.append(0, x), np.append(y[0], y)
    return point(Counts(*map(np.hstack, zip(none_flagged, counts, flag_everybody(none_flagged), strict=True))))


def _line(sample: Sample, point: Point, name: str, index: int = 0) -> Series:
    assert sample.ranking is not None
    steps = "steps-pre" if point is _precision_point else "default"
    return Series(name, *_points(sample.ranking, point), index, DASHES[index % 4], steps=steps)


def _dot(counts: Counts, point: Point, name: str, colour: str | int = "text", mark: Mark = "dot") -> Series:
    x, y = point(counts)
    return Series(name, [x], [y], colour, mark, moving=True)


def _baseline(evaluation: Rows, point: Point) -> Series:
    counts = evaluation.counts
    y = [counts.prevalence] * 2 if point is _precision_point else [0, 1]
    return Series("Guessing", [0, 1], y, "muted", "dotted")


def _axes(words: Vocabulary, point: Point) -> dict[str, Any]:
    if point is _precision_point:
        return {"x": Axis("Sensitivity (recall)"), "y": Axis(words.terms["Ppv"])}
    if point is _gains_point:
        return {"x": Axis(words.text("Share of {cases} reviewed")), "y": Axis("Positives reached"), "square": True}
    return {"x": Axis(words.title("false_positive_rate")), "y": Axis(words.title("sensitivity")), "square": True}


def _curve(evaluation: Scored, point: Point, title: str, name: str, detail: str = "") -> Chart:
    """A curve with a dot at the threshold. Dragging goes to the nearest point on it."""
    ranking, pinned = evaluation.ranking, evaluation.project.pinned

    def nearest(x: float, y: float) -> float:
        thresholds, counts = ranking.curve
        xs, ys = point(counts)
        return ranking.shortest(float(thresholds[np.argmin(np.nan_to_num((xs - x) ** 2 + (ys - y) ** 2, nan=9))]))

    series = [
        _line(evaluation.sample, point, name),
        _baseline(evaluation, point),
        _dot(evaluation.counts, point, "Threshold"),
    ]
    series += [] if pinned is None else [_dot(ranking.counts_at(pinned), point, "Pinned", mark="ring")]
    return LineChart(
        title=title,
        detail=detail,
        summary=threshold_readout(evaluation, evaluation.threshold),
        legend=tuple(line.key for line in series[1:]),
        series=tuple(series),
        drags="threshold",
        pick=nearest,
        readout=lambda x, y: threshold_readout(evaluation, nearest(x, y)),
        **_axes(Vocabulary(evaluation.project), point),
    )


def _precision_title(evaluation: Rows) -> str:
    title = "{Ppv} and {recall}, as observed" if evaluation.setting.prevalence else "{Ppv} and {recall}"
    return Vocabulary(evaluation.project).text(title)


def roc(evaluation: Scored) -> Chart:
    area = evaluation.estimate("auc")
    return _curve(evaluation, _roc_point, "ROC curve", "ROC curve", f"AUC {numbers.with_interval(area, 'number')}")


def precision_recall(evaluation: Scored) -> Chart:
    words, average = Vocabulary(evaluation.project), numbers.point(evaluation.estimate("average_precision"), "number")
    detail = words.text("average {ppv} {average}", average=average)
    return _curve(evaluation, _precision_point, _precision_title(evaluation), words.terms["Ppv"], detail)


def gains(evaluation: Scored) -> Chart:
    return _curve(evaluation, _gains_point, "Cumulative gains", "Strongest scores first")


def overlaid(models: Sequence[Rows], with_precision: bool) -> Chart:
    """Every model's curve, with a dot at its threshold. A column of labels is a dot alone."""
    point = _precision_point if with_precision else _roc_point
    names = [shortened(model.model.name, 28) for model in models]
    for at, model in enumerate(models):
        if isinstance(model, Scored):
            area = model.estimate("average_precision" if with_precision else "auc")
            figures = f"{'average' if with_precision else 'AUC'} {numbers.with_interval(area, 'number')}"
            names[at] += ", " + figures.replace(" ", "\xa0")  # A narrow legend breaks before them, not among them.
    dots = [_dot(model.counts, point, names[at], at) for at, model in enumerate(models)]
    lines = {
        at: _line(model.sample, point, names[at], at) for at, model in enumerate(models) if isinstance(model, Scored)
    }
    return LineChart(
        title=_precision_title(models[0]) if with_precision else "ROC curves",
        detail=Vocabulary(models[0].project).text("dots are thresholds; brackets hold {level} intervals"),
        summary=f"One curve for each of {'; '.join(names)}, with a dot at its threshold.",
        legend=tuple(lines.get(at, dot).key for at, dot in enumerate(dots)),
        series=(_baseline(models[0], point), *lines.values(), *dots),
        height=300,
        **_axes(Vocabulary(models[0].project), point),
    )


def of_samples(title: str, samples: Mapping[str, Sample], words: Vocabulary, named: Collection[str]) -> Chart:
    """One model's ROC curve on several sets of cases, each with both classes. Those not `named` are faint."""
    lines, dots = [], []
    for at, name in enumerate(named):
        area = numbers.with_interval(samples[name].estimate(METRICS["auc"]), "number").replace(" ", "\xa0")
        lines.append(_line(samples[name], _roc_point, f"{shortened(name, 24)}, AUC\xa0{area}", at))
        dots.append(_dot(samples[name].counts, _roc_point, lines[-1].name, at))
    faint = [
        replace(_line(each, _roc_point, name), colour="muted") for name, each in samples.items() if name not in named
    ]
    return LineChart(
        title=title,
        detail=words.text("dots are the threshold; brackets hold {level} intervals"),
        summary=f"One curve for each of {'; '.join(line.name for line in lines)}.",
        legend=(*(line.key for line in lines), *([Key("The others", "muted", "solid")] if faint else [])),
        series=(Series("Guessing", [0, 1], [0, 1], "muted", "dotted"), *faint, *lines, *dots),
        height=300,
        **_axes(words, _roc_point),
    )
