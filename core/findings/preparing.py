"""What the steps themselves show: how well the raters agree, and how many second tests a sequence saves."""

from typing import NamedTuple

import numpy as np

from core.analysis import Analysis
from core.dataset import Fate
from core.evaluation import Rows, cuts_of
from core.model import Combination
from core.stats.intervals import Estimate
from core.stats.memo import row_pass
from core.stats.raters import fleiss_kappa


class SecondTests(NamedTuple):
    saved: int
    cases: int


@row_pass
def _kappa(analysis: Analysis, confidence: float) -> Estimate:
    data = analysis.dataset
    rows = np.isin(data.fates, (Fate.USED, Fate.TIED, Fate.INDETERMINATE, Fate.NO_RESULT))  # Ties are disagreement.
    weights = None if data.weights is None else data.weights[rows]
    return fleiss_kappa([rater[rows] for rater in data.ratings], weights, confidence)


def raters_kappa(evaluation: Rows) -> Estimate | None:
    if not evaluation.dataset.ratings:
        return None
    if evaluation.is_weighted:
        return Estimate.undefined("the raters saw only a weighted sample")
    found = _kappa(evaluation.analysis, evaluation.project.method.confidence)
    return Estimate(found.value, reason=found.reason) if evaluation.analysis.design() else found


def second_tests(evaluation: Rows) -> SecondTests | None:
    """Those whom the first test settles need no second."""
    way = evaluation.project.combination
    if way is None or way in (Combination.ANY, Combination.ALL) or not evaluation.sample.is_whole:
        return None
    cuts = cuts_of(evaluation.models[:-1], way)
    if way is Combination.GREY_ZONE:
        loose, strict, _ = cuts
        return SecondTests(round(loose.counts.total - loose.flags_here + strict.flags_here), round(loose.counts.total))
    counts = cuts[next((skip.first for skip in evaluation.dataset.account.skips), 0)].counts
    return SecondTests(round(counts.cleared if way is Combination.IN_TURN else counts.flagged), round(counts.total))
