"""Bars for a decision-maker: what each choice comes to, and where the zones send the cases."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.charts.chart import Chart, Data, Key, Margins, pixel_axes
from core.charts.style import Style
from core.evaluation import Rows
from core.findings.amounts import caught
from core.findings.costs import Unaided
from core.findings.recommendation import Recommendation
from core.findings.zones import Place, Zones
from core.quoting import quoted
from core.uses import Batch
from core.wording import decisions, numbers
from core.wording.money import Money
from core.wording.text import capitalised
from core.wording.vocabulary import Vocabulary
from core.wording.zones import zone_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ROW = 66  # Pixels.
_ZONE_COLOURS = {Place.POSITIVE: "tp", Place.BETWEEN: "caution_edge", Place.NEGATIVE: "tn"}


class Bar(NamedTuple):
    """Its `parts` lie end to end from zero, each a length and a colour."""

    name: str
    text: str
    parts: tuple[tuple[float, str], ...]


class Bars(Chart, frozen=True, kw_only=True):
    """Each has its words above it, so it needs no axis."""

    bars: tuple[Bar, ...]

    @property
    def backdrop(self) -> Hashable:
        return self.bars

    def draw(self, axes: Axes, style: Style) -> None:
        (width, height), totals = pixel_axes(axes), [sum(size for size, _ in bar.parts) for bar in self.bars]
        low, step = min(0, *totals), height / len(self.bars)
        scale = width / (max(0, *totals) - low or 1)
        for at, bar in enumerate(self.bars):
            top, (sizes, colours) = at * step + 24, zip(*bar.parts, strict=True)
            axes.text(0, top - 6, bar.name, color=style.text, size=9.5)
            axes.text(width, top - 6, bar.text, ha="right", color=style.text, size=9.5, weight="bold")
            starts, faces = np.cumsum([-low, *sizes[:-1]]) * scale, list(map(style.colour, colours))
            axes.barh(top, np.multiply(sizes, scale), 24, starts, align="edge", color=faces)
            axes.plot([-low * scale] * 2, [top - 2, top + 26], color=style.text, lw=1, clip_on=False)

    def data(self) -> Data:
        return ("Name", "Figures"), [(bar.name, bar.text) for bar in self.bars]


def _chart(title: str, bars: list[Bar], legend: tuple[Key, ...] = ()) -> Chart:
    summary = "; ".join(f"{bar.name}: {bar.text}" for bar in bars)
    return Bars(
        title=title, summary=summary, legend=legend, margins=Margins(8, 4, 8, 8), height=_ROW * 3, bars=tuple(bars)
    )


def choices(found: Recommendation) -> Chart:
    """Gains go to the right. Where there are only costs, those do."""
    best, money = found.best, Money(found.best)
    names = decisions.choices(best.counts, Vocabulary(best.project))
    totals = [found.costs.expected.value or 0, *(found.costs.unaided[way] for way in Unaided)]
    sign = -1 if min(totals) < 0 else 1
    bars = [
        Bar(name, capitalised(money.total(total)) if total else "Nothing", ((sign * total, "tn" if at else "tp"),))
        for at, (name, total) in enumerate(zip(names, totals, strict=True))
    ]
    return _chart(f"Each choice, over {money.which}", bars)


def of_list(model: Rows, batch: Batch, right: float, gain: float) -> Chart:
    """Where the gain from acting on a list of new cases comes from, when so many of its flags are `right`."""
    money, words, setting = Money(model, scale=1), Vocabulary(model.project), model.setting
    spent = batch.flagged * (setting.cost_action or 0) + (batch.flagged - right) * setting.mistake_prices[1]
    sums = (("Saved by acting", gain + spent, "tn"), ("Cost of acting", spent, "fp"), ("Gain", gain, "tp"))
    bars = [Bar(name, money.size(size), ((size, colour),)) for name, size, colour in sums]
    return _chart(words.text("What to expect from these {n} {cases}", n=numbers.count(batch.flagged)), bars)


def zones(found: Zones) -> Chart:
    """Like the sentences beside it, it shows what to expect of new cases."""
    strict, words, edges = found.strict, Vocabulary(found.strict.project), (found.strict, found.loose)
    top, middle = (found.shares[place] for place in (Place.POSITIVE, Place.BETWEEN))
    reached = {
        words.text("All {cases}"): [top, top + middle],
        words.text("Those in {positive}"): [each.judged.counts.tp / each.judged.counts.positives for each in edges],
    }
    if money := list(filter(None, map(caught, edges))):
        reached[f"Their {quoted(strict.source.amount or '', 24)}"] = [each.expected.value or 0 for each in money]
    bars = []
    for name, (inner, outer) in reached.items():
        shares = np.diff([0, inner, max(inner, outer), 1]).tolist()
        parts = tuple(zip(shares, _ZONE_COLOURS.values(), strict=True))
        bars.append(Bar(name, " · ".join(map(numbers.rough_percent, shares)), parts))
    legend = tuple(Key(zone_name(strict.project, place), colour) for place, colour in _ZONE_COLOURS.items())
    return _chart(words.text("Where the {cases} go") + decisions.projection(strict.setting.prevalence), bars, legend)
