"""Where the book's files are published."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

EDITION = "edition:"
"""Before a kind, as in `[PDF](edition:pdf)`: a file that a site may or may not have."""
_ELSEWHERE = re.compile(rf"(?!attachment:|{EDITION})[a-zA-Z][\w+.-]+:|//")


def is_elsewhere(link: str) -> bool:
    return bool(_ELSEWHERE.match(link))


@dataclass(frozen=True)
class Addresses:
    urls: Mapping[str, str]
    """From the top of the site, for each file by its path in the docs folder."""
    site_url: str | None = None
    """It ends in a slash."""
    repo_url: str | None = None
    editions: tuple[str, ...] = ()
    """The kinds that a link may name."""

    def is_edition(self, link: str) -> bool:
        return link.startswith(EDITION) and link.removeprefix(EDITION) in self.editions

    def url(self, uri: str) -> str:
        """Figures are in no folder, and are published under their own path."""
        return self.urls.get(uri, uri).removeprefix("./")

    def root(self, uri: str) -> str:
        """The way from a page to the top of the site, such as `../../`."""
        return "../" * self.url(uri).count("/")

    def target(self, uri: str, link: str) -> str:
        """The file that a relative link on the page `uri` means."""
        if not (path := unquote(urlsplit(link).path)):
            return uri
        source = posixpath.normpath(posixpath.join(posixpath.dirname(uri), path))
        if source in self.urls:
            return source
        # In raw HTML, authors write what a browser needs.
        folder = posixpath.dirname(unquote(self.url(uri)))
        published = posixpath.normpath(posixpath.join(folder, path))
        found = (
            u
            for u, url in self.urls.items()
            if posixpath.normpath(unquote(url)) == published
        )
        return next(found, source)

    def resolve(self, uri: str, link: str) -> str:
        """Its address from the top of the site."""
        return urlsplit(link)._replace(path=self.url(self.target(uri, link))).geturl()
