"""What the labels of new data mean, going by the original data and by the user's answers."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from core.cohort import Cohort, Meaning
from core.dataset import INDETERMINATE, MISSING, Dataset
from core.errors import InputError
from core.files.cases.columns import Columns
from core.files.cells import is_missing, is_number, label_key, polarity
from core.quoting import listed, quoted
from core.source import LabelRole, Role, Source


class Unknown(Struct, frozen=True):
    """A label that the original data lack."""

    column: str
    key: str
    text: str
    may_be_measured: bool  # A number among the scores that looks like a code.
    likely: Role | None = None  # Such as for 1, where the original data say yes. The user confirms it.


class UnknownLabels(InputError):
    def __init__(self, message: str, labels: Sequence[Unknown] = ()) -> None:
        super().__init__(message)
        self.labels = labels


def roles_in(columns: Columns, source: Source, cohort: Cohort, classes: tuple[str, ...]) -> tuple[LabelRole, ...]:
    """What a label meant in the original data it means here. Any other is asked about."""
    is_many = len(classes) > 2
    known: dict[tuple[str, str], Role | None] = {
        (each.column, each.label): each.role for each in _fitting(cohort, classes)
    }
    known |= {(each.column, each.label): each.role for each in source.roles}
    pairs = {(polarity(each.label), each.role) for each in source.roles if each.column == source.actual}
    alike = {side: role for side, role in pairs if side is not None and role in ("positive", "negative")}
    roles, unknown = [], []
    for labels in columns.labelled:
        is_classes = labels is columns.actual or any(labels is result for result in columns.results)
        for label in labels.present:
            role = known.get((labels.name, label.key), "missing" if is_missing(label.key) else None)
            if role is None and is_classes:
                is_a_class = is_many and label.key in map(label_key, classes)
                role = "class" if is_a_class else known.get((source.actual, label.key))
            if role:
                roles.append(LabelRole(labels.name, label.key, role))
            elif is_classes:
                is_pair = {polarity(each.key) for each in labels.present if not is_missing(each.key)} == {True, False}
                likely = alike.get(bool(polarity(label.key))) if is_pair else None
                unknown.append(Unknown(labels.name, label.key, label.text, False, likely))
            else:
                unknown.append(Unknown(labels.name, label.key, label.text, is_number(label.key)))
    if unknown:
        texts = listed([label.text for label in unknown if label.column == unknown[0].column])
        its = dict(cohort.columns).get(unknown[0].column) or unknown[0].column
        raise UnknownLabels(
            f"Column {quoted(its)} of {quoted(source.name)} holds {texts}, which the first file does not. "
            "Say what that means.",
            unknown,
        )
    return tuple(roles)


def _fitting(cohort: Cohort, classes: tuple[str, ...]) -> Iterator[Meaning]:
    """The classes may have changed since these were given."""
    for meaning in cohort.meanings:
        is_of_two = meaning.role in ("positive", "negative")
        if (
            meaning.like in classes and len(classes) > 2
            if meaning.role == "class"
            else not is_of_two or len(classes) == 2
        ):
            yield meaning


def in_classes_of(dataset: Dataset, cohort: Cohort, classes: tuple[str, ...]) -> Dataset:
    """With the original's codes, although some of its classes may not occur here."""
    if len(classes) == 2:
        return replace(dataset, classes=classes)
    places = {each.label: classes.index(each.like) for each in _fitting(cohort, classes) if each.role == "class"}
    places |= {label_key(name): at for at, name in enumerate(classes)}
    codes = np.array([*(places[label_key(name)] for name in dataset.classes), INDETERMINATE, MISSING], np.int8)
    return replace(
        dataset,
        classes=classes,
        actual=codes[dataset.actual],
        results=tuple(replace(result, values=codes[result.values]) for result in dataset.results),
        ratings=tuple(codes[rater] for rater in dataset.ratings),
    )
