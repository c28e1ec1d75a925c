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
        told = prose_in(one_case.answer(evaluation))
        yield Part("case", "One case", lambda _: [*map(Paragraph, told), *one_case.basis(evaluation)])


def parts(evaluation: Evaluation) -> list[Part]:
    found = latest_list.ready(evaluation)

    def picture(contents: Contents) -> list[Block]:
        """There is room for one, and a page about one case needs that case's."""
        of_case = one_case.picture(evaluation) if "case" in contents.keys else []
        return of_case or (latest_list.picture(found) if found else worth.picture(evaluation))

    answer = list(_answer(evaluation, found))
    sure = Part("sureness", "How sure we are", lambda _: sureness.sureness(evaluation))
    shown = Part("picture", "A picture", picture, is_titled=False)
    above = [
        *answer,
        *((shown, sure) if answer[-1].key == "case" else (sure, shown)),
        Part("caution", "The gravest caution", lambda _: sureness.gravest_caution(evaluation), is_titled=False),
    ]

    def source(contents: Contents) -> list[Block]:
        return sureness.source(evaluation, (block for part in above for block in part.blocks(contents)))

    return [*above, Part("source", "Where the figures come from", source, is_titled=False)]
