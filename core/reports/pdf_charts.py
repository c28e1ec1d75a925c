"""Charts in a PDF as lines and real text, which print sharply and take less time than pictures."""

from typing import Any

from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Transform
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Flowable

from core.reports import pdf_fonts
from core.reports.pictures import drawing
from core.sections.blocks import Figure

_POINTS_PER_INCH = 72
_ASCENT, _DESCENT = 0.76, 0.2  # Of the type size.
_CAPS, _JOINS = ("butt", "round", "projecting"), ("miter", "round", "bevel")


class _Pen(RendererBase):
    """What matplotlib asks of a surface, on ReportLab's."""

    def __init__(self, canvas: Any, size: tuple[float, float]) -> None:
        super().__init__()
        self.canvas, self.size = canvas, size

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.size

    def _operators(self, path: Path, transform: Transform) -> str:
        steps, last = [], (0.0, 0.0)
        for points, code in path.iter_segments(transform, simplify=False):
            numbers = points.tolist()
            if code == Path.CURVE3:  # PDF has only cubic curves.
                control, end = numbers[:2], numbers[2:]
                numbers = [(a + 2 * b) / 3 for ends in (last, end) for a, b in zip(ends, control, strict=True)] + end
            operator = "m" if code == Path.MOVETO else "l" if code == Path.LINETO else "c"
            steps.append("h" if code == Path.CLOSEPOLY else " ".join([*(f"{n:.2f}" for n in numbers), operator]))
            last = numbers[-2:]
        return "\n".join(steps)

    def _paint(self, gc: Any, face: Any, shapes: list[str]) -> None:
        """`shapes` each have {paint} where they are to be stroked or filled."""
        canvas, edge, (offset, dashes) = self.canvas, gc.get_rgb(), gc.get_dashes()
        opacity = 0 if face is None else gc.get_alpha() if gc.get_forced_alpha() or len(face) == 3 else face[3]
        is_stroked = gc.get_linewidth() > 0 and edge[3] > 0
        if not (is_stroked or opacity):
            return
        canvas.saveState()
        if box := gc.get_clip_rectangle():
            canvas.addLiteral("{:.2f} {:.2f} {:.2f} {:.2f} re W n".format(*box.bounds))
        if opacity:
            canvas.setFillColorRGB(*face[:3], alpha=opacity)
        if is_stroked:
            canvas.setStrokeColorRGB(*edge[:3], alpha=edge[3])
            canvas.setLineWidth(gc.get_linewidth())
            canvas.setLineCap(_CAPS.index(gc.get_capstyle()))
            canvas.setLineJoin(_JOINS.index(gc.get_joinstyle()))
            canvas.setDash([] if dashes is None else list(dashes), offset or 0)
        canvas.addLiteral("\n".join(shapes).format(paint="S" if not opacity else "B" if is_stroked else "f"))
        canvas.restoreState()

    def draw_path(self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        if operators := self._operators(path, transform):
            self._paint(gc, rgbFace, [operators, "{paint}"])

    def draw_markers(
        self, gc: Any, marker_path: Path, marker_trans: Transform, path: Path, trans: Transform, rgbFace: Any = None
    ) -> None:
        marker = self._operators(marker_path, marker_trans)
        places = (points[-2:] for points, _ in path.iter_segments(trans, simplify=False))
        self._paint(gc, rgbFace, [f"q 1 0 0 1 {x:.2f} {y:.2f} cm {marker} {{paint}} Q" for x, y in places])

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> tuple[float, float, float]:
        size, runs = prop.get_size_in_points(), pdf_fonts.runs(s, prop.get_weight() == "bold")
        return sum(stringWidth(text, font, size) for font, text in runs), size * (_ASCENT + _DESCENT), size * _DESCENT

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float, ismath: Any = False, mtext: Any = None
    ) -> None:
        canvas = self.canvas
        canvas.saveState()
        canvas.translate(x, y)
        canvas.rotate(angle)
        canvas.setFillColorRGB(*gc.get_rgb()[:3])
        line = canvas.beginText(0, 0)
        for font, text in pdf_fonts.runs(s, prop.get_weight() == "bold"):
            line.setFont(font, prop.get_size_in_points())
            line.textOut(text)
        canvas.drawText(line)
        canvas.restoreState()


class PdfChart(Flowable):  # type: ignore[misc]
    """As large as fits the width and the height."""

    def __init__(self, figure: Figure, width: float, height: float) -> None:
        super().__init__()
        self.drawing = drawing(figure, _POINTS_PER_INCH)
        across, down = self.size = self.drawing.bbox.width, self.drawing.bbox.height
        self.scale, self.hAlign = min(width / across, height / down), "CENTER"
        self.width, self.height = across * self.scale, down * self.scale
        self.spaceBefore = self.spaceAfter = 5

    def draw(self) -> None:
        self.canv.scale(self.scale, self.scale)
        self.drawing.draw(_Pen(self.canv, self.size))
