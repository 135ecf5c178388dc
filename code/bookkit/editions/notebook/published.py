"""The notebooks that the site offers, and their wheel."""

import posixpath
from collections.abc import Iterable
from functools import partial

from bookkit.editions.addresses import Addresses
from bookkit.editions.notebook.cells import NotebookCell, to_notebook
from bookkit.editions.notebook.needs import needs_of
from bookkit.editions.notebook.opening import opening
from bookkit.editions.notebook.wheel import WHEEL_URI, make_wheel
from bookkit.editions.notebook.writer import Answers, has_code, write_cells
from bookkit.editions.provenance import Provenance
from bookkit.memo import Memo
from bookkit.settings import Settings
from bookkit.weave.page import WovenPage


def notebook_uri(uri: str) -> str:
    return f"{posixpath.splitext(uri)[0]}.ipynb"


def notebook_files(
    pages: Iterable[WovenPage],
    settings: Settings,
    addresses: Addresses,
    origin: Provenance,
    memo: Memo,
) -> dict[str, bytes]:
    """By their path from the top of the site."""
    if not (pages := [page for page in pages if has_code(page) and not page.failed]):
        return {}
    wheel = make_wheel(pages, settings, memo)
    files = {WHEEL_URI: wheel.content}
    for page in pages:
        # Apart from the wheel, which every edit of the book's code changes.
        body = memo(
            ("cells", page.uri), (page, addresses), partial(_body, page, addresses)
        )
        given = page, settings, addresses.urls, wheel.project, origin.installed
        needs = memo(("needs", page.uri), given, partial(needs_of, *given))
        cells = [
            *opening(page.uri, needs, wheel, addresses.site_url, origin.versions),
            *body,
        ]
        files[notebook_uri(page.uri)] = memo(
            ("notebook", page.uri), cells, partial(to_notebook, cells)
        )
    return files


def _body(page: WovenPage, addresses: Addresses) -> list[NotebookCell]:
    top = addresses.site_url or "../" * page.uri.count("/")
    return write_cells(
        page, Answers.UNCHECKED, lambda link: top + addresses.resolve(page.uri, link)
    )
