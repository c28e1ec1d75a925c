"""What moving the threshold has gained and lost on these cases."""

from msgspec import Struct

from core.evaluation import Scored
from core.stats.memo import once
from core.stats.sample import Sample


class Move(Struct, frozen=True):
    """From `start`: the pinned threshold, or else the one that the score began with. At the stated prevalence."""

    start: float
    before: Sample
    after: Sample

    @property
    def more_missed(self) -> float:
        return float(self.after.counts.fn - self.before.counts.fn)

    @property
    def more_alarms(self) -> float:
        return float(self.after.counts.fp - self.before.counts.fp)

    @property
    def alarms_per_miss(self) -> float | None:
        """The rate at which the one was traded for the other, if both moved."""
        before, after = self.before.table, self.after.table
        return (
            float(abs((after.fp - before.fp) / (after.fn - before.fn))) if self.more_missed * self.more_alarms else None
        )


@once
def move(evaluation: Scored) -> Move:
    project = evaluation.project
    if (start := project.pinned) is None:
        start = Scored(project.with_model(threshold=None, rule=None), evaluation.analysis).threshold
    return Move(start, evaluation.estimator.sample(start).at(evaluation.setting.prevalence), evaluation.projected)
