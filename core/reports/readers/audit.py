"""One page on the gaps between groups."""

from core.evaluation import Evaluation
from core.reports.readers.part import Part
from core.sections import audit


def parts(evaluation: Evaluation) -> list[Part]:
    return [
        Part("gaps", "What differs", lambda _: audit.findings(evaluation)),
        Part("rates", "Each group", lambda _: audit.tables(evaluation)),
        Part("basis", "How to read this", lambda _: audit.basis(evaluation)),
    ]
