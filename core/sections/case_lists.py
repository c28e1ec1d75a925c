"""Single cases in a report. Their rows and IDs are there only when the user has asked for them."""

from typing import TYPE_CHECKING

from core.dataset import Fate
from core.errors import InputError
from core.evaluation import Rows, Scored
from core.quoting import listed, quoted
from core.sections.blocks import Block, Cell, Heading, Table, paragraph
from core.sections.cases import Cases
from core.wording.numbers import count
from core.wording.selections import Listed, Selection

if TYPE_CHECKING:
    from core.files.steps.sheet import Sheet

MOST_MISTAKES, MOST_LISTED, MOST_COLUMNS = 200, 5000, 4


def _chosen(cases: Cases, sheet: "Sheet | None", besides: list[str], most: int) -> list[list[str]]:
    """The user's own columns, each under its name."""
    names = cases.evaluation.project.report.list_columns
    if len(names) > MOST_COLUMNS:
        raise InputError(f"A page has room for {MOST_COLUMNS} more columns. Choose fewer.")
    if not names:
        return []
    if sheet is None:
        raise InputError(f"{listed(names)} can be listed only while {quoted(cases.evaluation.source.name)} is at hand.")
    files = Cases(cases.evaluation, cases.selection, sheet=sheet)
    wanted = dict.fromkeys(sheet.table.names[sheet.table.find(name)] for name in names)
    places = {column.name: at for at, column in enumerate(files.columns) if not column.is_own}
    if absent := [name for name in wanted if name not in places]:
        raise InputError(f"The files are too large for {listed(absent)} to be listed.")
    return [[name, *files.texts(places[name], 0, most)] for name in wanted if name not in besides]


def _columns(cases: Cases, sheet: "Sheet | None", most: int) -> list[list[str]]:
    evaluation = cases.evaluation
    source = evaluation.source
    columns = [[column.name, *cases.texts(at, 0, most)] for at, column in enumerate(cases.columns)]
    if not evaluation.project.report.names_cases:
        results = {source.actual, *source.raters, source.count, *(model.column for model in evaluation.project.tests)}
        kept = (at for at, column in enumerate(cases.columns[:-1]) if column.name in results and not column.is_own)
        numbers = ["No.", *map(count, range(1, len(columns[0])))]
        columns = [numbers, *(columns[at] for at in kept), columns[-1]]
    return [*columns[:-1], *_chosen(cases, sheet, [column[0] for column in columns], most), columns[-1]]


def _listing(evaluation: Rows, kind: Listed, sheet: "Sheet | None", most: int, blank: str = "") -> list[Block]:
    cases = Cases(evaluation, Selection(kind), every_model=False)
    if not (found := len(cases.indices)):
        return [paragraph("There were none.")]
    columns = _columns(cases, sheet, most)
    if blank and not (isinstance(evaluation, Scored) and kind is Listed.WRONG):
        columns.pop()  # The results show the outcome, and its room is needed.
    headers, *lines = zip(*columns, strict=True)
    blanks = [blank] if blank else []
    rows = tuple((*map(Cell, line), *(Cell() for _ in blanks)) for line in lines)
    table = Table((*headers, *blanks), rows, blanks=len(blanks))
    note = f"These are the first {count(most)} of {count(found)} rows. The Data tab exports them all."
    return [table, paragraph(note, muted=True)] if found > most else [table]


def mistakes(evaluation: Rows, sheet: "Sheet | None", to_resolve: bool = False) -> list[Block]:
    """With the rows that were set aside."""
    most, blank = (MOST_LISTED, "Resolution") if to_resolve else (MOST_MISTAKES, "")
    blocks = _listing(evaluation, Listed.WRONG, sheet, most, blank)
    if evaluation.dataset.tally[Fate.INDETERMINATE]:
        blocks += [Heading("Set aside as equivocal"), *_listing(evaluation, Listed.INDETERMINATE, sheet, most, blank)]
    if not evaluation.project.report.names_cases and any(isinstance(block, Table) for block in blocks):
        blocks.append(paragraph("These are in the order of the file. Their rows and IDs are withheld.", muted=True))
    return blocks


def every_case(evaluation: Rows, sheet: "Sheet | None") -> list[Block]:
    if (rows := evaluation.dataset.size - evaluation.dataset.tally[Fate.BLANK]) > MOST_LISTED:
        raise InputError(
            f"A report lists at most {count(MOST_LISTED)} rows, and there are {count(rows)}. Leave the list out, and "
            "export the rows from the Data tab."
        )
    return _listing(evaluation, Listed.ALL, sheet, MOST_LISTED)
