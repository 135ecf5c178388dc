"""Reads the book's one BibTeX file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from bookkit.problems import Place, Problem
from bookkit.source.read import decode

_VENUES = ("journal", "booktitle", "institution", "school", "publisher", "howpublished")
_ENTRY = re.compile(
    r"^\s*[@＠]\s*(?!comment|string|preamble)\w+\W+([^,，\s]+)", re.M | re.I
)
_NEEDED = "needs an author, a title and a year, in plain BibTeX"
_BEFORE_DOI = re.compile(r"^(?:https?://(?:dx\.)?doi\.org/|doi:\s*)", re.I)
# BibTeX reads `A. Smith, B. Jones` as one person of the family `A. Smith`.
_SEVERAL_PEOPLE = re.compile(r"[;；，、]|^[A-Z]\. ")


@dataclass(frozen=True)
class Work:
    key: str
    authors: tuple[str, ...]
    """Family names. The last may be 等."""
    year: str
    title: str
    venue: str
    url: str

    def by(self, most: int) -> str:
        *others, last = self.authors
        if len(self.authors) > most:
            others, last = [self.authors[0]], "等"
        names = (
            "、".join(others) + (" " if last == "等" else " 和 ") * bool(others) + last
        )
        return re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", names)


@dataclass(frozen=True)
class Bibliography:
    works: Mapping[str, Work] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()


def read_bibliography(name: str, content: bytes) -> Bibliography:
    from pybtex.database import parse_string  # slow to import
    from pybtex.exceptions import PybtexError

    text = decode(name, content)
    if isinstance(text, Problem):
        return Bibliography(problems=(text,))
    try:
        entries = parse_string(text, "bibtex").entries
    except PybtexError as error:
        place = Place(name, line=getattr(error, "lineno", None) or 1)
        message = f"this is not BibTeX ({error}). Look for full-width punctuation"
        return Bibliography(problems=(Problem(place, message, fatal=True),))
    works, problems = {}, []
    for match in _ENTRY.finditer(text):
        key, place = match[1], Place(name).down(text.count("\n", 0, match.start(1)))
        try:
            works[key] = _work(key, entries[key])
        except KeyError:
            problems.append(Problem(place, f"`{key}` {_NEEDED}"))
        except ValueError as error:
            problems.append(Problem(place, f"`{key}` {error}"))
    return Bibliography(works, tuple(problems))


def _work(key: str, entry: Any) -> Work:
    """Raises `ValueError`, with a message for the author."""

    def text(name: str) -> str:
        return _plain(entry.fields.get(name, ""))

    people = entry.persons.get("author") or entry.persons.get("editor", ())
    authors = tuple(map(_family_name, people))
    if not (authors and all(authors) and text("title") and text("year")):
        raise ValueError(_NEEDED)
    venue = [text(name) for name in _VENUES if name in entry.fields][:1]
    venue += [f"{text('volume')}({text('number')})".replace("()", ""), text("pages")]
    url, doi = (entry.fields.get(name, "") for name in ("url", "doi"))
    address = url or (doi and f"https://doi.org/{_BEFORE_DOI.sub('', doi)}")
    return Work(
        key,
        authors,
        text("year"),
        text("title"),
        ", ".join(filter(None, venue)),
        re.sub(r"\\(?=[_%&#])", "", address),
    )


def _family_name(person: Any) -> str:
    given = " ".join(person.first_names + person.middle_names)
    family = " ".join(person.prelast_names + person.last_names)
    unbraced = re.sub(r"\{.*\}", "", f"{family} {given}")
    if re.search("[一-鿿]", given) or _SEVERAL_PEOPLE.search(unbraced):
        raise ValueError(
            "would lose an author. Join the names with ` and `, "
            "and write a Chinese one with no space or comma"
        )
    return "等" if family == "others" else _plain(family)


def _plain(latex: str) -> str:
    from pybtex.richtext import Text

    text = str(Text.from_latex(re.sub(r"(?<!\\)%", r"\\%", latex)))
    if "\\" in text or re.search(r"(?<!\\)\$", latex):
        raise ValueError(f"has TeX that would be printed. Write as plain text: {latex}")
    return text
