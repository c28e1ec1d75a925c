"""Single cases in a report. Their rows and IDs are there only when the user has asked for them."""

from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec.structs import replace

from core.dataset import LEFT_OUT, Fate
from core.errors import InputError
from core.evaluation import Evaluation, Rows, Scored
from core.findings.reruns import rerun_places
from core.quoting import listed, quoted
from core.report_details import Reader
from core.sections.blocks import Block, Cell, Heading, Table, paragraph
from core.sections.cases import Cases
from core.stats.threads import cached
from core.wording.numbers import count
from core.wording.selections import Listed, Selection

if TYPE_CHECKING:
    from core.files.steps.sheet import Sheet

MOST_MISTAKES, MOST_LISTED, MOST_COLUMNS = 200, 5000, 4
_MOST_READ_AGAIN = 100_000  # Rows, only for their spelling.
Columns = list[list[str]]  # Each under its name.


def wants_files(evaluation: Evaluation, reader: Reader) -> bool:
    """They have the other columns, and each cell's own spelling, which a project does not keep."""
    details = evaluation.project.report
    if not (isinstance(evaluation, Rows) and evaluation.source.is_by_row):
        return False
    if reader is Reader.PAPER:
        return bool(details.list_columns)
    has_lists = reader is Reader.LABORATORY or (reader is Reader.EVERYTHING and details.list_mistakes)
    return has_lists and (bool(details.list_columns) or evaluation.dataset.size <= _MOST_READ_AGAIN)


class _Reruns(Cases, frozen=True):
    """Every row of each ID that had a row set aside, an ID at a time."""

    @cached
    def indices(self) -> Any:
        places = rerun_places(self.evaluation.dataset)
        rows = np.flatnonzero(places >= 0)
        return rows[np.argsort(places[rows], kind="stable")]


def _own(cases: Cases, most: int) -> Columns:
    """Those that the project holds, and last the outcome."""
    evaluation, source = cases.evaluation, cases.evaluation.source
    *found, (_, outcome) = ((each, [each.name, *cases.texts(at, 0, most)]) for at, each in enumerate(cases.columns))
    if not evaluation.project.report.names_cases:
        results = {source.actual, *source.raters, source.count, *(model.column for model in evaluation.project.tests)}
        kept = (texts for column, texts in found if column.name in results and not column.is_own)
        return [["No.", *map(count, range(1, len(outcome)))], *kept, outcome]
    (first, files), *others = found
    if first.is_own and not source.added and set(files[1:]) == {source.name}:
        found = others  # A row is in the first file unless the list says otherwise.
    return [*(texts for _, texts in found), outcome]


def _columns(cases: Cases, sheet: Sheet | None, most: int) -> Columns:
    """As the files have them, where those are at hand, and with the user's own choice of others."""
    evaluation, (*own, outcome) = cases.evaluation, _own(cases, most)
    names = evaluation.project.report.list_columns
    if len(names) > MOST_COLUMNS:
        raise InputError(f"A page has room for {MOST_COLUMNS} more columns. Choose fewer.")
    if sheet is None:
        if names:
            raise InputError(f"{listed(names)} can be listed only while {quoted(evaluation.source.name)} is at hand.")
        return [*own, outcome]
    files = replace(cases, sheet=sheet)
    places = {column.name: at for at, column in enumerate(files.columns) if not column.is_own}
    wanted = dict.fromkeys(sheet.table.names[sheet.table.find(name)] for name in names)
    if absent := [name for name in wanted if name not in places]:
        raise InputError(f"The files are too large for {listed(absent)} to be listed.")

    def written(name: str, *otherwise: str) -> list[str]:
        texts = files.texts(places[name], 0, most) if name in places else otherwise
        return [name, *((a or b for a, b in zip(texts, otherwise, strict=True)) if otherwise else texts)]

    if isinstance(cases, _Reruns) and evaluation.source.ordered_by in places:  # It chose the row that counts.
        wanted = {evaluation.source.ordered_by: None} | wanted
    others = (name for name in wanted if name not in {column[0] for column in own})
    return [*(written(*column) for column in own), *map(written, others), outcome]


def _listing(cases: Cases, sheet: Sheet | None, most: int, blank: str = "") -> list[Block]:
    if not (found := len(cases.indices)):
        return [paragraph("There were none.")]
    columns = _columns(cases, sheet, most)
    if blank and not (isinstance(cases.evaluation, Scored) and cases.selection.kind is Listed.WRONG):
        columns.pop()  # The results show the outcome, and its room is needed.
    headers, *lines = zip(*columns, strict=True)
    blanks = [blank] if blank else []
    rows = tuple((*map(Cell, line), *(Cell() for _ in blanks)) for line in lines)
    table = Table((*headers, *blanks), rows, blanks=len(blanks))
    note = f"These are the first {count(most)} of {count(found)} rows. The Data tab exports them all."
    return [table, paragraph(note, muted=True)] if found > most else [table]


def _cases(evaluation: Rows, kind: Listed, *fates: Fate) -> Cases:
    return Cases(evaluation, Selection(kind, fates), every_model=False)


def mistakes(evaluation: Rows, sheet: Sheet | None, to_resolve: bool = False) -> list[Block]:
    """With the rows that were set aside."""
    most, blank = (MOST_LISTED, "Resolution") if to_resolve else (MOST_MISTAKES, "")
    blocks = _listing(_cases(evaluation, Listed.WRONG), sheet, most, blank)
    if evaluation.dataset.tally[Fate.INDETERMINATE]:
        unclear = _listing(_cases(evaluation, Listed.INDETERMINATE), sheet, most, blank)
        blocks += [Heading("Set aside as equivocal"), *unclear]
    if not evaluation.project.report.names_cases and any(isinstance(block, Table) for block in blocks):
        blocks.append(paragraph("These are in the order of the file. Their rows and IDs are withheld.", muted=True))
    return blocks


def not_compared(evaluation: Rows, sheet: Sheet | None) -> list[Block]:
    """Reruns, and specimens that lack a result or a partner. Without their IDs, the account of rows says it all."""
    dataset, blocks = evaluation.dataset, list[Block]()
    if not evaluation.project.report.names_cases:
        return []
    if dataset.tally[Fate.REPEAT] and dataset.identifiers is not None:
        reruns = _Reruns(evaluation, Selection(Listed.ALL), every_model=False)
        blocks += [Heading("Run more than once"), *_listing(reruns, sheet, MOST_MISTAKES)]
    if fates := [fate for fate in (Fate.NO_PARTNER, Fate.ONLY_LINKED, *LEFT_OUT) if dataset.tally[fate]]:
        alone = _cases(evaluation, Listed.FATE, *fates)
        blocks += [Heading("Without both results"), *_listing(alone, sheet, MOST_MISTAKES)]
    return blocks


def every_case(evaluation: Rows, sheet: Sheet | None) -> list[Block]:
    if (rows := evaluation.dataset.size - evaluation.dataset.tally[Fate.BLANK]) > MOST_LISTED:
        raise InputError(
            f"A report lists at most {count(MOST_LISTED)} rows, and there are {count(rows)}. Leave the list out, and "
            "export the rows from the Data tab."
        )
    return _listing(_cases(evaluation, Listed.ALL), sheet, MOST_LISTED)
