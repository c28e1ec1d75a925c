"""A project's rows as Parquet. The file may have been edited, so a ValueError says what does not fit."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
from msgspec import Struct
from numpy.typing import NDArray

from core.dataset import (
    INDETERMINATE,
    MISSING,
    MOST_PERIODS,
    WOULD_BE_EXCLUDED,
    Account,
    Dataset,
    Fate,
    Limit,
    Origins,
    Result,
    Written,
)
from core.files.cases.design import LEAST_WEIGHT, with_design
from core.files.formats.table import MOST_ROWS, as_numpy
from core.project import MOST_COST, Project
from core.stats.counts import MOST_CASES
from core.stats.multiclass import MOST_CLASSES

_ALWAYS_ALLOWED = 128_000_000
_MOST_EXPANSION = 22  # Snappy shrinks nothing further than this.
_LAST_FIRST_ROW = 10_000  # A header is only looked for near the top.


class TooLarge(ValueError):
    """The rows would take far more memory than a file of this size can honestly hold."""


class ResultFacts(Struct, frozen=True):
    limits: tuple[Limit, ...] = ()
    has_words: bool = False
    is_percent: bool = False
    written: tuple[str, ...] = ()


class DataFacts(Struct, frozen=True):
    """The part of a Dataset that is not rows."""

    classes: tuple[str, ...]
    group_names: tuple[str, ...]
    results: tuple[ResultFacts, ...]
    account: Account
    actual_written: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    strata: tuple[str, ...] = ()
    periods: tuple[str, ...] = ()
    crossed: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def of(cls, dataset: Dataset) -> DataFacts:
        def texts(written: Written | None) -> tuple[str, ...]:
            return written.texts if written else ()

        results = (ResultFacts(r.limits, r.has_words, r.is_percent, texts(r.written)) for r in dataset.results)
        files = dataset.origins.names if dataset.origins else ()
        return cls(
            dataset.classes,
            dataset.group_names,
            tuple(results),
            dataset.account,
            texts(dataset.actual_written),
            files,
            texts(dataset.strata),
            periods=texts(dataset.periods),
            crossed=tuple(map(texts, dataset.crossed)),
        )


def allowance(file_size: int) -> int:
    """The most bytes that a project of this size may unpack to."""
    return max(_ALWAYS_ALLOWED, _MOST_EXPANSION * file_size)


def _require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(what)


def _unpacked_size(file: pyarrow.parquet.ParquetFile) -> int:
    """From the footer alone, before any row is read."""
    groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
    rows, size = sum(group.num_rows for group in groups), 0
    _require(0 < rows <= MOST_ROWS, "the number of rows")
    for at, field in enumerate(file.schema_arrow):
        chunks = [group.column(at) for group in groups]
        _require(not any("DELTA_BYTE_ARRAY" in chunk.encodings for chunk in chunks), "text of unknown size")
        _require(field.name == "id" or pa.types.is_primitive(field.type), field.name)
        _require(not pa.types.is_nested(field.type) and not pa.types.is_fixed_size_binary(field.type), field.name)
        width = 4 if field.name == "id" else max(field.type.bit_width // 8, 1)
        size += max(rows * width, sum(chunk.total_uncompressed_size for chunk in chunks))
    return size


def to_parquet(dataset: Dataset) -> pa.Buffer:
    columns: dict[str, Any] = {
        "actual": dataset.actual,
        "fate": dataset.fates,
        "count": dataset.weights,
        "group": dataset.groups,
        "id": dataset.identifiers,
        "written_actual": dataset.actual_written and dataset.actual_written.codes,
        "reason": dataset.reasons,
        "no_value": dataset.has_no_value,
        "case": dataset.case_codes,
        "weight": dataset.sampling_weights,
        "amount": dataset.amounts,
        "stratum": dataset.strata and dataset.strata.codes,
        "period": dataset.periods and dataset.periods.codes,
        **{f"group_{at}": each.codes for at, each in enumerate(dataset.crossed)},
        **{f"rater_{at}": rater for at, rater in enumerate(dataset.ratings)},
    }
    if origins := dataset.origins:
        columns |= {"file": origins.files, "row": origins.rows, "partner": origins.partners}
    for at, result in enumerate(dataset.results):
        columns |= {f"result_{at}": result.values, f"indeterminate_{at}": result.indeterminate}
        columns[f"written_{at}"] = result.written and result.written.codes
        columns[f"certainty_{at}"] = result.certainty
    rows = pa.table({name: column for name, column in columns.items() if column is not None})

    def packed(**options: Any) -> pa.Buffer:
        pyarrow.parquet.write_table(rows, stream := pa.BufferOutputStream(), **options)
        return stream.getvalue()

    codes = [field.name for field in rows.schema if pa.types.is_integer(field.type) and field.type != pa.int32()]
    small = packed(use_dictionary=codes, compression="snappy")
    if _unpacked_size(pyarrow.parquet.ParquetFile(pa.BufferReader(small))) <= allowance(small.size):
        return small
    # Tens of millions of sorted rows pack so well that the file would be refused.
    return packed(use_dictionary=False, compression="none")


def _read(content: bytes, most: int) -> pa.Table:
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
    if (size := _unpacked_size(file)) > most:
        raise TooLarge
    if "id" not in (names := file.schema_arrow.names):
        return file.read()
    at = names.index("id")
    if not any(file.metadata.row_group(group).column(at).has_dictionary_page for group in range(file.num_row_groups)):
        return file.read()
    # Another program saved these. One long text, stored once, may stand in every row.
    rows = pyarrow.parquet.ParquetFile(pa.BufferReader(content), read_dictionary=["id"]).read()
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in rows["id"].chunks)
    if size + sum(pc.sum(each).as_py() or 0 for each in lengths) > most:
        raise TooLarge
    return rows


def _check_facts(facts: DataFacts, project: Project) -> None:
    classes, account = len(facts.classes), facts.account
    _require(2 <= classes <= MOST_CLASSES and (classes == 2 or len(set(facts.classes)) == classes), "classes")
    _require(
        classes == 2 or not any(model.scored or model.combines for model in project.models), "a score with many classes"
    )
    _require(0 <= project.focus_class < (classes if classes > 2 else 1), "the class in focus")
    _require(sorted(project.class_order) in ([], [*range(classes)]), "the order of the classes")
    for names in (facts.group_names, facts.periods, *facts.crossed):
        _require(len(set(names)) == len(names) <= MOST_PERIODS, "groups or periods")
    _require(0 <= account.header_row <= account.first_row <= _LAST_FIRST_ROW, "the first row")
    _require(account.rows_per_column is None or 0 < account.rows_per_column <= MOST_ROWS, "rows in a column")
    assert project.source
    _require(not facts.crossed or len(facts.crossed) == len(project.source.group_columns) == 2, "crossed groups")
    _require(all(model.by_value in ("", project.source.amount) for model in project.models), "ranking by no amount")
    _require(all({skip.first, skip.second} <= set(range(len(project.tests))) for skip in account.skips), "second tests")
    _require(len(account.untested) == len(project.source.keep), "conditions")
    _require(len(facts.files) in (0, 1 + len(project.source.other_files)), "files")
    _require(all(0 <= use.rows <= MOST_ROWS for use in account.labels), "rows with a label")
    _require(all(np.isfinite(limit.value) for result in facts.results for limit in result.limits), "limits")


def _check_rows(dataset: Dataset) -> None:
    used = dataset.fates == Fate.USED.value
    _require(dataset.used.any() and dataset.actual.min(where=used, initial=0) >= 0, "a used row with no class")
    _require(dataset.weights is None or dataset.weights.sum(dtype=float) <= 4 * MOST_CASES, "the counts")
    if dataset.sampling_weights is not None:
        _require(dataset.sampling_weights.min(where=dataset.used, initial=1) >= LEAST_WEIGHT, "the weights")
    for result in dataset.results:
        if result.certainty is not None:
            is_given = np.isfinite(result.certainty)
            _require(is_given.any(where=used) and not np.isinf(result.certainty).any(), "the confidences")
        if result.values.dtype == np.int8:
            _require(result.values.min(where=used, initial=0) >= 0, "a used row with no result")
        else:
            is_lacking = np.isnan(result.values) if result.has_words else ~np.isfinite(result.values)
            _require(not is_lacking.any(where=used), "a used row with no score")


def from_parquet(content: bytes, most: int, facts: DataFacts, project: Project) -> Dataset:
    _check_facts(facts, project)
    rows, classes = _read(content, most), len(facts.classes)

    def column(name: str, kind: type, lowest: int | None = None, limit: int = 0) -> NDArray[Any]:
        chunks = rows[name].cast(pa.from_numpy_dtype(kind)).chunks  # Arrow refuses a value that does not fit.
        values: NDArray[Any] = np.concatenate([as_numpy(chunk) for chunk in chunks]).astype(kind, copy=False)
        _require(lowest is None or lowest <= values.min() <= values.max() < limit, name)
        return values

    def optional(name: str, kind: type, lowest: int | None = None, limit: int = 0) -> NDArray[Any] | None:
        return column(name, kind, lowest, limit) if name in rows.column_names else None

    def written(name: str, texts: tuple[str, ...]) -> Written | None:
        return Written(column(name, np.int16, -1, len(texts)), texts) if texts else None

    results = tuple(
        Result(
            column(f"result_{at}", np.float64)
            if model.scored
            else column(f"result_{at}", np.int8, INDETERMINATE, classes),
            optional(f"indeterminate_{at}", np.bool_),
            result.limits,
            result.has_words,
            result.is_percent,
            written(f"written_{at}", result.written),
            column(f"certainty_{at}", np.float64) if model.certainty else None,
        )
        for at, (model, result) in enumerate(zip(project.tests, facts.results, strict=True))
    )
    for at, model in enumerate(project.tests):
        _require(model.scored == pa.types.is_floating(rows[f"result_{at}"].type), "labels taken for scores")
    identifiers = rows["id"].cast(pa.string()) if "id" in rows.column_names else None
    if identifiers is not None:
        identifiers.validate(full=True)
    source, origins = project.source, None
    assert source
    if source.other_files:
        files, partners = (
            column("file", np.int8, 0, len(facts.files)),
            column("partner", np.int32) if source.link else None,
        )
        origins = Origins(facts.files, files, column("row", np.int32), partners)
    raters = range(1 + len(source.raters) if source.raters else 0)
    dataset = Dataset(
        facts.classes,
        column("actual", np.int8, INDETERMINATE, classes),
        results,
        column("fate", np.uint8, 0, len(Fate)),
        facts.account,
        optional("count", np.int64, 0, MOST_CASES + 1),
        optional("group", np.int8, MISSING, len(facts.group_names)),
        facts.group_names,
        identifiers,
        actual_written=written("written_actual", facts.actual_written),
        case_codes=optional("case", np.int32, 0, rows.num_rows),
        sampling_weights=column("weight", np.float64, 0, MOST_CASES + 1) if source.weight else None,
        strata=Written(column("stratum", np.int16, 0, len(facts.strata)), facts.strata) if source.sampled_by else None,
        periods=written("period", facts.periods),
        crossed=tuple(
            Written(column(f"group_{at}", np.int16, MISSING, len(names)), names)
            for at, names in enumerate(facts.crossed)
        ),
        amounts=column("amount", np.float64, 0, int(MOST_COST) + 1) if source.amount else None,
        origins=origins,
        reasons=column("reason", np.int8, WOULD_BE_EXCLUDED, len(source.keep)) if source.keep else None,
        has_no_value=optional("no_value", np.bool_),
        ratings=tuple(column(f"rater_{at}", np.int8, INDETERMINATE, classes) for at in raters),
    )
    _require(dataset.groups is not None or not facts.group_names, "groups with no rows")
    _check_rows(dataset)
    return dataset if source.repeats else with_design(dataset, source, project.tests)  # It may not have been asked.
