"""A list of new cases that is ready to be acted on, which then matters more than the cases studied."""

from msgspec import Struct

from core.charts import bars
from core.evaluation import Evaluation, ManyClasses, Rows, Scored
from core.findings.decision import Course, decision
from core.findings.new_cases import outlook, present_batch
from core.findings.recommendation import recommendation
from core.quoting import quoted
from core.sections import new_cases
from core.sections.blocks import Block, Figure, Notice, Paragraph, lead, prose_in
from core.sections.recommendation import money_caught
from core.stats.intervals import Estimate
from core.uses import Batch
from core.wording import decisions, numbers
from core.wording.money import Money
from core.wording.text import bold, run_on
from core.wording.vocabulary import Vocabulary


class Ready(Struct, frozen=True):
    model: Rows
    batch: Batch
    right: Estimate
    saving: Estimate


def _is_as_advised(evaluation: Rows) -> bool:
    advised = decision(evaluation).advised
    return advised.counts == evaluation.counts and advised.project.shown == evaluation.project.shown


def ready(evaluation: Evaluation) -> Ready | None:
    """Only where the prices advise just the rule that made the list, and its cases are like those studied."""
    if not isinstance(evaluation, Rows) or isinstance(evaluation, ManyClasses):
        return None
    batch, priced = present_batch(evaluation), recommendation(evaluation)
    if not (batch and priced and priced.is_to_use and decision(evaluation).course is Course.BY_MONEY):
        return None
    found = None if batch.is_unlike or not _is_as_advised(evaluation) else outlook(evaluation, batch)
    if not (found and found.saving and (found.saving.value or 0) > 0):
        return None
    return Ready(evaluation, batch, found.right, found.saving)


def what_to_do(found: Ready) -> list[Block]:
    model, batch, words = found.model, found.batch, Vocabulary(found.model.project)
    counts = {"flagged": numbers.count(batch.flagged), "all": numbers.count(batch.with_result)}
    step = bold(words.text("Act on {flagged} of the {all} {cases} in {name}", name=quoted(batch.name, 50), **counts))
    if not isinstance(model, Scored):
        return [lead(words.say("{step}: those that the {subject} flags.", step=step))]
    rule = {"column": quoted(model.model.name, 40), "cut": decisions.flagged_scores(model)}
    return [lead(words.say("{step}: those whose {column} is {cut}.", step=step, **rule))]


def worth(found: Ready) -> list[Block]:
    words, setting, money = Vocabulary(found.model.project), found.model.setting, Money(found.model, scale=1)
    total, right = found.saving.mapped(lambda saved: -saved), found.right.value or 0
    text = words.say(
        "Expect {total} ({span}), after {outlay} spent on acting."
        if setting.cost_action
        else "Expect {total} ({span}).",
        total=bold(money.total(total.value)),
        span=money.plausibly(total),
        outlay=money.size(found.batch.flagged * (setting.cost_action or 0)),
    )
    people = words.say(
        "About {right} of those {cases} should be {positive}"
        + ("." if setting.success == 1 else ", and acting should work on about {saved}."),
        right=numbers.count(right),
        saved=numbers.count(right * setting.success),
    )
    caught = prose_in(money_caught(found.model, "That way"))
    return [Paragraph(run_on(text, people)), *(Paragraph(each, muted=True) for each in caught)]


def picture(found: Ready) -> list[Block]:
    return [Figure(bars.of_list(found.model, found.batch, found.right.value or 0, found.saving.value or 0))]


def beside_the_advice(evaluation: Rows) -> list[Block]:
    """They were flagged as the model on show stands, so that rule is given where the advice is another."""
    blocks = new_cases.summary(evaluation)
    outcome, *others = prose_in(blocks)
    small_print = [each.text for each in blocks if isinstance(each, Paragraph) and each.muted]
    return [
        Paragraph(run_on(outcome, *([] if _is_as_advised(evaluation) else small_print), *others[:1])),
        *(block for block in blocks if isinstance(block, Notice)),
        Paragraph(run_on(*others[1:]), muted=True),
    ]
