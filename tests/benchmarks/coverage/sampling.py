"""Running one experiment in one world. Worker processes cannot import this from `__main__`."""

import zlib
from collections import defaultdict

import numpy as np

from tests.benchmarks.coverage import checking, designs, intervals, uses, verdicts  # noqa: F401  They register their experiments.
from tests.benchmarks.coverage.worlds import EXPERIMENTS, POWER

LEAST_COVERAGE, MOST_FALSE = 0.9, 0.07


def run(name, world, least, most):
    """The share of samples in which each line came true. Sampling goes on while any line is too close to call."""
    function, _, of_verdicts = EXPERIMENTS[name]
    generator, outcomes = np.random.default_rng(zlib.crc32(f"{name}{world}".encode())), defaultdict(list)
    limit, sign = (MOST_FALSE, -1) if of_verdicts else (LEAST_COVERAGE, 1)

    def is_settled(line, found):
        error = np.sqrt(limit * (1 - limit) / len(found))
        margin = sign * (np.mean(found) - limit) / error
        return line[0] in intervals.AS_PUBLISHED or line[0].startswith(POWER) or margin > 1.5 or margin < -3

    for samples in range(1, most + 1):
        for line, outcome in function(generator, *world):
            if outcome is not None:
                outcomes[line if isinstance(line, tuple) else (line,)].append(outcome)
        if samples >= least and samples % 50 == 0 and all(map(is_settled, outcomes, outcomes.values(), strict=True)):
            break
    return {line: np.mean(found) for line, found in outcomes.items() if len(found) >= samples / 2}
