"""Binds the pages into one book: order, numbers, answers, links and images."""

import itertools
import posixpath
import re
import string
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import quote, unquote, urljoin, urlsplit

from bookkit.editions.addresses import is_elsewhere
from bookkit.editions.places import dead_link, places_of
from bookkit.editions.print.answers import take_answers
from bookkit.editions.print.reading import read_page
from bookkit.editions.print.tree import HEADINGS, Node
from bookkit.editions.volume import Refused, Volume
from bookkit.problems import Place, Problem
from bookkit.store import digest
from bookkit.weave.page import WovenPage

_IMAGES = (".svg", ".png", ".jpg", ".jpeg", ".gif")


@dataclass(frozen=True)
class Chapter:
    """A page, or what else starts on a new sheet: a part's title, or the answers."""

    heading: Node
    """It and the headings in `body` have a `number`, which may be empty."""
    body: Node
    depth: int = 1
    """2 within a part."""
    is_part: bool = False
    uri: str = ""

    def walk(self) -> Iterator[Node]:
        return itertools.chain(self.heading.walk(), self.body.walk())


@dataclass(frozen=True)
class Manuscript:
    """Every id is unique, and a link within the book is `#` and an id."""

    chapters: tuple[Chapter, ...]
    images: Mapping[str, bytes]
    """By the `src` of an `img`."""

    def walk(self) -> Iterator[Node]:
        return (node for chapter in self.chapters for node in chapter.walk())


def book_id(uri: str, anchor: str = "") -> str:
    return f"x{digest(uri, anchor)[:12]}"


def bind(volume: Volume) -> Manuscript:
    """Raises `Refused`."""
    problems: list[Problem] = []
    chapters = list(_chapters(volume, problems))
    if not chapters:
        raise ValueError("there is no page to print")
    binder, answers = _Binder(volume, chapters, problems), list[Node | str]()
    for chapter in chapters:
        if chapter.uri:
            binder.bind(chapter)
            name = f"{chapter.heading['number']}　{chapter.heading.text}".strip()
            if taken := take_answers(chapter.body, chapter.heading["id"]):
                mark = {"id": book_id(chapter.uri, "#answers")}
                answers += [Node("h2", chapter.heading.place, [name], mark), *taken]
    if answers:
        place = chapters[-1].heading.place
        heading = Node("h1", place, ["练习答案"], {"id": "answers"})
        chapters.append(Chapter(heading, Node("div", place, answers)))
    if problems:
        raise Refused(problems)
    return Manuscript(tuple(chapters), binder.images)


def _chapters(volume: Volume, problems: list[Problem]) -> Iterator[Chapter]:
    for index, section in enumerate(volume.printed()):
        if section.title:
            place = Place(volume.pages[section.uris[0]].name)
            number, _, title = section.title.rpartition("\u3000")
            attributes = {"id": f"part-{index}", "number": number}
            heading = Node("h1", place, [title], attributes)
            yield Chapter(heading, Node("div", place), is_part=True)
        letters = iter(string.ascii_uppercase if section.title == "附录" else "")
        for uri in section.uris:
            page = volume.pages[uri]
            body = read_page(page, volume.publication, problems)
            heading = _take_title(page, body, volume.publication.title)
            if letter := next(letters, ""):
                heading.attributes["number"] = f"{section.title} {letter}"
            _number_sections(body, letter or re.sub(r"\D", "", page.chapter))
            yield Chapter(heading, body, 2 if section.title else 1, uri=uri)


def _take_title(page: WovenPage, body: Node, book_title: str) -> Node:
    name = page.meta.get("title") or posixpath.basename(page.uri).rpartition(".")[0]
    heading = next((node for node in body.nodes if node.tag == "h1"), None)
    body.children = [child for child in body.children if child is not heading]
    heading = heading or Node("h1", body.place, [str(name)])
    if heading.text == book_title:  # the home page
        heading.children = ["前言"]
    heading.attributes["number"] = page.chapter
    return heading


def _number_sections(body: Node, prefix: str) -> None:
    section = subsection = 0
    for node in body.walk():
        if node.tag == "h1":  # only a page's title starts a chapter
            node.tag = "h2"
    for node in body.nodes if prefix else ():
        if node.tag == "h2":
            section, subsection = section + 1, 0
            node.attributes["number"] = f"{prefix}.{section}"
        elif node.tag == "h3" and section:
            subsection += 1
            node.attributes["number"] = f"{prefix}.{section}.{subsection}"


class _Binder:
    def __init__(
        self, volume: Volume, chapters: list[Chapter], problems: list[Problem]
    ) -> None:
        self._volume, self._problems = volume, problems
        self._addresses = volume.publication.addresses
        self._anchors = {c.uri: {n["id"] for n in c.walk()} for c in chapters if c.uri}
        self._titles = {c.uri: c.heading["id"] for c in chapters}
        self.images: dict[str, bytes] = {}

    def bind(self, chapter: Chapter) -> None:
        page = self._volume.pages[chapter.uri]
        seen = {chapter.heading.attributes.pop("id", ""), ""}
        for node in list(chapter.walk()):
            if (anchor := node.attributes.pop("id", "")) not in seen:
                seen.add(anchor)
                node.attributes["id"] = book_id(page.uri, anchor)
            if node.tag == "a" and node["href"]:
                self._link(page, node)
            elif node.tag == "a":
                node.tag = "span"
            elif node.tag == "img":
                self._image(page, node)
        chapter.heading.attributes["id"] = book_id(page.uri)
        _credit(chapter.body, {""})

    def _link(self, page: WovenPage, node: Node) -> None:
        address, why = node["href"], ""
        if is_elsewhere(address):
            return
        target = self._addresses.target(page.uri, address)
        anchor = unquote(urlsplit(address).fragment)
        if self._addresses.is_edition(address):
            node.tag = "span"
        elif target in self._anchors:
            if anchor and anchor not in self._anchors[target]:
                why = "that page has no such anchor"
            anchor = "" if anchor == self._titles[target] else anchor
            node.attributes["href"] = f"#{book_id(target, anchor)}"
        elif target not in self._addresses.urls:
            why = "no such file is in the book"
        elif site := self._addresses.site_url:
            path = quote(self._addresses.resolve(page.uri, address), safe="/#%?=&")
            node.attributes["href"] = urljoin(site, path)
        else:
            node.tag = "span"
        if why:
            self._problems += dead_link(page, address, why)

    def _image(self, page: WovenPage, node: Node) -> None:
        uri = node["file"] or self._addresses.target(page.uri, node["src"])
        suffix = posixpath.splitext(uri)[1].lower()
        known = uri in page.files or uri in self._addresses.urls
        if not known or suffix not in _IMAGES or is_elsewhere(node["src"]):
            message = (
                f"the image '{node['src'][:80] or uri}' cannot be printed. "
                f"Use a file of the book that ends in {', '.join(_IMAGES)}"
            )
            places = places_of(page, re.escape(node["src"] or uri)) or [node.place]
            self._problems += [Problem(place, message) for place in places]
            return
        content = page.files.get(uri) or (self._volume.settings.docs / uri).read_bytes()
        node.attributes["src"] = digest(content)[:16] + suffix
        self.images[node["src"]] = content


def _credit(node: Node, credited: set[str]) -> None:
    """On the site, a quoted number names its source in a tip. Here the first does."""
    for child in node.nodes:
        if child["source"] not in credited and child.tag != "equation":
            credited.add(child["source"])
            note = Node("note", child.place, [f"这个数引自 {child['source']}。"])
            node.children.insert(node.children.index(child) + 1, note)
        elif child.tag not in HEADINGS | {"note"}:
            _credit(child, credited)
