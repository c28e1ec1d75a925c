"""Every metric of the 2×2 table, the common ones first. Adding a metric is one record here and one test."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from core.stats import table_intervals
from core.stats.counts import Counts
from core.stats.metric import Margin, Metric, Sample

ESSENTIALS = "The essentials"
SUMMARIES = "One-number summaries"
ERRORS = "Error rates"
RATIOS = "Likelihood ratios"
_BOTH_CLASSES: tuple[Margin, ...] = ("positives", "negatives")
_ALL_MARGINS: tuple[Margin, ...] = (*_BOTH_CLASSES, "flagged", "cleared")
_TIED_TO_PREVALENCE = (
    "It holds only where positives are as common as in this table. A study that picks its positives and negatives "
    "separately (case–control) sets that share by design."
)


def _proportion(hits: Callable[[Counts], Any], of: Margin, **description: Any) -> Metric:
    def fraction(counts: Counts) -> tuple[Any, Any]:
        return hits(counts), getattr(counts, of)

    return Metric(
        formula=lambda counts, _: np.divide(*fraction(counts)),
        interval=lambda sample, _: sample.proportion(*fraction(sample.counts)),
        fraction=fraction,
        needs=(of,),
        **description,
    )


_RECORDS = (
    _proportion(
        lambda c: c.tp,
        of="positives",
        key="sensitivity",
        name="Sensitivity",
        other_names=("recall", "true positive rate", "hit rate"),
        group=ESSENTIALS,
        question="Of the {cases} that really are {positive}, how many does the {subject} find?",
        working="{tp} ÷ ({tp} + {fn})",
        misleads="Flagging everybody gives 100%. Read it together with specificity or precision.",
        agreement=(
            "Positive percent agreement",
            "Of the {cases} that the comparator calls {positive}, on how many does the {subject} agree?",
        ),
    ),
    _proportion(
        lambda c: c.tn,
        of="negatives",
        key="specificity",
        name="Specificity",
        other_names=("true negative rate", "selectivity"),
        group=ESSENTIALS,
        question="Of the {cases} that really are {negative}, how many does the {subject} clear?",
        working="{tn} ÷ ({tn} + {fp})",
        misleads="Flagging nobody gives 100%. When positives are rare, even 99% can leave most flags wrong.",
        agreement=(
            "Negative percent agreement",
            "Of the {cases} that the comparator calls {negative}, on how many does the {subject} agree?",
        ),
    ),
    _proportion(
        lambda c: c.tp,
        of="flagged",
        key="precision",
        name="Precision",
        other_names=("positive predictive value", "PPV"),
        group=ESSENTIALS,
        question="Of the {cases} that the {subject} flags, how many really are {positive}?",
        working="{tp} ÷ ({tp} + {fp})",
        misleads=_TIED_TO_PREVALENCE + " Lowering a threshold usually lowers it, but not always.",
    ),
    _proportion(
        lambda c: c.tn,
        of="cleared",
        key="npv",
        name="Negative predictive value",
        other_names=("NPV",),
        group=ESSENTIALS,
        question="Of the {cases} that the {subject} clears, how many really are {negative}?",
        working="{tn} ÷ ({tn} + {fn})",
        misleads=_TIED_TO_PREVALENCE + " When positives are rare it is high even for a useless test.",
    ),
    _proportion(
        lambda c: c.tp + c.tn,
        of="total",
        key="accuracy",
        name="Accuracy",
        other_names=("share correct",),
        group=ESSENTIALS,
        question="How many of all the {cases} does the {subject} get right?",
        working="({tp} + {tn}) ÷ ({tp} + {fp} + {fn} + {tn})",
        misleads="When one class is much larger, always guessing that class scores well while telling you nothing.",
        agreement=("Overall percent agreement", "On how many of all the {cases} do the two agree?"),
    ),
    _proportion(
        lambda c: c.positives,
        of="total",
        key="prevalence",
        name="Prevalence",
        other_names=("base rate",),
        group=ESSENTIALS,
        question="How many of all the {cases} really are {positive}?",
        working="({tp} + {fn}) ÷ ({tp} + {fp} + {fn} + {tn})",
        misleads="It describes the sample, not the test, and may differ where the test will be used.",
        agreement=("Comparator positive rate", "How many of all the {cases} does the comparator call {positive}?"),
    ),
    Metric(
        key="balanced_accuracy",
        name="Balanced accuracy",
        group=SUMMARIES,
        question="What is the average of sensitivity and specificity? Guessing scores 50%, however rare positives are.",
        working="({tp} ÷ ({tp} + {fn}) + {tn} ÷ ({tn} + {fp})) ÷ 2",
        misleads="It uses all four cells and weighs both classes equally, whatever their size or the cost of mistakes.",
        formula=lambda c, _: (c.tp / c.positives + c.tn / c.negatives) / 2,
        interval=table_intervals.balanced_accuracy,
        needs=_BOTH_CLASSES,
    ),
    Metric(
        key="f1",
        name="F1 score",
        other_names=("F-measure", "Dice coefficient"),
        group=SUMMARIES,
        unit="number",
        question="Are precision and sensitivity both high? F1 runs from 0 to 1 and is pulled towards the lower one.",
        working="2 × {tp} ÷ (2 × {tp} + {fp} + {fn})",
        misleads="It ignores true negatives, and changes with the prevalence and with which class is called positive.",
        formula=lambda c, _: 2 * c.tp / (2 * c.tp + c.fp + c.fn),
        interval=table_intervals.f1,
        needs=("positives",),
    ),
    Metric(
        key="mcc",
        name="Matthews correlation",
        other_names=("MCC", "phi coefficient"),
        group=SUMMARIES,
        unit="number",
        bounds=(-1, 1),
        question="How closely do the results follow the truth? 1 is perfect, 0 is chance and −1 is always wrong.",
        working="({tp} × {tn} − {fp} × {fn}) ÷ √(({tp} + {fp}) × ({tp} + {fn}) × ({tn} + {fp}) × ({tn} + {fn}))",
        misleads="It changes with the prevalence, and does not say which kind of mistake is being made.",
        formula=lambda c, _: (c.tp * c.tn - c.fp * c.fn) / np.sqrt(c.flagged * c.positives * c.negatives * c.cleared),
        interval=Sample.simulated,
        needs=_ALL_MARGINS,
    ),
    Metric(
        key="kappa",
        name="Cohen’s kappa",
        group=SUMMARIES,
        unit="number",
        bounds=(-1, 1),
        question="How much better than chance do the results match the truth? 1 is perfect and 0 is chance.",
        working="2 × ({tp} × {tn} − {fp} × {fn}) ÷ (({tp} + {fp}) × ({fp} + {tn}) + ({tp} + {fn}) × ({fn} + {tn}))",
        misleads="It can be low despite few mistakes when one class is rare, so it travels badly between samples.",
        formula=lambda c, _: 2 * (c.tp * c.tn - c.fp * c.fn) / (c.flagged * c.negatives + c.positives * c.cleared),
        interval=table_intervals.kappa,
        needs=_BOTH_CLASSES,
        agreement=("Cohen’s kappa", "How much more than by chance do the two agree? 1 is always and 0 is chance."),
    ),
    Metric(
        key="youden_j",
        name="Youden’s J",
        other_names=("informedness",),
        group=SUMMARIES,
        unit="number",
        bounds=(-1, 1),
        question="By how much do sensitivity and specificity together beat guessing? 1 is perfect and 0 is chance.",
        working="{tp} ÷ ({tp} + {fn}) + {tn} ÷ ({tn} + {fp}) − 1",
        misleads=(
            "It treats a point of sensitivity and a point of specificity as worth the same, which they seldom are."
        ),
        formula=lambda c, _: c.tp / c.positives - c.fp / c.negatives,
        interval=table_intervals.youden,
        needs=_BOTH_CLASSES,
    ),
    Metric(
        key="f_beta",
        name="F-beta score",
        group=SUMMARIES,
        unit="number",
        question="Are precision and sensitivity both high, when sensitivity matters β times as much?",
        working="(1 + {beta}²) × {tp} ÷ ((1 + {beta}²) × {tp} + {beta}² × {fn} + {fp})",
        misleads="Like F1 it ignores true negatives. If you know what each mistake costs, compare costs instead.",
        formula=lambda c, m: (1 + m.beta**2) * c.tp / ((1 + m.beta**2) * c.tp + m.beta**2 * c.fn + c.fp),
        interval=Sample.simulated,
        needs=("positives",),
    ),
    Metric(
        key="weighted_balanced_accuracy",
        name="Weighted balanced accuracy",
        group=SUMMARIES,
        question="What is the average of sensitivity and specificity, when sensitivity has the weight w?",
        working="{weight} × {tp} ÷ ({tp} + {fn}) + (1 − {weight}) × {tn} ÷ ({tn} + {fp})",
        misleads="With w = ½ it is balanced accuracy. Weighted by the classes’ shares it is plain accuracy.",
        formula=lambda c, m: (
            m.sensitivity_weight * c.tp / c.positives + (1 - m.sensitivity_weight) * c.tn / c.negatives
        ),
        interval=Sample.simulated,
        needs=_BOTH_CLASSES,
    ),
    _proportion(
        lambda c: c.fn,
        of="positives",
        key="false_negative_rate",
        name="False negative rate",
        other_names=("miss rate", "type II error rate"),
        group=ERRORS,
        question="Of the {cases} that really are {positive}, how many does the {subject} miss?",
        working="{fn} ÷ ({tp} + {fn})",
        misleads="It is not the chance that a negative result is wrong: that depends on how common positives are.",
        agreement=(
            "Disagreement on positives",
            "Of the {cases} that the comparator calls {positive}, on how many does the {subject} disagree?",
        ),
    ),
    _proportion(
        lambda c: c.fp,
        of="negatives",
        key="false_positive_rate",
        name="False positive rate",
        other_names=("fall-out", "type I error rate"),
        group=ERRORS,
        question="Of the {cases} that really are {negative}, how many does the {subject} flag?",
        working="{fp} ÷ ({tn} + {fp})",
        misleads="It is not the chance that a positive result is wrong: that depends on how common positives are.",
        agreement=(
            "Disagreement on negatives",
            "Of the {cases} that the comparator calls {negative}, on how many does the {subject} disagree?",
        ),
    ),
    _proportion(
        lambda c: c.fp,
        of="flagged",
        key="false_discovery_rate",
        name="False discovery rate",
        other_names=("FDR",),
        group=ERRORS,
        question="Of the {cases} that the {subject} flags, how many really are {negative}?",
        working="{fp} ÷ ({tp} + {fp})",
        misleads=_TIED_TO_PREVALENCE,
    ),
    _proportion(
        lambda c: c.fn,
        of="cleared",
        key="false_omission_rate",
        name="False omission rate",
        group=ERRORS,
        question="Of the {cases} that the {subject} clears, how many really are {positive}?",
        working="{fn} ÷ ({tn} + {fn})",
        misleads=_TIED_TO_PREVALENCE,
    ),
    Metric(
        key="lr_positive",
        name="Positive likelihood ratio",
        other_names=("LR+",),
        group=RATIOS,
        unit="ratio",
        bounds=(0, math.inf),
        question="By what factor does a flag multiply the odds of being {positive}? 1 means that it tells you nothing.",
        working="({tp} ÷ ({tp} + {fn})) ÷ ({fp} ÷ ({tn} + {fp}))",
        misleads="It multiplies odds, not probabilities, and is very uncertain when there are few false positives.",
        formula=lambda c, _: (c.tp / c.positives) / (c.fp / c.negatives),
        interval=table_intervals.lr_positive,
        needs=(*_BOTH_CLASSES, "flagged"),
    ),
    Metric(
        key="lr_negative",
        name="Negative likelihood ratio",
        other_names=("LR−",),
        group=RATIOS,
        unit="ratio",
        bounds=(0, math.inf),
        question="By what factor does being cleared multiply the odds of being {positive}? Nearer 0 is better.",
        working="({fn} ÷ ({tp} + {fn})) ÷ ({tn} ÷ ({tn} + {fp}))",
        misleads="It multiplies odds, not probabilities, and is very uncertain when there are few false negatives.",
        formula=lambda c, _: (c.fn / c.positives) / (c.tn / c.negatives),
        interval=table_intervals.lr_negative,
        needs=(*_BOTH_CLASSES, "cleared"),
    ),
    Metric(
        key="diagnostic_odds_ratio",
        name="Diagnostic odds ratio",
        other_names=("DOR",),
        group=RATIOS,
        unit="ratio",
        bounds=(0, math.inf),
        question="How many times higher are the odds of a flag for {positive} than for {negative}? 1 is chance.",
        working="({tp} × {tn}) ÷ ({fp} × {fn})",
        misleads="Tests with very different mixes of misses and false alarms can share one odds ratio.",
        formula=lambda c, _: c.tp * c.tn / (c.fp * c.fn),
        interval=table_intervals.odds_ratio,
        needs=_ALL_MARGINS,
    ),
)

METRICS: dict[str, Metric] = {metric.key: metric for metric in _RECORDS}
