"""What changed in the cases themselves, apart from how the model did on them."""

from collections.abc import Iterator

from core.evaluation import ManyClasses, Rows, Scored
from core.findings.gaps import Side
from core.findings.validation import Validation, median_score, validations
from core.quoting import quoted, shortened
from core.sections.blocks import Block, Cell, Heading, Table, estimated, figure, paragraph
from core.sections.new_data import each_set
from core.stats.catalogue import METRICS
from core.stats.shift import Shift
from core.wording import decisions, numbers
from core.wording.text import joined
from core.wording.vocabulary import Vocabulary

_PSI = (
    "PSI, the population stability index, is 0 when the results are spread as they were. By a common rule of thumb, "
    "under 0.1 is a small shift and over 0.25 a large one. With few cases, chance alone makes it large, so "
    "only those in bold are clear shifts."
)


def _names(found: list[Validation]) -> str:
    return joined([quoted(each.cohort.name, 30) for each in found], most=4)


def _classes(evaluation: Rows, words: Vocabulary) -> Iterator[str]:
    found = validations(evaluation)
    if isinstance(evaluation, ManyClasses):
        moved = [each for each in found if each.class_shift().is_clear]
        yield (
            f"The mix of classes is clearly different in {_names(moved)}."
            if moved
            else "The mix of classes has not clearly changed."
        )
        return
    sides = {side: [each for each in found if each.gap(METRICS["prevalence"]).side is side] for side in Side}
    for side, word in ((Side.HIGHER, "commoner"), (Side.LOWER, "rarer")):
        if sides[side]:
            yield words.text("{positive} is clearly {word} in {names}.", word=word, names=_names(sides[side]))
    if len(sides[Side.UNCLEAR]) == len(found):
        yield words.text("{positive} is not clearly commoner or rarer.")
    elif len(found) == 1 and (alone := found[0].precision_by_prevalence):
        before, now = (each.judged.estimate(METRICS["precision"]) for each in (evaluation, found[0].new))
        a, b, c = (numbers.point(each, "percent") for each in (before, alone, now))
        yield words.text("That alone would move {ppv} from {a} to {b}, and it is in fact {c}.", a=a, b=b, c=c)


def _results(evaluation: Rows) -> str:
    moved = [each for each in validations(evaluation) if (shift := each.results_shift()) and shift.is_clear]
    what = "scores" if isinstance(evaluation, Scored) else "predictions"
    return (
        f"The {what} are clearly spread differently in {_names(moved)}."
        if moved
        else f"The spread of the {what} has not clearly changed."
    )


def _psi(shift: Shift | None) -> Cell:
    return figure(shift.psi if shift else None, "number", bold=bool(shift and shift.is_clear))


def case_mix(evaluation: Rows) -> list[Block]:
    found, words, sets = validations(evaluation), Vocabulary(evaluation.project), each_set(evaluation)
    if not found:
        return []
    columns = {
        "Data": [Cell(shortened(name, 24), tip=name) for name in sets],
        words.title("cases"): [figure(each.observed.total, "count") for each in sets.values()],
    }
    if isinstance(evaluation, ManyClasses):
        columns["PSI of the true classes"] = [Cell(), *(_psi(each.class_shift()) for each in found)]
    else:
        for metric in (METRICS["prevalence"], METRICS["flag_rate"]):
            columns[words.name(metric)] = [estimated(each.estimate(metric.key), metric.unit) for each in sets.values()]
    if medians := [
        decisions.threshold_text(each, median_score(each.ranking)) for each in sets.values() if isinstance(each, Scored)
    ]:
        columns["Median score"] = [Cell(median, unit="exact") for median in medians]
    shifts = (each.results_shift() for each in found)
    name = "PSI of the predictions" if isinstance(evaluation, ManyClasses) else "PSI"
    columns[name] = [Cell(), *map(_psi, shifts)]
    return [
        Heading(words.text("What changed in the {cases}")),
        paragraph(" ".join([*_classes(evaluation, words), _results(evaluation)])),
        Table(tuple(columns), tuple(zip(*columns.values(), strict=True))),
        paragraph(_PSI, muted=True),
    ]
