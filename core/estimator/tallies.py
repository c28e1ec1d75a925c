"""A design's entries added up by pool and by cell, which is all that a draw needs. These are its passes over rows."""

from typing import Any, NamedTuple

import numpy as np

from core.analysis import Analysis, Combined, Lens
from core.design import Design, unchecked_rows
from core.stats.counts import Floats, Mask
from core.stats.curves import CurveDraws, Curves
from core.stats.memo import Remembering, once, row_pass, slow
from core.stats.ranking import Ranking
from core.stats.thresholds import RESAMPLES, Options, Resamples
from core.stats.units import Indices, Units, variates

_POINTS = 150  # In each class, for a whole score.


class Tally(NamedTuple):
    """`totals` have a row for each pool, and `heft` the two rows of `Units.heft`. Both have a column for each cell."""

    totals: Floats
    heft: Floats

    @classmethod
    def of(cls, units: Units, cells: Indices, number: int) -> Tally:
        return cls(units.totals(cells, number), units.heft(cells, number))

    def columns(self, which: Any) -> Tally:
        return Tally(self.totals[:, which], self.heft[:, which])


@row_pass
def design_of(analysis: Analysis) -> Design:
    """An ordinary study can be drawn from too."""
    return analysis.design() or Design(analysis.dataset, None, (), None, None)


def drawn(totals: Floats) -> Floats:
    """Single precision is twice as quick, and its error is far below that of drawing."""
    return np.asarray(variates(len(totals)) @ totals.astype(np.float32), float)


def typical_weight(heft: Floats, otherwise: Any) -> Floats:
    return np.asarray(np.where(heft[0] > 0, heft[1] / np.maximum(heft[0], 1e-300), otherwise))


@row_pass
def used_units(analysis: Analysis) -> Units:
    units = design_of(analysis).units
    used = analysis.dataset.used[units.rows]
    return units if used.all() else units.take(np.flatnonzero(used))


class Scale(NamedTuple):
    """Of a positive and of a negative: its rows in one case, its weight, and how many cases the class is worth."""

    rows: Floats
    weight: Floats
    cases: Floats


@row_pass
def scale(analysis: Analysis, lens: Lens) -> Scale:
    design, units, classes = design_of(analysis), used_units(analysis), analysis.truth(lens)
    weight = typical_weight(units.heft(classes[1][units.rows].view(np.int8), 2), units.weights.min())
    cases = [design.effective_cases(rows) if rows.any() else 0 for rows in classes]
    return Scale(np.array(list(map(design.rows_per_case, classes))), weight, np.array(cases))


def group_codes(analysis: Analysis, units: Units) -> tuple[Indices, int]:
    data = analysis.dataset
    assert data.groups is not None
    return data.groups[units.rows].astype(np.int64) % (layers := len(data.group_names) + 1), layers


def outcomes(analysis: Analysis, lens: Lens, threshold: float | None, units: Units) -> Indices:
    """Each entry's cell in the table."""
    cells: Indices = analysis.truth(lens)[1][units.rows] + 2 * ~analysis.flagged(lens, threshold)[units.rows]
    return cells


@row_pass
def tables(analysis: Analysis, lens: Lens, threshold: float | None, by_group: bool) -> Tally:
    """Four cells, or four for each group."""
    units = used_units(analysis)
    cells = outcomes(analysis, lens, threshold, units)
    groups, layers = group_codes(analysis, units) if by_group else (0, 1)
    return Tally.of(units, cells + 4 * groups, 4 * layers)


@row_pass
def joint_weights(analysis: Analysis, a: Lens, threshold_a: float | None, b: Lens, threshold_b: float | None) -> Floats:
    """The mean weight of a row, checked or not, that both models flag, only a, only b, and neither."""
    data, weights = analysis.dataset, design_of(analysis).weights
    assert weights is not None
    rows = data.used | unchecked_rows(data)
    cells = (2 * ~analysis.flagged(a, threshold_a) + ~analysis.flagged(b, threshold_b))[rows]
    cases = np.ones(len(cells)) if data.weights is None else data.weights[rows]
    heft = np.array([np.bincount(cells, each, 4) for each in (cases, cases * weights[rows])])
    return typical_weight(heft, heft[1].sum() / heft[0].sum())


@row_pass
def equivocal(analysis: Analysis, lens: Lens) -> Tally:
    units, data = design_of(analysis).units, analysis.dataset
    marked = analysis.result(lens.model).indeterminate
    assert marked is not None
    units = units.take(np.flatnonzero(marked[units.rows]))
    return Tally.of(units, ((data.actual[units.rows] == lens.focus) == lens.swapped).astype(np.int64), 4)


@row_pass
def matrices(analysis: Analysis, model: int | Combined, by_group: bool) -> Tally:
    """A cell for each pair of classes, or for each pair in each group."""
    units, data, size = used_units(analysis), analysis.dataset, len(analysis.dataset.classes)
    cells = data.actual[units.rows].astype(np.int64) * size + analysis.result(model).values[units.rows]
    groups, layers = group_codes(analysis, units) if by_group else (0, 1)
    return Tally.of(units, cells + size**2 * groups, size**2 * layers)


class BinnedScores(Remembering, frozen=True, eq=False):
    """Entries in thin bins, highest first. A table at any threshold is whole bins and the part of one more."""

    ranking: Ranking
    units: Units  # In the order of their bins.
    ranked: Floats
    is_negative: Mask
    edges: Floats  # The lowest ranked score of each bin.
    bins: Indices
    tally: Tally  # The positives' bins, and then the negatives'.

    @classmethod
    def of(cls, analysis: Analysis, lens: Lens, units: Units, ranking: Ranking, points: int) -> BinnedScores:
        edges = np.append(ranking.sign * ranking.thinned(points), -np.inf)
        ranked = lens.sign * analysis.scores(lens)[units.rows]
        bins = (-edges).searchsorted(-ranked).astype(np.int16)
        order = np.argsort(bins, kind="stable")
        units, bins = units.take(order), bins[order].astype(np.int64)
        is_negative = analysis.truth(lens)[1][units.rows]
        tally = Tally.of(units, bins + len(edges) * is_negative, 2 * len(edges))
        return cls(ranking, units, ranked[order], is_negative, edges, bins, tally)

    def table(self, cut: float) -> Tally:
        """With the scores ranked at or above `cut` flagged."""
        split, number = int((-self.edges).searchsorted(-cut)), len(self.edges)
        entries = np.arange(*self.bins.searchsorted([split, split + 1]))
        part = Tally.of(self.units.take(entries), self.is_negative[entries] + 2 * (self.ranked[entries] < cut), 4)
        sides = np.zeros((2, number, 4))
        sides[[0, 1], :split, [0, 1]] = sides[[0, 1], split + 1 :, [2, 3]] = 1
        return Tally(*(inside + whole @ sides.reshape(-1, 4) for inside, whole in zip(part, self.tally, strict=True)))

    @slow
    def _curves(self) -> tuple[Curves, Curves]:
        """As estimated, and as drawn."""
        number, sums = len(self.edges), self.tally.heft[0]
        ranked = self.ranked.clip(-1e100, 1e100)
        moments = np.bincount(self.bins + number * self.is_negative, self.units.estimated * ranked, 2 * number)
        own = np.stack([moments, sums]).reshape(2, 2, number)
        # A class with no case in a bin takes the other's mean there, for a phantom's sake.
        pooled = own.sum(axis=1, keepdims=True)
        totals, cases = np.where(own[1] > 0, own, pooled)
        means = totals / np.maximum(cases, 1e-300)
        draws = drawn(self.tally.totals)
        return Curves(sums[:number], sums[number:], means, self.ranking), Curves(
            draws[:, :number], draws[:, number:], means, self.ranking
        )

    def weights(self, scale: Scale, by_class: bool) -> Floats:
        """Of one more positive, and of one more negative, in each bin."""
        here = typical_weight(self.tally.heft.reshape(2, 2, -1).sum(axis=1), scale.weight.min())
        return np.asarray(scale.rows[:, None] * (scale.weight[:, None] * np.ones(len(here)) if by_class else here))

    def curve_draws(self, scale: Scale, by_class: bool) -> CurveDraws:
        if CurveDraws not in self.results:
            self.results[CurveDraws] = CurveDraws(
                *self._curves(), self.weights(scale, by_class), float(scale.cases.min())
            )
        found: CurveDraws = self.results[CurveDraws]
        return found

    @once
    def resamples(self) -> Resamples:
        """The last bin lies below every threshold, so flagging nobody takes its place."""
        estimated, draws = self._curves()
        tables = []
        for curves in (
            estimated,
            draws._replace(positives=draws.positives[:RESAMPLES], negatives=draws.negatives[:RESAMPLES]),
        ):
            tp, fp, fn, tn = counts = curves.counts
            fn[..., -1], tn[..., -1] = tp[..., -1], fp[..., -1]
            tp[..., -1] = fp[..., -1] = 0
            tables.append(counts)
        return Resamples(
            Options(np.append(self.ranking.sign * self.edges[:-1], self.ranking.nobody), tables[0]), tables[1]
        )


@row_pass
def binned(analysis: Analysis, lens: Lens, group: int | None = None) -> BinnedScores:
    units = used_units(analysis)
    if group is None:
        return BinnedScores.of(analysis, lens, units, analysis.ranking(lens), _POINTS)
    among = units.take(np.flatnonzero(group_codes(analysis, units)[0] == group))
    return BinnedScores.of(analysis, lens, among, analysis.group_rankings(lens)[group], _POINTS // 5)
