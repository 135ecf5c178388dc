"""The part of STIX Two Math that a book uses. Without it, brackets do not stretch."""

import base64
import re
import string
import unicodedata
from collections.abc import Iterable

from bookkit.editions.fonts import MATH
from bookkit.store import Store
from bookkit.tex.mathml import plain_text

FONT_URI = "assets/book/math.woff2"
# A browser draws these in place of the letters, and for roots, with no character.
_ITALICS = [
    *range(0x1D434, 0x1D468),
    *range(0x1D6E2, 0x1D71C),
    0x210E,
    0x1D6A4,
    0x1D6A5,
]
_ALWAYS = string.digits + " .+−√"


def symbols_in(markup: str) -> frozenset[str]:
    return frozenset(plain_text("".join(re.findall(r"<math\b.*?</math>", markup))))


def whole_font() -> bytes:
    """For a preview, where waiting for a subset would cost more than the bytes."""
    return MATH.file.read_bytes()


def subset_font(symbols: Iterable[str], store: Store) -> bytes:
    used = {*symbols, *_ALWAYS}
    upright = {unicodedata.normalize("NFKC", symbol) for symbol in used}
    used |= {
        char
        for char in map(chr, _ITALICS)
        if unicodedata.normalize("NFKC", char) in upright
    }
    text = "".join(sorted(used))
    key = MATH.key(text, __file__)
    if stored := store.get(FONT_URI, key):
        return base64.b64decode(stored)
    font = MATH.subset(
        text,
        drop=("GPOS", "FFTM"),
        flavor="woff2",
        # Not "ssty": its glyphs for scripts would double the font.
        layout_features=["dtls", "flac"],
        name_IDs=[0, 1, 2, 13, 14],  # with the copyright and the licence
    )
    store.put(FONT_URI, key, base64.b64encode(font).decode())
    return font
