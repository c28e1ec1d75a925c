"""The names of zones and bands, and the scores in each."""

import math
from itertools import pairwise

from core.evaluation import Rows, Scored
from core.findings.zones import Place, Zones
from core.project import Project
from core.quoting import quoted
from core.uses import ZoneNames
from core.wording.decisions import flagged_scores, threshold_text
from core.wording.scores import score_text

ZONE_NAMES = {
    ZoneNames.CLINIC: ("Rule out", "Grey zone", "Rule in"),
    ZoneNames.REVIEW: ("Approve", "Review", "Block"),
}


def zone_name(project: Project, place: Place) -> str:
    """Ruling out is about whichever class is positive, but a swap does not change who is blocked."""
    is_turned = project.zone_names is ZoneNames.REVIEW and project.acts_on_other_class
    return ZONE_NAMES[project.zone_names][:: -1 if is_turned else 1][list(Place).index(place)]


def scores_within(test: Scored, low: float, high: float) -> str:
    """Those ranked from `low` up to, but not including, `high`."""
    is_rising = test.lens.sign > 0
    loose, strict = (threshold_text(test, test.lens.sign * end) for end in (low, high))
    if low == -math.inf:
        return f"below {strict}" if is_rising else f"above {strict}"
    if high == math.inf:
        return f"{loose} or higher" if is_rising else f"{loose} or lower"
    return f"{loose} to below {strict}" if is_rising else f"above {strict} up to {loose}"


def zone_scores(found: Zones, place: Place) -> str:
    if place is Place.POSITIVE:
        return flagged_scores(found.strict) if found.strict.counts.flagged else "none"
    if not found.loose.counts.flagged:
        return "any" if place is Place.NEGATIVE else "none"
    loose, strict = (each.lens.sign * each.threshold for each in (found.loose, found.strict))
    if place is Place.NEGATIVE:
        return scores_within(found.loose, -math.inf, loose)
    return scores_within(found.loose, loose, strict) if found.strict.counts.flagged else flagged_scores(found.loose)


def band_names(project: Project) -> list[str]:
    model = project.models[project.shown]
    texts = [score_text(model, edge) for edge in sorted(set(project.bands))]
    return [f"Below {texts[0]}", *(f"{a} to below {b}" for a, b in pairwise(texts)), f"{texts[-1]} or more"]


def as_compared(models: list[Rows]) -> list[str]:
    """For those that are compared at their second threshold."""
    return [
        f"{quoted(model.model.name, 30)} is compared with {zone_word(model.project, Place.BETWEEN)} acted on too."
        for model in models
        if model.in_use is not model
    ]


def zone_word(project: Project, place: Place) -> str:
    return f"“{zone_name(project, place).lower()}”"
