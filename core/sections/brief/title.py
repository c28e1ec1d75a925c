"""A title that says what to do and what that is worth, for a reader who stops there."""

from core.evaluation import Evaluation
from core.findings.costs import costs
from core.findings.decision import Course, decision
from core.findings.recommendation import Recommendation, recommendation
from core.findings.zones import Zones, three_zones
from core.sections.brief.latest_list import ready
from core.uses import ZoneNames
from core.wording import numbers
from core.wording.money import Money
from core.wording.vocabulary import Vocabulary


def _by_money(found: Recommendation, words: Vocabulary) -> str:
    if not found.is_to_use:
        return words.text("The {subject} is not shown to pay")
    money, volume, total = Money(found.best), found.best.project.volume, found.costs.expected.value or 0
    step = "Act on {flags} {cases} a {period}" if volume.cases else "Act on {flags} of every {all} {cases}"
    return words.text(
        step + (", to gain about {sum}" if total < 0 else ", to save about {sum}"),
        flags=numbers.count(found.best.flags * money.scale),
        all=numbers.count(money.cases),
        period=volume.period,
        sum=money.roughly(total if total < 0 else found.saving.estimate.value or 0),
    )


def _by_zones(found: Zones, words: Vocabulary) -> str:
    money, priced, volume = Money(found.loose), costs(found.loose), found.loose.project.volume
    step = "Which {cases} to approve, review and block"
    if not priced or (total := priced.expected.value or 0) >= 0:
        return words.text(step)
    worth = ", to gain about {sum} a {period}" if volume.cases else ", to gain about {sum} on {all}"
    return words.text(step + worth, sum=money.roughly(total), period=volume.period, all=numbers.count(money.cases))


def title(evaluation: Evaluation) -> str | None:
    """None where the advice does not rest on money or on approving and blocking."""
    found, words = decision(evaluation), Vocabulary(evaluation.project)
    if listed := ready(evaluation):
        return words.text(
            "Act on {flags} {cases}, to gain about {sum}",
            flags=numbers.count(listed.batch.flagged),
            sum=Money(listed.model, scale=1).roughly(listed.saving.value or 0),
        )
    if found.course is Course.BY_MONEY and (priced := recommendation(found.model)):
        return _by_money(priced, words)
    parted = three_zones(found.model) if found.course is Course.BY_ZONES else None
    return _by_zones(parted, words) if parted and evaluation.project.zone_names is ZoneNames.REVIEW else None
