"""More than two classes."""

import numpy as np

from core.charts.heat_map import Shading, heat_map
from core.evaluation import Evaluation
from core.quoting import quoted, shortened
from core.sections.blocks import Block, Cell, Figure, Heading, Paragraph, Table, estimated, figure, paragraph
from core.stats import multiclass
from core.stats.catalogue import METRICS
from core.stats.intervals import Estimate
from core.stats.metric import Sample
from core.wording.numbers import count, percent
from core.wording.text import bold, joined
from core.wording.vocabulary import Vocabulary

_NAMES = {"kappa_linear": "Weighted kappa (linear)", "kappa_quadratic": "Weighted kappa (quadratic)"}


def applies(evaluation: Evaluation) -> bool:
    return evaluation.analysis is not None and evaluation.rows.dataset.is_multiclass


def order(evaluation: Evaluation) -> list[int]:
    return list(evaluation.project.class_order or range(len(evaluation.rows.dataset.classes)))


def estimates(evaluation: Evaluation) -> dict[str, Estimate]:
    """Without those that need the truth, when the comparator is only another test."""
    project = evaluation.project
    found = evaluation.rows.class_estimates(project.shown, project.class_order, project.method)
    return {
        key: value for key, value in found.items() if not project.agreement or key.startswith(("accuracy", "kappa"))
    }


def summary(evaluation: Evaluation) -> list[Block]:
    words, names = Vocabulary(evaluation.project), evaluation.rows.dataset.classes
    matrix = evaluation.rows.matrix(evaluation.project.shown)
    sizes, mistakes = matrix.sum(axis=1), matrix * (1 - np.eye(len(names), dtype=int))
    opening = words.say(
        "Across {classes} classes the {subject} is right {accuracy} of the time ({right} of {n}). Always guessing "
        "{largest} would be right {baseline} of the time.",
        "Across {classes} classes the two agree {accuracy} of the time ({right} of {n}).",
        classes=str(len(names)),
        accuracy=bold(percent(matrix.trace() / matrix.sum())),
        right=count(matrix.trace()),
        n=count(matrix.sum()),
        largest=quoted(names[sizes.argmax()]),
        baseline=percent(sizes.max() / sizes.sum()),
    )
    blocks: list[Block] = [Heading("All the classes"), Paragraph(opening)]
    for row, column in zip(
        *np.unravel_index(np.argsort(-mistakes, axis=None, kind="stable")[:3], matrix.shape), strict=True
    ):
        if mistakes[row, column]:
            confusion = words.say(
                "{actual_class} is taken for {predicted} in {n} of its {size} {cases} ({share}).",
                "Where the comparator says {actual_class}, the {subject} says {predicted} in {n} of {size} "
                "{cases} ({share}).",
                actual_class=bold(quoted(names[row])),
                predicted=bold(quoted(names[column])),
                n=count(mistakes[row, column]),
                size=count(sizes[row]),
                share=percent(mistakes[row, column] / sizes[row], 0),
            )
            blocks.append(Paragraph(confusion))
    return blocks


def picture(evaluation: Evaluation, shading: Shading = "counts") -> list[Block]:
    project, rows = evaluation.project, evaluation.rows
    actual = Vocabulary(project).terms["actual"]
    return [
        Figure(
            heat_map(
                rows.matrix(project.shown),
                rows.dataset.classes,
                order(evaluation),
                project.focus_class,
                shading,
                actual,
            )
        )
    ]


def per_class(evaluation: Evaluation) -> list[Block]:
    words, project = Vocabulary(evaluation.project), evaluation.project
    matrix, names = evaluation.rows.matrix(project.shown), evaluation.rows.dataset.classes
    keys = [key for key in ("sensitivity", "specificity", "precision", "f1") if key in evaluation.described]
    rows = []
    for at in order(evaluation):
        sample = Sample(multiclass.class_counts(matrix, at), project.method)
        figures = (estimated(sample.estimate(METRICS[key]), METRICS[key].unit) for key in keys)
        rows.append((Cell(shortened(names[at], 34), tip=names[at]), figure(sample.counts.positives, "count"), *figures))
    links = tuple(f"class:{at}" for at in order(evaluation))
    table = Table(
        ("Class", words.title("cases"), *map(words.name, keys)),
        tuple(rows),
        links,
        f"class:{project.focus_class}",
        True,
    )
    return [Heading("Each class against the rest"), table]


def overall(evaluation: Evaluation) -> list[Block]:
    words, found = Vocabulary(evaluation.project), estimates(evaluation)
    rows = tuple(
        (
            Cell(_NAMES.get(key) or words.name(key)),
            estimated(estimate, METRICS[key].unit if key in METRICS else "number"),
        )
        for key, estimate in found.items()
        if not key.startswith(multiclass.AVERAGES)
    )
    blocks: list[Block] = [
        Heading("Over all classes"),
        Table(("Figure", words.text("Estimate ({level} interval)")), rows),
    ]
    if "macro_f1" not in found:
        return blocks
    meanings = ("Macro: each class counts once", "Weighted: by class size", "Micro: each case counts once")
    averages = tuple(
        (Cell(meaning), *(estimated(found[f"{kind}_{key}"], METRICS[key].unit) for key in multiclass.AVERAGED))
        for kind, meaning in zip(multiclass.AVERAGES, meanings, strict=True)
    )
    blocks.append(Table(("Average", *map(words.name, multiclass.AVERAGED)), averages))
    classes = multiclass.against_the_rest(evaluation.rows.matrix(evaluation.project.shown))
    for key in multiclass.AVERAGED:
        if undefined := [
            quoted(evaluation.rows.dataset.classes[at]) for at in np.flatnonzero(np.isnan(METRICS[key].value(classes)))
        ]:
            note = (
                f"{words.name(key)} is undefined for {joined(undefined)}, which its averages leave out rather "
                "than count as 0."
            )
            blocks.append(paragraph(note, muted=True))
    return blocks
