"""One simulated file whose every name is a trap for some renderer."""

import csv
import random

ACTUAL, SCORE, GROUP = "R&D <i>", "_cost_$5_$10", "{site}"
POSITIVE, NEGATIVE = "=1+1", "<b>x</b>"
GROUPS = ("$5$", "_x", "Ελλάδα", "Москва", "陽性", "bell\x07", "very long " * 40)
READABLE = (POSITIVE, NEGATIVE, ACTUAL, SCORE, GROUP, *GROUPS[:5])
ARGUMENTS = (
    *("--actual", ACTUAL, "--score", SCORE, "--predicted", "p", "--group", GROUP, "--positive", POSITIVE),
    *("--cost-fn", 3, "--prevalence", 0.2, "--cases", "<u>{0}%s"),
)


def write(folder):
    rng, path = random.Random(5), folder / "awkward & odd.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["id", ACTUAL, SCORE, "p", GROUP])
        for at in range(140):
            score = round(0.3 * (at % 2) + 0.69 * rng.random(), 3)
            rows.writerow(
                [f"{at:04}", (NEGATIVE, POSITIVE)[at % 2], score, rng.choice([POSITIVE, NEGATIVE]), GROUPS[at % 7]]
            )
    return path
