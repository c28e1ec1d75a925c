"""Run the command: print the blocks that the window shows, or JSON, and write any files asked for."""

import argparse
import errno
import io
import json
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from functools import cache

from core.cli.arguments import parser
from core.cli.evaluate import evaluated
from core.cli.loading import read_options
from core.cli.preparing import other_paths
from core.cli.reporting import reader_of, sheets
from core.cli.using import applied
from core.dataset import NewRows
from core.errors import OUT_OF_MEMORY, InputError
from core.evaluation import Evaluation, Rows
from core.files.disk import DISK_FULL, PROJECT_SUFFIX, protect_sources
from core.report_details import Reader
from core.reports import report, text
from core.source import ReadOptions


def _assembled(evaluation: Evaluation, reader: Reader, arguments: argparse.Namespace) -> report.Report:
    from core.reports.assembly import assemble  # Loading every section takes long, and JSON needs none.

    sheet, new_sheets = sheets(evaluation, arguments)
    return assemble(evaluation, reader, sheet=sheet, new_sheets=new_sheets)


def _run(arguments: argparse.Namespace) -> str:
    reader = reader_of(arguments)
    if arguments.save and arguments.save.suffix.lower() != PROJECT_SUFFIX:
        raise InputError(f"A project’s name must end in {PROJECT_SUFFIX}.")
    evaluation = evaluated(arguments)
    data = None if arguments.file is None or arguments.file.suffix.lower() == PROJECT_SUFFIX else arguments.file
    new_data = evaluation.file.dataset.cohorts.values() if evaluation.file else ()
    sources = [data, *other_paths(arguments), arguments.apply, evaluation.project.source]
    sources += [rows.source for rows in new_data if isinstance(rows, NewRows)]
    for target in filter(None, (arguments.report, arguments.save, arguments.export)):
        protect_sources(target, sources)
    if arguments.apply:
        evaluation = applied(evaluation, arguments, ReadOptions() if data else read_options(arguments))
    assembled = cache(lambda: _assembled(evaluation, reader, arguments))
    if arguments.report and (caution := report.write_report(assembled(), arguments.report)):
        print(caution, file=sys.stderr)
    if arguments.save:
        from core.files.project_file import save_project

        save_project(arguments.save, evaluation.project, evaluation.file.dataset if evaluation.file else None)
    if arguments.json:
        from core.reports import results

        return json.dumps(results.as_json(evaluation, arguments.metrics), indent=1, allow_nan=False)
    if arguments.metrics:
        from core.sections import metrics

        models = evaluation.models if isinstance(evaluation, Rows) else [evaluation]
        return "\n\n".join(
            text.render_blocks(report.printed(metrics.chosen(model, arguments.metrics))) for model in models
        )
    return text.render(assembled())


def _show(output: str) -> None:
    try:
        print(output, end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python would try again as it exits.
        if not isinstance(error, BrokenPipeError):  # The reader, such as `head`, has seen enough.
            cause = DISK_FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else f"{error.strerror}."
            raise InputError(f"The results could not be written. {cause}") from error


def _parsed(argv: Sequence[str] | None) -> argparse.Namespace:
    """argparse would print --help and --version itself, and ignore a failure to."""
    printed = io.StringIO()
    try:
        with redirect_stdout(printed):
            return parser().parse_args(argv)
    except SystemExit:
        _show(printed.getvalue())
        raise


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        _show(_run(_parsed(argv)) + "\n")
    except InputError as error:
        with suppress(OSError):  # The messages may be going to the same full disk.
            print(f"{error} Use {error.remedy.value}." if error.remedy else error, file=sys.stderr)
        return 2
    except MemoryError:
        print(OUT_OF_MEMORY, file=sys.stderr)
        return 2
    return 0
