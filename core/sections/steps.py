"""From the files to the table: each step with its count, for the Data tab, a report and the methods."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum

import numpy as np
from msgspec import Struct

from core.cohort import Cohort, split_place
from core.dataset import NOT_DATA, Dataset, Fate
from core.design import has_repeats
from core.evaluation import Rows
from core.findings.preparing import raters_kappa, second_tests
from core.quoting import listed, quoted, shortened
from core.sections.account import reasons
from core.sections.blocks import Block, Cell, Heading, Table, figure
from core.source import ONE_ROW, DateOrder, Repeats, Untested, sampling_phrase
from core.stats.counts import Mask
from core.wording import decisions, steps
from core.wording.numbers import count, percent, with_interval
from core.wording.selections import Listed, Selection
from core.wording.text import Span, Text, bold, joined, one_or_many, plain, say
from core.wording.vocabulary import Vocabulary

Losses = tuple[tuple[str, Selection], ...]


class Step(Enum):
    OPEN = "Open"
    ADD = "Add"
    LINK = "Link"
    KEEP = "Keep"
    REPEATS = "Repeats"
    DATES = "Dates"
    RESULT = "Result"
    LABELS = "Labels"
    GAPS = "Gaps"
    TRUTH = "Truth"
    COUNT = "Cases"
    WEIGHTS = "Weights"
    CHECKED = "Checked"
    COMBINE = "Combine"
    AMOUNT = "Amount"
    GROUPS = "Groups"
    TIME = "Time"


class Line(Struct, frozen=True):
    """`left` is how many rows there are after it, and `losses` says what became of the others."""

    step: Step
    text: Text
    left: int | None = None
    losses: Losses = ()
    at: int = 0


def _lost(dataset: Dataset, fate: Fate, one: str, many: str) -> Losses:
    rows = dataset.tally[fate]
    return ((one_or_many(rows, one, many.format(count(rows))), Selection(Listed.FATE, (fate,))),) if rows else ()


def _rows_by_file(dataset: Dataset) -> list[int]:
    """Rows of data, each counted once however many partners it has."""
    origins = dataset.origins
    if origins is None:
        return [dataset.size - sum(dataset.tally[fate] for fate in NOT_DATA)]
    is_new = (np.diff(origins.rows, prepend=-1) != 0) | (np.diff(origins.files, prepend=-1) != 0)
    rows = np.bincount(origins.files[is_new & ~np.isin(dataset.fates, NOT_DATA)], minlength=len(origins.names))
    return list(map(int, rows))


def _files(evaluation: Rows, left: int) -> Iterator[Line]:
    source, dataset = evaluation.source, evaluation.dataset
    totals = np.cumsum(_rows_by_file(dataset)).tolist()
    hidden = dataset.tally[Fate.EXCLUDED] - sum(dataset.excluded_by)
    losses: Losses = ((f"{count(hidden)} hidden in the sheet", Selection(Listed.EXCLUDED, (-1,))),) if hidden else ()
    skipped = (Fate.TOTALS, Fate.NOTE, Fate.HEADER)
    if rows := sum(dataset.tally[fate] for fate in skipped):
        loss = one_or_many(rows, "1 line skipped", f"{count(rows)} lines skipped")
        losses += ((loss, Selection(Listed.FATE, skipped)),)
    yield Line(Step.OPEN, steps.opened(source), totals[0], losses)
    for at, file in enumerate(source.added):
        yield Line(Step.ADD, say("the rows of {file}", file=bold(shortened(file.name, 60))), totals[at + 1], at=at)
    if link := source.link:
        text = say(
            "{file}, where {key} matches {its_key}.",
            file=bold(shortened(link.file.name, 60)),
            key=quoted(link.key, 30),
            its_key=quoted(link.its_key, 30),
        )
        losses_here = _lost(dataset, Fate.NO_PARTNER, "1 has no partner", "{} have no partner")
        losses_there = _lost(dataset, Fate.ONLY_LINKED, "1 is only in that file", "{} are only in that file")
        yield Line(Step.LINK, text, left, losses_here + losses_there)


def _truth(evaluation: Rows) -> Line:
    source, dataset = evaluation.source, evaluation.dataset
    columns = joined([quoted(name, 30) for name in (source.actual, *source.raters)])
    if dataset.is_multiclass:
        template = "the class given by most of {columns}." if source.raters else "the class in {columns}."
        text = say(template, columns=columns)
    else:
        cut, swapped = source.positive_when, evaluation.project.swapped
        wanted = (source.actual, "negative" if swapped else "positive")
        labels = [shortened(use.spellings[0], 40) for use in dataset.account.labels if (use.column, use.role) == wanted]
        phrase = steps.phrase(cut.opposite if swapped else cut) if cut else joined(labels, "or", most=4)
        phrase = phrase or shortened(dataset.classes[swapped], 40)
        template = (
            "positive when most of {columns} are {is_}." if source.raters else "positive when {columns} is {is_}."
        )
        text = say(template, is_=bold(phrase), columns=columns)
    if (kappa := raters_kappa(evaluation)) and kappa.value is not None:
        text += say(" Their agreement, as Fleiss’ kappa, is {kappa}.", kappa=bold(with_interval(kappa, "number")))
    elif kappa:
        text += say(" Their agreement cannot be measured, because {why}.", why=kappa.reason or "")
    losses = _lost(dataset, Fate.TIED, "1 tie", "{} ties")
    lacks = "not checked" if source.sampled_by else "without it"
    losses += _lost(dataset, Fate.NO_ACTUAL, f"1 {lacks}", f"{{}} {lacks}")
    losses += _lost(dataset, Fate.NO_RESULT, "1 with no result", "{} with no result")
    losses += _lost(dataset, Fate.NO_COUNT, "1 with no count", "{} with no count")
    losses += _lost(dataset, Fate.INDETERMINATE, "1 equivocal", "{} equivocal")
    return Line(Step.TRUTH, text, dataset.tally[Fate.USED], losses)


def _skipped(evaluation: Rows) -> Text:
    dataset = evaluation.dataset
    return say(
        "Where the first test pointed to {side} and no second was done ({rows} of the rows), the second counts as "
        "{side} too, so its own figures are those of the sequence.",
        side=quoted(dataset.classes[evaluation.source.untested is Untested.NEGATIVE], 30),
        rows=count(dataset.account.skipped_tests),
    )


def _combination(evaluation: Rows) -> Text:
    text = decisions.combination(evaluation)
    if saving := second_tests(evaluation):
        text += say(
            " That saves {saved} of {cases} second tests ({share}).",
            saved=bold(count(saving.saved)),
            cases=count(saving.cases),
            share=percent(saving.saved / saving.cases, 0),
        )
    return text


def _repeats(evaluation: Rows, before: int) -> Line:
    source, dataset = evaluation.source, evaluation.dataset
    text = say("for each {id}, {rows}.", rows=bold(steps.rows_used(source)), id=quoted(source.case_column or "", 30))
    why = f": {shortened(source.repeats_reason, 60)}" if source.repeats_reason else ""
    losses = tuple((loss + why, rows) for loss, rows in _lost(dataset, Fate.REPEAT, "1 excluded", "{} excluded"))
    return Line(Step.REPEATS, text, before - dataset.tally[Fate.REPEAT], losses)


def _rows(evaluation: Rows) -> Iterator[Line]:
    """The steps that say which rows count."""
    source, dataset = evaluation.source, evaluation.dataset
    left = sum(dataset.tally[fate] for fate in (Fate.USED, Fate.INDETERMINATE, Fate.REPEAT))
    left += dataset.left_out + sum(dataset.excluded_by)
    yield from _files(evaluation, left)
    if source.takes_row_first:
        yield _repeats(evaluation, left)
        left -= dataset.tally[Fate.REPEAT]
    for at, (kept, rows) in enumerate(zip(source.keep, dataset.excluded_by, strict=True)):
        left, gaps = left - rows, dataset.account.untested[at]
        loss = f"{count(rows)} excluded" + (f": {shortened(kept.reason, 60)}" if kept.reason and gaps < rows else "")
        loss += f" ({count(gaps)} with no value)" if gaps else ""
        lost = ((loss, Selection(Listed.EXCLUDED, (at,))),) if rows else ()
        yield Line(Step.KEEP, steps.condition(kept) + say("."), left, lost, at)
    is_idle = source.repeats is Repeats.TOGETHER and not has_repeats(dataset)
    if source.repeats and source.case_column and not (is_idle or source.takes_row_first):
        yield _repeats(evaluation, left)
    if source.date_order:
        meaning = bold("3 April" if source.date_order is DateOrder.DAY_FIRST else "4 March")
        yield Line(Step.DATES, say("03/04 is {meaning}, unless a file’s other dates show otherwise.", meaning=meaning))


def _results(evaluation: Rows) -> Iterator[Line]:
    source, dataset, project = evaluation.source, evaluation.dataset, evaluation.project
    for at, model in enumerate(project.tests):
        yield Line(Step.RESULT, steps.result(model, dataset.classes[0]), at=at)
    if meanings := steps.meanings(dataset, source, project.tests):
        yield Line(Step.LABELS, meanings)
    if dataset.account.skipped_tests:
        yield Line(Step.GAPS, _skipped(evaluation))
    elif source.untested is Untested.CHANCE and len(project.tests) > 1:
        yield Line(Step.GAPS, say("a case lacks a second test only by {chance}.", chance=bold("chance")))


def _roles(evaluation: Rows) -> Iterator[Line]:
    source = evaluation.source
    for step, name, sentence in (
        (Step.COUNT, source.count if source.is_by_row else None, "each row holds {column} cases."),
        (Step.WEIGHTS, source.weight, "each row stands for {column} cases."),
        (Step.AMOUNT, source.amount, "catching a case is worth its {column}."),
    ):
        if name:
            yield Line(step, say(sentence, column=bold(quoted(name, 40))))
    for at, what in enumerate(["chance"] if source.unchecked_at_random else map(sampling_phrase, source.sampled_by)):
        sentence = "it also went by {what}." if at else "who was checked went by {what}."
        yield Line(Step.CHECKED, say(sentence, what=bold(what)), at=at)
    if evaluation.project.combination:
        yield Line(Step.COMBINE, _combination(evaluation))
    if source.group:
        sentences = (f"by {steps.grouping(source)}.", *steps.merged(evaluation.dataset))
        yield Line(Step.GROUPS, (Span(" ".join(sentences)),))
    if source.time:
        yield Line(Step.TIME, say("followed by {period}.", period=steps.split_phrase(source.time.column, source.time)))


def lines(evaluation: Rows) -> list[Line]:
    roles = sorted(_roles(evaluation), key=lambda line: list(Step).index(line.step))
    return [*_rows(evaluation), *_results(evaluation), _truth(evaluation), *roles]


def table(evaluation: Rows) -> list[Block]:
    """A file that needed no preparing has none."""
    if not (evaluation.source.has_steps or any(model.order or model.combines for model in evaluation.project.models)):
        return []
    rows = tuple(
        (
            Cell(line.step.value),
            Cell(" ".join((plain(line.text), "; ".join(text for text, _ in line.losses))).strip()),
            Cell() if line.left is None else figure(line.left, "count"),
        )
        for line in lines(evaluation)
    )
    return [Heading("From the files to the table"), Table(("Step", "What was done", "Rows left"), rows)]


class Exclusions(Struct, frozen=True):
    """Each reason with its count. Where the file was split, those on the `other_side` are not excluded."""

    before: list[tuple[str, int]]
    other_side: int
    after: list[tuple[str, int]]


def around_the_split(evaluation: Rows, in_cases: bool = False, cohort: Cohort | None = None) -> Exclusions:
    """In rows, or in the cases that they stand for. `cohort` is given when these are its rows."""
    dataset, source = evaluation.dataset, evaluation.source
    split = split_place(source, [cohort] if cohort else evaluation.project.cohorts)
    if not dataset.excluded:
        return Exclusions([], 0, [])

    def size(rows: Mask) -> int:
        return dataset.cases(rows) if in_cases else int(np.count_nonzero(rows))

    found = [[(why, size(rows)) for why, rows in reasons(evaluation, at).items()] for at in range(-1, len(source.keep))]
    # A row with no value to split by is on neither side, and stays among the excluded.
    other_side, end = (0, len(found) + 1) if split is None else (found[split + 1].pop(0)[1], split + 2)
    repeats = [(steps.other_rows(source), size(dataset.fates == Fate.REPEAT))]
    found = [found[0] + repeats, *found[1:]] if source.takes_row_first else [*found, repeats]
    # Conditions with one reason, such as the two ends of a range, are told as one.
    before, after = (
        list(sum((Counter({why: n}) for step in side for why, n in step), Counter[str]()).items())
        for side in (found[:end], found[end:])
    )
    return Exclusions(before, other_side, after)


def exclusions(evaluation: Rows) -> list[tuple[str, int]]:
    found = around_the_split(evaluation)
    return [*found.before, *found.after]


def in_methods(evaluation: Rows) -> Iterator[str]:
    source, dataset, project = evaluation.source, evaluation.dataset, evaluation.project
    if source.added:
        yield f"The rows of {count(len(source.added) + 1)} files were pooled."
    if link := source.link:
        here, there = (count(dataset.tally[fate]) for fate in (Fate.NO_PARTNER, Fate.ONLY_LINKED))
        yield (
            f"Rows were linked to {quoted(link.file.name)} by {quoted(link.key)}. Those with no partner ({here} in the "
            f"first file and {there} in the second) were not analysed."
        )
        if dataset.account.ignored_zeros:
            yield "IDs were matched ignoring leading zeros."
    choices, split = [], split_place(source, project.cohorts)
    if criteria := [kept for at, kept in enumerate(source.keep) if at != split]:
        choices.append(f"Rows were eligible where {joined([plain(steps.condition(kept)) for kept in criteria])}.")
    if source.repeats in ONE_ROW:
        choices.append(f"For each {quoted(source.case_column or '')}, only {steps.rows_used(source)} was used.")
    yield from reversed(choices) if source.takes_row_first else choices
    if split is not None:
        yield Vocabulary(project).text(
            "The {cases} were divided: those where {held} were held back for validation, and the rest were used for "
            "development.",
            held=plain(steps.condition(source.keep[split].opposite)),
        )
    if excluded := exclusions(evaluation):
        each = "; ".join(f"{why} ({count(n)})" for why, n in excluded)
        whose = "Exclusions" if split is None else "Exclusions from the development data"
        yield f"{whose} came to {count(sum(n for _, n in excluded))}: {each}."
    if source.positive_when:
        yield f"The reference was positive where it was {steps.phrase(source.positive_when)}."
    if kappa := raters_kappa(evaluation):
        raters = joined([quoted(name) for name in (source.actual, *source.raters)])
        yield f"The reference was the majority of {raters}, and ties ({count(dataset.tally[Fate.TIED])}) were left out."
        if kappa.value is not None:
            yield f"Their agreement, as Fleiss’ kappa, was {with_interval(kappa, 'number')}."
    yield from (plain(steps.scale(model)) for model in project.models if model.order)
    if limits := list(dict.fromkeys(limit.text for result in dataset.results for limit in result.limits)):
        yield f"Results outside the reporting range ({listed(limits, 4)}) were kept, and ranked next to its limit."
    if project.combination:
        yield f"The tests were also combined. {plain(decisions.combination(evaluation))}"
    if dataset.account.skipped_tests:
        yield plain(_skipped(evaluation))
    if source.splits or source.second_group:
        yield f"Subgroups were formed by {steps.grouping(source)}."
    yield from steps.merged(dataset)
