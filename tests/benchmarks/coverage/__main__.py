"""How often each interval holds the truth, and each verdict is false: `python -m tests.benchmarks.coverage`."""

import argparse
import zlib
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(EXPERIMENTS), help=", ".join(EXPERIMENTS))
    parser.add_argument("--samples", type=int, nargs=2, default=(300, 3000), help="the least and most in each world")
    options = parser.parse_args()
    jobs = [(name, world, *options.samples) for name in options.names for world in EXPERIMENTS[name][1]]
    shares, powers = {False: defaultdict(dict), True: defaultdict(dict)}, []
    with ProcessPoolExecutor() as pool:
        for (name, world, *_), found in zip(jobs, pool.map(run, *zip(*jobs, strict=True)), strict=True):
            for (title, *part), share in found.items():
                if title.startswith(POWER):
                    powers.append(f"| {title.removeprefix(POWER)} | {share:.0%} | {world} |")
                else:
                    shares[EXPERIMENTS[name][2]][title][name, *world, *part] = share
    missed = 0
    for of_verdicts, header, worst in (
        (False, "Interval | Worst coverage", min),
        (True, "Verdict | Most often false", max),
    ):
        print(f"\n| {header} | Median | Worst world |\n| --- | --- | --- | --- |")
        for line, by_world in shares[of_verdicts].items():
            world = worst(by_world, key=by_world.get)
            share = by_world[world]
            is_short = share > MOST_FALSE if of_verdicts else share < LEAST_COVERAGE
            mark = "†" if line in intervals.AS_PUBLISHED else " **short**" if is_short else ""
            missed += is_short and line not in intervals.AS_PUBLISHED
            print(f"| {line} | {share:.1%}{mark} | {np.median(list(by_world.values())):.1%} | {world} |")
    print("\n| Real change | Found | World |\n| --- | --- | --- |", *sorted(powers), sep="\n")
    return bool(missed)


if __name__ == "__main__":
    raise SystemExit(main())
