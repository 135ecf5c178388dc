"""Links such as `[PDF](edition:pdf)`, to files that a site may or may not have."""

import html
import posixpath
import re
from collections.abc import Mapping

from bookkit.editions.addresses import EDITION

_LINK = re.compile(rf'(<a\b[^<>]*) href="{EDITION}(\w+)"([^<>]*>)(.*?)</a>', re.DOTALL)


def with_offers(
    content: str, root: str, title: str, files: Mapping[str, tuple[str, int]]
) -> str:
    """`files` has the path and the size of each kind that the site has."""

    def offer(link: re.Match[str]) -> str:
        before, kind, after, text = link.groups()
        if kind not in files:
            return f"{text}（这里没有附带，用 <code>book export {kind}</code> 生成）"
        uri, size = files[kind]
        name = html.escape(f"{title}-{posixpath.basename(uri)}".replace("-book.", "."))
        opening = f'{before} href="{root}{uri}" download="{name}"{after}'
        return f"{opening}{text}</a>（{size / 1e6:.1f} MB）"

    return _LINK.sub(offer, content)
