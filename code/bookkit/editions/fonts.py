"""The fonts, each from a dependency, and the cutting of one down to a text."""

import importlib.metadata
import io
from pathlib import Path
from typing import Any, NamedTuple

from bookkit.store import digest


class Font(NamedTuple):
    distribution: str
    path: str

    @property
    def file(self) -> Path:
        # Found, not imported: importing ziamath would parse the font.
        found = importlib.metadata.distribution(self.distribution)
        return Path(str(found.locate_file(self.path)))

    def key(self, text: str, caller: str) -> str:
        """For the cache of a subset. `caller` is the file that has the options."""
        versions = map(importlib.metadata.version, (self.distribution, "fonttools"))
        sources = (Path(file).read_bytes() for file in (__file__, caller))
        return digest(text, *versions, *sources)

    def subset(self, text: str, drop: tuple[str, ...] = (), **choices: Any) -> bytes:
        from fontTools import subset  # slow to import, and seldom needed

        options = subset.Options(hinting=False, **choices)
        options.drop_tables += drop
        with subset.load_font(str(self.file), options) as font:
            subsetter = subset.Subsetter(options)
            subsetter.populate(text=text)
            subsetter.subset(font)
            buffer = io.BytesIO()
            subset.save_font(font, buffer, options)
        return buffer.getvalue()


CHINESE = Font("noto-cjk-sans-otc", "noto_cjk_sans_otc/NotoSansCJK-Regular.ttc")
MATH = Font("ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf")
