"""One result, explained in people."""

from collections.abc import Iterator

from core.charts.chances import BeforeAndAfter
from core.charts.chart import Key, Margins
from core.evaluation import Evaluation, Rows, Scored
from core.findings.gaps import Side
from core.findings.one_case import Chance, Near, Where, one_case, result_of
from core.findings.zones import Place, zones
from core.quoting import quoted
from core.sections.blocks import Block, Figure, Paragraph, lead, paragraph
from core.stats.counts import half_up
from core.wording import decisions, numbers
from core.wording.actions import Action
from core.wording.text import bold, joined, link
from core.wording.vocabulary import Vocabulary
from core.wording.zones import band_names, scores_within, zone_name, zone_scores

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


def labels(test: Evaluation) -> dict[bool, str]:
    """A flag and its absence, in the column's own words where it has just one for each."""
    terms, found = Vocabulary(test.project).terms, dict[bool, str]()
    uses = test.dataset.account.labels if isinstance(test, Rows) else ()
    column = test.project.model.column if test.project.model else ""
    for is_flag, side in ((True, "positive"), (False, "negative")):
        role = "positive" if is_flag != test.project.swapped else "negative"
        own = [use.spellings[0] for use in uses if (use.column, use.role) == (column, role)]
        found[is_flag] = quoted(own[0], 30) if len(own) == 1 else terms[side]
    return found


def _result(test: Evaluation, where: Where) -> str:
    if isinstance(where, Near):
        assert isinstance(test, Scored)
        return f"a result near this one ({scores_within(test, *where)})"
    if isinstance(where, Place) and (parts := zones(test)):
        return f"a result in “{zone_name(test.project, where).lower()}” ({zone_scores(parts, where)})"
    if not isinstance(where, bool | Place):
        return f"a result in the band “{band_names(test.project)[where].lower()}”"
    if isinstance(test, Scored):
        cut = decisions.threshold_text(test, test.threshold)
        cleared = f"a result below {cut}" if test.lens.sign > 0 else f"a result above {cut}"
        return f"a result of {decisions.flagged_scores(test)}" if where else cleared
    return f"the result {labels(test)[bool(where)]}"


def _results(evaluation: Evaluation, found: Chance) -> str:
    named = "{result}" if evaluation in found.where else "{result} for {test}"
    return joined(
        [
            named.format(result=_result(test, where), test=quoted(test.project.present_name, 30))
            for test, where in found.where.items()
        ]
    )


def _pooled(evaluation: Evaluation, found: Chance, words: Vocabulary) -> Iterator[Paragraph]:
    """A score counts only by the range that it is in."""
    values = [
        f"{quoted(test.project.present_name, 30)} is {decisions.result_text(test, score)}"
        for test in found.where
        if isinstance(test, Scored) and (score := result_of(test)) is not None
    ]
    template = (
        "This case’s {values}. The answer is an average over the whole range named, so near either end of that "
        "range the chance can be much higher or lower."
    )
    if found.closer:
        template = (
            "This case’s {values}. Over all {cases} with {result} it is {after} in {crowd}, but those nearest to "
            "this one clearly differ."
        )
    if values:
        crowd = _crowd(found)
        whole = {"after": numbers.count((found.after.value or 0) * crowd), "crowd": numbers.count(crowd)}
        yield Paragraph(words.say(template, values=joined(values), result=_results(evaluation, found), **whole))


def answer(evaluation: Evaluation) -> list[Block]:
    words, whole = Vocabulary(evaluation.project), one_case(evaluation)
    if whole is None:
        return [lead(words.say("Give one result, to see the chance that this case is truly {positive}."))]
    result = _results(evaluation, found := whole.told)
    if found.after.span is None:
        return [lead(words.say("None of the {cases} studied had {result}, so they cannot say.", result=result))]
    crowd = _crowd(found)
    after, low, high, before = (numbers.count(chance * crowd) for chance in (*found.after.span, found.before))
    text = words.say(
        "Too few {cases} studied had {result} to say: of {crowd} such, {low} to {high} could be truly {positive}."
        if found.is_vague
        else "Of {crowd} such {cases} with {result}, about {after} are truly {positive} (plausibly {low} to {high}).",
        crowd=numbers.count(crowd),
        result=result,
        after=bold(after, "tp"),
        low=low,
        high=high,
    )
    move = words.say(_MOVES[found.move], before=before, crowd=numbers.count(crowd))
    return [lead(text), Paragraph(move), *_pooled(evaluation, whole, words)]


def picture(evaluation: Evaluation) -> list[Block]:
    words, whole = Vocabulary(evaluation.project), one_case(evaluation)
    found = whole.told if whole else None
    if found is None or found.after.value is None or found.is_vague or (crowd := _crowd(found)) > _MOST_DOTS:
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
        studied=numbers.count(found.told.studied),
    )
    if not isinstance(evaluation, Scored):
        return [paragraph(note, muted=True)]
    text = "{note} {finer}"
    return [Paragraph(words.say(text, note=note, finer=link("Use finer bands of results…", Action.BANDS)), muted=True)]
