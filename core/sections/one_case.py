"""One result, explained in people."""

from core.charts.chances import BeforeAndAfter
from core.charts.chart import Key, Margins
from core.evaluation import Evaluation, Rows, Scored
from core.findings.gaps import Side
from core.findings.one_case import Chance, one_case
from core.findings.zones import Place, zones
from core.sections.blocks import Block, Figure, Paragraph, lead, paragraph
from core.stats.counts import half_up
from core.wording import decisions, numbers
from core.wording.actions import Action
from core.wording.text import bold, link
from core.wording.vocabulary import Vocabulary
from core.wording.zones import band_names, zone_name, zone_scores

_MOST_DOTS = 1000
_MOVES = {
    Side.HIGHER: "Before the result it was {before} in {crowd}, so the result raises the chance.",
    Side.LOWER: "Before the result it was {before} in {crowd}, so the result lowers the chance.",
    Side.UNCLEAR: "Before the result it was {before} in {crowd}, and the result does not clearly change that.",
}


def _crowd(found: Chance) -> int:
    """The fewest people among whom neither chance rounds to nobody or to everybody."""
    rarest = min(min(chance, 1 - chance) or 1 for chance in (found.before, found.after.value or 0))
    crowd = 100
    while crowd * rarest < 1 - 1e-9 and crowd < 10**12:
        crowd *= 10
    return crowd


def _result(evaluation: Evaluation, found: Chance, words: Vocabulary) -> str:
    if isinstance(found.where, Place) and (parts := zones(evaluation)):
        return f"a result in “{zone_name(evaluation.project, found.where).lower()}” ({zone_scores(parts, found.where)})"
    if not isinstance(found.where, bool | Place):
        return f"a result in the band “{band_names(evaluation.project)[found.where].lower()}”"
    if isinstance(evaluation, Scored):
        cut = decisions.threshold_text(evaluation, evaluation.threshold)
        cleared = f"a result below {cut}" if evaluation.lens.sign > 0 else f"a result above {cut}"
        return f"a result of {decisions.flagged_scores(evaluation)}" if found.where else cleared
    if isinstance(evaluation, Rows) and evaluation.model.combines:
        return "a positive combined result" if found.where else "a negative combined result"
    return words.text("the result {positive}" if found.where else "the result {negative}")


def answer(evaluation: Evaluation) -> list[Block]:
    words, found = Vocabulary(evaluation.project), one_case(evaluation)
    if found is None:
        return [lead(words.say("Give one result, to see the chance that this case is truly {positive}."))]
    result = _result(evaluation, found, words)
    if found.after.span is None:
        return [lead(words.say("None of the {cases} studied had {result}, so they cannot say.", result=result))]
    crowd = _crowd(found)
    after, low, high, before = (numbers.count(chance * crowd) for chance in (*found.after.span, found.before))
    text = words.say(
        "Of {crowd} such {cases} with {result}, about {after} are truly {positive} (plausibly {low} to {high}).",
        crowd=numbers.count(crowd),
        result=result,
        after=bold(after, "tp"),
        low=low,
        high=high,
    )
    move = words.say(_MOVES[found.move], before=before, crowd=numbers.count(crowd))
    return [lead(text), Paragraph(move)]


def picture(evaluation: Evaluation) -> list[Block]:
    words, found = Vocabulary(evaluation.project), one_case(evaluation)
    if found is None or found.after.value is None or (crowd := _crowd(found)) > _MOST_DOTS:
        return []
    before, after = half_up(found.before * crowd), half_up(found.after.value * crowd)
    chart = BeforeAndAfter(
        title=words.text("Out of {crowd} {cases}", crowd=numbers.count(crowd)),
        summary=words.text("{a} are {positive} before the result, and {b} with it.", a=str(before), b=str(after)),
        legend=(Key(words.text("truly {positive}"), "tp"), Key(words.text("truly {negative}"), "tn", "ring")),
        margins=Margins(4, 4, 4, 4),
        height=240,
        most_height=360,
        crowd=crowd,
        positives=(before, after),
        sides=("Before the result", "With this result"),
    )
    return [Figure(chart)]


def basis(evaluation: Evaluation) -> list[Block]:
    words, found = Vocabulary(evaluation.project), one_case(evaluation)
    if found is None:
        return []
    note = words.text(
        "This rests on the {studied} {cases} studied with such a result, and takes the chance beforehand as given.",
        studied=numbers.count(found.studied),
    )
    if not isinstance(evaluation, Scored):
        return [paragraph(note, muted=True)]
    text = "{note} A result near an edge tells less than one far from it. {finer}"
    return [Paragraph(words.say(text, note=note, finer=link("Use finer bands of results…", Action.BANDS)), muted=True)]
