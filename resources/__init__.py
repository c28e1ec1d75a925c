"""Fonts, icons, examples, help pages and templates."""

from pathlib import Path

FOLDER = Path(__file__).parent
FONT_FAMILY = "Inter"
FONT_FILES = (FOLDER / "fonts" / "Inter-Regular.ttf", FOLDER / "fonts" / "Inter-Bold.ttf")
