"""Each system's icon format, from the one SVG."""

from pathlib import Path

from PIL import ImageQt
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

import resources


def write_icons(folder: Path) -> None:
    reader = QImageReader(str(resources.FOLDER / "icons" / "fourfold.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    image = ImageQt.fromqimage(reader.read())
    image.save(folder / "fourfold.ico")
    image.save(folder / "fourfold.icns")
    image.resize((256, 256)).save(folder / "fourfold.png")
