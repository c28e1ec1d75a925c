"""Labels with a confidence. Being right is an outcome, and the confidence a score for it, like any other."""

import bisect

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from core.analysis import Analysis
from core.dataset import Fate, Result
from core.evaluation import Evaluation, Rows, Scored
from core.findings.gaps import Side
from core.model import Model
from core.project import Project, Words
from core.stats.catalogue import METRICS
from core.stats.intervals import Estimate, Limits
from core.stats.memo import once, row_pass, slow
from core.stats.ranking import Ranking
from core.stats.techniques import Technique

_STEPS = 100


class Automation(Struct, frozen=True):
    """`passing` flags the answers that go through unreviewed. Its positives are the right answers."""

    passing: Scored
    target: float | None
    is_reached: bool
    expected: Estimate  # Their accuracy, less any optimism of a threshold chosen for the target.
    without: int  # Rows with a label but no confidence.

    @property
    def written_threshold(self) -> float:
        """A cut chosen for a target goes to new cases as it is written for the user."""
        passing = self.passing
        return passing.shortest(passing.threshold) if self.target else passing.threshold

    @property
    def share(self) -> Estimate:
        return self.passing.estimate("flag_rate")

    @property
    def accuracy(self) -> Estimate:
        return self.passing.estimate("precision")

    @property
    def short_of_target(self) -> dict[str, Estimate]:
        """The labels that are right clearly less often than the target when let through, allowing for their number."""
        passing, names = self.passing, self.passing.dataset.group_names
        samples = zip(names, passing.estimator.groups(passing.threshold), strict=False)
        found = {name: sample.among(len(names)).estimate(METRICS["precision"]) for name, sample in samples}
        return {name: each for name, each in found.items() if self.target and Side.of(each, self.target) is Side.LOWER}

    @property
    def of_all(self) -> float:
        return float(self.passing.counts.prevalence)


@row_pass
def right_or_wrong(analysis: Analysis, model: int) -> Analysis:
    data, result = analysis.dataset, analysis.dataset.results[model]
    assert result.certainty is not None
    return Analysis(
        replace(
            data,
            classes=("right", "wrong"),
            actual=np.where(data.actual < 0, data.actual, result.values != data.actual).astype(np.int8),
            results=(Result(result.certainty, is_percent=result.is_percent),),
            fates=np.where(data.used & np.isnan(result.certainty), np.uint8(Fate.NO_RESULT), data.fates),
            amounts=None,
            groups=result.values.clip(-1),
            group_names=data.classes,
        )
    )


def _lowest(ranking: Ranking, start: float, target: float) -> float:
    """Below the last right answer that fits, a few wrong ones may still leave the target met."""
    wrong, right = ranking.negatives.values, ranking.counts_at(start).tp

    def fits(cut: float) -> bool:
        return bool(right >= target * (right + ranking.counts_at(cut).fp) * (1 - 1e-15))

    at = bisect.bisect_left(wrong, True, key=fits)
    return min(float(wrong[at]), start) if at < len(wrong) else start


@once
def automation(evaluation: Evaluation) -> Automation | None:
    if not (isinstance(evaluation, Rows) and evaluation.model.certainty and evaluation.sample.is_whole):
        return None
    project, cut = evaluation.project, evaluation.model.unreviewed
    analysis = right_or_wrong(evaluation.analysis, project.shown)
    model = Model(evaluation.model.certainty, scored=True, threshold=cut.threshold, rule=cut.rule)
    words = Words(project.words.cases, "right", "wrong", project.words.subject)
    own = Project(words, source=project.source, models=(model,), method=project.method)
    fitted = passing = Scored(own, analysis)
    is_reached = fitted.optimum.reached if fitted.optimum else not (cut.rule and fitted.counts.negatives)
    if cut.rule and is_reached:
        start = fitted.threshold if fitted.optimum else fitted.ranking.extent[0]
        passing = Scored(own.with_threshold(_lowest(fitted.ranking, start, cut.rule.target)), analysis)
    expected = fitted.as_judged(passing.sample).estimate(METRICS["precision"])
    without = analysis.dataset.tally[Fate.NO_RESULT] - evaluation.dataset.tally[Fate.NO_RESULT]
    return Automation(passing, cut.rule.target if cut.rule else None, is_reached, expected, without)


@slow
def reachable_share(evaluation: Evaluation) -> Estimate | None:
    """What could go through at the target. Another sample would give another cut, which `share` takes as fixed.

    The limits are the largest shares whose accuracy is clearly, and is possibly, at the target.
    """
    if (found := automation(evaluation)) is None or found.target is None:
        return None
    passing, (cuts, counts) = found.passing, found.passing.ranking.curve
    shares = counts.flagged / counts.total
    order = np.argsort(shares)
    tried = order[np.unique(shares[order].searchsorted(np.linspace(0, shares.max(), _STEPS + 1)[1:]))]
    samples = [passing.estimator.sample(float(cut)).recommended() for cut in cuts[tried]]
    sides = [Side.of(each.estimate(METRICS["precision"]), found.target) for each in samples]
    clear = [at for at, side in enumerate(sides) if side is Side.HIGHER]
    beyond = max((at + 1 for at, side in enumerate(sides) if side is not Side.LOWER), default=0)
    low, high = shares[tried[clear[-1]]] if clear else 0, shares[tried[beyond]] if beyond < len(tried) else 1
    return Estimate.of((found.share.value or 0) if found.is_reached else 0, Limits(low, high, Technique.INVERTED))
