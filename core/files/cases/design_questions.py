"""Signs that the rows are not independent cases chosen at random. Each is a question, since only the user knows."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from core.dataset import LEFT_OUT, Dataset, Fate, Result
from core.design import has_repeats, has_result, unchecked_rows
from core.errors import InputError, Remedy, ignore_progress
from core.files.cases.sequence import find_skip, meaning, skipped_rows
from core.files.cases.suggest_truth import MOST_JUDGED
from core.files.cases.trend import MOST_COMPARED, parting
from core.files.cells import name_key
from core.files.formats.table import Table
from core.files.steps.ids import Codes, id_codes
from core.files.steps.values import Values
from core.model import Model
from core.project import Project
from core.quoting import quoted
from core.source import CASE_NOUNS, ONE_ROW, Condition, DateOrder, Repeats, Sampling, Source, Test, Untested
from core.stats.counts import Mask
from core.stats.multiclass import MOST_CLASSES

_NUMBER = "id|identifier|no|nr|num|number|code|key|name"
_NOUN = "|".join(CASE_NOUNS)
_CASE_ID = (
    rf"({_NOUN}|case|pat|pt|subj|accession)s? ?({_NUMBER})?|({_NUMBER}) (of )?({_NOUN})"
    r"|p?id|mrn|usubjid|(record|study) ?id"
)
_WEIGHT = r"weight|\b(wt|wgt|ipw|w)\b|(samp|final|p)wg?t\b|gewicht|poids|peso"
_BIRTH = r"birth|born|\bdob\b|geb|naiss|nacim"
_FEWEST_IDS = 5  # Fewer are labels, such as "train" and "test".
_MOST_SLIPS = 100
_FEWEST_UNCHECKED, _CHANCE, _LEAST_CHANGE = 5, 0.01, 0.01


class Answer(NamedTuple):
    text: str
    source: Source


class Question(InputError):
    """The first answer is the safe one."""

    def __init__(self, message: str, remedy: Remedy | None = None, *answers: Answer) -> None:
        super().__init__(message, remedy)
        self.answers = answers


def _words(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name_key(name)).strip()


def about_counts(source: Source, fraction: str = "") -> Question | None:
    """Has the count column weights in it?"""
    if not source.count or source.weight or not source.is_by_row:
        return None
    name = quoted(source.count)
    weighted = Answer(
        "Sampling weights: each row is one checked case", replace(source, count=None, weight=source.count)
    )
    if fraction:
        return Question(
            f"{name} holds fractions, such as {fraction}, so it does not count cases. Are they weights?",
            Remedy.WEIGHT,
            weighted,
        )
    if source.counts_are_cases or not re.search(_WEIGHT, _words(source.count)):
        return None
    counted = Answer("Counts: a row with 50 is 50 cases that were each checked", replace(source, counts_are_cases=True))
    question = f"Does {name} count cases that were really checked, or say how many others each one stands for?"
    return Question(question, Remedy.WEIGHT_OR_COUNT, weighted, counted)


def _first_values(table: Table, at: int) -> pa.ChunkedArray:
    chunks, rows = list[pa.Array](), 0
    for (chunk,) in table.batches([at], ignore_progress):
        chunks.append(chunk.cast(pa.string()))
        if (rows := rows + len(chunk)) >= MOST_COMPARED:
            break
    return pa.chunked_array(chunks, pa.string()).slice(0, MOST_COMPARED)


def is_repeating(table: Table, at: int) -> bool:
    """Among its first values, and more than a few slips would make."""
    ids = id_codes(_first_values(table, at))
    distinct = int(np.count_nonzero(np.bincount(ids := ids[ids >= 0])))
    return distinct >= _FEWEST_IDS and len(ids) - distinct > min(_LEAST_CHANGE * distinct, _MOST_SLIPS)


def repeating_id(table: Table, taken: Sequence[str]) -> str | None:
    named = (at for at, name in enumerate(table.names) if name not in taken and re.fullmatch(_CASE_ID, _words(name)))
    return next((table.names[at] for at in named if is_repeating(table, at)), None)


def visit_dates(values: Values, ids: Codes) -> str | None:
    """The first column of dates that tells an ID's rows apart, as a date of enrolment does not."""
    for at, name in enumerate(values.table.names[:MOST_JUDGED]):
        with suppress(InputError):
            # If the order of day and month is in doubt, that is asked only once the column is used.
            if values.are_dates(at) and (ranks := values.ranks(at, DateOrder.DAY_FIRST)) is not None:
                known, one_each = (ids >= 0) & ~np.isnan(ranks), np.zeros(ids.max() + 1)
                one_each[ids[known]] = ranks[known]
                if (one_each[ids[known]] != ranks[known]).any() and not re.search(_BIRTH, _words(name)):
                    return name
    return None


def ways_with_repeats(source: Source, are_copies: bool, dates: str | None) -> list[Answer]:
    if are_copies:
        once = replace(source, repeats=Repeats.FIRST, repeats_reason="a copy of another row")
        ways = (each for each in ways_with_repeats(source, False, None) if each.source.repeats not in ONE_ROW)
        return [Answer("They are copies: use each once", once), *ways]
    by = quoted(dates or "", 30)
    texts = {
        Repeats.TOGETHER: "Use every row, and allow for them belonging together",
        Repeats.FIRST: f"Use only the earliest of each, by {by}" if dates else "Use only the first row of each",
        Repeats.FIRST_CLEAR: "Use only the first clear result of each" + (f", by {by}" if dates else ""),
        Repeats.LAST: f"Use only the latest of each, by {by}" if dates else "Use only the last row of each",
        Repeats.HIGHEST: "Use only the most positive result of each",
        Repeats.INDEPENDENT: "The rows are unrelated, although they share an ID",
    }
    if not any(each.role == "indeterminate" for each in source.roles):
        del texts[Repeats.FIRST_CLEAR]
    source = replace(source, repeats_by=dates, repeats_reason="")
    return [Answer(text, replace(source, repeats=way)) for way, text in texts.items()]


def about_repeats(source: Source, dataset: Dataset, copies: int = 0, dates: str | None = None) -> Question | None:
    if source.repeats is not None or not has_repeats(dataset):
        return None
    assert dataset.case_codes is not None
    rows = np.isin(dataset.fates, (Fate.USED, Fate.INDETERMINATE, *LEFT_OUT))
    size, cases = np.count_nonzero(rows), np.count_nonzero(np.bincount(dataset.case_codes[rows]))
    return Question(
        f"There are {size:,} rows, but only {cases:,} different values of {quoted(source.case_column or '')}. "
        + (f"Exact copies of another row come to {copies:,}. " if copies else "")
        + "Rows with the same ID tend to be alike, so counting each afresh would overstate the evidence. "
        "What should be done?",
        Remedy.REPEATS,
        *ways_with_repeats(source, bool(copies >= size - cases), dates),
    )


def _roundest(low: float, high: float) -> str:
    """Above `low`, and at most `high`."""
    rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 17))
    return repr(next((each for each in rounded if low < each <= high), high)).removesuffix(".0")


def _log_likelihood(counts: Any) -> Any:
    """Of each column's two counts, at their own shares."""
    shares = np.maximum(counts / counts.sum(axis=0), 1e-300)
    return (counts * np.log(shares)).sum(axis=0)


def _parting(model: Model, scores: Any, known: Mask, unchecked: Mask) -> Condition | None:
    """The cut that best explains who was checked, if the checked and the unchecked differ by more than chance."""
    sides = [scores[rows & np.isfinite(scores)] for rows in (known, unchecked)]
    ours, theirs = samples = [np.sort(side[:: len(side) // MOST_COMPARED + 1]) for side in sides]
    if not (len(ours) and len(theirs)):
        return None
    if 2 * math.exp(-2 * parting(ours, theirs).gap ** 2 / (1 / len(ours) + 1 / len(theirs))) > _CHANCE:
        return None
    cuts = np.union1d(ours, theirs)
    # By likelihood, since a checked row that falls on the wrong side of the cut stands for far too few.
    below = np.array(
        [sample.searchsorted(cuts[1:]) * len(side) / len(sample) for sample, side in zip(samples, sides, strict=True)]
    )
    above = np.array([[len(side)] for side in sides]) - below
    at = int((_log_likelihood(below) + _log_likelihood(above)).argmax())
    return Condition(model.column, Test.AT_LEAST, (_roundest(float(cuts[at]), float(cuts[at + 1])),))


def _would_change(dataset: Dataset, strata: Any, known: Mask, unchecked: Mask) -> tuple[float, float] | None:
    """The lowest and the highest share checked, if they differ clearly and correcting would move a class's rates."""
    from scipy.special import chdtrc

    size, classes = int(strata.max()) + 1, len(dataset.classes)
    counts = np.ones(dataset.size) if dataset.weights is None else dataset.weights
    cells = np.bincount(strata[known] * classes + dataset.actual[known], counts[known], size * classes)
    table, others = cells.reshape(size, classes), np.bincount(strata[unchecked], counts[unchecked], size)
    present = table.sum(axis=1) + others > 0
    table, everyone = table[present], (table.sum(axis=1) + others)[present]
    shares, overall = table.sum(axis=1) / everyone, table.sum() / everyone.sum()
    if not chdtrc(len(shares) - 1, (everyone * (shares - overall) ** 2).sum() / (overall * (1 - overall))) < _CHANCE:
        return None
    with np.errstate(divide="ignore", invalid="ignore"):
        naive, corrected = (each / each.sum(axis=0) for each in (table, table / shares[:, None]))
    matters = not shares.all() or np.nanmax(abs(corrected - naive)) > _LEAST_CHANGE
    return (float(shares.min()), float(shares.max())) if matters else None


class _Reason(NamedTuple):
    """What set the checked rows apart, each row's kind by it, and how far apart the kinds' shares checked are."""

    by: Sampling
    kinds: Any
    gap: float


def _reason(model: Model, result: Result, dataset: Dataset, known: Mask, unchecked: Mask) -> _Reason | None:
    rows = unchecked & has_result(result)
    if result.indeterminate is not None:
        rows &= ~result.indeterminate
    if dataset.cases(rows) < _FEWEST_UNCHECKED or not known.any():
        return None
    if (by := _parting(model, result.values, known, rows) if model.scored else model.column) is None:
        return None
    kinds = (result.values >= float(by.values[0]) if isinstance(by, Condition) else result.values).astype(np.int64)
    shares = _would_change(dataset, kinds, known, rows)
    return _Reason(by, kinds, shares[1] - shares[0]) if shares else None


def _reasons(models: Sequence[Model], dataset: Dataset, unchecked: Mask) -> Iterator[tuple[Sampling, int, Mask]]:
    """Each with the kind that went unchecked, and the rows of that kind by all so far.

    The strongest comes first. Another counts too if it mattered among the rest, as when either reader's flag did.
    """
    left, rows = dict(zip(models, dataset.results, strict=False)), dataset.used | unchecked
    while True:
        reasons = {model: _reason(model, left[model], dataset, dataset.used & rows, unchecked & rows) for model in left}
        if not (given := {model: reason for model, reason in reasons.items() if reason}):
            return
        model, (by, kinds, _) = max(given.items(), key=lambda each: each[1].gap)
        del left[model]
        everyone, missed = (
            np.bincount(kinds[each & (kinds >= 0)], minlength=MOST_CLASSES) for each in (rows, rows & unchecked)
        )
        kind = int((missed / (everyone + 1)).argmax())
        rows = rows & (kinds == kind)
        yield by, kind, rows


def _where(by: Sampling, kind: int, dataset: Dataset) -> str:
    if isinstance(by, Condition):
        return f"{quoted(by.column, 30)} was {(by if kind else by.opposite).phrase}"
    return f"{quoted(by, 30)} pointed to {quoted(dataset.classes[kind], 30)}"


def about_checking(source: Source, models: Sequence[Model], dataset: Dataset) -> Question | None:
    if source.sampled_by or source.unchecked_at_random or dataset.actual.min() >= 0:
        return None
    unchecked = unchecked_rows(dataset)
    if dataset.sampling_weights is not None:  # Weights for the checked alone have already made up for the others.
        unchecked = unchecked & (dataset.sampling_weights > 0)
    if not (found := list(_reasons(models, dataset, unchecked))):
        return None
    where, rest = " and ".join(_where(by, kind, dataset) for by, kind, _ in found), found[-1][2]
    few, most = (
        dataset.cases(rows & dataset.used) / max(dataset.cases(rows & (dataset.used | unchecked)), 1)
        for rows in (rest, ~rest)
    )
    return Question(
        f"{dataset.cases(unchecked):,} cases were never checked: {quoted(source.actual)} is not known for them. "
        f"Where {where}, {few:.0%} were checked, against {most:.0%} of the others. Simply leaving them out would "
        "mislead. What decided who was checked?",
        Remedy.SAMPLED_BY,
        Answer(
            "The result decided: estimate the figures for everyone",
            replace(source, sampled_by=tuple(by for by, _, _ in found)),
        ),
        Answer("Nothing but chance: leave them out", replace(source, unchecked_at_random=True)),
    )


def about_second_tests(source: Source, models: Sequence[Model], dataset: Dataset) -> Question | None:
    """Models are judged on the rows that all have, which misleads if one was run only after another's result."""
    if source.untested is Untested.CHANCE or dataset.account.skipped_tests:
        return None
    skip = find_skip(dataset, models)
    if skip is None or (cases := dataset.cases(skipped_rows(dataset, models, skip))) < _FEWEST_UNCHECKED:
        return None
    first, second = (quoted(models[at].name, 30) for at in (skip.first, skip.second))
    side = quoted(dataset.classes[not skip.is_positive], 30)
    return Question(
        f"{second} has no result for {cases:,} cases in which {first} pointed to {side}, as when the first test "
        "settles a case. Leaving those rows out would mislead about both. What does a gap mean?",
        Remedy.SECOND_TEST,
        Answer(f"Count it as {side}, for both tests in turn", replace(source, untested=meaning(skip))),
        Answer("Nothing but chance: leave those rows out", replace(source, untested=Untested.CHANCE)),
    )


def unasked(project: Project, dataset: Dataset | None) -> Question | None:
    """For a project that was saved before the question could be put."""
    if not ((source := project.source) and dataset):
        return None
    return about_counts(source) or about_repeats(source, dataset) or about_checking(source, project.tests, dataset)
