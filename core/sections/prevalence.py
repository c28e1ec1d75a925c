"""How the results would change with the prevalence."""

from core.charts import prevalence
from core.evaluation import Evaluation
from core.sections.blocks import Block, Cell, Figure, Heading, Paragraph, Table, estimated, lead, paragraph
from core.stats.catalogue import METRICS
from core.wording.numbers import rough_percent, stated_percent
from core.wording.text import bold
from core.wording.vocabulary import Vocabulary


def answer(evaluation: Evaluation) -> list[Block]:
    words, counts, stated = Vocabulary(evaluation.project), evaluation.counts, evaluation.setting.prevalence
    here = rough_percent(counts.prevalence)
    right, observed = (each.estimate(METRICS["precision"]) for each in (evaluation.projected, evaluation.sample))
    if right.value is None or observed.value is None:
        return [lead(words.say("{Ppv} is undefined, because {why}.", why=right.reason or ""))]
    text = words.say(
        "Where {share} are {positive}, {right} of the flags would be right."
        if stated
        else "Here {share} are {positive}, and {right} of the flags are right.",
        share=bold(stated_percent(stated) if stated else here),
        right=bold(rough_percent(right.value), "tp"),
    )
    note = words.say(
        "That is projected. Here, where {here} are, it is {observed}."
        if stated
        else "The rarer it is, the more of the flags are {alarms}. Drag the line, or type a prevalence on the left.",
        here=here,
        observed=rough_percent(observed.value),
    )
    return [lead(text), Paragraph(note)]


def predictive_values(evaluation: Evaluation) -> list[Block]:
    return [Figure(prevalence.predictive_values(evaluation))]


def before_and_after(evaluation: Evaluation) -> list[Block]:
    return [Figure(prevalence.before_and_after(evaluation))]


def projection(evaluation: Evaluation) -> list[Block]:
    if evaluation.setting.prevalence is None:
        return []
    words, share = Vocabulary(evaluation.project), stated_percent(evaluation.setting.prevalence)
    rows = tuple(
        (
            Cell(words.name(metric)),
            *(estimated(sample.estimate(metric), "percent") for sample in (evaluation.sample, evaluation.projected)),
        )
        for metric in evaluation.among("precision", "npv", "accuracy", "flag_rate")
    )
    note = (
        "The projection assumes that sensitivity and specificity stay the same. Its intervals come from the "
        "real sample."
    )
    return [
        Heading(f"Where the prevalence is {share}"),
        Table(("Figure", "Observed", f"Projected at {share}"), rows),
        paragraph(note, muted=True),
    ]
