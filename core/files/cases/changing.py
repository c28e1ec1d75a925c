"""Changing a step or a role of work that is already open."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from core.dataset import Dataset
from core.errors import InputError, Progress
from core.files.cases import importing
from core.files.cases.build import check_roles
from core.files.cases.columns import Columns
from core.files.cases.lookalikes import claim, find_lookalikes
from core.files.cases.profiles import Profile
from core.files.cases.replay import Replay
from core.files.cases.several import following_names
from core.files.cases.slips import find_slips
from core.files.cases.suggest import row_choices
from core.files.cases.suggest_roles import roles_for_positive, roles_keeping
from core.files.formats.table import Table
from core.model import Model
from core.project import Project
from core.source import LabelRole, Repeats, Source


class Proposal(Struct, frozen=True):
    """`positives` name the positive labels of the truth, where the user has just chosen them."""

    source: Source
    models: tuple[Model, ...]
    positives: tuple[str, ...] = ()
    then: Callable[[Project], Project] | None = None  # What else changes, once the rows have been read.
    vouched: frozenset[Hashable] = frozenset()  # The doubts that the user has dismissed.

    def having(self, **changes: Any) -> Proposal:
        return replace(self, source=replace(self.source, **changes))


class Unsettled(InputError):
    """A label needs the user to say what it means."""

    def __init__(self, message: str, proposal: Proposal | None = None) -> None:
        super().__init__(message)
        self.proposal = proposal


class Doubt(InputError):
    """Something looks like a mistake. Each answer is a caption, with the proposal that it leads to."""

    def __init__(self, message: str, *answers: tuple[str, Proposal]) -> None:
        super().__init__(message)
        self.answers = dict(answers)


def on_table(table: Table, found: list[Profile], proposal: Proposal) -> Proposal:
    """For a file that is read in another way. Without the columns in use, it starts afresh, and so has no roles."""
    source = replace(proposal.source, options=replace(proposal.source.options, sheet=table.options.sheet))
    if not source.is_by_row or all(map(table.matches, importing.wanted_names(source, proposal.models))):
        return replace(proposal, source=source)
    if len(found) < 2:
        raise InputError("Read in that way, the file has only one column. It needs the truth and a result.")
    fresh, models = row_choices(source.name, found)
    return Proposal(replace(fresh, options=source.options, sha256=source.sha256), models or (Model(""),))


def _ids(source: Source) -> object:
    """What decides whether an ID repeats."""
    return source.options, source.other_files, source.identifier, source.repeats is Repeats.INDEPENDENT


def _is_settled(columns: Columns, roles: Sequence[LabelRole]) -> bool:
    try:
        check_roles(columns, roles)
    except InputError:
        return False
    return True


def roles_for(columns: Columns, proposal: Proposal) -> tuple[LabelRole, ...]:
    roles = proposal.source.roles
    if not _is_settled(columns, roles):
        roles = roles_keeping(columns, roles)
    return roles_for_positive(columns, proposal.positives, roles) if proposal.positives else roles


def _carried(old: Project, before: Dataset, new: Project, after: Dataset) -> Project:
    """A swap, and names that the user gave the classes, outlive a line drawn elsewhere in the same truth."""
    assert old.source and new.source
    plain = old.swap() if old.swapped else old
    project = importing.carry_over(plain, before.classes, new, after.classes)
    if old.source.actual != new.source.actual or before.is_multiclass or after.is_multiclass:
        return project.swap() if old.swapped and before.classes == after.classes else project
    if old.source.positive_when and new.source.positive_when and plain.words.positive != before.classes[0]:
        project = replace(project, words=plain.words)
    return project.swap() if old.swapped else project


def _question_lookalikes(columns: Columns, proposal: Proposal, known: set[Hashable]) -> None:
    source, models, known = proposal.source, proposal.models, known | proposal.vouched

    def dismissing(doubt: Hashable) -> Proposal:
        return replace(proposal, vouched=proposal.vouched | {doubt})

    for slip in find_slips([each for each in source.keep if each not in known], columns.values):
        keep = tuple(slip.mended if each == slip.condition else each for each in source.keep)
        same, different = proposal.having(keep=keep), dismissing(slip.condition)
        raise Doubt(str(slip), ("They mean the same", same), ("They are different", different))
    is_new = any(claim(model, source) not in known for model in models)
    for alike in find_lookalikes(columns, models, source.roles) if is_new else ():
        if claim(alike.model, source) not in known:
            cures = [(alike.cure, replace(proposal, models=alike.corrected(models)))] if alike.cure else []
            raise Doubt(str(alike.question()), *cures, (alike.dismissal, dismissing(claim(alike.model, source))))


def changed(
    replay: Replay, old: Project, before: Dataset, proposal: Proposal, progress: Progress
) -> tuple[Project, Dataset]:
    assert old.source
    source, models = proposal.source, proposal.models
    Project(models=models)  # Refuses too many models before a long read.
    if source.added and not old.source.added:
        source = following_names(source, replay.table)
    if source.is_by_row:
        table = replay.store(source, models, progress).table
        source, models = importing.resolved(table, source, models)
        if _ids(source) != _ids(old.source):
            source = importing.with_case_id(table, replace(source, case_id=None), models)
    columns = replay.columns(source, models, progress)
    source = replace(source, roles=roles_for(columns, proposal))
    proposal = replace(proposal, source=source, models=models, positives=())
    if not _is_settled(columns, source.roles):
        raise Unsettled("Say what the labels mean.", proposal)
    _question_lookalikes(columns, proposal, {*old.source.keep, *(claim(model, old.source) for model in old.tests)})
    project, dataset = importing.assemble(columns, source, models)
    project = _carried(old, before, project, dataset)
    project = proposal.then(project) if proposal.then else project
    added = [at for at, model in enumerate(models) if all(model.column != other.column for other in old.tests)]
    return project.showing(added[0]) if added else project, dataset
