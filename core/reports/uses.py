"""JSON for a model at work: its costs, amounts, zones, confidences, one case and new cases."""

from core.evaluation import Evaluation, Rows, Scored
from core.findings import amounts, costs, new_cases
from core.findings.automation import automation, reachable_share
from core.findings.one_case import one_case
from core.findings.recommendation import recommendation
from core.findings.zones import zones
from core.reports.json_values import Json, estimate_json, gap_json, number_json, present, threshold_json


def _recommendation(evaluation: Evaluation) -> Json | None:
    if (found := recommendation(evaluation)) is None:
        return None
    best, leeway = found.best, found.leeway
    return {
        **({"threshold": threshold_json(best.threshold)} if isinstance(best, Scored) else {}),
        "expected": estimate_json(found.costs.expected),
        "against": found.otherwise.value,
        "saving": gap_json(found.saving),
    } | present(near_best=leeway and {"price": leeway.price.value, "low": leeway.low, "high": leeway.high})


def _costs(evaluation: Evaluation, in_full: bool) -> Json | None:
    if (found := costs.costs(evaluation)) is None:
        return None
    prices, volume, cases = costs.break_even(evaluation), evaluation.project.volume.cases, evaluation.counts.total
    by_value = amounts.by_value(evaluation) if in_full else None
    return {
        "total": found.observed,
        "per_case": found.observed / cases,
        **{way.value: total for way, total in found.unaided.items()},
        "expected": estimate_json(found.expected),
        "saving": gap_json(found.saving),
        "break_even": prices and list(map(number_json, prices)),
    } | present(
        at_volume=estimate_json(found.expected.mapped(lambda total: total * volume / cases)) if volume else None,
        recommendation=_recommendation(evaluation) if in_full else None,
        by_value=by_value and gap_json(by_value.gain),
    )


def _zones(evaluation: Evaluation) -> list[Json] | None:
    if (found := zones(evaluation)) is None:
        return None
    return [
        {"name": place.value, **dict(zip(("positives", "negatives"), part.inside(part.sample.observed), strict=True))}
        | {"share": estimate_json(found.share(place)), "share_positive": estimate_json(part.observed_chance)}
        | present(expected=estimate_json(part.chance()) if part.chance() != part.observed_chance else None)
        for place, part in found.parts.items()
    ]


def of_automation(evaluation: Evaluation) -> Json | None:
    if (found := automation(evaluation)) is None:
        return None
    figures = {"share": found.share, "accuracy": found.accuracy, "expected": found.expected}
    figures |= present(reachable_share=reachable_share(evaluation))
    return {"threshold": threshold_json(found.passing.threshold)} | {
        name: estimate_json(each) for name, each in figures.items()
    }


def of_model(evaluation: Evaluation, in_full: bool) -> Json:
    money, chance, edges = amounts.caught(evaluation), one_case(evaluation), zones(evaluation)
    return present(
        costs=_costs(evaluation, in_full),
        amounts=money and money.amounts._asdict() | {"share_caught": estimate_json(money.observed)},
        zones=_zones(evaluation),
        zone_thresholds=edges
        and {"clears": threshold_json(edges.loose.threshold), "flags": threshold_json(edges.strict.threshold)},
        automation=of_automation(evaluation),
        one_case=chance
        and present(
            before=chance.before,
            after=estimate_json(chance.after),
            nearest=chance.closer and estimate_json(chance.closer.after),
        ),
    )


def of_project(evaluation: Rows) -> Json:
    applied, batch = None, new_cases.present_batch(evaluation)
    if batch:
        names = ("name", "flagged", "between", "cleared", "no_result", "excluded", "psi", "is_unlike")
        outlook = new_cases.outlook(evaluation, batch)
        applied = {name: getattr(batch, name) for name in names} | present(
            right=outlook and estimate_json(outlook.right),
            saving=outlook and outlook.saving and estimate_json(outlook.saving),
        )
    return present(automation=of_automation(evaluation), applied=applied)
