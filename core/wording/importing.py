"""What an import is about to do, read back before it is confirmed."""

from collections.abc import Sequence
from enum import StrEnum, auto

import numpy as np

from core.dataset import Fate
from core.files.cases.columns import Columns
from core.files.cases.lookalikes import Lookalike
from core.files.cases.naming import natural_order
from core.files.cases.profiles import is_called_probability
from core.files.cells import is_missing
from core.model import Model
from core.quoting import listed, quoted
from core.source import Role, Source
from core.stats.counts import Mask
from core.wording import steps
from core.wording.numbers import count
from core.wording.text import Span, Text, bold, joined, link, say

LINK_FILE = "link"
_ALONE = (Fate.NO_PARTNER, Fate.ONLY_LINKED)
AXES = {None: "As its headings say", True: "In the rows", False: "In the columns"}


class Answer(StrEnum):
    """What a link in these sentences does. Its target is one of these, a colon, and the model's place."""

    PROBABILITY = auto()
    MEASUREMENT = auto()
    CORRECT = auto()
    COMPARE = auto()
    REVERSE = auto()
    OTHER_CLASS = auto()
    AS_WRITTEN = auto()


def _offer(text: str, answer: Answer, at: int) -> Text:
    return Span(" "), link(text, f"{answer}:{at}")


def _unrated(role: Role, source: Source, columns: Columns) -> int:
    """One rater's gap costs a row nothing while another has judged it."""
    roles = {given.label: given.role for given in source.roles if given.column == columns.actual.name}
    meanings = [roles.get(label.key, "missing") for label in columns.actual.labels]

    def has_any(*wanted: Role) -> Mask:
        found: Mask = np.isin(meanings, wanted)[np.stack(columns.ratings)].any(axis=0)
        return found

    is_unrated = (columns.fates == 0) & ~has_any("positive", "negative", "class")
    return int(np.count_nonzero(is_unrated & (has_any("indeterminate") == (role == "indeterminate"))))


def _rows_with(role: Role, source: Source, columns: Columns) -> str:
    """How many rows of each column have this role, and under which labels, unless those plainly mean a gap."""
    chosen = {(given.column, given.label) for given in source.roles if given.role == role}
    parts = []
    for labels in {labels.name: labels for labels in columns.labelled}.values():
        found = [label for label in labels.present if (labels.name, label.key) in chosen]
        if columns.ratings and labels is columns.actual:
            if rows := _unrated(role, source, columns):
                parts.append(f"{count(rows)} that no rater gave a class")
        elif found:
            part = f"{count(sum(label.rows for label in found))} in {quoted(labels.name, 30)}"
            words = [label for label in found if not is_missing(label.key)]
            some = "" if len(words) == len(found) else f"{count(sum(label.rows for label in words))} of them "
            parts.append(f"{part} ({some}{listed([label.text for label in words], 4)})" if words else part)
    return joined(parts)


def _scale(at: int, model: Model) -> Text:
    column = quoted(model.column, 30)
    if model.may_be_probability and is_called_probability(model.column):
        return ()
    if model.may_be_probability:
        reading = say(" {column} is read as a probability, starting from a threshold of 0.5.", column=column)
        return reading + _offer("Read it as a measurement", Answer.MEASUREMENT, at)
    reading = say(" {column} is read as a measurement, though it lies within 0 to 1.", column=column)
    return reading + _offer("Read it as a probability", Answer.PROBABILITY, at)


def import_sentence(source: Source, models: Sequence[Model], columns: Columns, within_one: Sequence[bool]) -> Text:
    """The whole import decision, before it is confirmed. `within_one` says which results could be probabilities."""
    roles = {role.label: role.role for role in source.roles if role.column == columns.actual.name}
    positives = [label.text for label in columns.actual.present if roles.get(label.key) == "positive"]
    if "class" in roles.values():
        truth = f"one of {list(roles.values()).count('class')} classes"
    elif source.positive_when:
        truth = f"positive when {steps.phrase(source.positive_when)}"
    elif positives:
        truth = f"positive when {joined([quoted(text, 30) for text in sorted(positives, key=natural_order)], 'or')}"
    else:
        truth = "negative in every row"
    results = [
        f"{'low' if model.lower_is_positive else 'high'} values of {quoted(model.column, 30)}"
        if model.scored
        else f"the labels in {quoted(model.column, 30)}"
        + (f", with their confidence in {quoted(model.certainty, 30)}" if model.certainty else "")
        for model in models
    ]
    is_counted = source.count and source.is_by_row
    text = say(
        "The truth is {actual} ({truth}), predicted by {results}, with each row standing for {count} cases."
        if is_counted
        else "The truth is {actual} ({truth}), predicted by {results}.",
        actual=bold(steps.truth(source) if source.raters else quoted(columns.actual.name, 30)),
        truth=bold(truth),
        results=joined(results),
        count=quoted(source.count or "", 30),
    )
    if source.link and np.isin(columns.fates, _ALONE).any():
        here, there = (int(np.count_nonzero(columns.fates == fate)) for fate in _ALONE)
        text += say(
            " Rows with no partner will not be used: {here} in {first} and {there} in {second}.",
            here=bold(count(here)),
            first=quoted(source.name, 30),
            there=bold(count(there)),
            second=quoted(source.link.file.name, 30),
        )
    for model in (model for model in models if model.order):
        text += say(" ") + steps.scale(model)
    if gaps := _rows_with("missing", source, columns):
        text += (bold(f" Rows with a missing value cannot be judged: {gaps}."),)
    if aside := _rows_with("indeterminate", source, columns):
        text += (bold(f" Rows will be set aside as equivocal: {aside}."),)
    for at, (model, could_be_probability) in enumerate(zip(models, within_one, strict=True)):
        if could_be_probability and not model.lower_is_positive:
            text += _scale(at, model)
    return text


def another_result(model: Model | None) -> Text:
    if model is None:
        return ()
    sentence = " {column} looks like a score too." if model.scored else " {column} looks like a prediction too."
    return say(sentence, column=quoted(model.column, 30)) + _offer("Compare it as well", Answer.COMPARE, 0)


def backwards(model: Model, at: int, negative: str) -> Text:
    ours, theirs = ("Low", "high") if model.lower_is_positive else ("High", "low")
    text = say(
        f"{ours} values of {{column}} go with the negative class. Which is meant?\n", column=quoted(model.column, 30)
    )
    if negative:
        text += link(f"Make {quoted(negative, 30)} positive", f"{Answer.OTHER_CLASS}:{at}"), Span(" · ")
    reverse = link(f"Take {theirs} values as positive", f"{Answer.REVERSE}:{at}")
    return *text, reverse, Span(" ·"), *_offer("Keep it as it is", Answer.AS_WRITTEN, at)


def offer_to_link() -> Text:
    return say(
        " {doubt} Are the truth and the results in different files? {link}",
        doubt=bold("Check the columns: they are only a guess."),
        link=link("Link the other file…", LINK_FILE),
    )


def lookalike_question(lookalike: Lookalike, at: int) -> Text:
    cure = Span("Choose a column of predicted labels instead")
    cure = link(lookalike.cure, f"{Answer.CORRECT}:{at}") if lookalike.cure else cure
    keep = link(lookalike.dismissal, f"{Answer.AS_WRITTEN}:{at}")
    return say("{question}\n{cure} · {keep}", question=str(lookalike.question()), cure=cure, keep=keep)


def what_is_lacking(source: Source, has_result: bool) -> Text:
    if not has_result:
        return say("Choose the column of predictions or scores.")
    return say("{column} holds numbers. Beside “Positive when”, say which are positive.", column=quoted(source.actual))
