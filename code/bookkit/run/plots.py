"""Turns a matplotlib figure into an SVG that has the same bytes on every run."""

import io
import re
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.collections import Collection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from noto_cjk_sans_otc import FONT_PATH

from bookkit.reader.figures import FAMILIES, set_defaults

_DENSE = 1500
_GEOMETRY = re.compile(r' (?:d|x|y)="[^"]*"')
_SURPLUS_DIGITS = re.compile(r"(?<=\.\d\d)\d+")


def configure() -> None:
    """Ignores this machine's fonts and matplotlibrc, and makes Chinese work."""
    manager = font_manager.fontManager
    bundled = matplotlib.get_data_path()
    manager.ttflist = [
        font for font in manager.ttflist if font.fname.startswith(bundled)
    ]
    matplotlib.rcdefaults()
    set_defaults(str(FONT_PATH))
    matplotlib.rc("figure", max_open_warning=0)
    # Whichever fonts a style sheet or a page asks for, these come after them.
    families = matplotlib.RcParams.validate["font.family"]
    matplotlib.RcParams.validate["font.family"] = lambda names: [
        *dict.fromkeys([*families(names), *FAMILIES])
    ]
    fonts: Any = matplotlib.rcParams.find_all(r"font\.family|mathtext\.")
    matplotlib.rcParamsDefault.update(fonts)


def to_svg(figure: Figure) -> tuple[str, str]:
    """The picture, and its title."""
    for axes in figure.axes:
        for collection in axes.collections:
            if _marks(collection) > _DENSE:
                collection.set_rasterized(True)
        shapes = [*axes.lines, *axes.patches]
        if len(shapes) + sum(map(_points, axes.lines)) > 2 * _DENSE:
            for shape in shapes:
                shape.set_rasterized(True)
    # A layout engine has already fitted everything inside the figure.
    bounds = None if figure.get_layout_engine() else "tight"
    no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    buffer = io.StringIO()
    settings: Any = {"svg.hashsalt": "bookkit", "svg.fonttype": "path"}
    with matplotlib.rc_context(settings):
        figure.savefig(
            buffer, format="svg", dpi=200, bbox_inches=bounds, metadata=no_metadata
        )
    svg = buffer.getvalue()
    svg = _GEOMETRY.sub(
        lambda m: _SURPLUS_DIGITS.sub("", m[0]), svg[svg.index("<svg") :]
    )
    return re.sub(r" ?\n\s*", " ", svg), _title(figure)


def _marks(collection: Collection) -> int:
    if isinstance(collection, QuadMesh):
        return int(getattr(collection.get_array(), "size", 0))
    offsets: Any = collection.get_offsets()
    return max(len(offsets), len(collection.get_paths()))


def _points(line: Line2D) -> float:
    """A corner of a plain line takes a tenth of the bytes of a marker."""
    plain = str(line.get_marker()).strip().lower() in ("", "none")
    return len(line.get_path()) / (10 if plain else 1)


def _title(figure: Figure) -> str:
    titles = [
        axes.get_title(side)
        for axes in figure.axes
        for side in ("left", "center", "right")
    ]
    return figure.get_suptitle() or "；".join(filter(None, titles))
