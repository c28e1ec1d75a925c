"""Simulated files for putting a model to work."""

import numpy as np

TOPICS = ("billing", "login", "refund", "delivery", "fault", "sales", "privacy", "other")


def customers(size=1200, seed=5):
    """Each leaves with just the chance that `risk` states."""
    generator = np.random.default_rng(seed)
    risk = generator.beta(1, 3.5, size).round(5)
    return {
        "customer": [f"{at:05}" for at in range(size)],
        "left": np.where(generator.random(size) < risk, "yes", "no"),
        "risk": risk,
        "value": generator.lognormal(5, 1, size).round(2),
        "plan": generator.choice(["home", "business", "trial"], size, p=[0.6, 0.3, 0.1]),
        "day": [f"2026-06-{1 + at % 30:02}" for at in range(size)],
    }


def tickets(classes=8, size=900, seed=2):
    """Each guess is right with just the chance that `sure` states."""
    generator, names = np.random.default_rng(seed), np.array(TOPICS[:classes])
    topic, sure = generator.integers(0, classes, size), generator.beta(5, 1.3, size).round(3)
    guess = np.where(generator.random(size) < sure, topic, (topic + generator.integers(1, classes, size)) % classes)
    return {"topic": names[topic], "guess": names[guess], "sure": sure}
