"""How often each interval holds the truth, and each verdict is false: `python -m tests.benchmarks.coverage`."""

import argparse
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from tests.benchmarks.coverage import intervals
from tests.benchmarks.coverage.sampling import LEAST_COVERAGE, MOST_FALSE, run
from tests.benchmarks.coverage.worlds import EXPERIMENTS, POWER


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
