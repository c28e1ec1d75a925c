"""Timing and printing. Benchmarks report ratios from one run; none of them is a test."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

CLI = Path(sys.executable).with_name("fourfold-cli")
PAIRS = int(os.environ.get("PAIRS", 7))
# For work inside one process. On a busy machine, CLOCK=process_time leaves out the waiting for a core.
clock = getattr(time, os.environ.get("CLOCK", "perf_counter"))


class Run(NamedTuple):
    seconds: float
    processor: float
    megabytes: float
    output: str


def process(*command, **options):
    """With its start-up, and its peak memory."""
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, **options) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return Run(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def python(script, *arguments):
    return process(sys.executable, "-c", script, *arguments)


def seconds(work):
    started = clock()
    work()
    return clock() - started


def in_turn(*works, rounds=PAIRS):
    """The results of each. They take turns, and turns at going first, since a machine's speed drifts."""
    results = [[] for _ in works]
    for at in range(rounds):
        for work, its in list(zip(works, results, strict=True))[:: -1 if at % 2 else 1]:
            its.append(work())
    return results


def median(runs, figure="seconds"):
    return statistics.median(getattr(run, figure) if isinstance(run, Run) else run for run in runs)


def ratio(ours, theirs, figure="seconds"):
    """The median over the pairs."""
    return median(median([a], figure) / median([b], figure) for a, b in zip(ours, theirs, strict=True))


def share(ours, theirs):
    """Such as "0.50 (1.00 s, 2.00 s)". Other work on the machine disturbs processor time much less."""
    by_processor = f"; processor {ratio(ours, theirs, 'processor'):.2f}" if isinstance(ours[0], Run) else ""
    return f"{ratio(ours, theirs):.2f} ({taken(median(ours))}, {taken(median(theirs))}){by_processor}"


def described(runs):
    return f"{taken(median(runs))}, {median(runs, 'megabytes'):.0f} MB, processor {taken(median(runs, 'processor'))}"


def taken(value):
    return f"{value:.2f} s" if value >= 0.3 else f"{value * 1000:.{0 if value >= 0.03 else 1}f} ms"


def percentile(values, share=95):
    return statistics.quantiles(values, n=100, method="inclusive")[share - 1]


def line(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def chosen(*parts):
    """Those named on the command line, or else all."""
    named = {part.__name__: part for part in parts}
    return [named[name] for name in sys.argv[1:] or named]
