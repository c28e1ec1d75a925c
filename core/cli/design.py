"""The options that say how a study was run."""

import argparse
from collections.abc import Sequence

from msgspec.structs import replace

from core.cli.options import refuse
from core.dataset import Dataset
from core.errors import InputError
from core.project import Project
from core.source import ONE_ROW, Repeats, Source

OPTIONS = ("weight", "sampled_by", "unchecked_at_random")
ANSWERS = (*OPTIONS, "repeats", "as_written")


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("when only some cases were checked").add_argument
    add("--weight", metavar="COL", help="sampling weights: how many cases each checked one stands for")
    add(
        "--sampled-by",
        action="append",
        metavar="COL|CONDITION",
        help="what decided which rows have an actual class; repeatable",
    )
    add("--unchecked-at-random", action="store_const", const=True, help="leave out the rows that have none")
    add("--unchecked", type=int, nargs=2, metavar="N", help="with typed counts: the flagged, and the cleared")


def answered(source: Source, arguments: argparse.Namespace, columns: Sequence[str]) -> Source:
    from core.files.cases.design import parse_sampling

    if arguments.sampled_by:
        refuse(arguments, ["unchecked_at_random"], "rows whose checking --sampled-by explains")
    is_plain_id = arguments.identifier and not source.link
    return replace(
        source,
        repeats=source.repeats or (Repeats.TOGETHER if is_plain_id else None),
        weight=arguments.weight or source.weight,
        counts_are_cases=bool(arguments.as_written) or source.counts_are_cases,
        sampled_by=parse_sampling(arguments.sampled_by or (), columns) or source.sampled_by,
        unchecked_at_random=bool(arguments.unchecked_at_random) or source.unchecked_at_random,
    )


def settled(project: Project, dataset: Dataset, arguments: argparse.Namespace) -> tuple[Project, Dataset]:
    """A project that was saved before a question about its design could be asked, with the answers given now."""
    from core.files.cases.design import with_design
    from core.files.cases.design_questions import unasked

    assert project.source
    source = replace(project.source, repeats=Repeats(arguments.repeats)) if arguments.repeats else project.source
    source = answered(source, arguments, [model.column for model in project.tests])
    if arguments.repeats in ONE_ROW or arguments.weight not in (None, source.count):
        raise InputError("That needs the data file itself. Give it in place of the project.")
    source = replace(source, count=None) if arguments.weight else source
    project, dataset = replace(project, source=source), with_design(dataset, source, project.tests)
    if question := unasked(project, dataset):
        raise question
    return project, dataset
