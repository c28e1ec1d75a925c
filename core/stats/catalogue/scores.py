"""The figures that judge a score as a whole, whatever the threshold."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from core.stats import areas, calibration, curves
from core.stats.intervals import Estimate, Method
from core.stats.metric import Better, FromProbabilities, FromScores, Kind, Metric
from core.stats.ranking import Ranking

_ANY_NUMBER = (-math.inf, math.inf)


def _auc(ranking: Ranking, method: Method, _: float | None) -> Estimate:
    return areas.auc(ranking).estimate(method)


def _mean_loss(loss: Callable[[Any], Any]) -> FromProbabilities:
    return FromProbabilities(partial(calibration.mean_loss, loss), partial(calibration.drawn_loss, loss))


RECORDS = (
    Metric(
        key="auc",
        name="Area under the ROC curve",
        other_names=("AUC", "c-statistic"),
        kind=Kind.RANKING,
        better=Better.HIGHER,
        mirror="auc",
        computed=FromScores(_auc, curves.auc),
        unit="number",
        question="Pick one {positive} and one {negative} at random: how often does the score put them in the right "
        "order? Guessing gives 0.5.",
        misleads="It averages over thresholds you would never use, and can look high while most flags are wrong.",
        agreement=(
            "Area under the ROC curve",
            "Pick one that the comparator calls {positive} and one that it calls {negative}: how often does the "
            "score put them in that order? Guessing gives 0.5.",
        ),
    ),
    Metric(
        key="gini",
        name="Gini coefficient",
        keeps_capital=True,
        other_names=("Somers’ D", "accuracy ratio"),
        kind=Kind.RANKING,
        better=Better.HIGHER,
        mirror="gini",
        computed=FromScores(
            lambda *evidence: _auc(*evidence).mapped(lambda area: 2 * area - 1),
            lambda *drawn: 2 * curves.auc(*drawn) - 1,
        ),
        unit="number",
        bounds=(-1, 1),
        question="How far is the ranking from guessing (0) towards perfect (1)? It is twice the AUC, less 1.",
        misleads="It says nothing that the AUC does not, and is unrelated to the Gini index of inequality.",
    ),
    Metric(
        key="ks",
        name="Kolmogorov–Smirnov statistic",
        keeps_capital=True,
        other_names=("KS",),
        kind=Kind.RANKING,
        better=Better.HIGHER,
        mirror="ks",
        computed=FromScores(lambda ranking, method, _: areas.kolmogorov_smirnov(ranking, method), curves.widest_gap),
        unit="number",
        question="At the threshold that parts the two classes most, how far apart are the shares of them flagged?",
        misleads="It is the best of many thresholds, so even noise scores above 0, and it ignores which way they run.",
    ),
    Metric(
        key="partial_auc",
        name="Partial area under the ROC curve",
        other_names=("pAUC",),
        kind=Kind.RANKING,
        better=Better.HIGHER,
        computed=FromScores(lambda ranking, *_: Estimate(areas.partial_auc(ranking))),
        unit="number",
        bounds=(0, 0.2),
        question="How well does the score do where specificity is 80% or more? Perfect is 0.2 and guessing 0.02.",
        misleads="It is on a scale of 0 to 0.2, and rests on the few highest-ranked negatives.",
    ),
    Metric(
        key="average_precision",
        name="Average precision",
        other_names=("area under the precision–recall curve",),
        kind=Kind.RANKING,
        better=Better.HIGHER,
        computed=FromScores(areas.average_precision, curves.average_precision),
        unit="number",
        question="Working down the list, what is the {ppv} on average each time another {positive} is found? "
        "Guessing gives the prevalence.",
        misleads="It depends on the prevalence, so compare it only between scores on the same {cases}.",
    ),
    Metric(
        key="brier",
        name="Brier score",
        keeps_capital=True,
        kind=Kind.CALIBRATION,
        better=Better.LOWER,
        mirror="brier",
        computed=_mean_loss(calibration.squared_error),
        unit="number",
        question="How far are the probabilities from what happened, squared and averaged? 0 is perfect.",
        misleads="It is small for any model when positives are rare. Compare it with always saying the prevalence.",
    ),
    Metric(
        key="log_loss",
        name="Log loss",
        other_names=("cross-entropy",),
        kind=Kind.CALIBRATION,
        better=Better.LOWER,
        mirror="log_loss",
        computed=_mean_loss(calibration.surprise),
        unit="number",
        bounds=(0, math.inf),
        question="How surprised was the {subject} by what happened, on average? 0 is perfect.",
        misleads="One confident mistake can dominate it, and a wrong 0 or 1 makes it infinite.",
    ),
    Metric(
        key="calibration_slope",
        name="Calibration slope",
        kind=Kind.CALIBRATION,
        better=Better.NEITHER,
        mirror="calibration_slope",
        computed=FromProbabilities(
            lambda ranking, method, _: calibration.slope(ranking, method), partial(calibration.drawn_fit, 2)
        ),
        unit="number",
        bounds=_ANY_NUMBER,
        question="Are the probabilities too extreme (below 1) or too timid (above 1)?",
        misleads="A slope of 1 can hide probabilities that are all too high or all too low.",
    ),
    Metric(
        key="calibration_intercept",
        name="Calibration intercept",
        other_names=("calibration-in-the-large",),
        kind=Kind.CALIBRATION,
        better=Better.NEITHER,
        computed=FromProbabilities(calibration.intercept, partial(calibration.drawn_fit, 1)),
        unit="number",
        bounds=_ANY_NUMBER,
        question="Are the probabilities too high overall (below 0) or too low (above 0)?",
        misleads="Errors in opposite directions cancel, so look at the plot too.",
    ),
)
