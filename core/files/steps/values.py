"""Any column as numbers, labels or dates, each worked out once."""

from collections.abc import Hashable
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct, field
from numpy.typing import NDArray

from core.errors import InputError
from core.files.cells import as_text, is_missing, is_number, label_key, parse_number, tidy
from core.files.cleaning import dates, scales, units
from core.files.cleaning.labels import Label, check_readable, encode
from core.files.cleaning.numbers import Numbers, read_numbers, undeclared_codes, with_codes
from core.files.cleaning.structure import blanked
from core.files.formats.table import Table, is_text
from core.quoting import quoted
from core.source import DateOrder
from core.stats.counts import Floats, Mask
from core.stats.memo import once

_MOST_DISTINCT = 2_000_000


class Distinct(Struct, frozen=True, eq=False):
    """A column's different values, and each row's place among them."""

    codes: NDArray[np.int32]
    labels: list[Label]

    @property
    def texts(self) -> list[str]:
        return [label.text for label in self.labels]


class Dated(Struct, frozen=True, eq=False):
    """`days` is None for a gap."""

    codes: NDArray[np.int32]
    days: list[dates.Days | None]
    order: DateOrder | None


def _shares_of_day(column: pa.ChunkedArray) -> Floats:
    """0 for a date with no time. With a time zone, the day is that of UTC."""
    clock = pc.extract_regex(column.cast(pa.string()), dates.CLOCK)

    def digits(name: str) -> Any:
        return pc.ascii_lpad(pc.struct_field(clock, name).fill_null(""), 1, "0").cast(pa.int32()).to_numpy()

    def has(name: str, sign: str) -> Any:
        return pc.equal(pc.ascii_lower(pc.struct_field(clock, name).fill_null("")), sign).to_numpy()

    hour, is_pm = digits("hour"), has("half", "p")
    hours = np.where(has("half", "a") | is_pm, hour % 12 + 12 * is_pm, hour)
    zone = (digits("zone_hours") + digits("zone_minutes") / 60) * np.where(has("side", "-"), -1, 1)
    shares: Floats = (hours - zone + digits("minute") / 60 + digits("second") / 3600) / 24
    return shares


class Values(Struct, frozen=True, eq=False):
    """Rows that `fates` says are not data are empty here."""

    table: Table
    fates: NDArray[np.uint8]
    results: dict[Hashable, Any] = field(default_factory=dict)

    def _column(self, at: int) -> pa.ChunkedArray:
        return blanked(self.table.read([at])[0], self.fates != 0)

    def place(self, at: int) -> str:
        return f"column {quoted(self.table.names[at])}"

    @once
    def sample(self, at: int) -> list[str]:
        """Its first values, without the gaps."""
        named = self.table.value_labels.get(at, {})
        cells = [named.get(row[at], row[at]) for row in self.table.preview]
        return [cell for cell in cells if not is_missing(label_key(cell))]

    @once
    def bare(self, at: int) -> list[str]:
        """The `sample`, without the unit that follows its numbers."""
        return units.bare_cells(self.table.names[at], self.sample(at))

    def are_numbers(self, at: int) -> bool:
        cells = self.sample(at)
        return 2 * sum(map(is_number, self.bare(at))) >= len(cells) or scales.are_titres(cells)

    def are_dates(self, at: int) -> bool:
        """Bare numbers can be dates too, but only a date set against them shows that."""
        cells = [cell for cell in self.sample(at)[:100] if parse_number(cell) is None or "-" in cell[1:]]
        return 2 * sum(map(dates.is_date, cells)) > len(self.sample(at)[:100])

    def measured(self, at: int) -> Numbers:
        """With no value taken for a code."""
        return read_numbers(self.table, at, self._column(at))

    @once
    def numbers(self, at: int) -> Numbers:
        read = scales.read_titres if scales.are_titres(self.sample(at)) else read_numbers
        column = with_codes(read(self.table, at, self._column(at)), self.table.options.codes, {})
        return with_codes(column, undeclared_codes(column.values), {})

    def check_units(self, column: Numbers, rows: Mask) -> None:
        """Where words are not asked about, a number in another unit must not pass for a gap in these `rows`."""
        declared, words = set(map(label_key, self.table.options.codes)), column.words
        met = (words.labels[code] for code in np.unique(words.codes[rows[column.word_rows]]))
        texts = [word.text for word in met if word.key not in declared]
        if cause := units.why_unread(column.name, texts):
            raise InputError(f"{cause} {units.ADVICE}")
        if text := units.nearly_a_number(texts):
            raise InputError(
                f"{quoted(text)} in column {quoted(column.name)} is not a plain number. "
                "Write only the number in the file, or empty that cell."
            )

    def _distinct(self, at: int, column: pa.ChunkedArray) -> Distinct:
        values, codes = encode(column.combine_chunks())
        if len(values) > _MOST_DISTINCT:
            raise InputError(f"There are too many different values in {self.place(at)}. Choose another column.")
        named, labels = self.table.value_labels.get(at, {}), []
        for stored, rows in zip(map(as_text, values), np.bincount(codes).tolist(), strict=True):
            check_readable(shown := named.get(stored) or stored, self.place(at))
            key = label_key(shown)
            labels.append(Label(key, key if shown is stored else label_key(stored)))
            labels[-1].spellings[tidy(shown)] = rows
        return Distinct(codes, labels)

    @once
    def distinct(self, at: int) -> Distinct:
        return self._distinct(at, self._column(at))

    @once
    def dated(self, at: int, chosen: DateOrder | None) -> Dated:
        column = self._column(at)
        if pa.types.is_temporal(column.type):
            column = column.cast(pa.string())
        if is_text(column) and any(":" in cell for cell in self.sample(at)):
            column = pc.replace_substring_regex(column, dates.TIME, "")
        codes, days, orders = [], list[dates.Days | None](), set[DateOrder | None]()
        for place, start, stop in self._files(at):
            found = self._distinct(at, column.slice(start, stop - start))
            orders.add(order := dates.date_order(found.texts, place, chosen))
            codes.append(found.codes + len(days))
            days += dates.read_dates(found.texts, place, order)
        orders.discard(None)
        return Dated(np.concatenate(codes), days, orders.pop() if len(orders) == 1 else chosen)

    def ranks(self, at: int, chosen: DateOrder | None) -> Floats | None:
        """To sort dates or numbers by, with NaN for a gap. None for any other column."""
        if not self.are_dates(at):
            return self.numbers(at).values if self.are_numbers(at) else None
        dated = self.dated(at, chosen)
        ordinals: Floats = np.array([days.first.toordinal() if days else np.nan for days in dated.days], float)
        has_times = any(":" in cell for cell in self.sample(at))
        return ordinals.take(dated.codes) + (_shares_of_day(self._column(at)) if has_times else 0)

    def _files(self, at: int) -> list[tuple[str, int, int]]:
        """Each file that gave this column rows, with their range. One may write the day first, and another not."""
        origins = self.table.origins
        if origins is None or at >= self.table.linked_from:
            return [(self.place(at), 0, len(self.fates))]
        starts = origins.files.searchsorted(np.arange(len(origins.names) + 1, dtype=np.int8)).tolist()
        return [
            (f"{self.place(at)} of {quoted(name)}", start, stop)
            for name, (start, stop) in zip(origins.names, pairwise(starts), strict=True)
            if stop > start
        ]
