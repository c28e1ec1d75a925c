"""A column of labels as small codes. Cleaning runs on the distinct labels, never on the rows."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct, field
from numpy.typing import NDArray

from core.errors import InputError
from core.files.cells import UNCALCULATED, UNREAD, as_text, label_key, tidy
from core.files.formats.table import BATCH_ROWS, as_numpy, is_text, python_values, text_bytes, unknown_letters
from core.quoting import quoted
from core.stats.threads import ahead

MOST_LABELS = 1000
_FEW_LABELS = 8  # Up to here, a pass for each is quicker than `bincount`.


class Label(Struct):
    key: str
    code: str  # The key of the stored value, which differs where SPSS or Stata gives it a value label.
    spellings: Counter[str] = field(default_factory=Counter)

    @property
    def rows(self) -> int:
        return self.spellings.total()

    @property
    def text(self) -> str:
        return self.spellings.most_common(1)[0][0] if self.spellings else self.key

    def is_called(self, name: str | None) -> bool:
        return name is not None and label_key(name) in (self.key, self.code)


class Labels(Struct, frozen=True, eq=False):
    name: str
    codes: NDArray[np.int16]
    labels: list[Label]

    @property
    def present(self) -> list[Label]:
        """The labels that occur in rows of data, commonest first."""
        return sorted((label for label in self.labels if label.rows), key=lambda label: -label.rows)

    def first_index(self, label: Label) -> int:
        return int(np.argmax(self.codes == self.labels.index(label)))

    def translate(self, meaning: Mapping[str, int], otherwise: int) -> NDArray[np.int8]:
        meanings = np.array([meaning.get(label.key, otherwise) for label in self.labels], np.int8)
        blocks = np.array_split(self.codes, len(self.codes) // BATCH_ROWS + 1)  # Each stays in the processor's cache.
        return np.concatenate([meanings.take(block, mode="clip") for block in blocks])


def encode(chunk: pa.Array) -> tuple[list[Any], Any]:
    """The distinct values of a chunk, and each row's index among them."""
    if chunk.type in (pa.float32(), pa.null()):
        chunk = chunk.cast(pa.string())
    if is_text(chunk) and not chunk.null_count and (as_numpy(pc.binary_length(chunk)) == 1).all():
        # Such as 0 and 1, or Y and N. As numbers they are told apart four times as fast.
        letters, indices = encode(
            pa.Array.from_buffers(pa.uint8(), len(chunk), [None, pa.py_buffer(text_bytes(chunk))])
        )
        return list(map(chr, letters)), indices
    encoded = pc.dictionary_encode(chunk, null_encoding="encode")
    return python_values(encoded.dictionary), as_numpy(encoded.indices)


def check_readable(text: str, place: str) -> None:
    """Refuses what a reader put in place of a value."""
    if UNREAD in text:
        raise unknown_letters(place)
    if text == UNCALCULATED:
        raise InputError(
            f"There are formulas in {place} that were never calculated, so they have no values. Open the file in "
            "Excel or LibreOffice, recalculate it, and save it."
        )


class TooManyLabels(InputError):
    """The column is not a set of labels at all."""


def too_many_labels(name: str, most: int) -> InputError:
    return TooManyLabels(
        f"Column {quoted(name)} has more than {most} different values, so it looks like an ID or a score, "
        "not a set of labels. Choose another column, or use this one as a score."
    )


def read_labels(name: str, column: pa.ChunkedArray, value_labels: Mapping[str, str]) -> Labels:
    """Null cells, which stand in for rows that are not data, are counted under the empty label."""
    labels: dict[str, Label] = {}
    positions: dict[str, int] = {}

    def counted(chunk: pa.Array) -> tuple[list[Any], Any, list[int]]:
        values, indices = encode(chunk)
        if len(values) > MOST_LABELS:
            raise too_many_labels(name, 50)
        if len(values) <= _FEW_LABELS:
            return values, indices, [int(np.count_nonzero(indices == at)) for at in range(len(values))]
        return values, indices, np.bincount(indices).tolist()

    codes, start = np.empty(len(column), np.int16), 0
    for values, indices, times in ahead(counted, column.chunks):
        lookup = []
        for value, rows in zip(values, times, strict=True):
            stored = as_text(value)
            check_readable(shown := value_labels.get(stored) or stored, f"column {quoted(name)}")
            text = tidy(shown)
            key = label_key(text)
            labels.setdefault(key, Label(key, label_key(stored))).spellings[text] += rows
            lookup.append(positions.setdefault(key, len(positions)))
        if len(labels) > MOST_LABELS:
            raise too_many_labels(name, 50)
        np.array(lookup, np.int16).take(indices, out=codes[start : start + len(indices)], mode="clip")
        start += len(indices)
    return Labels(name, codes, list(labels.values()))
