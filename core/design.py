"""How a study's rows depart from independent cases chosen at random: weights, partial checking and repeats."""

import numpy as np
from msgspec import Struct

from core.dataset import MISSING, WOULD_BE_EXCLUDED, Dataset, Fate, Result
from core.errors import InputError
from core.stats.counts import Floats, Mask
from core.stats.threads import cached
from core.stats.units import POOLS, Indices, Units

MOST_ENTRIES = 50_000_000
_WITHOUT_TRUTH = (Fate.NO_ACTUAL, Fate.INDETERMINATE, Fate.NO_PARTNER, Fate.ONLY_LINKED)


class Stratum(Struct, frozen=True):
    name: str
    cases: float
    checked: float


class Design(Struct, frozen=True, eq=False, dict=True):
    """`weights` say how many cases each observed one stands for. The `unchecked` rows have no stand-in."""

    dataset: Dataset
    weights: Floats | None
    strata: tuple[Stratum, ...]
    unchecked: Mask | None
    cases: Indices | None  # Which case each row belongs to, where some have several.

    @classmethod
    def of(cls, dataset: Dataset) -> Design | None:
        """None for an ordinary study, which includes weights of 1 and IDs that never repeat."""
        weights, strata, unchecked = dataset.sampling_weights, list[Stratum](), None
        if dataset.strata is not None:
            weights, strata, unchecked = _by_strata(dataset, dataset.strata.codes, dataset.strata.texts)
        if weights is not None and np.allclose(weights[known_rows(dataset)], 1, 0, 1e-12):
            weights = None
        cases = dataset.case_codes if has_repeats(dataset) else None
        is_ordinary = weights is None and unchecked is None and cases is None
        return None if is_ordinary else cls(dataset, weights, tuple(strata), unchecked, cases)

    @cached
    def row_weights(self) -> Floats | None:
        """What each row adds to an estimated count, where that is not just its own count."""
        if self.weights is None or self.dataset.weights is None:
            return self.weights
        return self.weights * self.dataset.weights

    @cached
    def units(self) -> Units:
        data, rows = self.dataset, np.flatnonzero(known_rows(self.dataset))
        counts = np.ones(len(rows)) if data.weights is None else data.weights[rows].astype(float)
        weights = np.ones(len(rows)) if self.weights is None else self.weights[rows]
        if self.cases is not None:
            codes = self.cases[rows]
            places = np.cumsum(np.bincount(codes) > 0) - 1  # Some cases have no row left.
            return Units.of_cases(rows, places[codes], counts, weights)
        if np.minimum(counts, POOLS).sum() > MOST_ENTRIES:
            raise InputError("There are too many counted rows to weight as well. Add up equal rows first.")
        return Units.of_rows(rows, counts, weights)

    @cached
    def follows_class(self) -> bool:
        """Whether the true class alone sets the weight, as when only the negatives were thinned out."""
        actual, weights = self.dataset.actual[self.units.rows], self.units.weights
        return not self.strata and all(
            np.ptp(weights[actual == code]) == 0 for code in np.flatnonzero(np.bincount(actual))
        )

    @cached
    def number_of_cases(self) -> int:
        """Those with a row that was used."""
        assert self.cases is not None
        return int(np.count_nonzero(np.bincount(self.cases[self.dataset.used])))

    def rows_per_case(self, rows: Mask) -> float:
        """The mean number of these rows in a case that has any."""
        if self.cases is None or not rows.any():
            return 1.0
        return self.dataset.cases(rows) / np.count_nonzero(np.bincount(self.cases[rows]))

    def effective_cases(self, rows: Mask) -> float:
        """Kish's: how many equal, independent cases these rows are worth at the least."""
        counts = np.ones(int(rows.sum())) if self.dataset.weights is None else self.dataset.weights[rows]
        weights = 1 if self.weights is None else self.weights[rows]
        if self.cases is None:
            return float((counts * weights).sum() ** 2 / (counts * weights**2).sum())
        totals = np.bincount(self.cases[rows], counts * weights)
        return float(totals.sum() ** 2 / (totals**2).sum())


def known_rows(dataset: Dataset) -> Mask:
    """Those with a true class and a result, even an equivocal one."""
    equivocal: Mask = (dataset.fates == Fate.INDETERMINATE.value) & (dataset.actual >= 0)
    return dataset.used | equivocal


def has_result(result: Result) -> Mask:
    found: Mask = ~np.isnan(result.values) if result.values.dtype.kind == "f" else result.values != MISSING
    return found if result.indeterminate is None else found | result.indeterminate


def unchecked_rows(dataset: Dataset) -> Mask:
    """Those with a result but no true class: it is empty or equivocal, or the linked file has no row for them."""
    rows: Mask = dataset.actual < 0
    rows[rows] = np.isin(dataset.fates[rows], _WITHOUT_TRUTH)
    if dataset.reasons is not None:
        rows &= dataset.reasons != WOULD_BE_EXCLUDED
    rows &= np.logical_or.reduce(list(map(has_result, dataset.results)))
    return rows


def has_repeats(dataset: Dataset) -> bool:
    return dataset.case_codes is not None and bool(np.bincount(dataset.case_codes[known_rows(dataset)]).max() > 1)


def _by_strata(dataset: Dataset, codes: Indices, names: tuple[str, ...]) -> tuple[Floats, list[Stratum], Mask | None]:
    """Begg and Greenes: within a stratum, a checked row stands for all its rows over the checked ones."""
    given = np.ones(dataset.size) if dataset.sampling_weights is None else dataset.sampling_weights
    sizes = given if dataset.weights is None else given * dataset.weights
    unchecked = unchecked_rows(dataset)
    checked, others = (np.bincount(codes[rows], sizes[rows], len(names)) for rows in (known_rows(dataset), unchecked))
    factors = np.divide(checked + others, checked, out=np.ones(len(names)), where=checked > 0)
    strata = [
        Stratum(*each) for each in zip(names, (checked + others).tolist(), checked.tolist(), strict=True) if each[1]
    ]
    lost = unchecked & (checked == 0)[codes]
    return given * factors[codes], strata, lost if lost.any() else None
