"""A woven page as HTML.

Whatever was computed enters the Markdown as a token, which is swapped for finished
HTML during the conversion. So no output or value is ever read as Markdown.
"""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bookkit.editions.markdown.dialect import adapt
from bookkit.editions.markdown.extension import TOKEN, BookExtension
from bookkit.editions.markdown.leftovers import leftovers
from bookkit.editions.site import markup
from bookkit.editions.site.activities import markup as activities
from bookkit.editions.site.listings import wrappable
from bookkit.editions.volume import Extensions
from bookkit.problems import Problem
from bookkit.source.document import Cell, Listing
from bookkit.store import digest
from bookkit.weave.glossary import Glossary
from bookkit.weave.markdown import fenced, indented, not_run
from bookkit.weave.page import (
    Activity,
    Example,
    Excerpt,
    Figure,
    Html,
    Markup,
    Part,
    Passage,
    Piece,
    Printout,
    Shown,
    WovenPage,
)

_PUNCTUATED = re.compile(f"[（“]*(?P<token>{TOKEN.pattern})[，。；：、？！）”]*")


@dataclass(frozen=True)
class HtmlOptions:
    extensions: Extensions
    checkout: Path
    checkout_url: str | None
    glossary: Glossary
    lab_listings: Mapping[str, str]
    """The HTML of a notebook's code cells, by their code."""


@dataclass(frozen=True)
class HtmlPage:
    """Its addresses are still those of the sources."""

    content: str
    headings: list[Any]
    problems: tuple[Problem, ...]


def to_html(page: WovenPage, options: HtmlOptions) -> HtmlPage:
    writer = _Writer(options)
    markdown = adapt("".join(map(writer.piece, page.pieces)))
    converter = options.extensions.converter(
        BookExtension(writer.html, options.glossary)
    )
    content = activities.finish(page, converter.convert(markdown))
    if page.chapter:
        number = f'<span class="book-chapter">{page.chapter}</span> '
        content = re.sub(r"<h1\b[^>]*>", rf"\g<0>{number}", content, count=1)
    headings = getattr(converter, "toc_tokens", [])
    return HtmlPage(content, headings, tuple(leftovers(page, content)))


class _Writer:
    def __init__(self, options: HtmlOptions) -> None:
        self._options = options
        self._fragments = options.extensions.converter()
        self.html: dict[str, str] = {}

    def piece(self, piece: Piece) -> str:
        match piece:
            case Passage():
                return self._prose(piece.parts)
            case Listing():
                return indented([self._listing(piece.text)], piece.indent)
            case Excerpt():
                return indented(self._excerpt(piece), piece.indent)
            case Activity():
                starter = self.html[self._listing(fenced(piece.code))]
                box = self._token(activities.exercise(piece, starter))
                return indented([box], piece.indent)
            case Example():
                return indented(self._example(piece), piece.indent)

    def _token(self, finished: str) -> str:
        token = f"\ue000{digest(finished)[:16]}\ue001"
        self.html[token] = finished
        return token

    def _listing(self, fence: str) -> str:
        return self._token(wrappable(self._fragments.reset().convert(fence)))

    def _prose(self, parts: Iterable[Part]) -> str:
        text = "".join(
            part.text if isinstance(part, Markup) else self._token(markup.inline(part))
            for part in parts
        )
        return _PUNCTUATED.sub(self._keep_together, text)

    def _keep_together(self, match: re.Match[str]) -> str:
        """Browsers would break a line between a formula and its punctuation."""
        formula = self.html.get(match["token"], "")
        if not formula.startswith("<math") or match[0] == match["token"]:
            return match[0]
        together = match[0].replace(match["token"], formula)
        return self._token(f'<span class="book-together">{together}</span>')

    def _caption(self, parts: Iterable[Part]) -> str:
        """The "x" keeps a caption that starts with "1." or "#" a paragraph."""
        converted = self._fragments.reset().convert("x " + self._prose(parts))
        text = converted.removeprefix("<p>x").removesuffix("</p>").strip()
        return TOKEN.sub(lambda token: self.html.get(token[0], ""), text)

    def _excerpt(self, excerpt: Excerpt) -> Iterator[str]:
        source, checkout, url = excerpt.source, self._options.checkout, None
        if self._options.checkout_url and source.file.is_relative_to(checkout):
            path = source.file.relative_to(checkout).as_posix()
            url = f"{self._options.checkout_url}/{path}#L{source.first}-L{source.last}"
        yield self._token(markup.source_label(excerpt.symbol, url))
        yield self._listing(fenced(source.code))

    def _example(self, example: Example) -> Iterator[str]:
        cell = example.cell
        if example.activity:
            yield self._token(activities.opening(example.activity))
        if example.visible:
            lab = cell.in_notebook and self._options.lab_listings.get(cell.code)
            yield (
                self._token(wrappable(lab))
                if lab
                else self._listing(fenced(cell.code, cell.attributes))
            )
        if cell.skip:
            note = html.escape(not_run(cell.skip))
            yield self._token(f'<div class="book-skipped">{note}</div>')
        yield from (self._shown(shown, cell) for shown in example.shown)
        if example.activity:
            yield self._token(activities.closing(example.activity))

    def _shown(self, shown: Shown, cell: Cell) -> str:
        match shown:
            case Passage():
                return self._prose(shown.parts)
            case Printout():
                return self._token(markup.printed(shown))
            case Html():
                return self._token(markup.displayed(shown.markup))
            case Figure():
                captions = [
                    self._caption(picture.caption) for picture in shown.pictures
                ]
                return self._token(markup.figure(shown, captions, cell.stop_labels))
