"""What a model promises beyond its table: a grey zone, money, and answers that need no review."""

from msgspec import Struct

from core.evaluation import Rows
from core.findings import costs
from core.findings.amounts import caught
from core.findings.automation import automation
from core.findings.zones import Place, three_zones
from core.stats.catalogue import METRICS
from core.stats.intervals import Estimate
from core.stats.memo import once
from core.stats.metric import Better


class Use(Struct, frozen=True):
    """Those that follow how common the classes are, or the volume of work, are shown but not watched."""

    key: str
    is_watched: bool = False
    better: Better = Better.HIGHER
    unit: str = "percent"


RULING_OUT, RULING_IN = Use("rule_out_sensitivity", True), Use("rule_in_specificity", True)
UNDECIDED = Use("share_between", better=Better.LOWER)
MONEY_CAUGHT, SAVING = Use("share_caught", True), Use("saving_per_100", unit="amount")
UNREVIEWED_RIGHT, UNREVIEWED = Use("unreviewed_accuracy", True), Use("share_unreviewed")


@once
def at_work(rows: Rows, original: Rows) -> dict[Use, Estimate]:
    """Each is less any optimism. The saving is against the best way of doing without on the `original` rows."""
    found = {}
    if three := three_zones(rows):
        if three.strict is rows:  # The table's own figures are those of the other edge.
            found[RULING_OUT] = three.loose.judged.guarded().estimate(METRICS["sensitivity"])
        else:
            found[RULING_IN] = three.strict.judged.guarded().estimate(METRICS["specificity"])
        found[UNDECIDED] = three.share(Place.BETWEEN)
    if money := caught(rows):
        found[MONEY_CAUGHT] = money.expected
    is_priced_alike = (rows.priced_amounts is None) == (original.priced_amounts is None)
    if is_priced_alike and (before := costs.costs(original)) and costs.costs(rows):
        saving = costs.saving(rows, before.best_unaided).estimate
        found[SAVING] = saving.mapped(lambda total: float(100 * total / rows.counts.total))
    if answers := automation(rows):
        found |= {UNREVIEWED_RIGHT: answers.expected, UNREVIEWED: answers.share}
    return found
