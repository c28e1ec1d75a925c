"""Simulated customers, for checking a model on new data, over time and between groups."""

import numpy as np
from msgspec.structs import replace
from scipy.special import expit

from core.analysis import Analysis
from core.cohort import Cohort
from core.dataset import NewRows, Written
from core.evaluation import evaluate
from core.source import OtherFile


def customers(seed, size=800, separation=1.8, prevalence=0.3, shift=0.0):
    """`separation` and `shift` may have a value for each row."""
    generator = np.random.default_rng(seed)
    left = generator.random(size) < prevalence
    risk = expit(separation * (left - 0.5) + generator.standard_normal(size) + shift).round(4)
    return {"left": np.where(left, "yes", "no"), "risk": risk}


def months(number, each):
    """From January 2022, as a spreadsheet would write them."""
    return np.repeat(np.datetime64("2022-01") + np.arange(number, dtype="m8[M]"), each).astype(str)


def table_at(columns, threshold, rows=slice(None)):
    left, flagged = columns["left"][rows] == "yes", columns["risk"][rows] >= threshold
    cells = (left & flagged, ~left & flagged, left & ~flagged, ~left & ~flagged)
    return tuple(int(cell.sum()) for cell in cells)


def with_cohorts(original, *others):
    """Each of the other evaluations gives its rows as new data."""
    rows = {
        Cohort(f"new {at}", OtherFile(f"new {at}")): NewRows(each.source, each.dataset)
        for at, each in enumerate(others)
    }
    analysis = Analysis(replace(original.dataset, cohorts=rows))
    return evaluate(replace(original.project, cohorts=tuple(rows)), analysis)


def by_month(period):
    """The Dataset's field for rows in these months, which count from 0."""
    return {"periods": Written(np.asarray(period, np.int16), tuple(months(max(period) + 1, 1)))}
