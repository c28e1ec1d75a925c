"""Timing and printing. Benchmarks report ratios from one run; none of them is a test."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

CLI = Path(sys.executable).with_name("fourfold-cli")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def process(*command, repeats=3):
    """The quickest of a few runs, start-up included, with its peak memory."""
    runs = []
    for _ in range(repeats):
        started = time.perf_counter()
        with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as child:
            output = child.stdout.read()
            _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, command
        runs.append(Run(time.perf_counter() - started, usage.ru_maxrss / 1024, output))
    return min(runs)


def python(script, *arguments, repeats=3):
    return process(sys.executable, "-c", script, *arguments, repeats=repeats)


def seconds(work, repeats=3):
    def once():
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return min(once() for _ in range(repeats))


def ms(value):
    return f"{value * 1000:.0f} ms" if value >= 0.1 else f"{value * 1000:.1f} ms"


def percentile(values, share=95):
    return statistics.quantiles(values, n=100, method="inclusive")[share - 1]


def line(work, measured, target=""):
    print(f"| {work} | {measured} | {target} |", flush=True)
