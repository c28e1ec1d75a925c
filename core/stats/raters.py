"""How well several raters agree."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.stats.intervals import Estimate, Limits, wald
from core.stats.techniques import Technique


def fleiss_kappa(ratings: Sequence[Any], weights: Any, confidence: float) -> Estimate:
    """Fleiss (1971), for the cases that two or more rated, with Gwet's (2008) variance. Below 0 is no rating."""
    votes = np.stack(ratings)
    times = np.stack([(votes == code).sum(axis=0) for code in range(max(int(votes.max()), 0) + 1)], axis=1)
    rated = times.sum(axis=1) > 1
    times, weights = times[rated], np.ones(rated.sum()) if weights is None else weights[rated]
    if (cases := weights.sum()) < 2:
        return Estimate.undefined("too few cases were rated more than once")
    raters = times.sum(axis=1)
    shares = times / raters[:, None]
    agreement = (times * (times - 1)).sum(axis=1) / (raters * (raters - 1))
    overall = weights @ shares / cases
    if (chance := overall @ overall) > 1 - 1e-12:
        return Estimate.undefined("the raters only ever gave one class")
    each = (agreement - chance) / (1 - chance)
    kappa = weights @ each / cases
    influence = each - 2 * (1 - kappa) * (shares @ overall - chance) / (1 - chance)
    variance = weights @ (influence - kappa) ** 2 / (cases * (cases - 1))
    if variance < 1e-15:  # With no disagreement, the variance would claim certainty.
        return Estimate(float(kappa))
    low, high, technique = wald(kappa, variance, confidence, Technique.WALD)
    return Estimate.of(kappa, Limits(max(low, -1), min(high, 1), technique))
