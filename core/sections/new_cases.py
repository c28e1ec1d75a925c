"""What flagging a file of new cases came to."""

from collections.abc import Sequence

from core.evaluation import ManyClasses, Rows
from core.findings.new_cases import Outlook, outlook, present_batch
from core.findings.zones import Place
from core.quoting import listed, quoted
from core.sections.blocks import Block, Notice, Paragraph, lead, paragraph
from core.uses import Batch
from core.wording import decisions, numbers
from core.wording.money import Money
from core.wording.text import Text, bold, joined
from core.wording.vocabulary import Vocabulary
from core.wording.zones import zone_name


def _zone(evaluation: Rows, place: Place) -> str:
    return zone_name(evaluation.project, place).lower()


def _expected(evaluation: Rows, batch: Batch, found: Outlook, words: Vocabulary) -> Text:
    if not found.right.span:
        return ()
    those = f"those in “{_zone(evaluation, Place.POSITIVE)}”" if evaluation.model.second else "those"
    template = "Expect about {right} of {those} to be right (plausibly {span})."
    if batch.is_unlike:
        template = "If the flags are as good as before, about {right} of {those} are right (plausibly {span})."
    text = words.say(
        template,
        those=those,
        right=bold(numbers.count(found.right.span[0])),
        span=numbers.interval(found.right, "count"),
    )
    if found.saving is None:
        return text
    money, total = Money(evaluation, scale=1), found.saving.mapped(lambda saved: -saved)
    template = " Acting on them all should come to {total} ({span})."
    return text + words.say(template, total=bold(money.total(total.value)), span=money.plausibly(total))


def _others(evaluation: Rows, batch: Batch) -> list[str]:
    cleared = "to review" if isinstance(evaluation, ManyClasses) else "cleared"
    parts = {
        cleared: 0 if evaluation.model.second else batch.cleared,
        "with no usable result": batch.no_result,
        "set aside": batch.excluded,
    }
    return [f"{numbers.count(cases)} {name}" for name, cases in parts.items() if cases]


def _outcome(evaluation: Rows, batch: Batch, words: Vocabulary) -> Text:
    flagged, name = bold(numbers.count(batch.flagged), "tp"), quoted(batch.name, 50)
    if evaluation.model.second:
        return words.say(
            "Of the {cases} in {name}, {flagged} go to “{upper}”, {between} to “{middle}” and {cleared} to “{lower}”.",
            name=name,
            flagged=flagged,
            between=bold(numbers.count(batch.between)),
            cleared=bold(numbers.count(batch.cleared), "tn"),
            **{key: _zone(evaluation, place) for key, place in zip(("lower", "middle", "upper"), Place, strict=True)},
        )
    if not isinstance(evaluation, ManyClasses):
        template = "{flagged} of the {all} {cases} in {name} are flagged as {positive}."
    elif evaluation.model.certainty:
        template = "{flagged} of the {all} {cases} in {name} go through unreviewed."
    else:
        template = "{flagged} of the {all} {cases} in {name} have a prediction."
    return words.say(template, flagged=flagged, name=name, all=numbers.count(batch.with_result))


def told(evaluation: Rows, batch: Batch, unknown: Sequence[str] = ()) -> list[Block]:
    """`unknown` are results that meant nothing known."""
    words = Vocabulary((evaluation := evaluation.as_used()).project)
    blocks: list[Block] = [lead(_outcome(evaluation, batch, words))]
    if batch.is_unlike:
        text = (
            "{unlike} (stability index {psi}), so the figures here may not hold for them. Check that they are the "
            "same kind of {cases}, measured the same way."
        )
        unlike = "These results look unlike those evaluated"
        blocks.append(Notice(words.say(text, unlike=bold(unlike), psi=numbers.number(batch.psi, 2))))
    if (found := outlook(evaluation, batch)) and (expected := _expected(evaluation, batch, found, words)):
        blocks.append(Paragraph(expected))
    if others := _others(evaluation, batch):
        blocks.append(paragraph(f"The others: {joined(others)}."))
    if unknown:
        blocks.append(paragraph(f"{listed(unknown)} did not occur in the evaluated data, and counts as no result."))
    return (
        blocks if evaluation.model.second else [*blocks, Paragraph(decisions.prediction_rule(evaluation), muted=True)]
    )


def summary(evaluation: Rows) -> list[Block]:
    batch = present_batch(evaluation)
    return told(evaluation, batch) if batch else []


def invitation(evaluation: Rows) -> list[Block]:
    words = Vocabulary(evaluation.project)
    text = (
        "Open a file with no outcomes. Your steps and the {subject}, just as it is set now, are run on it, and you get "
        "every row back with its prediction."
    )
    return [lead(words.say("Which of your new {cases} would it flag?")), Paragraph(words.say(text))]
