"""The names of zones and bands, and the scores in each."""

from itertools import pairwise

from core.evaluation import Rows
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


def zone_scores(found: Zones, place: Place) -> str:
    loose, strict = (threshold_text(each, each.threshold) for each in (found.loose, found.strict))
    is_rising = found.strict.lens.sign > 0
    if place is Place.POSITIVE:
        return flagged_scores(found.strict) if found.strict.counts.flagged else "none"
    if not found.loose.counts.flagged:
        return "any" if place is Place.NEGATIVE else "none"
    if place is Place.NEGATIVE:
        return f"below {loose}" if is_rising else f"above {loose}"
    if not found.strict.counts.flagged:
        return flagged_scores(found.loose)
    return f"{loose} to below {strict}" if is_rising else f"above {strict} up to {loose}"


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
