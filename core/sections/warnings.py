"""What the Overview's averages would hide: a drop on new data or over time, or a gap between groups."""

from core.evaluation import Evaluation, Rows
from core.sections import fairness, new_data, over_time, topics
from core.sections.blocks import Block, Notice

_WARNINGS = (
    (topics.NEW_DATA, new_data.warning),
    (topics.OVER_TIME, over_time.warning),
    (topics.FAIRNESS, fairness.warning),
)


def may_warn(evaluation: Evaluation) -> bool:
    return any(topic.applies(evaluation) for topic, _ in _WARNINGS)


def warnings(evaluation: Evaluation) -> list[Block]:
    if not isinstance(evaluation, Rows):
        return []
    return [Notice(text) for topic, warning in _WARNINGS if topic.applies(evaluation) for text in warning(evaluation)]
