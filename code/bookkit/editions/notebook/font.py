"""The Chinese font that notebooks draw with: a tenth of the whole collection."""

import functools
import importlib.metadata
import re

from bookkit.editions.fonts import CHINESE
from bookkit.fetch.cache import Files, Unavailable, cached
from bookkit.weave.page import WovenPage

_PACKAGE = "ml_classic_font"
_MODULE = b'''"""Common characters of Noto Sans CJK SC. The licence is in LICENSE."""

from pathlib import Path

FONT_PATH = Path(__file__).with_name("chinese.otf")
'''
_SIMPLIFIED = 2  # its place in the collection
_SYMBOLS = 0x2800  # below it are Latin, Greek, punctuation, arrows and shapes
_LIGHT_SVG = re.compile(r"(?<!-dark)\.svg$")
# matplotlib draws text as paths, and writes it in a comment.
_DRAWN = re.compile(rb"<!-- (.*?) -->")


def rare_characters(page: WovenPage) -> frozenset[str]:
    """Those in its figures that the font would otherwise lack."""
    figures = (data for uri, data in page.files.items() if _LIGHT_SVG.search(uri))
    text = b"".join(found for svg in figures for found in _DRAWN.findall(svg))
    return frozenset(text.decode(errors="ignore")) - _common()


@functools.lru_cache(maxsize=1)
def font_package(rare: frozenset[str]) -> Files:
    """It takes seconds to make, so all of a user's books share it."""
    text = "".join(sorted(_common() | rare))
    try:
        return cached("font", CHINESE.key(text, __file__), lambda _: _package(text))
    except Unavailable:
        return _package(text)


@functools.cache
def _common() -> frozenset[str]:
    """GB 2312, so that a reader's own labels can be drawn too."""
    halves = range(0xA1, 0xFF)
    pairs = (bytes([high, low]) for high in halves for low in halves)
    chinese = "".join(pair.decode("gb2312", "ignore") for pair in pairs)
    return frozenset([*chinese, *map(chr, range(_SYMBOLS))])


def _package(text: str) -> Files:
    font = CHINESE.subset(
        text, font_number=_SIMPLIFIED, layout_features=["kern"], name_IDs=["*"]
    )
    source = importlib.metadata.distribution(CHINESE.distribution)
    return {
        f"{_PACKAGE}/__init__.py": _MODULE,
        f"{_PACKAGE}/chinese.otf": font,
        f"{_PACKAGE}/LICENSE": (source.read_text("licenses/LICENSE") or "").encode(),
    }
