"""A section that a reader is offered."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from core.cohort import Cohort
from core.evaluation import Evaluation
from core.sections.blocks import Block
from core.sections.topics import Topic
from core.wording.vocabulary import Vocabulary

if TYPE_CHECKING:
    from core.files.steps.sheet import Sheet


class Contents(Struct, frozen=True):
    """What a section may need to know about the rest of its report."""

    keys: frozenset[str]
    sheet: Sheet | None = None
    new_sheets: Mapping[Cohort, Sheet] = {}


class Part(Struct, frozen=True):
    """It is in unless it is left out. With `asked_by`, it is out unless that field of the details is set."""

    key: str
    title: str
    blocks: Callable[[Contents], list[Block]]
    asked_by: str = ""
    stands_alone: bool = False
    is_titled: bool = True  # Otherwise the title is only for its tick.


def offered(evaluation: Evaluation, *topics: Topic[Any]) -> list[Part]:
    """Those that apply, and have something to say."""
    words = Vocabulary(evaluation.project)

    def part(topic: Topic[Any]) -> Part:
        return Part(topic.key, words.text(topic.title_for(evaluation)), lambda _: topic.blocks(evaluation))

    return [part(topic) for topic in topics if topic.applies(evaluation) and topic.has_news(evaluation)]
