"""Read the chosen columns of a table, cleaned but with no meaning given to their labels yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.errors import InputError, Progress, ignore_progress
from core.files.labels import Labels, read_labels
from core.files.numbers import Numbers, read_numbers
from core.files.structure import find_structure
from core.files.table import Table, preview_length
from core.project import Model, Source
from core.quoting import quoted


@dataclass(frozen=True, eq=False)
class Columns:
    table: Table
    fates: NDArray[np.uint8]
    actual: Labels
    results: tuple[Labels | Numbers, ...]
    count: Numbers | None
    group: Labels | None
    identifiers: Any

    @property
    def labelled(self) -> list[Labels]:
        """Every set of labels that needs roles: the actual classes, predicted classes, and words among scores."""
        return [self.actual, *(result if isinstance(result, Labels) else result.words for result in self.results)]

    def first_row(self, labels: Labels, index: int) -> int:
        """The source row of the `index`th entry of one of the `labelled` sets."""
        among = next((r for r in (*self.results, self.count) if isinstance(r, Numbers) and r.words is labels), None)
        return self.table.row_number(int(among.word_rows[index]) if among else index)


def _blanked(column: pa.ChunkedArray, not_data: Any) -> pa.ChunkedArray:
    """Without the cells of totals and notes, so that they can sway nothing."""
    chunks, start = [], 0
    for chunk in column.chunks:
        here = not_data[start : start + len(chunk)]
        chunks.append(pc.if_else(here, None, chunk) if here.any() else chunk)
        start += len(chunk)
    return pa.chunked_array(chunks)


def read_columns(
    table: Table, source: Source, models: Sequence[Model], progress: Progress = ignore_progress
) -> Columns:
    actual, results = table.find(source.actual), [table.find(model.column) for model in models]
    count, group, identifier = (name and table.find(name) for name in (source.count, source.group, source.identifier))
    if actual in results:
        raise InputError(f"Column {quoted(table.names[actual])} cannot be both the actual class and the result.")
    chosen = [actual, *results, *(at for at in (count, group, identifier) if isinstance(at, int))]
    # Totals and notes are known by the first filled cell of their row.
    filled = [at for at in range(len(table.names)) if any(row[at] for row in table.preview[:20])]
    is_small = len(table.preview) < preview_length(len(table.names))
    wanted = list(dict.fromkeys([*chosen, *(filled[:100] if is_small else filled[:1])]))
    read = dict(zip(wanted, table.read(wanted, lambda share: progress(share and share * 0.7)), strict=True))
    label_columns = [actual, *(at for at, model in zip(results, models, strict=True) if not model.scored)]
    fates = find_structure(table, read, label_columns, lambda _: progress(0.75))
    not_data = fates != 0
    if not_data.all():
        raise InputError("The file has no data under its header. Check that it was saved completely.")
    read = {at: _blanked(read[at], not_data) for at in chosen}

    def labels(at: int) -> Labels:
        progress(0.8)
        return _discounted(read_labels(table.names[at], read[at], table.value_labels.get(at, {})), not_data)

    def numbers(at: int, whole: bool = False) -> Numbers:
        progress(0.9)
        column = read_numbers(table, at, read[at], whole)
        _discounted(column.words, not_data)
        return column

    columns = Columns(
        table,
        fates,
        labels(actual),
        tuple(numbers(at) if model.scored else labels(at) for at, model in zip(results, models, strict=True)),
        numbers(count, whole=True) if isinstance(count, int) else None,
        labels(group) if isinstance(group, int) else None,
        read[identifier].cast(pa.string()) if isinstance(identifier, int) else None,
    )
    read.clear()
    pa.default_memory_pool().release_unused()
    return columns


def _discounted(labels: Labels, not_data: Any) -> Labels:
    """Rows that are not data were blanked, and are not missing values."""
    for label in labels.labels:
        if not label.key:
            label.spellings[""] -= int(np.count_nonzero(not_data))
    return labels
