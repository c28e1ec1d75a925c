"""The Bayesian bootstrap over a study's independent units. One set of variates serves every figure."""

from functools import lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from core.stats.counts import Floats
from core.stats.intervals import SEED
from core.stats.threads import cached

DRAWS = 2000
POOLS = 1000  # More units than this are dealt at random into pools, which moves a limit by about 2% of its margin.
Indices = NDArray[np.integer]


class Units(Struct, frozen=True, eq=False, dict=True):
    """Entries: so many `cases` of one of the `rows`, in one of the `pools`. Each case stands for `weights`."""

    rows: Indices
    pools: Indices
    cases: Floats
    weights: Floats
    size: int

    @classmethod
    def of_cases(cls, rows: Indices, units: Indices, counts: Floats, weights: Floats) -> Units:
        """Rows with the same one of `units`, which count from 0, stay together."""
        number = int(units.max()) + 1
        dealt = np.random.default_rng(SEED).permutation(number) % POOLS
        return cls(rows, dealt[units], counts, weights, min(number, POOLS))

    @classmethod
    def of_rows(cls, rows: Indices, counts: Floats, weights: Floats) -> Units:
        """Every case is a unit, so a row with a count is taken apart."""
        few, many = np.flatnonzero(counts <= POOLS), np.flatnonzero(counts > POOLS)
        single = np.repeat(few, counts[few].astype(np.int64))
        if not len(many):
            return cls.of_cases(rows[single], np.arange(len(single)), np.ones(len(single)), weights[single])
        generator = np.random.default_rng(SEED)
        shares = generator.multinomial(counts[many].astype(np.int64), np.full(POOLS, 1 / POOLS)).ravel()
        places = np.concatenate((single, np.repeat(many, POOLS)))
        pools = np.concatenate((generator.permutation(len(single)) % POOLS, np.tile(np.arange(POOLS), len(many))))
        return cls(rows[places], pools, np.concatenate((np.ones(len(single)), shares)), weights[places], POOLS)

    def take(self, entries: Indices) -> Units:
        return Units(self.rows[entries], self.pools[entries], self.cases[entries], self.weights[entries], self.size)

    @cached
    def estimated(self) -> Floats:
        return self.cases * self.weights

    def totals(self, cells: Indices, number: int) -> Floats:
        """Each pool's estimated cases in each of so many cells, given every entry's cell."""
        places = self.pools * number + cells
        return np.bincount(places, self.estimated, self.size * number).astype(float).reshape(self.size, number)

    def heft(self, cells: Indices, number: int) -> Floats:
        """Two sums for each cell. The second over the first is the weight behind a typical estimated case."""
        return np.array([np.bincount(cells, each, number) for each in (self.estimated, self.estimated * self.weights)])


@lru_cache(2)
def variates(pools: int) -> NDArray[np.float32]:
    """A draw is these times the pools' totals."""
    return np.random.default_rng(SEED).standard_exponential((DRAWS, pools), np.float32)
