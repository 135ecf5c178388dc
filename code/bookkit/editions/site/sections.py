"""Finds the part of a page's HTML that an anchor leads to."""

import html
import re
from urllib.parse import unquote, urlsplit

LISTING = re.compile(r'<pre\b.*?</pre>|<div class="book-source">.*?</div>', re.DOTALL)
"""What in a section is code, or the label over it."""
_HEADING = re.compile(r"<h([1-6])\b")


def section_of(content: str, link: str) -> range | None:
    """With its subsections. Under the title lies only the page's opening.

    A link without an anchor means the whole page.
    """
    if not (anchor := unquote(urlsplit(link).fragment)):
        return range(len(content))
    found = content.find(f' id="{html.escape(anchor)}"')
    if found < 0:
        return None
    start = content.rfind("<", 0, found)
    heading = _HEADING.match(content, start)
    deepest = heading[1] if heading and heading[1] != "1" else "6"
    later = _HEADING.finditer(content, found)
    end = next((one.start() for one in later if one[1] <= deepest), len(content))
    return range(start, end)
