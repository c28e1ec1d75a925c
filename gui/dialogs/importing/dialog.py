"""Preview a file, confirm what its columns mean, and load it. The open work is untouched until that succeeds."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec.structs import replace
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from core.errors import InputError
from core.files.cases.columns import Columns
from core.files.cases.design_questions import Question
from core.files.cases.finding import Files
from core.files.cases.importing import wanted_names
from core.files.cases.lookalikes import Lookalike, backward_scores, claim, find_lookalikes
from core.files.cases.naming import class_name
from core.files.cases.replay import role_columns
from core.files.cases.suggest import row_choices, second_result, suggest_columns, with_steps_of
from core.files.cases.suggest_roles import roles_for_positive
from core.files.cases.suggest_truth import is_doubtful_truth
from core.files.cleaning.labels import Label as FileLabel
from core.model import Model
from core.quoting import shortened
from core.source import LabelRole, Link, OtherFile, ReadOptions, Source
from core.wording import questions
from core.wording.importing import (
    LINK_FILE,
    Answer,
    another_result,
    backwards,
    import_sentence,
    lookalike_question,
    offer_to_link,
    what_is_lacking,
)
from core.wording.text import Text
from gui import theme
from gui.dialogs.design_question import DesignQuestion
from gui.dialogs.importing.columns import ColumnsForm
from gui.dialogs.importing.preview import Preview
from gui.dialogs.importing.reading import Opened
from gui.document import State
from gui.widgets.dialog import Dialog
from gui.widgets.file_choice import choose_source, recent_files
from gui.widgets.labels import Label
from gui.widgets.layouts import column, configured, row, scrolling
from gui.widgets.meanings import RolesForm
from gui.widgets.read_options import ABOUT_READING, OptionsForm

# What to do once the columns have first been read.
Opening = Literal["ask", "confirm", "confirm_if_known"]


class ImportDialog(Dialog):
    """With `earlier`, it reads that work’s file again, and stays open only if something has to be asked."""

    def __init__(
        self,
        parent: QWidget,
        data: Path | bytes,
        loaded: Callable[[State], object],
        earlier: State | None = None,
        opening: Opening = "ask",
        others: Sequence[Path] = (),
    ) -> None:
        self.data, self.loaded, self.earlier, self.opening = data, loaded, earlier, opening
        start = earlier.project if earlier else None
        kept, self.files = start.source if start else None, earlier.files if earlier else Files()
        self.name = data.name if isinstance(data, Path) else kept.name if kept else "Pasted rows"
        self.opened: Opened | None = None
        self._others = others  # Until they have become steps.
        self.columns: Columns | None = None
        self.took_effort = False  # Whether the user chose anything, which would be lost without saving.
        self._kept_roles = kept.roles if kept else ()
        self._within_one: list[bool] = []
        self._lookalike: Lookalike | None = None
        # Scores that the user has vouched for, now or when the file was first opened, and for which positive class.
        self._vouched = {claim(model, kept) for model in start.tests} if start and kept else set()
        self._second: Model | None = None
        self._answers: list[Source] = []
        self.choices = ColumnsForm(kept or Source(self.name, ""), start.tests if start else ())
        self.roles, self.options = RolesForm(), OptionsForm(kept.options if kept else ReadOptions())
        self.preview, self.sentence = Preview(), Label(kind="hint")
        forms = row(scrolling(column(self.choices, None)), self.roles, spacing=18, stretch=(3, 2))
        body = column(self.options, self.preview, forms, self.sentence, stretch=(0, 2, 3))
        super().__init__(
            parent,
            f"Open {shortened(self.name, 60)}" + (f" and {len(others)} more" if others else ""),
            body,
            "Open",
            760,
        )
        self.choices.show_choices()
        self.resize(theme.px(1020), min(theme.px(660), self.screen().availableSize().height() - 60))
        self.options.changed.connect(self._open_table)
        self.choices.changed.connect(self._read_columns)
        self.choices.relinked.connect(self._relinked)
        self.choices.link_offer.clicked.connect(self._link_file)
        self.roles.changed.connect(self._keep_roles)
        self.roles.positive_chosen.connect(self._set_positive)
        for signal in (self.options.changed, self.choices.changed, self.roles.changed, self.roles.positive_chosen):
            signal.connect(self._note_effort)
        self.sentence.linkActivated.connect(self._answer)
        self.message.linkActivated.connect(self._answer)
        self.finished.connect(self._release)
        self._open_table()

    def _note_effort(self) -> None:
        self.took_effort = True

    def _release(self) -> None:
        self.opened = self.columns = self.earlier = None

    def _link_file(self) -> None:
        def chosen(file: OtherFile) -> None:
            self.choices.source = replace(self.choices.source, link=Link(file, "", ""))
            self.choices.models = self.choices.models if self.earlier else ()  # The truth may be in that file.
            self._relinked()

        if path := choose_source(self, "Link another file"):
            self.work(lambda _: self.files.described(path), chosen)

    def _relinked(self) -> None:
        self._note_effort()
        self._open_table()

    def _open_table(self) -> None:
        options = self.options.options
        wanted = wanted_names(self.choices.source, self.choices.models) if self.earlier and options.sheet else ()
        self.opened = None
        self.choices.setEnabled(False)
        self._show_columns(None)
        source = replace(self.choices.source, options=options)
        self.work(
            partial(
                Opened.of, self.data, source, tuple(filter(None, wanted)), self.files, recent_files(), self._others
            ),
            self._show_table,
        )

    def _show_table(self, opened: Opened) -> None:
        self.opened, choices, source = opened, self.choices, opened.source
        choices.source, choices.linkable, self._others = source, opened.linkable, ()
        choices.profiles = {profile.name: profile for profile in opened.profiles}
        choices.setEnabled(True)
        self.options.present(opened.table)
        self.preview.present(opened.whole)
        needed = role_columns(source, choices.models) if source.is_by_row else wanted_names(source, ())
        is_unlinked = source.other_files and opened.whole is opened.table
        try:
            if not choices.models or not (is_unlinked or all(map(opened.whole.matches, needed))):
                self.opening = "ask" if self.earlier else self.opening
                suggested, choices.models = (
                    row_choices(self.name, opened.profiles)
                    if source.other_files
                    else suggest_columns(self.name, opened.whole, opened.profiles)
                )
                choices.source = with_steps_of(source, suggested)
        except InputError as error:
            choices.source, choices.models = with_steps_of(source, Source(self.name, "")), ()
            self.fail(error)
        else:
            self._read_columns()
        choices.show_choices()
        if choices.needs_cut and choices.models:
            choices.cut_value.setFocus()

    def _read_columns(self) -> None:
        source, models = self.choices.source, self.choices.models
        self._show_columns(None)
        self.preview.tint((source.actual, *source.raters), source.two_columns or [model.column for model in models])
        if self.opened and models and not self.choices.needs_cut:
            read = partial(self.opened.read, source, models, self._kept_roles)
            self.work(read, lambda answer: self._show_read(*answer))
        else:
            self.stop()
            self._ask(what_is_lacking(source, bool(models)) + self._offer_to_link())
            if self.opened and self.opened.whole is self.opened.table and source.link:
                self.work(partial(self.opened.replay.store, replace(source, actual=""), ()), lambda _: None)

    def _show_read(self, columns: Columns, roles: tuple[LabelRole, ...], within_one: list[bool]) -> None:
        self._within_one = within_one
        self._show_columns(columns, roles)

    def _show_columns(self, columns: Columns | None, roles: tuple[LabelRole, ...] = ()) -> None:
        self.columns = columns
        self.roles.present(self.choices.source, columns, roles)
        self.sentence.say("")
        if columns is None:
            return
        is_ready, opening, self.opening = self._review(), self.opening, "ask"
        if not self.took_effort:  # Enter then confirms, or the keys go straight to what needs an answer.
            asking = self.roles.first_undecided()
            (asking or (self.action if is_ready else self.message)).setFocus()
        is_table = self.choices.source.shape == "table"
        is_known = set(self.roles.chosen) <= set(self._kept_roles) if self.earlier else is_table
        if is_ready and (opening == "confirm" or (opening == "confirm_if_known" and is_known)):
            self.confirm()

    def _set_positive(self, labels: tuple[str, ...]) -> None:
        if self.columns:
            try:
                self._show_columns(self.columns, roles_for_positive(self.columns, labels, self.roles.chosen))
                self._keep_roles()
            except InputError as error:
                self.fail(error)

    def _keep_roles(self) -> None:
        """What the user has decided outlives a change of columns; mere suggestions do not."""
        self._kept_roles = self.roles.chosen
        self._review()

    def _review(self) -> bool:
        assert self.columns
        try:
            self.roles.check(self.columns)
        except InputError as error:
            self._hold_back(str(error), "notice")
            return False
        source, models = replace(self.choices.source, roles=self.roles.chosen), self.choices.models
        doubted = find_lookalikes(self.columns, models, source.roles)
        self._lookalike = next((each for each in doubted if claim(each.model, source) not in self._vouched), None)
        if self._lookalike:
            self._ask(lookalike_question(self._lookalike, models.index(self._lookalike.model)))
            return False
        for model in backward_scores(self.columns, models, source.roles):
            if claim(model, source) not in self._vouched:
                self._ask(backwards(model, models.index(model), class_name(self._negatives())))
                return False
        self.message.say("")
        self._second = second_result(list(self.choices.profiles.values()), source, models)
        sentence = import_sentence(source, models, self.columns, self._within_one)
        self.sentence.say(sentence + another_result(self._second) + self._offer_to_link())
        configured(self.action, enabled=True, default=True, accessibleDescription=self.sentence.plain_text)
        return True

    def _negatives(self) -> list[FileLabel]:
        assert self.columns
        actual = self.columns.actual
        return [label for label in actual.present if self.roles.roles[actual.name, label.key] == "negative"]

    def _offer_to_link(self) -> Text:
        source, found = self.choices.source, self.choices.profiles
        if source.link or not source.is_by_row:
            return ()
        truth = found.get(source.actual)
        is_lacking = truth is None or not self.choices.models or is_doubtful_truth(truth, list(found.values()))
        return offer_to_link() if is_lacking else ()

    def _answer(self, target: str) -> None:
        kind, _, place = target.partition(":")
        if kind == LINK_FILE:
            self._link_file()
        elif kind == questions.ANSWER:
            self.choices.source = self._answers[int(place)]
            if self.columns:  # It was asked on confirming.
                self._kept_roles, self.opening = self.roles.chosen, "confirm"
            self._relinked()
        else:
            self._answer_about_model(target)

    def _answer_about_model(self, target: str) -> None:
        answer, at = Answer(target.partition(":")[0]), int(target.partition(":")[2])
        model = self.choices.models[at]
        self._note_effort()
        match answer:
            case Answer.CORRECT if self._lookalike:
                self.choices.choose(self.choices.source, self._lookalike.corrected(self.choices.models))
            case Answer.REVERSE:
                self.choices.set_model(at, replace(model, lower_is_positive=not model.lower_is_positive))
            case Answer.OTHER_CLASS:
                self._set_positive(tuple(label.text for label in self._negatives()))
            case Answer.COMPARE:
                self.choices.set_model(len(self.choices.models), self._second)
            case Answer.AS_WRITTEN:
                self._vouched.add(claim(model, replace(self.choices.source, roles=self.roles.chosen)))
                self._keep_roles()
            case Answer.PROBABILITY | Answer.MEASUREMENT:  # Nothing need be read again.
                models = list(self.choices.models)
                models[at] = replace(model, may_be_probability=answer is Answer.PROBABILITY)
                self.choices.models = tuple(models)
                self._review()

    def _redesign(self, source: Source) -> None:
        self.choices.source, self._kept_roles, self.opening = source, source.roles, "confirm"
        self._note_effort()
        self.choices.show_choices()
        self._read_columns()

    def _hold_back(self, text: Text | str, look: str) -> None:
        self.message.setObjectName("error")  # So that a screen reader announces it.
        self.message.say(text)
        self.message.setObjectName(look)
        self.style().polish(self.message)
        QApplication.sendEvent(self.message, QEvent(QEvent.Type.StyleChange))  # For the new look's padding.
        self.sentence.say("")
        self.action.setEnabled(False)

    def _ask(self, question: Text) -> None:
        """A question is no fault of the user's, and is not put in red."""
        self._hold_back(question, "notice")

    def fail(self, error: InputError) -> None:
        if isinstance(error, Question) and self.columns:
            DesignQuestion(self, error, self._redesign, self.columns.table.names).open()
            return
        if self.opened is None:
            self.options.caption.say("The file could not be read.")
        if answers := questions.answers(error, self.choices.source):
            self._answers = list(answers.values())
            self._ask(questions.asked(error, list(answers)))
        else:
            self._hold_back(str(error), "error")
        if error.remedy in ABOUT_READING:
            self.options.expand()

    def confirm(self) -> None:
        assert self.opened and self.columns
        options = replace(self.options.options, sheet=self.opened.table.options.sheet)
        source = replace(self.choices.source, name=self.name, options=options, roles=self.roles.chosen)
        self.work(partial(self.opened.load, self.columns, source, self.choices.models, self.earlier), self._finish)

    def _finish(self, state: State) -> None:
        self.accept()
        self.loaded(state)
