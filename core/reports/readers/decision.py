"""One page for someone who must decide."""

from core.evaluation import Evaluation
from core.reports.readers.part import Part
from core.sections import brief


def parts(evaluation: Evaluation) -> list[Part]:
    return [
        Part("advice", "What to do", lambda _: brief.what_to_do(evaluation)),
        Part("worth", "What it is worth", lambda _: brief.worth(evaluation)),
        Part("sureness", "How sure we are", lambda _: brief.sureness(evaluation)),
        Part("picture", "A picture", lambda _: brief.picture(evaluation), is_titled=False),
        Part("caution", "The gravest caution", lambda _: brief.gravest_caution(evaluation), is_titled=False),
        Part("source", "Where the figures come from", lambda _: brief.source(evaluation), is_titled=False),
    ]
