"""Which checked case stands in for which unchecked one, so that the cases at any score are counted, not estimated."""

import numpy as np

from core.stats.counts import Floats, Mask
from core.stats.units import Indices

_DUST = 1e-12  # Of the whole. Two sums that should meet can be this far apart.


def _place_among(scores: Floats, sizes: Floats, at: Floats) -> Floats:
    """How many of these cases, which are in order, lie below each score. Ties count half."""
    before = np.concatenate(([0], np.cumsum(sizes)))
    return np.asarray(before[scores.searchsorted(at)] + before[scores.searchsorted(at, "right")]) / 2


def _in_line(scores: Floats, shares: Floats, is_rare: Mask, places: Floats) -> Indices:
    """The order of the checked: the common class by score, with each rare case put in where it reaches its `place`."""
    common_below = _place_among(scores[~is_rare], shares[~is_rare], scores)
    rare_below = _place_among(scores[is_rare], shares[is_rare], scores)
    return np.argsort(np.where(is_rare, places - rare_below, common_below), kind="stable")


def share_out(
    scores: Floats, spare: Floats, is_positive: Mask, others: Floats, sizes: Floats
) -> tuple[Indices, Indices, Floats]:
    """In one stratum, checked cases stand for `spare` more each. The unchecked have `others` as scores, and `sizes`.

    Each checked case takes a run of the unchecked, in the order of their scores. One of the rarer class takes those
    around its own score, since it is all that is known of where that class lies. The commoner class takes the rest.
    The answer is pairs of a checked and an unchecked case, and how many the first stands for there.
    """
    checked, unchecked, total = np.argsort(scores, kind="stable"), np.argsort(others, kind="stable"), spare.sum()
    room = sizes[unchecked] * (total / sizes.sum())  # Equivocal results can leave the two sums apart.
    is_rare = is_positive == (2 * spare[is_positive].sum() <= total)
    places = _place_among(others[unchecked], room, scores[checked])
    checked = checked[_in_line(scores[checked], spare[checked], is_rare[checked], places)]
    ours, theirs = np.cumsum(spare[checked])[:-1], np.cumsum(room)[:-1]
    ends = np.sort(np.concatenate(([0], ours, theirs, [total])), kind="stable")
    lengths = np.diff(ends)
    is_real = lengths > _DUST * total
    middles = (ends[:-1] + lengths / 2)[is_real]
    return checked[ours.searchsorted(middles)], unchecked[theirs.searchsorted(middles)], lengths[is_real]
