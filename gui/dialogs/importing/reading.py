"""The three slow steps of an import, which run on a worker and touch no widget."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from core.analysis import Analysis
from core.errors import InputError, Progress
from core.evaluation import evaluate
from core.files.cases import importing
from core.files.cases.columns import Columns
from core.files.cases.finding import Files, stamp
from core.files.cases.profiles import Profile, profiles
from core.files.cases.replay import Replay
from core.files.cases.several import together
from core.files.cases.suggest_link import Linkable, with_keys
from core.files.cases.suggest_roles import roles_keeping
from core.files.cleaning.numbers import Numbers
from core.files.disk import fingerprint
from core.files.formats.opening import open_table
from core.files.formats.table import Table
from core.model import Model
from core.project import Project
from core.source import LabelRole, Source
from gui.document import State


def _is_within_one(score: Numbers) -> bool:
    return bool(np.fmin.reduce(score.values) >= 0 and np.fmax.reduce(score.values) <= 1)


class Opened(Struct, frozen=True):
    """`table` is the first file's, and `whole` has the other files' rows and columns too."""

    data: Path | bytes
    stamp: object
    files: Files
    replay: Replay
    source: Source  # With the other files as they now are.
    linkable: Linkable | None
    whole: Table
    profiles: list[Profile]

    @property
    def table(self) -> Table:
        return self.replay.table

    @classmethod
    def of(
        cls,
        data: Path | bytes,
        source: Source,
        wanted: tuple[str, ...],
        files: Files,
        near: list[Path],
        others: Sequence[Path],
        progress: Progress,
    ) -> Opened:
        """`others` were chosen along with `data`."""
        before, table = stamp(data), open_table(data, source.options, wanted, progress)
        source = files.as_they_are_now(source, [data, *near] if isinstance(data, Path) else near)
        described = list(map(files.described, others))
        replay = Replay(data, table, files.places)
        source = together(replay, source, described, progress) if described else source
        linkable = with_keys(replay, source, source.link, progress) if source.link else None
        source = replace(source, link=linkable.link) if linkable else source
        try:
            whole = replay.store(replace(source, actual=""), (), progress).table if source.other_files else table
        except InputError:  # It is met again, and told, when the columns are read.
            whole = table
        return cls(data, before, files, replay, source, linkable, whole, profiles(whole))

    def read(
        self, source: Source, models: tuple[Model, ...], kept: tuple[LabelRole, ...], progress: Progress
    ) -> tuple[Columns, tuple[LabelRole, ...], list[bool]]:
        """The columns, roles to suggest for their labels, and which results lie within 0 to 1."""
        columns = self.replay.columns(source, models, progress, is_strict=False)
        within_one = [isinstance(result, Numbers) and _is_within_one(result) for result in columns.results]
        return columns, roles_keeping(columns, kept), within_one

    def load(
        self, columns: Columns, source: Source, models: tuple[Model, ...], earlier: State | None, progress: Progress
    ) -> State:
        if (tied := importing.with_case_id(columns.table, source, models)) != source:
            source, columns = tied, self.read(tied, models, source.roles, progress)[0]
        project, dataset = importing.assemble(columns, replace(source, sha256=fingerprint(self.data)), models)
        if stamp(self.data) != self.stamp:
            raise InputError("The file changed while it was being read. Cancel, and open it again.")
        progress(0.5)
        if source.shape == "table" and not dataset.is_multiclass:
            typed = evaluate(project, Analysis(dataset))
            return State(Project(project.words, typed.counts, typed.equivocal))
        if earlier and earlier.analysis:
            project = importing.carry_over(earlier.project, earlier.analysis.dataset.classes, project, dataset.classes)
            return earlier.after(project, dataset, self.data)
        return State.of(project, dataset, self.data, self.files)
