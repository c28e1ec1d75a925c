"""What a page needs before it has anything to show, and the way to get it."""

from core.evaluation import Evaluation, Rows, Scored
from core.findings.one_case import tests_of
from core.quoting import quoted
from core.sections.blocks import Block, Paragraph, lead
from core.sections.steps import Step
from core.wording.actions import Action
from core.wording.text import Span, link
from core.wording.vocabulary import Vocabulary


def _need(evaluation: Evaluation, what: str, why: str, *offers: Span) -> list[Block]:
    words = Vocabulary(evaluation.project)
    return [lead(words.say(what)), Paragraph(words.say(why)), *(Paragraph((offer,)) for offer in offers)]


def _a_column(evaluation: Evaluation, choose: str, example: str, step: Step = Step.RESULT) -> tuple[Span, Span]:
    """From the file that is open, or else from a new one."""
    source = evaluation.project.source
    has_columns = source and source.is_by_row
    first = link(choose, Action.COLUMNS.of(step.name)) if has_columns else link("Open a file", Action.OPEN)
    return first, link("Try an example", Action.EXAMPLE.of(example))


def _is_what_if(evaluation: Evaluation) -> bool:
    return evaluation.project.source is not None and not isinstance(evaluation, Rows)


def checked_cases(evaluation: Evaluation) -> list[Block]:
    why = "One kind of case was never checked, so nobody knows how many {mistakes} are among them."
    return _need(evaluation, "This needs some checked {cases} of every kind.", why)


def rows(evaluation: Evaluation) -> list[Block]:
    back = link("Back to the file’s counts", Action.REVERT)
    return _need(evaluation, "This is a what-if.", "The counts that you typed have no rows behind them.", back)


def scores_within(evaluation: Evaluation) -> list[Scored]:
    """Those of a combination's tests that have thresholds."""
    is_combined = isinstance(evaluation, Rows) and evaluation.model.combines
    return [test for test in tests_of(evaluation) if isinstance(test, Scored)] if is_combined else []


def _scores_elsewhere(evaluation: Evaluation) -> list[Block]:
    """For results that rest on scores, though they are none."""
    if tests := scores_within(evaluation):
        offers = (link(f"Show {quoted(test.model.name, 40)}", Action.SHOW.of(test.project.shown)) for test in tests)
        why = "A combination has no score of its own. It follows the thresholds that you set for its tests."
        return _need(evaluation, "This is for one test at a time.", why, *offers)
    if isinstance(evaluation, Rows) and evaluation.model.certainty:
        why = "A confidence says how sure each label is, so its threshold decides which answers need a review."
        offer = link("See what can go unreviewed", Action.PAGE.of("Choose"))
        return _need(evaluation, "This is for scores, and these are labels with a confidence.", why, offer)
    return []


def scores(evaluation: Evaluation) -> list[Block]:
    if _is_what_if(evaluation):
        return rows(evaluation)
    if elsewhere := _scores_elsewhere(evaluation):
        return elsewhere
    return _need(
        evaluation,
        "A real threshold needs a score for each case.",
        "A threshold turns a score, such as a risk or a lab value, into a yes or no. These results have no scores.",
        *_a_column(evaluation, "Choose a column of scores", "spam"),
    )


def probabilities(evaluation: Evaluation) -> list[Block]:
    if _is_what_if(evaluation):
        return rows(evaluation)
    if evaluation.project.agreement:
        return truth(evaluation)
    offers = _a_column(evaluation, "Choose a column of probabilities", "spam")
    return _need(
        evaluation,
        "This needs a probability for each case.",
        "Calibration asks whether a stated 30% comes true 30% of the time. It takes scores from 0 to 1 that are "
        "meant as the chance of {positive}.",
        *offers,
    )


def truth(evaluation: Evaluation) -> list[Block]:
    if evaluation.project.agreement:
        why = "You are comparing with another test, which can itself be wrong, so only agreement can be measured."
        return _need(evaluation, "This needs the true answers.", why, link("Change that", Action.COMPARATOR))
    why = "It takes at least one that is {positive}, and one that is {negative}."
    return _need(evaluation, "This needs {cases} of both classes.", why)


def ranked_cases(evaluation: Evaluation) -> list[Block]:
    if isinstance(evaluation, Scored):
        return truth(evaluation)
    if _is_what_if(evaluation):
        return rows(evaluation)
    if scores_within(evaluation):
        return _scores_elsewhere(evaluation)
    why = "Gains show how many in {positive} you reach by starting with the highest scores and working down."
    offers = _a_column(evaluation, "Choose a column of scores", "fraud")
    return _need(evaluation, "This needs a score for each case.", why, *offers)


def another_model(evaluation: Evaluation) -> list[Block]:
    if _is_what_if(evaluation) and len(evaluation.project.models) > 1:
        return rows(evaluation)
    return _need(
        evaluation,
        "Is another model or test better? Add one to find out.",
        "Give its four counts, or its column in a file. You will see which is ahead, and whether chance could "
        "explain the gap.",
        link("Add a model", Action.ADD_MODEL),
        link("Try an example", Action.EXAMPLE.of("models")),
    )


def groups(evaluation: Evaluation) -> list[Block]:
    if _is_what_if(evaluation):
        return rows(evaluation)
    return _need(
        evaluation,
        "Only one group has {cases}, so there is nothing to compare."
        if isinstance(evaluation, Rows) and evaluation.dataset.groups is not None
        else "Does it work as well for everyone? That needs a group for each case.",
        "With a column such as site, sex or age band, you will see whether any group gets more {mistakes}.",
        *_a_column(evaluation, "Choose a column of groups", "groups", Step.GROUPS),
    )


def file_of_results(evaluation: Evaluation) -> list[Block]:
    if _is_what_if(evaluation):
        return rows(evaluation)
    why = (
        "Open a file in which the outcomes are known, and set the threshold there. It can then flag a file without "
        "them."
    )
    offers = link("Open a file", Action.OPEN), link("Try an example", Action.EXAMPLE.of("fraud"))
    return _need(evaluation, "To flag new {cases}, this needs results from a file.", why, *offers)
