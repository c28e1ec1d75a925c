"""One page for someone who must decide."""

from collections.abc import Iterator

from core.evaluation import Evaluation, Rows
from core.findings.new_cases import present_batch
from core.reports.readers.part import Contents, Part
from core.sections import one_case
from core.sections.blocks import Block, Paragraph, prose_in
from core.sections.brief import advice, latest_list, sureness, worth
from core.sections.topics import ONE_CASE


def _answer(evaluation: Evaluation, found: latest_list.Ready | None) -> Iterator[Part]:
    yield Part(
        "advice", "What to do", lambda _: latest_list.what_to_do(found) if found else advice.what_to_do(evaluation)
    )
    yield Part("worth", "What it is worth", lambda _: latest_list.worth(found) if found else worth.worth(evaluation))
    if isinstance(evaluation, Rows) and present_batch(evaluation) and not found:
        yield Part("new_cases", "The latest list", lambda _: latest_list.beside_the_advice(evaluation))
    if ONE_CASE.applies(evaluation) and ONE_CASE.has_news(evaluation):
        yield Part("case", "One case", lambda _: list(map(Paragraph, prose_in(one_case.answer(evaluation)))))


def parts(evaluation: Evaluation) -> list[Part]:
    found = latest_list.ready(evaluation)
    above = [
        *_answer(evaluation, found),
        Part("sureness", "How sure we are", lambda _: sureness.sureness(evaluation)),
        Part("picture", "A picture", lambda _: worth.picture(evaluation, bool(found)), is_titled=False),
        Part("caution", "The gravest caution", lambda _: sureness.gravest_caution(evaluation), is_titled=False),
    ]

    def source(contents: Contents) -> list[Block]:
        return sureness.source(evaluation, (block for part in above for block in part.blocks(contents)))

    return [*above, Part("source", "Where the figures come from", source, is_titled=False)]
