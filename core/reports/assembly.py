"""From an evaluation to the report that a reader gets."""

from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING

from core.cohort import Cohort
from core.errors import InputError, Progress, ignore_progress
from core.evaluation import Evaluation
from core.quoting import printable
from core.report_details import Reader, ReportDetails
from core.reports.readers import audit, decision, everything, laboratory, paper
from core.reports.readers.part import Contents, Part
from core.reports.report import Report, Section, printed
from core.reports.suiting import default_title, suited

if TYPE_CHECKING:
    from core.files.steps.sheet import Sheet

PARTS = {
    Reader.DECISION: decision.parts,
    Reader.PAPER: paper.parts,
    Reader.LABORATORY: laboratory.parts,
    Reader.AUDIT: audit.parts,
    Reader.EVERYTHING: everything.parts,
}
MOST_LETTERS_ON_ONE_PAGE = 600  # Of the title, the author and the notes together.


def stored_key(reader: Reader, part: Part) -> str:
    return part.key if reader is Reader.EVERYTHING else f"{reader}.{part.key}"


def is_included(details: ReportDetails, reader: Reader, part: Part) -> bool:
    return bool(getattr(details, part.asked_by)) if part.asked_by else stored_key(reader, part) not in details.left_out


def assemble(
    evaluation: Evaluation,
    reader: Reader = Reader.EVERYTHING,
    progress: Progress = ignore_progress,
    sheet: Sheet | None = None,
    new_sheets: Mapping[Cohort, Sheet] | None = None,
) -> Report:
    """`sheet` has the files' other columns, for a section that asks for them, and `new_sheets` the new data's."""
    if not evaluation.counts.total:
        raise InputError("The table is empty, so there is nothing to report. Enter the counts first.")
    evaluation = suited(evaluation, reader)
    details = evaluation.project.report
    title, notes = details.title.strip() or default_title(evaluation, reader), details.notes.strip()
    if reader is Reader.DECISION and len(title + details.author + notes) > MOST_LETTERS_ON_ONE_PAGE:
        raise InputError(
            f"One page has room for {MOST_LETTERS_ON_ONE_PAGE} letters of title, author and notes. Shorten them, or "
            "choose another reader."
        )
    if not (parts := [part for part in PARTS[reader](evaluation) if is_included(details, reader, part)]):
        raise InputError("Every section is left out. Tick at least one.")
    contents, blocks = Contents(frozenset(part.key for part in parts), sheet, new_sheets or {}), []
    for part in parts:
        progress(None)
        blocks.append(part.blocks(contents))
    sections = (
        Section(printable(part.title), list(printed(its)), part.stands_alone, part.is_titled)
        for part, its in zip(parts, paper.numbered(blocks) if reader is Reader.PAPER else blocks, strict=True)
    )
    return Report(
        printable(title),
        printable(" · ".join(filter(None, (details.author.strip(), date.today().isoformat())))),
        printable(" ".join(notes.split()) if reader is Reader.DECISION else notes),
        tuple(section for section in sections if section.blocks),
        details.paper,
        reader,
        progress,
    )
