"""A figure, the volume and the flag rate, period by period."""

import math
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec.structs import replace

from core.charts.chart import Axis, Chart, Data, Key, Margins, pixel_size, round_up, stroke, whiskers
from core.charts.style import Style
from core.findings.trend import History, Spell, Trend
from core.quoting import shortened
from core.stats.catalogue import METRICS
from core.stats.intervals import Estimate
from core.stats.metric import Metric
from core.wording import numbers
from core.wording.text import period_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PENDING = "Outcomes still coming in"
_MARGINS = Margins(left=58, bottom=28, right=32)


class _ByPeriod(Chart, frozen=True, kw_only=True):
    names: tuple[str, ...]
    places: tuple[int, ...]
    y: Axis
    anchor: int = 0  # The index of a period that must have its name shown.

    @property
    def backdrop(self) -> Hashable:
        return self.names, self.places, self.y, self.anchor

    def room(self, axes: Axes) -> float:
        """For one period, in pixels."""
        return pixel_size(axes)[0] / (self.places[-1] - self.places[0] + 1)

    def draw(self, axes: Axes, style: Style) -> None:
        from core.charts.rulers import rule

        self.y.apply(axes, style, "y", grid=True)
        names = [shortened(name, 12) for name in self.names]
        least = (7.2 * max(map(len, names)) + 14) / self.room(axes)
        apart = next((step for step in (1, 2, 3, 4, 6, 12, 24) if step >= least), least)
        named = list(zip(self.places, names, strict=True))
        ticks = dict([named[self.anchor]])
        for place, name in (*named[self.anchor :], *reversed(named[: self.anchor])):
            if min(abs(place - other) for other in ticks) >= apart:
                ticks[place] = name
        rule(axes, style, "x", dict(sorted(ticks.items())))
        axes.set_xlim(self.places[0] - 0.5, self.places[-1] + 0.5)


class _Figures(_ByPeriod, frozen=True, kw_only=True):
    estimates: tuple[Estimate, ...]
    pending: tuple[bool, ...]
    fitted: tuple[Any, Any] | None

    def overlay(self, axes: Axes, style: Style) -> list[Any]:
        artists, size = list[Any](), min(max(self.room(axes) / 2.4, 2.2), 5.5)
        for is_pending, colour, face in ((False, style.accent, style.accent), (True, style.muted, style.surface)):
            spans = zip(self.places, self.estimates, self.pending, strict=True)
            if shown := [(x, *each.span) for x, each, awaits in spans if each.span and awaits == is_pending]:
                x, *figures = np.array(shown).T
                value, low, high = np.clip(figures, self.y.low, self.y.high)
                artists.append(stroke(axes, *whiskers(low, high, x)[::-1], color=colour, lw=size / 4, alpha=0.7))
                artists.append(
                    stroke(axes, x, value, ls="", marker="o", ms=size, mec=colour, mfc=face, clip_on=False, zorder=4)
                )
        if self.fitted:
            artists.append(stroke(axes, *self.fitted, color=style.fn, lw=1.6, ls="dashed"))
        return artists

    def data(self) -> Data:
        pairs = zip(self.names, self.estimates, strict=True)
        return ("Period", "Estimate", "Lower limit", "Upper limit"), [
            (name, *(each.span or ("",) * 3)) for name, each in pairs
        ]


class _Volume(_ByPeriod, frozen=True, kw_only=True):
    known: tuple[int, ...]
    awaiting: tuple[int, ...]

    def overlay(self, axes: Axes, style: Style) -> list[Any]:
        from matplotlib.collections import PolyCollection

        def bars(bottoms: Any, tops: Any, **look: Any) -> Any:
            ends = zip(self.places, bottoms, tops, strict=True)
            corners = [[(x - 0.38, a), (x - 0.38, b), (x + 0.38, b), (x + 0.38, a)] for x, a, b in ends if b > a]
            return axes.add_collection(PolyCollection(corners, **look), autolim=False)

        return [
            bars(np.zeros(len(self.known)), self.known, facecolor=style.tn, linewidth=0),
            bars(self.known, np.add(self.known, self.awaiting), facecolor="none", edgecolor=style.muted, linewidth=0.7),
        ]

    def data(self) -> Data:
        return ("Period", "With an outcome", "Without"), list(zip(self.names, self.known, self.awaiting, strict=True))


def _axis(metric: Metric, estimates: Sequence[Estimate]) -> Axis:
    """Round about the intervals, in steps coarse enough that a change of threshold seldom moves it."""
    ends = [end for each in estimates for end in each.span or () if math.isfinite(end)] or [0, 1]
    if metric.unit == "ratio":
        return Axis.of_ratios("", ends)
    step = round_up(max(ends) - min(ends) or 1) / 4
    lowest, highest = step * math.floor(min(ends) / step - 0.2), step * math.ceil(max(ends) / step + 0.2)
    return Axis("", max(lowest, metric.bounds[0]), min(highest, metric.bounds[1]), metric.unit == "percent")


def _frame(spells: Sequence[Spell], texts: Sequence[str]) -> dict[str, Any]:
    places, said = (
        tuple(spell.place for spell in spells),
        [f"{a.name}: {b}" for a, b in zip(spells, texts, strict=True)],
    )
    return {
        "names": tuple(period_name(spell.name) for spell in spells),
        "places": places,
        "margins": _MARGINS,
        "summary": "; ".join(said),
        "readout": lambda x, _: said[int(abs(np.array(places) - x).argmin())],
    }


def _figures(
    title: str, spells: Sequence[Spell], estimates: Sequence[Estimate], metric: Metric, trend: Trend
) -> _Figures:
    fitted = trend.drift and ([spell.place for spell in trend.spells], trend.drift.fitted)
    return _Figures(
        title=title,
        legend=(Key("The change that fits best", "fn", "dashed"),) if fitted else (),
        y=_axis(metric, estimates),
        estimates=tuple(estimates),
        pending=(False,) * len(spells),
        fitted=fitted or None,
        anchor=list(spells).index(trend.spells[trend.drift.since]) if trend.drift else 0,
        **_frame(spells, [numbers.with_interval(each, metric.unit) for each in estimates]),
    )


def figure(title: str, history: History, metric: Metric) -> Chart:
    spells = history.spells
    chart = _figures(title, spells, [spell.sample.estimate(metric) for spell in spells], metric, history.trend(metric))
    # The long interval of a period with its first few outcomes must not flatten all the others.
    pairs = zip(spells, chart.estimates, strict=True)
    reach = [replace(each, low=each.value, high=each.value) if spell.is_pending else each for spell, each in pairs]
    chart = replace(chart, y=_axis(metric, reach))
    keys = (Key(_PENDING, "muted", "ring"),) if history.pending else ()
    return replace(chart, pending=tuple(spell.is_pending for spell in spells), legend=chart.legend + keys, height=220)


def flag_rate(title: str, history: History) -> Chart:
    rates = [spell.flag_rate for spell in history.spells]
    return replace(_figures(title, history.spells, rates, METRICS["flag_rate"], history.flag_trend()), height=150)


def volume(title: str, history: History) -> Chart:
    known, awaiting = (
        tuple(spell.known for spell in history.spells),
        tuple(spell.awaiting for spell in history.spells),
    )
    texts = [
        numbers.count(some + others) + (f", {numbers.count(others)} with no outcome" if others else "")
        for some, others in zip(known, awaiting, strict=True)
    ]
    return _Volume(
        title=title,
        legend=(Key("Outcome known", "tn"), Key("No outcome", "muted", "ring")) if any(awaiting) else (),
        y=Axis("", 0, round_up(max(np.add(known, awaiting))), percent=False),
        known=known,
        awaiting=awaiting,
        height=150,
        **_frame(history.spells, texts),
    )
