"""Four outcomes, four colours, the same in the grid, the text and the charts."""

from msgspec import Struct
from msgspec.structs import replace


class Style(Struct, frozen=True):
    """Every colour used for text has a contrast of at least 4.5 on `surface` and on `window`."""

    window: str
    surface: str
    border: str
    axis: str
    text: str
    muted: str
    accent: str
    caution: str
    caution_edge: str
    error: str
    tp: str
    fp: str
    fn: str
    tn: str
    series: tuple[str, ...]
    on_screen: bool = True

    def colour(self, name: str | int) -> str:
        """A colour by its field's name, or the nth model's."""
        return self.series[name % len(self.series)] if isinstance(name, int) else str(getattr(self, name))


LIGHT = Style(
    window="#f3f5f7",
    surface="#ffffff",
    border="#d9dee4",
    axis="#d9dee4",
    text="#1b2430",
    muted="#5a6675",
    accent="#1c69ad",
    caution="#fff7e0",
    caution_edge="#d4a012",
    error="#b3261e",
    tp="#1c69ad",
    fp="#a93a8a",
    fn="#b05500",
    tn="#626f7e",
    series=(
        "#1c69ad",
        "#c96200",
        "#13805a",
        "#a93a8a",
        "#1b2430",
        "#6d55c9",
        "#8a7500",
        "#c22f3d",
        "#0b8a9e",
        "#7a8694",
    ),
)
DARK = Style(
    window="#14181e",
    surface="#1e242c",
    border="#38424e",
    axis="#38424e",
    text="#e7ecf2",
    muted="#a2aebc",
    accent="#6cb2f0",
    caution="#3a3218",
    caution_edge="#d4a012",
    error="#ff9d94",
    tp="#6cb2f0",
    fp="#ea8fd0",
    fn="#f5a552",
    tn="#9ba8b7",
    series=(
        "#6cb2f0",
        "#f5a552",
        "#5fd0a2",
        "#ea8fd0",
        "#e7ecf2",
        "#b0a0f7",
        "#dbc94f",
        "#ff8a8f",
        "#55d0e0",
        "#9ba8b7",
    ),
)
PRINT = replace(LIGHT, axis=LIGHT.muted, on_screen=False)
JOURNAL = replace(PRINT, axis="#000000", text="#000000", muted="#333333")
