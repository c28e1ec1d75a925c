"""The inputs: where the counts come from, the table, the threshold and the setting."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QScrollArea

from core.evaluation import Evaluation, Rows, Scored
from core.examples import example_of
from core.project import Project
from core.quoting import quoted, shortened
from core.sections import needs
from core.wording import decisions, steps
from core.wording.actions import Action
from core.wording.text import Span, Text, aside, bold, link, say
from gui import theme
from gui.document import Document
from gui.panels.fields import labelled
from gui.panels.grid import Grid
from gui.panels.naming import Naming
from gui.panels.setting_controls import SettingControls
from gui.panels.threshold_boxes import CombinedThresholds
from gui.panels.threshold_controls import ThresholdControls
from gui.widgets.controls import Choice, link_button
from gui.widgets.labels import Prose, heading
from gui.widgets.layouts import column, configured, holding, row

_MARGIN = 14


def _origin(evaluation: Evaluation, last_file: Path | None) -> Text:
    """A title, a line or two about it, and what can be done about that."""
    project = evaluation.project
    starts = [link("Type a table", Action.NEW), link("Paste", Action.PASTE), link("Open a file", Action.OPEN)]
    if project.source and not isinstance(evaluation, Rows):
        title, about = "What-if", "You are editing a copy of the counts."
        starts = [link("Back to the file’s counts", Action.REVERT)]
    elif project.example:
        title = f"Example: {project.example}"
        about = example.story if (example := example_of(project)) else ""
    elif isinstance(evaluation, Rows):
        title, about = shortened(steps.files(evaluation.source), 36), decisions.rows_used(evaluation)
        starts = [link("Change columns", Action.COLUMNS), link("Open another file", Action.OPEN)]
    else:
        title, about = "Your own table", "Type over any count, and everything follows."
        starts[0] = link("Start again", Action.NEW)
    links = tuple(span for start in starts for span in (Span(" · "), start))[1:]
    text = say("{title}\n{about}\n", title=bold(shortened(title, 44)), about=aside(about)) + links
    if last_file and project.example:
        text += say("\nOr go back to {last}", last=link(shortened(last_file.name, 26), Action.REOPEN.of(last_file)))
    return text


def _models(project: Project) -> tuple[dict[str, str], str]:
    """The request that shows each column or typed table, with its name; and that of the present one."""
    if project.models:
        return {Action.SHOW.of(at): model.name for at, model in enumerate(project.models)}, Action.SHOW.of(
            project.shown
        )
    names = sorted([project.present_name, *(table.name for table in project.kept)], key=str.casefold)
    return {Action.SHOW_TABLE.of(name): name for name in names}, Action.SHOW_TABLE.of(project.present_name)


class Sidebar(QScrollArea):
    def __init__(self, document: Document) -> None:
        super().__init__(widgetResizable=True)
        configured(self, objectName="sidebar")
        self.document = document
        self._last_file: Path | None = None
        self.origin, self.rule = Prose(), Prose(muted=True, size=12)
        self.origin.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.origin.linkActivated.connect(document.requested, Qt.ConnectionType.QueuedConnection)
        self.naming = Naming(document)
        self.model, self.focus_class = Choice("Model shown"), Choice("Class against the rest")
        self.model_row, self.class_row = (
            holding(labelled(box.accessibleName(), box, 160)) for box in (self.model, self.focus_class)
        )
        self.grid, self.threshold = Grid(document), ThresholdControls(document)
        self.second, self.setting = ThresholdControls(document, is_second=True), SettingControls(document)
        self.combined = CombinedThresholds(document)
        self.links = {
            action: link_button(text, partial(document.requested.emit, action))
            for action, text in {
                Action.FILL: "Fill in from what I know",
                Action.RENAME: "Rename",
                Action.SWAP: "Swap positive",
                Action.TRANSPOSE: "Transpose",
            }.items()
        }
        links = self.links
        self.table = holding(
            column(
                row(heading("Confusion matrix"), links[Action.FILL], stretch=(1,)),
                self.grid,
                row(links[Action.SWAP], links[Action.TRANSPOSE], links[Action.RENAME], None, spacing=18),
                spacing=3,
            )
        )
        content = column(
            self.origin,
            column(self.model_row, self.class_row, spacing=4),
            column(self.table, self.rule, spacing=3),
            self.naming,
            self.threshold,
            self.second,
            self.combined,
            self.setting,
            None,
            spacing=12,
        )
        content.setContentsMargins(_MARGIN, 12, _MARGIN, 8)
        self.setWidget(holding(content))
        self.viewport().setBackgroundRole(QPalette.ColorRole.Base)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(theme.px(340))
        self.model.chosen.connect(lambda request: document.requested.emit(request))
        self.focus_class.chosen.connect(lambda index: document.requested.emit(Action.CLASS.of(index)))
        document.changed.connect(self.refresh)

    def offer_again(self, path: Path | None) -> None:
        """Until other work starts, the opening example also leads back to this file."""
        self._last_file = path
        self.origin.setMinimumHeight(0)
        self.refresh()

    def show_table(self, is_shown: bool) -> None:
        """With all that is about just its two classes."""
        self.table.setVisible(is_shown)
        self.setting.setVisible(is_shown and not self.document.project.agreement)
        self.class_row.setVisible(is_shown and self.focus_class.count() > 2)

    def toggle_names(self) -> None:
        self.show_names(not self.naming.in_full)

    def show_names(self, in_full: bool) -> None:
        self.naming.in_full = in_full
        self.refresh()
        if in_full:
            self.naming.fields["cases"].setFocus(Qt.FocusReason.TabFocusReason)

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        if not (self.document.dragging and isinstance(evaluation, Scored)):  # Such a drag changes none of them.
            self._refresh_names(evaluation)
        self.rule.say(
            decisions.prediction_rule(evaluation, beside_threshold=True) if isinstance(evaluation, Rows) else ""
        )
        is_scored, project = isinstance(evaluation, Scored), evaluation.project
        has_zone = is_scored and project.models[project.shown].second is not None
        for controls, is_shown in ((self.threshold, is_scored), (self.second, has_zone)):
            controls.setVisible(is_shown)
            if is_shown:
                controls.refresh()
        self.combined.present(needs.scores_within(evaluation))
        self.setting.refresh()

    def _refresh_names(self, evaluation: Evaluation) -> None:
        project = evaluation.project
        source, dataset = project.source, evaluation.file.dataset if evaluation.file else None
        self.origin.say(_origin(evaluation, self._last_file))
        # It never shrinks under the user's hands, or the next click would land in another cell.
        needed = self.origin.heightForWidth(self.width() - 2 * _MARGIN - self.verticalScrollBar().sizeHint().width())
        self.origin.setMinimumHeight(max(self.origin.minimumHeight(), needed))
        self.naming.refresh()
        self.links[Action.RENAME].setText("Hide names" if self.naming.in_full else "Rename")
        self.links[Action.RENAME].setVisible(self.naming.in_full or self.naming.isHidden())
        self.links[Action.FILL].setVisible(source is None)
        self.model.offer(*_models(project))
        self.model_row.setVisible(self.model.count() > 1)
        self.focus_class.offer(dict(enumerate(map(quoted, dataset.classes if dataset else ()))), project.focus_class)
