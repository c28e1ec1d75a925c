"""Which items of STARD 2015 a paper's report supplies. The items are told in our own words."""

from collections.abc import Collection
from enum import Enum

from core.cohort import split_place
from core.evaluation import Evaluation, Rows, Scored
from core.sections import accuracy_tables, flow, participants
from core.sections.blocks import Block, Cell, Table, paragraph

_ITEMS = {
    "1": "The title or abstract shows that this is a study of accuracy",
    "2": "An abstract with design, methods, results and conclusions",
    "3": "Background, and what the test would be used for",
    "4": "The aims and hypotheses",
    "5": "Whether collecting the data was planned before or after testing",
    "6": "Who could take part",
    "7": "How candidates were found",
    "8": "Where and when they were found",
    "9": "Whether they came consecutively, at random or as convenient",
    "10a": "The test, fully enough to repeat it",
    "10b": "The reference standard, fully enough to repeat it",
    "11": "Why that reference standard",
    "12a": "The test’s cut-offs, why, and whether they were fixed beforehand",
    "12b": "The reference’s cut-offs, why, and whether they were fixed beforehand",
    "13a": "What those reading the test knew",
    "13b": "What those judging the reference knew",
    "14": "How accuracy was estimated and compared",
    "15": "What was done with equivocal results",
    "16": "What was done with missing results",
    "17": "Analyses of how accuracy varies, and whether they were planned",
    "18": "The sample size aimed for, and why",
    "19": "A diagram of what became of the participants",
    "20": "Who the participants were at the start",
    "21a": "How severe the condition was in those who had it",
    "21b": "What else those without it had",
    "22": "The time, and any treatment, between test and reference",
    "23": "The test’s results set against the reference’s",
    "24": "Accuracy with confidence intervals",
    "25": "Any harm from the test or the reference",
    "26": "Limitations, bias, and where the results apply",
    "27": "What it means for practice",
    "28": "Where the study is registered",
    "29": "Where to find the protocol",
    "30": "Who paid, and what part they played",
}
_SOURCE = (
    "Bossuyt PM, Reitsma JB, Bruns DE, et al. STARD 2015: an updated list of essential items for reporting diagnostic "
    "accuracy studies. BMJ 2015;351:h5527. The wording here is Fourfold’s; submit the official checklist."
)


class Cover(Enum):
    COVERED = "Covered"
    IN_PART = "In part"


def _in_methods(evaluation: Evaluation) -> dict[str, tuple[Cover, str]]:
    found = {"14": (Cover.COVERED, "Methods")}
    if evaluation.set_aside or (isinstance(evaluation, Rows) and flow.otherwise_set_aside(evaluation)):
        found["15"] = Cover.COVERED, "Methods"
    if isinstance(evaluation, Rows):
        found["16"] = Cover.COVERED, "Methods"
        if len(evaluation.source.keep) > (split_place(evaluation.source, evaluation.project.cohorts) is not None):
            found["6"] = Cover.IN_PART, "Methods. Add any criteria applied before the file was made"
        if evaluation.source.positive_when:
            found["12b"] = Cover.IN_PART, "Methods. Add why, and whether it was fixed beforehand"
    if scored := [model for model in accuracy_tables.models(evaluation) if isinstance(model, Scored)]:
        is_explained = all(model.rule or model.model.set_beforehand for model in scored)
        found["12a"] = (Cover.COVERED, "Methods") if is_explained else (Cover.IN_PART, "Methods. Add why that cut-off")
    return found


def covered(evaluation: Evaluation, sections: Collection[str]) -> dict[str, tuple[Cover, str]]:
    """By item: how far, and where."""
    found = _in_methods(evaluation) if "methods" in sections else {}
    if "groups" in sections:
        found["17"] = Cover.IN_PART, "Subgroups. Add whether they were planned"
    if "participants" in sections and isinstance(evaluation, Rows) and participants.describes(evaluation):
        found["20"] = Cover.IN_PART, "Who was studied. Add any other characteristics"
    if "flow" in sections:
        is_from_screening = bool(evaluation.project.report.screened_out)
        found["19"] = (
            (Cover.COVERED, "Flow") if is_from_screening else (Cover.IN_PART, "Flow. Add any lost at screening")
        )
    if "accuracy" in sections:
        found |= dict.fromkeys(("23", "24"), (Cover.COVERED, "Accuracy"))
    elif "results" in sections:
        found["24"] = Cover.COVERED, "Results"
    return found


def checklist(evaluation: Evaluation, sections: Collection[str]) -> list[Block]:
    found = covered(evaluation, sections)
    here = [
        (Cell(item), Cell(text), Cell(found[item][0].value, bold=True), Cell(found[item][1]))
        for item, text in _ITEMS.items()
        if item in found
    ]
    others = [(Cell(item), Cell(text)) for item, text in _ITEMS.items() if item not in found]
    return [
        paragraph(
            f"This speaks to {len(here)} of the {len(_ITEMS)} items and sub-items. The authors must supply the rest."
        ),
        *([Table(("Item", "In this report", "How far", "Where"), tuple(here))] if here else []),
        Table(("Item", "For the authors to supply"), tuple(others)),
        paragraph(_SOURCE, muted=True),
    ]
