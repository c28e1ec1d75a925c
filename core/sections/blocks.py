"""Neutral blocks of plain text and raw numbers. Each renderer escapes them once."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from core.charts.chart import Chart
from core.stats.counts import Outcome
from core.stats.intervals import Estimate
from core.wording import numbers
from core.wording.text import Span, Text

Bar = tuple[float, float, float]  # An estimate and its limits, as shares of the figure's range.


class Heading(Struct, frozen=True):
    text: str


class Paragraph(Struct, frozen=True):
    text: Text
    muted: bool = False
    leads: bool = False  # A page's answer, which the window sets large.


class Notice(Struct, frozen=True):
    text: Text


class Cell(Struct, frozen=True):
    """`values` are the figures behind the text: one, two limits, or an estimate with its limits."""

    text: str = ""
    values: tuple[float, ...] = ()
    unit: str = ""
    bold: bool = False
    outcome: Outcome | None = None
    bar: Bar | None = None
    tip: str = ""


class Table(Struct, frozen=True):
    """A row of one cell is a subheading. Where there are `keys`, choosing a row follows its key as a link."""

    headers: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    keys: tuple[str, ...] = ()
    current: str = ""
    sortable: bool = False
    opens: bool = False  # A key opens something, so it waits for a click or Enter.
    spare_columns: int = 0  # So many of the last are left off where a window is too narrow for them.
    blanks: int = 0  # So many of the last are room to write in by hand.

    def is_numeric(self, column: int) -> bool:
        return any(row[column].unit for row in self.rows if len(row) > column)


class Figure(Struct, frozen=True):
    chart: Chart
    caption: str = ""  # A journal's figure has this beneath it, in place of a title.


class KeyFigure(Struct, frozen=True):
    key: str
    name: str
    estimate: Estimate
    unit: str
    bar: Bar | None
    interval: str
    detail: str
    projected: bool = False


class KeyFigures(Struct, frozen=True):
    cards: tuple[KeyFigure, ...]
    level: str

    def as_table(self) -> Table:
        rows = tuple(
            (
                Cell(card.name),
                point(card.estimate, card.unit),
                limits(card.estimate, card.unit),
                Cell(card.detail),
            )
            for card in self.cards
        )
        return Table(("Figure", "Estimate", f"{self.level} interval", "In numbers"), rows)


Block = Heading | Paragraph | Notice | Table | Figure | KeyFigures


def paragraph(text: str, muted: bool = False) -> Paragraph:
    return Paragraph((Span(text),), muted)


def lead(text: Text) -> Paragraph:
    return Paragraph(text, leads=True)


def prose_in(blocks: list[Block]) -> list[Text]:
    """Without headings, tables or small print."""
    return [block.text for block in blocks if isinstance(block, Paragraph) and not block.muted]


def answer_in(blocks: list[Block]) -> Text:
    return next(block.text for block in blocks if isinstance(block, Paragraph) and block.leads)


def side_by_side(items: Sequence[Text], last: Span | None = None) -> Paragraph:
    """Short items along a line, which breaks only between them or within the `last`."""
    spans: list[Span] = []
    for item in items:
        spans += [*(replace(span, text=span.text.replace(" ", "\xa0")) for span in item), Span("\xa0\xa0\xa0\xa0 ")]
    return Paragraph((*spans, last) if last else tuple(spans[:-1]))


def figure(value: float | None, unit: str, bold: bool = False, outcome: Outcome | None = None) -> Cell:
    known = () if value is None or value != value else (float(value),)
    return Cell(numbers.figure(value, unit), known, unit, bold, outcome)


def point(estimate: Estimate, unit: str) -> Cell:
    cell = figure(estimate.value, unit, bold=True)
    return replace(cell, text=numbers.point(estimate, unit), tip=estimate.reason or "")


def limits(estimate: Estimate, unit: str) -> Cell:
    return Cell(
        numbers.interval(estimate, unit), estimate.span[1:] if estimate.span else (), unit, tip=estimate.method or ""
    )


def estimated(estimate: Estimate, unit: str) -> Cell:
    values = estimate.span or figure(estimate.value, unit).values
    return Cell(numbers.with_interval(estimate, unit), values, unit, tip=estimate.method or estimate.reason or "")


def difference(gap: Estimate, unit: str, word: str = " points") -> Cell:
    return replace(estimated(gap, unit), text=numbers.difference(gap, unit, word))


def bar(estimate: Estimate, bounds: tuple[float, float]) -> Bar | None:
    width = bounds[1] - bounds[0]
    if estimate.span is None or width == float("inf"):
        return None
    value, low, high = ((end - bounds[0]) / width for end in estimate.span)
    return value, low, high


def chart_table(chart: Chart) -> Table:
    headers, rows = chart.data()

    def cell(value: str | float) -> Cell:
        return Cell(value) if isinstance(value, str) else figure(numbers.significant(value, 10), "exact")

    return Table(headers, tuple(tuple(map(cell, row)) for row in rows))


def share_width(least: Sequence[float], most: Sequence[float], room: float) -> list[float]:
    """Each column gets its least width, and the same part of the rest that it could use."""
    spare = min(max((room - sum(least)) / (sum(most) - sum(least) or 1), 0), 1)
    return [low + spare * (high - low) for low, high in zip(least, most, strict=True)]


def kept_together(cell: Cell) -> Cell:
    """A line may break before an interval but not inside it."""
    estimate, bracket, interval = cell.text.partition("(") if len(cell.values) == 3 else (cell.text, "", "")
    return replace(cell, text=estimate + bracket + interval.replace(" ", "\xa0"))
