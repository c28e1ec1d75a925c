"""Evaluations made straight from arrays, for tests and simulations that need no file."""

import numpy as np

from core.analysis import Analysis
from core.dataset import Dataset, Fate, Result
from core.evaluation import evaluate
from core.model import Model
from core.project import Project
from core.source import Source
from core.stats.counts import Counts


def table(counts, **choices):
    return evaluate(Project(counts=Counts(*map(int, counts)), **choices))


def study(truth, *results, models=None, counts=None, groups=None, classes=2, design=None, **choices):
    """With two classes, 1 is positive. A result of floats is a score; any other holds classes.

    A truth of −1 was not checked. `design` has the Dataset's fields for one.
    """

    def codes(column):
        column = np.array(column, np.int8)
        return column if classes > 2 else np.where(column < 0, column, 1 - column)

    scored = [np.asarray(result).dtype.kind == "f" for result in results]
    dataset = Dataset(
        ("1", "0") if classes == 2 else tuple(f"c{at}" for at in range(classes)),
        codes(truth),
        tuple(
            Result(np.array(each) if is_score else codes(each)) for each, is_score in zip(results, scored, strict=True)
        ),
        np.where(np.array(truth) < 0, Fate.NO_ACTUAL, Fate.USED).astype(np.uint8),
        weights=None if counts is None else np.array(counts),
        groups=None if groups is None else np.array(groups, np.int8),
        group_names=() if groups is None else tuple(f"g{at}" for at in range(max(groups) + 1)),
        **(design or {}),
    )
    models = models or [Model(f"m{at}", is_score) for at, is_score in enumerate(scored)]
    source = Source("simulated", "truth", group=None if groups is None else "group")
    return evaluate(Project(source=source, models=tuple(models), **choices), Analysis(dataset))
