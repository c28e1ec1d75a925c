"""Columns that look like a score for the positive class, and are not. Reversing one would only hide the mistake."""

import re
from collections.abc import Collection, Hashable, Iterator, Sequence
from enum import Enum

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from core.errors import InputError, Remedy
from core.files.cases.columns import Columns
from core.files.cases.profiles import Profile, is_cycles, profiles, words_of
from core.files.cases.trend import CLEAR, Scored, trend
from core.files.cells import label_key, polarity
from core.files.cleaning.numbers import Numbers
from core.model import Model
from core.quoting import quoted
from core.source import LabelRole, Source

_CERTAINTY = r"\bconf\b|confiden|certain|\b(max|top|winning) ?(prob|p\b|score)"


class Kind(Enum):
    """Each with its cause, what to add where the file has the right column, and its remedy."""

    WINNING_LABEL = (
        "{column} looks like the confidence in whichever label was given, so a high value need not mean positive.",
        " The labels are in {instead}.",
        Remedy.WINNING_LABEL,
    )
    OTHER_CLASS = (
        "{column} looks like the probability of a class that is not positive.",
        " That of the positive class is in {instead}.",
        Remedy.OTHER_CLASS,
    )
    BACKWARD = (
        "Among the cases with a measured {column}, the low values look like the positive ones.",
        "",
        Remedy.BACKWARD,
    )


class Lookalike(Struct, frozen=True):
    kind: Kind
    model: Model
    instead: Model | None = None  # The right column, where the file has it.

    def question(self) -> InputError:
        cause, cure, remedy = self.kind.value
        text = cause.format(column=quoted(self.model.column))
        return InputError(text + cure.format(instead=quoted(self.instead.column)) if self.instead else text, remedy)

    @property
    def cure(self) -> str:
        """The caption for `corrected`. It is empty where the file has nothing better."""
        if self.instead:
            return f"Use {quoted(self.instead.column, 30)}"
        return "" if self.kind is Kind.WINNING_LABEL else "Take its low values as positive"

    @property
    def dismissal(self) -> str:
        return f"Keep {quoted(self.model.column, 30)} as it is"

    def corrected(self, models: Sequence[Model]) -> tuple[Model, ...]:
        right = self.instead or replace(self.model, lower_is_positive=True)
        is_there = any(model.column == right.column for model in models if model != self.model)
        return tuple(right if each == self.model else each for each in models if each != self.model or not is_there)


def claim(model: Model, source: Source) -> Hashable:
    """What a user vouches for: that this column, read this way round, is a score for these classes."""
    positives = (role for role in source.roles if role.column == source.actual and role.role == "positive")
    return model.column, model.scored, model.lower_is_positive, frozenset(positives)


def class_named(column: str, classes: Collection[str]) -> str | None:
    """The key of the class in a name such as ".pred_sick", "p0" or "P(no)"."""

    def parts(text: str) -> list[str]:
        return re.findall(r"\d+|[^\W\d_]+", words_of(text))

    words = parts(column)
    found = [key for key in classes if parts(key) and f" {' '.join(parts(key))} " in f" {' '.join(words)} "]
    if found:
        return max(found, key=len)  # "not sick" holds "sick" too.
    sign = polarity(label_key(words[-1])) if len(words) > 1 else None
    return next((key for key in classes if sign is not None and polarity(key) is sign), None)


def could_be_certainty(column: str, lowest: float, highest: float, classes: Collection[str]) -> bool:
    """The winner among two classes has at least a half, among three a third, and so on."""
    if class_named(column, classes) or lowest < 0 or highest > 100:
        return False
    whole = 1 if highest <= 1 else 100
    fits = lowest >= whole / max(len(classes), 2) and highest >= 0.8 * whole
    is_called_so = re.search(_CERTAINTY, words_of(column))
    # Pulse and weight lie from 50 to 100 as well.
    return bool(is_called_so or (fits and (whole == 1 or re.search(r"score|prob", words_of(column)))))


def _sets_the_label(score: Profile, verdict: Profile) -> bool:
    """Whether the labels are just the score cut at a threshold, which makes it an honest score."""
    known = ~np.isnan(score.values) & (verdict.keys != "")
    values, keys = score.values[known], verdict.keys[known]
    sides = [(values[keys == key], values[keys != key]) for key in verdict.labels]
    return any(len(ours) and len(others) and ours.min() >= others.max() > others.min() for ours, others in sides)


def verdict_beside(score: Profile, actual: Profile, columns: Sequence[Profile]) -> Profile | None:
    """The predicted labels that this column could be the confidence in."""
    verdicts = [column for column in columns if column not in (score, actual) and column.could_predict(actual)]
    if any(_sets_the_label(score, verdict) for verdict in verdicts):
        return None

    def distance(verdict: Profile) -> tuple[int, int]:
        """ "v2 confidence" goes with "v2 label", wherever that is."""
        return -len(set(verdict.words.split()) & set(score.words.split())), abs(verdict.place - score.place)

    return min(verdicts, key=distance, default=None)


def certainty_beside(verdict: Profile, actual: Profile, columns: Sequence[Profile]) -> str | None:
    """The one column that is called a confidence, and plainly belongs to these labels."""

    def belongs(column: Profile) -> bool:
        if not (column.is_score and re.search(_CERTAINTY, column.words)):
            return False
        fits = could_be_certainty(column.name, min(column.numbers), max(column.numbers), actual.labels)
        return fits and verdict_beside(column, actual, columns) is verdict

    found = list(filter(belongs, columns))
    return found[0].name if len(found) == 1 else None


def _rises_both_ways(score: Profile, verdict: Profile, actual: Profile, positives: Collection[str]) -> bool:
    """Whether a higher value makes a case likelier to be positive under one label, and less likely under the other."""
    signs = {polarity(key) for key in positives} - {None}
    said = np.isin(verdict.keys, [key for key in verdict.labels if key in positives or polarity(key) in signs])
    known, truth = ~np.isnan(score.values) & (actual.keys != ""), np.isin(actual.keys, list(positives))
    flagged, cleared = (trend(score.values[known & rows], truth[known & rows]) for rows in (said, ~said))
    return cleared < 0 <= flagged and flagged - cleared >= CLEAR


class _Score(Struct, frozen=True):
    """One chosen score, with what the whole file says of it."""

    columns: Columns
    model: Model
    name: str
    classes: list[str]
    positives: list[str]
    lowest: float
    highest: float
    lean: float  # Above 0 where it works in the direction chosen.
    has_words: bool  # That mean a class.

    def _profiles(self) -> tuple[Profile, Profile, list[Profile]]:
        found = {profile.name: profile for profile in profiles(self.columns.table)}
        return found[self.name], found[self.columns.actual.name], list(found.values())

    def as_winning_label(self) -> Lookalike | None:
        if not could_be_certainty(self.name, self.lowest, self.highest, self.classes):
            return None
        score, actual, others = self._profiles()
        whole = 1 if self.highest <= 1 else 100
        is_upper = self.lowest >= whole / len(self.classes)
        is_called_so, is_idle = bool(re.search(_CERTAINTY, score.words)), self.lean < CLEAR
        if verdict := verdict_beside(score, actual, others):
            if is_idle or (is_called_so and is_upper) or _rises_both_ways(score, verdict, actual, self.positives):
                return Lookalike(Kind.WINNING_LABEL, self.model, Model(verdict.name))
        elif is_upper and not any(other is not actual and other.could_predict(actual) for other in others):
            fills_upper_half = self.lowest < 0.55 * whole and self.highest > 0.95 * whole
            if (is_called_so and is_idle) or (fills_upper_half and self.lean <= -CLEAR):
                return Lookalike(Kind.WINNING_LABEL, self.model)
        return None

    def as_other_class(self) -> Lookalike | None:
        named, is_backward = class_named(self.name, self.classes), self.lean <= -CLEAR
        if self.model.lower_is_positive or named in self.positives:
            return None
        # A name alone proves little: "model 0" and "marker 2" name no class.
        if not is_backward and (named is None or self.lean >= CLEAR):
            return None
        score, _, others = self._profiles()
        rest = [other for other in others if other.is_score and other is not score]
        own = [other for other in rest if named and class_named(other.name, self.classes) in self.positives]
        mirrors = [other for other in rest if add_up(score, other)]
        is_named_probability = named and self.lowest >= 0 and self.highest <= 1
        if mirrors or (own and is_backward) or (is_named_probability and (self.lean < 0 or own)):
            instead = next(iter(mirrors or own), None) if len(self.positives) == 1 else None
            return Lookalike(Kind.OTHER_CLASS, self.model, Model(instead.name, scored=True) if instead else None)
        return None

    def as_backward(self) -> Lookalike | None:
        """Many "not detected" make even a backward rule look good, so the results would never show it."""
        if self.model.lower_is_positive or not self.has_words:
            return None
        is_backward = self.lean <= -CLEAR or (is_cycles(self.name, self.lowest) and self.lean < CLEAR)
        return Lookalike(Kind.BACKWARD, self.model) if is_backward else None


def add_up(first: Profile, second: Profile) -> bool:
    """Whether they are the probabilities of two classes, give or take rounding."""
    sums = first.values + second.values
    sums = sums[~np.isnan(sums)]
    return len(sums) > 2 and any(np.allclose(sums, whole, rtol=0.011) for whole in (1, 100))


def _scores(columns: Columns, models: Sequence[Model], label_roles: Sequence[LabelRole]) -> Iterator[_Score]:
    roles = {role.label: role.role for role in label_roles if role.column == columns.actual.name}
    keys = [label.key for label in columns.actual.labels]
    classes = [key for key in keys if roles.get(key) in ("positive", "negative")]
    positives = [key for key in classes if roles[key] == "positive"]
    for model, score in zip(models, columns.results, strict=True):
        if not isinstance(score, Numbers) or not 0 < len(positives) < len(classes):
            continue
        rows = Scored.of(columns, score, list(map(keys.index, classes)))
        if not len(rows.values):
            continue
        lean = trend(rows.values, np.isin(rows.classes, list(map(keys.index, positives))), rows.weights)
        yield _Score(
            columns,
            model,
            score.name,
            classes,
            positives,
            lowest=float(rows.values.min()),
            highest=float(rows.values.max()),
            lean=-lean if model.lower_is_positive else lean,
            has_words=any(role.column == score.name and role.role in ("positive", "negative") for role in label_roles),
        )


def find_lookalikes(columns: Columns, models: Sequence[Model], roles: Sequence[LabelRole]) -> list[Lookalike]:
    found = (
        each.as_other_class() or each.as_winning_label() or each.as_backward()
        for each in _scores(columns, models, roles)
    )
    return list(filter(None, found))


def backward_scores(columns: Columns, models: Sequence[Model], roles: Sequence[LabelRole]) -> list[Model]:
    """Those whose measured values clearly point the other way."""
    scores = _scores(columns, models, roles)
    return [each.model for each in scores if each.lean <= -CLEAR and not each.model.has_notation]
