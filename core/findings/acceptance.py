"""One conclusion over all the goals."""

from enum import Enum, auto

from core.evaluation import Evaluation
from core.findings.goals import Verdict, goals


class Acceptance(Enum):
    NO_GOALS = auto()
    NOT_MET = auto()
    UNDECIDED = auto()
    MET_WITHOUT_EQUIVOCAL = auto()  # Only while the equivocal results are set aside.
    MET = auto()


def acceptance(evaluation: Evaluation) -> Acceptance:
    """The worst goal decides, and one that cannot be judged is not met by default."""
    judged = goals(evaluation)
    verdicts = {found.verdict for found in judged}
    if not evaluation.project.goals:
        return Acceptance.NO_GOALS
    if Verdict.NOT_MET in verdicts:
        return Acceptance.NOT_MET
    if Verdict.UNDECIDED in verdicts or len(judged) < len(evaluation.project.goals):
        return Acceptance.UNDECIDED
    if any(found.if_equivocal_wrong not in (None, Verdict.MET) for found in judged):
        return Acceptance.MET_WITHOUT_EQUIVOCAL
    return Acceptance.MET
