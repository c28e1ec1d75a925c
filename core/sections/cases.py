"""The rows themselves, a page at a time, for the Data tab and for export."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from msgspec import Struct

from core.dataset import LEFT_OUT, NOT_DATA, Fate
from core.evaluation import Rows, Scored
from core.quoting import printable, quoted, shortened
from core.sections.account import exclusion, fate_name, grounds
from core.stats.counts import OUTCOMES, Outcome
from core.stats.memo import once
from core.stats.threads import cached
from core.wording import numbers
from core.wording.selections import Listed, Selection
from core.wording.text import capitalised
from core.wording.vocabulary import Vocabulary

if TYPE_CHECKING:
    from core.files.steps.sheet import Sheet
    from core.sections.case_columns import Column

_SEARCHED = 500_000  # Rows at a time.
# A row's code is its place among the four outcomes, then the fates, then two for each condition that excludes.
_FIRST_FATE = len(OUTCOMES)
_FIRST_REASON = _FIRST_FATE + len(Fate)
_RIGHT, _WRONG = 0, 1  # In place of the four, among many classes.
_JUDGED = (Listed.TP, Listed.FN, Listed.FP, Listed.TN, Listed.RIGHT, Listed.WRONG, Listed.CELL)


class Order(NamedTuple):
    column: str
    descending: bool = False


@once
def _codes(evaluation: Rows, over_all_classes: bool) -> Any:
    analysis, dataset = evaluation.analysis, evaluation.dataset
    if over_all_classes:
        cell = (analysis.result(evaluation.lens.model).values != dataset.actual).view(np.uint8)
    else:
        positive, flagged = analysis.truth(evaluation.lens)[0], analysis.flagged(evaluation.lens, evaluation.threshold)
        cell = (~positive).view(np.uint8) + 2 * (~flagged).view(np.uint8)
    codes = np.where(dataset.used, cell, dataset.fates + _FIRST_FATE)
    if dataset.reasons is not None:
        is_empty = 0 if dataset.has_no_value is None else dataset.has_no_value
        np.copyto(codes, 2 * dataset.reasons.view(np.uint8) + _FIRST_REASON + is_empty, where=dataset.reasons >= 0)
    return codes


def title(evaluation: Rows, selection: Selection) -> str:
    words, dataset, (kind, places) = Vocabulary(evaluation.project), evaluation.dataset, selection
    match kind:
        case Listed.FATE:
            several = "Skipped" if places[0] in NOT_DATA else "With a missing value"
            return several if places[1:] else fate_name(evaluation, Fate(places[0]))
        case Listed.EXCLUDED:
            return exclusion(evaluation, places[0])
        case Listed.CELL:
            return "{} predicted as {}".format(*(quoted(dataset.classes[at], 20) for at in places))
        case Listed.GROUP:
            return quoted(dataset.group_names[places[0]], 30) if places[0] >= 0 else "No group"
        case Listed.WRONG:
            return words.title("mistakes")
        case Listed.RIGHT:
            return words.text("Right", "Agreed")
        case Listed.INDETERMINATE:
            return "Equivocal"
    outcome = next((outcome for outcome in OUTCOMES if outcome == str(kind)), None)
    return capitalised(words.outcome(outcome) if outcome else kind.replace("_", " "))


def applies(evaluation: Rows, selection: Selection) -> bool:
    """A step or a group that was listed may have gone since."""
    dataset = evaluation.dataset
    sizes = {Listed.EXCLUDED: evaluation.source.keep, Listed.CELL: dataset.classes, Listed.GROUP: dataset.group_names}
    if selection.kind is Listed.RIGHT:
        return dataset.is_multiclass
    return selection.kind not in sizes or max(selection.numbers) < len(sizes[selection.kind])


def _text(value: Any) -> str:
    if isinstance(value, float):
        return "" if value != value else numbers.exact(value)
    return "" if value is None else printable(str(value))


class Cases(Struct, frozen=True, eq=False, dict=True):
    """With a `sheet`, every column of the files is listed."""

    evaluation: Rows
    selection: Selection
    every_model: bool = True
    sheet: Sheet | None = None
    search: str = ""
    order: Order | None = None
    in_plain_words: bool = False  # "Missed" for "False negative".

    @property
    def _is_over_all_classes(self) -> bool:
        """Among many classes, a mistake need not involve the one in focus."""
        return self.evaluation.dataset.is_multiclass and self.selection.kind not in (*OUTCOMES, Listed.FLAGGED)

    @property
    def _codes(self) -> Any:
        return _codes(self.evaluation, self._is_over_all_classes)

    def outcome(self, line: int) -> Outcome | None:
        """None for a row that is not used."""
        code = int(self._codes[self.indices[line]])
        if code >= _FIRST_FATE:
            return None
        return ("fn" if code == _WRONG else "tp") if self._is_over_all_classes else OUTCOMES[code]

    @cached
    def mask(self) -> Any:
        dataset, (kind, places) = self.evaluation.dataset, self.selection
        every = range(_FIRST_REASON + 2 * len(self.evaluation.source.keep))
        if kind is Listed.CELL:
            predicted = self.evaluation.analysis.result(self.evaluation.lens.model).values
            return dataset.used & (dataset.actual == places[0]) & (predicted == places[1])
        if kind is Listed.GROUP:
            return dataset.used & (dataset.groups == places[0])
        if kind is Listed.EXCLUDED:
            return dataset.excluded_rows(places[0])
        rows = [code for code in every if code - _FIRST_FATE not in NOT_DATA]
        wanted = {
            Listed.ALL: rows,
            Listed.NOT_USED: rows[_FIRST_FATE:],
            Listed.FLAGGED: [0, 1],
            Listed.RIGHT: [_RIGHT],
            Listed.WRONG: [_WRONG] if self._is_over_all_classes else [1, 2],
            Listed.INDETERMINATE: [_FIRST_FATE + Fate.INDETERMINATE],
            Listed.LEFT_OUT: [_FIRST_FATE + fate for fate in LEFT_OUT],
            Listed.FATE: [_FIRST_FATE + fate for fate in places],
            **{Listed(outcome): [at] for at, outcome in enumerate(OUTCOMES)},
        }[kind]
        return self._codes == wanted[0] if len(wanted) == 1 else np.isin(every, wanted)[self._codes]

    @cached
    def columns(self) -> list[Column]:
        from core.sections import case_columns  # It loads Arrow, which typed counts never need.

        evaluation, words = self.evaluation, Vocabulary(self.evaluation.project)
        outcomes = [
            capitalised(words.outcome_word(each, 1)) if self.in_plain_words else words.terms[f"{each}_one"]
            for each in OUTCOMES
        ]
        if self._is_over_all_classes:
            outcomes[:2] = words.text("Right", "Agreed"), words.text("Wrong", "Differed")
        fates = {fate: fate_name(evaluation, fate) for fate in Fate}
        fates |= {Fate.USED: "Stands for no cases", Fate.EXCLUDED: exclusion(evaluation, -1)}
        reasons = (f"Excluded: {why}" for at in range(len(evaluation.source.keep)) for why in grounds(evaluation, at))
        cells = case_columns.named(self._codes, [*outcomes, *map(fates.__getitem__, Fate), *reasons])
        if self.sheet:
            others = list(case_columns.of_files(evaluation, self.sheet))
        else:
            others = list(case_columns.of_project(evaluation, self.every_model))
        is_one_of_several = self.every_model and len(evaluation.project.models) > 1
        is_unclear = is_one_of_several or any(column.name == "Outcome" for column in others)
        name = f"Outcome of {shortened(evaluation.model.name, 30)}" if is_unclear else "Outcome"
        outcome = case_columns.Column(name, cells, is_own=True)
        places = case_columns.places(evaluation.dataset, others)
        return [*places, *others, *case_columns.majority(evaluation.dataset), outcome]

    @property
    def reading_order(self) -> list[int]:
        """The outcome first and the row's place last. A list of one outcome also leads with what decided it."""
        from core.sections.case_columns import MAJORITY

        source, model, columns = self.evaluation.source, self.evaluation.model, self.columns
        names: tuple[str | None, ...] = (MAJORITY,)
        if self.selection.kind in _JUDGED:
            names = source.id_column, MAJORITY if source.raters else source.actual, model.column, model.certainty
        leading = (at for name in names for at, column in enumerate(columns) if column.name == name)
        others = sorted(range(len(columns)), key=lambda at: columns[at].is_own)
        return list(dict.fromkeys([len(columns) - 1, *leading, *others]))

    @property
    def headers(self) -> list[str]:
        return [printable(column.name) for column in self.columns]

    def _found(self, rows: Any) -> Any:
        import pyarrow as pa
        import pyarrow.compute as pc

        from core.files.formats.table import may_match

        found, literal = np.zeros(len(rows), bool), "".join(rf"\x{{{ord(letter):x}}}" for letter in self.search)
        for column in (column for column in self.columns if not (column.is_own and column.is_numeric)):
            cells = pa.chunked_array(column.cells(rows).cast(pa.string())).combine_chunks()
            if len(cells) and may_match(cells, literal):
                found |= np.asarray(pc.match_substring(cells, self.search, ignore_case=True).fill_null(False))
        return rows[found]

    def _sorted(self, rows: Any, column: Column, descending: bool) -> Any:
        """Gaps come last either way."""
        import pyarrow as pa
        import pyarrow.compute as pc

        ranks = column.rank(rows) if column.rank else None
        keys = column.cells(rows) if ranks is None else pa.array(ranks, from_pandas=True)
        if pa.types.is_string(keys.type):
            keys = pc.if_else(pc.equal(keys, ""), None, pc.utf8_lower(keys))
        return rows[np.asarray(pc.sort_indices(keys, [("", "descending" if descending else "ascending")]))]

    @cached
    def indices(self) -> Any:
        """Takes a pass over the rows, so ask for it first on a worker thread."""
        rows = np.flatnonzero(self.mask)
        if self.search:
            rows = np.concatenate(list(map(self._found, np.array_split(rows, len(rows) // _SEARCHED + 1))))
        if self.order and (column := next((each for each in self.columns if each.name == self.order.column), None)):
            return self._sorted(rows, column, self.order.descending)
        if self.selection.kind is Listed.FLAGGED and isinstance(self.evaluation, Scored):
            lens = self.evaluation.lens
            return rows[np.argsort(-lens.sign * self.evaluation.analysis.scores(lens)[rows], kind="stable")]
        return rows

    def values(self, column: int, start: int, stop: int) -> list[Any]:
        """Numbers, text, and None for a gap."""
        from core.files.formats.table import python_values

        return python_values(self.columns[column].cells(self.indices[start:stop]))

    def texts(self, column: int, start: int, stop: int) -> list[str]:
        return list(map(_text, self.values(column, start, stop)))

    def lines(self, start: int, stop: int) -> list[list[str]]:
        return list(map(list, zip(*(self.texts(at, start, stop) for at in range(len(self.columns))), strict=True)))
