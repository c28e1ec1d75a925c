"""One page for someone who must decide."""

from core.evaluation import Evaluation, Rows
from core.findings.new_cases import present_batch
from core.reports.readers.part import Part
from core.sections.brief import advice, sureness, worth


def _new_cases(evaluation: Evaluation) -> list[Part]:
    if not (isinstance(evaluation, Rows) and present_batch(evaluation)):
        return []
    return [Part("new_cases", "The latest list", lambda _: worth.of_new_cases(evaluation))]


def parts(evaluation: Evaluation) -> list[Part]:
    return [
        Part("advice", "What to do", lambda _: advice.what_to_do(evaluation)),
        Part("worth", "What it is worth", lambda _: worth.worth(evaluation)),
        *_new_cases(evaluation),
        Part("sureness", "How sure we are", lambda _: sureness.sureness(evaluation)),
        Part("picture", "A picture", lambda _: worth.picture(evaluation), is_titled=False),
        Part("caution", "The gravest caution", lambda _: sureness.gravest_caution(evaluation), is_titled=False),
        Part("source", "Where the figures come from", lambda _: sureness.source(evaluation), is_titled=False),
    ]
