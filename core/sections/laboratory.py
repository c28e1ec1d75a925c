"""A laboratory's validation: what was tested, and one conclusion over its goals."""

from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings.acceptance import Acceptance, acceptance
from core.findings.goals import Verdict, goals
from core.findings.reruns import reruns
from core.quoting import listed, quoted
from core.sections import study
from core.sections.blocks import Block, Cell, Notice, Table, lead, paragraph
from core.wording import cautions, decisions, steps
from core.wording.numbers import count
from core.wording.text import Text, bold, plain, say
from core.wording.vocabulary import Vocabulary

FIELDS = {"laboratory": "Laboratory", "instrument": "Instrument", "lot": "Lot", "tested": "Dates of testing"}
_CONCLUSIONS = {
    Acceptance.NO_GOALS: ("No goals were set.", "This report gives the figures, and accepts or rejects nothing."),
    Acceptance.NOT_MET: ("The goals were not met.", "Met: {met} of {all}. Not met: {failed}."),
    Acceptance.UNDECIDED: (
        "The goals were not shown to be met.",
        "Met: {met} of {all}. The data cannot settle the rest.",
    ),
    Acceptance.MET_WITHOUT_EQUIVOCAL: (
        "The goals were met only with the equivocal results set aside.",
        "If those count as wrong, not every goal is met.",
    ),
    Acceptance.MET: ("Every goal was met.", "Met: {met} of {all}."),
}


def particulars(evaluation: Evaluation) -> list[Block]:
    """A field left empty stays, to be filled in by hand."""
    words, project = Vocabulary(evaluation.project), evaluation.project
    facts = {name: getattr(project.report, field).strip() for field, name in FIELDS.items()}
    if isinstance(evaluation, Rows):
        facts["Test"] = (
            plain(decisions.combination(evaluation)) if evaluation.model.combines else quoted(evaluation.model.name)
        )
        if isinstance(evaluation, Scored):
            facts["Cut-off"] = (
                f"{plain(decisions.prediction_rule(evaluation))} {plain(decisions.how_chosen(evaluation))}"
            )
        facts[words.text("Reference", "Comparator")] = steps.truth(evaluation.source)
        files = [evaluation.source.name, *(file.name for file in evaluation.source.other_files)]
        facts["Data"] = f"{listed(files)}: {decisions.rows_used(evaluation)}"
    else:
        facts["Data"] = "Counts edited by hand" if project.source else "Counts entered by hand"
    if project.example:
        facts["Example"] = project.example
    return [Table(("Item", "Detail"), tuple((Cell(name), Cell(text)) for name, text in facts.items()))]


def overall(evaluation: Evaluation) -> Text:
    (verdict, detail), verdicts = _CONCLUSIONS[acceptance(evaluation)], [found.verdict for found in goals(evaluation)]
    return Vocabulary(evaluation.project).say(
        "{verdict} " + detail,
        verdict=bold(verdict),
        met=count(verdicts.count(Verdict.MET)),
        failed=count(verdicts.count(Verdict.NOT_MET)),
        all=count(len(evaluation.project.goals)),
    )


def _reversals(evaluation: Evaluation) -> list[Block]:
    """The figures cannot show that a rerun overturned a result."""
    if not (isinstance(evaluation, Rows) and (found := reruns(evaluation)) and (found.changed or found.unclear)):
        return []
    text = say(
        "Of the {all} run more than once, {changed} had clear results that differed, and {unclear} had a run with no "
        "clear result. Only {row} is counted.",
        changed=bold(count(found.changed)),
        unclear=count(found.unclear),
        all=count(found.repeated),
        row=steps.rows_used(evaluation.source),
    )
    return [Notice(text)]


def conclusion(evaluation: Evaluation) -> list[Block]:
    scope = "This report records a comparison. It does not show compliance with any regulation or standard."
    return [
        lead(overall(evaluation)),
        *(study.goals(evaluation) if evaluation.project.goals else ()),
        *map(Notice, cautions.cautions(evaluation, in_full=not isinstance(evaluation, ManyClasses))),
        *_reversals(evaluation),
        paragraph(scope, muted=True),
    ]
