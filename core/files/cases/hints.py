"""Labels that options have named, and the ways that those can clash."""

import difflib
import re
from collections.abc import Callable, Collection

from msgspec import Struct
from msgspec.structs import replace

from core.errors import InputError, Remedy
from core.files.cases.columns import Columns
from core.files.cells import label_key
from core.files.cleaning.labels import Label
from core.quoting import listed, quoted
from core.source import Role


class Hints(Struct, frozen=True):
    """Labels that the user has named."""

    positive: str | None = None
    predicted_positive: str | None = None
    negative: tuple[str, ...] = ()
    indeterminate: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    also_positive: tuple[str, ...] = ()  # With any, every label that is not named is negative.
    as_written: bool = False  # Whether scores that look like something else are scores all the same.
    order: tuple[str, ...] = ()  # Of a score's words.

    @property
    def positives(self) -> tuple[str, ...]:
        return () if self.positive is None else (self.positive, *self.also_positive)

    @property
    def others(self) -> dict[Role, tuple[str, ...]]:
        return {"negative": self.negative, "indeterminate": self.indeterminate, "missing": self.missing}

    def renamed(self, rename: Callable[[str], str]) -> Hints:
        positive, code = (name and rename(name) for name in (self.positive, self.predicted_positive))
        lists = (self.negative, self.indeterminate, self.missing, self.also_positive)
        negative, indeterminate, missing, also = (tuple(map(rename, names)) for names in lists)
        return Hints(positive, code, negative, indeterminate, missing, also, self.as_written, self.order)

    def without(self, keys: Collection[str]) -> Hints:
        negative, indeterminate, missing = (
            tuple(name for name in names if label_key(name) not in keys) for names in self.others.values()
        )
        return replace(self, negative=negative, indeterminate=indeterminate, missing=missing)


def check_one_role_each(columns: Columns, hints: Hints) -> None:
    named: dict[Role, tuple[str, ...]] = {"positive": hints.positives, **hints.others}
    code = hints.predicted_positive
    if code is not None and not any(label.is_called(code) for label in columns.actual.present):
        named["positive"] += (code,)
    labels = [label for labels in columns.labelled for label in labels.present]
    labels += [Label(label_key(name), label_key(name)) for names in named.values() for name in names]
    for label in labels:
        given = [f"--{role}" for role, names in named.items() if any(map(label.is_called, names))]
        if len(given) > 1:
            raise InputError(f"{quoted(label.text)} is named by both {given[0]} and {given[1]}. Give it one meaning.")


def check_spelling(columns: Columns, hints: Hints, classes: Collection[str]) -> None:
    """A name may be absent, since one command often reads many files, unless a slip would go unnoticed."""
    labels = [label for labels in columns.labelled for label in labels.present]
    absent = [
        name
        for names in (hints.also_positive, *hints.others.values())
        for name in names
        if not any(label.is_called(name) for label in labels)
    ]
    for name in absent:
        if name in hints.also_positive:
            found = listed([label.text for label in columns.actual.present if label.key])
            raise InputError(
                f"The positive label {quoted(name)} does not occur. The labels are {found}.", Remedy.POSITIVE
            )
        key = label_key(name)
        for alike in difflib.get_close_matches(key, classes, cutoff=0.85):
            if re.sub(r"\d", "", alike) != re.sub(r"\d", "", key):  # "grade 9" is no slip for "grade 1".
                raise InputError(
                    f"The label {quoted(name)} does not occur, but {quoted(alike)} does. Check the spelling."
                )
