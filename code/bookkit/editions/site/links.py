"""Turns the addresses of sources into published ones, and refuses the dead."""

import html
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from bookkit.check.hosts import other_hosts
from bookkit.editions.addresses import EDITION, Addresses, is_elsewhere
from bookkit.editions.places import dead_link, places_of_link
from bookkit.problems import Problem
from bookkit.weave.page import WovenPage

TOP = "book:"
"""Before the address of a generated file, it stands for the top of the site."""
_TAG = re.compile(
    r"<(?:a|img|source|video|audio|iframe|object|embed|link|script)\s[^<>]*>"
)
_ADDRESS = re.compile(
    r"""(\s(?:href|src|poster|data)\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)"""
)
_ANCHOR = re.compile(r"""<(?:\w+[^<>]*?\sid|a[^<>]*?\sname)=["']?([^"'\s>]+)""")


@dataclass(frozen=True)
class LinkedPage:
    content: str
    anchors: frozenset[str]
    wanted: tuple[tuple[str, str], ...]
    """Each link that has an anchor, with the file that it leads to."""
    problems: tuple[Problem, ...]


def link(page: WovenPage, content: str, addresses: Addresses) -> LinkedPage:
    wanted: list[tuple[str, str]] = []
    problems: list[Problem] = []
    root, here = addresses.root(page.uri), posixpath.dirname(addresses.url(page.uri))

    def published(match: re.Match[str]) -> str:
        address = html.unescape(match[2].strip("\"'"))
        if address.startswith(TOP):
            return f'{match[1]}"{root}{address.removeprefix(TOP)}"'
        if addresses.is_edition(address) and "href" in match[1]:
            return f' href="{address}"'  # as `with_offers` finds it
        if is_elsewhere(address):
            return match[0]
        target, parts = addresses.target(page.uri, address), urlsplit(address)
        if address.startswith(("/", EDITION)) or not (
            target in addresses.urls or target in page.files
        ):
            problems.extend(dead_link(page, address, "no such file is in the book"))
            return match[0]
        if parts.fragment:
            wanted.append((address, target))
        if not parts.path:
            return match[0]
        url = addresses.url(target)
        relative = posixpath.relpath(f"/{url}", f"/{here}") + "/" * (url[-1:] in "/")
        return f'{match[1]}"{html.escape(parts._replace(path=relative).geturl())}"'

    content = _TAG.sub(lambda tag: _ADDRESS.sub(published, tag[0]), content)
    content = re.sub(r'(?<= data-top=")' + TOP, root, content)
    for address, message in other_hosts(content):
        problems += [Problem(at, message) for at in places_of_link(page, address)]
    return LinkedPage(content, anchors_in(content), tuple(wanted), tuple(problems))


def anchors_in(content: str) -> frozenset[str]:
    return frozenset(map(html.unescape, _ANCHOR.findall(content)))


def dead_anchors(
    page: WovenPage, linked: Mapping[str, LinkedPage]
) -> Iterator[Problem]:
    if page.failed:
        return
    for address, target in linked[page.uri].wanted:
        anchor = unquote(urlsplit(address).fragment)
        if target in linked and anchor not in linked[target].anchors:
            yield from dead_link(page, address, "that page has no such anchor")
