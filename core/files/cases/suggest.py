"""First guesses at which columns to use, for the user to confirm."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum, auto

from msgspec.structs import replace

from core.errors import InputError
from core.files.cases.lookalikes import add_up, certainty_beside, class_named, could_be_certainty, verdict_beside
from core.files.cases.profiles import SCORE_WORDS, Profile, is_called_probability, is_cycles
from core.files.cases.replay import role_columns, used_columns
from core.files.cases.roles import WELL
from core.files.cases.suggest_truth import MOST_JUDGED, goes_with, likely_truth, reads_as_a_test
from core.files.cells import is_doubtful, is_undone, polarity
from core.files.cleaning import shapes
from core.files.cleaning.scales import are_titres, known_order, likely_order
from core.files.cleaning.typed_table import RESULT_WORDS, faulty_cell, find_typed_table
from core.files.formats.table import Table
from core.model import Model
from core.source import Source

_COUNT = r"n|counts?|freq(uency)?|cases|number of cases|anzahl"
UNREMARKABLE = rf"{WELL}|(stay|legit|genuine|ham|good|pass|alive|repaid|ok|valid|neg|unauff)"
_NO_SCORE = r"\b(age|year|date|(hours|days|weeks|months) (to|since|from))\b|\b(no|0|false|neg\w*) ?$"
_MEASURED = (
    r"\b([mµμunp]?g|[mµμunp]mol|m? ?i?u|copies) (per )?[mdµμu]? ?l\b|\b(od|od\d+|ratio|(?<!confidence )level|ffr|adc)\b"
    r"|\bconc\b|concentration|absorbance|density|troponin|dimer|procalcitonin|creatinine|bilirubin"
)


class Kind(Enum):
    """The ways to read a column of results."""

    LABELS = auto()
    HIGH = auto()
    LOW = auto()
    WORDS = auto()


def kind_of(model: Model) -> Kind:
    if model.order or not model.scored:
        return Kind.WORDS if model.order else Kind.LABELS
    return Kind.LOW if model.lower_is_positive else Kind.HIGH


def as_kind(old: Model, kind: Kind, texts: Sequence[str]) -> Model:
    """`texts` are some of the column's values."""
    if kind is Kind.WORDS:
        return Model(old.column, True, may_be_probability=False, label=old.label, order=tuple(likely_order(texts)))
    model = Model(old.column, kind is not Kind.LABELS, kind is Kind.LOW, old.may_be_probability, label=old.label)
    return replace(model, is_titre=model.scored and are_titres(texts))


def likely_positive(rows: Mapping[str, int]) -> str:
    """Among label keys. What is looked for is usually the rarer class, and seldom "healthy" or "not …"."""
    return min(rows, key=lambda key: (polarity(key) is not True, bool(re.match(UNREMARKABLE, key)), rows[key]))


def is_scored(column: Profile, actual: Profile) -> bool:
    return column.is_measured and not (len(actual.labels) > 2 and column.shares_labels(actual))


def _as_result(column: Profile, actual: Profile) -> float:
    named = bool(re.search(RESULT_WORDS, column.words))
    if is_scored(column, actual):
        probability = all(0 <= number <= 1 for number in column.numbers)
        unlikely = column.is_money or re.search(_NO_SCORE, column.words)
        return (
            2
            + 3 * bool(named or re.search(SCORE_WORDS, column.words))
            + 2 * probability
            - column.is_whole
            - 2 * bool(unlikely)
        )
    paired = sum(polarity(key) is not None for key in column.labels) >= min(2, len(column.labels))
    return 3 * named + (3.5 if column.shares_labels(actual) else paired * 1.5) - 2 * (len(column.labels) < 2)


def model_for(column: Profile, actual: Profile, columns: Sequence[Profile]) -> Model:
    if are_titres(list(column.labels.elements())):
        return Model(column.name, scored=True, is_titre=True)
    scored = is_scored(column, actual)
    if not scored:
        order = () if column.shares_labels(actual) or len(actual.labels) > 3 else known_order(column.texts)
        if order:
            return Model(column.name, scored=True, may_be_probability=False, order=tuple(order))
        return Model(column.name, certainty=certainty_beside(column, actual, columns))
    is_lab_value = re.search(_MEASURED, column.words) and not is_called_probability(column.name)
    detected = [number for number in column.numbers if number > 0] or [30]  # With none, the name alone decides.
    lower = is_cycles(column.name, min(detected)) and max(detected) >= 20
    return Model(column.name, scored, lower_is_positive=lower, may_be_probability=not is_lab_value)


def exchanged(truth: str, prediction: str, columns: Mapping[str, Profile]) -> Model:
    """The labels that were taken for the `truth`, as a model with any confidence of its own."""
    return Model(truth, certainty=certainty_beside(columns[truth], columns[prediction], list(columns.values())))


def suggest_columns(name: str, table: Table, columns: list[Profile]) -> tuple[Source, tuple[Model, ...]]:
    if find_typed_table(table.head) or faulty_cell(table.head):
        return typed_table_choices(name)
    if table.weight and len(columns) > 2:
        source, models = row_choices(name, [column for column in columns if column.name != table.weight])
        return replace(source, count=table.weight), models
    filled = [column for column in columns if column.labels]
    if len(filled) < 2:
        raise InputError("The file has no data in two columns. It needs the actual class and a prediction or a score.")
    usable = [column for column in filled if not (column.is_identifier or column.says_when)]
    # Beside an ID, two columns of numbers are more likely two facts about each case.
    are_two_groups = usable == filled or any(re.match(UNREMARKABLE, column.words) for column in usable)
    if len(usable) == 2 and are_two_groups and all(column.is_score and len(column.labels) > 4 for column in usable):
        first, second = sorted(usable, key=lambda column: bool(re.match(UNREMARKABLE, column.words)))
        return two_column_choices(name, first.name, second.name)
    return row_choices(name, columns)


def _misleads(column: Profile, actual: Profile, columns: list[Profile]) -> bool:
    """Whether a score may be about something other than the positive class, beside a column that surely is."""
    if not (is_scored(column, actual) and actual.is_labels):
        return False
    classes = {
        key: rows for key, rows in actual.labels.items() if not (is_doubtful(key) or is_undone(key))
    } or actual.labels
    lowest, highest = min(column.numbers), max(column.numbers)
    verdicts = (other is not actual and other.could_predict(actual) for other in columns)
    if len(classes) > 2 and lowest >= 0 and highest <= 1 and any(verdicts):
        return True
    if could_be_certainty(column.name, lowest, highest, classes):
        return verdict_beside(column, actual, columns) is not None
    positive = likely_positive(classes)
    if class_named(column.name, classes) in (None, positive):
        return False
    return any(other.is_score and class_named(other.name, classes) == positive for other in columns)


def best_result(columns: list[Profile], actual: Profile, taken: Collection[str] = ()) -> Model | None:
    free = (column for column in columns if column is not actual and column.name not in taken)
    fitting = [column for column in free if (column.is_score or column.is_labels) and not column.says_when]

    telling = {column for column in fitting[:MOST_JUDGED] if column.is_score and goes_with(column, actual)}
    # Labels with nothing in their name or their wording to go by.
    plain = (column for column in fitting[:MOST_JUDGED] if not (column.is_score or _as_result(column, actual)))
    tests = {column for column in plain if reads_as_a_test(column, actual)}

    def merit(column: Profile) -> float:
        # A column with many gaps, such as a value measured only in the positives, would lose those rows.
        gaps = max(1 - column.labels.total() / (actual.labels.total() or 1), 0)
        is_idle = bool(telling or tests) and is_scored(column, actual) and column not in telling
        is_a_test = column in tests
        return _as_result(column, actual) - 8 * gaps - 1.5 * is_idle + 0.75 * is_a_test

    safe = (column for column in sorted(fitting, key=merit, reverse=True) if not _misleads(column, actual, columns))
    return next((model_for(column, actual, columns) for column in safe), None)


def second_result(columns: list[Profile], source: Source, models: Sequence[Model]) -> Model | None:
    """An unused column that clearly goes with the truth, and would lose hardly any rows."""
    found = {column.name: column for column in columns}
    if not source.is_by_row or len(models) > 1 or not found.keys() >= {source.actual, models[0].column}:
        return None
    actual, first, used = found[source.actual], found[models[0].column], used_columns(source, models)
    is_many = any(role.role == "class" for role in source.roles)

    spare = sum(column.is_score and column.name not in used for column in columns)

    def is_likely(column: Profile) -> bool:
        if column.name in used or column.labels.total() < 0.9 * actual.labels.total():
            return False
        if is_many or not column.is_score:  # Labels beside a score are most often that score, cut at a threshold.
            return not models[0].scored and column.could_predict(actual)
        if column.is_money or re.search(_NO_SCORE, column.words):
            return False
        if add_up(column, first) or _misleads(column, actual, columns):
            return False
        return goes_with(column, actual, among=spare)

    likely = {column.name for column in columns[:MOST_JUDGED] if is_likely(column)}
    return best_result(columns, actual, found.keys() - likely)


def spare_numbers(columns: Iterable[Profile], source: Source, models: Sequence[Model]) -> list[str]:
    """The columns of numbers that have no role and are no ID, with money first."""
    taken = (*role_columns(source, models), *((source.link.key, source.link.its_key) if source.link else ()))
    spare = (each for each in columns if each.is_numeric and not each.is_identifier and each.name not in taken)
    return [each.name for each in sorted(spare, key=lambda each: not each.is_money)]


def row_choices(name: str, columns: list[Profile]) -> tuple[Source, tuple[Model, ...]]:
    counts = [column for column in columns if column.is_whole and re.fullmatch(_COUNT, column.words)]
    # Added-up rows have few columns. In a wide file, "count" is just another measurement.
    count = counts[-1] if counts and 3 <= len(columns) <= 5 else None
    others = [column for column in columns if column is not count]
    actual, *raters = likely_truth(others)
    source = Source(name, actual.name, count=count.name if count else None, raters=tuple(each.name for each in raters))
    result = best_result(others, actual, source.raters)
    return source, (result,) if result else ()


def with_steps_of(earlier: Source, suggested: Source) -> Source:
    """Which rows count does not change because the columns had to be chosen afresh."""
    if not suggested.is_by_row:
        return suggested
    steps = ("added", "link", "keep", "repeats", "repeats_by", "repeats_first", "repeats_reason", "date_order")
    return replace(
        suggested, time=earlier.time if earlier.added else None, **{step: getattr(earlier, step) for step in steps}
    )


def typed_table_choices(name: str) -> tuple[Source, tuple[Model, ...]]:
    return Source(name, shapes.ACTUAL, shape="table", count=shapes.COUNT), (Model(shapes.PREDICTED),)


def two_column_choices(name: str, positives: str, negatives: str) -> tuple[Source, tuple[Model, ...]]:
    source = Source(name, shapes.ACTUAL, shape="two_columns", two_columns=(positives, negatives))
    return source, (Model(shapes.SCORE, scored=True),)
