"""Flagging cases whose outcomes are not known yet, and what to expect of those flags."""

import hashlib
import math
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from core.analysis import Analysis
from core.dataset import Dataset, Fate
from core.design import has_result
from core.errors import InputError
from core.evaluation import Evaluation, ManyClasses, Rows, Scored, in_order_of_use
from core.findings.automation import automation, right_or_wrong
from core.findings.costs import Unaided, at_cheapest_threshold, saving
from core.quoting import quoted
from core.stats import shift
from core.stats.amounts import Valued
from core.stats.catalogue import CLASS_METRICS, METRICS
from core.stats.costs import flag_nobody
from core.stats.counts import Counts, Floats, Mask
from core.stats.intervals import Estimate, wilson_corrected
from core.uses import Batch

NO_RESULT, BETWEEN = -1, -2  # Among predictions, which otherwise index the classes.
_UNLIKE, _FAR = 0.1, 0.25  # The usual bounds on the stability index, for some shift and for a large one.


class Flagged(Struct, frozen=True, eq=False):
    """`priority` is higher for a case to see to sooner. `unreviewed` is for labels with a confidence."""

    predictions: NDArray[np.int8]
    priority: Floats
    wanting: Mask  # Whether anyone need see to it at all.
    unreviewed: Mask | None
    batch: Batch


def _setup(evaluation: Rows) -> str:
    """Changes with anything that would flag other cases."""
    through = automation(evaluation)
    cuts = [(each.lens, each.threshold) for each in (*evaluation.edges, *([through.passing] if through else []))]
    return hashlib.sha256(repr((cuts, evaluation.model.column, evaluation.source.keep)).encode()).hexdigest()[:16]


def _shift(evaluation: Rows, new: Analysis) -> shift.Shift:
    """Against the evaluated cases, as they would be at any stated prevalence."""
    bins: list[Any]
    if isinstance(evaluation, Scored):
        cuts = np.concatenate(([-np.inf], shift.deciles(evaluation.ranking), [np.inf]))
        old = evaluation.ranking.counts_at(cuts).at_prevalence(evaluation.setting.prevalence)
        bins = [abs(np.diff(table.flagged)) for table in (old, new.ranking(evaluation.lens).counts_at(cuts))]
    elif isinstance(evaluation, ManyClasses):
        bins = [each.matrix(evaluation.lens.model).sum(axis=0) for each in (evaluation.analysis, new)]
    else:
        flags = np.bincount(new.flagged(evaluation.lens, None)[new.dataset.used], minlength=2)
        bins = [np.array([evaluation.projected.table.cleared, evaluation.projected.table.flagged]), flags]
    design = evaluation.analysis.design()
    studied = design.effective_cases(evaluation.dataset.used) if design else evaluation.counts.total
    return shift.shift((bins[0], bins[1]), (studied, float(bins[1].sum())), evaluation.project.method.confidence)


def _is_usable(evaluation: Rows, dataset: Dataset) -> Mask:
    """Not a probability of 999, nor a result such as "<95" that could lie on either side of a threshold."""
    result = dataset.results[evaluation.project.shown]
    usable = has_result(result)
    if not isinstance(evaluation, Scored):
        return usable
    if evaluation.is_probability or evaluation.model.by_value:
        usable &= np.isinf(result.values) | ((result.values >= 0) & (result.values <= 1))
    cuts = [each.written_threshold for each in evaluation.edges if math.isfinite(each.threshold)]
    for limit in result.limits:
        if any(map(limit.straddles, cuts)):
            usable &= result.values != limit.score
    return usable


def _decidable(evaluation: Rows, dataset: Dataset) -> Dataset:
    """One result can settle a combination of tests, whatever the others would have been."""
    if isinstance(combined := evaluation.lens.model, int):
        is_decided = dataset.used & _is_usable(evaluation, dataset)
    else:
        new, tests = Analysis(dataset), evaluation.models[:-1]
        usable = [_is_usable(test, dataset) for test in (in_order_of_use(tests) if combined.outright else tests)]
        settling = [new.flagged(*part) != combined.needs_all for part in combined.parts]
        if combined.outright:
            settling = [settling[0] | new.flagged(*combined.outright), np.zeros(dataset.size, bool)]
        is_decided = np.all(usable, axis=0) | np.any(np.logical_and(usable, settling), axis=0)
        is_decided &= np.isin(dataset.fates, (Fate.USED, Fate.NO_RESULT, Fate.INDETERMINATE))
    fates = np.where(dataset.used, np.uint8(Fate.NO_RESULT), dataset.fates)
    if not is_decided.any():
        raise InputError(f"None of the new cases has a usable result in {quoted(evaluation.model.name)}.")
    return replace(dataset, fates=np.where(is_decided, np.uint8(Fate.USED), fates))


def flag(evaluation: Rows, dataset: Dataset, name: str) -> Flagged:
    dataset = _decidable(evaluation := evaluation.as_used(), dataset)
    new, lens, (loose, strict) = Analysis(dataset), evaluation.lens, evaluation.edges
    result, through = new.result(lens.model), automation(evaluation)
    flagged, uncleared = (new.flagged(lens, each.written_threshold) & dataset.used for each in (strict, loose))
    if isinstance(evaluation, ManyClasses):
        predictions = result.values
    else:
        predictions = np.where(uncleared & ~flagged, BETWEEN, flagged == lens.swapped)
    priority = lens.sign * new.scores(lens) if isinstance(evaluation, Scored) else flagged.astype(float)
    unreviewed = None
    if through and result.certainty is not None:
        unreviewed, priority = result.certainty >= through.written_threshold, -np.nan_to_num(result.certainty)
    if isinstance(evaluation, ManyClasses):  # No class is the positive one, so what counts is what goes through.
        flagged = uncleared = dataset.used if unreviewed is None else dataset.used & unreviewed
    shifts, used = [_shift(evaluation, new)], dataset.tally[Fate.USED]
    if through:
        shifts.append(_shift(through.passing, right_or_wrong(new, evaluation.project.shown)))
    unlike = [each for each in shifts if each.psi > _UNLIKE and each.is_clear]
    batch = Batch(
        name,
        _setup(evaluation),
        int(flagged.sum()),
        int(uncleared.sum() - flagged.sum()),
        used - int(uncleared.sum()),
        dataset.left_out + dataset.tally[Fate.INDETERMINATE],
        dataset.excluded + dataset.tally[Fate.TOTALS] + dataset.tally[Fate.NOTE],
        max(each.psi for each in unlike or shifts),
        bool(unlike),
        None if dataset.amounts is None else float(dataset.amounts[flagged].sum()),
    )
    return Flagged(
        np.where(dataset.used, predictions, NO_RESULT).astype(np.int8),
        np.where(dataset.used, priority, -np.inf),
        uncleared if unreviewed is None else dataset.used & ~unreviewed,
        unreviewed,
        batch,
    )


def present_batch(evaluation: Evaluation) -> Batch | None:
    """The last file flagged, unless the model has been changed since."""
    batch = evaluation.project.batch
    return batch if batch and isinstance(evaluation, Rows) and batch.setup == _setup(evaluation.as_used()) else None


class Outlook(Struct, frozen=True):
    """Both allow for these cases' own luck. `saving` is against flagging nobody."""

    right: Estimate
    saving: Estimate | None


def _with_luck(share: Estimate, cases: int, confidence: float) -> Estimate:
    """Newcombe's combination of the share's own limits with those of so many cases' chance variation."""
    if share.span is None or not cases:
        return share.mapped(lambda each: each * cases)
    value, low, high = share.span
    luck = wilson_corrected(value * cases, cases, confidence)
    below, above = np.hypot(value - low, value - luck.low), np.hypot(high - value, luck.high - value)
    fewest, most = math.floor((value - below) * cases), math.ceil((value + above) * cases)  # Cases come whole.
    return Estimate(value * cases, fewest, most, share.technique).within((0, cases))


def _average_saving(evaluation: Rows, batch: Batch) -> Estimate:
    """So many flags do as the evaluated ones did, and so does each unit of their money where that is known."""
    setting, costed = evaluation.setting, evaluation.costed
    if batch.amount is None or not isinstance(costed, Valued) or setting.prevalence or setting.acts_on_negative:
        scale = batch.flagged / evaluation.flags
        return saving(evaluation, Unaided.NOBODY).estimate.mapped(lambda total: total * scale)

    def figure(*tables: Counts) -> Any:
        sizes = zip(tables, (batch.flagged, batch.amount), strict=True)
        scaled = [Counts(*(cell * size / np.maximum(table.flagged, 1e-300) for cell in table)) for table, size in sizes]
        return setting.cost(*map(flag_nobody, scaled)) - setting.cost(*scaled)

    return costed.estimate_of(figure)


def _saving(evaluation: Rows, batch: Batch) -> Estimate:
    """The new flags have luck of their own, which is to the evaluated flags' as the root of their numbers."""
    average = _average_saving(evaluation, batch)
    widening = math.sqrt(1 + evaluation.observed.flagged / batch.flagged)
    return average.mapped(lambda total: (average.value or 0) + (total - (average.value or 0)) * widening)


def outlook(evaluation: Rows, batch: Batch) -> Outlook | None:
    """None where the new cases are far from those evaluated, since nothing learnt from those need then hold."""
    if (batch.is_unlike and batch.psi > _FAR) or not batch.flagged or evaluation.project.agreement:
        return None
    evaluation = evaluation.as_used()
    strict, setting, confidence = evaluation.edges[1], evaluation.setting, evaluation.project.method.confidence
    if isinstance(evaluation, ManyClasses):
        through = automation(evaluation)
        share = through.expected if through else evaluation.classes.estimate(CLASS_METRICS["accuracy"])
        return Outlook(_with_luck(share, batch.flagged, confidence), None)
    right = _with_luck(strict.judged.estimate(METRICS["precision"]), batch.flagged, confidence)
    is_priced = setting.has_costs and not setting.lacks_benefit and strict is evaluation
    if not (is_priced and evaluation.sample.is_whole and strict.counts.flagged):
        return Outlook(right, None)
    return Outlook(right, _saving(strict, batch))


def gains(evaluation: Rows, flagged: Flagged) -> Floats | None:
    """Where the ranking is by expected value: the outlook's saving, shared among the flags. NaN for the others.

    A flag's share follows how far its value lies above that at which acting breaks even.
    """
    found = outlook(evaluation, flagged.batch) if evaluation.model.by_value else None
    if found is None or found.saving is None or evaluation.setting.has_mistake_costs or flagged.batch.between:
        return None
    values, total = np.where(flagged.wanting, abs(flagged.priority), np.nan), found.saving.value or 0
    cost = evaluation.setting.cost_action or 0
    each: Floats = values / (np.nansum(values) or 1) * (total + cost * flagged.batch.flagged) - cost
    # The earlier cases paid all the way down to their cheapest threshold, whatever their scores promised.
    cheapest = at_cheapest_threshold(evaluation.as_used())
    if cheapest and total > 0 and (each[values >= cheapest.written_threshold] < 0).any():
        above = values - cheapest.written_threshold
        each = above / np.nansum(above) * total
    return each
