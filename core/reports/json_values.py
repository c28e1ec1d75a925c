"""Figures as strict JSON: undefined is null, and infinity is "inf"."""

import math
from typing import Any

from core.findings.gaps import Gap
from core.stats.intervals import Estimate

Json = dict[str, Any]


def number_json(value: float | None) -> float | str | None:
    return value if value is None or math.isfinite(value) else "inf" if value > 0 else "-inf"


def threshold_json(value: float) -> float | None:
    return value if math.isfinite(value) else None


def present(**parts: Any) -> Json:
    """Parts that do not apply are absent."""
    return {name: part for name, part in parts.items() if part not in (None, [], {})}


def estimate_json(found: Estimate) -> Json:
    fields: Json = {name: number_json(getattr(found, name)) for name in ("value", "low", "high")}
    return fields | {"method": found.method} | present(reason=found.reason, p=found.p)


def gap_json(found: Gap) -> Json:
    corrected = estimate_json(found.estimate) if found.observed else None
    extras = present(verdict=found.side.value, adjusted_p=found.adjusted_p, corrected=corrected)
    return estimate_json(found.observed or found.estimate) | extras
