"""Where a threshold is typed: one box, and those of all the tests in a combination."""

from collections.abc import Callable
from itertools import pairwise

from PySide6.QtWidgets import QWidget

from core.errors import InputError
from core.evaluation import Rows, Scored
from core.findings.zones import Place, three_zones
from core.project import Project
from core.quoting import quoted
from core.wording import decisions, numbers
from core.wording.scores import parse_score
from core.wording.zones import zone_name
from gui.document import Document
from gui.panels.fields import Field, labelled
from gui.widgets.forms import Kind
from gui.widgets.labels import Label, heading
from gui.widgets.layouts import column, holding


class ThresholdBox(Field):
    """For the threshold of the model at `place`, or else of the one shown. `is_second` means its other threshold."""

    def __init__(self, document: Document, is_second: bool) -> None:
        name = "Second threshold" if is_second else "Threshold"
        super().__init__(document, name, Kind(self._parse, lambda text: text or ""), self._with_threshold)
        self.is_second, self.written = is_second, ""
        self.place: int | None = None

    @property
    def test(self) -> Scored:
        """The box is on show only with scores."""
        shown = self.document.evaluation
        test = shown.models[self.place] if isinstance(shown, Rows) and self.place is not None else shown
        assert isinstance(test, Scored)
        return test

    @property
    def edge(self) -> Scored:
        return (self.is_second and self.test.second) or self.test

    @property
    def zone(self) -> str:
        """The name of the zone that it bounds, if there are three."""
        if not (found := three_zones(self.test)):
            return ""
        return zone_name(self.test.project, Place.POSITIVE if found.strict is self.edge else Place.NEGATIVE)

    def refresh(self) -> None:
        self.written = decisions.threshold_text(self.edge, self.edge.threshold)
        self.show_value(self.written)

    def changed(self, project: Project, change: Callable[[Project], Project]) -> Project:
        """`change` is to the shown model's first threshold, and is made to this one."""
        own = project.showing(self.test.project.shown)
        own = change(own.exchanged()).exchanged() if self.is_second else change(own)
        return own.showing(project.shown)

    def _parse(self, text: str) -> float:
        if text.strip().lower() == decisions.NOBODY:
            return self.edge.ranking.nobody
        if not text.strip():
            raise InputError("Type a threshold.")
        return parse_score(
            self.edge.model, text, numbers.MARKS.decimal, self.edge.analysis.result(self.edge.lens.model)
        )

    def _with_threshold(self, project: Project, threshold: float) -> Project:
        decisions.check_threshold(self.edge, threshold)
        return self.changed(project, lambda project: project.with_threshold(threshold))


class CombinedThresholds(QWidget):
    """A combination has no threshold of its own, and follows these."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.boxes = document, list[ThresholdBox]()
        self._lines: list[tuple[QWidget, Label]] = []
        self._column = column(heading("Thresholds"), spacing=4)
        self.setLayout(self._column)
        self._add_line()

    def _add_line(self) -> None:
        self.boxes.append(box := ThresholdBox(self.document, is_second=False))
        label = Label()
        self._lines.append((line := holding(labelled(label, box, 112)), label))
        self._column.addWidget(line)
        for before, after in pairwise(self.boxes):  # A new box would come last for Tab.
            self.setTabOrder(before, after)

    def present(self, tests: list[Scored]) -> None:
        edges = [(test, is_second) for test in tests for is_second in ((False, True) if test.second else (False,))]
        self.setVisible(bool(edges))
        while len(self.boxes) < len(edges):
            self._add_line()
        for at, (line, _) in enumerate(self._lines):
            line.setVisible(at < len(edges))
        for box, (_, label), (test, is_second) in zip(self.boxes, self._lines, edges, strict=False):
            box.place, box.is_second = test.project.shown, is_second
            box.refresh()
            name = quoted(test.model.name, 30)
            label.say(f"{box.zone}: {name}" if box.zone else name)
            box.setAccessibleName(f"{box.zone} threshold of {name}" if box.zone else f"Threshold of {name}")
