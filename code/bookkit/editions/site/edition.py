"""Everything that the book puts in a site: pages, figures, notebooks, font, search."""

import html
import importlib
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bookkit.editions.addresses import Addresses
from bookkit.editions.notebook.font import font_package
from bookkit.editions.notebook.needs import owners_of_modules
from bookkit.editions.notebook.published import notebook_files, notebook_uri
from bookkit.editions.site import markup, search
from bookkit.editions.site.activities.files import SCRIPT_URI, script, spec_files
from bookkit.editions.site.activities.runtime import ABSENT, fetch_runtime
from bookkit.editions.site.bundles import bundles
from bookkit.editions.site.fallback import fallback_files
from bookkit.editions.site.font import FONT_URI, subset_font, symbols_in, whole_font
from bookkit.editions.site.html import HtmlOptions, to_html
from bookkit.editions.site.labs import render_listings, warm_up
from bookkit.editions.site.links import LinkedPage, dead_anchors, link
from bookkit.editions.site.symbols import explained, notation_problems
from bookkit.editions.site.terms import misplaced_terms
from bookkit.editions.volume import Volume
from bookkit.memo import Memo
from bookkit.problems import Problem
from bookkit.settings import Settings
from bookkit.source.read import is_notebook
from bookkit.store import Store
from bookkit.weave.glossary import Glossary, read_glossary
from bookkit.weave.notation import Notation, read_notation
from bookkit.weave.page import WovenPage

THEME = Path(__file__).parent / "theme"
# Tall, so that the browser keeps the author's place for the reload that follows.
_RUNNING = (
    '<div style="height:200000px"><div class="admonition note book-running" '
    'style="position:sticky;top:5rem" role="status">'
    '<p class="admonition-title">这一页正在运行</p>'
    "<p>算完就会自动刷新。</p></div></div>"
)


@dataclass(frozen=True)
class SitePage:
    content: str
    title: str | None
    headings: list[Any]
    anchors: frozenset[str]


@dataclass(frozen=True)
class SiteEdition:
    pages: Mapping[str, SitePage]
    files: Mapping[str, bytes]
    problems: tuple[Problem, ...]
    missing: tuple[str, ...]
    """What could not be fetched. Under `mkdocs serve`, only the first build says so."""


@dataclass(frozen=True)
class _Made:
    """What one page gives without a look at the others."""

    linked: LinkedPage
    title: str | None
    headings: list[Any]
    sections: list[search.Section]
    symbols: frozenset[str]
    specs: dict[str, bytes]
    problems: tuple[Problem, ...]


def preload(settings: Settings, installed: str) -> None:
    """Over a second of loading, for a time when the builder only waits for pages."""
    importlib.import_module("fontTools.subset")
    font_package(frozenset())
    owners_of_modules(settings.cache, installed)
    if any(map(is_notebook, settings.pages)):
        warm_up()


def make_site(volume: Volume, memo: Memo, preview: bool) -> SiteEdition:
    woven, settings, origin = volume.pages, volume.settings, volume.origin
    store, addresses = Store(settings.cache), volume.publication.addresses
    listings = render_listings(woven.values(), store, origin.installed)
    terms = woven.get(settings.glossary or "")
    glossary = read_glossary(terms) if terms else Glossary()
    made = {}
    for uri, page in woven.items():
        conversion = HtmlOptions(
            volume.publication.extensions,
            settings.root,
            origin.checkout_url(addresses.repo_url),
            Glossary() if page is terms else glossary,
            listings.get(uri, {}),
        )
        needs = page, conversion, addresses
        made[uri] = memo(("html", uri, page.running), needs, partial(_make, *needs))
    linked = {uri: one.linked for uri, one in made.items() if not woven[uri].running}
    tables = woven.get(settings.notation or "")
    notation = read_notation(tables) if tables else Notation()
    of_references = [
        *misplaced_terms(glossary, woven, linked, addresses),
        *notation_problems(notation, woven, linked, addresses),
    ]
    files = bundles() | notebook_files(
        woven.values(), settings, addresses, origin, memo
    )
    pages, problems = {}, list[Problem]()
    for uri, page in woven.items():
        one = made[uri]
        if page.running:
            pages[uri] = SitePage(
                one.linked.content + _RUNNING, one.title, [], frozenset()
            )
            continue
        about = search.without_hints(one.linked.content), page, notation, addresses
        content = memo(("symbols", uri), about, partial(explained, *about))
        found = {*one.problems, *dead_anchors(page, linked)}
        found |= {p for p in of_references if p.place.path == page.name}
        problems += found
        files |= page.files
        if (notebook := notebook_uri(uri)) in files:
            content = markup.with_download(
                content, addresses.root(uri) + quote(notebook)
            )
        if preview:
            content = markup.problem_list(sorted({*page.problems, *found})) + content
        pages[uri] = SitePage(content, one.title, one.headings, one.linked.anchors)
    lacking: dict[str, str] = {}
    if symbols := frozenset[str]().union(*(one.symbols for one in made.values())):
        files[FONT_URI] = whole_font() if preview else subset_font(symbols, store)
        files |= memo("fallback", (), partial(fallback_files, lacking.__setitem__))
    runtime = ABSENT
    if specs := {uri: spec for one in made.values() for uri, spec in one.specs.items()}:
        runtime = memo("runtime", (), partial(fetch_runtime, lacking.__setitem__))
    files |= {**specs, **runtime.files, SCRIPT_URI: script(woven, addresses, runtime)}
    reasons = ". ".join(dict.fromkeys(lacking.values()))
    missing = [f"{'; '.join(lacking)}: {reasons}"] if lacking else []
    sections = [section for one in made.values() for section in one.sections]
    files[search.INDEX_URI] = search.index(
        sections, glossary, notation, addresses, memo
    )
    return SiteEdition(pages, files, tuple(problems), tuple(missing))


def _make(page: WovenPage, options: HtmlOptions, addresses: Addresses) -> _Made:
    converted = to_html(page, options)
    linked = link(page, converted.content, addresses)
    first = next((h["name"] for h in converted.headings[:1] if h["level"] == 1), None)
    title = page.meta.get("title") or (first and html.unescape(first))
    name = html.escape(str(title or posixpath.basename(page.uri)))
    return _Made(
        linked,
        title and html.escape(str(title), quote=False),
        converted.headings,
        list(search.sections(page, linked.content, name, addresses.url(page.uri))),
        symbols_in(linked.content),
        spec_files(page),
        (*converted.problems, *linked.problems),
    )
