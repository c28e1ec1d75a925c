"""Every choice the user made: small, frozen and valid. `replace` validates each edit."""

import math
from collections.abc import Iterable, Sequence
from string import ascii_uppercase
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from core.cohort import MOST_COHORTS, Cohort
from core.errors import InputError
from core.model import Combination, Model
from core.quoting import quoted
from core.report_details import ReportDetails
from core.source import Source
from core.stats.catalogue import CLASS_METRICS, METRICS
from core.stats.costs import Setting
from core.stats.counts import MOST_CASES, Counts, Equivocal
from core.stats.intervals import DEFAULT_METHOD, Method
from core.stats.metric import Better
from core.stats.thresholds import Rule
from core.uses import Batch, OneCase, Volume, ZoneNames, require

MOST_MODELS = 10
MOST_COST = 1e15


class Words(Struct, frozen=True):
    cases: str = "cases"
    positive: str = "positive"
    negative: str = "negative"
    subject: str = "model"
    currency: str = ""


class Goal(Struct, frozen=True):
    """A floor, or a ceiling for a metric on which lower is better."""

    metric: str
    target: float
    on_interval: bool = True
    of_negative: bool = False  # After a swap, for a metric with no mirror: it is still about its own class.

    def __post_init__(self) -> None:
        metric = CLASS_METRICS.get(self.metric) or METRICS.get(self.metric)
        if metric is None or not (metric.formula or self.metric in CLASS_METRICS):
            raise InputError(f"A goal cannot be set for {quoted(self.metric)}. Choose a figure of the table.")
        if not (0 < self.target <= metric.bounds[1] or (self.target == 0 and metric.better is Better.LOWER)):
            limit = {"percent": "above 0% and at most 100%", "number": "above 0 and at most 1", "ratio": "above 0"}
            raise InputError(f"The goal for {quoted(metric.name)} must be {limit[metric.unit]}.")

    def mirrored(self) -> Goal:
        if self.metric not in METRICS:
            return self
        twin = METRICS[self.metric].mirror
        return replace(self, metric=twin) if twin else replace(self, of_negative=not self.of_negative)


class KeptTable(Struct, frozen=True):
    """Another model's counts, to compare with the present table."""

    name: str
    counts: Counts
    equivocal: Equivocal | None = None
    unchecked: tuple[int, int] = (0, 0)

    def __post_init__(self) -> None:
        require(0 < len(self.name.strip()) <= 200, "Give each model a name.")
        is_valid = all(isinstance(count, int) and 0 <= count <= 4 * MOST_CASES for count in self.counts)
        is_valid = is_valid and all(0 <= count <= MOST_CASES for count in self.unchecked)
        require(is_valid, f"The counts of {quoted(self.name)} are not valid.")

    def mirrored(self) -> KeptTable:
        equivocal = self.equivocal and self.equivocal.mirrored()
        return KeptTable(self.name, self.counts.mirrored(), equivocal, self.unchecked[::-1])


class Project(Struct, frozen=True):
    words: Words = Words()
    # Typed counts. Beside a source they are a what-if that hides the file's own.
    counts: Counts | None = None
    equivocal: Equivocal | None = None
    unchecked: tuple[int, int] = (0, 0)  # Beside typed counts: the flagged, and the cleared, with no true class.
    source: Source | None = None
    models: tuple[Model, ...] = ()
    shown: int = 0
    focus_class: int = 0
    class_order: tuple[int, ...] = ()
    swapped: bool = False
    transposed: bool = False
    method: Method = DEFAULT_METHOD
    setting: Setting = Setting()
    agreement: bool = False
    goals: tuple[Goal, ...] = ()
    bands: tuple[float, ...] = ()
    group_metric: str = "sensitivity"
    reference_group: str | None = None  # With None, the largest.
    pending_periods: int | None = None  # How many of the last still await outcomes. With None, the gaps say.
    cohorts: tuple[Cohort, ...] = ()
    pinned: float | None = None
    kept: tuple[KeptTable, ...] = ()
    table_name: str = ""  # Of the typed counts, among the kept tables.
    decimals: int | None = None  # Of the metrics, which are then written from 0 to 1 as textbooks do.
    example: str = ""
    report: ReportDetails = ReportDetails()
    volume: Volume = Volume()
    zone_names: ZoneNames = ZoneNames.CLINIC
    case: OneCase = OneCase()
    batch: Batch | None = None

    def __post_init__(self) -> None:
        equivocal = (self.equivocal.positives, self.equivocal.negatives) if self.equivocal else ()
        for count in (*(self.counts or ()), *equivocal, *self.unchecked):
            require(isinstance(count, int) and count >= 0, "A count must be a whole number, 0 or more.")
            require(count <= MOST_CASES, f"A count can be at most {MOST_CASES:,}.")
        require(len(self.kept) < MOST_MODELS, f"At most {MOST_MODELS} tables can be compared at once.")
        require(self.decimals is None or 1 <= self.decimals <= 8, "The decimals must be from 1 to 8.")
        require(self.counts is not None or self.models, "Choose a column of predictions or scores.")
        require(len(self.models) <= MOST_MODELS, f"At most {MOST_MODELS} models can be compared at once.")
        require(0 <= self.shown < max(len(self.models), 1), "The model to show does not exist.")
        require(not any(model.combines for model in self.models[:-1]), "Only the last model can combine the others.")
        if self.models and self.models[-1].combines:
            require(len(self.tests) > 1 and not self.models[-1].scored, "It takes two or more tests to combine them.")
        method, setting = self.method, self.setting
        require(0.5 <= method.confidence <= 0.9999, "The confidence level must be from 50% to 99.99%, such as 0.95.")
        require(0.01 <= method.beta <= 100, "β must be from 0.01 to 100.")
        require(0 <= method.sensitivity_weight <= 1, "The weight of sensitivity must be from 0 to 1.")
        require(
            setting.prevalence is None or 1e-12 <= setting.prevalence <= 1 - 1e-12,
            "The prevalence must be above 0% and below 100%.",
        )
        for cost in (setting.cost_fn, setting.cost_fp, setting.benefit_tp, setting.cost_action):
            require(cost is None or 0 <= cost <= MOST_COST, f"A cost or benefit must be from 0 to {MOST_COST:,.0f}.")
        require(0 < setting.success <= 1, "How often acting works must be above 0% and at most 100%.")
        require(len(self.words.currency) <= 12, "Give the currency as a sign or a short name, such as € or CHF.")
        require(
            self.group_metric in METRICS or self.group_metric in CLASS_METRICS,
            f"There is no metric called {quoted(self.group_metric)}.",
        )
        require(all(map(math.isfinite, self.bands)), "The edges of the bands must be numbers.")
        require(len(self.cohorts) <= MOST_COHORTS, f"At most {MOST_COHORTS} sets of new data can be added.")
        names = {cohort.name for cohort in self.cohorts}
        require(len(names) == len(self.cohorts), "Two sets of new data have the same name. Give each its own.")
        require((self.pending_periods or 0) >= 0, "The number of periods that await outcomes must be 0 or more.")

    @property
    def model(self) -> Model | None:
        return self.models[self.shown] if self.models else None

    @property
    def tests(self) -> tuple[Model, ...]:
        """The models that are columns."""
        return tuple(model for model in self.models if not model.combines)

    @property
    def reviews_between(self) -> bool:
        """Whether the shown model's capacity is for the middle zone alone, since the blocked need no review."""
        model = self.models[self.shown]
        kinds = [cut.rule and cut.rule.kind for cut in (model.cut, model.second) if cut]
        return self.zone_names is ZoneNames.REVIEW and len(kinds) == 2 and kinds[0] == "top" != kinds[1]

    @property
    def acts_on_other_class(self) -> bool:
        """Whether a swap has come after an action, a capacity or a block was set, which all stay with their class."""
        model = self.model
        if self.setting.has_action or model is None:
            return self.setting.acts_on_negative
        if model.rule and model.rule.kind == "top":
            return model.set_while_swapped != self.swapped
        is_blocking = self.zone_names is ZoneNames.REVIEW
        return bool(is_blocking and model.second and model.second.set_while_swapped != self.swapped)

    @property
    def can_settle_doubts(self) -> bool:
        return len(self.tests) == 2 and any(test.second for test in self.tests)

    def with_combination(self, way: Combination | None) -> Project:
        tests = self.tests
        if way is None:
            return replace(self, models=tests, shown=self.shown if self.shown < len(tests) else 0)
        require(
            way is not Combination.GREY_ZONE or self.can_settle_doubts, "That takes two tests, one with a grey zone."
        )
        return replace(self, models=(*tests, way.of(len(tests))))

    @property
    def combination(self) -> Combination | None:
        return self.models[-1].combines if self.models else None

    @property
    def present_name(self) -> str:
        return self.model.name if self.model else self.table_name or self.unused_name()

    def unused_name(self, *besides: str) -> str:
        taken = {*besides, *(table.name for table in self.kept)}
        return next(letter for letter in ascii_uppercase if letter not in taken)

    def with_tables(self, kept: Sequence[KeptTable], present_name: str) -> Project:
        names = [present_name, *(table.name for table in kept)]
        require(all(names), "Give each model a name.")
        require(len(set(names)) == len(names), "Two models have the same name. Give each its own.")
        return replace(self, kept=tuple(kept), table_name="" if self.model else present_name)

    def showing_table(self, name: str) -> Project:
        """Bring a kept table into the grid, and keep the typed one in its place."""
        wanted = next((table for table in self.kept if table.name == name), None)
        if wanted is None or self.counts is None:
            return self
        present = KeptTable(self.present_name, self.counts, self.equivocal, self.unchecked)
        kept = tuple(present if table is wanted else table for table in self.kept)
        shown = self.with_counts(wanted.counts, wanted.equivocal)
        return replace(shown, unchecked=wanted.unchecked, kept=kept, table_name=name)

    def with_words(self, **changes: str) -> Project:
        return replace(self, words=replace(self.words, **changes))

    def with_counts(self, counts: Counts, equivocal: Equivocal | None) -> Project:
        """Typing over an example table makes it the user's own. Over simulated rows it is only a what-if."""
        return replace(self, counts=counts, equivocal=equivocal, example=self.example if self.source else "")

    def with_setting(self, **changes: float | None) -> Project:
        return replace(self, setting=self.setting.with_changes(**changes))

    def with_method(self, **changes: Any) -> Project:
        return replace(self, method=replace(self.method, **changes))

    def with_model(self, **changes: Any) -> Project:
        """Change the shown model. That ends a what-if, since the counts follow from the file again."""
        models = list(self.models)
        models[self.shown] = replace(models[self.shown], **changes)
        return replace(self.from_file(), models=tuple(models))

    def with_label(self, label: str) -> Project:
        others = [model.name for at, model in enumerate(self.models) if at != self.shown]
        require(label.strip() not in others, "Another model has that name. Choose a different one.")
        return replace(self, models=self.with_model(label=label).models)

    def with_threshold(self, threshold: float | None, rule: Rule | None = None) -> Project:
        return self.with_model(threshold=threshold, rule=rule, set_while_swapped=self.swapped, set_beforehand=False)

    def exchanged(self) -> Project:
        """Whatever can be done to the threshold can be done to the second one this way."""
        return self.with_model(**asdict(self.models[self.shown].exchanged()))

    def ranked_plainly(self) -> Project:
        return replace(self, models=tuple(model.ranked_by("") for model in self.models))

    def in_step_with(self, old: Source | None) -> Project:
        """A new column of amounts takes the place of one amount for all, and ends any ranking by the old column."""
        amount = self.source and self.source.amount
        models = tuple(model if model.by_value == amount else model.ranked_by("") for model in self.models)
        is_new = amount and amount != (old and old.amount)
        return replace(self.with_setting(benefit_tp=None) if is_new else self, models=models)

    def with_rule(self, **changes: Any) -> Project:
        """Adjust the shown model's rule, which stays about the class that it was set for."""
        rule = self.models[self.shown].rule
        return self.with_model(rule=replace(rule, **changes)) if rule else self

    def with_cheapest_thresholds(self, places: Iterable[int]) -> Project:
        project = self
        for at in places:
            project = project.showing(at).with_threshold(None, Rule("cost"))
        return project.showing(self.shown)

    def with_class(self, index: int, name: str) -> Project:
        """One class against the rest."""
        project = self.swap() if self.swapped else self
        return replace(project.from_file().with_words(positive=name, negative=f"not {name}"), focus_class=index)

    def with_score_reversed(self, index: int) -> Project:
        lower = not self.models[index].lower_is_positive
        return replace(
            self.showing(index).with_model(lower_is_positive=lower, threshold=None, second=None, set_beforehand=False),
            shown=self.shown,
            pinned=None,
        )

    def from_file(self) -> Project:
        if (self.counts, self.equivocal, self.unchecked) == (None, None, (0, 0)):
            return self
        return replace(self, counts=None, equivocal=None, unchecked=(0, 0))

    def showing(self, index: int) -> Project:
        return replace(self.from_file(), shown=index, pinned=self.pinned if index == self.shown else None)

    def swap(self) -> Project:
        """Call the other class positive. The table is mirrored exactly."""
        models = self.models
        if way := self.combination:
            models = (*self.tests, replace(way.mirror.of(len(self.tests)), label=models[-1].label))
        return replace(
            self,
            models=models,
            swapped=not self.swapped,
            unchecked=(self.unchecked[1], self.unchecked[0]),
            words=replace(self.words, positive=self.words.negative, negative=self.words.positive),
            counts=self.counts.mirrored() if self.counts else None,
            equivocal=self.equivocal.mirrored() if self.equivocal else None,
            kept=tuple(table.mirrored() for table in self.kept),
            setting=self.setting.mirrored(),
            goals=tuple(goal.mirrored() for goal in self.goals),
            case=self.case.mirrored(),
            pinned=None,
        )
