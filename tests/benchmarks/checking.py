"""Periods and new data beside an ordinary run: `uv run python -m tests.benchmarks.checking`."""

import numpy as np
import pyarrow as pa
import pyarrow.csv

from tests.benchmarks.files import FOLDER, scores
from tests.benchmarks.measure import CLI, line, process

ROWS, MONTHS = 10**6, 36
COLUMNS = ("--actual", "actual", "--score", "score", "--json")


def dated(seed):
    """Simulated rows, in no order of time."""
    if not (path := FOLDER / f"dated-{seed}.csv").exists():
        truth, score = scores(ROWS, seed=seed)
        days = np.datetime64("2024-01-01") + np.random.default_rng(seed).integers(0, MONTHS * 365 // 12, ROWS)
        FOLDER.mkdir(parents=True, exist_ok=True)
        columns = {"actual": truth.astype(np.int8), "score": score, "seen": days}
        pyarrow.csv.write_csv(pa.table(columns), path)
    return path


if __name__ == "__main__":
    path, other = dated(1), dated(2)
    for work, options, target in (
        ("36 months, from a column of dates", ("--time", "seen"), "2× at most"),
        ("The same as groups, each against the rest too", ("--group", "seen", "--period", "month"), "2× at most"),
        ("A second cohort of the same size", ("--validate", other), ""),
    ):
        plain, taken = (process(CLI, path, *COLUMNS, *more, repeats=5).seconds for more in ((), options))
        line(f"{work}, a million rows", f"{taken / plain:.1f}× the ordinary {plain:.2f} s", target)
