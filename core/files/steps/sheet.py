"""Every column of the files, to be read beside the cases."""

from enum import Enum, auto
from typing import Any

import numpy as np
import pyarrow as pa
from msgspec import Struct

from core.errors import Progress
from core.files.cells import is_missing, parse_number
from core.files.cleaning.labels import Label
from core.files.formats.table import Table
from core.files.steps.store import Store
from core.files.steps.values import Values

_MOST_CELLS = 100_000_000
_MOST_CODES = 10  # A column of so few whole numbers holds labels.


class Holds(Enum):
    LABELS = auto()
    NUMBERS = auto()
    DATES = auto()


class Sheet(Struct, frozen=True, eq=False):
    """`columns` are those in memory, by place: all of them, unless the files are vast."""

    store: Store
    values: Values
    columns: dict[int, pa.ChunkedArray]

    @classmethod
    def of(cls, store: Store, used: list[str], not_data: Any, progress: Progress) -> Sheet:
        table, room = store.table, _MOST_CELLS // len(not_data)
        places = list(dict.fromkeys(map(table.find, used)))
        places = sorted(
            [*places, *[at for at in range(len(table.names)) if at not in places][: max(room - len(places), 0)]]
        )
        columns = dict(zip(places, store.hold(places, progress), strict=True))
        return cls(store, Values(table, not_data.view(np.uint8)), columns)

    @property
    def table(self) -> Table:
        return self.values.table

    def holds(self, name: str) -> Holds:
        """Judged by the first rows."""
        at = self.table.find(name)
        if self.values.are_dates(at):
            return Holds.DATES
        cells = set(self.values.sample(at))
        are_codes = len(cells) <= _MOST_CODES and all((parse_number(cell) or 0.0).is_integer() for cell in cells)
        return Holds.NUMBERS if cells and self.values.are_numbers(at) and not are_codes else Holds.LABELS

    def labels(self, name: str) -> list[Label]:
        """Takes a pass over the rows."""
        found = self.values.distinct(self.table.find(name)).labels
        by_key = {label.key: label for label in sorted(found, key=lambda label: label.rows)}
        return [label for key, label in by_key.items() if key == "na" or not is_missing(key)]
