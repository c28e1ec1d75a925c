"""What using the model costs, and whether that beats doing without it."""

from enum import Enum

from msgspec import Struct

from core.evaluation import Evaluation, Scored
from core.findings.gaps import Gap, Side
from core.findings.guessing import beats_guessing, table_beats_guessing
from core.stats.costs import flag_everybody, flag_nobody
from core.stats.counts import Counts
from core.stats.intervals import Estimate
from core.stats.memo import once
from core.stats.thresholds import Rule


class Unaided(Enum):
    EVERYBODY = "flag_everybody"
    NOBODY = "flag_nobody"

    def apply(self, table: Counts) -> Counts:
        return flag_everybody(table) if self is Unaided.EVERYBODY else flag_nobody(table)


class Costs(Struct, frozen=True):
    """Totals over as many cases as were studied, at the stated prevalence. Below zero they are gains."""

    observed: float
    expected: Estimate  # Less any optimism of a chosen threshold.
    unaided: dict[Unaided, float]
    saving: Gap  # The cheaper way of doing without the model, minus `expected`.

    @property
    def best_unaided(self) -> Unaided:
        return min(self.unaided, key=self.unaided.__getitem__)


def saving(evaluation: Evaluation, against: Unaided) -> Gap:
    cost = evaluation.setting.cost
    found = evaluation.costed.estimate_of(lambda *tables: cost(*map(against.apply, tables)) - cost(*tables))
    is_unfounded = Side.of(found) is Side.HIGHER and not table_beats_guessing(evaluation)
    return Gap(found, Side.UNCLEAR if is_unfounded else Side.of(found))


@once
def costs(evaluation: Evaluation) -> Costs | None:
    setting, counts = evaluation.setting, evaluation.counts
    if not (setting.has_costs and counts.total and evaluation.sample.is_whole):
        return None
    unaided = {way: float(setting.cost(*map(way.apply, evaluation.tables))) for way in Unaided}
    observed, expected = float(setting.cost(*evaluation.tables)), evaluation.costed.estimate_of(setting.cost)
    return Costs(observed, expected, unaided, saving(evaluation, min(unaided, key=unaided.__getitem__)))


@once
def break_even(evaluation: Evaluation) -> tuple[float, float] | None:
    """The prices of a miss between which the model is cheapest. With no costs given, a false alarm costs 1."""
    if evaluation.priced_amounts or not table_beats_guessing(evaluation) or evaluation.setting.stakes[1] <= 0:
        return None
    low, high = evaluation.setting.break_even(evaluation.judged.counts)
    return (low, high) if high > 0 else None


@once
def at_cheapest_threshold(evaluation: Evaluation) -> Scored | None:
    """Noise has a cheapest threshold too, but it is no recommendation."""
    if isinstance(evaluation, Scored) and evaluation.setting.has_costs and beats_guessing(evaluation):
        return evaluation.chosen_by(Rule("cost"))
    return None
