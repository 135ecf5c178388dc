"""Reads the page of symbols, whose tables give the tips on formulas.

A row of three cells holds throughout the book. A row of two opens its second cell with
a link to a chapter's section, and holds from there to the end of that chapter.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bookkit.problems import Place, Problem
from bookkit.weave.page import Markup, Math, Part, Passage, WovenPage

_LINK = re.compile(r"\[([^\[\]]*)\]\(([^()]*)\)")
_CHAPTER = re.compile(rf"\s*{_LINK.pattern}：")


@dataclass(frozen=True)
class Sense:
    symbols: tuple[str, ...]
    """Each as TeX."""
    meaning: tuple[Part, ...]
    link: str
    """To the section from which it holds. Empty if it holds throughout the book."""


@dataclass(frozen=True)
class Borrowed:
    """Letters that a page or a section uses in passing. They get no tip there."""

    symbols: tuple[str, ...]
    link: str


@dataclass(frozen=True)
class Notation:
    uri: str = ""
    senses: tuple[Sense, ...] = ()
    borrowed: tuple[Borrowed, ...] = ()
    foreign: tuple[str, ...] = ()
    """The words that open a paragraph on other books' letters. It gets no tips."""
    problems: tuple[Problem, ...] = ()


def read_notation(page: WovenPage) -> Notation:
    senses, problems = [], []
    for place, (first, meaning, *code) in _rows(page):
        if not (symbols := tuple(p.tex for p in first if isinstance(p, Math))):
            continue  # a table's head
        opening, link = meaning[0], ""
        if not code:
            found = isinstance(opening, Markup) and _CHAPTER.match(opening.text)
            if not found:
                message = "this row names no chapter. Write `[章名](page.md#节)：含义`"
                problems.append(Problem(place, message))
                continue
            link = found[2]
            meaning[0] = Markup(found.string[found.end() :], place)
        senses.append(Sense(symbols, tuple(map(_unlinked, meaning)), link))
    listed, foreign = page.meta.get("borrowed", {}), page.meta.get("foreign", [])
    borrowed = (Borrowed(tuple(letters), str(at)) for at, letters in listed.items())
    return Notation(
        page.uri, tuple(senses), tuple(borrowed), tuple(foreign), tuple(problems)
    )


def _unlinked(part: Part) -> Part:
    if isinstance(part, Markup):
        return replace(part, text=_LINK.sub(r"\1", part.text))
    return part


def _rows(page: WovenPage) -> Iterator[tuple[Place, list[list[Part]]]]:
    """The cells of each table row that has two or more. A bar in a formula is none."""
    cells: list[list[Part]] = [[]]
    passages = (piece for piece in page.pieces if isinstance(piece, Passage))
    parts = [part for passage in passages for part in passage.parts]
    for part in [*parts, Markup("\n", Place(page.name))]:
        if not isinstance(part, Markup):
            cells[-1].append(part)
            continue
        place = part.place
        for text in re.split(r"((?<!\\)\||\n)", part.text):
            if text == "|":
                cells.append([])
            elif text == "\n":
                if len(cells) > 3:
                    yield place, cells[1:-1]
                cells, place = [[]], place.down(1)
            else:
                cells[-1].append(Markup(text, place))
