"""How far two tests or readers agree with each other, which needs no truth."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from core.analysis import Analysis, Lens
from core.estimator import estimator_for
from core.estimator.periods import of_every_result
from core.evaluation import ManyClasses, Rows
from core.stats.catalogue import METRICS
from core.stats.intervals import Estimate
from core.stats.memo import once


class Concordance(NamedTuple):
    same: Estimate
    kappa: Estimate


@once
def concordance(evaluation: Rows) -> Concordance | None:
    """Of their flags, over every row that has both results, checked or not."""
    analysis = evaluation.analysis
    if len(evaluation.models) != 2 or isinstance(evaluation, ManyClasses) or analysis.dataset.account.skipped_tests:
        return None
    first, second = (model.in_use for model in evaluation.models)
    rows = of_every_result(analysis, first.lens, first.threshold).dataset
    paired = Analysis(replace(rows, actual=(~analysis.flagged(second.lens, second.threshold)).view(np.int8)))
    sample = estimator_for(paired, Lens(0), evaluation.project.method).sample(None)
    same, kappa = (sample.estimate(METRICS[key]) for key in ("accuracy", "kappa"))
    return None if kappa.value is None else Concordance(same, kappa)
