"""The questions that a step can raise, with their answers."""

from msgspec.structs import replace

from core.errors import InputError, Remedy
from core.files.cases.design_questions import Question
from core.source import DateOrder, HiddenRows, OtherFile, Source
from core.wording.text import Span, Text, link

DATE_ORDERS = {
    DateOrder.DAY_FIRST: "Day first: 03/04 is 3 April",
    DateOrder.MONTH_FIRST: "Month first: 03/04 is 4 March",
}
HIDDEN = {HiddenRows.SKIP: "Skip them", HiddenRows.USE: "Use them too"}
ANSWER = "answer"


def _with_hidden_rows(source: Source, choice: HiddenRows) -> Source:
    def settled(file: OtherFile) -> OtherFile:
        return replace(file, options=replace(file.options, hidden_rows=file.options.hidden_rows or choice))

    linked = source.link and replace(source.link, file=settled(source.link.file))
    return replace(source, added=tuple(map(settled, source.added)), link=linked)


def answers(error: InputError, source: Source) -> dict[str, Source]:
    """Each caption with the choices that it leads to."""
    if isinstance(error, Question):
        return dict(error.answers)
    match error.remedy:
        case Remedy.DATE_ORDER:
            return {text: replace(source, date_order=order) for order, text in DATE_ORDERS.items()}
        case Remedy.HIDDEN_ROWS if source.other_files:
            return {text: _with_hidden_rows(source, choice) for choice, text in HIDDEN.items()}
    return {}


def asked(error: InputError, captions: list[str]) -> Text:
    """Each link's target is ANSWER, a colon, and the answer's place."""
    spans = [Span(str(error))]
    for at, caption in enumerate(captions):
        spans += [Span(" · " if at else "\n"), link(caption, f"{ANSWER}:{at}")]
    return tuple(spans)
