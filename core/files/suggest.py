"""First guesses at what a table's columns and labels are, for the user to confirm."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from core.errors import InputError
from core.files import shapes
from core.files.cells import is_doubtful, is_missing, label_key, name_key, parse_limit, parse_number, polarity
from core.files.columns import Columns
from core.files.labels import Labels
from core.files.roles import WELL, Hints, assign_roles
from core.files.table import Table
from core.files.typed_table import RESULT_WORDS, TRUTH_WORDS, faulty_cell, find_typed_table
from core.project import LabelRole, Model, Role, Source

_ACTUAL = rf"{TRUTH_WORDS}|outcome|label|target|class|diagnos|status|culture|\by\b|\btrue\b|churn|fraud|befund"
_SCORE = r"score|prob(?!e)|risk|\bp\b|conf|conc|marker|\bct\b|value|level"
_ID = (
    r"\b(id|no|nr|number|row|key|mrn|accession|code|well|inst|zip|phone)\b|^(index|case|patient|sample|specimen"
    r"|record|subject)s?$|(patient|case|sample|record|user|customer)id"
)
_COUNT = r"n|counts?|freq(uency)?|cases|number of cases|anzahl"
_UNREMARKABLE = rf"{WELL}|(stay|legit|genuine|ham|good|pass|alive|repaid|ok|valid|neg|unauff)"


@dataclass(frozen=True)
class Profile:
    """What the first rows of a column look like."""

    name: str
    place: int
    words: str
    labels: Counter[str]
    numbers: list[float]

    @property
    def is_numeric(self) -> bool:
        # Or many different numbers beside one or two words, such as "Undetermined".
        measured = len(set(self.numbers))
        return 2 * len(self.numbers) > self.labels.total() or (measured > 3 and len(self.labels) - measured <= 2)

    @property
    def is_whole(self) -> bool:
        return self.is_numeric and all(number.is_integer() for number in self.numbers)

    @property
    def is_identifier(self) -> bool:
        distinct, named = len(self.labels) == self.labels.total() > 5, bool(re.search(_ID, self.words))
        if not self.is_numeric:
            return distinct or (named and len(self.labels) > 10)
        if not self.is_whole or (re.search(_SCORE, self.words) and self.place and not named):
            return False
        steps = Counter(b - a for a, b in pairwise(self.numbers))
        padded = any(re.match(r"0\d", key) for key in self.labels)
        is_long = min(self.numbers) >= 1e6 and len(set(map(len, self.labels))) == 1
        leads = self.place == 0 and min(self.numbers) >= 100
        looks_so = named or padded or is_long or leads or 2 * steps[1] > steps.total()
        return (distinct and looks_so) or (named and len(self.labels) > 10)

    @property
    def is_measured(self) -> bool:
        """A column of only 0 and 1 holds predictions, whatever it is called."""
        return self.is_numeric and (len(self.labels) > 2 or not self.is_whole)

    @property
    def is_score(self) -> bool:
        return self.is_measured and not self.is_identifier

    @property
    def is_labels(self) -> bool:
        return 0 < len(self.labels) <= 50 and not self.is_identifier and (self.is_whole or not self.is_numeric)


def profiles(table: Table) -> list[Profile]:
    found = []
    rows = table.preview[: max(30, 8000 // len(table.names))]
    for at, name in enumerate(table.names):
        named = table.value_labels.get(at, {})
        cells = Counter(named.get(row[at], row[at]) for row in rows)
        keys = {cell: key for cell in cells if not is_missing(key := label_key(cell))}
        values = {cell: (parse_limit(key) or (parse_number(key),))[0] for cell, key in keys.items()}
        words = re.sub(r"[\W_]+", " ", name_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
        labels = Counter(keys[cell] for cell in cells.elements() if cell in keys)
        numbers = [value for row in rows if (value := values.get(row[at])) is not None]
        found.append(Profile(name, at, words, labels, numbers))
    return found


def _as_actual(column: Profile) -> float:
    two = len(column.labels) == 2 or (len(column.labels) == 3 and not column.is_numeric)
    return (
        3 * bool(re.search(_ACTUAL, column.words))
        + 2 * bool(re.search(r"actual|truth|gold|reference", column.words))
        - 3 * bool(re.search(rf"{RESULT_WORDS}|score", column.words))
        - 3 * bool(re.search(r"\b(sex|gender|site|age)\b", column.words))
        + 2 * two
        + all(polarity(key) is not None for key in column.labels)
        - 4 * (column.is_numeric and len(column.labels) > 10)
    )


def _same_labels(column: Profile, actual: Profile) -> bool:
    """Whether a column could be a prediction of the actual one."""
    shared = sum(times for key, times in column.labels.items() if key in actual.labels)
    return column.is_labels and shared >= 0.7 * column.labels.total()


def is_scored(column: Profile, actual: Profile) -> bool:
    return column.is_measured and not (len(actual.labels) > 2 and _same_labels(column, actual))


def _as_result(column: Profile, actual: Profile) -> float:
    named = bool(re.search(RESULT_WORDS, column.words))
    if is_scored(column, actual):
        probability = all(0 <= number <= 1 for number in column.numbers)
        unlikely = re.search(r"\b(age|year|date)\b|\b(no|0|false|neg\w*) ?$", column.words)
        return (
            2
            + 3 * bool(named or re.search(_SCORE, column.words))
            + 2 * probability
            - column.is_whole
            - 2 * bool(unlikely)
        )
    paired = sum(polarity(key) is not None for key in column.labels) >= min(2, len(column.labels))
    return 3 * named + (3.5 if _same_labels(column, actual) else paired * 1.5) - 2 * (len(column.labels) < 2)


def model_for(column: Profile, actual: Profile) -> Model:
    scored = is_scored(column, actual)
    return Model(column.name, scored, lower_is_positive=scored and bool(re.search(r"\b(ct|cq)\b", column.words)))


def suggest_columns(name: str, table: Table, columns: list[Profile]) -> tuple[Source, tuple[Model, ...]]:
    if find_typed_table(table.head) or faulty_cell(table.head):
        return typed_table_choices(name)
    filled = [column for column in columns if column.labels]
    if len(filled) < 2:
        raise InputError("The file has no data in two columns. It needs the actual class and a prediction or a score.")
    usable = [column for column in filled if not column.is_identifier]
    if len(usable) == 2 and all(column.is_score and len(column.labels) > 4 for column in usable):
        first, second = sorted(usable, key=lambda column: bool(re.match(_UNREMARKABLE, column.words)))
        return two_column_choices(name, first.name, second.name)
    return row_choices(name, columns)


def best_result(columns: list[Profile], actual: Profile) -> Model | None:
    fitting = [column for column in columns if column.is_score or column.is_labels]

    def merit(column: Profile) -> float:
        # A column with many gaps, such as a value measured only in the positives, would lose those rows.
        return _as_result(column, actual) - 8 * max(1 - column.labels.total() / (actual.labels.total() or 1), 0)

    return model_for(max(fitting, key=merit), actual) if fitting else None


def row_choices(name: str, columns: list[Profile]) -> tuple[Source, tuple[Model, ...]]:
    counts = [column for column in columns if column.is_whole and re.fullmatch(_COUNT, column.words)]
    # Added-up rows have few columns. In a wide file, "count" is just another measurement.
    count = counts[-1] if counts and 3 <= len(columns) <= 5 else None
    others = [column for column in columns if column is not count]
    candidates = [column for column in others if column.is_labels] or others
    # All else equal, the truth comes first in a short list of results, and last in a wide data set.
    actual = max(candidates[:: -1 if len(others) > 8 else 1], key=_as_actual)
    result = best_result([column for column in others if column is not actual], actual)
    return Source(name, actual.name, count=count.name if count else None), (result,) if result else ()


def typed_table_choices(name: str) -> tuple[Source, tuple[Model, ...]]:
    return Source(name, shapes.ACTUAL, shape="table", count=shapes.COUNT), (Model(shapes.PREDICTED),)


def two_column_choices(name: str, positives: str, negatives: str) -> tuple[Source, tuple[Model, ...]]:
    source = Source(name, shapes.ACTUAL, shape="two_columns", two_columns=(positives, negatives))
    return source, (Model(shapes.SCORE, scored=True),)


def _with_synonyms(columns: Columns, roles: tuple[LabelRole, ...]) -> tuple[LabelRole, ...]:
    """Where a word such as "Detected" has a role, "Positive" and "pos" are offered the same one."""
    meaning = {
        sign: role.role
        for role in roles
        if role.role in ("positive", "negative") and (sign := polarity(role.label)) is not None
    }
    positive = next((role.label for role in roles if role.role == "positive"), None)
    if not meaning and positive is not None and not re.match(WELL, positive):
        meaning = {True: "positive", False: "negative"}
    offered = [
        LabelRole(labels.name, label.key, meaning[sign])
        for labels in columns.labelled
        for label in labels.present
        if not label.key.isdigit() and (sign := polarity(label.key)) is not None and sign in meaning
    ]
    return _overridden(offered, roles)


def suggest_roles(columns: Columns, positive: str | None = None) -> tuple[LabelRole, ...]:
    """Like the command line, but guessing the positive class where that would ask, and setting aside "equivocal"."""
    named = [label for label in columns.actual.present if not is_missing(label.key)]
    two = {label.key for label in named if len(named) == 2 and polarity(named[0].key) is None is polarity(named[1].key)}
    labels = [label for labels in columns.labelled for label in labels.present]
    doubtful = tuple(label.text for label in labels if is_doubtful(label.key) and label.key not in two)
    hints = Hints(positive=positive, indeterminate=doubtful, missing=columns.table.options.codes)
    try:
        return _with_synonyms(columns, assign_roles(columns, hints))
    except InputError as error:
        if error.option != "--positive":
            raise
    classes = [label for label in named if label.text not in doubtful]
    # What is looked for is usually the rarer class, and seldom the one called "healthy" or "not …".
    guess = min(classes, key=lambda label: (bool(re.match(_UNREMARKABLE, label.key)), label.rows))
    return _with_synonyms(columns, assign_roles(columns, replace(hints, positive=guess.text)))


def roles_for_positive(columns: Columns, positive: str | None, current: Sequence[LabelRole]) -> tuple[LabelRole, ...]:
    """After the user picks another positive class, or None for all the classes. Labels set aside stay so."""
    classes = [role for role in current if role.column == columns.actual.name and role.role in ("positive", "negative")]
    if (
        positive is not None
        and len(classes) == 2
        and LabelRole(columns.actual.name, label_key(positive), "negative") in classes
    ):
        other: dict[Role, Role] = {"positive": "negative", "negative": "positive"}
        return tuple(replace(role, role=other.get(role.role, role.role)) for role in current)
    aside = [
        role
        for role in current
        if role.role in ("indeterminate", "missing") and role.label != label_key(positive or "")
    ]
    if positive is None:
        found = [(labels.name, label.key) for labels in columns.labelled for label in labels.present]
        if not all(isinstance(result, Labels) for result in columns.results):
            raise InputError("A score separates two classes. Choose which class is the positive one.")
        return tuple(LabelRole(*pair, "missing" if is_missing(pair[1]) else "class") for pair in found)
    return _overridden(suggest_roles(columns, positive), aside)


def roles_keeping(columns: Columns, kept: Sequence[LabelRole]) -> tuple[LabelRole, ...]:
    """Suggestions for the labels that the user has not yet seen, in line with what they chose for the rest."""
    ours = {role.label: role.role for role in kept if role.column == columns.actual.name}
    positive = next((label.text for label in columns.actual.present if ours.get(label.key) == "positive"), None)
    suggested = suggest_roles(columns, positive)
    # Roles chosen against another actual column, or for another number of classes, would not mean the same.
    is_comparable = ours and ("class" in ours.values()) == any(role.role == "class" for role in suggested)
    return _overridden(suggested, kept if is_comparable else [])


def _overridden(roles: Sequence[LabelRole], by: Sequence[LabelRole]) -> tuple[LabelRole, ...]:
    return tuple({(role.column, role.label): role for role in (*roles, *by)}.values())
