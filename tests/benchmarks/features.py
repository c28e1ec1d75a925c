"""How each feature's time grows with the rows: `uv run --group benchmark python -m tests.benchmarks.features`.

Words on the command line choose the features that have them in their names.
"""

import shlex
import sys

from tests.benchmarks.files import FOLDER, MILLION, file
from tests.benchmarks.measure import CLI, line, process, taken

SIZES = (300, MILLION, 10 * MILLION)
_SCORE = "{study} --actual actual --score score"
FEATURES = {
    "None": _SCORE,
    "Kept rows": f"{_SCORE} --keep age>=18 --keep site!=north --keep day>=2026-02-01",
    "Linked file": "{results_text} --join {truths_text} --on id --actual actual --score score",
    "Added rows": "{clean} --append {later} --actual actual --score score",
    "Truth from a number, ordered words": "{study} --actual level --positive-when >=7 --score grade --order Neg,1+,2+",
    "Raters": "{study} --actual actual --actual rater --actual verdict --score score",
    "Combined tests": f"{_SCORE} --score other --combine all",
    "Crossed groups, bands, fairness": f"{_SCORE} --group age --group-bands 40,65 --group site",
    "Months and drift": f"{_SCORE} --time day --period month",
    "Repeated IDs": f"{_SCORE} --identifier home",
    "Each ID's first row": f"{_SCORE} --identifier home --repeats first --repeats-by day",
    "Weights": f"{_SCORE} --weight stands_for",
    "Partial checking": "{study} --actual seen --score score --sampled-by score>=0.5",
    "Amounts, cheapest threshold": f"{_SCORE} --amount worth --cost-action 20 --success-rate 0.3 --choose cost",
    "Capacity each month": f"{_SCORE} --time day --period month --choose top=2 --capacity-per month",
    "Grey zone, one case": f"{_SCORE} --zone sensitivity=0.95 specificity=0.9 --result 0.4 --prior 0.2",
    "Confidences": "{study} --actual actual --predicted verdict --certainty sure --choose accuracy=0.97",
    "New data": "{clean} --actual actual --score score --validate {later}",
    "Rows held back": f"{_SCORE} --validate-where site=north",
    "Flagging": "{clean} --actual actual --score score --apply {new} --export {out}.csv --by-priority",
    "A paper's report": f"{_SCORE} --for paper --report {{out}}.docx",
    "A journal's figures": f"{_SCORE} --for paper --report {{out}}.zip",
    "A slide": f"{_SCORE} --cost-fn 5 --cost-fp 1 --for decision --report {{out}}.pptx",
    "An audit's report": f"{_SCORE} --group site --for audit --report {{out}}.pdf",
    "A laboratory's report": "{study} --actual actual --predicted rater --for laboratory --report {out}.xlsx",
}


class _Files(dict):
    def __missing__(self, kind):
        return FOLDER / "out" if kind == "out" else file(kind, self["rows"])


def arguments(feature, rows):
    return [word.format_map(_Files(rows=rows)) for word in shlex.split(FEATURES[feature])]


def named(words):
    return [feature for feature in FEATURES if not words or any(word in feature for word in words)]


if __name__ == "__main__":
    line("Feature", "300 rows", "A million", "Ten million", "Growth", "Memory")
    for feature in named(sys.argv[1:]):
        runs = [process(CLI, *arguments(feature, rows)) for rows in SIZES]
        start, some, many = times = [run.processor for run in runs]
        line(feature, *map(taken, times), f"{(many - start) / (some - start):.0f}×", f"{runs[-1].megabytes:.0f} MB")
