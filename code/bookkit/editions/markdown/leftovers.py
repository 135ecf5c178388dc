"""Finds Markdown that the conversion left as it was typed."""

import html
import re
from collections.abc import Iterator

from bookkit.editions.places import places_of
from bookkit.problems import Problem
from bookkit.weave.page import WovenPage

_NOT_PROSE = re.compile(
    r"<(pre|code|math|script|style|svg|textarea)\b.*?</\1>|<!--output-->.*?<!--/output-->",
    re.DOTALL,
)
_MARKDOWN = re.compile(
    r"""\*\*[^\s*]+ | [^\s*]{1,12}\*\* | ~~\S+
      | \[[^\]\n]+\](?:\([^)\n]*\)|\[[^\]\n]*\])
      | \|\ *:?-{3,} | \{[:\ ]*[.\#][a-z][\w-]*\ *\}
      | ^\ *(?:\#{1,6}|[-*+]|\d\.|!!!|\?\?\?)\ +\S+""",
    re.VERBOSE | re.MULTILINE,
)
_UNKNOWN_TAG = re.compile(
    r"<(?![a-z][\w-]*[\s/>])[A-Za-z][^<>\n]*>|<[a-z]\w* [^<>=\n]*[一-鿿]"
)


def leftovers(page: WovenPage, content: str) -> Iterator[Problem]:
    prose = _NOT_PROSE.sub("<>", content)
    for text in map(html.unescape, re.split(r"<[^<>]*>", prose)):
        for match in _MARKDOWN.finditer(f"x{text}"):
            typed = match[0].removeprefix("x").strip()
            # What the author escaped, or a cell computed, is not found: it is meant.
            for place in places_of(page, re.escape(typed))[:1]:
                message = (
                    f"`{typed}` would be printed as typed. Close it or escape it; "
                    'inside HTML, give the tag the attribute markdown="1"'
                )
                yield Problem(place, message)
    for tag in _UNKNOWN_TAG.findall(prose):
        for place in places_of(page, re.escape(tag))[:1]:
            yield Problem(
                place, f"a browser would hide `{tag}` as a tag. Write &lt; for <"
            )
