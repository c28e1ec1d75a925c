"""Lines, dots and areas for the moving layer. matplotlib's own take longer to set up than to draw."""

from functools import cache
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform

from core.stats.counts import Floats
from core.stats.threads import cached

_IN_PIXELS = IdentityTransform()
_marker = cache(MarkerStyle)


class Look(NamedTuple):
    """In matplotlib's terms. With a `marker` there are dots, and no line between them."""

    color: str = "black"
    lw: float = 1.5
    ls: str = "solid"
    alpha: float = 1
    marker: str | None = None
    ms: float = 6
    mfc: str | None = None
    mec: str | None = None
    mew: float = 1
    is_area: bool = False


class Shape(Artist):
    """It is drawn only `within` a box, if it has one."""

    def __init__(self, points: Floats, look: Look, within: Bbox | None) -> None:
        super().__init__()
        self.points, self.look, self.within = points, look, within

    @cached
    def pixels(self) -> Floats:
        """From the bottom left. Not known until it is drawn, since saving a picture can change the resolution."""
        return self.get_transform().transform(self.points)

    def set_clip_path(self, *_: Any, **__: Any) -> None:
        """The axes offer theirs, which is slow to work out. `within` does that job."""

    def draw(self, renderer: RendererBase, box: Bbox | None = None) -> None:
        """With a `box`, just that part."""
        look, context = self.look, renderer.new_gc()
        if clip := _overlap(box, self.within) if box and self.within else box or self.within:
            context.set_clip_rectangle(clip)
        if look.marker:
            self._draw_dots(renderer, context, _marker(look.marker))
        elif look.is_area:
            context.set_linewidth(0)
            renderer.draw_path(context, Path(self.pixels), _IN_PIXELS, to_rgba(look.color, look.alpha))
        else:
            self._draw_line(renderer, context)
        context.restore()

    def _draw_line(self, renderer: RendererBase, context: GraphicsContextBase) -> None:
        look = self.look
        context.set_foreground(to_rgba(look.color, look.alpha), isRGBA=True)
        context.set_linewidth(look.lw)
        if look.ls == "solid":
            context.set_capstyle("projecting")
        else:
            patterns: Any = matplotlib.rcParams
            context.set_dashes(0, [length * look.lw for length in patterns[f"lines.{look.ls}_pattern"]])
        renderer.draw_path(context, Path(self.pixels), _IN_PIXELS)

    def _draw_dots(self, renderer: RendererBase, context: GraphicsContextBase, marker: MarkerStyle) -> None:
        look, size = self.look, float(np.asarray(renderer.points_to_pixels(self.look.ms)))
        context.set_foreground(to_rgba(look.mec or look.color, look.alpha), isRGBA=True)
        context.set_linewidth(look.mew)
        context.set_joinstyle(marker.get_joinstyle())
        context.set_snap(size >= (marker.get_snap_threshold() or 0))
        face = None if look.mfc == "none" else to_rgba(look.mfc or look.color, look.alpha)
        scaled = Affine2D(marker.get_transform().get_matrix()).scale(size)
        renderer.draw_markers(context, marker.get_path(), scaled, Path(self.pixels), _IN_PIXELS, face)

    def differs_at(self, other: Shape) -> Floats:
        """Points that lie around all that the two do not share, short of the thickness of their strokes."""
        ours, theirs = self.pixels, other.pixels
        if self.look == other.look and ours.tobytes() == theirs.tobytes():
            return ours[:0]
        if self.look != other.look or not (self.look.marker or self.look.is_area):  # A line's dashes all shift.
            return np.concatenate((ours, theirs))
        start = _shared(ours, theirs)
        end = _shared(ours[start:][::-1], theirs[start:][::-1])
        old, new = (points[start : len(points) - end] for points in (ours, theirs))
        if self.look.marker:
            return np.concatenate((old, new))
        if not (len(old) and len(new)):
            return np.concatenate((ours, theirs))
        # An edge from a shared corner sweeps some area, unless it only grows or shrinks.
        edges = ((ours[start - 1], old[0], new[0]), (ours[-end], old[-1], new[-1]))
        return np.vstack((old, new, *(corners[0] for corners in edges if not _in_line(*corners))))

    @property
    def thickness(self) -> float:
        """In points, with room for a mitred corner."""
        return self.look.ms + 2 * self.look.mew if self.look.marker else 0 if self.look.is_area else self.look.lw


def _overlap(first: Bbox, second: Bbox) -> Bbox:
    """With no area where there is none. `Bbox.intersection` takes ten times as long."""
    ours, theirs = first.get_points(), second.get_points()
    low = np.maximum(ours[0], theirs[0])
    high: Any = np.minimum(ours[1], theirs[1])
    return Bbox.from_extents(*low, *high.clip(low))


def _shared(ours: Floats, theirs: Floats) -> int:
    """How many points they start with in common."""
    length = min(len(ours), len(theirs))
    differing = (ours[:length] != theirs[:length]).nonzero()[0]
    return int(differing[0]) if len(differing) else length


def _in_line(*corners: Floats) -> bool:
    return any(len({corner[axis] for corner in corners}) == 1 for axis in (0, 1))
