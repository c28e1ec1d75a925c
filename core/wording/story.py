"""The result told in whole people: the user's own, unless it is projected to another prevalence."""

from core.evaluation import Evaluation
from core.stats.counts import OUTCOMES, Counts, half_up, natural_frequencies
from core.wording import design
from core.wording.numbers import count, percent, stated_percent
from core.wording.text import Span, Text, bold, one_or_many
from core.wording.vocabulary import Vocabulary


def crowd(evaluation: Evaluation, scaled: bool = False) -> Counts:
    """The people of the story and of its picture. Projected or `scaled`, they are a round number."""
    if scaled or evaluation.setting.prevalence:
        return natural_frequencies(evaluation.projected.table)
    counts = evaluation.counts  # With weights they are fractions, and must still add up once rounded.
    tp, fp, positives, total = map(half_up, (counts.tp, counts.fp, counts.positives, counts.total))
    return Counts(tp, min(fp, total - positives), positives - tp, max(total - positives - fp, 0))


def _flagged(words: Vocabulary, people: Counts, precision: float) -> Text:
    template = "So it flags {n}, and is right about {part}: a {ppv} of {precision}."
    if percent(people.tp / people.flagged) != percent(precision):
        template = "So it flags {n}, and is right about {part}. Before rounding, that is a {ppv} of {precision}."
    part = bold(
        one_or_many(people.flagged, "{tp} of that 1", "{tp} of those {n}").format(
            tp=count(people.tp), n=count(people.flagged)
        )
    )
    return words.say(template, n=count(people.flagged), part=part, precision=bold(percent(precision)))


def story(evaluation: Evaluation, scaled: bool = False) -> list[Text]:
    words, prevalence = Vocabulary(evaluation.project), evaluation.setting.prevalence
    real, people, lines = evaluation.projected.table, crowd(evaluation, scaled), []
    if not evaluation.sample.is_whole:
        return list(design.told(evaluation))
    cells: dict[str, str | Span] = {outcome: bold(count(people.cell(outcome)), outcome) for outcome in OUTCOMES}
    if prevalence is not None:
        lines.append(
            words.say(
                "Projected, not observed: picture {population} in a place where {share} are {positive}.",
                population=bold(f"{count(people.total)} {words.terms['cases']}"),
                share=bold(stated_percent(prevalence)),
            )
        )
    elif scaled:
        lines.append(words.say("Picture {n} {cases} like these.", n=bold(count(people.total))))
    halves = (
        (
            people.positives,
            "Of the {n} in {positive}, the {subject} finds {tp} and misses {fn}.",
            "The comparator calls {n} {positive}. The {subject} agrees on {tp} and disagrees on {fn}.",
        ),
        (
            people.negatives,
            "Of the {n} in {negative}, the {subject} clears {tn} and wrongly flags {fp}.",
            "The comparator calls {n} {negative}. The {subject} agrees on {tn} and disagrees on {fp}.",
        ),
    )
    lines += [words.say(*sentences, n=bold(count(size)), **cells) for size, *sentences in halves if size]
    if people.flagged and "precision" in evaluation.metrics:
        lines.append(_flagged(words, people, real.tp / real.flagged))
    return [*design.told(evaluation), *lines, *design.next_step(evaluation)]


def accuracy_beside_baseline(counts: Counts, words: Vocabulary) -> Text:
    return words.say(
        "It is right {figure} of the time. Calling everyone {larger} would be right {baseline} of the time.",
        "The two agree {figure} of the time. Neither is known to be right, so predictive values and likelihood "
        "ratios, which need the truth, are left out.",
        figure=bold(percent((counts.tp + counts.tn) / counts.total)),
        larger=words.terms["positive" if counts.positives > counts.negatives else "negative"],
        baseline=percent(max(counts.positives, counts.negatives) / counts.total),
    )
