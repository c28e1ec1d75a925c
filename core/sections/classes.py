"""More than two classes."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.charts.heat_map import Shading, heat_map
from core.evaluation import ManyClasses
from core.quoting import quoted, shortened
from core.sections.blocks import Block, Cell, Figure, Heading, Paragraph, Table, estimated, figure, paragraph
from core.stats import multiclass
from core.stats.metric import Kind
from core.wording.actions import Action
from core.wording.numbers import count, percent
from core.wording.selections import Listed, Selection
from core.wording.text import Text, bold, joined, link
from core.wording.vocabulary import Vocabulary


def opening(evaluation: ManyClasses) -> Text:
    matrix = evaluation.classes.matrix
    sizes = matrix.sum(axis=1)
    return Vocabulary(evaluation.project).say(
        "Across {classes} classes the {subject} is right {figure} of the time ({right} of {n}). Always guessing "
        "{largest} would be right {baseline} of the time.",
        "Across {classes} classes the two agree {figure} of the time ({right} of {n}).",
        classes=str(len(sizes)),
        figure=bold(percent(matrix.trace() / matrix.sum())),
        right=count(matrix.trace()),
        n=count(matrix.sum()),
        largest=quoted(evaluation.dataset.classes[evaluation.order[sizes.argmax()]]),
        baseline=percent(sizes.max() / sizes.sum()),
    )


def confusions(evaluation: ManyClasses, most: int) -> Iterator[Text]:
    """The commonest first."""
    words, names = Vocabulary(evaluation.project), [evaluation.dataset.classes[at] for at in evaluation.order]
    matrix = evaluation.classes.matrix
    sizes, mistakes = matrix.sum(axis=1), matrix * (1 - np.eye(len(names), dtype=int))
    for row, column in zip(
        *np.unravel_index(np.argsort(-mistakes, axis=None, kind="stable")[:most], matrix.shape), strict=True
    ):
        if mistakes[row, column]:
            cell = Selection(Listed.CELL, (evaluation.order[row], evaluation.order[column]))
            yield words.say(
                "{actual_class} is taken for {predicted} in {n} of its {size} {cases} ({share}). {rows}",
                "Where the comparator says {actual_class}, the {subject} says {predicted} in {n} of {size} "
                "{cases} ({share}). {rows}",
                actual_class=bold(quoted(names[row])),
                predicted=bold(quoted(names[column])),
                n=count(mistakes[row, column]),
                size=count(sizes[row]),
                share=percent(mistakes[row, column] / sizes[row], 0),
                rows=link("List them", Action.CASES.of(cell)),
            )


def summary(evaluation: ManyClasses) -> list[Block]:
    if not evaluation.sample.is_whole:
        return []
    return [Heading("All the classes"), *map(Paragraph, (opening(evaluation), *confusions(evaluation, 3)))]


def picture(evaluation: ManyClasses, shading: Shading = "counts") -> list[Block]:
    return [Figure(heat_map(evaluation, shading))] if evaluation.sample.is_whole else []


def per_class(
    evaluation: ManyClasses, keys: Sequence[str] = ("sensitivity", "specificity", "precision", "f1")
) -> list[Block]:
    words, names, metrics = Vocabulary(evaluation.project), evaluation.dataset.classes, evaluation.among(*keys)
    rows = []
    for at in evaluation.order:
        sample = evaluation.estimator.of_class(at)
        figures = (estimated(sample.estimate(metric), metric.unit) for metric in metrics)
        rows.append((Cell(shortened(names[at], 34), tip=names[at]), figure(sample.counts.positives, "count"), *figures))
    headers, links = (
        ("Class", words.title("cases"), *map(words.name, metrics)),
        tuple(map(Action.CLASS.of, evaluation.order)),
    )
    table = Table(headers, tuple(rows), links, Action.CLASS.of(evaluation.project.focus_class), sortable=True)
    return [Heading("Each class against the rest"), table] if metrics else []


def _left_out_of_averages(evaluation: ManyClasses, words: Vocabulary) -> Iterator[Block]:
    classes = multiclass.against_the_rest(evaluation.classes.matrix)
    for metric in evaluation.among("sensitivity", "precision", "f1"):
        places = np.flatnonzero(np.isnan(metric.value(classes)))
        if undefined := [quoted(evaluation.dataset.classes[evaluation.order[at]]) for at in places]:
            note = f"{words.name(metric)} is undefined for {joined(undefined)}, which its averages leave out."
            yield paragraph(note, muted=True)


def overall(evaluation: ManyClasses, only: Sequence[str] = ()) -> list[Block]:
    words = Vocabulary(evaluation.project)
    metrics = [metric for key, metric in evaluation.class_metrics.items() if not only or key in only]
    rows = tuple(
        (
            Cell(words.name(metric)),
            estimated(evaluation.classes.estimate(metric), metric.unit),
            Cell(words.question(metric)),
        )
        for metric in metrics
    )
    table = Table(("Figure", words.text("Estimate ({level} interval)"), "What it asks"), rows)
    has_averages = any(metric.kind is Kind.AVERAGES for metric in metrics)
    notes = _left_out_of_averages(evaluation, words) if has_averages else ()
    return [Heading("Over all classes"), table, *notes] if metrics else []
