"""The setting where a model will be used: how common positives are there, and what is at stake."""

import math
from decimal import Decimal
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from core.stats.counts import Counts


class Setting(Struct, frozen=True):
    prevalence: float | None = None
    cost_fn: float | None = None
    cost_fp: float | None = None
    benefit_tp: float | None = None
    cost_action: float | None = None
    # After a swap, the benefit and the action still belong to the class that they were given for.
    acts_on_negative: bool = False
    success_rate: float | None = None  # The share of catches in which acting brings its benefit.

    @property
    def has_mistake_costs(self) -> bool:
        return self.cost_fn is not None or self.cost_fp is not None

    @property
    def has_action(self) -> bool:
        return (self.benefit_tp, self.cost_action, self.success_rate) != (None, None, None)

    @property
    def takes_amounts(self) -> bool:
        """Whether a column of amounts, if there is one, is what a catch is worth."""
        return self.has_action and self.benefit_tp is None

    @property
    def lacks_benefit(self) -> bool:
        """Acting has a price, and nothing yet to set against it."""
        return self.takes_amounts and not self.has_mistake_costs

    @property
    def success(self) -> float:
        return 1 if self.success_rate is None else self.success_rate

    @property
    def has_costs(self) -> bool:
        return self.has_mistake_costs or self.has_action

    @property
    def mistake_prices(self) -> tuple[float, float]:
        """Of a miss and of a false alarm. One given alone is a ratio: the other counts as 1."""
        absent = 0 if self.has_action and not self.has_mistake_costs else 1
        return absent if self.cost_fn is None else self.cost_fn, absent if self.cost_fp is None else self.cost_fp

    @property
    def prices(self) -> Counts:
        """What one case costs in each cell, all things counted."""
        (miss, alarm), action = self.mistake_prices, self.cost_action or 0
        acting = Counts(action - self.success * (self.benefit_tp or 0), action, 0, 0)
        tp, fp, fn, tn = map(float, acting.mirrored() if self.acts_on_negative else acting)
        return Counts(tp, fp + alarm, fn + miss, tn)

    @property
    def stakes(self) -> tuple[float, float]:
        """What flagging gains on one positive, and loses on one negative."""
        prices = self.prices
        return prices.fn - prices.tp, prices.fp - prices.tn

    def acted_on(self, table: Counts) -> Counts:
        """With the class that is acted on as the positive one."""
        return table.mirrored() if self.acts_on_negative else table

    def cost(self, counts: Counts, amounts: Counts | None = None) -> Any:
        """The total over these cases, at the stated prevalence. Below zero it is a net gain."""
        table, prices = counts.at_prevalence(self.prevalence), self.prices
        if amounts is None:
            return sum(price * cases for price, cases in zip(prices, table, strict=True))
        rarer = 1 if self.prevalence is None else self.acted_on(table).positives / self.acted_on(counts).positives
        return replace(self, benefit_tp=0).cost(counts) - self.success * rarer * self.acted_on(amounts).tp

    def at_mean_amount(self, mean: float) -> Setting:
        """For tables that have no amounts of their own. A mistake that was given no price has none."""
        miss, alarm = (price or 0 if self.has_mistake_costs else None for price in (self.cost_fn, self.cost_fp))
        return replace(self, benefit_tp=mean, cost_fn=miss, cost_fp=alarm)

    def break_even(self, counts: Counts) -> tuple[float, float]:
        """The prices of a miss above which flagging nobody costs more, and below which flagging everybody does."""
        table, (gain, loss) = counts.at_prevalence(self.prevalence), self.stakes
        other_gain = gain - self.mistake_prices[0]
        ratios = (table.fp / table.tp if table.tp else None, table.tn / table.fn if table.fn else None)
        low, high = (math.inf if ratio is None else loss * ratio - other_gain for ratio in ratios)
        return low, high

    def with_changes(self, **changes: Any) -> Setting:
        changed = replace(self, **changes)
        return changed if changed.has_action else replace(changed, acts_on_negative=False)

    def mirrored(self) -> Setting:
        return self.with_changes(
            prevalence=complement(self.prevalence),
            cost_fn=self.cost_fp,
            cost_fp=self.cost_fn,
            acts_on_negative=not self.acts_on_negative,
        )


def complement(chance: float | None) -> float | None:
    """In decimal, so that doing it twice gives back the very number typed."""
    return None if chance is None else float(1 - Decimal(repr(chance)))


def flag_everybody(counts: Counts) -> Counts:
    return Counts(counts.positives, counts.negatives, 0, 0)


def flag_nobody(counts: Counts) -> Counts:
    return Counts(0, 0, counts.positives, counts.negatives)


def net_benefit(counts: Counts, risk: Any) -> Any:
    """Positives found per case, less false alarms at the exchange rate that this risk threshold implies."""
    return (counts.tp - counts.fp * risk / (1 - risk)) / counts.total
