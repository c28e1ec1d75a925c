"""Editors for how a file is read and what its labels mean. They work even while the rows cannot be read."""

from functools import partial

from msgspec.structs import replace

from core.errors import InputError, Progress
from core.files.cases.changing import Proposal, on_table, roles_for
from core.files.cases.columns import Columns
from core.files.cases.finding import Lost
from core.files.cases.profiles import Profile, profiles
from core.files.cases.suggest import model_for
from core.files.cases.suggest_roles import exchanged, roles_for_positive
from core.files.formats.table import Table
from core.files.steps.store import Store
from core.quoting import shortened
from core.source import LabelRole, OtherFile
from core.wording import importing
from gui import theme
from gui.panels.preparing.editor import Bench, Editor, spliced
from gui.widgets.controls import Choice
from gui.widgets.labels import Label, word
from gui.widgets.layouts import column, configured, holding
from gui.widgets.meanings import RolesForm
from gui.widgets.read_options import OptionsForm
from gui.widgets.wrapping import Wrapping

_UNREADABLE = "The file cannot be read in that way. Choose another, or cancel."


class Reading(Editor):
    """Where the columns in use are no longer there, as on another sheet, it asks for others."""

    undo = "change how the file is read"

    def __init__(self, bench: Bench, question: str = "") -> None:
        super().__init__(bench)
        source, self.found = self.source, dict[str, Profile]()
        self.options = OptionsForm(source.options, shortened(source.name, 40), is_folded=False)
        self.chosen = bench.present
        self.axis = Choice("The actual class is", importing.AXES, 16)
        self.axis.select(source.truth_in_rows)
        if source.two_columns:
            titles = "The positives’ scores are in", "and the negatives’ in"
        else:
            titles = "The columns are not the same. The truth is in", "and the result in"
        self.first, self.second = (Choice(title, letters=14) for title in titles)
        self.columns = holding(Wrapping(word(titles[0]), self.first, word(titles[1]), self.second))
        sides = holding(Wrapping(word(self.axis.accessibleName()), self.axis))
        self.setLayout(column(Label(question), self.options, self.columns, sides, spacing=6))
        sides.setVisible(source.shape == "table")
        self.columns.hide()
        self.options.changed.connect(self._read)
        self._read()

    def _read(self) -> None:
        bench, wanted, self.found = self.bench, self.bench.present.having(options=self.options.options), {}

        def read(progress: Progress) -> tuple[Table, list[Profile], Proposal] | Lost:
            if isinstance(replay := bench.replay_for(wanted, progress), Lost):
                return replay
            found = profiles(replay.table)
            return replay.table, found, on_table(replay.table, found, wanted)

        bench.work(read, lambda answer: self._show(*answer))

    def _show(self, table: Table, found: list[Profile], chosen: Proposal) -> None:
        self.found, self.chosen, source = {each.name: each for each in found}, chosen, chosen.source
        self.options.present(table)
        names = source.two_columns or (source.actual, chosen.models[0].column)
        for box, name in zip((self.first, self.second), names, strict=True):
            box.offer({each: each for each in self.found}, name)
        self.columns.setVisible(bool(source.two_columns) or not source.roles)

    def proposal(self) -> Proposal:
        first, second, chosen = self.first.value, self.second.value, self.chosen
        if not self.found:
            raise InputError(_UNREADABLE)
        if self.columns.isHidden():
            return chosen.having(truth_in_rows=self.axis.value)
        if first is None or second is None:
            raise InputError("Choose both columns.")
        if self.source.two_columns:
            is_same = (first, second) == self.source.two_columns
            return chosen if is_same else replace(chosen.having(two_columns=(first, second)), positives=(first,))
        model = model_for(self.found[second], self.found[first], list(self.found.values()))
        return replace(chosen.having(actual=first), models=(model,))


class Adding(Editor):
    undo = "add rows"

    def __init__(self, bench: Bench, at: int, file: OtherFile) -> None:
        super().__init__(bench)
        self.at, self.file = at, file
        self.options = OptionsForm(file.options, f"the rows of {shortened(file.name, 40)}")
        self.setLayout(column(self.options))
        self.options.changed.connect(self._read)
        self._read()

    def _read(self) -> None:
        self.file = replace(self.file, options=self.options.options)
        self.bench.work(partial(self.bench.replay.other, self.file, [self.source.actual]), self._show)

    def _show(self, store: Store) -> None:
        self.file = replace(self.file, options=replace(self.file.options, sheet=store.table.options.sheet))
        self.options.present(store.table)

    def proposal(self) -> Proposal:
        return self.bench.present.having(added=spliced(self.source.added, self.at, self.file))


class Meanings(Editor):
    undo = "change what the labels mean"

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.columns: Columns | None = None
        self.roles, self.question = configured(RolesForm(most_lines=9), visible=False), Label()
        self.setLayout(column(self.question, self.roles, spacing=6))
        self.roles.setMaximumWidth(theme.px(440))
        self.roles.positive_chosen.connect(self._set_positive)
        self.roles.changed.connect(self._ask)
        bench.work(self._read, lambda answer: self._show(*answer))

    def _as_seen(self, roles: tuple[LabelRole, ...]) -> tuple[LabelRole, ...]:
        return exchanged(roles) if self.bench.is_swapped(self.source.actual) else roles

    def _read(self, progress: Progress) -> tuple[Columns, tuple[LabelRole, ...]] | Lost:
        now = self.bench.present
        if isinstance(replay := self.bench.replay_for(now, progress), Lost):
            return replay
        columns = replay.columns(now.source, now.models, progress)
        return columns, self._as_seen(roles_for(columns, now))

    def _show(self, columns: Columns, roles: tuple[LabelRole, ...]) -> None:
        is_first, self.columns = self.columns is None, columns
        self.roles.present(self.source, columns, roles)
        self.roles.show()
        self._ask()
        if is_first:
            (self.roles.first_undecided() or self.roles.positive).setFocus()

    def _set_positive(self, labels: tuple[str, ...]) -> None:
        assert self.columns
        try:
            self._show(self.columns, roles_for_positive(self.columns, labels, self.roles.chosen))
        except InputError as error:
            self.question.say(str(error))

    def _ask(self) -> None:
        try:
            self.proposal()
        except InputError as error:
            self.question.say(str(error))
        else:
            self.question.say("")

    def proposal(self) -> Proposal:
        if self.columns is None:
            raise InputError(_UNREADABLE)
        self.roles.check(self.columns)
        return self.bench.present.having(roles=self._as_seen(self.roles.chosen))
