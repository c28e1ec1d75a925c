"""Several files as one table: more rows under it, and linked columns beside it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from core.dataset import Fate, Origins
from core.errors import InputError, Progress
from core.files.cells import as_text
from core.files.cleaning.labels import encode
from core.files.cleaning.structure import leading_columns, read_cases
from core.files.formats.table import (
    BATCH_ROWS,
    Table,
    check_size,
    index_array,
    preview_length,
    scalar,
    text_array,
    text_rows,
)
from core.files.steps.ids import Codes, matched
from core.files.steps.store import Store, taken
from core.quoting import listed, quoted
from core.source import Link
from core.stats.threads import in_parallel

FILE_COLUMN = "Source file"


class Part(Struct, frozen=True, eq=False):
    """One file, or several already stacked, with the rows that are not data found."""

    name: str
    store: Store
    table: Table
    fates: NDArray[np.uint8]

    @classmethod
    def of(cls, name: str, store: Store, used: Sequence[str], labelled: Sequence[str], progress: Progress) -> Part:
        """Of the names, only those that this file has count."""
        table = store.table

        def places(names: Sequence[str]) -> list[int]:
            return list(dict.fromkeys(table.find(name) for name in names if table.matches(name)))

        chosen = places(used) or [0]
        try:
            store.hold([*chosen, *leading_columns(table)], progress)
            return cls(name, store, table, read_cases(table, chosen, places(labelled), progress)[1])
        except InputError as error:
            raise InputError(f"{quoted(name)} could not be read. {error}", error.remedy) from error

    @property
    def origins(self) -> Origins:
        rows = np.arange(len(self.fates), dtype=np.int32) + self.table.first_row
        return self.table.origins or Origins((self.name,), np.zeros(len(rows), np.int8), rows)

    def find(self, name: str) -> int:
        if not self.table.matches(name):
            names = listed(self.table.names, 20)
            raise InputError(f"{quoted(self.name)} has no column called {quoted(name)}. Its columns are {names}.")
        return self.table.find(name)


def _assembled(
    first: Table, names: Sequence[str], read: Callable[[Sequence[int], Progress], list[Any]], **details: Any
) -> Table:
    def batches(columns: Sequence[int], progress: Progress) -> Iterator[list[pa.Array]]:
        rows = pa.Table.from_arrays(read(columns, progress), list(map(str, range(len(columns)))))
        return (batch.columns for batch in rows.to_batches(BATCH_ROWS))

    check_size(len(details["fates"]), len(names))
    options = replace(first.options, separator=None)  # It says nothing of the other files' decimal marks.
    return replace(first, headers=tuple(names), batches=batches, options=options, head=[], hidden=(), **details)


def _as_shown(part: Part, at: int, progress: Progress) -> list[pa.Array]:
    """As text, since files may store one column in different types, or with different codes behind its labels."""
    (column,), named = part.store.hold([at], progress), part.table.value_labels.get(at)
    if not named and not pa.types.is_floating(column.type):
        return list(column.cast(pa.string()).chunks)

    def shown(chunk: pa.Array) -> pa.Array:
        values, indices = encode(chunk)
        return text_array([(named or {}).get(text, text) for text in map(as_text, values)]).take(index_array(indices))

    return list(map(shown, column.chunks))


def stacked(parts: Sequence[Part], needed: Sequence[str]) -> Table:
    """Columns are matched by name, and one more says which file each row is from."""
    first = parts[0].table
    for part in parts[1:]:
        for name in filter(first.matches, needed):
            part.find(first.names[first.find(name)])
    names, files = list(first.names), [part.name for part in parts]
    files = [name if files.count(name) == 1 else f"{name} ({at})" for at, name in enumerate(files, 1)]
    places = [[next(iter(part.table.matches(name)), None) for name in names] for part in parts]

    def read(columns: Sequence[int], progress: Progress) -> list[Any]:
        chunks: dict[int, list[pa.Array]] = {at: [] for at in columns}
        for part, file, its in zip(parts, files, places, strict=True):
            part.store.hold([there for at in chunks if at < len(names) and (there := its[at]) is not None], progress)
            for at, found in chunks.items():
                if at < len(names) and (there := its[at]) is not None:
                    found += _as_shown(part, there, progress)
                else:
                    found.append(pa.repeat(scalar(file if at == len(names) else ""), len(part.fates)))
        return [pa.chunked_array(chunks[at], pa.string()) for at in columns]

    preview = []
    for part, file, its in zip(parts, files, places, strict=True):
        named = part.table.value_labels
        for row in part.table.preview[: max(preview_length(len(names)) // len(parts), 30)]:
            preview.append([*("" if at is None else named.get(at, {}).get(row[at], row[at]) for at in its), file])
    sizes = [len(part.fates) for part in parts]
    origins = Origins(
        tuple(files),
        np.repeat(np.arange(len(parts), dtype=np.int8), sizes),
        np.concatenate([part.origins.rows for part in parts]),
    )
    fates = np.concatenate([part.fates for part in parts])
    titles = [*names, f"{FILE_COLUMN} (added)" if first.matches(FILE_COLUMN) else FILE_COLUMN]
    return _assembled(first, titles, read, preview=preview, fates=fates, origins=origins, value_labels={})


def _pairs(ours: Codes, theirs: Codes) -> tuple[Any, Any]:
    """Each of our rows in order, with each partner or else −1."""
    size = max(ours.max(), theirs.max()) + 1
    has_id = np.flatnonzero(theirs >= 0).astype(np.int32)  # pandas would match missing keys to each other.
    partners = np.full(size + 1, -1, np.int32)
    partners[theirs[has_id]] = has_id
    if np.count_nonzero(partners >= 0) == len(has_id):  # No ID repeats there, so a lookup spares the wait for pandas.
        return np.arange(len(ours), dtype=np.int32), partners[ours]
    here, there = (np.bincount(codes[codes >= 0], minlength=size) for codes in (ours, theirs))
    check_size(int(here @ there))
    import pandas as pd

    left = pd.DataFrame({"id": ours, "ours": np.arange(len(ours))}, copy=False)
    right = pd.DataFrame({"id": theirs[has_id], "theirs": has_id}, copy=False)
    pairs = left.merge(right, how="left", on="id")
    return pairs["ours"].to_numpy(), pairs["theirs"].fillna(-1).to_numpy(np.int64)


def linked(first: Part, second: Part, link: Link) -> Table:
    """The first file's rows with their partners, and then those of the second that have none."""
    sides, keys = (first, second), (first.find(link.key), second.find(link.its_key))
    ids = [part.store.hold([key])[0] for part, key in zip(sides, keys, strict=True)]
    found = matched(ids)
    codes = [np.where(part.fates == 0, each, -1) for part, each in zip(sides, found.codes, strict=True)]
    ours, theirs = _pairs(*codes)
    if theirs.max() < 0:
        raise InputError(
            f"No ID in {quoted(first.table.names[keys[0]])} of {quoted(first.name)} occurs in "
            f"{quoted(second.table.names[keys[1]])} of {quoted(second.name)}. Choose other columns to link by."
        )
    is_spare = second.fates != Fate.BLANK.value
    is_spare[theirs[theirs >= 0]] = False
    spare = np.flatnonzero(is_spare).astype(np.int32)
    fates = np.concatenate((first.fates[ours], second.fates[spare]))
    here, partners = first.origins, np.where(theirs < 0, 0, theirs + second.table.first_row)
    origins = Origins(
        (*here.names, second.name),
        np.concatenate((here.files[ours], np.full(len(spare), len(here.names), np.int8))),
        np.concatenate((here.rows[ours], spare + second.table.first_row), dtype=np.int32),
        np.concatenate((partners, np.zeros_like(spare)), dtype=np.int32),
        found.ignored_zeros,
    )
    width, their_rows = len(first.table.names), np.concatenate((theirs, spare))

    def read(columns: Sequence[int], progress: Progress) -> list[Any]:
        first.store.hold([at for at in columns if at < width], progress)
        second.store.hold([at - width for at in columns if at >= width], progress)

        def column(at: int) -> pa.ChunkedArray:
            if at >= width:
                return _rearranged(second.store.hold([at - width])[0], their_rows)
            (whole,) = first.store.hold([at])
            above = whole if len(ours) == len(whole) else _rearranged(whole, ours)
            if at == keys[0]:  # So that a row with no partner here still shows its ID.
                return pa.chunked_array([*_text(above), *_text(taken(ids[1], spare))], pa.string())
            return pa.chunked_array([*above.chunks, pa.nulls(len(spare), whole.type)])

        return list(map(column, columns))

    def titled(name: str) -> str:
        return f"{name} ({second.name})" if first.table.matches(name) else name

    names = [*first.table.names, *map(titled, second.table.names)]
    value_labels = {**first.table.value_labels, **{at + width: each for at, each in second.table.value_labels.items()}}
    shown = np.flatnonzero(theirs >= 0)[: preview_length(len(names))]
    preview = _preview(first, second, ours[shown], theirs[shown])
    details = {"value_labels": value_labels, "origins": origins, "linked_from": width}
    return _assembled(first.table, names, read, preview=preview, fates=fates, **details)


def _rearranged(column: pa.ChunkedArray, rows: Any) -> pa.ChunkedArray:
    whole, pieces = column.combine_chunks(), np.split(rows, range(BATCH_ROWS, len(rows), BATCH_ROWS))
    return pa.chunked_array(in_parallel(lambda piece: whole.take(index_array(piece)), pieces))


def _text(column: pa.ChunkedArray) -> list[pa.Array]:
    return list(pc.cast(column, pa.string()).chunks)


def _preview(first: Part, second: Part, ours: Any, theirs: Any) -> list[list[str]]:
    """The first rows that have partners, which may lie anywhere in their files."""

    def cells(part: Part, rows: Any) -> list[list[str]]:
        if part.table.origins is None and rows.max() < len(part.table.preview):
            return [part.table.preview[row] for row in rows]
        columns = part.store.hold(range(len(part.table.names)))
        return text_rows(pa.Table.from_arrays([taken(column, rows) for column in columns], list(part.table.names)))

    return [one + other for one, other in zip(cells(first, ours), cells(second, theirs), strict=True)]
