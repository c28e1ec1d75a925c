"""One page for someone who must decide."""

from core.evaluation import Evaluation
from core.reports.readers.part import Part, offered
from core.sections import overview
from core.sections.topics import Topic


def parts(evaluation: Evaluation) -> list[Part]:
    return offered(evaluation, Topic("do", "What to do", Evaluation, (overview.verdict, overview.picture)))
