"""The grey zone: how many cases each zone takes, and what being in it means."""

from core.evaluation import Evaluation, Scored
from core.findings.amounts import caught
from core.findings.zones import Place, Zones, three_zones, zones
from core.quoting import quoted
from core.sections import recommendation
from core.sections.blocks import Block, Cell, Heading, Paragraph, Table, estimated, figure, lead, paragraph
from core.stats.catalogue import METRICS
from core.stats.counts import Outcome
from core.wording import decisions, numbers
from core.wording.actions import Action
from core.wording.text import Span, bold, link, say
from core.wording.vocabulary import Vocabulary
from core.wording.zones import zone_name, zone_scores, zone_word

_COLOURS: dict[Place, Outcome | None] = {Place.NEGATIVE: "tn", Place.BETWEEN: None, Place.POSITIVE: "tp"}


def answer(evaluation: Scored) -> list[Block]:
    words, found = Vocabulary(evaluation.project), zones(evaluation)
    if found is None:
        return []
    if found.is_needless:
        text = "No grey zone is needed here: a threshold of {at} meets both targets on these {cases}."
        return [lead(words.say(text, at=bold(decisions.threshold_text(evaluation, evaluation.threshold))))]
    shares: dict[str, str | Span] = {}
    for place, share in found.shares.items():
        shares[f"{place.value}_share"] = bold(numbers.rough_percent(share), _COLOURS[place])
        shares[f"{place.value}_name"] = zone_name(evaluation.project, place).lower()
    template = (
        "Of the {cases}{projected}, {negative_share} go to “{negative_name}”, {between_share} to “{between_name}” and "
        "{positive_share} to “{positive_name}”."
    )
    return [lead(words.say(template, projected=decisions.projection(evaluation.setting.prevalence), **shares))]


def let_through(evaluation: Scored) -> list[Block]:
    """What the zone that nobody looks at holds."""
    if (found := three_zones(evaluation := evaluation.as_used())) is None:
        return []
    words, missed = Vocabulary(evaluation.project), found.loose.judged.estimate(METRICS["false_negative_rate"])
    if missed.value is None:
        return []
    text = words.say(
        "Of new {cases} in {positive}, expect {share} to go to “{zone}” (plausibly {span})"
        if found.loose.optimism
        else "{share} of the {cases} in {positive} go to “{zone}” (plausibly {span})",
        share=bold(numbers.rough_percent(missed.value), "fn"),
        zone=zone_name(evaluation.project, Place.NEGATIVE).lower(),
        span=numbers.rough_interval(missed),
    )
    if (money := caught(found.loose)) and money.expected.value is not None:
        column = quoted(evaluation.source.amount or "", 40)
        text += say(
            ", with {share} of their {column}", share=numbers.rough_percent(1 - money.expected.value), column=column
        )
    return [Paragraph(text + say("."))]


def money_caught(found: Zones) -> list[Block]:
    project = found.loose.project
    both = f"With {zone_word(project, Place.BETWEEN)} and {zone_word(project, Place.POSITIVE)} together"
    return recommendation.money_caught(found.loose, both)


def in_money(found: Zones) -> list[Block]:
    return [*money_caught(found), *map(Paragraph, recommendation.total_of_zones(found))]


def beside_the_table(evaluation: Evaluation) -> list[Block]:
    """A table has only two sides, so it must say on which the middle zone is counted."""
    if not (isinstance(evaluation, Scored) and (found := three_zones(evaluation))):
        return []
    text = Vocabulary(evaluation.project).say(
        "These figures count the {cases} in {middle} as {side}. {see}",
        middle=zone_word(evaluation.project, Place.BETWEEN),
        side="flagged" if found.loose is evaluation else "cleared",
        see=link("See the three zones", Action.PAGE.of("Choose")),
    )
    return [Paragraph(text)]


def _notes(found: Zones, evaluation: Scored, words: Vocabulary) -> str:
    notes = ["The table of counts flags the {cases} at {cut}."]
    if found.loose.optimism or found.strict.optimism:
        notes.append(
            "A threshold chosen from the data flatters its zone, so the chances are those to expect on new {cases}."
        )
    if evaluation.set_aside:
        notes.append("The {equivocal} equivocal results have no score, and are in no zone.")
    equivocal = numbers.count(evaluation.set_aside)
    return words.text(" ".join(notes), cut=decisions.flagged_scores(evaluation), equivocal=equivocal)


def table(evaluation: Scored) -> list[Block]:
    words, found = Vocabulary(evaluation.project), three_zones(evaluation)
    if found is None:
        return []
    rows = tuple(
        (
            Cell(zone_name(evaluation.project, place), bold=True),
            Cell(zone_scores(found, place)),
            figure(found.shares[place], "percent"),
            estimated(part.chance(), "percent"),
            *(figure(cases, "count") for cases in part.inside(part.sample.observed)),
        )
        for place, part in found.parts.items()
    )
    headers = (
        *("Zone", "Result", words.text("Share of {cases}"), words.text("Chance of {positive} ({level} interval)")),
        *(words.text(f"{{{side}}} seen") for side in ("positive", "negative")),
    )
    return [
        Table(headers, rows, spare_columns=2),
        *let_through(evaluation),
        paragraph(_notes(found, evaluation, words), muted=True),
    ]


def in_brief(evaluation: Scored) -> list[Block]:
    return [Heading("Three zones"), *answer(evaluation), *table(evaluation)]


def how_chosen(evaluation: Scored) -> list[Block]:
    if evaluation.second is None:
        return []
    at = bold(f"Second threshold, {decisions.threshold_text(evaluation.second, evaluation.second.threshold)}. ")
    short = decisions.out_of_reach(evaluation.second)
    return [Paragraph((at, *((Span(short),) if short else decisions.how_chosen(evaluation.second))))]
