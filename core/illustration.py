"""Simulated scores that give exactly a table's four counts, so that a threshold can be felt. Never data."""

from statistics import NormalDist

import numpy as np

from core.dataset import Dataset, Fate, Result
from core.evaluation import Evaluation, ManyClasses
from core.model import Model
from core.project import Project
from core.source import Source
from core.stats.counts import Counts, half_up

_CUT = 50
_MOST_ROWS = 1000  # In a cell. More cases share rows.
_NORMAL = NormalDist()


def _whole(evaluation: Evaluation) -> Counts:
    return Counts(*map(half_up, evaluation.counts))


def is_possible(evaluation: Evaluation) -> bool:
    is_of_two = _whole(evaluation).has_both_classes and not isinstance(evaluation, ManyClasses)
    return is_of_two and evaluation.sample.is_whole


def _bell(flagged: int, cleared: int) -> list[tuple[float, int]]:
    """Evenly spaced quantiles of a normal curve, placed so that just so many lie on each side of the cut."""
    below = (cleared + 0.25) / (flagged + cleared + 0.5)
    rows = []
    for cases, low, high, side in ((cleared, 0, below, -1), (flagged, below, 1, 1)):
        size = min(cases, _MOST_ROWS)
        for at in range(size):
            share = min(low + (high - low) * (at + 0.5) / size, 1 - 1e-15)
            distance = abs(_NORMAL.inv_cdf(share) - _NORMAL.inv_cdf(below))
            weight = cases * (at + 1) // size - cases * at // size
            rows.append((_CUT + side * max(round(10 * distance, 2), 0.01), weight))
    return rows


def simulate(evaluation: Evaluation) -> tuple[Project, Dataset]:
    counts, real = _whole(evaluation), evaluation.project
    positives, negatives = _bell(counts.tp, counts.fn), _bell(counts.fp, counts.tn)
    scores, weights = map(np.array, zip(*positives, *negatives, strict=True))
    actual = np.repeat(np.array([0, 1], np.int8), [len(positives), len(negatives)])
    fates = np.full(len(scores), Fate.USED, np.uint8)
    project = Project(
        real.words,
        source=Source("Illustration", "actual"),
        models=(Model("simulated score", scored=True, may_be_probability=False, threshold=_CUT),),
        setting=real.setting,
        agreement=real.agreement,
        pinned=_CUT,
    )
    return project, Dataset(("positive", "negative"), actual, (Result(scores),), fates, weights=weights)
