"""The woven book, with all that an edition needs to know about it."""

import itertools
import posixpath
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markdown import Extension, Markdown

from bookkit.editions.addresses import Addresses
from bookkit.editions.provenance import Provenance
from bookkit.problems import Problem
from bookkit.settings import Settings
from bookkit.weave.page import WovenPage


@dataclass(frozen=True)
class Section:
    """Of the table of contents. Pages that are under no heading have no title."""

    title: str
    uris: tuple[str, ...]


@dataclass(frozen=True)
class Extensions:
    """Those of Python-Markdown."""

    names: Sequence[Any]
    settings: Mapping[str, Any]

    def converter(self, *more: Extension) -> Markdown:
        extensions = [*self.names, *more]
        return Markdown(extensions=extensions, extension_configs=self.settings)


@dataclass(frozen=True)
class Publication:
    """What the site's configuration says."""

    config_file: Path
    title: str
    description: str
    contents: tuple[Section, ...]
    addresses: Addresses
    extensions: Extensions


@dataclass(frozen=True)
class Volume:
    pages: Mapping[str, WovenPage]
    settings: Settings
    publication: Publication
    origin: Provenance

    @property
    def imprint(self) -> list[str]:
        """The lines of the title page."""
        origin, addresses = self.origin, self.publication.addresses
        modified = "（另有未提交的修改）" if origin.modified else ""
        lines = [
            origin.commit and f"提交 {origin.commit}{modified}",
            origin.date,
            f"书里的数字和图由 {origin.versions} 算出。",
            addresses.site_url and f"网页版：{addresses.site_url}",
            addresses.repo_url and f"源码：{addresses.repo_url}",
        ]
        return [line for line in lines if line]

    def printed(self) -> list[Section]:
        """The contents, with each page once. Raises `ValueError`."""
        sections, left = [], set(filter(self._is_printed, self.pages))
        for section in self.publication.contents:
            for uri in section.uris:
                if not (self.settings.docs / uri).exists():
                    raise ValueError(f"the nav lists '{uri}', but no such file exists")
            if uris := tuple(uri for uri in dict.fromkeys(section.uris) if uri in left):
                sections.append(Section(section.title, uris))
                left -= {*uris}
        return sections

    def _is_printed(self, uri: str) -> bool:
        """`print: false` leaves out a page and, in an `index.md`, its whole folder."""
        folders = itertools.accumulate(uri.split("/")[:-1], posixpath.join)
        deciding = [uri, *(f"{folder}/index.md" for folder in folders)]
        metas = (self.pages[u].meta for u in deciding if u in self.pages)
        return next((meta["print"] for meta in metas if "print" in meta), True)


class Refused(Exception):
    """The book has something that an edition cannot show."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(set(problems))
        super().__init__("\n".join(map(str, self.problems)))
