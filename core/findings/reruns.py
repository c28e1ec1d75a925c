"""IDs that had several rows, of which one was used."""

from typing import NamedTuple

import numpy as np

from core.dataset import Fate
from core.evaluation import ManyClasses, Rows, Scored


class Reruns(NamedTuple):
    """Numbers of IDs. `changed` are those whose clear results were not all the same."""

    repeated: int
    changed: int


def reruns(evaluation: Rows) -> Reruns | None:
    dataset, analysis = evaluation.dataset, evaluation.analysis
    if not dataset.tally[Fate.REPEAT] or dataset.identifiers is None:
        return None
    import pyarrow.compute as pc

    repeated = dataset.identifiers.filter(dataset.fates == Fate.REPEAT).unique()
    owners = np.asarray(pc.index_in(dataset.identifiers, repeated).fill_null(-1))
    calls = analysis.result(evaluation.lens.model).values
    is_clear = ~np.isnan(calls) if isinstance(evaluation, Scored) else calls >= 0
    if not isinstance(evaluation, ManyClasses):
        calls = analysis.flagged(evaluation.lens, evaluation.threshold)
    counted = is_clear & (owners >= 0)
    distinct = np.unique(np.stack([owners[counted], calls[counted]]), axis=1)
    return Reruns(len(repeated), int((np.bincount(distinct[0]) > 1).sum()))
