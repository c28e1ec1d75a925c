"""Whether the model held up on new data, in words."""

from core.cohort import Cohort
from core.evaluation import ManyClasses
from core.findings import at_work
from core.findings.at_work import Use
from core.findings.change import Change
from core.findings.gaps import Side
from core.findings.validation import TOLERATED, Figure, Validation, tolerated
from core.project import Project
from core.quoting import quoted
from core.wording import numbers
from core.wording.text import Text, bold, capitalised, joined, say
from core.wording.verdicts import short_name
from core.wording.vocabulary import Vocabulary

_USES = {
    at_work.RULING_OUT: "{sensitivity} at the second threshold",
    at_work.RULING_IN: "{specificity} at the second threshold",
    at_work.UNDECIDED: "share between the thresholds",
    at_work.MONEY_CAUGHT: "share of the money caught",
    at_work.SAVING: "saving per 100 {cases}",
    at_work.UNREVIEWED_RIGHT: "accuracy of unreviewed answers",
    at_work.UNREVIEWED: "share that goes unreviewed",
}
_OF_ONE = {
    Change.WORSE: "It did not hold up on {name}.",
    Change.TRADED: "The threshold did not hold on {name}.",
    Change.UNCLEAR: "Too few {cases} to tell whether it held up on {name}.",
    Change.BETTER: "It held up on {name}, and did better.",
    Change.HELD: "It held up on {name}.",
}
_FORMALLY = {
    Change.WORSE: "Performance was not maintained in {name}.",
    Change.TRADED: "The balance of errors at that threshold was not maintained in {name}.",
    Change.UNCLEAR: "There were too few {cases} to show whether performance was maintained in {name}.",
    Change.BETTER: "Performance was better in {name}.",
    Change.HELD: "Performance was maintained in {name}.",
}
_OF_SEVERAL = {
    Change.WORSE: "It is clearly worse on {names}.",
    Change.TRADED: "The balance of mistakes has shifted on {names}.",
    Change.UNCLEAR: "There are too few {cases} to tell on {names}.",
}
IN_A_WORD = {
    Change.WORSE: "worse",
    Change.TRADED: "shifted",
    Change.UNCLEAR: "cannot tell",
    Change.BETTER: "better",
    Change.HELD: "held up",
}


def original_word(project: Project) -> str:
    """For the data that the threshold was set on."""
    is_study = Vocabulary(project).is_clinical or any(each.split_by for each in project.cohorts)
    return "development" if is_study else "original"


def name_of(figure: Figure, words: Vocabulary, is_within: bool = False) -> str:
    if not isinstance(figure, Use):
        return short_name(words, figure, is_within)
    return words.text(_USES[figure]) if is_within else capitalised(words.text(_USES[figure]))


def _went(found: Validation, figure: Figure, words: Vocabulary) -> str:
    (old, new), gap = (numbers.point(each, figure.unit) for each in found.estimates(figure)), found.gap(figure)
    template = "{name} fell from {old} to {new}" if gap.side is Side.LOWER else "{name} rose from {old} to {new}"
    return template.format(
        name=name_of(figure, words, True), old=f"an expected {old}" if gap.observed else old, new=new
    )


def _doubt(found: Validation, words: Vocabulary, is_formal: bool) -> str:
    drops = {figure: found.largest_drop(figure) for figure in found.watched}
    if unknown := [name_of(figure, words, True) for figure, drop in drops.items() if drop is None]:
        return f"Its {joined(unknown)} cannot be compared."
    figure = max(drops, key=lambda each: (drops[each] or 0) / tolerated(each))
    (old, new), drop = (numbers.point(each, figure.unit) for each in found.estimates(figure)), drops[figure] or 0
    size = f"{numbers.points(drop)} points" if figure.unit == "percent" else numbers.number(drop)
    if is_formal:  # A paper has just given the figures.
        return f"There was no clear drop in {name_of(figure, words, True)}, but one of {size} could not be ruled out."
    before = f"an expected {old}" if found.gap(figure).observed else f"{old} before"
    return (
        f"Its {name_of(figure, words, True)} was {new}, against {before}. That is no clear drop, but one of {size} "
        "cannot be ruled out."
    )


def _borderline(found: Validation, words: Vocabulary) -> str:
    """Or a reader would find an interval below zero beside a verdict of no clear drop."""
    lower = (each for each in found.watched if Side.of(found.gap(each).estimate) is Side.LOWER)
    names = [name_of(each, words, True) for each in lower if found.gap(each).is_borderline]
    if not names or found.verdict() in (Change.WORSE, Change.TRADED):
        return ""
    return (
        f" The drop in {joined(names)} is borderline: its interval lies below zero, but with several figures "
        "compared, chance could do that."
    )


def _classes(found: Validation) -> str:
    if not isinstance(found.new, ManyClasses):
        return ""
    classes = enumerate(found.new.dataset.classes)
    names = [quoted(name, 30) for at, name in classes if found.class_gap(at).side is Side.LOWER]
    return f" It finds clearly less of {joined(names, most=4)}." if names else ""


def _grounds(found: Validation, words: Vocabulary, is_formal: bool) -> str:
    if found.verdict() is Change.UNCLEAR:
        return _doubt(found, words, is_formal)
    moved = [figure for side in (Side.LOWER, Side.HIGHER) for figure in found.watched if found.gap(figure).side is side]
    if moved:
        return f"Its {joined([_went(found, figure, words) for figure in moved[:3]])}."
    rates = joined([name_of(figure, words, True) for figure in found.watched if figure.key != "auc"], "or")
    return f"There is no clear drop in {rates}, and one of over {numbers.points(TOLERATED)} points is ruled out."


def cohort_name(cohort: Cohort) -> str:
    """In a paper, where a bare name such as “validation” would read oddly."""
    return "the held-back data" if cohort.split_by else f"the {quoted(cohort.name, 40)} data"


def of_one(found: Validation, words: Vocabulary, is_formal: bool = False) -> Text:
    name = cohort_name(found.cohort) if is_formal else quoted(found.cohort.name, 40)
    verdict = bold(words.text((_FORMALLY if is_formal else _OF_ONE)[found.verdict()], name=name))
    grounds = _grounds(found, words, is_formal) + _borderline(found, words) + _classes(found)
    return say("{verdict} {grounds}", verdict=verdict, grounds=grounds)


def of_all(found: list[Validation], words: Vocabulary) -> Text:
    if len(found) == 1:
        return of_one(found[0], words)
    held = sum(each.verdict() not in _OF_SEVERAL for each in found)
    opening = f"It held up on {held} of the {len(found)} sets of new data."
    if held == len(found):
        opening = "It held up on both sets of new data." if held == 2 else f"It held up on all {held} sets of new data."
    elif not held:
        opening = f"None of the {len(found)} sets of new data shows that it held up."
    rest = [
        words.text(template, names=joined(names, most=3))
        for verdict, template in _OF_SEVERAL.items()
        if (names := [quoted(each.cohort.name, 30) for each in found if each.verdict() is verdict])
    ]
    return say("{opening} {rest}", opening=bold(opening), rest=" ".join(rest))
