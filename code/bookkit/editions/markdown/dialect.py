"""Rewrites Markdown as Jupyter and GitHub read it into what Python-Markdown needs.

Python-Markdown wants four spaces for each level of a list, and a blank line before a
list or a table. Code and formulas are single tokens by now, so no line is theirs.
"""

import itertools
import re
from collections.abc import Iterable, Iterator

from bookkit.check.slips import BOX, TABLE_RULE

_ITEM = re.compile(r"(?:[-*+]|(?P<number>\d{1,9})[.)]) {1,4}(?=\S)")
_RULE = re.compile(r"([-*_])(?: *\1){2,} *")
_OPENS_FOUR = re.compile(r": {1,3}|\[\^[^\]]+\]:")  # a definition, or a footnote


def adapt(markdown: str) -> str:
    return "\n".join(
        _adapt(re.sub(r"(?<!\\)\\\n(?=[^\n])", "  \n", markdown).split("\n"))
    )


def _adapt(lines: Iterable[str]) -> Iterator[str]:
    lines = list(lines)
    margins: list[int] = []  # where the content of each open container starts
    ordered: dict[int, bool] = {}  # the lists that this paragraph has open, by depth
    in_paragraph, at = False, 0
    while at < len(lines):
        line, at = lines[at], at + 1
        text = line.lstrip(" ")
        if not text:
            in_paragraph, ordered = False, {}
            yield ""
            continue
        indent = len(line) - len(text)
        depth = sum(margin <= indent for margin in margins)
        extra = indent - (margins[depth - 1] if depth else 0)
        item = _ITEM.match(text) if extra < 4 and not _RULE.fullmatch(text) else None
        if (
            item
            and in_paragraph
            and depth == len(margins)
            and (item["number"] or "1") != "1"
        ):
            item = None  # as in "…是\n2. "; only a 1 starts a list inside a paragraph
        table = "|" in text and at < len(lines) and TABLE_RULE.fullmatch(lines[at])
        box = BOX.fullmatch(text) or _OPENS_FOUR.match(text)
        if in_paragraph and not (item or table or box or text[0] in "#>"):
            yield "    " * depth + text if margins else line
            continue
        del margins[depth:]
        pad = "    " * depth
        kind = bool(item and item["number"])
        ordered = {level: ordered[level] for level in ordered if level <= depth}
        goes_on = item and ordered and ordered.get(depth, kind) == kind
        if in_paragraph and (item or table) and not goes_on:
            ordered = {}
            yield ""
        if item:
            ordered[depth] = kind
            margins.append(indent + item.end())
            yield (
                pad
                + (f"{item['number']}. " if item["number"] else "- ")
                + text[item.end() :]
            )
        elif text[0] == ">" and extra < 4:
            rest = itertools.takewhile(
                lambda later: later.lstrip(" ")[:1] == ">", lines[at:]
            )
            quoted = [re.sub("^ *> ?", "", each) for each in (line, *rest)]
            at += len(quoted) - 1
            yield from (f"{pad}> {each}" for each in _adapt(quoted))
        else:
            is_code = extra >= 4 and not text.startswith("\ue000")
            yield pad + " " * (extra if is_code else 0) + text
            margins += [indent + 4] if box else []
        in_paragraph = not (text[0] == "#" or BOX.fullmatch(text))
