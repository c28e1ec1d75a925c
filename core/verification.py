"""Verify this installation: read and compute known cases here, and compare with figures stored from elsewhere."""

import json
import platform
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import resources
from core import __version__
from core.analysis import Analysis
from core.evaluation import Evaluation, evaluate
from core.files.cases.importing import import_file
from core.files.cases.roles import Hints
from core.model import Model
from core.reports.report import Printed, Report, Section
from core.sections.blocks import Cell, Heading, Notice, Paragraph, Table, paragraph
from core.source import Source
from core.stats.catalogue import METRICS
from core.wording.text import bold

STORED = resources.FOLDER / "verification.json"
_PARTS = {"value": "", "low": ", lower limit", "high": ", upper limit"}


def _evaluate(case: dict[str, Any]) -> Evaluation:
    """Through the importer, as a user's file would go."""
    if "counts" in case:
        rows = list(zip((1, 0, 1, 0), (1, 1, 0, 0), case["counts"], strict=True))
    else:
        classes = zip((1, 0), case["by_score"], strict=True)
        rows = [(truth, score, cases) for truth, counts in classes for score, cases in enumerate(counts)]
    text = "\n".join(",".join(map(str, row)) for row in [("actual", "result", "n"), *rows])
    model = Model("result", scored="by_score" in case)
    project, dataset = import_file(text.encode(), Source("", "actual", count="n"), [model], Hints())
    return evaluate(project.with_method(family=case["family"]), Analysis(dataset))


def _check(evaluation: Evaluation, figure: str, stored: str) -> tuple[tuple[Cell, ...], bool]:
    """A figure agrees when it is within half a unit of the last digit stored."""
    key, part = figure.split(".")
    digits, unit = Decimal(stored.removesuffix("%")), "%" * stored.endswith("%")
    decimals = len(str(digits).partition(".")[2])
    computed = getattr(evaluation.estimate(key), part) * (100 if unit else 1)
    agrees = abs(computed - float(digits)) <= 0.5 * 10**-decimals + 1e-12
    figures = (Cell(text, unit="exact") for text in (stored, f"{computed:.{decimals + 2}f}{unit}"))
    return (
        Cell(METRICS[key].name + _PARTS[part]),
        *figures,
        Cell("Agrees" if agrees else "DIFFERS", bold=not agrees),
    ), agrees


def verify(stored: Path = STORED) -> Report:
    blocks: list[Printed] = []
    outcomes: list[bool] = []
    for case in json.loads(stored.read_text("utf-8")):
        evaluation = _evaluate(case)
        rows, agreed = zip(*(_check(evaluation, *figure) for figure in case["figures"].items()), strict=True)
        outcomes += agreed
        blocks += [
            Heading(case["name"]),
            paragraph(case["source"], True),
            Table(("Figure", "Stored", "Computed here", "Result"), rows),
        ]
    verdict: Printed = Paragraph((bold(f"Passed: all {len(outcomes)} figures agree."),))
    if not all(outcomes):
        verdict = Notice(
            (bold(f"Failed: {outcomes.count(False)} of {len(outcomes)} figures differ. Install Fourfold again."),)
        )
    scope = paragraph("This checks arithmetic on this computer. It does not show compliance with any regulation.", True)
    byline = f"Fourfold {__version__} · {platform.system()} {platform.release()} · {date.today().isoformat()}"
    return Report("Verification of this installation", byline, sections=(Section("Result", [verdict, scope, *blocks]),))
