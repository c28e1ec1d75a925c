"""Simulated populations whose true figures are known without Fourfold."""

from functools import cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr, ndtri

from core.dataset import Written
from tests.studies import study

EXPERIMENTS = {}
POWER = "Power: "  # A line that starts so counts how often a real change is found, and has no limit to meet.
SIZES = [(10, 10), (5, 45), (25, 75), (25, 475), (250, 250)]  # Of the positives and the negatives.


def experiment(*axes, of_verdicts=False):
    """It yields a line of the report, or a line and a part of it, and whether that came true."""

    def register(function):
        EXPERIMENTS[function.__name__] = function, list(product(*axes)), of_verdicts
        return function

    return register


verdict_experiment = partial(experiment, of_verdicts=True)


def holds(estimate, truth):
    return None if estimate.span is None else estimate.low - 1e-12 <= truth <= estimate.high + 1e-12


def binomial_table(generator, sizes, rates):
    (positives, negatives), (sensitivity, specificity) = sizes, rates
    tp, tn = generator.binomial(positives, sensitivity), generator.binomial(negatives, specificity)
    return tp, negatives - tn, positives - tp, tn


def shares(prevalence, rates):
    sensitivity, specificity = rates
    return np.array([sensitivity, 1 - specificity, 1 - sensitivity, specificity]) * np.tile(
        [prevalence, 1 - prevalence], 2
    )


class Binormal:
    """Negatives are standard normal. Scores lie outside 0 to 1, as laboratory values do."""

    def __init__(self, area, spread=1):
        self.spread, self.mean = spread, ndtri(area) * np.hypot(1, spread)

    def scores(self, truth, noise):
        return 10 + np.where(truth, self.mean + self.spread * noise, noise)

    def rates(self, threshold):
        return ndtr((self.mean + 10 - threshold) / self.spread), ndtr(threshold - 10)


def classes_of(sizes):
    return np.repeat([1, 0], sizes)


def correlated(generator, correlation, models, cases):
    shared = generator.standard_normal(cases)
    return np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * generator.standard_normal((models, cases))


def log_odds(truth, noise, prevalence, separation):
    """Exactly calibrated where positives are this common."""
    return separation * (noise + separation * (truth - 0.5)) + np.log(prevalence / (1 - prevalence))


@cache
def true_losses(prevalence, separation, boldness):
    """By quadrature: the Brier score, the log loss and the calibration intercept of over-bold probabilities."""
    from scipy.optimize import brentq

    noise, weights = np.polynomial.hermite_e.hermegauss(120)
    truth, weights = np.array([[1], [0]]), np.outer([prevalence, 1 - prevalence], weights / weights.sum())
    stated = boldness * log_odds(truth, noise, prevalence, separation)
    return {
        "brier": (weights * (truth - expit(stated)) ** 2).sum(),
        "log_loss": (weights * np.logaddexp(0, stated * (1 - 2 * truth))).sum(),
        "calibration_slope": 1 / boldness,
        "calibration_intercept": brentq(lambda shift: (weights * (truth - expit(stated + shift))).sum(), -20, 20),
    }


def confusion(classes, skew, accuracy):
    """The share in each cell. The last class is `skew` times rarer than the first, and near misses are likelier."""
    sizes, distance = np.geomspace(1, 1 / skew, classes), abs(np.subtract.outer(*[np.arange(classes)] * 2))
    wrong = (distance > 0) / np.maximum(distance, 1)
    rows = accuracy * np.eye(classes) + (1 - accuracy) * wrong / wrong.sum(axis=1, keepdims=True)
    return rows * sizes[:, None] / sizes.sum()


class Design(NamedTuple):
    """So many patients, of 2 to 8 rows if those are correlated. Every flag is checked, and a share of the rest."""

    patients: int
    prevalence: float
    correlation: float | None = None
    checked: float = 1

    @property
    def name(self):
        parts = ["repeats"] * (self.correlation is not None) + ["partial checking"] * (self.checked < 1)
        return " and ".join(parts)

    def rows(self, generator, models=1):
        """Each row's patient and true class, and standard normal noise for each model."""
        sizes = np.ones(self.patients, int) if self.correlation is None else generator.integers(2, 9, self.patients)
        patient, shared = np.repeat(np.arange(self.patients, dtype=np.int32), sizes), self.correlation or 0
        truth = (generator.random(self.patients) < self.prevalence)[patient]
        own, common = (correlated(generator, 0.5, models, cases) for cases in (len(patient), self.patients))
        return patient, truth, np.sqrt(shared) * common[:, patient] + np.sqrt(1 - shared) * own

    def study(self, generator, patient, truth, flagged, *results, **choices):
        is_checked = flagged | (generator.random(len(truth)) < self.checked)
        strata = Written(flagged.astype(np.int32), ("cleared", "flagged")) if self.checked < 1 else None
        design = {"case_codes": patient, "strata": strata}
        return study(np.where(is_checked, truth, -1), *results, design=design, **choices)


DESIGNS = [
    *(Design(patients, 0.4, correlation) for patients in (15, 60) for correlation in (0.3, 0.9)),
    *(Design(5000, prevalence, None, checked) for prevalence in (0.01, 0.1) for checked in (0.02, 0.2)),
    *(Design(patients, 0.15, 0.6, checked) for patients, checked in ((60, 0.3), (400, 0.05))),
]
