"""Simulated studies, and the options that analyse them."""

import random

from scipy.stats import binomtest

BIOPSY = ("--actual", "biopsy", "--positive", "cancer")
MARKER = (*BIOPSY, "--score", "marker", "--threshold", 55)
ASSAY = ("--actual", "PCR", "--predicted", "assay", "--identifier", "specimen", "--indeterminate", "Invalid")
ASSAY += ("--negative", "NEG", "--for", "laboratory")


def cohort(seed, gap=15, size=200):
    rng = random.Random(seed)
    ill = [at % 3 == 0 for at in range(size)]
    return {
        "biopsy": ["cancer" if each else "benign" for each in ill],
        "marker": [round(rng.gauss(48 + gap * each, 9), 1) for each in ill],
        "other": [round(rng.gauss(48 + 4 * each, 9), 1) for each in ill],
        "age": [15 if at < 10 else 50 for at in range(size)],
        "site": [rng.choice(["north", "south"]) for _ in ill],
    }


def wilson(hits, cases):
    return binomtest(hits, cases).proportion_ci(method="wilson")
