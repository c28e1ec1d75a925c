"""Nothing is decided silently: these sentences read each decision back."""

import math
from collections import Counter
from collections.abc import Iterable

from core.cohort import split_place
from core.dataset import Fate, Limit
from core.errors import InputError, Remedy
from core.evaluation import Rows, Scored, cuts_of
from core.files.cells import parse_limit
from core.findings.threshold import Assurance, Origin, assurance, origin_of
from core.findings.trend import still_to_come
from core.model import Combination
from core.quoting import quoted
from core.stats.catalogue import METRICS
from core.stats.costs import flag_everybody, flag_nobody
from core.stats.counts import Counts
from core.stats.ranking import BEYOND
from core.stats.thresholds import FOLLOW_PREVALENCE
from core.wording import steps
from core.wording.actions import Action
from core.wording.numbers import MARKS, count, exact, figure, significant, stated_percent
from core.wording.scores import parse_score, score_text
from core.wording.text import Text, bold, joined, link, one_or_many, say
from core.wording.vocabulary import Vocabulary

NOBODY = "flag nobody"
_ORIGINS = {
    Origin.BEFOREHAND: "set beforehand",
    Origin.HAND: "set by hand",
    Origin.CHECKING: "the one that decided who was checked",
    Origin.USUAL: "the usual one for a probability",
    Origin.START: "only a starting point",
}


def threshold_text(evaluation: Scored, threshold: float) -> str:
    """Typing this again gives the same table."""
    if math.isinf(threshold):
        return NOBODY
    model = evaluation.model
    value = threshold if model.has_notation else evaluation.shortest(threshold)
    return stated_percent(value) if evaluation.is_percent else score_text(model, value, evaluation.lens.sign > 0)


def flagged_scores(evaluation: Scored) -> str:
    """Such as "0.5 or higher"."""
    if evaluation.lens.sign * evaluation.threshold >= BEYOND:
        return "a word that means so"
    cut = threshold_text(evaluation, evaluation.threshold)
    return f"{cut} or higher" if evaluation.lens.sign > 0 else f"{cut} or lower"


def at_its_threshold(model: Rows, most: int = 30) -> str:
    """Its name, with any threshold that the comparison holds at."""
    name, used = quoted(model.model.name, most), model.in_use
    if not isinstance(used, Scored):
        return name
    return f"{name} flagging nobody" if math.isinf(used.threshold) else f"{name} at {flagged_scores(used)}"


def cut_offs(models: Iterable[Rows]) -> str:
    """Such as "“A” at 3 or higher and “B” at 4 or higher". Empty if none of them is a score."""
    return joined([at_its_threshold(model) for model in models if isinstance(model, Scored)])


def check_threshold(evaluation: Scored, threshold: float) -> None:
    result = evaluation.dataset.results[evaluation.project.shown]
    if result.is_percent and max(evaluation.ranking.extent[1], 1) < threshold < math.inf:
        fraction = exact(significant(threshold / 100, 12))
        raise InputError(f"These scores are percentages. Write the threshold as {exact(threshold)}% or {fraction}.")
    for limit in result.limits:
        if math.isfinite(threshold) and limit.straddles(threshold):
            allowed = f"{exact(limit.value)} or more" if limit.below else f"{exact(limit.value)} or less"
            raise InputError(
                f"Results given as {quoted(limit.text)} could lie on either side of {exact(threshold)}. "
                f"Use a threshold of {allowed}.",
                Remedy.THRESHOLD,
            )


def check_result(evaluation: Scored, score: float | None) -> None:
    if score is not None and evaluation.is_probability and not 0 <= score <= 1:
        raise InputError(f"{quoted(evaluation.model.name, 40)} runs from 0 to 1. Give a result such as 0.3 or 30%.")


def _limits(evaluation: Scored) -> tuple[Limit, ...]:
    return evaluation.dataset.results[evaluation.project.shown].limits


def parse_result(evaluation: Scored, text: str) -> float:
    """One case's score, which may be one such as "<3" that the file has too."""
    typed = parse_limit(text, MARKS.decimal)
    if limit := next((each for each in _limits(evaluation) if (each.value, each.below) == typed), None):
        return limit.score
    check_result(evaluation, score := parse_score(evaluation.model, text, MARKS.decimal))
    return score


def result_text(evaluation: Scored, score: float) -> str:
    return next((each.text for each in _limits(evaluation) if each.score == score), score_text(evaluation.model, score))


def _flags_from(test: Rows) -> Text:
    if not isinstance(test, Scored):
        return ()
    template = " {name} flags at {cut}, chosen from the data." if test.is_fitted else " {name} flags at {cut}."
    return say(template, name=quoted(test.model.name, 30), cut=bold(flagged_scores(test)))


def combination(evaluation: Rows) -> Text:
    """With every threshold, so that the rule can be applied."""
    way = evaluation.project.combination
    assert way
    cuts = cuts_of(evaluation.models[:-1], way)
    if way is not Combination.GREY_ZONE:
        return sum(map(_flags_from, cuts), steps.combination(evaluation.project))
    loose, strict, second = cuts
    first = quoted(loose.model.name, 30)
    if not (isinstance(loose, Scored) and isinstance(strict, Scored)) or loose is strict:
        return say("{first} has no grey zone, so it decides alone.", first=first) + _flags_from(loose)
    return say(
        "{first} flags at {high}, and clears {side} {low}. In between, {second} decides.",
        first=first,
        high=bold(flagged_scores(strict)),
        side="below" if loose.lens.sign > 0 else "above",
        low=bold(threshold_text(loose, loose.threshold)),
        second=quoted(second.model.name, 30),
    ) + _flags_from(second)


def prediction_rule(evaluation: Rows, beside_threshold: bool = False) -> Text:
    """Beside a lone threshold it gives no number, which would rewrap it and shift the slider in a drag."""
    words, column = Vocabulary(evaluation.project), bold(quoted(evaluation.model.name, 40))
    label = bold(words.terms["positive"])
    if evaluation.model.combines:
        return combination(evaluation)
    if not isinstance(evaluation, Scored):
        if evaluation.dataset.is_multiclass:
            return words.say("Predictions come from {column}.", column=column)
        return words.say(
            "Predictions come from {column}, with {label} as the positive class.", column=column, label=label
        )
    if math.isinf(evaluation.threshold):
        return words.say("No row is predicted {label}: the threshold flags nobody.", label=label)
    cut = bold(flagged_scores(evaluation))
    if beside_threshold and not evaluation.model.second:
        cut = bold("at or above the threshold" if evaluation.lens.sign > 0 else "at or below the threshold")
    return words.say("A row is predicted {label} when {column} is {cut}.", label=label, column=column, cut=cut)


def probability_note(evaluation: Scored) -> Text:
    words = Vocabulary(evaluation.project)
    label = words.terms["negative" if evaluation.project.swapped else "positive"]
    return words.say(
        "{column} is taken as the probability of {label}. {no}",
        column=quoted(evaluation.model.name),
        label=label,
        no=link("It is not a probability", Action.NOT_PROBABILITY),
    )


def otherwise_equivocal(evaluation: Rows) -> str:
    """Why a row is set aside although the shown result is clear."""
    truth = Vocabulary(evaluation.project).text("an equivocal {actual}")
    return truth if len(evaluation.project.models) == 1 else f"{truth} or other result"


def rows_used(evaluation: Rows) -> str:
    dataset, to_come = evaluation.dataset, still_to_come(evaluation)
    tally = Counter(dataset.tally) - to_come
    used, set_aside = tally[Fate.USED], tally[Fate.INDETERMINATE]
    parts = [one_or_many(used, "1 row used", f"{count(used)} rows used")]
    split = split_place(evaluation.source, evaluation.project.cohorts)
    held = 0 if split is None else dataset.excluded_by[split] - dataset.account.untested[split]
    if held:
        parts.append(f"{count(held)} held back")
    if dataset.excluded > held:
        parts.append(f"{count(dataset.excluded - held)} excluded")
    if to_come.total():
        parts.append(f"{count(to_come.total())} with no outcome yet")
    if alone := tally[Fate.NO_PARTNER] + tally[Fate.ONLY_LINKED]:
        parts.append(f"{count(alone)} with no partner")
    if unchecked := dataset.tally[Fate.NO_ACTUAL] if dataset.strata else 0:
        parts.append(f"{count(unchecked)} not checked")
    if lost := dataset.left_out - unchecked - to_come[Fate.NO_ACTUAL]:
        parts.append(f"{count(lost)} left out")
    unclear = min(evaluation.set_aside, set_aside)  # In a row that stands for several cases, each is counted.
    if unclear:
        parts.append(f"{count(unclear)} equivocal")
    if set_aside > unclear:
        parts.append(f"{count(set_aside - unclear)} with {otherwise_equivocal(evaluation)}")
    return ", ".join(parts if parts[1:] else [*parts, "none left out"])


def projection(prevalence: float | None) -> str:
    return f", projected to {stated_percent(prevalence)} prevalence" if prevalence else ""


def choices(counts: Counts, words: Vocabulary) -> dict[str, Counts]:
    """Using the model, and then the two ways of doing without it."""
    return {
        words.text("Use the {subject}"): counts,
        "Flag everybody": flag_everybody(counts),
        "Flag nobody": flag_nobody(counts),
    }


def rule_aim(evaluation: Scored) -> str:
    """What the threshold was chosen for. Needs a rule."""
    origin, rule = evaluation.as_set, evaluation.rule
    assert rule is not None
    aims = {
        "cost": "the lowest cost" if origin.setting.has_costs else "the fewest mistakes",
        "youden": "the best balance of {sensitivity} and {specificity} (Youden’s J)",
        "f1": "the best F1 score",
        "sensitivity": "the best {specificity} with {sensitivity} of at least {share}",
        "specificity": "the best {sensitivity} with {specificity} of at least {share}",
        "precision": "the best {sensitivity} with {ppv} of at least {share}",
        "top": ("reviewing" if origin.project.reviews_between else "flagging")
        + " no more than {most} {cases}"
        + (f" a {rule.per}, on average" if rule.per else ""),
    }
    aim = aims[rule.kind] + projection(origin.setting.prevalence if rule.kind in FOLLOW_PREVALENCE else None)
    if rule.assured:
        aim += ", assured on new {cases} with {level} confidence"
    if origin is not evaluation:
        aim += ", with {positive} as the positive class"
    return Vocabulary(origin.project).text(aim, share=stated_percent(rule.target), most=count(rule.target))


def too_few_to_assure(found: Assurance) -> str:
    words, rule = Vocabulary(found.observed.project), found.observed.rule
    assert rule is not None
    if found.needed is None:
        return words.text("No number of {cases} can assure a target of 100%. Lower the target.")
    return words.text(
        "To assure {target} {rate} on new {cases} with {level} confidence takes at least {needed} in {label}, and "
        "there are {n}. Lower the target, or study more.",
        target=stated_percent(rule.target),
        rate=words.terms[rule.kind],
        needed=count(found.needed),
        label=words.terms["positive" if rule.kind == "sensitivity" else "negative"],
        n=count(found.cases),
    )


def out_of_reach(evaluation: Scored) -> str | None:
    rule, optimum, origin = evaluation.rule, evaluation.optimum, evaluation.as_set
    if not rule or not optimum or optimum.reached:
        return None
    if evaluation.lacks_cases_to_assure and (found := assurance(evaluation)):
        return too_few_to_assure(found)
    if rule.per:
        return Vocabulary(origin.project).text(
            "Say how many {cases} arrive in a {per}, to share the capacity among them.", per=rule.per
        )
    metric = METRICS[rule.kind]
    return (
        f"No threshold reaches {stated_percent(rule.target)} {Vocabulary(origin.project).within_sentence(metric)}. "
        f"The nearest is {figure(float(metric.value(origin.projected.table)), metric.unit)}, "
        f"at {threshold_text(origin, optimum.threshold)}. Lower the target."
    )


def _flagged_by_budget(evaluation: Scored) -> str:
    counts, budget = evaluation.as_set.counts, evaluation.budget or 0
    does = "With the blocked, that flags" if evaluation.project.reviews_between else "That flags"
    flags, about = evaluation.as_set.flags_here, "about " if evaluation.is_weighted else ""
    reached = f"{about}{count(counts.tp)} of the {count(counts.positives)} positives"
    text = f"{does} {count(flags)} in all, and reaches {reached}."
    has_room = min(budget, counts.total) - flags > 0.999
    return f"{text} Equal scores are never split." if has_room else text


def how_set(evaluation: Scored) -> str:
    """Ends a sentence about its threshold."""
    origin = origin_of(evaluation)
    return f"chosen from the data for {rule_aim(evaluation)}" if origin is Origin.RULE else _ORIGINS[origin]


def how_chosen(evaluation: Scored) -> Text:
    if origin_of(evaluation) is Origin.BEFOREHAND:
        return say("The threshold was set beforehand.")
    if evaluation.optimum is None:
        return say("The threshold is {how}.", how=how_set(evaluation))
    text = say("The threshold was {chosen} for {aim}.", chosen=bold("chosen from the data"), aim=rule_aim(evaluation))
    if not evaluation.is_fitted:
        return text + say(" {reach}", reach=_flagged_by_budget(evaluation))
    others = [threshold_text(evaluation.as_set, threshold) for threshold in evaluation.optimum.optima[1:]]
    return text + say(" Equally good: {others}.", others=joined(others, most=4)) if others else text


def threshold_note(evaluation: Scored) -> Text:
    """A line to stand under the threshold, when a rule chose it."""
    if evaluation.rule is None:
        return ()
    if short := out_of_reach(evaluation):
        dates = link("Use the file’s dates…", Action.DATES.of(""))  # With no page named, it comes back here.
        return say("{short} {dates}" if evaluation.rule.per else "{short}", short=short, dates=dates)
    if not evaluation.is_fitted:
        go = link("See the list", Action.CASES.of("flagged"))
        return say("{reach} {go}", reach=_flagged_by_budget(evaluation), go=go)
    if evaluation.rule.kind == "cost" and not evaluation.setting.has_costs:
        return say("For now both mistakes count the same. {go}", go=link("Set the costs", Action.COSTS))
    return say("Chosen from the data. {go}", go=link("What to expect on new data", Action.OUTLOOK))
