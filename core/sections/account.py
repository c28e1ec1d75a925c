"""What became of every row."""

from collections.abc import Iterator

import numpy as np

from core.dataset import Dataset, Fate
from core.evaluation import Rows
from core.quoting import listed, shortened
from core.sections.blocks import Block, Cell, Heading, Table, figure, paragraph
from core.stats.counts import Mask
from core.wording import steps
from core.wording.numbers import count
from core.wording.text import capitalised, joined, one_or_many
from core.wording.vocabulary import Vocabulary

_FATES = {
    Fate.USED: "Used",
    Fate.INDETERMINATE: "Set aside as equivocal",
    Fate.NO_ACTUAL: "Left out: no {actual}",
    Fate.NO_RESULT: "Left out: no result",
    Fate.NO_COUNT: "Left out: no count",
    Fate.BLANK: "Skipped: blank",
    Fate.TOTALS: "Skipped: totals",
    Fate.NOTE: "Skipped: a note",
    Fate.HEADER: "Skipped: the header again",
    Fate.EXCLUDED: "Excluded",
    Fate.NO_PARTNER: "No partner",
    Fate.ONLY_LINKED: "Only in the linked file",
    Fate.REPEAT: "Excluded: another row of its ID",
    Fate.TIED: "Left out: the raters tied",
}
_EXAMPLES, _HIDDEN = 6, "hidden in the sheet"


def fate_name(evaluation: Rows, fate: Fate) -> str:
    if fate is Fate.REPEAT and evaluation.source.repeats_reason:
        return f"Excluded: {steps.other_rows(evaluation.source)}"
    is_unchecked = fate is Fate.NO_ACTUAL and evaluation.source.sampled_by
    return "Not checked" if is_unchecked else Vocabulary(evaluation.project).text(_FATES[fate])


def _shared_ground(evaluation: Rows, at: int) -> str:
    """What is true of all the rows that this condition excluded."""
    kept, dataset = evaluation.source.keep[at], evaluation.dataset
    if not (gaps := dataset.account.untested[at]):
        return steps.reason(kept)
    if gaps == dataset.excluded_by[at]:
        return steps.no_value(kept)
    return f"{steps.reason(kept)}, or {steps.no_value(kept)}"


def grounds(evaluation: Rows, at: int) -> tuple[str, str]:
    """For a row that fails this condition, and for one known to have had no value to test."""
    kept, are_told_apart = evaluation.source.keep[at], evaluation.dataset.has_no_value is not None
    return steps.reason(kept) if are_told_apart else _shared_ground(evaluation, at), steps.no_value(kept)


def reasons(evaluation: Rows, at: int) -> dict[str, Mask]:
    """The rows that the condition at this place excluded, or with −1 the sheet, by why."""
    dataset = evaluation.dataset
    rows = dataset.excluded_rows(at)
    if at < 0:
        return {_HIDDEN: rows}
    fails, is_empty = grounds(evaluation, at)
    if dataset.has_no_value is None:
        return {fails: rows}
    return {fails: rows & ~dataset.has_no_value, is_empty: rows & dataset.has_no_value}


def exclusion(evaluation: Rows, at: int) -> str:
    return f"Excluded: {_HIDDEN if at < 0 else _shared_ground(evaluation, at)}"


def _line(dataset: Dataset, title: str, rows: Mask) -> tuple[Cell, ...]:
    found, origins = np.flatnonzero(rows), dataset.origins
    numbers = list(map(str, dataset.row_numbers(found[:_EXAMPLES])))
    if origins:
        names = [shortened(origins.names[file], 24) for file in origins.files[found[:_EXAMPLES]]]
        for at in (at for at, name in enumerate(names) if [name] != names[at - 1 : at]):
            numbers[at] = f"{names[at]}: {numbers[at]}"
    return (
        Cell(title),
        figure(len(found), "count"),
        Cell(", ".join([*numbers, "…"] if len(found) > _EXAMPLES else numbers)),
    )


def _lines(evaluation: Rows) -> Iterator[tuple[Cell, ...]]:
    dataset = evaluation.dataset
    for fate in (fate for fate, number in dataset.tally.items() if number):
        if fate is Fate.USED:
            yield Cell(_FATES[fate]), figure(dataset.tally[fate], "count"), Cell()
        elif fate is Fate.EXCLUDED:
            for at in range(-1, len(evaluation.source.keep)):
                found = reasons(evaluation, at).items()
                yield from (_line(dataset, f"Excluded: {why}", rows) for why, rows in found if rows.any())
        else:
            yield _line(dataset, fate_name(evaluation, fate), dataset.fates == fate.value)


def rows(evaluation: Rows, with_numbers: bool = True) -> list[Block]:
    words, dataset = Vocabulary(evaluation.project), evaluation.dataset
    lines = list(_lines(evaluation))
    lines.append((Cell("Read", bold=True), figure(dataset.size, "count", bold=True), Cell()))
    account, notes = dataset.account, []
    if account.header_row:
        skipped = [row for row in range(1, account.first_row) if row != account.header_row]
        notes.append(f"The header is row {account.header_row}.")
        if skipped:
            template = one_or_many(
                len(skipped),
                "Row {rows} was skipped as a title or extra header.",
                "Rows {rows} were skipped as titles or extra headers.",
            )
            notes.append(words.text(template, rows=joined(list(map(str, skipped)))))
    if dataset.weights is not None:
        notes.append(words.text("The rows used stand for {n} {cases}.", n=count(dataset.cases(dataset.used))))
    shown = 3 if with_numbers else 2
    blocks: list[Block] = [
        Heading("Every row accounted for"),
        Table(("What became of them", "Rows", "Row numbers")[:shown], tuple(line[:shown] for line in lines)),
    ]
    return blocks + [paragraph(" ".join(text), muted=True) for text in [[*notes, *account.notes]] if text]


def labels(evaluation: Rows) -> list[Block]:
    source, dataset, swapped = evaluation.source, evaluation.dataset, evaluation.project.swapped
    roles = {"positive": "negative", "negative": "positive"} if swapped else {}
    roles["indeterminate"] = "equivocal"
    lines = tuple(
        (
            Cell("All the raters" if source.raters and use.column == source.actual else shortened(use.column, 24)),
            Cell(listed(use.spellings) if any(use.spellings) else "(empty)"),
            Cell(capitalised(roles.get(use.role, use.role))),
            figure(use.rows, "count"),
        )
        for use in dataset.account.labels
    )
    table = Table(("Column", "Written as", "Meaning", "Rows"), lines)
    if evaluation.source.has_steps:  # They were counted part of the way through, so would match no other total.
        table = Table(table.headers[:-1], tuple(line[:-1] for line in lines))
    return [Heading("Labels, and those merged into one"), table]
