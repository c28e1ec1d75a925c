"""What to do at the user's prices, and how far those prices could be out before the advice changed."""

from enum import Enum

import numpy as np
from msgspec import Struct

from core.analysis import Lens
from core.estimator import estimator_for
from core.estimator.periods import by_period, of_every_result
from core.evaluation import Evaluation, Rows, Scored
from core.findings.costs import Costs, Unaided, at_cheapest_threshold, costs, saving
from core.findings.gaps import Gap, Side
from core.findings.zones import Zones, three_zones
from core.source import Period
from core.stats.costs import Setting
from core.stats.counts import Counts, Floats
from core.stats.memo import once
from core.uses import ZoneNames

NEAR = 0.9  # Near the best is keeping this much of the best saving to be had.
_REACH, _STEPS = 100, 200  # Prices are tried up to so many times lower and higher, in so many steps each way.


class Price(Enum):
    MISS = "cost_fn"
    ACTION = "cost_action"


class Leeway(Struct, frozen=True):
    """An end is None where no price that was tried is too far that way."""

    price: Price
    low: float | None
    high: float | None


class Recommendation(Struct, frozen=True):
    """`best` is the model at its cheapest threshold within any capacity. It is advised only if it clearly saves.

    Where the user has set `zones`, they come first, and `best` is what one threshold would do instead.
    """

    best: Evaluation
    costs: Costs
    otherwise: Unaided
    saving: Gap
    beyond_capacity: Scored | None  # The cheapest threshold, where it flags more than can be reviewed.
    zones: Zones | None

    @property
    def is_to_use(self) -> bool:
        return self.saving.side is Side.HIGHER

    @property
    def with_more_room(self) -> Costs | None:
        """Where it would do better."""
        more = costs(self.beyond_capacity) if self.beyond_capacity and self.is_to_use else None
        return more if more and (more.expected.value or 0) < (self.costs.expected.value or 0) else None

    @property
    def leeway(self) -> Leeway | None:
        return _leeway(self.best) if self.is_to_use and not self.beyond_capacity else None


def _alternatives(evaluation: Evaluation) -> list[Counts]:
    """The tables of the choice made, of flagging everybody and nobody, and of every other threshold."""
    curves: list[list[Counts]] = [[] for _ in evaluation.tables]
    if isinstance(evaluation, Scored):
        curves = [[table] for table in evaluation.tables_at(evaluation.ranking.curve[0])]
    return [
        Counts(*map(np.hstack, zip(table, *(way.apply(table) for way in Unaided), *curve, strict=True)))
        for table, curve in zip(evaluation.tables, curves, strict=True)
    ]


def _price_to_vary(setting: Setting) -> tuple[Price, float]:
    return (Price.ACTION, setting.cost_action) if setting.cost_action else (Price.MISS, setting.mistake_prices[0])


@once
def _leeway(evaluation: Evaluation) -> Leeway | None:
    setting, tables = evaluation.setting, _alternatives(evaluation)
    price, given = _price_to_vary(setting)
    if not given:
        return None
    # Every total is a straight line in the price.
    now, doubled = setting.cost(*tables), setting.with_changes(**{price.value: 2 * given}).cost(*tables)
    times = np.geomspace(1 / _REACH, _REACH, 2 * _STEPS + 1)
    totals = now + np.outer(times - 1, doubled - now)
    unaided = totals[:, 1:3].min(axis=1)
    is_far = unaided - totals[:, 0] < NEAR * (unaided - totals.min(axis=1)) - 1e-9 * abs(now).max()
    below, above = np.flatnonzero(is_far[:_STEPS]), np.flatnonzero(is_far[_STEPS + 1 :]) + _STEPS + 1
    return Leeway(
        price,
        given * float(times[below[-1] + 1]) if len(below) else None,
        given * float(times[above[0] - 1]) if len(above) else None,
    )


def _with_capacity(evaluation: Evaluation) -> Scored | None:
    """At whichever of its thresholds a capacity sets."""
    cuts = (evaluation, evaluation.second) if isinstance(evaluation, Scored) else ()
    limited = [cut for cut in cuts if cut and cut.budget is not None]
    return max(limited, key=lambda cut: cut.budget or 0, default=None)


@once
def at_capacity(evaluation: Evaluation) -> Scored | None:
    """With one threshold, which flags all that can be reviewed."""
    found = _with_capacity(evaluation)
    if found is None or found.as_set is not found:
        return None
    return Scored(found.project.with_model(second=None), found.analysis) if found.second else found


def _is_short_of_room(evaluation: Evaluation) -> bool:
    """A capacity is the team's, whichever model it was set on."""
    limited = map(at_capacity, evaluation.models) if isinstance(evaluation, Rows) else ()
    return any(full and (full.budget or 0) < evaluation.counts.total for full in limited)


def reviews(model: Rows) -> float:
    """How many cases it gives people to look at. The blocked need no review."""
    loose, strict = model.edges
    is_blocking = loose is not strict and model.project.zone_names is ZoneNames.REVIEW
    return loose.flags - (strict.flags if is_blocking else 0)


def cheapest_within_capacity(evaluation: Evaluation) -> Scored | None:
    cheapest, full = at_cheapest_threshold(evaluation), at_capacity(evaluation)
    return full if cheapest and full and cheapest.flags > full.flags else cheapest


@once
def recommendation(evaluation: Evaluation) -> Recommendation | None:
    if evaluation.setting.lacks_benefit:
        return None
    evaluation = evaluation.as_used()
    full, zones = at_capacity(evaluation), three_zones(evaluation)
    best = cheapest_within_capacity(evaluation) or full or evaluation
    if (found := costs(best)) is None:
        return None
    if _is_short_of_room(evaluation):  # Flagging everybody is then no choice.
        beyond = at_cheapest_threshold(evaluation) if best is full else None
        return Recommendation(best, found, Unaided.NOBODY, saving(best, Unaided.NOBODY), beyond, zones)
    return Recommendation(best, found, found.best_unaided, found.saving, None, zones)


class Busiest(Struct, frozen=True):
    """How a capacity that holds on average fares period by period."""

    period: Period
    periods: int
    over: int
    most: float


@once
def busiest(evaluation: Rows) -> Busiest | None:
    if not ((limited := _with_capacity(evaluation)) and (rule := limited.rule) and rule.per):
        return None
    if evaluation.project.volume.cases or not (periods := limited.periods(Period(rule.per))):
        return None
    origin = limited.as_set
    analysis = by_period(origin.analysis, periods)

    def flagged_at(threshold: float) -> Floats:
        everyone = estimator_for(of_every_result(analysis, origin.lens, threshold), Lens(0), origin.project.method)
        return np.array([sample.counts.flagged for sample in everyone.groups(None)[:-1]])

    blocked = origin.second if origin.project.reviews_between else None
    flagged = flagged_at(origin.threshold) - (flagged_at(blocked.threshold) if blocked else 0)
    return Busiest(Period(rule.per), len(flagged), int((flagged > rule.target).sum()), float(flagged.max()))
