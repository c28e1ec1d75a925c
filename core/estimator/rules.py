"""From a rule, such as the lowest cost or 200 reviews a day, to the threshold that it chooses."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from core.estimator.amounts import Amounts
from core.estimator.independent import Estimator
from core.stats import thresholds
from core.stats.costs import Setting
from core.stats.memo import row_pass
from core.stats.ranking import ClassScores, Ranking
from core.stats.thresholds import Optimism, Optimum, Rule


@row_pass
def with_counted_flags(estimated: Ranking, everyone: Ranking) -> Ranking:
    """The number of cases at each score is known, so the commoner class is what the rarer one's estimate leaves."""
    rarer, whole = min(estimated.positives, estimated.negatives, key=lambda half: half.total), everyone.positives
    taken = np.append(rarer.below(whole.values), rarer.total)
    rest = ClassScores(whole.values, whole.before(np.arange(len(taken))) - taken)
    halves = (rarer, rest) if rarer is estimated.positives else (rest, rarer)
    return Ranking(*halves, estimated.sign, estimated.reporting_limits)


class Chosen(Struct, frozen=True):
    """`applied` is the rule in terms of these cases. If that could not be had, it is a stand-in."""

    optimum: Optimum
    applied: Rule
    is_stand_in: bool


class Chooser(Struct, frozen=True):
    estimator: Estimator
    setting: Setting
    amounts: Amounts | None  # Where they are what a catch is worth.
    periods: float | None  # How many of a capacity's periods the cases amount to, if that is known.
    blocked: float  # These need no review, so they come on top of a capacity.
    everyone: Ranking | None  # Where only some were checked, a capacity is counted over all the rows.
    priced: Ranking  # What costs are worked out from.

    def choose(self, rule: Rule) -> Chosen:
        applied = self._applied(rule)
        used = applied or self._stand_in(rule)
        if self.amounts and rule.kind == "cost":
            found = self.amounts.cheapest(self.priced, self.setting)
        elif rule.kind == "cost":
            found = thresholds.choose(self.priced, used, self.setting)
        else:
            is_counted = used.kind == "top" and not (used.per and self.setting.prevalence)
            found = thresholds.choose((is_counted and self.everyone) or self.estimator.ranking, used, self.setting)
        return Chosen(found if applied else replace(found, reached=False), used, applied is None)

    def optimism(self, applied: Rule) -> Optimism:
        if self.amounts and applied.kind == "cost":
            return self.amounts.optimism(self.setting)
        return self.estimator.optimism(applied, self.setting)

    def _applied(self, rule: Rule) -> Rule | None:
        """None where there are too few cases to assure a target, or no volume to share a capacity among."""
        if rule.kind != "top":
            return self.estimator.assured(rule) if rule.assured else rule
        if (periods := self.periods if rule.per else 1) is None:
            return None
        return replace(rule, target=rule.target * periods + self.blocked)

    def _stand_in(self, rule: Rule) -> Rule:
        """A capacity is for all the rows until there is a volume to share it among."""
        return (rule.per and self._applied(replace(rule, per=""))) or Rule(rule.kind, 1)
