"""The options about the report."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from core.cli.options import given, names, refuse
from core.cli.preparing import other_paths
from core.cohort import Cohort
from core.errors import InputError, ignore_progress
from core.evaluation import Evaluation, Rows
from core.quoting import quoted
from core.report_details import Reader, ReportDetails, ScreenedOut, Wording
from core.reports.report import format_of
from core.sections.case_lists import wants_files
from core.sections.laboratory import FIELDS

if TYPE_CHECKING:
    from core.files.steps.sheet import Sheet

_HEADINGS = ("title", "author", "notes", "paper")
# The readers whose reports have a place for each option.
_ONLY_FOR = {
    **dict.fromkeys((*FIELDS, "list_all"), (Reader.LABORATORY,)),
    **dict.fromkeys(("list_mistakes", "sign_off"), (Reader.LABORATORY, Reader.EVERYTHING)),
    "list_columns": (Reader.LABORATORY, Reader.EVERYTHING, Reader.PAPER),
    "screened_out": (Reader.PAPER, Reader.EVERYTHING),
}


def add_report_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the report").add_argument
    add("--report", type=Path, metavar="OUT", help="a .pdf, .docx, .xlsx or .html report; a .pptx slide; .zip figures")
    add("--for", dest="reader", choices=[each.value for each in Reader], help="the reader; by default, everything")
    add("--wording", choices=[each.value for each in Wording], help="a test and its PPV, or a model and its precision")
    for detail in ("title", "author", "notes"):
        add(f"--{detail}", metavar="TEXT", help=f"the report's {detail}")
    for field, name in FIELDS.items():
        add(f"--{field}", metavar="TEXT", help=f"the {name.lower()}, for a laboratory")
    add("--screened-out", action="append", metavar="REASON=N", help="cases that never reached the data; repeatable")
    add("--paper", choices=("A4", "Letter"))
    add("--sign-off", action="store_const", const=True, help="end the report with lines for signatures")
    add("--list-mistakes", action="store_const", const=True, help="name the rows where the result and the truth differ")
    add("--list-all", action="store_const", const=True, help="list every specimen, for a laboratory")
    add(
        "--list-columns",
        type=names,
        metavar="A,B",
        help="more columns for those lists, or for a paper's Table 1",
    )


def reader_of(arguments: argparse.Namespace) -> Reader:
    """Never the one that a project was saved with, so that a script gets the same report of any project."""
    asked = arguments.reader and Reader(arguments.reader)
    needed = format_of(arguments.report).only_for if arguments.report else None
    if asked and needed and asked is not needed:
        raise InputError(f"{quoted(arguments.report.name)} can be written only with --for {needed}.")
    return asked or needed or Reader.EVERYTHING


def report_details(saved: ReportDetails, arguments: argparse.Namespace) -> ReportDetails:
    """Lists of cases must be asked for each time."""
    return replace(
        saved,
        **given(arguments, *_HEADINGS, *FIELDS, "sign_off"),
        reader=Reader(arguments.reader or saved.reader),
        wording=Wording(arguments.wording) if arguments.wording else saved.wording,
        screened_out=tuple(map(ScreenedOut.parse, arguments.screened_out or ())) or saved.screened_out,
        list_mistakes=bool(arguments.list_mistakes),
        list_all=bool(arguments.list_all),
        list_columns=tuple(arguments.list_columns or ()),
    )


def sheets(evaluation: Evaluation, arguments: argparse.Namespace) -> tuple[Sheet | None, dict[Cohort, Sheet]]:
    """Of the data and of any new data. The files are looked for beside the project, if that is what was opened."""
    if not (isinstance(evaluation, Rows) and wants_files(evaluation, reader_of(arguments))):
        return None, {}
    from core.files.cases.cohorts import new_sheets
    from core.files.cases.finding import Files, Lost

    source, models = evaluation.source, evaluation.project.tests
    files, near = Files(), [arguments.file, *other_paths(arguments), *(arguments.validate or ())]
    replay = files.replay(None, source, models, near)
    if isinstance(replay, Lost):
        if not arguments.list_columns:
            return None, {}
        raise InputError(f"--list-columns needs {quoted(replay.name)}, as it was. Put it beside {arguments.file.name}.")
    is_paper = reader_of(arguments) is Reader.PAPER
    new = new_sheets(evaluation.project, evaluation.dataset, files, near) if is_paper else {}
    return replay.sheet(source, models, evaluation.dataset, ignore_progress), new


def check_output(arguments: argparse.Namespace) -> None:
    reader = reader_of(arguments)
    if not arguments.save:
        refuse(arguments, [name for name, readers in _ONLY_FOR.items() if reader not in readers], f"--for {reader}")
    if reader is Reader.EVERYTHING and not arguments.list_mistakes:
        refuse(arguments, ["list_columns"], "a report with no --list-mistakes")
    if arguments.file is None:
        refuse(arguments, ["list_all", "list_columns"], "typed counts")
    if not arguments.report:
        refuse(arguments, ["list_columns"], "a run with no --report")
    if not arguments.report and (arguments.json or arguments.metrics):
        refuse(arguments, ["list_mistakes", "list_all"], "--json or --metrics without --report")
    if not (arguments.report or arguments.save):
        refuse(arguments, _HEADINGS, "a run with no --report or --save")
        if arguments.json or arguments.metrics:
            if arguments.reader:
                raise InputError("--for does not apply to --json or --metrics without --report. Leave it out.")
            unused = ("sign_off", "wording", "screened_out", *(() if arguments.result else ("bands",)))
            refuse(arguments, unused, "--json or --metrics without --report or --save")
