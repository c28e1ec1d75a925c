"""Which metric should I use?"""

from typing import Literal

Worse = Literal["miss", "alarm", "equal"]


def recommend(worse: Worse, rare: bool) -> list[tuple[str, str]]:
    """Metric keys with the reason for each, the one to watch first."""
    workload = (
        ("precision", "With rare positives, even a few false alarms in a hundred can outnumber the true finds.")
        if rare
        else ("specificity", "It shows the price: how many negatives are spared a false alarm.")
    )
    if worse == "miss":
        return [
            ("sensitivity", "A miss is your worse mistake, and this is the share of positives that are not missed."),
            workload,
            ("npv", "It tells someone who was cleared how far to trust that."),
        ]
    if worse == "alarm":
        guard = [
            ("specificity", "A false alarm is your worse mistake, and this is the share of negatives spared one."),
            ("precision", "It tells you how often acting on a flag will be right."),
        ]
        return [
            *guard[:: -1 if rare else 1],
            ("sensitivity", "It shows the price: how many positives are still found."),
        ]
    if rare:
        return [
            ("f1", "It weighs misses and false alarms alike, and is not flattered by the many easy negatives."),
            ("mcc", "It uses all four cells, and stays near 0 for a model that only guesses the larger class."),
            ("balanced_accuracy", "Unlike plain accuracy, it gives the rare class an equal say."),
        ]
    return [
        ("accuracy", "The mistakes cost the same and neither class is rare, so simply counting them is fair."),
        ("balanced_accuracy", "It stays comparable if the mix of classes changes."),
    ]
