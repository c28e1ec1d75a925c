"""How far two sets of cases differ in their results, whatever the truth."""

import numpy as np
from msgspec import Struct

from core.stats.counts import Floats
from core.stats.ranking import Ranking


class Shift(Struct, frozen=True):
    """The population stability index, and whether it is more than chance alone would give."""

    psi: float
    pearson: float
    freedom: int
    confidence: float

    @property
    def is_clear(self) -> bool:
        from scipy.special import chdtrc  # Slow to load, and a small index needs no test.

        return bool(chdtrc(self.freedom, self.pearson) < 1 - self.confidence)


def _scores_and_cases(ranking: Ranking) -> tuple[Floats, Floats]:
    """Lowest first, on the user's scale, so that a swap changes nothing."""
    halves = ranking.positives, ranking.negatives
    scores = ranking.sign * np.concatenate([half.values for half in halves])
    cases = np.concatenate([np.diff(half.before(np.arange(len(half.values) + 1))) for half in halves])
    order = np.argsort(scores, kind="stable")
    return scores[order], cases[order]


def deciles(ranking: Ranking) -> Floats:
    """The nine scores at or below which a tenth, two tenths and so on of the cases lie."""
    scores, cases = _scores_and_cases(ranking)
    reached = cases.cumsum()
    return np.asarray(scores[reached.searchsorted(reached[-1] * np.arange(1, 10) / 10)])


def between(ranking: Ranking, edges: Floats) -> Floats:
    """The cases up to and including each edge, and last those above them all."""
    halves = ranking.positives, ranking.negatives
    total = sum(half.total for half in halves)
    if ranking.sign > 0:
        reached = sum(half.below(edges, "right") for half in halves)
    else:
        reached = total - sum(half.below(-edges) for half in halves)
    return np.diff(reached, prepend=0, append=total).astype(float)


def shift(bins: tuple[Floats, Floats], sizes: tuple[float, float], confidence: float) -> Shift:
    """`sizes` say how many independent cases each set is worth. An empty bin is given half a case."""
    occurs = bins[0] + bins[1] > 0
    old, new = (cases[occurs] / cases.sum() for cases in bins)
    padded = [np.where(shares > 0, shares, 0.5 / max(sizes)) for shares in (old, new)]
    psi = float(((padded[1] - padded[0]) * np.log(padded[1] / padded[0])).sum())
    # Where a few old cases set the bins, a narrow one would otherwise count for too much.
    expected = np.maximum(np.average([old, new], axis=0, weights=sizes), old)
    pearson = ((new - old) ** 2 / expected).sum() / (1 / sizes[0] + 1 / sizes[1])
    return Shift(psi, float(pearson), len(old) - 1, confidence)
