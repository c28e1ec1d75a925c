"""fourfold-cli beside its peers: `uv run --group benchmark python -m tests.benchmarks.command_line [PART...]`."""

import json
import math
from functools import partial
from pathlib import Path

from tests.benchmarks.files import FOLDER, MILLION, file, scores
from tests.benchmarks.measure import CLI, chosen, described, in_turn, line, process, python, ratio, seconds, share

COLUMNS = ("--actual", "actual", "--score", "score", "--json")
FEW = ("--metrics", "auc,average_precision,sensitivity,specificity")
RAPIDSTATS = """
import sys, polars as pl, rapidstats.metrics as rapid
data = pl.read_csv(sys.argv[1], columns=["actual", "score"])
truth, score = data["actual"].cast(pl.Boolean), data["score"]
table = rapid.confusion_matrix(truth, score >= 0.5)
print(rapid.roc_auc(truth, score), rapid.average_precision(truth, score), table.tpr, table.tnr)
"""
SCIKIT_LEARN = """
import sys, pandas as pd
from sklearn import metrics
data = pd.read_csv(sys.argv[1], usecols=["actual", "score"])
tn, fp, fn, tp = metrics.confusion_matrix(data.actual, data.score >= 0.5).ravel()
print(metrics.roc_auc_score(data.actual, data.score), metrics.average_precision_score(data.actual, data.score))
print(tp / (tp + fn), tn / (tn + fp))
"""
# It checks nothing, and gives only the AUC.
HAND_TUNED = """
import sys, numpy as np, polars as pl
data = pl.read_csv(sys.argv[1], columns=["actual", "score"], schema_overrides={"actual": pl.Int8, "score": pl.Float64})
truth, score = data["actual"].to_numpy().view(bool), data["score"].to_numpy()
positives, negatives = score[truth], score[~truth]
positives.sort(), negatives.sort()
beaten = sum(int(negatives.searchsorted(positives, side).sum()) for side in ("left", "right"))
print(beaten / 2 / len(positives) / len(negatives))
"""
PANDAS_LINKING = """
import sys, pandas as pd
first, second = (pd.read_csv(path) for path in sys.argv[1:])
print(len(first.merge(second, on="id", how="outer", validate="1:1", indicator=True)))
"""
PANDAS_FLAGGING = """
import sys, pandas as pd
rows = pd.read_csv(sys.argv[1])
rows["prediction"] = (rows.score >= 0.5).astype(int)
rows.to_csv(sys.argv[2], index=False)
print(rows.prediction.sum())
"""


def cli(*arguments):
    return partial(process, CLI, *arguments)


def _agree(ours, theirs):
    figures = json.loads(ours[0].output)["models"][0]["metrics"]
    for key, text in zip(FEW[1].split(","), theirs[0].output.split(), strict=False):
        assert math.isclose(figures[key]["value"], float(text), rel_tol=1e-6), key


def peers():
    path = file("clean", 10 * MILLION)
    ours, rapid, tuned = in_turn(
        cli(path, *COLUMNS, *FEW), partial(python, RAPIDSTATS, path), partial(python, HAND_TUNED, path)
    )
    _agree(ours, rapid)
    _agree(ours, tuned)
    line("Ten million rows to four figures", described(ours), "")
    line("… speed against polars + rapidstats", f"{ratio(rapid, ours):.2f}× ({described(rapid)})", "2.5×")
    line("… by processor time", f"{ratio(rapid, ours, 'processor'):.2f}×", "")
    line("… memory, as a share of theirs", f"{ratio(ours, rapid, 'megabytes'):.2f}", "0.5")
    line(
        "… time, as a share of the hand-tuned script's", f"{ratio(ours, tuned):.2f} ({described(tuned)})", "close to 1"
    )


def scikit_learn():
    path = file("clean", 10 * MILLION)
    ours, theirs = in_turn(cli(path, *COLUMNS, *FEW), partial(python, SCIKIT_LEARN, path))
    _agree(ours, theirs)
    line("… speed against pandas + scikit-learn", f"{ratio(theirs, ours):.1f}× ({described(theirs)})", "6×")


def linking():
    for kind, ids in (("", "numbers"), ("_text", "text")):
        first, second = file(f"results{kind}", MILLION), file(f"truths{kind}", MILLION)
        ours, theirs = in_turn(
            cli(first, "--join", second, "--on", "id", *COLUMNS, *FEW), partial(python, PANDAS_LINKING, first, second)
        )
        work = f"Linking and analysing two million-row files by {ids}, as a share of pandas' reading and merging"
        line(work, share(ours, theirs), "1")


def flagging():
    project, new, out = FOLDER / "model.fourfold", file("new", MILLION), FOLDER / "flagged.csv"
    process(CLI, file("clean", 1000), *COLUMNS, "--save", project)
    ours, theirs = in_turn(
        cli(project, "--apply", new, "--export", out, "--json", *FEW), partial(python, PANDAS_FLAGGING, new, out)
    )
    assert json.loads(ours[0].output)["applied"]["flagged"] == int(theirs[0].output)
    work = "Flagging and exporting a million rows, as a share of pandas' `read_csv` and `to_csv`"
    line(work, share(ours, theirs), "0.5")


def periods():
    ordinary = (file("dated", MILLION), *COLUMNS)
    plain, timed, grouped = in_turn(
        cli(*ordinary), *(cli(*ordinary, option, "day", "--period", "month") for option in ("--time", "--group"))
    )
    line("36 months of a million rows, against the ordinary time", share(timed, plain), "2")
    line("… as groups, each against the rest too", share(grouped, plain), "2")


def formats():
    path = file("clean", 200_000, "xlsx")
    reading = partial(python, "import sys, pandas; pandas.read_excel(sys.argv[1], engine='openpyxl')", path)
    ours, theirs = in_turn(cli(path, *COLUMNS), reading)
    line("A 200,000-row workbook, against `pandas.read_excel`", f"{ratio(theirs, ours):.1f}× ({described(ours)})", "5×")
    messy, clean = in_turn(*(cli(file(kind, 10 * MILLION), *COLUMNS, *FEW) for kind in ("messy", "clean")))
    line("Semicolons, decimal commas, titles, quotes and gaps, against a clean file", share(messy, clean), "2")


def sizes():
    stray = Path(__file__).parents[1] / "data" / "made" / "stray_far_cell.xlsx"
    line(
        "A workbook with a stray far cell", described([cli(stray, "--actual", "actual", "--predicted", "predicted")()])
    )
    for kind, rows, suffix, about in (
        *(("clean", rows * MILLION, "csv", "") for rows in (1, 10, 50)),
        ("ties", 10 * MILLION, "csv", ", 11 distinct scores"),
        ("rare", 10 * MILLION, "csv", ", one positive in 100,000"),
        ("wide", 20_000, "csv", ", 2,000 columns"),
        ("clean", 10 * MILLION, "parquet", ""),
        ("clean", MILLION, "sav", ""),
        ("clean", MILLION, "dta", ""),
        ("clean", 20_000, "ods", ""),
    ):
        line(
            f"{rows:,} rows of .{suffix}{about}", described(*in_turn(cli(file(kind, rows, suffix), *COLUMNS), rounds=3))
        )


def in_memory():
    import polars as pl
    import rapidstats.metrics as rapid

    from core.stats import areas
    from core.stats.intervals import Method
    from core.stats.ranking import Ranking

    def ours():
        ranking = Ranking.of(score, truth, ~truth)
        return areas.auc(ranking).estimate(Method()).value, areas.average_precision(ranking, Method(), None).value

    def theirs():
        return rapid.roc_auc(*series), rapid.average_precision(*series)

    truth, score = scores(10 * MILLION)
    series = pl.Series(truth), pl.Series(score)
    assert all(math.isclose(a, b, rel_tol=1e-6) for a, b in zip(ours(), theirs(), strict=True))
    times = in_turn(partial(seconds, theirs), partial(seconds, ours))
    line("The two areas of ten million scores in memory, against rapidstats", f"{ratio(*times):.1f}×", "8×")


if __name__ == "__main__":
    # In-memory work comes last: a child's peak memory starts from its parent's.
    for part in chosen(peers, scikit_learn, linking, flagging, periods, formats, sizes, in_memory):
        part()
