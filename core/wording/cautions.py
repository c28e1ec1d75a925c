"""Cautions, only where they apply, the gravest first."""

from collections.abc import Iterator

from core.dataset import Fate
from core.evaluation import Evaluation, Rows, Scored
from core.findings.guessing import Guessing, against_guessing, runs_backwards
from core.findings.threshold import outlook
from core.findings.trend import still_to_come
from core.quoting import quoted
from core.stats.drawn import DrawnSample
from core.wording import decisions
from core.wording.actions import Action
from core.wording.numbers import count, figure, number, percent, rough_percent
from core.wording.text import Text, joined, link, one_or_many
from core.wording.vocabulary import Vocabulary

_WIDE_INTERVAL = 0.2
_LOPSIDED = 0.8
_MANY_LEFT_OUT = 0.05


def reversed_score(evaluation: Evaluation) -> Iterator[Text]:
    if isinstance(evaluation, Scored) and runs_backwards(evaluation):
        yield Vocabulary(evaluation.project).say(
            "The AUC of {column} is {area}, clearly below that of guessing: {direction} scores go with {positive}. "
            "The score may run the other way. {reverse}",
            column=quoted(evaluation.model.name, 30),
            area=number(evaluation.estimate("auc").value or 0),
            direction="lower" if evaluation.lens.sign > 0 else "higher",
            reverse=link("Reverse the score", Action.REVERSE.of(evaluation.project.shown)),
        )


def _backwards(evaluation: Evaluation, words: Vocabulary) -> Iterator[Text]:
    if runs_backwards(evaluation):
        yield from reversed_score(evaluation)
    elif against_guessing(evaluation).verdict is Guessing.WORSE:
        yield words.say("A result worse than guessing often means that the cells or labels are the wrong way round.")


def out_of_reach(evaluation: Evaluation, words: Vocabulary) -> Iterator[Text]:
    for cut in (evaluation, evaluation.second) if isinstance(evaluation, Scored) else ():
        if cut and (short := decisions.out_of_reach(cut)):
            yield words.say(
                "The threshold of {at} is only a stand-in. {short}",
                at=decisions.threshold_text(cut, cut.threshold),
                short=short,
            )


def _chosen(evaluation: Evaluation, words: Vocabulary) -> Iterator[Text]:
    if isinstance(evaluation, Scored) and (found := outlook(evaluation)):
        figures = [
            f"{words.within_sentence(each.metric)} {figure(each.on_new_cases.value, each.metric.unit)}"
            for each in found.figures
        ]
        yield words.say(
            "The threshold was chosen on these same {cases}, which flatters it. On new ones, expect {figures}. {more}",
            figures=joined(figures),
            more=link("Why?", Action.OUTLOOK),
        )


def _few_cases(evaluation: Evaluation, words: Vocabulary) -> Iterator[Text]:
    counts = evaluation.observed
    halves = [(counts.positives, "sensitivity", "positive"), (counts.negatives, "specificity", "negative")]
    for cases, key, label in sorted(halves):
        span = evaluation.judged.estimate(evaluation.metrics[key]).span
        values = {"label": words.terms[label], "rate": words.terms[key]}
        values["where"] = f" on new {words.terms['cases']}" if evaluation.optimism else ""
        if span is None:
            yield words.say(
                "None of the {cases} is {label}, so {rate} cannot be measured, and nothing can be projected to the "
                "prevalence that you gave."
                if evaluation.project.setting.prevalence and not evaluation.project.agreement
                else "None of the {cases} is {label}, so {rate} cannot be measured.",
                **values,
            )
        elif isinstance(evaluation.sample, DrawnSample):  # Counting the cases would not explain the width.
            if span[2] - span[1] > _WIDE_INTERVAL:
                limits = {"low": rough_percent(span[1]), "high": rough_percent(span[2])}
                yield words.say(
                    "The true {rate}{where} could plausibly be anywhere from {low} to {high}.", **limits, **values
                )
                return
        elif cases < 30 or span[2] - span[1] > _WIDE_INTERVAL:
            yield words.say(
                "With only {n} of the {all} {cases} in {label}, the true {rate}{where} could plausibly be anywhere "
                "from {low} to {high}. {plan}",
                n=count(cases),
                all=count(counts.total),
                low=rough_percent(span[1]),
                high=rough_percent(span[2]),
                plan=link("How many do I need?", Action.PLAN),
                **values,
            )
            return


def _lopsided(evaluation: Evaluation, words: Vocabulary) -> Iterator[Text]:
    counts = evaluation.projected.table
    accuracy, larger = (counts.tp + counts.tn) / counts.total, max(counts.positives, counts.negatives) / counts.total
    if not (_LOPSIDED <= larger < 1 and accuracy >= _LOPSIDED):
        return
    is_rare = counts.positives < counts.negatives
    of_the_few = counts.tp / counts.positives if is_rare else counts.tn / counts.negatives
    if accuracy - of_the_few > 0.05 or accuracy <= larger:
        yield words.say(
            "{figure} accuracy says little here, because {share} of the {cases} are {label}. Judge by sensitivity and "
            "{ppv} instead."
            if is_rare
            else "{share} of the {cases} are {label}, which flatters accuracy, {ppv} and F1. Judge by specificity "
            "and balanced accuracy instead.",
            "{figure} overall agreement says little here, because {share} of the {cases} are {label}. Judge by "
            "positive and negative agreement instead.",
            figure=percent(accuracy),
            share=percent(larger),
            label=words.terms["negative" if is_rare else "positive"],
        )


def _about_the_file(evaluation: Evaluation, words: Vocabulary) -> Iterator[Text]:
    if isinstance(evaluation, Scored) and len(evaluation.ranking.curve[0]) == 2:
        yield words.say(
            "{column} has only two values, so it is better used as a column of predictions than as a score. {change}",
            column=quoted(evaluation.model.name),
            change=link("Change columns", Action.COLUMNS),
        )
    if not isinstance(evaluation, Rows):
        return
    dataset = evaluation.dataset
    expected = dataset.tally if evaluation.is_weighted or dataset.strata else still_to_come(evaluation)
    lost = dataset.left_out - expected[Fate.NO_ACTUAL]
    if lost > _MANY_LEFT_OUT * dataset.size:
        yield words.say(
            one_or_many(
                lost,
                "1 row was left out for a missing value. If it differs from the rest, so will the results. {see}",
                "{n} rows were left out for missing values. If they differ from the rest, so will the results. {see}",
            ),
            n=count(lost),
            see=link("See which", Action.FLOW),
        )


def _equivocal(evaluation: Evaluation, words: Vocabulary) -> Iterator[Text]:
    if aside := evaluation.set_aside:
        yield words.say(
            one_or_many(
                aside,
                "1 equivocal result is set aside, which can flatter these figures. {see}",
                "{n} equivocal results are set aside, which can flatter these figures. {see}",
            ),
            n=count(aside),
            see=link("See them counted in", Action.STUDY),
        )


def cautions(evaluation: Evaluation, in_full: bool = True) -> Iterator[Text]:
    """A page in short shows no accuracy, and only rates that are corrected already, so it needs no word on those."""
    words, needless = Vocabulary(evaluation.project), () if in_full else (_chosen, _lopsided)
    every = (_backwards, out_of_reach, _chosen, _few_cases, _lopsided, _equivocal, _about_the_file)
    for caution in every if evaluation.sample.is_whole else (_equivocal,):
        yield from () if caution in needless else caution(evaluation, words)
