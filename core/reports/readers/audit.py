"""One page on the gaps between groups."""

from collections.abc import Callable

from core.evaluation import Evaluation
from core.reports.readers.part import Part
from core.sections import audit
from core.sections.blocks import Block


def parts(evaluation: Evaluation) -> list[Part]:
    """With many groups, what runs over the page is what is needed least."""

    def part(key: str, title: str, section: Callable[[Evaluation], list[Block]]) -> Part:
        return Part(key, title, lambda _: section(evaluation), is_titled=False)

    return [
        part("basis", "Where the figures come from", audit.basis),
        part("gaps", "What differs", audit.findings),
        part("rates", "Each group’s rates", audit.rates),
        part("differences", "The gaps in points", audit.differences),
        part("reading", "How to read this", audit.reading),
        part("ratios", "The gaps as ratios", audit.ratios),
    ]
