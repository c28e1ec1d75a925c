"""Editors for the steps that keep, link, combine and group rows, and for the truth."""

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from core.errors import InputError
from core.files.cases.changing import Proposal
from core.files.cases.suggest import exchanged
from core.files.cases.suggest_link import with_keys
from core.files.steps.gathering import FILE_COLUMN
from core.files.steps.sheet import Holds
from core.model import Combination, untested_for
from core.quoting import quoted, shortened
from core.source import BY_ORDER, ONE_ROW, Condition, Link, Period, Repeats, Split, Test, Untested
from core.wording import numbers, questions, typed
from gui.panels.preparing.editor import Bench, ConditionForm, Editor, spliced
from gui.panels.preparing.merging import MergingForm
from gui.widgets.controls import Choice, link_button
from gui.widgets.labels import word
from gui.widgets.layouts import column, configured, holding
from gui.widgets.preparing import LinkForm, Ticks
from gui.widgets.wrapping import Wrapping

_REPEATS = {
    Repeats.FIRST: "The first",
    Repeats.FIRST_CLEAR: "The first clear result",
    Repeats.LAST: "The last",
    Repeats.HIGHEST: "The most positive",
    Repeats.TOGETHER: "All, as belonging together",
    Repeats.INDEPENDENT: "All, as unrelated",
}
_WAYS = {  # For two tests, and for more.
    Combination.ANY: (
        "Rule out only if both are negative (flag if either is positive)",
        "Rule out only if all are negative (flag if any is positive)",
    ),
    Combination.ALL: ("Rule in only if both are positive", "Rule in only if all are positive"),
    Combination.UNTIL_POSITIVE: ("Do the next test only after a negative one, and flag any positive",) * 2,
    Combination.IN_TURN: ("Do the next test only after a positive one, to confirm it",) * 2,
    Combination.GREY_ZONE: ("One test rules in and out, and the other decides its grey zone",) * 2,
}


def _reason_box(text: str, example: str) -> tuple[QLineEdit, QWidget]:
    """And the line that holds it."""
    box = QLineEdit(text, placeholderText=f"optional, such as “{example}”", maxLength=200)
    box.setAccessibleName("Reason for excluding the others")
    return box, holding(Wrapping(word(box.accessibleName()), box))


class Keep(Editor):
    undo = "change which rows are kept"

    def __init__(self, bench: Bench, at: int | None = None, name: str | None = None) -> None:
        super().__init__(bench)
        self.at, start = (len(self.source.keep), None) if at is None else (at, self.source.keep[at])
        self.form = ConditionForm(bench, start.column if start else name, start, offers_range=True)
        self.reason, line = _reason_box(start.reason if start else "", "Not an adult")
        self.setLayout(column(self.form, line, spacing=6))

    def proposal(self) -> Proposal:
        conditions = self.form.conditions(self.reason.text().strip())
        source = self.source
        # Otherwise a second visit would quietly stand in for a first that this condition excludes.
        follows_earliest = bool(source.repeats is Repeats.FIRST and source.repeats_by and not source.keep)
        keep = spliced(source.keep, self.at, *conditions)
        return self.bench.present.having(keep=keep, repeats_first=source.repeats_first or follows_earliest)


class Truth(Editor):
    undo = "change the truth"

    def __init__(self, bench: Bench, name: str | None = None) -> None:
        super().__init__(bench)
        source = self.source
        cut, side = source.positive_when, "positive"
        if bench.is_swapped(source.actual):
            cut, side = cut and cut.opposite, "negative"
        positives = tuple(role.label for role in source.roles if (role.column, role.role) == (source.actual, side))
        start = cut or (Condition(source.actual, Test.IS, positives) if positives else None)
        self.form, self.raters = ConditionForm(bench, name or source.actual, start), Ticks("Other raters")
        self.rated = configured(holding(Wrapping(word("Take the majority with"), self.raters)), visible=False)
        self.more = link_button("Several raters judged each case…", self._show_raters)
        self.setLayout(column(Wrapping(word("Positive when"), self.form), self.more, self.rated, spacing=6))
        if source.raters and not name:
            self._show_raters()

    def _show_raters(self) -> None:
        taken = {self.form.column.value, *(model.column for model in self.bench.project.tests)}
        found = self.bench.profiles
        ours = found[self.form.column.value].labels.keys()
        # Another rater gives some of the same answers.
        names = [name for name, each in found.items() if name not in taken and ours & each.labels.keys()]
        self.raters.offer(list(dict.fromkeys([*names, *self.source.raters])), self.source.raters)
        self.rated.show()
        self.raters.setFocus()
        self.more.hide()

    def proposal(self) -> Proposal:
        source, name = self.source, self.form.column.value
        chosen = self.bench.present.having(
            actual=name, raters=tuple(each for each in self.raters.ticked if each != name)
        )
        # The truth and a prediction were each taken for the other.
        models = (
            exchanged(source.actual, name, self.bench.profiles) if each.column == name and not each.scored else each
            for each in chosen.models
        )
        chosen, is_swapped = replace(chosen, models=tuple(models)), self.bench.is_swapped(name)
        if self.form.ticks.count() and not self.form.ticks.ticked and not any(model.scored for model in chosen.models):
            return chosen.having(
                positive_when=None, roles=source.roles if name == source.actual else ()
            )  # Many classes.
        condition = self.form.condition()
        condition = condition.opposite if is_swapped else condition
        is_cut = not self.form.ticks.count()
        is_same = name == source.actual and is_cut == bool(source.positive_when)
        chosen = chosen.having(positive_when=condition if is_cut else None, roles=source.roles if is_same else ())
        if is_cut:
            return chosen
        others = tuple(text for text in self.form.ticks.texts if text not in condition.values)
        if not others:
            raise InputError(f"Leave one or more values of {quoted(name)} unticked, for the other class.")
        return replace(chosen, positives=condition.values if condition.test is Test.IS else others)


class Linking(Editor):
    undo = "link a file"

    def __init__(self, bench: Bench, link: Link) -> None:
        super().__init__(bench)
        self.form = LinkForm()
        self.setLayout(Wrapping(word(shortened(link.file.name, 40)), self.form))
        self.form.changed.connect(lambda link: None if link.key else self._read(link))
        self._read(link)

    def _read(self, link: Link) -> None:
        bench = self.bench
        bench.work(
            lambda progress: with_keys(bench.replay, self.source, link, progress),
            lambda found: self.form.present(*found),
        )

    def proposal(self) -> Proposal:
        if self.form.link is None:
            raise InputError("That file could not be read. Cancel, and choose another.")
        return self.bench.present.having(link=self.form.link)


class Repeating(Editor):
    undo = "change an ID’s rows"

    def __init__(self, bench: Bench, name: str | None = None) -> None:
        super().__init__(bench)
        self.column, self.way = Choice("ID column", letters=11), Choice("Rows to use", _REPEATS, 17)
        self.column.offer(bench.names, name or self.source.case_column)
        self.way.select(self.source.repeats or Repeats.FIRST)
        self.order = Choice("What says which is first", letters=11)
        orders = {each: f"by {each}" for each, found in bench.profiles.items() if found.is_numeric or found.is_dates}
        self.order.offer({None: "in the file", **orders}, self.source.ordered_by)
        self.is_first = configured(
            QCheckBox("Do this before keeping only some rows"), checked=self.source.repeats_first
        )
        sentence = Wrapping(word("For each"), self.column, word("use"), self.way, self.order)
        self.reason, self._reason_line = _reason_box(self.source.repeats_reason, "A later visit")
        self.setLayout(column(sentence, self._reason_line, self.is_first, spacing=6))
        self.way.chosen.connect(self._show)
        self._show(self.way.value)

    def _show(self, way: Repeats) -> None:
        self.order.setVisible(way in BY_ORDER)
        self._reason_line.setVisible(way in ONE_ROW)
        self.is_first.setVisible(way in ONE_ROW and bool(self.source.keep))

    def proposal(self) -> Proposal:
        if (name := self.column.value) is None:
            raise InputError("Choose the column that holds the ID.")
        return self.bench.present.having(
            identifier=self.source.identifier if name == self.source.case_column else name,
            repeats=self.way.value,
            repeats_by=self.order.value,
            repeats_first=self.is_first.isChecked(),
            repeats_reason=self.reason.text().strip(),
        )


class Dates(Editor):
    undo = "change how dates are read"

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.order = Choice("Order of day and month", questions.DATE_ORDERS, 26)
        self.order.select(self.source.date_order)
        self.setLayout(Wrapping(self.order))

    def proposal(self) -> Proposal:
        return self.bench.present.having(date_order=self.order.value)


class Combining(Editor):
    undo = "combine tests"

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        has_zone, are_more = bench.project.can_settle_doubts, len(bench.project.tests) > 2
        ways = {way: texts[are_more] for way, texts in _WAYS.items() if has_zone or way is not Combination.GREY_ZONE}
        self.way = Choice("How to combine the tests", ways, 52)
        self.way.select(bench.project.combination or (Combination.GREY_ZONE if has_zone else Combination.ANY))
        self.setLayout(Wrapping(self.way))

    def proposal(self) -> Proposal:
        way = self.way.value
        untested = (settling := untested_for(way)) and settling.as_seen(self.bench.project.swapped)
        assert self.bench.state.analysis
        is_answered = self.source.untested is Untested.CHANCE or self.bench.state.analysis.dataset.account.skipped_tests
        chosen = self.bench.present if is_answered else self.bench.present.having(untested=untested)
        return replace(chosen, then=lambda project: project.with_combination(way).showing(len(project.tests)))


class _SplitForm(QWidget):
    def __init__(self, bench: Bench, title: str, name: str | None, split: Split | None) -> None:
        super().__init__()
        self.bench, self.column = bench, Choice(title, letters=14)
        self.period = Choice(f"{title}: period", {each: f"by {each}" for each in Period})
        edges = "; ".join(map(numbers.exact, split.bands if split else ()))
        self.bands = configured(
            QLineEdit(edges, placeholderText="bands from, such as 40; 65"), accessibleName=f"{title}: bands"
        )
        self.column.offer({None: "None", **bench.names}, name)
        self.period.select(split.period if split and split.period else Period.MONTH)
        self.setLayout(Wrapping(self.column, self.period, self.bands))
        self.column.chosen.connect(self._show)
        self._show(name, bool(split and split.period))

    def _show(self, name: str | None, has_period: bool = False) -> None:
        sheet = self.bench.sheet
        self.has_dates = has_period or (name is not None and sheet.holds(name) is Holds.DATES)
        self.has_numbers = not self.has_dates and name is not None and sheet.values.are_numbers(sheet.table.find(name))
        self.period.setVisible(self.has_dates)
        self.bands.setVisible(self.has_numbers)

    def split(self) -> Split | None:
        if self.has_dates:
            return Split(self.column.value, period=self.period.value)
        edges = typed.parse_list(self.bands.text()) if self.has_numbers else []
        return Split(self.column.value, tuple(sorted(set(edges)))) if edges else None


class Grouping(Editor):
    undo = "change the groups"

    def __init__(self, bench: Bench, name: str | None = None) -> None:
        super().__init__(bench)
        names = list(dict.fromkeys(filter(None, [*self.source.group_columns, name])))
        chosen = zip(("Group by", "And by"), [*names[:1], *names[1:][-1:], None, None], strict=False)
        self.forms = [_SplitForm(bench, title, each, self.source.split_of(each or "")) for title, each in chosen]
        self.merging = configured(MergingForm(bench), visible=False)
        self.more = link_button("Merge or part groups…", self._show_merging)
        sentence = Wrapping(word("by"), self.forms[0], word("and by"), self.forms[1])
        self.setLayout(column(sentence, self.more, self.merging, spacing=6))
        for form in self.forms:
            form.column.chosen.connect(self._read_labels)

    def _show_merging(self) -> None:
        self.merging.show()
        self.merging.setFocus()
        self.more.hide()
        self._read_labels()

    def _read_labels(self) -> None:
        if not self.merging.isHidden():
            self.merging.read([form.column.value for form in self.forms if form.column.value and not form.has_dates])

    def proposal(self) -> Proposal:
        first, second, *_ = [*filter(None, (form.column.value for form in self.forms)), None, None]
        splits = tuple(filter(None, (form.split() for form in self.forms)))
        labels = tuple(each for name in filter(None, (first, second)) for each in self.merging.labels(name))
        return self.bench.present.having(group=first, second_group=second, splits=splits, group_labels=labels)


class Timing(Editor):
    undo = "change the dates"

    def __init__(self, bench: Bench, name: str | None = None) -> None:
        super().__init__(bench)
        time, dated = self.source.time, (each for each in bench.names if bench.sheet.holds(each) is Holds.DATES)
        self.column = Choice("Column of dates", letters=14)
        self.period = Choice("Period", {each: f"by {each}" for each in Period})
        by_file = FILE_COLUMN if self.source.added else None  # Their names may say when they are from.
        self.column.offer(bench.names, name or (time.column if time else next(dated, by_file)))
        cuts = (cut for model in bench.project.tests for cut in (model.cut, model.second))
        of_capacity = next((Period(cut.rule.per) for cut in cuts if cut and cut.rule and cut.rule.per), None)
        self.period.select(of_capacity or (time.period if time else Period.MONTH))
        self.setLayout(Wrapping(word("Follow the results"), self.period, word("of"), self.column))

    def proposal(self) -> Proposal:
        if self.column.value is None:
            raise InputError("Choose the column that says when each case was seen.")
        return self.bench.present.having(time=Split(self.column.value, period=self.period.value))
