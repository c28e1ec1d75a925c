"""Worked examples: small tables, and simulated rows."""

from collections.abc import Callable, Iterable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.random import Generator

from core.dataset import Dataset
from core.model import Model
from core.project import Goal, Project, Words
from core.source import Source
from core.stats.counts import Counts, Equivocal, Floats, Mask

Columns = dict[str, Iterable[object]]
_ACTUAL = "actual"


class Example(Struct, frozen=True):
    title: str
    story: str  # Two lines of the sidebar.
    words: Words
    counts: Counts | None = None
    equivocal: Equivocal | None = None
    goals: tuple[Goal, ...] = ()
    simulate: Callable[[Generator, Words], Columns] | None = None
    models: tuple[Model, ...] = ()
    group: str | None = None
    has_many_classes: bool = False

    def rows(self) -> bytes | None:
        """As a CSV file, so that it takes the same path as the user's own."""
        if self.simulate is None:
            return None
        columns = self.simulate(np.random.default_rng(7), self.words)
        lines = [("id", *columns), *((at, *row) for at, row in enumerate(zip(*columns.values(), strict=True), 1))]
        cells = ((f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in line) for line in lines)
        return "\n".join(map(",".join, cells)).encode()

    def load(self) -> tuple[Project, Dataset | None]:
        if (rows := self.rows()) is None:
            return Project(self.words, self.counts, self.equivocal, goals=self.goals, example=self.title), None
        from core.files.cases.importing import import_file
        from core.files.cases.roles import Hints

        source = Source("Simulated data", _ACTUAL, group=self.group, identifier="id")
        hints = Hints(None if self.has_many_classes else self.words.positive)
        project, dataset = import_file(rows, source, self.models, hints)
        words = replace(project.words, cases=self.words.cases) if self.has_many_classes else self.words
        return replace(project, words=words, example=self.title), dataset


def _draw(generator: Generator, words: Words, positives: int, negatives: int) -> tuple[Mask, Floats, Columns]:
    """Who is positive, a standard normal for each, and the column of true classes."""
    truth = generator.permutation(np.repeat([True, False], (positives, negatives)))
    return truth, generator.standard_normal(len(truth)), {_ACTUAL: np.where(truth, words.positive, words.negative)}


def _probability(noise: Floats, truth: Mask, separation: float, boldness: float = 1) -> Floats:
    """With a boldness of 1, the true probability for normal classes this far apart."""
    log_odds = separation * (noise + separation * (truth - 0.5)) + np.log(truth.sum() / (~truth).sum())
    return np.asarray(np.minimum(1 / (1 + np.exp(-boldness * log_odds)), 0.999))


def _spam(generator: Generator, words: Words) -> Columns:
    truth, noise, columns = _draw(generator, words, 600, 1400)
    return columns | {"spam score": _probability(noise, truth, 2.1, 0.42)}


def _fraud(generator: Generator, words: Words) -> Columns:
    truth, noise, columns = _draw(generator, words, 100, 19_900)
    return columns | {"fraud risk": _probability(noise, truth, 2.6)}


def _marker(generator: Generator, words: Words) -> Columns:
    truth, noise, columns = _draw(generator, words, 90, 210)
    return columns | {"marker (ng/mL)": np.exp(1 + 1.5 * truth + noise * (0.9 + 0.4 * truth))}


def _churn(generator: Generator, words: Words) -> Columns:
    truth, shared, columns = _draw(generator, words, 360, 840)
    new, old, rule = 0.8 * shared + 0.6 * generator.standard_normal((3, len(truth)))
    return columns | {
        "new model": _probability(new, truth, 1.8),
        "old model": _probability(old, truth, 1.3),
        "rule of thumb": np.where(rule + truth > 0.9, words.positive, words.negative),
    }


def _clinics(generator: Generator, words: Words) -> Columns:
    truth, noise, columns = _draw(generator, words, 480, 1120)
    clinic = generator.choice(["Central", "Harbour", "Hillside", "Mobile unit"], len(truth), p=[0.35, 0.25, 0.2, 0.2])
    return columns | {"risk": _probability(noise - (truth & (clinic == "Mobile unit")), truth, 2.2), "clinic": clinic}


def _tickets(generator: Generator, _: Words) -> Columns:
    teams = np.array(["billing", "delivery", "login", "refund", "technical"])
    actual = generator.choice(5, 900, p=[0.3, 0.25, 0.15, 0.12, 0.18])
    # Most mistakes go to the team whose tickets look alike.
    mistaken = np.where(generator.random(900) < 0.7, np.array([3, 3, 4, 0, 2])[actual], generator.choice(5, 900))
    is_right = generator.random(900) < np.array([0.88, 0.92, 0.8, 0.58, 0.78])[actual]
    return {_ACTUAL: teams[actual], "routed to": teams[np.where(is_right, actual, mistaken)]}


def _scores(*columns: str) -> tuple[Model, ...]:
    return tuple(Model(column, scored=True) for column in columns)


EXAMPLES = {
    "hospital": Example(
        "Hospital risk screening",
        "A model screens 100 patients, of whom 40 are at risk. How far can a nurse trust its flag?",
        Words("patients", "at risk", "not at risk"),
        Counts(35, 15, 5, 45),
    ),
    "renewals": Example(
        "Subscription renewals",
        "A model predicts who will renew. Most do, so it is easy to look good.",
        Words("customers", "renew", "non-renew"),
        Counts(541, 59, 38, 112),
    ),
    "first_look": Example(
        "A first look, 23 cases",
        "Few enough cases to count by hand, and too few to be sure of much.",
        Words(),
        Counts(5, 4, 5, 9),
    ),
    "validation": Example(
        "A lab validation (simulated)",
        "A lab checks a rapid test against two goals set beforehand. A few results were equivocal.",
        Words("specimens", "infected", "not infected", "test"),
        Counts(112, 3, 6, 273),
        Equivocal(2, 4),
        (Goal("sensitivity", 0.9), Goal("specificity", 0.95)),
    ),
    "spam": Example(
        "Spam filter (simulated)",
        "Each email has a score. A stricter filter loses fewer wanted emails, and lets more spam in.",
        Words("emails", "spam", "wanted", "filter"),
        simulate=_spam,
        models=_scores("spam score"),
    ),
    "fraud": Example(
        "Rare fraud (simulated)",
        "One payment in 200 is fraud, so doing nothing is 99.5% accurate.",
        Words("payments", "fraud", "genuine"),
        simulate=_fraud,
        models=_scores("fraud risk"),
    ),
    "marker": Example(
        "A lab marker (simulated)",
        "A blood marker runs higher with the disease. Where should the cut-off go?",
        Words("patients", "disease", "healthy", "test"),
        simulate=_marker,
        models=_scores("marker (ng/mL)"),
    ),
    "models": Example(
        "Three models (simulated)",
        "Two models and a rule of thumb predict who will leave. Is the new one really better?",
        Words("customers", "leave", "stay"),
        simulate=_churn,
        models=(*_scores("new model", "old model"), Model("rule of thumb")),
    ),
    "groups": Example(
        "Four clinics (simulated)",
        "One eye-screening model is used in four clinics. Does it serve them all as well?",
        Words("patients", "disease", "healthy"),
        simulate=_clinics,
        models=_scores("risk"),
        group="clinic",
    ),
    "classes": Example(
        "Five ticket types (simulated)",
        "A model routes support tickets to five teams. Which does it mix up?",
        Words("tickets"),
        simulate=_tickets,
        models=(Model("routed to"),),
        has_many_classes=True,
    ),
}


def example_of(project: Project) -> Example | None:
    return next((each for each in EXAMPLES.values() if each.title == project.example), None)
