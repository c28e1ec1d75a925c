"""Prints, as JSON, how long a file takes from being chosen to its charts. `releases.py` starts it in each version."""

import json
import sys
import time

from desk import real_window

if __name__ == "__main__":
    with real_window() as window:
        started = time.perf_counter()
        window.open(sys.argv[1])
        window.go("Threshold")
        assert len(window.charts()) > 2
        print(json.dumps(time.perf_counter() - started))
