"""Loading matplotlib is the longest part of a launch or a small report."""

from importlib import import_module
from typing import Any


def skip_docstrings() -> None:
    """Two fifths of that time go into listing each class's properties for programmers. Call this before it loads."""
    artist: Any = import_module("matplotlib.artist")
    artist.kwdoc = lambda _: ""
    artist.Artist._update_set_signature_and_docstring = classmethod(lambda _: None)
