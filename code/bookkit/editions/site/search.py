"""What the search is given: the book's words section by section, and its terms."""

import html
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import unquote

from bookkit.editions.addresses import Addresses
from bookkit.editions.site.links import anchors_in
from bookkit.editions.site.sections import LISTING
from bookkit.editions.site.sounds import homophones
from bookkit.memo import Memo
from bookkit.tex.mathml import plain_text, typeset
from bookkit.weave.glossary import Glossary
from bookkit.weave.notation import Notation
from bookkit.weave.page import REFERENCES, SEARCH_HINT, Math, WovenPage

INDEX_URI = "assets/book/search/index.js"
_UNSEARCHABLE = re.compile(
    r"<(script|style|textarea|svg)\b.*?</\1>|<!--output-->.*?<!--/output-->"
    r'|<pre class="book-output.*?</pre>|<a class="headerlink".*?</a>',
    re.DOTALL,
)
_FORMULAS = re.compile(r"<math\b.*?</math>", re.DOTALL)
_STACKED = re.compile(r"<m(sup|subsup|frac|sqrt|root|table|under|over|multi)")
_PHRASE = re.compile(r"[一-鿿]{2,}")
_HEADING = re.compile(r'<h([1-6])[^>]*? id="([^"]*)"[^>]*>(.*?)</h\1>', re.DOTALL)


@dataclass(frozen=True)
class Section:
    location: str
    path: tuple[str, ...]
    """The page's title, and the headings down to its own."""
    asked: tuple[str, ...]
    """What a reader might type to look for it, from `<!-- 搜索：… -->`."""
    text: str
    code: str
    """The names in its listings."""
    boost: float
    anchors: frozenset[str]


def sections(page: WovenPage, content: str, title: str, url: str) -> Iterator[Section]:
    """The first is the top of the page."""
    settings = page.meta.get("search", {})
    if settings.get("exclude") or page.running:
        return
    top, *rest = _HEADING.split(_UNSEARCHABLE.sub(" ", content))
    if rest[:1] == ["1"]:
        top, rest = f'{top}<a id="{rest[1]}">{rest[3]}', rest[4:]
    parts = [("1", "", title, top), *zip(*(rest[n::4] for n in range(4)), strict=True)]
    path: dict[str, str] = {}
    for level, anchor, heading, body in parts:
        if anchor == REFERENCES:  # its names, such as SIGMOD, would pass for words
            continue
        path = {k: v for k, v in path.items() if k < level} | {level: _words(heading)}
        asked = re.split(
            r"[；;\n]", html.unescape("；".join(SEARCH_HINT.findall(body)))
        )
        code = _words(" ".join(LISTING.findall(body)))
        yield Section(
            f"{url}#{anchor}" if anchor else url,
            tuple(path.values()),
            tuple(filter(None, map(str.strip, asked))),
            _words(LISTING.sub(" ", without_hints(body))),
            " ".join(dict.fromkeys(re.findall(r"[A-Za-z_]\w{2,}", code, re.ASCII))),
            float(settings.get("boost", 1)),
            anchors_in(body) | {anchor},
        )


def without_hints(content: str) -> str:
    return SEARCH_HINT.sub("", content)


def index(
    found: Sequence[Section],
    glossary: Glossary,
    notation: Notation,
    addresses: Addresses,
    memo: Memo,
) -> bytes:
    """A script, since a page that is opened from a disk may fetch nothing else."""
    rows = [[s.location, s.path, s.asked, s.text, s.code, s.boost] for s in found]
    names = "".join(name for t in glossary.terms for name in (*t.names, *t.related))
    data = {
        "sections": rows,
        "terms": [*_terms(found, glossary, addresses)],
        "symbols": [*_symbols(found, notation, addresses)],
        "sounds": memo("sounds", names, partial(homophones, names)),
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return f"bookSearch.index = {text};".encode(errors="replace")


def _terms(
    found: Iterable[Section], glossary: Glossary, addresses: Addresses
) -> Iterator[dict[str, Any]]:
    numbers = {
        (section.location.partition("#")[0], anchor): number
        for number, section in enumerate(found)
        for anchor in section.anchors
    }
    for term in glossary.terms:
        location = addresses.resolve(glossary.uri, term.link)
        url, _, anchor = location.partition("#")
        yield {
            "names": term.names,
            "related": term.related,
            "meaning": term.tip,
            "location": location,
            "section": numbers.get((url, unquote(anchor))),
        }


def _symbols(
    found: Sequence[Section], notation: Notation, addresses: Addresses
) -> Iterator[dict[str, Any]]:
    titles = {section.location: section.path[0] for section in found}
    for sense in notation.senses:
        location = addresses.resolve(notation.uri, sense.link)
        shown = [_formula(tex) for tex in sense.symbols]
        signs = [c for c in "".join(shown) if unicodedata.category(c) == "Sm"]
        commands = re.findall(r"\\([a-zA-Z]+)", "".join(sense.symbols))
        meaning = "".join(
            _readable(p.tex) if isinstance(p, Math) else p.text for p in sense.meaning
        ).strip()
        # A row has no anchor, so the reader is led to its table and its first words.
        words = [] if sense.link else _PHRASE.findall(meaning)[:1]
        if words:
            tables = (s for s in found if s.location.startswith(f"{location}#"))
            having = (s.location for s in tables if words[0] in _PHRASE.findall(s.text))
            location = next(having, location)
        yield {
            "names": sorted({*shown, *(one[:1] for one in shown), *signs, *commands}),
            "symbol": "，".join(shown),
            "meaning": meaning,
            "words": words,
            "location": location,
            "above": titles.get(location.partition("#")[0], ""),
        }


def _formula(tex: str) -> str:
    try:
        return unicodedata.normalize("NFKC", plain_text(typeset(tex, False)))
    except ValueError:  # reported with its page
        return tex


def _readable(tex: str) -> str:
    """Flattened, a power or a fraction would be wrong."""
    return tex if re.search(r"\^|frac|sqrt", tex) else _formula(tex)


def _words(markup: str) -> str:
    """A short, flat formula stays, such as L2. Others would be wrong as text."""

    def short(formula: re.Match[str]) -> str:
        text = unicodedata.normalize("NFKC", plain_text(formula[0]))
        return text if len(text) <= 12 and not _STACKED.search(formula[0]) else "…"

    return " ".join(plain_text(_FORMULAS.sub(short, markup)).split())
