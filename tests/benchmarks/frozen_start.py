"""How soon the frozen Linux build shows its window and its first chart, judged from the pixels of a virtual screen.

After packaging/check-linux.sh: uv run python -m tests.benchmarks.frozen_start [PROGRAM]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.charts.style import LIGHT

WIDTH, HEIGHT, LAUNCHES = 1366, 830, 9
# What to wait for: a colour, the share of the screen that it covers, and the seconds allowed.
STAGES = {"first paint": (LIGHT.window, 0.02, 0.5), "first chart": (LIGHT.fp, 0.005, 1.5)}
Pixels = NDArray[np.uint32]


@contextmanager
def running(*command: str, env: dict[str, str] | None = None) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def virtual_screen(folder: Path, scale: int = 1) -> Iterator[tuple[str, Pixels]]:
    """Its display and a sparse, live view of its memory, which costs almost nothing to watch."""
    display = next(f":{number}" for number in range(20, 200) if not Path(f"/tmp/.X{number}-lock").exists())
    width, height = WIDTH * scale, HEIGHT * scale
    options = ("-screen", "0", f"{width}x{height}x24", "-nolisten", "tcp", "-noreset", "-displayfd", "1")
    with running("Xvfb", display, *options, "-fbdir", str(folder)) as server:
        assert server.stdout
        server.stdout.readline()  # It names its display once it is ready.
        memory = folder / "Xvfb_screen0"
        header = memory.stat().st_size - width * height * 4
        yield display, np.memmap(memory, np.uint32, "r", header, (height, width))[::8, ::8]


def share(screen: Pixels, colour: str) -> float:
    return float(np.mean(screen & 0xFFFFFF == int(colour[1:], 16)))


def launch(program: str, environment: dict[str, str], screen: Pixels) -> list[float]:
    while share(screen, "#000000") < 0.99:  # The last window has yet to go.
        time.sleep(0.01)
    start, seconds = time.perf_counter(), []
    with running(program, env=environment):
        for stage, (colour, least, _) in STAGES.items():
            while share(screen, colour) < least:
                if time.perf_counter() - start > 30:
                    sys.exit(f"The {stage} never came.")
                time.sleep(0.005)
            seconds.append(time.perf_counter() - start)
    return seconds


def main(program: str = "build/linux/fourfold/fourfold") -> int:
    with tempfile.TemporaryDirectory() as home, virtual_screen(Path(home)) as (display, screen):
        environment = {"DISPLAY": display, "HOME": home, "LANG": "C.UTF-8", "PATH": os.defpath}
        first, *later = (launch(program, environment, screen) for _ in range(1 + LAUNCHES))
    missed = False
    for at, (stage, (_, _, allowed)) in enumerate(STAGES.items()):
        seconds = [each[at] for each in later]
        median = statistics.median(seconds)
        missed |= median > allowed
        print(
            f"{stage}: first launch {first[at]:.2f} s, second {seconds[0]:.2f} s, median of {LAUNCHES} later launches "
            f"{median:.2f} s ({min(seconds):.2f} to {max(seconds):.2f}); allowed {allowed} s"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
