"""Simulated files, made once and kept in build/. Run apart, so that making them does not count as anyone's memory."""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "build" / "benchmarks"
MILLION = 10**6


def file(kind, rows, suffix="csv"):
    if not (path := FOLDER / f"{kind}-{rows}.{suffix}").exists():
        subprocess.run([sys.executable, "-m", __name__, kind, str(rows), path], check=True)
    return path


def scores(rows, share=0.1, separation=1.5, seed=1):
    import numpy as np

    truth = np.random.default_rng(0).random(rows) < share
    log_odds = separation * (np.random.default_rng(seed).normal(size=rows) + separation * (truth - 0.5)) - 2.2
    return truth, (1 / (1 + np.exp(-log_odds))).round(10)


def _days(generator, rows, span):
    import numpy as np

    return np.datetime64("2026-01-01") + generator.integers(0, span, rows).astype("timedelta64[D]")


def _study(truth, score, generator):
    """A column for each feature. A home has ten rows. Every flag is checked, and a tenth of the rest."""
    import numpy as np
    import polars as pl

    rows = len(truth)
    sure, level = generator.uniform(0.7, 1, rows).round(3), generator.normal(5.5 + 2 * truth, 1).round(1)
    is_checked = pl.Series((score >= 0.5) | (generator.random(rows) < 0.1))
    return {
        "other": scores(rows, seed=2)[1].round(4),
        "age": generator.integers(10, 90, rows),
        "day": _days(generator, rows, 365),
        "worth": generator.gamma(2, 300, rows).round(2),
        "home": generator.integers(0, rows // 10, rows),
        "stands_for": generator.uniform(1, 5, rows).round(1),
        "level": level,
        "grade": pl.Series(["Neg", "1+", "2+"]).gather(np.digitize(score, [0.1, 0.4])),
        "rater": (truth ^ (generator.random(rows) < 0.05)).astype(np.int8),
        "verdict": (truth ^ (generator.random(rows) > sure)).astype(np.int8),
        "sure": sure,
        "seen": pl.select(pl.when(is_checked).then(pl.Series(truth.astype(np.int8)))).to_series(),
    }


def _write(kind, rows, path):
    import numpy as np
    import polars as pl

    generator, (truth, score) = np.random.default_rng(2), scores(rows, 1e-5 if kind == "rare" else 0.1)
    sites = pl.Series([f"site {at}" for at in range(50)] if kind == "many" else ["north", "south", "east", "west"])
    columns = {
        "id": np.arange(rows),
        "actual": truth.astype(np.int8),
        "score": score.round(1) if kind == "ties" else score,
    }
    columns["site"] = sites.gather(generator.integers(0, len(sites), rows))
    if kind == "many":
        columns |= {f"score{at}": scores(rows, seed=at + 1)[1] for at in range(1, 5)}
        columns |= {"n": generator.integers(1, 9, rows), "class": generator.integers(0, 50, rows)}
        columns["guess"] = np.where(generator.random(rows) < 0.7, columns["class"], generator.integers(0, 50, rows))
    if kind == "study":
        columns |= _study(truth, score, generator)
    if kind == "dated":
        columns["day"] = _days(generator, rows, 3 * 365)
    if kind == "later":
        columns |= {"id": np.arange(rows, 2 * rows), "score": scores(rows, seed=3)[1]}
    if kind == "measured":
        columns["score"] = (120 + 20 * np.log(score / (1 - score))).round(1)
    if kind == "new":
        columns |= {"worth": generator.gamma(2, 300, rows).round(2)}
        del columns["actual"]
    if kind == "wide":
        columns |= {f"x{at}": generator.random(rows).round(3) for at in range(2000)}
    frame = pl.DataFrame(columns)
    if kind.endswith("_text"):
        frame = frame.with_columns(id=pl.format("MRN-{}", "id"))
    if kind.startswith("results"):
        frame = frame.select("id", "score")
    if kind.startswith("truths"):
        frame = frame.select("id", "actual", "site").sample(fraction=1, shuffle=True, seed=0)
    FOLDER.mkdir(parents=True, exist_ok=True)
    if kind == "messy":
        gaps = pl.Series(generator.random(rows) < 0.01)
        with path.open("wb") as output:
            output.write(b"Scored payments;;;\n;;;\n")
            output.flush()
            frame = frame.with_columns(score=pl.when(gaps).then(None).otherwise("score"))
            frame.write_csv(output, separator=";", decimal_comma=True, quote_style="non_numeric")
    elif path.suffix == ".sav":
        import pyreadstat

        pyreadstat.write_sav(frame.to_pandas(), path)
    elif path.suffix == ".dta":
        frame.to_pandas().to_stata(path, write_index=False)
    elif path.suffix == ".ods":
        frame.to_pandas().to_excel(path, index=False)
    else:
        {".csv": frame.write_csv, ".parquet": frame.write_parquet, ".xlsx": frame.write_excel}[path.suffix](path)


if __name__ == "__main__":
    _write(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
