"""The options about the report."""

import argparse
from dataclasses import replace
from pathlib import Path

from core.cli.options import given, refuse
from core.report_details import ReportDetails


def add_report_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the report").add_argument
    add("--report", type=Path, metavar="OUT", help="a .pdf, .docx, .xlsx or .html report")
    for detail in ("title", "author", "notes"):
        add(f"--{detail}", metavar="TEXT", help=f"the report's {detail}")
    add("--paper", choices=("A4", "Letter"))
    add("--sign-off", action="store_const", const=True, help="end the report with lines for signatures")
    add("--list-mistakes", action="store_const", const=True, help="list the rows where the result and the truth differ")


def report_details(saved: ReportDetails, arguments: argparse.Namespace) -> ReportDetails:
    named = given(arguments, "title", "author", "notes", "paper", "sign_off")
    return replace(saved, list_mistakes=bool(arguments.list_mistakes), **named)


def check_output(arguments: argparse.Namespace) -> None:
    if not arguments.report and (arguments.json or arguments.metrics):
        refuse(arguments, ["list_mistakes"], "--json or --metrics without --report")
    if not (arguments.report or arguments.save):
        refuse(arguments, ("title", "author", "notes", "paper"), "a run with no --report or --save")
        if arguments.json or arguments.metrics:
            refuse(arguments, ("sign_off", "bands"), "--json or --metrics without --report or --save")
