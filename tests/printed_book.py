"""Exports a scratch book in this process, and measures a PDF."""

import contextlib
import html
import itertools
import os
import re
import subprocess
import zipfile
from dataclasses import dataclass

import pytest
from engines import program

from bookkit.editions.print.tools import missing_for_pdf
from bookkit.editions.provenance import provenance
from bookkit.editions.volume import Volume
from bookkit.pipeline import Pipeline
from bookkit.plugin.configuration import load_book

MM = 72 / 25.4
LEFT, RIGHT, TOP, BOTTOM = 22 * MM, 163 * MM, 25 * MM, 239 * MM
_WORD = re.compile(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<')


def need_tools():
    if missing := missing_for_pdf():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(missing[0])


def volume_of(book):
    settings, publication = load_book(book.root / "mkdocs.yml")
    pipeline = Pipeline(lambda line: None)
    with contextlib.closing(pipeline.runner):
        woven = pipeline.weave(settings, settings.pages)
    assert woven.problems == ()
    origin = provenance(book.root, "")
    return Volume(woven.pages, settings, publication, origin)


def pdftotext(file, *options):
    command = [program("BOOK_PDFTOTEXT", "pdftotext"), *options, file, "-"]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


def epubcheck(file):
    """Debian's is a jar, which starts by itself only where the kernel knows jars."""
    path = program("BOOK_EPUBCHECK", "epubcheck")
    java = ["java", "-XX:TieredStopAtLevel=1", "-jar"] * zipfile.is_zipfile(path)
    command = [*java, path, "--failonwarnings", file]
    done = subprocess.run(command, capture_output=True, check=False)
    return (done.stderr + done.stdout).decode() if done.returncode else ""


@dataclass(frozen=True)
class Word:
    left: float
    top: float
    right: float
    bottom: float
    text: str

    @property
    def middle(self):
        return (self.top + self.bottom) / 2


def cut_text(file):
    """Each word that leaves the type area, or lies on another, with its sheet."""
    found = []
    for sheet, page in enumerate(pdftotext(file, "-bbox").split("<page ")[1:], 1):
        words = [
            Word(*map(float, box), html.unescape(text))
            for *box, text in _WORD.findall(page)
        ]
        found += [(sheet, word.text) for word in words if _is_outside(word)]
        # Not the symbols of a formula, which do stand over each other.
        long = [w for w in words if re.search(r"[\da-zA-Z_.]{4}|[一-鿿]{2}", w.text)]
        found += [
            (sheet, f"{a.text} on {b.text}")
            for a, b in itertools.combinations(long, 2)
            if abs(a.middle - b.middle) < 3
            and min(_ink(a)[1], _ink(b)[1]) - max(_ink(a)[0], _ink(b)[0]) > 2
        ]
    return found


def _ink(word):
    """Half of a Chinese mark is blank, and small marks may hang in the margin."""
    blank = 0.55 * min(word.bottom - word.top, 14)
    opens, closes = (
        word.text[0] in "（“《‘",
        word.text[-1] in "，。、；：！？）”》’,.-–:;",
    )
    return word.left + blank * opens, word.right - blank * closes


def _is_outside(word):
    left, right = _ink(word)
    is_head = 14 * MM < word.middle < 18 * MM
    is_folio = (
        re.fullmatch(r"\d+|[ivx]+", word.text) and 244 * MM < word.middle < 250 * MM
    )
    in_height = TOP - 1 < word.middle < BOTTOM + 1 or is_head or is_folio
    return left < LEFT - 1 or right > RIGHT + 1 or not in_height
