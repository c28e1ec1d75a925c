"""The full report."""

from itertools import pairwise

from msgspec.structs import replace

from core.evaluation import Evaluation, Rows
from core.findings.decision import Course, decision
from core.reports.readers.part import Contents, Part, offered
from core.sections import case_lists, methods, study, topics
from core.sections.blocks import Block, Heading, Paragraph
from core.sections.brief import advice, worth
from core.wording.text import plain
from core.wording.vocabulary import Vocabulary

_ON_THE_FIRST_PAGE = ("sensitivity", "specificity", "precision", "npv", "accuracy", "kappa", "balanced_accuracy", "auc")


def _methods(evaluation: Evaluation, contents: Contents) -> list[Block]:
    has_figures = contents.keys - {topics.SUMMARY.key, topics.ROWS.key, topics.METHODS.key, "mistakes", "signatures"}
    keys = contents.keys | {"case_mix"}  # It comes with any new data.
    reported = methods.Reported(keys, None if has_figures else _ON_THE_FIRST_PAGE)
    return [*methods.methods(evaluation, reported), *methods.provenance(evaluation)]


def _without_bare_headings(blocks: list[Block]) -> list[Block]:
    pairs = pairwise([*blocks, Heading("")])
    return [block for block, following in pairs if not (isinstance(block, Heading) and isinstance(following, Heading))]


def _summary(evaluation: Evaluation, contents: Contents) -> list[Block]:
    """It opens with what to do, unless that rests on costs which were left out."""
    has_costs, used, opening = topics.COSTS.key in contents.keys, evaluation.as_used(), list[Block]()
    if has_costs or decision(used).course is not Course.BY_MONEY:
        money = [*worth.in_money(used), *worth.prices(used)] if has_costs else []
        opening = [Heading("What to do"), *advice.what_to_do(used), *money]
    said = " ".join(plain(block.text) for block in opening if isinstance(block, Paragraph))
    conclusions = [
        block
        for block in topics.conclusions(evaluation)
        if not (isinstance(block, Paragraph) and plain(block.text) in said)
    ]
    return [*opening, *_without_bare_headings(conclusions), Heading("The evidence"), *topics.SUMMARY.blocks(evaluation)]


def _arranged(evaluation: Evaluation, part: Part) -> Part:
    own = {topics.SUMMARY.key: _summary, topics.METHODS.key: _methods}

    def blocks(contents: Contents) -> list[Block]:
        """With so many answers, none is set large."""
        found = own[part.key](evaluation, contents) if part.key in own else part.blocks(contents)
        return [replace(block, leads=False) if isinstance(block, Paragraph) else block for block in found]

    title = Vocabulary(evaluation.project).text("{Models} compared") if part.key == topics.MODELS.key else part.title
    return Part(part.key, title, blocks, stands_alone=part.key == topics.SUMMARY.key)


def parts(evaluation: Evaluation) -> list[Part]:
    words = Vocabulary(evaluation.project)
    suited = (topic for topic in topics.TOPICS if not (words.is_clinical and topic is topics.GAINS))
    found = [_arranged(evaluation, part) for part in offered(evaluation, *suited)]
    if isinstance(evaluation, Rows):
        title = words.text("List of {mistakes}")
        found.append(Part("mistakes", title, lambda its: case_lists.mistakes(evaluation, its.sheet), "list_mistakes"))
    return [*found, Part("signatures", "Sign-off", lambda _: study.sign_off(), "sign_off")]
