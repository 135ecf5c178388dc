"""Reads a book from MkDocs' configuration: its settings, files and contents."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any

from mkdocs.config import base, load_config
from mkdocs.config import config_options as options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException, PluginError
from mkdocs.structure.files import File, InclusionLevel, get_files

from bookkit.editions.addresses import Addresses, is_elsewhere
from bookkit.editions.volume import Extensions, Publication, Section
from bookkit.plugin.defaults import add_defaults
from bookkit.plugin.editions import EDITIONS
from bookkit.settings import TIMEOUT, Settings, is_page

_PART = re.compile(r"第.{1,3}部分")


class BookConfig(base.Config):  # type: ignore[no-untyped-call]
    timeout = options.Type((int, float), default=TIMEOUT)
    editions = options.Type(bool, default=False)
    glossary = options.Optional(options.Type(str))
    notation = options.Optional(options.Type(str))


class PageFile(File):
    """A chapter or a notebook. MkDocs is given its content, and never reads it."""

    def is_documentation_page(self) -> bool:
        return True


def page_file(uri: str, inclusion: InclusionLevel, config: MkDocsConfig) -> PageFile:
    places = config.docs_dir, config.site_dir, config.use_directory_urls
    file = PageFile(uri, *places, inclusion=inclusion)
    file.content_string = ""
    return file


def _published_urls(config: MkDocsConfig, drafts: bool) -> dict[str, str]:
    """Of each file in the docs folder that the site will have."""
    wanted = InclusionLevel.is_in_serve if drafts else InclusionLevel.is_included
    urls = {
        uri: (page_file(uri, file.inclusion, config) if is_page(uri) else file).url
        for uri, file in get_files(config).src_uris.items()
        if wanted(file.inclusion)  # type: ignore[no-untyped-call]
    }
    owners: dict[str, str] = {}
    for uri, url in urls.items():
        if owners.setdefault(url, uri) != uri:
            raise PluginError(f"{owners[url]} and {uri} are both {url}. Rename one")
    return urls


def config_file_of(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path or "mkdocs.yml").resolve()


def book_of(
    config: MkDocsConfig, book: BookConfig, drafts: bool
) -> tuple[Settings, Publication]:
    file, urls = config_file_of(config), _published_urls(config, drafts)
    pages = tuple(filter(is_page, urls))
    listed = [*_entries(config.nav or [*pages])]
    # The pages under the headings 第一部分, 第二部分 and so on.
    chapters = (uri for headings, uri in listed if any(map(_PART.match, headings)))
    contents = (
        Section("".join(top), tuple(uri for _, uri in entries))
        for top, entries in itertools.groupby(listed, lambda entry: entry[0][:1])
    )
    settings = Settings(
        file.parent,
        Path(config.docs_dir).resolve(),
        pages,
        tuple(dict.fromkeys(uri for uri in chapters if uri in pages)),
        book.glossary,
        book.timeout,
        book.notation,
    )
    return settings, Publication(
        file,
        config.site_name,
        config.site_description or "",
        tuple(contents),
        Addresses(urls, config.site_url, config.repo_url, tuple(EDITIONS)),
        Extensions(config.markdown_extensions, config.mdx_configs),
    )


def load_book(file: Path, docs: Path | None = None) -> tuple[Settings, Publication]:
    """For the `book` command. Raises `ValueError`."""
    try:
        config = load_config(str(file), docs_dir=docs and str(docs))
        add_defaults(config)
        if "bookkit" not in config.plugins:
            raise PluginError("`bookkit` is not among its plugins")
        book: Any = config.plugins["bookkit"].config
        return book_of(config, book, drafts=False)
    except MkDocsException as error:
        raise ValueError(f"{file}: {error.message}") from error


def load_settings(file: Path, docs: Path | None = None) -> Settings:
    return load_book(file, docs)[0]


def _entries(
    nav: Any, headings: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each of the book's own paths in `nav`, after the headings over it."""
    if isinstance(nav, list):
        for item in nav:
            yield from _entries(item, headings)
    elif isinstance(nav, dict):
        for title, item in nav.items():
            inner = (*headings, str(title)) if isinstance(item, list) else headings
            yield from _entries(item, inner)
    elif not (is_elsewhere(nav) or nav.startswith("/")):
        yield headings, PurePath(nav).as_posix()  # as MkDocs looks it up
