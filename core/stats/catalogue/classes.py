"""The figures over all of many classes."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from core.stats import multiclass
from core.stats.catalogue import table
from core.stats.metric import Better, FromClasses, Kind, Metric
from core.stats.multiclass import ClassSample

_BINARY = {metric.key: metric for metric in table.RECORDS}
_ACCURACY = FromClasses(lambda sample: sample.right_or_wrong.estimate(_BINARY["accuracy"]))


def _overall(key: str, computed: FromClasses) -> Metric:
    return replace(_BINARY[key], kind=Kind.OVERALL, computed=computed)


def _average(key: str, by_size: bool) -> FromClasses:
    return FromClasses(lambda sample: sample.average(_BINARY[key], by_size))


def _weighted_kappa(weights: str, power: int) -> Metric:
    name = f"Weighted kappa ({weights})"
    question = "How much better than chance are the results, when a near miss counts as less wrong?"
    computed = FromClasses(partial(ClassSample.kappa, power=power), needs_order=True)
    return replace(
        _overall("kappa", computed),
        key=f"kappa_{weights}",
        keeps_capital=False,
        name=name,
        question=question,
        agreement=(name, question),
    )


def _averages() -> Iterator[Metric]:
    ways = {
        "macro": ("Macro", "each class counts once"),
        "weighted": ("Weighted", "each class counts by its size"),
        "micro": ("Micro", "each case counts once"),
    }
    for way, (title, meaning) in ways.items():
        for key, name in (("sensitivity", "sensitivity"), ("precision", "precision"), ("f1", "F1")):
            # These are the accuracy by other names, and one figure has one interval.
            is_accuracy = way == "micro" or (way, key) == ("weighted", "sensitivity")
            yield Metric(
                key=f"{way}_{key}",
                name=f"{title} {name}",
                kind=Kind.AVERAGES,
                better=Better.HIGHER,
                unit=_BINARY[key].unit,
                computed=_ACCURACY if is_accuracy else _average(key, by_size=way == "weighted"),
                question=f"What is the average {'{ppv}' if key == 'precision' else name}, when {meaning}?",
                misleads="An average can hide one class that is served badly.",
            )


RECORDS = (
    _overall("accuracy", _ACCURACY),
    replace(
        _overall("balanced_accuracy", _average("sensitivity", by_size=False)),
        question="What share of a class is found, on average over the classes?",
    ),
    _overall("kappa", FromClasses(partial(ClassSample.kappa, power=0))),
    _weighted_kappa("linear", 1),
    _weighted_kappa("quadratic", 2),
    _overall("mcc", FromClasses(lambda sample: sample.drawn(multiclass.mcc))),
    *_averages(),
)
