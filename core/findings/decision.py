"""What someone should do, all the findings considered."""

from enum import Enum, auto
from operator import neg

from msgspec import Struct

from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings import models, trend
from core.findings.acceptance import Acceptance, acceptance
from core.findings.change import Change
from core.findings.gaps import Side
from core.findings.guessing import Guessing, against_guessing, table_beats_guessing
from core.findings.recommendation import at_capacity, recommendation, reviews
from core.findings.rivals import outdone
from core.findings.validation import validations
from core.findings.zones import three_zones
from core.stats.intervals import Estimate
from core.stats.memo import once

_FAILED = (Change.WORSE, Change.TRADED)
_RANKED_BY = ("auc", "accuracy", "balanced_accuracy")


class Course(Enum):
    """The first that applies is the one to take."""

    CHECK_MORE = auto()
    BACKWARDS = auto()
    UNPROVEN = auto()
    DID_NOT_HOLD = auto()
    HAS_WORSENED = auto()
    MISSES_GOALS = auto()
    OUTDONE = auto()
    BY_CONFIDENCE = auto()
    BY_ZONES = auto()
    BY_MONEY = auto()
    MOVE_THRESHOLD = auto()
    GOALS_UNSETTLED = auto()
    MEETS_GOALS = auto()
    WEIGH_MISTAKES = auto()


class Rival(Struct, frozen=True):
    """A model that costs less by the best estimate, and yet is not advised."""

    model: Rows
    room: float | None  # How many cases can be reviewed, where it needs more.


class Standing(Struct, frozen=True):
    """Which of the other models one is clearly ahead of, on the figure with this key."""

    key: str
    ahead_of: list[Rows]
    others: int
    lead: Estimate | None = None  # Where there are just two.
    rivals: tuple[Rival, ...] = ()


class Decision(Struct, frozen=True):
    """`model` is the one to speak of, as it stands.

    `advised` is the same at any threshold that the prices call for, unless the user has set zones.
    """

    course: Course
    model: Evaluation
    advised: Evaluation
    standing: Standing | None


def _by_cost(shown: Rows, found: models.Cheapest) -> tuple[Rows, Standing]:
    """The shown model keeps its place unless another clearly costs less, within any capacity."""
    room = full.budget if (full := at_capacity(shown)) else None

    def is_too_busy(model: Rows) -> bool:
        return room is not None and round(reviews(model)) > room

    leader = next(model for model in found.ranked if model.project.shown == shown.project.shown)
    while better := [each for each in found.ranked if leader in found.beaten_by(each) and not is_too_busy(each)]:
        leader = better[0]
    cheaper = found.ranked[: found.ranked.index(leader)]
    rivals = tuple(Rival(model, room if is_too_busy(model) else None) for model in cheaper)
    standing = Standing(models.COST, found.beaten_by(leader), len(found.ranked) - 1, rivals=rivals)
    return shown.models[leader.project.shown], standing


def _leader(shown: Rows) -> tuple[Rows, Standing | None]:
    if len(shown.models) < 2 or not shown.sample.is_whole:
        return shown, None
    if found := models.cheapest_once_fitted(shown) or models.cheapest(shown):
        return _by_cost(shown, found)
    pairs = models.comparisons(shown)
    if (key := next((key for key in _RANKED_BY if all(key in pair.gaps for pair in pairs)), None)) is None:
        return shown, None

    def beaten_by(model: Rows) -> list[Rows]:
        its = (pair for pair in pairs if model in (pair.a, pair.b))
        return [pair.other_than(model) for pair in its if pair.side_of(model, key) is Side.HIGHER]

    better = [model for model in shown.models if shown in beaten_by(model)]
    leader = max(better, key=lambda model: len(beaten_by(model)), default=shown)
    beaten, gap = beaten_by(leader), pairs[0].gaps[key].estimate
    lead = gap if leader is pairs[0].a else gap.mapped(neg)
    return leader, Standing(key, beaten, len(shown.models) - 1, lead if beaten and len(pairs) == 1 else None)


def _course(evaluation: Evaluation) -> Course:
    if not evaluation.sample.is_whole:
        return Course.CHECK_MORE
    guessing, goals = against_guessing(evaluation).verdict, acceptance(evaluation)
    if guessing is Guessing.WORSE:
        return Course.BACKWARDS
    if guessing is Guessing.UNCLEAR:
        return Course.UNPROVEN
    if isinstance(evaluation, Rows):
        if any(found.verdict() in _FAILED for found in validations(evaluation)):
            return Course.DID_NOT_HOLD
        if (history := trend.history(evaluation)) and history.verdict in _FAILED:
            return Course.HAS_WORSENED
    if goals is Acceptance.NOT_MET:
        return Course.MISSES_GOALS
    if isinstance(evaluation, Rows) and outdone(evaluation):
        return Course.OUTDONE
    if isinstance(evaluation, Rows) and evaluation.model.certainty:
        return Course.BY_CONFIDENCE
    priced = recommendation(evaluation)
    if three_zones(evaluation) and (priced is None or priced.is_to_use):
        return Course.BY_ZONES
    if priced:
        return Course.BY_MONEY
    if not (isinstance(evaluation, ManyClasses) or table_beats_guessing(evaluation)):
        return Course.MOVE_THRESHOLD if isinstance(evaluation, Scored) else Course.UNPROVEN
    if goals is Acceptance.NO_GOALS:
        return Course.WEIGH_MISTAKES
    return Course.MEETS_GOALS if goals is Acceptance.MET else Course.GOALS_UNSETTLED


@once
def decision(evaluation: Evaluation) -> Decision:
    model, standing = _leader(evaluation) if isinstance(evaluation, Rows) else (evaluation, None)
    found = recommendation(model)
    advised = found.best if found and found.is_to_use and not found.zones else model
    return Decision(_course(advised), model, advised, standing)
