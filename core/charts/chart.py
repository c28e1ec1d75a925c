"""What every chart is: a fixed layer, a moving layer, and the same content in words and numbers."""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct

from core.charts.style import Style
from core.quoting import shortened
from core.wording import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PIXELS_PER_INCH = 96
Mark = Literal["dot", "ring", "diamond", "solid", "dashed", "dotted", "dashdot"]
DASHES: tuple[Mark, ...] = ("solid", "dashed", "dashdot", "dotted")
Data = tuple[tuple[str, ...], list[tuple[str | float, ...]]]


class Key(NamedTuple):
    """One entry of a legend. The window shows legends as labels, since their numbers change with every frame."""

    text: str
    colour: str | int
    mark: Mark = "dot"


class Tag(NamedTuple):
    """Words that change with every frame, which the window paints itself. `x` and `y` are shares of the plot."""

    text: str
    x: float
    y: float
    colour: str = "text"
    rise: int = 0  # In pixels.
    size: int = 13
    is_centred: bool = False  # Others keep inside the plot.
    is_grip: bool = False  # On a pill, to be dragged.


class Margins(NamedTuple):
    left: int = 63
    bottom: int = 43
    right: int = 19
    top: int = 10


AXES_MARGINS = Margins()


class Axis(Struct, frozen=True):
    label: str
    low: float = 0
    high: float = 1
    percent: bool = True
    log: bool = False
    words: tuple[str, ...] = ()  # They stand at 1, 2, 3 and so on, in place of numbers.

    @staticmethod
    def of_ratios(label: str, ends: Iterable[float]) -> Axis:
        """Whole powers of ten around them."""
        ends = [end for end in ends if 0 < end < math.inf] or [1]
        low, high = math.floor(math.log10(min(ends)) - 0.01), math.ceil(math.log10(max(ends)) + 0.01)
        return Axis(label, 10.0**low, 10.0**high, percent=False, log=True)

    def at(self, share: Any) -> Any:
        """The value this far along the axis."""
        return self.low * (self.high / self.low) ** share if self.log else self.low + (self.high - self.low) * share

    def share(self, value: Any) -> Any:
        value = np.clip(value, self.low, self.high)
        return (
            np.log(value / self.low) / math.log(self.high / self.low)
            if self.log
            else (value - self.low) / (self.high - self.low)
        )

    def rounded(self, value: float) -> float:
        """A value pointed at, with no more digits than the pointing can mean."""
        value = min(max(value, self.low), self.high)
        return (
            numbers.significant(value, 2)
            if self.log
            else round(value, -math.floor(math.log10((self.high - self.low) / 150))) + 0.0
        )

    def tick_text(self, value: float) -> str:
        if self.words:
            return shortened(self.words[min(max(round(value), 1), len(self.words)) - 1], 12)
        if self.percent:
            return numbers.stated_percent(numbers.significant(abs(value), 6) if abs(value) > 1e-15 else 0)
        for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
            if max(size, 1e4) <= abs(value) < 1e15:
                return numbers.exact(numbers.significant(value / size, 4)).replace("-", "−") + suffix
        is_zero = abs(value) < (self.high - self.low) * 1e-12 and not self.log
        return numbers.exact(0 if is_zero else numbers.significant(value, 9)).replace("-", "−")

    def ticks(self, pixels: float, which: Literal["x", "y"]) -> list[float]:
        from matplotlib.ticker import LogLocator, MaxNLocator

        room = pixels / (38 if which == "x" else 22)
        if self.words:
            count = len(self.words)
            return list(range(1, count + 1, math.ceil(count / max(int(room / 2), 2))))
        if (self.low, self.high) == (0, 1):
            return [0, 0.25, 0.5, 0.75, 1] if room >= 4 else [0, 0.5, 1]
        locator: Any = MaxNLocator(min(max(int(room), 2), 5), steps=[1, 2, 2.5, 5, 10])
        if self.log:
            letters = len(self.tick_text(10 ** math.ceil(math.log10(self.low))))
            fitting = min(max(int(room * 5 / max(letters, 5)), 2), 7)
            subs = (1, 3) if self.high < min(500, 3**fitting) * self.low else (1,)
            locator = LogLocator(subs=subs, numticks=fitting)
        return [
            float(at) for at in locator.tick_values(self.low, self.high) if self.at(-1e-9) <= at <= self.at(1 + 1e-9)
        ]

    def apply(
        self,
        axes: Axes,
        style: Style,
        which: Literal["x", "y"],
        text: Callable[[float], str] | None = None,
        grid: bool = False,
    ) -> None:
        from core.charts.rulers import rule

        axes.set(**({f"{which}scale": "log"} if self.log else {}), **{f"{which}lim": (self.low, self.high)})
        pixels = pixel_size(axes)[which == "y"]
        ticks = {at: (text or self.tick_text)(at) for at in self.ticks(pixels, which)}
        rule(axes, style, which, ticks, _fitted(self.label, pixels), grid)


def _fitted(label: str, pixels: float) -> str:
    """On a small chart, a long label does without what it has in brackets."""
    letters = int((pixels + 36) / 5.8)
    return label if len(label) <= letters else shortened(label.partition(" (")[0], letters)


def round_up(value: float) -> float:
    """An axis end that seldom changes as the value moves, so that the fixed layer is seldom redrawn."""
    unit = 10.0 ** math.floor(math.log10(value)) if value > 0 else 1
    return next(step * unit for step in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if step * unit >= value)


class Chart(Struct, frozen=True, kw_only=True, eq=False):
    title: str
    summary: str
    detail: str = ""  # Follows the title. In a figure with no title, it heads the legend.
    legend: tuple[Key, ...] = ()
    margins: Margins = AXES_MARGINS
    square: bool = False
    tallest: float | None = None  # As a share of its width: any more would be empty, and push the legend away.
    height: int = 230  # In pixels: what it needs to be readable.
    most_height: int = 720
    tags: tuple[Tag, ...] = ()  # In the window they stand in for the legend.
    # What dragging on the chart sets, the value at a point, and the words for a point under the mouse.
    drags: Literal["threshold", "prevalence", "class", "certainty"] | None = None
    pick: Callable[[float, float], float] | None = None
    grabs: Callable[[float, float], str] | None = None  # Where there is more than one thing to drag.
    readout: Callable[[float, float], str] | None = None
    opens: Callable[[float, float], str] | None = None  # What a double click at a point asks for.

    @property
    def heading(self) -> str:
        return f"{self.title} · {self.detail}" if self.detail else self.title

    @property
    def backdrop(self) -> Hashable:
        """Everything that the fixed layer depends on."""
        raise NotImplementedError

    def draw(self, axes: Axes, style: Style) -> None:
        """Draw the fixed layer."""
        raise NotImplementedError

    def overlay(self, axes: Axes, style: Style) -> list[Any]:
        """Add the moving layer, and give its artists."""
        return []

    def data(self) -> Data:
        raise NotImplementedError


def pixel_size(axes: Axes) -> tuple[float, float]:
    """In the screen's pixels, whatever the resolution."""
    scale = PIXELS_PER_INCH / axes.figure.dpi
    return axes.bbox.width * scale, axes.bbox.height * scale


def pixel_axes(axes: Axes) -> tuple[float, float]:
    """Make a blank sheet measured in screen pixels from the top left, and give its size."""
    width, height = pixel_size(axes)
    axes.set(xlim=(0, width), ylim=(height, 0))
    return width, height


def stroke(
    axes: Axes, x: Any, y: Any, transform: Any = None, clip_on: bool = True, zorder: float = 2, **look: Any
) -> Any:
    """A line or dots, with the options of `shapes.Look`. A chart that moves only these redraws just what has moved."""
    from core.charts.shapes import Look, Shape

    shape = Shape(np.column_stack((x, y)).astype(float), Look(**look), axes.bbox if clip_on else None)
    shape.set_transform(transform or axes.transData)
    shape.zorder = zorder
    return axes.add_artist(shape)


def area(axes: Axes, x: Any, y: Any, **look: Any) -> Any:
    return stroke(axes, x, y, zorder=1, is_area=True, **look)


def whiskers(low: Any, high: Any, places: Any) -> tuple[Any, Any]:
    """A line from each low to its high, all as one stroke: the values along them, and the places."""
    return np.column_stack((low, high, np.full(len(low), np.nan))).ravel(), np.repeat(places, 3)
