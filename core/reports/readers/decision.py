"""One page for someone who must decide."""

from collections.abc import Iterator

from core.evaluation import Evaluation, Rows
from core.findings.new_cases import present_batch
from core.reports.readers.part import Part
from core.sections import one_case
from core.sections.blocks import Paragraph, prose_in
from core.sections.brief import advice, sureness, worth
from core.sections.topics import ONE_CASE


def _put_to_work(evaluation: Evaluation) -> Iterator[Part]:
    if isinstance(evaluation, Rows) and present_batch(evaluation):
        yield Part("new_cases", "The latest list", lambda _: worth.of_new_cases(evaluation))
    if ONE_CASE.applies(evaluation) and ONE_CASE.has_news(evaluation):
        yield Part("case", "One case", lambda _: list(map(Paragraph, prose_in(one_case.answer(evaluation)))))


def parts(evaluation: Evaluation) -> list[Part]:
    return [
        Part("advice", "What to do", lambda _: advice.what_to_do(evaluation)),
        Part("worth", "What it is worth", lambda _: worth.worth(evaluation)),
        *_put_to_work(evaluation),
        Part("sureness", "How sure we are", lambda _: sureness.sureness(evaluation)),
        Part("picture", "A picture", lambda _: worth.picture(evaluation), is_titled=False),
        Part("caution", "The gravest caution", lambda _: sureness.gravest_caution(evaluation), is_titled=False),
        Part("source", "Where the figures come from", lambda _: sureness.source(evaluation), is_titled=False),
    ]
