"""Finds where the book teaches each term of the glossary, and where it uses it most."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from bookkit.editions.print.manuscript import Manuscript, book_id
from bookkit.editions.print.tree import HEADINGS, VERBATIM, Node
from bookkit.editions.volume import Volume
from bookkit.weave.glossary import read_glossary

_MOST_CHAPTERS = 4
_FEWEST_USES = 3


@dataclass(frozen=True)
class Entry:
    """`taught` and `used` are ids. Another name for a term has only `see`."""

    name: str
    english: str = ""
    taught: str = ""
    used: tuple[str, ...] = ()
    see: str = ""


@dataclass(frozen=True)
class _Use:
    parent: Node
    child: int
    offset: int
    after: frozenset[str]
    """The ids of the section that it is in, and of those around that."""


def mark_terms(volume: Volume, manuscript: Manuscript) -> dict[str, list[Entry]]:
    """Gives the places an id. The entries are in pinyin order, under their initial."""
    if not (page := volume.pages.get(volume.settings.glossary or "")):
        return {}
    glossary = read_glossary(page)
    uses: dict[str, dict[str, list[_Use]]] = defaultdict(lambda: defaultdict(list))
    for chapter in manuscript.chapters:
        if glossary.terms and chapter.uri not in ("", page.uri):
            for name, use in _uses(chapter.body, glossary.pattern, {}):
                uses[name][chapter.uri].append(use)
    ids = {node["id"] for node in manuscript.walk()}
    marks: dict[_Use, str] = {}

    def mark(use: _Use) -> str:
        return marks.setdefault(use, f"term-{len(marks)}")

    entries = []
    for term in glossary.terms:
        home = volume.publication.addresses.target(page.uri, term.link)
        section = book_id(home, unquote(urlsplit(term.link).fragment))
        at_home = uses[term.name].pop(home, [])
        first = next((use for use in at_home if section in use.after), None)
        taught = mark(first) if first else section if section in ids else ""
        most = sorted(uses[term.name].values(), key=len, reverse=True)[:_MOST_CHAPTERS]
        used = tuple(mark(found[0]) for found in most if len(found) >= _FEWEST_USES)
        if taught or used:
            entries.append(Entry(term.name, term.english[0], taught, used))
            entries += [Entry(alias, see=term.name) for alias in term.aliases]
    # From the end, so that no mark moves the place of another.
    for use in sorted(marks, key=lambda use: (use.child, use.offset), reverse=True):
        text = str(use.parent.children[use.child])
        anchor = Node("span", use.parent.place, [], {"id": marks[use]})
        pieces: list[Node | str] = [text[: use.offset], anchor, text[use.offset :]]
        use.parent.children[use.child : use.child + 1] = pieces
    return _by_initial(entries)


def _uses(
    node: Node, pattern: re.Pattern[str], sections: dict[str, str]
) -> Iterator[tuple[str, _Use]]:
    for index, child in enumerate(node.children):
        if isinstance(child, str):
            for match in pattern.finditer(child):
                after = frozenset(sections.values())
                yield match[0], _Use(node, index, match.start(), after)
        elif child.tag in HEADINGS:
            for tag in [tag for tag in sections if tag >= child.tag]:
                del sections[tag]
            sections[child.tag] = child["id"]
        elif child.tag not in VERBATIM | {"a"}:
            yield from _uses(child, pattern, sections)


def _by_initial(entries: list[Entry]) -> dict[str, list[Entry]]:
    from pypinyin import Style, lazy_pinyin

    def sound(entry: Entry) -> list[tuple[str, str]]:
        name = entry.name.lower()  # `errors` may give a list, though its type says not
        syllables = lazy_pinyin(name, Style.TONE3, errors=list)  # type: ignore[arg-type]
        return list(zip(syllables, entry.name, strict=False))

    groups: dict[str, list[Entry]] = {}
    for entry in sorted(dict.fromkeys(entries), key=sound):
        initial = sound(entry)[0][0][0].upper()
        groups.setdefault(initial if "A" <= initial <= "Z" else "#", []).append(entry)
    return groups
