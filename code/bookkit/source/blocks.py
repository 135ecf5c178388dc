"""Splits Markdown into prose, cells, listings and quotes, at any depth of nesting."""

import difflib
import re
import unicodedata
from collections.abc import Iterator

from bookkit.problems import Place, Problem
from bookkit.source.document import Block, Listing, Prose, Quote
from bookkit.source.inline import parse_inline
from bookkit.source.options import OPTION, parse_cell

ODD_SPACE = "\u00a0\u2000-\u200d\u202f\u2060\u3000\ufeff"
_ODD_INDENT = re.compile(rf"[ >]*[{ODD_SPACE}][\s>{ODD_SPACE}]*(?=```|~~~)")
_FENCE = re.compile(
    r"(?P<indent>[ >]*)(?P<bullet>(?:[-*+]|\d+[.)]) +)?"
    r"(?P<fence>`{3,}(?!.*`)|~{3,})\s*(?P<info>.*?)\s*"
)
_PYTHON = re.compile(
    r"(?:\{\s*\.?)?(?:i?python3?|py3?)(?![\w+-])\s*\{?(?P<attributes>.*?)\s*\}?",
    re.IGNORECASE,
)
_LIKE_PYTHON = {"cython", "pycon", "pytb", "python2", "python-console"}
_ATTRIBUTES = re.compile(r'(\s*(title|hl_lines|linenums)="[^"]*")*')
_QUOTE = re.compile(r"(?P<indent>[ >]*):::\s*(?P<symbol>\S+)\s*")
_OPEN_COMMENT = re.compile(r"[ >]*<!--(?!.*-->)")


def parse_blocks(text: str, top: Place, problems: list[Problem]) -> Iterator[Block]:
    typed = text.split("\n")
    lines = [_expand_indent(line) for line in typed]
    for at, line in enumerate(lines):
        if odd := _ODD_INDENT.match(line):
            message = "a full-width or invisible space is before this fence. Delete it"
            problems.append(Problem(top.down(at), message, fatal=True))
            lines[at] = line[odd.end() :]
    prose_from = at = 0

    def prose(until: int, tail: str = "") -> Prose:
        body = "".join(line + "\n" for line in lines[prose_from:until]) + tail
        return Prose(parse_inline(body, top.down(prose_from)))

    while at < len(lines):
        place = top.down(at)
        if _OPEN_COMMENT.match(lines[at]):
            at = next((i for i in range(at, len(lines)) if "-->" in lines[i]), at)
        elif quote := _QUOTE.fullmatch(lines[at]):
            yield prose(at)
            yield Quote(quote["symbol"], quote["indent"], place)
            prose_from = at + 1
        elif fence := _FENCE.fullmatch(lines[at]):
            end = _closing_line(lines, at, fence)
            if end is None:
                message = f"this fence is never closed. End it with {fence['fence']}"
                problems.append(Problem(place, message, fatal=True))
                break
            # Markdown wants text after a bullet before a block can follow it.
            bullet = fence["bullet"] and f"{fence['indent']}{fence['bullet']}&#8203;\n"
            yield prose(at, bullet or "")
            yield _fenced(fence, typed[at + 1 : end], place, problems)
            at, prose_from = end, end + 1
        at += 1
    yield prose(len(lines))


def split_fences(text: str) -> Iterator[tuple[str, bool]]:
    """Markdown that a cell displays, in stretches. True marks a fence's body."""
    lines = text.split("\n")
    prose_from = 0
    for at, line in enumerate(lines):
        fence = at >= prose_from and _FENCE.fullmatch(line)
        if fence and (end := _closing_line(lines, at, fence)):
            yield "\n".join(lines[prose_from:at]), False
            body = (_without_margin(one, fence) for one in lines[at + 1 : end])
            yield "\n".join(body), True
            prose_from = end + 1
    yield "\n".join(lines[prose_from:]), False


def _expand_indent(line: str) -> str:
    body = line.lstrip(" \t>")
    return line[: len(line) - len(body)].expandtabs(4) + body


def _closing_line(lines: list[str], start: int, fence: re.Match[str]) -> int | None:
    # A fence indented four spaces further is text inside this one.
    margin = f"[ >]{{0,{fence.start('fence') + 3}}}"
    mark = re.compile(rf"{margin}{fence['fence']}{fence['fence'][0]}*\s*(\S*).*")
    for at in range(start + 1, len(lines)):
        if found := mark.fullmatch(lines[at]):
            return None if found[1] else at  # with a language, it opens the next block
    return None


def _without_margin(line: str, fence: re.Match[str]) -> str:
    """A tab past the margin belongs to the code."""
    marks, width, at = " \t" + fence["indent"], fence.start("fence"), 0
    while at < len(line) and line[at] in marks and len(line[:at].expandtabs(4)) < width:
        at += 1
    return line[:at].expandtabs(4)[width:] + line[at:]


def _fenced(
    fence: re.Match[str], lines: list[str], place: Place, problems: list[Problem]
) -> Block:
    body = [_without_margin(line, fence) for line in lines]
    indent = fence["indent"] + " " * len(fence["bullet"] or "")
    if not (python := _PYTHON.fullmatch(fence["info"])):
        if _meant_to_run(fence["info"], body):
            message = f"a fence marked `{fence['info']}` is not run. Mark it `python`"
            problems.append(Problem(place, message))
        whole = [fence["fence"] + fence["info"], *body, fence["fence"]]
        return Listing("\n".join(whole), indent, place)
    attributes = python["attributes"].strip()
    if not _ATTRIBUTES.fullmatch(attributes):
        message = (
            f"cannot read `{attributes}` after the language. "
            "Put options on the first lines of the code, such as `#| hide`"
        )
        problems.append(Problem(place, message))
        attributes = ""
    return parse_cell(
        "\n".join(body), place.down(1), problems, indent=indent, attributes=attributes
    )


def _meant_to_run(info: str, body: list[str]) -> bool:
    words = re.findall(r"[a-z][a-z\d-]*", unicodedata.normalize("NFKC", info).lower())
    first = body[0] if body else ""
    if not words:
        return first.strip().lower() == "python" or bool(OPTION.fullmatch(first))
    close = difflib.get_close_matches(words[0], ["python", "py", "code-cell"], 1, 0.7)
    return bool(close) and words[0] not in _LIKE_PYTHON
