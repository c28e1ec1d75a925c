"""Regenerate the glossary and the README's screenshots: `uv run python -m docs.generate`."""

import tempfile
from itertools import groupby
from pathlib import Path

import resources
from core.project import Project
from core.stats.catalogue import METRICS
from core.stats.counts import OUTCOMES, Counts
from core.stats.score_catalogue import DESCRIPTIONS
from core.wording.vocabulary import Vocabulary

GLOSSARY = resources.FOLDER / "help" / "glossary.md"


def glossary() -> str:
    words = Vocabulary(Project(counts=Counts(0, 0, 0, 0)))
    symbols = {outcome: outcome.upper() for outcome in OUTCOMES}
    parts = [
        "# Glossary",
        "TP, FP, FN and TN are the true positives, false positives, false negatives and true negatives.",
    ]
    for group, descriptions in groupby(DESCRIPTIONS.values(), lambda description: description.group):
        parts.append(f"## {group}")
        for description in descriptions:
            key = description.key
            others = [
                *description.other_names,
                *(name.lower() for name in (description.agreement or ())[:1] if name != description.name),
            ]
            parts += [f"### {description.name}", f"{words.question(key)} {words.text(description.misleads)}"]
            working = [METRICS[key].working.format(beta="β", weight="w", **symbols)] if key in METRICS else []
            parts.append(" · ".join([*working, *[f"Also called: {', '.join(others)}"] * bool(others), f"Key: `{key}`"]))
    return "\n\n".join(parts) + "\n"


def screenshots() -> None:
    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication

    from gui import theme
    from tests.driver import Driver

    with tempfile.TemporaryDirectory() as settings:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        QApplication(["fourfold", "-platform", "offscreen"])
        theme.install()
        window = Driver()
        window.shell.grab().save(str(Path(__file__).with_name("overview.png")))
        window.example("spam")
        window.go("Threshold")
        window.shell.grab().save(str(Path(__file__).with_name("threshold.png")))
        window.close()


if __name__ == "__main__":
    GLOSSARY.write_text(glossary(), "utf-8")
    screenshots()
