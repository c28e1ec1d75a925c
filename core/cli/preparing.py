"""The options for the steps between a file and its cases."""

import argparse
from pathlib import Path

from msgspec.structs import replace

from core.cli.options import names, pair, refuse
from core.errors import InputError
from core.files.cells import parse_number
from core.files.disk import fingerprint
from core.model import Combination, untested_for
from core.quoting import printable, quoted
from core.source import (
    BY_ORDER,
    ONE_ROW,
    DateOrder,
    HiddenRows,
    Link,
    OtherFile,
    Period,
    ReadOptions,
    Repeats,
    Source,
    Untested,
)

STEP_OPTIONS = (
    *("keep", "join", "on", "append", "positive_when", "group_bands", "period", "dates", "repeats"),
    *("time", "validate_where", "untested", "repeats_by", "repeats_before_keep", "group_label"),
)


def _edges(text: str) -> tuple[float, ...]:
    edges = [edge for name in names(text) if (edge := parse_number(name)) is not None]
    if not edges or len(edges) < len(names(text)):
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a list of numbers")
    return tuple(sorted(set(edges)))


def add_step_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("preparing").add_argument
    add("--keep", action="append", metavar="CONDITION", help="such as age>=18 or visit=first; all must hold")
    add("--join", type=Path, action="append", metavar="FILE", help="link a second file by ID")
    add("--on", metavar="COL[=COL]", help="the ID's column in each file")
    add("--append", type=Path, action="append", metavar="FILE", help="more rows with the same columns; repeatable")
    add("--repeats", choices=[each.value for each in Repeats], help="what to do with the rows of one ID")
    add("--repeats-by", metavar="COL", help="dates or numbers that say which row is first or last")
    add("--repeats-before-keep", action="store_const", const=True, help="take each ID's row before testing conditions")
    add("--positive-when", metavar=">=6.5", help="where the actual column is a number or a grade")
    add("--combine", choices=[each.value for each in Combination], help="add a model that combines the others")
    add("--untested", choices=[each.value for each in Untested], help="what it means that a row has no second test")
    add("--group-bands", type=_edges, metavar="A,B", help="bands of a numeric group column")
    add("--group-label", type=pair, action="append", metavar="LABEL=GROUP", help="merge groups; M=M keeps M apart")
    add("--period", choices=[each.value for each in Period], help="where a group column holds dates")
    add("--dates", choices=[each.value for each in DateOrder], help="how to read a date such as 03/04/2026")


def other_paths(arguments: argparse.Namespace) -> list[Path]:
    return [*(arguments.append or ()), *(arguments.join or ())]


def with_files(source: Source, arguments: argparse.Namespace) -> tuple[Source, dict[str, Path]]:
    """And where those files are."""
    options = ReadOptions(hidden_rows=arguments.hidden_rows and HiddenRows(arguments.hidden_rows))
    files = {path: OtherFile(printable(path.name), options, fingerprint(path)) for path in other_paths(arguments)}
    link = None
    if arguments.join:
        if len(arguments.join) > 1 or not arguments.on:
            raise InputError("Give --join once, with --on and the column that holds the ID, such as --on record.")
        key, _, its_key = arguments.on.partition("=")
        link = Link(files[arguments.join[0]], key.strip(), (its_key or key).strip())
    else:
        refuse(arguments, ["on"], "a file with no --join")
    added = tuple(files[path] for path in arguments.append or ())
    source = replace(source, sha256=fingerprint(arguments.file)) if added else source
    repeats, order = arguments.repeats and Repeats(arguments.repeats), arguments.dates and DateOrder(arguments.dates)
    source = replace(source, added=added, link=link, repeats=repeats, date_order=order)
    if repeats not in BY_ORDER:
        refuse(arguments, ["repeats_by"], "an analysis with no --repeats first or last")
    if repeats not in ONE_ROW or not arguments.keep:
        refuse(arguments, ["repeats_before_keep"], "an analysis that lacks --keep, or one row for each ID")
    source = replace(source, repeats_by=arguments.repeats_by, repeats_first=bool(arguments.repeats_before_keep))
    settling = untested_for(Combination(arguments.combine)) if arguments.combine else None
    source = replace(source, untested=Untested(arguments.untested) if arguments.untested else settling)
    return source, {file.sha256: path for path, file in files.items()}
