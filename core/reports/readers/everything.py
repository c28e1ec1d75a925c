"""The full report."""

from dataclasses import replace

from core.evaluation import Evaluation, Rows
from core.reports.readers.part import Contents, Part, offered
from core.sections import case_lists, methods, study, topics
from core.sections.blocks import Block, Paragraph
from core.wording.vocabulary import Vocabulary

_ON_THE_FIRST_PAGE = ("sensitivity", "specificity", "precision", "npv", "accuracy", "kappa", "balanced_accuracy", "auc")


def _methods(evaluation: Evaluation, contents: Contents) -> list[Block]:
    has_figures = contents.keys - {topics.SUMMARY.key, topics.ROWS.key, topics.METHODS.key, "mistakes", "signatures"}
    reported = methods.Reported(contents.keys, None if has_figures else _ON_THE_FIRST_PAGE)
    return [*methods.methods(evaluation, reported), *methods.provenance(evaluation)]


def _arranged(evaluation: Evaluation, part: Part) -> Part:
    def blocks(contents: Contents) -> list[Block]:
        """With so many answers, none is set large."""
        found = _methods(evaluation, contents) if part.key == topics.METHODS.key else part.blocks(contents)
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
