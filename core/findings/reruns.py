"""IDs that had several rows, of which one was used."""

from typing import NamedTuple

import numpy as np

from core.dataset import Dataset, Fate
from core.evaluation import ManyClasses, Rows, Scored
from core.stats.units import Indices


class Reruns(NamedTuple):
    """Numbers of IDs. `changed` are those whose clear results were not all the same."""

    repeated: int
    changed: int
    unclear: int  # Those with a run that gave no clear result.


def rerun_places(dataset: Dataset) -> Indices:
    """For each row, the place of its ID among those that had a row set aside, or −1."""
    import pyarrow.compute as pc

    repeated = dataset.identifiers.filter(dataset.fates == Fate.REPEAT).unique()
    return np.asarray(pc.index_in(dataset.identifiers, repeated).fill_null(-1))


def reruns(evaluation: Rows) -> Reruns | None:
    dataset, analysis = evaluation.dataset, evaluation.analysis
    if not dataset.tally[Fate.REPEAT] or dataset.identifiers is None:
        return None
    owners = rerun_places(dataset)
    calls = analysis.result(evaluation.lens.model).values
    is_clear = ~np.isnan(calls) if isinstance(evaluation, Scored) else calls >= 0
    if not isinstance(evaluation, ManyClasses):
        calls = analysis.flagged(evaluation.lens, evaluation.threshold)
    counted = is_clear & (owners >= 0)
    distinct = np.unique(np.stack([owners[counted], calls[counted]]), axis=1)
    unclear = np.unique(owners[~is_clear & (owners >= 0)])
    return Reruns(int(owners.max()) + 1, int((np.bincount(distinct[0]) > 1).sum()), len(unclear))
