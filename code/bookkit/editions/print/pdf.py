"""The book as a PDF, typeset by Typst."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from bookkit.editions.fonts import CHINESE, MATH, Font
from bookkit.editions.places import places_of
from bookkit.editions.print import calls
from bookkit.editions.print.formulas import to_typst
from bookkit.editions.print.index import mark_terms
from bookkit.editions.print.manuscript import Manuscript, bind
from bookkit.editions.print.tools import timestamp
from bookkit.editions.volume import Refused, Volume
from bookkit.problems import Place, Problem

_DESIGN = Path(__file__).with_name("book.typ")
_FONTS = (
    CHINESE,
    Font("noto-cjk-sans-jp-bold", "noto_cjk_sans_jp_bold/NotoSansCJKjp-Bold.otf"),
    MATH,
    Font("matplotlib", "matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf"),
)
_UNSEEN = set("\t\n\u200b\u200c\u200d\u2060\ufe0e\ufe0f")


def to_pdf(volume: Volume) -> bytes:
    """Raises `Refused`."""
    manuscript, fonts = bind(volume), [font.file for font in _FONTS]
    if problems := list(_missing_glyphs(volume, manuscript, fonts)):
        raise Refused(problems)
    index = mark_terms(volume, manuscript)
    formulas = to_typst(n for n in manuscript.walk() if n.tag in ("math", "equation"))
    writer = calls.Writer(formulas)
    front = [
        calls.string(volume.publication.title),
        calls.string(volume.publication.description),
        calls.array(map(calls.string, volume.imprint)),
    ]
    source = "\n".join(
        [
            f'#import "{_DESIGN.name}": *',
            f"#book({', '.join(front)}, {{",
            *map(writer.chapter, manuscript.chapters),
            calls.index(index),
            "})",
        ]
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for file in (_DESIGN, *fonts):
            shutil.copy(file, folder)
        for name, content in manuscript.images.items():
            (folder / name).write_bytes(content)
        (folder / "main.typ").write_bytes(source.encode())
        return _compile(folder / "main.typ", timestamp(volume.origin), writer.places)


def _compile(main: Path, time: int, places: Sequence[Place]) -> bytes:
    import typst

    # No font of this machine's, so that every machine sets the same book.
    found = typst.Fonts(include_system_fonts=False, font_paths=[str(main.parent)])
    compiler = typst.Compiler(str(main), root=str(main.parent), font_paths=found)
    try:
        # Tags for screen readers would add half to the size. The EPUB serves those.
        pdf, warnings = compiler.compile_with_warnings(
            format="pdf", timestamp=time, pdf_tags=False
        )
    except typst.TypstError as error:
        if problems := list(_blamed(error.diagnostic, main, places)):
            raise Refused(problems) from error
        raise ValueError(f"Typst failed: {error.diagnostic}") from error
    # Such as page numbers that never settled. An old name of a symbol does no harm.
    if serious := [w.diagnostic for w in warnings if "deprecated" not in w.message]:
        raise ValueError(f"Typst warns: {serious[0]}")
    assert isinstance(pdf, bytes)
    return pdf


def _blamed(diagnostic: str, main: Path, places: Sequence[Place]) -> Iterator[Problem]:
    """`book.typ` names the place that it refuses, and a call has one in a comment."""
    lines = main.read_bytes().decode().split("\n")
    for error in re.split(r"^error: ", diagnostic, flags=re.MULTILINE)[1:]:
        if refusal := re.search(r"@(\d+)@(.*?)@", error):
            yield Problem(places[int(refusal[1])], refusal[2])
        elif (line := re.search(r"main\.typ:(\d+)", error)) and (
            mark := re.search(r"/\*@(\d+)\*/", "\n".join(lines[int(line[1]) - 1 :]))
        ):
            reason = error.partition("\n")[0]
            yield Problem(places[int(mark[1])], f"Typst cannot set this: {reason}")


def _missing_glyphs(
    volume: Volume, manuscript: Manuscript, fonts: Sequence[Path]
) -> Iterator[Problem]:
    """Typst would draw an empty box, and say nothing."""
    from fontTools.ttLib import TTFont

    known = set(_UNSEEN)
    for file in fonts:
        with TTFont(file, fontNumber=0, lazy=True) as font:
            known.update(map(chr, font.getBestCmap()))
    pages = {page.name: page for page in volume.pages.values()}
    for node in manuscript.walk():
        own = (child for child in node.children if isinstance(child, str))
        for char in set("".join([*own, node["label"]])) - known:
            typed = node.place == Place(node.place.path)  # or it knows its own line
            places = places_of(pages[node.place.path], re.escape(char)) if typed else []
            message = f"no font of the PDF has U+{ord(char):04X}. Use another character"
            yield from (Problem(place, message) for place in places or [node.place])
