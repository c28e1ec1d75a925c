"""The metrics of the 2×2 table."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from core.stats import table_intervals
from core.stats.counts import Counts, Margin
from core.stats.metric import Better, FromTable, Interval, Kind, Metric, Parameter
from core.stats.table_intervals import by_bayes, combined, lr_negative, lr_positive

_BOTH_CLASSES: tuple[Margin, ...] = ("positives", "negatives")
_ALL_MARGINS: tuple[Margin, ...] = (*_BOTH_CLASSES, "flagged", "cleared")
_TIED_TO_PREVALENCE = (
    "It holds only where positives are as common as in this table. A study that picks its positives and negatives "
    "separately (case–control) sets that share by design."
)


def _share(hits: Callable[[Counts], Any], of: Margin, working: str, projected: Interval = combined) -> FromTable:
    def fraction(counts: Counts) -> tuple[Any, Any]:
        return hits(counts), getattr(counts, of)

    return FromTable(
        formula=lambda counts, _: np.divide(*fraction(counts)),
        working=working,
        needs=(of,),
        interval=table_intervals.proportion,
        projected=projected,
        fraction=fraction,
    )


RECORDS = (
    Metric(
        key="sensitivity",
        name="Sensitivity",
        other_names=("recall", "true positive rate", "hit rate"),
        kind=Kind.ESSENTIALS,
        better=Better.HIGHER,
        mirror="specificity",
        computed=_share(lambda c: c.tp, "positives", "{tp} ÷ ({tp} + {fn})"),
        question="Of the {cases} that really are {positive}, how many does the {subject} find?",
        misleads="Flagging everybody gives 100%. Read it together with specificity or precision.",
        agreement=(
            "Positive percent agreement",
            "Of the {cases} that the comparator calls {positive}, on how many does the {subject} agree?",
        ),
    ),
    Metric(
        key="specificity",
        name="Specificity",
        other_names=("true negative rate", "selectivity"),
        kind=Kind.ESSENTIALS,
        better=Better.HIGHER,
        mirror="sensitivity",
        computed=_share(lambda c: c.tn, "negatives", "{tn} ÷ ({tn} + {fp})"),
        question="Of the {cases} that really are {negative}, how many does the {subject} clear?",
        misleads="Flagging nobody gives 100%. When positives are rare, even 99% can leave most flags wrong.",
        agreement=(
            "Negative percent agreement",
            "Of the {cases} that the comparator calls {negative}, on how many does the {subject} agree?",
        ),
    ),
    Metric(
        key="precision",
        name="Precision",
        other_names=("positive predictive value", "PPV"),
        kind=Kind.ESSENTIALS,
        better=Better.HIGHER,
        mirror="npv",
        computed=_share(lambda c: c.tp, "flagged", "{tp} ÷ ({tp} + {fp})", by_bayes(lr_positive, of_positive=True)),
        question="Of the {cases} that the {subject} flags, how many really are {positive}?",
        misleads=_TIED_TO_PREVALENCE + " Lowering a threshold usually lowers it, but not always.",
    ),
    Metric(
        key="npv",
        name="Negative predictive value",
        other_names=("NPV",),
        kind=Kind.ESSENTIALS,
        better=Better.HIGHER,
        mirror="precision",
        computed=_share(lambda c: c.tn, "cleared", "{tn} ÷ ({tn} + {fn})", by_bayes(lr_negative, of_positive=False)),
        question="Of the {cases} that the {subject} clears, how many really are {negative}?",
        misleads=_TIED_TO_PREVALENCE + " When positives are rare it is high even for a useless test.",
    ),
    Metric(
        key="accuracy",
        name="Accuracy",
        other_names=("share correct",),
        kind=Kind.ESSENTIALS,
        better=Better.HIGHER,
        mirror="accuracy",
        computed=_share(lambda c: c.tp + c.tn, "total", "({tp} + {tn}) ÷ ({tp} + {fp} + {fn} + {tn})"),
        question="How many of all the {cases} does the {subject} get right?",
        misleads="When one class is much larger, always guessing that class scores well while telling you nothing.",
        agreement=("Overall percent agreement", "On how many of all the {cases} do the two agree?"),
    ),
    Metric(
        key="prevalence",
        name="Prevalence",
        other_names=("base rate",),
        kind=Kind.ESSENTIALS,
        better=Better.NEITHER,
        computed=_share(lambda c: c.positives, "total", "({tp} + {fn}) ÷ ({tp} + {fp} + {fn} + {tn})"),
        question="How many of all the {cases} really are {positive}?",
        misleads="It describes the sample, not the test, and may differ where the test will be used.",
        agreement=("Comparator positive rate", "How many of all the {cases} does the comparator call {positive}?"),
    ),
    Metric(
        key="flag_rate",
        name="Flag rate",
        other_names=("selection rate", "positivity rate"),
        kind=Kind.ESSENTIALS,
        better=Better.NEITHER,
        computed=_share(lambda c: c.flagged, "total", "({tp} + {fp}) ÷ ({tp} + {fp} + {fn} + {tn})"),
        question="How many of all the {cases} does the {subject} flag?",
        misleads="It measures the workload, not whether the flags are right, and it moves with the prevalence.",
        agreement=("New test positive rate", "How many of all the {cases} does the {subject} call {positive}?"),
    ),
    Metric(
        key="balanced_accuracy",
        name="Balanced accuracy",
        kind=Kind.SUMMARIES,
        better=Better.HIGHER,
        mirror="balanced_accuracy",
        computed=FromTable(
            formula=lambda c, _: (c.tp / c.positives + c.tn / c.negatives) / 2,
            working="({tp} ÷ ({tp} + {fn}) + {tn} ÷ ({tn} + {fp})) ÷ 2",
            textbook="({sensitivity} + {specificity}) ÷ 2",
            needs=_BOTH_CLASSES,
            interval=table_intervals.two_rates,
        ),
        question="What is the average of sensitivity and specificity? Guessing scores 50%, however rare positives are.",
        misleads="It can be high while most flags are wrong, if positives are rare. It ignores what mistakes cost.",
    ),
    Metric(
        key="f1",
        name="F1 score",
        keeps_capital=True,
        other_names=("F-measure", "Dice coefficient", "the harmonic mean of precision and recall"),
        kind=Kind.SUMMARIES,
        better=Better.HIGHER,
        computed=FromTable(
            formula=lambda c, _: 2 * c.tp / (2 * c.tp + c.fp + c.fn),
            working="2 × {tp} ÷ (2 × {tp} + {fp} + {fn})",
            textbook="2 × {precision} × {sensitivity} ÷ ({precision} + {sensitivity})",
            needs=("positives",),
            interval=table_intervals.f1,
        ),
        unit="number",
        question="Are precision and recall (sensitivity) both high? F1 runs from 0 to 1, nearer the lower of the two.",
        misleads="It ignores true negatives, and changes with the prevalence and with which class is called positive.",
    ),
    Metric(
        key="mcc",
        name="Matthews correlation",
        keeps_capital=True,
        other_names=("MCC", "phi coefficient"),
        kind=Kind.SUMMARIES,
        better=Better.HIGHER,
        mirror="mcc",
        computed=FromTable(
            formula=lambda c, _: (
                (c.tp * c.tn - c.fp * c.fn) / np.sqrt(c.flagged * c.positives * c.negatives * c.cleared)
            ),
            working="({tp} × {tn} − {fp} × {fn}) ÷ √(({tp} + {fp}) × ({tp} + {fn}) × ({tn} + {fp}) × ({tn} + {fn}))",
            needs=_ALL_MARGINS,
        ),
        unit="number",
        bounds=(-1, 1),
        question="How closely do the results follow the truth? 1 is perfect, 0 is chance and −1 is always wrong.",
        misleads="It changes with the prevalence, and does not say which kind of mistake is being made.",
    ),
    Metric(
        key="kappa",
        name="Cohen’s kappa",
        keeps_capital=True,
        kind=Kind.SUMMARIES,
        better=Better.HIGHER,
        mirror="kappa",
        computed=FromTable(
            formula=lambda c, _: 2 * (c.tp * c.tn - c.fp * c.fn) / (c.flagged * c.negatives + c.positives * c.cleared),
            working="2 × ({tp} × {tn} − {fp} × {fn}) ÷ (({tp} + {fp}) × ({fp} + {tn}) + ({tp} + {fn}) × ({fn} + {tn}))",
            needs=_BOTH_CLASSES,
            interval=table_intervals.kappa,
        ),
        unit="number",
        bounds=(-1, 1),
        question="How much better than chance do the results match the truth? 1 is perfect and 0 is chance.",
        misleads="It can be low despite few mistakes when one class is rare, so it travels badly between samples.",
        agreement=("Cohen’s kappa", "How much more than by chance do the two agree? 1 is always and 0 is chance."),
    ),
    Metric(
        key="youden_j",
        name="Youden’s J",
        keeps_capital=True,
        other_names=("informedness",),
        kind=Kind.SUMMARIES,
        better=Better.HIGHER,
        mirror="youden_j",
        computed=FromTable(
            formula=lambda c, _: c.tp / c.positives - c.fp / c.negatives,
            working="{tp} ÷ ({tp} + {fn}) + {tn} ÷ ({tn} + {fp}) − 1",
            textbook="{sensitivity} + {specificity} − 1",
            needs=_BOTH_CLASSES,
            interval=table_intervals.two_rates,
        ),
        unit="number",
        bounds=(-1, 1),
        question="By how much do sensitivity and specificity together beat guessing? 1 is perfect and 0 is chance.",
        misleads=(
            "It treats a point of sensitivity and a point of specificity as worth the same, which they seldom are."
        ),
    ),
    Metric(
        key="f_beta",
        name="F-beta score",
        keeps_capital=True,
        kind=Kind.SUMMARIES,
        better=Better.HIGHER,
        parameter=Parameter("beta", "β", "β: how many times more sensitivity matters", "f1", 1),
        computed=FromTable(
            formula=lambda c, m: (1 + m.beta**2) * c.tp / ((1 + m.beta**2) * c.tp + m.beta**2 * c.fn + c.fp),
            working="(1 + {beta}²) × {tp} ÷ ((1 + {beta}²) × {tp} + {beta}² × {fn} + {fp})",
            needs=("positives",),
            interval=table_intervals.f_beta,
        ),
        unit="number",
        question="Are precision and sensitivity both high, when sensitivity matters β times as much?",
        misleads="Like F1 it ignores true negatives. If you know what each mistake costs, compare costs instead.",
    ),
    Metric(
        key="weighted_balanced_accuracy",
        name="Weighted balanced accuracy",
        kind=Kind.SUMMARIES,
        better=Better.HIGHER,
        parameter=Parameter(
            "sensitivity_weight", "w", "w: the weight of sensitivity, 0 to 1", "balanced_accuracy", 0.5
        ),
        computed=FromTable(
            formula=lambda c, m: (
                m.sensitivity_weight * c.tp / c.positives + (1 - m.sensitivity_weight) * c.tn / c.negatives
            ),
            working="{sensitivity_weight} × {tp} ÷ ({tp} + {fn}) + (1 − {sensitivity_weight}) × {tn} ÷ ({tn} + {fp})",
            needs=_BOTH_CLASSES,
            interval=table_intervals.two_rates,
        ),
        question="What is the average of sensitivity and specificity, when sensitivity has the weight w?",
        misleads="With w = ½ it is balanced accuracy. Weighted by the classes’ shares it is plain accuracy.",
    ),
    Metric(
        key="false_negative_rate",
        name="False negative rate",
        other_names=("miss rate", "type II error rate"),
        kind=Kind.ERRORS,
        better=Better.LOWER,
        mirror="false_positive_rate",
        computed=_share(lambda c: c.fn, "positives", "{fn} ÷ ({tp} + {fn})"),
        question="Of the {cases} that really are {positive}, how many does the {subject} miss?",
        misleads="It is not the chance that a negative result is wrong: that depends on how common positives are.",
        agreement=(
            "Disagreement on positives",
            "Of the {cases} that the comparator calls {positive}, on how many does the {subject} disagree?",
        ),
    ),
    Metric(
        key="false_positive_rate",
        name="False positive rate",
        other_names=("fall-out", "type I error rate"),
        kind=Kind.ERRORS,
        better=Better.LOWER,
        mirror="false_negative_rate",
        computed=_share(lambda c: c.fp, "negatives", "{fp} ÷ ({tn} + {fp})"),
        question="Of the {cases} that really are {negative}, how many does the {subject} flag?",
        misleads="It is not the chance that a positive result is wrong: that depends on how common positives are.",
        agreement=(
            "Disagreement on negatives",
            "Of the {cases} that the comparator calls {negative}, on how many does the {subject} disagree?",
        ),
    ),
    Metric(
        key="false_discovery_rate",
        name="False discovery rate",
        other_names=("FDR",),
        kind=Kind.ERRORS,
        better=Better.LOWER,
        mirror="false_omission_rate",
        computed=_share(lambda c: c.fp, "flagged", "{fp} ÷ ({tp} + {fp})", by_bayes(lr_positive, of_positive=False)),
        question="Of the {cases} that the {subject} flags, how many really are {negative}?",
        misleads=_TIED_TO_PREVALENCE,
    ),
    Metric(
        key="false_omission_rate",
        name="False omission rate",
        kind=Kind.ERRORS,
        better=Better.LOWER,
        mirror="false_discovery_rate",
        computed=_share(lambda c: c.fn, "cleared", "{fn} ÷ ({tn} + {fn})", by_bayes(lr_negative, of_positive=True)),
        question="Of the {cases} that the {subject} clears, how many really are {positive}?",
        misleads=_TIED_TO_PREVALENCE,
    ),
    Metric(
        key="lr_positive",
        name="Positive likelihood ratio",
        other_names=("LR+",),
        kind=Kind.RATIOS,
        better=Better.HIGHER,
        computed=FromTable(
            formula=lambda c, _: (c.tp / c.positives) / (c.fp / c.negatives),
            working="({tp} ÷ ({tp} + {fn})) ÷ ({fp} ÷ ({tn} + {fp}))",
            textbook="{sensitivity} ÷ (1 − {specificity})",
            needs=(*_BOTH_CLASSES, "flagged"),
            interval=lr_positive,
        ),
        unit="ratio",
        bounds=(0, math.inf),
        question="By what factor does a flag multiply the odds of being {positive}? 1 means that it tells you nothing.",
        misleads="It multiplies odds, not probabilities, and is very uncertain when there are few false positives.",
    ),
    Metric(
        key="lr_negative",
        name="Negative likelihood ratio",
        other_names=("LR−",),
        kind=Kind.RATIOS,
        better=Better.LOWER,
        computed=FromTable(
            formula=lambda c, _: (c.fn / c.positives) / (c.tn / c.negatives),
            working="({fn} ÷ ({tp} + {fn})) ÷ ({tn} ÷ ({tn} + {fp}))",
            textbook="(1 − {sensitivity}) ÷ {specificity}",
            needs=(*_BOTH_CLASSES, "cleared"),
            interval=lr_negative,
        ),
        unit="ratio",
        bounds=(0, math.inf),
        question="By what factor does being cleared multiply the odds of being {positive}? Nearer 0 is better.",
        misleads="It multiplies odds, not probabilities, and is very uncertain when there are few false negatives.",
    ),
    Metric(
        key="diagnostic_odds_ratio",
        name="Diagnostic odds ratio",
        other_names=("DOR",),
        kind=Kind.RATIOS,
        better=Better.HIGHER,
        mirror="diagnostic_odds_ratio",
        computed=FromTable(
            formula=lambda c, _: c.tp * c.tn / (c.fp * c.fn),
            working="({tp} × {tn}) ÷ ({fp} × {fn})",
            textbook="{lr_positive} ÷ {lr_negative}",
            needs=_ALL_MARGINS,
            interval=table_intervals.odds_ratio,
        ),
        unit="ratio",
        bounds=(0, math.inf),
        question="How many times higher are the odds of a flag for {positive} than for {negative}? 1 is chance.",
        misleads="Tests with very different mixes of misses and false alarms can share one odds ratio.",
    ),
)
