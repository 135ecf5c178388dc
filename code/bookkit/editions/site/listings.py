"""Prepares code to wrap on a narrow screen, with each line's indentation kept.

A line that may wrap becomes a box whose later rows hang under its first. The line's end
stays outside the box, so that what a reader copies is what the author typed.
"""

import re
import unicodedata

from bookkit.tex.mathml import plain_text

_ALWAYS_FITS = 26
"""Columns, in a box within a box on the narrowest phone."""
_DEEPEST = 16
_CODE = re.compile(r"(<code\b[^>]*>)(.*?)(?=</code>)", re.DOTALL)
# Names and spaces have the colour of the listing anyway.
_NEEDLESS = re.compile(r'<span class="(?:n|w|nn)">([^<]*)</span>|<span></span>')
# The mark of a highlighted line is closed on the next line.
_LINE = re.compile(r'^((?:</span>)?(?:<span class="hll">)?)(.+)$', re.MULTILINE)
_BRACKET = re.compile(r"(?<=[(\[])(?=</span>)")
_COLUMNS = re.compile(r"^ |  |\t|\|", re.MULTILINE)


def wrappable(listing: str) -> str:
    """`listing` is highlighted by Pygments."""
    listing = _NEEDLESS.sub(r"\1", listing)
    return _CODE.sub(lambda code: code[1] + _LINE.sub(_hanging, code[2]), listing)


def wrappable_output(escaped: str) -> str:
    """Rows of a table, or of an array, have to stay under each other."""
    is_table = "\n" in escaped and _COLUMNS.search(escaped)
    return escaped if is_table else _LINE.sub(_hanging, escaped)


def _hanging(line: re.Match[str]) -> str:
    outer, inner = line.groups()
    text = plain_text(inner).expandtabs()
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    if len(text) + wide <= _ALWAYS_FITS:
        return line[0]
    indent = min(len(text) - len(text.lstrip()), _DEEPEST)
    if indent + max(map(len, text.split()), default=0) > _ALWAYS_FITS:
        inner = _BRACKET.sub("<wbr>", inner)  # rather than in the middle of a name
    style = f' style="--indent:{indent}"' if indent else ""
    return f'{outer}<span class="book-line"{style}>{inner}</span>'
