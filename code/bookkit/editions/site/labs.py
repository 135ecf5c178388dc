"""Has mkdocs-jupyter render the code cells of notebooks.

Only the cells are kept. The rest of its page is 589 kB of CSS, scripts from other
hosts, and prose without formulas, admonitions, Chinese anchors or checked links.
"""

import functools
import json
import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from bookkit.editions.notebook.cells import code_cell
from bookkit.store import Store, digest
from bookkit.weave.page import WovenPage

_LISTING = re.compile(r'<div class="highlight-ipynb[^>]*><pre>(.*?)</pre>', re.DOTALL)


def render_listings(
    pages: Iterable[WovenPage], store: Store, versions: str
) -> Mapping[str, Mapping[str, str]]:
    """For each notebook, the HTML of each code cell by its code."""
    codes = {page.uri: _codes(page) for page in pages}
    keys = {name: digest(versions, *cells) for name, cells in codes.items() if cells}
    listings = {name: store.get(f"listings {name}", key) for name, key in keys.items()}
    if missing := [name for name, found in listings.items() if found is None]:
        # One call for all: most of its time goes to templates, not to cells.
        html = _convert([code for name in missing for code in codes[name]])
        for name in missing:
            listings[name] = {code: html[code] for code in codes[name]}
            store.put(f"listings {name}", keys[name], listings[name])
    return listings


@functools.cache
def warm_up() -> None:
    _convert(["pass"])


def _codes(page: WovenPage) -> list[str]:
    return [cell.code for cell in page.cells if cell.in_notebook and cell.code]


def _convert(codes: list[str]) -> dict[str, str]:
    from mkdocs_jupyter.convert import nb2html  # slow to import

    notebook = {
        "cells": [*map(code_cell, codes)],
        "metadata": {"language_info": {"name": "python", "pygments_lexer": "ipython3"}},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cells.ipynb")
        path.write_text(json.dumps(notebook), encoding="utf-8")
        page = nb2html(str(path), execute=False)
    return {
        code: f'<div class="highlight"><pre><code>{html}</code></pre></div>'
        for code, html in zip(codes, _LISTING.findall(page), strict=True)
    }
