"""Two typed tables, compared as independent samples."""

from collections.abc import Iterator

from core.charts.forest import Line, forest
from core.evaluation import Evaluation
from core.sections.blocks import Block, Cell, Figure, Heading, Paragraph, Table, estimated, paragraph
from core.stats import comparison
from core.stats.catalogue import METRICS
from core.stats.intervals import Estimate
from core.stats.metric import Sample
from core.wording import numbers
from core.wording.text import capitalised, link
from core.wording.verdicts import claim
from core.wording.vocabulary import Vocabulary


def against_present(evaluation: Evaluation) -> list[Block]:
    """The table kept as A against the present one, B."""
    words, kept = Vocabulary(evaluation.project), evaluation.project.kept
    if kept is None:
        return []
    first = Sample(kept, evaluation.project.method)
    keys = [
        key
        for key in ("sensitivity", "specificity", "precision", "npv", "accuracy", "f1")
        if key in evaluation.described
    ]
    pairs = {key: (first.estimate(METRICS[key]), evaluation.estimate(key)) for key in keys}
    gaps: dict[str, Estimate] = {key: comparison.independent(*pair) for key, pair in pairs.items()}
    claims = (claim(words, key, ("A", "B"), gaps[key], comparison.excludes_zero(gaps[key])) for key in keys[:2])
    lines = [
        Line(f"{words.name(key)}, {name}", estimate)
        for key in keys[:3]
        for name, estimate in zip("AB", pairs[key], strict=True)
    ]
    rows = tuple(
        (Cell(words.name(key)), *(estimated(e, METRICS[key].unit) for e in (*pairs[key], gaps[key]))) for key in keys
    )
    note = "A is the table you kept ({cells}) and B the present one. They are treated as independent samples. {forget}"
    cells = ", ".join(words.outcome(outcome, kept.cell(outcome)) for outcome in ("tp", "fn", "fp", "tn"))
    return [
        Heading("Table A against table B"),
        *map(Paragraph, claims),
        *_weighing(evaluation, words, gaps),
        Paragraph(words.say(note, cells=cells, forget=link("Forget A", "forget")), muted=True),
        Figure(forest(words.text("A and B, with {level} intervals"), lines, METRICS["accuracy"], "")),
        Table(("Figure", "A", "B", "A minus B"), rows),
    ]


def _weighing(evaluation: Evaluation, words: Vocabulary, gaps: dict[str, Estimate]) -> Iterator[Block]:
    kept, setting = evaluation.project.kept, evaluation.setting
    recall, precision, f1 = (
        (gaps[key].value if key in gaps else None) or 0 for key in ("sensitivity", "precision", "f1")
    )
    if recall * precision < 0:
        lead = f"F1, which weighs the two alike, leans to {'A' if f1 > 0 else 'B'}" if f1 else "F1 is level"
        ask = "" if setting.has_costs else " Give the costs of the two mistakes to weigh them your way."
        yield paragraph(
            f"{'AB'[precision < 0]} has the higher precision and {'AB'[recall < 0]} the higher sensitivity. "
            f"{lead}.{ask}"
        )
    if setting.has_costs and kept and kept.positives and kept.negatives and evaluation.counts.total:
        a, b = (numbers.amount(float(setting.cost(counts)) / counts.total) for counts in (kept, evaluation.counts))
        where = "at the prevalence you gave" if setting.prevalence else "each at its own prevalence"
        yield paragraph(capitalised(f"at your costs, A comes to {a} per case and B to {b}, {where}."))
