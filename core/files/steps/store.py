"""A table whose columns stay in memory once they have been wanted."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from core.errors import Progress, ignore_progress
from core.files.formats.table import Table, batches_of, index_array


def taken(column: pa.ChunkedArray, rows: Any) -> pa.ChunkedArray:
    """Arrow's own `take` would first copy the whole column into one piece."""
    if column.num_chunks == 1 or not len(rows):
        return pa.chunked_array([column.chunk(0).take(index_array(rows))])
    order, starts = np.argsort(rows, kind="stable"), np.cumsum([0, *map(len, column.chunks)])
    pieces = np.split(rows[order], np.searchsorted(rows[order], starts[1:-1]))
    found = [column.chunk(at).take(index_array(piece - starts[at])) for at, piece in enumerate(pieces) if len(piece)]
    return pa.chunked_array(found).take(index_array(np.argsort(order, kind="stable")))


class Store:
    """Reading `table` costs nothing where every column asked for is held."""

    def __init__(self, table: Table) -> None:
        self._file = table
        self._held: dict[int, pa.ChunkedArray] = {}

    @property
    def table(self) -> Table:
        held, file = self._held, self._file

        def batches(columns: Sequence[int], progress: Progress) -> Iterator[list[pa.Array]]:
            if not all(at in held for at in columns):
                return file.batches(columns, progress)
            return batches_of(pa.table({str(at): held[at] for at in columns}))(
                [list(dict.fromkeys(columns)).index(at) for at in columns], progress
            )

        return replace(file, batches=batches)

    def hold(self, columns: Sequence[int], progress: Progress = ignore_progress) -> list[pa.ChunkedArray]:
        if lacking := [at for at in dict.fromkeys(columns) if at not in self._held]:
            self._held.update(zip(lacking, self._file.read(lacking, progress), strict=True))
        return [self._held[at] for at in columns]
