"""First guesses at what the labels mean, for the user to confirm."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from core.errors import InputError, Remedy
from core.files.cases.columns import Columns
from core.files.cases.heaps import Heap
from core.files.cases.roles import WELL, Hints, assign_roles
from core.files.cases.suggest import likely_positive
from core.files.cells import is_doubtful, is_missing, is_undone, label_key, parse_number, polarity
from core.files.cleaning.grades import grades
from core.files.cleaning.labels import Label, Labels
from core.files.cleaning.numbers import Numbers
from core.source import LabelRole, Role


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


def _set_apart(columns: Columns, is_such: Callable[[str], bool]) -> tuple[str, ...]:
    """Labels such as "equivocal", unless one is the very thing looked for, as in valid and invalid."""
    named = [label for label in columns.actual.present if not is_missing(label.key)]
    two = {label.key for label in named if len(named) == 2 and polarity(named[0].key) is None is polarity(named[1].key)}
    labels = [label for labels in columns.labelled for label in labels.present]
    return tuple(label.text for label in labels if is_such(label.key) and label.key not in two)


def actual_grades(columns: Columns) -> list[Label]:
    named = (label for label in columns.actual.present if not is_missing(label.key))
    return grades([label for label in named if not (is_doubtful(label.key) or is_undone(label.key))])


def _hints(columns: Columns, positives: Sequence[str]) -> Hints:
    words = [label for result in columns.results if isinstance(result, Numbers) for label in result.words.present]
    codes = [label.text for label in words if parse_number(label.key) is not None and not isinstance(label, Heap)]
    codes += _set_apart(columns, is_undone)
    hints = Hints(
        next(iter(positives), None),
        indeterminate=_set_apart(columns, is_doubtful),
        missing=(*(code for code in columns.table.options.codes if not is_doubtful(label_key(code))), *codes),
        also_positive=tuple(positives[1:]),
    )
    return hints.without(list(map(label_key, positives)))


def suggest_roles(columns: Columns, *positives: str) -> tuple[LabelRole, ...]:
    """Like the command line, but guessing the positive class where that would ask, and setting aside "equivocal"."""
    hints, scale = _hints(columns, positives), actual_grades(columns)
    if scale and not positives:
        return _for_grades(columns, hints, scale)
    if scale:  # Naming it twice makes every other grade negative.
        hints = replace(hints, also_positive=positives)
    try:
        return _with_synonyms(columns, assign_roles(columns, hints))
    except InputError as error:
        if error.remedy != Remedy.POSITIVE:
            raise
    aside = list(map(label_key, (*hints.indeterminate, *hints.missing)))
    classes = {label.key: label.rows for label in columns.actual.present if not is_missing(label.key)}
    guess = likely_positive({key: rows for key, rows in classes.items() if key not in aside} or classes)
    return _with_synonyms(columns, assign_roles(columns, _hints(columns, [guess])))


def _for_grades(columns: Columns, hints: Hints, scale: list[Label]) -> tuple[LabelRole, ...]:
    """Predicted grades are compared grade by grade. Otherwise only the user knows where positive begins."""
    keys = {label.key for label in scale}
    predicted = [{label.key for label in result.present} for result in columns.results if isinstance(result, Labels)]
    # Predictions of only 0 and 1 are more likely a plain no and yes.
    if len(predicted) == len(columns.results) and all(found & (keys - {"0", "1"}) for found in predicted):
        with suppress(InputError):
            roles = assign_roles(columns, hints)
            if any(role.role == "class" for role in roles):
                return roles
    roles = suggest_roles(columns, scale[-1].text)
    return tuple(role for role in roles if role.role not in ("positive", "negative"))


def exchanged(roles: Sequence[LabelRole]) -> tuple[LabelRole, ...]:
    other: dict[Role, Role] = {"positive": "negative", "negative": "positive"}
    return tuple(replace(role, role=other.get(role.role, role.role)) for role in roles)


def roles_for_positive(
    columns: Columns, positives: Sequence[str], current: Sequence[LabelRole]
) -> tuple[LabelRole, ...]:
    """After the user picks other positive classes, or none for all the classes. Their other answers stand."""
    if not positives:
        found = [(labels.name, label.key) for labels in columns.labelled for label in labels.present]
        if not all(isinstance(result, Labels) for result in columns.results):
            raise InputError("A score separates two classes. Choose which class is the positive one.")
        return tuple(LabelRole(*pair, "missing" if is_missing(pair[1]) else "class") for pair in found)
    chosen = set(map(label_key, positives))
    ours = {role.label: role.role for role in current if role.column == columns.actual.name}
    classes = {key for key, role in ours.items() if role in ("positive", "negative", "class")}
    if len(classes) == 2 and chosen == {key for key in classes if ours[key] == "negative"} != classes:
        return exchanged(current)
    # Another grade moves the line, and leaves "not detected" on the same side of it.
    keeps_sides = bool(actual_grades(columns)) or any(ours.get(key) == "positive" for key in chosen)
    answers = [
        role
        for role in current
        if role.role in ("indeterminate", "missing", "measured")
        or (keeps_sides and role.role != "class" and role.label not in ours)
        if role.label not in chosen or role.role == "measured"
    ]
    former = [replace(role, role="negative") for role in current if role.label in classes - chosen]
    return _overridden(former, _overridden(suggest_roles(columns, *positives), answers))


def roles_keeping(columns: Columns, kept: Sequence[LabelRole]) -> tuple[LabelRole, ...]:
    """Suggestions for the labels that the user has not yet seen, in line with what they chose for the rest."""
    ours = {role.label: role.role for role in kept if role.column == columns.actual.name}
    positives = [label.text for label in columns.actual.present if ours.get(label.key) == "positive"]
    suggested = suggest_roles(columns, *positives)
    if len(positives) > 1 or actual_grades(columns):  # A grade that is new to the file may lie on either side.
        unseen = [role for role in suggested if role.role == "negative" and role.label not in ours]
        suggested = tuple(role for role in suggested if role.column != columns.actual.name or role not in unseen)
    # Roles chosen against another actual column, or for another number of classes, would not mean the same.
    is_comparable = ours and ("class" in ours.values()) == any(role.role == "class" for role in suggested)
    return _overridden(suggested, kept if is_comparable else [])


def _overridden(roles: Sequence[LabelRole], by: Sequence[LabelRole]) -> tuple[LabelRole, ...]:
    return tuple({(role.column, role.label): role for role in (*roles, *by)}.values())
