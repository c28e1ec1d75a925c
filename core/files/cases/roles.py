"""Give each label its role. What is not certain is left undecided, for the user to settle."""

import re

from msgspec.structs import replace

from core.errors import InputError, Remedy
from core.files.cases.columns import Columns
from core.files.cases.heaps import Heap
from core.files.cases.hints import Hints as Hints
from core.files.cases.hints import check_one_role_each, check_spelling
from core.files.cells import is_doubtful, is_missing, is_undone, label_key, parse_number, polarity
from core.files.cleaning.labels import Label, Labels, too_many_labels
from core.files.cleaning.numbers import Numbers
from core.quoting import listed, quoted
from core.source import LabelRole, Role
from core.stats.multiclass import MOST_CLASSES

# The class that a positive result argues against.
WELL = r"(not?|non)\b|(healthy|normal|benign|controls?|well|unaffected|sain|gesund)$"
Roles = dict[str, Role]  # By label key, for one column.


def _named_roles(labels: Labels, hints: Hints) -> Roles:
    roles: Roles = {}
    for label in labels.present:
        role = next((role for role, names in hints.others.items() if any(map(label.is_called, names))), None)
        is_a_class = any(map(label.is_called, (*hints.positives, hints.predicted_positive)))
        if role or (is_missing(label.key) and not is_a_class):
            roles[label.key] = role or "missing"
    return roles


def _open(labels: Labels, roles: Roles) -> list[Label]:
    return [label for label in labels.present if label.key not in roles]


def _is_pair(labels: list[Label]) -> bool:
    """Whether these are both halves of an unmistakable pair, or one half."""
    signs = [polarity(label.key) for label in labels]
    return bool(signs) and None not in signs and len(set(signs)) == len(signs)


def _two_classes(labels: Labels, roles: Roles, positive: str) -> Roles:
    """The label called `positive`, and the one that is plainly its opposite."""
    roles = roles | {label.key: "positive" for label in labels.present if label.is_called(positive)}
    has_a_third = len(_open(labels, roles)) > 1 or polarity(label_key(positive)) is not None
    rest = _open(labels, roles)
    rest = [label for label in rest if not (has_a_third and is_doubtful(label.key))]
    has_a_third = has_a_third or "negative" in roles.values()
    rest = [label for label in rest if not (has_a_third and is_undone(label.key))]
    sign = polarity(label_key(positive))
    named = [label for label in labels.present if roles.get(label.key) == "negative"]
    opposites = [label for label in (*named, *rest) if sign is not None and polarity(label.key) is (not sign)]
    if opposites:
        return roles | {opposites[0].key: "negative"}
    # A label rarer than one already named negative is the third label, not the second class.
    if rest and all(rest[0].rows >= label.rows for label in named):
        return roles | {rest[0].key: "negative"}
    return roles


def _sign(actual: Labels, positive: str) -> bool | None:
    """Whether the positive class is the one that "yes" or 1 would predict. None where that cannot be assumed."""
    label = next((label for label in actual.present if label.is_called(positive)), None)
    keys = (label.key, label.code) if label else (label_key(positive),)
    if polarity(keys[0]) is not None or keys[-1] == "0":
        return polarity(keys[0]) or False
    return None if re.match(WELL, keys[0]) else True


def _predicted(labels: Labels, actual: Roles, positive: str, sign: bool | None, hints: Hints) -> Roles:
    roles = _named_roles(labels, hints)
    own = {label.key: actual[label.key] for label in _open(labels, roles) if label.key in actual}
    rest = [label for label in _open(labels, roles) if label.key not in own]
    code = hints.predicted_positive
    # With several columns, the code may be meant for another of them.
    if code is not None and (rest or any(label.is_called(code) for label in labels.present)):
        return _two_classes(labels, roles, code)
    paired = [label for label in _open(labels, roles) if polarity(label.key) is not None]
    by_sign: Roles = {label.key: "positive" if polarity(label.key) is sign else "negative" for label in paired}
    if sign is not None and _is_pair(paired) and own.items() <= by_sign.items():
        return roles | by_sign
    if any(label.is_called(positive) for label in rest):
        own |= {label.key: "positive" for label in rest if label.is_called(positive)}
    if "negative" not in actual.values() and "positive" in own.values():
        return _two_classes(labels, roles | own, positive)
    return roles | own


def _classes(columns: Columns, hints: Hints) -> list[Roles] | None:
    """Roles for a multi-class analysis, if that is what the labels call for."""
    if not all(isinstance(result, Labels) for result in columns.results) or hints.negative:
        return None
    named = [_named_roles(labels, hints) for labels in columns.labelled]
    keys = [{label.key for label in _open(*pair)} for pair in zip(columns.labelled, named, strict=True)]
    if len(set().union(*keys)) < 3 or _is_pair(_open(columns.actual, named[0])):
        return None
    # Beside an unmistakable pair, other spellings of it and stray codes are third labels, not classes.
    strays = {key for key in set().union(*keys) if polarity(key) is None}
    if {True, False} <= set(map(polarity, keys[0])) and not any(
        (key.isdigit() and len(key) == 1) or all(key in found for found in keys) for key in strays
    ):
        return None
    if len(set().union(*keys)) > MOST_CLASSES:
        raise too_many_labels(max(columns.labelled, key=lambda labels: len(labels.present)).name, MOST_CLASSES)
    if len(keys[0]) < 3 and not all(keys[0] <= others for others in keys):
        return None
    return [
        roles | dict.fromkeys(found if found & keys[0] else (), "class")
        for roles, found in zip(named, keys, strict=True)
    ]


def _several_positive(labels: Labels, hints: Hints) -> Roles:
    roles = _named_roles(labels, hints)
    return roles | {
        label.key: "positive" if any(map(label.is_called, hints.positives)) else "negative"
        for label in _open(labels, roles)
    }


def _among_scores(words: Labels, actual: Labels, hints: Hints) -> Roles:
    roles = _named_roles(words, replace(hints, positive=None, predicted_positive=None))
    for word in _open(words, roles):
        # The class called 1 says nothing about a score of 1.
        is_coincidence = parse_number(word.key) is not None and any(c.is_called(word.key) for c in actual.present)
        if any(map(word.is_called, hints.positives)) and not is_coincidence:
            roles[word.key] = "positive"
        elif isinstance(word, Heap) and (word.is_in_place or hints.as_written):
            roles[word.key] = "measured"
    return roles


def _two_class_roles(columns: Columns, hints: Hints, for_scores: Hints) -> list[Roles]:
    positive = _positive(columns, hints)
    hints = replace(hints, positive=positive)
    if hints.also_positive:
        actual = _several_positive(columns.actual, hints)
    else:
        actual = _two_classes(columns.actual, _named_roles(columns.actual, hints), positive)

    def result_roles(result: Labels | Numbers) -> Roles:
        if isinstance(result, Numbers):
            return _among_scores(result.words, columns.actual, for_scores)
        keys = {label.key for label in _open(result, _named_roles(result, hints))}
        is_pair = {polarity(key) for key in keys} == {True, False} and len(keys) == 2
        if hints.also_positive and hints.predicted_positive is None and keys & set(actual) and not is_pair:
            return _several_positive(result, hints)
        # A plain yes or no, or 1 or 0, is about all the positive grades, though a grade may be called 1 too.
        shared = {} if hints.also_positive and is_pair else actual
        return _predicted(result, shared, positive, _sign(columns.actual, positive), hints)

    return [actual, *map(result_roles, columns.results)]


def assign_roles(columns: Columns, hints: Hints) -> tuple[LabelRole, ...]:
    """Raises when the positive class is unknown or the hints clash; other labels in doubt are left without a role."""
    if len(columns.actual.present) > MOST_CLASSES + 10:
        raise too_many_labels(columns.actual.name, MOST_CLASSES)
    # What is said of a heap of zeros among the scores is not said of the class called 0.
    heaps = [label.key for labels in columns.labelled for label in labels.present if isinstance(label, Heap)]
    for_labels = hints.without([key for key in heaps if polarity(key) is not None])
    check_one_role_each(columns, for_labels)
    check_one_role_each(columns, replace(hints, positive=None, predicted_positive=None))
    found = _classes(columns, for_labels) if hints.positive is None else None
    found = found or _two_class_roles(columns, for_labels, hints)
    check_spelling(columns, hints, {key for roles in found for key, role in roles.items() if role == "class"})
    pairs = zip(columns.labelled, found, strict=True)
    return tuple(LabelRole(labels.name, key, role) for labels, roles in pairs for key, role in roles.items())


def _positive(columns: Columns, hints: Hints) -> str:
    classes = _open(columns.actual, _named_roles(columns.actual, hints))
    names = listed([label.text for label in classes])
    if not classes and not hints.negative:
        raise InputError(f"Column {quoted(columns.actual.name)} has no data: every value is missing. Choose another.")
    predicted = [label for result in columns.results if isinstance(result, Labels) for label in result.present]
    for name, labels, option in (
        (hints.positive, (*classes, *predicted), Remedy.POSITIVE),
        (hints.predicted_positive, predicted, Remedy.PREDICTED_POSITIVE),
    ):
        if name is not None and not any(label.is_called(name) for label in labels):
            sign, signs = polarity(label_key(name)), {polarity(label.key) for label in labels if label.key}
            if sign is None or signs != {not sign}:
                found = listed(list(dict.fromkeys(label.text for label in labels if label.key)))
                raise InputError(f"The positive label {quoted(name)} does not occur. The labels are {found}.", option)
    if hints.positive is not None:
        sign = polarity(label_key(hints.positive))
        is_absent = not any(label.is_called(hints.positive) for label in classes)
        # "1" names the class "Yes" too, when only the predictions are written as 1 and 0.
        alike = (label.text for label in classes if is_absent and sign is not None and polarity(label.key) is sign)
        return next(alike, hints.positive)
    signed = [label for label in classes if polarity(label.key) is not None]
    if len(signed) > 1 or _is_pair(classes):
        return next((label.text for label in signed if polarity(label.key)), "positive")
    raise InputError(
        f"Which label in column {quoted(columns.actual.name)} is the positive class: {names}?", Remedy.POSITIVE
    )
