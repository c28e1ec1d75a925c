"""How the model was put to work, for the methods paragraph: in zones, by its confidence, and for money."""

from collections.abc import Iterator

from core.evaluation import Evaluation, Scored
from core.findings import amounts
from core.findings.automation import automation
from core.findings.one_case import tests_of
from core.findings.recommendation import NEAR, recommendation
from core.findings.zones import zones
from core.quoting import quoted
from core.sections.checks_in_methods import Has, Using
from core.stats.drawn import DrawnSample
from core.stats.techniques import Technique
from core.wording import decisions
from core.wording.money import Money
from core.wording.numbers import stated_percent
from core.wording.text import joined
from core.wording.vocabulary import Vocabulary
from core.wording.zones import zone_name, zone_scores


def _zones(evaluation: Evaluation) -> Iterator[str]:
    if not (isinstance(evaluation, Scored) and evaluation.second and (found := zones(evaluation))):
        return
    at = decisions.threshold_text(evaluation.second, evaluation.second.threshold)
    yield f"A second threshold, {at}, was {decisions.how_set(evaluation.second)}."
    if not found.is_needless:
        each = [f"{zone_name(evaluation.project, at).lower()} ({zone_scores(found, at)})" for at in found.parts]
        yield f"Together they made three zones: {joined(each)}."
        if found.loose.optimism or found.strict.optimism:
            yield "The chance in an outer zone was corrected for optimism where its threshold was chosen from the data."


def _confidence(evaluation: Evaluation) -> Iterator[str]:
    if not (found := automation(evaluation)):
        return
    passing = found.passing
    yield (
        f"An answer went through unreviewed when {quoted(passing.model.name, 40)} was "
        f"{decisions.flagged_scores(passing)}."
    )
    if found.target is None:
        yield f"That cut was {decisions.how_set(passing)}."
    elif found.is_reached:
        yield f"That cut was the lowest at which {stated_percent(found.target)} of those answers were right."
    else:
        yield f"That cut came nearest to having {stated_percent(found.target)} of those answers right."
    if found.expected != found.accuracy:
        yield "Their accuracy on new data was estimated by a bootstrap correction for optimism."


def _money(evaluation: Evaluation, using: Using) -> Iterator[str]:
    words, source, found = Vocabulary(evaluation.project), evaluation.project.source, recommendation(evaluation)
    column = quoted(source.amount, 40) if source and source.amount else ""
    if found:
        if evaluation.priced_amounts:
            yield words.text("Each {acted_on} rightly predicted was valued at its own {column}.", column=column)
        if evaluation.setting.success != 1:
            yield f"Acting was taken to work for {stated_percent(evaluation.setting.success)} of catches."
        if evaluation.project.volume.cases:
            yield f"Totals were scaled to {Money(evaluation).which}."
        yield words.text(
            "The cheapest threshold within any capacity was advised only if it clearly beat flagging everybody or "
            "nobody, after correction for optimism."
            if isinstance(evaluation, Scored)
            else "The {subject} was advised only if it clearly beat flagging everybody or nobody."
        )
        if found.leeway:
            yield f"Its range of prices was that in which it kept {stated_percent(NEAR)} of the best saving."
        if not (evaluation.priced_amounts or isinstance(evaluation.sample, DrawnSample)):
            yield f"Intervals for costs took the classes’ sizes as given, and used {using(Technique.NEWCOMBE)}."
    if amounts.caught(evaluation):
        yield f"Intervals for sums and shares of {column} used {using(Technique.UNITS)}."
    if compared := amounts.by_value(evaluation):
        yield (
            f"Ranking by expected value ({quoted(compared.valued.model.name, 60)}) was compared with ranking by "
            f"{quoted(compared.plain.model.name, 40)} alone, as the paired difference of their totals."
        )


def sentences(evaluation: Evaluation, using: Using, has: Has) -> Iterator[str]:
    for test in tests_of(evaluation) if has("zones") or evaluation.project.combination else ():
        yield from _zones(test)
    yield from _confidence(evaluation) if has("automation") else ()
    yield from _money(evaluation, using) if has("costs") else ()
