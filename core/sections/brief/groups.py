"""Each group's gaps, in one small table."""

from core.evaluation import Rows
from core.findings.fairness import Fairness, fairness
from core.findings.gaps import Side
from core.quoting import quoted, shortened
from core.sections import overview
from core.sections.blocks import Block, Cell, Table, figure, paragraph
from core.stats.metric import Metric
from core.wording import numbers
from core.wording.vocabulary import Vocabulary

_MOST_GROUPS = 12
_NAMES = {"flag_rate": "Flagged", "false_negative_rate": "{Misses}", "false_positive_rate": "{Alarms}"}


def _gap(found: Fairness, name: str, metric: Metric) -> Cell:
    if name == found.reference:
        return Cell("reference", unit="percent")
    gap = found.gap(name, metric)
    if gap.estimate.span is None:
        return Cell(numbers.DASH, unit="percent")
    size, low, high = (numbers.number(100 * each, 1) for each in gap.estimate.span)
    return Cell(f"{size} ({low} to {high})", gap.estimate.span, "percent", bold=gap.side is not Side.UNCLEAR)


def gaps(evaluation: Rows) -> list[Block]:
    if (found := fairness(evaluation)) is None:
        return []
    words, rates = Vocabulary(evaluation.project), [metric for metric in found.rates if metric.key in _NAMES]
    clear = {name for metric in rates for name in found.differing(metric)}
    first = sorted(found.others, key=lambda name: (name not in clear, -found.samples[name].observed.total))
    shown = [found.reference, *(name for name in found.others if name in first[: _MOST_GROUPS - 1])]
    rows = []
    for name in shown:
        sample = found.samples[name]
        pairs = ((figure(sample.estimate(each).value, "percent"), _gap(found, name, each)) for each in rates)
        cells = (cell for pair in pairs for cell in pair)
        rows.append((Cell(shortened(name, 24)), figure(sample.observed.total, "count"), *cells))
    titles = (
        words.text(_NAMES[each.key], Misses=words.title("misses"), Alarms=words.title("alarms")) for each in rates
    )
    headers = ("Group", words.title("cases"), *(header for title in titles for header in (title, "Gap")))
    note = words.text(
        "{Misses} are of those in {positive}, and {alarms} of those in {negative}. Gaps are in points from "
        "{reference}, with {level} intervals. Only those in bold are clear, allowing for how many there are.",
        Misses=words.title("misses"),
        reference=quoted(found.reference, 30),
    )
    if len(shown) < len(found.samples):
        note += f" These are {len(shown)} of the {len(found.samples)} groups: those with a clear gap, and the largest."
    return [*overview.one_class(evaluation), Table(headers, tuple(rows)), paragraph(note, muted=True)]
